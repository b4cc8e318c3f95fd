//! One game at the table: whose choice it is, when bots move, who may look, and taking moves back.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use super::command::Message;
use super::edition::Edition;
use super::step::Step;
use super::worker::Worker;
use super::{Occupant, motion};
use crate::diag::{Findings, Result};
use crate::playtest::{Bot, Record};
use crate::rules::{Rng, Seen, Stream, Viewer};

/// In milliseconds after the pieces have come to rest, at the usual pace.
const BEFORE_A_BOT: u32 = 650;
const BEFORE_A_FORCED_MOVE: u32 = 450;
const BEFORE_THE_CURTAIN: u32 = 900;

pub struct Play {
    /// The files as they were at the deal, which this game keeps playing by.
    pub dealt: Arc<Edition>,
    pub seats: Vec<Occupant>,
    pub step: Step,
    /// Names the step on show. No other step of this table has had it.
    pub position: u64,
    /// The position before the first, which names this game.
    pub deal: u64,
    pub moves: Vec<usize>,
    /// The next step, held back until this person throws the die that it begins with.
    pub held: Option<(usize, Option<usize>, Step)>,
    /// The person whose hand the shared screen shows.
    pub revealed: Option<usize>,
    pub hint: Hint,
    pub undo: Option<Undo>,
    /// Face-down zones that have been chosen from, and so stay spread out.
    pub spread: BTreeSet<usize>,
    /// Whether the rules failed in the game itself.
    pub has_failed: bool,
    /// For the terminal.
    pub faults: Findings,
    /// The choices that people made: how many moves came before each, and the seat.
    decisions: Vec<(usize, usize)>,
    thought: Option<usize>,
    since: Instant,
    referee: Worker,
    thinker: Worker,
    /// `None` in a replay, where nobody plays.
    room: Option<Sender<Message>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Hint {
    Unasked,
    Thinking,
    Given(usize),
}

pub struct Undo {
    pub by: usize,
    /// The people who have yet to agree.
    pub awaited: Vec<usize>,
}

impl Play {
    pub fn new(
        dealt: Arc<Edition>,
        seats: Vec<Occupant>,
        heading: Record,
        position: u64,
        room: Option<Sender<Message>>,
    ) -> Result<Play> {
        // What a script prints goes to whoever looks first, and may be about anything.
        let mut viewers = vec![Viewer::Referee, Viewer::Table];
        viewers.extend(
            (0..seats.len())
                .filter(|seat| seats[*seat].is_none())
                .map(Viewer::Seat),
        );
        let referee = Worker::new(dealt.clone(), heading.clone(), viewers)?;
        let thinker = Worker::new(dealt.clone(), heading, Vec::new())?;
        let first = referee.look(&[])?;
        thinker.prepare(
            seats
                .iter()
                .flatten()
                .filter(|_| room.is_some())
                .cloned()
                .collect(),
        );
        let mut play = Play {
            step: first.clone(),
            deal: position,
            moves: Vec::new(),
            held: None,
            revealed: None,
            hint: Hint::Unasked,
            undo: None,
            spread: BTreeSet::new(),
            has_failed: false,
            faults: Findings::default(),
            decisions: Vec::new(),
            thought: None,
            since: Instant::now(),
            dealt,
            seats,
            position,
            referee,
            thinker,
            room,
        };
        match first
            .thrower
            .filter(|seat| play.is_person(*seat))
            .zip(first.before_the_throw())
        {
            Some((seat, before)) => {
                play.show(before);
                play.held = Some((seat, None, first));
            }
            None => play.show(first),
        }
        Ok(play)
    }

    pub fn is_person(&self, seat: usize) -> bool {
        self.seats.get(seat).is_some_and(Option::is_none)
    }

    pub fn people(&self) -> impl Iterator<Item = usize> {
        (0..self.seats.len()).filter(|seat| self.is_person(*seat))
    }

    pub fn is_over(&self) -> bool {
        self.step.mover.is_none() || self.has_failed
    }

    /// The person whose choice the table waits for.
    pub fn asked(&self) -> Option<usize> {
        let is_open = !self.step.is_automatic && !self.has_failed && self.undo.is_none();
        self.step
            .mover
            .filter(|seat| is_open && self.is_person(*seat))
    }

    /// The person who must choose or throw before anything more happens.
    pub fn awaited(&self) -> Option<usize> {
        self.held.as_ref().map(|(seat, ..)| *seat).or(self.asked())
    }

    pub fn record(&self) -> Record {
        self.step.record.clone()
    }

    fn show(&mut self, step: Step) {
        self.spread.extend(
            step.spread
                .iter()
                .filter(|zone| step.places[**zone].seen == Seen::Nobody),
        );
        (self.step, self.position, self.since) = (step, self.position + 1, Instant::now());
        self.held = None;
        self.hint = Hint::Unasked;
        self.undo = None;
        self.thought = None;
        self.has_failed = false;
        if let Some(bot) = self
            .step
            .mover
            .filter(|_| !self.step.is_automatic)
            .and_then(|seat| self.seats[seat].clone())
        {
            self.think(bot);
        }
    }

