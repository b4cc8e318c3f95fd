//! A designer's questions, answered in plain words. Those that found something come first.

use super::{effect_words, name};
use crate::balance::assessment::{Measurement, Trial};
use crate::balance::cards::Card;
use crate::balance::effect::Effect;
use crate::balance::findings::Diagnosis;
use crate::balance::strategies::Matrix;
use crate::diag::{Code, counted};
use crate::playtest::{
    Estimate, Flaw, join_with_and, percent, player_counts, report, tenths, thousands,
};

const MAX_NAMED: usize = 6;

/// A question, its answer, and whether that tells of a fault.
type Answer = (&'static str, String, bool);

pub fn all(trial: &Trial) -> Vec<(String, String)> {
    let mut answers: Vec<Answer> = cards(trial);
    answers.extend(
        [strategies(trial), lead(trial)]
            .into_iter()
            .chain(stalling(trial))
            .chain(skill(trial))
            .chain(strength(trial))
            .chain(sides(trial))
            .chain(other_targets(trial))
            .chain(minutes(trial)),
    );
    answers.sort_by_key(|(.., is_fault)| !is_fault);
    answers
        .into_iter()
        .map(|(question, answer, _)| (question.into(), answer))
        .collect()
}

fn effects(trial: &Trial) -> impl Iterator<Item = (&Measurement, &Card, &Effect)> {
    trial.runs.iter().flat_map(|measured| {
        measured
            .cards
            .iter()
            .filter_map(move |card| Some((measured, card, card.effect.as_ref()?)))
    })
}

/// ", with 3 players", where there are several numbers.
fn with_players(trial: &Trial, measured: &Measurement) -> String {
    if trial.runs.len() > 1 {
        format!(", with {}", measured.run.player_count())
    } else {
        String::new()
    }
}

fn cards(trial: &Trial) -> Vec<Answer> {
    if effects(trial).next().is_none() {
        let why = if trial.knows_pieces {
            "No card could be measured: none is dealt from a shuffled pile or chosen often enough."
        } else {
            "No card can be measured, since a script with an `apply` function does not say where \
             the cards lie. It gets the lead and the skill. As a table script, with zones, it \
             would get cards and strategies too."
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
    let advice: Vec<String> = trial
        .diagnoses
        .iter()
        .filter(|diagnosis| {
            matches!(
                diagnosis.finding.code,
                Code::OverpoweredCard | Code::DeadCard
            )
        })
        .take(MAX_NAMED)
        .map(|Diagnosis { finding, summary }| format!("{}: {summary}.", finding.pieces[0]))
        .collect();
    if !advice.is_empty() {
        answers.push(("What should they cost?", advice.join(" "), true));
    }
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
    let mut all: Vec<_> = effects(trial).collect();
    all.sort_by(|a, b| (sign * b.2.change.value).total_cmp(&(sign * a.2.change.value)));
    let past = |end: usize| -> Vec<_> {
        let mut seen = std::collections::HashSet::new();
        all.iter()
            .filter(|(_, card, _)| !card.is_excused(&trial.game))
            .filter(|(_, card, effect)| ends(effect)[end] > gap && seen.insert(card.row))
            .collect()
    };
    let told = |(measured, card, effect): &(&Measurement, &Card, &Effect)| {
        format!(
            "{}, at {}{}",
            name(&trial.game, card.row),
            effect_words(effect),
            with_players(trial, measured)
        )
    };
    let mut runs = trial.runs.iter();
    if sign < 0.0 && runs.any(|measured| measured.strength.weakness.is_some()) {
        let why = "These bots are too weak to tell, since they may not know how to use a card.";
        return (question, why.into(), false);
    }
    let sure = past(0);
    let possible = past(1);
    if !sure.is_empty() {
        let more = if sure.len() > MAX_NAMED {
            format!("; and {} more", sure.len() - MAX_NAMED)
        } else {
            String::new()
        };
        let named: Vec<String> = sure.into_iter().take(MAX_NAMED).map(told).collect();
        return (question, format!("{}{more}.", named.join("; ")), true);
    }
    let is_measured = |card: &&Card| all.iter().any(|(_, own, _)| own.row == card.row);
    let unmeasured = trial.runs[0]
        .cards
        .iter()
        .filter(|card| !is_measured(card))
        .count();
    let verdict = match possible.len() {
        0 if unmeasured > 0 => format!(
            "None of those measured, which leaves out {}.",
            counted(unmeasured, "card")
        ),
        0 => "None.".into(),
        count => format!(
            "None for sure, though these games cannot settle it for {}.",
            counted(count, "card")
        ),
    };
    let excuse = if trial.game.playtest.meant.contains(all[0].1.row) {
        ", which is meant"
    } else if all[0].1.is_goal && sign > 0.0 {
        ". That is no fault: it is the dearest that players can buy, and they all do"
    } else {
        ""
    };
    (
        question,
        format!("{verdict} The {superlative} is {}{excuse}.", told(&all[0])),
        false,
    )
}

fn summary_of(trial: &Trial, code: Code) -> Option<&str> {
    let mut diagnoses = trial.diagnoses.iter();
    let found = diagnoses.find(|found| found.finding.code == code)?;
    Some(&found.summary)
}

fn strategies(trial: &Trial) -> Answer {
    let question = "Does one strategy beat all?";
    let codes = [Code::WinningCombination, Code::DominantStrategy];
    if let Some(summary) = codes.into_iter().find_map(|code| summary_of(trial, code)) {
        return (question, format!("Yes: {summary}."), true);
    }
    let with_rivals = trial.runs.iter().find(|measured| measured.has_rivals);
    let measured = with_rivals.unwrap_or(&trial.runs[0]);
    let Some(matrix) = &measured.matrix else {
        let why = if trial.knows_pieces {
            "the run was stopped"
        } else {
            "only a table script has strategies"
        };
        return (question, format!("Not measured, since {why}."), false);
    };
    if !measured.has_rivals {
        let answer = "The players have no rivals, so no strategy beats another.";
        return (question, answer.into(), false);
    }
    let mut sentences = Vec::new();
    match &trial.attempt {
        Some(attempt) => {
            sentences.push(format!(
                "None was found, nor a winning combination, among {} in {} games of {}. A longer \
                 plan could still exist.",
                counted(attempt.plans, "short plan"),
                thousands(attempt.games),
                player_counts(&[attempt.players]),
            ));
            let nearest = attempt.nearest.iter();
            sentences.extend(nearest.map(|bout| format!("At best, {}.", bout.in_words())));
        }
        None if measured.run.tally.steps == measured.run.tally.forced => {
            sentences.push("There is none, since no game had a choice to make.".into());
        }
        None => sentences.push("No plans were tried for this game.".into()),
    }
    if matrix.bots.len() > 1 {
        let verdict = best_written(matrix, trial.game.playtest.card_gap);
        sentences.push(format!("{verdict}{}.", with_players(trial, measured)));
    }
    (question, sentences.join(" "), false)
}

/// How the written strategy with the best worst case (the maximin) does in that case.
fn best_written(matrix: &Matrix, gap: f64) -> String {
    let written = matrix.bots.len() - 1;
    let nemesis = |own: usize| {
        let wins = &matrix.wins[own];
        let others = (0..=written).filter(|other| *other != own);
        others
            .min_by(|a, b| wins[*a].value.total_cmp(&wins[*b].value))
            .unwrap_or(own)
    };
    let worst_case = |own: usize| matrix.wins[own][nemesis(own)];
    let best = (0..written)
        .max_by(|a, b| worst_case(*a).value.total_cmp(&worst_case(*b).value))
        .unwrap_or(0);
    let may_dominate = written > 1 && 2.0 * worst_case(best).high - 1.0 > gap;
    let doubt = if may_dominate {
        ", and these games cannot settle whether it beats all"
    } else {
        ""
    };
    format!(
        "The best written strategy, `{}`, wins {} against `{}`{doubt}",
        matrix.bots[best],
        worst_case(best).in_per_cent(),
        matrix.bots[nemesis(best)]
    )
}

fn stalling(trial: &Trial) -> Option<Answer> {
    let summary = summary_of(trial, Code::LongGame)?;
    Some(("Can it be stalled?", format!("Yes: {summary}."), true))
}

fn strength(trial: &Trial) -> Option<Answer> {
    let is_told = |measured: &&Measurement| {
        !measured.strength.bouts.is_empty() || measured.strength.members.is_some()
    };
    let told = || trial.runs.iter().filter(is_told);
    let weak = told().find(|measured| measured.strength.weakness.is_some());
    let with_rivals = told().find(|measured| measured.has_rivals);
    let measured = weak.or(with_rivals).or(told().next())?;
    let strength = &measured.strength;
    let question = "How strong are the bots?";
    let with_players = with_players(trial, measured);
    if let Some(bout) = &strength.weakness {
        let answer = format!(
            "Weak: {}{with_players}. So nothing is said to be dead, or to run away. Name no bots, \
             and the strongest will play.",
            bout.in_words()
        );
        return Some((question, answer, true));
    }
    let mut bots = measured.run.bots.clone();
    bots.dedup();
    let bots = join_with_and(bots.iter().map(|bot| format!("`{bot}`")));
    let plan = strength.plan.as_ref();
    let plan = plan.map_or_else(String::new, |plan| format!(", with the plan {plan}"));
    let mut sentences = vec![format!(
        "These games were played by {bots}{plan}{with_players}."
    )];
    if !strength.bouts.is_empty() {
        let bouts = join_with_and(strength.bouts.iter().map(|bout| bout.in_words()));
        sentences.push(format!("In the league, {bouts}."));
    }
    if let Some(bout) = &strength.members {
        sentences.push(format!(
            "`learnt` is two bots that were trained apart: {}. The intervals include how they \
             differ.",
            bout.in_words()
        ));
    }
    sentences.push("People may find better play.".into());
    Some((question, sentences.join(" "), false))
}

fn lead(trial: &Trial) -> Answer {
    let question = "Does the leader run away?";
    let leads = trial
        .runs
        .iter()
        .filter_map(|measured| Some((measured, measured.lead.as_ref()?.halfway_leader_wins()?)));
    let Some((measured, wins)) = leads.max_by(|a, b| a.1.low.total_cmp(&b.1.low)) else {
        let why = if trial.runs.iter().any(|measured| measured.has_rivals) {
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
        _ if measured.strength.weakness.is_some() => "These bots are too weak to tell.",
        wins if wins.low > allowed => "Yes.",
        wins if wins.high > allowed => "These games cannot settle it.",
        // Under half of a fair share, as where the lowest score wins.
        wins if wins.high < 0.5 / measured.run.bots.len() as f64 => {
            "These games cannot tell, since the highest `score` seldom wins."
        }
        _ => "No.",
    };
    let changes = measured
        .lead
        .as_ref()
        .map(|lead| lead.changes())
        .unwrap_or_default();
    let [changes, low, high] = [changes.value, changes.low, changes.high].map(tenths);
    let answer = format!(
        "{verdict} The leader at half time wins {} of games{}, where {} is allowed. The lead changes {changes} times \
         a game ({low} to {high}).",
        wins.in_per_cent(),
        with_players(trial, measured),
        percent(allowed)
    );
    (
        question,
        answer,
        summary_of(trial, Code::RunawayLeader).is_some(),
    )
}

fn skill(trial: &Trial) -> Option<Answer> {
    let question = "Is it skill or luck?";
    let with_rivals = trial.runs.iter().find(|measured| measured.has_rivals);
    let measured = with_rivals.unwrap_or(&trial.runs[0]);
    let skill = measured.skill.as_ref()?;
    if let Some([own, random]) = skill.scores {
        let verdict = if own.is_above(random) {
            "Skill counts"
        } else {
            "Luck, as far as these games show"
        };
        let [own, random] = [own, random].map(|score| {
            let [value, low, high] = [score.value, score.low, score.high].map(tenths);
            format!("{value} ({low} to {high})")
        });
        let answer = format!(
            "{verdict}: `{}` scores {own}, and `random` {random}{}.",
            skill.bot,
            with_players(trial, measured)
        );
        return Some((question, answer, false));
    }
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
        with_players(trial, measured)
    );
    Some((question, answer, false))
}

fn minutes(trial: &Trial) -> Option<Answer> {
    let runs: Vec<_> = trial.runs.iter().map(|measured| &measured.run).collect();
    Some((
        "How many minutes does it take?",
        report::minutes(&runs)?,
        false,
    ))
}

fn sides(trial: &Trial) -> Option<Answer> {
    let runs: Vec<_> = trial.runs.iter().map(|measured| &measured.run).collect();
    let mut concerns = runs.iter().flat_map(|run| &run.concerns);
    let is_uneven = concerns.any(|concern| concern.flaw == Flaw::SideGap && concern.is_sure);
    Some(("Are the sides even?", report::sides(&runs)?, is_uneven))
}

fn other_targets(trial: &Trial) -> Option<Answer> {
    let misses = trial.runs.iter().flat_map(|measured| {
        measured
            .run
            .concerns
            .iter()
            .map(move |concern| (measured, concern))
    });
    let mut misses: Vec<_> = misses.collect();
    misses.retain(|(_, concern)| concern.flaw != Flaw::SideGap);
    misses.sort_by_key(|(_, concern)| (concern.flaw, !concern.is_sure));
    misses.dedup_by_key(|(_, concern)| concern.flaw);
    let is_sure = misses.iter().any(|(_, concern)| concern.is_sure);
    let clauses = misses
        .iter()
        .map(|(measured, concern)| format!("{}{}", concern.clause, with_players(trial, measured)));
    let answer = format!(
        "{}: {}.",
        if is_sure { "No" } else { "Perhaps not" },
        join_with_and(clauses)
    );
    (!misses.is_empty()).then_some(("Does it meet the other targets?", answer, is_sure))
}
