//! Bots that are ready to play one game, and how each chooses.

use std::sync::Arc;

use super::bots::{Bot, DEFAULT_ITERATIONS, find_strategy};
use super::learnt::{Policy, Training, Weighing, train};
use super::runner::Watch;
use super::search::Search;
use crate::diag::{Finding, Result};
use crate::game::Game;
use crate::rules::{Engine, Match, Rating, Rng, Ruleset, Stream};

/// A bot, with what it needs to play one game for one number of players. Threads may share it.
#[derive(Clone)]
pub struct Agent {
    pub bot: Bot,
    method: Method,
}

#[derive(Clone)]
enum Method {
    Random,
    Greedy,
    Search(u32),
    Learnt(Arc<Policy>),
    /// An index into the engine's strategies.
    Strategy(usize),
}

impl Agent {
    pub const RANDOM: Agent = Agent {
        bot: Bot::Random,
        method: Method::Random,
    };
    pub const SEARCHER: Agent = Agent {
        bot: Bot::SEARCHER,
        method: Method::Search(DEFAULT_ITERATIONS),
    };

    /// An agent for each of `bots`, at a table of `players`. For `learnt` this is the training, done once.
    pub fn prepare(
        game: &Game,
        ruleset: &Ruleset,
        bots: &[Bot],
        players: usize,
        seed: u64,
        watch: Watch,
    ) -> Result<Vec<Agent>> {
        Agent::prepare_within(game, ruleset, bots, players, seed, 100, watch)
    }

    /// `prepare`, with so many hundredths of the usual training.
    pub fn prepare_within(
        game: &Game,
        ruleset: &Ruleset,
        bots: &[Bot],
        players: usize,
        seed: u64,
        per_cent: u64,
        watch: Watch,
    ) -> Result<Vec<Agent>> {
        let strategies = ruleset.strategies()?;
        let mut agents = Vec::<Agent>::new();
        for bot in bots {
            bot.require_known(&strategies)
                .map_err(|why| Finding::invalid(why).hint("name another bot"))?;
            let own = |name: &str| {
                find_strategy(&strategies, name).map_or(Method::Greedy, Method::Strategy)
            };
            let method = match (agents.iter().find(|agent| agent.bot == *bot), bot) {
                (Some(same), _) => same.method.clone(),
                (None, Bot::Random) => Method::Random,
                (None, Bot::Greedy) => own("greedy"),
                (None, Bot::Mcts(iterations)) => Method::Search(*iterations),
                (None, Bot::Strategy(name)) => own(name),
                (None, Bot::Learnt(games)) => {
                    let training = games.map_or(Training::PerCent(per_cent), Training::Games);
                    Method::Learnt(Arc::new(train(
                        game, ruleset, players, seed, training, watch,
                    )?))
                }
            };
            agents.push(Agent {
                bot: bot.clone(),
                method,
            });
        }
        Ok(agents)
    }

    /// The same agents for the same game with other options or cards, with no new training.
    pub fn adapted(agents: &[Agent], game: &Game, ruleset: &Ruleset) -> Result<Vec<Agent>> {
        let adapt = |Agent { bot, method }: &Agent| match method {
            Method::Learnt(policy) => Ok(Agent {
                bot: bot.clone(),
                method: Method::Learnt(Arc::new(policy.adapted(game, ruleset)?)),
            }),
            _ => Ok(Agent::prepare(
                game,
                ruleset,
                std::slice::from_ref(bot),
                agents.len(),
                0,
                Watch::default(),
            )?
            .remove(0)),
        };
        agents.iter().map(adapt).collect()
    }

    /// What training these took, as `Tally::work` counts.
    pub fn training_work(agents: &[Agent]) -> u64 {
        let work = |(index, agent): (usize, &Agent)| match &agent.method {
            Method::Learnt(policy)
                if agents[..index]
                    .iter()
                    .all(|earlier| earlier.bot != agent.bot) =>
            {
                policy.work
            }
            _ => 0,
        };
        agents.iter().enumerate().map(work).sum()
    }
}

