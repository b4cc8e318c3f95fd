//! `mismatched-number`: a translation of a row's text that has other numbers than the first
//! language. Only the first language is played, so such a card would print what is not played.

use indexmap::IndexSet;

use super::numbers::numbers_in;
use crate::diag::{Code, Finding, Findings};
use crate::game::kit::disagreeing_columns;
use crate::game::language::is_code;
use crate::game::{Component, Game};

/// Each language is another reading of the whole game.
const MAX_LANGUAGES: usize = 50;
/// The languages whose number words are known.
const SPELT_LANGUAGES: [&str; 3] = ["en", "ru", "bg"];

/// Those of the translations, and those of a kit's sentences that repeat a column.
pub fn mismatched_numbers(game: &Game) -> Findings {
    let mut findings = disagreeing_columns(game);
    let languages = translations(game);
    if languages.is_empty() || !game.has_rule_text() {
        return findings;
    }
    let Ok(other) = game.in_first_language() else {
        return findings;
    };
    let first = other.as_ref().unwrap_or(game);
    for language in languages.into_iter().take(MAX_LANGUAGES) {
        // A language that cannot be read has findings of its own, when it is printed.
        let Ok(translated) = game.changed(|selection| selection.lang = Some(language.into()))
        else {
            continue;
        };
        for (index, pair) in first
            .components
            .iter()
            .zip(&translated.components)
            .enumerate()
        {
            compare(index, pair, [&first.lang, language], &mut findings);
        }
    }
    findings
}

/// The game's other languages, and those of columns such as `text.ru`.
fn translations(game: &Game) -> IndexSet<&str> {
    let mut languages: IndexSet<&str> = game.languages.iter().map(String::as_str).collect();
    for column in game
        .components
        .iter()
        .flat_map(|component| component.field_names.iter())
    {
        if let Some((_, code)) = column.rsplit_once('.')
            && is_code(code.trim())
        {
            languages.insert(code.trim());
        }
    }
    languages.retain(|code| !code.eq_ignore_ascii_case(&game.languages[0]));
    languages
}

fn compare(
    index: usize,
    (first, translated): (&Component, &Component),
    [first_language, language]: [&str; 2],
    findings: &mut Findings,
) {
    if first.listed_rows().len() != translated.listed_rows().len() {
        return;
    }
    for (number, row) in translated.listed_rows().iter().enumerate() {
        for column in first.rule_columns() {
            let cells = [&first.listed_rows()[number], row].map(|row| row.fields.get(column));
            let [Some(original), Some(translation)] = cells else {
                continue;
            };
            let original = original.to_string();
            let translation = translation.to_string();
            let sides = [
                Numbers::of(&original, first_language),
                Numbers::of(&translation, language),
            ];
            if original == translation || !sides[0].differ(&sides[1]) {
                continue;
            }
            let message = format!(
                "the text in `{language}` has other numbers than the one that is played: \
                 \"{translation}\" against \"{original}\""
            );
            let hint = "make them the same, or keep the number in a column of its own and write \
                        {{ its_heading }} in both";
            let finding = Finding::new(Code::MismatchedNumber, message)
                .at(&row.at)
                .hint(hint);
            findings.push(finding.piece(first.listed_name(number)).row(index, number));
        }
    }
}

/// The numbers of a text, in any order. Ones are left out, since languages differ in whether they
/// say "a card", "1 card" or just "card".
struct Numbers {
    values: Vec<i64>,
    /// Whether the text may have more, in words that are not known.
    may_have_more: bool,
}

impl Numbers {
    fn of(text: &str, language: &str) -> Numbers {
        let base = language.split(['-', '_']).next().unwrap_or_default();
        let is_spelt = SPELT_LANGUAGES
            .iter()
            .any(|code| code.eq_ignore_ascii_case(base));
        let mut numbers = numbers_in(text);
        numbers.retain(|number| {
            let is_digits = text[number.range.clone()].ends_with(|c: char| c.is_ascii_digit());
            number.value != 1 && (is_spelt || is_digits)
        });
        Numbers {
            values: numbers.iter().map(|number| number.value).collect(),
            may_have_more: !is_spelt,
        }
    }

    fn differ(&self, other: &Numbers) -> bool {
        match (self.exceeds(other), other.exceeds(self)) {
            (true, true) => true,
            (true, false) => !other.may_have_more,
            (false, true) => !self.may_have_more,
            (false, false) => false,
        }
    }

    /// Whether it has some number more often than `other` has.
    fn exceeds(&self, other: &Numbers) -> bool {
        let mut surplus = std::collections::HashMap::<i64, isize>::new();
        for (values, sign) in [(&self.values, 1), (&other.values, -1)] {
            for value in values {
                *surplus.entry(*value).or_default() += sign;
            }
        }
        surplus.values().any(|count| *count > 0)
    }
}
