//! One game at the table, as it is staged for people to watch.
//!
//! The `GameMaster` runs the game. This adds what only a browser needs: it paces the bots' moves,
//! holds a throw back until its player taps, and keeps the state of a hint and of an undo request.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use super::command::Message;
use super::edition::Edition;
use super::motion;
use super::peeks::Peeks;
use super::step::Step;
use super::worker::MasterThread;
use crate::diag::{Findings, Result};
use crate::master::{GameMaster, Occupant, SavedGame, UndoRequest, people};
use crate::playtest::Bot;
use crate::rules::{ChoiceStep, Seen, Viewer};

/// Waits, in milliseconds after the pieces have come to rest, at the usual pace.
const BOT_DELAY: u32 = 650;
const FORCED_MOVE_DELAY: u32 = 450;
/// Before each further step of a bot's selection, which is one move to those who watch.
const TICK_DELAY: u32 = 0;
const CURTAIN_DELAY: u32 = 900;

pub struct TableGame {
    /// The files as they were at the deal, which this game keeps playing by.
    pub dealt: Arc<Edition>,
    pub seats: Vec<Occupant>,
    /// The step on show.
    pub step: Step,
    /// Identifies the step on show. No other step of this table has had this number.
    pub position: u64,
    /// The position before the first, which identifies this game.
    pub deal: u64,
    /// The person whose hand the shared screen shows.
    pub revealed: Option<usize>,
    pub hint: Hint,
    pub undo: Option<UndoRequest>,
    /// The latest undo, until a person makes another choice.
    pub taken_back: Option<TakenBack>,
    pub peeks: Peeks,
    /// Face-down zones that have been chosen from, and so stay spread out.
    pub spread: BTreeSet<usize>,
    /// Whether the rules failed in the game itself.
    pub has_failed: bool,
    /// For the terminal.
    pub faults: Findings,
    /// The next step, held back until this person throws the die that it begins with.
    held: Option<(usize, Step)>,
    /// What the bot to move has chosen, until it is time to play it.
    bot_choice: Option<usize>,
    shown_at: Instant,
    referee: MasterThread,
    thinker: MasterThread,
    /// `None` in a replay, where nobody plays.
    room: Option<Sender<Message>>,
}

#[derive(Clone, Copy)]
pub struct TakenBack {
    pub by: usize,
    /// Whether that seat has seen something that is now hidden again.
    pub gave_a_look: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Hint {
    Unasked,
    Thinking,
    Given(usize),
}

impl TableGame {
    /// Deals, and takes the steps that `start` already has. `position` is the table's last.
    pub fn new(
        dealt: Arc<Edition>,
        start: SavedGame,
        position: u64,
        room: Option<Sender<Message>>,
    ) -> Result<TableGame> {
        let SavedGame {
            record,
            seats,
            steps,
        } = start;
        let referee = MasterThread::spawn(dealt.clone(), seats.clone(), record.clone())?;
        let thinker = MasterThread::spawn(dealt.clone(), seats.clone(), record)?;
        let is_resumed = !steps.is_empty();
        let first = step_after(&referee, move |master| master.go_to(&steps))?;
        let mut game = TableGame {
            step: first.clone(),
            deal: position,
            revealed: None,
            hint: Hint::Unasked,
            undo: None,
            taken_back: None,
            peeks: Peeks::default(),
            spread: BTreeSet::new(),
            has_failed: false,
            faults: Findings::default(),
            held: None,
            bot_choice: None,
            shown_at: Instant::now(),
            dealt,
            seats,
            position,
            referee,
            thinker,
            room,
        };
        if game.room.is_some() {
            game.train_bots();
        }
        if is_resumed {
            game.show(first.without_motion());
        } else if let Some(seat) = game.person_to_throw(&first)
            && let Some(before) = first.before_the_throw()
        {
            game.show(before);
            game.held = Some((seat, first));
        } else {
            game.show(first);
        }
        Ok(game)
    }

    pub fn is_person(&self, seat: usize) -> bool {
        self.seats.get(seat) == Some(&Occupant::Human)
    }

