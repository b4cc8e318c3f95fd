//! Makes agents of bots, for one game and its numbers of players, and trains `learnt` once for all.

use std::sync::Arc;

use super::agent::{Agent, Method};
use super::bots::{Bot, find_strategy};
use super::experiment::{Experiment, Sample, presets};
use super::learnt::{self, AttributeTable, Limits, Member, Policy};
use super::runner::{Series, Watch};
use crate::diag::{Finding, Result};
use crate::game::Game;
use crate::rules::{Rating, Ruleset};

/// In a table script whose random games have more choices than this, `mcts` leans on `learnt`.
const MAX_ROLLOUT_STEPS: u64 = 56;

pub struct Roster<'a> {
    pub game: &'a Game,
    pub ruleset: &'a Ruleset,
    /// The numbers of players that `learnt` is trained for.
    counts: Vec<usize>,
    pub seed: u64,
    per_cent: u64,
    pub watch: Watch<'a>,
    /// By the games that `learnt:N` names.
    trained: Vec<(Option<u64>, Arc<[Member]>)>,
    /// The cost of the training so far, as `Tally::work` counts. The cache does not lessen it.
    pub work: u64,
}

impl<'a> Roster<'a> {
    pub fn new(
        game: &'a Game,
        ruleset: &'a Ruleset,
        counts: impl IntoIterator<Item = usize>,
        seed: u64,
        watch: Watch<'a>,
    ) -> Roster<'a> {
        Roster {
            game,
            ruleset,
            counts: counts.into_iter().collect(),
            seed,
            per_cent: 100,
            watch,
            trained: Vec::new(),
            work: 0,
        }
    }

    /// With so many hundredths of the usual training.
    pub fn with_training(self, per_cent: u64) -> Roster<'a> {
        Roster { per_cent, ..self }
    }

    /// An agent for each seat.
    pub fn seat(&mut self, bots: &[Bot]) -> Result<Vec<Agent>> {
        self.agents(bots, bots.len())
    }

    /// An agent for each of `bots`, at a table of `players`.
    pub fn agents(&mut self, bots: &[Bot], players: usize) -> Result<Vec<Agent>> {
        let mut agents = Vec::<Agent>::new();
        for bot in bots {
            let same = agents.iter().find(|agent| agent.bot == *bot).cloned();
            agents.push(same.map_or_else(|| self.agent(bot, players), Ok)?);
        }
        Ok(agents)
    }

    pub fn agent(&mut self, bot: &Bot, players: usize) -> Result<Agent> {
        let strategies = self.ruleset.strategies()?;
        bot.require_known(&strategies)
            .map_err(|why| Finding::invalid(why).hint("name another bot"))?;
        let method = match bot {
            Bot::Random => Method::Random,
            Bot::Greedy | Bot::Strategy(_) => match find_strategy(&strategies, &bot.to_string()) {
                Some(strategy) => Method::Strategy(strategy),
                None => return Ok(self.one_ply()),
            },
            Bot::Mcts(iterations) if self.has_long_games(players)? => {
                Method::Guided(*iterations, self.policy(None, players)?)
            }
            Bot::Mcts(iterations) => Method::Mcts(*iterations),
            Bot::Learnt(games) => Method::Learnt(self.policy(*games, players)?),
        };
        Ok(Agent::new(bot.clone(), method))
    }

    /// The built-in `greedy`, even where the script has one of its own.
    pub fn one_ply(&self) -> Agent {
        let attributes = (self.ruleset.game_type().rating == Rating::Score)
            .then(|| Arc::new(AttributeTable::of(self.game, &self.ruleset.phrase_uses())));
        Agent::new(Bot::Greedy, Method::Greedy(attributes))
    }

    /// The script's strategies.
    pub fn strategies(&mut self, players: usize) -> Result<Vec<Agent>> {
        let names = self.ruleset.strategies()?.into_iter();
        self.agents(&names.map(Bot::Strategy).collect::<Vec<_>>(), players)
    }

    fn has_long_games(&self, players: usize) -> Result<bool> {
        if !self.ruleset.game_type().logs_every_piece {
            return Ok(false);
        }
        let agents = vec![Agent::RANDOM; players];
        let series = Series::new(self.game, self.ruleset, &agents, 0);
        let mut sample = Sample::new(series, false)?;
        // A fault is left for the games themselves to meet.
        let is_played = sample.play(presets::GLANCE, Watch::default()).is_ok();
        let tally = &sample.tally;
        Ok(is_played && tally.steps - tally.forced > MAX_ROLLOUT_STEPS * tally.games)
    }

    fn policy(&mut self, games: Option<u64>, players: usize) -> Result<Arc<Policy>> {
        let known = self.trained.iter().find(|(named, _)| *named == games);
        let members = match known {
            Some((_, members)) => members.clone(),
            None => self.train(games)?,
        };
        Policy::new(self.game, self.ruleset, players, members).map(Arc::new)
    }

    fn train(&mut self, games: Option<u64>) -> Result<Arc<[Member]>> {
        let limits = match games {
            Some(games) => Limits {
                games,
                decisions: u64::MAX,
                work: u64::MAX,
            },
            None => Limits {
                games: presets::TRAINING.max_games * self.per_cent / 100,
                decisions: presets::TRAINING_DECISIONS * self.per_cent / 100,
                work: presets::TRAINING.share(learnt::MEMBERS).work * self.per_cent / 100,
            },
        };
        let members = learnt::members(self.game, &self.counts, self.seed, limits, self.watch)?;
        self.work += members.iter().map(|member| member.work).sum::<u64>();
        self.trained.push((games, members.clone()));
        Ok(members)
    }
}
