//! Trains one member, on one thread: a warm-up, and then games of self-play and replays of the
//! latest, with a step of the optimiser after every few.

use std::collections::VecDeque;

use super::Member;
use super::actor_critic::{Batch, Episode, Hyperparameters};
use super::features::Key;
use super::network::{Gradient, Network, Optimiser};
use super::position::Encoder;
use super::reader::Calibration;
use super::self_play::{Seat, SelfPlay, Table};
use super::shaping::Shaping;
use super::warm_up::WarmUp;
use crate::diag::Result;
use crate::game::Game;
use crate::playtest::runner::Watch;
use crate::rules::{Rng, Ruleset, Searchable, Stream};

const DECISIONS_PER_STEP: u64 = 256;
/// Few or short games are spread over at least this many steps of the optimiser.
const MIN_STEPS: u64 = 1000;
/// Each decision is learnt from so many more times, while it is among the latest.
const REPLAYS: u64 = 2;
/// A game with fewer decisions for a seat is cheap to play afresh, and its luck would be learnt by
/// heart.
const MIN_DECISIONS_TO_REPLAY: f32 = 2.5;
const REPLAY_DECISIONS: usize = 10_000;
const REPLAY_FEATURES: usize = 4_000_000;

/// The target entropy, as a share of a uniform policy's. The entropy coefficient rises while the
/// entropy is below it, since a policy that is sure too soon stops exploring.
const TARGET_ENTROPY: Schedule = Schedule {
    start: 0.7,
    end: 0.2,
};
/// From this much of the training on there is no target, and the coefficient falls to its least.
const EXPLORING: f32 = 0.6;
/// Some entropy bonus stays, so that self-play converges on mixed strategies and does not cycle
/// (Sokota et al., "A Unified Approach to Reinforcement Learning, Quantal Response Equilibria, and
/// Two-Player Zero-Sum Games", 2023).
const MIN_ENTROPY_COEFFICIENT: Schedule = Schedule {
    start: 0.05,
    end: 0.015,
};
const MAX_ENTROPY_COEFFICIENT: f32 = 1.0;
const ENTROPY_ADAPTATION_RATE: f32 = 0.2;
/// With more decisions for each seat than this, mistakes add up, so the target entropy is lowered.
const SHORT_GAME_DECISIONS: f32 = 7.0;
/// For the same reason, play is sharpened once for every so many decisions of a seat. A game of one
/// or two, as a hand of poker is, is played with the very odds that were learnt.
const DECISIONS_PER_SHARPENING: f32 = 1.5;
const MAX_INVERSE_TEMPERATURE: f32 = 10.0;

const INITIAL_ADVANTAGE_SCALE: f32 = 0.3;
const MIN_ADVANTAGE_SCALE: f32 = 0.02;
const ADVANTAGE_SCALE_RATE: f32 = 0.05;

/// The shares of competitive games in which one seat plays at random, to reach what self-play never
/// would, and by one of the script's strategies.
const RANDOM_SHARE: f32 = 0.1;
const SPARRING_SHARE: f32 = 0.3;
/// Games that the learner always draws with itself teach nothing, so `random` gets up to this too.
const RANDOM_SHARE_IF_DRAWN: f32 = 0.5;
/// How far the record of draws, or of a strategy's results, moves with each game.
const SPARRING_RATE: f32 = 0.02;
/// The best strategy is also copied while it wins more than this, and the more the more it wins.
const MIN_TEACHER_SHARE: f32 = 0.46;
const IMITATION_SLOPE: f32 = 3.0;

/// After this much of its training, a member that is far behind `greedy` starts to read afterstates.
const TRIAL_PROGRESS: f32 = 0.25;
/// That trial takes about one part in so many of the training, within these pairs of games.
const TRIAL_PARTS: u64 = 25;
const MIN_TRIAL_GAMES: u64 = 4;
const MAX_TRIAL_GAMES: u64 = 200;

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

/// Training ends at whichever of these it reaches first.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub games: u64,
    pub decisions: u64,
    pub work: u64,
}

