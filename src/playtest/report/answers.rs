//! The designer's questions, answered in plain words over all numbers of players.

use super::counts_of;
use crate::playtest::experiment::Run;
use crate::playtest::figures::{percent, tenths};
use crate::playtest::minutes::assumptions;
use crate::playtest::study::{Simulation, Trial};
use crate::playtest::verdict::{Concern, Flaw, are_alike, extremes};
use crate::rules::join_with_and;

/// Each question that applies to the game, with its answer.
pub fn answers(trial: &Trial) -> Vec<(String, String)> {
    let runs: &[&Run] = &trial.plain_runs().collect::<Vec<_>>();
    let answers = [
        ("Does it end?", Some(ending(runs))),
        ("How hard is it?", difficulty(runs)),
        ("What does it score?", score(runs)),
        ("How long is it?", length(runs)),
        ("How many minutes is that?", minutes(runs)),
        ("Is it fair?", fairness(runs)),
        ("Are the sides even?", sides(runs)),
        ("Can everyone still win?", stranding(runs)),
        ("Can it get stuck?", deadlock(runs)),
        ("Is there a choice?", Some(choice(runs))),
        ("How strong are the bots?", strength(&trial.runs)),
        ("Does skill matter?", skill(&trial.runs)),
        ("How many tokens does it need?", tokens(&trial.runs)),
    ];
    let usual = answers
        .into_iter()
        .filter_map(|(question, answer)| Some((question.into(), answer?)));
    own_questions(runs).into_iter().chain(usual).collect()
}

/// `[playtest.questions]`, for the fewest players and the most. The JSON has them all.
fn own_questions(runs: &[&Run]) -> Vec<(String, String)> {
    let mut answered: Vec<&Run> = runs.to_vec();
    answered.retain(|run| !run.tally.answers.is_empty());
    if answered.len() > 2 {
        answered.drain(1..answered.len() - 1);
    }
    let Some(first) = answered.first() else {
        return Vec::new();
    };
    let answer = |index: usize| {
        let sentence = |run: &&Run| {
            let answer = run.tally.answers[index].in_words();
            format!("With {}: {answer}.", counts_of([*run]))
        };
        answered.iter().map(sentence).collect::<Vec<_>>().join(" ")
    };
    let questions = first.tally.answers.iter().enumerate();
    questions
        .map(|(index, asked)| (asked.question.clone(), answer(index)))
        .collect()
}

/// The worst case of a flaw, with every number of players that has it. A sure miss hides the
/// doubtful ones.
fn miss(runs: &[&Run], flaw: Flaw) -> Option<(bool, String)> {
    let all = || {
        runs.iter().flat_map(|&run| {
            run.concerns
                .iter()
                .filter(|c| c.flaw == flaw)
                .map(move |c| (run, c))
        })
    };
    let is_sure = all().any(|(_, concern)| concern.is_sure);
    let cases: Vec<(&Run, &Concern)> = all()
        .filter(|(_, concern)| concern.is_sure == is_sure)
        .collect();
    let (run, worst) = cases
        .iter()
        .max_by(|a, b| a.1.distance.total_cmp(&b.1.distance))?;
    let mut words = format!("With {}, {}.", counts_of([*run]), worst.clause);
    if cases.len() > 1 {
        let others = cases
            .iter()
            .map(|case| case.0)
            .filter(|other| !std::ptr::eq(*other, *run));
        words += &format!(" The same goes for {}, if less so.", counts_of(others));
    }
    if !is_sure {
        words += " That may be noise: play more games to tell.";
    }
    Some((is_sure, words))
}

/// A sentence such as "Too long. …" for each end of a target's range that some run misses.
fn range_misses(runs: &[&Run], ends: [(Flaw, &str); 2]) -> Vec<String> {
    let mut sentences = Vec::new();
    for (flaw, adjective) in ends {
        if let Some((is_sure, words)) = miss(runs, flaw) {
            let degree = if is_sure { "Too" } else { "Perhaps too" };
            sentences.push(format!("{degree} {adjective}. {words}"));
        }
    }
    sentences
}

fn highest<'a>(runs: &[&'a Run], measure: impl Fn(&Run) -> f64) -> &'a Run {
    runs.iter()
        .max_by(|a, b| measure(a).total_cmp(&measure(b)))
        .expect("a trial has a run")
}

/// "4", or "4 to 9".
fn span(values: impl Iterator<Item = f64>, written: fn(f64) -> String) -> Option<String> {
    let values: Vec<f64> = values.collect();
    let [low, high] =
        [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).map(written));
    if low == high {
        low
    } else {
        Some(format!("{} to {}", low?, high?))
    }
}

