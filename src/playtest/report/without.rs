//! `--without`: the game as printed, beside the game without some of its sentences.

use super::answers::answers;
use super::comparison::{side_by_side, standing};
use super::{Block, runs};
use crate::playtest::experiment::Run;
use crate::playtest::figures::tenths;
use crate::playtest::minutes::{assumptions, written};
use crate::playtest::study::{Study, Trial};
use crate::playtest::vary::differences;
use crate::rules::join_with_and;

const AS_PRINTED: &str = "as printed";

/// `name` is that of the second trial, such as `without "swap hands"`.
pub fn blocks(study: &Study, name: &str) -> Vec<Block> {
    let [printed, without] = &study.trials[..] else {
        let note =
            format!("Only the game {AS_PRINTED} was played, so there is nothing to compare.");
        let mut blocks = vec![Block::Paragraph(note)];
        blocks.extend(runs::blocks(&study.trials[0]));
        return blocks;
    };
    let names = [AS_PRINTED, name].map(capitalised);
    if study.comparison.is_none() {
        let note = format!(
            "{}, the game is the same {AS_PRINTED}, since the bots do not play those words. So \
             these games cannot tell what people would make of the change.",
            names[1]
        );
        let mut blocks = vec![Block::Paragraph(note)];
        blocks.extend(runs::blocks(printed));
        return blocks;
    }

    let mut blocks = vec![
        Block::Paragraph(verdict(printed, without, &names[1])),
        Block::Heading("Minutes of a typical game".into()),
        Block::Grid(minutes(printed, without, name)),
        Block::Paragraph(assumptions(&printed.runs[0].run.targets)),
        Block::Heading("Side by side".into()),
    ];
    let sides = [printed, without];
    let standings = (1..).zip(sides).zip(&names).map(|((number, trial), name)| {
        (
            format!("{number}. {name}"),
            format!("It {}.", standing(trial)),
        )
    });
    blocks.push(Block::Answers(standings.collect()));
    blocks.extend(side_by_side(&sides, &names, "Game"));
    for (trial, name) in sides.into_iter().zip(names) {
        blocks.extend([Block::Heading(name), Block::Answers(answers(trial))]);
    }
    blocks
}

fn capitalised(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}

fn verdict(printed: &Trial, without: &Trial, name: &str) -> String {
    match differences(without, printed) {
        none if none.is_empty() => format!(
            "{name}, the game differs from the game {AS_PRINTED} by no more than noise, as far as \
             these games tell."
        ),
        some => format!(
            "{name}, the game {} than {AS_PRINTED}. That is more than noise.",
            join_with_and(some)
        ),
    }
}

/// The median of each side for each number of players, and what to make of their difference.
fn minutes(printed: &Trial, without: &Trial, name: &str) -> Vec<Vec<String>> {
    let heads = ["Players", AS_PRINTED, name, "On average"];
    let mut rows = vec![heads.map(String::from).to_vec()];
    for (before, after) in printed.plain_runs().zip(without.plain_runs()) {
        rows.push(vec![
            before.tally.players().to_string(),
            written(before.tally.durations.quantile(50)),
            written(after.tally.durations.quantile(50)),
            change_of_mean(before, after),
        ]);
    }
    rows
}

fn change_of_mean(before: &Run, after: &Run) -> String {
    let means = [before, after].map(|run| run.tally.durations.mean());
    let [Some(before), Some(after)] = means else {
        return "–".into();
    };
    let change = tenths((after.value - before.value).abs());
    if after.is_above(before) {
        format!("{change} longer")
    } else if before.is_above(after) {
        format!("{change} shorter")
    } else {
        "only noise".into()
    }
}
