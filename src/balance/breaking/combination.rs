//! Looks for a set of cards that wins for whoever goes for it, though no part of it does.
//!
//! The sets to try are mined from the surveys: those that the winners of the shortest games have in
//! common, and those whose holders nearly always win. Pairs that their words link are tried first.

use std::collections::BTreeMap;

use super::links::linked_pairs;
use super::survey::Survey;
use super::{Breaker, Depth};
use crate::balance::findings::Diagnosis;
use crate::diag::{Code, Result};
use crate::playtest::{Agent, Estimate, Move, Plan, RowId, Want, Z_95};

const MAX_SET: usize = 4;
/// Only a seat's first so many different picks are looked at.
const MAX_PICKS: usize = 32;
/// So many sets of each size are kept, and grown.
const BEAM: usize = 4;
/// Of the winners who have a set, this share must have a card for it to join the set.
const MIN_SUPPORT: f64 = 0.7;
/// A win comes far too early if its game is among the shortest tenth, and at most this share of the
/// usual length.
const EARLY: f64 = 0.8;
/// Many sets are compared, so their rates of winning are taken at this many standard errors below.
const MINING_Z: f64 = 2.5;
/// For a set that is worth more with each copy, each card is also taken up to so many times.
const MANY_COPIES: u32 = 4;
const SCREENING_GAMES: u64 = 16;
/// A set must surely win this share against a player who does without it.
const MIN_SHARE: f64 = 0.75;
/// And this against one who takes a card of it away.
const MIN_SHARE_IF_BLOCKED: f64 = 0.6;

/// The cards that one seat picked in one game, as indexes of the moves, in rising order.
struct Holding {
    picks: Vec<usize>,
    has_won: bool,
    turns: u32,
}

/// Tries the likeliest of the pairs that their sentences link.
pub fn search_linked(breaker: &mut Breaker, depth: Depth) -> Result<Option<Diagnosis>> {
    let most = match depth {
        Depth::Glaring => 2,
        Depth::Thorough => 8,
    };
    // A card is got by the move that is most often on offer for it, such as `buy`.
    let move_for = |row: RowId| {
        let moves = breaker.random.moves.iter();
        let own = moves.filter(|(own, _)| own.row() == Some(row));
        Some(own.max_by_key(|(_, record)| record.offered)?.0.clone())
    };
    let uses = breaker.contest.series.ruleset.phrase_uses();
    let sets: Vec<[Move; 2]> = linked_pairs(breaker.game(), &uses)
        .into_iter()
        .filter_map(|[first, second]| Some([move_for(first)?, move_for(second)?]))
        .take(most)
        .collect();
    // Often one card feeds the other, so that a few of the first are wanted, and all of the second.
    let few = Some(MANY_COPIES);
    for set in sets {
        for limits in [[few, few], [few, None], [None, few]] {
            if breaker.contest.watch.is_stopped() {
                return Ok(None);
            }
            let wants = [0, 1].map(|index| Want {
                what: set[index].clone(),
                limit: limits[index],
            });
            if let Some(diagnosis) = examine(breaker, &wants)? {
                return Ok(Some(diagnosis));
            }
        }
    }
    Ok(None)
}

pub fn search(breaker: &mut Breaker) -> Result<Option<Diagnosis>> {
    let mut sets = Vec::new();
    for set in candidates(&breaker.random, &breaker.strong) {
        if !sets.contains(&set) {
            sets.push(set);
        }
    }
    for limit in [1, MANY_COPIES] {
        for (index, set) in sets.iter().enumerate() {
            let is_first = index == 0 && limit == 1;
            if breaker.budget.is_spent() && !is_first || breaker.contest.watch.is_stopped() {
                return Ok(None);
            }
            let wants = Plan::up_to(set.clone(), Some(limit)).wants;
            if let Some(diagnosis) = examine(breaker, &wants)? {
                return Ok(Some(diagnosis));
            }
        }
    }
    Ok(None)
}

