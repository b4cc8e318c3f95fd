//! Reward shaping: scores teach sooner than wins alone, as far as they go with winning.
//!
//! The critic is given part of what the score so far is worth, and learns the rest. That
//! is potential-based shaping (Ng, Harada and Russell, "Policy Invariance under Reward
//! Transformations", 1999).

use serde::{Deserialize, Serialize};

/// What a margin of one standard deviation adds to a reward, if margins go wholly with winning.
const SHAPING_WEIGHT: f32 = 1.0;
/// The share of that which the critic is given for the margin so far. With all of it, early points
/// would look as good as late ones.
const POTENTIAL_WEIGHT: f32 = 0.5;
const MAX_MARGIN: f64 = 1e9;
/// The means are plain up to this many results, and exponential after.
const WINDOW: u32 = 2000;

/// Running means over the latest results at one number of players.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Shaping {
    /// Whether the seats of a game have ever had different rewards.
    pub is_competitive: bool,
    /// What each point of margin above the mean adds to a reward.
    reward_per_point: f32,
    count: u32,
    reward: f64,
    margin: f64,
    reward_squared: f64,
    margin_squared: f64,
    product: f64,
}

impl Shaping {
    /// A seat's standing less the mean or, without rivals, that mean.
    pub fn margin(&self, seat: usize, standings: &[f64]) -> f32 {
        let Some(own) = standings.get(seat) else {
            return 0.0;
        };
        let mean = standings.iter().sum::<f64>() / standings.len() as f64;
        let margin = if self.is_competitive {
            own - mean
        } else {
            mean
        };
        if margin.is_finite() {
            margin.clamp(-MAX_MARGIN, MAX_MARGIN) as f32
        } else {
            0.0
        }
    }

    /// A reward, centred on zero, plus a bonus for the margin.
    pub fn final_return(&self, reward: f32, margin: f32) -> f32 {
        reward - 0.5 + self.bonus(margin)
    }

    /// What a margin so far adds to the critic's estimate.
    pub fn potential(&self, margin: f32) -> f32 {
        POTENTIAL_WEIGHT * self.reward_per_point * margin
    }

    fn bonus(&self, margin: f32) -> f32 {
        self.reward_per_point * (margin - self.margin as f32)
    }

    /// Takes in the end of a game, and gives each seat's margin.
    pub fn add_game(&mut self, rewards: &[f32], standings: &[f64]) -> Vec<f32> {
        self.is_competitive |= rewards.iter().any(|reward| *reward != rewards[0]);
        let mut margins = Vec::with_capacity(rewards.len());
        for (seat, reward) in rewards.iter().enumerate() {
            let margin = self.margin(seat, standings);
            margins.push(margin);
            self.add(f64::from(*reward), f64::from(margin));
        }
        self.reward_per_point = self.worth_of_a_point();
        margins
    }

    fn add(&mut self, reward: f64, margin: f64) {
        self.count = (self.count + 1).min(WINDOW);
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
    fn worth_of_a_point(&self) -> f32 {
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
