//! Estimates with their 95% intervals, and the way figures are written.

use super::tally::Tally;

/// The z-score of a 95% interval that is looked at only once.
pub const Z_95: f64 = 1.96;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn share(count: u64, total: u64) -> Estimate {
        Estimate::share_within(count, total, Z_95)
    }

    pub fn share_within(count: u64, total: u64, z: f64) -> Estimate {
        let games = total.max(1) as f64;
        let mut share = Estimate::wilson(count as f64 / games, games, z);
        if total == 0 {
            share.high = 1.0;
        }
        share
    }

    /// The Wilson score interval (1927) of `z` standard deviations, which holds near 0 and 1 too.
    pub fn wilson(value: f64, games: f64, z: f64) -> Estimate {
        let slack = z * z / games;
        let centre = (value + slack / 2.0) / (1.0 + slack);
        let half_width = (slack * (value * (1.0 - value) + slack / 4.0)).sqrt() / (1.0 + slack);
        Estimate {
            value,
            low: if value == 0.0 {
                0.0
            } else {
                centre - half_width
            },
            high: if value == 1.0 {
                1.0
            } else {
                centre + half_width
            },
        }
    }

    /// Widens the interval by the standard deviation between bots that were trained apart, as far as
    /// their own intervals, of `z` standard errors, do not explain it (after DerSimonian and Laird,
    /// "Meta-analysis in Clinical Trials", 1986). With two bots it then reaches past both.
    pub fn with_spread(self, members: impl IntoIterator<Item = Estimate>, z: f64) -> Estimate {
        let members: Vec<Estimate> = members.into_iter().collect();
        if members.len() < 2 {
            return self;
        }
        let count = members.len() as f64;
        let sum = |term: &dyn Fn(&Estimate) -> f64| members.iter().map(term).sum::<f64>();
        let mean = sum(&|member| member.value) / count;
        let variance = sum(&|member| (member.value - mean).powi(2)) / (count - 1.0);
        let noise = sum(&|member| ((member.high - member.low) / (2.0 * z)).powi(2)) / count;
        let spread = (variance - noise).max(0.0).sqrt();
        Estimate {
            value: self.value,
            low: self.low - spread,
            high: self.high + spread,
        }
    }

    /// With no end past these.
    pub fn within(self, least: f64, most: f64) -> Estimate {
        let [value, low, high] =
            [self.value, self.low, self.high].map(|end| end.clamp(least, most));
        Estimate { value, low, high }
    }

    /// A value, and so far either way.
    pub fn around(value: f64, reach: f64) -> Estimate {
        Estimate {
            value,
            low: value - reach,
            high: value + reach,
        }
    }

    /// One less this share.
    pub fn complement(self) -> Estimate {
        Estimate {
            value: 1.0 - self.value,
            low: 1.0 - self.high,
            high: 1.0 - self.low,
        }
    }

    /// Whether the whole interval lies above the other's.
    pub fn is_above(self, other: Estimate) -> bool {
        self.low > other.high
    }

    /// "45.4% (44.4 to 46.4)"
    pub fn in_per_cent(self) -> String {
        let bare = |share| percent(share).replace('%', "");
        format!(
            "{} ({} to {})",
            percent(self.value),
            bare(self.low),
            bare(self.high)
        )
    }
}

/// The standard deviations beyond which this share of a normal distribution lies, by Abramowitz and
/// Stegun's 26.2.23.
pub fn normal_quantile(tail: f64) -> f64 {
    let t = (-2.0 * tail.ln()).sqrt();
    t - (2.515517 + t * (0.802853 + t * 0.010328))
        / (1.0 + t * (1.432788 + t * (0.189269 + t * 0.001308)))
}

impl Tally {
    /// The share of games that `count` gives, with the spread between the members of `learnt`.
    pub fn estimate(&self, count: impl Fn(&Tally) -> u64, z: f64) -> Estimate {
        let share = |tally: &Tally| Estimate::share_within(count(tally), tally.games, z);
        let members = self.members.iter().map(share);
        share(self).with_spread(members, z).within(0.0, 1.0)
    }

    /// A length that `measure` gives, likewise.
    pub fn length(&self, measure: impl Fn(&Tally) -> Option<Estimate>, z: f64) -> Option<Estimate> {
        let members = self.members.iter().filter_map(&measure);
        Some(
            measure(self)?
                .with_spread(members, z)
                .within(0.0, f64::INFINITY),
        )
    }

    pub fn median_minutes_within(&self, z: f64) -> Option<Estimate> {
        self.length(|tally| tally.durations.median_within(z), z)
    }