/// The likeliest first.
fn candidates(random: &Survey, strong: &Survey) -> Vec<Vec<Move>> {
    let cards = random.moves.keys().chain(strong.moves.keys());
    let mut moves: Vec<&Move> = cards.filter(|own| own.row().is_some()).collect();
    moves.sort_unstable();
    moves.dedup();
    let at_random = holdings(random, &moves);
    let among_strong = holdings(strong, &moves);

    let mut lengths: Vec<u32> = at_random.iter().map(|holding| holding.turns).collect();
    lengths.sort_unstable();
    let length_at = |share: usize| lengths.get(lengths.len() / share).copied().unwrap_or(0);
    let early = length_at(10).min((EARLY * f64::from(length_at(2))) as u32);
    let winners = |holdings: &'_ [Holding], turns: u32| -> Vec<Vec<usize>> {
        let winning = holdings
            .iter()
            .filter(|one| one.has_won && one.turns <= turns);
        winning.map(|one| one.picks.clone()).collect()
    };
    let mut sets = Vec::from_iter(common_set(winners(&at_random, early)));
    let mut winning = winning_sets(&at_random).into_iter();
    sets.extend(winning.next());
    sets.extend(common_set(winners(&among_strong, u32::MAX)));
    sets.extend(winning);
    let moves_of = |set: Vec<usize>| set.into_iter().map(|at| moves[at].clone()).collect();
    sets.into_iter().map(moves_of).collect()
}

fn holdings(survey: &Survey, moves: &[&Move]) -> Vec<Holding> {
    let mut holdings = Vec::new();
    for log in &survey.logs {
        let winners = log.end.winners();
        for seat in 0..survey.players {
            let mut picks = Vec::new();
            for decision in log.decisions.iter().filter(|one| one.seat == seat) {
                if let Ok(at) = moves.binary_search(&&decision.chosen)
                    && picks.len() < MAX_PICKS
                    && !picks.contains(&at)
                {
                    picks.push(at);
                }
            }
            picks.sort_unstable();
            holdings.push(Holding {
                picks,
                has_won: winners.contains(&seat),
                turns: log.turns,
            });
        }
    }
    holdings
}

/// The commonest card of these winners, and those that most of its holders have too.
fn common_set(mut winners: Vec<Vec<usize>>) -> Option<Vec<usize>> {
    let mut set = Vec::new();
    while set.len() < MAX_SET && winners.len() > 1 {
        let mut counts = BTreeMap::<usize, usize>::new();
        for pick in winners.iter().flatten().filter(|pick| !set.contains(*pick)) {
            *counts.entry(*pick).or_default() += 1;
        }
        let Some((pick, count)) = counts.into_iter().max_by_key(|(_, count)| *count) else {
            break;
        };
        if !set.is_empty() && (count as f64) < MIN_SUPPORT * winners.len() as f64 {
            break;
        }
        set.push(pick);
        winners.retain(|picks| picks.contains(&pick));
    }
    set.sort_unstable();
    (set.len() > 1).then_some(set)
}

/// A beam search for the sets whose holders surely win most often, the best first.
fn winning_sets(holdings: &[Holding]) -> Vec<Vec<usize>> {
    let mut singles: Vec<usize> = holdings.iter().flat_map(|one| one.picks.clone()).collect();
    singles.sort_unstable();
    singles.dedup();
    let mut beam: Vec<Vec<usize>> = singles.into_iter().map(|pick| vec![pick]).collect();
    let mut found = Vec::new();
    for _ in 2..=MAX_SET {
        let mut grown = Vec::new();
        for set in &beam {
            // For each other card: the holders of the set who have it too, and those that won.
            let mut counts = BTreeMap::<usize, [u64; 2]>::new();
            let has_set = |one: &&Holding| set.iter().all(|pick| one.picks.contains(pick));
            for holding in holdings.iter().filter(has_set) {
                for pick in holding.picks.iter().filter(|pick| !set.contains(pick)) {
                    let [holders, wins] = counts.entry(*pick).or_default();
                    *holders += 1;
                    *wins += u64::from(holding.has_won);
                }
            }
            for (pick, [holders, wins]) in counts {
                let mut larger = [&set[..], &[pick]].concat();
                larger.sort_unstable();
                grown.push((Estimate::share_within(wins, holders, MINING_Z).low, larger));
            }
        }
        grown.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
        grown.dedup_by(|a, b| a.1 == b.1);
        // A set of three may show in none of its pairs but faintly, so more are grown than tried.
        beam = grown
            .iter()
            .take(BEAM * BEAM)
            .map(|(_, set)| set.clone())
            .collect();
        found.extend(grown.into_iter().take(BEAM));
    }
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().map(|(_, set)| set).collect()
}

