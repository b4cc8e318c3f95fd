//! Information-set Monte Carlo tree search, in its single-observer form (Cowling, Powley and
//! Whitehouse, "Information Set Monte Carlo Tree Search", 2012).
//!
//! Each iteration determinizes the position, descends one shared tree by UCB1, expands it, plays a
//! rollout and backs up the result. An action may be legal in only some determinizations, so its
//! bound uses the number of times that it was available in place of its parent's visits.

use super::agent::pick_best;
use super::math::fast_ln;
use crate::diag::Result;
use crate::rules::{Engine, Match, Outcome, Rng, Seats, nobody_can_win};

/// The exploration constant of UCB1.
const EXPLORATION: f32 = 0.7;
/// Past this the tree stops growing, and further iterations only refine it.
const MAX_NODES: usize = 2_000_000;
/// A rollout is cut off after this many rounds.
const HORIZON_ROUNDS: usize = 150;
/// Or after this many steps for each turn of those rounds.
const MAX_STEPS_PER_TURN: usize = 20;
/// The mover of the node that all the choices of a secret pick lead to.
const ANYONE: u32 = u32::MAX;
/// The cost that is counted for an engine's own `rollout`.
const ROLLOUT_COST: u64 = 20;
/// A rollout tests for deadlock once in this many steps.
const DEADLOCK_PERIOD: usize = 32;
/// An unvisited action scores this plus a random number below it, so those are tried first.
const UNVISITED_BOUND: usize = 1000;
/// The null node index.
const NONE: u32 = u32::MAX;

/// The position after `mover` takes `action`. A node's children form a linked list.
struct Node<A> {
    action: A,
    mover: u32,
    first_child: u32,
    next_sibling: u32,
    visits: u32,
    /// How often the action was legal when its parent was reached.
    availability: u32,
    /// The sum of the mover's rewards over all visits.
    reward: f64,
}

/// The tree and its buffers, reused from choice to choice.
pub struct Mcts<E: Engine> {
    nodes: Vec<Node<E::Action>>,
    /// The first of the root's children.
    first_root: u32,
    /// The nodes that this iteration has passed through.
    path: Vec<u32>,
    /// The legal actions in this iteration's current position.
    actions: Vec<E::Action>,
    best: Vec<usize>,
    determinized: Option<E::State>,
}

impl<E: Engine> Mcts<E> {
    pub fn new() -> Mcts<E> {
        Mcts {
            nodes: Vec::new(),
            first_root: NONE,
            path: Vec::new(),
            actions: Vec::new(),
            best: Vec::new(),
            determinized: None,
        }
    }

    /// Returns the most visited of `offered`, which are indexes into the match's actions, and adds
    /// the steps that it simulated to `steps`.
    pub fn choose(
        &mut self,
        current: &Match<E>,
        offered: &[usize],
        iterations: u32,
        rng: &mut Rng,
        steps: &mut u64,
    ) -> Result<usize> {
        self.nodes.clear();
        self.first_root = NONE;
        let mut slot = self.determinized.take();
        for _ in 0..iterations {
            let state =
                current
                    .engine
                    .determinize(&current.state, current.mover, &mut slot, rng)?;
            self.actions.clear();
            self.actions
                .extend(offered.iter().map(|at| current.actions[*at].clone()));
            let outcome = self.simulate(current, state, rng, steps)?;
            self.backpropagate(outcome, current.players);
        }
        self.determinized = slot;
        // The root's children were the first nodes made, in the order of the actions. The mean
        // reward, which is below 1, breaks ties in visits.
        let merit =
            |node: &Node<_>| Ok(f64::from(node.visits) + node.reward / f64::from(node.visits + 1));
        let roots = &self.nodes[..offered.len()];
        Ok(offered[pick_best(roots, merit, &mut self.best, rng)?])
    }

    fn backpropagate(&mut self, outcome: Outcome, players: usize) {
        for node in &self.path {
            let node = &mut self.nodes[*node as usize];
            node.visits += 1;
            if node.mover != ANYONE {
                node.reward += outcome.reward(node.mover as usize, players);
            }
        }
    }

    /// From the root's `actions`, descends the tree as far as an unvisited node, then plays a rollout.
    fn simulate(
        &mut self,
        current: &Match<E>,
        state: &mut E::State,
        rng: &mut Rng,
        steps: &mut u64,
    ) -> Result<Outcome> {
        let engine = current.engine;
        self.path.clear();
        let mut mover = current.mover;
        let mut is_in_tree = true;
        let turns =
            (HORIZON_ROUNDS * current.players).min((current.turn_limit - current.turns) as usize);
        for step in 1..=turns * MAX_STEPS_PER_TURN {
            *steps += 1;
            let index = if is_in_tree {
                let index = self.select(mover as u32, rng);
                let visits = self
                    .path
                    .last()
                    .map_or(0, |node| self.nodes[*node as usize].visits);
                if visits > 0 && engine.is_secret(state) {
                    self.hide_choice(index);
                }
                is_in_tree =
                    visits > 0 && (self.nodes.len() < MAX_NODES || self.first_child() != NONE);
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
                *steps += ROLLOUT_COST;
                return Ok(outcome);
            }
            if let Some(outcome) = engine.result(state)? {
                return Ok(outcome);
            }
            if turn >= turns
                || (step % DEADLOCK_PERIOD == 0 && nobody_can_win(engine, state, current.players))
            {
                break;
            }
            if is_in_tree {
                mover = engine.turn(state)?;
            }
            self.actions.clear();
            engine.actions(state, &mut self.actions)?;
        }
        cutoff_outcome(current, state)
    }

