//! Leads a script through a log again, perhaps with other pieces in the places that one seat cannot
//! know.
//!
//! The replay answers the script's shuffles, throws and questions from the log, and compares each
//! new entry with the old one. Under another deal the script may act differently. If the observer
//! would have noticed, the replay has *diverged*, and the deal is rejected.

use super::account::EarnedFor;
use super::action::ActionOption;
use super::board::Board;
use super::deal::Deal;
use super::knowledge::{HiddenRoll, Knowledge, Mix};
use super::layout::{IdVec, TableLayout};
use super::log::{Chosen, Log, LogEntry};
use super::offer::{Offer, Pick};

/// The seat for which a game is determinized, and the deal that is being tried.
pub struct Observer {
    pub seat: usize,
    pub knowledge: Knowledge,
    pub deal: Deal,
}

/// The pick that stands for a recorded choice.
pub struct ReplayedPick {
    pub pick: Pick,
    /// The piece that the picked one must first change places with.
    pub swapped: Option<u32>,
    /// The same for each piece of a tuple.
    pub swapped_parts: Vec<Option<u32>>,
}

pub struct Replay {
    /// The true game's log, of which the entries from `start` to `end` are to happen again.
    pub recorded: Log,
    start: usize,
    /// The index of the next entry.
    at: usize,
    end: usize,
    /// `None` if the game is to be the very same.
    pub observer: Option<Observer>,
    /// For each true piece, the one that lies in its place.
    pub substitutes: IdVec<u32>,
    /// Whether the observer would have seen something else.
    pub has_diverged: bool,
    scratch: Vec<u32>,
}

impl Replay {
    pub fn new(recorded: Log, start: usize, end: usize, observer: Option<Observer>) -> Replay {
        Replay {
            recorded,
            start,
            at: start,
            end,
            observer,
            substitutes: IdVec::default(),
            has_diverged: false,
            scratch: Vec::new(),
        }
    }

    /// Goes back to the start, with the observer's earlier mixes done as the deal has them.
    pub fn rewind(&mut self, layout: &TableLayout) {
        self.at = self.start;
        self.has_diverged = false;
        self.substitutes.clear();
        self.substitutes.extend(layout.pieces.numbers());
        self.apply_mixes(None);
    }

    /// Applies the mixes of one entry of the log, or with `None` those from before this turn.
    fn apply_mixes(&mut self, entry: Option<usize>) {
        let Some(Observer {
            knowledge, deal, ..
        }) = &self.observer
        else {
            return;
        };
        for (index, mix) in knowledge.mixes.iter().enumerate() {
            if mix.entry == entry {
                deal.apply(index, mix, &mut self.substitutes, &mut self.scratch);
            }
        }
    }

    /// Each hidden roll that the deal has come out afresh, with its random bits.
    fn fresh_rolls(&self) -> impl Iterator<Item = (&HiddenRoll, u32)> {
        self.observer.iter().flat_map(|observer| {
            let rolls = observer
                .knowledge
                .hidden_rolls
                .iter()
                .zip(&observer.deal.rolls);
            rolls.filter_map(|(roll, bits)| Some((roll, (*bits)?)))
        })
    }

    /// The dice that were thrown out of sight before this turn, each with its side in this deal.
    pub fn rerolled(&self, layout: &TableLayout) -> impl Iterator<Item = (u32, u32)> {
        let earlier = self.fresh_rolls().filter(|(roll, _)| roll.entry.is_none());
        earlier.filter_map(|(roll, bits)| {
            let piece = self.substitutes[roll.piece];
            Some((piece, bits % layout.sides_of(piece)?))
        })
    }

    /// If a die is to be thrown next, a number whose remainder is its side.
    pub fn roll(&self) -> Option<u32> {
        let LogEntry::Rolled { side, .. } = self.expected()? else {
            return None;
        };
        let fresh = self
            .fresh_rolls()
            .find(|(roll, _)| roll.entry == Some(self.at));
        Some(fresh.map_or(side, |(_, bits)| bits))
    }

    pub fn is_done(&self) -> bool {
        self.at == self.end && !self.has_diverged
    }

    /// What truly happened next.
    #[inline]
    pub fn expected(&self) -> Option<LogEntry> {
        (self.at < self.end && !self.has_diverged).then(|| self.recorded.entries[self.at])
    }

