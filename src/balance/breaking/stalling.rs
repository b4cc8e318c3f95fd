//! Looks for a move by which one player can keep the game from ending, whatever the others do.

use super::Breaker;
use super::survey::MoveRecord;
use crate::balance::findings::Diagnosis;
use crate::diag::{Code, Result};
use crate::playtest::{Agent, Move, Object, Plan};

/// A verb with more options than this is tried only as a whole.
const MAX_OPTIONS: usize = 6;
const MAX_FINISHERS: usize = 6;
const SCREENING_GAMES: u64 = 8;
const PROOF_GAMES: u64 = 32;
/// A stall must surely keep this share of games from ending, and more than `finish_rate` allows.
const MIN_UNFINISHED: f64 = 0.1;
/// With no score to tell who is behind, it starts from the first turn, and must stop most games.
const MIN_UNFINISHED_WITHOUT_SCORES: f64 = 0.6;

pub fn search(breaker: &mut Breaker) -> Result<Option<Diagnosis>> {
    let moves = simple_moves(breaker);
    let keeps_score = breaker.random.keeps_score;
    for (index, own) in moves.iter().enumerate() {
        let is_spent = breaker.budget.is_spent() && index >= super::MIN_ENTRANTS;
        if is_spent || breaker.contest.watch.is_stopped() {
            break;
        }
        // Only whoever is losing has a reason to stall.
        let plan = Plan {
            only_when_behind: keeps_score,
            ..Plan::always([own.clone()])
        };
        breaker.count_plan(&plan);
        if let Some(diagnosis) = examine(breaker, &plan, &moves)? {
            return Ok(Some(diagnosis));
        }
    }
    Ok(None)
}

/// Verbs, and options that are words or numbers. What the strongest bot likes least comes first.
fn simple_moves(breaker: &Breaker) -> Vec<Move> {
    let all = &breaker.random.moves;
    let is_simple = |own: &Move, _: &MoveRecord| match own.object {
        Object::Any | Object::Nothing => true,
        Object::Row(_) | Object::Zone(_) => false,
        _ => all.keys().filter(|other| other.verb == own.verb).count() <= MAX_OPTIONS,
    };
    let mut moves = breaker.random.ranked(MoveRecord::promise, is_simple);
    let liking = |own: &Move| {
        breaker
            .strong
            .moves
            .get(own)
            .map_or(0.0, MoveRecord::pick_rate)
    };
    moves.sort_by(|a, b| liking(a).total_cmp(&liking(b)));
    moves
}

fn examine(breaker: &mut Breaker, plan: &Plan, moves: &[Move]) -> Result<Option<Diagnosis>> {
    let champion = breaker.champion;
    let staller = Agent::RANDOM.following(plan.clone());
    let barred = Plan::never(plan.moves().cloned());
    let hasty = Agent::RANDOM.following(barred.clone());
    if breaker
        .screen([&staller, &hasty], SCREENING_GAMES)?
        .unfinished()
        .value
        == 0.0
    {
        return Ok(None);
    }
    let allowed = MIN_UNFINISHED.max(1.0 - breaker.game().playtest.finish_rate);
    // Games that do not end anyway are another fault.
    let unstalled = breaker.screen([&hasty, &hasty], PROOF_GAMES)?;
    if unstalled.unfinished().value > allowed {
        return Ok(None);
    }
    let others = moves
        .iter()
        .filter(|other| !plan.moves().any(|own| own == *other));
    let insistent = others.take(MAX_FINISHERS).map(|other| {
        Agent::RANDOM.following(Plan {
            barred: barred.barred.clone(),
            ..Plan::always([other.clone()])
        })
    });
    let finishers: Vec<Agent> = [champion.following(barred.clone()), hasty]
        .into_iter()
        .chain(insistent)
        .collect();
    let least = if plan.only_when_behind {
        allowed
    } else {
        allowed.max(MIN_UNFINISHED_WITHOUT_SCORES)
    };
    let mut duels = Vec::new();
    for finisher in &finishers {
        let duel = breaker.screen([&staller, finisher], PROOF_GAMES)?;
        if duel.unfinished().low <= least {
            return Ok(None);
        }
        duels.push(duel);
    }
    let who = if plan.only_when_behind {
        "whoever is behind"
    } else {
        "a player"
    };
    let summary = format!(
        "{who} can {}, and then {} of games reach the turn limit, whatever else was tried",
        breaker.words(plan),
        duels[0].unfinished().in_per_cent()
    );
    let kind = (Code::LongGame, "a player can stall the game for ever");
    let hint = "limit how often that move can be made, or let the game end after so many rounds";
    let witness = duels[0].witness_of_unfinished();
    Ok(Some(breaker.diagnosis(kind, &summary, hint, plan, witness)))
}
