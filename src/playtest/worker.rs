//! One thread's part of a series: it plays games one by one, and counts them.
//!
//! `Worker::play` is the hot loop of every simulation, and is compiled for each engine. Its buffers
//! are kept from game to game.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::agent::{Agent, AgentScratch};
use super::bots::Bot;
use super::learnt::{MEMBERS, member_of};
use super::minutes::Pace;
use super::questions;
use super::record::Record;
use super::runner::{Fault, Series, Shared, Watch};
use super::tally::{Moment, Tally, keep_sooner};
use crate::diag::{Findings, Result};
use crate::rules::{Choice, End, Engine, Event, Match, Rng, Stream, View, Viewer};

/// A fault in a game of more steps than this gets no witness.
const MAX_WITNESS_STEPS: usize = 100_000;
/// What looking for a deadlock is reckoned to cost, where there is none and where there is one.
const PROBE_WORK: [u64; 2] = [2_000, 50_000];

/// How one game ended.
#[derive(Clone, Copy)]
pub struct Ending<'a> {
    pub game: u64,
    pub end: End,
    pub turns: u32,
    /// One for each seat, or none.
    pub scores: &'a [f64],
}

/// Hears all that happens in some of a series' games.
pub trait Listener: Send {
    /// Events about double the cost of a game. Without them, it is not told of `start` or `hear`.
    fn wants_events(&self) -> bool {
        true
    }

    /// A game starts. `table` is the referee's view once the `events` of its start have happened.
    fn start(&mut self, _game: u64, _events: &[Event], _table: &View) {}

    /// What has happened in the step that brought the game to `now`.
    fn hear(&mut self, _now: Moment, _events: &[Event]) {}

    /// Hears which of two or more `actions` a seat's bot has `picked`, and gives the one to take.
    /// `choice` gives each as the referee sees it.
    fn review(
        &mut self,
        _seat: usize,
        _actions: usize,
        picked: usize,
        _choice: &dyn Fn(usize) -> Choice,
    ) -> usize {
        picked
    }

    /// Whether it is to hear of each turn's end, in a game that has scores.
    fn wants_scores(&self) -> bool {
        false
    }

    fn turn_ends(&mut self, _scores: &[f64]) {}

    /// It is not told of a game that is stopped.
    fn end(&mut self, _ending: Ending) {}
}

pub(super) struct Worker<'a, E: Engine> {
    series: &'a Series<'a>,
    engine: &'a E,
    scratch: AgentScratch<E>,
    pub tally: Tally,
    pace: Pace,
    /// The actions of the latest game.
    history: Vec<E::Action>,
    movers: Vec<u8>,
    view: View,
    heading: Record,
}

impl<'a, E: Engine> Worker<'a, E> {
    pub fn new(series: &'a Series<'a>, engine: &'a E) -> Self {
        let heading = Record::heading(
            series.game,
            series.bots().iter().map(Bot::to_string).collect(),
            series.seed,
        );
        Worker {
            series,
            engine,
            scratch: AgentScratch::new(),
            tally: Tally::new(series.agents.len()),
            pace: Pace::of(&series.game.playtest),
            history: Vec::new(),
            movers: Vec::new(),
            view: View::default(),
            heading,
        }
    }

    /// Plays and records a batch, on the engine's fast path if nothing needs the single steps.
    pub fn play_batch(
        &mut self,
        batch: Range<u64>,
        shared: &Shared,
        listener: &mut Option<&mut dyn Listener>,
    ) -> std::result::Result<(), Fault> {
        let Series {
            game,
            agents,
            seed,
            audits_positions: examines,
            ..
        } = *self.series;
        let watch = &shared.watch;
        let turn_limit = game.rules.turn_limit;
        let is_plain = watch.records.is_none()
            && listener.is_none()
            && !examines
            && game.playtest.questions.is_empty()
            && agents.iter().all(Agent::is_plain_random);
        if is_plain
            && self
                .engine
                .play_at_random(seed, batch.clone(), turn_limit, |game| {
                    self.tally.add_summary(game, self.pace)
                })
        {
            return Ok(());
        }
        let mut lines = Vec::new();
        for number in batch
            .clone()
            .take_while(|number| *number < shared.end.load(Relaxed))
        {
            let listener = listener
                .as_mut()
                .map(|listener| &mut **listener as &mut dyn Listener);
            match self.play(number, u32::MAX, watch, listener) {
                Ok(None) => break,
                Ok(end) if watch.records.is_some() => {
                    self.record(number, end).write_line(&mut lines)
                }
                Ok(_) => {}
                Err(findings) => return Err((number, self.with_witness(findings, number))),
            }
        }
        let Some(sink) = watch.records else {
            return Ok(());
        };
        let first = batch.start;
        shared
            .write_in_order(batch, lines, sink)
            .map_err(|findings| (first, findings))
    }