struct Trainer<'a> {
    play: SelfPlay<'a>,
    /// For each number of players: its encoder, its results and the work that it has had.
    encoders: &'a [Encoder],
    shapings: Vec<Shaping>,
    spent: Vec<u64>,
    calibration: Calibration,
    network: Network,
    optimiser: Optimiser,
    gradient: Gradient,
    params: Hyperparameters,
    rng: Rng,
    /// For each of the script's strategies, its share of the wins of late against the learner.
    sparring: Vec<f32>,
    /// The share of its latest games against itself that were drawn.
    drawn: f32,
    /// The latest games, each with the index of its encoder, and their decisions and features.
    memory: VecDeque<(usize, Episode)>,
    remembered: [usize; 2],
    /// The seats that the learner has taken, its decisions there, and those that it has replayed.
    seats: u64,
    decisions: u64,
    replayed: u64,
}

/// One network serves all of `encoders`, since what holds for some players mostly holds for more.
pub fn train(
    game: &Game,
    ruleset: &Ruleset,
    encoders: &[Encoder],
    seed: u64,
    limits: Limits,
    watch: Watch,
) -> Result<Member> {
    let engine = ruleset.engine()?;
    let mut trainer = Trainer {
        play: SelfPlay::new(game, &engine, seed),
        encoders,
        shapings: vec![Shaping::default(); encoders.len()],
        spent: vec![0; encoders.len()],
        calibration: Calibration::default(),
        network: Network::new(1.0),
        optimiser: Optimiser::new(Rng::new(seed, 1, Stream::Audit)),
        gradient: Gradient::new(),
        params: Hyperparameters {
            entropy_coefficient: MIN_ENTROPY_COEFFICIENT.start,
            advantage_scale: INITIAL_ADVANTAGE_SCALE,
            imitation: 0.0,
        },
        rng: Rng::new(seed, 0, Stream::Audit),
        sparring: vec![0.5; engine.strategies().len()],
        drawn: 0.0,
        memory: VecDeque::new(),
        remembered: [0; 2],
        seats: 0,
        decisions: 0,
        replayed: 0,
    };
    if let Some(mean_features) = trainer.calibrate(Vec::new())? {
        trainer.network = Network::new(mean_features);
        trainer.run(limits, watch)?;
    }
    let counts = encoders.iter().map(|encoder| encoder.players);
    Ok(Member {
        inverse_temperature: trainer.inverse_temperature(),
        calibration: trainer.calibration,
        network: trainer.network,
        shapings: counts.zip(trainer.shapings).collect(),
        work: trainer.play.work,
    })
}

impl<'a> Trainer<'a> {
    fn warm_up(&mut self) -> WarmUp<'_, 'a> {
        WarmUp {
            play: &mut self.play,
            encoders: self.encoders,
            shapings: &mut self.shapings,
        }
    }

    /// As `WarmUp::measure`, for reading the afterstates of `tried_verbs`.
    fn calibrate(&mut self, tried_verbs: Vec<Key>) -> Result<Option<f32>> {
        let mut calibration = Calibration {
            tried_verbs,
            ..std::mem::take(&mut self.calibration)
        };
        let mean_features = self.warm_up().measure(&mut calibration)?;
        self.calibration = calibration;
        Ok(mean_features)
    }

    fn decisions_per_seat(&self) -> f32 {
        self.decisions as f32 / self.seats.max(1) as f32
    }

    fn inverse_temperature(&self) -> f32 {
        (self.decisions_per_seat() / DECISIONS_PER_SHARPENING).clamp(1.0, MAX_INVERSE_TEMPERATURE)
    }

    fn replays(&self) -> u64 {
        if self.decisions_per_seat() < MIN_DECISIONS_TO_REPLAY {
            return 0;
        }
        REPLAYS
    }

    fn run(&mut self, limits: Limits, watch: Watch) -> Result<()> {
        let first_game = self.play.games;
        let mut has_had_trial = false;
        while !watch.is_stopped() {
            let games = (self.play.games - first_game) as f32 / limits.games as f32;
            let decisions = self.decisions as f32 / limits.decisions as f32;
            let work = self.play.work as f32 / limits.work as f32;
            let progress = games.max(decisions).max(work);
            if progress >= 1.0 {
                break;
            }
            if let Some(report) = watch.training {
                report(progress);
            }
            if progress >= TRIAL_PROGRESS && !has_had_trial {
                has_had_trial = true;
                self.consider_afterstates(limits)?;
            }
            let mut batch = Batch::default();
            for _ in 0..((1 + self.replays()) * limits.games / MIN_STEPS).max(2) {
                if self.replayed < self.replays() * self.decisions && !self.memory.is_empty() {
                    self.replay(&mut batch);
                } else {
                    self.play_and_learn(&mut batch)?;
                }
                if batch.decisions >= DECISIONS_PER_STEP {
                    break;
                }
            }
            if batch.decisions > 0 {
                self.step(&batch, progress);
            }
        }
        Ok(())
    }

