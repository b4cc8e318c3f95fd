//! The features of a choice: its verb, its option's own fields, and how the option stands to the rest of the table.

use super::features::{Group, Key};
use super::position::Encoder;
use super::traits::{MOST_KINDS, MOST_NUMBERS, Traits};
use crate::rules::{Choice, Item, PieceView, Place, View};

/// A piece is compared with so many zones at most, and so many of the top pieces of each.
const MOST_ZONES: usize = 8;
const MOST_PIECES: usize = 64;
/// In a common zone as small as a trick, every piece counts, and the first as well as the top.
const TRICK: usize = 6;

/// What all the choices of one step share.
pub struct Offer<'a> {
    encoder: &'a Encoder,
    view: &'a View,
    seat: usize,
    /// The least and the greatest of each number among the options: of the pieces' fields, then of plain numbers.
    ranges: [[f32; 2]; MOST_NUMBERS + 1],
    /// The mover's own zones and the common ones, where they show a piece.
    zones: [Option<usize>; MOST_ZONES],
    /// The known pieces in lists of zones, such as a board or a spread of cards, if any choice is of a piece.
    laid_out: Vec<PieceView>,
}

impl<'a> Offer<'a> {
    pub fn new(encoder: &'a Encoder, view: &'a View, seat: usize) -> Offer<'a> {
        let mut ranges = [[f32::INFINITY, f32::NEG_INFINITY]; MOST_NUMBERS + 1];
        let mut widen = |place: usize, number: f32| {
            ranges[place] = [ranges[place][0].min(number), ranges[place][1].max(number)]
        };
        for choice in &view.choices {
            if let Item::Number(number) = choice.option {
                widen(MOST_NUMBERS, number as f32);
            } else if let Some(piece) = choice.option.piece() {
                let numbers = encoder.traits.get(piece).numbers.into_iter().enumerate();
                for (place, number) in numbers.filter_map(|(place, number)| Some((place, number?)))
                {
                    widen(place, number);
                }
            }
        }
        let is_of_interest = |(place, pieces): (&Place, &[PieceView])| {
            let is_near = place.number.is_none() && place.owner.is_none_or(|owner| owner == seat);
            is_near
                && pieces.iter().any(|piece| piece.known().is_some())
                && place.name != Place::BOX
        };
        let mut zones = encoder
            .places
            .iter()
            .zip(view.zones())
            .enumerate()
            .filter(|(_, zone)| is_of_interest(*zone));
        let zones = std::array::from_fn(|_| zones.next().map(|(zone, _)| zone));
        let offers_pieces = view
            .choices
            .iter()
            .any(|choice| choice.option.piece().is_some());
        let listed = encoder
            .places
            .iter()
            .zip(view.zones())
            .filter(|(place, _)| offers_pieces && place.number.is_some());
        let known = listed
            .flat_map(|(_, pieces)| pieces)
            .filter(|piece| piece.known().is_some());
        Offer {
            encoder,
            view,
            seat,
            ranges,
            zones,
            laid_out: known.copied().take(MOST_PIECES).collect(),
        }
    }

    pub fn describe(&self, choice: &Choice, group: &mut Group) {
        let verb = Key::of(&choice.verb);
        group.flag(verb);
        self.option(verb.and(const { Key::of("option") }), &choice.option, group);
        self.option(verb.and(const { Key::of("target") }), &choice.target, group);
    }

    fn option(&self, key: Key, item: &Item, group: &mut Group) {
        let Offer {
            encoder,
            view,
            seat,
            ..
        } = *self;
        match *item {
            Item::Nothing => return,
            Item::Number(number) => {
                group.flag(
                    key.and(const { Key::of("is") })
                        .at(number.to_bits() as usize ^ (number.to_bits() >> 32) as usize),
                );
                self.rank(key, MOST_NUMBERS, number as f32, group);
            }
            Item::Seat(other) => {
                encoder.item(seat, key, item, group);
                if let Some(score) = view.scores.get(other) {
                    group.amount(
                        key.and(const { Key::of("lead") }),
                        (score - view.scores[seat]) as f32,
                    );
                }
                for (zone, _) in encoder
                    .places
                    .iter()
                    .enumerate()
                    .filter(|(_, place)| place.owner == Some(other) && place.number.is_none())
                {
                    group.amount(
                        key.and(encoder.zone(other, zone)),
                        view.zone(zone).len() as f32,
                    );
                }
            }
            Item::Zone(zone) => self.zone(key, zone, group),
            Item::Piece { piece, zone, .. } => {
                group.flag(key.and(encoder.piece(piece)));
                group.flag(
                    key.and(encoder.zone(seat, zone))
                        .at(encoder.places[zone].number.unwrap_or(0)),
                );
                piece
                    .known()
                    .inspect(|id| self.piece(key, encoder.traits.get(*id), piece, group));
            }
            _ => encoder.item(seat, key, item, group),
        }
        for note in view.notes.iter().filter(|note| note.on == *item) {
            encoder.item(seat, key.and(Key::of(&note.name)), &note.value, group);
        }
    }

    /// A number, and where it lies among those of the other options.
    fn rank(&self, key: Key, place: usize, number: f32, group: &mut Group) {
        let [least, greatest] = self.ranges[place];
        group.amount(key, number);
        if least < greatest {
            group.weighted(
                key.and(const { Key::of("rank") }),
                2.0 * (number - least) / (greatest - least) - 1.0,
            );
            if number == least || number == greatest {
                group.flag(
                    key.and(const { Key::of("end") })
                        .at(usize::from(number == least)),
                );
            }
        }
    }

    fn zone(&self, key: Key, zone: usize, group: &mut Group) {
        let Offer {
            encoder,
            view,
            seat,
            ..
        } = *self;
        let place = &encoder.places[zone];
        let key = key.and(encoder.zone(seat, zone));
        let top = |zone: usize| {
            view.zone(zone)
                .last()
                .map_or(Key::default(), |piece| encoder.piece(*piece).at(seat))
        };
        group.flag(key.at(place.number.unwrap_or(0)));
        group.flag(key.and(top(zone)).at(1));
        group.amount(key, view.zone(zone).len() as f32);
        if let Some(id) = view.zone(zone).last().and_then(|piece| piece.known()) {
            for (name, number) in encoder
                .traits
                .numbers
                .iter()
                .zip(encoder.traits.get(id).numbers)
            {
                group.amount(key.and(*name), number.unwrap_or(0.0));
            }
        }
        let (Some(number), Some([columns, rows])) = (place.number, place.grid) else {
            return;
        };
        let column = (number - 1) % columns;
        let row = (number - 1) / columns;
        let near = |[across, down]: [isize; 2], far: isize| {
            let column = column
                .checked_add_signed(across * far)
                .filter(|column| *column < columns)?;
            let row = row
                .checked_add_signed(down * far)
                .filter(|row| *row < rows)?;
            Some(top(zone + 1 - number + row * columns + column))
        };
        // What lies along each line through it, in a way that turning the board does not change.
        for line in [[1, 0], [0, 1], [1, 1], [1, -1]] {
            let side = |sign: isize| {
                (1..=2).fold(Key::default(), |side, far| {
                    side.and(near(line, sign * far).unwrap_or(const { Key::of("edge") }))
                })
            };
            let [before, after] = [side(-1), side(1)];
            let both = if before.row(0) < after.row(0) {
                before.and(after)
            } else {
                after.and(before)
            };
            group.flag(key.and(both));
        }
    }

    fn piece(&self, key: Key, own: &Traits, itself: PieceView, group: &mut Group) {
        let Offer {
            encoder,
            view,
            seat,
            ..
        } = *self;
        let all = &encoder.traits;
        for (place, (name, number)) in all.numbers.iter().zip(own.numbers).enumerate() {
            number.inspect(|number| self.rank(key.and(*name), place, *number, group));
        }
        for (name, kind) in all
            .kinds
            .iter()
            .zip(own.kinds)
            .filter_map(|(name, kind)| Some((key.and(*name), kind?)))
        {
            group.flag(name.and(kind));
            let named = view
                .notes
                .iter()
                .filter(|note| matches!(&note.value, Item::Text(text) if Key::of(text) == kind));
            for note in named {
                group.flag(name.and(Key::of(&note.name)));
            }
        }
        for zone in self.zones.into_iter().flatten() {
            let pieces = view.zone(zone);
            let key = key.and(encoder.zone(seat, zone));
            self.among(key, own, itself, pieces, group);
            if encoder.places[zone].owner.is_none() && !pieces.contains(&itself) {
                self.against(key, own, pieces, group);
            }
        }
        if !self.laid_out.is_empty() {
            let key = key.and(const { Key::of("laid out") });
            self.among(key, own, itself, &self.laid_out, group);
        }
    }

    /// What a piece has in common with some others.
    fn among(
        &self,
        key: Key,
        own: &Traits,
        itself: PieceView,
        pieces: &[PieceView],
        group: &mut Group,
    ) {
        let all = &self.encoder.traits;
        // For each kind, how many other pieces share it: those face up, and those that are only remembered.
        let mut alike = [[0; 2]; MOST_KINDS];
        // And how many have that word in another field, as when one card scores for a type of others.
        let mut named = [0; MOST_KINDS];
        for other in pieces
            .iter()
            .rev()
            .take(MOST_PIECES)
            .filter(|other| **other != itself)
        {
            let Some(other_traits) = other.known().map(|id| all.get(id)) else {
                continue;
            };
            let is_remembered = usize::from(matches!(other, PieceView::Remembered(_)));
            for (place, kind) in other_traits
                .kinds
                .iter()
                .enumerate()
                .filter(|(_, kind)| kind.is_some())
            {
                alike[place][is_remembered] += usize::from(*kind == own.kinds[place]);
                if all.has_shared_words && place < all.words {
                    for mine in 0..all.words {
                        named[mine] += usize::from(mine != place && *kind == own.kinds[mine])
                    }
                }
            }
        }
        for (name, [seen, remembered]) in all
            .kinds
            .iter()
            .zip(alike)
            .filter(|(_, alike)| *alike != [0, 0])
        {
            group.flag(key.and(*name).at(seen.min(4)).at(remembered.min(2)));
        }
        for (name, count) in all.kinds.iter().zip(named).filter(|(_, count)| *count > 0) {
            let key = key.and(*name).and(const { Key::of("named") });
            group.amount(key, count as f32);
            group.amount(key.and(own.row), count as f32);
        }
    }

    /// How a piece would stand to those that it might be played on.
    fn against(&self, key: Key, own: &Traits, pieces: &[PieceView], group: &mut Group) {
        let all = &self.encoder.traits;
        let pieces = &pieces[if pieces.len() <= TRICK {
            0
        } else {
            pieces.len() - 1
        }..];
        let others = || {
            pieces
                .iter()
                .filter_map(|piece| piece.known())
                .map(|id| all.get(id))
        };
        let (Some(first), Some(top)) = (others().next(), others().next_back()) else {
            return;
        };
        let shared = |other: &Traits| {
            (0..MOST_KINDS).fold(0, |bits, place| {
                2 * bits + usize::from(other.kinds[place] == own.kinds[place])
            })
        };
        for (place, name) in all.numbers.iter().enumerate().take(2) {
            let (Some(number), Some(of_top)) = (own.numbers[place], top.numbers[place]) else {
                continue;
            };
            let is_beaten = others().any(|other| {
                other.kinds[0] == own.kinds[0] && other.numbers[place] >= Some(number)
            });
            group.flag(
                key.and(*name)
                    .and(const { Key::of("first") })
                    .at(shared(first))
                    .at(usize::from(is_beaten)),
            );
            group.number(
                key.and(*name).at(usize::from(top.kinds[0] == own.kinds[0])),
                number - of_top,
            );
        }
        group.flag(key.and(const { Key::of("top") }).at(shared(top)));
    }
}
