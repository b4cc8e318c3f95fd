//! Encodes a position as features: its clock, scores, zones, notes, throws and text.
//!
//! Seats are counted from the mover's, so that what one seat learns serves them all.

use super::attributes::{AttributeTable, MAX_NUMBERS};
use super::choices::ChoiceEncoder;
use super::features::{Features, GroupWriter, Key, ROWS_PER_TABLE};
use crate::game::Game;
use crate::game::words::PhraseUses;
use crate::rules::{Engine, Item, Match, Note, PieceView, Place, Throw, View};

/// Bounds on the work for one choice, whatever the game.
const MAX_PIECES_PER_ZONE: usize = 64;
const MAX_ITEMS: usize = 256;
const MAX_BANKED_NOTES: usize = 3;
/// One known piece counts for less than a fact about the whole position.
const PIECE_WEIGHT: f32 = 0.5;
/// In a larger zone that is not the mover's, only the sums of the pieces' numbers are encoded.
const MAX_ITEMISED_PIECES: usize = 12;
/// Keeps the keys of a list's items apart from those of flags and bins.
const LIST_TAG: usize = 100;

/// Turns the views of one game, at one player count, into features.
pub struct Encoder {
    pub players: usize,
    pub attributes: AttributeTable,
    pub places: Vec<Place>,
    /// For each place, its name.
    names: Vec<Key>,
    /// Whether any zone is one of a numbered list, such as the squares of a board.
    has_lists: bool,
}

/// How far a game has come.
#[derive(Clone, Copy)]
pub struct Clock {
    turns: u32,
    /// The steps of this turn. It is 0 in a secret pick, which all seats make at the same time.
    steps: u32,
}

impl Clock {
    pub fn of<E: Engine>(current: &Match<E>) -> Clock {
        let is_secret = current.engine.is_secret(&current.state);
        Clock {
            turns: current.turns,
            steps: if is_secret {
                0
            } else {
                current.steps_this_turn
            },
        }
    }
}

impl Encoder {
    pub fn new(game: &Game, uses: &PhraseUses, places: &[Place], players: usize) -> Encoder {
        let names = places.iter().map(|place| Key::of(&place.name)).collect();
        let has_lists = places.iter().any(|place| place.number.is_some());
        Encoder {
            players,
            attributes: AttributeTable::of(game, uses),
            places: places.to_vec(),
            names,
            has_lists,
        }
    }

    /// Adds a group for the position and one for each choice.
    pub fn encode(&self, view: &View, clock: Clock, scales: &[f32], features: &mut Features) {
        let seat = view.mover.unwrap_or_default();
        features.add_group(0, scales, |group| self.position(view, seat, clock, group));
        let choices = ChoiceEncoder::new(self, view, seat);
        for choice in &view.choices {
            features.add_group(ROWS_PER_TABLE, scales, |group| {
                choices.encode(choice, group)
            });
        }
    }

    /// How many places to the left of `seat` the other sits.
    pub fn distance(&self, seat: usize, other: usize) -> usize {
        (other + self.players - seat) % self.players
    }

    /// A zone's name and owner. All the zones of a list share it.
    #[inline]
    pub fn zone(&self, seat: usize, zone: usize) -> Key {
        let owner = self.places[zone].owner;
        self.names[zone].at(owner.map_or(usize::MAX, |owner| self.distance(seat, owner)))
    }

    #[inline]
    pub fn piece(&self, piece: PieceView) -> Key {
        match piece {
            PieceView::Seen(id) | PieceView::Remembered(id) => self.attributes.get(id).row,
            PieceView::Turned(id) => self.attributes.get(id).row.at(1),
            PieceView::Unknown { back } => {
                const { Key::of("back") }.at(back.component).at(back.row)
            }
        }
    }

