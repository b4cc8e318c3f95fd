//! The printed fields of each row, as numeric and categorical attributes that are quick to compare.
//!
//! A column with any number in it is numeric. A column of short texts that repeat is categorical,
//! and those with the fewest distinct values are preferred. Numeric columns fill the category slots
//! that are left, since two cards may match by rank.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::features::Key;
use crate::game::words::PhraseUses;
use crate::game::{Field, Game, PieceId, Row};

pub const MAX_NUMBERS: usize = 8;
pub const MAX_CATEGORIES: usize = 4;
/// A longer value is prose, and not a category.
const MAX_CATEGORY_LENGTH: usize = 24;
const MAX_COLUMNS: usize = 64;

/// The attributes of one row.
#[derive(Clone, Copy, Default)]
pub struct Attributes {
    /// The row's identity.
    pub row: Key,
    /// If it has the field `seat`, that seat, and its identity among the pieces of that seat.
    pub owned: Option<(usize, Key)>,
    pub numbers: [Option<f32>; MAX_NUMBERS],
    /// The values that pieces may share, such as a suit or a rank.
    pub categories: [Option<Key>; MAX_CATEGORIES],
}

impl Attributes {
    /// Adds the numbers of so many copies to `sums`.
    #[inline]
    pub fn add_to(&self, sums: &mut [f32; MAX_NUMBERS], copies: usize) {
        for (sum, number) in sums.iter_mut().zip(self.numbers) {
            *sum += number.unwrap_or(0.0) * copies as f32;
        }
    }
}

/// The attributes of every row of a game.
pub struct AttributeTable {
    /// The names of the numeric columns, and of the categorical ones.
    pub numbers: Vec<Key>,
    pub categories: Vec<Key>,
    /// How many of the categorical columns hold words. They come before those that hold numbers.
    pub words: usize,
    /// Whether some word occurs in two of those columns.
    pub has_shared_words: bool,
    /// The identity of the row that has each name.
    named: HashMap<Key, Key>,
    rows: Vec<Vec<Attributes>>,
    unknown: Attributes,
}

impl AttributeTable {
    pub fn of(game: &Game, uses: &PhraseUses) -> AttributeTable {
        let described = with_phrases(game, uses);
        let columns = Columns::choose(&described);
        let mut rows: Vec<Vec<Attributes>> = Vec::new();
        for (component, own) in game.components.iter().zip(&described) {
            let attributes = |row| columns.attributes(&component.name, row);
            rows.push(own.iter().map(attributes).collect());
        }
        let is_word = |name: &&&str| !columns.numbers.contains(name);
        let words = columns.categories.iter().filter(is_word).count();
        for (component, rows) in game.components.iter().zip(&mut rows) {
            let mut counts = HashMap::<usize, usize>::new();
            for (row, attributes) in component.rows.iter().zip(rows) {
                let seat = row.fields.get("seat").and_then(Field::number);
                if let Some(seat) = seat.and_then(|seat| (seat as usize).checked_sub(1)) {
                    let count = counts.entry(seat).or_default();
                    attributes.owned = Some((seat, Key::of(&component.name).at(*count)));
                    *count += 1;
                }
            }
        }
        let mut named = HashMap::new();
        for (component, row) in game.all_rows() {
            let name = game.components[component].row_name(row);
            named.insert(Key::of(&name), rows[component][row].row);
        }
        AttributeTable {
            named,
            numbers: columns.numbers.into_iter().map(Key::of).collect(),
            categories: columns.categories.into_iter().map(Key::of).collect(),
            words,
            has_shared_words: has_shared_words(&rows, words),
            rows,
            unknown: Attributes::default(),
        }
    }

    /// The identity of the row of this name, as when a player names a card.
    pub fn row_named(&self, name: Key) -> Option<Key> {
        self.named.get(&name).copied()
    }

    #[inline]
    pub fn get(&self, piece: PieceId) -> &Attributes {
        self.rows
            .get(piece.component)
            .and_then(|rows| rows.get(piece.row))
            .unwrap_or(&self.unknown)
    }
}

