//! Leads a script through a log again, perhaps with other pieces in the places that one seat cannot
//! know.
//!
//! The replay answers the script's shuffles, throws and questions from the log, and compares each
//! new entry with the old one. Under another deal the script may act differently. If the observer
//! would have noticed, the replay has *diverged*, and the deal is rejected.

use super::action::ActionOption;
use super::board::Board;
use super::deal::Deal;
use super::knowledge::{Knowledge, Mix};
use super::layout::{IdVec, TableLayout};
use super::log::{Chosen, Log, LogEntry};
use super::offer::{Offer, Pick};

/// The seat for which a game is determinized, and the deal that is being tried.
pub struct Observer {
    pub seat: usize,
    pub knowledge: Knowledge,
    pub deal: Deal,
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
            // `shuffle` and `pick` have made these fit.
            (Shuffled { .. }, Shuffled { .. }) | (Chose(_), Chose(_)) => true,
            (then, now) => then == now,
        };
        self.has_diverged |= !is_same;
        self.at += 1;
    }

    /// Whether `other` may do what `piece` did. If the observer could not tell, it stands in for it
    /// from now on.
    fn pair(&mut self, piece: u32, other: u32, layout: &TableLayout) -> bool {
        let Some(observer) = &self.observer else {
            return self.substitutes[piece] == other;
        };
        if observer.knowledge.watched[self.at - self.start] {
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

    /// The pick that stands for the next choice, and the piece that it must first change places
    /// with.
    pub fn pick(
        &mut self,
        offer: &Offer,
        is_secret: bool,
        layout: &TableLayout,
    ) -> Option<(Pick, Option<u32>)> {
        let pick = match self.expected() {
            Some(LogEntry::Chose(chosen))
                if chosen.action.seat() == offer.seat && chosen.is_secret == is_secret =>
            {
                let is_own = self
                    .observer
                    .as_ref()
                    .is_none_or(|observer| observer.seat == offer.seat);
                // A seat knows how many actions it had itself, but not how many others had.
                if is_own && chosen.offered as usize != offer.actions.len() {
                    None
                } else {
                    self.find(offer, chosen, layout)
                }
            }
            _ => None,
        };
        self.has_diverged |= pick.is_none();
        pick
    }

    /// If the next entry is a choice that the observer could not see: its mix, and the index there
    /// of the piece that the deal has go instead of `chosen`.
    fn hidden_choice(&self, chosen: u32) -> Option<(&Mix, usize)> {
        let observer = self.observer.as_ref()?;
        let mixes = &observer.knowledge.mixes;
        let index = mixes.iter().position(|mix| mix.entry == Some(self.at))?;
        let mix = &mixes[index];
        Some((mix, observer.deal.instead_of(index, mix, chosen)))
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
        let Some((mix, instead)) = self.hidden_choice(piece) else {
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
