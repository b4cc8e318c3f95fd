//! Encodes what a note may hold or an option may be: a number, a word, a thing on the table, or a
//! table of those.

use super::features::{GroupWriter, Key};
use super::position::Encoder;
use crate::rules::Item;

/// A bound on the work for one table.
pub const MAX_ITEMS: usize = 256;
/// A list of up to this many is also read as a set with repeats, as a throw of dice or a hand is.
const MAX_MULTISET: usize = 16;
const MAX_WORDS: usize = 8;

/// The key and value of an entry. A view gives a table that is no list as a list of such pairs.
fn entry(item: &Item) -> Option<(&Item, &Item)> {
    match item {
        Item::List(pair) => match &pair[..] {
            [Item::List(_), _] => None,
            [key, value] => Some((key, value)),
            _ => None,
        },
        _ => None,
    }
}

impl Encoder {
    /// The key of a value as a whole.
    pub fn identity(&self, seat: usize, item: &Item) -> Key {
        match item {
            Item::Nothing => const { Key::of("game") },
            Item::Flag(flag) => const { Key::of("flag") }.at(usize::from(*flag)),
            Item::Number(number) => Key::default().with_number(*number),
            Item::Text(text) => Key::of(text),
            Item::Seat(other) => const { Key::of("player") }.at(self.distance(seat, *other)),
            Item::Zone(zone) => self
                .zone(seat, *zone)
                .at(self.places[*zone].number.unwrap_or(0)),
            Item::Piece { piece, .. } => self.piece(*piece),
            Item::List(items) => items
                .iter()
                .take(MAX_ITEMS)
                .fold(Key::default(), |all, item| {
                    all.and(self.identity(seat, item))
                }),
        }
    }

    /// Encodes any value under `key`.
    pub fn value(&self, seat: usize, key: Key, item: &Item, group: &mut GroupWriter) {
        match item {
            Item::Nothing | Item::Flag(false) => {}
            Item::Number(number) => group.number(key, *number as f32),
            Item::Text(text) => encode_text(key, text, group),
            Item::List(items) => self.table(seat, key, items, group),
            _ => group.flag(key.and(self.identity(seat, item))),
        }
    }

    fn table(&self, seat: usize, key: Key, items: &[Item], group: &mut GroupWriter) {
        group.amount(key, items.len() as f32);
        for (place, item) in (1..).zip(items.iter().take(MAX_ITEMS)) {
            // A list with a gap comes as pairs, and its places must keep their keys.
            let (name, value) = match entry(item) {
                Some((name, value)) => (self.identity(seat, name), value),
                None => (Key::default().with_number(f64::from(place)), item),
            };
            let key = key.and(name);
            match value {
                Item::Number(number) => {
                    group.flag(key.at(0));
                    group.amount(key, *number as f32);
                    if number.abs() <= MAX_MULTISET as f64 {
                        group.weighted(key.with_number(*number), 0.5);
                    }
                }
                _ => self.value(seat, key, value, group),
            }
        }
        if items.len() <= MAX_MULTISET && !items.iter().any(|item| matches!(item, Item::List(_))) {
            let members = items.iter().map(|item| self.identity(seat, item));
            encode_multiset(key, members, group);
        }
    }

    /// What a table holds under `option`, or how often it lists it.
    pub fn look_up(
        &self,
        seat: usize,
        key: Key,
        table: &[Item],
        option: &Item,
        group: &mut GroupWriter,
    ) {
        let mut listed = 0;
        for (place, item) in (1..).zip(table.iter().take(MAX_ITEMS)) {
            match entry(item) {
                Some((name, value)) if name == option => self.value(seat, key, value, group),
                None if *option == Item::Number(f64::from(place)) => {
                    self.value(seat, key, item, group)
                }
                _ => {}
            }
            listed += usize::from(item == option);
        }
        if listed > 0 {
            group.flag(key.and(const { Key::of("listed") }).at(listed));
        }
    }
}

/// A text as a whole and by its words, so that "2 red" and "2 blue" have something in common. A run
/// of digits may be several numbers, so it is read digit by digit too.
pub fn encode_text(key: Key, text: &str, group: &mut GroupWriter) {
    group.flag(key.and(Key::of(text)));
    if text.len() <= MAX_MULTISET && text.bytes().all(|byte| byte.is_ascii_digit()) {
        encode_multiset(key, text.bytes().map(|digit| Key(digit.into())), group);
    } else if text.contains([' ', ',']) {
        let words = text.split([' ', ',']).filter(|word| !word.is_empty());
        for (place, word) in words.take(MAX_WORDS).enumerate() {
            group.weighted(key.at(place).and(Key::of(word)), 0.5);
        }
    }
}

/// How often each of the first `MAX_MULTISET` members occurs, which occur at all, and the shape of
/// those counts.
pub fn encode_multiset(key: Key, members: impl Iterator<Item = Key>, group: &mut GroupWriter) {
    let mut sorted = [Key::default(); MAX_MULTISET];
    let mut length = 0;
    for (slot, member) in sorted.iter_mut().zip(members) {
        *slot = member;
        length += 1;
    }
    let sorted = &mut sorted[..length];
    sorted.sort_unstable();
    let mut distinct = key.and(const { Key::of("distinct") });
    // A sum, so that the shape does not depend on which member has which count.
    let mut shape = 0_u64;
    for run in sorted.chunk_by(|a, b| a == b) {
        group.flag(
            key.and(run[0])
                .and(const { Key::of("times") })
                .at(run.len()),
        );
        distinct = distinct.and(run[0]);
        shape = shape.wrapping_add(1 << (4 * (run.len() - 1)));
    }
    group.flag(distinct);
    group.flag(key.and(const { Key::of("shape") }).and(Key(shape)));
}
