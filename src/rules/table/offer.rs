//! What a script asks, and how its options become actions.

use super::action::{Action, Named};
use super::board::{Board, Look};
use super::layout::{Each, Layout};
use crate::rules::Seats;
use crate::rules::sandbox::QuickMap;

/// An index of an offer's actions, and the very piece if it is about one.
#[derive(Clone, Copy, Default)]
pub struct Pick {
    pub action: usize,
    pub piece: Option<u32>,
}

/// What one seat may do.
#[derive(Default)]
pub struct Offer {
    pub seat: usize,
    pub actions: Vec<Action>,
    /// For each action, the first piece that it stands for.
    pieces: Vec<Option<u32>>,
    /// Every piece on offer that the seat sees, with the index of its action.
    seen: Vec<(u32, u32)>,
    pub picked: Pick,
}

impl Offer {
    #[inline]
    pub fn pick_at(&self, action: usize) -> Pick {
        Pick {
            action,
            piece: self.pieces[action],
        }
    }

    #[inline]
    pub fn pick(&self, action: &Action) -> Option<Pick> {
        self.actions
            .iter()
            .position(|other| other == action)
            .map(|index| self.pick_at(index))
    }

    pub fn pick_seen(&self, verb: u32, piece: u32) -> Option<Pick> {
        let is_it = |(other, action): &&(u32, u32)| {
            *other == piece && self.actions[*action as usize].verb == verb
        };
        self.seen.iter().find(is_it).map(|(_, action)| Pick {
            action: *action as usize,
            piece: Some(piece),
        })
    }

    /// The candidates that someone who cannot see them could take for the picked piece.
    #[inline]
    pub fn lookalikes(&self, board: &Board, layout: &Layout) -> impl Iterator<Item = u32> {
        let action = self.actions[self.picked.action];
        let traits = move |piece: u32| {
            (
                board.spots[piece].zone,
                layout.pieces[piece].back,
                board.look(piece),
            )
        };
        let picked = self
            .picked
            .piece
            .filter(|_| matches!(action.option, Named::Seen { .. }))
            .map(traits);
        let picked = picked.filter(|(zone, ..)| {
            layout.zones[*zone].seers != Seats::ALL && !layout.zones[*zone].shows_top
        });
        let candidates = if picked.is_some() {
            &self.seen[..]
        } else {
            &[]
        };
        let is_alike = move |(piece, other): &&(u32, u32)| {
            self.actions[*other as usize].verb == action.verb && Some(traits(*piece)) == picked
        };
        candidates.iter().filter(is_alike).map(|(piece, _)| *piece)
    }

    #[inline]
    fn add(&mut self, verb: u32, option: Named, piece: Option<u32>) -> u32 {
        self.actions.push(Action {
            verb,
            seat: self.seat as u8,
            option,
        });
        self.pieces.push(piece);
        self.actions.len() as u32 - 1
    }
}

/// The call that asks, which says what it returns.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Form {
    #[default]
    Choose,
    Pick,
    Together,
}

/// One offer, or one for each seat that picks together. It keeps its memory from question to question.
#[derive(Default)]
pub struct Question {
    pub form: Form,
    offers: Vec<Offer>,
    count: usize,
    /// The index of the offer that is to be answered.
    pub at: usize,
}

impl Question {
    #[inline]
    pub fn begin(&mut self, form: Form) {
        self.form = form;
        self.count = 0;
        self.at = 0;
    }

    /// Lends an empty offer, to be given back to `add`.
    #[inline]
    pub fn draft(&mut self, seat: usize) -> Offer {
        let mut offer = self
            .offers
            .get_mut(self.count)
            .map(std::mem::take)
            .unwrap_or_default();
        offer.seat = seat;
        offer.actions.clear();
        offer.pieces.clear();
        offer.seen.clear();
        offer
    }

    /// One with no action is left out.
    #[inline]
    pub fn add(&mut self, offer: Offer) {
        let has_actions = !offer.actions.is_empty();
        match self.offers.get_mut(self.count) {
            Some(place) => *place = offer,
            None => self.offers.push(offer),
        }
        self.count += usize::from(has_actions);
    }

    #[inline]
    pub fn offers(&self) -> &[Offer] {
        &self.offers[..self.count]
    }

    pub fn offers_mut(&mut self) -> &mut [Offer] {
        &mut self.offers[..self.count]
    }

    #[inline]
    pub fn current(&self) -> &Offer {
        &self.offers[self.at]
    }

