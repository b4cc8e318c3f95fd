//! The network, its backward pass and its optimiser.
//!
//! There are two embedding tables, indexed by hashed features. The weighted sum of a position's
//! rows is normalised and rectified to give the hidden layer. A choice's logit is the dot product
//! of that layer with the weighted sum of the choice's rows. The value head is one more such row.

use serde::{Deserialize, Serialize};

use super::features::{Feature, Features, Key, ROWS_PER_TABLE};
use crate::playtest::math::fast_exp;
use crate::rules::Rng;

/// The units of the hidden layer. Unit 0 is always 1, which gives each choice feature a bias.
pub const WIDTH: usize = 32;
/// The units below this index are linear, and the rest are leaky ReLUs.
const LINEAR_UNITS: usize = 8;
/// The slope of a leaky ReLU below zero.
const LEAK: f32 = 0.05;
/// The mean of a leaky ReLU of a standard normal input, subtracted to centre its output.
const RECTIFIED_MEAN: f32 = 0.38;
const MAX_ACTIVATION: f32 = 8.0;
/// How far the units' means and gains move towards those of each round.
const NORMALISATION_RATE: f32 = 0.1;
/// In a game whose positions all look alike, there is nothing to magnify.
const MAX_GAIN: f32 = 4.0;
/// Position rows start uniform within plus or minus this. Choice rows start at zero.
const INITIAL_WEIGHT_RANGE: f32 = 0.2;
/// It gives the sum of such rows a deviation of nearly 1, over the root of their number.
const INITIAL_GAIN: f32 = 6.7;
/// Smaller output gradients are skipped, since most choices soon become too unlikely to matter.
const MIN_OUTPUT_GRADIENT: f32 = 1e-3;

/// The learning rates of the position table and of the choice table.
const LEARNING_RATES: [f32; 2] = [0.006, 0.0025];
const BIAS_LEARNING_RATE: f32 = 0.02;
/// Adam's `1 - beta2`.
const SECOND_MOMENT_RATE: f32 = 0.02;
/// Adam's epsilon. It is large, so that a row with tiny gradients takes small steps.
const EPSILON: f32 = 0.1;

/// One value for each hidden unit.
pub type Row = [f32; WIDTH];

#[derive(Serialize, Deserialize)]
pub struct Network {
    /// The position table, then the choice table.
    #[serde(with = "super::cache::sparse")]
    pub rows: Vec<Row>,
    /// The running mean of each unit's input, and the inverse of its standard deviation. As in
    /// batch normalisation, they keep every unit in use, however many features a game has.
    pub mean: Row,
    pub gain: Row,
}

/// The features of the value head, whose `output` is the mover's expected return.
pub fn value_features() -> [Feature; 1] {
    [(const { Key::of("worth") }.row(ROWS_PER_TABLE) as u32, 1.0)]
}

impl Network {
    /// All its rows are zero. The optimiser draws a position row when its feature first comes, so
    /// a feature that training never met changes nothing.
    pub fn new(mean_features: f32) -> Network {
        Network {
            rows: vec![[0.0; WIDTH]; 2 * ROWS_PER_TABLE],
            mean: [0.0; WIDTH],
            gain: [INITIAL_GAIN / mean_features.max(1.0).sqrt(); WIDTH],
        }
    }

