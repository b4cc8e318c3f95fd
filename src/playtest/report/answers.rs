//! The designer's questions, answered in plain words over all numbers of players.

use super::counts_of;
use crate::playtest::figures::{percent, tenths};
use crate::playtest::study::Run;
use crate::playtest::verdict::{Concern, Flaw, are_alike, extremes};

pub fn answers(runs: &[Run]) -> Vec<(String, String)> {
    let answers = [
        ("Does it end?", Some(ending(runs))),
        ("How long is it?", length(runs)),
        ("Is it fair?", fairness(runs)),
        ("Can everyone still win?", stranding(runs)),
        ("Is there a choice?", Some(choice(runs))),
        ("Does skill matter?", skill(runs)),
    ];
    answers.into_iter().filter_map(|(question, answer)| Some((question.into(), answer?))).collect()
}

/// The worst case of a flaw, with every number of players that has it. A sure miss hides the doubtful ones.
fn miss(runs: &[Run], flaw: Flaw) -> Option<(bool, String)> {
    let all = || runs.iter().flat_map(|run| run.concerns.iter().filter(|c| c.flaw == flaw).map(move |c| (run, c)));
    let is_sure = all().any(|(_, concern)| concern.is_sure);
    let cases: Vec<(&Run, &Concern)> = all().filter(|(_, concern)| concern.is_sure == is_sure).collect();
    let (run, worst) = cases.iter().max_by(|a, b| a.1.distance.total_cmp(&b.1.distance))?;
    let mut words = format!("With {}, {}.", counts_of([*run]), worst.clause);
    if cases.len() > 1 {
        let others = cases.iter().map(|case| case.0).filter(|other| !std::ptr::eq(*other, *run));
        words += &format!(" The same goes for {}, if less so.", counts_of(others));
    }
    Some((is_sure, if is_sure { words } else { words + " That may be noise: play more games to tell." }))
}

fn highest(runs: &[Run], measure: impl Fn(&Run) -> f64) -> &Run {
    runs.iter().max_by(|a, b| measure(a).total_cmp(&measure(b))).expect("a trial has a run")
}

/// "4", or "4 to 9".
fn span(values: impl Iterator<Item = f64>, written: fn(f64) -> String) -> Option<String> {
    let values: Vec<f64> = values.collect();
    let [low, high] = [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).map(written));
    if low == high { low } else { Some(format!("{} to {}", low?, high?)) }
}

fn ending(runs: &[Run]) -> String {
    let worst = &highest(runs, |run| run.tally.share(run.tally.unfinished).value).tally;
    match miss(runs, Flaw::Unfinished) {
        Some((true, words)) => format!("Not often enough. {words}"),
        Some((false, words)) => format!("Perhaps not often enough. {words}"),
        None if worst.unfinished == 0 => "Yes, every game finished.".into(),
        None => format!("Often enough: at least {} of games finish.", percent(worst.share(worst.finished()).value)),
    }
}

fn length(runs: &[Run]) -> Option<String> {
    let rounds = span(runs.iter().filter_map(|run| Some(run.tally.median_rounds()?.value)), tenths)?;
    let turns = span(runs.iter().filter_map(|run| Some(run.tally.turns_quantile(50)? as f64)), tenths)?;
    let long = runs.iter().filter_map(|run| run.tally.turns_quantile(95)).max()?;
    let misses = [(Flaw::TooLong, "long"), (Flaw::TooShort, "short")].into_iter().filter_map(|(flaw, word)| {
        miss(runs, flaw)
            .map(|(is_sure, words)| format!("{} {word}. {words} ", if is_sure { "Too" } else { "Perhaps too" }))
    });
    let misses: String = misses.collect();
    Some(format!("{misses}A typical game takes {rounds} rounds, or {turns} turns, and few go past {long} turns."))
}

fn fairness(runs: &[Run]) -> Option<String> {
    let widest = highest(runs, |run| run.tally.seat_gap().low);
    if widest.tally.players() == 1 {
        return None;
    }
    let shares = extremes(&widest.tally, &widest.seats);
    Some(match miss(runs, Flaw::SeatGap) {
        _ if !are_alike(&widest.bots) => format!("The bots differ, so these games cannot tell. {shares}."),
        Some((true, words)) => format!("No. {words}"),
        Some((false, words)) => format!("Perhaps not. {words}"),
        None if widest.tally.seat_gap().low == 0.0 => {
            "Yes, as far as these games tell: the seats differ only by noise.".into()
        }
        None => format!("Fair enough, though the seat counts a little. With {}, {shares}.", counts_of([widest])),
    })
}

fn stranding(runs: &[Run]) -> Option<String> {
    let worst = highest(runs, |run| run.tally.share(run.tally.deadlocked).value);
    let deadlock = match worst.tally.share(worst.tally.deadlocked).value {
        0.0 => String::new(),
        share => format!(" With {}, {} end in deadlock, with everyone stranded.", counts_of([worst]), percent(share)),
    };
    runs[0].tally.knows_stranded.then(|| match miss(runs, Flaw::Stranded) {
        Some((_, words)) => format!("No: a player can be stranded, with too few cards ever to win. {words}{deadlock}"),
        None => "Yes, nobody was ever left with too few cards to win.".into(),
    })
}

fn choice(runs: &[Run]) -> String {
    let choices = span(runs.iter().map(|run| run.tally.per_step(run.tally.choices)), tenths).unwrap_or_default();
    let forced = span(runs.iter().map(|run| run.tally.per_step(run.tally.forced)), percent).unwrap_or_default();
    format!("A turn offers {choices} actions on average, and {forced} of turns offer only one.")
}

fn skill(runs: &[Run]) -> Option<String> {
    let sentences = runs.iter().filter_map(|run| {
        let skill = run.skill.as_ref()?;
        let (wins, usual) = (skill.wins(), usual_share(run));
        let verdict = match usual {
            _ if wins.low > usual => "yes",
            _ if wins.high < usual => "the other bots are the stronger",
            _ => "not that these games show",
        };
        let (won, usual) = (percent(wins.value), percent(usual));
        Some(format!(
            "With {}, {verdict}: {} wins {won} of games, where a seat usually wins {usual}.",
            counts_of([run]),
            skill.bot
        ))
    });
    sentences.reduce(|all, sentence| format!("{all} {sentence}"))
}

/// What the average seat wins.
pub fn usual_share(run: &Run) -> f64 {
    run.tally.share(run.tally.wins.iter().sum()).value / run.tally.players() as f64
}
