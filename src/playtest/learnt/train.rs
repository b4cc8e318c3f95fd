//! The training loop: rounds of self-play on worker threads, with one optimiser step after each.
//!
//! A round is cut into the same batches however many threads play them, and their gradients are
//! added in order, so the number of threads does not change the network.

use std::ops::Range;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, OnceLock, RwLock};
use std::thread::Scope;

use super::network::{Gradient, Moments, Network, Optimiser};
use super::position::Encoder;
use super::self_play::{Batch, Hyperparameters, SeatResult, SelfPlay};
use super::{Policy, encoder};
use crate::diag::{Finding, Result};
use crate::game::Game;
use crate::playtest::runner::Watch;
use crate::rules::Ruleset;

const BATCHES_PER_ROUND: u64 = 4;
const DECISIONS_PER_BATCH: u64 = 128;
/// Few or short games are spread over this many rounds, since each round is one optimiser step.
const MIN_ROUNDS: u64 = 1000;
/// Random games come first, to find the scales of the game's numbers.
const WARM_UP_GAMES: u64 = 64;
const WARM_UP_DECISIONS: u64 = 2000;
/// By default training ends at this much work or this many games. The work is divided by the
/// number of player counts that the game allows, up to `MAX_WORK_SHARES`.
const DEFAULT_WORK: u64 = 220_000_000;
const DEFAULT_GAMES: u64 = 60_000;
const MAX_WORK_SHARES: u64 = 4;
/// "learnt" in ASCII. Mixed into the seed, it keeps the training deals apart from the measured
/// ones.
const SEED_SALT: u64 = 0x6c65_6172_6e74;

/// The target entropy, as a share of a uniform policy's. The entropy coefficient rises while the
/// entropy is below it, since a policy that is sure too soon stops exploring.
const TARGET_ENTROPY: Schedule = Schedule {
    start: 0.85,
    end: 0.4,
};
const MIN_ENTROPY_COEFFICIENT: Schedule = Schedule {
    start: 0.05,
    end: 0.01,
};
const MAX_ENTROPY_COEFFICIENT: f32 = 1.0;
const ENTROPY_ADAPTATION_RATE: f32 = 0.1;
/// With more decisions for each seat than this, mistakes add up, so the target entropy is lowered.
const SHORT_GAME_DECISIONS: f32 = 6.0;

const INITIAL_ADVANTAGE_SCALE: f32 = 0.3;
const MIN_ADVANTAGE_SCALE: f32 = 0.02;
const ADVANTAGE_SCALE_RATE: f32 = 0.02;
/// What a margin of one standard deviation adds to a reward, if margins go wholly with winning.
const SHAPING_WEIGHT: f32 = 0.2;
/// Scripts may nest calls deeply.
const STACK_SIZE: usize = 64 << 20;

/// A value that changes linearly over the training.
struct Schedule {
    start: f32,
    end: f32,
}

impl Schedule {
    fn at(&self, progress: f32) -> f32 {
        self.start + progress * (self.end - self.start)
    }
}

/// How long to train.
#[derive(Clone, Copy)]
pub enum Training {
    Games(u64),
    /// This many hundredths of the usual work.
    PerCent(u64),
}

impl Training {
    fn limits(self, game: &Game) -> Limits {
        match self {
            Training::Games(games) => Limits {
                games,
                work: u64::MAX,
            },
            Training::PerCent(share) => {
                let player_counts = game.player_counts().len() as u64;
                Limits {
                    games: DEFAULT_GAMES * share / 100,
                    work: DEFAULT_WORK / player_counts.min(MAX_WORK_SHARES) * share / 100,
                }
            }
        }
    }
}

/// Training ends at whichever of these it reaches first.
struct Limits {
    games: u64,
    work: u64,
}

/// The order for one batch.
struct Task {
    params: Hyperparameters,
    games: Range<u64>,
}

/// The trainer's ends of the channels to one thread.
struct Worker {
    tasks: Sender<Task>,
    batches: Receiver<Result<Batch>>,
}

/// What all workers read.
struct Shared<'a> {
    game: &'a Game,
    ruleset: &'a Ruleset,
    encoder: Encoder,
    seed: u64,
    /// Empty during the warm-up.
    network: OnceLock<RwLock<Network>>,
}

