//! Encodes a choice as features: its verb, its option's own attributes, and how the option relates
//! to the other options and to the pieces on the table.
//!
//! The relations are those that card and board games commonly turn on: being the highest, matching
//! a suit, beating a trick, and extending a line on a grid.

use super::attributes::{Attributes, MAX_CATEGORIES, MAX_NUMBERS};
use super::features::{GroupWriter, Key};
use super::position::Encoder;
use crate::game::PieceId;
use crate::rules::{Choice, Item, PieceView, Place, View};

/// A piece is compared with so many zones at most, and so many of the top pieces of each.
const MAX_ZONES: usize = 8;
const MAX_PIECES: usize = 64;
/// In a common zone as small as a trick, every piece counts, and the first as well as the top.
const MAX_TRICK_SIZE: usize = 6;
/// The slot of `ranges` for options that are plain numbers.
const PLAIN_NUMBER: usize = MAX_NUMBERS;
/// The four lines through a square of a grid, as steps across and down.
const GRID_LINES: [[isize; 2]; 4] = [[1, 0], [0, 1], [1, 1], [1, -1]];

/// What all the choices of one step share.
pub struct ChoiceEncoder<'a> {
    encoder: &'a Encoder,
    view: &'a View,
    seat: usize,
    /// The minimum and maximum among the options of each numeric attribute, then of plain numbers.
    ranges: [[f32; 2]; MAX_NUMBERS + 1],
    /// The mover's own zones and the common ones, where they show a piece.
    zones: [Option<usize>; MAX_ZONES],
    /// The known pieces in lists of zones, such as a board or a spread of cards, if any choice is
    /// of a piece.
    laid_out: Vec<PieceView>,
}

