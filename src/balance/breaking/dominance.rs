//! Looks for a plan that beats all play that does not follow it.
//!
//! Its follower makes every other choice at random, so a plan that wins is the whole of the game.
//! "Play a card when you can" beats never playing one, but leaves it open which, and so loses.

use super::Breaker;
use super::survey::{MoveRecord, Survey};
use crate::balance::findings::Diagnosis;
use crate::diag::{Code, Result};
use crate::game::Field;
use crate::playtest::experiment::presets;
use crate::playtest::league::Bout;
use crate::playtest::{Agent, Estimate, Move, Object, Plan, Record, Want, Z_95};

/// A plan that applies fewer times in a game than this is a good move, or a strong card.
const MIN_OCCASIONS: f64 = 3.0;
/// A bot that does as a plan says at this share of its occasions has found it too.
const FOLLOWING_RATE: f64 = 0.6;
/// A plan that wins less than this against the strongest bot is not worth adding to, or proving.
const MIN_SHARE_TO_EXTEND: f64 = 0.1;
const MIN_SHARE_TO_PROVE: f64 = 0.4;
const MAX_LENGTH: usize = 3;
/// So many moves are tried as additions to a plan, and as answers to it.
const MAX_ADDITIONS: usize = 4;
const MAX_ANSWERS: usize = 8;

/// Also gives how the best plan did against the strongest bot.
pub fn search(breaker: &mut Breaker) -> Result<(Option<Diagnosis>, Option<Bout>)> {
    let moves = repeated_moves(breaker);
    let mut plans: Vec<Plan> = moves
        .iter()
        .map(|own| Plan::always([own.clone()]))
        .collect();
    for (index, menu) in menus(breaker).into_iter().enumerate() {
        plans.insert((2 * index + 1).min(plans.len()), menu);
    }
    let half = breaker.budget.share(2);
    let Some(mut best) = breaker.race(plans, &Agent::RANDOM, half)? else {
        return Ok((None, None));
    };
    // The shortest plan that holds is the one to tell.
    loop {
        if best.1 >= MIN_SHARE_TO_PROVE
            && let Some(diagnosis) = prove(breaker, &best.0)?
        {
            return Ok((Some(diagnosis), None));
        }
        if best.1 < MIN_SHARE_TO_EXTEND || best.0.wants.len() >= MAX_LENGTH {
            break;
        }
        let longer = extensions(&best.0, &moves);
        match breaker.race(longer, &Agent::RANDOM, half.share(2))? {
            Some(next) if next.1 > best.1 => best = next,
            _ => break,
        }
    }
    let follower = Agent::RANDOM.following(best.0.clone());
    let (_, duel) = breaker.prove([&follower, breaker.champion], 0.5)?;
    Ok((None, Some(breaker.bout(&best.0, &duel))))
}

/// The moves that come up often enough to be a plan, the likeliest first: the bare verbs, and then
/// by turns what the strongest bot likes and what wins among random players.
fn repeated_moves(breaker: &Breaker) -> Vec<Move> {
    let ranked = |survey: &Survey, measure| {
        survey.ranked(measure, |_, record| {
            survey.per_seat(record.offered) >= MIN_OCCASIONS
        })
    };
    let liked = ranked(&breaker.strong, MoveRecord::pick_rate);
    let promising = ranked(&breaker.random, MoveRecord::promise);
    let mut moves = Vec::new();
    for index in 0..liked.len().max(promising.len()) {
        for own in [liked.get(index), promising.get(index)]
            .into_iter()
            .flatten()
        {
            if !moves.contains(own) {
                moves.push(own.clone());
            }
        }
    }
    moves.sort_by_key(|own| own.object != Object::Nothing);
    moves
}

/// The two and the three cards that the strongest bot likes best, and that win most at random.
fn menus(breaker: &Breaker) -> Vec<Plan> {
    let is_card = |own: &Move, record: &MoveRecord| own.row().is_some() && record.chosen > 0;
    let mut menus = Vec::new();
    for cards in [
        breaker.strong.ranked(MoveRecord::pick_rate, is_card),
        breaker.random.ranked(MoveRecord::promise, is_card),
    ] {
        for length in 2..=MAX_LENGTH.min(cards.len()) {
            menus.push(Plan::always(cards[..length].to_vec()));
        }
    }
    menus
}

/// The plan with one more move: last, or first but only a few times.
fn extensions(plan: &Plan, moves: &[Move]) -> Vec<Plan> {
    let is_new = |own: &&Move| !plan.moves().any(|known| known.covers(own));
    let mut longer = Vec::new();
    for what in moves.iter().filter(is_new).take(MAX_ADDITIONS) {
        for (place, limit) in [(plan.wants.len(), None), (0, Some(2)), (0, None)] {
            let mut next = plan.clone();
            let what = what.clone();
            next.wants.insert(place, Want { what, limit });
            longer.push(next);
        }
    }
    longer
}

