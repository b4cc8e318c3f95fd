//! Looks for a plan that makes the strongest bot stronger, which then sits at the table.

use super::survey::MoveRecord;
use super::{Breaker, dominance};
use crate::balance::findings::Diagnosis;
use crate::diag::Result;
use crate::playtest::league::Bout;
use crate::playtest::{Agent, Move, Plan, Want};

const MAX_MENU_LENGTH: usize = 4;
const MAX_SINGLE_MOVES: usize = 12;
/// A menu limits a card of which the strongest bot takes fewer copies than this.
const FEW_COPIES: f64 = 2.5;

/// The best plan that was found.
pub struct Improvement {
    pub bout: Bout,
    /// The strongest bot with it, if that is surely the stronger.
    pub agent: Option<Agent>,
    /// If it is a whole menu, and beats all.
    pub diagnosis: Option<Diagnosis>,
}

pub fn search(breaker: &mut Breaker) -> Result<Option<Improvement>> {
    let mut plans = menus(breaker);
    let moves = breaker.random.ranked(MoveRecord::promise, |_, _| true);
    for own in moves.into_iter().take(MAX_SINGLE_MOVES) {
        if own.row().is_some() {
            plans.push(Plan::up_to([own.clone()], Some(1)));
        }
        plans.push(Plan::always([own]));
    }
    let champion = breaker.champion;
    let Some((plan, _)) = breaker.race(plans, champion, breaker.budget)? else {
        return Ok(None);
    };
    let agent = champion.following(plan.clone());
    let (is_stronger, duel) = breaker.prove([&agent, champion], 0.5)?;
    let diagnosis = if is_stronger && plan.is_exclusive {
        dominance::prove_against(breaker, &plan, champion, vec![champion.clone()])?
    } else {
        None
    };
    Ok(Some(Improvement {
        bout: breaker.bout(&plan, &duel),
        agent: is_stronger.then_some(agent),
        diagnosis,
    }))
}

/// The strongest bot's favourite cards, and no others, for the verb that has the most cards.
fn menus(breaker: &Breaker) -> Vec<Plan> {
    let survey = &breaker.strong;
    let mut cards = survey.ranked(MoveRecord::pick_rate, |own, _| own.row().is_some());
    let breadth = |own: &&Move| cards.iter().filter(|other| other.verb == own.verb).count();
    let Some(verb) = cards.iter().max_by_key(breadth).map(|own| own.verb.clone()) else {
        return Vec::new();
    };
    cards.retain(|own| own.verb == verb && survey.per_seat(survey.moves[own].chosen) >= 0.5);
    let want = |what: &Move| {
        let copies = survey.per_seat(survey.moves[what].chosen);
        Want {
            what: what.clone(),
            limit: (copies < FEW_COPIES).then_some(copies.round() as u32),
        }
    };
    let menu = |length: usize| Plan {
        wants: cards[..length].iter().map(want).collect(),
        is_exclusive: true,
        ..Plan::default()
    };
    (2..=MAX_MENU_LENGTH.min(cards.len())).map(menu).collect()
}
