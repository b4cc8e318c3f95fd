//! Build Your House as zones, pieces and events.
//!
//! The zones are the pile, the discards and the box, and then each seat's hand and four slots.

use super::cards::{Card, FOUNDATION, ROOF};
use super::options::NumberCardGoesTo;
use super::position::{Player, Position};
use super::{Action, House, Verb};
use crate::game::{Game, PieceId};
use crate::rules::{BoardSpot, Choice, Event, Item, PieceView, Place, Seats, Seen, View, Viewer};

pub const PILE: usize = 0;
const DISCARDS: usize = 1;
const BOX: usize = 2;
/// Each seat then has its hand and the four places of its mat.
const COMMON_ZONES: usize = 3;
const OWN_ZONES: usize = 5;

/// The places on the bundled mat, in the order of the slots, and its size, in millimetres.
const SLOT_AREAS: [[f64; 4]; 4] = [
    [25.55, 159.45, 88.9, 63.5],
    [6.5, 70.55, 63.5, 88.9],
    [70.0, 70.55, 63.5, 88.9],
    [25.55, 7.05, 88.9, 63.5],
];
/// The foundation and the roof lie flat.
const SLOT_QUARTER_TURNS: [u8; 4] = [3, 0, 0, 1];
const MAT_SIZE: [f64; 2] = [140.0, 230.0];

/// The zone of a seat's hand.
pub fn hand(seat: usize) -> usize {
    COMMON_ZONES + OWN_ZONES * seat
}

fn mat(seat: usize, slot: usize) -> usize {
    hand(seat) + 1 + slot
}

/// The seat that a zone belongs to, and its slot if it is on the mat.
pub fn owner(zone: usize) -> Option<(usize, Option<usize>)> {
    zone.checked_sub(COMMON_ZONES)
        .map(|own| (own / OWN_ZONES, (own % OWN_ZONES).checked_sub(1)))
}

pub fn places(house: &House, players: usize) -> Vec<Place> {
    let common = [
        ("pile", Seen::Nobody),
        ("discard", Seen::Nobody),
        (Place::BOX, Seen::All),
    ];
    let mut places: Vec<Place> = common
        .into_iter()
        .map(|(name, seen)| Place::new(name, None, seen))
        .collect();
    for seat in 0..players {
        places.push(Place::new("hand", Some(seat), Seen::Owner));
        for (slot, area) in SLOT_AREAS.iter().enumerate() {
            let area = Some(std::array::from_fn(|side| area[side] / MAT_SIZE[side % 2]));
            let on = house.mats.get(seat).map(|board| BoardSpot {
                board: *board,
                area,
                turns: SLOT_QUARTER_TURNS[slot],
            });
            places.push(Place {
                number: Some(slot + 1),
                on,
                ..Place::new("mat", Some(seat), Seen::Owner)
            });
        }
    }
    places
}

/// The engine does not tell copies of a card apart, so those that a viewer sees are numbered as
/// they come.
pub fn view(house: &House, position: &Position, viewer: Viewer, view: &mut View) {
    let mut shown = Vec::new();
    let mut piece = |card: Card, is_seen: bool| {
        if !is_seen {
            return PieceView::Unknown {
                back: house.deck.back(),
            };
        }
        let copy = shown.iter().filter(|other| **other == card).count();
        shown.push(card);
        PieceView::Seen(house.deck.piece(card, copy))
    };
    let is_referee = viewer == Viewer::Referee;
    for (cards, is_seen) in [
        (&position.pile, is_referee),
        (&position.discards, is_referee),
        (&position.boxed, true),
    ] {
        view.add_zone(cards.iter().map(|card| piece(*card, is_seen)));
    }
    for (seat, player) in position.players.iter().enumerate() {
        let is_own = viewer.sees_cards_of(seat);
        view.add_zone(player.hand.iter().map(|card| piece(*card, is_own)));
        let is_mat_seen = is_own || position.winner == Some(seat);
        for slot in FOUNDATION..=ROOF {
            view.add_zone(player.mat.part(slot).map(|card| piece(card, is_mat_seen)));
        }
    }
}

pub fn choice(house: &House, position: &Position, action: &Action) -> Choice {
    let mover = position.mover;
    let other = usize::from(action.other);
    let card = action.card;
    let held = || {
        let index = position.players[mover]
            .hand
            .iter()
            .position(|held| *held == card)
            .unwrap_or_default();
        // `view` numbers the copies in the box first.
        let boxed = position
            .boxed
            .iter()
            .filter(|boxed| **boxed == card)
            .count();
        Item::Piece {
            piece: PieceView::Seen(house.deck.piece(card, boxed)),
            zone: hand(mover),
            index,
        }
    };
    let (option, target) = match action.verb {
        Verb::Build | Verb::Swap => (held(), Item::Nothing),
        Verb::Steal => (
            held(),
            Item::Zone(mat(other, card.steals().unwrap_or_default())),
        ),
        Verb::Pull => (Item::Zone(hand(other)), Item::Nothing),
        Verb::Trade => (held(), Item::Zone(hand(other))),
        Verb::Pass => (Item::Nothing, Item::Nothing),
    };
    Choice {
        target,
        ..Choice::new(action.verb.word(), option)
    }
}