    pub fn share(&self, count: u64) -> Estimate {
        Estimate::share(count, self.games)
    }

    pub fn finished(&self) -> u64 {
        self.games - self.unfinished
    }

    /// The games that had at least one winner.
    pub fn won(&self) -> u64 {
        self.finished() - self.draws - self.lost
    }

    /// The seats with the most wins and the fewest.
    pub fn best_and_worst(&self) -> [usize; 2] {
        let seats = 0..self.players();
        let wins = |seat: &usize| self.wins[*seat];
        [
            seats.clone().rev().max_by_key(wins),
            seats.rev().min_by_key(wins),
        ]
        .map(Option::unwrap_or_default)
    }

    /// The best seat's wins minus the worst's, as a share of all games.
    pub fn seat_gap(&self) -> Estimate {
        self.seat_gap_within(Z_95)
    }

    pub fn seat_gap_within(&self, z: f64) -> Estimate {
        let seats = self.best_and_worst();
        let members = self.members.iter().map(|own| own.lead_of(seats, z));
        self.lead_of(seats, z)
            .with_spread(members, z)
            .within(0.0, 1.0)
    }

    /// The first seat's wins minus the second's, as a share of all games.
    fn lead_of(&self, seats: [usize; 2], z: f64) -> Estimate {
        let [best, worst] = seats.map(|seat| self.wins[seat] as f64);
        // Half a game more for each side keeps a handful of games from looking certain.
        let padded = self.games as f64 + 2.0;
        // Two seats that win together tell nothing of the gap, so no game counts twice.
        let apart = (best + worst)
            .min(2.0 * self.won() as f64 - best - worst)
            .max((best - worst).abs());
        let variance = ((apart + 1.0) / padded - ((best - worst) / padded).powi(2)) / padded;
        // The widest of many gaps is wide by luck alone. This follows the studentised range, which
        // allows for that.
        let pairs = (self.players() * (self.players() - 1) / 2).max(1) as f64;
        let half_width = (variance * (z * z + 1.6 * pairs.ln())).sqrt();
        let value = (best - worst) / self.games.max(1) as f64;
        let centre = (best - worst) / padded;
        Estimate {
            value,
            low: centre - half_width,
            high: (centre + half_width).max(value),
        }
    }

    /// Each number of turns with its finished games, the shortest first.
    fn turn_bins(&self) -> Vec<(f64, u64)> {
        let bins = self.lengths.iter().enumerate();
        bins.map(|(turns, games)| (turns as f64, *games)).collect()
    }

    /// By nearest rank, among finished games.
    pub fn turns_quantile(&self, per_cent: u64) -> Option<u64> {
        quantile(&self.turn_bins(), per_cent).map(|turns| turns as u64)
    }

    pub fn median_rounds(&self) -> Option<Estimate> {
        self.median_rounds_within(Z_95)
    }

    pub fn median_rounds_within(&self, z: f64) -> Option<Estimate> {
        let turns = self.length(|tally| median_within(&tally.turn_bins(), z), z)?;
        let players = self.players() as f64;
        Some(Estimate {
            value: turns.value / players,
            low: turns.low / players,
            high: turns.high / players,
        })
    }

    pub fn mean_turns(&self) -> Option<Estimate> {
        mean_of(&self.turn_bins())
    }

    /// A count over all steps, for each step.
    pub fn per_step(&self, count: u64) -> f64 {
        count as f64 / self.steps.max(1) as f64
    }
}

/// A histogram: values in rising order, each with its number of games.
type Bins = [(f64, u64)];

fn games_in(bins: &Bins) -> u64 {
    bins.iter().map(|(_, games)| games).sum()
}

/// The value of the game that has this rank, from 1.
fn at_rank(bins: &Bins, rank: f64) -> Option<f64> {
    let mut passed: u64 = 0;
    for (value, games) in bins {
        passed += games;
        if passed as f64 >= rank.max(1.0) {
            return Some(*value);
        }
    }
    None
}

/// By nearest rank.
pub fn quantile(bins: &Bins, per_cent: u64) -> Option<f64> {
    at_rank(bins, (games_in(bins) * per_cent).div_ceil(100) as f64)
}

/// The interval lies between two order statistics. Too few games leave an end of it open.
pub fn median_within(bins: &Bins, z: f64) -> Option<Estimate> {
    let half = games_in(bins) as f64 / 2.0;
    let half_width = z * (half / 2.0).sqrt();
    let lowest = (half - half_width).floor();
    Some(Estimate {
        value: quantile(bins, 50)?,
        low: if lowest < 1.0 {
            0.0
        } else {
            at_rank(bins, lowest)?
        },
        high: at_rank(bins, (half + half_width).ceil() + 1.0).unwrap_or(f64::INFINITY),
    })
}

