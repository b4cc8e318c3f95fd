//! Plays bots against each other, in both seats.

use super::effect::normal_quantile;
use super::experiment::Length;
use crate::diag::Result;
use crate::playtest::{Agent, Bot, Estimate, Series, Watch};

const FIRST_GAMES: u64 = 8;
/// For a pair, which gives about ±0.015.
const MOST_GAMES: u64 = 8_000;

pub struct Matrix {
    /// The script's strategies, and then `learnt`.
    pub bots: Vec<Bot>,
    /// How each does against each. Without rivals, how often the two win together.
    pub wins: Vec<Vec<Estimate>>,
}

impl Matrix {
    /// The strategy that surely wins more than `gap` of the games more than each other bot does.
    pub fn dominant(&self, gap: f64) -> Option<usize> {
        let written = self
            .bots
            .len()
            .checked_sub(1)
            .filter(|written| *written >= 2)?;
        (0..written).find(|own| {
            (0..=written).all(|other| other == *own || 2.0 * self.wins[*own][other].low - 1.0 > gap)
        })
    }
}

/// Games between unlike bots.
#[derive(Clone, Copy)]
pub struct Contest<'a> {
    pub series: Series<'a>,
    pub has_rivals: bool,
    /// For all the games of one question.
    pub length: Length,
    pub watch: Watch<'a>,
}

impl Contest<'_> {
    /// `None` if it was stopped.
    pub fn matrix(&self, agents: &[Agent]) -> Result<Option<Matrix>> {
        let is_played =
            |(own, other): &(usize, usize)| own < other || own == other && !self.has_rivals;
        let pairs =
            (0..agents.len()).flat_map(|own| (0..agents.len()).map(move |other| (own, other)));
        let is_alone = self.series.agents.len() == 1;
        let pairs: Vec<_> = pairs
            .filter(is_played)
            .filter(|(own, other)| !is_alone || own == other)
            .collect();
        let z = normal_quantile(0.025 / pairs.len().max(1) as f64);
        let mut wins = vec![
            vec![
                Estimate {
                    value: 0.5,
                    low: 0.5,
                    high: 0.5
                };
                agents.len()
            ];
            agents.len()
        ];
        for &(own, other) in &pairs {
            let Some(share) = self.share([&agents[own], &agents[other]], pairs.len() as u64, z)?
            else {
                return Ok(None);
            };
            let rest = Estimate {
                value: 1.0 - share.value,
                low: 1.0 - share.high,
                high: 1.0 - share.low,
            };
            wins[other][own] = if self.has_rivals { rest } else { share };
            wins[own][other] = share;
        }
        if is_alone {
            wins = wins
                .iter()
                .enumerate()
                .map(|(own, row)| vec![row[own]; row.len()])
                .collect();
        }
        Ok(Some(Matrix {
            bots: agents.iter().map(|agent| agent.bot.clone()).collect(),
            wins,
        }))
    }

    /// The first bot's share of the wins, seat for seat, when the two take every other seat, and then change places.
    /// A game that nobody wins is shared. Without rivals, it is how often they win together.
    /// It gets one of `parts` parts of the work, and its interval reaches `z` standard deviations.
    pub fn share(&self, pair: [&Agent; 2], parts: u64, z: f64) -> Result<Option<Estimate>> {
        let players = self.series.agents.len();
        let mut games = 0;
        let mut won = 0;
        let mut rewards = [0.0; 2];
        for first in 0..2 {
            let side = |seat: usize| (seat + first) % 2;
            let agents: Vec<Agent> = (0..players).map(|seat| pair[side(seat)].clone()).collect();
            let series = Series {
                agents: &agents,
                ..self.series
            };
            let start = first as u64 * MOST_GAMES;
            let mut tally = series.play(start..start + FIRST_GAMES, self.watch)?;
            let wanted = match self.length {
                Length::Games(games) => games,
                Length::Work(work) => work / parts / (tally.work / FIRST_GAMES).max(1),
            };
            let end = start + (wanted.min(MOST_GAMES) / 2).max(FIRST_GAMES);
            tally.merge(series.play(start + FIRST_GAMES..end, self.watch)?);
            let unwon = (tally.games - tally.won()) as f64 / players as f64;
            for (seat, wins) in tally.wins.iter().enumerate() {
                rewards[side(seat)] += *wins as f64 + unwon;
            }
            games = games + tally.games;
            won = won + tally.won();
        }
        if self.has_rivals {
            won = (games as f64 * rewards[0] / (rewards[0] + rewards[1])).round() as u64;
        }
        Ok((!self.watch.is_stopped()).then(|| Estimate::share_within(won, games, z)))
    }
}
