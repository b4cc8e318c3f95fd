//! The game master: one game among people and bots, with no input or output.
//!
//! Like the `Master` of boardgame.io, it holds the one true state of a game, and the front ends
//! only pass it moves and show what it tells them. It takes the moves, asks the bots, gives hints,
//! takes moves back, keeps a log for each viewer, and writes the record.
//!
//! A seed and the index of each step's action fix a position. So going back is done by starting
//! the match again and replaying the steps that remain, and a record is all that resuming needs.

mod history;
mod occupant;
mod resume;
mod secrecy;
mod selection;
#[cfg(test)]
mod tests;

pub use history::{History, UndoRequest};
pub use occupant::{HUMAN, Occupant, people};
pub use resume::SavedGame;
pub use secrecy::{Hotseat, ViewerLog, shared_screen_viewer};

use crate::diag::Result;
use crate::game::Game;
use crate::playtest::{Agent, AgentScratch, Bot, Record};
use crate::rules::{AnyEngine, Event, Match, Place, Rng, Stream, Viewer, Wording};
use selection::OpenChoices;

/// A match of any game.
pub type AnyMatch<'e> = Match<'e, AnyEngine<'e>>;

/// What a front end may choose about how a game is run.
#[derive(Clone, Copy, Default)]
pub struct MasterOptions {
    pub bot_seeding: BotSeeding,
    /// Whether the logs tell each event of the setup, or only what the rules say aloud in it.
    pub narrates_setup: bool,
    /// Rules with hidden information but no zones cannot say whether an action's name gives a
    /// secret away. With this, only the chooser is told the name.
    pub hides_action_names: bool,
}

/// Where the bots' random numbers come from. Either way, the seed fixes their moves.
#[derive(Clone, Copy, Default)]
pub enum BotSeeding {
    /// One stream for the whole game, as in `simulate`.
    #[default]
    PerGame,
    /// A new stream at each step, so that a second master on another thread can think for this one.
    PerStep,
}

pub struct GameMaster<'e> {
    current: AnyMatch<'e>,
    seats: Vec<Occupant>,
    options: MasterOptions,
    wording: Wording,
    places: Vec<Place>,
    history: History,
    open: OpenChoices,
    record: Record,
    /// For the referee, the table, and each person, in that order.
    logs: Vec<ViewerLog>,
    scratch: AgentScratch<AnyEngine<'e>>,
    bot_rng: Rng,
}

impl<'e> GameMaster<'e> {
    /// Deals the game that `heading` describes. Any moves in `heading` are ignored.
    pub fn new(
        engine: &'e AnyEngine<'e>,
        game: &Game,
        seats: Vec<Occupant>,
        heading: Record,
        options: MasterOptions,
    ) -> Result<Self> {
        let viewers = [Viewer::Referee, Viewer::Table]
            .into_iter()
            .chain(people(&seats).map(Viewer::Seat));
        let current = deal(engine, &heading, game.rules.turn_limit)?;
        let mut master = GameMaster {
            places: current.places(),
            open: OpenChoices::default(),
            current,
            options,
            wording: Wording::new(game),
            history: History::default(),
            logs: viewers.map(ViewerLog::new).collect(),
            scratch: AgentScratch::new(),
            bot_rng: Rng::new(heading.seed, heading.number, Stream::Bots),
            record: heading,
            seats,
        };
        master.note_setup();
        Ok(master)
    }

