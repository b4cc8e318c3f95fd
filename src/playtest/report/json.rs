//! A study as `--json` gives it.

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use crate::diag::Finding;
use crate::playtest::census::TokenNeed;
use crate::playtest::experiment::Run;
use crate::playtest::figures::{Estimate, Z_95};
use crate::playtest::league::Bout;
use crate::playtest::questions::Answers;
use crate::playtest::record::settings_json;
use crate::playtest::sides::SideTally;
use crate::playtest::study::{Simulation, Study, Trial};
use crate::playtest::tally::Tally;
use crate::playtest::vary::differences;

pub fn json(study: &Study) -> Value {
    let all_runs: Vec<Value> = study.trials.iter().flat_map(runs).collect();
    let findings = study.passed_over.findings.iter();
    let mut object = json!({
        "format": 1,
        "game": study.name,
        "seed": study.seed,
        "stopped": study.was_stopped,
        "findings": findings.map(Finding::to_json).collect::<Vec<_>>(),
        "words_played": study.passed_over.unplayed_words.is_none(),
        "runs": all_runs,
    });
    if study.is_varied {
        object["ranking"] = json!([]);
        object["best"] = Value::Null;
    }
    if let Some(comparison) = &study.comparison {
        let best = &study.trials[comparison.ranking[0]];
        let ranked = comparison.ranking.iter().map(|index| {
            let trial = &study.trials[*index];
            let like_best = differences(trial, best).is_empty();
            json!({"settings": settings_json(&trial.settings), "like_best": like_best})
        });
        object["ranking"] = ranked.collect();
        object["best"] = json!({
            "settings": settings_json(&best.settings),
            "variant": comparison.variant_block,
            "seed": comparison.again.as_ref().map(|again| again.seed),
            "runs": comparison.again.iter().flat_map(runs).collect::<Vec<_>>(),
        });
    }
    object
}

fn runs(trial: &Trial) -> impl Iterator<Item = Value> {
    trial.runs.iter().map(|run| run_json(trial, run))
}

fn run_json(trial: &Trial, simulation: &Simulation) -> Value {
    let run = &simulation.run;
    let tally = &run.tally;
    let mean = tally.mean_turns().map(|mean| mean.value);
    let quantiles = [50, 95].map(|rank| tally.turns_quantile(rank));
    let in_rounds = |turns: Option<f64>| turns.map(|turns| rounded(turns / tally.players() as f64));
    let [median_rounds, p95_rounds] =
        quantiles.map(|turns| in_rounds(turns.map(|turns| turns as f64)));
    let warnings: IndexSet<_> = run
        .concerns
        .iter()
        .filter(|c| c.is_sure)
        .map(|c| c.flaw.code().name())
        .collect();
    let scores: Option<Vec<f64>> = tally
        .mean_scores()
        .map(|scores| scores.into_iter().map(rounded).collect());
    let share = |count: &dyn Fn(&Tally) -> u64| interval(tally.estimate(count, Z_95));
    let win_intervals: Vec<_> = (0..tally.players())
        .map(|seat| share(&|tally| tally.wins[seat]))
        .collect();
    let actions: Map<_, _> = tally
        .kinds
        .iter()
        .map(|(kind, count)| (kind.clone(), json!(count)))
        .collect();
    let mut object = json!({
        "settings": settings_json(&trial.settings),
        "players": tally.players(),
        "bots": run.bots.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "games": tally.games,
        "wins": tally.wins,
        "won": tally.won(),
        "lost": tally.lost,
        "draws": tally.draws,
        "unfinished": tally.unfinished,
        "scores": scores,
        "turns": {"mean": mean.map(rounded), "median": quantiles[0], "p95": quantiles[1]},
        "rounds": {"mean": in_rounds(mean), "median": median_rounds, "p95": p95_rounds},
        "minutes": minutes_json(run),
        "intervals": {
            "wins": win_intervals,
            "won": share(&Tally::won),
            "draws": share(&|tally| tally.draws),
            "unfinished": share(&|tally| tally.unfinished),
            "seat_gap": interval(tally.seat_gap()),
        },
        "choices": rounded(tally.per_step(tally.choices)),
        "forced": rounded(tally.per_step(tally.forced)),
        "actions": actions,
        "warnings": Vec::from_iter(warnings),
    });
    if !tally.sides.is_empty() {
        object["sides"] = sides_json(run);
        object["intervals"]["side_gap"] = json!(tally.side_gap().map(interval));
    }
    if !tally.answers.is_empty() {
        object["answers"] = tally.answers.iter().map(Answers::to_json).collect();
    }
    if run.tally.detects_stranding {
        object["stranded"] = tally.stranded.into();
    }
    if tally.detects_stranding || tally.has_multi_step_turns {
        object["deadlocked"] = tally.deadlocked.into();
    }
    if tally.has_multi_step_turns {
        let token = |token: &TokenNeed| {
            json!({
                "component": token.component,
                "name": token.name,
                "needed": token.needed,
                "printed": token.printed,
            })
        };
        object["tokens"] = simulation.tokens.iter().map(token).collect();
    }
    if !simulation.bouts.is_empty() {
        object["league"] = simulation.bouts.iter().map(Bout::to_json).collect();
    }
    if let Some(skill) = &simulation.skill {
        let (wins, games): (Vec<u64>, Vec<u64>) = skill.seats.iter().copied().unzip();
        object["skill"] = json!({
            "bot": skill.bot.to_string(),
            "games": games,
            "wins": wins,
            "interval": interval(skill.wins()),
        });
    }
    object
}

pub fn sides_json(run: &Run) -> Value {
    let side = |(index, side): (usize, &SideTally)| {
        json!({
            "name": side.name,
            "games": side.games,
            "wins": side.wins,
            "interval": interval(run.tally.side_share(index)),
        })
    };
    run.tally.sides.iter().enumerate().map(side).collect()
}

/// The estimate, with what it assumes.
pub fn minutes_json(run: &Run) -> Value {
    let durations = &run.tally.durations;
    json!({
        "mean": durations.mean().map(|mean| rounded(mean.value)),
        "median": durations.quantile(50).map(rounded),
        "p95": durations.quantile(95).map(rounded),
        "seconds_per_turn": run.targets.seconds_per_turn,
        "seconds_per_choice": run.targets.seconds_per_choice,
    })
}

pub fn interval(estimate: Estimate) -> [f64; 2] {
    [estimate.low, estimate.high].map(rounded)
}

pub fn rounded(number: f64) -> f64 {
    (number * 1e6).round() / 1e6
}