    fn think(&self, bot: Bot) {
        let (Some(room), position) = (self.room.clone(), self.position) else {
            return;
        };
        self.thinker.think(&self.moves, bot, move |choice| {
            _ = room.send(Message::Thought { position, choice })
        });
    }

    pub fn ask_for_hint(&mut self) {
        if self.hint == Hint::Unasked {
            self.hint = Hint::Thinking;
            self.think(Bot::SEARCHER);
        }
    }

    /// A bot that fails in its look-ahead plays at random.
    pub fn take_thought(&mut self, choice: Result<usize>) {
        let choice = self.faults.keep(choice);
        let at_random = || Rng::new(self.position, 0, Stream::Bots).below(self.step.names.len());
        match self.hint {
            Hint::Thinking => self.hint = choice.map_or(Hint::Unasked, Hint::Given),
            _ => self.thought = Some(choice.unwrap_or_else(at_random)),
        }
    }

    pub fn decide(&mut self, seat: usize, choice: usize) {
        if choice < self.step.names.len() {
            self.decisions.push((self.moves.len(), seat));
            self.act(choice);
        }
    }

    fn act(&mut self, choice: usize) {
        let next = self.referee.look(&[&self.moves[..], &[choice]].concat());
        let Some(next) = self.faults.keep(next) else {
            let Step {
                record,
                names,
                mover,
                is_pause,
                ..
            } = &mut self.step;
            if !*is_pause {
                record.actions.push(names[choice].clone());
                record.seats.extend(*mover);
            }
            record.fails = true;
            self.has_failed = true;
            return;
        };
        match next
            .thrower
            .filter(|seat| self.step.is_pause && self.is_person(*seat))
        {
            Some(seat) => self.held = Some((seat, Some(choice), next)),
            None => {
                self.moves.push(choice);
                self.show(next);
            }
        }
    }

    pub fn throw(&mut self) {
        if let Some((_, choice, next)) = self.held.take() {
            self.moves.extend(choice);
            self.show(next);
        }
    }

    /// When the table next does something by itself, if it is to.
    pub fn due(&self, pace: f64, hides_hand: bool) -> Option<Instant> {
        let wait = match self.step.mover? {
            _ if self.room.is_none() || self.has_failed || self.undo.is_some() => return None,
            _ if self.held.is_some() => hides_hand.then_some(BEFORE_THE_CURTAIN)?,
            _ if self.step.is_automatic => BEFORE_A_FORCED_MOVE,
            _ if self.thought.is_some() => BEFORE_A_BOT,
            _ if hides_hand => BEFORE_THE_CURTAIN,
            _ => return None,
        };
        let moving = motion::duration(&self.step.sights[0].phases);
        Some(self.since + Duration::from_millis((moving + wait).into()).mul_f64(pace))
    }

    /// Does what was `due`.
    pub fn go_on(&mut self) {
        match self
            .thought
            .take()
            .or((self.step.is_automatic && self.held.is_none()).then_some(0))
        {
            Some(choice) => self.act(choice),
            None => self.revealed = None,
        }
    }

    /// The one of `seats` who made a choice last.
    pub fn last_to_decide(&self, seats: &[usize]) -> Option<usize> {
        self.decisions
            .iter()
            .rev()
            .map(|(_, seat)| *seat)
            .find(|seat| seats.contains(seat))
    }

    pub fn ask_to_undo(&mut self, by: usize) {
        self.undo = Some(Undo {
            by,
            awaited: self.people().collect(),
        });
        self.agree_to_undo(&[by]);
    }

    pub fn agree_to_undo(&mut self, seats: &[usize]) {
        let Some(undo) = &mut self.undo else { return };
        undo.awaited.retain(|seat| !seats.contains(seat));
        let last = self
            .decisions
            .iter()
            .rposition(|(_, seat)| *seat == undo.by);
        if let Some(last) = last.filter(|_| undo.awaited.is_empty()) {
            let moves = self.moves[..self.decisions[last].0].to_vec();
            self.decisions.truncate(last);
            self.revealed = self.revealed.filter(|seat| *seat == undo.by);
            self.go_to(&moves);
        }
    }

    /// Jumps to where `moves` lead. Only a single step forward is shown as it happens.
    pub fn go_to(&mut self, moves: &[usize]) {
        let step = self.referee.look(moves);
        let Some(mut step) = self.faults.keep(step) else {
            return;
        };
        if moves.len() != self.moves.len() + 1 {
            for sight in step.sights.iter_mut() {
                sight.phases.clear();
            }
        }
        self.moves = moves.into();
        self.show(step);
    }
}