    /// Compares a new entry with the recorded one, and moves on to the next.
    pub fn compare(&mut self, entry: &LogEntry, log: &Log, layout: &TableLayout) {
        use LogEntry::*;
        let Some(expected) = self.expected() else {
            self.has_diverged = true;
            return;
        };
        let is_same = match (expected, *entry) {
            (
                Moved {
                    piece,
                    from,
                    to,
                    is_on_top,
                },
                Moved {
                    piece: other,
                    from: new_from,
                    to: new_to,
                    is_on_top: is_now_on_top,
                },
            ) => {
                from == new_from
                    && to == new_to
                    && is_on_top == is_now_on_top
                    && self.pair(piece, other, layout)
            }
            (Exposed { piece }, Exposed { piece: other }) => self.pair(piece, other, layout),
            (
                Shown { piece, zone, seat },
                Shown {
                    piece: other,
                    zone: new_zone,
                    seat: new_seat,
                },
            ) => zone == new_zone && seat == new_seat && self.pair(piece, other, layout),
            (Said(then), Said(now)) => self.recorded.text(then) == log.text(now),
            (
                Rolled { piece, zone, .. },
                Rolled {
                    piece: other,
                    zone: new_zone,
                    ..
                },
            ) => zone == new_zone && self.pair(piece, other, layout),
            // The accounts are compared afterwards, as the observer knows them.
            (
                Earned {
                    reason: EarnedFor::Piece(_),
                    ..
                },
                Earned {
                    reason: EarnedFor::Piece(_),
                    ..
                },
            ) => true,
            // `shuffle` and `pick` have made these fit.
            (Shuffled { .. }, Shuffled { .. })
            | (Chose(_), Chose(_))
            | (ChosePart(_), ChosePart(_)) => true,
            (then, now) => then == now,
        };
        self.has_diverged |= !is_same;
        self.at += 1;
    }

    /// Whether `other` may do what `piece` did. If the observer could not tell, it stands in for it
    /// from now on.
    fn pair(&mut self, piece: u32, other: u32, layout: &TableLayout) -> bool {
        self.pair_at(self.at, piece, other, layout)
    }

    /// `pair`, for the entry at an index.
    fn pair_at(&mut self, entry: usize, piece: u32, other: u32, layout: &TableLayout) -> bool {
        let Some(observer) = &self.observer else {
            return self.substitutes[piece] == other;
        };
        if observer.knowledge.watched[entry - self.start] {
            return piece == other;
        }
        if self.substitutes[piece] != other
            && let Some(displaced) = self
                .substitutes
                .iter()
                .position(|substitute| *substitute == other)
        {
            self.substitutes.swap(piece as usize, displaced);
        }
        layout.pieces[piece].back == layout.pieces[other].back
    }

    /// Puts a zone in the order that its next shuffle is to give.
    pub fn shuffle(&mut self, board: &mut Board, zone: u32) {
        let Some(LogEntry::Shuffled {
            zone: then, order, ..
        }) = self.expected()
        else {
            self.has_diverged = true;
            return;
        };
        self.apply_mixes(Some(self.at));
        let order = self
            .recorded
            .numbers(order)
            .iter()
            .map(|piece| self.substitutes[*piece]);
        let is_here = |piece| board.locations[piece].zone == zone;
        if then == zone && order.len() == board.zones[zone].len() && order.clone().all(is_here) {
            board.zones[zone].clear();
            board.zones[zone].extend(order);
        } else {
            self.has_diverged = true;
        }
    }

    /// The pick that stands for the next choice.
    pub fn pick(
        &mut self,
        offer: &Offer,
        is_secret: bool,
        layout: &TableLayout,
    ) -> Option<ReplayedPick> {
        let pick = self.try_pick(offer, is_secret, layout);
        self.has_diverged |= pick.is_none();
        pick
    }

    fn try_pick(
        &mut self,
        offer: &Offer,
        is_secret: bool,
        layout: &TableLayout,
    ) -> Option<ReplayedPick> {
        self.expected()?;
        let mut parts = Vec::new();
        let mut entries = self.recorded.entries[self.at..self.end].iter();
        let chosen = loop {
            match entries.next()? {
                LogEntry::ChosePart(part) => parts.push(*part),
                LogEntry::Chose(chosen) => break *chosen,
                _ => return None,
            }
        };
        // A seat knows how many actions it had itself, but not how many others had.
        let observer = self.observer.as_ref();
        let is_own = observer.is_none_or(|observer| observer.seat == offer.seat);
        if chosen.action.seat() != offer.seat
            || chosen.is_secret != is_secret
            || is_own && chosen.offered as usize != offer.actions.len()
        {
            return None;
        }
        if !parts.is_empty() {
            return self.find_tuple(offer, chosen, &parts, layout);
        }
        let (pick, swapped) = self.find(offer, chosen, layout)?;
        Some(ReplayedPick {
            pick,
            swapped,
            swapped_parts: Vec::new(),
        })
    }

