//! What a script asks, and how its options become actions.
//!
//! A `Question` holds an `Offer` for each seat that is asked. `OfferBuilder` fills one, merging
//! options that the chooser could not tell apart, such as two copies of a card in one hand.

use std::cell::Cell;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::action::{Action, ActionOption};
use super::board::{Board, Markings};
use super::layout::{IdVec, TableLayout};
use crate::rules::{ChoiceStep, Seats};

/// An answer to an offer: the index of an action, and the exact piece if it is about one.
#[derive(Clone, Copy, Default)]
pub struct Pick {
    pub action: usize,
    pub piece: Option<u32>,
    /// If it is about a tuple, the index of the exact one among the offer's.
    pub tuple: Option<u32>,
}

/// One of the script's lists that are options. Several may share an action.
pub struct OfferedTuple {
    pub action: u32,
    /// Its range of the offer's `tuple_pieces`.
    pub pieces: Range<usize>,
    /// Where the script's own table lies in the turn's table of held ones.
    pub held_at: usize,
}

/// A step of `pick_some` that has been taken, and the pieces that it is about.
pub struct Tick {
    pub action: Action,
    pub pieces: Vec<u32>,
}

/// What one seat may do.
#[derive(Default)]
pub struct Offer {
    pub seat: usize,
    pub actions: Vec<Action>,
    /// What the actions that are added next are.
    pub step: ChoiceStep,
    /// For each action, the first piece or tuple that it stands for.
    subjects: Vec<Option<u32>>,
    pub tuples: Vec<OfferedTuple>,
    /// The pieces in the tuples, each with the option that it would be alone.
    pub tuple_pieces: Vec<(u32, ActionOption)>,
    /// Every piece on offer that the seat sees, with the index of its action.
    pub seen: Vec<(u32, u32)>,
    /// The answer, once there is one.
    pub picked: Pick,
}

impl Offer {
    #[inline]
    pub fn pick_at(&self, action: usize) -> Pick {
        let subject = self.subjects[action];
        let is_tuple = matches!(self.actions[action].option, ActionOption::Tuple { .. });
        Pick {
            action,
            piece: subject.filter(|_| !is_tuple),
            tuple: subject.filter(|_| is_tuple),
        }
    }

    /// The pieces in the tuple that is picked, if one is.
    #[inline]
    pub fn parts(&self, pick: Pick) -> &[(u32, ActionOption)] {
        pick.tuple.map_or(&[], |tuple| {
            &self.tuple_pieces[self.tuples[tuple as usize].pieces.clone()]
        })
    }

    /// All the pieces that a pick is about.
    #[inline]
    pub fn pieces(&self, pick: Pick) -> impl Iterator<Item = u32> {
        let parts = self.parts(pick).iter().map(|(piece, _)| *piece);
        pick.piece.into_iter().chain(parts)
    }

    /// The picks of the tuples that differ from `action` at most in their pieces.
    pub fn tuples_like(&self, action: Action) -> impl Iterator<Item = Pick> {
        let form = |action: Action| match action.option {
            ActionOption::Tuple { shape, .. } => Some((action.verb, shape)),
            _ => None,
        };
        let picks = (0..).zip(&self.tuples).map(|(index, tuple)| Pick {
            action: tuple.action as usize,
            piece: None,
            tuple: Some(index),
        });
        picks.filter(move |pick| form(self.actions[pick.action]) == form(action))
    }