/// Trains a policy for a table of `players`. If `watch` stops it, the policy is returned as it is.
pub fn train(
    game: &Game,
    ruleset: &Ruleset,
    players: usize,
    seed: u64,
    training: Training,
    watch: Watch,
) -> Result<Policy> {
    let shared = Shared {
        game,
        ruleset,
        encoder: encoder(game, ruleset, players)?,
        seed: seed ^ SEED_SALT,
        network: OnceLock::new(),
    };
    // Not rayon's threads: these keep their engines from round to round, and block between rounds.
    let work = std::thread::scope(|scope| {
        let threads = rayon::current_num_threads().min(BATCHES_PER_ROUND as usize);
        let mut workers = Vec::new();
        for _ in 0..threads {
            workers.push(Worker::spawn(scope, &shared)?);
        }
        run_rounds(&workers, &shared, training.limits(game), watch)
    })?;
    let network = shared
        .network
        .into_inner()
        .expect("the warm-up has made it");
    Ok(Policy {
        encoder: shared.encoder,
        network: Arc::new(network.into_inner().expect("no holder panics")),
        work,
    })
}

impl Worker {
    fn spawn<'s>(scope: &'s Scope<'s, '_>, shared: &'s Shared) -> Result<Worker> {
        let (tasks, task_receiver) = channel();
        let (batch_sender, batches) = channel();
        let run = move || {
            if let Err(faults) = serve(shared, &task_receiver, &batch_sender) {
                let _ = batch_sender.send(Err(faults));
            }
        };
        std::thread::Builder::new()
            .stack_size(STACK_SIZE)
            .spawn_scoped(scope, run)
            .map_err(|error| {
                Finding::limit(format!("cannot start: {error}")).hint("try --threads 1")
            })?;
        Ok(Worker { tasks, batches })
    }
}

/// A worker's thread: answers each task with a batch, until the trainer hangs up.
fn serve(shared: &Shared, tasks: &Receiver<Task>, batches: &Sender<Result<Batch>>) -> Result<()> {
    let engine = shared.ruleset.engine()?;
    let mut self_play = SelfPlay::new(
        shared.game,
        &engine,
        &shared.encoder,
        shared.ruleset,
        shared.seed,
    );
    for Task { params, games } in tasks {
        let batch = match shared.network.get() {
            Some(network) => {
                let network = network.read().expect("no holder panics");
                self_play.batch(Some(&network), params, games, DECISIONS_PER_BATCH)
            }
            None => self_play.batch(None, params, games, WARM_UP_DECISIONS),
        };
        // Nobody listens once another batch has failed.
        let _ = batches.send(batch);
    }
    Ok(())
}

/// Plays up to `games` games, and moves `next_game` past their numbers.
fn play_round(
    workers: &[Worker],
    params: Hyperparameters,
    next_game: &mut u64,
    games: u64,
) -> Result<Vec<Batch>> {
    let assignments = (0..BATCHES_PER_ROUND).zip(workers.iter().cycle());
    for (index, worker) in assignments.clone() {
        let share = (games + BATCHES_PER_ROUND - 1 - index) / BATCHES_PER_ROUND;
        let games = *next_game..*next_game + share.min(DECISIONS_PER_BATCH);
        *next_game = games.end;
        // A worker that has exited has sent the reason.
        let _ = worker.tasks.send(Task { params, games });
    }
    assignments
        .map(|(_, worker)| worker.batches.recv().expect("a worker answers each task"))
        .collect()
}

/// An untrained network, scaled to the features that the warm-up saw.
fn initial_network(seed: u64, warm_up: &[Batch]) -> Network {
    let largest = |row: usize| {
        warm_up
            .iter()
            .map(|batch| batch.scales[row])
            .fold(0.0, f32::max)
    };
    let scales = (0..warm_up[0].scales.len()).map(largest).collect();
    let decisions: u64 = warm_up.iter().map(|batch| batch.decisions).sum();
    let features: usize = warm_up.iter().map(|batch| batch.position_features).sum();
    Network::new(seed, scales, features as f32 / decisions.max(1) as f32)
}

