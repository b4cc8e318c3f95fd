//! One worker's self-play games, and the gradient that they give.
//!
//! The method is advantage actor-critic with an entropy bonus (Mnih et al., "Asynchronous Methods
//! for Deep Reinforcement Learning", 2016), in its synchronous form. Advantages come from
//! generalised advantage estimation (Schulman et al., "High-Dimensional Continuous Control Using
//! Generalized Advantage Estimation", 2016), undiscounted, along each seat's own decisions.

use std::ops::Range;

use super::features::{Features, ROWS_PER_TABLE};
use super::network::{Gradient, Moments, Network, Row, sample, softmax, value_features};
use super::position::{Clock, Encoder};
use crate::diag::{Findings, Result};
use crate::game::Game;
use crate::playtest::math::fast_ln;
use crate::playtest::record::Record;
use crate::rules::{End, Engine, Match, Rng, Ruleset, Stream, View, Viewer};

/// How much of a decision's return comes from what follows the seat's next decision, and not from
/// the critic's estimate there.
const GAE_LAMBDA: f32 = 0.9;
/// The weight of the critic's loss beside the actor's.
pub const VALUE_COEFFICIENT: f32 = 0.5;
/// Normalised advantages are clipped to plus or minus this.
const MAX_ADVANTAGE: f32 = 8.0;
/// One competitive game in this many has a random seat, to reach what self-play never would.
const RANDOM_SEAT_PERIOD: usize = 4;
/// A game is truncated at either of these, which bounds its memory.
const MAX_FEATURES: usize = 2_000_000;
const MAX_STEPS: u32 = 20_000;
/// Learning from a feature takes this many times as long as playing by it.
const FEATURE_PASSES: u64 = 3;
/// Games with few decisions still take time, so a batch also ends at this much work for each
/// decision that it was to hold.
const MAX_WORK_PER_DECISION: u64 = 2000;
const MAX_MARGIN: f64 = 1e9;

/// The settings that the trainer adapts from round to round.
#[derive(Clone, Copy)]
pub struct Hyperparameters {
    /// The weight of the entropy bonus, in units of `advantage_scale`.
    pub entropy_coefficient: f32,
    /// The running root mean square of the advantages, by which they are normalised.
    pub advantage_scale: f32,
    /// Whether the seats of a game have ever had different rewards.
    pub is_competitive: bool,
    /// Reward shaping: what each point of margin above `mean_margin` adds to a reward. Scores teach
    /// sooner than wins alone.
    pub reward_per_point: f32,
    pub mean_margin: f32,
}

/// How one game ended for one seat.
pub struct SeatResult {
    pub reward: f32,
    /// Its score less the mean score or, in a co-operative game, that mean.
    pub margin: f32,
}

/// The gradient and the statistics of some games.
#[derive(Default)]
pub struct Batch {
    pub games: u64,
    pub work: u64,
    pub decisions: u64,
    pub gradient: Vec<(u32, Row)>,
    pub moments: Moments,
    pub squared_advantages: f32,
    /// The policy's entropy, summed over all decisions, and that of a uniform policy.
    pub entropy: f32,
    pub max_entropy: f32,
    pub is_competitive: bool,
    /// One for each seat of each game.
    pub results: Vec<SeatResult>,
    /// In the warm-up only: the largest weight of each row, and the features of all positions.
    pub scales: Vec<f32>,
    pub position_features: usize,
}

/// What the forward pass of one decision keeps for the backward pass.
pub struct Decision {
    pub seat: usize,
    /// The index of its position's group of features. Those of its choices follow.
    pub group: usize,
    /// Where its policy lies in `SelfPlay::probabilities`.
    pub probabilities: Range<usize>,
    pub chosen: usize,
    pub hidden: Row,
    /// The critic's estimate of the return.
    pub value: f32,
}

impl Decision {
    /// Adds the gradient of this objective, in which `advantage` is a constant and the critic's
    /// error equals it. Returns the policy's entropy.
    ///
    /// `advantage * ln p(chosen) - VALUE_COEFFICIENT * error² / 2 + entropy_coefficient * entropy`
    pub fn backward(
        &self,
        network: &Network,
        features: &Features,
        probabilities: &[f32],
        advantage: f32,
        entropy_coefficient: f32,
        gradient: &mut Gradient,
    ) -> f32 {
        let entropy = -probabilities.iter().map(|p| p * fast_ln(*p)).sum::<f32>();
        let actor = probabilities.iter().enumerate().map(|(choice, p)| {
            let policy_term = advantage * (f32::from(choice == self.chosen) - p);
            let entropy_term = entropy_coefficient * p * (fast_ln(*p) + entropy);
            (
                features.group(self.group + 1 + choice),
                policy_term - entropy_term,
            )
        });
        let value_features = value_features();
        let critic = (&value_features[..], VALUE_COEFFICIENT * advantage);
        let position = features.group(self.group);
        network.backward(position, &self.hidden, actor.chain([critic]), gradient);
        entropy
    }
}

