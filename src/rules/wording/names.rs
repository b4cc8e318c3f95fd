//! What the log calls each row of a game: "four of spades", "red Skip", "blue meeple".
//!
//! Records and the terminal's menus keep a row's plain name, which is quicker to type.

use std::collections::HashMap;

use crate::game::{Component, ComponentKind, Field, Fields};
use crate::rules::glossary::{COLOURS, RANKS, SUITS};

/// A longer value is a card's text, and no part of its name.
const MAX_MARK_CHARS: usize = 12;

#[derive(Clone, Debug)]
pub struct ComponentNames {
    pub kind: ComponentKind,
    pub rows: Vec<RowName>,
    /// The sides of a die or spinner, or the spaces of a generated board.
    pub parts: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct RowName {
    /// As in a record.
    pub plain: String,
    /// With what tells it from other rows of that name.
    pub distinct: String,
    /// As an English sentence has it.
    pub english: String,
    /// For a card of the usual pack, its indexes in `RANKS` and `SUITS`.
    pub playing_card: Option<(usize, usize)>,
    /// Whether it is one of a heap, as a coin is.
    pub is_one_of_many: bool,
}

impl ComponentNames {
    pub fn of(component: &Component) -> ComponentNames {
        let plain: Vec<String> = (0..component.rows.len())
            .map(|row| component.row_name(row))
            .collect();
        let distinct = distinct_names(component, &plain);
        let mut rows = Vec::new();
        for ((row, plain), distinct) in component.rows.iter().zip(plain).zip(distinct) {
            let is_token = component.kind == ComponentKind::Token;
            let suited = suit_and_rank(&row.fields, &plain);
            let is_colour_card = component.kind == ComponentKind::Deck && is_colour(&distinct);
            let english = match &suited {
                Some((suit, rank)) => english_card(suit, rank),
                None if is_token => english_token(&distinct, &component.name, &row.fields),
                None if is_colour_card => Some(format!("{} card", distinct.to_lowercase())),
                None => without_echo(&distinct),
            };
            rows.push(RowName {
                english: english.unwrap_or_else(|| distinct.clone()),
                playing_card: suited.and_then(|(suit, rank)| rank_of(&rank).zip(suit_of(&suit))),
                is_one_of_many: (is_token || is_colour_card) && row.count > 1,
                plain,
                distinct,
            });
        }
        let has_parts = matches!(component.kind, ComponentKind::Die | ComponentKind::Spinner)
            || component.board().is_some();
        let parts = (0..component.listed_rows().len()).filter(|_| has_parts);
        ComponentNames {
            kind: component.kind,
            rows,
            parts: parts.map(|row| component.listed_name(row)).collect(),
        }
    }
}

/// Rows that share a name get the first short value in which they differ: "Nuts 4", "red Skip".
fn distinct_names(component: &Component, plain: &[String]) -> Vec<String> {
    let mut namesakes = HashMap::<&str, Vec<usize>>::new();
    for (row, name) in plain.iter().enumerate() {
        namesakes.entry(name).or_default().push(row);
    }
    let mut names = plain.to_vec();
    for rows in namesakes.values().filter(|rows| rows.len() > 1) {
        let marks_in = |column: &str| -> Option<Vec<String>> {
            let marks = rows
                .iter()
                .map(|row| mark(component.rows[*row].fields.get(column)?));
            let marks: Vec<String> = marks.collect::<Option<_>>()?;
            marks.iter().any(|mark| *mark != marks[0]).then_some(marks)
        };
        let columns = component.rows[rows[0]].fields.iter();
        let marks = columns
            .filter(|(column, _)| !["count", "id"].contains(column))
            .find_map(|(column, _)| marks_in(column));
        for (row, mark) in rows.iter().zip(marks.unwrap_or_default()) {
            names[*row] = if mark.starts_with(char::is_alphabetic) {
                format!("{mark} {}", plain[*row])
            } else {
                format!("{} {mark}", plain[*row])
            };
        }
    }
    names
}

/// A value that is one short word or number.
fn mark(field: &Field) -> Option<String> {
    let text = field.to_string();
    let is_word = (1..=MAX_MARK_CHARS).contains(&text.chars().count())
        && text.chars().all(char::is_alphanumeric);
    (is_word && !matches!(field, Field::Bool(_))).then_some(text)
}

/// Those of a row that has no name but these two values.
fn suit_and_rank(fields: &Fields, name: &str) -> Option<(String, String)> {
    let first_of = |columns: &[&str]| {
        let field = columns.iter().find_map(|column| fields.get(column))?;
        Some(field.to_string())
    };
    let suit = first_of(&["suit", "масть", "боя"])?;
    let rank = first_of(&["rank", "value", "number", "достоинство", "ранг"])?;
    let is_unnamed = name == format!("{suit} {rank}") || name == format!("{rank} {suit}");
    is_unnamed.then_some((suit, rank))
}

fn index_in<const N: usize>(table: &[[&str; N]], value: &str) -> Option<usize> {
    let value = value.to_lowercase();
    let is_spelt = |entry: &[&str; N]| entry[0].split(' ').any(|spelling| spelling == value);
    table.iter().position(is_spelt)
}

fn rank_of(rank: &str) -> Option<usize> {
    index_in(RANKS, rank)
}

fn suit_of(suit: &str) -> Option<usize> {
    index_in(SUITS, suit)
}

/// "seven of cups" reads well, and "seven of moon" does not.
fn english_card(suit: &str, rank: &str) -> Option<String> {
    let suit = match suit_of(suit) {
        Some(index) => SUITS[index][1],
        None if suit.ends_with('s') => suit,
        None => return None,
    };
    let rank = rank_of(rank).map_or(rank, |index| RANKS[index][1]);
    Some(format!("{rank} of {suit}"))
}

/// "Wild" for a card whose colour and face make it "wild Wild".
fn without_echo(name: &str) -> Option<String> {
    let (first, second) = name.split_once(' ')?;
    let is_echo = first != second && first.eq_ignore_ascii_case(second);
    is_echo.then(|| second.into())
}

fn is_colour(name: &str) -> bool {
    COLOURS.iter().any(|own| own.eq_ignore_ascii_case(name))
}

/// A token that goes by a colour or a letter, or by its component's name, is called as one of those is.
fn english_token(name: &str, component: &str, fields: &Fields) -> Option<String> {
    let words = component.replace('_', " ");
    let is_plural = words.ends_with('s') && !words.ends_with("ss") && !words.ends_with("us");
    let singular = match words.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None if is_plural => words[..words.len() - 1].to_owned(),
        None => words,
    };
    if name == component {
        return Some(singular);
    }
    if is_colour(name) {
        return Some(format!("{} {singular}", name.to_lowercase()));
    }
    let is_letter = name.len() == 1 && name.starts_with(char::is_alphabetic);
    let field = ["colour", "color"].iter().find_map(|key| fields.get(key));
    let colour = field.map(ToString::to_string).filter(|own| is_colour(own));
    is_letter.then(|| format!("{} {singular}", colour.as_deref().unwrap_or(name)))
}