/// Runs the warm-up and then the training, and returns the work that they took.
fn run_rounds(workers: &[Worker], shared: &Shared, limits: Limits, watch: Watch) -> Result<u64> {
    let mut params = Hyperparameters {
        entropy_coefficient: 0.0,
        advantage_scale: INITIAL_ADVANTAGE_SCALE,
        is_competitive: false,
        reward_per_point: 0.0,
        mean_margin: 0.0,
    };
    let mut next_game = 0;
    let warm_up = play_round(workers, params, &mut next_game, WARM_UP_GAMES)?;
    let network = shared
        .network
        .get_or_init(|| RwLock::new(initial_network(shared.seed, &warm_up)));
    params.is_competitive = warm_up.iter().any(|batch| batch.is_competitive);
    // A game without decisions has nothing to teach.
    let has_decisions = warm_up.iter().any(|batch| batch.decisions > 0);

    let report = |progress: f32| {
        if let Some(report) = watch.training {
            report(progress);
        }
    };
    let mut optimiser = Optimiser::new();
    let mut gradient = Gradient::new();
    let mut results = ResultStatistics::default();
    let mut games = 0;
    let mut work: u64 = warm_up.iter().map(|batch| batch.work).sum();
    let games_per_round = (limits.games / MIN_ROUNDS).max(BATCHES_PER_ROUND);
    while has_decisions && games < limits.games && work < limits.work && !watch.is_stopped() {
        let progress = (games as f32 / limits.games as f32).max(work as f32 / limits.work as f32);
        report(progress);
        params.entropy_coefficient = params.entropy_coefficient.clamp(
            MIN_ENTROPY_COEFFICIENT.at(progress),
            MAX_ENTROPY_COEFFICIENT,
        );

        let mut moments = Moments::default();
        let round_games = (limits.games - games).min(games_per_round);
        for batch in play_round(workers, params, &mut next_game, round_games)? {
            games += batch.games;
            work += batch.work;
            moments.merge(&batch.moments);
            gradient.add(&batch.gradient);
            adapt(&mut params, &batch, progress);
            for result in &batch.results {
                results.add(result);
            }
        }
        params.mean_margin = results.margin as f32;
        params.reward_per_point = results.reward_per_point();

        // The learning rate falls linearly to zero over the second half of training.
        let rate_scale = (2.0 - 2.0 * progress).min(1.0);
        let mut network = network.write().expect("no holder panics");
        optimiser.step(&mut network, &gradient.take(), rate_scale);
        network.normalise(&moments);
    }
    report(1.0);
    Ok(work)
}

/// Tracks the size of the advantages, and steers the entropy towards its target.
fn adapt(params: &mut Hyperparameters, batch: &Batch, progress: f32) {
    params.is_competitive |= batch.is_competitive;
    if batch.decisions == 0 {
        return;
    }
    let scale = (batch.squared_advantages / batch.decisions as f32).sqrt();
    params.advantage_scale +=
        ADVANTAGE_SCALE_RATE * (scale.max(MIN_ADVANTAGE_SCALE) - params.advantage_scale);

    let decisions_per_seat = batch.decisions as f32 / batch.results.len() as f32;
    let shortness = (SHORT_GAME_DECISIONS / decisions_per_seat).min(1.0);
    let target = TARGET_ENTROPY.at(progress) * shortness.sqrt();
    let shortfall = target - batch.entropy / batch.max_entropy;
    params.entropy_coefficient *= 1.0 + ENTROPY_ADAPTATION_RATE * shortfall;
}

/// Running means over the latest results, from which reward shaping is derived.
#[derive(Default)]
struct ResultStatistics {
    count: u32,
    reward: f64,
    margin: f64,
    reward_squared: f64,
    margin_squared: f64,
    product: f64,
}

impl ResultStatistics {
    /// The means are plain up to this many results, and exponential after.
    const WINDOW: u32 = 2000;

    fn add(&mut self, result: &SeatResult) {
        let reward = f64::from(result.reward);
        let margin = f64::from(result.margin);
        self.count = (self.count + 1).min(Self::WINDOW);
        let count = f64::from(self.count);
        let update = |mean: &mut f64, value: f64| *mean += (value - *mean) / count;
        update(&mut self.reward, reward);
        update(&mut self.margin, margin);
        update(&mut self.reward_squared, reward * reward);
        update(&mut self.margin_squared, margin * margin);
        update(&mut self.product, reward * margin);
    }

    /// A point counts as far as margins correlate with winning, so a low score may be the aim.
    /// While all games end alike, more is taken to be better.
    fn reward_per_point(&self) -> f32 {
        let deviation = |mean: f64, mean_square: f64| (mean_square - mean * mean).max(0.0).sqrt();
        let reward_deviation = deviation(self.reward, self.reward_squared);
        let margin_deviation = deviation(self.margin, self.margin_squared);
        if margin_deviation <= 1e-6 * self.margin.abs() {
            return 0.0;
        }
        let correlation = if reward_deviation < 1e-4 {
            1.0
        } else {
            (self.product - self.reward * self.margin) / (reward_deviation * margin_deviation)
        };
        SHAPING_WEIGHT * ((2.0 * correlation).clamp(-1.0, 1.0) / margin_deviation) as f32
    }
}
