//! Plays a series of games on all threads.
//!
//! Threads take batches of game numbers from a shared counter. Each game has its own random
//! streams, from the seed and its number, so which thread plays it changes nothing.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::agent::Agent;
use super::bots::Bot;
use super::census::Census;
use super::record::Record;
use super::tally::{Moment, Tally};
use super::worker::{Listener, Worker};
use crate::diag::{Findings, Result};
use crate::game::Game;
use crate::rules::{Engine, Ruleset, Viewable, with_engine};

/// A thread takes more games at a time until they last this long.
const BATCH_TIME: Duration = Duration::from_millis(2);

/// All that decides a game but its number.
#[derive(Clone, Copy)]
pub struct Series<'a> {
    pub game: &'a Game,
    pub ruleset: &'a Ruleset,
    /// One for each seat.
    pub agents: &'a [Agent],
    pub seed: u64,
    /// Whether to audit every position, and note when a player was first stranded.
    pub audits_positions: bool,
}

pub(super) type Sink<'a> = &'a (dyn Fn(&[u8]) -> Result<()> + Sync);

type Progress<'a> = &'a (dyn Fn(u64) + Sync);

/// How a caller follows a long run.
#[derive(Clone, Copy, Default)]
pub struct Watch<'a> {
    /// Ends the run early, with the games played so far.
    pub stop: Option<&'a AtomicBool>,
    /// Hears of each batch of games.
    pub progress: Option<Progress<'a>>,
    /// Hears how far the training of a bot has come, from 0 to 1.
    pub training: Option<&'a (dyn Fn(f32) + Sync)>,
    /// Takes the records, in the order of their games.
    pub records: Option<Sink<'a>>,
}

impl Watch<'_> {
    /// The same, for games that are not to be recorded.
    pub fn unrecorded(self) -> Self {
        Watch {
            records: None,
            ..self
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Relaxed))
    }
}

/// What the threads of one `play` share.
pub(super) struct Shared<'a> {
    pub watch: Watch<'a>,
    next: AtomicU64,
    /// Lowered to a game that fails, so that the first to fail is reported whichever thread meets
    /// one first.
    pub end: AtomicU64,
    queue: Mutex<RecordQueue>,
}

/// Records that wait for earlier games to be written.
struct RecordQueue {
    /// The first game not yet written.
    next: u64,
    /// By its first game, each batch's end and its lines.
    waiting: BTreeMap<u64, (u64, Vec<u8>)>,
}

/// A game's number, and how it failed.
pub(super) type Fault = (u64, Findings);

impl<'a> Series<'a> {
    pub fn new(game: &'a Game, ruleset: &'a Ruleset, agents: &'a [Agent], seed: u64) -> Self {
        Series {
            game,
            ruleset,
            agents,
            seed,
            audits_positions: false,
        }
    }

    /// Plays the games with these numbers.
    pub fn play(&self, games: Range<u64>, watch: Watch) -> Result<Tally> {
        self.play_on_threads(
            games,
            watch,
            (0..rayon::current_num_threads()).map(|_| None).collect(),
        )
    }

    /// `play`, with a thread for each listener. Which of them hears a game is left to chance.
    pub fn play_with_listeners<L: Listener>(
        &self,
        games: Range<u64>,
        watch: Watch,
        listeners: &mut [L],
    ) -> Result<Tally> {
        self.play_on_threads(
            games,
            watch,
            listeners
                .iter_mut()
                .map(|listener| Some(listener as &mut dyn Listener))
                .collect(),
        )
    }

    fn play_on_threads(
        &self,
        games: Range<u64>,
        watch: Watch,
        mut threads: Vec<Option<&mut dyn Listener>>,
    ) -> Result<Tally> {
        let queue = Mutex::new(RecordQueue {
            next: games.start,
            waiting: BTreeMap::new(),
        });
        let shared = Shared {
            watch,
            next: games.start.into(),
            end: games.end.into(),
            queue,
        };
        threads.truncate((games.end - games.start).try_into().unwrap_or(usize::MAX));
        let work = |listener| -> Result<_> {
            with_engine!(self.ruleset, |engine| Ok(
                self.work(engine, listener, &shared)
            ))
        };
        let shares: Vec<_> = threads.into_par_iter().with_max_len(1).map(work).collect();
        let mut all = Tally::new(self.agents.len());
        let mut faults = Vec::new();
        for share in shares {
            match share? {
                Ok(tally) => all.merge(tally),
                Err(fault) => faults.push(fault),
            }
        }
        faults
            .into_iter()
            .min_by_key(|(game, _)| *game)
            .map_or(Ok(all), |(_, findings)| Err(findings))
    }

    /// The record of one game, as far as a step.
    pub fn witness(&self, moment: Moment) -> Result<Record> {
        let engine = &self.ruleset.engine()?;
        let mut worker = Worker::new(self, engine);
        let end = worker.play(moment.game, moment.step, &Watch::default(), None)?;
        Ok(worker.record(moment.game, end.filter(|_| moment.step == u32::MAX)))
    }

    /// Listeners for `play_with_listeners` that follow the pieces of a table script.
    pub fn censuses(&self) -> Result<Vec<Census>> {
        let players = self.agents.len();
        let places = self.ruleset.engine()?.places(players);
        Ok(Census::for_threads(self.game, places, players))
    }

    pub fn bots(&self) -> Vec<Bot> {
        self.agents.iter().map(|agent| agent.bot.clone()).collect()
    }

    pub fn seat_names(&self) -> Result<Vec<String>> {
        let engine = self.ruleset.engine()?;
        let seats = 0..self.agents.len();
        Ok(seats.map(|seat| engine.seat_name(seat)).collect())
    }

    fn work<E: Engine>(
        &self,
        engine: &E,
        mut listener: Option<&mut dyn Listener>,
        shared: &Shared,
    ) -> std::result::Result<Tally, Fault> {
        let mut worker = Worker::new(self, engine);
        let mut size = 1;
        while !shared.watch.is_stopped() {
            let first = shared.next.fetch_add(size, Relaxed);
            let started = Instant::now();
            let batch = first..shared.end.load(Relaxed).min(first + size);
            if batch.is_empty() {
                break;
            }
            let outcome = worker.play_batch(batch.clone(), shared, &mut listener);
            if let Err(fault) = outcome {
                shared.end.fetch_min(fault.0, Relaxed);
                return Err(fault);
            }
            if let Some(progress) = shared.watch.progress {
                progress(batch.end - batch.start);
            }
            size = if started.elapsed() < BATCH_TIME {
                size * 2
            } else {
                size - size / 4
            };
        }
        Ok(worker.tally)
    }
}

impl Shared<'_> {
    pub fn write_in_order(&self, batch: Range<u64>, lines: Vec<u8>, sink: Sink) -> Result<()> {
        let RecordQueue { next, waiting } = &mut *self.queue.lock().expect("no holder panics");
        waiting.insert(batch.start, (batch.end, lines));
        while let Some((end, lines)) = waiting.remove(next) {
            sink(&lines)?;
            *next = end;
        }
        Ok(())
    }
}
