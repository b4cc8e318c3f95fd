//! A game's fields as Jinja's values.
//!
//! A `Scope` converts a field only when a template asks for it. Since every look-up passes through
//! here, it also records which names were used or missing.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::Arc;

use minijinja::value::{Enumerator, Object, ObjectRepr};
use minijinja::{Error, ErrorKind, Value};

use super::{budget, number_text, operands};
use crate::game::{Field, Fields, same_name};

thread_local! {
    /// The last name that was looked up in vain, and where. Jinja's own error does not say.
    pub(super) static LAST_MISSING: RefCell<Option<(String, Arc<Scope>)>> =
        const { RefCell::new(None) };
    /// Unknown names that count as blank, while a template is rendered again to find the others.
    pub(super) static ASSUMED_BLANK: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
    /// The names that were looked up, while they are being recorded.
    static LOOKED_UP: RefCell<Option<HashSet<String>>> = const { RefCell::new(None) };
}

/// Runs `work`, and returns the names that its templates looked up or iterated over in any scope.
pub fn record_lookups<T>(work: impl FnOnce() -> T) -> (T, HashSet<String>) {
    let outer = LOOKED_UP.replace(Some(HashSet::new()));
    (work(), LOOKED_UP.replace(outer).unwrap_or_default())
}

fn record_lookup(name: &str) {
    LOOKED_UP.with_borrow_mut(|names| {
        if let Some(names) = names {
            names.insert(name.into());
        }
    });
}

/// The names that a template sees, or a table among them.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub fields: Fields,
    /// Fields that other rows have, and that are blank here.
    pub blank: Arc<[String]>,
    /// Values made once for many rows. A field of the same name wins.
    pub shared: Vec<(&'static str, Value)>,
}

impl Object for Scope {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let name: Cow<str> = match key.as_str() {
            Some(name) => name.into(),
            // A number may name a column, but a list cannot.
            None if key.len().is_none() => key.to_string().into(),
            None => return None,
        };
        // Past the budget the name is missed, and the rendering ends with the budget's error.
        budget::spend(name.len()).ok()?;
        record_lookup(&name);
        let found = self.look_up(&name);
        // Each look-up copies the field.
        budget::spend(found.as_ref().map_or(0, budget::text_len) / 2).ok()?;
        // Jinja looks here for its own functions too.
        let is_function = name
            .strip_prefix('_')
            .is_some_and(|name| operands::FUNCTIONS.contains(&name));
        if found.is_none() && !is_function {
            LAST_MISSING.set(Some((name.into_owned(), self.clone())));
        }
        found
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        for (name, _) in self.fields.iter() {
            record_lookup(name);
        }
        Enumerator::Values(self.fields.iter().map(|(name, _)| name.into()).collect())
    }
}

impl Scope {
    /// A scope of these fields alone.
    pub fn of(fields: Fields) -> Value {
        Value::from_object(Scope {
            fields,
            ..Scope::default()
        })
    }

    /// A field, else a shared value, else a blank for a field that only other rows have.
    fn look_up(&self, name: &str) -> Option<Value> {
        if let Some(field) = self.fields.get(name) {
            return Some(to_value(field));
        }
        if let Some((_, value)) = self.shared.iter().find(|(known, _)| *known == name) {
            return Some(value.clone());
        }
        let is_blank = self.blank.iter().any(|known| same_name(known, name))
            || ASSUMED_BLANK.with_borrow(|names| names.iter().any(|known| known == name));
        is_blank.then(|| Value::from(""))
    }
}

/// A spreadsheet's checkbox. It prints as `TRUE` or `FALSE`, and is true or false in a test.
#[derive(Debug)]
struct Checkbox(bool);

impl Object for Checkbox {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn is_true(self: &Arc<Self>) -> bool {
        self.0
    }

    fn render(self: &Arc<Self>, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(if self.0 { "TRUE" } else { "FALSE" })
    }
}

/// A formatted number. It prints as its workbook shows it, and is its value in arithmetic.
#[derive(Debug)]
pub(super) struct Formatted {
    shown: String,
    pub value: f64,
}

impl Object for Formatted {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn is_true(self: &Arc<Self>) -> bool {
        self.value != 0.0
    }

    fn render(self: &Arc<Self>, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.shown)
    }
}

/// A field as a template sees it.
fn to_value(field: &Field) -> Value {
    match field {
        Field::Text(text) => text.as_str().into(),
        // A spreadsheet saves a ticked box this way.
        Field::Cell(text) if text == "TRUE" || text == "FALSE" => {
            Value::from_object(Checkbox(text == "TRUE"))
        }
        Field::Cell(text) => {
            // A cell becomes a number only if that prints the same. `007` stays text.
            let number = field.number().map(operands::number_value);
            number
                .filter(|number| number_text(number) == *text)
                .unwrap_or_else(|| text.as_str().into())
        }
        Field::Formatted { shown, value } => Value::from_object(Formatted {
            shown: shown.clone(),
            value: *value,
        }),
        // Jinja raises the error only if the template uses the value.
        Field::Broken(cell) => Error::new(ErrorKind::InvalidOperation, cell.to_string())
            .with_source(cell.clone())
            .into(),
        Field::Int(int) => (*int).into(),
        Field::Float(float) => (*float).into(),
        Field::Bool(flag) => (*flag).into(),
        Field::List(items) => items.iter().map(to_value).collect(),
        Field::Table(fields) => Scope::of(fields.clone()),
        Field::Picture(picture) => picture.reference().into(),
    }
}