/// The strongest bot, going for `set`, and never for `barred`.
fn going_for(breaker: &Breaker, set: &[Want], barred: &[Want]) -> (Plan, Agent) {
    let plan = Plan {
        wants: set.to_vec(),
        is_set: true,
        ..never(barred)
    };
    (plan.clone(), breaker.champion.following(plan))
}

fn never(set: &[Want]) -> Plan {
    Plan::never(set.iter().map(|want| want.what.clone()))
}

fn without(set: &[Want], index: usize) -> Vec<Want> {
    [&set[..index], &set[index + 1..]].concat()
}

fn examine(breaker: &mut Breaker, set: &[Want]) -> Result<Option<Diagnosis>> {
    // Playing a card and then using it is no combination.
    if set.iter().all(|want| want.what.row() == set[0].what.row()) {
        return Ok(None);
    }
    let (plan, seeker) = going_for(breaker, set, &[]);
    let (_, abstainer) = going_for(breaker, &[], set);
    breaker.count_plan(&plan);
    let screened = breaker.screen([&seeker, &abstainer], SCREENING_GAMES)?;
    if screened.share(Z_95).value < MIN_SHARE - 0.1 {
        return Ok(None);
    }
    // Where a part does nearly as well, it is that part which wins, or each card by itself.
    let mut parts = Vec::new();
    for index in 0..set.len() {
        let part = without(set, index);
        let (_, partial) = going_for(breaker, &part, &set[index..=index]);
        let screened = breaker.screen([&partial, &abstainer], SCREENING_GAMES)?;
        if screened.share(Z_95).value > MIN_SHARE + 0.1 {
            return match part.len() {
                1 => Ok(None),
                _ => examine(breaker, &part),
            };
        }
        parts.push(partial);
    }
    let (wins, duel) = breaker.prove([&seeker, &abstainer], MIN_SHARE)?;
    if !wins {
        return Ok(None);
    }
    let share = duel.share(Z_95);
    // Each part must surely gain less than half of what the whole does.
    for partial in &parts {
        let least = 1.0 - (0.5 + share.value) / 2.0;
        if !breaker.prove([&abstainer, partial], least)?.0 {
            return Ok(None);
        }
    }
    if is_the_aim_or_has_an_answer(breaker, set, [&seeker, &abstainer])? {
        return Ok(None);
    }
    let summary = format!(
        "whoever goes for {} wins {} against a player who does not, though no part of that wins \
         by itself",
        breaker.words(&plan),
        share.in_per_cent()
    );
    let kind = (Code::WinningCombination, "a combination wins the game");
    let hint = "weaken what these do together, or make one of them dearer or scarcer";
    let witness = duel.witness_of_win();
    Ok(Some(
        breaker.diagnosis(kind, &summary, hint, &plan, witness),
    ))
}

/// A set is no fault if the game cannot be won without it, or if a rival can stop it.
fn is_the_aim_or_has_an_answer(
    breaker: &mut Breaker,
    set: &[Want],
    [seeker, abstainer]: [&Agent; 2],
) -> Result<bool> {
    // Good players might always draw.
    let careless = Agent::RANDOM.following(never(set));
    let without_it = breaker.screen([abstainer, &careless], 2 * SCREENING_GAMES)?;
    if without_it.decided().high < 0.25 {
        return Ok(true);
    }
    for index in 0..set.len() {
        let one_copy = Want {
            limit: Some(1),
            ..set[index].clone()
        };
        let (_, blocker) = going_for(breaker, &[one_copy], &without(set, index));
        if !breaker.prove([seeker, &blocker], MIN_SHARE_IF_BLOCKED)?.0 {
            return Ok(true);
        }
    }
    let is_beaten = breaker.prove([breaker.champion, seeker], MIN_SHARE_IF_BLOCKED)?;
    Ok(is_beaten.0)
}
