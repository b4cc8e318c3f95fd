//! `where`: which rows a component keeps.

use indexmap::IndexSet;

use crate::diag::{Code, Finding, Result, suggest};
use crate::game::component::ComponentKeys;
use crate::game::field::{Fields, same_name};
use crate::game::language::Language;
use crate::game::tree::Located;

/// It reads rows in the default language, so that `--lang` picks the same ones.
pub struct Filter {
    pub wanted: Vec<(String, Vec<String>)>,
    language: Language,
}

impl Filter {
    pub fn read(
        keys: &ComponentKeys,
        known: &IndexSet<String>,
        language: &Language,
    ) -> Result<Filter> {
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
        Ok(Filter {
            wanted,
            language: language.default_language(),
        })
    }

    pub fn keeps(&self, fields: &Fields) -> bool {
        self.wanted.iter().all(|(name, values)| {
            let field = fields
                .get(name)
                .or_else(|| fields.get(&format!("{name}.{}", self.language.chosen)));
            values
                .iter()
                .any(|value| field.map_or(value.is_empty(), |field| field.matches(value)))
        })
    }
}
