//! How strong the bots are: against each other, and against `random`.

use super::breaking::Attempt;
use crate::diag::Result;
use crate::game::Game;
use crate::playtest::experiment::{Budget, Contest};
use crate::playtest::league::{self, Bout};
use crate::playtest::{Agent, Bot, Estimate, Z_95};

/// The league at one table.
pub struct Strength {
    /// The strongest bot that is known.
    pub champion: Agent,
    pub bouts: Vec<Bout>,
    /// Between the members of `learnt`.
    pub members: Option<Bout>,
    /// The plan that the seated bots follow, as the report writes it.
    pub plan: Option<String>,
    /// Where `learnt` was asked for, though another bot is far stronger: the bout that shows it.
    pub weakness: Option<Bout>,
    is_open: bool,
}

impl Strength {
    pub fn unmeasured(agent: &Agent) -> Strength {
        Strength {
            champion: agent.clone(),
            bouts: Vec::new(),
            members: None,
            plan: None,
            weakness: None,
            is_open: false,
        }
    }

    /// `contenders` are the script's strategies, and last `learnt`. Only a table script has a league.
    pub fn measure(contest: Contest, contenders: &[Agent], budget: Budget) -> Result<Strength> {
        let seated = &contest.series.agents[0];
        if !contest.series.ruleset.game_type().logs_every_piece {
            return Ok(Strength::unmeasured(seated));
        }
        let learnt = &contenders[contenders.len() - 1];
        let is_seated = |agent: &&Agent| agent.bot.to_string() == seated.bot.to_string();
        let holder = contenders.iter().find(is_seated).unwrap_or(learnt);
        let mut challengers = contenders.to_vec();
        challengers.retain(|agent| agent.bot != holder.bot);
        let (champion, bouts) = league::strongest(contest, holder, &challengers, budget)?;
        let pair = [&learnt.as_member(0), &learnt.as_member(1)];
        let members = if contest.has_rivals && champion.has_members() {
            contest.play(pair, budget.share(3))?
        } else {
            None
        };
        Ok(Strength {
            champion,
            bouts,
            members: members
                .map(|duel| Bout::between("the first".into(), "the second".into(), &duel)),
            is_open: true,
            ..Strength::unmeasured(seated)
        })
    }

    /// Enters the best plan of a search.
    pub fn add_plan(&mut self, attempt: &Attempt) {
        if let (Some(agent), Some(bout)) = (&attempt.improved, &attempt.nearest) {
            self.champion = agent.clone();
            self.bouts.push(bout.clone());
            self.plan = Some(bout.bot.clone());
        }
    }

    /// The bots that are to sit: the strongest, unless `usual` were named.
    pub fn seat(&mut self, usual: &[Agent], are_named: bool, game: &Game) -> Vec<Agent> {
        if self.is_open && !are_named {
            let is_usual = self.champion.bot.to_string() == usual[0].bot.to_string();
            let mut champion = self.champion.clone();
            if is_usual {
                champion.bot = usual[0].bot.clone();
            }
            return vec![champion; usual.len()];
        }
        self.plan = None;
        if usual
            .iter()
            .all(|agent| matches!(agent.bot, Bot::Learnt(_)))
        {
            let name = league::quoted(&usual[0]);
            let is_far_stronger = |bout: &&Bout| match &bout.against {
                Some(other) => *other == name && 2.0 * bout.wins.low - 1.0 > game.playtest.card_gap,
                None => bout.is_above(&self.bouts[0]),
            };
            self.weakness = self.bouts.iter().find(is_far_stronger).cloned();
        }
        usual.to_vec()
    }
}

pub struct Skill {
    pub bot: Bot,
    /// Against `random` or, without rivals, on its own.
    pub wins: Estimate,
    /// Without rivals, how often `random` wins on its own.
    pub random_wins: Option<Estimate>,
    /// Where nobody loses, its score and that of `random`.
    pub scores: Option<[Estimate; 2]>,
}

impl Skill {
    /// `None` if it was stopped.
    pub fn measure(contest: Contest, agent: &Agent, budget: Budget) -> Result<Option<Skill>> {
        let bot = agent.bot.clone();
        let random = &Agent::RANDOM;
        if contest.has_rivals {
            return Ok(contest.play([agent, random], budget)?.map(|duel| Skill {
                bot,
                wins: duel.share(Z_95),
                random_wins: None,
                scores: None,
            }));
        }
        let alone = |agent: &Agent| -> Result<Option<Bout>> {
            let duel = contest.play([agent, agent], budget.share(2))?;
            Ok(duel.map(|duel| Bout::alone(String::new(), &duel)))
        };
        Ok(alone(agent)?
            .zip(alone(random)?)
            .map(|(own, random)| Skill {
                bot,
                wins: own.wins,
                random_wins: Some(random.wins),
                scores: own.score.zip(random.score).map(Into::into),
            }))
    }
}
