//! The game file as a tree whose values remember where they were written.
//!
//! Variants and `--set` change this tree before any key is read. A finding about a value therefore
//! points at the line or the flag that it came from.

use std::sync::Arc;

use indexmap::IndexMap;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::path::path_keys;
use crate::diag::{Finding, Location, Result, Source};

const ITEM_HINT: &str =
    "items count from 0; or set the whole list; or find a row by its name, as in `row.Dragon.cost`";

/// A value, and where it is written. Copies share their lists and tables until one is changed.
#[derive(Clone, Debug)]
pub struct Located {
    pub value: Value,
    pub at: Location,
}

/// A TOML value. Dates are kept as text.
#[derive(Clone, Debug)]
pub enum Value {
    Text(String),
    Int(i64),
    Float(f64),
    Bool(bool),
    List(Arc<Vec<Located>>),
    Table(Arc<IndexMap<String, Located>>),
}

impl Located {
    /// Parses a TOML document.
    pub fn parse(source: &Arc<Source>) -> Result<Located> {
        if has_too_many_values(&source.text) {
            let finding = Finding::limit("the game file has more than about a million values")
                .at(&source.whole());
            return Err(finding
                .hint("keep the cards in a spreadsheet, and name it in `data`")
                .into());
        }
        let table = DeTable::parse(&source.text).map_err(|error| syntax_error(&error, source))?;
        let document = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        let root = Located::convert(document, source)?;
        Ok(Located {
            at: source.line(1),
            ..root
        })
    }

    /// A value from the command line: TOML if it reads as TOML, else text.
    pub fn parse_loose(text: &str, at: &Location) -> Located {
        let parsed = DeValue::parse(text.trim())
            .ok()
            .and_then(|value| Located::convert(value, &Source::new("", text)).ok());
        let mut entry = parsed.unwrap_or_else(|| Located::from_text(text, at));
        entry.relocate(at);
        entry
    }

    /// Moves this value, and all within it, to `at`.
    fn relocate(&mut self, at: &Location) {
        self.at = at.clone();
        match &mut self.value {
            Value::List(items) => {
                for item in Arc::make_mut(items) {
                    item.relocate(at);
                }
            }
            Value::Table(table) => {
                for item in Arc::make_mut(table).values_mut() {
                    item.relocate(at);
                }
            }
            _ => {}
        }
    }

    /// Converts the parser's value, and its span, into a node.
    fn convert(value: Spanned<DeValue>, source: &Arc<Source>) -> Result<Located> {
        let at = source.span(value.span());
        let too_large = || {
            Finding::invalid("this number is too large")
                .at(&at)
                .hint("put it in quotes if it is text")
        };
        let value = match value.into_inner() {
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Integer(int) => {
                Value::Int(i64::from_str_radix(int.as_str(), int.radix()).map_err(|_| too_large())?)
            }
            DeValue::Float(float) => Value::Float(float.as_str().parse().map_err(|_| too_large())?),
            DeValue::Boolean(flag) => Value::Bool(flag),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Array(items) => {
                let items = items.into_iter().map(|item| Located::convert(item, source));
                Value::List(Arc::new(items.collect::<Result<_>>()?))
            }
            DeValue::Table(table) => {
                let mut entries = IndexMap::with_capacity(table.len());
                for (key, item) in table {
                    let key = key.into_inner().into_owned();
                    entries.insert(key, Located::convert(item, source)?);
                }
                Value::Table(Arc::new(entries))
            }
        };
        Ok(Located { value, at })
    }

    pub fn empty_table(at: &Location) -> Located {
        Located {
            value: Value::Table(Arc::default()),
            at: at.clone(),
        }
    }

    pub fn from_text(text: impl Into<String>, at: &Location) -> Located {
        Located {
            value: Value::Text(text.into()),
            at: at.clone(),
        }
    }

    pub fn is_table(&self) -> bool {
        matches!(self.value, Value::Table(_))
    }

    /// A table's value for `key`; `None` for any other value.
    pub fn get(&self, key: &str) -> Option<&Located> {
        match &self.value {
            Value::Table(table) => table.get(key),
            _ => None,
        }
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Located> {
        match &mut self.value {
            Value::Table(table) => Arc::make_mut(table).get_mut(key),
            _ => None,
        }
    }

    /// Follows `keys` down through tables.
    pub fn at_path(&self, keys: &[&str]) -> Option<&Located> {
        keys.iter().try_fold(self, |table, key| table.get(key))
    }

    /// Whether it is a table with `key = true`.
    pub fn is_true(&self, key: &str) -> bool {
        self.get(key)
            .is_some_and(|entry| matches!(entry.value, Value::Bool(true)))
    }

    /// Takes a key out of a table, keeping the order of the others.
    pub fn remove(&mut self, key: &str) -> Option<Located> {
        match &mut self.value {
            Value::Table(table) => Arc::make_mut(table).shift_remove(key),
            _ => None,
        }
    }

    pub fn entries_mut(&mut self) -> impl Iterator<Item = (&str, &mut Located)> {
        let table = match &mut self.value {
            Value::Table(table) => Some(Arc::make_mut(table)),
            _ => None,
        };
        table
            .into_iter()
            .flatten()
            .map(|(key, entry)| (key.as_str(), entry))
    }

    /// The keys and values of a table; nothing for any other value.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Located)> {
        let table = match &self.value {
            Value::Table(table) => Some(&**table),
            _ => None,
        };
        table
            .into_iter()
            .flatten()
            .map(|(key, entry)| (key.as_str(), entry))
    }

