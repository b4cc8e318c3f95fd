//! Plays a series of games on all threads. Each game has its own random streams, so who plays it changes nothing.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::bots::{Bot, Scratch};
use super::record::Record;
use super::tally::{Moment, Tally, keep_sooner};
use crate::diag::{Findings, Result};
use crate::game::Game;
use crate::rules::{End, Engine, Match, Rng, Ruleset, Stream, with_engine};

/// A thread takes more games at a time until they last this long.
const BATCH_TIME: Duration = Duration::from_millis(2);
const LONGEST_WITNESS: usize = 100_000;

#[derive(Clone, Copy)]
pub struct Series<'a> {
    pub game: &'a Game,
    pub ruleset: &'a Ruleset,
    /// One for each seat.
    pub bots: &'a [Bot],
    pub seed: u64,
    /// Whether to audit every position, and note when a player was first stranded.
    pub examines: bool,
}

type Sink<'a> = &'a (dyn Fn(&[u8]) -> Result<()> + Sync);

type Progress<'a> = &'a (dyn Fn(u64) + Sync);

/// How a caller follows a long run.
#[derive(Clone, Copy, Default)]
pub struct Watch<'a> {
    /// Ends the run early, with the games played so far.
    pub stop: Option<&'a AtomicBool>,
    /// Hears of each batch of games.
    pub progress: Option<Progress<'a>>,
    /// Takes the records, in the order of their games.
    pub records: Option<Sink<'a>>,
}

impl Watch<'_> {
    pub fn is_stopped(&self) -> bool {
        self.stop.is_some_and(|stop| stop.load(Relaxed))
    }
}

struct Shared<'a> {
    watch: Watch<'a>,
    next: AtomicU64,
    /// Lowered to a game that fails, so that the first to fail is reported whichever thread meets one first.
    end: AtomicU64,
    queue: Mutex<Queue>,
}

/// Records that wait for earlier games to be written.
struct Queue {
    /// The first game not yet written.
    next: u64,
    /// By its first game, each batch's end and its lines.
    waiting: BTreeMap<u64, (u64, Vec<u8>)>,
}

type Fault = (u64, Findings);

impl Series<'_> {
    pub fn play(&self, games: Range<u64>, watch: Watch) -> Result<Tally> {
        let queue = Mutex::new(Queue { next: games.start, waiting: BTreeMap::new() });
        let shared = Shared { watch, next: games.start.into(), end: games.end.into(), queue };
        let work = |_| -> Result<_> { with_engine!(self.ruleset, |engine| Ok(self.work(engine, &shared))) };
        let threads = (rayon::current_num_threads() as u64).min(games.end - games.start);
        let shares: Vec<_> = (0..threads).into_par_iter().map(work).collect();
        let (mut all, mut faults) = (Tally::new(self.bots.len()), Vec::new());
        for share in shares {
            match share? {
                Ok(tally) => all.merge(tally),
                Err(fault) => faults.push(fault),
            }
        }
        faults.into_iter().min_by_key(|(game, _)| *game).map_or(Ok(all), |(_, findings)| Err(findings))
    }

    /// The record of one game, as far as a turn.
    pub fn witness(&self, moment: Moment) -> Result<Record> {
        with_engine!(self.ruleset, |engine| {
            let mut player = Player::new(self, engine);
            player.play(moment.game, moment.turn, &Watch::default())?;
            Ok(player.record(moment.game, None))
        })
    }

    pub fn seat_names(&self) -> Result<Vec<String>> {
        with_engine!(self.ruleset, |engine| Ok((0..self.bots.len()).map(|seat| engine.seat_name(seat)).collect()))
    }

    fn work<E: Engine>(&self, engine: &E, shared: &Shared) -> std::result::Result<Tally, Fault> {
        let (mut player, mut size) = (Player::new(self, engine), 1);
        while !shared.watch.is_stopped() {
            let (first, started) = (shared.next.fetch_add(size, Relaxed), Instant::now());
            let batch = first..shared.end.load(Relaxed).min(first + size);
            if batch.is_empty() {
                break;
            }
            let outcome = player.play_batch(batch.clone(), shared);
            outcome.inspect_err(|(game, _)| _ = shared.end.fetch_min(*game, Relaxed))?;
            shared.watch.progress.inspect(|progress| progress(batch.end - batch.start));
            size = if started.elapsed() < BATCH_TIME { size * 2 } else { size - size / 4 };
        }
        Ok(player.tally)
    }
}

impl Shared<'_> {
    fn write_in_order(&self, batch: Range<u64>, lines: Vec<u8>, sink: Sink) -> Result<()> {
        let Queue { next, waiting } = &mut *self.queue.lock().expect("no holder panics");
        waiting.insert(batch.start, (batch.end, lines));
        while let Some((end, lines)) = waiting.remove(next) {
            sink(&lines)?;
            *next = end;
        }
        Ok(())
    }
}

