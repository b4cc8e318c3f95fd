//! The filters that gamepress adds to Jinja's: `shuffle` and `qr`.

use minijinja::{Environment, Error, ErrorKind, State, Value};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use super::{budget, printed};

/// Starts the address of a picture that is the QR code of what follows.
pub const QR_SCHEME: &str = "qr:";

pub fn add(environment: &mut Environment) {
    environment.add_filter("shuffle", shuffle);
    environment.add_filter("qr", qr);
}

/// The address of a picture that is the value's QR code. A blank cell gives no picture.
fn qr(value: Value) -> Result<String, Error> {
    let text = printed(require_defined(&value)?)?;
    // Percent-encoding writes up to three bytes for one.
    budget::spend(3 * text.len())?;
    if text.trim().is_empty() {
        return Ok(String::new());
    }
    let encoded = utf8_percent_encode(text.trim(), NON_ALPHANUMERIC);
    Ok(format!("{QR_SCHEME}{encoded}"))
}

/// The value, unless it is undefined.
pub fn require_defined(value: &Value) -> Result<&Value, Error> {
    if value.is_undefined() {
        Err(ErrorKind::UndefinedError.into())
    } else {
        Ok(value)
    }
}

/// A repeatable shuffle: the items are sorted by a seeded XXH3 hash of their positions.
///
/// The seed follows from the piece's component and row, the list and `seed`. So both sides agree,
/// and two lists on one card do not move in step. Printed cards must be printable again, so this
/// must never change.
fn shuffle(state: &State, list: Value, seed: Option<Value>) -> Result<Value, Error> {
    budget::charge(require_defined(&list)?)?;
    budget::spend(
        list.len()
            .unwrap_or(0)
            .saturating_mul(size_of::<(u64, Value)>()),
    )?;
    let items: Vec<Value> = list.try_iter()?.collect();
    let piece = state.lookup("_piece").unwrap_or_default();
    let mut hash = Xxh3::new();
    let context = [
        piece.get_attr("component").ok(),
        piece.get_attr("number").ok(),
        seed,
    ];
    for value in context.iter().flatten().chain(&items) {
        // A row counts by its position alone, so that correcting a word in it moves nothing.
        if value.as_str().is_some() || value.is_number() {
            hash.update(value.to_string().as_bytes());
        }
        hash.update(&[0]);
    }
    let seed = hash.digest();
    let mut keyed: Vec<_> = (0u64..)
        .map(|place| xxh3_64_with_seed(&place.to_le_bytes(), seed))
        .zip(items)
        .collect();
    keyed.sort_by_key(|(key, _)| *key);
    Ok(keyed.into_iter().map(|(_, item)| item).collect())
}
