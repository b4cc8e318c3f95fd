//! Finds the rows that differ only in name, and so are one card to the rules.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::game::design::Role;
use crate::game::{Component, ComponentKind, Field, Game, same_name};
use crate::playtest::RowId;
use crate::rules::Vocabulary;

const NAME_COLUMNS: [&str; 3] = ["name", "id", "title"];

/// For each row that has twins, the first of them all.
pub fn twins(game: &Game) -> BTreeMap<RowId, RowId> {
    let vocabulary = Vocabulary::of(game);
    let mut groups = HashMap::<_, Vec<RowId>>::new();
    let mut cells = HashSet::from([game.rules.values.to_json().to_string()]);
    for (index, deck) in game.components.iter().enumerate() {
        for (number, row) in deck.rows.iter().enumerate() {
            let fields = row.fields.iter();
            let played: Vec<(&str, String)> = fields
                .filter(|(column, field)| bears_on_play(deck, column, field, &vocabulary))
                .map(|(column, field)| (column, field.to_string()))
                .collect();
            cells.extend(played.iter().map(|(_, text)| text.clone()));
            if deck.kind == ComponentKind::Deck {
                let group = groups.entry((index, row.count, row.set_aside, played));
                group.or_default().push((index, number));
            }
        }
    }
    // A row that the script, an option or another row names is like no other.
    let is_named = |(component, row): &RowId| {
        let name = game.components[*component].row_name(*row);
        vocabulary.spells(&name) || cells.iter().any(|cell| has_words(cell, &name))
    };
    let mut firsts = BTreeMap::new();
    for mut rows in groups.into_values().filter(|rows| rows.len() > 1) {
        rows.retain(|row| !is_named(row));
        if rows.len() > 1 {
            firsts.extend(rows.iter().map(|row| (*row, rows[0])));
        }
    }
    firsts
}

fn bears_on_play(deck: &Component, column: &str, field: &Field, vocabulary: &Vocabulary) -> bool {
    let is_name = NAME_COLUMNS.iter().any(|name| same_name(column, name))
        || deck.styling.name_column.as_deref() == Some(column);
    let is_ornament = [Role::Art, Role::Flavour]
        .into_iter()
        .any(|role| deck.styling.column(role) == Some(column));
    if is_name {
        field.number().is_some()
    } else {
        !field.is_blank() && (!is_ornament || vocabulary.mentions(column))
    }
}

fn has_words(text: &str, words: &str) -> bool {
    text.match_indices(words).any(|(start, _)| {
        !text[..start].ends_with(char::is_alphanumeric)
            && !text[start + words.len()..].starts_with(char::is_alphanumeric)
    })
}
