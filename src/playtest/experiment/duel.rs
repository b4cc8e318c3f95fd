//! Plays two bots against each other in duplicate: each deal twice, with the seats exchanged, so
//! that the luck of the deal cancels out.

use super::presets::SECOND;
use super::{Budget, Experiment};
use crate::diag::Result;
use crate::playtest::{
    Agent, Ending, Estimate, Listener, MEMBERS, Moment, Record, Series, Watch, member_of,
};
use crate::rules::{End, Outcome};

/// The cost of starting each thread's engine.
const ENGINE_WORK: u64 = SECOND / 1000;
/// `settle` looks often, so it takes this many standard errors to be sure.
const SURE_Z: f64 = 2.81;
/// But fewer to give up, since it only loses a finding by that.
const HOPELESS_Z: f64 = 1.64;

/// Games between unlike bots, in the seats of a series.
#[derive(Clone, Copy)]
pub struct Contest<'a> {
    pub series: Series<'a>,
    pub has_rivals: bool,
    pub watch: Watch<'a>,
}

impl<'a> Contest<'a> {
    pub fn duel(&self, pair: [&Agent; 2]) -> Duel<'a> {
        Duel {
            contest: *self,
            pair: pair.map(Agent::clone),
            deals: Vec::new(),
            work: 0,
            first_won: None,
            first_unfinished: None,
        }
    }

    /// Plays all that `budget` allows. `None` if it was stopped.
    pub fn play(&self, pair: [&Agent; 2], budget: Budget) -> Result<Option<Duel<'a>>> {
        let mut duel = self.duel(pair);
        duel.play(budget, self.watch)?;
        Ok((!self.watch.is_stopped()).then_some(duel))
    }

    /// The same table with other deals, on which the best of many can be measured fairly.
    pub fn redealt(self) -> Contest<'a> {
        let series = Series {
            seed: self.series.seed.wrapping_add(1),
            ..self.series
        };
        Contest { series, ..self }
    }
}

/// Two bots take every other seat, and then change places for the same deal.
pub struct Duel<'a> {
    contest: Contest<'a>,
    pair: [Agent; 2],
    deals: Vec<Deal>,
    work: u64,
    /// The shortest game that the first bot won, and the first that did not finish.
    first_won: Option<(u32, Seated)>,
    first_unfinished: Option<Seated>,
}

/// A game's number, and the first seat that the first bot has in it.
type Seated = (u64, usize);

/// What the games of one deal came to.
#[derive(Clone, Copy, Default)]
struct Deal {
    /// The first bot's wins, of all that there were to win.
    won: f64,
    total: f64,
    /// The seats' mean score.
    score: f64,
    /// The games that had a winner, and those that did not finish.
    decided: u64,
    unfinished: u64,
}

