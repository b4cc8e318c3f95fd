//! The filter `filled`: a picture that is itself a template, drawn once for each set of values that
//! it is given.
//!
//! That keeps ornament out of the work done for each card, and stores it once in the PDF.

use std::collections::HashMap;
use std::io::Write;
use std::sync::{Arc, RwLock};

use minijinja::value::{Kwargs, ValueKind};
use minijinja::{Environment, Error, ErrorKind, State, Value};
use xxhash_rust::xxh3::xxh3_128;

use super::area::{Area, Rounded};

/// Stands between a file's name and the key of its values.
const KEY_SEPARATOR: &str = ".svg?filled=";
/// A variable that is defined within a filled picture, which may not fill others. Also the name
/// under which a template's calls are counted.
const INSIDE: &str = "_filled";
/// Ends the text of a filled picture, which tells it from a picture that the user drew.
pub const TRAILER: &str = "<!--filled-->";
/// These limits keep a template from multiplying its work through the pictures that it fills.
const MAX_CALLS_PER_TEMPLATE: usize = 8;
const MAX_ARGUMENT_BYTES: usize = 4000;

/// The arguments of each call, by their hash.
#[derive(Default)]
pub struct FilledArguments(RwLock<HashMap<String, Value>>);

impl FilledArguments {
    pub fn add_filter(self: &Arc<Self>, environment: &mut Environment) {
        let filled_arguments = self.clone();
        environment.add_filter(
            "filled",
            move |state: &State, file: &str, values: Kwargs| {
                filled_arguments.add(state, file, values)
            },
        );
    }

    /// Stores the arguments, and returns a picture reference that leads back to them.
    fn add(&self, state: &State, file: &str, values: Kwargs) -> Result<String, Error> {
        let wrong = |why: &'static str| Error::new(ErrorKind::InvalidOperation, why);
        let stem = file
            .strip_suffix(".svg")
            .ok_or_else(|| wrong("only an .svg file can be filled"))?;
        let count = state
            .get_temp(INSIDE)
            .and_then(|count| count.as_usize())
            .unwrap_or(0)
            + 1;
        state.set_temp(INSIDE, count.into());
        if count > MAX_CALLS_PER_TEMPLATE || state.lookup(INSIDE).is_some() {
            return Err(wrong(
                "too many elements are filled: a template may fill 8 pictures, and they no others",
            ));
        }
        let mut all = Vec::with_capacity(16);
        let mut key = Vec::with_capacity(512);
        for name in values.args() {
            let value: Value = values.get(name)?;
            let is_simple = !matches!(
                value.kind(),
                ValueKind::Seq | ValueKind::Map | ValueKind::Iterable
            );
            if !is_simple || key.len() + value.as_str().map_or(0, str::len) > MAX_ARGUMENT_BYTES {
                return Err(wrong(
                    "a filled picture takes short texts, numbers, areas and the design",
                ));
            }
            append_to_key(name, &value, &mut key);
            all.push((name, value));
        }
        let key = format!("{:x}", xxh3_128(&key));
        if !self.0.read().expect("no holder panics").contains_key(&key) {
            let scope = all.into_iter().chain([(INSIDE, true.into())]).collect();
            self.0
                .write()
                .expect("no holder panics")
                .insert(key.clone(), scope);
        }
        Ok(format!("{stem}{KEY_SEPARATOR}{key}"))
    }

    /// If `reference` came from the filter, its file and the names that the file sees.
    pub fn get<'a>(&self, reference: &'a str) -> Option<(&'a str, Value)> {
        let (stem, key) = reference.rsplit_once(KEY_SEPARATOR)?;
        let scope = self.0.read().expect("no holder panics").get(key)?.clone();
        Some((&reference[..stem.len() + ".svg".len()], scope))
    }
}

/// Serialises one argument for hashing. Areas count as equal if they print the same.
fn append_to_key(name: &str, value: &Value, key: &mut Vec<u8>) {
    key.extend(name.bytes());
    key.extend([0, value.kind() as u8]);
    if let Some(&Area { x, y, w, h }) = value.downcast_object_ref() {
        for number in [x, y, w, h] {
            key.extend(Rounded(number).hundredths().to_le_bytes());
        }
    } else if let Some(text) = value.as_str() {
        key.extend(text.as_bytes());
    } else {
        let _ = write!(key, "{value}");
    }
    // No UTF-8 text has this byte.
    key.push(0xff);
}
