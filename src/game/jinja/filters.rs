//! The filters that gamepress adds to Jinja's: `shuffle` and `qr`.

use minijinja::{Environment, Error, ErrorKind, State, Value};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use super::{budget, printed};

/// Starts the address of a picture that is the QR code of what follows.
pub const QR_SCHEME: &str = "qr:";

pub fn add(environment: &mut Environment) {
    environment.add_filter("shuffle", shuffle);
    environment.add_filter("qr", |value: Value| {
        let text = printed(known(&value)?)?;
        budget::spend(3 * text.len())?;
        // A blank cell gives no picture.
        let scheme = if text.trim().is_empty() {
            ""
        } else {
            QR_SCHEME
        };
        Ok::<_, Error>(format!(
            "{scheme}{}",
            utf8_percent_encode(text.trim(), NON_ALPHANUMERIC)
        ))
    });
}

fn known(value: &Value) -> Result<&Value, Error> {
    if value.is_undefined() {
        Err(ErrorKind::UndefinedError.into())
    } else {
        Ok(value)
    }
}

/// The order follows from the piece's component and row, the list and `seed`. So both sides agree, and two lists on one
/// card do not move in step. Printed cards must be printable again, so this is fixed for good.
fn shuffle(state: &State, list: Value, seed: Option<Value>) -> Result<Value, Error> {
    budget::charge(known(&list)?)?;
    budget::spend(
        list.len()
            .unwrap_or(0)
            .saturating_mul(size_of::<(u64, Value)>()),
    )?;
    let items: Vec<Value> = list.try_iter()?.collect();
    let piece = state.lookup("_piece").unwrap_or_default();
    let mut hash = Xxh3::new();
    for value in [
        piece.get_attr("component").ok(),
        piece.get_attr("number").ok(),
        seed,
    ]
    .iter()
    .flatten()
    .chain(&items)
    {
        // A row counts by its place alone, so that mending a word in it moves nothing.
        let is_plain = value.as_str().is_some() || value.is_number();
        hash.update(
            if is_plain {
                value.to_string()
            } else {
                String::new()
            }
            .as_bytes(),
        );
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