    /// `lookalikes`, for one piece of the picked tuple.
    pub fn lookalikes_of_part(&self, part: usize, board: &Board, layout: &TableLayout) -> Vec<u32> {
        let parts = self.parts(self.picked);
        let (picked, ActionOption::Seen { .. }) = parts[part] else {
            return Vec::new();
        };
        if !is_concealed(picked, board, layout) {
            return Vec::new();
        }
        let is_alike = |piece: &u32| {
            look_alike(*piece, picked, board, layout)
                && (*piece == picked || parts.iter().all(|(other, _)| other != piece))
        };
        // Which place a piece has in a tuple says little, so those of every place count.
        let others = self.tuples_like(self.actions[self.picked.action]);
        let pieces = others.flat_map(|other| self.pieces(other));
        let mut found: Vec<u32> = pieces.filter(is_alike).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    #[inline]
    pub fn pick(&self, action: &Action) -> Option<Pick> {
        self.actions
            .iter()
            .position(|other| other == action)
            .map(|index| self.pick_at(index))
    }

    /// The pick of exactly this piece, if it is on offer under this verb and the seat sees it.
    pub fn pick_seen(&self, verb: u32, piece: u32) -> Option<Pick> {
        let is_it = |(other, action): &&(u32, u32)| {
            *other == piece && self.actions[*action as usize].verb == verb
        };
        self.seen.iter().find(is_it).map(|(_, action)| Pick {
            action: *action as usize,
            piece: Some(piece),
            tuple: None,
        })
    }

    /// The candidates that someone who cannot see them could take for the picked piece.
    #[inline]
    pub fn lookalikes(&self, board: &Board, layout: &TableLayout) -> impl Iterator<Item = u32> {
        let action = self.actions[self.picked.action];
        let is_hidden = |piece: u32| is_concealed(piece, board, layout);
        let (picked, candidates) = match (action.option, self.picked.piece) {
            (ActionOption::Seen { .. }, Some(piece)) if is_hidden(piece) => (piece, &self.seen[..]),
            _ => (0, &[][..]),
        };
        let is_alike = move |(piece, other): &&(u32, u32)| {
            self.actions[*other as usize].verb == action.verb
                && look_alike(*piece, picked, board, layout)
        };
        candidates.iter().filter(is_alike).map(|(piece, _)| *piece)
    }

    /// Adds an action, and returns its index.
    #[inline]
    pub fn add(&mut self, verb: u32, option: ActionOption, subject: Option<u32>) -> u32 {
        self.actions.push(Action {
            verb,
            seat: self.seat as u8,
            step: self.step,
            option,
        });
        self.subjects.push(subject);
        self.actions.len() as u32 - 1
    }

    #[inline]
    pub fn clear(&mut self) {
        self.step = ChoiceStep::Whole;
        self.actions.clear();
        self.subjects.clear();
        self.seen.clear();
        self.tuples.clear();
        self.tuple_pieces.clear();
    }
}

/// Whether two pieces are the same to someone who cannot see their faces.
#[inline]
fn look_alike(piece: u32, other: u32, board: &Board, layout: &TableLayout) -> bool {
    board.locations[piece].zone == board.locations[other].zone
        && (layout.has_one_back || layout.pieces[piece].back == layout.pieces[other].back)
        && (board.markings.is_empty() || board.markings[piece] == board.markings[other])
}

#[inline]
fn is_concealed(piece: u32, board: &Board, layout: &TableLayout) -> bool {
    let zone = &layout.zones[board.locations[piece].zone];
    zone.visible_to != Seats::ALL && !zone.shows_top
}

/// Which call asks. That decides what it returns.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum QuestionKind {
    #[default]
    Choose,
    Pick,
    Together,
    /// One step of `pick_some`, whose verb is an index of the `Interner`.
    Several {
        verb: u32,
        min: u32,
        max: u32,
    },
}

/// One offer, or one for each seat that picks together. It keeps its memory from question to
/// question.
#[derive(Default)]
pub struct Question {
    pub kind: QuestionKind,
    offers: Vec<Offer>,
    /// How many of `offers` are in use.
    count: usize,
    /// The index of the offer that is to be answered.
    pub at: usize,
    /// The last place that is in use in the turn's table of held tables.
    pub last_held: Cell<usize>,
    /// The earlier steps of the latest `pick_some`.
    pub ticked: Vec<Tick>,
}

impl Question {
    /// Where the list that `pick_some` has so far is held. The tuples follow it.
    pub const TICKED_LIST: usize = 1;

    #[inline]
    pub fn begin(&mut self, kind: QuestionKind) {
        self.kind = kind;
        self.count = 0;
        self.at = 0;
        self.last_held.set(Question::TICKED_LIST);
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
        offer.clear();
        offer
    }