fn ending(runs: &[&Run]) -> String {
    let worst = &highest(runs, |run| run.tally.share(run.tally.unfinished).value).tally;
    match miss(runs, Flaw::Unfinished) {
        Some((true, words)) => format!("Not often enough. {words}"),
        Some((false, words)) => format!("Perhaps not often enough. {words}"),
        None if worst.unfinished == 0 => "Yes, every game finished.".into(),
        None => format!(
            "Often enough: at least {} of games finish.",
            percent(worst.share(worst.finished()).value)
        ),
    }
}

fn difficulty(runs: &[&Run]) -> Option<String> {
    if !runs
        .iter()
        .any(|run| run.tally.lost > 0 || run.targets.win_rate.is_some())
    {
        return None;
    }
    let won = span(
        runs.iter()
            .map(|run| run.tally.share(run.tally.won()).value),
        percent,
    )?;
    let misses = range_misses(runs, [(Flaw::TooHard, "hard"), (Flaw::TooEasy, "easy")]);
    if !misses.is_empty() {
        return Some(misses.join(" "));
    }
    let wanted = if runs[0].targets.win_rate.is_some() {
        ", as you want"
    } else {
        ""
    };
    Some(format!("The bots win {won} of games{wanted}."))
}

/// For a game that is played for a score, and that nobody loses.
fn score(runs: &[&Run]) -> Option<String> {
    let mean = |run: &&Run| {
        let scores = run.tally.mean_scores()?;
        let is_for_a_score = run.tally.wins.iter().all(|wins| *wins == run.tally.games);
        (is_for_a_score && scores[0] != 0.0).then_some(scores[0])
    };
    let scores = span(runs.iter().filter_map(mean), tenths)?;
    let counts = counts_of(runs.iter().copied().filter(|run| mean(run).is_some()));
    Some(format!(
        "With {counts}, nobody loses, and the bots score {scores} on average."
    ))
}

fn strength(simulations: &[Simulation]) -> Option<String> {
    let Simulation { run, bouts, .. } = simulations.iter().find(|one| !one.bouts.is_empty())?;
    Some(format!(
        "With {}, {}. `{}` was the strongest, and played these games.",
        counts_of([run]),
        join_with_and(bouts.iter().map(|bout| bout.in_words())),
        run.bots[0]
    ))
}

fn deadlock(runs: &[&Run]) -> Option<String> {
    if !runs[0].tally.has_multi_step_turns {
        return None;
    }
    let (_, words) = miss(runs, Flaw::Deadlock)?;
    Some(format!(
        "Yes, in a position that nothing can change. {words} `check` has a game that shows it."
    ))
}

fn tokens(runs: &[Simulation]) -> Option<String> {
    let needs = runs[0].tokens.iter().map(|token| {
        // A larger table may have more kinds of token.
        let needed = runs
            .iter()
            .flat_map(|run| &run.tokens)
            .filter(|own| own.component == token.component && own.name == token.name)
            .map(|own| own.needed)
            .max()
            .unwrap_or_default();
        (needed, token)
    });
    let (spare, full): (Vec<_>, Vec<_>) =
        needs.partition(|(needed, token)| *needed < token.printed);
    let spare = spare
        .iter()
        .map(|(needed, token)| format!("{needed} of the {} `{}`", token.printed, token.name));
    match (spare.len(), full.len()) {
        (0, 0) => None,
        (0, _) => Some("All that are printed: some game needed every copy at once.".into()),
        (_, 0) => Some(format!(
            "No game needed more than {} at once.",
            join_with_and(spare)
        )),
        _ => Some(format!(
            "No game needed more than {} at once. The rest are all needed.",
            join_with_and(spare)
        )),
    }
}

fn length(runs: &[&Run]) -> Option<String> {
    let rounds = span(
        runs.iter()
            .filter_map(|run| Some(run.tally.median_rounds()?.value)),
        tenths,
    )?;
    let turns = span(
        runs.iter()
            .filter_map(|run| Some(run.tally.turns_quantile(50)? as f64)),
        tenths,
    )?;
    let long = runs
        .iter()
        .filter_map(|run| run.tally.turns_quantile(95))
        .max()?;
    let mut sentences = range_misses(runs, [(Flaw::TooLong, "long"), (Flaw::TooShort, "short")]);
    // A game that ends before everyone has had a turn, as bingo does, has no use for rounds.
    let has_rounds = |run: &&Run| run.tally.turns_quantile(95) >= Some(run.tally.players() as u64);
    let plural = |count: &str| if count == "1" { "" } else { "s" };
    let rounds = if runs.iter().any(has_rounds) {
        format!("{rounds} round{}, or ", plural(&rounds))
    } else {
        String::new()
    };
    sentences.push(format!(
        "A typical game takes {rounds}{turns} turn{}, and few go past {long} turn{}.",
        plural(&turns),
        plural(&long.to_string())
    ));
    Some(sentences.join(" "))
}

