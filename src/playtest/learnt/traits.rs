//! What the printed fields say about each row, in a form that is quick to compare.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::features::Key;
use crate::game::{Field, Game, PieceId, Row};

pub const MOST_NUMBERS: usize = 8;
pub const MOST_KINDS: usize = 4;
/// A longer value is a text to read, and names no kind.
const LONGEST_KIND: usize = 24;

#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub row: Key,
    pub numbers: [Option<f32>; MOST_NUMBERS],
    /// The values that pieces may share, such as a suit or a rank.
    pub kinds: [Option<Key>; MOST_KINDS],
}

pub struct AllTraits {
    /// The names of the fields.
    pub numbers: Vec<Key>,
    pub kinds: Vec<Key>,
    /// So many of the kinds are words. The rest are numbers.
    pub words: usize,
    /// Whether a word stands in two of those fields.
    pub has_shared_words: bool,
    rows: Vec<Vec<Traits>>,
    unknown: Traits,
}

impl AllTraits {
    pub fn of(game: &Game) -> AllTraits {
        let rows = || {
            game.components
                .iter()
                .flat_map(|component| component.rows.iter())
        };
        let names: IndexSet<&str> = rows()
            .flat_map(|row| row.fields.iter().map(|(name, _)| name))
            .collect();
        let mut numbers = Vec::new();
        let mut words = Vec::new();
        for name in names.into_iter().take(64) {
            let values = || {
                rows().filter_map(|row| {
                    Some((row.fields.get(name).filter(|f| !f.is_blank())?, row.count))
                })
            };
            let distinct: HashSet<Option<Key>> = values().map(|(field, _)| kind(field)).collect();
            let copies: usize = values().map(|(_, count)| count as usize).sum();
            if values().any(|(field, _)| number(field).is_some()) {
                numbers.push(name);
            } else if !distinct.contains(&None) && distinct.len() < copies {
                words.push((distinct.len(), name));
            }
        }
        numbers.truncate(MOST_NUMBERS);
        words.sort_by_key(|(distinct, _)| *distinct);
        let words = words
            .into_iter()
            .map(|(_, name)| name)
            .take(MOST_KINDS - numbers.len().min(1));
        let kinds: Vec<&str> = words
            .chain(numbers.iter().copied())
            .take(MOST_KINDS)
            .collect();
        let words = kinds.iter().filter(|name| !numbers.contains(name)).count();
        let rows = game.components.iter().map(|component| {
            let traits = |row: &Row| {
                let field = |names: &[&str], place: usize| {
                    row.fields.get(names.get(place)?).filter(|f| !f.is_blank())
                };
                let numbers = std::array::from_fn(|place| field(&numbers, place).and_then(number));
                let kinds = std::array::from_fn(|place| field(&kinds, place).and_then(kind));
                // By name, so that a row keeps what was learnt of it when another is left out.
                let name = Key::of(&component.name).and(Key::of(&row.key));
                Traits {
                    row: name,
                    numbers,
                    kinds,
                }
            };
            component.rows.iter().map(traits).collect()
        });
        let rows: Vec<Vec<Traits>> = rows.collect();
        let in_field = |place: usize| {
            rows.iter()
                .flatten()
                .filter_map(|row| row.kinds[place])
                .collect::<HashSet<Key>>()
        };
        let fields: Vec<_> = (0..words).map(in_field).collect();
        let has_shared_words = (1..words).any(|last| {
            fields[..last]
                .iter()
                .any(|own| !own.is_disjoint(&fields[last]))
        });
        let [numbers, kinds] =
            [numbers, kinds].map(|names| names.into_iter().map(Key::of).collect());
        AllTraits {
            numbers,
            kinds,
            words,
            has_shared_words,
            rows,
            unknown: Traits::default(),
        }
    }

    #[inline]
    pub fn get(&self, piece: PieceId) -> &Traits {
        self.rows
            .get(piece.component)
            .and_then(|rows| rows.get(piece.row))
            .unwrap_or(&self.unknown)
    }
}

fn number(field: &Field) -> Option<f32> {
    if let Field::Bool(flag) = field {
        Some(f32::from(*flag))
    } else {
        field.number().map(|number| number as f32)
    }
}

fn kind(field: &Field) -> Option<Key> {
    Some(field.to_string())
        .filter(|text| text.chars().count() <= LONGEST_KIND)
        .map(|text| Key::of(&text))
}
