//! Encodes a position as features: its clock, scores, zones, notes, throws and text.
//!
//! Seats are counted from the mover's, so that what one seat learns serves them all.

use super::attributes::{AttributeTable, MAX_NUMBERS};
use super::features::{GroupWriter, Key};
use super::values::{MAX_ITEMS, encode_multiset};
use crate::game::words::PhraseUses;
use crate::game::{ComponentKind, Game, PieceId};
use crate::rules::{Choice, Item, Note, PieceView, Place, Seen, Throw, View};

/// A bound on the work for one zone.
const MAX_PIECES_PER_ZONE: usize = 64;
/// One known piece counts for less than a fact about the whole position.
const PIECE_WEIGHT: f32 = 0.5;
/// In a larger zone that is not the mover's, each row is counted, and not each piece.
const MAX_ITEMISED_PIECES: usize = 12;
/// The holdings of so many seats are read, from the mover's on.
const MAX_HOLDERS: usize = 4;
const MAX_CLAIMS: usize = 16;

/// Turns the views of one game, at one player count, into features.
pub struct Encoder {
    pub players: usize,
    pub attributes: AttributeTable,
    pub places: Vec<Place>,
    /// For each place, its name.
    names: Vec<Key>,
    /// Whether a player has a pile that nobody sees, so that its holdings say more than its zones.
    pub has_own_piles: bool,
    /// Whether tokens on a board may belong to a seat without saying so. A seat then must know its
    /// own number.
    has_seated_pieces: bool,
}

/// All that a seat goes by, apart from its choices.
pub struct Observation<'a> {
    pub view: &'a View,
    pub seat: usize,
    pub turns: u32,
    /// The steps of this turn. It is 0 in a secret pick, which all seats make at the same time.
    pub steps: u32,
    /// What `rules.value` gives.
    pub value: Option<f64>,
    /// As `Viewable::holdings`, sorted.
    pub holdings: &'a [(usize, PieceId)],
}

