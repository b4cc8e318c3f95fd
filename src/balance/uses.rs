//! How bots that play undisturbed use each card.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::alternatives::Prices;
use super::roles::Role;
use crate::playtest::RowId;
use crate::rules::Seats;

/// A card is taken over and over if whoever takes it takes so many on average.
const MIN_REPEATED_COPIES: f64 = 1.3;
/// A card is a rung that everyone climbs if so many of the seats take it, in the games where any
/// does, and it has no equal on offer at so many of those times.
const MIN_SHARE_OF_SEATS: f64 = 0.7;
const MIN_SHARE_WITHOUT_EQUAL: f64 = 0.6;

#[derive(Clone, Default)]
pub struct CardUse {
    /// The games in which it was offered, and those in which it was chosen.
    pub games: [u64; 2],
    /// The same for single choices.
    pub choices: [u64; 2],
    /// The verb by which it is gained, the first in the alphabet.
    verb: Option<Arc<str>>,
    /// The copies that were gained, and those with no other card as dear on offer.
    gained: u64,
    without_equal: u64,
    /// The games in which it was gained, and the seats that gained it in them.
    games_gained: u64,
    seats: u64,
}

impl CardUse {
    pub fn merge(&mut self, other: CardUse) {
        for end in 0..2 {
            self.games[end] += other.games[end];
            self.choices[end] += other.choices[end];
        }
        self.verb = self.verb.take().into_iter().chain(other.verb).min();
        self.gained += other.gained;
        self.without_equal += other.without_equal;
        self.games_gained += other.games_gained;
        self.seats += other.seats;
    }

    /// The verb by which a player gains one copy after another, so that one more tells little of
    /// what the card is worth.
    pub fn repeated_verb(&self) -> Option<Arc<str>> {
        let is_repeated = self.copies() >= MIN_REPEATED_COPIES;
        self.verb.clone().filter(|_| is_repeated)
    }

    /// How many a player gains who gains any.
    pub fn copies(&self) -> f64 {
        self.gained as f64 / self.seats.max(1) as f64
    }

    /// Whether another card, at least as dear, could often have been had in its place.
    pub fn has_equals(&self) -> bool {
        (self.without_equal as f64) < MIN_SHARE_WITHOUT_EQUAL * self.gained as f64
    }

    /// Whether it is simply what that much money is for, and all players get it. `is_dearest` is
    /// whether no card costs more.
    pub fn is_goal(&self, players: usize, is_dearest: bool) -> bool {
        let seats = (self.games_gained * players as u64) as f64;
        self.repeated_verb().is_some()
            && self.seats as f64 >= MIN_SHARE_OF_SEATS * seats
            && (is_dearest || !self.has_equals())
    }
}

/// One card of a choice.
pub struct Offer {
    pub row: RowId,
    pub role: Role,
    pub verb: Arc<str>,
    pub is_chosen: bool,
}

/// The uses of one game.
#[derive(Clone, Default)]
pub struct GameUses(BTreeMap<RowId, (CardUse, Seats)>);

impl GameUses {
    /// `offers` are the cards of one choice of `seat`.
    pub fn add_choice(&mut self, seat: usize, offers: &mut [Offer], prices: &Prices) {
        offers.sort_by_key(|offer| (offer.row, !offer.is_chosen));
        for same in offers.chunk_by(|a, b| a.row == b.row) {
            let offer = &same[0];
            let (uses, seats) = self.0.entry(offer.row).or_default();
            uses.choices[0] += 1;
            uses.choices[1] += u64::from(offer.is_chosen);
            if offer.is_chosen && offer.role == Role::Gain {
                let is_equal = |other: &Offer| {
                    other.row != offer.row
                        && other.verb == offer.verb
                        && prices.get(other.row) >= prices.get(offer.row)
                };
                uses.verb = uses
                    .verb
                    .take()
                    .into_iter()
                    .chain([offer.verb.clone()])
                    .min();
                uses.gained += 1;
                uses.without_equal += u64::from(!offers.iter().any(is_equal));
                *seats = seats.with(seat);
            }
        }
    }

    pub fn end_game(&mut self, all: &mut BTreeMap<RowId, CardUse>) {
        for (row, (mut uses, seats)) in std::mem::take(&mut self.0) {
            uses.games = uses.choices.map(|count| count.min(1));
            uses.games_gained = uses.gained.min(1);
            uses.seats = seats.len() as u64;
            all.entry(row).or_default().merge(uses);
        }
    }
}
