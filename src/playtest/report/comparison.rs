//! The combinations of `--vary`, side by side.

use super::{Block, Chart, Plot, no_best, runs};
use crate::playtest::figures::{Estimate, Z_95, percent, tenths};
use crate::playtest::minutes::{assumptions, written};
use crate::playtest::study::{Comparison, Study, Trial};
use crate::playtest::tally::Tally;
use crate::playtest::vary::{differences, lines};
use crate::playtest::verdict::Flaw;
use crate::rules::join_with_and;

const MAX_SHOWN: usize = 20;

pub fn blocks(study: &Study, comparison: &Comparison) -> Vec<Block> {
    let ranked: Vec<&Trial> = comparison
        .ranking
        .iter()
        .map(|index| &study.trials[*index])
        .collect();
    let best = ranked[0];
    let shown = &ranked[..ranked.len().min(MAX_SHOWN)];
    let mut blocks = vec![
        Block::Paragraph(summary(&ranked, comparison)),
        Block::Heading("Ranking".into()),
    ];
    let entry = |(place, trial): (usize, &&Trial)| {
        let against_best = match differences(trial, best) {
            _ if place == 0 => String::new(),
            none if none.is_empty() => " Only noise tells it from the best.".into(),
            some => format!(" Beside the best, it {}.", join_with_and(some)),
        };
        (
            format!("{}. {}", place + 1, name(trial)),
            format!("It {}.{against_best}", standing(trial)),
        )
    };
    blocks.push(Block::Answers(
        shown.iter().enumerate().map(entry).collect(),
    ));
    if ranked.len() > shown.len() {
        blocks.push(Block::Paragraph(format!(
            "{} more rank lower; --json has them all.",
            ranked.len() - shown.len()
        )));
    }
    blocks.push(Block::Heading("Side by side".into()));
    blocks.extend(side_by_side(shown, &names(shown), "Rank"));
    if comparison.again.is_none() {
        blocks.push(Block::Paragraph(assumptions(&best.runs[0].run.targets)));
    }
    blocks.push(Block::Heading(
        "The best, to paste into the game file".into(),
    ));
    blocks.push(Block::Paragraph(super::how_to_paste(
        &comparison.variant_block,
    )));
    blocks.push(Block::Code(comparison.variant_block.clone()));
    if let Some(again) = &comparison.again {
        blocks.push(Block::Heading(format!(
            "The best, measured again from seed {}",
            again.seed
        )));
        blocks.extend(runs::blocks(again));
    }
    blocks
}

/// The combinations in the order played, where some key changes no game.
pub fn unranked(study: &Study) -> Vec<Block> {
    let shown: Vec<&Trial> = study.trials.iter().take(MAX_SHOWN).collect();
    let names = names(&shown);
    let entry = |(number, trial): (usize, &&Trial)| {
        (
            format!("{number}. {}", name(trial)),
            format!("It {}.", standing(trial)),
        )
    };
    let mut blocks = vec![
        no_best(&study.unread_keys),
        Block::Heading("Side by side, in the order played".into()),
        Block::Answers((1..).zip(&shown).map(entry).collect()),
    ];
    blocks.extend(side_by_side(&shown, &names, "Number"));
    if study.trials.len() > shown.len() {
        let more = study.trials.len() - shown.len();
        blocks.push(Block::Paragraph(format!(
            "--json has these and {more} more."
        )));
    }
    blocks.push(Block::Heading("Number 1 in full".into()));
    blocks.extend(runs::blocks(shown[0]));
    blocks
}

/// The charts and the table, which number the trials under the heading `first_column`.
pub fn side_by_side(trials: &[&Trial], names: &[String], first_column: &str) -> [Block; 2] {
    let numbered: Vec<String> = (1..)
        .zip(names)
        .map(|(number, name)| format!("{number}. {name}"))
        .collect();
    let on_one_line = numbered
        .iter()
        .map(|name| name.replace('\n', ", "))
        .collect();
    let labels: Vec<String> = numbered
        .iter()
        .map(|name| name.replace("\nrules.", "\n").replacen(". rules.", ". ", 1))
        .collect();
    [
        Block::Charts(charts(trials, &labels)),
        Block::Table(table(trials, first_column), on_one_line),
    ]
}

/// For each trial, its settings, one to a line.
fn names(trials: &[&Trial]) -> Vec<String> {
    trials
        .iter()
        .map(|trial| lines(&trial.settings).join("\n"))
        .collect()
}

fn name(trial: &Trial) -> String {
    lines(&trial.settings).join(", ")
}

fn summary(ranked: &[&Trial], comparison: &Comparison) -> String {
    let mut words = format!(
        "The best of {} is {}. It {}.",
        ranked.len(),
        name(ranked[0]),
        standing(ranked[0])
    );
    match &comparison.again {
        Some(again) if standing(again) == standing(ranked[0]) => {
            words += " Fresh games say the same."
        }
        Some(again) => words += &format!(" In fresh games it {}.", standing(again)),
        None => {}
    }
    let alike = (1..ranked.len()).filter(|place| differences(ranked[*place], ranked[0]).is_empty());
    match alike.map(|place| place + 1).collect::<Vec<_>>()[..] {
        [] => words,
        [place] => format!("{words} Only noise tells it from number {place}."),
        ref places if places.len() <= 6 => format!(
            "{words} Only noise tells it from numbers {}.",
            join_with_and(places)
        ),
        ref places => format!("{words} Only noise tells it from {} others.", places.len()),
    }
}