    fn position(&self, view: &View, seat: usize, clock: Clock, group: &mut GroupWriter) {
        // On a board, a seat must know which marks are its own. Elsewhere it would only learn
        // habits of its own, and those would pass for an advantage of the seat.
        let is_list = |note: &Note| matches!(note.value, Item::List(_));
        if self.has_lists || !view.text.is_empty() || view.notes.iter().any(is_list) {
            group.flag(const { Key::of("seat") }.at(seat));
        }
        group.number(const { Key::of("turns") }, clock.turns as f32);
        group.number(const { Key::of("steps") }, clock.steps as f32);
        group.amount(const { Key::of("choices") }, view.choices.len() as f32);
        for run in view
            .choices
            .chunk_by(|a, b| a.verb == b.verb)
            .take(MAX_ITEMS)
        {
            group.flag(const { Key::of("may") }.and(Key::of(&run[0].verb)));
        }
        let own_score = view.scores.get(seat).map_or(0.0, |score| *score as f32);
        self.scores(view, seat, own_score, group);
        for (zone, pieces) in view.zones().enumerate() {
            self.contents(seat, zone, pieces, group);
        }
        self.notes(view, seat, own_score, group);
        self.dice(view, seat, group);
        self.selection(view, seat, group);
        encode_throws(&view.throws, clock, own_score, group);
        encode_text(&view.text, seat, group);
    }

    /// How many dice show each face in each zone.
    fn dice(&self, view: &View, seat: usize, group: &mut GroupWriter) {
        let poses = view.poses.iter().take(MAX_ITEMS);
        let mut faces: Vec<_> = poses
            .filter_map(|pose| Some((pose.zone, pose.face?)))
            .collect();
        faces.sort_unstable();
        for run in faces.chunk_by(|a, b| a == b) {
            let (zone, face) = run[0];
            let key = self.zone(seat, zone).at(face.component).at(run.len());
            group.flag(key.and(const { Key::of("alike") }));
            group.flag(key.and(const { Key::of("face") }).at(face.row));
        }
    }

    /// What the mover has ticked so far.
    fn selection(&self, view: &View, seat: usize, group: &mut GroupWriter) {
        let Some(selection) = &view.selection else {
            return;
        };
        let key = const { Key::of("ticked") }.and(Key::of(&selection.verb));
        group.number(key, selection.ticked.len() as f32);
        for tick in selection.ticked.iter().take(MAX_ITEMS) {
            let face = tick.face.map_or(0, |face| face.row + 1);
            self.item(seat, key.at(face), &tick.option, group);
        }
    }

    fn scores(&self, view: &View, seat: usize, own_score: f32, group: &mut GroupWriter) {
        if view.scores.iter().all(|score| *score == 0.0) {
            return;
        }
        let mut best_other = f32::NEG_INFINITY;
        for (other, score) in view.scores.iter().enumerate() {
            let key = const { Key::of("score") }.at(self.distance(seat, other));
            group.number(key, *score as f32);
            if other != seat {
                best_other = best_other.max(*score as f32);
            }
        }
        if self.players > 1 {
            group.number(const { Key::of("lead") }, own_score - best_other);
        }
    }

    fn notes(&self, view: &View, seat: usize, own_score: f32, group: &mut GroupWriter) {
        // A running total is often banked into the score, so their sum is a feature too.
        let mut banked = 0;
        for note in view.notes.iter().take(MAX_ITEMS) {
            let key = self.subject(seat, &note.on).and(Key::of(&note.name));
            self.item(seat, key, &note.value, group);
            if let Item::Number(number) = note.value
                && (note.on == Item::Nothing || note.on == Item::Seat(seat))
                && own_score != 0.0
                && banked < MAX_BANKED_NOTES
            {
                group.number(
                    key.and(const { Key::of("banked") }),
                    own_score + number as f32,
                );
                banked += 1;
            }
        }
    }

