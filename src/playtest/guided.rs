//! What `mcts` does in a long game of a table script, where random rollouts are slow and tell
//! little: it leans on `learnt`.
//!
//! The few actions that `learnt` likes are each played out by `learnt`, in the same
//! determinizations, for a few rounds, and its critic judges where they lead (truncated rollouts:
//! Tesauro and Galperin, "On-line Policy Improvement using Monte-Carlo Search", 1996).

use super::learnt::{Inference, Player};
use crate::diag::Result;
use crate::rules::{Engine, Match, Rng};

const MAX_CANDIDATES: usize = 4;
/// An action is a candidate if it is at least this share as likely as the likeliest.
const MIN_RELATIVE_PRIOR: f32 = 0.1;
/// Each determinization stands for so many of a tree's iterations.
const ITERATIONS_PER_SAMPLE: u32 = 40;
const MIN_SAMPLES: u32 = 4;
/// A rollout ends at the mover's first choice after so many rounds, or so many steps.
const HORIZON_ROUNDS: u32 = 2;
const HORIZON_STEPS: u32 = 16;
/// One that has not come back to the mover by then is judged as no different from the rest.
const MAX_STEPS: u32 = 200;
/// The likeliest action is given up only for one that leads it by so many standard errors.
const MIN_LEAD_Z: f32 = 1.5;

/// Chooses one of `offered`, and adds the steps that it simulated to `steps`.
pub fn choose<E: Engine>(
    inference: &mut Inference,
    player: Player,
    current: &Match<E>,
    offered: &[usize],
    iterations: u32,
    rng: &mut Rng,
    steps: &mut u64,
) -> Result<usize> {
    // Rollouts would not know how the others pick at the same time, and the odds matter there.
    if current.engine.is_secret(&current.state) {
        return inference.choose(player, current, offered, rng);
    }
    inference.forward(player, current, offered, 1.0, rng)?;
    let priors = inference.probabilities.iter().copied();
    let mut candidates: Vec<(f32, usize)> = priors.zip(offered.iter().copied()).collect();
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (highest, favourite) = candidates[0];
    candidates.retain(|(prior, _)| *prior >= MIN_RELATIVE_PRIOR * highest);
    candidates.truncate(MAX_CANDIDATES);
    if candidates.len() < 2 {
        return Ok(favourite);
    }

    // For each candidate, the sum of its leads over the favourite, and of their squares.
    let mut sums = vec![[0.0_f32; 2]; candidates.len()];
    for _ in 0..(iterations / ITERATIONS_PER_SAMPLE).max(MIN_SAMPLES) {
        let sample = current.determinized(rng)?;
        let mut worths = Vec::new();
        for (_, index) in &candidates {
            let mut next = sample.copy()?;
            next.act(*index)?;
            worths.push(roll_out(
                inference,
                player,
                current,
                &mut next,
                &mut rng.clone(),
            )?);
            *steps += u64::from(next.steps - current.steps + current.steps_this_turn);
        }
        for ([sum, squares], worth) in sums.iter_mut().zip(&worths) {
            if let (Some(own), Some(usual)) = (worth, worths[0]) {
                *sum += own - usual;
                *squares += (own - usual) * (own - usual);
            }
        }
    }
    let leaders = sums.iter().zip(&candidates);
    let best = leaders
        .filter(|([sum, squares], _)| *sum > MIN_LEAD_Z * squares.sqrt())
        .max_by(|a, b| a.0[0].total_cmp(&b.0[0]));
    Ok(best.map_or(favourite, |(_, (_, index))| *index))
}

/// Plays `next` on, and gives what it is then worth to the mover of `start`.
fn roll_out<E: Engine>(
    inference: &mut Inference,
    player: Player,
    start: &Match<E>,
    next: &mut Match<E>,
    rng: &mut Rng,
) -> Result<Option<f32>> {
    let horizon = start.turns + HORIZON_ROUNDS * start.players as u32;
    while next.end.is_none() {
        let taken = next.steps - start.steps;
        let count = next.actions.len();
        let is_far = next.turns >= horizon || taken >= HORIZON_STEPS && next.turns > start.turns;
        if is_far && next.mover == start.mover && count > 1 {
            break;
        }
        if taken >= MAX_STEPS {
            return Ok(None);
        }
        let index = if count == 1 {
            0
        } else {
            inference.choose(player, next, &Vec::from_iter(0..count), rng)?
        };
        next.act(index)?;
    }
    inference.worth(player, next, start.mover, rng).map(Some)
}
