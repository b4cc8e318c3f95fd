//! Finds the moments at which a shuffle decided who got a card.
//!
//! It mirrors the zones from a game's events, and keeps apart in each the *heap*: the pieces that
//! have been shuffled and not seen since. A piece that leaves a heap is a uniform draw from it.

use std::sync::Arc;

use super::effect::Way;
use crate::game::{Game, PieceId};
use crate::playtest::RowId;
use crate::rules::{Event, Place, Seen, View};

/// A seat got some pieces from a heap in which each was as likely.
pub struct Draw<'a> {
    pub way: Way,
    pub seat: usize,
    pub got: &'a [PieceId],
    /// As it was before.
    pub heap: &'a [PieceId],
}

impl Draw<'_> {
    /// For each row of the heap, how many more of its copies were got than is usual.
    pub fn surprises(&self) -> impl Iterator<Item = (RowId, f64)> {
        let share = self.got.len() as f64 / self.heap.len() as f64;
        self.heap
            .chunk_by(|a, b| row_of(*a) == row_of(*b))
            .map(move |copies| {
                let got = self
                    .got
                    .iter()
                    .filter(|piece| row_of(**piece) == row_of(copies[0]))
                    .count();
                (row_of(copies[0]), got as f64 - share * copies.len() as f64)
            })
    }
}

pub fn row_of(piece: PieceId) -> RowId {
    (piece.component, piece.row)
}

#[derive(Clone)]
pub struct DrawTracker {
    places: Vec<Place>,
    names: Vec<Arc<str>>,
    starts_shuffled: Vec<bool>,
    /// By zone: the pieces whose order nobody knows, sorted, and the rest in the order that they
    /// came.
    heaps: Vec<Vec<PieceId>>,
    others: Vec<Vec<PieceId>>,
    /// Whose turn it is, once the setup is over.
    turn: Option<usize>,
    hands: Vec<Hands>,
}

/// What the setup has dealt from one zone, each piece with its seat, and the heap as it was before.
#[derive(Clone)]
struct Hands {
    from: usize,
    heap: Vec<PieceId>,
    dealt: Vec<(usize, PieceId)>,
}

impl DrawTracker {
    pub fn new(game: &Game, places: Vec<Place>) -> DrawTracker {
        let is_shuffled = |place: &Place| {
            game.zones
                .iter()
                .all(|zone| zone.name != place.name || zone.shuffle)
        };
        DrawTracker {
            names: places
                .iter()
                .map(|place| place.name.as_str().into())
                .collect(),
            starts_shuffled: places.iter().map(is_shuffled).collect(),
            heaps: vec![Vec::new(); places.len()],
            others: vec![Vec::new(); places.len()],
            turn: None,
            hands: Vec::new(),
            places,
        }
    }

    /// `table` is the referee's view after the `events` of the start.
    pub fn start(&mut self, events: &[Event], table: &View, hear: &mut impl FnMut(Draw)) {
        self.turn = None;
        self.hands.clear();
        for heap in &mut self.heaps {
            heap.clear();
        }
        // An engine that tells nothing of its start has dealt every hand from its first zone.
        let has_no_setup_events = events.is_empty()
            && self
                .places
                .first()
                .is_some_and(|place| place.seen == Seen::Nobody);
        let mut dealt = Vec::new();
        for (zone, pieces) in table.zones().enumerate() {
            if has_no_setup_events && self.places[zone].owner.is_some() {
                dealt.extend(
                    pieces
                        .iter()
                        .filter_map(|piece| Some((piece.known()?, zone))),
                );
            }
        }
        self.others = table.before(events);
        for (piece, to) in &dealt {
            self.others[*to].retain(|other| other != piece);
            self.others[0].push(*piece);
        }
        for zone in 0..self.places.len() {
            if self.starts_shuffled[zone] {
                self.shuffle(zone);
            }
        }
        for (piece, to) in dealt {
            self.move_piece(piece, 0, to, hear);
        }
        self.hear(events, hear);
    }