    fn contents(&self, seat: usize, zone: usize, pieces: &[PieceView], group: &mut GroupWriter) {
        let place = &self.places[zone];
        let key = self.zone(seat, zone);
        let Some(top) = pieces.last() else { return };
        if let Some(number) = place.number {
            self.numbered_zone(seat, zone, number, pieces, group);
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
        let mut sums = [0.0; MAX_NUMBERS];
        let mut has_known = false;
        let known = pieces
            .iter()
            .rev()
            .filter_map(|piece| piece.known())
            .take(MAX_PIECES_PER_ZONE);
        for attributes in known.map(|piece| self.attributes.get(piece)) {
            has_known = true;
            if place.owner == Some(seat) || pieces.len() <= MAX_ITEMISED_PIECES {
                group.weighted(
                    key.and(attributes.row),
                    PIECE_WEIGHT / (1 + pieces.len() / 16) as f32,
                );
            }
            for (sum, number) in sums.iter_mut().zip(attributes.numbers) {
                *sum += number.unwrap_or(0.0);
            }
        }
        if !has_known {
            return;
        }
        for (name, sum) in self.attributes.numbers.iter().zip(sums) {
            if sum == 0.0 {
                continue;
            }
            if place.owner == Some(seat) {
                group.number(key.and(*name), sum);
            } else {
                group.amount(key.and(*name), sum);
            }
        }
    }

    /// One zone of a list, such as a square of a board or a track.
    fn numbered_zone(
        &self,
        seat: usize,
        zone: usize,
        number: usize,
        pieces: &[PieceView],
        group: &mut GroupWriter,
    ) {
        let place = &self.places[zone];
        let mut key = self.zone(seat, zone);
        // On a common board only a piece's row tells whose it is, so its meaning depends on the
        // seat.
        if place.owner.is_none() {
            key = key.at(seat);
        }
        let runs = pieces.chunk_by(|a, b| self.piece(*a) == self.piece(*b));
        for run in runs.take(MAX_PIECES_PER_ZONE) {
            let key = key.and(self.piece(run[0]));
            // Each further copy adds an eighth, up to twenty of them.
            group.weighted(key.at(number), 1.0 + (run.len() - 1).min(20) as f32 / 8.0);
            if place.grid.is_none() {
                group.amount(key, number as f32);
            }
        }
    }

    /// The key of the seat, zone or piece that a note is on.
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

    /// Encodes any value under `key`.
    pub fn item(&self, seat: usize, key: Key, item: &Item, group: &mut GroupWriter) {
        match item {
            Item::Nothing | Item::Flag(false) => {}
            Item::Flag(true) => group.flag(key.at(1)),
            Item::Number(number) => group.number(key, *number as f32),
            Item::Text(text) => group.flag(key.and(Key::of(text))),
            Item::Seat(_) | Item::Zone(_) => group.flag(key.and(self.subject(seat, item))),
            Item::Piece { piece, .. } => group.flag(key.and(self.piece(*piece))),
            Item::List(items) => {
                for (index, item) in items.iter().take(MAX_ITEMS).enumerate() {
                    self.item(seat, key.at(index + LIST_TAG), item, group);
                }
            }
        }
    }
}

fn encode_throws(throws: &[Throw], clock: Clock, own_score: f32, group: &mut GroupWriter) {
    let Some(last) = throws.last() else { return };
    let face = |throw: &Throw| match throw {
        Throw::Plain { value, .. } => *value as usize,
        Throw::Printed(id) => id.row + 1,
    };
    // Before its first step, a turn may still show the throws of the one before.
    let key = const { Key::of("thrown") }.at(usize::from(clock.steps == 0));
    let total = throws.iter().map(face).sum::<usize>() as f32;
    group.flag(key.and(const { Key::of("last") }).at(face(last)));
    group.number(key, total);
    group.number(key.and(const { Key::of("banked") }), own_score + total);
}

/// Rules without zones show only text, so each letter at each index is a feature.
fn encode_text(text: &str, seat: usize, group: &mut GroupWriter) {
    let key = const { Key::of("text") }.at(seat);
    for (index, letter) in text.chars().take(MAX_ITEMS).enumerate() {
        if letter.is_alphanumeric() {
            group.flag(key.at(index).at(letter as usize));
        }
    }
}
