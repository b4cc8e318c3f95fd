//! Turns a game that was played into a gradient.
//!
//! The method is advantage actor-critic with an entropy bonus (Mnih et al., "Asynchronous Methods
//! for Deep Reinforcement Learning", 2016), with undiscounted lambda-returns along each seat's own
//! decisions. A game takes far longer to play than to learn from, so it is learnt from again later,
//! with truncated importance weights for how the policy has changed since (V-trace: Espeholt et
//! al., "IMPALA", 2018).

use super::features::Features;
use super::network::{Gradient, Moments, Network, Row, value_features};
use super::shaping::Shaping;
use crate::playtest::math::fast_ln;

/// How much of a decision's return comes from what follows the seat's next decision, and not from
/// the critic's estimate there. Less gives the actor less noise, and more keeps the critic true.
const ACTOR_LAMBDA: f32 = 0.7;
const CRITIC_LAMBDA: f32 = 0.9;
/// The weight of the critic's loss beside the actor's.
const VALUE_COEFFICIENT: f32 = 0.5;
/// Normalised advantages are clipped to plus or minus this.
const MAX_ADVANTAGE: f32 = 8.0;

/// One game, as the learner saw it.
#[derive(Clone, Default)]
pub struct Episode {
    pub features: Features,
    pub decisions: Vec<Decision>,
    /// For each seat, at the end.
    pub rewards: Vec<f32>,
    pub margins: Vec<f32>,
}

#[derive(Clone)]
pub struct Decision {
    pub seat: usize,
    /// The index of its position's group of features. Those of its choices follow.
    pub group: usize,
    pub choices: usize,
    pub chosen: usize,
    /// That of the chosen action, when it was chosen.
    pub probability: f32,
    /// The seat's `Shaping::margin` then.
    pub margin: f32,
    /// Whether one of the script's strategies chose, for the learner to copy.
    pub is_example: bool,
}

/// What the trainer sets for each step of the optimiser.
#[derive(Clone, Copy)]
pub struct Hyperparameters {
    /// The weight of the entropy bonus, in units of `advantage_scale`.
    pub entropy_coefficient: f32,
    /// The running root mean square of the advantages, by which they are normalised.
    pub advantage_scale: f32,
    /// How much an example counts, beside an advantage of the usual size.
    pub imitation: f32,
}

/// The statistics of the games since the last step of the optimiser.
#[derive(Default)]
pub struct Batch {
    pub decisions: u64,
    pub moments: Moments,
    pub squared_advantages: f32,
    /// The policy's entropy, summed over all decisions, and that of a uniform policy.
    pub entropy: f32,
    pub max_entropy: f32,
}

/// The weights of the three terms that one decision climbs:
///
/// `advantage * ln p(chosen) + error * value + entropy_coefficient * entropy`
#[derive(Clone, Copy)]
pub struct Objective {
    pub advantage: f32,
    pub error: f32,
    pub entropy_coefficient: f32,
}

impl Decision {
    /// Adds the gradient of `objective`, and returns the policy's entropy.
    pub fn backward(
        &self,
        network: &Network,
        features: &Features,
        hidden: &Row,
        probabilities: &[f32],
        objective: Objective,
        gradient: &mut Gradient,
    ) -> f32 {
        let entropy = -probabilities.iter().map(|p| p * fast_ln(*p)).sum::<f32>();
        let actor = probabilities.iter().enumerate().map(|(choice, p)| {
            let policy_term = objective.advantage * (f32::from(choice == self.chosen) - p);
            let entropy_term = objective.entropy_coefficient * p * (fast_ln(*p) + entropy);
            (
                features.group(self.group + 1 + choice),
                policy_term - entropy_term,
            )
        });
        let value_features = value_features();
        let critic = (&value_features[..], objective.error);
        let position = features.group(self.group);
        network.backward(position, hidden, actor.chain([critic]), gradient);
        entropy
    }
}

/// What follows a decision for its seat: the next one, or the end.
#[derive(Clone, Copy)]
struct Sequel {
    value: f32,
    /// How far the lambda-returns of the actor and of the critic lie above that value.
    excess: [f32; 2],
}

impl Episode {
    /// Each seat's shaped reward.
    pub fn returns(&self, shaping: &Shaping) -> Vec<f32> {
        let ends = self.rewards.iter().zip(&self.margins);
        ends.map(|(reward, margin)| shaping.final_return(*reward, *margin))
            .collect()
    }

    /// The cost of one call of `learn`, as `Tally::work` counts.
    pub fn learning_work(&self) -> u64 {
        self.features.work() / 2
    }

    /// Goes back through the game, adding each decision's gradient.
    pub fn learn(
        &self,
        network: &Network,
        shaping: &Shaping,
        params: Hyperparameters,
        gradient: &mut Gradient,
        batch: &mut Batch,
    ) {
        let end = |value| Sequel {
            value,
            excess: [0.0; 2],
        };
        let mut sequels: Vec<Sequel> = self.returns(shaping).into_iter().map(end).collect();
        let mut probabilities = Vec::new();
        let normalise =
            |error: f32| (error / params.advantage_scale).clamp(-MAX_ADVANTAGE, MAX_ADVANTAGE);
        for decision in self.decisions.iter().rev() {
            let Decision { group, choices, .. } = *decision;
            let hidden = network.policy(&self.features, group, choices, 1.0, &mut probabilities);
            let value =
                network.output(&value_features(), &hidden) + shaping.potential(decision.margin);
            let sequel = sequels[decision.seat];
            let advantage = sequel.value - value + ACTOR_LAMBDA * sequel.excess[0];
            let error = sequel.value - value + CRITIC_LAMBDA * sequel.excess[1];
            let trace = (probabilities[decision.chosen] / decision.probability).min(1.0);
            sequels[decision.seat] = Sequel {
                value,
                excess: [trace * advantage, trace * error],
            };
            let objective = Objective {
                advantage: if decision.is_example {
                    params.imitation
                } else {
                    trace * normalise(advantage)
                },
                error: VALUE_COEFFICIENT * trace * normalise(error),
                entropy_coefficient: params.entropy_coefficient,
            };
            batch.entropy += decision.backward(
                network,
                &self.features,
                &hidden,
                &probabilities,
                objective,
                gradient,
            );
            batch.max_entropy -= fast_ln(1.0 / choices as f32);
            batch.moments.add(&hidden);
            batch.squared_advantages += advantage * advantage;
        }
        batch.decisions += self.decisions.len() as u64;
    }
}