    pub fn current(&self) -> &AnyMatch<'e> {
        &self.current
    }

    pub fn wording(&self) -> &Wording {
        &self.wording
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// The game so far. It replays at any moment.
    pub fn record(&self) -> &Record {
        &self.record
    }

    pub fn logs(&self) -> &[ViewerLog] {
        &self.logs
    }

    /// Whether the game has ended, or can never end.
    pub fn is_over(&self) -> bool {
        self.current.end.is_some() || self.current.is_deadlocked()
    }

    /// Whether the next step is a person's choice, and not a bot's or a forced one.
    pub fn awaits_person(&self) -> bool {
        self.seats[self.current.mover] == Occupant::Human && !self.current.is_automatic()
    }

    /// Takes one of the match's actions. If the rules fail, the record ends with the action that
    /// made them fail, and only `undo` or `go_to` gives a position again.
    pub fn act(&mut self, index: usize) -> Result<()> {
        let choice_start = self.history.steps().len() - self.open.tick_count();
        if self.awaits_person() && !self.history.has_decision_since(choice_start) {
            self.history
                .add_decision(self.current.mover, self.bot_rng.clone());
        }
        self.apply(index)?;
        self.history.add_step(index);
        let lookers = secrecy::seats_that_learn(&self.current, &self.places);
        self.history.add_look(lookers);
        Ok(())
    }

    /// Notes that the rules failed in this position, which must not be played on.
    pub fn mark_failed(&mut self) {
        self.record.fails = true;
        self.record.result = None;
        self.record.paused_at = None;
    }

    /// The action that `agent` chooses for the mover. An error is a fault in a position that the
    /// bot only imagined, so the game can go on with a `random_move`.
    pub fn bot_move(&mut self, agent: &Agent) -> Result<usize> {
        self.seed_bots();
        self.scratch.choose(agent, &self.current, &mut self.bot_rng)
    }

    pub fn random_move(&mut self) -> usize {
        self.seed_bots();
        self.bot_rng.below(self.current.actions.len())
    }

    /// The action that `mcts` would choose. Asking does not change what the bots do.
    pub fn hint(&mut self) -> Result<usize> {
        let mut rng = match self.options.bot_seeding {
            BotSeeding::PerGame => Rng::new(0, self.current.turns.into(), Stream::Bots),
            BotSeeding::PerStep => self.step_rng(),
        };
        self.scratch
            .choose(&Agent::DEFAULT_MCTS, &self.current, &mut rng)
    }

    /// Takes back the latest choice of `seat`, if it has made one, and all that followed. The same
    /// choice then meets the same luck and the same answers.
    pub fn undo(&mut self, seat: usize) -> Result<()> {
        let Some(bot_rng) = self.history.take_back(seat) else {
            return Ok(());
        };
        self.bot_rng = bot_rng;
        self.rebuild()
    }

    /// Moves to the position that `steps` lead to, whether it lies ahead or behind.
    pub fn go_to(&mut self, steps: &[usize]) -> Result<()> {
        let pairs = self.history.steps().iter().zip(steps);
        let shared = pairs.take_while(|(old, new)| old == new).count();
        if shared < self.history.steps().len() || self.record.fails {
            self.history.truncate(shared);
            self.rebuild()?;
        }
        for &index in &steps[shared..] {
            self.act(index)?;
        }
        Ok(())
    }

    /// Takes the `steps` of a saved game. The bots, which are `None` at people's seats, choose
    /// again on the way, so that their stream stands where it would had the game never stopped.
    /// `mcts` is left out, since that would take as long as it did the first time.
    pub fn catch_up(&mut self, steps: &[usize], agents: &[Option<Agent>]) -> Result<()> {
        for &index in steps {
            if let Some(agent) = &agents[self.current.mover]
                && !matches!(agent.bot, Bot::Mcts(_))
                && self.bot_move(agent).is_err()
            {
                self.random_move();
            }
            self.act(index)?;
        }
        Ok(())
    }

    fn seed_bots(&mut self) {
        if let BotSeeding::PerStep = self.options.bot_seeding {
            self.bot_rng = self.step_rng();
        }
    }

    fn step_rng(&self) -> Rng {
        let seed = self.record.seed.wrapping_add(self.current.steps.into());
        Rng::new(seed, self.record.number, Stream::Bots)
    }

    /// Deals again, and replays the history.
    fn rebuild(&mut self) -> Result<()> {
        self.current = deal(self.current.engine, &self.record, self.current.turn_limit)?;
        self.note_setup();
        for index in self.history.steps().to_vec() {
            self.apply(index)?;
        }
        Ok(())
    }

    /// Takes a step in the match, the record and the logs, but not in the history.
    fn apply(&mut self, index: usize) -> Result<()> {
        self.record.add(&self.current, index);
        self.open.before_step(&self.current, index);
        if let Err(faults) = self.current.act(index) {
            self.open = OpenChoices::default();
            self.mark_failed();
            return Err(faults);
        }
        self.open.after_step(&self.current);
        self.note_step();
        Ok(())
    }

    /// Starts the record and the logs afresh, for a match that has just been dealt.
    fn note_setup(&mut self) {
        self.open = OpenChoices::default();
        self.record.actions.clear();
        self.record.seats.clear();
        self.record.fails = false;
        for log in &mut self.logs {
            *log = ViewerLog::new(log.viewer);
        }
        if !self.options.narrates_setup {
            let mut is_setup = true;
            self.current.events.retain(|event| {
                is_setup &= !matches!(event, Event::Turn(_));
                !is_setup || matches!(event, Event::Said(_))
            });
        }
        self.note_step();
    }

    fn note_step(&mut self) {
        let current = &self.current;
        self.record.result = current.end.map(Into::into);
        self.record.paused_at = current.is_pause().then_some(current.steps);
        for log in &mut self.logs {
            let lines = secrecy::narrate(current, log.viewer, self.options.hides_action_names);
            log.add_step(lines.iter().map(|line| self.wording.line(line)));
        }
    }
}

fn deal<'e>(engine: &'e AnyEngine<'e>, heading: &Record, turn_limit: u32) -> Result<AnyMatch<'e>> {
    Match::start_with_events(
        engine,
        heading.players,
        heading.seed,
        heading.number,
        turn_limit,
    )
}
