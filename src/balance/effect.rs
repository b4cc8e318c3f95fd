//! A card's effect on the chance of winning, from the moments at which chance alone decided who got
//! it.
//!
//! At each such moment the card was got or not (1 or 0) with known odds. The *surprise* is that
//! less the odds, and the effect is the slope of the seat's reward on the surprise. Nothing earlier
//! in the game can foretell a surprise, so a card that only goes to those who would win anyway has
//! no effect.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::playtest::{Estimate, RowId};

/// Sums are kept in fixed point, so that the order in which threads add them changes nothing.
const FIXED_POINT_SCALE: f64 = (1u64 << 32) as f64;
/// With fewer games in which it was got, or in which it was not, a card is not measured.
const MIN_GAMES: u64 = 30;
/// Surprises that add up to more standard deviations than this show that the rules, and not chance,
/// pick the card.
const MAX_SURPRISE_Z: f64 = 5.0;
/// Bots that play a card in this share of the games where they can have found a use for it.
const MIN_USEFUL_SHARE: f64 = 0.2;

/// How a player gets a card, each with its verb or the name of the zone that it comes from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    /// Chosen from a zone that is not the player's own, or from a hand that is passed on.
    Taken(Arc<str>),
    /// From a common pile.
    Dealt(Arc<str>),
    /// Chosen from the player's own.
    Played(Arc<str>),
    /// From the player's own deck.
    Drawn(Arc<str>),
    /// Dealt to a common zone in the player's turn.
    TurnedUp(Arc<str>),
}

impl Way {
    /// The later ones say less of a card, so they count only where no earlier one was measured.
    fn tier(&self) -> u8 {
        match self {
            Way::Taken(_) | Way::Dealt(_) | Way::Played(_) => 0,
            Way::Drawn(_) => 1,
            Way::TurnedUp(_) => 2,
        }
    }

    pub fn word(&self) -> &'static str {
        match self {
            Way::Taken(_) => "taken",
            Way::Dealt(_) => "dealt",
            Way::Played(_) => "played",
            Way::Drawn(_) => "drawn",
            Way::TurnedUp(_) => "turned up",
        }
    }
}

/// The moments of one card and one way. Those of a game are added up first, since they share its
/// result.
#[derive(Clone, Copy, Default)]
pub struct Sums {
    games: u64,
    games_got: u64,
    games_missed: u64,
    surprise: i128,
    /// Of the surprise times the reward, and of the squared surprise.
    gain: i128,
    weight: i128,
    /// Of the games' gains and weights, each times each.
    products: [i128; 3],
}

impl Sums {
    /// Each moment is its surprise, and how far the seat's reward was above its usual one.
    pub fn add_game(&mut self, moments: impl Iterator<Item = (f64, f64)>) {
        let mut total = 0.0;
        let mut gain = 0.0;
        let mut weight = 0.0;
        let mut is_got = false;
        let mut is_missed = false;
        for (surprise, reward) in moments {
            total += surprise;
            gain += surprise * reward;
            weight += surprise * surprise;
            is_got |= surprise > 0.0;
            is_missed |= surprise < 0.0;
        }
        let parts = |number: f64| i128::from((number * FIXED_POINT_SCALE) as i64);
        self.merge(&Sums {
            games: 1,
            games_got: is_got.into(),
            games_missed: is_missed.into(),
            surprise: parts(total),
            gain: parts(gain),
            weight: parts(weight),
            products: [gain * gain, gain * weight, weight * weight].map(parts),
        });
    }

    pub fn merge(&mut self, other: &Sums) {
        self.games += other.games;
        self.games_got += other.games_got;
        self.games_missed += other.games_missed;
        self.surprise += other.surprise;
        self.gain += other.gain;
        self.weight += other.weight;
        for (sum, more) in self.products.iter_mut().zip(other.products) {
            *sum += more;
        }
    }

    /// The least-squares slope, and its cluster-robust standard error, with each game as a cluster.
    fn slope(&self) -> Option<(f64, f64)> {
        let number = |parts: i128| parts as f64 / FIXED_POINT_SCALE;
        let weight = number(self.weight);
        let fewest = self.games_got.min(self.games_missed);
        if fewest < MIN_GAMES || number(self.surprise).abs() > MAX_SURPRISE_Z * weight.sqrt() {
            return None;
        }
        let slope = number(self.gain) / weight;
        let [gains, both, weights] = self.products.map(number);
        let squared_residuals = (gains - 2.0 * slope * both + slope * slope * weights).max(0.0);
        // A few games that all went one way are no proof that none goes the other.
        Some((
            slope,
            (squared_residuals / (weight * weight) + (2.0 / fewest as f64).powi(2)).sqrt(),
        ))
    }
}

#[derive(Clone, Debug)]
pub struct Effect {
    pub way: Way,
    pub change: Estimate,
}

impl Effect {
    /// Half the width of its interval.
    pub fn half_width(&self) -> f64 {
        (self.change.high - self.change.low) / 2.0
    }

