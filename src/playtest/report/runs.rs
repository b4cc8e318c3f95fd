//! One trial: the answers, then the figures for each number of players.

use super::answers::{answers, usual_share};
use super::{Block, Chart, Plot};

use crate::playtest::experiment::Run;
use crate::playtest::figures::{Estimate, Z_95, percent, tenths, thousands};
use crate::playtest::minutes::written;
use crate::playtest::study::{Simulation, Trial};
use crate::playtest::tally::Tally;
use crate::playtest::verdict::are_alike;

const KINDS_SHOWN: usize = 8;
/// Of more, as in a class, only the best and the worst are listed.
const SEATS_SHOWN: usize = 12;

pub fn blocks(trial: &Trial) -> Vec<Block> {
    let mut blocks = vec![Block::Answers(answers(trial))];
    for simulation in &trial.runs {
        blocks.push(Block::Heading(simulation.run.player_count()));
        blocks.push(Block::Charts(charts(&simulation.run)));
        blocks.push(Block::Figures(figures(simulation)));
    }
    blocks
}

fn seat_shares(run: &Run) -> Vec<(String, Estimate)> {
    let name = |seat: usize| {
        if are_alike(&run.bots) {
            run.seats[seat].clone()
        } else {
            format!("{} ({})", run.seats[seat], run.bots[seat])
        }
    };
    let share = |seat: usize| run.tally.estimate(|tally| tally.wins[seat], Z_95);
    (0..run.tally.players())
        .map(|seat| (name(seat), share(seat)))
        .collect()
}

fn side_shares(run: &Run) -> Vec<(String, Estimate)> {
    let sides = run.tally.sides.iter().enumerate();
    sides
        .filter(|(_, side)| side.games > 0)
        .map(|(index, side)| (side.name.clone(), run.tally.side_share(index)))
        .collect()
}

fn figures(simulation: &Simulation) -> Vec<(String, String)> {
    let run = &simulation.run;
    let tally = &run.tally;
    let mut rows = vec![("Games".to_owned(), thousands(tally.games))];
    let mut seats = seat_shares(run);
    if seats.len() > SEATS_SHOWN {
        let extremes = tally.best_and_worst().into_iter().zip(["best", "worst"]);
        let named = |(seat, rank): (usize, &str)| {
            (format!("{}, the {rank},", seats[seat].0), seats[seat].1)
        };
        seats = extremes.map(named).collect();
    }
    for (seat, share) in seats {
        rows.push((format!("{seat} wins"), share.in_per_cent()));
    }
    for (side, share) in side_shares(run) {
        rows.push((format!("Side {side} wins"), share.in_per_cent()));
    }
    let mut add_share = |name: &str, count: fn(&Tally) -> u64| {
        rows.push((name.into(), tally.estimate(count, Z_95).in_per_cent()));
    };
    if tally.lost > 0 {
        add_share("Won", Tally::won);
        add_share("Lost by all", |own| own.lost);
    }
    add_share("Draws", |own| own.draws);
    add_share("Unfinished", |own| own.unfinished);
    if tally.detects_stranding {
        add_share("Someone stranded", |own| own.stranded);
    }
    if tally.detects_stranding || tally.has_multi_step_turns && tally.deadlocked > 0 {
        add_share("Deadlocked", |own| own.deadlocked);
    }
    if let (Some(mean), Some(median), Some(long)) = (
        tally.mean_turns(),
        tally.turns_quantile(50),
        tally.turns_quantile(95),
    ) {
        for (name, turns) in [("Turns", 1.0), ("Rounds", tally.players() as f64)] {
            let [mean, median, long] =
                [mean.value, median as f64, long as f64].map(|length| tenths(length / turns));
            rows.push((
                name.into(),
                format!("mean {mean}, median {median}, 95% within {long}"),
            ));
        }
    }
    if let Some(mean) = tally.durations.mean() {
        let [median, long] = [50, 95].map(|rank| written(tally.durations.quantile(rank)));
        let figure = format!(
            "mean {}, median {median}, 95% within {long}",
            tenths(mean.value)
        );
        rows.push(("Minutes, estimated".into(), figure));
    }
    if let Some(scores) = tally
        .mean_scores()
        .filter(|scores| tally.has_multi_step_turns && scores.iter().any(|score| *score != 0.0))
    {
        rows.push((
            "Mean scores".into(),
            scores
                .into_iter()
                .map(tenths)
                .collect::<Vec<_>>()
                .join(", "),
        ));
    }
    let [choices, forced] = if tally.has_multi_step_turns {
        ["Actions a choice", "Forced choices"]
    } else {
        ["Choices a turn", "Forced turns"]
    };
    rows.push((choices.into(), tenths(tally.per_step(tally.choices))));
    rows.push((forced.into(), percent(tally.per_step(tally.forced))));
    rows.push(("Actions".into(), action_mix(tally)));
    for token in simulation.tokens.iter().filter(|token| token.printed > 1) {
        let need = format!("at most {} of {}", token.needed, token.printed);
        rows.push((format!("`{}` at once", token.name), need));
    }
    if let Some(skill) = &simulation.skill {
        rows.push((format!("{} wins", skill.bot), skill.wins().in_per_cent()));
        for ((wins, games), seat) in skill.seats.iter().zip(&run.seats) {
            rows.push((
                format!("… as {seat}"),
                Estimate::share(*wins, *games).in_per_cent(),
            ));
        }
    }
    rows
}

/// The commonest kinds of action, each with its share of the steps.
fn action_mix(tally: &Tally) -> String {
    let mut kinds: Vec<(&str, u64)> = tally
        .kinds
        .iter()
        .map(|(kind, count)| (kind.as_str(), *count))
        .collect();
    kinds.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    kinds.truncate(KINDS_SHOWN);
    let rest = tally.steps - kinds.iter().map(|(_, count)| count).sum::<u64>();
    if rest > 0 {
        kinds.push(("others", rest));
    }
    let shares: Vec<_> = kinds
        .iter()
        .map(|(kind, count)| format!("{kind} {}", percent(tally.per_step(*count))))
        .collect();
    if shares.is_empty() {
        "none".into()
    } else {
        shares.join(", ")
    }
}

fn charts(run: &Run) -> Vec<Chart> {
    let tally = &run.tally;
    let even = usual_share(run);
    let caption = "Wins by seat. The dashed line is an even share.".into();
    let lengths = tally.turns_quantile(50).map(|median| Chart {
        caption: "Finished games by their turns. The last bar holds all the longest.".into(),
        plot: Plot::Lengths(tally.lengths.clone(), median),
    });
    let sides = tally.side_gap().map(|_| Chart {
        caption: "Wins by side, of the games that it played. The sides go round the seats.".into(),
        plot: Plot::Shares(side_shares(run), Vec::new()),
    });
    std::iter::once(Chart {
        caption,
        plot: Plot::Shares(seat_shares(run), vec![even]),
    })
    .chain(sides)
    .chain(lengths)
    .collect()
}
