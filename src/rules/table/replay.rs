//! Leads a script through a log again, perhaps with other pieces in the places that one seat cannot know.

use super::action::Named;
use super::board::Board;
use super::deal::Deal;
use super::knowledge::Knowledge;
use super::layout::{Each, Layout};
use super::log::{Chosen, Entry, Log};
use super::offer::{Offer, Pick};

/// The seat that a game is redealt for.
pub struct Onlooker {
    pub seat: usize,
    pub knowledge: Knowledge,
    pub deal: Deal,
}

pub struct Replay {
    /// The true game's log, of which the entries from `start` to `end` are to happen again.
    pub tape: Log,
    start: usize,
    at: usize,
    end: usize,
    /// `None` if the game is to be the very same.
    pub onlooker: Option<Onlooker>,
    /// For each true piece, the one that lies in its place.
    pub stand_ins: Each<u32>,
    /// Whether the onlooker would have seen something else.
    pub has_strayed: bool,
    scratch: Vec<u32>,
}

impl Replay {
    pub fn new(tape: Log, start: usize, end: usize, onlooker: Option<Onlooker>) -> Replay {
        Replay {
            tape,
            start,
            at: start,
            end,
            onlooker,
            stand_ins: Each::default(),
            has_strayed: false,
            scratch: Vec::new(),
        }
    }

    /// Goes back to the start, with the onlooker's earlier mixes done as the deal has them.
    pub fn rewind(&mut self, layout: &Layout) {
        self.at = self.start;
        self.has_strayed = false;
        self.stand_ins.clear();
        self.stand_ins.extend(layout.pieces.numbers());
        self.apply_mixes(None);
    }

    fn apply_mixes(&mut self, entry: Option<usize>) {
        let Some(Onlooker {
            knowledge, deal, ..
        }) = &self.onlooker
        else {
            return;
        };
        for (index, mix) in knowledge
            .mixes
            .iter()
            .enumerate()
            .filter(|(_, mix)| mix.entry == entry)
        {
            deal.apply(index, mix, &mut self.stand_ins, &mut self.scratch);
        }
    }

    pub fn is_done(&self) -> bool {
        self.at == self.end && !self.has_strayed
    }

    /// What truly happened next.
    #[inline]
    pub fn expected(&self) -> Option<Entry> {
        (self.at < self.end && !self.has_strayed).then(|| self.tape.entries[self.at])
    }

    /// Holds what happens now against what happened then.
    pub fn compare(&mut self, entry: &Entry, log: &Log, layout: &Layout) {
        use Entry::*;
        let Some(expected) = self.expected() else {
            return self.has_strayed = true;
        };
        let is_same = match (expected, *entry) {
            (
                Moved {
                    piece,
                    from,
                    to,
                    is_on_top,
                },
                Moved { piece: other, .. },
            ) => {
                *entry
                    == Moved {
                        piece: other,
                        from,
                        to,
                        is_on_top,
                    }
                    && self.pair(piece, other, layout)
            }
            (Exposed { piece }, Exposed { piece: other }) => self.pair(piece, other, layout),
            (Shown { piece, zone, seat }, Shown { piece: other, .. }) => {
                *entry
                    == Shown {
                        piece: other,
                        zone,
                        seat,
                    }
                    && self.pair(piece, other, layout)
            }
            (Said(then), Said(now)) => self.tape.text(then) == log.text(now),
            // These were made to fit.
            (Shuffled { .. }, Shuffled { .. }) | (Chose(_), Chose(_)) => true,
            (then, now) => then == now,
        };
        self.has_strayed |= !is_same;
        self.at += 1;
    }

    /// Whether `other` may do what `piece` did. If the onlooker could not tell, it stands in for it from now on.
    fn pair(&mut self, piece: u32, other: u32, layout: &Layout) -> bool {
        let Some(onlooker) = &self.onlooker else {
            return self.stand_ins[piece] == other;
        };
        if onlooker.knowledge.watched[self.at - self.start] {
            return piece == other;
        }
        if self.stand_ins[piece] != other
            && let Some(displaced) = self
                .stand_ins
                .iter()
                .position(|stand_in| *stand_in == other)
        {
            self.stand_ins.swap(piece as usize, displaced);
        }
        layout.pieces[piece].back == layout.pieces[other].back
    }

    /// Puts a zone in the order that its next shuffle is to give.
    pub fn shuffle(&mut self, board: &mut Board, zone: u32) {
        let Some(Entry::Shuffled {
            zone: then, order, ..
        }) = self.expected()
        else {
            return self.has_strayed = true;
        };
        self.apply_mixes(Some(self.at));
        let order = self
            .tape
            .numbers(order)
            .iter()
            .map(|piece| self.stand_ins[*piece]);
        let is_here = |piece| board.spots[piece].zone == zone;
        if then == zone && order.len() == board.zones[zone].len() && order.clone().all(is_here) {
            board.zones[zone].clear();
            board.zones[zone].extend(order);
        } else {
            self.has_strayed = true;
        }
    }

    /// The pick that stands for the next choice, and the piece that it must first change places with.
    pub fn pick(
        &mut self,
        offer: &Offer,
        is_secret: bool,
        layout: &Layout,
    ) -> Option<(Pick, Option<u32>)> {
        let pick = match self.expected() {
            Some(Entry::Chose(chosen))
                if chosen.action.seat() == offer.seat && chosen.is_secret == is_secret =>
            {
                let is_own = self
                    .onlooker
                    .as_ref()
                    .is_none_or(|onlooker| onlooker.seat == offer.seat);
                (!is_own || chosen.offered as usize == offer.actions.len())
                    .then(|| self.find(offer, chosen, layout))
                    .flatten()
            }
            _ => None,
        };
        self.has_strayed |= pick.is_none();
        pick
    }

    fn find(
        &mut self,
        offer: &Offer,
        chosen: Chosen,
        layout: &Layout,
    ) -> Option<(Pick, Option<u32>)> {
        let (Named::Seen { .. }, Some((piece, _))) = (chosen.action.option, chosen.piece) else {
            let pick = offer.pick(&chosen.action)?;
            let is_paired = |(piece, _)| {
                pick.piece
                    .is_some_and(|other| self.pair(piece, other, layout))
            };
            return chosen.piece.is_none_or(is_paired).then_some((pick, None));
        };
        let offered = |piece: u32| offer.pick_seen(chosen.action.verb, self.stand_ins[piece]);
        let mut mixes = self.onlooker.iter().flat_map(|onlooker| {
            onlooker
                .knowledge
                .mixes
                .iter()
                .enumerate()
                .map(|(index, mix)| (index, mix, &onlooker.deal))
        });
        let Some((index, mix, deal)) = mixes.find(|(_, mix, _)| mix.entry == Some(self.at)) else {
            return Some((
                offered(piece)?,
                chosen.swapped.map(|other| self.stand_ins[other]),
            ));
        };
        // The rules may not offer the piece that the deal names. Then the next one that they do offer goes.
        let (before, after) = mix.pieces.split_at(deal.instead_of(index, mix, piece));
        let (other, pick) = after
            .iter()
            .chain(before)
            .find_map(|other| Some((*other, offered(*other)?)))?;
        // A game that is itself a redeal may have changed two places here already.
        let swapped = if other == piece {
            chosen.swapped
        } else {
            Some(piece)
        }
        .map(|piece| self.stand_ins[piece]);
        self.stand_ins.swap(piece as usize, other as usize);
        Some((pick, swapped))
    }
}