    pub fn hear(&mut self, events: &[Event], hear: &mut impl FnMut(Draw)) {
        for event in events {
            match *event {
                Event::Turn(seat) => {
                    self.end_setup(hear);
                    self.turn = Some(seat);
                }
                Event::Moved {
                    piece, from, to, ..
                } => self.move_piece(piece, from, to, hear),
                Event::Shown { piece, zone, .. } => {
                    if let Some(index) = position(&self.heaps[zone], piece) {
                        self.others[zone].push(self.heaps[zone].remove(index));
                    }
                }
                Event::Shuffled { zone } => {
                    self.end_setup(hear);
                    self.shuffle(zone);
                }
                Event::Refilled { zone, from } => {
                    self.end_setup(hear);
                    let mut pieces = std::mem::take(&mut self.others[from]);
                    if self.places[from].keeps_top() {
                        self.others[from].extend(pieces.pop());
                    }
                    self.others[zone].extend(pieces.into_iter().chain(self.heaps[from].drain(..)));
                    self.shuffle(zone);
                }
                _ => {}
            }
        }
    }

    /// A hand that the setup deals is one draw, so that holding a card is compared with not holding
    /// it.
    pub fn end_setup(&mut self, hear: &mut impl FnMut(Draw)) {
        for Hands {
            from,
            heap,
            mut dealt,
        } in std::mem::take(&mut self.hands)
        {
            dealt.sort_unstable();
            for hand in dealt.chunk_by(|a, b| a.0 == b.0) {
                let got: Vec<PieceId> = hand.iter().map(|(_, piece)| *piece).collect();
                let is_own = self.places[from].owner.is_some();
                let opening = is_own.then(|| Way::Opening(self.names[from].clone()));
                for way in opening.into_iter().chain([self.way(from, true)]) {
                    hear(Draw {
                        way,
                        seat: hand[0].0,
                        got: &got,
                        heap: &heap,
                    });
                }
            }
        }
    }

    /// Only a zone that nobody sees becomes a heap.
    fn shuffle(&mut self, zone: usize) {
        if self.places[zone].seen == Seen::Nobody {
            self.heaps[zone].append(&mut self.others[zone]);
            self.heaps[zone].sort_unstable();
        }
    }

    fn way(&self, from: usize, is_to_player: bool) -> Way {
        let name = self.names[from].clone();
        match self.places[from].owner {
            Some(_) => Way::Drawn(name),
            None if is_to_player => Way::Dealt(name),
            None => Way::TurnedUp(name),
        }
    }

    fn move_piece(&mut self, piece: PieceId, from: usize, to: usize, hear: &mut impl FnMut(Draw)) {
        let owner = self.places[to].owner;
        let is_hidden = self.places[to].seen == Seen::Nobody;
        let heap = &self.heaps[from];
        if let Some(index) = self.others[from].iter().rposition(|other| *other == piece) {
            self.others[from].remove(index);
        } else if let Some(index) = position(heap, piece) {
            match (owner, self.turn) {
                (Some(seat), None) => {
                    match self.hands.iter_mut().find(|hands| hands.from == from) {
                        Some(hands) => hands.dealt.push((seat, piece)),
                        None => self.hands.push(Hands {
                            from,
                            heap: heap.clone(),
                            dealt: vec![(seat, piece)],
                        }),
                    }
                }
                (Some(seat), Some(_)) => hear(Draw {
                    way: self.way(from, true),
                    seat,
                    got: &[piece],
                    heap,
                }),
                (None, Some(turn)) if !is_hidden => {
                    let seat = self.places[from].owner.unwrap_or(turn);
                    hear(Draw {
                        way: self.way(from, false),
                        seat,
                        got: &[piece],
                        heap,
                    });
                }
                (None, _) => {}
            }
            self.heaps[from].remove(index);
        } else if let Some(index) = self.others[from]
            .iter()
            .rposition(|other| row_of(*other) == row_of(piece))
        {
            self.others[from].remove(index);
        }
        self.others[to].push(piece);
    }
}

/// Any copy will do, since a built-in engine does not tell them apart.
fn position(heap: &[PieceId], piece: PieceId) -> Option<usize> {
    heap.binary_search(&piece)
        .or_else(|_| heap.binary_search_by_key(&row_of(piece), |other| row_of(*other)))
        .ok()
}
