//! `overflow = "back"`: a text that does not fit its card goes on to the back.
//!
//! Only shaping tells what fits, so the card is drawn again with its longest text divided at several
//! places, until neither side overflows.

use std::sync::Arc;

use crate::game::design::Role;
use crate::game::{Component, Field, Fields, markup};

/// How much of the text stays on the front, the likeliest first. A front has more to show besides.
const FRONT_SHARES: [f64; 7] = [0.4, 0.3, 0.5, 0.2, 0.1, 0.6, 0.0];
const GOES_ON: &str = " :arrow-right-bold:";

/// The component twice for each way to divide one row's text: as the front's, and as the back's.
pub fn divisions(component: &Component, row: usize) -> impl Iterator<Item = [Component; 2]> {
    let fields = &component.rows[row].fields;
    let is_hidden = |name: &str| {
        let mut columns = component.styling.columns.iter();
        component.front.is_none() && columns.any(|(own, role)| own == name && *role == Role::Hidden)
    };
    let longest = fields
        .iter()
        .filter(|(name, _)| !is_hidden(name))
        .map(|(column, field)| (column, field.to_string()));
    let (column, text) = longest
        .max_by_key(|(_, text)| text.len())
        .unwrap_or_default();
    FRONT_SHARES.into_iter().map(move |share| {
        let (first, rest) = divide(&text, break_near(&text, share));
        let mut front = fields.clone();
        front.insert(
            column,
            Field::Cell(format!("{}{GOES_ON}", first.trim_end())),
        );
        // A template of the user's may need every field. A design repeats only the heading.
        let is_repeated = |name: &str| {
            let roles = [Role::Title, Role::Type, Role::Colour];
            let mut own = component.styling.columns.iter();
            component.front.is_some() || own.any(|(own, role)| own == name && roles.contains(role))
        };
        let repeated = fields.iter().filter(|(name, _)| is_repeated(name));
        let mut back: Fields = repeated
            .map(|(name, field)| (name, field.clone()))
            .collect();
        back.insert(column, Field::Cell(rest));
        [front, back].map(|fields| {
            let mut side = component.clone();
            Arc::make_mut(&mut side.rows)[row].fields = fields;
            side
        })
    })
}

/// The text on either side of a place. Emphasis that runs across it is closed, and opened again.
fn divide(text: &str, at: usize) -> (String, String) {
    const MARKS: [[&str; 2]; 8] = [
        ["", ""],
        ["*", "*"],
        ["**", "**"],
        ["***", "***"],
        ["</i>", "<i>"],
        ["</b>", "<b>"],
        ["</u>", "<u>"],
        ["</s>", "<s>"],
    ];
    let printed = |text: &str| -> usize {
        let parts = markup::parse(text, |_| false);
        parts.iter().map(|part| part.text.len()).sum()
    };
    let first = text[..at].trim_end();
    let rest = text[at..].trim_start();
    let halves = MARKS.map(|[close, open]| (format!("{first}{close}"), format!("{open}{rest}")));
    // A mark that has no partner prints, so the best division prints the least.
    let best = halves
        .into_iter()
        .min_by_key(|(first, rest)| printed(first) + printed(rest));
    best.expect("there are marks")
}

/// The end of the sentence that is nearest to this share of the text, or else of the word.
fn break_near(text: &str, share: f64) -> usize {
    let wanted = (text.len() as f64 * share) as usize;
    let spaces = || text.match_indices([' ', '\n']).map(|(at, _)| at);
    let ends_sentence = |at: &usize| {
        let line = text[..*at].rsplit('\n').next().unwrap_or_default();
        let is_emphasised = line.matches("**").count() % 2 == 1
            || line.replace("**", "").matches('*').count() % 2 == 1;
        text[*at..].starts_with('\n') || line.ends_with(['.', '!', '?']) && !is_emphasised
    };
    let is_near = |at: &usize| at.abs_diff(wanted) <= text.len() / 10;
    let nearest = |at: &usize| at.abs_diff(wanted);
    let sentence = spaces()
        .filter(is_near)
        .filter(ends_sentence)
        .min_by_key(nearest);
    sentence
        .or_else(|| spaces().chain([0]).min_by_key(nearest))
        .unwrap_or(0)
}
