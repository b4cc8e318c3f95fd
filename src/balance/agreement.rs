//! Makes the noun after a number agree with a new number: "3 cards" and "1 card", "2 хода" and
//! "5 ходов".
//!
//! It knows only regular endings, and no words. So it offers every spelling that some paradigm
//! gives, and the game's phrases decide which of them is a word.

use crate::game::words::{Token, TokenKind, tokenize};

/// The endings of a noun after one, after a few and after many. The likelier come first.
type Paradigm = [&'static str; 3];

const ENGLISH: &[Paradigm] = &[
    ["ay", "ays", "ays"],
    ["ey", "eys", "eys"],
    ["oy", "oys", "oys"],
    ["y", "ies", "ies"],
    ["s", "ses", "ses"],
    ["x", "xes", "xes"],
    ["ch", "ches", "ches"],
    ["sh", "shes", "shes"],
    ["f", "ves", "ves"],
    ["fe", "ves", "ves"],
    ["", "s", "s"],
];
const RUSSIAN: &[Paradigm] = &[
    ["ку", "ки", "ок"],
    ["ку", "ки", "ек"],
    ["у", "ы", ""],
    ["а", "ы", ""],
    ["", "а", "ов"],
    ["о", "а", "ов"],
    ["ь", "я", "ей"],
    ["ь", "и", "ей"],
    ["е", "я", "ей"],
];
const BULGARIAN: &[Paradigm] = &[
    ["а", "и", "и"],
    ["", "а", "а"],
    ["е", "ета", "ета"],
    ["о", "а", "а"],
];

/// The noun is among so many words after its number, as in "2 extra victory points".
const MAX_WORDS: usize = 3;
/// What is counted has been named by the time that one of these comes.
const BOUNDARIES: [&str; 24] = [
    "ahead",
    "and",
    "at",
    "back",
    "backward",
    "backwards",
    "each",
    "for",
    "forward",
    "forwards",
    "from",
    "if",
    "in",
    "into",
    "next",
    "of",
    "on",
    "or",
    "per",
    "that",
    "then",
    "this",
    "to",
    "with",
];

/// The ways to respell `rest`, the text after a number, when that goes `from` one value `to`
/// another. Empty if both values take the same form.
pub fn respellings(rest: &str, from: u64, to: u64) -> Vec<String> {
    let mut texts = Vec::new();
    // A noun stands after its adjectives.
    for token in counted_words(rest).iter().rev() {
        let word = &rest[token.range.clone()];
        for form in forms(word, from, to) {
            let mut text = rest.to_owned();
            text.replace_range(token.range.clone(), &form);
            if text != rest && !texts.contains(&text) {
                texts.push(text);
            }
        }
    }
    texts
}

/// The words at the start of `rest` that may be what is counted.
pub fn counted_words(rest: &str) -> Vec<Token<'_>> {
    let line = rest.lines().next().unwrap_or_default();
    tokenize(line)
        .into_iter()
        .filter(|token| token.folded != "*")
        .take_while(|token| token.kind == TokenKind::Word && !BOUNDARIES.contains(&&*token.folded))
        .take(MAX_WORDS)
        .collect()
}

fn forms(word: &str, from: u64, to: u64) -> Vec<String> {
    let by_one = [from, to].map(|number| usize::from(number != 1));
    if word.is_ascii() {
        return inflect(word, ENGLISH, by_one);
    }
    let mut forms = inflect(word, RUSSIAN, [from, to].map(russian_category));
    forms.extend(inflect(word, BULGARIAN, by_one));
    forms
}

/// The plural rule of Unicode's CLDR, as a place in a `Paradigm`.
fn russian_category(number: u64) -> usize {
    match (number % 10, number % 100) {
        (_, 11..=14) => 2,
        (1, _) => 0,
        (2..=4, _) => 1,
        _ => 2,
    }
}

/// `word` with the ending of the place `to`, for each paradigm in which it has that of `from`.
fn inflect(word: &str, paradigms: &[Paradigm], [from, to]: [usize; 2]) -> Vec<String> {
    let is_in_capitals = !word.chars().any(char::is_lowercase);
    let cased = |ending: &str| {
        if is_in_capitals {
            ending.to_uppercase()
        } else {
            ending.into()
        }
    };
    paradigms
        .iter()
        .filter_map(|endings| {
            let stem = word.strip_suffix(&cased(endings[from]))?;
            Some(format!("{stem}{}", cased(endings[to])))
        })
        .collect()
}