    /// Hides a secret pick: the path goes on from a node that all the choices share, so that the
    /// next seat's statistics cannot depend on which was made.
    fn hide_choice(&mut self, index: usize) {
        let Some(chosen) = self.path.pop() else {
            return;
        };
        let mut shared = self.first_child();
        while shared != NONE && self.nodes[shared as usize].mover != ANYONE {
            shared = self.nodes[shared as usize].next_sibling;
        }
        if shared == NONE {
            shared = self.add(ANYONE, index);
        }
        self.path.extend([chosen, shared]);
    }

    /// The first child of the node at the end of the path.
    fn first_child(&self) -> u32 {
        self.path.last().map_or(self.first_root, |parent| {
            self.nodes[*parent as usize].first_child
        })
    }

    /// Selects a legal action by UCB1, adding nodes for new ones, and extends the path. Returns the
    /// action's index.
    fn select(&mut self, mover: u32, rng: &mut Rng) -> usize {
        let known = self.first_child();
        let mut chosen_index = 0;
        let mut chosen_node = NONE;
        let mut highest = f32::NEG_INFINITY;
        let mut cursor = known;
        // Siblings mostly have the same availability, so its logarithm is cached.
        let mut availability = 1;
        let mut ln_availability = 0.0;
        for index in 0..self.actions.len() {
            let child = self
                .find(known, cursor, mover, index)
                .unwrap_or_else(|| self.add(mover, index));
            let node = &mut self.nodes[child as usize];
            cursor = node.next_sibling;
            node.availability += 1;
            if availability != node.availability {
                availability = node.availability;
                ln_availability = fast_ln(availability as f32);
            }
            let bound = if node.visits == 0 {
                (UNVISITED_BOUND + rng.below(UNVISITED_BOUND)) as f32
            } else {
                let visits = node.visits as f32;
                node.reward as f32 / visits + EXPLORATION * (ln_availability / visits).sqrt()
            };
            if bound > highest {
                chosen_index = index;
                chosen_node = child;
                highest = bound;
            }
        }
        // New children were linked in reverse. Turned round, they are found in one step each on the
        // next visit.
        let mut fresh = self.first_child();
        let mut ordered = known;
        while fresh != known {
            let next = std::mem::replace(&mut self.nodes[fresh as usize].next_sibling, ordered);
            ordered = fresh;
            fresh = next;
        }
        self.set_first_child(ordered);
        self.path.push(chosen_node);
        chosen_index
    }

    /// Finds the child for an action. It is usually at `cursor`, so the scan starts there, and then
    /// again from `first`.
    fn find(&self, first: u32, cursor: u32, mover: u32, index: usize) -> Option<u32> {
        if first == NONE {
            return None;
        }
        for mut child in [cursor, first] {
            while let Some(node) = self.nodes.get(child as usize) {
                if node.mover == mover && node.action == self.actions[index] {
                    return Some(child);
                }
                child = node.next_sibling;
            }
        }
        None
    }

    /// Adds a node at the front of the current children, and returns it.
    fn add(&mut self, mover: u32, index: usize) -> u32 {
        let action = self.actions[index].clone();
        let next_sibling = self.first_child();
        let child = self.nodes.len() as u32;
        self.nodes.push(Node {
            action,
            mover,
            first_child: NONE,
            next_sibling,
            visits: 0,
            availability: 0,
            reward: 0.0,
        });
        self.set_first_child(child);
        child
    }

    fn set_first_child(&mut self, child: u32) {
        match self.path.last() {
            Some(parent) => self.nodes[*parent as usize].first_child = child,
            None => self.first_root = child,
        }
    }
}

/// The outcome of a rollout that was cut off. A table script may be played solo, so stalling to the
/// turn limit must be worth no more than losing. Short of that limit, the scores tell who is ahead.
fn cutoff_outcome<E: Engine>(current: &Match<E>, state: &E::State) -> Result<Outcome> {
    let Some(turns) = current.engine.turns(state) else {
        return Ok(Outcome::Draw);
    };
    let scores = current.engine.standings(state)?.unwrap_or_default();
    let highest = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let leaders: Seats = (0..scores.len())
        .filter(|seat| scores[*seat] == highest)
        .collect();
    if turns < current.turn_limit && leaders.len() < current.players {
        Ok(Outcome::Tie(leaders))
    } else {
        Ok(Outcome::Loss)
    }
}
