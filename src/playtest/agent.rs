//! Agents, which are bots made ready for one game, and how each kind chooses an action.
//!
//! A `Bot` is only a name. A `Roster` resolves it against the rules and trains it if need be. A
//! thread then passes agents to its own `AgentScratch`, which holds all that changes as they choose.

use std::sync::Arc;

use super::bots::{Bot, DEFAULT_ITERATIONS};
use super::greedy::OnePly;
use super::guided;
use super::learnt::{AttributeTable, Inference, Player, Policy, member_of};
use super::mcts::Mcts;
use super::plan::Plan;
use super::roster::Roster;
use super::runner::Watch;
use crate::diag::Result;
use crate::game::Game;
use crate::rules::{Engine, Match, Rating, Rng, Ruleset};

/// A turn of more steps than this may be going round in circles.
const LONG_TURN: usize = 100;
/// After so many more, a built-in bot makes every choice at random.
const CIRCLING_STEPS: usize = 2000;

/// Whether to choose at random, as a built-in bot does ever more often in a very long turn.
pub(super) fn breaks_circle<E: Engine>(current: &Match<E>, rng: &mut Rng) -> bool {
    let excess = (current.steps_this_turn as usize).saturating_sub(LONG_TURN);
    excess > 0 && rng.below(CIRCLING_STEPS) < excess
}

/// A bot, with what it needs to play one game for one number of players. Threads may share it.
#[derive(Clone)]
pub struct Agent {
    pub bot: Bot,
    method: Method,
    pub plan: Option<Arc<Plan>>,
    /// The member of `learnt` that plays every game, where they are not to take turns.
    member: Option<usize>,
}

#[derive(Clone)]
pub(super) enum Method {
    Random,
    /// With a table script's numbers, by which it shortlists options.
    Greedy(Option<Arc<AttributeTable>>),
    Mcts(u32),
    /// `mcts`, leaning on `learnt`.
    Guided(u32, Arc<Policy>),
    Learnt(Arc<Policy>),
    /// An index into the engine's strategies.
    Strategy(usize),
}

impl Agent {
    pub const RANDOM: Agent = Agent::new(Bot::Random, Method::Random);
    pub const DEFAULT_MCTS: Agent = Agent::new(Bot::DEFAULT_MCTS, Method::Mcts(DEFAULT_ITERATIONS));

    pub(super) const fn new(bot: Bot, method: Method) -> Agent {
        Agent {
            bot,
            method,
            plan: None,
            member: None,
        }
    }

    /// An agent for each of `bots`, where only tables of `players` are played.
    pub fn prepare(
        game: &Game,
        ruleset: &Ruleset,
        bots: &[Bot],
        players: usize,
        seed: u64,
        watch: Watch,
    ) -> Result<Vec<Agent>> {
        Roster::new(game, ruleset, [players], seed, watch).agents(bots, players)
    }

    /// The same agents for the same game with other options or cards, with no new training.
    pub fn adapted(agents: &[Agent], game: &Game, ruleset: &Ruleset) -> Result<Vec<Agent>> {
        let players = agents.len();
        let mut roster = Roster::new(game, ruleset, [players], 0, Watch::default());
        let mut adapted = Vec::new();
        for agent in agents {
            let adapt = |policy: &Policy| policy.adapted(game, ruleset).map(Arc::new);
            let method = match &agent.method {
                Method::Learnt(policy) => Method::Learnt(adapt(policy)?),
                Method::Guided(iterations, policy) => Method::Guided(*iterations, adapt(policy)?),
                Method::Mcts(iterations) => Method::Mcts(*iterations),
                _ => roster.agent(&agent.bot, players)?.method,
            };
            adapted.push(Agent {
                method,
                ..agent.clone()
            });
        }
        Ok(adapted)
    }

    /// The same bot, making only the choices that `plan` leaves to it. Any earlier plan is dropped.
    pub fn following(&self, plan: Plan) -> Agent {
        Agent {
            plan: Some(Arc::new(plan)),
            ..self.clone()
        }
    }

    /// `learnt`, as just one of its members.
    pub fn as_member(&self, member: usize) -> Agent {
        Agent {
            member: Some(member),
            ..self.clone()
        }
    }

    /// Whether members that were trained apart take turns to play its games.
    pub fn has_members(&self) -> bool {
        matches!(self.method, Method::Learnt(_) | Method::Guided(..)) && self.member.is_none()
    }

    pub fn is_plain_random(&self) -> bool {
        self.bot == Bot::Random && self.plan.is_none()
    }
}

