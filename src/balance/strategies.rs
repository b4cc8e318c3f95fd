//! Plays each of the script's strategies, and `learnt`, against each other one.

use crate::diag::Result;
use crate::playtest::experiment::{Budget, Contest};
use crate::playtest::{Agent, Bot, Estimate, Record, normal_quantile};

/// How every bot does against every other.
pub struct Matrix {
    /// The script's strategies, and then `learnt`.
    pub bots: Vec<Bot>,
    /// How each does against each. Without rivals, how often the two win together.
    pub wins: Vec<Vec<Estimate>>,
    /// For each strategy, a game that it won against `learnt`, if it won most.
    pub witnesses: Vec<Option<Record>>,
}

impl Matrix {
    /// The intervals hold all together (Bonferroni). `None` if it was stopped.
    pub fn play(contest: Contest, agents: &[Agent], budget: Budget) -> Result<Option<Matrix>> {
        let is_alone = contest.series.agents.len() == 1;
        let mut pairs = Vec::new();
        for own in 0..agents.len() {
            if !contest.has_rivals {
                pairs.push((own, own));
            }
            if !is_alone {
                pairs.extend((own + 1..agents.len()).map(|other| (own, other)));
            }
        }
        let z = normal_quantile(0.025 / pairs.len().max(1) as f64);
        let mut wins = vec![vec![Estimate::around(0.5, 0.0); agents.len()]; agents.len()];
        let mut witnesses = vec![None; agents.len()];
        for &(own, other) in &pairs {
            let pair = [&agents[own], &agents[other]];
            let Some(duel) = contest.play(pair, budget.share(pairs.len()))? else {
                return Ok(None);
            };
            let share = duel.share(z);
            if is_alone {
                wins[own].fill(share);
            }
            wins[other][own] = if contest.has_rivals {
                share.complement()
            } else {
                share
            };
            wins[own][other] = share;
            if other + 1 == agents.len() && share.low > 0.5 {
                witnesses[own] = duel.witness_of_win();
            }
        }
        Ok(Some(Matrix {
            bots: agents.iter().map(|agent| agent.bot.clone()).collect(),
            wins,
            witnesses,
        }))
    }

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
