//! The values that a slot such as `{name}` matches: those of that column, and their plain plurals.

use rustc_hash::FxHashMap;

use super::inflection::{is_cyrillic, is_form_of};
use crate::game::words::{Token, tokenize};

#[derive(Debug, Default)]
pub(super) struct ColumnValues {
    /// As they are printed.
    pub values: Vec<String>,
    /// By its first token, each spelling's tokens and its place in `values`, the longest first.
    spellings: FxHashMap<String, Vec<(Vec<String>, usize)>>,
    /// The same for the values in Cyrillic, by their first two letters, which no ending changes.
    inflected: FxHashMap<String, Vec<(Vec<String>, usize)>>,
}

impl ColumnValues {
    pub fn new(values: Vec<String>) -> ColumnValues {
        let mut spellings = FxHashMap::<Vec<String>, usize>::default();
        let tokenized: Vec<Vec<String>> = values.iter().map(|value| folded(value)).collect();
        for (index, tokens) in tokenized.iter().enumerate() {
            spellings.entry(tokens.clone()).or_insert(index);
        }
        // These come second, so that a row called "Glasses" is not read as two of "Glass".
        for (index, tokens) in tokenized.iter().enumerate() {
            let Some((last, others)) = tokens.split_last() else {
                continue;
            };
            for plural in plurals(last) {
                spellings
                    .entry([others, &[plural]].concat())
                    .or_insert(index);
            }
        }

        let mut column = ColumnValues {
            values,
            ..ColumnValues::default()
        };
        for (tokens, index) in spellings {
            if let Some(first) = tokens.first() {
                if is_cyrillic(first) {
                    let alike = column.inflected.entry(first_letters(first)).or_default();
                    alike.push((tokens.clone(), index));
                }
                column
                    .spellings
                    .entry(first.clone())
                    .or_default()
                    .push((tokens, index));
            }
        }
        for alike in column.spellings.values_mut() {
            alike.sort_by(|a, b| b.0.len().cmp(&a.0.len()).then_with(|| a.cmp(b)));
        }
        column
    }

    /// The spellings that start with this token, each with its value.
    pub fn starting_with(
        &self,
        token: &Token,
    ) -> impl Iterator<Item = (&[String], &str)> + use<'_> {
        let alike = self.spellings.get(&*token.folded).into_iter().flatten();
        alike.map(|(tokens, index)| (&tokens[..], &self.values[*index][..]))
    }

    /// The longest value that `tokens` start with in another case or number, with its length, unless
    /// two fit as well. Also how many values were tried.
    pub fn inflected_in(&self, tokens: &[Token]) -> (Option<(&str, usize)>, usize) {
        let alike = tokens
            .first()
            .and_then(|first| self.inflected.get(&first_letters(&first.folded)));
        let alike = alike.map_or(&[][..], Vec::as_slice);
        let mut fitting = Vec::new();
        for (words, index) in alike {
            let mut pairs = tokens.iter().zip(words);
            if words.len() <= tokens.len()
                && pairs.all(|(token, word)| is_form_of(&token.folded, word))
            {
                fitting.push((&self.values[*index][..], words.len()));
            }
        }
        let longest = fitting.iter().map(|(_, length)| *length).max();
        fitting.retain(|(_, length)| Some(*length) == longest);
        (
            fitting.first().copied().filter(|_| fitting.len() == 1),
            alike.len(),
        )
    }
}

fn first_letters(word: &str) -> String {
    word.chars().take(2).collect()
}

fn folded(value: &str) -> Vec<String> {
    let words = value.trim_end_matches(['.', '!']);
    tokenize(words)
        .into_iter()
        .map(|token| token.folded.into_owned())
        .collect()
}

/// English plurals by the regular rules.
fn plurals(word: &str) -> Vec<String> {
    if !word.ends_with(|c: char| c.is_ascii_alphabetic()) {
        return Vec::new();
    }
    let mut plurals = vec![format!("{word}s")];
    if ["s", "x", "z", "ch", "sh", "o"]
        .iter()
        .any(|end| word.ends_with(end))
    {
        plurals.push(format!("{word}es"));
    }
    if let Some(stem) = word.strip_suffix('y') {
        plurals.push(format!("{stem}ies"));
    }
    if let Some(stem) = word.strip_suffix('f').or(word.strip_suffix("fe")) {
        plurals.push(format!("{stem}ves"));
    }
    plurals
}
