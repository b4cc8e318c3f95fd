//! Encodes a choice as features: its verb, its option's own attributes, how the option relates to
//! the other options and to what lies on the table, and what it leads to.

use super::afterstate::Afterstate;
use super::attributes::{Attributes, MAX_CATEGORIES, MAX_NUMBERS};
use super::features::{GroupWriter, Key};
use super::position::{Encoder, Observation};
use super::values::encode_text;
use crate::game::PieceId;
use crate::rules::{Choice, Item, PieceView, Place, Seen, View};

/// A piece is compared with so many zones at most, and so many of the top pieces of each.
const MAX_ZONES: usize = 8;
const MAX_PIECES: usize = 64;
/// A common zone of more pieces is a heap or a supply, of which only the top is compared.
const MAX_SPREAD: usize = 16;
/// The slot of `ranges` for options that are plain numbers.
const PLAIN_NUMBER: usize = MAX_NUMBERS;

/// What all the choices of one step share.
pub struct ChoiceEncoder<'a> {
    encoder: &'a Encoder,
    view: &'a View,
    seat: usize,
    holdings: &'a [(usize, PieceId)],
    /// The minimum and maximum among the options of each numeric attribute, then of plain numbers.
    ranges: [[f32; 2]; MAX_NUMBERS + 1],
    /// The most that any choice gains.
    best_gain: f32,
    /// The mover's own zones and the common ones, where they show a piece.
    zones: [Option<usize>; MAX_ZONES],
    /// The top pieces that are known in lists of zones, such as a board or a spread of cards, if
    /// any choice is of a piece.
    laid_out: Vec<PieceView>,
    /// As `Encoder::secret_rows`.
    secret_rows: Vec<Key>,
}

