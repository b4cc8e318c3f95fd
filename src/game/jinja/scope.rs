//! A game's fields as Jinja's values.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::Arc;

use minijinja::value::{Enumerator, Object, ObjectRepr};
use minijinja::{Error, ErrorKind, Value};

use super::{number_text, operands};
use crate::game::{Field, Fields, same_name};

thread_local! {
    /// The last name that was looked up in vain, and where. Jinja's own error does not say.
    pub(super) static MISSED: RefCell<Option<(String, Arc<Scope>)>> = const { RefCell::new(None) };
/// Unknown names that count as blank, while a template is tried again to find its other unknown names.
pub(super) static FORGIVEN: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
    static LOOKED_UP: RefCell<Option<HashSet<String>>> = const { RefCell::new(None) };
}

/// Does `work`, and gives the names that its templates looked up in any scope, or went through.
pub fn watching<T>(work: impl FnOnce() -> T) -> (T, HashSet<String>) {
    let outer = LOOKED_UP.replace(Some(HashSet::new()));
    (work(), LOOKED_UP.replace(outer).unwrap_or_default())
}

fn note(name: &str) {
    LOOKED_UP.with_borrow_mut(|names| names.as_mut().map(|names| names.insert(name.into())));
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
        let name = key
            .as_str()
            .map(Cow::Borrowed)
            .or_else(|| key.len().is_none().then(|| key.to_string().into()))?;
        // Past the budget the name is missed, and the rendering ends with the budget's error.
        super::budget::spend(name.len()).ok()?;
        note(&name);
        let shared = || {
            self.shared
                .iter()
                .find(|(known, _)| *known == name)
                .map(|(_, value)| value.clone())
        };
        let blank = || {
            self.blank
                .iter()
                .any(|known| same_name(known, &name))
                .then(|| Value::from(""))
        };
        let forgiven = || {
            FORGIVEN.with_borrow(|names| {
                names
                    .iter()
                    .any(|known| *known == name)
                    .then(|| Value::from(""))
            })
        };
        // Jinja looks here for its own functions too.
        let is_function = name
            .strip_prefix('_')
            .is_some_and(|name| operands::FUNCTIONS.contains(&name));
        let found = self
            .fields
            .get(&name)
            .map(value)
            .or_else(shared)
            .or_else(blank)
            .or_else(forgiven);
        // Each look at a field copies it.
        super::budget::spend(found.as_ref().and_then(Value::as_str).map_or(0, str::len) / 2)
            .ok()?;
        if found.is_none() && !is_function {
            MISSED.set(Some((name.into_owned(), self.clone())));
        }
        found
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        for (name, _) in self.fields.iter() {
            note(name);
        }
        Enumerator::Values(self.fields.iter().map(|(name, _)| name.into()).collect())
    }
}

impl Scope {
    pub fn of(fields: Fields) -> Value {
        Value::from_object(Scope {
            fields,
            ..Scope::default()
        })
    }
}

/// Prints as typed, and is true or false in a test.
#[derive(Debug)]
struct Tick(bool);

impl Object for Tick {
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

/// Prints as its workbook shows it, and is its number in a sum.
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

fn value(field: &Field) -> Value {
    match field {
        Field::Text(text) => text.as_str().into(),
        // A spreadsheet saves a ticked box this way.
        Field::Cell(text) if text == "TRUE" || text == "FALSE" => {
            Value::from_object(Tick(text == "TRUE"))
        }
        Field::Cell(text) => {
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
        Field::List(items) => items.iter().map(value).collect(),
        Field::Table(fields) => Scope::of(fields.clone()),
        Field::Picture(picture) => picture.reference().into(),
    }
}
