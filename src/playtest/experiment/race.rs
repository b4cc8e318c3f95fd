//! A race among candidates, by successive halving (Karnin, Koren and Somekh, "Almost Optimal
//! Exploration in Multi-Armed Bandits", 2013), keeping a third where they keep a half.
//!
//! In each round every candidate runs a heat on the same budget, and the best third go on with
//! more each. Heats run in the order given, and one may end the race outright, so a search for the
//! first candidate that is good enough lists the likeliest first.

use std::cmp::Ordering;

use super::Budget;
use super::presets::RELOAD_WORK;
use crate::diag::Result;
use crate::playtest::Watch;

/// One in so many candidates survives a round, and its budget grows by as much.
const REDUCTION: usize = 3;

/// What a heat showed of a candidate `C`.
pub enum Verdict<C, S> {
    /// It stays in the race with this score.
    Scored(S),
    /// It is good enough, so the race ends.
    Won(S),
    Eliminated,
    /// It is eliminated, and suggests another candidate to run next.
    Replaced(C),
}

#[derive(Clone, Copy)]
pub struct Race {
    /// The work that is left for all heats. Once it is spent, the remaining heats get a spent
    /// budget, since some candidates can be judged without play.
    pub work: u64,
    /// The most for one heat of the first round.
    pub heat: Budget,
    pub rounds: usize,
}

impl Race {
    /// Enough rounds to bring `entrants` down to one, each with an equal share of `budget`.
    pub fn halving(budget: Budget, entrants: usize) -> Race {
        let rounds = entrants.max(REDUCTION).ilog(REDUCTION) as usize + 1;
        Race {
            // The shares bound the work, and early heats that overspend must not starve the rest.
            work: u64::MAX,
            heat: budget.share(rounds * entrants),
            rounds,
        }
    }

    /// One round, for when every candidate's figures are wanted and not only the winner's.
    pub fn exhaustive(heat: Budget) -> Race {
        Race {
            work: u64::MAX,
            heat,
            rounds: 1,
        }
    }

    /// Gives those that the last round scored, the best first, or else the outright winner alone.
    ///
    /// `run_heat` gives its verdict and the work that it took. `compare` puts the better score
    /// first, and equals keep their order.
    pub fn run<C: Clone, S>(
        &mut self,
        mut field: Vec<C>,
        watch: Watch,
        mut run_heat: impl FnMut(&C, Budget) -> Result<(Verdict<C, S>, u64)>,
        compare: impl Fn(&S, &S) -> Ordering,
    ) -> Result<Vec<(C, S)>> {
        let mut standings = Vec::new();
        let mut heat = self.heat;
        for _ in 0..self.rounds {
            let entrants = field.len();
            let mut scored = Vec::new();
            field.reverse();
            while !watch.is_stopped()
                && let Some(candidate) = field.pop()
            {
                let (verdict, work) =
                    run_heat(&candidate, heat.with_work(heat.work.min(self.work)))?;
                self.work = self.work.saturating_sub(work + RELOAD_WORK);
                match verdict {
                    Verdict::Scored(score) => scored.push((candidate, score)),
                    Verdict::Won(score) => return Ok(vec![(candidate, score)]),
                    Verdict::Eliminated => {}
                    Verdict::Replaced(next) => field.push(next),
                }
            }
            if scored.is_empty() {
                break;
            }
            scored.sort_by(|a, b| compare(&a.1, &b.1));
            // The final is between two at least.
            let survivors = scored.iter().take(scored.len().div_ceil(REDUCTION).max(2));
            field = survivors.map(|(candidate, _)| candidate.clone()).collect();
            standings = scored;

            let pooled = heat.work.saturating_mul(entrants as u64) / field.len() as u64;
            heat.work = pooled.min(heat.work.saturating_mul(REDUCTION as u64));
            heat.max_games = heat.max_games.saturating_mul(REDUCTION as u64);
        }
        Ok(standings)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use super::*;

    /// The standings, and each heat's candidate and work. Every heat spends all that it may.
    fn run(
        mut race: Race,
        field: Vec<u64>,
        watch: Watch,
        judge: impl Fn(u64) -> Verdict<u64, u64>,
    ) -> (Vec<u64>, Vec<(u64, u64)>) {
        let mut heats = Vec::new();
        let heat = |candidate: &u64, budget: Budget| {
            heats.push((*candidate, budget.work));
            Ok((judge(*candidate), budget.work))
        };
        let standings = race.run(field, watch, heat, u64::cmp).unwrap();
        (standings.into_iter().map(|entry| entry.0).collect(), heats)
    }

    fn halving(work: u64, entrants: usize) -> Race {
        Race::halving(Budget::UNLIMITED.with_work(work), entrants)
    }

    #[test]
    fn the_best_third_go_on_and_each_round_costs_the_same() {
        let field = (0..18).rev().collect();
        let (standings, heats) = run(halving(540, 18), field, Watch::default(), Verdict::Scored);
        assert_eq!(standings, [0, 1]);
        assert!(heats[..18].iter().all(|(_, work)| *work == 10));
        assert_eq!(heats[18..24], [0, 1, 2, 3, 4, 5].map(|best| (best, 30)));
        assert_eq!(heats[24..], [(0, 90), (1, 90)]);
    }

    #[test]
    fn a_replacement_runs_next_and_an_outright_winner_ends_the_race() {
        let judge = |candidate| match candidate {
            1 => Verdict::Eliminated,
            2 => Verdict::Replaced(7),
            _ => Verdict::Won(0),
        };
        let (standings, heats) = run(halving(60, 3), vec![1, 2, 3], Watch::default(), judge);
        assert_eq!(standings, [7]);
        assert_eq!(heats, [(1, 10), (2, 10), (7, 10)]);
    }

    #[test]
    fn heats_get_only_what_is_left_and_equals_keep_their_order() {
        let race = Race {
            work: RELOAD_WORK + 15,
            ..Race::exhaustive(Budget::UNLIMITED.with_work(10))
        };
        let (standings, heats) = run(race, vec![3, 1, 2], Watch::default(), |_| {
            Verdict::Scored(0)
        });
        assert_eq!(standings, [3, 1, 2]);
        assert_eq!(heats, [(3, 10), (1, 5), (2, 0)]);
    }

    #[test]
    fn a_stopped_race_gives_the_best_so_far() {
        let stop = AtomicBool::new(false);
        let watch = Watch {
            stop: Some(&stop),
            ..Watch::default()
        };
        let judge = |candidate| {
            stop.store(candidate == 4, Relaxed);
            Verdict::Scored(candidate)
        };
        assert_eq!(run(halving(60, 3), vec![5, 4, 3], watch, judge).0, [4, 5]);
    }
}
