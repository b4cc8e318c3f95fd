//! The network. A position's rows add up to one hidden layer; a choice is rated by its rows' product with that layer.

use super::features::{Feature, HALF, Key};
use crate::rules::{Rng, Stream};

pub const WIDTH: usize = 32;
/// The first unit is always 1, which gives each fact about a choice a worth of its own. Up to here units are linear.
const LINEAR: usize = 8;
const LEAK: f32 = 0.05;
const RECTIFIED_MEAN: f32 = 0.38;
/// How fast the units' means and gains follow the games.
const CENTRING: f32 = 0.1;
/// In a game whose positions all look alike, there is nothing to magnify.
const MOST_GAIN: f32 = 4.0;
const FIRST_WEIGHTS: f32 = 0.3;
/// How fast a row forgets the sizes of its gradients.
const FORGETTING: f32 = 0.02;
/// The steps of a position's rows, of a choice's, and of the first unit of a choice's.
const RATES: [f32; 3] = [0.012, 0.005, 0.04];

pub type Row = [f32; WIDTH];

pub struct Network {
    rows: Vec<Row>,
    pub scales: Vec<f32>,
    /// The running mean of each unit's sum, and one over its deviation. They keep every unit in use, and the layer as
    /// large in a game of many features as in one of few.
    mean: Row,
    gain: Row,
}

/// Rated as a choice, this gives what the position is worth to the mover.
pub fn worth() -> [Feature; 1] {
    [(const { Key::of("worth") }.row(HALF) as u32, 1.0)]
}

impl Network {
    pub fn new(seed: u64, scales: Vec<f32>, usual_features: f32) -> Network {
        let mut rows = vec![[0.0; WIDTH]; 2 * HALF];
        let mut rng = Rng::new(seed, 0, Stream::Audit);
        for weight in rows[..HALF].iter_mut().flat_map(|row| &mut row[1..]) {
            *weight = FIRST_WEIGHTS * (2.0 * fraction(&mut rng) - 1.0);
        }
        Network {
            rows,
            scales,
            mean: [0.0; WIDTH],
            gain: [2.0 / FIRST_WEIGHTS / usual_features.max(1.0).sqrt(); WIDTH],
        }
    }

    #[inline]
    fn sum(&self, features: &[Feature]) -> Row {
        let mut sum = [0.0; WIDTH];
        for (row, weight) in features {
            add(&mut sum, &self.rows[*row as usize], *weight);
        }
        sum
    }

    pub fn hidden(&self, position: &[Feature]) -> Row {
        let sum = self.sum(position);
        let mut hidden: Row = std::array::from_fn(|unit| {
            ((sum[unit] - self.mean[unit]) * self.gain[unit]).clamp(-8.0, 8.0)
        });
        for unit in hidden[LINEAR..].iter_mut() {
            *unit = unit.max(*unit * LEAK) - RECTIFIED_MEAN;
        }
        hidden[0] = 1.0;
        hidden
    }

    /// Moves each unit toward a mean of 0 and a deviation of 1.
    pub fn centre(
        &mut self,
        Moments {
            count,
            sums,
            squares,
        }: &Moments,
    ) {
        for unit in (1..WIDTH).filter(|_| *count > 1.0) {
            let mean = sums[unit] / count;
            let deviation = (squares[unit] / count - mean * mean).max(0.0).sqrt();
            self.mean[unit] += CENTRING * mean / self.gain[unit];
            self.gain[unit] =
                (self.gain[unit] / (1.0 + CENTRING * (deviation - 1.0))).min(MOST_GAIN);
        }
    }

    pub fn rate(&self, choice: &[Feature], hidden: &Row) -> f32 {
        dot(&self.sum(choice), hidden)
    }

    /// Adds the gradient of the sum of the choices' ratings, each times its wish.
    pub fn wish<'a>(
        &self,
        position: &[Feature],
        hidden: &Row,
        choices: impl Iterator<Item = (&'a [Feature], f32)>,
        gradient: &mut Gradient,
    ) {
        let mut of_hidden = [0.0; WIDTH];
        // Most choices soon become too unlikely to teach anything.
        for (choice, wish) in choices.filter(|(_, wish)| wish.abs() > 1e-3) {
            add(&mut of_hidden, &self.sum(choice), wish);
            for (row, weight) in choice.iter() {
                add(gradient.row(*row), hidden, wish * weight);
            }
        }
        for unit in LINEAR..WIDTH {
            of_hidden[unit] *= if hidden[unit] > -RECTIFIED_MEAN {
                1.0
            } else {
                LEAK
            }
        }
        of_hidden[0] = 0.0;
        for (row, weight) in position.iter() {
            add(gradient.row(*row), &of_hidden, *weight);
        }
    }
}