    /// Lays `over` on this: tables merge, a table of numbers changes those items of a list, and any
    /// other value replaces.
    pub fn merge(&mut self, over: &Located) -> Result<()> {
        match (&mut self.value, &over.value) {
            (Value::Table(table), Value::Table(changes)) => {
                for (key, change) in changes.iter() {
                    match Arc::make_mut(table).get_mut(key) {
                        Some(entry) => entry.merge(change)?,
                        None => {
                            Arc::make_mut(table).insert(key.clone(), change.clone());
                        }
                    }
                }
            }
            (Value::List(items), Value::Table(_)) if over.is_by_number() => {
                for (key, change) in over.entries() {
                    let Some(item) = list_item(items, key) else {
                        let finding = Finding::invalid(format!("the list has no item `{key}`"));
                        return Err(finding.at(&change.at).hint(ITEM_HINT).into());
                    };
                    item.merge(change)?;
                }
            }
            _ => *self = over.clone(),
        }
        Ok(())
    }

    /// Whether it is a table whose keys are all numbers.
    pub fn is_by_number(&self) -> bool {
        self.entries().next().is_some()
            && self.entries().all(|(key, _)| key.parse::<usize>().is_ok())
    }

    /// Replaces the value at a dotted path. A number picks an item of a list, from 0.
    pub fn set(&mut self, path: &str, value: Located) -> Result<()> {
        const MAX_DEPTH: usize = 32;
        if path_keys(path).count() > MAX_DEPTH {
            let finding = Finding::limit(format!("a path has at most {MAX_DEPTH} parts"));
            return Err(finding
                .at(&value.at)
                .hint("write one like `print.paper`")
                .into());
        }
        let mut entry = self;
        for key in path_keys(path) {
            if !matches!(entry.value, Value::Table(_) | Value::List(_)) {
                *entry = Located::empty_table(&value.at);
            }
            entry = match &mut entry.value {
                Value::Table(table) => Arc::make_mut(table)
                    .entry(key.into())
                    .or_insert_with(|| Located::empty_table(&value.at)),
                Value::List(items) => list_item(items, key).ok_or_else(|| {
                    Finding::invalid(format!("the list in `{path}` has no item `{key}`"))
                        .at(&value.at)
                        .hint(ITEM_HINT)
                })?,
                _ => unreachable!("it was just made a table"),
            };
        }
        *entry = value;
        Ok(())
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Text(text) => text.as_str().into(),
            Value::Int(int) => (*int).into(),
            Value::Float(float) => (*float).into(),
            Value::Bool(flag) => (*flag).into(),
            Value::List(items) => items.iter().map(Located::to_json).collect(),
            Value::Table(_) => self
                .entries()
                .map(|(key, entry)| (key, entry.to_json()))
                .collect(),
        }
    }
}

/// The item whose index, from 0, is written in `key`.
fn list_item<'a>(items: &'a mut Arc<Vec<Located>>, key: &str) -> Option<&'a mut Located> {
    let index: usize = key.parse().ok()?;
    Arc::make_mut(items).get_mut(index)
}

/// The parser's error, with a hint for the mistakes that are most often made.
fn syntax_error(error: &toml::de::Error, source: &Arc<Source>) -> Finding {
    let at = error
        .span()
        .map_or_else(|| source.whole(), |span| source.span(span));
    let line = at.excerpt().map_or("", |(line, _)| line);
    let hint = if line.contains('\\') {
        "write a path with forward slashes, or in 'single quotes'"
    } else if line.contains(['“', '”', '„', '«', '‘', '’']) {
        "use straight quotes: \"text\""
    } else if line.contains('\u{a0}') {
        "the line has a no-break space: type a plain one"
    } else if error.message().contains("duplicate") {
        "keep one of the two"
    } else {
        "a line is `key = value` or `[table]`; text and lengths go in \"quotes\", \
         and a list in [brackets]"
    };
    Finding::invalid(format!("this is not valid TOML: {}", error.message()))
        .at(&at)
        .hint(hint)
}

/// Parsing takes some hundreds of bytes for each value, so the lexer first counts the separators
/// between them.
fn has_too_many_values(text: &str) -> bool {
    use toml_parser::lexer::TokenKind::{Comma, Dot, Equals, LeftSquareBracket};
    const MAX_SEPARATORS: usize = 1_200_000;
    let tokens = toml_parser::Source::new(text).lex();
    tokens
        .filter(|token| matches!(token.kind(), Comma | Dot | Equals | LeftSquareBracket))
        .nth(MAX_SEPARATORS)
        .is_some()
}
