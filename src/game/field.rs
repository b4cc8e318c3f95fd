//! The values that a row, a label or a rule option holds.
//!
//! Names are compared loosely throughout, since a spreadsheet's `Card Name` is a template's
//! `card_name`.

use std::fmt;
use std::sync::Arc;

use super::picture::Picture;
use crate::diag::{Finding, Result};

/// One value. Text from TOML is always text, whereas a spreadsheet's cell has no type.
#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    Text(String),
    /// A spreadsheet's cell: it prints as typed, and counts as a number if it reads as one.
    Cell(String),
    /// A workbook's number that its format shows as other words, such as `3 gold` or `Free`.
    Formatted {
        shown: String,
        value: f64,
    },
    /// A workbook's cell that has no value. It is a fault only where it is used.
    Broken(Arc<BrokenCell>),
    Int(i64),
    Float(f64),
    Bool(bool),
    List(Vec<Field>),
    Table(Fields),
    Picture(Box<Picture>),
}

/// A cell that holds an error such as `#REF!`, or a formula without its result.
#[derive(Debug)]
pub struct BrokenCell {
    /// What the spreadsheet program shows in the cell.
    pub shown: String,
    pub finding: Finding,
}

impl PartialEq for BrokenCell {
    fn eq(&self, other: &BrokenCell) -> bool {
        self.finding.message == other.finding.message
    }
}

impl fmt::Display for BrokenCell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.finding.message)
    }
}

impl std::error::Error for BrokenCell {}

impl Field {
    /// This field, or the finding of a broken cell.
    pub fn checked(&self) -> Result<&Field> {
        if let Field::Broken(cell) = self {
            Err(cell.finding.clone().into())
        } else {
            Ok(self)
        }
    }

    /// The value of a number, or of a cell that reads as one.
    pub fn number(&self) -> Option<f64> {
        match self {
            Field::Int(int) => Some(*int as f64),
            Field::Float(value) | Field::Formatted { value, .. } => Some(*value),
            Field::Cell(text) => parse_number(text),
            _ => None,
        }
    }

    /// Like `number`, but also reads a number that was written as text, such as `"3"`.
    pub(super) fn coerce_number(&self) -> Option<f64> {
        self.number().or_else(|| parse_number(&self.to_string()))
    }

    /// Whether it is text with nothing but whitespace.
    pub fn is_blank(&self) -> bool {
        matches!(self, Field::Text(text) | Field::Cell(text) if text.trim().is_empty())
    }

    /// Whether this is the value that a person means by `text`: the same number, or the same words
    /// in any case.
    pub fn matches(&self, text: &str) -> bool {
        self.to_string().trim().to_lowercase() == text.trim().to_lowercase()
            || self
                .number()
                .is_some_and(|number| parse_number(text) == Some(number))
    }

    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Field::Text(text) | Field::Cell(text) | Field::Formatted { shown: text, .. } => {
                text.as_str().into()
            }
            Field::Broken(cell) => cell.shown.as_str().into(),
            Field::Int(int) => (*int).into(),
            Field::Float(float) => (*float).into(),
            Field::Bool(flag) => (*flag).into(),
            Field::List(items) => items.iter().map(Field::to_json).collect(),
            Field::Table(fields) => fields.to_json(),
            Field::Picture(picture) => picture.file.as_str().into(),
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Field::Text(text) | Field::Cell(text) | Field::Formatted { shown: text, .. } => {
                f.write_str(text)
            }
            Field::Broken(cell) => f.write_str(&cell.shown),
            Field::Picture(picture) => f.write_str(&picture.file),
            other => write!(f, "{}", other.to_json()),
        }
    }
}

/// Reads `007`, `+1`, `1.50` and `1,5`. `1,500` could mean two things, so it stays text.
pub fn parse_number(text: &str) -> Option<f64> {
    let text = text.trim();
    let digits = text.strip_prefix(['+', '-', '−']).unwrap_or(text);
    if !digits.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '.' | ',')) {
        return None;
    }
    let (whole, fraction) = digits.split_once(['.', ',']).unwrap_or((digits, ""));
    let could_be_thousands = digits.contains(',') && fraction.len() == 3 && !whole.starts_with('0');
    let is_all_digits = whole
        .bytes()
        .chain(fraction.bytes())
        .all(|byte| byte.is_ascii_digit());
    if could_be_thousands || !is_all_digits {
        return None;
    }
    let number = digits
        .replace(',', ".")
        .parse::<f64>()
        .ok()
        .filter(|number| number.is_finite())?;
    let is_negative = text.starts_with(['-', '−']);
    Some(if is_negative { -number } else { number })
}

/// Named values, in the order written. Copies share them until one is changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fields(Arc<Vec<(Arc<str>, Field)>>);

impl Fields {
    /// Finds a name exactly or, failing that, as people vary it: `card_name` finds `Card Name`.
    pub fn get(&self, name: &str) -> Option<&Field> {
        self.position(name).map(|index| &self.0[index].1)
    }

    fn position(&self, name: &str) -> Option<usize> {
        let exact = self.0.iter().position(|(key, _)| &**key == name);
        exact.or_else(|| self.0.iter().position(|(key, _)| same_name(key, name)))
    }

    /// Replaces the field that `get` would find, or else appends one.
    pub fn insert(&mut self, name: impl Into<Arc<str>>, field: Field) {
        let name = name.into();
        match self.position(&name) {
            Some(index) => Arc::make_mut(&mut self.0)[index].1 = field,
            None => Arc::make_mut(&mut self.0).push((name, field)),
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<Field> {
        let index = self.position(name)?;
        Some(Arc::make_mut(&mut self.0).remove(index).1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Field)> {
        self.0.iter().map(|(name, field)| (&**name, field))
    }

    pub fn to_json(&self) -> serde_json::Value {
        serde_json::Value::Object(
            self.iter()
                .map(|(name, field)| (name.into(), field.to_json()))
                .collect(),
        )
    }
}

/// The names must be distinct.
impl<N: Into<Arc<str>>> FromIterator<(N, Field)> for Fields {
    fn from_iter<I: IntoIterator<Item = (N, Field)>>(fields: I) -> Fields {
        Fields(Arc::new(
            fields
                .into_iter()
                .map(|(name, field)| (name.into(), field))
                .collect(),
        ))
    }
}

/// Whether two names differ only in letter case, or in spaces, hyphens and underscores.
pub fn same_name(a: &str, b: &str) -> bool {
    // This runs for every look-up in every row, and most names differ at their first letter.
    let first = |name: &str| {
        name.bytes()
            .next()
            .filter(u8::is_ascii_graphic)
            .map(|byte| byte.to_ascii_lowercase())
    };
    let differs = first(a)
        .zip(first(b))
        .is_some_and(|(a, b)| a != b && a != b'-' && b != b'-');
    !differs && plain_name(a).eq(plain_name(b))
}

/// `Card Name` as `card_name`.
pub fn plain_name(name: &str) -> impl Iterator<Item = char> {
    name.trim().chars().flat_map(char::to_lowercase).map(|c| {
        if c == '-' || c.is_whitespace() {
            '_'
        } else {
            c
        }
    })
}

/// Trims `text`, and replaces each run of whitespace in it by one space.
pub fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(word);
    }
    line
}
