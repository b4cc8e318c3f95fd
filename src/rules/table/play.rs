//! One game as the engine keeps it, and all that a script's calls can do to it.

use std::rc::Rc;

use super::board::{Board, Spot};
use super::knowledge::Knowledge;
use super::layout::{Each, Layout};
use super::log::{Chosen, Die, Entry, Log, Span};
use super::offer::{Offer, Pick, Question};
use super::replay::Replay;
use crate::rules::sandbox::{QuickMap, Slot};
use crate::rules::{Outcome, Rng, Seats};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Step {
    /// The script is running, or is about to.
    #[default]
    Running,
    Choice,
    /// Between two turns.
    Pause,
    Over(Outcome),
}

/// The engine's half of a position between two turns, or before the setup.
#[derive(Default)]
pub struct Snapshot {
    pub board: Board,
    /// One for each seat.
    pub knowledge: Vec<Knowledge>,
}

/// Where a game can be played again from.
#[derive(Default)]
pub struct Origin {
    pub snapshot: Rc<Snapshot>,
    /// The piece that lies in the place of each of the snapshot's. Empty if each lies in its own.
    pub dealt: Each<u32>,
    /// Where the log goes on from there.
    pub entry: usize,
}

#[derive(Default)]
pub struct Play {
    pub board: Board,
    pub step: Step,
    pub question: Question,
    pub log: Log,
    /// The index of this turn's first entry, and the size of the log before it.
    pub turn_start: (usize, usize),
    pub origin: Origin,
    /// Some while an earlier game is being played again.
    pub replay: Option<Box<Replay>>,
    /// Each seat's, once someone has asked.
    pub knowledge: Vec<Option<Knowledge>>,
    /// Who may see a piece until the turn ends.
    pub shown: QuickMap<u32, Seats>,
    /// The chance of the step in progress, and a stream for strategies.
    pub chance: Rng,
    pub spare: Rng,
    /// How many times this turn has asked, and the steps that it has spent.
    pub questions: u32,
    pub spent: u64,
    /// Steps that the script has yet to pay for.
    pub effort: u64,
    /// The zones that have changed since the script last saw them, each from an index up.
    pub changed: Vec<Spot>,
    /// The coroutine that runs its turns, with its address, and whether it is in the middle of one.
    pub thread: Option<(Slot, usize)>,
    pub is_suspended: bool,
}

impl Play {
    /// Goes back to the origin, with an empty log.
    pub fn restart(&mut self) {
        self.board
            .copy_from(&self.origin.snapshot.board, &self.origin.dealt);
        self.forget();
        self.changed.clear();
    }

    /// Clears the log, when the origin is the present.
    pub fn forget(&mut self) {
        self.log.clear();
        self.knowledge.clear();
        self.origin.entry = 0;
        self.turn_start = (0, 0);
    }

    /// Begins the next turn, or else the setup.
    pub fn begin(&mut self, layout: &Layout) {
        self.step = Step::Running;
        self.questions = 0;
        self.spent = 0;
        self.turn_start = (self.log.entries.len(), self.log.size());
        self.shown.clear();
        self.board.player = self.board.next;
        self.board.has_thrown = false;
        match self.board.player {
            Some(seat) => self.record(Entry::Turn(seat), layout),
            None => {
                for zone in self.board.zones.numbers() {
                    match layout.zones[zone].is_shuffled {
                        true => self.shuffle(zone, true, layout),
                        false => self.expose(zone, layout),
                    }
                }
            }
        }
    }

    #[inline]
    pub fn record(&mut self, entry: Entry, layout: &Layout) {
        if let Some(replay) = &mut self.replay {
            replay.compare(&entry, &self.log, layout);
        }
        self.log.entries.push(entry);
        self.effort += 4;
    }

    /// What a seat knows when it has heard so many of the log's entries, or more if it has already.
    #[inline]
    pub fn knowledge_at(&mut self, seat: usize, end: usize, layout: &Layout) -> &Knowledge {
        self.knowledge.resize_with(self.board.players(), || None);
        let Origin {
            snapshot,
            dealt,
            entry,
        } = &self.origin;
        let knowledge = self.knowledge[seat].get_or_insert_with(|| {
            let mut knowledge = snapshot.knowledge[seat].dealt(dealt);
            knowledge.heard = *entry;
            knowledge
        });
        knowledge.catch_up(layout, &self.log, end);
        knowledge
    }