    #[inline]
    pub fn is_secret(&self) -> bool {
        self.form == Form::Together
    }

    /// Returns whether every offer now has its pick.
    #[inline]
    pub fn answer(&mut self, pick: Pick) -> bool {
        self.offers[self.at].picked = pick;
        let is_last = self.at + 1 == self.count;
        self.at += usize::from(!is_last);
        is_last
    }
}

/// Adds one verb's options to an offer, with one action for those that are the same.
#[derive(Default)]
pub struct Gatherer {
    verb: u32,
    /// The index of the verb's first action.
    first: usize,
    /// Counts the verbs gathered, so that `kinds` needs no clearing.
    round: u64,
    /// For each kind, the round in which it last came, and its first action then.
    kinds: Each<(u64, u32)>,
    /// The further actions of kinds that have several, by kind, zone, look and, if the look is not all, piece.
    variants: QuickMap<(u32, u32, Look, u32), u32>,
    others: QuickMap<Named, ()>,
}

impl Gatherer {
    pub fn new(layout: &Layout) -> Gatherer {
        Gatherer {
            kinds: Each(vec![(0, 0); layout.kinds.len()]),
            ..Gatherer::default()
        }
    }

    #[inline]
    pub fn begin(&mut self, offer: &Offer, verb: u32) {
        (self.verb, self.first, self.round) = (verb, offer.actions.len(), self.round + 1);
        self.variants.clear();
        self.others.clear();
    }

    #[inline]
    pub fn add(&mut self, offer: &mut Offer, option: Named, piece: Option<u32>) {
        // A few are sooner compared than hashed.
        const FEW: usize = 8;
        let earlier = &offer.actions[self.first..];
        let is_repeat = earlier
            .iter()
            .take(FEW)
            .any(|action| action.option == option)
            || earlier.len() >= FEW && self.others.insert(option, ()).is_some();
        if !is_repeat {
            offer.add(self.verb, option, piece);
        }
    }

    #[inline]
    pub fn add_unseen(&mut self, offer: &mut Offer, piece: u32, board: &Board, layout: &Layout) {
        let spot = board.spots[piece];
        let is_alone =
            layout.zones[spot.zone].place.number.is_some() && board.zones[spot.zone].len() == 1;
        self.add(
            offer,
            Named::Unseen {
                zone: spot.zone,
                place: if is_alone { 0 } else { spot.index + 1 },
            },
            Some(piece),
        );
    }

    #[inline]
    pub fn add_seen(&mut self, offer: &mut Offer, piece: u32, board: &Board, layout: &Layout) {
        let kind = layout.pieces[piece].kind;
        let verb = self.verb;
        let add = |offer: &mut Offer| {
            offer.add(
                verb,
                Named::Seen {
                    kind,
                    zone: None,
                    place: 0,
                },
                Some(piece),
            )
        };
        let action = match self.kinds[kind] {
            (round, first) if round == self.round => {
                let variant = |piece: u32| {
                    let look = board.look(piece);
                    (
                        kind,
                        board.spots[piece].zone,
                        look,
                        if look.holds_table { piece } else { 0 },
                    )
                };
                match offer.pieces[first as usize].map(variant) == Some(variant(piece)) {
                    true => first,
                    false => *self
                        .variants
                        .entry(variant(piece))
                        .or_insert_with(|| add(offer)),
                }
            }
            _ => {
                self.kinds[kind] = (self.round, add(offer));
                self.kinds[kind].1
            }
        };
        offer.seen.push((piece, action));
    }

    /// Tells apart the actions that are about one kind, by their zones and then by their places.
    #[inline]
    pub fn end(&mut self, offer: &mut Offer, board: &Board) {
        if self.variants.is_empty() {
            return;
        }
        let mut counts = QuickMap::<(u32, Option<u32>), u32>::default();
        for is_counted in [false, true] {
            for (action, piece) in offer.actions.iter_mut().zip(&offer.pieces).skip(self.first) {
                let (Named::Seen { kind, zone, place }, Some(piece)) = (&mut action.option, piece)
                else {
                    continue;
                };
                let spot = board.spots[*piece];
                let keys = [(*kind, None), (*kind, Some(spot.zone))];
                if is_counted {
                    *zone = (counts[&keys[0]] > 1).then_some(spot.zone);
                    *place = if counts[&keys[1]] > 1 {
                        spot.index + 1
                    } else {
                        0
                    };
                } else {
                    for key in keys {
                        *counts.entry(key).or_default() += 1;
                    }
                }
            }
        }
    }
}
