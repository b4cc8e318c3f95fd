//! A designer's questions, answered in plain words. Those that found something come first.

use super::name;
use crate::balance::assessment::{Card, Run, Trial};
use crate::balance::effect::Effect;
use crate::balance::findings::in_points;
use crate::diag::{Code, counted};
use crate::playtest::{Estimate, listed, percent, tenths};

const MOST_NAMED: usize = 6;

/// A question, its answer, and whether that tells of a fault.
type Answer = (&'static str, String, bool);

pub fn all(trial: &Trial) -> Vec<(String, String)> {
    let mut answers: Vec<Answer> = cards(trial);
    answers.extend(
        [strategies(trial), lead(trial)]
            .into_iter()
            .chain(skill(trial))
            .chain(other_targets(trial)),
    );
    answers.sort_by_key(|(.., is_fault)| !is_fault);
    answers
        .into_iter()
        .map(|(question, answer, _)| (question.into(), answer))
        .collect()
}

fn measured(trial: &Trial) -> impl Iterator<Item = (&Run, &Card, &Effect)> {
    trial.runs.iter().flat_map(|run| {
        run.cards
            .iter()
            .filter_map(move |card| Some((run, card, card.effect.as_ref()?)))
    })
}

/// ", with 3 players", where there are several numbers.
fn at(trial: &Trial, run: &Run) -> String {
    if trial.runs.len() > 1 {
        format!(", with {}", run.table())
    } else {
        String::new()
    }
}

fn cards(trial: &Trial) -> Vec<Answer> {
    if measured(trial).next().is_none() {
        let why = match trial.knows_pieces {
            true => {
                "No card could be measured: none is dealt from a shuffled pile or chosen often enough."
            }
            false => {
                "No card can be measured, since a script with an `apply` function does not say where the cards lie. \
                 It gets the lead and the skill. As a table script, with zones, it would get cards and strategies too."
            }
        };
        return vec![(
            "Which cards are too strong, or dead?",
            why.into(),
            !trial.knows_pieces,
        )];
    }
    let mut answers = vec![
        extremes(trial, "Which cards are too strong?", 1.0, "strongest"),
        extremes(trial, "Which cards are dead?", -1.0, "weakest"),
    ];
    let of_cards = trial
        .findings
        .iter()
        .filter(|finding| matches!(finding.code, Code::OverpoweredCard | Code::DeadCard));
    let advice = of_cards.take(MOST_NAMED).filter_map(|finding| {
        Some(format!(
            "{}: {}.",
            finding.pieces.first()?,
            finding.hint.as_ref()?.split(". Or else").next()?
        ))
    });
    let advice = advice.collect::<Vec<_>>().join(" ");
    answers.extend((!advice.is_empty()).then_some(("What should they cost?", advice, true)));
    answers
}

/// The cards at one end: `sign` is 1 for the strong ones.
fn extremes(trial: &Trial, question: &'static str, sign: f64, superlative: &str) -> Answer {
    let gap = trial.game.playtest.card_gap;
    let ends = |effect: &Effect| {
        let Estimate { low, high, .. } = effect.change;
        if sign > 0.0 {
            [low, high]
        } else {
            [-high, -low]
        }
    };
    let mut all: Vec<_> = measured(trial).collect();
    all.sort_by(|a, b| ends(b.2)[0].total_cmp(&ends(a.2)[0]));
    let past = |end: usize| -> Vec<_> {
        let mut seen = std::collections::HashSet::new();
        all.iter()
            .filter(|(_, card, effect)| ends(effect)[end] > gap && seen.insert(card.row))
            .collect()
    };
    let told = |(run, card, effect): &(&Run, &Card, &Effect)| {
        format!(
            "{}, at {} when {}{}",
            name(&trial.game, card.row),
            in_points(effect.change),
            effect.way.word(),
            at(trial, run)
        )
    };
    let sure = past(0);
    let possible = past(1);
    if !sure.is_empty() {
        let more = if sure.len() > MOST_NAMED {
            format!("; and {} more", sure.len() - MOST_NAMED)
        } else {
            String::new()
        };
        let named: Vec<String> = sure.into_iter().take(MOST_NAMED).map(told).collect();
        return (question, format!("{}{more}.", named.join("; ")), true);
    }
    let verdict = match possible.len() {
        0 => "None.".into(),
        count => format!(
            "None for sure, though these games cannot settle it for {}.",
            counted(count, "card")
        ),
    };
    (
        question,
        format!("{verdict} The {superlative} is {}.", told(&all[0])),
        false,
    )
}

fn found(trial: &Trial, code: Code) -> Option<String> {
    let finding = trial.findings.iter().find(|finding| finding.code == code)?;
    Some(format!("Yes:{}.", finding.message.split_once(':')?.1))
}

fn strategies(trial: &Trial) -> Answer {
    let question = "Does one strategy beat all?";
    if let Some(answer) = found(trial, Code::DominantStrategy) {
        return (question, answer, true);
    }
    let run = &trial.runs[0];
    let answer = match &run.matrix {
        None if trial.knows_pieces => "Not measured, since the run was stopped.".into(),
        None => "Not measured, since only a table script has strategies.".into(),
        Some(_) if !run.has_rivals => {
            "The players have no rivals, so no strategy beats another.".into()
        }
        Some(matrix) if matrix.bots.len() < 3 => {
            "To find out, a script needs two or more strategies, under `rules.bots`.".into()
        }
        Some(matrix) => {
            let written = matrix.bots.len() - 1;
            let worst = |own: usize| {
                let others = (0..=written).filter(|other| *other != own);
                others
                    .min_by(|a, b| {
                        matrix.wins[own][*a]
                            .value
                            .total_cmp(&matrix.wins[own][*b].value)
                    })
                    .unwrap_or(own)
            };
            let least = |own: &usize| matrix.wins[*own][worst(*own)];
            let best = (0..written)
                .max_by(|a, b| least(a).value.total_cmp(&least(b).value))
                .unwrap_or(0);
            let is_open = 2.0 * least(&best).high - 1.0 > trial.game.playtest.card_gap;
            format!(
                "{} The best written one, `{}`, wins {} against `{}`{}.",
                if is_open {
                    "These games cannot settle it."
                } else {
                    "No."
                },
                matrix.bots[best],
                least(&best).in_per_cent(),
                matrix.bots[worst(best)],
                at(trial, run)
            )
        }
    };
    (question, answer, false)
}

fn lead(trial: &Trial) -> Answer {
    let question = "Does the leader run away?";
    let leads = trial
        .runs
        .iter()
        .filter_map(|run| Some((run, run.lead.as_ref()?.halfway_leader_wins()?)));
    let Some((run, wins)) = leads.max_by(|a, b| a.1.low.total_cmp(&b.1.low)) else {
        let why = if trial.runs[0].has_rivals {
            "nobody leads by `score` at half time"
        } else {
            "there are no rivals"
        };
        return (
            question,
            format!("There is no lead to follow, since {why}."),
            false,
        );
    };
    let allowed = trial.game.playtest.runaway;
    let verdict = match wins {
        wins if wins.low > allowed => "Yes.",
        wins if wins.high > allowed => "These games cannot settle it.",
        _ => "No.",
    };
    let changes = run
        .lead
        .as_ref()
        .map(|lead| lead.changes())
        .unwrap_or_default();
    let [changes, low, high] = [changes.value, changes.low, changes.high].map(tenths);
    let answer = format!(
        "{verdict} The leader at half time wins {} of games{}, where {} is allowed. The lead changes {changes} times \
         a game ({low} to {high}).",
        wins.in_per_cent(),
        at(trial, run),
        percent(allowed)
    );
    (question, answer, wins.low > allowed)
}

fn skill(trial: &Trial) -> Option<Answer> {
    let run = &trial.runs[0];
    let skill = run.skill.as_ref()?;
    let (gain, against) = match skill.random_wins {
        Some(random) => (
            skill.wins.low - random.high,
            format!(", and `random` {}", random.in_per_cent()),
        ),
        None => (2.0 * skill.wins.low - 1.0, " against `random`".into()),
    };
    let verdict = match gain {
        ..=0.0 => "Luck, as far as these games show",
        ..0.2 => "Mostly luck",
        ..0.6 => "Both",
        _ => "Mostly skill",
    };
    let answer = format!(
        "{verdict}: `{}` wins {}{against}{}.",
        skill.bot,
        skill.wins.in_per_cent(),
        at(trial, run)
    );
    Some(("Is it skill or luck?", answer, false))
}

fn other_targets(trial: &Trial) -> Option<Answer> {
    let misses = trial
        .runs
        .iter()
        .flat_map(|run| run.concerns.iter().map(move |concern| (run, concern)));
    let mut misses: Vec<_> = misses.collect();
    misses.sort_by_key(|(_, concern)| (concern.flaw, !concern.is_sure));
    misses.dedup_by_key(|(_, concern)| concern.flaw);
    let is_sure = misses.iter().any(|(_, concern)| concern.is_sure);
    let clauses = misses
        .iter()
        .map(|(run, concern)| format!("{}{}", concern.clause, at(trial, run)));
    let answer = format!(
        "{}: {}.",
        if is_sure { "No" } else { "Perhaps not" },
        listed(clauses)
    );
    (!misses.is_empty()).then_some(("Does it meet the other targets?", answer, is_sure))
}
