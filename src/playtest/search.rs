//! Information-set Monte Carlo tree search: one tree over many redeals of what the mover cannot know.

use super::agent::pick_best;
use crate::diag::Result;
use crate::rules::{Engine, Match, Outcome, Rng, Seats, nobody_can_win};

const EXPLORATION: f32 = 0.7;
/// Past this the tree stops growing, and further iterations only refine it.
const MOST_NODES: usize = 2_000_000;
/// How many rounds ahead a game is played before it counts as nobody's.
const HORIZON: usize = 150;
/// And how many steps, for each of those turns.
const STEPS_A_TURN: usize = 20;
/// The mover of the node that all the choices of a secret pick lead to.
const ANYONE: u32 = u32::MAX;
/// What an engine's own fast way to play out is reckoned to cost.
const PLAYOUT_STEPS: u64 = 20;
const NONE: u32 = u32::MAX;

struct Branch<A> {
    action: A,
    mover: u32,
    first_child: u32,
    next_sibling: u32,
    visits: u32,
    /// How often the action was legal when its parent was reached.
    offers: u32,
    reward: f64,
}

pub struct Search<E: Engine> {
    nodes: Vec<Branch<E::Action>>,
    /// The first of the root's children.
    roots: u32,
    path: Vec<u32>,
    actions: Vec<E::Action>,
    best: Vec<usize>,
    imagined: Option<E::State>,
}

impl<E: Engine> Search<E> {
    pub fn new() -> Search<E> {
        let (nodes, path, actions, best) = Default::default();
        Search {
            nodes,
            roots: NONE,
            path,
            actions,
            best,
            imagined: None,
        }
    }

    /// An index into the match's actions.
    pub fn choose(
        &mut self,
        current: &Match<E>,
        iterations: u32,
        rng: &mut Rng,
        steps: &mut u64,
    ) -> Result<usize> {
        self.nodes.clear();
        self.roots = NONE;
        let mut memory = self.imagined.take();
        for _ in 0..iterations {
            let state =
                current
                    .engine
                    .determinize(&current.state, current.mover, &mut memory, rng)?;
            let outcome = self.play(current, state, rng, steps)?;
            for node in &self.path {
                let node = &mut self.nodes[*node as usize];
                node.visits += 1;
                if node.mover != ANYONE {
                    node.reward += outcome.reward(node.mover as usize, current.players);
                }
            }
        }
        self.imagined = memory;
        // The root's children were the first nodes made, in the order of the actions.
        let merit = |node: &Branch<_>| {
            Ok(f64::from(node.visits) + node.reward / f64::from(node.visits + 1))
        };
        pick_best(
            &self.nodes[..current.actions.len()],
            merit,
            &mut self.best,
            rng,
        )
    }

    /// Goes down the tree until it tries something new, then plays on to the end.
    fn play(
        &mut self,
        current: &Match<E>,
        state: &mut E::State,
        rng: &mut Rng,
        steps: &mut u64,
    ) -> Result<Outcome> {
        let engine = current.engine;
        self.path.clear();
        self.actions.clone_from(&current.actions);
        let mut mover = current.mover;
        let mut is_in_tree = true;
        let turns = (HORIZON * current.players).min((current.turn_limit - current.turns) as usize);
        for step in 1..=turns * STEPS_A_TURN {
            *steps += 1;
            let index = if is_in_tree {
                let index = self.descend(mover as u32, rng);
                let visits = self
                    .path
                    .last()
                    .map_or(0, |node| self.nodes[*node as usize].visits);
                if visits > 0 && engine.is_secret(state) {
                    self.forget_choice(index);
                }
                is_in_tree = visits > 0 && self.nodes.len() < MOST_NODES;
                is_in_tree |= visits > 0 && self.first_child() != NONE;
                index
            } else if engine.game_type().rating_guides_rollouts {
                pick_best(
                    &self.actions,
                    |action| engine.rate(state, action),
                    &mut self.best,
                    rng,
                )?
            } else {
                rng.below(self.actions.len())
            };
            engine.apply(state, &self.actions[index], rng)?;
            let turn = engine
                .turns(state)
                .map_or(step, |turns| turns.saturating_sub(current.turns) as usize);
            if !is_in_tree
                && let Some(outcome) = engine.rollout(state, turns.saturating_sub(turn), rng)
            {
                *steps += PLAYOUT_STEPS;
                return Ok(outcome);
            }
            if let Some(outcome) = engine.result(state)? {
                return Ok(outcome);
            }
            if turn >= turns || step % 32 == 0 && nobody_can_win(engine, state, current.players) {
                break;
            }
            if is_in_tree {
                mover = engine.turn(state)?;
            }
            self.actions.clear();
            engine.actions(state, &mut self.actions)?;
        }
        unfinished(current, state)
    }