    #[inline]
    pub fn knowledge(&mut self, seat: usize, layout: &Layout) -> &Knowledge {
        self.knowledge_at(seat, self.log.entries.len(), layout)
    }

    #[inline]
    pub fn sees(&self, seat: usize, piece: u32, layout: &Layout) -> bool {
        let zone = &layout.zones[self.board.spots[piece].zone];
        zone.seers.has(seat)
            || zone.shows_top && self.board.is_on_top(piece)
            || !self.shown.is_empty() && self.shown.get(&piece).is_some_and(|seats| seats.has(seat))
    }

    #[inline]
    fn change(&mut self, zone: u32, index: u32) {
        self.board.renumber(zone, index);
        self.effort += (self.board.zones[zone].len() as u64).saturating_sub(index.into());
        match self
            .changed
            .iter_mut()
            .rev()
            .take(3)
            .find(|change| change.zone == zone)
        {
            Some(change) => change.index = change.index.min(index),
            None => self.changed.push(Spot { zone, index }),
        }
    }

    #[inline]
    fn expose(&mut self, zone: u32, layout: &Layout) {
        if layout.zones[zone].shows_top
            && let Some(&piece) = self.board.zones[zone].last()
        {
            self.record(Entry::Exposed { piece }, layout);
        }
    }

    #[inline]
    pub fn put(&mut self, piece: u32, to: u32, is_at_bottom: bool, layout: &Layout) {
        let Spot { zone: from, index } = self.board.spots[piece];
        let was_on_top = self.board.is_on_top(piece);
        if was_on_top {
            self.board.zones[from].pop();
        } else {
            self.board.zones[from].remove(index as usize);
        }
        self.change(from, index);
        let pieces = &mut self.board.zones[to];
        let index = if is_at_bottom { 0 } else { pieces.len() };
        let is_on_top = index == pieces.len();
        pieces.insert(index, piece);
        self.change(to, index as u32);
        self.record(
            Entry::Moved {
                piece,
                from,
                to,
                is_on_top,
            },
            layout,
        );
        if was_on_top {
            self.expose(from, layout);
        }
    }

    /// Two pieces of one zone change places, and nobody sees it.
    fn swap(&mut self, piece: u32, other: u32) {
        let first = self.board.spots[piece];
        let second = self.board.spots[other];
        if first.zone == second.zone {
            self.board.zones[first.zone].swap(first.index as usize, second.index as usize);
            self.change(first.zone, first.index.min(second.index));
        }
    }

    /// Moves the top piece, if there is one or a refill brings one.
    #[inline]
    pub fn deal(&mut self, zone: u32, to: u32, layout: &Layout) -> Option<u32> {
        if self.board.zones[zone].is_empty() {
            self.refill(zone, layout.zones[zone].refill?, layout);
        }
        let piece = *self.board.zones[zone].last()?;
        self.put(piece, to, false, layout);
        Some(piece)
    }

    fn refill(&mut self, zone: u32, from: u32, layout: &Layout) {
        let keeps_top = layout.zones[from].shows_top && layout.zones[from].place.owner.is_none();
        let count = self.board.zones[from]
            .len()
            .saturating_sub(keeps_top.into());
        if count > 0 {
            let mut pieces = std::mem::take(&mut self.board.zones[zone]);
            pieces.extend(self.board.zones[from].drain(..count));
            self.board.zones[zone] = pieces;
            self.change(from, 0);
            self.change(zone, 0);
            self.record(Entry::Refilled { zone, from }, layout);
            self.shuffle(zone, true, layout);
        }
    }