/// What follows "it".
pub fn standing(trial: &Trial) -> String {
    let concerns = || trial.plain_runs().flat_map(|run| &run.concerns);
    let flaws = Flaw::distinct(concerns());
    match concerns().next() {
        None => "meets every target".into(),
        Some(_) if flaws.is_empty() => "misses no target by more than noise".into(),
        Some(_) => join_with_and(flaws.into_iter().map(Flaw::in_brief)),
    }
}

fn has_win_rate(trials: &[&Trial]) -> bool {
    trials
        .iter()
        .flat_map(|trial| trial.plain_runs())
        .any(|run| run.tally.lost > 0 || run.targets.win_rate.is_some())
}

fn table(ranked: &[&Trial], first_column: &str) -> Vec<Vec<String>> {
    let strands = ranked[0].runs[0].run.tally.detects_stranding;
    let mut heads = vec![
        first_column,
        "Players",
        "Finish",
        "Seat gap",
        "Rounds",
        "Minutes",
    ];
    let shows_wins = has_win_rate(ranked);
    if strands {
        heads.push("Stranded");
    }
    if shows_wins {
        heads.push("Won");
    }
    let has_sides = ranked[0].runs[0].run.tally.side_gap().is_some();
    if has_sides {
        heads.push("Side gap");
    }
    let mut rows = vec![heads.into_iter().map(String::from).collect()];
    for (place, trial) in ranked.iter().enumerate() {
        for tally in trial.plain_runs().map(|run| &run.tally) {
            let rounds = tally
                .median_rounds()
                .map_or("–".into(), |rounds| tenths(rounds.value));
            let finish = percent(tally.share(tally.finished()).value);
            let gap = percent(tally.seat_gap().value);
            let mut row = vec![
                (place + 1).to_string(),
                tally.players().to_string(),
                finish,
                gap,
                rounds,
                written(tally.durations.quantile(50)),
            ];
            if strands {
                row.push(percent(tally.share(tally.stranded).value));
            }
            if shows_wins {
                row.push(percent(tally.share(tally.won()).value));
            }
            if has_sides {
                row.push(
                    tally
                        .side_gap()
                        .map_or("–".into(), |gap| percent(gap.value)),
                );
            }
            rows.push(row);
        }
    }
    rows
}

/// A labelled bar for each trial, at the number of players where `measure` is highest.
fn highest_of_each(
    ranked: &[&Trial],
    labels: &[String],
    measure: fn(&Tally) -> Option<Estimate>,
) -> Vec<(String, Estimate)> {
    let mut bars = Vec::new();
    for (trial, label) in ranked.iter().zip(labels) {
        let measured = trial
            .plain_runs()
            .filter_map(|run| Some((run, measure(&run.tally)?)));
        let Some((run, highest)) = measured
            .rev()
            .max_by(|a, b| a.1.value.total_cmp(&b.1.value))
        else {
            continue;
        };
        let mut label = label.clone();
        if trial.runs.len() > 1 {
            label += &format!(" ({})", run.player_count());
        }
        bars.push((label, highest));
    }
    bars
}

fn charts(ranked: &[&Trial], labels: &[String]) -> Vec<Chart> {
    let bars = |measure| highest_of_each(ranked, labels, measure);
    let at_worst = if ranked[0].runs.len() > 1 {
        ", at their highest."
    } else {
        "."
    };
    let chart = |what: &str, plot| {
        let has_target =
            matches!(&plot, Plot::Shares(_, marks) | Plot::Amounts(_, marks) if !marks.is_empty());
        Chart {
            caption: format!(
                "{what}{at_worst}{}",
                if has_target {
                    " Dashes mark the target."
                } else {
                    ""
                }
            ),
            plot,
        }
    };
    let targets = &ranked[0].runs[0].run.targets;
    let range = |range: Option<[f64; 2]>| range.map_or(Vec::new(), Vec::from);
    let unfinished = bars(|tally| Some(tally.estimate(|own| own.unfinished, Z_95)));
    let mut charts = vec![
        chart(
            "Unfinished games",
            Plot::Shares(unfinished, vec![1.0 - targets.finish_rate]),
        ),
        chart(
            "Gaps between the seats' wins",
            Plot::Shares(bars(|tally| Some(tally.seat_gap())), vec![targets.seat_gap]),
        ),
        chart(
            "Rounds of the median game",
            Plot::Amounts(bars(Tally::median_rounds), range(targets.rounds)),
        ),
        chart(
            "Estimated minutes of the median game",
            Plot::Amounts(
                bars(|tally| tally.durations.median()),
                range(targets.minutes),
            ),
        ),
    ];
    if ranked[0].runs[0].run.tally.detects_stranding {
        let stranded = bars(|tally| Some(tally.estimate(|own| own.stranded, Z_95)));
        charts.push(chart(
            "Games with a stranded player",
            Plot::Shares(stranded, Vec::new()),
        ));
    }
    let side_gaps = bars(Tally::side_gap);
    if !side_gaps.is_empty() {
        charts.push(chart(
            "Gaps between the sides' wins",
            Plot::Shares(side_gaps, vec![targets.side_gap]),
        ));
    }
    if has_win_rate(ranked) {
        let won = bars(|tally| Some(tally.estimate(Tally::won, Z_95)));
        charts.push(chart(
            "Games won",
            Plot::Shares(won, range(targets.win_rate)),
        ));
    }
    charts
}