    /// Takes back a drafted offer. One with no action is left out.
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
        self.kind == QuestionKind::Together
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

/// Visible pieces of one variant are interchangeable, and share an action.
#[derive(PartialEq, Eq, Hash)]
pub struct Variant {
    kind: u32,
    zone: u32,
    markings: Markings,
    /// The piece itself, if its digest does not cover all of its notes.
    piece: Option<u32>,
}

impl Variant {
    #[inline]
    pub fn of(piece: u32, kind: u32, board: &Board) -> Variant {
        let markings = board.markings(piece);
        Variant {
            kind,
            zone: board.locations[piece].zone,
            markings,
            piece: markings.notes.holds_table.then_some(piece),
        }
    }
}

/// Adds one verb's options to an offer, with one action for those that are the same.
#[derive(Default)]
pub struct OfferBuilder {
    verb: u32,
    /// The index of the verb's first action.
    first: usize,
    /// Counts the verbs gathered, so that `kinds` needs no clearing.
    round: u64,
    /// For each kind, the round in which it last came, and its first action then.
    kinds: IdVec<(u64, u32)>,
    /// The further actions of kinds that have several.
    variants: FxHashMap<Variant, u32>,
    /// The verb's options that are not visible pieces, apart from the first few.
    others: FxHashSet<ActionOption>,
}

impl OfferBuilder {
    pub fn new(layout: &TableLayout) -> OfferBuilder {
        OfferBuilder {
            kinds: IdVec(vec![(0, 0); layout.kinds.len()]),
            ..OfferBuilder::default()
        }
    }

    #[inline]
    pub fn begin(&mut self, offer: &Offer, verb: u32) {
        self.verb = verb;
        self.first = offer.actions.len();
        self.round += 1;
        self.variants.clear();
        self.others.clear();
    }

    #[inline]
    pub fn add(&mut self, offer: &mut Offer, option: ActionOption, piece: Option<u32>) {
        // Comparing a few is faster than hashing them.
        const FEW: usize = 8;
        let earlier = &offer.actions[self.first..];
        let is_repeat = earlier
            .iter()
            .take(FEW)
            .any(|action| action.option == option)
            || earlier.len() >= FEW && !self.others.insert(option);
        if !is_repeat {
            offer.add(self.verb, option, piece);
        }
    }

    #[inline]
    pub fn add_unseen(
        &mut self,
        offer: &mut Offer,
        piece: u32,
        board: &Board,
        layout: &TableLayout,
    ) {
        self.add(offer, unseen_option(piece, board, layout), Some(piece));
    }

    #[inline]
    pub fn add_seen(&mut self, offer: &mut Offer, piece: u32, board: &Board, layout: &TableLayout) {
        let kind = board.shown_kind(piece, layout);
        let verb = self.verb;
        let option = ActionOption::Seen {
            kind,
            zone: None,
            place: 0,
        };
        let (round, first) = self.kinds[kind];
        let action = if round == self.round {
            let variant = Variant::of(piece, kind, board);
            let first_piece = offer.subjects[first as usize];
            if first_piece.is_some_and(|other| Variant::of(other, kind, board) == variant) {
                first
            } else {
                let entry = self.variants.entry(variant);
                *entry.or_insert_with(|| offer.add(verb, option, Some(piece)))
            }
        } else {
            let action = offer.add(verb, option, Some(piece));
            self.kinds[kind] = (self.round, action);
            action
        };
        offer.seen.push((piece, action));
    }

    /// Tells apart the actions that are about one kind, by their zones and then by their places.
    #[inline]
    pub fn end(&mut self, offer: &mut Offer, board: &Board) {
        if self.variants.is_empty() {
            return;
        }
        let actions = &mut offer.actions[self.first..];
        let pieces = &offer.subjects[self.first..];

        // How many actions each kind has: in all, and in each zone.
        let mut counts = FxHashMap::<(u32, Option<u32>), u32>::default();
        for (action, piece) in actions.iter().zip(pieces) {
            if let (ActionOption::Seen { kind, .. }, Some(piece)) = (action.option, *piece) {
                *counts.entry((kind, None)).or_default() += 1;
                *counts
                    .entry((kind, Some(board.locations[piece].zone)))
                    .or_default() += 1;
            }
        }
        for (action, piece) in actions.iter_mut().zip(pieces) {
            if let (ActionOption::Seen { kind, zone, place }, Some(piece)) =
                (&mut action.option, *piece)
            {
                let location = board.locations[piece];
                if counts[&(*kind, None)] > 1 {
                    *zone = Some(location.zone);
                }
                if counts[&(*kind, Some(location.zone))] > 1 {
                    *place = location.index + 1;
                }
            }
        }
    }
}

#[inline]
pub fn unseen_option(piece: u32, board: &Board, layout: &TableLayout) -> ActionOption {
    let location = board.locations[piece];
    let is_alone =
        layout.zones[location.zone].place.number.is_some() && board.zones[location.zone].len() == 1;
    ActionOption::Unseen {
        zone: location.zone,
        place: if is_alone { 0 } else { location.index + 1 },
    }
}