    /// Plays and counts one game. `None` if it was stopped, or reached `last_step`, before its end.
    pub fn play(
        &mut self,
        number: u64,
        last_step: u32,
        watch: &Watch,
        mut listener: Option<&mut dyn Listener>,
    ) -> Result<Option<End>> {
        let Series {
            game,
            agents,
            seed,
            audits_positions: examines,
            ruleset,
        } = *self.series;
        let engine = self.engine;
        self.history.clear();
        self.movers.clear();
        let mut rng = Rng::new(seed, number, Stream::Bots);
        let work_before = engine.work();
        self.scratch.start_game();
        let has_events = listener.as_ref().is_some_and(|one| one.wants_events());
        let start = if has_events {
            Match::start_with_events
        } else {
            Match::start
        };
        let mut current = start(engine, agents.len(), seed, number, game.rules.turn_limit)?;
        if has_events && let Some(listener) = &mut listener {
            engine.waive_secrecy(&mut current.state);
            current.view(Viewer::Referee, &mut self.view)?;
            self.tally.work += self
                .view
                .zones()
                .map(|pieces| 1 + 2 * pieces.len() as u64)
                .sum::<u64>();
            listener.start(number, &current.events, &self.view);
        }
        let mut choices = 0;
        let mut forced = 0;
        let mut last_change = 0;
        let mut turns_reported = 0;
        let end = loop {
            if examines {
                self.note_stranding(&current, number);
            }
            // The setup, or one step, may run through more than one turn.
            if let Some(listener) = &mut listener
                && current.turns > turns_reported
                && listener.wants_scores()
            {
                if let Some(scores) = engine.scores(&current.state)? {
                    for _ in turns_reported..current.turns {
                        listener.turn_ends(&scores[..scores.len().min(agents.len())])
                    }
                }
                turns_reported = current.turns;
            }
            match current.end {
                Some(end) => break end,
                None if current.steps == last_step || watch.is_stopped() => return Ok(None),
                None if examines => current.audit()?,
                None => {}
            }
            let agent = &agents[current.mover];
            let mut index = self.scratch.choose(agent, &current, &mut rng)?;
            if let Some(listener) = &mut listener
                && current.actions.len() > 1
            {
                let choice = |index: usize| {
                    engine.choice(&current.state, &current.actions[index], Viewer::Referee)
                };
                index = listener.review(current.mover, current.actions.len(), index, &choice);
            }
            if !current.is_pause() {
                choices += current.actions.len() as u64;
                forced += u64::from(current.actions.len() == 1);
                self.history.push(current.actions[index].clone());
                self.movers.push(current.mover as u8);
            }
            current.act(index)?;
            if has_events && let Some(listener) = &mut listener {
                listener.hear(
                    Moment {
                        step: current.steps,
                        game: number,
                    },
                    &current.events,
                );
                if current
                    .events
                    .iter()
                    .any(|event| matches!(event, Event::Moved { .. } | Event::Scored { .. }))
                {
                    last_change = current.steps;
                }
            }
        };
        if let Some(listener) = listener {
            listener.end(Ending {
                game: number,
                end,
                turns: current.turns,
                scores: &engine.scores(&current.state)?.unwrap_or_default(),
            });
        }
        let asked = self.history.len() as u64;
        self.tally.add_steps(asked, choices, forced);
        if end != End::Unfinished {
            self.tally
                .durations
                .add_game(self.pace, current.turns, asked - forced);
        }
        // Two more rounds show that nothing moves any more.
        let stuck_at = Moment {
            step: last_change + 2 * agents.len() as u32,
            game: number,
        };
        self.count(&current, end, stuck_at)?;
        if !game.sides.names.is_empty() {
            self.tally.add_sides(&game.sides, number, end);
        }
        if agents.iter().any(Agent::has_members) {
            self.tally.members.resize(MEMBERS, Tally::new(agents.len()));
            let own = &mut self.tally.members[member_of(number)];
            own.add_game(end, current.turns);
            if end != End::Unfinished {
                own.durations
                    .add_game(self.pace, current.turns, asked - forced);
            }
            if !game.sides.names.is_empty() {
                own.add_sides(&game.sides, number, end);
            }
        }
        if !game.playtest.questions.is_empty() && end != End::Unfinished {
            current.view(Viewer::Referee, &mut self.view)?;
            questions::add_game(&mut self.tally.answers, game, &self.view);
        }
        // An audit tries a script's step over again, from a copy.
        let is_audited = examines && engine.game_type().audit_repeats_step;
        let steps = u64::from(current.steps) * if is_audited { 3 } else { 1 }
            + self.scratch.lookahead_steps();
        self.tally.work += ruleset
            .game_type()
            .work(steps, engine.work().saturating_sub(work_before))
            + self.scratch.inference_work();
        Ok(Some(end))
    }

