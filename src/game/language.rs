//! Picks one language's text wherever a game offers several.
//!
//! In TOML a translation is a table by language code, such as `{ en = "Imp", ru = "Бес" }`. In a
//! spreadsheet it is a column such as `name.ru`. A missing one falls back to the default language.

use std::cell::Cell;

use super::field::{Field, Fields};
use super::key::KeyType;
use super::picture::Picture;
use super::tree::{Located, Value};
use crate::diag::Result;

/// The language that a game is being read in.
pub struct Language {
    pub chosen: String,
    /// The game's languages; the first is the default.
    pub all: Vec<String>,
    /// Whether any text was found in the chosen language.
    pub found: Cell<bool>,
}

impl Language {
    pub fn new(chosen: &str, all: &[String]) -> Language {
        Language {
            chosen: chosen.into(),
            all: all.into(),
            found: Cell::new(false),
        }
    }

    /// The same game, read in its first language.
    pub fn default_language(&self) -> Language {
        Language::new(&self.all[0], &self.all)
    }

    /// Whether `code` is one of the game's languages, or the chosen one.
    fn knows(&self, code: &str) -> bool {
        self.all
            .iter()
            .chain([&self.chosen])
            .any(|known| known.eq_ignore_ascii_case(code))
    }

    /// For a table by language, the chosen entry or else the default one. For anything else, the
    /// entry itself.
    pub fn pick<'a>(&self, entry: &'a Located) -> &'a Located {
        if !entry.entries().all(|(key, _)| is_code(key))
            || !entry.entries().any(|(key, _)| self.knows(key))
        {
            return entry;
        }
        if let Some(chosen) = entry.get(&self.chosen) {
            self.found.set(true);
            return chosen;
        }
        self.all
            .iter()
            .find_map(|code| entry.get(code))
            .unwrap_or(entry)
    }

    /// Whether it is a table by language with nothing for the chosen or the default one.
    pub fn is_for_others(&self, entry: &Located) -> bool {
        let is_by_language = !std::ptr::eq(self.pick(entry), entry);
        is_by_language && entry.get(&self.chosen).is_none() && entry.get(&self.all[0]).is_none()
    }

    /// Converts a value of the tree, picking the language at every level. A table with a `file` is
    /// a picture.
    pub fn field(&self, entry: &Located) -> Result<Field> {
        let entry = self.pick(entry);
        Ok(match &entry.value {
            Value::Text(text) => Field::Text(text.clone()),
            Value::Int(int) => Field::Int(*int),
            Value::Float(float) if float.is_finite() => Field::Float(*float),
            Value::Float(_) => {
                return Err(entry.expected(
                    "a number that can be printed",
                    "put it in quotes if it is text",
                ));
            }
            Value::Bool(flag) => Field::Bool(*flag),
            Value::List(items) => Field::List(
                items
                    .iter()
                    .map(|item| self.field(item))
                    .collect::<Result<_>>()?,
            ),
            Value::Table(table) if table.contains_key("file") => {
                Field::Picture(Box::new(Picture::read(entry)?))
            }
            Value::Table(_) => Field::Table(self.fields(entry)?),
        })
    }

    /// `field` for each entry of a table.
    pub fn fields(&self, table: &Located) -> Result<Fields> {
        table
            .table()?
            .entries()
            .map(|(name, entry)| Ok((name, self.field(entry)?)))
            .collect()
    }

    /// Folds a row's `name.ru` and the like into `name`.
    pub fn fold_columns(&self, fields: &mut Fields) {
        let mut translated = Vec::new();
        for (column, _) in fields.iter() {
            let Some((name, code)) = column.rsplit_once('.') else {
                continue;
            };
            let code = code.trim();
            if self.knows(code) || is_code(code) && fields.get(name).is_some() {
                translated.push((column.to_owned(), name.trim().to_owned(), code.to_owned()));
            }
        }
        for (column, name, code) in translated {
            let Some(text) = fields.remove(&column) else {
                continue;
            };
            let is_chosen = code.eq_ignore_ascii_case(&self.chosen);
            let fills_gap = code.eq_ignore_ascii_case(&self.all[0])
                && fields.get(&name).is_none_or(Field::is_blank);
            if is_chosen {
                self.found.set(true);
            }
            if is_chosen && !text.is_blank() || fills_gap {
                fields.insert(name, text);
            }
        }
    }
}

/// Whether `text` is shaped like a language code: `ru` or `pt-BR`.
pub fn is_code(text: &str) -> bool {
    let (language, region) = text.split_once(['-', '_']).unwrap_or((text, ""));
    (2..=3).contains(&language.len())
        && language.bytes().all(|byte| byte.is_ascii_alphabetic())
        && region.len() <= 8
        && region.bytes().all(|byte| byte.is_ascii_alphanumeric())
}