    /// Plays a game at the table of index `at`, and gives each seat's return.
    fn play_game(&mut self, at: usize, seats: &[Seat]) -> Result<Vec<f32>> {
        let table = Table {
            encoder: &self.encoders[at],
            calibration: &self.calibration,
            network: &self.network,
            seats,
        };
        self.play.play(&table, &mut self.shapings[at])?;
        Ok(self.play.episode.returns(&self.shapings[at]))
    }

    /// Afterstates make every game several times slower, in training and in play. So they are read
    /// only if `greedy`, which goes by nothing else, is doing far better.
    fn consider_afterstates(&mut self, limits: Limits) -> Result<()> {
        let until = self.play.work.saturating_add(limits.work / TRIAL_PARTS);
        let verbs = self.warm_up().surprising_verbs()?;
        if verbs.is_empty() {
            return Ok(());
        }
        let learner = Seat::Sharpened(self.inverse_temperature());
        let mut leads = Vec::new();
        for game in 0..MAX_TRIAL_GAMES
            .min(limits.games / TRIAL_PARTS)
            .max(MIN_TRIAL_GAMES)
        {
            if game >= MIN_TRIAL_GAMES && self.play.work >= until {
                break;
            }
            // Above zero, the learner is nearer to `random` than to `greedy`.
            let over_learner = self.lead_of_greedy(learner, game)?;
            leads.push(2.0 * over_learner - self.lead_of_greedy(Seat::Random, game)?);
        }
        // That must be so by more than one standard error.
        let lead: f32 = leads.iter().sum();
        if lead > leads.iter().map(|lead| lead * lead).sum::<f32>().sqrt() {
            self.calibrate(verbs)?;
            self.memory.clear();
            self.remembered = [0; 2];
        }
        Ok(())
    }

    /// How far the return of `greedy` lies above that of `other` in one game, or without rivals in
    /// one each.
    fn lead_of_greedy(&mut self, other: Seat, game: u64) -> Result<f32> {
        let players = self.encoders[0].players;
        let mut seats = vec![other; players];
        if !self.shapings[0].is_competitive {
            let theirs = self.play_game(0, &seats)?[0];
            return Ok(self.play_game(0, &vec![Seat::Greedy; players])?[0] - theirs);
        }
        let seat = game as usize % players;
        seats[seat] = Seat::Greedy;
        let returns = self.play_game(0, &seats)?;
        Ok(returns[seat] - returns.iter().sum::<f32>() / players as f32)
    }

    /// Who takes the one seat that may not be the learner's. The strategies that do best against it
    /// come most often (prioritised fictitious self-play: Vinyals et al., 2019).
    fn opponent(&mut self) -> Seat {
        let random_share = RANDOM_SHARE + RANDOM_SHARE_IF_DRAWN * self.drawn;
        let mut draw = || self.rng.below(1 << 20) as f32 / (1 << 20) as f32;
        let share = draw();
        if share < random_share {
            return Seat::Random;
        }
        let weights = self
            .sparring
            .iter()
            .map(|reward| reward * reward * reward * reward + 0.001);
        if share < random_share + SPARRING_SHARE {
            // A learner that has outgrown them all meets them less often.
            let mut remaining = draw() * weights.clone().sum::<f32>().max(0.02);
            for (strategy, weight) in weights.enumerate() {
                remaining -= weight;
                if remaining < 0.0 {
                    return match self.teacher() {
                        Some((best, _)) if best == strategy && self.params.imitation > 0.0 => {
                            Seat::Teacher(strategy)
                        }
                        _ => Seat::Strategy(strategy),
                    };
                }
            }
        }
        Seat::Learner
    }

    /// The strategy that does best against the learner, if it still holds its own, and how much its
    /// examples count.
    fn teacher(&self) -> Option<(usize, f32)> {
        let records = self.sparring.iter().enumerate();
        let (best, share) = records.max_by(|a, b| a.1.total_cmp(b.1))?;
        let weight = (IMITATION_SLOPE * (share - MIN_TEACHER_SHARE)).min(1.0);
        (weight > 0.0).then_some((best, weight))
    }

