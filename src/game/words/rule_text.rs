//! The rules of a row: the cells that a design would show as its text.

use super::sentences::{Sentence, sentences};
use crate::diag::Result;
use crate::game::design::Role;
use crate::game::{Component, Game};

impl Component {
    /// The columns that hold its rules, in order.
    pub fn rule_columns(&self) -> impl Iterator<Item = &str> {
        let columns = self.styling.columns.iter();
        columns
            .filter(|(_, role)| *role == Role::Text)
            .map(|(column, _)| column.as_str())
    }

    /// The sentences of one of `listed_rows`, in the language that the game was read in.
    pub fn sentences(&self, row: usize) -> Vec<Sentence> {
        let fields = &self.listed_rows()[row].fields;
        let mut all = Vec::new();
        for field in self.rule_columns().filter_map(|column| fields.get(column)) {
            all.extend(sentences(&field.to_string()));
        }
        all
    }
}

impl Game {
    /// The same game in its first language. `None` if this is it.
    pub fn in_first_language(&self) -> Result<Option<Game>> {
        if self.lang == self.languages[0] {
            return Ok(None);
        }
        self.changed(|selection| selection.lang = None).map(Some)
    }

    /// Whether any piece has a sentence of rules.
    pub fn has_rule_text(&self) -> bool {
        self.components.iter().any(|component| {
            (0..component.listed_rows().len()).any(|row| !component.sentences(row).is_empty())
        })
    }
}