    pub fn people(&self) -> impl Iterator<Item = usize> {
        people(&self.seats)
    }

    pub fn is_over(&self) -> bool {
        self.step.mover.is_none() || self.has_failed
    }

    /// The person whose choice the table waits for.
    pub fn asked(&self) -> Option<usize> {
        if self.step.is_automatic || self.has_failed || self.undo.is_some() {
            return None;
        }
        self.step.mover.filter(|&seat| self.is_person(seat))
    }

    /// The person whose throw the table waits for.
    pub fn thrower(&self) -> Option<usize> {
        self.held.as_ref().map(|(seat, _)| *seat)
    }

    fn person_to_throw(&self, step: &Step) -> Option<usize> {
        step.thrower.filter(|&seat| self.is_person(seat))
    }

    /// Puts `step` on show, and sets its bot thinking.
    fn show(&mut self, step: Step) {
        let is_face_down = |zone: &&usize| step.places[**zone].seen == Seen::Nobody;
        self.spread.extend(step.spread.iter().filter(is_face_down));
        self.peeks.follow(&step);
        self.step = step;
        self.position += 1;
        self.shown_at = Instant::now();
        self.held = None;
        self.hint = Hint::Unasked;
        self.undo = None;
        self.bot_choice = None;
        self.has_failed = false;
        if !self.step.is_automatic
            && let Some(mover) = self.step.mover
            && let Occupant::Bot(bot) = self.seats[mover].clone()
        {
            let edition = self.dealt.clone();
            self.think(move |master| {
                let agent = edition.agent(&bot, master.record())?;
                master.bot_move(&agent)
            });
        }
    }

    /// Trains the bots while the people look at their cards.
    fn train_bots(&self) {
        let edition = self.dealt.clone();
        let bots = self.seats.iter().filter_map(Occupant::bot);
        let bots: Vec<Bot> = bots.cloned().collect();
        let train = move |master: &mut GameMaster| {
            for bot in &bots {
                // A failure shows again when the bot is to move.
                let _ = edition.agent(bot, master.record());
            }
            Ok(())
        };
        self.thinker.post(train, drop);
    }

    /// Has the thinker choose in the position on show. The room hands the result to `take_choice`.
    fn think(&self, choose: impl FnOnce(&mut GameMaster) -> Result<usize> + Send + 'static) {
        let Some(room) = self.room.clone() else {
            return;
        };
        let position = self.position;
        let steps = self.step.history.steps().to_vec();
        let work = move |master: &mut GameMaster| {
            master.go_to(&steps)?;
            choose(master)
        };
        self.thinker.post(work, move |choice| {
            // The table may have closed.
            let _ = room.send(Message::Chosen { position, choice });
        });
    }

    pub fn ask_for_hint(&mut self) {
        if self.hint == Hint::Unasked {
            self.hint = Hint::Thinking;
            self.think(|master| master.hint());
        }
    }

    /// Takes a hint, or a bot's move. A bot that has failed in its look-ahead plays at random.
    pub fn take_choice(&mut self, choice: Result<usize>) {
        let choice = self.faults.keep(choice);
        if self.hint == Hint::Thinking {
            self.hint = choice.map_or(Hint::Unasked, Hint::Given);
            return;
        }
        let at_random = || self.referee.call(|master| Ok(master.random_move())).ok();
        self.bot_choice = choice.or_else(at_random);
    }

    /// Plays the mover's `choice`, if it has such an action.
    pub fn act(&mut self, choice: usize) {
        if choice >= self.step.action_count {
            return;
        }
        if let Some(seat) = self.asked() {
            self.taken_back = None;
            // What is being picked from stays up until the selection is confirmed.
            let chosen = self.step.view(Viewer::Seat(seat)).choices.get(choice);
            if chosen.is_none_or(|choice| choice.step != ChoiceStep::Tick) {
                self.peeks.dismiss_for_choice(seat);
            }
        }
        let next = step_after(&self.referee, move |master| master.act(choice));
        let Some(next) = self.faults.keep(next) else {
            self.note_failure();
            return;
        };
        match self.person_to_throw(&next) {
            Some(seat) if self.step.is_pause => self.held = Some((seat, next)),
            _ => self.show(next),
        }
    }