    /// The weighted sum of the features' rows. With AVX2 it gives the same bits, since no sum is reordered or fused.
    #[inline]
    pub fn embed(&self, features: &[Feature]) -> Row {
        #[cfg(target_arch = "x86_64")]
        if std::arch::is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            fn wide(network: &Network, features: &[Feature]) -> Row {
                network.sum_rows(features)
            }
            // SAFETY: the processor has AVX2.
            return unsafe { wide(self, features) };
        }
        self.sum_rows(features)
    }

    #[inline(always)]
    fn sum_rows(&self, features: &[Feature]) -> Row {
        let mut sum = [0.0; WIDTH];
        for (row, weight) in features {
            add(&mut sum, &self.rows[*row as usize], *weight);
        }
        sum
    }

    /// The forward pass from a position's features to the hidden layer.
    pub fn hidden(&self, position: &[Feature]) -> Row {
        let sum = self.embed(position);
        let mut hidden: Row = std::array::from_fn(|unit| {
            ((sum[unit] - self.mean[unit]) * self.gain[unit]).clamp(-MAX_ACTIVATION, MAX_ACTIVATION)
        });
        for unit in hidden[LINEAR_UNITS..].iter_mut() {
            *unit = unit.max(*unit * LEAK) - RECTIFIED_MEAN;
        }
        hidden[0] = 1.0;
        hidden
    }

    /// Moves each unit toward a mean of 0 and a deviation of 1.
    pub fn normalise(&mut self, moments: &Moments) {
        let Moments {
            count,
            sums,
            squares,
        } = moments;
        if *count <= 1.0 {
            return;
        }
        for unit in 1..WIDTH {
            let mean = sums[unit] / count;
            let deviation = (squares[unit] / count - mean * mean).max(0.0).sqrt();
            self.mean[unit] += NORMALISATION_RATE * mean / self.gain[unit];
            self.gain[unit] =
                (self.gain[unit] / (1.0 + NORMALISATION_RATE * (deviation - 1.0))).min(MAX_GAIN);
        }
    }

    /// The logit of a choice, or the value for `value_features`.
    pub fn output(&self, choice: &[Feature], hidden: &Row) -> f32 {
        dot(&self.embed(choice), hidden)
    }

    /// Fills `probabilities` for the so many groups that follow that of a `position`, and gives its
    /// hidden layer.
    pub fn policy(
        &self,
        features: &Features,
        position: usize,
        choices: usize,
        inverse_temperature: f32,
        probabilities: &mut Vec<f32>,
    ) -> Row {
        let hidden = self.hidden(features.group(position));
        let logit = |group| inverse_temperature * self.output(features.group(group), &hidden);
        probabilities.clear();
        probabilities.extend((position + 1..=position + choices).map(logit));
        softmax(probabilities);
        hidden
    }

    /// Backpropagates into `gradient`. Each of `outputs` is the features of one output, and the
    /// derivative of the objective with respect to that output.
    ///
    /// For position rows this leaves out each unit's `gain`, a positive factor that only rescales
    /// the step, and passes straight through the clamp at `MAX_ACTIVATION`.
    pub fn backward<'a>(
        &self,
        position: &[Feature],
        hidden: &Row,
        outputs: impl Iterator<Item = (&'a [Feature], f32)>,
        gradient: &mut Gradient,
    ) {
        let mut d_hidden = [0.0; WIDTH];
        for (features, d_output) in outputs.filter(|(_, d)| d.abs() > MIN_OUTPUT_GRADIENT) {
            add(&mut d_hidden, &self.embed(features), d_output);
            gradient.add_outer_product(features, hidden, d_output);
        }
        for unit in LINEAR_UNITS..WIDTH {
            let is_active = hidden[unit] > -RECTIFIED_MEAN;
            d_hidden[unit] *= if is_active { 1.0 } else { LEAK };
        }
        d_hidden[0] = 0.0;
        gradient.add_outer_product(position, &d_hidden, 1.0);
    }
}

/// Sums for the mean and variance of each hidden unit before its rectifier, over some decisions.
#[derive(Default)]
pub struct Moments {
    count: f32,
    sums: Row,
    squares: Row,
}

impl Moments {
    pub fn add(&mut self, hidden: &Row) {
        self.count += 1.0;
        for (unit, value) in hidden.iter().enumerate() {
            // Invert the leaky ReLU.
            let rectified = value + RECTIFIED_MEAN;
            let value = if unit < LINEAR_UNITS {
                *value
            } else {
                rectified.min(rectified / LEAK)
            };
            self.sums[unit] += value;
            self.squares[unit] += value * value;
        }
    }
}

/// A sparse gradient: only the rows that some games have touched.
pub struct Gradient {
    /// For each row of the network, its index in `rows` plus 1, or 0 if it is untouched.
    slots: Vec<u32>,
    rows: Vec<(u32, Row)>,
}

impl Gradient {
    pub fn new() -> Gradient {
        Gradient {
            slots: vec![0; 2 * ROWS_PER_TABLE],
            rows: Vec::new(),
        }
    }

    /// Adds `slope` to each feature's row, times its weight and `factor`.
    fn add_outer_product(&mut self, features: &[Feature], slope: &Row, factor: f32) {
        #[cfg(target_arch = "x86_64")]
        if std::arch::is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            fn wide(gradient: &mut Gradient, features: &[Feature], slope: &Row, factor: f32) {
                gradient.add_to_rows(features, slope, factor)
            }
            // SAFETY: the processor has AVX2.
            return unsafe { wide(self, features, slope, factor) };
        }
        self.add_to_rows(features, slope, factor)
    }

    #[inline(always)]
    fn add_to_rows(&mut self, features: &[Feature], slope: &Row, factor: f32) {
        let slope = *slope;
        for (row, weight) in features {
            add(self.row(*row), &slope, factor * weight);
        }
    }

    #[inline(always)]
    fn row(&mut self, row: u32) -> &mut Row {
        let slot = &mut self.slots[row as usize];
        if *slot == 0 {
            self.rows.push((row, [0.0; WIDTH]));
            *slot = self.rows.len() as u32;
        }
        &mut self.rows[*slot as usize - 1].1
    }

    /// Returns the touched rows, and resets the gradient to zero.
    pub fn take(&mut self) -> Vec<(u32, Row)> {
        for (row, _) in self.rows.iter() {
            self.slots[*row as usize] = 0;
        }
        let spare = Vec::with_capacity(self.rows.len());
        std::mem::replace(&mut self.rows, spare)
    }
}

