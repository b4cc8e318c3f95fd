//! `--without`: the sentences to take out of a game, as the setting `game.without`.

use indexmap::IndexSet;

use super::record::toml_text;
use crate::diag::{Finding, Findings, Location, Result};
use crate::game::words::{holds_words, sentences};
use crate::game::{Game, Setting};
use crate::rules::join_with_and;

const PATH: &str = "game.without";
/// The edit distance takes quadratic time, so only so many characters are compared.
const MAX_COMPARED_CHARS: usize = 100;

#[derive(Clone)]
pub struct Without {
    pub setting: Setting,
    /// Such as `without "swap hands"`.
    pub name: String,
}

impl Without {
    /// Fails if no sentence holds some of the words.
    pub fn new(game: &Game, unwanted: &[String]) -> Result<Without> {
        let first_language = game.in_first_language()?;
        let played = first_language.as_ref().unwrap_or(game);
        let printed = all_sentences(played);
        let mut findings = Findings::default();
        for words in unwanted {
            if !printed.iter().any(|one| holds_words(one, words)) {
                findings.push(not_found(words, &printed, game));
            }
        }

        // The setting replaces any that the game has, and what that takes out must stay out.
        let whole =
            played.changed(|selection| selection.settings.push(Setting::new(PATH, "[]")))?;
        let mut all = unwanted.to_vec();
        all.extend(all_sentences(&whole).difference(&printed).cloned());
        let quoted = unwanted.iter().map(|words| format!("\"{}\"", words.trim()));
        findings.into_result(Without {
            setting: Setting::new(PATH, toml_text(&serde_json::Value::from(all))),
            name: format!("without {}", join_with_and(quoted)),
        })
    }
}

/// Those of the rows, and those that the game's own `[phrases]` stand for.
fn all_sentences(game: &Game) -> IndexSet<String> {
    let mut all = Vec::new();
    for component in &game.components {
        for row in 0..component.listed_rows().len() {
            all.extend(component.sentences(row));
        }
    }
    for alias in game.aliases.iter().filter(|alias| !alias.is_from_kit()) {
        all.extend(sentences(&alias.meaning));
    }
    all.iter().map(|one| one.words().to_owned()).collect()
}

fn not_found(words: &str, printed: &IndexSet<String>, game: &Game) -> Finding {
    let first = &game.languages[0];
    let hint = match nearest(words, printed) {
        None => {
            "this game's pieces have no sentences. Their rules go in a column called `text`".into()
        }
        Some(sentence) if game.languages.len() > 1 || game.lang != *first => format!(
            "the nearest is \"{sentence}\". Give whole words of it, in their order, and in \
             `{first}`, the language that is played"
        ),
        Some(sentence) => {
            format!("the nearest is \"{sentence}\". Give whole words of it, in their order")
        }
    };
    Finding::invalid(format!("no sentence of the game holds \"{words}\""))
        .at(&Location::file_named("--without"))
        .hint(hint)
}

/// The first sentence with a run of words that is the fewest edits from `words`.
fn nearest<'a>(words: &str, printed: &'a IndexSet<String>) -> Option<&'a String> {
    let fold = |text: &str| -> String {
        let start = text.chars().take(MAX_COMPARED_CHARS);
        start.flat_map(char::to_lowercase).collect()
    };
    let wanted = fold(words);
    let length = wanted.split_whitespace().count().max(1);
    printed.iter().min_by_key(|sentence| {
        let sentence = fold(sentence);
        let own: Vec<&str> = sentence.split_whitespace().collect();
        let runs = own.windows(length).map(|run| run.join(" "));
        runs.chain([sentence.clone()])
            .map(|run| strsim::levenshtein(&run, &wanted))
            .min()
    })
}
