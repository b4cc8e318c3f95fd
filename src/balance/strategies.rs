//! Plays bots against each other in duplicate: each deal twice, with the seats exchanged, so that
//! the luck of the deal cancels out.

use super::effect::normal_quantile;
use crate::diag::Result;
use crate::playtest::experiment::{Budget, Experiment};
use crate::playtest::{Agent, Bot, Estimate, Listener, Moment, Series, Watch};
use crate::rules::{End, Event, Outcome, View};

/// How every bot does against every other.
pub struct Matrix {
    /// The script's strategies, and then `learnt`.
    pub bots: Vec<Bot>,
    /// How each does against each. Without rivals, how often the two win together.
    pub wins: Vec<Vec<Estimate>>,
}

impl Matrix {
    /// The strategy that surely wins more than `gap` of the games more than each other bot does.
    pub fn dominant(&self, gap: f64) -> Option<usize> {
        let written = self.bots.len().saturating_sub(1);
        if written < 2 {
            return None;
        }
        let beats = |own: usize, other: usize| 2.0 * self.wins[own][other].low - 1.0 > gap;
        (0..written).find(|&own| (0..=written).all(|other| other == own || beats(own, other)))
    }
}

/// Games between unlike bots, in the seats of a series.
#[derive(Clone, Copy)]
pub struct Contest<'a> {
    pub series: Series<'a>,
    pub has_rivals: bool,
    pub watch: Watch<'a>,
}

impl Contest<'_> {
    /// The intervals hold all together (Bonferroni). `None` if it was stopped.
    pub fn matrix(&self, agents: &[Agent], budget: Budget) -> Result<Option<Matrix>> {
        let is_alone = self.series.agents.len() == 1;
        let mut pairs = Vec::new();
        for own in 0..agents.len() {
            if !self.has_rivals {
                pairs.push((own, own));
            }
            if !is_alone {
                pairs.extend((own + 1..agents.len()).map(|other| (own, other)));
            }
        }
        let z = normal_quantile(0.025 / pairs.len().max(1) as f64);
        let even = Estimate {
            value: 0.5,
            low: 0.5,
            high: 0.5,
        };
        let mut wins = vec![vec![even; agents.len()]; agents.len()];
        for &(own, other) in &pairs {
            let pair = [&agents[own], &agents[other]];
            let Some(share) = self.share(pair, budget.share(pairs.len()), z)? else {
                return Ok(None);
            };
            if is_alone {
                wins[own].fill(share);
            }
            wins[other][own] = if self.has_rivals {
                share.complement()
            } else {
                share
            };
            wins[own][other] = share;
        }
        let bots = agents.iter().map(|agent| agent.bot.clone()).collect();
        Ok(Some(Matrix { bots, wins }))
    }

    /// The first bot's share of the wins, with an interval of `z` standard deviations. Without
    /// rivals, it is how often the two win together. `None` if it was stopped.
    pub fn share(&self, pair: [&Agent; 2], budget: Budget, z: f64) -> Result<Option<Estimate>> {
        let mut duel = Duel {
            contest: *self,
            pair,
            deals: Vec::new(),
            work: 0,
        };
        duel.play(budget, self.watch)?;
        Ok((!self.watch.is_stopped()).then(|| paired_share(&duel.deals, duel.games(), z)))
    }
}

/// Two bots take every other seat, and then change places for the same deal.
struct Duel<'a> {
    contest: Contest<'a>,
    pair: [&'a Agent; 2],
    deals: Vec<Deal>,
    work: u64,
}

/// What the games of one deal came to.
#[derive(Clone, Copy, Default)]
struct Deal {
    /// The first bot's wins, of all that there were to win.
    won: f64,
    total: f64,
}

