//! How many copies a row has.
//!
//! A count is a number, or a Jinja expression that may name the rules and the row's fields.

use super::COUNT_NAMES;
use crate::diag::{Finding, Location, Result};
use crate::game::field::{Field, Fields};
use crate::game::jinja;
use crate::game::tree::{Located, Value};

/// Takes a row's own count out of its fields. A row without one gets the component's `default`, or
/// else 1. That reads the words of `original`, if the row is a translation.
pub fn count_row(
    fields: &mut Fields,
    original: Option<&Fields>,
    at: &Location,
    default: Option<&Located>,
    names: &Fields,
) -> Result<usize> {
    let own: Vec<Field> = COUNT_NAMES
        .iter()
        .filter_map(|name| fields.remove(name))
        .filter(|own| !own.is_blank())
        .collect();
    if let Some(first) = own.first() {
        if own.iter().any(|other| !other.matches(&first.to_string())) {
            let hint = format!("keep only one of {}", COUNT_NAMES.join(", "));
            return Err(Finding::invalid("this row gives two different counts")
                .at(at)
                .hint(hint)
                .into());
        }
        return match first {
            Field::Text(text) => evaluate_count(&Located::from_text(text, at), names),
            _ => whole_count(first, at),
        };
    }
    let Some(default) = default else {
        return Ok(1);
    };
    if !matches!(default.value, Value::Text(_)) {
        return evaluate_count(default, names);
    }
    // The component's expression may name this row's fields too.
    let mut names = names.clone();
    for (name, field) in fields.iter() {
        // A language may have numbers of its own, as for the letters of a word game.
        let words = original.filter(|_| field.number().is_none());
        let field = words.and_then(|words| words.get(name)).unwrap_or(field);
        names.insert(name, field.clone());
    }
    evaluate_count(default, &names)
}

/// Reads a number, or evaluates an expression, with or without its `{{ }}`.
pub fn evaluate_count(entry: &Located, names: &Fields) -> Result<usize> {
    let count = match &entry.value {
        Value::Int(int) => Field::Int(*int),
        Value::Float(float) if float.is_finite() => Field::Float(*float),
        Value::Text(text) => evaluate(text, &entry.at, names)?,
        _ => {
            return Err(entry.expected(
                "a count",
                "write a number, or an expression such as \"rules.size * 2\"",
            ));
        }
    };
    whole_count(&count, &entry.at)
}

/// Evaluates an expression, with or without its `{{ }}`.
pub fn evaluate(text: &str, at: &Location, names: &Fields) -> Result<Field> {
    let template = if text.contains("{{") {
        text.to_owned()
    } else {
        format!("{{{{ {text} }}}}")
    };
    let value = jinja::render_text(&template, names).map_err(|findings| findings.or_at(at))?;
    Ok(Field::Cell(value))
}

/// A field as a whole number of 0 or more.
fn whole_count(count: &Field, at: &Location) -> Result<usize> {
    match count.checked()?.coerce_number() {
        Some(number) if number >= 0.0 && number.fract() == 0.0 => Ok(number as usize),
        _ => {
            let finding = Finding::invalid(format!("`{count}` is not a count of copies")).at(at);
            Err(finding.hint("write a whole number, 0 or more").into())
        }
    }
}