/// A worker's engine, and the trajectory of its current game.
pub struct SelfPlay<'a, E: Engine> {
    game: &'a Game,
    engine: &'a E,
    encoder: &'a Encoder,
    ruleset: &'a Ruleset,
    seed: u64,
    view: View,
    features: Features,
    probabilities: Vec<f32>,
    decisions: Vec<Decision>,
    /// Each action with its seat, for the witness if a script fails.
    history: Vec<(usize, E::Action)>,
    gradient: Gradient,
}

impl<'a, E: Engine> SelfPlay<'a, E> {
    pub fn new(
        game: &'a Game,
        engine: &'a E,
        encoder: &'a Encoder,
        ruleset: &'a Ruleset,
        seed: u64,
    ) -> Self {
        SelfPlay {
            game,
            engine,
            encoder,
            ruleset,
            seed,
            view: View::default(),
            features: Features::default(),
            probabilities: Vec::new(),
            decisions: Vec::new(),
            history: Vec::new(),
            gradient: Gradient::new(),
        }
    }

    /// Plays `games` until they have held `decisions` decisions. With no network this is the
    /// warm-up, which plays at random and measures the features.
    pub fn batch(
        &mut self,
        network: Option<&Network>,
        params: Hyperparameters,
        games: Range<u64>,
        decisions: u64,
    ) -> Result<Batch> {
        let mut batch = Batch::default();
        if network.is_none() {
            batch.scales = vec![0.0; 2 * ROWS_PER_TABLE];
        }
        for number in games {
            let rewards = self
                .play(network, params, number, &mut batch)
                .map_err(|faults| self.with_witness(faults, number))?;
            match network {
                Some(network) => self.learn(network, params, rewards, &mut batch),
                None => self.measure(&mut batch),
            }
            batch.games += 1;
            batch.decisions += self.decisions.len() as u64;
            if batch.decisions >= decisions || batch.work >= MAX_WORK_PER_DECISION * decisions {
                break;
            }
        }
        batch.gradient = self.gradient.take();
        Ok(batch)
    }

    /// Plays one game, and returns each seat's shaped reward.
    fn play(
        &mut self,
        network: Option<&Network>,
        params: Hyperparameters,
        number: u64,
        batch: &mut Batch,
    ) -> Result<Vec<f32>> {
        let players = self.encoder.players;
        let work_before = self.engine.work();
        let mut rng = Rng::new(self.seed, number, Stream::Bots);
        let has_random_seat = params.is_competitive && rng.below(RANDOM_SEAT_PERIOD) == 0;
        let random_seat = has_random_seat.then(|| rng.below(players));
        self.features.clear();
        self.probabilities.clear();
        self.decisions.clear();
        self.history.clear();
        let mut current = Match::start(
            self.engine,
            players,
            self.seed,
            number,
            self.game.rules.turn_limit,
        )?;
        while current.end.is_none()
            && current.steps < MAX_STEPS
            && self.features.all.len() < MAX_FEATURES
        {
            let count = current.actions.len();
            let index = if count == 1 || random_seat == Some(current.mover) {
                rng.below(count)
            } else {
                self.decide(network, &current, &mut rng)?
            };
            if !current.is_pause() {
                self.history
                    .push((current.mover, current.actions[index].clone()));
            }
            current.act(index)?;
        }
        let scores = self
            .engine
            .standings(&current.state)?
            .filter(|scores| scores.len() >= players);
        let scores = scores.unwrap_or_else(|| vec![0.0; players]);
        let steps = current.steps.into();
        let script_work = self.engine.work().saturating_sub(work_before);
        batch.work += FEATURE_PASSES * self.features.work()
            + self.ruleset.game_type().work(steps, script_work);

        Ok(shaped_rewards(current.end, &scores, players, params, batch))
    }