/// Each component's rows, with one more field for each phrase that they say: the sum of its first
/// number, or else how often it is said. The phrases that most rows say come first, since only
/// `MAX_NUMBERS` columns are read.
fn with_phrases(game: &Game, uses: &PhraseUses) -> Vec<Vec<Row>> {
    let mut rows: Vec<Vec<Row>> = game
        .components
        .iter()
        .map(|component| component.rows.to_vec())
        .collect();
    let mut phrases: Vec<_> = uses.iter().collect();
    phrases.sort_by_key(|(_, uses)| std::cmp::Reverse(uses.len()));
    for (phrase, uses) in phrases.into_iter().take(MAX_NUMBERS) {
        let column = format!("says {phrase}");
        for one in uses {
            if game.components[one.component].part.is_some() {
                continue;
            }
            let fields = &mut rows[one.component][one.row].fields;
            let earlier = fields.get(&column).and_then(Field::number).unwrap_or(0.0);
            let amount = one.slots.iter().find_map(Field::number).unwrap_or(1.0);
            fields.insert(column.as_str(), Field::Float(earlier + amount));
        }
    }
    rows
}

/// The names of the columns that serve as attributes.
struct Columns<'a> {
    numbers: Vec<&'a str>,
    categories: Vec<&'a str>,
}

impl<'a> Columns<'a> {
    fn choose(components: &'a [Vec<Row>]) -> Columns<'a> {
        let rows = || components.iter().flatten();
        let names: IndexSet<&str> = rows()
            .flat_map(|row| row.fields.iter().map(|(name, _)| name))
            .collect();
        let mut numbers = Vec::new();
        let mut words = Vec::new();
        for name in names.into_iter().take(MAX_COLUMNS) {
            let values = || rows().filter_map(|row| Some((filled(row, name)?, row.count)));
            let distinct: HashSet<Option<Key>> =
                values().map(|(field, _)| category(field)).collect();
            let copies: usize = values().map(|(_, count)| count as usize).sum();
            if values().any(|(field, _)| number(field).is_some()) {
                numbers.push(name);
            } else if !distinct.contains(&None) && distinct.len() < copies {
                words.push((distinct.len(), name));
            }
        }
        numbers.truncate(MAX_NUMBERS);
        words.sort_by_key(|(distinct, _)| *distinct);
        // One slot is kept for a number, if there is one.
        words.truncate(MAX_CATEGORIES - numbers.len().min(1));
        let words = words.into_iter().map(|(_, name)| name);
        let categories = words
            .chain(numbers.iter().copied())
            .take(MAX_CATEGORIES)
            .collect();
        Columns {
            numbers,
            categories,
        }
    }

    fn attributes(&self, component: &str, row: &Row) -> Attributes {
        Attributes {
            // By name, so that a row keeps what was learnt of it when another is left out.
            row: Key::of(component).and(Key::of(&row.key)),
            owned: None,
            numbers: std::array::from_fn(|slot| number(filled(row, self.numbers.get(slot)?)?)),
            categories: std::array::from_fn(|slot| {
                category(filled(row, self.categories.get(slot)?)?)
            }),
        }
    }
}

/// Whether a value occurs in two of the first `words` category slots.
fn has_shared_words(rows: &[Vec<Attributes>], words: usize) -> bool {
    let mut earlier = HashSet::new();
    for slot in 0..words {
        let values = || rows.iter().flatten().filter_map(|row| row.categories[slot]);
        if values().any(|value| earlier.contains(&value)) {
            return true;
        }
        earlier.extend(values());
    }
    false
}

fn filled<'a>(row: &'a Row, column: &str) -> Option<&'a Field> {
    row.fields.get(column).filter(|field| !field.is_blank())
}

fn number(field: &Field) -> Option<f32> {
    match field {
        Field::Bool(flag) => Some(f32::from(*flag)),
        _ => field.number().map(|number| number as f32),
    }
}

fn category(field: &Field) -> Option<Key> {
    let text = field.to_string();
    (text.chars().count() <= MAX_CATEGORY_LENGTH).then(|| Key::of(&text))
}