fn prove(breaker: &mut Breaker, plan: &Plan) -> Result<Option<Diagnosis>> {
    let among_strong = breaker.strong.adherence(plan);
    let at_random = breaker.random.adherence(plan);
    if among_strong.occasions.max(at_random.occasions) < MIN_OCCASIONS {
        return Ok(None);
    }
    let champion = breaker.champion;
    let barred = Plan::never(plan.moves().cloned());
    let mut rivals = Vec::new();
    if among_strong.rate < FOLLOWING_RATE {
        rivals.push(champion.clone());
    } else {
        // The strongest bot may stray from it now and then for a good reason.
        let faithful = champion.following(plan.clone());
        if breaker
            .prove([champion, &faithful], breaker.winning_share())?
            .0
        {
            return Ok(None);
        }
        rivals.push(champion.following(Plan {
            is_half_barred: true,
            ..barred.clone()
        }));
    }
    rivals.push(champion.following(barred.clone()));
    let mut answers = repeated_moves(breaker);
    answers.retain(|answer| {
        !plan
            .moves()
            .any(|own| own.covers(answer) || answer.covers(own))
    });
    for answer in answers.into_iter().take(MAX_ANSWERS) {
        rivals.push(champion.following(Plan {
            barred: barred.barred.clone(),
            ..Plan::always([answer])
        }));
    }
    prove_against(breaker, plan, &Agent::RANDOM, rivals)
}

/// Whether `plan` is more than good sense and, where `base` makes its other choices, beats `rivals`,
/// `greedy`, and each of the script's strategies that does not follow it.
pub fn prove_against(
    breaker: &mut Breaker,
    plan: &Plan,
    base: &Agent,
    mut rivals: Vec<Agent>,
) -> Result<Option<Diagnosis>> {
    if takes_the_highest(breaker, plan) {
        return Ok(None);
    }
    let follower = base.following(plan.clone());
    let mut closest: Option<(Estimate, Option<Record>)> = None;
    let mut beats = |breaker: &mut Breaker<'_>, rival: &Agent| -> Result<bool> {
        let (is_beaten, duel) = breaker.prove([&follower, rival], breaker.winning_share())?;
        let share = duel.share(Z_95);
        if is_beaten
            && closest
                .as_ref()
                .is_none_or(|(least, _)| share.value < least.value)
        {
            closest = Some((share, duel.witness_of_win()));
        }
        Ok(is_beaten)
    };
    // The first is the likeliest to refute it, and the surveys of the rest are dear.
    let one_ply = breaker.one_ply.clone();
    if !beats(breaker, &rivals.remove(0))?
        || !is_a_real_choice(breaker, plan)?
        || !beats(breaker, &one_ply)?
    {
        return Ok(None);
    }
    for strategy in breaker.written.clone() {
        let survey = Survey::of(breaker.contest, &strategy, presets::GLANCE)?;
        if survey.adherence(plan).rate < FOLLOWING_RATE {
            rivals.push(strategy);
        }
    }
    for rival in &rivals {
        if !beats(breaker, rival)? {
            return Ok(None);
        }
    }
    let Some((share, witness)) = closest else {
        return Ok(None);
    };
    let summary = format!(
        "\"{}\" wins {} against the best play that was found not to follow it",
        breaker.words(plan),
        share.in_per_cent()
    );
    let kind = (Code::DominantStrategy, "one strategy beats all");
    let hint = "make that move weaker or dearer, or give the other players an answer to it";
    Ok(Some(breaker.diagnosis(kind, &summary, hint, plan, witness)))
}

/// To do something rather than nothing is no plan. A plan names one move among several, or else
/// passes up points.
fn is_a_real_choice(breaker: &Breaker, plan: &Plan) -> Result<bool> {
    let at_random = breaker.random.adherence(plan);
    let names_its_options = plan.moves().all(|own| own.object != Object::Any);
    if names_its_options && at_random.alternatives >= 1.5 {
        return Ok(true);
    }
    let greedy = Survey::of(breaker.contest, &breaker.one_ply, presets::GLANCE)?;
    Ok(greedy.adherence(plan).rate < at_random.rate / 2.0)
}

/// Whether it only takes the highest number, or the cards with the most of something. That is good
/// sense, though `greedy` may not see it where the score is counted at the end.
fn takes_the_highest(breaker: &Breaker, plan: &Plan) -> bool {
    let game = breaker.game();
    let is_wanted = |own: &&Move| plan.moves().any(|wanted| wanted == *own);
    let offered = breaker.random.moves.keys().filter(|own| {
        own.object != Object::Any && plan.moves().any(|wanted| wanted.verb == own.verb)
    });
    let (wanted, others): (Vec<&Move>, Vec<&Move>) = offered.partition(is_wanted);
    let is_highest = |column: &str| {
        let number = |own: &&Move| match own.object {
            Object::Number(bits) => Some(f64::from_bits(bits)),
            Object::Row((component, row)) => {
                let fields = &game.components[component].listed_rows()[row].fields;
                fields.get(column).and_then(Field::number)
            }
            _ => None,
        };
        let theirs: Vec<f64> = others.iter().filter_map(number).collect();
        let is_above = |own: f64| {
            theirs.iter().all(|other| own >= *other) && theirs.iter().any(|other| own > *other)
        };
        !wanted.is_empty()
            && 2 * theirs.len() >= others.len()
            && wanted.iter().all(|own| number(own).is_some_and(is_above))
    };
    let columns = game
        .components
        .iter()
        .flat_map(|own| own.field_names.iter());
    columns.map(String::as_str).chain([""]).any(is_highest)
}
