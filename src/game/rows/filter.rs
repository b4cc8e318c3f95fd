//! `where`: which rows a component keeps.

use indexmap::IndexSet;

use crate::diag::{Code, Finding, Result, suggest};
use crate::game::component::ComponentKeys;
use crate::game::field::{Fields, same_name};
use crate::game::language::Language;
use crate::game::tree::Located;

/// A `where` table. It reads a spreadsheet's columns of the first language.
#[derive(PartialEq)]
pub struct RowFilter {
    /// Each field's name, and the values of which it must have one.
    wanted: Vec<(String, Vec<String>)>,
    first_language: String,
}

impl RowFilter {
    /// `known` are the names of the rows' fields.
    pub fn read(
        keys: &ComponentKeys,
        known: &IndexSet<String>,
        language: &Language,
    ) -> Result<RowFilter> {
        let mut wanted = Vec::new();
        for (name, values) in keys.filter.try_read()?.iter().flat_map(Located::entries) {
            if !known
                .iter()
                .any(|column| same_name(column, name) || column.starts_with(&format!("{name}.")))
            {
                let message = format!("`where` asks for the field `{name}`, which no row has");
                return Err(Finding::new(Code::UnknownField, message)
                    .at(&values.at)
                    .hint(suggest(name, known))
                    .into());
            }
            let values = values
                .items()
                .iter()
                .map(|value| Ok(language.field(value)?.to_string()));
            wanted.push((name.to_owned(), values.collect::<Result<_>>()?));
        }
        Ok(RowFilter {
            wanted,
            first_language: language.all[0].clone(),
        })
    }

    /// Whether a row has one of the wanted values in each field. Fails if such a field is a broken
    /// cell.
    pub fn keeps(&self, fields: &Fields) -> Result<bool> {
        for (name, _) in &self.wanted {
            if let Some(field) = fields.get(name) {
                field.checked()?;
            }
        }
        Ok(self.wanted.iter().all(|(name, values)| {
            let field = fields
                .get(name)
                .or_else(|| fields.get(&format!("{name}.{}", self.first_language)));
            values
                .iter()
                .any(|value| field.map_or(value.is_empty(), |field| field.matches(value)))
        }))
    }
}
