//! How many copies a row has.

use super::COUNT_NAMES;
use crate::diag::{Finding, Location, Result};
use crate::game::field::{Field, Fields, parse_number};
use crate::game::jinja;
use crate::game::tree::{Located, Value};

/// Takes a row's own count out of its fields, or else works out the component's.
pub fn count_row(
    fields: &mut Fields,
    at: &Location,
    default: Option<&Located>,
    names: &Fields,
) -> Result<usize> {
    let own: Vec<Field> = COUNT_NAMES
        .iter()
        .filter_map(|name| fields.remove(name))
        .filter(|own| !own.is_blank())
        .collect();
    match (own.first(), default) {
        (Some(first), _) if own.iter().any(|other| !other.matches(&first.to_string())) => {
            let hint = format!("keep only one of {}", COUNT_NAMES.join(", "));
            Err(Finding::invalid("this row gives two different counts")
                .at(at)
                .hint(hint)
                .into())
        }
        (Some(Field::Text(text)), _) => evaluate_count(
            &Located {
                value: Value::Text(text.clone()),
                at: at.clone(),
            },
            names,
        ),
        (Some(own), _) => whole_count(own, at),
        (
            None,
            Some(
                entry @ Located {
                    value: Value::Text(_),
                    ..
                },
            ),
        ) => {
            let mut names = names.clone();
            for (name, field) in fields.iter() {
                names.insert(name, field.clone());
            }
            evaluate_count(entry, &names)
        }
        (None, Some(entry)) => evaluate_count(entry, names),
        (None, None) => Ok(1),
    }
}

pub fn evaluate_count(entry: &Located, names: &Fields) -> Result<usize> {
    let count = match &entry.value {
        Value::Int(int) => Field::Int(*int),
        Value::Float(float) if float.is_finite() => Field::Float(*float),
        Value::Text(text) => {
            let template = if text.contains("{{") {
                text.clone()
            } else {
                format!("{{{{ {text} }}}}")
            };
            Field::Cell(
                jinja::render_text(&template, names)
                    .map_err(|findings| findings.or_at(&entry.at))?,
            )
        }
        _ => {
            return Err(entry.wrong(
                "a count",
                "write a number, or an expression such as \"rules.size * 2\"",
            ));
        }
    };
    whole_count(&count, &entry.at)
}

fn whole_count(count: &Field, at: &Location) -> Result<usize> {
    match count
        .sound()?
        .number()
        .or_else(|| parse_number(&count.to_string()))
    {
        Some(number) if number >= 0.0 && number.fract() == 0.0 => Ok(number as usize),
        _ => Err(
            Finding::invalid(format!("`{count}` is not a count of copies"))
                .at(at)
                .hint("write a whole number, 0 or more")
                .into(),
        ),
    }
}
