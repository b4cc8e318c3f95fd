//! How long games would take at a real table, estimated from their turns and choices.

use rustc_hash::FxHashMap;

use super::figures::{Estimate, Z_95, mean_of, median_within, quantile, tenths};
use crate::game::Playtest;

const MICROS_PER_SECOND: f64 = 1e6;
const MICROS_PER_MINUTE: f64 = 60.0 * MICROS_PER_SECOND;

/// How long people take, in whole microseconds, so that equal games take exactly as long.
#[derive(Clone, Copy)]
pub struct Pace {
    per_turn: u64,
    per_choice: u64,
}

impl Pace {
    pub fn of(playtest: &Playtest) -> Pace {
        let micros = |seconds: f64| (seconds * MICROS_PER_SECOND).round() as u64;
        Pace {
            per_turn: micros(playtest.seconds_per_turn),
            per_choice: micros(playtest.seconds_per_choice),
        }
    }
}

/// A histogram: how many finished games took each number of microseconds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Durations(FxHashMap<u64, u64>);

impl Durations {
    /// `choices` are those with more than one action.
    #[inline]
    pub fn add_game(&mut self, pace: Pace, turns: u32, choices: u64) {
        let of_turns = pace.per_turn * u64::from(turns);
        let micros = of_turns.saturating_add(pace.per_choice.saturating_mul(choices));
        *self.0.entry(micros).or_default() += 1;
    }

    pub fn merge(&mut self, other: Durations) {
        for (micros, games) in other.0 {
            *self.0.entry(micros).or_default() += games;
        }
    }

    /// Each number of minutes with its games, the shortest first.
    fn in_minutes(&self) -> Vec<(f64, u64)> {
        let mut bins: Vec<_> = self.0.iter().collect();
        bins.sort_unstable();
        bins.into_iter()
            .map(|(micros, games)| (*micros as f64 / MICROS_PER_MINUTE, *games))
            .collect()
    }

    pub fn mean(&self) -> Option<Estimate> {
        mean_of(&self.in_minutes())
    }

    pub fn quantile(&self, per_cent: u64) -> Option<f64> {
        quantile(&self.in_minutes(), per_cent)
    }

    pub fn median(&self) -> Option<Estimate> {
        self.median_within(Z_95)
    }

    pub fn median_within(&self, z: f64) -> Option<Estimate> {
        median_within(&self.in_minutes(), z)
    }
}

/// The sentence that goes with any figure in minutes.
pub fn assumptions(playtest: &Playtest) -> String {
    let seconds = |seconds: f64| {
        let ending = if seconds == 1.0 { "" } else { "s" };
        format!("{seconds} second{ending}")
    };
    format!(
        "Minutes are an estimate, which assumes {} a turn, and {} more for each choice with more \
         than one action. To change that, set `seconds_per_turn` and `seconds_per_choice` under \
         [playtest].",
        seconds(playtest.seconds_per_turn),
        seconds(playtest.seconds_per_choice),
    )
}

/// A number of minutes to a tenth, or a dash for none.
pub fn written(minutes: Option<f64>) -> String {
    minutes.map_or_else(|| "–".into(), tenths)
}