    /// Samples an action from the policy, and keeps the decision for `learn`.
    fn decide(
        &mut self,
        network: Option<&Network>,
        current: &Match<E>,
        rng: &mut Rng,
    ) -> Result<usize> {
        let group = self.features.groups();
        let first_choice = self.probabilities.len();
        let features = &mut self.features;
        current.view(Viewer::Seat(current.mover), &mut self.view)?;
        let scales = network.map_or(&[][..], |network| &network.scales);
        self.encoder
            .encode(&self.view, Clock::of(current), scales, features);
        let hidden = network.map_or_else(Row::default, |network| {
            network.hidden(features.group(group))
        });
        let output = |choice: &[_]| network.map_or(0.0, |network| network.output(choice, &hidden));
        let choices = group + 1..features.groups();
        self.probabilities
            .extend(choices.map(|choice| output(features.group(choice))));
        softmax(&mut self.probabilities[first_choice..]);
        let chosen = sample(&self.probabilities[first_choice..], rng);
        self.decisions.push(Decision {
            seat: current.mover,
            group,
            probabilities: first_choice..self.probabilities.len(),
            chosen,
            hidden,
            value: output(&value_features()),
        });
        Ok(chosen)
    }

    /// Adds the sizes of a warm-up game's features to the batch.
    fn measure(&self, batch: &mut Batch) {
        for (row, weight) in &self.features.all {
            batch.scales[*row as usize] = batch.scales[*row as usize].max(weight.abs());
        }
        for decision in &self.decisions {
            batch.position_features += self.features.group(decision.group).len();
        }
    }

    /// Goes back through the game, adding each decision's gradient. `returns` starts as each seat's
    /// reward, and then holds the lambda-return of the seat's next decision to be visited.
    fn learn(
        &mut self,
        network: &Network,
        params: Hyperparameters,
        mut returns: Vec<f32>,
        batch: &mut Batch,
    ) {
        for decision in self.decisions.iter().rev() {
            let advantage = returns[decision.seat] - decision.value;
            returns[decision.seat] = decision.value + GAE_LAMBDA * advantage;
            batch.moments.add(&decision.hidden);
            batch.squared_advantages += advantage * advantage;

            let normalised =
                (advantage / params.advantage_scale).clamp(-MAX_ADVANTAGE, MAX_ADVANTAGE);
            let probabilities = &self.probabilities[decision.probabilities.clone()];
            batch.entropy += decision.backward(
                network,
                &self.features,
                probabilities,
                normalised,
                params.entropy_coefficient,
                &mut self.gradient,
            );
            batch.max_entropy -= fast_ln(1.0 / probabilities.len() as f32);
        }
    }

    /// Attaches the record of the game so far to each fault, so that it can be replayed.
    fn with_witness(&self, faults: Findings, number: u64) -> Findings {
        let (seats, actions) = self
            .history
            .iter()
            .map(|(seat, action)| (*seat, self.engine.name(action)))
            .unzip();
        let heading = Record::heading(
            self.game,
            vec!["learnt".into(); self.encoder.players],
            self.seed,
        );
        let witness = Record {
            number,
            seats,
            actions,
            fails: true,
            ..heading
        }
        .to_json();
        faults
            .into_iter()
            .map(|finding| finding.witness(witness.clone()))
            .collect()
    }
}

/// Each seat's reward, centred on zero, plus a bonus for its margin. Adds the results to `batch`.
fn shaped_rewards(
    end: Option<End>,
    scores: &[f64],
    players: usize,
    params: Hyperparameters,
    batch: &mut Batch,
) -> Vec<f32> {
    let reward = |seat| end.map_or(0.0, |end| end.reward(seat, players) as f32);
    batch.is_competitive |= (0..players).any(|seat| reward(seat) != reward(0));
    let is_competitive = params.is_competitive || batch.is_competitive;
    let mean = scores.iter().sum::<f64>() / players as f64;

    let mut shaped = Vec::with_capacity(players);
    for (seat, score) in scores[..players].iter().enumerate() {
        let margin = if is_competitive { score - mean } else { mean };
        let margin = if margin.is_finite() {
            margin.clamp(-MAX_MARGIN, MAX_MARGIN) as f32
        } else {
            0.0
        };
        let reward = reward(seat);
        let bonus = (margin - params.mean_margin) * params.reward_per_point;
        shaped.push(reward - 0.5 + bonus.clamp(-1.0, 1.0));
        batch.results.push(SeatResult { reward, margin });
    }
    shaped
}