/// One thread's buffers for choosing, and what its agents remember of the game.
pub struct AgentScratch<E: Engine> {
    offered: Vec<usize>,
    best: Vec<usize>,
    determinized: Option<E::State>,
    one_ply: OnePly<E>,
    mcts: Mcts<E>,
    inference: Inference,
    /// For each seat with a plan, how often it has made each of its moves.
    made: Vec<Vec<u32>>,
    /// The steps that searches have simulated.
    search_steps: u64,
}

impl<E: Engine> AgentScratch<E> {
    pub fn new() -> AgentScratch<E> {
        AgentScratch {
            offered: Vec::new(),
            best: Vec::new(),
            determinized: None,
            one_ply: OnePly::new(),
            mcts: Mcts::new(),
            inference: Inference::default(),
            made: Vec::new(),
            search_steps: 0,
        }
    }

    pub fn start_game(&mut self) {
        self.made.clear();
        self.search_steps = 0;
        self.one_ply.steps = 0;
        self.inference.work = 0;
    }

    /// The steps that bots have simulated in this game.
    pub fn lookahead_steps(&self) -> u64 {
        self.search_steps + self.one_ply.steps
    }

    /// The cost of `learnt`'s forward passes in this game, as `Tally::work` counts.
    pub fn inference_work(&self) -> u64 {
        self.inference.work
    }

    /// The index of the action that `agent` takes.
    #[inline]
    pub fn choose(&mut self, agent: &Agent, current: &Match<E>, rng: &mut Rng) -> Result<usize> {
        let count = current.actions.len();
        match (&agent.method, &agent.plan) {
            // One draw on every step, forced or not, as in `Searchable::play_at_random`.
            (Method::Random, None) => return Ok(rng.below(count)),
            _ if count == 1 => return Ok(0),
            (Method::Greedy(None), None) if current.engine.game_type().rating == Rating::Blind => {
                let rate = |action: &E::Action| current.engine.rate(&current.state, action);
                return pick_best(&current.actions, rate, &mut self.best, rng);
            }
            _ => {}
        }
        let mut offered = std::mem::take(&mut self.offered);
        offered.clear();
        offered.extend(0..count);
        if let Some(plan) = &agent.plan {
            self.made.resize(current.players, Vec::new());
            plan.narrow(current, &mut self.made[current.mover], &mut offered, rng)?;
        }
        let chosen = self.choose_among(agent, current, &offered, rng);
        self.offered = offered;
        chosen
    }

    fn choose_among(
        &mut self,
        agent: &Agent,
        current: &Match<E>,
        offered: &[usize],
        rng: &mut Rng,
    ) -> Result<usize> {
        let Match { engine, state, .. } = current;
        let player = |policy| Player {
            policy,
            member: agent.member.unwrap_or_else(|| member_of(current.number)),
        };
        let steps = &mut self.search_steps;
        match &agent.method {
            _ if offered.len() == 1 => Ok(offered[0]),
            Method::Strategy(strategy) => {
                let rate = |at: &usize| engine.rate_by(*strategy, state, &current.actions[*at]);
                Ok(offered[pick_best(offered, rate, &mut self.best, rng)?])
            }
            Method::Random => Ok(offered[rng.below(offered.len())]),
            _ if breaks_circle(current, rng) => Ok(offered[rng.below(offered.len())]),
            // A stranded player has nothing to search for.
            Method::Mcts(iterations) if !engine.cannot_win(state, current.mover) => {
                self.mcts.choose(current, offered, *iterations, rng, steps)
            }
            Method::Guided(iterations, policy) => {
                let inference = &mut self.inference;
                let player = player(policy);
                guided::choose(inference, player, current, offered, *iterations, rng, steps)
            }
            Method::Learnt(policy) => self.inference.choose(player(policy), current, offered, rng),
            Method::Mcts(_) => self.choose_greedily(current, offered, None, rng),
            Method::Greedy(table) => self.choose_greedily(current, offered, table.as_deref(), rng),
        }
    }

    /// Takes the action that the engine's own heuristic rates highest, or else looks ahead.
    fn choose_greedily(
        &mut self,
        current: &Match<E>,
        offered: &[usize],
        attributes: Option<&AttributeTable>,
        rng: &mut Rng,
    ) -> Result<usize> {
        let engine = current.engine;
        let state = match engine.game_type().rating {
            Rating::Blind => &current.state,
            Rating::MayPeek => {
                engine.determinize(&current.state, current.mover, &mut self.determinized, rng)?
            }
            Rating::Absent | Rating::Score => {
                return self.one_ply.choose(current, offered, attributes, rng);
            }
        };
        let rate = |at: &usize| engine.rate(state, &current.actions[*at]);
        Ok(offered[pick_best(offered, rate, &mut self.best, rng)?])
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