/// One thread's part of a series.
struct Player<'a, E: Engine> {
    series: &'a Series<'a>,
    engine: &'a E,
    scratch: Scratch<E>,
    tally: Tally,
    /// The actions of the latest game.
    history: Vec<E::Action>,
    heading: Record,
}

impl<'a, E: Engine> Player<'a, E> {
    fn new(series: &'a Series<'a>, engine: &'a E) -> Self {
        let heading = Record::heading(series.game, series.bots.iter().map(Bot::to_string).collect(), series.seed);
        Player {
            series,
            engine,
            scratch: Scratch::new(),
            tally: Tally::new(series.bots.len()),
            history: Vec::new(),
            heading,
        }
    }

    fn play_batch(&mut self, batch: Range<u64>, shared: &Shared) -> std::result::Result<(), Fault> {
        let (Series { game, bots, seed, examines, .. }, watch) = (*self.series, &shared.watch);
        let turn_limit = game.rules.turn_limit;
        let is_plain = watch.records.is_none() && !examines && bots.iter().all(|bot| *bot == Bot::Random);
        if is_plain && self.engine.play_at_random(seed, batch.clone(), turn_limit, |game| self.tally.add_summary(game))
        {
            return Ok(());
        }
        let mut lines = Vec::new();
        for number in batch.clone().take_while(|number| *number < shared.end.load(Relaxed)) {
            match self.play(number, u32::MAX, watch) {
                Ok(None) => break,
                Ok(end) if watch.records.is_some() => self.record(number, end).write_line(&mut lines),
                Ok(_) => {}
                Err(findings) => return Err((number, self.with_witness(findings, number))),
            }
        }
        let written = watch.records.map_or(Ok(()), |sink| shared.write_in_order(batch.clone(), lines, sink));
        written.map_err(|findings| (batch.start, findings))
    }

    /// Plays and counts one game. `None` if it was stopped, or reached `last_turn`, before its end.
    fn play(&mut self, number: u64, last_turn: u32, watch: &Watch) -> Result<Option<End>> {
        let Series { game, bots, seed, examines, .. } = *self.series;
        self.history.clear();
        let mut rng = Rng::new(seed, number, Stream::Bots);
        let mut current = Match::start(self.engine, bots.len(), seed, number, game.rules.turn_limit)?;
        let (mut choices, mut forced) = (0, 0);
        let end = loop {
            if examines {
                self.note_stranding(&current, number);
            }
            match current.end {
                Some(end) => break end,
                None if current.turns == last_turn || watch.is_stopped() => return Ok(None),
                None if examines => current.audit()?,
                None => {}
            }
            let index = self.scratch.choose(bots[current.mover], &current, &mut rng)?;
            choices += current.actions.len() as u64;
            forced += u64::from(current.actions.len() == 1);
            self.history.push(current.actions[index].clone());
            current.act(index)?;
        };
        // Comparing the words' addresses counts a run of one kind at a stroke.
        for run in self.history.chunk_by(|a, b| std::ptr::eq(self.engine.kind(a), self.engine.kind(b))) {
            self.tally.add_kind(self.engine.kind(&run[0]), run.len() as u64);
        }
        self.tally.add_game(end, current.turns, choices, forced);
        self.tally.stranded += u64::from(current.stranded().next().is_some());
        self.tally.deadlocked += u64::from(current.is_deadlocked());
        Ok(Some(end))
    }

    fn note_stranding(&mut self, current: &Match<E>, game: u64) {
        let now = Moment { turn: current.turns, game };
        let is_sooner = |known: Option<Moment>| known.is_none_or(|known| now < known);
        if is_sooner(self.tally.first_stranded) && current.stranded().next().is_some() {
            keep_sooner(&mut self.tally.first_stranded, Some(now));
        }
        if is_sooner(self.tally.first_deadlock) && current.is_deadlocked() {
            keep_sooner(&mut self.tally.first_deadlock, Some(now));
        }
    }

    fn record(&self, number: u64, end: Option<End>) -> Record {
        let actions = self.history.iter().map(|action| self.engine.name(action)).collect();
        Record { number, actions, result: end.map(Into::into), ..self.heading.clone() }
    }

    fn with_witness(&self, findings: Findings, number: u64) -> Findings {
        if self.history.len() > LONGEST_WITNESS {
            return findings;
        }
        let witness = Record { fails: true, ..self.record(number, None) }.to_json();
        findings.into_iter().map(|finding| finding.witness(witness.clone())).collect()
    }
}
