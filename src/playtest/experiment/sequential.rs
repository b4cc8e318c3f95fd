//! Group sequential testing: play a round, look, and double the games until the question is
//! settled or the budget is spent.
//!
//! Rounds are sized from counts alone, so neither threads nor the machine change where play stops.
//! A caller that stops on an interval widens it for the number of looks.

use super::Budget;
use crate::diag::Result;
use crate::playtest::Watch;

/// The round after the pilot brings the games to this many, since smaller rounds settle little.
const MIN_GAMES_AFTER_PILOT: u64 = 200;
/// A round is not worth another look if the work left adds under one in so many games.
const MIN_GROWTH: u64 = 16;

/// A series of games that can be extended.
pub trait Experiment {
    /// The games so far.
    fn games(&self) -> u64;

    /// What they cost, as `Tally::work` counts.
    fn work(&self) -> u64;

    /// Plays the next `games` games.
    fn play_round(&mut self, games: u64, watch: Watch) -> Result<()>;

    /// Plays on until `is_settled`, within `budget`, against which earlier games count too.
    fn play_until(
        &mut self,
        budget: Budget,
        watch: Watch,
        is_settled: impl Fn(&Self) -> bool,
    ) -> Result<()> {
        for _ in 0..budget.max_rounds {
            let games = self.games();
            let round = next_round(budget, games, self.work());
            let may_settle = games >= budget.min_games.max(1);
            if round == 0 || watch.is_stopped() || may_settle && is_settled(self) {
                break;
            }
            self.play_round(round, watch)?;
        }
        Ok(())
    }

    /// Plays all that `budget` allows.
    fn play(&mut self, budget: Budget, watch: Watch) -> Result<()> {
        self.play_until(budget, watch, |_| false)
    }
}

/// The size of the round that follows `games` games which took `work`. Zero ends the experiment.
fn next_round(budget: Budget, games: u64, work: u64) -> u64 {
    if games == 0 {
        return budget.pilot_games.min(budget.max_games);
    }
    let affordable = budget.work.saturating_sub(work) / (work / games).max(1);
    if affordable < games / MIN_GROWTH {
        return 0;
    }
    let target = (2 * games).max(MIN_GAMES_AFTER_PILOT).min(budget.max_games);
    target.saturating_sub(games).min(affordable)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicBool;

    use super::*;

    /// The sizes of its rounds. Each game costs 10.
    struct Rounds(Vec<u64>);

    impl Experiment for Rounds {
        fn games(&self) -> u64 {
            self.0.iter().sum()
        }

        fn work(&self) -> u64 {
            10 * self.games()
        }

        fn play_round(&mut self, games: u64, _: Watch) -> Result<()> {
            self.0.push(games);
            Ok(())
        }
    }

    fn rounds(budget: Budget, settles_at: u64) -> Vec<u64> {
        let mut rounds = Rounds(Vec::new());
        let is_settled = |rounds: &Rounds| rounds.games() >= settles_at;
        rounds
            .play_until(budget, Watch::default(), is_settled)
            .unwrap();
        rounds.0
    }

    #[test]
    fn the_games_double_until_the_question_is_settled() {
        assert_eq!(rounds(Budget::UNLIMITED, 500), [1, 199, 200, 400]);
        assert_eq!(rounds(Budget::UNLIMITED, 0), [1]);
    }

    #[test]
    fn only_the_pilot_may_overspend() {
        let within = |work| rounds(Budget::UNLIMITED.with_work(work), u64::MAX);
        assert_eq!(within(5_000), [1, 199, 200, 100]);
        assert_eq!(
            within(4_100),
            [1, 199, 200],
            "ten more are not worth a look"
        );
        assert_eq!(within(0), [1]);
    }

    #[test]
    fn a_number_of_games_is_played_in_full_though_the_question_is_settled() {
        assert_eq!(rounds(Budget::games(777), 0), [777]);
        assert_eq!(
            rounds(Budget::UNLIMITED.or_exactly(Some(201)), 0),
            [1, 199, 1]
        );
    }

    #[test]
    fn the_looks_are_limited() {
        let budget = Budget {
            max_rounds: 2,
            ..Budget::UNLIMITED
        };
        assert_eq!(rounds(budget, u64::MAX), [1, 199]);
    }

    #[test]
    fn a_stopped_experiment_plays_nothing() {
        let watch = Watch {
            stop: Some(&AtomicBool::new(true)),
            ..Watch::default()
        };
        let mut rounds = Rounds(Vec::new());
        rounds.play(Budget::UNLIMITED, watch).unwrap();
        assert_eq!(rounds.games(), 0);
    }
}