    /// Takes one tick out of the mover's selection.
    pub fn untick(&mut self, tick: usize) {
        if !self.step.is_selecting {
            return;
        }
        let step = step_after(&self.referee, move |master| master.untick(tick));
        match self.faults.keep(step) {
            Some(step) => self.show(step.without_motion()),
            None => self.note_failure(),
        }
    }

    /// The last good position stays on show. The move that failed is recorded, and can be undone.
    fn note_failure(&mut self) {
        self.has_failed = true;
        let read =
            |master: &mut GameMaster| Ok((master.record().clone(), master.history().clone()));
        if let Ok((record, history)) = self.referee.call(read) {
            self.step.record = record;
            self.step.history = history;
        }
    }

    pub fn throw(&mut self) {
        if let Some((_, next)) = self.held.take() {
            self.show(next);
        }
    }

    /// When the table next does something by itself, if it is to: a move that no person chooses,
    /// or, with `must_hide_hand`, dropping the curtain.
    pub fn next_due(&self, pace: f64, must_hide_hand: bool) -> Option<Instant> {
        if self.is_over() || self.room.is_none() || self.undo.is_some() {
            return None;
        }
        let is_forced = self.step.is_automatic && self.held.is_none();
        let delay = if must_hide_hand {
            CURTAIN_DELAY
        } else if !is_forced && self.bot_choice.is_none() {
            return None;
        } else if self.step.is_selecting {
            TICK_DELAY
        } else if is_forced {
            FORCED_MOVE_DELAY
        } else {
            BOT_DELAY
        };
        let animation = motion::duration(&self.step.views[0].phases);
        Some(self.shown_at + Duration::from_millis((animation + delay).into()).mul_f64(pace))
    }

    /// Takes the move that `next_due` gave the time for.
    pub fn advance(&mut self) {
        if let Some(choice) = self.bot_choice.take() {
            self.act(choice);
        } else if self.step.is_automatic && self.held.is_none() {
            self.act(0);
        }
    }

    /// Asks to take back the latest choice that one of `seats` made.
    pub fn request_undo(&mut self, seats: &[usize]) {
        if let Some(seat) = self.step.history.last_to_decide(seats) {
            self.undo = Some(UndoRequest::new(seat, self.people()));
            self.undo_if_granted();
        }
    }

    pub fn agree_to_undo(&mut self, seats: &[usize]) {
        if let Some(request) = &mut self.undo {
            request.agree(seats);
            self.undo_if_granted();
        }
    }

    fn undo_if_granted(&mut self) {
        let Some(request) = self.undo.take_if(|request| request.is_granted()) else {
            return;
        };
        let seat = request.by;
        if self.revealed != Some(seat) {
            self.revealed = None;
        }
        self.taken_back = Some(TakenBack {
            by: seat,
            gave_a_look: self.step.history.would_undo_give_a_look(seat),
        });
        self.peeks = Peeks::default();
        let step = step_after(&self.referee, move |master| master.undo(seat));
        match self.faults.keep(step) {
            Some(step) => self.show(step.without_motion()),
            None => self.note_failure(),
        }
    }

    /// Jumps to where `steps` lead. Only a single step forward is animated.
    pub fn seek(&mut self, steps: Vec<usize>) {
        let is_next = steps.len() == self.step.history.steps().len() + 1;
        let step = step_after(&self.referee, move |master| master.go_to(&steps));
        if let Some(step) = self.faults.keep(step) {
            self.show(if is_next { step } else { step.without_motion() });
        }
    }
}

/// Makes a `change` to the referee's game, and returns the step that it leads to.
fn step_after(
    referee: &MasterThread,
    change: impl FnOnce(&mut GameMaster) -> Result<()> + Send + 'static,
) -> Result<Step> {
    referee.call(|master| {
        change(master)?;
        Step::of(master)
    })
}