    /// Leads the path on to a node that all the siblings of its last share, so that the next seat cannot answer the choice.
    fn forget_choice(&mut self, index: usize) {
        let Some(chosen) = self.path.pop() else {
            return;
        };
        let siblings = std::iter::successors(Some(self.first_child()), |child| {
            Some(self.nodes.get(*child as usize)?.next_sibling)
        });
        let shared = siblings
            .take_while(|child| *child != NONE)
            .find(|child| self.nodes[*child as usize].mover == ANYONE);
        let shared = shared.unwrap_or_else(|| self.add(ANYONE, index));
        self.path.extend([chosen, shared]);
    }

    fn first_child(&self) -> u32 {
        self.path.last().map_or(self.roots, |parent| {
            self.nodes[*parent as usize].first_child
        })
    }

    /// Picks among the legal actions by their upper confidence bounds, and extends the path. Returns the action's index.
    fn descend(&mut self, mover: u32, rng: &mut Rng) -> usize {
        let known = self.first_child();
        let mut chosen = (0, NONE);
        let mut highest = f32::NEG_INFINITY;
        let mut cursor = known;
        let mut log_of = (1, 0.0);
        for index in 0..self.actions.len() {
            let child = self
                .find(known, cursor, mover, index)
                .unwrap_or_else(|| self.add(mover, index));
            let node = &mut self.nodes[child as usize];
            cursor = node.next_sibling;
            node.offers += 1;
            if log_of.0 != node.offers {
                log_of = (node.offers, logarithm(node.offers));
            }
            let bound = match node.visits as f32 {
                0.0 => 1000.0 + rng.below(1000) as f32,
                visits => node.reward as f32 / visits + EXPLORATION * (log_of.1 / visits).sqrt(),
            };
            if bound > highest {
                chosen = (index, child);
                highest = bound;
            }
        }
        // New children were linked in reverse. Turned round, they are found in one step each on the next visit.
        let mut fresh = self.first_child();
        let mut ordered = known;
        while fresh != known {
            let next = std::mem::replace(&mut self.nodes[fresh as usize].next_sibling, ordered);
            ordered = fresh;
            fresh = next;
        }
        self.set_first_child(ordered);
        self.path.push(chosen.1);
        chosen.0
    }

    /// Looks through the siblings from `cursor` on, then from the `first`.
    fn find(&self, first: u32, cursor: u32, mover: u32, index: usize) -> Option<u32> {
        for mut child in [cursor, first].into_iter().filter(|_| first != NONE) {
            while let Some(node) = self.nodes.get(child as usize) {
                if node.mover == mover && node.action == self.actions[index] {
                    return Some(child);
                }
                child = node.next_sibling;
            }
        }
        None
    }

    fn add(&mut self, mover: u32, index: usize) -> u32 {
        let action = self.actions[index].clone();
        let next_sibling = self.first_child();
        let child = self.nodes.len() as u32;
        self.nodes.push(Branch {
            action,
            mover,
            first_child: NONE,
            next_sibling,
            visits: 0,
            offers: 0,
            reward: 0.0,
        });
        self.set_first_child(child);
        child
    }

    fn set_first_child(&mut self, child: u32) {
        *self.path.last().map_or(&mut self.roots, |parent| {
            &mut self.nodes[*parent as usize].first_child
        }) = child;
    }
}

/// What a game that was not played to its end counts as. At a table, where a game may be played against nobody,
/// stalling must be worth no more than losing; short of the turn limit, the scores tell who is ahead.
fn unfinished<E: Engine>(current: &Match<E>, state: &E::State) -> Result<Outcome> {
    let Some(turns) = current.engine.turns(state) else {
        return Ok(Outcome::Draw);
    };
    let scores = current.engine.scores(state)?.unwrap_or_default();
    let highest = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let leaders: Seats = (0..scores.len())
        .filter(|seat| scores[*seat] == highest)
        .collect();
    Ok(
        if turns < current.turn_limit && leaders.len() < current.players {
            Outcome::Tie(leaders)
        } else {
            Outcome::Loss
        },
    )
}

/// Within 0.06 of the natural logarithm, read off a float's bits. Unlike `ln`, it is the same on every system.
fn logarithm(count: u32) -> f32 {
    ((count as f32).to_bits() - 1f32.to_bits()) as f32 * (std::f32::consts::LN_2 / (1 << 23) as f32)
}
