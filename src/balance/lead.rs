//! The course of the lead: how often it changes, and how well it foretells the winner.

use crate::playtest::{Estimate, Z_95};
use crate::rules::{End, Seats};

/// The game is looked at after each of so many equal parts of its turns, but the last.
pub const STAGES: usize = 10;
/// With a leader at half time in fewer games than this, a game is taken to keep no score.
const MIN_GAMES: u64 = 10;

#[derive(Clone, Default)]
pub struct Lead {
    games: u64,
    changes: u64,
    squared_changes: u64,
    /// For each stage, the games that had a leader then, and those that the leader won.
    stages: [[u64; 2]; STAGES - 1],
}

/// The seats with the highest score.
pub fn leaders(scores: &[f64]) -> Seats {
    let highest = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    (0..scores.len())
        .filter(|seat| scores[*seat] == highest)
        .collect()
}

impl Lead {
    /// `course` has the leaders after each turn.
    pub fn add_game(&mut self, course: &[Seats], end: End, players: usize) {
        let End::Over(outcome) = end else { return };
        let winners = outcome.winners();
        // Seats that are level lead only if they are a team, as far as the winners show how large
        // one is.
        let leads = |seats: &Seats| {
            seats.len() < players && (1..=winners.len().max(1)).contains(&seats.len())
        };
        let leaders = || course.iter().filter(|seats| leads(seats));
        let changes = leaders()
            .zip(leaders().skip(1))
            .filter(|(before, after)| before != after)
            .count() as u64;
        self.games += 1;
        self.changes += changes;
        self.squared_changes += changes * changes;
        for (stage, [led, won]) in (1..).zip(&mut self.stages) {
            let turn = (course.len() * stage / STAGES).checked_sub(1);
            if let Some(seats) = turn.map(|turn| course[turn]).filter(leads) {
                *led += 1;
                *won += u64::from(seats.iter().all(|seat| winners.has(seat)));
            }
        }
    }

    pub fn merge(&mut self, other: &Lead) {
        self.games += other.games;
        self.changes += other.changes;
        self.squared_changes += other.squared_changes;
        for (sum, more) in self
            .stages
            .as_flattened_mut()
            .iter_mut()
            .zip(other.stages.as_flattened())
        {
            *sum += more;
        }
    }

    /// In a finished game.
    pub fn changes(&self) -> Estimate {
        let games = self.games.max(1) as f64;
        let value = self.changes as f64 / games;
        let reach =
            Z_95 * ((self.squared_changes as f64 / games - value * value).max(0.0) / games).sqrt();
        Estimate {
            value,
            low: (value - reach).max(0.0),
            high: value + reach,
        }
    }

    /// How often the leader after this many of the `STAGES` wins.
    pub fn leader_wins(&self, stage: usize) -> Option<Estimate> {
        let [led, won] = self.stages[stage - 1];
        (led >= MIN_GAMES).then(|| Estimate::share(won, led))
    }

    pub fn halfway_leader_wins(&self) -> Option<Estimate> {
        self.leader_wins(STAGES / 2)
    }
}