impl Duel<'_> {
    /// The first bot's share of the wins, with an interval of `z` standard deviations. Without
    /// rivals, it is how often the two win together.
    pub fn share(&self, z: f64) -> Estimate {
        let per_deal = self.games_per_deal();
        let share = |deals: &[Deal]| paired_share(deals, (deals.len() * per_deal) as u64, z);
        self.with_spread(share, z).within(0.0, 1.0)
    }

    /// The mean score, which tells bots apart where they have no rivals.
    pub fn score(&self, z: f64) -> Estimate {
        let mean = |deals: &[Deal]| {
            let count = deals.len().max(1) as f64;
            let mean = deals.iter().map(|deal| deal.score).sum::<f64>() / count;
            let squares: f64 = deals.iter().map(|deal| (deal.score - mean).powi(2)).sum();
            Estimate::around(mean, z * squares.sqrt() / count)
        };
        self.with_spread(mean, z)
    }

    fn with_spread(&self, measure: impl Fn(&[Deal]) -> Estimate, z: f64) -> Estimate {
        if !self.pair.iter().any(Agent::has_members) {
            return measure(&self.deals);
        }
        let mut parts = vec![Vec::new(); MEMBERS];
        for (number, deal) in (0..).zip(&self.deals) {
            parts[member_of(number)].push(*deal);
        }
        let members = parts.iter().filter(|deals| !deals.is_empty());
        measure(&self.deals).with_spread(members.map(|deals| measure(deals)), z)
    }

    pub fn unfinished(&self) -> Estimate {
        let count = self.deals.iter().map(|deal| deal.unfinished).sum();
        Estimate::share(count, self.games())
    }

    /// The share of games that somebody won.
    pub fn decided(&self) -> Estimate {
        let count = self.deals.iter().map(|deal| deal.decided).sum();
        Estimate::share(count, self.games())
    }

    /// Doubles the games until the first bot's share is surely above `threshold`, or has no hope of
    /// that, or the budget is spent. Returns whether it is surely above.
    pub fn settle(&mut self, threshold: f64, budget: Budget) -> Result<bool> {
        let watch = self.contest.watch;
        let mut round = budget.pilot_games.min(budget.max_games);
        while round > 0 && !watch.is_stopped() {
            self.play_round(round, watch)?;
            if self.share(SURE_Z).low > threshold {
                return Ok(!watch.is_stopped());
            }
            if self.share(HOPELESS_Z).high < threshold {
                break;
            }
            let games = self.games();
            let affordable = budget.work.saturating_sub(self.work) / (self.work / games).max(1);
            round = games
                .min(budget.max_games.saturating_sub(games))
                .min(affordable);
            if round < games / 4 {
                break;
            }
        }
        Ok(false)
    }

    /// The record of the shortest game that the first bot won.
    pub fn witness_of_win(&self) -> Option<Record> {
        self.witness(self.first_won?.1)
    }

    pub fn witness_of_unfinished(&self) -> Option<Record> {
        self.witness(self.first_unfinished?)
    }

    fn witness(&self, (game, first_seat): Seated) -> Option<Record> {
        let series = Series {
            agents: &self.seated(first_seat),
            ..self.contest.series
        };
        let step = u32::MAX;
        series.witness(Moment { step, game }).ok()
    }

    fn seated(&self, first_seat: usize) -> Vec<Agent> {
        let seats = 0..self.contest.series.agents.len();
        seats
            .map(|seat| self.pair[(seat + first_seat) % 2].clone())
            .collect()
    }

    /// A bot that is paired with itself would only play the same game again.
    fn games_per_deal(&self) -> usize {
        if self.pair[0].bot == self.pair[1].bot && !self.contest.has_rivals {
            1
        } else {
            2
        }
    }

    /// Counts a game in which the first bot had `first_seat` and every other one after it.
    fn count(&mut self, game: &GameEnd, first_seat: usize) {
        let players = self.contest.series.agents.len();
        let per_deal = self.games_per_deal() as f64;
        let deal = &mut self.deals[game.number as usize];
        let is_won = matches!(game.end, End::Over(Outcome::Win(_) | Outcome::SharedWin(_)));
        deal.score += game.mean_score / per_deal;
        deal.decided += u64::from(is_won);
        let seated = (game.number, first_seat);
        if game.end == End::Unfinished {
            deal.unfinished += 1;
            self.first_unfinished.get_or_insert(seated);
        }
        if !self.contest.has_rivals {
            deal.won += f64::from(is_won);
            deal.total += 1.0;
            return;
        }
        let winners = game.end.winners();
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
        if winners.iter().any(|seat| seat % 2 == first_seat)
            && self.first_won.is_none_or(|(turns, _)| game.turns < turns)
        {
            self.first_won = Some((game.turns, seated));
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
        let first = self.deals.len();
        let count = (games as usize).div_ceil(self.games_per_deal());
        self.deals.resize(first + count, Deal::default());
        for first_seat in 0..self.games_per_deal() {
            let reseated = Series {
                agents: &self.seated(first_seat),
                ..self.contest.series
            };
            let mut logs = vec![EndLog::default(); rayon::current_num_threads()];
            let numbers = first as u64..(first + count) as u64;
            let tally = reseated.play_with_listeners(numbers, watch, &mut logs)?;
            self.work += tally.work + ENGINE_WORK;
            let mut ends: Vec<GameEnd> = logs.into_iter().flat_map(|log| log.0).collect();
            ends.sort_by_key(|game| game.number);
            for game in &ends {
                self.count(game, first_seat);
            }
        }
        Ok(())
    }
}

/// Wilson's interval for the ratio of wins to the total. The games of one deal are not independent,
/// so it uses their effective number: that of independent games with the same variance.
fn paired_share(deals: &[Deal], games: u64, z: f64) -> Estimate {
    let total: f64 = deals
        .iter()
        .map(|deal| deal.total)
        .sum::<f64>()
        .max(f64::MIN_POSITIVE);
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

#[derive(Clone)]
struct GameEnd {
    number: u64,
    end: End,
    turns: u32,
    mean_score: f64,
}

/// How each of one thread's games ended.
#[derive(Clone, Default)]
struct EndLog(Vec<GameEnd>);

impl Listener for EndLog {
    fn wants_events(&self) -> bool {
        false
    }

    fn end(&mut self, ending: Ending) {
        self.0.push(GameEnd {
            number: ending.game,
            end: ending.end,
            turns: ending.turns,
            mean_score: ending.scores.iter().sum::<f64>() / ending.scores.len().max(1) as f64,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_allows_for_how_alike_the_games_of_a_deal_are() {
        let interval = |wins: &[f64]| {
            let deals = wins.iter().map(|&won| Deal {
                won,
                total: 2.0,
                ..Deal::default()
            });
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
