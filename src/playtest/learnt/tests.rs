//! Checks the backward pass against central differences of the objective that it should climb.

use super::actor_critic::{Decision, Objective};
use super::features::{Feature, Features, Key, ROWS_PER_TABLE};
use super::network::{Gradient, Network, Optimiser, WIDTH, value_features};
use crate::rules::Rng;

const STEP: f32 = 0.01;
const TOLERANCE: f64 = 1e-3;
/// Powers of two, at which `fast_ln` is exact.
const PROBABILITIES: [f32; 4] = [0.25, 0.5, 0.125, 0.125];

/// One decision, and a network with no weight of it at zero.
struct Fixture {
    network: Network,
    features: Features,
    decision: Decision,
    probabilities: Vec<f32>,
    advantage: f32,
    entropy_coefficient: f32,
}

impl Fixture {
    fn new(probabilities: &[f32], advantage: f32, entropy_coefficient: f32) -> Fixture {
        let mut features = Features::default();
        features.add_group(0, &[], |group| {
            group.flag(Key::of("hand"));
            group.weighted(Key::of("score"), -0.6);
            // A hash collision: one row twice.
            group.weighted(Key::of("hand"), 0.3);
        });
        for choice in 0..probabilities.len() {
            features.add_group(ROWS_PER_TABLE, &[], |group| {
                group.flag(Key::of("card").at(choice));
                group.weighted(Key::of("rank"), 0.7 * choice as f32 - 1.0);
            });
        }

        let mut network = Network::new(3.0);
        for (row, _) in features.all.iter().chain(&value_features()) {
            for (unit, weight) in network.rows[*row as usize].iter_mut().enumerate() {
                *weight = 0.3 * (*row as f32 + 1.7 * unit as f32).sin();
            }
        }
        // Put units on both sides of the rectifier's kink, further from it than a step reaches.
        let sum = network.embed(features.group(0));
        for (unit, sum) in sum.into_iter().enumerate() {
            let size = 0.2 + unit as f32 / 40.0;
            let activation = if unit % 3 == 0 { -size } else { size };
            network.gain[unit] = 0.5 + unit as f32 / 20.0;
            network.mean[unit] = sum - activation / network.gain[unit];
        }
        // Set each choice's bias so that the policy is `probabilities`.
        let hidden = network.hidden(features.group(0));
        for (choice, probability) in probabilities.iter().enumerate() {
            let choice = features.group(1 + choice);
            let shift = probability.ln() - network.output(choice, &hidden);
            network.rows[choice[0].0 as usize][0] += shift;
        }

        let decision = Decision {
            seat: 0,
            group: 0,
            choices: probabilities.len(),
            chosen: probabilities.len() / 2,
            probability: 1.0,
            margin: 0.0,
            is_example: false,
        };
        Fixture {
            network,
            features,
            decision,
            probabilities: probabilities.to_vec(),
            advantage,
            entropy_coefficient,
        }
    }

    /// The textbook objective, from forward passes alone, with an exact softmax.
    fn objective(&self) -> f64 {
        let hidden = self.network.hidden(self.features.group(0));
        let output = |features: &[Feature]| f64::from(self.network.output(features, &hidden));
        let weights: Vec<f64> = (1..self.features.groups())
            .map(|choice| output(self.features.group(choice)).exp())
            .collect();
        let total: f64 = weights.iter().sum();
        let policy: Vec<f64> = weights.iter().map(|weight| weight / total).collect();
        let entropy: f64 = policy.iter().map(|p| -p * p.ln()).sum();

        f64::from(self.advantage) * policy[self.decision.chosen].ln()
            + f64::from(self.error()) * output(&value_features())
            + f64::from(self.entropy_coefficient) * entropy
    }

    fn error(&self) -> f32 {
        self.advantage / 2.0
    }

    fn backward(&self) -> Gradient {
        let mut gradient = Gradient::new();
        self.decision.backward(
            &self.network,
            &self.features,
            &self.network.hidden(self.features.group(0)),
            &self.probabilities,
            Objective {
                advantage: self.advantage,
                error: self.error(),
                entropy_coefficient: self.entropy_coefficient,
            },
            &mut gradient,
        );
        gradient
    }

    fn central_difference(&mut self, row: usize, unit: usize) -> f64 {
        let weight = self.network.rows[row][unit];
        self.network.rows[row][unit] = weight + STEP;
        let above = self.objective();
        self.network.rows[row][unit] = weight - STEP;
        let below = self.objective();
        self.network.rows[row][unit] = weight;
        (above - below) / f64::from(2.0 * STEP)
    }

    /// Compares every weight that the decision reads. Returns whether the gradient is far from zero
    /// in the position's rows, in the choices' rows and in the value's row.
    fn check_gradient(mut self) -> [bool; 3] {
        let gradient = self.backward().take();
        let value_row = value_features()[0].0;
        let mut rows: Vec<u32> = self.features.all.iter().map(|(row, _)| *row).collect();
        rows.push(value_row);
        assert!(gradient.iter().all(|(row, _)| rows.contains(row)));

        let mut is_reached = [false; 3];
        for row in rows {
            let entry = gradient.iter().find(|(touched, _)| *touched == row);
            let slopes = entry.map_or([0.0; WIDTH], |(_, slopes)| *slopes);
            let is_position = (row as usize) < ROWS_PER_TABLE;
            let layer = usize::from(!is_position) + usize::from(row == value_row);
            for (unit, mut slope) in slopes.into_iter().enumerate() {
                // `Network::backward` leaves this factor out.
                if is_position {
                    slope *= self.network.gain[unit];
                }
                let numerical = self.central_difference(row as usize, unit);
                assert!(
                    (f64::from(slope) - numerical).abs() < TOLERANCE,
                    "layer {layer}, row {row}, unit {unit}: {slope} against {numerical}"
                );
                is_reached[layer] |= numerical.abs() > 20.0 * TOLERANCE;
            }
        }
        is_reached
    }
}

#[test]
fn the_value_gradient_matches_central_differences() {
    // With one choice, the policy and its entropy are constant.
    let fixture = Fixture::new(&[1.0], 0.8, 0.0);
    assert_eq!(fixture.check_gradient(), [true, false, true]);
}

#[test]
fn the_policy_gradient_matches_central_differences() {
    for advantage in [0.8, -1.3] {
        let fixture = Fixture::new(&PROBABILITIES, advantage, 0.0);
        assert_eq!(fixture.check_gradient(), [true; 3]);
    }
}

#[test]
fn the_entropy_gradient_matches_central_differences() {
    let fixture = Fixture::new(&PROBABILITIES, 0.0, 0.9);
    assert_eq!(fixture.check_gradient(), [true, true, false]);
}

#[test]
fn the_whole_gradient_matches_central_differences() {
    let fixture = Fixture::new(&PROBABILITIES, -0.6, 0.4);
    assert_eq!(fixture.check_gradient(), [true; 3]);
}

#[test]
fn a_step_of_the_optimiser_raises_the_objective() {
    let mut fixture = Fixture::new(&PROBABILITIES, 0.8, 0.05);
    let mut optimiser = Optimiser::new(Rng::default());
    // Its first step draws the position's rows.
    optimiser.step(&mut Network::new(1.0), &fixture.backward().take(), 1.0);
    let before = fixture.objective();
    let gradient = fixture.backward().take();
    optimiser.step(&mut fixture.network, &gradient, 1.0);
    assert!(fixture.objective() > before);
}
