//! Agents, which are bots made ready for one game, and how each kind chooses an action.
//!
//! A `Bot` is only a name. `Agent::prepare` resolves it against the rules and trains it if need be.
//! A thread then passes agents to its own `Scratch`, which holds all that changes as they choose.

use std::sync::Arc;

use super::bots::{Bot, DEFAULT_ITERATIONS, find_strategy};
use super::learnt::{Inference, Policy, Training, train};
use super::mcts::Mcts;
use super::runner::Watch;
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
    Mcts(u32),
    Learnt(Arc<Policy>),
    /// An index into the engine's strategies.
    Strategy(usize),
}

impl Agent {
    pub const RANDOM: Agent = Agent {
        bot: Bot::Random,
        method: Method::Random,
    };
    pub const DEFAULT_MCTS: Agent = Agent {
        bot: Bot::DEFAULT_MCTS,
        method: Method::Mcts(DEFAULT_ITERATIONS),
    };

    /// An agent for each of `bots`, at a table of `players`. For `learnt` this is the training,
    /// done once.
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

    /// `prepare`, with `per_cent` of the default training.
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
            let strategy_or_greedy = |name: &str| {
                find_strategy(&strategies, name).map_or(Method::Greedy, Method::Strategy)
            };
            if let Some(same) = agents.iter().find(|agent| agent.bot == *bot) {
                agents.push(same.clone());
                continue;
            }
            let method = match bot {
                Bot::Random => Method::Random,
                Bot::Greedy => strategy_or_greedy("greedy"),
                Bot::Mcts(iterations) => Method::Mcts(*iterations),
                Bot::Strategy(name) => strategy_or_greedy(name),
                Bot::Learnt(games) => {
                    let training = games.map_or(Training::PerCent(per_cent), Training::Games);
                    let policy = train(game, ruleset, players, seed, training, watch)?;
                    Method::Learnt(Arc::new(policy))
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
        let players = agents.len();
        let mut adapted = Vec::new();
        for Agent { bot, method } in agents {
            if let Method::Learnt(policy) = method {
                adapted.push(Agent {
                    bot: bot.clone(),
                    method: Method::Learnt(Arc::new(policy.adapted(game, ruleset)?)),
                });
            } else {
                let bots = std::slice::from_ref(bot);
                adapted.extend(Agent::prepare(
                    game,
                    ruleset,
                    bots,
                    players,
                    0,
                    Watch::default(),
                )?);
            }
        }
        Ok(adapted)
    }

    /// The cost of training these, as `Tally::work` counts. Equal bots were trained only once.
    pub fn training_work(agents: &[Agent]) -> u64 {
        let mut work = 0;
        for (index, agent) in agents.iter().enumerate() {
            if let Method::Learnt(policy) = &agent.method
                && agents[..index]
                    .iter()
                    .all(|earlier| earlier.bot != agent.bot)
            {
                work += policy.work;
            }
        }
        work
    }
}

/// One thread's buffers for choosing, kept from choice to choice only to spare allocations.
pub struct AgentScratch<E: Engine> {
    best: Vec<usize>,
    determinized: Option<E::State>,
    mcts: Mcts<E>,
    inference: Inference,
    /// The steps that bots have simulated while choosing.
    pub lookahead_steps: u64,
    /// The cost of `learnt`'s forward passes, as `Tally::work` counts.
    pub work: u64,
}

impl<E: Engine> AgentScratch<E> {
    pub fn new() -> AgentScratch<E> {
        AgentScratch {
            best: Vec::new(),
            determinized: None,
            mcts: Mcts::new(),
            inference: Inference::default(),
            lookahead_steps: 0,
            work: 0,
        }
    }

    /// The index of the action that `agent` takes.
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
            // One draw on every step, forced or not, as in `Searchable::play_at_random`.
            Method::Random => Ok(rng.below(actions.len())),
            _ if actions.len() == 1 => Ok(0),
            // A stranded player has nothing to search for.
            Method::Mcts(iterations) if !engine.cannot_win(state, *mover) => {
                self.mcts
                    .choose(current, *iterations, rng, &mut self.lookahead_steps)
            }
            Method::Learnt(policy) => {
                let (index, work) = self.inference.choose(policy, current, rng)?;
                self.work += work;
                Ok(index)
            }
            Method::Strategy(strategy) => pick_best(
                actions,
                |action| engine.rate_by(*strategy, state, action),
                &mut self.best,
                rng,
            ),
            Method::Mcts(_) | Method::Greedy => self.choose_greedily(current, rng),
        }
    }

    /// Takes the action that the engine's own heuristic rates highest.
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
                engine.determinize(&current.state, mover, &mut self.determinized, rng)?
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

    /// One-ply search: tries each action in a determinization, and takes a win or else, if the
    /// rating is by score, the highest value or score.
    fn look_ahead(&mut self, current: &Match<E>, rng: &mut Rng) -> Result<usize> {
        let &Match {
            engine,
            ref actions,
            mover,
            ..
        } = current;
        let by_score = engine.game_type().rating == Rating::Score;
        let mut trial_rng = if by_score {
            Rng::new(rng.next_u64(), 0, Stream::Bots)
        } else {
            rng.clone()
        };
        trial_rng.next_u64();
        // Common random numbers: scores are compared under the same chance for every action.
        let common_rng = trial_rng.clone();
        self.lookahead_steps += actions.len() as u64;
        let evaluate = |action: &E::Action| {
            if by_score {
                trial_rng = common_rng.clone();
            }
            let state = engine.determinize(
                &current.state,
                mover,
                &mut self.determinized,
                &mut trial_rng,
            )?;
            engine.apply(state, action, &mut trial_rng)?;
            Ok(match engine.result(state)? {
                Some(outcome) if outcome.winners().has(mover) => f64::INFINITY,
                _ if by_score => match engine.value(state, mover)? {
                    Some(value) => value,
                    None => engine
                        .scores(state)?
                        .and_then(|scores| scores.get(mover).copied())
                        .unwrap_or(0.0),
                },
                _ => 0.0,
            })
        };
        pick_best(actions, evaluate, &mut self.best, rng)
    }
}

/// Argmax with ties broken uniformly at random. `best` is a buffer for the tied indexes.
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
