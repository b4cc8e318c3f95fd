//! One game as the engine keeps it, and the operations that a script's calls perform on it.
//!
//! Each operation changes the board and records itself in the log. During a replay, chance and
//! choices come from the earlier game's log, and each new entry is compared with the old one.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::board::{Board, PieceLocation};
use super::events::Announcement;
use super::knowledge::Knowledge;
use super::layout::{IdVec, TableLayout};
use super::log::{DieKind, Log, LogEntry, LogSpan};
use super::offer::Question;
use super::replay::Replay;
use crate::rules::sandbox::{Slot, Stack};
use crate::rules::{Outcome, Rng, Seats};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Phase {
    /// The script is running, or is about to.
    #[default]
    Running,
    /// The turn's coroutine waits for an answer.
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

/// Where a game can be replayed from.
#[derive(Default)]
pub struct Checkpoint {
    pub snapshot: Rc<Snapshot>,
    /// The piece that lies in the place of each of the snapshot's. Empty if each lies in its own.
    pub dealt: IdVec<u32>,
    /// The dice that show another side than in the snapshot, each with that side.
    pub rerolled: Vec<(u32, u32)>,
    /// Where the log goes on from there.
    pub entry: usize,
}

#[derive(Clone, Copy, Default)]
pub struct TurnStart {
    /// The index of the turn's first entry.
    pub entry: usize,
    /// The size of the log before it.
    pub log_size: usize,
}

/// The coroutine that runs a game's turns.
#[derive(Clone, Copy)]
pub struct TurnThread {
    pub slot: Slot,
    pub address: usize,
    /// A table that keeps the script's own tables alive while it waits for an answer.
    pub held: Slot,
}

/// The steps that a script pays for each entry of the log.
const STEPS_PER_ENTRY: u64 = 4;
/// How many of the latest changed zones a new change may be merged with.
const MERGED_CHANGES: usize = 3;

/// The engine's half of a game in progress. The script's half is a `Position`.
#[derive(Default)]
pub struct Playthrough {
    pub board: Board,
    pub phase: Phase,
    pub question: Question,
    pub log: Log,
    /// Where this turn starts in the log.
    pub turn_start: TurnStart,
    pub checkpoint: Checkpoint,
    /// Some while an earlier game is being played again.
    pub replay: Option<Box<Replay>>,
    /// Each seat's, once someone has asked.
    pub knowledge: Vec<Option<Knowledge>>,
    /// Who may see a piece until the turn ends.
    pub shown: FxHashMap<u32, Seats>,
    /// The stream of chance of the step in progress.
    pub chance: Rng,
    /// What `math.random` draws from in a strategy.
    pub strategy_rng: Rng,
    /// How many times this turn has asked.
    pub questions: u32,
    /// The steps that this turn has spent.
    pub spent: u64,
    /// Steps that the script has yet to pay for.
    pub unpaid_steps: u64,
    /// The sentences played since events were last emitted.
    pub announcements: Vec<Announcement>,
    /// The zones that have changed since the script last saw them, each from an index up.
    pub changed: Vec<PieceLocation>,
    pub thread: Option<TurnThread>,
    /// Whether that coroutine is in the middle of a turn.
    pub is_suspended: bool,
    /// Whether events may say that every seat knows a piece, which spares working that out.
    pub is_secrecy_waived: bool,
}

impl Playthrough {
    /// Goes back to the checkpoint, with an empty log.
    pub fn restart(&mut self) {
        self.board
            .copy_from(&self.checkpoint.snapshot.board, &self.checkpoint.dealt);
        for (piece, side) in &self.checkpoint.rerolled {
            self.board.set_roll(*piece, *side);
        }
        self.clear_log();
        self.changed.clear();
    }

    /// Clears the log, when the checkpoint is the present.
    pub fn clear_log(&mut self) {
        self.log.clear();
        self.announcements.clear();
        self.knowledge.clear();
        self.checkpoint.entry = 0;
        self.turn_start = TurnStart::default();
    }

    /// Begins the next turn, or else the setup.
    pub fn begin(&mut self, layout: &TableLayout) {
        self.phase = Phase::Running;
        self.questions = 0;
        self.spent = 0;
        self.turn_start = TurnStart {
            entry: self.log.entries.len(),
            log_size: self.log.size(),
        };
        self.shown.clear();
        self.board.player = self.board.next;
        self.board.has_thrown = false;
        self.board.recounted = Seats::NONE;
        if let Some(seat) = self.board.player {
            self.record(LogEntry::Turn(seat), layout);
            return;
        }
        for zone in self.board.zones.numbers() {
            if layout.zones[zone].is_shuffled {
                self.shuffle(zone, true, layout);
            } else {
                self.expose(zone, layout);
            }
        }
    }

    /// Whether a native call can suspend the turn: it runs in the turn's own coroutine, and inside
    /// no metamethod or built-in function.
    #[inline]
    pub fn can_yield(&self, stack: &Stack) -> bool {
        stack.yieldable_thread() == self.thread.map(|thread| thread.address)
    }

    #[inline]
    pub fn record(&mut self, entry: LogEntry, layout: &TableLayout) {
        if let Some(replay) = &mut self.replay {
            replay.compare(&entry, &self.log, layout);
        }
        self.log.entries.push(entry);
        self.unpaid_steps += STEPS_PER_ENTRY;
    }

    /// What a seat knows after the log's first `end` entries, or after more if it has observed them
    /// already.
    #[inline]
    pub fn knowledge_at(&mut self, seat: usize, end: usize, layout: &TableLayout) -> &Knowledge {
        self.knowledge.resize_with(self.board.players(), || None);
        let Checkpoint {
            snapshot,
            dealt,
            entry,
            ..
        } = &self.checkpoint;
        let knowledge = self.knowledge[seat].get_or_insert_with(|| {
            let mut knowledge = snapshot.knowledge[seat].dealt(dealt);
            knowledge.observed = *entry;
            knowledge
        });
        knowledge.catch_up(layout, &self.log, end);
        knowledge
    }

    #[inline]
    pub fn knowledge(&mut self, seat: usize, layout: &TableLayout) -> &Knowledge {
        self.knowledge_at(seat, self.log.entries.len(), layout)
    }

    /// Whether a seat knows which pieces a zone holds, if not their order.
    pub fn knows_contents(&mut self, seat: usize, zone: u32, layout: &TableLayout) -> bool {
        self.knowledge(seat, layout);
        let knowledge = self.knowledge[seat].as_ref();
        knowledge.is_some_and(|knowledge| knowledge.knows_contents(&self.board, zone))
    }

    /// Whether a seat sees a piece at this moment, as opposed to remembering it.
    #[inline]
    pub fn sees(&self, seat: usize, piece: u32, layout: &TableLayout) -> bool {
        let zone = &layout.zones[self.board.locations[piece].zone];
        zone.visible_to.has(seat)
            || zone.shows_top && self.board.is_on_top(piece)
            || !self.shown.is_empty() && self.shown.get(&piece).is_some_and(|seats| seats.has(seat))
    }

    /// To be called when a zone's pieces have changed from an index up.
    #[inline]
    fn mark_changed(&mut self, zone: u32, index: u32) {
        self.board.renumber(zone, index);
        self.unpaid_steps += (self.board.zones[zone].len() as u64).saturating_sub(index.into());
        let mut latest = self.changed.iter_mut().rev().take(MERGED_CHANGES);
        match latest.find(|change| change.zone == zone) {
            Some(change) => change.index = change.index.min(index),
            None => self.changed.push(PieceLocation { zone, index }),
        }
    }

    /// Records the top piece of a zone, if the zone shows it.
    #[inline]
    fn expose(&mut self, zone: u32, layout: &TableLayout) {
        if layout.zones[zone].shows_top
            && let Some(&piece) = self.board.zones[zone].last()
        {
            self.record(LogEntry::Exposed { piece }, layout);
        }
    }

    /// Moves a piece to the top or the bottom of a zone.
    #[inline]
    pub fn put(&mut self, piece: u32, to: u32, is_at_bottom: bool, layout: &TableLayout) {
        let PieceLocation { zone: from, index } = self.board.locations[piece];
        let was_on_top = self.board.is_on_top(piece);
        self.board.clear_placement(piece);
        if was_on_top {
            self.board.zones[from].pop();
        } else {
            self.board.zones[from].remove(index as usize);
        }
        self.mark_changed(from, index);
        let pieces = &mut self.board.zones[to];
        let index = if is_at_bottom { 0 } else { pieces.len() };
        let is_on_top = index == pieces.len();
        pieces.insert(index, piece);
        self.mark_changed(to, index as u32);
        self.record(
            LogEntry::Moved {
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
    pub fn swap(&mut self, piece: u32, other: u32) {
        let first = self.board.locations[piece];
        let second = self.board.locations[other];
        if first.zone == second.zone {
            self.board.zones[first.zone].swap(first.index as usize, second.index as usize);
            self.mark_changed(first.zone, first.index.min(second.index));
        }
    }

    /// The top piece of the last of `zones` that has one, or that a refill brings one.
    #[inline]
    pub fn next_to_deal(&mut self, zones: Range<u32>, layout: &TableLayout) -> Option<u32> {
        zones.rev().find_map(|zone| {
            if self.board.zones[zone].is_empty() {
                self.refill(zone, layout.zones[zone].refill?, layout);
            }
            self.board.zones[zone].last().copied()
        })
    }

    /// Moves the pieces of `from` into an empty zone, and shuffles them. A common pile that shows
    /// its top keeps that piece.
    fn refill(&mut self, zone: u32, from: u32, layout: &TableLayout) {
        let keeps_top = layout.zones[from].shows_top && layout.zones[from].place.owner.is_none();
        let count = self.board.zones[from]
            .len()
            .saturating_sub(keeps_top.into());
        if count > 0 {
            let mut pieces = std::mem::take(&mut self.board.zones[zone]);
            pieces.extend(self.board.zones[from].drain(..count));
            for piece in &pieces {
                self.board.clear_placement(*piece);
            }
            self.board.zones[zone] = pieces;
            self.mark_changed(from, 0);
            self.mark_changed(zone, 0);
            self.record(LogEntry::Refilled { zone, from }, layout);
            self.shuffle(zone, true, layout);
        }
    }

    /// A quiet shuffle gives no event.
    pub fn shuffle(&mut self, zone: u32, is_quiet: bool, layout: &TableLayout) {
        if self.board.zones[zone].is_empty() {
            return;
        }
        match &mut self.replay {
            Some(replay) => replay.shuffle(&mut self.board, zone),
            None => self.chance.shuffle(&mut self.board.zones[zone]),
        }
        self.mark_changed(zone, 0);
        let pieces = &self.board.zones[zone];
        if !self.shown.is_empty() {
            for piece in pieces {
                self.shown.remove(piece);
            }
        }
        let order = self.log.add_numbers(pieces.iter().copied());
        let groups = self.log_appearance_groups(zone, layout);
        self.record(
            LogEntry::Shuffled {
                zone,
                order,
                groups,
                is_quiet,
            },
            layout,
        );
        self.expose(zone, layout);
    }

    /// Pieces with different backs or notes can be told apart even after a shuffle. This logs for
    /// each piece of a zone the first that looks the same, or nothing if all do.
    fn log_appearance_groups(&mut self, zone: u32, layout: &TableLayout) -> LogSpan {
        if layout.has_one_back && self.board.markings.is_empty() {
            return LogSpan::default();
        }
        let pieces = &self.board.zones[zone];
        let appearance = |piece: u32| (layout.pieces[piece].back, self.board.markings(piece));
        if pieces
            .iter()
            .all(|piece| appearance(*piece) == appearance(pieces[0]))
        {
            return LogSpan::default();
        }
        let mut firsts = FxHashMap::default();
        let groups = pieces
            .iter()
            .map(|piece| *firsts.entry(appearance(*piece)).or_insert(*piece));
        self.log.add_numbers(groups)
    }

    /// Shows a piece to one seat or to all, until the turn ends or the piece is shuffled.
    pub fn show(&mut self, piece: u32, seat: Option<usize>, layout: &TableLayout) {
        let seats = self.shown.entry(piece).or_default();
        *seats = seat.map_or(Seats::ALL, |seat| seats.with(seat));
        self.record(
            LogEntry::Shown {
                piece,
                zone: self.board.locations[piece].zone,
                seat,
            },
            layout,
        );
    }

    /// In a replay, what happened next in the earlier game.
    #[inline]
    pub fn expected(&self) -> Option<LogEntry> {
        self.replay.as_ref()?.expected()
    }

    /// The side that comes up, from 0.
    pub fn throw(&mut self, die: DieKind, layout: &TableLayout) -> u32 {
        let side = match self.expected() {
            Some(LogEntry::Threw { die: then, side }) if then == die => side,
            _ => self.chance.below(die.sides(layout) as usize) as u32,
        };
        if !std::mem::replace(&mut self.board.has_thrown, true) {
            self.board.throws.clear();
        }
        self.board.throws.push(die.throw(side, layout));
        self.record(LogEntry::Threw { die, side }, layout);
        side
    }

    /// Throws a die that is a piece.
    pub fn roll(&mut self, piece: u32, die: DieKind, layout: &TableLayout) {
        let sides = die.sides(layout);
        let side = match self.replay.as_ref().and_then(|replay| replay.roll()) {
            Some(bits) => bits % sides,
            None => self.chance.below(sides as usize) as u32,
        };
        self.board.set_roll(piece, side);
        let rolled = LogEntry::Rolled {
            piece,
            zone: self.board.locations[piece].zone,
            is_on_top: self.board.is_on_top(piece),
            side,
        };
        self.record(rolled, layout);
    }

    #[inline]
    pub fn set_score(&mut self, seat: usize, score: f64, layout: &TableLayout) {
        // Adding zero makes -0 the same as 0.
        let score = score + 0.0;
        if self.board.scores[seat] != score {
            self.board.scores[seat] = score;
            self.record(LogEntry::Scored { seat, score }, layout);
        }
    }

    /// The bits for one call of `math.random`.
    pub fn draw(&mut self, layout: &TableLayout) -> u64 {
        let bits = match self.expected() {
            Some(LogEntry::Drew(bits)) => bits,
            _ => self.chance.next_u64(),
        };
        self.record(LogEntry::Drew(bits), layout);
        bits
    }

    pub fn finish(&mut self, outcome: Outcome) {
        self.phase = Phase::Over(outcome);
        self.board.turns += u32::from(self.board.player.is_some());
    }
}