/// Works out what happened from the positions before and after, so that a game with no listener
/// pays nothing.
pub fn events(
    house: &House,
    before: &Position,
    action: &Action,
    after: &Position,
    events: &mut Vec<Event>,
) {
    let mover = before.mover;
    let other = usize::from(action.other);
    let card = action.card;
    let own = Seats::only(mover);
    let both = Seats::only(mover).with(other);
    let known = match action.verb {
        Verb::Build | Verb::Swap => own,
        Verb::Trade => both,
        Verb::Steal | Verb::Pull | Verb::Pass => Seats::ALL,
    };
    events.push(Event::Turn(mover));
    events.push(Event::Chose {
        seat: mover,
        choice: choice(house, before, action),
        known,
    });

    let mut kept = before.players[mover].clone();
    if !matches!(action.verb, Verb::Pull | Verb::Pass) {
        kept.give_up(card);
    }
    let mut log = TurnLog {
        house,
        before,
        after,
        events,
    };
    match action.verb {
        Verb::Build => {
            let slot = card.slot().unwrap_or_default();
            log.moved(card, hand(mover), mat(mover, slot), own);
            log.draw(mover, &kept);
        }
        Verb::Swap => {
            log.draw(mover, &kept);
            log.moved(card, hand(mover), DISCARDS, own);
        }
        Verb::Steal => log.steal(card, other),
        Verb::Pull | Verb::Trade => {
            if let Some(pulled) = gained(&kept, &after.players[mover]) {
                log.moved(pulled, hand(other), hand(mover), both);
            }
            if action.verb == Verb::Trade {
                log.moved(card, hand(mover), hand(other), both);
            }
        }
        Verb::Pass => {}
    }
}

/// Adds the moves of cards that led from one position to the next.
struct TurnLog<'a> {
    house: &'a House,
    before: &'a Position,
    after: &'a Position,
    events: &'a mut Vec<Event>,
}

impl TurnLog<'_> {
    fn moved(&mut self, card: Card, from: usize, to: usize, known: Seats) {
        let piece = self.house.deck.piece(card, 0);
        self.events.push(Event::Moved {
            piece,
            from,
            to,
            known,
        });
    }

    /// Adds a draw if `seat` ends with a card that `kept` lacks.
    fn draw(&mut self, seat: usize, kept: &Player) {
        let Some(card) = gained(kept, &self.after.players[seat]) else {
            return;
        };
        if self.before.pile.is_empty() {
            self.events.push(Event::Refilled {
                zone: PILE,
                from: DISCARDS,
            });
        }
        self.moved(card, PILE, hand(seat), Seats::only(seat));
    }

    fn steal(&mut self, number: Card, victim: usize) {
        let thief = self.before.mover;
        let slot = number.steals().unwrap_or_default();
        let mut kept = self.before.players[victim].clone();
        let part = kept.mat.part(slot).unwrap_or_default();
        let is_laid = self.after.players[thief].mat != self.before.players[thief].mat;
        let part_to = if is_laid {
            mat(thief, slot)
        } else {
            hand(thief)
        };
        self.moved(
            part,
            mat(victim, slot),
            part_to,
            Seats::only(thief).with(victim),
        );

        let number_to = match self.house.options.number_card_goes_to {
            NumberCardGoesTo::Box => BOX,
            NumberCardGoesTo::Discard => DISCARDS,
            NumberCardGoesTo::Victim => {
                kept.receive(number);
                hand(victim)
            }
        };
        self.draw(victim, &kept);
        self.moved(number, hand(thief), number_to, Seats::ALL);
    }
}

/// The card that came into a hand. Both are sorted, so it is the first that differs.
fn gained(before: &Player, after: &Player) -> Option<Card> {
    after
        .hand
        .iter()
        .enumerate()
        .find(|(index, card)| before.hand.get(*index) != Some(card))
        .map(|(_, card)| *card)
}

/// Every copy of a component's rows.
pub fn copies(game: &Game, component: usize) -> impl Iterator<Item = PieceId> {
    game.components[component]
        .rows
        .iter()
        .enumerate()
        .flat_map(move |(index, row)| {
            (0..row.count).map(move |copy| PieceId {
                component,
                row: index,
                copy,
            })
        })
}
