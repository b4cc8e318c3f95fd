//! `game.without`: takes each sentence that holds some words out of the rows, and out of what the
//! user's own aliases stand for.
//!
//! The words are in the first language, which is played. A translation loses the sentences that
//! stand in the same places.

use super::sentences::{sentences, without_sentences};
use super::tokens::holds_words;
use crate::diag::{Code, Finding, Result};
use crate::game::{Component, Field, Game, Setting};

const PATH: &str = "game.without";

/// Also warns of words that no sentence holds, and of translations that cannot follow.
pub fn take_out_sentences(game: &mut Game, unwanted: &[String]) {
    if unwanted.is_empty() {
        return;
    }
    // A fault of the first language is reported when that is read for play.
    let original = whole_original(game).ok().flatten();
    let mut unused: Vec<&String> = unwanted.iter().collect();
    // For each sentence of a text, whether it goes.
    let mut marks = |text: &str| -> Vec<bool> {
        let mut marks = Vec::new();
        for sentence in sentences(text) {
            let holds = |words: &String| holds_words(sentence.words(), words);
            unused.retain(|words| !holds(words));
            marks.push(unwanted.iter().any(holds));
        }
        marks
    };
    for component in &mut game.components {
        let played = original
            .iter()
            .flat_map(|game| &game.components)
            .find(|other| {
                other.name == component.name
                    && other.listed_rows().len() == component.listed_rows().len()
            });
        let columns: Vec<String> = component.rule_columns().map(String::from).collect();
        for (index, row) in component.listed_rows_mut().iter_mut().enumerate() {
            for column in &columns {
                let Some(Field::Text(text) | Field::Cell(text)) = row.fields.get(column) else {
                    continue;
                };
                let played = played.and_then(|played| cell(played, index, column));
                match shortened(text, &marks(played.as_deref().unwrap_or(text))) {
                    Some(text) => row.fields.insert(column.as_str(), Field::Cell(text)),
                    None => game.warnings.push(unlike(&game.lang).at(&row.at)),
                }
            }
        }
    }
    for alias in game.aliases.iter_mut().filter(|alias| !alias.is_from_kit()) {
        if let Some(meaning) = shortened(&alias.meaning, &marks(&alias.meaning)) {
            alias.meaning = meaning;
        }
    }
    for words in unused {
        let message = format!("no sentence holds \"{words}\", so `without` takes none out");
        let hint = format!(
            "give whole words of it, in their order, and in `{}`",
            game.languages[0]
        );
        let finding = Finding::new(Code::UnreadOption, message).hint(hint);
        game.warnings.push(finding.at(&game.locate(PATH)));
    }
}

/// The game in its first language with all its sentences. `None` if it is in that language.
fn whole_original(game: &Game) -> Result<Option<Game>> {
    if game.lang == game.languages[0] {
        return Ok(None);
    }
    let original = game.changed(|selection| {
        selection.lang = None;
        selection.settings.push(Setting::new(PATH, "[]"));
    });
    original.map(Some)
}

fn cell(component: &Component, row: usize, column: &str) -> Option<String> {
    let fields = &component.listed_rows()[row].fields;
    fields.get(column).map(Field::to_string)
}

/// `text` without the sentences that are marked. `None` if it has another number of them, so that
/// there is no telling which.
fn shortened(text: &str, marks: &[bool]) -> Option<String> {
    let own = sentences(text);
    if !marks.contains(&true) {
        Some(text.into())
    } else if !marks.contains(&false) {
        Some(without_sentences(text, &own))
    } else {
        let marked = own.iter().zip(marks).filter(|(_, is_marked)| **is_marked);
        let marked = marked.map(|(sentence, _)| sentence);
        (own.len() == marks.len()).then(|| without_sentences(text, marked))
    }
}

fn unlike(language: &str) -> Finding {
    let message =
        format!("`without` cannot tell which sentence of the text in `{language}` is not played");
    Finding::new(Code::UnplayedText, message)
        .hint("give the translation as many sentences as the original, in the same order")
}
