//! Finds the cards that are written to go together: those whose sentences name the same card, or
//! each other.
//!
//! Among dozens of piles, no survey is large enough to show such a pair by chance.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use crate::game::Game;
use crate::game::words::PhraseUses;
use crate::playtest::RowId;

/// A word that names more rows than this, or a row that more cards name, links nothing in particular.
const MAX_ROWS: usize = 8;

/// The pairs that a word links, those first whose word names the fewest rows.
pub fn linked_pairs(game: &Game, uses: &PhraseUses) -> IndexSet<[RowId; 2]> {
    let mut speakers = BTreeMap::<String, BTreeSet<RowId>>::new();
    for said in uses.values().flatten() {
        for slot in said.slots.iter().filter(|slot| slot.number().is_none()) {
            let own = speakers.entry(slot.to_string()).or_default();
            own.insert((said.component, said.row));
        }
    }

    // For each row, the cards that name it, each after the number of rows that its word names.
    let mut mentions = BTreeMap::<RowId, Vec<(usize, RowId)>>::new();
    for (word, speakers) in &speakers {
        let named = rows_named(game, word);
        for row in named.iter().filter(|_| named.len() <= MAX_ROWS) {
            let by = speakers.iter().map(|speaker| (named.len(), *speaker));
            mentions.entry(*row).or_default().extend(by);
        }
    }

    let mut pairs = Vec::new();
    for (row, by) in mentions.iter().filter(|(_, by)| by.len() <= MAX_ROWS) {
        for (index, (breadth, speaker)) in by.iter().enumerate() {
            for (other_breadth, other) in &by[..index] {
                pairs.push((*breadth.max(other_breadth), false, [*other, *speaker]));
            }
            pairs.push((*breadth, true, [*speaker, *row]));
        }
    }
    pairs.sort_unstable();
    let in_order = |(.., [a, b]): (usize, bool, [RowId; 2])| [a.min(b), a.max(b)];
    let pairs = pairs.into_iter().map(in_order);
    pairs.filter(|[a, b]| a != b).collect()
}

/// The rows that have `word` as the whole of a cell, such as their name or type.
fn rows_named(game: &Game, word: &str) -> Vec<RowId> {
    let mut named = Vec::new();
    for (index, component) in game.components.iter().enumerate() {
        for (number, row) in component.listed_rows().iter().enumerate() {
            if row.fields.iter().any(|(_, field)| field.matches(word)) {
                named.push((index, number));
            }
        }
    }
    named
}