impl<'a> ChoiceEncoder<'a> {
    pub fn new(encoder: &'a Encoder, view: &'a View, seat: usize) -> ChoiceEncoder<'a> {
        let zones = || encoder.places.iter().zip(view.zones());
        let is_known = |piece: &PieceView| piece.known().is_some();
        let mut relevant = zones().enumerate().filter(|(_, (place, pieces))| {
            let is_near = place.number.is_none() && place.owner.is_none_or(|owner| owner == seat);
            is_near && pieces.iter().any(is_known) && place.name != Place::BOX
        });
        let mut laid_out = Vec::new();
        if view
            .choices
            .iter()
            .any(|choice| choice.option.piece().is_some())
        {
            let numbered = zones().filter(|(place, _)| place.number.is_some());
            let pieces = numbered.flat_map(|(_, pieces)| pieces).copied();
            laid_out.extend(pieces.filter(is_known).take(MAX_PIECES));
        }
        ChoiceEncoder {
            encoder,
            view,
            seat,
            ranges: option_ranges(encoder, view),
            zones: std::array::from_fn(|_| relevant.next().map(|(zone, _)| zone)),
            laid_out,
        }
    }

    pub fn encode(&self, choice: &Choice, group: &mut GroupWriter) {
        let verb = Key::of(&choice.verb);
        group.flag(verb);
        self.option(verb.and(const { Key::of("option") }), &choice.option, group);
        let mut key = verb.and(const { Key::of("target") });
        for target in choice.targets() {
            self.option(key, target, group);
            key = key.at(1);
        }
        for (name, detail) in &choice.details {
            self.option(verb.and(Key::of(name)), detail, group);
        }
        if let (Some(face), Item::Piece { zone, .. }) = (choice.face, &choice.option) {
            self.die(verb, face, *zone, group);
        }
    }

    /// A die's face, and how many like it lie beside it and are ticked.
    fn die(&self, verb: Key, face: PieceId, zone: usize, group: &mut GroupWriter) {
        let key = verb.and(const { Key::of("face") });
        let poses = self.view.poses.iter();
        let beside = poses.filter(|pose| pose.zone == zone && pose.face == Some(face));
        let ticks = self.view.selection.iter().flat_map(|own| &own.ticked);
        let ticked = ticks.filter(|tick| tick.face == Some(face));
        group.flag(key.at(face.component).at(face.row));
        group.flag(
            key.and(const { Key::of("alike") })
                .at(beside.count())
                .at(ticked.count()),
        );
    }

    fn option(&self, key: Key, item: &Item, group: &mut GroupWriter) {
        let ChoiceEncoder {
            encoder,
            view,
            seat,
            ..
        } = *self;
        match *item {
            Item::Nothing => return,
            Item::Number(number) => {
                let bits = number.to_bits();
                let hash = bits as usize ^ (bits >> 32) as usize;
                group.flag(key.and(const { Key::of("is") }).at(hash));
                self.rank(key, PLAIN_NUMBER, number as f32, group);
            }
            Item::Seat(other) => {
                encoder.item(seat, key, item, group);
                self.player(key, other, group);
            }
            Item::Zone(zone) => self.zone(key, zone, group),
            Item::Piece { piece, zone, .. } => {
                group.flag(key.and(encoder.piece(piece)));
                group.flag(
                    key.and(encoder.zone(seat, zone))
                        .at(encoder.places[zone].number.unwrap_or(0)),
                );
                if let Some(id) = piece.known() {
                    self.piece(key, encoder.attributes.get(id), piece, group);
                }
            }
            _ => encoder.item(seat, key, item, group),
        }
        for note in view.notes.iter().filter(|note| note.on == *item) {
            encoder.item(seat, key.and(Key::of(&note.name)), &note.value, group);
        }
    }

    /// A player's lead over the mover, and the sizes of that player's zones.
    fn player(&self, key: Key, other: usize, group: &mut GroupWriter) {
        if let Some(score) = self.view.scores.get(other) {
            let lead = score - self.view.scores[self.seat];
            group.amount(key.and(const { Key::of("lead") }), lead as f32);
        }
        for (zone, place) in self.encoder.places.iter().enumerate() {
            if place.owner == Some(other) && place.number.is_none() {
                let size = self.view.zone(zone).len();
                group.amount(key.and(self.encoder.zone(other, zone)), size as f32);
            }
        }
    }

    /// A number, and where it lies among those of the other options.
    fn rank(&self, key: Key, place: usize, number: f32, group: &mut GroupWriter) {
        let [min, max] = self.ranges[place];
        group.amount(key, number);
        if min < max {
            group.weighted(
                key.and(const { Key::of("rank") }),
                2.0 * (number - min) / (max - min) - 1.0,
            );
            if number == min || number == max {
                group.flag(
                    key.and(const { Key::of("end") })
                        .at(usize::from(number == min)),
                );
            }
        }
    }

    fn zone(&self, key: Key, zone: usize, group: &mut GroupWriter) {
        let ChoiceEncoder {
            encoder,
            view,
            seat,
            ..
        } = *self;
        let place = &encoder.places[zone];
        let key = key.and(encoder.zone(seat, zone));
        group.flag(key.at(place.number.unwrap_or(0)));
        group.flag(key.and(self.top(zone)).at(1));
        group.amount(key, view.zone(zone).len() as f32);
        if let Some(id) = view.zone(zone).last().and_then(|piece| piece.known()) {
            let numbers = encoder.attributes.get(id).numbers;
            for (name, number) in encoder.attributes.numbers.iter().zip(numbers) {
                group.amount(key.and(*name), number.unwrap_or(0.0));
            }
        }
        if let (Some(number), Some(grid)) = (place.number, place.grid) {
            self.grid_lines(key, zone, number, grid, group);
        }
    }

    /// The key of a zone's top piece, as this seat sees it.
    fn top(&self, zone: usize) -> Key {
        match self.view.zone(zone).last() {
            Some(piece) => self.encoder.piece(*piece).at(self.seat),
            None => Key::default(),
        }
    }

    /// What lies within two squares along each line through a square: one n-tuple for each line.
    fn grid_lines(
        &self,
        key: Key,
        zone: usize,
        number: usize,
        [columns, rows]: [usize; 2],
        group: &mut GroupWriter,
    ) {
        let column = (number - 1) % columns;
        let row = (number - 1) / columns;
        let neighbour = |[across, down]: [isize; 2], distance: isize| {
            let column = column
                .checked_add_signed(across * distance)
                .filter(|column| *column < columns)?;
            let row = row
                .checked_add_signed(down * distance)
                .filter(|row| *row < rows)?;
            Some(self.top(zone + 1 - number + row * columns + column))
        };
        for line in GRID_LINES {
            let side = |sign: isize| {
                (1..=2).fold(Key::default(), |side, distance| {
                    side.and(neighbour(line, sign * distance).unwrap_or(const { Key::of("edge") }))
                })
            };
            let before = side(-1);
            let after = side(1);
            // In a canonical order, so that turning the board does not change the feature.
            let both = if before.row(0) < after.row(0) {
                before.and(after)
            } else {
                after.and(before)
            };
            group.flag(key.and(both));
        }
    }

    fn piece(&self, key: Key, own: &Attributes, itself: PieceView, group: &mut GroupWriter) {
        let ChoiceEncoder {
            encoder,
            view,
            seat,
            ..
        } = *self;
        let table = &encoder.attributes;
        for (place, (name, number)) in table.numbers.iter().zip(own.numbers).enumerate() {
            if let Some(number) = number {
                self.rank(key.and(*name), place, number, group);
            }
        }
        for (name, category) in table.categories.iter().zip(own.categories) {
            let Some(category) = category else { continue };
            let name = key.and(*name);
            group.flag(name.and(category));
            // A note may name the category, as one that holds the trump suit does.
            let named = view.notes.iter().filter(
                |note| matches!(&note.value, Item::Text(text) if Key::of(text) == category),
            );
            for note in named {
                group.flag(name.and(Key::of(&note.name)));
            }
        }
        for zone in self.zones.into_iter().flatten() {
            let pieces = view.zone(zone);
            let key = key.and(encoder.zone(seat, zone));
            self.similarity(key, own, itself, pieces, group);
            if encoder.places[zone].owner.is_none() && !pieces.contains(&itself) {
                self.comparison(key, own, pieces, group);
            }
        }
        if !self.laid_out.is_empty() {
            let key = key.and(const { Key::of("laid out") });
            self.similarity(key, own, itself, &self.laid_out, group);
        }
    }

    /// What a piece has in common with some others.
    fn similarity(
        &self,
        key: Key,
        own: &Attributes,
        itself: PieceView,
        pieces: &[PieceView],
        group: &mut GroupWriter,
    ) {
        let table = &self.encoder.attributes;
        // For each category, how many other pieces share it: those face up, and those only
        // remembered.
        let mut alike = [[0; 2]; MAX_CATEGORIES];
        // And how many have that word in another field, as when one card scores for a type of
        // others.
        let mut named = [0; MAX_CATEGORIES];
        for other in pieces
            .iter()
            .rev()
            .take(MAX_PIECES)
            .filter(|other| **other != itself)
        {
            let Some(other_attributes) = other.known().map(|id| table.get(id)) else {
                continue;
            };
            let is_remembered = usize::from(matches!(other, PieceView::Remembered(_)));
            for (place, category) in other_attributes.categories.iter().enumerate() {
                if category.is_none() {
                    continue;
                }
                alike[place][is_remembered] += usize::from(*category == own.categories[place]);
                if table.has_shared_words && place < table.words {
                    for (mine, count) in named[..table.words].iter_mut().enumerate() {
                        *count += usize::from(mine != place && *category == own.categories[mine]);
                    }
                }
            }
        }
        for (name, [seen, remembered]) in table.categories.iter().zip(alike) {
            if seen > 0 || remembered > 0 {
                group.flag(key.and(*name).at(seen.min(4)).at(remembered.min(2)));
            }
        }
        for (name, count) in table
            .categories
            .iter()
            .zip(named)
            .filter(|(_, count)| *count > 0)
        {
            let key = key.and(*name).and(const { Key::of("named") });
            group.amount(key, count as f32);
            group.amount(key.and(own.row), count as f32);
        }
    }

    /// How a piece would stand to those that it might be played on.
    fn comparison(
        &self,
        key: Key,
        own: &Attributes,
        pieces: &[PieceView],
        group: &mut GroupWriter,
    ) {
        let table = &self.encoder.attributes;
        let pieces = if pieces.len() <= MAX_TRICK_SIZE {
            pieces
        } else {
            &pieces[pieces.len() - 1..]
        };
        let others = || {
            pieces
                .iter()
                .filter_map(|piece| piece.known())
                .map(|id| table.get(id))
        };
        let (Some(first), Some(top)) = (others().next(), others().next_back()) else {
            return;
        };
        // A bit for each category that the two pieces have in common.
        let shared = |other: &Attributes| {
            (0..MAX_CATEGORIES).fold(0, |bits, place| {
                2 * bits + usize::from(other.categories[place] == own.categories[place])
            })
        };
        for (place, name) in table.numbers.iter().enumerate().take(2) {
            let (Some(number), Some(of_top)) = (own.numbers[place], top.numbers[place]) else {
                continue;
            };
            let is_beaten = others().any(|other| {
                other.categories[0] == own.categories[0] && other.numbers[place] >= Some(number)
            });
            group.flag(
                key.and(*name)
                    .and(const { Key::of("first") })
                    .at(shared(first))
                    .at(usize::from(is_beaten)),
            );
            group.number(
                key.and(*name)
                    .at(usize::from(top.categories[0] == own.categories[0])),
                number - of_top,
            );
        }
        group.flag(key.and(const { Key::of("top") }).at(shared(top)));
    }
}

fn option_ranges(encoder: &Encoder, view: &View) -> [[f32; 2]; MAX_NUMBERS + 1] {
    let mut ranges = [[f32::INFINITY, f32::NEG_INFINITY]; MAX_NUMBERS + 1];
    let mut widen = |slot: usize, number: f32| {
        let [min, max] = ranges[slot];
        ranges[slot] = [min.min(number), max.max(number)];
    };
    for choice in &view.choices {
        if let Item::Number(number) = choice.option {
            widen(PLAIN_NUMBER, number as f32);
        } else if let Some(piece) = choice.option.piece() {
            for (slot, number) in encoder.attributes.get(piece).numbers.iter().enumerate() {
                if let Some(number) = number {
                    widen(slot, *number);
                }
            }
        }
    }
    ranges
}