/// Of the hidden units before they are rectified, over some decisions.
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
            let rectified = value + RECTIFIED_MEAN;
            let value = if unit < LINEAR {
                *value
            } else {
                rectified.min(rectified / LEAK)
            };
            self.sums[unit] += value;
            self.squares[unit] += value * value;
        }
    }

    pub fn merge(&mut self, other: &Moments) {
        self.count += other.count;
        add(&mut self.sums, &other.sums, 1.0);
        add(&mut self.squares, &other.squares, 1.0);
    }
}

/// The rows that some games have touched.
pub struct Gradient {
    /// For each row of the network, its place in `rows` counted from 1, or 0.
    places: Vec<u32>,
    rows: Vec<(u32, Row)>,
}

impl Gradient {
    pub fn new() -> Gradient {
        Gradient {
            places: vec![0; 2 * HALF],
            rows: Vec::new(),
        }
    }

    #[inline]
    fn row(&mut self, row: u32) -> &mut Row {
        let place = &mut self.places[row as usize];
        if *place == 0 {
            self.rows.push((row, [0.0; WIDTH]));
            *place = self.rows.len() as u32;
        }
        &mut self.rows[*place as usize - 1].1
    }

    pub fn take(&mut self) -> Vec<(u32, Row)> {
        for (row, _) in self.rows.iter() {
            self.places[*row as usize] = 0;
        }
        let room = Vec::with_capacity(self.rows.len());
        std::mem::replace(&mut self.rows, room)
    }

    pub fn add(&mut self, rows: &[(u32, Row)]) {
        for (row, part) in rows.iter() {
            add(self.row(*row), part, 1.0);
        }
    }
}

/// RMSProp, with one running mean for a row's first unit and one for the rest.
pub struct Optimiser(Vec<[f32; 3]>);

impl Optimiser {
    pub fn new() -> Optimiser {
        Optimiser(vec![[0.0; 3]; 2 * HALF])
    }

    pub fn climb(&mut self, network: &mut Network, gradient: &[(u32, Row)], pace: f32) {
        for (row, slope) in gradient {
            let [first, rest, seen] = &mut self.0[*row as usize];
            let weights = &mut network.rows[*row as usize];
            let squares = [
                slope[0] * slope[0],
                (dot(slope, slope) - slope[0] * slope[0]).max(0.0) / WIDTH as f32,
            ];
            if !squares.iter().all(|square| square.is_finite()) {
                continue;
            }
            for (mean, square) in [
                (&mut *first, squares[0]),
                (&mut *rest, squares[1]),
                (&mut *seen, 1.0),
            ] {
                *mean += FORGETTING * (square - *mean);
            }
            let stride = |rate: f32, mean: f32| pace * rate / ((mean / *seen).sqrt() + 0.1);
            let own_worth = weights[0] + slope[0] * stride(RATES[2], *first);
            add(weights, slope, stride(RATES[*row as usize / HALF], *rest));
            weights[0] = own_worth;
        }
    }
}

#[inline]
fn add(sum: &mut Row, row: &Row, times: f32) {
    for (sum, weight) in sum.iter_mut().zip(row) {
        *sum += weight * times;
    }
}

/// In lanes, since a processor may not reorder one long sum.
#[inline]
fn dot(a: &Row, b: &Row) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes.iter().sum()
}

/// Turns ratings into odds that add up to 1.
pub fn softmax(ratings: &mut [f32]) {
    let highest = ratings.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    // Near e to this power, and unlike `exp` the same on every system.
    let exponential =
        |power: f32| (0..8).fold(1.0 + power.max(-30.0) / 256.0, |base, _| base * base);
    for rating in ratings.iter_mut() {
        *rating = exponential(*rating - highest);
    }
    let total: f32 = ratings.iter().sum();
    for odds in ratings.iter_mut() {
        *odds /= total;
    }
}

pub fn draw(odds: &[f32], rng: &mut Rng) -> usize {
    let mut left = fraction(rng);
    let is_reached = |odds: &f32| {
        left -= odds;
        left < 0.0
    };
    odds.iter().position(is_reached).unwrap_or(odds.len() - 1)
}

fn fraction(rng: &mut Rng) -> f32 {
    (rng.bits() >> 40) as f32 / (1 << 24) as f32
}