    fn play_and_learn(&mut self, batch: &mut Batch) -> Result<()> {
        let tables = 0..self.encoders.len();
        let at = tables.min_by_key(|at| self.spent[*at]).unwrap_or(0);
        let mut seats = vec![Seat::Learner; self.encoders[at].players];
        let other = self.rng.below(seats.len());
        if self.shapings[at].is_competitive {
            seats[other] = self.opponent();
        }
        let work_before = self.play.work;
        self.play_game(at, &seats)?;
        self.spent[at] += self.play.work - work_before;

        let episode = &self.play.episode;
        if let Seat::Strategy(strategy) | Seat::Teacher(strategy) = seats[other] {
            let reward = &mut self.sparring[strategy];
            // Its share of what it and an average learner won.
            let others = episode.rewards.iter().sum::<f32>() - episode.rewards[other];
            let lead = episode.rewards[other] - others / (seats.len() - 1) as f32;
            *reward += SPARRING_RATE * (0.5 + lead / 2.0 - *reward);
        }
        if seats[other] == Seat::Learner && seats.len() > 1 {
            let is_drawn = episode.rewards.iter().all(|own| *own == episode.rewards[0]);
            self.drawn += SPARRING_RATE * (f32::from(is_drawn) - self.drawn);
        }
        let shaping = &self.shapings[at];
        episode.learn(
            &self.network,
            shaping,
            self.params,
            &mut self.gradient,
            batch,
        );
        self.play.work += episode.learning_work();
        self.seats += seats
            .iter()
            .filter(|seat| matches!(seat, Seat::Learner | Seat::Teacher(_)))
            .count() as u64;
        if !episode.decisions.is_empty() {
            self.decisions += episode.decisions.len() as u64;
            self.remember(at, episode.clone());
        }
        Ok(())
    }

    fn remember(&mut self, at: usize, episode: Episode) {
        let [decisions, features] = &mut self.remembered;
        while (*decisions > REPLAY_DECISIONS || *features > REPLAY_FEATURES)
            && let Some((_, oldest)) = self.memory.pop_front()
        {
            *decisions -= oldest.decisions.len();
            *features -= oldest.features.all.len();
        }
        *decisions += episode.decisions.len();
        *features += episode.features.all.len();
        self.memory.push_back((at, episode));
    }

    fn replay(&mut self, batch: &mut Batch) {
        let (at, episode) = &self.memory[self.rng.below(self.memory.len())];
        let shaping = &self.shapings[*at];
        episode.learn(
            &self.network,
            shaping,
            self.params,
            &mut self.gradient,
            batch,
        );
        self.play.work += episode.learning_work();
        self.replayed += episode.decisions.len() as u64;
    }

    fn step(&mut self, batch: &Batch, progress: f32) {
        let scale = (batch.squared_advantages / batch.decisions as f32).sqrt();
        self.params.advantage_scale +=
            ADVANTAGE_SCALE_RATE * (scale.max(MIN_ADVANTAGE_SCALE) - self.params.advantage_scale);
        self.params.entropy_coefficient = self.entropy_coefficient(batch, progress);
        self.params.imitation = self.teacher().map_or(0.0, |(_, weight)| weight) * (1.0 - progress);
        // The learning rate falls linearly to zero over the second half of training.
        let rate_scale = (2.0 - 2.0 * progress).min(1.0);
        let gradient = self.gradient.take();
        self.optimiser
            .step(&mut self.network, &gradient, rate_scale);
        self.network.normalise(&batch.moments);
    }

    /// Steers the entropy towards its target, and later lets it fall.
    fn entropy_coefficient(&self, batch: &Batch, progress: f32) -> f32 {
        let coefficient = self.params.entropy_coefficient;
        let least = MIN_ENTROPY_COEFFICIENT.at(progress);
        if progress >= EXPLORING {
            let left = (1.0 - progress) / (1.0 - EXPLORING);
            return coefficient.min(least + left * left * left * left * MAX_ENTROPY_COEFFICIENT);
        }
        let shortness = (SHORT_GAME_DECISIONS / self.decisions_per_seat()).min(1.0);
        let target = TARGET_ENTROPY.at(progress) * shortness;
        let shortfall = target - batch.entropy / batch.max_entropy;
        (coefficient * (1.0 + ENTROPY_ADAPTATION_RATE * shortfall))
            .clamp(least, MAX_ENTROPY_COEFFICIENT)
    }
}