pub fn minutes(runs: &[&Run]) -> Option<String> {
    let at_rank = |rank| {
        runs.iter()
            .filter_map(move |run| run.tally.durations.quantile(rank))
    };
    let typical = span(at_rank(50), tenths)?;
    let long = tenths(at_rank(95).reduce(f64::max)?);
    let ends = [
        (Flaw::TooManyMinutes, "long"),
        (Flaw::TooFewMinutes, "short"),
    ];
    let mut sentences = range_misses(runs, ends);
    sentences.push(format!(
        "A typical game takes about {typical} minutes, and few go past {long}."
    ));
    sentences.push(assumptions(&runs[0].targets));
    Some(sentences.join(" "))
}

fn fairness(runs: &[&Run]) -> Option<String> {
    let widest = highest(runs, |run| run.tally.seat_gap().low);
    // Those who always win and lose together have no rivals.
    let is_together = |run: &Run| {
        run.tally.wins.iter().all(|wins| *wins == run.tally.won()) && run.tally.has_multi_step_turns
    };
    if widest.tally.players() == 1 || runs.iter().copied().all(is_together) {
        return None;
    }
    let shares = extremes(&widest.tally, &widest.seats);
    Some(match miss(runs, Flaw::SeatGap) {
        _ if !are_alike(&widest.bots) => {
            format!("The bots differ, so these games cannot tell. {shares}.")
        }
        Some((true, words)) => format!("No. {words}"),
        Some((false, words)) => format!("Perhaps not. {words}"),
        None if widest.tally.seat_gap().low == 0.0 => {
            "Yes, as far as these games tell: the seats differ only by noise.".into()
        }
        None => format!(
            "Fair enough, though the seat counts a little. With {}, {shares}.",
            counts_of([widest])
        ),
    })
}

pub fn sides(runs: &[&Run]) -> Option<String> {
    let least_gap = |run: &Run| run.tally.side_gap().map_or(-1.0, |gap| gap.low);
    let widest = highest(runs, least_gap);
    let shares = widest.tally.side_extremes()?;
    Some(match miss(runs, Flaw::SideGap) {
        Some((true, words)) => format!("No. {words}"),
        Some((false, words)) => format!("Perhaps not. {words}"),
        None if least_gap(widest) == 0.0 => {
            "Yes, as far as these games tell: the sides differ only by noise.".into()
        }
        None => format!(
            "Even enough, though the side counts a little. With {}, {shares}.",
            counts_of([widest])
        ),
    })
}

fn stranding(runs: &[&Run]) -> Option<String> {
    let worst = highest(runs, |run| run.tally.share(run.tally.deadlocked).value);
    let deadlock = match worst.tally.share(worst.tally.deadlocked).value {
        0.0 => String::new(),
        share => format!(
            " With {}, {} end in deadlock, with everyone stranded.",
            counts_of([worst]),
            percent(share)
        ),
    };
    runs[0]
        .tally
        .detects_stranding
        .then(|| match miss(runs, Flaw::Stranded) {
            Some((_, words)) => format!(
                "No: a player can be stranded, with too few cards ever to win. {words}{deadlock}"
            ),
            None => "Yes, nobody was ever left with too few cards to win.".into(),
        })
}

fn choice(runs: &[&Run]) -> String {
    let choices = span(
        runs.iter().map(|run| run.tally.per_step(run.tally.choices)),
        tenths,
    )
    .unwrap_or_default();
    let forced = span(
        runs.iter().map(|run| run.tally.per_step(run.tally.forced)),
        percent,
    )
    .unwrap_or_default();
    match &runs[0].tally {
        tally if tally.has_multi_step_turns && tally.steps == 0 => {
            "No, nobody is ever asked anything.".into()
        }
        tally
            if tally.has_multi_step_turns
                && runs.iter().all(|run| run.tally.forced == run.tally.steps) =>
        {
            "No, nobody ever has two actions to choose between.".into()
        }
        tally if tally.has_multi_step_turns => {
            format!("A choice offers {choices} actions on average, and {forced} offer only one.")
        }
        _ => format!(
            "A turn offers {choices} actions on average, and {forced} of turns offer only one."
        ),
    }
}

fn skill(simulations: &[Simulation]) -> Option<String> {
    let sentences = simulations
        .iter()
        .filter_map(|Simulation { run, skill, .. }| {
            let skill = skill.as_ref()?;
            let wins = skill.wins();
            let usual = usual_share(run);
            let verdict = match usual {
                _ if wins.low > usual => "yes",
                _ if wins.high < usual => "the other bots are the stronger",
                _ => "not that these games show",
            };
            let won = percent(wins.value);
            let usual = percent(usual);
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
