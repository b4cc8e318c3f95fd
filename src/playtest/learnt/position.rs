//! The features of a position. Seats are counted from the mover's, so that what one seat learns serves them all.

use super::features::{Features, Group, HALF, Key};
use super::traits::{AllTraits, MOST_NUMBERS};
use crate::game::Game;
use crate::rules::{Engine, Item, Match, Note, PieceView, Place, Throw, View};

/// Bounds on the work for one choice, whatever the game.
const MOST_PIECES_A_ZONE: usize = 64;
const MOST_ITEMS: usize = 256;
const MOST_BANKED_NOTES: usize = 3;
/// One known piece counts for less than a fact about the whole position.
const PIECE_WEIGHT: f32 = 0.5;

pub struct Encoder {
    pub players: usize,
    pub traits: AllTraits,
    pub places: Vec<Place>,
    /// For each place, its name.
    names: Vec<Key>,
    has_lists: bool,
}

/// The turns that are over, and the steps of this one. Those who pick together all do so at one time.
pub fn time_of<E: Engine>(current: &Match<E>) -> [u32; 2] {
    [
        current.turns,
        if current.engine.is_secret(&current.state) {
            0
        } else {
            current.steps_this_turn
        },
    ]
}

impl Encoder {
    pub fn new(game: &Game, places: &[Place], players: usize) -> Encoder {
        let names = places.iter().map(|place| Key::of(&place.name)).collect();
        let has_lists = places.iter().any(|place| place.number.is_some());
        Encoder {
            players,
            traits: AllTraits::of(game),
            places: places.to_vec(),
            names,
            has_lists,
        }
    }

    /// Adds a group for the position and one for each choice.
    pub fn encode(&self, view: &View, time: [u32; 2], scales: &[f32], features: &mut Features) {
        let seat = view.mover.unwrap_or_default();
        features.add_group(0, scales, |group| self.position(view, seat, time, group));
        let offer = super::choices::Offer::new(self, view, seat);
        for choice in &view.choices {
            features.add_group(HALF, scales, |group| offer.describe(choice, group));
        }
    }

    /// How many places to the left of `seat` the other sits.
    pub fn distance(&self, seat: usize, other: usize) -> usize {
        (other + self.players - seat) % self.players
    }

    /// A zone's name and owner. All the zones of a list share it.
    #[inline]
    pub fn zone(&self, seat: usize, zone: usize) -> Key {
        self.names[zone].at(self.places[zone]
            .owner
            .map_or(usize::MAX, |owner| self.distance(seat, owner)))
    }

    #[inline]
    pub fn piece(&self, piece: PieceView) -> Key {
        match piece {
            PieceView::Seen(id) | PieceView::Remembered(id) => self.traits.get(id).row,
            PieceView::Turned(id) => self.traits.get(id).row.at(1),
            PieceView::Unknown { back } => {
                const { Key::of("back") }.at(back.component).at(back.row)
            }
        }
    }

    fn position(&self, view: &View, seat: usize, [turns, steps]: [u32; 2], group: &mut Group) {
        // On a board, a seat must know which marks are its own. Elsewhere it would only learn habits of its own, and
        // those would pass for an advantage of the seat.
        let is_list = |note: &Note| matches!(note.value, Item::List(_));
        if self.has_lists || !view.text.is_empty() || view.notes.iter().any(is_list) {
            group.flag(const { Key::of("seat") }.at(seat));
        }
        group.number(const { Key::of("turns") }, turns as f32);
        group.number(const { Key::of("steps") }, steps as f32);
        group.amount(const { Key::of("choices") }, view.choices.len() as f32);
        for run in view
            .choices
            .chunk_by(|a, b| a.verb == b.verb)
            .take(MOST_ITEMS)
        {
            group.flag(const { Key::of("may") }.and(Key::of(&run[0].verb)));
        }
        let own_score = view.scores.get(seat).map_or(0.0, |score| *score as f32);
        if view.scores.iter().any(|score| *score != 0.0) {
            let mut best_other = f32::NEG_INFINITY;
            for (other, score) in view.scores.iter().enumerate() {
                group.number(
                    const { Key::of("score") }.at(self.distance(seat, other)),
                    *score as f32,
                );
                best_other = if other == seat {
                    best_other
                } else {
                    best_other.max(*score as f32)
                };
            }
            if self.players > 1 {
                group.number(const { Key::of("lead") }, own_score - best_other);
            }
        }
        for (zone, pieces) in view.zones().enumerate() {
            self.contents(seat, zone, pieces, group);
        }
        // A number that is being gathered often joins the score, and their sum is what wins.
        let mut banked = 0;
        for note in view.notes.iter().take(MOST_ITEMS) {
            let key = self.subject(seat, &note.on).and(Key::of(&note.name));
            self.item(seat, key, &note.value, group);
            if let Item::Number(number) = note.value
                && (note.on == Item::Nothing || note.on == Item::Seat(seat))
                && own_score != 0.0
                && banked < MOST_BANKED_NOTES
            {
                group.number(
                    key.and(const { Key::of("banked") }),
                    own_score + number as f32,
                );
                banked += 1;
            }
        }
        if let Some(last) = view.throws.last() {
            let face = |throw: &Throw| match throw {
                Throw::Plain { value, .. } => *value as usize,
                Throw::Printed(id) => id.row + 1,
            };
            // Before its first step, a turn may still show the throws of the one before.
            let key = const { Key::of("thrown") }.at(usize::from(steps == 0));
            let total = view.throws.iter().map(face).sum::<usize>() as f32;
            group.flag(key.and(const { Key::of("last") }).at(face(last)));
            group.number(key, total);
            group.number(key.and(const { Key::of("banked") }), own_score + total);
        }
        for (index, letter) in view
            .text
            .chars()
            .take(MOST_ITEMS)
            .enumerate()
            .filter(|(_, c)| c.is_alphanumeric())
        {
            group.flag(
                const { Key::of("text") }
                    .at(seat)
                    .at(index)
                    .at(letter as usize),
            );
        }
    }

