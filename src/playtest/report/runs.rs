//! One trial: the answers, then the figures for each number of players.

use super::answers::{answers, usual_share};
use super::{Block, Chart, Plot, counts_of};
use crate::playtest::census::TokenNeed;
use crate::playtest::figures::{Estimate, percent, tenths, thousands};
use crate::playtest::study::{Run, Trial};
use crate::playtest::tally::Tally;
use crate::playtest::verdict::are_alike;

const KINDS_SHOWN: usize = 8;

pub fn blocks(trial: &Trial) -> Vec<Block> {
    let section = |run| {
        [
            Block::Heading(counts_of([run])),
            Block::Charts(charts(run)),
            Block::Figures(figures(run)),
        ]
    };
    std::iter::once(Block::Answers(answers(&trial.runs)))
        .chain(trial.runs.iter().flat_map(section))
        .collect()
}

fn seat_shares(run: &Run) -> Vec<(String, Estimate)> {
    let name = |seat: usize| match are_alike(&run.bots) {
        true => run.seats[seat].clone(),
        false => format!("{} ({})", run.seats[seat], run.bots[seat]),
    };
    run.tally
        .wins
        .iter()
        .enumerate()
        .map(|(seat, wins)| (name(seat), run.tally.share(*wins)))
        .collect()
}

fn figures(run: &Run) -> Vec<(String, String)> {
    let tally = &run.tally;
    let mut rows = vec![("Games".to_owned(), thousands(tally.games))];
    rows.extend(
        seat_shares(run)
            .into_iter()
            .map(|(seat, share)| (format!("{seat} wins"), share.in_per_cent())),
    );
    let mut shares = vec![("Draws", tally.draws), ("Unfinished", tally.unfinished)];
    if tally.lost > 0 {
        shares.splice(..0, [("Won", tally.won()), ("Lost by all", tally.lost)]);
    }
    shares.extend(
        (tally.has_multi_step_turns && tally.deadlocked > 0)
            .then_some(("Deadlocked", tally.deadlocked)),
    );
    if run.tally.detects_stranding {
        shares.extend([
            ("Someone stranded", tally.stranded),
            ("Deadlocked", tally.deadlocked),
        ]);
    }
    rows.extend(
        shares
            .into_iter()
            .map(|(name, count)| (name.into(), tally.share(count).in_per_cent())),
    );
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
    rows.push(("Actions".into(), mix(tally)));
    let need = |token: &TokenNeed| {
        (
            format!("`{}` at once", token.name),
            format!("at most {} of {}", token.needed, token.printed),
        )
    };
    rows.extend(
        run.tokens
            .iter()
            .filter(|token| token.printed > 1)
            .map(need),
    );
    if let Some(skill) = &run.skill {
        rows.push((format!("{} wins", skill.bot), skill.wins().in_per_cent()));
        let in_seat = |((wins, games), seat): (&(u64, u64), _)| {
            (
                format!("… as {seat}"),
                Estimate::share(*wins, *games).in_per_cent(),
            )
        };
        rows.extend(skill.seats.iter().zip(&run.seats).map(in_seat));
    }
    rows
}

fn mix(tally: &Tally) -> String {
    let mut kinds: Vec<(&str, u64)> = tally
        .kinds
        .iter()
        .map(|(kind, count)| (kind.as_str(), *count))
        .collect();
    kinds.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    kinds.truncate(KINDS_SHOWN);
    let rest = tally.steps - kinds.iter().map(|(_, count)| count).sum::<u64>();
    kinds.extend((rest > 0).then_some(("others", rest)));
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
    std::iter::once(Chart {
        caption,
        plot: Plot::Shares(seat_shares(run), vec![even]),
    })
    .chain(lengths)
    .collect()
}