impl Duel<'_> {
    /// A bot that is paired with itself would only play the same game again.
    fn games_per_deal(&self) -> usize {
        if self.pair[0].bot == self.pair[1].bot && !self.contest.has_rivals {
            1
        } else {
            2
        }
    }

    /// Counts a game in which the first bot had `first_seat` and every other one after it.
    fn count(&self, deal: &mut Deal, end: End, first_seat: usize) {
        let players = self.contest.series.agents.len();
        let is_won = matches!(end, End::Over(Outcome::Win(_) | Outcome::SharedWin(_)));
        if !self.contest.has_rivals {
            deal.won += f64::from(is_won);
            deal.total += 1.0;
            return;
        }
        let winners = end.winners();
        for seat in 0..players {
            // A game that nobody wins is shared.
            let reward = if is_won {
                f64::from(winners.contains(&seat))
            } else {
                1.0 / players as f64
            };
            deal.total += reward;
            if seat % 2 == first_seat {
                deal.won += reward;
            }
        }
    }
}

impl Experiment for Duel<'_> {
    fn games(&self) -> u64 {
        (self.deals.len() * self.games_per_deal()) as u64
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn play_round(&mut self, games: u64, watch: Watch) -> Result<()> {
        let series = self.contest.series;
        let mut deals = vec![Deal::default(); (games as usize).div_ceil(self.games_per_deal())];
        let first = self.deals.len() as u64;
        for first_seat in 0..self.games_per_deal() {
            let seats = 0..series.agents.len();
            let agents: Vec<Agent> = seats
                .map(|seat| self.pair[(seat + first_seat) % 2].clone())
                .collect();
            let reseated = Series {
                agents: &agents,
                ..series
            };
            let mut logs = vec![EndLog::default(); rayon::current_num_threads()];
            let numbers = first..first + deals.len() as u64;
            self.work += reseated
                .play_with_listeners(numbers, watch, &mut logs)?
                .work;
            for (game, end) in logs.into_iter().flat_map(|log| log.ends) {
                self.count(&mut deals[(game - first) as usize], end, first_seat);
            }
        }
        self.deals.extend(deals);
        Ok(())
    }
}

/// Wilson's interval for the ratio of wins to the total. The games of one deal are not independent,
/// so it uses their effective number: that of independent games with the same variance.
fn paired_share(deals: &[Deal], games: u64, z: f64) -> Estimate {
    let total: f64 = deals.iter().map(|deal| deal.total).sum();
    let share = deals.iter().map(|deal| deal.won).sum::<f64>() / total;
    let squared_residuals: f64 = deals
        .iter()
        .map(|deal| (deal.won - share * deal.total).powi(2))
        .sum();
    let variance = squared_residuals / (total * total);
    let games = games as f64;
    let effective = if variance > 0.0 {
        share * (1.0 - share) / variance
    } else {
        games
    };
    // A small sample may understate its variance, so pairing gets credit for twice the games at
    // most.
    Estimate::wilson(share, effective.clamp(deals.len() as f64, 2.0 * games), z)
}

/// How each of one thread's games ended, by its number.
#[derive(Clone, Default)]
struct EndLog {
    game: u64,
    ends: Vec<(u64, End)>,
}

impl Listener for EndLog {
    fn start(&mut self, game: u64, _events: &[Event], _table: &View) {
        self.game = game;
    }

    fn hear(&mut self, _now: Moment, _events: &[Event]) {}

    fn end(&mut self, end: End) {
        self.ends.push((self.game, end));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_allows_for_how_alike_the_games_of_a_deal_are() {
        let interval = |wins: &[f64]| {
            let deals = wins.iter().map(|&won| Deal { won, total: 2.0 });
            let deals: Vec<Deal> = deals.cycle().take(400).collect();
            paired_share(&deals, 800, 2.0).in_per_cent()
        };
        let independent = |games| Estimate::wilson(0.5, games, 2.0).in_per_cent();
        assert_eq!(interval(&[0.0, 1.0, 1.0, 2.0]), independent(800.0));
        // The deal decides which bot wins, or mostly which seat.
        assert_eq!(interval(&[0.0, 2.0]), independent(400.0));
        assert_eq!(
            interval(&[0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 2.0]),
            independent(1600.0)
        );
    }
}
