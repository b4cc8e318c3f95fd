//! An assessment as `--json` gives it, less the findings, which are as for `check`.

use serde_json::{Value, json};

use super::Report;
use crate::balance::assessment::{Card, Measurement, Trial};
use crate::balance::lead::{Lead, STAGES};
use crate::balance::strategies::Matrix;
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
            "effect": effect.as_ref().map(|effect| rounded(effect.change.value)),
            "interval": effect.as_ref().map(|effect| interval(effect.change)),
            "when": effect.as_ref().map(|effect| effect.way.word()),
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