/// Adam (Kingma and Ba, "Adam: A Method for Stochastic Optimization", 2015) with `beta1 = 0`, which
/// is RMSProp with bias correction. It is lazy: a row's state changes only when it has a gradient.
pub struct Optimiser {
    moments: Vec<SecondMoments>,
    rng: Rng,
}

/// Running means of one row's squared gradients.
#[derive(Clone, Copy, Default)]
struct SecondMoments {
    bias: f32,
    /// Shared by all the other units.
    weights: f32,
    /// The same running mean of the constant 1, which is Adam's `1 - beta2^t`.
    correction: f32,
}

impl Optimiser {
    pub fn new(rng: Rng) -> Optimiser {
        Optimiser {
            moments: vec![SecondMoments::default(); 2 * ROWS_PER_TABLE],
            rng,
        }
    }

    /// One step of gradient ascent, with the learning rates multiplied by `rate_scale`.
    pub fn step(&mut self, network: &mut Network, gradient: &[(u32, Row)], rate_scale: f32) {
        for (row, slope) in gradient {
            let row = *row as usize;
            let bias_square = slope[0] * slope[0];
            let weight_square = (dot(slope, slope) - bias_square).max(0.0) / WIDTH as f32;
            if !bias_square.is_finite() || !weight_square.is_finite() {
                continue;
            }
            let moments = &mut self.moments[row];
            if moments.correction == 0.0 && row < ROWS_PER_TABLE {
                for weight in &mut network.rows[row][1..] {
                    *weight = INITIAL_WEIGHT_RANGE * (2.0 * uniform(&mut self.rng) - 1.0);
                }
            }
            moments.bias += SECOND_MOMENT_RATE * (bias_square - moments.bias);
            moments.weights += SECOND_MOMENT_RATE * (weight_square - moments.weights);
            moments.correction += SECOND_MOMENT_RATE * (1.0 - moments.correction);

            let step_size = |rate: f32, moment: f32| {
                rate_scale * rate / ((moment / moments.correction).sqrt() + EPSILON)
            };
            let weights = &mut network.rows[row];
            let bias = weights[0] + slope[0] * step_size(BIAS_LEARNING_RATE, moments.bias);
            let rate = LEARNING_RATES[row / ROWS_PER_TABLE];
            add(weights, slope, step_size(rate, moments.weights));
            weights[0] = bias;
        }
    }
}

/// This and `dot` use no iterators, which the tests' build does not inline: they would double the time
/// of training there.
#[inline(always)]
fn add(sum: &mut Row, row: &Row, factor: f32) {
    let mut unit = 0;
    while unit < WIDTH {
        sum[unit] += row[unit] * factor;
        unit += 1;
    }
}

/// Sums in eight lanes, since the compiler may not reorder one long float sum to vectorise it.
#[inline]
fn dot(a: &Row, b: &Row) -> f32 {
    let mut lanes = [0.0; 8];
    let mut unit = 0;
    while unit < WIDTH {
        lanes[unit % 8] += a[unit] * b[unit];
        unit += 1;
    }
    lanes.iter().sum()
}

/// Turns logits into probabilities, in place.
pub fn softmax(logits: &mut [f32]) {
    let max = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    for logit in logits.iter_mut() {
        *logit = fast_exp(*logit - max);
    }
    let total: f32 = logits.iter().sum();
    for weight in logits {
        *weight /= total;
    }
}

/// Samples an index in proportion to its weight, with one draw.
pub fn sample(probabilities: &[f32], rng: &mut Rng) -> usize {
    let mut remaining = uniform(rng) * probabilities.iter().sum::<f32>();
    for (index, probability) in probabilities.iter().enumerate() {
        remaining -= probability;
        if remaining < 0.0 {
            return index;
        }
    }
    probabilities.iter().rposition(|p| *p > 0.0).unwrap_or(0)
}

/// Uniform in `[0, 1)`.
fn uniform(rng: &mut Rng) -> f32 {
    (rng.next_u64() >> 40) as f32 / (1 << 24) as f32
}