    fn contents(&self, seat: usize, zone: usize, pieces: &[PieceView], group: &mut Group) {
        let place = &self.places[zone];
        let key = self.zone(seat, zone);
        let Some(top) = pieces.last() else { return };
        if let Some(number) = place.number {
            // On a board, whose piece it is shows only in its row.
            let key = if place.owner.is_some() {
                key
            } else {
                key.at(seat)
            };
            for run in pieces
                .chunk_by(|a, b| self.piece(*a) == self.piece(*b))
                .take(MOST_PIECES_A_ZONE)
            {
                let key = key.and(self.piece(run[0]));
                group.weighted(key.at(number), 1.0 + (run.len() - 1).min(20) as f32 / 8.0);
                if place.grid.is_none() {
                    group.amount(key, number as f32);
                }
            }
            return;
        }
        group.number(key, pieces.len() as f32);
        if place.name == Place::BOX {
            return;
        }
        if place.owner.is_none() && top.known().is_some() {
            group.weighted(
                key.and(const { Key::of("top") }).and(self.piece(*top)),
                PIECE_WEIGHT,
            );
        }
        let mut sums = [0.0; MOST_NUMBERS];
        let mut has_known = false;
        let known = pieces
            .iter()
            .rev()
            .filter_map(|piece| piece.known())
            .take(MOST_PIECES_A_ZONE);
        for traits in known.map(|piece| self.traits.get(piece)) {
            has_known = true;
            // Deep in a heap, which piece is which matters less than what they add up to.
            if place.owner == Some(seat) || pieces.len() <= 12 {
                group.weighted(
                    key.and(traits.row),
                    PIECE_WEIGHT / (1 + pieces.len() / 16) as f32,
                );
            }
            for (sum, number) in sums.iter_mut().zip(traits.numbers) {
                *sum += number.unwrap_or(0.0);
            }
        }
        for (name, sum) in self
            .traits
            .numbers
            .iter()
            .zip(sums)
            .filter(|(_, sum)| has_known && *sum != 0.0)
        {
            match place.owner == Some(seat) {
                true => group.number(key.and(*name), sum),
                false => _ = group.amount(key.and(*name), sum),
            }
        }
    }

    /// What a note is on.
    fn subject(&self, seat: usize, item: &Item) -> Key {
        match item {
            Item::Seat(other) => const { Key::of("player") }.at(self.distance(seat, *other)),
            Item::Zone(zone) => self
                .zone(seat, *zone)
                .at(self.places[*zone].number.unwrap_or(0)),
            Item::Piece { piece, zone, .. } => self.zone(seat, *zone).and(self.piece(*piece)),
            _ => const { Key::of("game") },
        }
    }

    pub fn item(&self, seat: usize, key: Key, item: &Item, group: &mut Group) {
        match item {
            Item::Nothing | Item::Flag(false) => {}
            Item::Flag(true) => group.flag(key.at(1)),
            Item::Number(number) => group.number(key, *number as f32),
            Item::Text(text) => group.flag(key.and(Key::of(text))),
            Item::Seat(_) | Item::Zone(_) => group.flag(key.and(self.subject(seat, item))),
            Item::Piece { piece, .. } => group.flag(key.and(self.piece(*piece))),
            Item::List(items) => {
                for (index, item) in items.iter().take(MOST_ITEMS).enumerate() {
                    self.item(seat, key.at(index + 100), item, group);
                }
            }
        }
    }
}
