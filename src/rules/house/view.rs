//! Build Your House as zones, pieces and events.

use super::cards::{Card, FOUNDATION, ROOF};
use super::options::NumberCardGoesTo;
use super::position::{Player, Position};
use super::{Action, House, Verb};
use crate::game::PieceId;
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
const MAT_SIZE: [f64; 2] = [140.0, 230.0];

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
        places.extend(SLOT_AREAS.iter().enumerate().map(|(slot, area)| {
            let area = Some(std::array::from_fn(|side| area[side] / MAT_SIZE[side % 2]));
            let on = house.mats.get(seat).map(|board| BoardSpot {
                board: *board,
                area,
                turns: [3, 0, 0, 1][slot],
            });
            Place {
                number: Some(slot + 1),
                on,
                ..Place::new("mat", Some(seat), Seen::Owner)
            }
        }));
    }
    places
}

/// The engine does not tell copies of a card apart, so those that a viewer sees are numbered as they come.
pub fn view(house: &House, position: &Position, viewer: Viewer, view: &mut View) {
    let mut shown = Vec::new();
    let mut piece = |card: Card, is_seen: bool| match is_seen {
        true => {
            shown.push(card);
            PieceView::Seen(house.deck.piece(
                card,
                shown.iter().filter(|other| **other == card).count() - 1,
            ))
        }
        false => PieceView::Unknown {
            back: house.deck.back(),
        },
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
        for slot in FOUNDATION..=ROOF {
            view.add_zone(
                player
                    .mat
                    .part(slot)
                    .map(|card| piece(card, is_own || position.winner == Some(seat))),
            );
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
        verb: action.verb.word().into(),
        option,
        target,
    }
}

/// Works out what happened from the positions before and after, so that a game with no listener pays nothing.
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
    events.extend([
        Event::Turn(mover),
        Event::Chose {
            seat: mover,
            choice: choice(house, before, action),
            known,
        },
    ]);

    let mut kept = before.players[mover].clone();
    if !matches!(action.verb, Verb::Pull | Verb::Pass) {
        kept.give_up(card);
    }
    let moved = |card, from, to, known| Event::Moved {
        piece: house.deck.piece(card, 0),
        from,
        to,
        known,
    };
    let drawn = |seat: usize, kept: &Player| {
        let draw = gained(kept, &after.players[seat])
            .map(|card| moved(card, PILE, hand(seat), Seats::only(seat)));
        let refill = (draw.is_some() && before.pile.is_empty()).then_some(Event::Refilled {
            zone: PILE,
            from: DISCARDS,
        });
        refill.into_iter().chain(draw)
    };
    match action.verb {
        Verb::Build => {
            events.push(moved(
                card,
                hand(mover),
                mat(mover, card.slot().unwrap_or_default()),
                own,
            ));
            events.extend(drawn(mover, &kept));
        }
        Verb::Swap => {
            events.extend(drawn(mover, &kept).chain([moved(card, hand(mover), DISCARDS, own)]))
        }
        Verb::Steal => {
            let slot = card.steals().unwrap_or_default();
            let is_laid = after.players[mover].mat != before.players[mover].mat;
            let part = before.players[other].mat.part(slot).unwrap_or_default();
            events.push(moved(
                part,
                mat(other, slot),
                if is_laid {
                    mat(mover, slot)
                } else {
                    hand(mover)
                },
                both,
            ));
            let mut victim = before.players[other].clone();
            let spent_to = match house.options.number_card_goes_to {
                NumberCardGoesTo::Box => BOX,
                NumberCardGoesTo::Discard => DISCARDS,
                NumberCardGoesTo::Victim => {
                    victim.receive(card);
                    hand(other)
                }
            };
            events.extend(drawn(other, &victim).chain([moved(
                card,
                hand(mover),
                spent_to,
                Seats::ALL,
            )]));
        }
        Verb::Pull | Verb::Trade => {
            events.extend(
                gained(&kept, &after.players[mover])
                    .map(|card| moved(card, hand(other), hand(mover), both)),
            );
            events.extend(
                (action.verb == Verb::Trade).then(|| moved(card, hand(mover), hand(other), both)),
            );
        }
        Verb::Pass => {}
    }
}

/// The card that came into a hand.
fn gained(before: &Player, after: &Player) -> Option<Card> {
    after
        .hand
        .iter()
        .enumerate()
        .find(|(index, card)| before.hand.get(*index) != Some(card))
        .map(|(_, card)| *card)
}

/// Every copy of a component's rows.
pub fn copies(game: &crate::game::Game, component: usize) -> impl Iterator<Item = PieceId> {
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
