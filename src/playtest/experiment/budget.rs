//! How much may be played, and how much of that has been spent.

/// Limits on an experiment, or on several that share them.
///
/// Work is counted as in `Tally::work` and not in time, so that a seed gives the same answers on
/// every machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    /// The work that is left.
    pub work: u64,
    /// The games of the first round, which tells what a game costs. They are played at any cost.
    pub pilot_games: u64,
    /// With fewer games than this, no question counts as settled.
    pub min_games: u64,
    pub max_games: u64,
    /// Each round is another look at the intervals, and so another chance to be misled.
    pub max_rounds: u32,
}

impl Budget {
    /// Plays until the question is settled.
    pub const UNLIMITED: Budget = Budget {
        work: u64::MAX,
        pilot_games: 1,
        min_games: 0,
        max_games: u64::MAX,
        max_rounds: u32::MAX,
    };

    /// Exactly so many games, in one round.
    pub const fn games(games: u64) -> Budget {
        Budget {
            pilot_games: games,
            ..Budget::UNLIMITED.or_exactly(Some(games))
        }
    }

    /// The same, unless the user has asked for a number of games.
    pub const fn or_exactly(self, games: Option<u64>) -> Budget {
        match games {
            None => self,
            Some(games) => Budget {
                pilot_games: self.pilot_games,
                min_games: games,
                max_games: games,
                ..Budget::UNLIMITED
            },
        }
    }

    pub const fn with_work(self, work: u64) -> Budget {
        Budget { work, ..self }
    }

    /// One of so many equal shares of the work that is left. The limits on games stay.
    pub const fn share(self, parts: usize) -> Budget {
        let parts = if parts == 0 { 1 } else { parts as u64 };
        self.with_work(self.work / parts)
    }

    pub fn spend(&mut self, work: u64) {
        self.work = self.work.saturating_sub(work);
    }

    pub fn is_spent(self) -> bool {
        self.work == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_one_share_leaves_goes_to_the_rest() {
        let mut budget = Budget::UNLIMITED.with_work(90);
        assert_eq!(budget.share(3).work, 30);
        budget.spend(10);
        assert_eq!(budget.share(2).work, 40);
        assert!(!budget.is_spent());
        budget.spend(1_000);
        assert!(budget.is_spent() && budget.share(0).is_spent());
    }

    #[test]
    fn a_number_of_games_overrides_every_other_limit() {
        let preset = Budget {
            max_games: 10,
            max_rounds: 1,
            ..Budget::UNLIMITED.with_work(5)
        };
        assert_eq!(preset.or_exactly(None), preset);
        let exact = preset.or_exactly(Some(500));
        assert_eq!((exact.min_games, exact.max_games), (500, 500));
        assert_eq!((exact.work, exact.max_rounds), (u64::MAX, u32::MAX));
    }
}
