//! An assessment as `--json` gives it, less the findings, which are as for `check`.

use serde_json::{Value, json};

use super::Report;
use crate::balance::assessment::{Measurement, Trial};
use crate::balance::cards::Card;
use crate::balance::lead::{Lead, STAGES};
use crate::balance::strategies::Matrix;
use crate::playtest::league::Bout;
use crate::playtest::report::{interval, minutes_json, rounded, sides_json};
use crate::playtest::{Estimate, settings_json};

pub fn json(report: &Report) -> Value {
    let assessment = &report.assessment;
    let runs = assessment.trials.iter().flat_map(|trial| {
        trial
            .runs
            .iter()
            .map(move |measured| run_json(trial, measured))
    });
    let mut object = json!({
        "seed": assessment.seed,
        "stopped": assessment.was_stopped,
        "words_played": report.passed_over.unplayed_words.is_none(),
        "runs": runs.collect::<Vec<_>>(),
    });
    if !report.unread_keys.is_empty() {
        object["best"] = Value::Null;
    }
    if let (Some(tuning), Some(trial)) = (&assessment.tuning, assessment.trials.first()) {
        object["best"] = json!({
            "settings": settings_json(&trial.settings),
            "meets_targets": trial.meets_targets() && !assessment.was_stopped,
            "variant": tuning.variant_block,
            "settings_tried": tuning.settings_tried,
            "games": tuning.games,
        });
    }
    if assessment.trials.iter().any(|trial| !trial.knows_pieces) {
        object["note"] =
            "cards and strategies are measured only for a table script, and this one has `apply`"
                .into();
    }
    object
}

fn run_json(trial: &Trial, measured: &Measurement) -> Value {
    let piece = |card: &Card| {
        let (component, row) = card.row;
        let component = &trial.game.components[component];
        let effect = &card.effect;
        json!({
            "component": component.name,
            "name": component.row_name(row),
            "offered": rounded(card.offered),
            "chosen": rounded(card.chosen),
            "pick_rate": rounded(card.pick_rate),
            "effect": effect.as_ref().map(|effect| rounded(effect.change.value)),
            "interval": effect.as_ref().map(|effect| interval(effect.change)),
            "when": effect.as_ref().map(|effect| effect.way.word()),
            "of_all_copies": effect.as_ref().is_some_and(|effect| effect.is_of_all_copies),
        })
    };
    let concerns = measured.run.concerns.iter();
    let missed_targets: Vec<_> = concerns.map(|concern| concern.flaw.target()).collect();
    let skill = measured.skill.as_ref().map(|skill| {
        json!({
            "bot": skill.bot.to_string(),
            "wins": rounded(skill.wins.value),
            "interval": interval(skill.wins),
            "random_wins": skill.random_wins.map(|wins| rounded(wins.value)),
            "scores": skill.scores.map(|scores| scores.map(|score| rounded(score.value))),
        })
    });
    let strength = &measured.strength;
    let bouts = strength.bouts.iter().chain(&strength.members);
    let attempt = trial.attempt.as_ref();
    let plans = attempt
        .filter(|attempt| attempt.players == measured.run.bots.len())
        .map(|attempt| {
            json!({
                "tried": attempt.plans,
                "games": attempt.games,
                "best": attempt.nearest.as_ref().map(Bout::to_json),
                "is_followed": strength.plan.is_some(),
            })
        });
    json!({
        "settings": settings_json(&trial.settings),
        "players": measured.run.bots.len(),
        "bots": measured.run.bots.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "games": measured.games,
        "minutes": minutes_json(&measured.run),
        "pieces": measured.cards.iter().map(piece).collect::<Vec<_>>(),
        "strategies": measured.matrix.as_ref().map(matrix_json),
        "lead": measured.lead.as_ref().map(lead_json),
        "skill": skill,
        "league": bouts.map(Bout::to_json).collect::<Vec<_>>(),
        "bots_are_weak": strength.weakness.is_some(),
        "plans": plans,
        "sides": sides_json(&measured.run),
        "missed_targets": missed_targets,
    })
}

fn matrix_json(matrix: &Matrix) -> Value {
    let cells = |cell: fn(Estimate) -> Value| -> Vec<Value> {
        matrix
            .wins
            .iter()
            .map(|row| row.iter().copied().map(cell).collect())
            .collect()
    };
    json!({
        "names": matrix.bots.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "wins": cells(|share| json!(rounded(share.value))),
        "intervals": cells(|share| json!(interval(share))),
    })
}

fn lead_json(lead: &Lead) -> Value {
    let value = |wins: Option<Estimate>| wins.map(|wins| rounded(wins.value));
    json!({
        "changes": rounded(lead.changes().value),
        "halfway_leader_wins": value(lead.halfway_leader_wins()),
        "interval": lead.halfway_leader_wins().map(interval),
        "course": (1..STAGES).map(|stage| value(lead.leader_wins(stage))).collect::<Vec<_>>(),
    })
}