    /// Adds a game that has ended to the tally. `stuck_at` is where to cut its witness, if it is
    /// deadlocked.
    fn count(&mut self, current: &Match<E>, end: End, stuck_at: Moment) -> Result<()> {
        let engine = self.engine;
        let tally = &mut self.tally;
        // Comparing the words' addresses counts a run of one kind at a stroke.
        for run in self
            .history
            .chunk_by(|a, b| std::ptr::eq(engine.kind(a), engine.kind(b)))
        {
            tally.add_kind(engine.kind(&run[0]), run.len() as u64);
        }
        tally.add_game(end, current.turns);
        if let Some(scores) = engine.scores(&current.state)? {
            tally.add_scores(&scores);
        }
        tally.has_multi_step_turns = engine.game_type().has_multi_step_turns;
        tally.detects_stranding = engine.game_type().detects_stranding;
        tally.stranded += u64::from(current.stranded().next().is_some());
        let is_deadlocked = current.is_deadlocked();
        if tally.has_multi_step_turns && end == End::Unfinished {
            tally.work += PROBE_WORK[usize::from(is_deadlocked)];
        }
        if is_deadlocked {
            tally.deadlocked += 1;
            if tally.has_multi_step_turns && self.series.audits_positions {
                keep_sooner(&mut tally.first_deadlock, Some(stuck_at));
            }
        }
        Ok(())
    }

    fn note_stranding(&mut self, current: &Match<E>, game: u64) {
        let now = Moment {
            step: current.steps,
            game,
        };
        let is_sooner = |known: Option<Moment>| known.is_none_or(|known| now < known);
        if is_sooner(self.tally.first_stranded) && current.stranded().next().is_some() {
            keep_sooner(&mut self.tally.first_stranded, Some(now));
        }
        if is_sooner(self.tally.first_deadlock) && current.nobody_can_win() {
            keep_sooner(&mut self.tally.first_deadlock, Some(now));
        }
    }

    /// The record of the latest game.
    pub fn record(&self, number: u64, end: Option<End>) -> Record {
        let actions = self
            .history
            .iter()
            .map(|action| self.engine.name(action))
            .collect();
        let seats = self.movers.iter().map(|seat| usize::from(*seat)).collect();
        Record {
            number,
            actions,
            seats,
            result: end.map(Into::into),
            ..self.heading.clone()
        }
    }

    fn with_witness(&self, findings: Findings, number: u64) -> Findings {
        if self.history.len() > MAX_WITNESS_STEPS {
            return findings;
        }
        let witness = Record {
            fails: true,
            ..self.record(number, None)
        }
        .to_json();
        findings
            .into_iter()
            .map(|finding| finding.witness(witness.clone()))
            .collect()
    }
}
