//! One-ply search: `greedy`, where the rules lend it no rating.

use super::agent::pick_best;
use super::learnt::{AttributeTable, MAX_NUMBERS};
use crate::diag::Result;
use crate::rules::{Engine, Item, Match, Rating, Rng, Stream, Viewer};

/// To try an action, a table script plays its turn again and lists every option anew. So of one
/// verb's options only so many are tried, which keeps a choice's cost in proportion to their number.
const MAX_TRIED_PER_VERB: usize = 32;
/// What a win is rated, which is above any score.
const WIN: f64 = 1e13;
/// From this step of a turn on, an action that gains nothing and leads back to the same choice is
/// taken last.
const MAX_IDLE_STEPS: u32 = 4;

/// Its buffers are kept from choice to choice.
pub struct OnePly<E: Engine> {
    best: Vec<usize>,
    determinized: Option<E::State>,
    next_actions: Vec<E::Action>,
    /// The steps that it has simulated.
    pub steps: u64,
}

impl<E: Engine> OnePly<E> {
    pub fn new() -> OnePly<E> {
        OnePly {
            best: Vec::new(),
            determinized: None,
            next_actions: Vec::new(),
            steps: 0,
        }
    }

    /// Tries the actions at `offered` in a determinization, and takes a win or else, if the rating
    /// is by score, the highest value or score.
    pub fn choose(
        &mut self,
        current: &Match<E>,
        offered: &[usize],
        attributes: Option<&AttributeTable>,
        rng: &mut Rng,
    ) -> Result<usize> {
        let &Match { engine, mover, .. } = current;
        let by_score = engine.game_type().rating == Rating::Score;
        let shortlist = (by_score && offered.len() > MAX_TRIED_PER_VERB)
            .then(|| shortlist(current, offered, attributes, rng));
        let tried = shortlist.as_deref().unwrap_or(offered);
        let mut trial_rng = if by_score {
            Rng::new(rng.next_u64(), 0, Stream::Bots)
        } else {
            rng.clone()
        };
        trial_rng.next_u64();
        // Common random numbers: scores are compared under the same chance for every action.
        let common_rng = trial_rng.clone();
        let may_idle = current.steps_this_turn < MAX_IDLE_STEPS;
        let before = standing(engine, &current.state, mover)?;
        // A table script's trial plays the turn so far again.
        self.steps += tried.len() as u64 * u64::from(1 + current.steps_this_turn);
        let evaluate = |index: &usize| {
            if by_score {
                trial_rng = common_rng.clone();
            }
            let slot = &mut self.determinized;
            let state = engine.determinize(&current.state, mover, slot, &mut trial_rng)?;
            engine.apply(state, &current.actions[*index], &mut trial_rng)?;
            let result = engine.result(state)?;
            if result.is_some_and(|outcome| outcome.winners().has(mover)) {
                // Among wins the score still counts, as it does in a solo game.
                let scores = engine
                    .scores(state)?
                    .filter(|_| by_score)
                    .unwrap_or_default();
                return Ok(WIN + scores.get(mover).unwrap_or(&0.0).max(-WIN / 2.0));
            }
            let after = standing(engine, state, mover)?;
            let keeps_turn = result.is_none() && engine.turns(state) == Some(current.turns);
            if !may_idle && keeps_turn && after <= before {
                self.next_actions.clear();
                engine.actions(state, &mut self.next_actions)?;
                if self.next_actions == current.actions {
                    return Ok(f64::MIN);
                }
            }
            Ok(after.min(WIN / 4.0))
        };
        Ok(tried[pick_best(tried, evaluate, &mut self.best, rng)?])
    }
}

/// `rules.value`, or else the score. Without a rating by score, all positions are alike.
fn standing<E: Engine>(engine: &E, state: &E::State, seat: usize) -> Result<f64> {
    if engine.game_type().rating != Rating::Score {
        return Ok(0.0);
    }
    if let Some(value) = engine.value(state, seat)? {
        return Ok(value);
    }
    let scores = engine.scores(state)?.unwrap_or_default();
    Ok(scores.get(seat).copied().unwrap_or(0.0))
}

/// Of each verb with too many options: the first and the last, those with the most and the least of
/// each number, and others at random.
fn shortlist<E: Engine>(
    current: &Match<E>,
    offered: &[usize],
    attributes: Option<&AttributeTable>,
    rng: &mut Rng,
) -> Vec<usize> {
    let engine = current.engine;
    let verb = |index: &usize| engine.kind(&current.actions[*index]);
    let numbers = |index: &usize| {
        let viewer = Viewer::Seat(current.mover);
        let choice = engine.choice(&current.state, &current.actions[*index], viewer);
        match (&choice.option, choice.option.piece().zip(attributes)) {
            (Item::Number(number), _) => [Some(*number as f32); MAX_NUMBERS],
            (_, Some((piece, table))) => table.get(piece).numbers,
            _ => [None; MAX_NUMBERS],
        }
    };
    let mut kept = Vec::new();
    for options in offered.chunk_by(|a, b| verb(a) == verb(b)) {
        let all: Vec<_> = options.iter().map(numbers).collect();
        let mut places = vec![0, options.len() - 1];
        for slot in 0..MAX_NUMBERS {
            let values = || {
                (0..)
                    .zip(&all)
                    .filter_map(|(at, own)| Some((at, own[slot]?)))
            };
            let ends = [
                values().min_by(|a, b| a.1.total_cmp(&b.1)),
                values().max_by(|a, b| a.1.total_cmp(&b.1)),
            ];
            places.extend(ends.into_iter().flatten().map(|(at, _)| at));
        }
        places.sort_unstable();
        places.dedup();
        let mut others: Vec<usize> = (0..options.len()).collect();
        others.retain(|at| !places.contains(at));
        rng.shuffle(&mut others);
        places.extend(others);
        places.truncate(MAX_TRIED_PER_VERB);
        kept.extend(places.into_iter().map(|at| options[at]));
    }
    kept
}