/// The memory that bots think in, kept from choice to choice only to spare allocations.
pub struct Scratch<E: Engine> {
    best: Vec<usize>,
    imagined: Option<E::State>,
    search: Search<E>,
    weighing: Weighing,
    /// The steps that bots have played in their heads, and their other work, as `Tally::work` counts it.
    pub lookahead_steps: u64,
    pub work: u64,
}

impl<E: Engine> Scratch<E> {
    pub fn new() -> Scratch<E> {
        Scratch {
            best: Vec::new(),
            imagined: None,
            search: Search::new(),
            weighing: Weighing::default(),
            lookahead_steps: 0,
            work: 0,
        }
    }

    /// An index into the match's actions.
    #[inline]
    pub fn choose(&mut self, agent: &Agent, current: &Match<E>, rng: &mut Rng) -> Result<usize> {
        let Match {
            engine,
            state,
            actions,
            mover,
            ..
        } = current;
        match &agent.method {
            // One draw on every step, forced or not, keeps games abreast on an engine's fast path.
            Method::Random => Ok(rng.below(actions.len())),
            _ if actions.len() == 1 => Ok(0),
            // A stranded player has nothing to search for.
            Method::Search(iterations) if !engine.cannot_win(state, *mover) => {
                self.search
                    .choose(current, *iterations, rng, &mut self.lookahead_steps)
            }
            Method::Learnt(policy) => {
                let (index, work) = self.weighing.choose(policy, current, rng)?;
                self.work += work;
                Ok(index)
            }
            Method::Strategy(own) => pick_best(
                actions,
                |action| engine.rate_by(*own, state, action),
                &mut self.best,
                rng,
            ),
            Method::Search(_) | Method::Greedy => self.choose_greedily(current, rng),
        }
    }

    #[inline]
    fn choose_greedily(&mut self, current: &Match<E>, rng: &mut Rng) -> Result<usize> {
        let &Match {
            engine,
            ref actions,
            mover,
            ..
        } = current;
        let state = match engine.game_type().rating {
            Rating::Blind => &current.state,
            Rating::MayPeek => {
                engine.determinize(&current.state, mover, &mut self.imagined, rng)?
            }
            Rating::Absent | Rating::Score => return self.look_ahead(current, rng),
        };
        pick_best(
            actions,
            |action| engine.rate(state, action),
            &mut self.best,
            rng,
        )
    }

    fn look_ahead(&mut self, current: &Match<E>, rng: &mut Rng) -> Result<usize> {
        let &Match {
            engine,
            ref actions,
            mover,
            ..
        } = current;
        let by_score = engine.game_type().rating == Rating::Score;
        let mut trials = if by_score {
            Rng::new(rng.bits(), 0, Stream::Bots)
        } else {
            rng.clone()
        };
        trials.bits();
        let same_luck = trials.clone();
        self.lookahead_steps += actions.len() as u64;
        let worth = |action: &E::Action| {
            if by_score {
                trials = same_luck.clone();
            }
            let state =
                engine.determinize(&current.state, mover, &mut self.imagined, &mut trials)?;
            engine.apply(state, action, &mut trials)?;
            Ok(match engine.result(state)? {
                Some(outcome) if outcome.winners().has(mover) => f64::INFINITY,
                _ if by_score => engine
                    .scores(state)?
                    .and_then(|scores| scores.get(mover).copied())
                    .unwrap_or(0.0),
                _ => 0.0,
            })
        };
        pick_best(actions, worth, &mut self.best, rng)
    }
}

/// The index of one of the highest rated, each as likely.
#[inline]
pub(super) fn pick_best<A>(
    actions: &[A],
    mut rate: impl FnMut(&A) -> Result<f64>,
    best: &mut Vec<usize>,
    rng: &mut Rng,
) -> Result<usize> {
    if best.len() < actions.len() {
        best.resize(actions.len(), 0);
    }
    let mut highest = f64::NEG_INFINITY;
    let mut ties = 0;
    // Without branches: ratings are too irregular to predict.
    for (index, action) in actions.iter().enumerate() {
        let rating = rate(action)?;
        ties *= usize::from(rating <= highest);
        best[ties] = index;
        ties += usize::from(rating >= highest);
        highest = if rating > highest { rating } else { highest };
    }
    Ok(best[rng.below(ties)])
}
