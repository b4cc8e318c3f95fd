//! The rules of a row: the cells that a design would show as its text, in the game's first
//! language, whatever is printed.

use super::aliases::Alias;
use super::sentences::{Sentence, sentences, without_sentences};
use super::tokens::holds_words;
use crate::diag::Result;
use crate::game::design::Role;
use crate::game::{Component, Field, Game};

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

/// `game.without`: takes each sentence that holds any of `unwanted` out of the rows, and out of
/// what the user's own aliases stand for.
pub fn take_out_sentences(
    components: &mut [Component],
    aliases: &mut [Alias],
    unwanted: &[String],
) {
    if unwanted.is_empty() {
        return;
    }
    let is_unwanted = |sentence: &&Sentence| {
        unwanted
            .iter()
            .any(|words| holds_words(sentence.words(), words))
    };
    let shortened =
        |text: &str| without_sentences(text, sentences(text).iter().filter(is_unwanted));
    for component in components {
        let columns: Vec<String> = component.rule_columns().map(String::from).collect();
        for row in component.listed_rows_mut() {
            for column in &columns {
                if let Some(Field::Text(text) | Field::Cell(text)) = row.fields.get(column) {
                    let text = Field::Cell(shortened(text));
                    row.fields.insert(column.as_str(), text);
                }
            }
        }
    }
    for alias in aliases.iter_mut().filter(|alias| !alias.is_from_kit()) {
        alias.meaning = shortened(&alias.meaning);
    }
}