    /// If an entry is a choice that the observer could not see: its mix, and the index there of the
    /// piece that the deal has go instead of `chosen`.
    fn hidden_choice(&self, entry: usize, chosen: u32) -> Option<(&Mix, usize)> {
        let observer = self.observer.as_ref()?;
        let mixes = &observer.knowledge.mixes;
        let index = mixes.iter().position(|mix| mix.entry == Some(entry))?;
        let mix = &mixes[index];
        Some((mix, observer.deal.instead_of(index, mix, chosen)))
    }

    /// Finds a recorded tuple, with the pieces that the deal has go in place of its own. If the
    /// rules offer no such tuple, the deal is rejected.
    fn find_tuple(
        &mut self,
        offer: &Offer,
        chosen: Chosen,
        parts: &[Chosen],
        layout: &TableLayout,
    ) -> Option<ReplayedPick> {
        let is_seen = |option| matches!(option, ActionOption::Seen { .. });
        let mut wanted = Vec::new();
        let mut swapped_parts = Vec::new();
        for (entry, part) in (self.at..).zip(parts) {
            let (piece, _) = part.piece?;
            let hidden = self.hidden_choice(entry, piece);
            let instead = hidden.map_or(piece, |(mix, index)| mix.pieces[index]);
            let swapped = if instead == piece {
                part.swapped
            } else {
                Some(piece)
            };
            swapped_parts.push(swapped.map(|piece| self.substitutes[piece]));
            wanted.push(self.substitutes[instead]);
            self.substitutes.swap(piece as usize, instead as usize);
        }
        // A piece that the chooser sees must be the very one, and any other lie in the same place.
        let pick = offer.tuples_like(chosen.action).find(|pick| {
            let offered = offer.parts(*pick);
            let fits = |(index, (piece, option)): (usize, &(u32, ActionOption))| match parts[index]
                .action
                .option
            {
                then if is_seen(then) => is_seen(*option) && *piece == wanted[index],
                then => *option == then,
            };
            offered.len() == parts.len() && offered.iter().enumerate().all(fits)
        })?;
        for ((entry, part), (other, option)) in (self.at..).zip(parts).zip(offer.parts(pick)) {
            if !is_seen(*option) && !self.pair_at(entry, part.piece?.0, *other, layout) {
                return None;
            }
        }
        Some(ReplayedPick {
            pick,
            swapped: None,
            swapped_parts,
        })
    }

    /// Finds a recorded choice among the actions of an offer.
    fn find(
        &mut self,
        offer: &Offer,
        chosen: Chosen,
        layout: &TableLayout,
    ) -> Option<(Pick, Option<u32>)> {
        let (ActionOption::Seen { .. }, Some((piece, _))) = (chosen.action.option, chosen.piece)
        else {
            let pick = offer.pick(&chosen.action)?;
            if let Some((piece, _)) = chosen.piece
                && !self.pair(piece, pick.piece?, layout)
            {
                return None;
            }
            return Some((pick, None));
        };
        let offered = |piece: u32| offer.pick_seen(chosen.action.verb, self.substitutes[piece]);
        let Some((mix, instead)) = self.hidden_choice(self.at, piece) else {
            let swapped = chosen.swapped.map(|other| self.substitutes[other]);
            return Some((offered(piece)?, swapped));
        };
        // The rules may not offer the piece that the deal names. Then the next one that they do
        // offer goes.
        let (before, after) = mix.pieces.split_at(instead);
        let (other, pick) = after
            .iter()
            .chain(before)
            .find_map(|other| Some((*other, offered(*other)?)))?;
        // A game that is itself a redeal may have changed two places here already.
        let swapped = if other == piece {
            chosen.swapped
        } else {
            Some(piece)
        };
        let swapped = swapped.map(|piece| self.substitutes[piece]);
        self.substitutes.swap(piece as usize, other as usize);
        Some((pick, swapped))
    }
}