    pub fn shuffle(&mut self, zone: u32, is_quiet: bool, layout: &Layout) {
        if self.board.zones[zone].is_empty() {
            return;
        }
        match &mut self.replay {
            Some(replay) => replay.shuffle(&mut self.board, zone),
            None => self.chance.shuffle(&mut self.board.zones[zone]),
        }
        self.change(zone, 0);
        let pieces = &self.board.zones[zone];
        if !self.shown.is_empty() {
            pieces.iter().for_each(|piece| _ = self.shown.remove(piece));
        }
        let order = self.log.add_numbers(pieces.iter().copied());
        let mut groups = Span::default();
        if !layout.has_one_back || !self.board.looks.is_empty() {
            let look = |piece: &u32| (layout.pieces[*piece].back, self.board.look(*piece));
            if pieces.iter().any(|piece| look(piece) != look(&pieces[0])) {
                let mut firsts = QuickMap::default();
                groups = self.log.add_numbers(
                    pieces
                        .iter()
                        .map(|piece| *firsts.entry(look(piece)).or_insert(*piece)),
                );
            }
        }
        self.record(
            Entry::Shuffled {
                zone,
                order,
                groups,
                is_quiet,
            },
            layout,
        );
        self.expose(zone, layout);
    }

    pub fn show(&mut self, piece: u32, seat: Option<usize>, layout: &Layout) {
        let seats = self.shown.entry(piece).or_default();
        *seats = seat.map_or(Seats::ALL, |seat| seats.with(seat));
        self.record(
            Entry::Shown {
                piece,
                zone: self.board.spots[piece].zone,
                seat,
            },
            layout,
        );
    }

    /// The side that comes up, from 0.
    pub fn throw(&mut self, die: Die, layout: &Layout) -> u32 {
        let side = match self.replay.as_ref().and_then(|replay| replay.expected()) {
            Some(Entry::Threw { die: then, side }) if then == die => side,
            _ => self.chance.below(die.sides(layout) as usize) as u32,
        };
        if !std::mem::replace(&mut self.board.has_thrown, true) {
            self.board.throws.clear();
        }
        self.board.throws.push(die.throw(side, layout));
        self.record(Entry::Threw { die, side }, layout);
        side
    }

    pub fn draw(&mut self, layout: &Layout) -> u64 {
        let bits = match self.replay.as_ref().and_then(|replay| replay.expected()) {
            Some(Entry::Drew(bits)) => bits,
            _ => self.chance.bits(),
        };
        self.record(Entry::Drew(bits), layout);
        bits
    }

    pub fn finish(&mut self, outcome: Outcome) {
        self.step = Step::Over(outcome);
        self.board.turns += u32::from(self.board.player.is_some());
    }

    /// Puts the question. Returns whether it is answered already, as it is when a game is played again.
    #[inline]
    pub fn ask(&mut self, layout: &Layout) -> bool {
        self.questions += 1;
        let is_answered = self
            .replay
            .as_ref()
            .is_some_and(|replay| replay.expected().is_some())
            && (0..self.question.offers().len()).all(|index| self.answer_as_before(index, layout));
        if !is_answered {
            self.step = Step::Choice;
        }
        is_answered
    }

    fn answer_as_before(&mut self, index: usize, layout: &Layout) -> bool {
        let offer = &self.question.offers()[index];
        let is_secret = self.question.is_secret();
        let Some((pick, swapped)) = self
            .replay
            .as_mut()
            .and_then(|replay| replay.pick(offer, is_secret, layout))
        else {
            return false;
        };
        if let Some((piece, other)) = pick.piece.zip(swapped) {
            self.swap(piece, other);
        }
        self.question.offers_mut()[index].picked = pick;
        self.record_pick(index, swapped, layout);
        true
    }

    /// Takes the pick of the seat that is asked. Returns whether that answers the question.
    #[inline]
    pub fn answer(&mut self, pick: Pick, layout: &Layout) -> bool {
        let is_answered = self.question.answer(pick);
        if is_answered {
            for index in 0..self.question.offers().len() {
                self.record_pick(index, None, layout);
            }
            self.step = Step::Running;
        }
        is_answered
    }

    #[inline]
    fn record_pick(&mut self, index: usize, swapped: Option<u32>, layout: &Layout) {
        let offer: &Offer = &self.question.offers()[index];
        let Pick { action, piece } = offer.picked;
        let chosen = Chosen {
            action: offer.actions[action],
            offered: offer.actions.len() as u32,
            is_secret: self.question.is_secret(),
            piece: piece.map(|piece| (piece, self.board.spots[piece])),
            among: self.log.add_numbers(offer.lookalikes(&self.board, layout)),
            swapped,
        };
        self.record(Entry::Chose(chosen), layout);
    }
}