    /// The least that its size can be.
    pub fn least_size(&self) -> f64 {
        self.change.low.max(-self.change.high).max(0.0)
    }

    /// About one standard error, since an interval for many cards reaches about three.
    pub fn rough_error(&self) -> f64 {
        self.half_width() / 3.0
    }

    /// Whether it is surely within `gap`, or surely past it.
    pub fn is_settled(&self, gap: f64) -> bool {
        let is_within = -gap <= self.change.low && self.change.high <= gap;
        is_within || self.least_size() > gap
    }
}

/// Each measured card's effect. With 95% confidence all the intervals hold, at each of `looks`
/// looks (Bonferroni). `chosen` is the share of games in which bots choose a card that they are
/// offered.
pub fn effects(
    sums: &BTreeMap<(RowId, Way), Sums>,
    looks: usize,
    chosen: impl Fn(RowId) -> f64,
) -> BTreeMap<RowId, Effect> {
    let measured: Vec<_> = sums
        .iter()
        .filter_map(|((row, way), sums)| Some((*row, way, sums.slope()?)))
        .collect();
    let z = normal_quantile(0.025 / (measured.len().max(1) * looks) as f64);
    let effect = |&(_, way, (slope, error)): &(RowId, &Way, (f64, f64))| {
        let [value, low, high] =
            [slope, slope - z * error, slope + z * error].map(|end| end.clamp(-1.0, 1.0));
        Effect {
            way: way.clone(),
            change: Estimate { value, low, high },
        }
    };
    let mut by_row = BTreeMap::new();
    for ways in measured.chunk_by(|a, b| a.0 == b.0) {
        let row = ways[0].0;
        let is_useful = chosen(row) >= MIN_USEFUL_SHARE;
        by_row.insert(
            row,
            representative_effect(ways.iter().map(effect).collect(), is_useful),
        );
    }
    by_row
}

/// The first way's effect, unless another's is surely larger.
fn representative_effect(effects: Vec<Effect>, is_useful: bool) -> Effect {
    let mut best = effects[0].clone();
    // A card that is good at the right time is not to blame for being played at a random one.
    let is_unfair = |effect: &Effect| {
        is_useful && matches!(effect.way, Way::Played(_)) && effect.change.value < 0.0
    };
    for effect in effects {
        let is_comparable = effect.way.tier() == best.way.tier() && !is_unfair(&effect);
        if is_comparable && effect.least_size() > best.change.value.abs() {
            best = effect;
        }
    }
    best
}

/// The standard deviations beyond which this share of a normal distribution lies, by Abramowitz and
/// Stegun's 26.2.23.
pub fn normal_quantile(tail: f64) -> f64 {
    let t = (-2.0 * tail.ln()).sqrt();
    t - (2.515517 + t * (0.802853 + t * 0.010328))
        / (1.0 + t * (1.432788 + t * (0.189269 + t * 0.001308)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Rng, Stream};

    /// Games in which one of some cards is dealt, and wins so many times in 100.
    fn dealt(wins: &[usize], games: u64, seed: u64) -> BTreeMap<RowId, Effect> {
        let mut sums = vec![Sums::default(); wins.len()];
        let odds = 1.0 / wins.len() as f64;
        for game in 0..games {
            let mut rng = Rng::new(seed, game, Stream::Chance);
            let card = rng.below(wins.len());
            let reward = if rng.below(100) < wins[card] {
                0.5
            } else {
                -0.5
            };
            for (row, sums) in sums.iter_mut().enumerate() {
                sums.add_game([(f64::from(u8::from(row == card)) - odds, reward)].into_iter());
            }
        }
        let keyed = sums
            .into_iter()
            .enumerate()
            .map(|(row, sums)| (((0, row), Way::Dealt("pile".into())), sums));
        effects(&keyed.collect(), 1, |_| 0.0)
    }

    #[test]
    fn all_intervals_hold_together_in_95_of_100_runs() {
        let mut wins = [50; 12];
        wins[0] = 83;
        let misses = |seed: &u64| {
            let truth = |row| if row == 0 { 0.33 } else { -0.03 };
            let effects = dealt(&wins, 1200, *seed);
            assert_eq!(effects.len(), 12);
            effects.iter().any(|((_, row), effect)| {
                !(effect.change.low..=effect.change.high).contains(&truth(*row))
            })
        };
        let missed = (0..200).filter(misses).count();
        assert!((1..=16).contains(&missed), "{missed} of 200");
    }

    #[test]
    fn a_card_that_was_seldom_dealt_is_not_measured() {
        assert!(dealt(&[50; 10], 100, 1).is_empty());
    }

    #[test]
    fn quantiles_match_the_tables() {
        assert!(
            (normal_quantile(0.025) - 1.960).abs() < 1e-3
                && (normal_quantile(0.0005) - 3.291).abs() < 1e-3
        );
    }
}