impl Encoder {
    pub fn new(game: &Game, uses: &PhraseUses, places: &[Place], players: usize) -> Encoder {
        let is_own_pile = |place: &Place| place.owner.is_some() && place.seen == Seen::Nobody;
        let is_common_cell = |place: &Place| place.owner.is_none() && place.number.is_some();
        let has_markers = game.components.iter().any(|component| {
            component.kind != ComponentKind::Deck
                && component.part.is_none()
                && !component.field_names.iter().any(|name| name == "seat")
        });
        Encoder {
            players,
            attributes: AttributeTable::of(game, uses),
            places: places.to_vec(),
            names: places.iter().map(|place| Key::of(&place.name)).collect(),
            has_own_piles: places.iter().any(is_own_pile),
            has_seated_pieces: has_markers && places.iter().any(is_common_cell),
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

    /// The key of a piece on a common board, where only its row tells whose it is.
    #[inline]
    pub fn marker(&self, seat: usize, piece: PieceView) -> Key {
        match piece.known().and_then(|id| self.attributes.get(id).owned) {
            Some((owner, kind)) if owner < self.players => kind.at(self.distance(seat, owner)),
            _ if self.has_seated_pieces => self.piece(piece).at(seat),
            _ => self.piece(piece),
        }
    }

    pub fn position(&self, observation: &Observation, group: &mut GroupWriter) {
        let &Observation { view, seat, .. } = observation;
        // Where marks are told apart by a seat's number, it must know its own. Elsewhere it would
        // only learn habits of its own, and those would pass for an advantage of the seat.
        let is_table =
            |note: &Note| note.on == Item::Nothing && matches!(note.value, Item::List(_));
        if self.has_seated_pieces || !view.text.is_empty() || view.notes.iter().any(is_table) {
            group.flag(const { Key::of("seat") }.at(seat));
        }
        group.flag(const { Key::of("players") }.at(self.players));
        group.number(const { Key::of("turns") }, observation.turns as f32);
        group.number(const { Key::of("steps") }, observation.steps as f32);
        group.amount(const { Key::of("choices") }, view.choices.len() as f32);
        for run in view
            .choices
            .chunk_by(|a, b| a.verb == b.verb)
            .take(MAX_ITEMS)
        {
            group.flag(const { Key::of("may") }.and(Key::of(&run[0].verb)));
        }
        if let Some(value) = observation.value {
            group.number(const { Key::of("value") }, value as f32);
        }
        self.scores(view, seat, group);
        for (zone, pieces) in view.zones().enumerate() {
            self.contents(seat, zone, pieces, group);
        }
        self.holdings(seat, observation.holdings, group);
        self.secrets_and_claims(view, seat, group);
        for note in view.notes.iter().take(MAX_ITEMS) {
            let key = self.subject(seat, &note.on).and(Key::of(&note.name));
            self.value(seat, key, &note.value, group);
        }
        self.poses(view, seat, group);
        self.selection(view, seat, group);
        encode_throws(&view.throws, observation.steps, group);
        encode_diagram(&view.text, seat, group);
    }

    /// Each of the mover's secret rows with each zone of a list that a player has marked. A hidden
    /// layer would take far more games to find which go together.
    fn secrets_and_claims(&self, view: &View, seat: usize, group: &mut GroupWriter) {
        let is_claimed = |(zone, pieces): &(usize, &[PieceView])| {
            let first = pieces.first().and_then(|piece| piece.known());
            self.places[*zone].number.is_some()
                && first.is_some_and(|id| self.attributes.get(id).owned.is_some())
        };
        let mut claims = view.zones().enumerate().filter(is_claimed).peekable();
        if claims.peek().is_none() {
            return;
        }
        let secrets = self.secret_rows(view, seat);
        for (zone, pieces) in claims.take(MAX_CLAIMS) {
            let marker = self.marker(seat, pieces[0]);
            for row in &secrets {
                group.weighted(row.at(zone).and(marker), PIECE_WEIGHT);
            }
        }
    }

    /// The distinct rows in the zones that only the mover sees, if they are few.
    pub fn secret_rows(&self, view: &View, seat: usize) -> Vec<Key> {
        let mut rows = Vec::new();
        for (zone, place) in self.places.iter().enumerate() {
            if place.owner == Some(seat) && place.seen == Seen::Owner {
                let pieces = view.zone(zone).iter().take(MAX_PIECES_PER_ZONE);
                rows.extend(pieces.map(|piece| self.names[zone].and(self.piece(*piece))));
            }
        }
        rows.sort_unstable();
        rows.dedup();
        if rows.len() > MAX_ITEMISED_PIECES {
            rows.clear();
        }
        rows
    }

    /// The faces that dice show in each zone.
    fn poses(&self, view: &View, seat: usize, group: &mut GroupWriter) {
        for poses in view.poses.chunk_by(|a, b| a.zone == b.zone) {
            let mut faces = poses.iter().filter_map(|pose| pose.face).peekable();
            if faces.peek().is_some() {
                let key = self.zone(seat, poses[0].zone);
                encode_multiset(key, faces.map(face_key), group);
            }
        }
    }

    /// What the mover has ticked so far.
    fn selection(&self, view: &View, seat: usize, group: &mut GroupWriter) {
        let Some(selection) = &view.selection else {
            return;
        };
        let key = const { Key::of("ticked") }.and(Key::of(&selection.verb));
        group.number(key, selection.ticked.len() as f32);
        let ticks = selection.ticked.iter();
        encode_multiset(key, ticks.map(|tick| self.option(seat, tick)), group);
    }

    fn scores(&self, view: &View, seat: usize, group: &mut GroupWriter) {
        if view.scores.iter().all(|score| *score == 0.0) {
            return;
        }
        let mut best_other = f64::NEG_INFINITY;
        for (other, score) in view.scores.iter().enumerate() {
            let key = const { Key::of("score") }.at(self.distance(seat, other));
            group.number(key, *score as f32);
            if other != seat {
                best_other = best_other.max(*score);
            }
        }
        if self.players > 1 {
            let lead = view.scores[seat] - best_other;
            group.number(const { Key::of("lead") }, lead as f32);
        }
    }

    /// How many of each row a player has in all, and the mean of each of their numbers.
    fn holdings(&self, seat: usize, holdings: &[(usize, PieceId)], group: &mut GroupWriter) {
        for held in holdings.chunk_by(|a, b| a.0 == b.0) {
            let distance = self.distance(seat, held[0].0);
            if distance >= MAX_HOLDERS {
                continue;
            }
            let key = const { Key::of("holds") }.at(distance);
            let mut sums = [0.0; MAX_NUMBERS];
            for copies in held.chunk_by(|a, b| is_same_row(a.1, b.1)) {
                let attributes = self.attributes.get(copies[0].1);
                group.amount(key.and(attributes.row), copies.len() as f32);
                group.weighted(key.and(attributes.row).at(copies.len().min(4)), 0.5);
                attributes.add_to(&mut sums, copies.len());
            }
            group.amount(key, held.len() as f32);
            for (name, sum) in self.attributes.numbers.iter().zip(sums) {
                group.amount(key.and(*name), sum / held.len() as f32);
            }
        }
    }

    fn contents(&self, seat: usize, zone: usize, pieces: &[PieceView], group: &mut GroupWriter) {
        let Some(top) = pieces.last() else { return };
        let place = &self.places[zone];
        let key = self.zone(seat, zone);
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
        let is_own = place.owner == Some(seat);
        let is_itemised = is_own || pieces.len() <= MAX_ITEMISED_PIECES;
        let weight = PIECE_WEIGHT / (1 + pieces.len() / 16) as f32;
        let mut sums = [0.0; MAX_NUMBERS];
        let is_alike = |a: &PieceView, b: &PieceView| match (a.known(), b.known()) {
            (Some(a), Some(b)) => is_same_row(a, b),
            (a, b) => a == b,
        };
        for run in pieces.chunk_by(is_alike).rev().take(MAX_PIECES_PER_ZONE) {
            let Some(piece) = run[0].known() else {
                continue;
            };
            let attributes = self.attributes.get(piece);
            if is_itemised {
                group.weighted(key.and(attributes.row), weight * run.len().min(8) as f32);
            } else if place.owner.is_none() {
                group.amount(key.and(attributes.row).at(0), run.len() as f32);
            }
            attributes.add_to(&mut sums, run.len());
        }
        for (name, sum) in self.attributes.numbers.iter().zip(sums) {
            if sum != 0.0 {
                group.amount(key.and(*name), sum);
            }
        }
    }

    /// One zone of a list, such as a square of a board or a pile of a supply.
    fn numbered_zone(
        &self,
        seat: usize,
        zone: usize,
        number: usize,
        pieces: &[PieceView],
        group: &mut GroupWriter,
    ) {
        let runs = pieces.chunk_by(|a, b| self.piece(*a) == self.piece(*b));
        for run in runs.take(MAX_PIECES_PER_ZONE) {
            let key = self.zone(seat, zone).and(self.marker(seat, run[0]));
            group.amount(key.at(number), run.len() as f32);
            if self.places[zone].grid.is_none() && run.len() == 1 {
                group.amount(key, number as f32);
            }
        }
    }

    /// The key of the seat, zone or piece that a note is on.
    pub fn subject(&self, seat: usize, item: &Item) -> Key {
        match item {
            Item::Piece { piece, zone, .. } => self.zone(seat, *zone).and(self.piece(*piece)),
            _ => self.identity(seat, item),
        }
    }

    /// The key of a choice's option. A die goes by its face.
    pub fn option(&self, seat: usize, choice: &Choice) -> Key {
        match choice.face {
            Some(face) => face_key(face),
            None => self.identity(seat, &choice.option),
        }
    }
}

fn is_same_row(a: PieceId, b: PieceId) -> bool {
    a.component == b.component && a.row == b.row
}

fn face_key(face: PieceId) -> Key {
    const { Key::of("face") }.at(face.component).at(face.row)
}

fn encode_throws(throws: &[Throw], steps: u32, group: &mut GroupWriter) {
    let Some(last) = throws.last() else { return };
    let face = |throw: &Throw| match throw {
        Throw::Plain { value, .. } => *value as usize,
        Throw::Printed(id) => id.row + 1,
    };
    // Before its first step, a turn may still show the throws of the one before.
    let key = const { Key::of("thrown") }.at(usize::from(steps == 0));
    group.flag(key.and(const { Key::of("last") }).at(face(last)));
    group.number(key, throws.iter().map(face).sum::<usize>() as f32);
}

/// Rules without zones show only text, so each letter at each index is a feature.
fn encode_diagram(text: &str, seat: usize, group: &mut GroupWriter) {
    let key = const { Key::of("text") }.at(seat);
    for (index, letter) in text.chars().take(MAX_ITEMS).enumerate() {
        if letter.is_alphanumeric() {
            group.flag(key.at(index).at(letter as usize));
        }
    }
}