impl<'a> ChoiceEncoder<'a> {
    pub fn new(
        encoder: &'a Encoder,
        observation: &Observation<'a>,
        afterstates: &[Option<Afterstate>],
    ) -> ChoiceEncoder<'a> {
        let &Observation {
            view,
            seat,
            holdings,
            ..
        } = observation;
        let zones = || encoder.places.iter().zip(view.zones());
        let is_known = |piece: &PieceView| piece.known().is_some();
        let mut relevant = zones().enumerate().filter(|(_, (place, pieces))| {
            let is_near = place.number.is_none() && place.owner.is_none_or(|owner| owner == seat);
            // What a player has in all says more than the piles that it goes round.
            let is_pile = encoder.has_own_piles && place.owner.is_some() && place.seen == Seen::Top;
            is_near && !is_pile && pieces.iter().any(is_known) && place.name != Place::BOX
        });
        let mut laid_out = Vec::new();
        let mut choices = view.choices.iter();
        if choices.any(|choice| choice.option.piece().is_some()) {
            let singles =
                zones().filter(|(place, pieces)| place.number.is_some() && pieces.len() == 1);
            let pieces = singles.map(|(_, pieces)| pieces[0]);
            laid_out.extend(pieces.filter(is_known).take(MAX_PIECES));
        }
        let gains = afterstates.iter().flatten().map(|after| after.gain);
        ChoiceEncoder {
            encoder,
            view,
            seat,
            holdings,
            ranges: option_ranges(encoder, view),
            best_gain: gains.fold(f32::NEG_INFINITY, f32::max),
            zones: std::array::from_fn(|_| relevant.next().map(|(zone, _)| zone)),
            laid_out,
            secret_rows: encoder.secret_rows(view, seat),
        }
    }

    pub fn encode(
        &self,
        choice: &Choice,
        afterstate: Option<&Afterstate>,
        group: &mut GroupWriter,
    ) {
        let verb = Key::of(&choice.verb);
        group.flag(verb);
        match (choice.face, &choice.option) {
            (Some(_), Item::Piece { zone, .. }) => self.face(verb, choice, *zone, group),
            (_, option) => self.option(verb.and(const { Key::of("option") }), option, group),
        }
        let mut key = verb.and(const { Key::of("target") });
        for target in choice.targets() {
            self.option(key, target, group);
            key = key.at(1);
        }
        for (name, detail) in &choice.details {
            self.option(verb.and(Key::of(name)), detail, group);
        }
        // Two pieces are compared by their fields. Any other option has none, so each pair has a
        // feature of its own.
        if !matches!(choice.option, Item::Nothing | Item::Piece { .. }) {
            let key = verb.and(self.encoder.option(self.seat, choice));
            for row in &self.secret_rows {
                group.flag(key.and(*row));
            }
        }
        if let Some(afterstate) = afterstate {
            self.afterstate(verb, choice, afterstate, group);
        }
    }

    fn afterstate(&self, verb: Key, choice: &Choice, after: &Afterstate, group: &mut GroupWriter) {
        let key = const { Key::of("after") };
        if let Some(reward) = after.reward {
            group.weighted(key.and(const { Key::of("end") }), 4.0 * (reward - 0.5));
        }
        group.number(key.and(const { Key::of("gain") }), after.gain);
        let option = verb.and(self.encoder.option(self.seat, choice));
        group.amount(key.and(option), after.gain);
        group.flag(
            key.and(verb)
                .at(usize::from(after.gain == self.best_gain))
                .at(usize::from(after.keeps_turn)),
        );
        for (total, change) in &after.changes {
            group.amount(key.and(*total), *change);
        }
    }

    /// A face that a piece shows, and how many like it lie beside it and are ticked.
    fn face(&self, verb: Key, choice: &Choice, zone: usize, group: &mut GroupWriter) {
        let poses = self.view.poses.iter();
        let beside = poses.filter(|pose| pose.zone == zone && pose.face == choice.face);
        let ticks = self.view.selection.iter().flat_map(|own| &own.ticked);
        let ticked = ticks.filter(|tick| tick.face == choice.face);
        group.flag(verb.and(self.encoder.option(self.seat, choice)));
        group.flag(
            verb.and(const { Key::of("alike") })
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
        match item {
            Item::Nothing => return,
            Item::Number(number) => {
                group.flag(key.with_number(*number));
                self.rank(key, PLAIN_NUMBER, *number as f32, group);
            }
            Item::Text(text) => {
                encode_text(key, text, group);
                if let Some(row) = encoder.attributes.row_named(Key::of(text)) {
                    self.named_row(key, row, group);
                }
            }
            Item::Seat(other) => {
                encoder.value(seat, key, item, group);
                self.player(key, *other, group);
            }
            Item::Zone(zone) => self.zone(key, *zone, group),
            Item::Piece { piece, zone, .. } => {
                group.flag(key.and(encoder.piece(*piece)));
                let place = &encoder.places[*zone];
                // A stack of copies is told by its piece.
                let is_stack = view.zone(*zone).len() > 1;
                let number = place.number.filter(|_| !is_stack).unwrap_or(0);
                group.flag(key.and(encoder.zone(seat, *zone)).at(number));
                if let Some(id) = piece.known() {
                    self.piece(key, id, *piece, group);
                }
            }
            _ => encoder.value(seat, key, item, group),
        }
        for note in &view.notes {
            let name = || key.and(Key::of(&note.name));
            if note.on == *item {
                encoder.value(seat, name(), &note.value, group);
            }
            match &note.value {
                Item::List(table) => {
                    let key = name().and(encoder.subject(seat, &note.on));
                    encoder.look_up(seat, key, table, item, group);
                }
                value if value == item => group.flag(name().and(const { Key::of("same") })),
                _ => {}
            }
        }
    }

    /// Where the copies of a row are known to lie.
    fn named_row(&self, key: Key, row: Key, group: &mut GroupWriter) {
        for (zone, pieces) in self.view.zones().enumerate() {
            let copies = pieces.iter().take(MAX_PIECES);
            let copies = copies.filter(|piece| self.encoder.piece(**piece) == row);
            let count = copies.count();
            if count > 0 {
                group.amount(key.and(self.encoder.zone(self.seat, zone)), count as f32);
            }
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
            self.neighbours(key, zone, number, grid, group);
        }
    }

    /// The key of a zone's top piece, as this seat sees it.
    fn top(&self, zone: usize) -> Key {
        match self.view.zone(zone).last() {
            Some(piece) => self.encoder.marker(self.seat, *piece),
            None => Key::default(),
        }
    }

    /// What lies in each of the cells around one of a grid.
    fn neighbours(
        &self,
        key: Key,
        zone: usize,
        number: usize,
        [columns, rows]: [usize; 2],
        group: &mut GroupWriter,
    ) {
        let own_column = (number - 1) % columns;
        let own_row = (number - 1) / columns;
        for row in own_row.saturating_sub(1)..rows.min(own_row + 2) {
            for column in own_column.saturating_sub(1)..columns.min(own_column + 2) {
                let other = zone + 1 - number + row * columns + column;
                if other != zone && !self.view.zone(other).is_empty() {
                    let key = key.and(self.top(other));
                    group.flag(key.at(row + 1 - own_row).at(column + 1 - own_column));
                    let is_diagonal = row != own_row && column != own_column;
                    group.weighted(key.at(usize::from(is_diagonal)), 0.5);
                }
            }
        }
    }

    fn piece(&self, key: Key, id: PieceId, itself: PieceView, group: &mut GroupWriter) {
        let ChoiceEncoder {
            encoder,
            view,
            seat,
            ..
        } = *self;
        let table = &encoder.attributes;
        let own = table.get(id);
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
        if !self.holdings.is_empty() {
            let is_copy = |(holder, piece): &&(usize, PieceId)| {
                *holder == seat && piece.component == id.component && piece.row == id.row
            };
            let copies = self.holdings.iter().filter(is_copy).count();
            group.flag(
                key.and(own.row)
                    .and(const { Key::of("held") })
                    .at(copies.min(4)),
            );
        }
        for zone in self.zones.into_iter().flatten() {
            let mut pieces = view.zone(zone);
            let is_common = encoder.places[zone].owner.is_none();
            let key = key.and(encoder.zone(seat, zone));
            if is_common && pieces.contains(&itself) && pieces.len() > MAX_SPREAD {
                continue;
            }
            if is_common && !pieces.contains(&itself) {
                self.comparison(key, own, pieces, group);
            }
            if is_common && pieces.len() > MAX_SPREAD {
                pieces = &pieces[pieces.len() - 1..];
            }
            self.similarity(key, own, itself, pieces, group);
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
        // remembered. And whether the first number of any of them is as high.
        let mut alike = [[0; 2]; MAX_CATEGORIES];
        let mut is_outranked = [false; MAX_CATEGORIES];
        // And how many have that word in another field, as when one card scores for a type of
        // others.
        let mut named = [0; MAX_CATEGORIES];
        let others = pieces.iter().rev().take(MAX_PIECES);
        for other in others.filter(|other| **other != itself) {
            let Some(theirs) = other.known().map(|id| table.get(id)) else {
                continue;
            };
            let is_remembered = usize::from(matches!(other, PieceView::Remembered(_)));
            for (place, category) in theirs.categories.iter().enumerate() {
                if category.is_none() {
                    continue;
                }
                if *category == own.categories[place] {
                    alike[place][is_remembered] += 1;
                    is_outranked[place] |= theirs.numbers[0] >= own.numbers[0];
                }
                if table.has_shared_words && place < table.words {
                    for (mine, count) in named[..table.words].iter_mut().enumerate() {
                        *count += usize::from(mine != place && *category == own.categories[mine]);
                    }
                }
            }
        }
        for (place, name) in table.categories.iter().enumerate() {
            let [seen, remembered] = alike[place];
            if seen > 0 || remembered > 0 {
                let key = key.and(*name).at(seen.min(4)).at(remembered.min(2));
                group.flag(key.at(usize::from(is_outranked[place])));
            }
            if named[place] > 0 {
                let key = key.and(*name).and(const { Key::of("named") });
                group.amount(key, named[place] as f32);
                group.amount(key.and(own.row), named[place] as f32);
            }
        }
    }

    /// How a piece stands to those at the two ends of a common zone.
    fn comparison(
        &self,
        key: Key,
        own: &Attributes,
        pieces: &[PieceView],
        group: &mut GroupWriter,
    ) {
        let table = &self.encoder.attributes;
        let bottom = pieces.first().filter(|_| pieces.len() <= MAX_SPREAD);
        for (end, other) in [pieces.last(), bottom].into_iter().enumerate() {
            let Some(other) = other.and_then(|other| other.known()) else {
                continue;
            };
            let other = table.get(other);
            // A bit for each category that the two pieces have in common.
            let shared = (0..MAX_CATEGORIES).fold(0, |bits, place| {
                2 * bits + usize::from(other.categories[place] == own.categories[place])
            });
            let key = key.and(const { Key::of("end") }).at(end).at(shared);
            group.flag(key.at(usize::from(own.numbers[0] > other.numbers[0])));
            if let (Some(number), Some(theirs), 0) = (own.numbers[0], other.numbers[0], end) {
                group.number(key, number - theirs);
            }
        }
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
