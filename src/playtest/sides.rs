//! How each of a game's sides fared. They go round the seats, so a gap between them is no gap
//! between seats.

use super::figures::{Estimate, Z_95, percent};
use super::tally::Tally;
use crate::game::PlayerSides;
use crate::rules::End;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SideTally {
    pub name: String,
    /// The games in which it had a seat, and those in which it won at any seat.
    pub games: u64,
    pub wins: u64,
}

impl SideTally {
    pub fn share(&self) -> Estimate {
        Estimate::share(self.wins, self.games)
    }
}

impl Tally {
    /// Counts the end of game `number` for the sides that played it.
    pub fn add_sides(&mut self, sides: &PlayerSides, number: u64, end: End) {
        if self.sides.is_empty() {
            let unplayed = |name: &String| SideTally {
                name: name.clone(),
                ..SideTally::default()
            };
            self.sides = sides.names.iter().map(unplayed).collect();
        }
        let seating = sides.seating(self.players(), number);
        let winners = end.winners();
        for (side, tally) in self.sides.iter_mut().enumerate() {
            tally.games += u64::from(seating.contains(&side));
            tally.wins += u64::from(winners.iter().any(|seat| seating[*seat] == side));
        }
    }

    pub(super) fn merge_sides(&mut self, others: Vec<SideTally>) {
        if self.sides.is_empty() {
            self.sides = others;
            return;
        }
        for (side, other) in self.sides.iter_mut().zip(others) {
            side.games += other.games;
            side.wins += other.wins;
        }
    }

    /// The sides that win most and least often, unless fewer than two have played.
    fn best_and_worst_sides(&self) -> Option<[&SideTally; 2]> {
        let mut played: Vec<&SideTally> = self.sides.iter().filter(|side| side.games > 0).collect();
        played.sort_by(|a, b| b.share().value.total_cmp(&a.share().value));
        match played[..] {
            [best, .., worst] => Some([best, worst]),
            _ => None,
        }
    }

    /// The share of its games that the side of this index wins.
    pub fn side_share(&self, side: usize) -> Estimate {
        let members = self.members.iter();
        let shares = members.filter_map(|own| Some(own.sides.get(side)?.share()));
        let share = self.sides[side].share();
        share.with_spread(shares, Z_95).within(0.0, 1.0)
    }

    pub fn side_gap(&self) -> Option<Estimate> {
        self.side_gap_within(Z_95)
    }

    /// The best side's share of its games minus the worst's.
    pub fn side_gap_within(&self, z: f64) -> Option<Estimate> {
        let names = self.best_and_worst_sides()?.map(|side| &side.name);
        let members = self.members.iter();
        let members = members.filter_map(|own| own.lead_of_side(names, z));
        let gap = self.lead_of_side(names, z)?.with_spread(members, z);
        Some(gap.within(0.0, 1.0))
    }

    /// The first side's share of its games minus the second's.
    fn lead_of_side(&self, names: [&String; 2], z: f64) -> Option<Estimate> {
        let [best, worst] = names.map(|name| self.sides.iter().find(|side| side.name == *name));
        let (best, worst) = best.zip(worst)?;
        // A win and a loss more keep a handful of games from looking certain.
        let padded = |side: &SideTally| (side.wins as f64 + 1.0) / (side.games as f64 + 2.0);
        let deviation = |side: &SideTally| {
            (padded(side) * (1.0 - padded(side)) / (side.games as f64 + 2.0)).sqrt()
        };
        // The deviations add up where one side's win is the other's loss, and no pair is worse.
        // The widest of many gaps is allowed for as it is among seats.
        let pairs = (self.sides.len() * (self.sides.len() - 1) / 2) as f64;
        let half_width = (deviation(best) + deviation(worst)) * (z * z + 1.6 * pairs.ln()).sqrt();
        let value = best.share().value - worst.share().value;
        let centre = padded(best) - padded(worst);
        Some(Estimate {
            value,
            low: (centre - half_width).min(value),
            high: (centre + half_width).max(value),
        })
    }

    /// "Ember wins 60.0% of its games and Grove 40.0%"
    pub fn side_extremes(&self) -> Option<String> {
        let [best, worst] = self.best_and_worst_sides()?;
        let [most, fewest] = [best, worst].map(|side| percent(side.share().value));
        Some(format!(
            "{} wins {most} of its games and {} {fewest}",
            best.name, worst.name
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Rng, Stream};

    #[test]
    fn fair_sides_seldom_seem_to_have_a_gap() {
        let seems_unfair = |trial: &u64| {
            let mut rng = Rng::new(1, *trial, Stream::Chance);
            let wins = (0..500).map(|_| rng.below(2) as u64).sum::<u64>();
            let side = |name: &str, wins| SideTally {
                name: name.into(),
                games: 500,
                wins,
            };
            let tally = Tally {
                sides: vec![side("Sun", wins), side("Moon", 500 - wins)],
                ..Tally::default()
            };
            tally.side_gap().unwrap().low > 0.0
        };
        let alarms = (0..1000).filter(seems_unfair).count();
        assert!((25..=75).contains(&alarms), "{alarms} in 1000");
    }
}