pub fn mean_of(bins: &Bins) -> Option<Estimate> {
    let games = games_in(bins) as f64;
    if games == 0.0 {
        return None;
    }
    let sum = |term: &dyn Fn(f64) -> f64| -> f64 {
        bins.iter()
            .map(|(value, games)| term(*value) * *games as f64)
            .sum()
    };
    let mean = sum(&|value| value) / games;
    let squares = sum(&|value: f64| (value - mean).powi(2));
    let half_width = if games > 1.0 {
        Z_95 * (squares / (games - 1.0) / games).sqrt()
    } else {
        f64::INFINITY
    };
    Some(Estimate {
        value: mean,
        low: (mean - half_width).max(0.0),
        high: mean + half_width,
    })
}

/// To a tenth, or finer where that would pass for none or all.
pub fn percent(share: f64) -> String {
    match share.min(1.0 - share) {
        ..=0.0 => format!("{:.0}%", share * 100.0),
        ..0.00005 if share < 0.5 => "<0.01%".into(),
        ..0.00005 => ">99.99%".into(),
        ..0.001 => format!("{:.2}%", share * 100.0),
        _ => format!("{:.1}%", share * 100.0),
    }
}

/// To a tenth, without a needless `.0`.
pub fn tenths(number: f64) -> String {
    ((number * 10.0).round() / 10.0).to_string()
}

pub fn thousands(count: u64) -> String {
    if count < 1000 {
        count.to_string()
    } else {
        format!("{},{:03}", thousands(count / 1000), count % 1000)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{End, Outcome, Rng, Stream};

    #[test]
    fn a_share_has_wilsons_interval() {
        assert_eq!(
            Estimate::share(81, 263).in_per_cent(),
            "30.8% (25.5 to 36.6)"
        );
        assert_eq!(Estimate::share(0, 20).in_per_cent(), "0% (0 to 16.1)");
        assert_eq!(
            Estimate::share(9_997, 10_000).in_per_cent(),
            "99.97% (99.91 to 99.99)"
        );
    }

    #[test]
    fn normal_quantiles_match_the_tables() {
        assert!((normal_quantile(0.025) - 1.960).abs() < 1e-3);
        assert!((normal_quantile(0.0005) - 3.291).abs() < 1e-3);
    }

    #[test]
    fn a_gap_that_only_one_of_two_bots_shows_is_not_sure() {
        let tally = |first: u64, games: u64| Tally {
            games,
            wins: vec![first, games - first],
            ..Tally::default()
        };
        let gap = |first: [u64; 2]| {
            let members = first.map(|wins| tally(wins, 50_000)).into();
            let all = Tally {
                members,
                ..tally(first[0] + first[1], 100_000)
            };
            all.seat_gap()
        };
        let agreed = gap([28_000, 28_000]);
        assert!(agreed.low > 0.11 && agreed.high < 0.13, "{agreed:?}");
        let disputed = gap([31_000, 25_000]);
        assert!(disputed.low == 0.0 && disputed.high > 0.24, "{disputed:?}");
    }

    #[test]
    fn quantiles_are_by_nearest_rank_among_finished_games() {
        let mut tally = Tally::new(2);
        for turns in [15, 20, 35, 40] {
            tally.add_game(End::Over(Outcome::Draw), turns);
        }
        tally.add_game(End::Unfinished, 1000);
        assert_eq!(
            [50, 51, 95].map(|per_cent| tally.turns_quantile(per_cent)),
            [Some(20), Some(35), Some(40)]
        );
        assert_eq!(tally.mean_turns().unwrap().value, 27.5);
        assert_eq!(
            tally.median_rounds(),
            Some(Estimate {
                value: 10.0,
                low: 0.0,
                high: f64::INFINITY
            })
        );
        assert_eq!(Tally::new(2).turns_quantile(50), None);
    }

    #[test]
    fn fair_seats_seldom_seem_to_have_a_gap() {
        for players in [2, 6] {
            let seems_unfair = |trial: &u64| {
                let mut tally = Tally::new(players);
                let mut rng = Rng::new(1, *trial, Stream::Chance);
                for _ in 0..500 {
                    tally.add_game(End::Over(Outcome::Win(rng.below(players))), 1);
                }
                tally.seat_gap().low > 0.0
            };
            let alarms = (0..1000).filter(seems_unfair).count();
            assert!(
                (25..=75).contains(&alarms),
                "{alarms} in 1000 with {players} players"
            );
        }
    }
}
