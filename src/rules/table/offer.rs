//! What a script asks, and how its options become actions.
//!
//! A `Question` holds an `Offer` for each seat that is asked. `OfferBuilder` fills one, merging
//! options that the chooser could not tell apart, such as two copies of a card in one hand.

use rustc_hash::{FxHashMap, FxHashSet};

use super::action::{Action, ActionOption};
use super::board::{Board, NoteDigest};
use super::layout::{IdVec, TableLayout};
use crate::rules::Seats;

/// An answer to an offer: the index of an action, and the exact piece if it is about one.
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
    /// The answer, once there is one.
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

    /// The pick of exactly this piece, if it is on offer under this verb and the seat sees it.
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
    pub fn lookalikes(&self, board: &Board, layout: &TableLayout) -> impl Iterator<Item = u32> {
        let action = self.actions[self.picked.action];
        let appearance = move |piece: u32| {
            (
                board.locations[piece].zone,
                layout.pieces[piece].back,
                board.digest(piece),
            )
        };
        let is_hidden = |piece: u32| {
            let zone = &layout.zones[board.locations[piece].zone];
            zone.visible_to != Seats::ALL && !zone.shows_top
        };
        let (picked, candidates) = match (action.option, self.picked.piece) {
            (ActionOption::Seen { .. }, Some(piece)) if is_hidden(piece) => {
                (Some(appearance(piece)), &self.seen[..])
            }
            _ => (None, &[][..]),
        };
        let is_alike = move |(piece, other): &&(u32, u32)| {
            self.actions[*other as usize].verb == action.verb && Some(appearance(*piece)) == picked
        };
        candidates.iter().filter(is_alike).map(|(piece, _)| *piece)
    }

    /// Adds an action, and returns its index.
    #[inline]
    fn add(&mut self, verb: u32, option: ActionOption, piece: Option<u32>) -> u32 {
        self.actions.push(Action {
            verb,
            seat: self.seat as u8,
            option,
        });
        self.pieces.push(piece);
        self.actions.len() as u32 - 1
    }
}

/// Which call asks: `choose`, `pick` or `pick_together`. That decides what it returns.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum QuestionKind {
    #[default]
    Choose,
    Pick,
    Together,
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
}

impl Question {
    #[inline]
    pub fn begin(&mut self, kind: QuestionKind) {
        self.kind = kind;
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
struct Variant {
    kind: u32,
    zone: u32,
    digest: NoteDigest,
    /// The piece itself, if its digest does not cover all of its notes.
    piece: Option<u32>,
}

impl Variant {
    #[inline]
    fn of(piece: u32, kind: u32, board: &Board) -> Variant {
        let digest = board.digest(piece);
        Variant {
            kind,
            zone: board.locations[piece].zone,
            digest,
            piece: digest.holds_table.then_some(piece),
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
        let location = board.locations[piece];
        let is_alone = layout.zones[location.zone].place.number.is_some()
            && board.zones[location.zone].len() == 1;
        self.add(
            offer,
            ActionOption::Unseen {
                zone: location.zone,
                place: if is_alone { 0 } else { location.index + 1 },
            },
            Some(piece),
        );
    }

    #[inline]
    pub fn add_seen(&mut self, offer: &mut Offer, piece: u32, board: &Board, layout: &TableLayout) {
        let kind = layout.pieces[piece].kind;
        let verb = self.verb;
        let option = ActionOption::Seen {
            kind,
            zone: None,
            place: 0,
        };
        let (round, first) = self.kinds[kind];
        let action = if round == self.round {
            let variant = Variant::of(piece, kind, board);
            let first_piece = offer.pieces[first as usize];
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
        let pieces = &offer.pieces[self.first..];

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
