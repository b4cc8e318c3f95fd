//! Judges a tally by `[playtest]`.
//!
//! A figure that misses its target is a concern, and a sure one if its whole interval misses. A
//! target that lies within the interval is unsettled.

use std::collections::BTreeSet;

use super::bots::Bot;
use super::figures::{Estimate, percent, tenths};
use super::tally::Tally;
use crate::diag::Code;
use crate::game::Playtest;

/// The ways in which play can miss its targets, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    Deadlock,
    Stranded,
    Unfinished,
    TooHard,
    TooEasy,
    TooLong,
    TooShort,
    TooManyMinutes,
    TooFewMinutes,
    SeatGap,
    SideGap,
}

impl Flaw {
    pub fn code(self) -> Code {
        match self {
            Flaw::Deadlock => Code::Deadlock,
            Flaw::Stranded => Code::StrandedPlayer,
            Flaw::Unfinished | Flaw::TooLong | Flaw::TooManyMinutes => Code::LongGame,
            Flaw::TooHard => Code::TooHard,
            Flaw::TooEasy => Code::TooEasy,
            Flaw::TooShort | Flaw::TooFewMinutes => Code::ShortGame,
            Flaw::SeatGap => Code::SeatAdvantage,
            Flaw::SideGap => Code::SideAdvantage,
        }
    }

    /// The key of `[playtest]` that it misses. The first two are flaws in any game.
    pub fn target(self) -> &'static str {
        match self {
            Flaw::Deadlock => "deadlock",
            Flaw::Stranded => "stranded",
            Flaw::Unfinished => "finish_rate",
            Flaw::TooHard | Flaw::TooEasy => "win_rate",
            Flaw::TooLong | Flaw::TooShort => "rounds",
            Flaw::TooManyMinutes | Flaw::TooFewMinutes => "minutes",
            Flaw::SeatGap => "seat_gap",
            Flaw::SideGap => "side_gap",
        }
    }

    /// Those that noise cannot explain, each once, the gravest first.
    pub fn distinct<'a>(concerns: impl Iterator<Item = &'a Concern>) -> Vec<Flaw> {
        let flaws: BTreeSet<Flaw> = concerns
            .filter(|concern| concern.is_sure)
            .map(|concern| concern.flaw)
            .collect();
        flaws.into_iter().collect()
    }

    /// What follows "the game".
    pub fn in_brief(self) -> &'static str {
        match self {
            Flaw::Deadlock => "deadlocks",
            Flaw::Stranded => "strands players",
            Flaw::Unfinished => "ends too seldom",
            Flaw::TooHard => "is too hard",
            Flaw::TooEasy => "is too easy",
            Flaw::TooLong => "is too long",
            Flaw::TooShort => "is too short",
            Flaw::TooManyMinutes => "takes too many minutes",
            Flaw::TooFewMinutes => "takes too few minutes",
            Flaw::SeatGap => "favours a seat",
            Flaw::SideGap => "favours a side",
        }
    }
}

/// A figure that misses its target.
#[derive(Clone, Debug)]
pub struct Concern {
    pub flaw: Flaw,
    /// Whether the whole interval misses, so that another seed would say the same.
    pub is_sure: bool,
    /// By how much, as a share of the games or of the wanted length.
    pub distance: f64,
    /// The figure beside its target, as a clause.
    pub clause: String,
}

/// A target for the length of the median game. Its key is also its unit.
struct LengthTarget {
    wanted: [f64; 2],
    median: Estimate,
    /// Those of a game that is too long, and too short.
    flaws: [Flaw; 2],
    /// What goes before a figure that is not counted, but estimated.
    hedge: &'static str,
}

/// Those that are set, if any game finished.
fn length_targets(tally: &Tally, targets: &Playtest, z: f64) -> Vec<LengthTarget> {
    let mut all = Vec::new();
    if let Some(wanted) = targets.rounds
        && let Some(median) = tally.median_rounds_within(z)
    {
        all.push(LengthTarget {
            wanted,
            median,
            flaws: [Flaw::TooLong, Flaw::TooShort],
            hedge: "",
        });
    }
    if let Some(wanted) = targets.minutes
        && let Some(median) = tally.median_minutes_within(z)
    {
        all.push(LengthTarget {
            wanted,
            median,
            flaws: [Flaw::TooManyMinutes, Flaw::TooFewMinutes],
            hedge: "an estimated ",
        });
    }
    all
}

/// `seats` are the seats' names, and intervals reach `z` standard deviations.
pub fn judge(
    tally: &Tally,
    bots: &[Bot],
    seats: &[String],
    targets: &Playtest,
    z: f64,
) -> Vec<Concern> {
    let mut concerns = Vec::new();
    let mut note = |flaw, distance: f64, is_sure, clause| {
        // Less is only rounding.
        if distance > 1e-12 {
            concerns.push(Concern {
                flaw,
                is_sure,
                distance,
                clause,
            });
        }
    };
    // These two are facts about a position, so one game is proof.
    let stuck = if tally.detects_stranding {
        "everyone is stranded"
    } else {
        "play is stuck for good"
    };
    for (flaw, count, what) in [
        (Flaw::Deadlock, tally.deadlocked, stuck),
        (Flaw::Stranded, tally.stranded, "someone is stranded"),
    ] {
        let share = tally.share(count).value;
        note(
            flaw,
            share,
            true,
            format!("{what} in {} of games", percent(share)),
        );
    }
    let Estimate { value, high, .. } = tally.estimate(Tally::finished, z);
    let wanted = targets.finish_rate;
    let clause = format!(
        "{} of games finish, where {}% should",
        percent(value),
        crate::units::rounded(wanted * 100.0)
    );
    note(Flaw::Unfinished, wanted - value, high < wanted, clause);

    if let Some([least, most]) = targets.win_rate {
        let Estimate { value, low, high } = tally.estimate(Tally::won, z);
        let clause = format!(
            "{} of games are won, where {} should be",
            percent(value),
            share_range([least, most])
        );
        note(Flaw::TooHard, least - value, high < least, clause.clone());
        note(Flaw::TooEasy, value - most, low > most, clause);
    }
    for length in length_targets(tally, targets, z) {
        let Estimate { value, low, high } = length.median;
        let [fewest, most] = length.wanted;
        let [too_long, too_short] = length.flaws;
        let clause = format!(
            "the median game takes {}{} {}, where {fewest} to {most} are wanted",
            length.hedge,
            tenths(value),
            too_long.target(),
        );
        note(
            too_long,
            (value - most) / value.max(1.0),
            low > most,
            clause.clone(),
        );
        note(
            too_short,
            (fewest - value) / fewest.max(1.0),
            high < fewest,
            clause,
        );
    }
    // Between unlike bots, a gap tells of the bots.
    if are_alike(bots) {
        let gap = tally.seat_gap_within(z);
        let allowed = targets.seat_gap;
        let clause = format!(
            "{}, where a gap of {} points is allowed",
            extremes(tally, seats),
            tenths(allowed * 100.0)
        );
        note(
            Flaw::SeatGap,
            gap.value - allowed,
            gap.low > allowed,
            clause,
        );
    }
    // Each bot gets every side in turn, so unlike bots can tell this.
    if let (Some(gap), Some(extremes)) = (tally.side_gap_within(z), tally.side_extremes()) {
        let allowed = targets.side_gap;
        let points = tenths(allowed * 100.0);
        note(
            Flaw::SideGap,
            gap.value - allowed,
            gap.low > allowed,
            format!("{extremes}, where a gap of {points} points is allowed"),
        );
    }
    concerns
}

/// The targets that the intervals neither clear nor miss, each with what is known.
pub fn unsettled(tally: &Tally, bots: &[Bot], targets: &Playtest, z: f64) -> Vec<(Flaw, String)> {
    // No number of games can show that a share is exactly none or all.
    const NEAR_ENOUGH: f64 = 0.001;
    let is_open = |Estimate { low, high, .. }, [least, most]: [f64; 2]| {
        (low < least || high > most) && high >= least && low <= most
    };
    let between = |Estimate { low, high, .. }| format!("{} to {}", percent(low), percent(high));
    let mut open = Vec::new();
    let finishing = tally.estimate(Tally::finished, z);
    let surely_misses = finishing.high < targets.finish_rate;
    if !surely_misses && finishing.low < targets.finish_rate.min(1.0 - NEAR_ENOUGH) {
        open.push((
            Flaw::Unfinished,
            format!("{} of games finish", between(finishing)),
        ));
    }
    let winning = tally.estimate(Tally::won, z);
    if targets.win_rate.is_some_and(|[least, most]| {
        is_open(
            winning,
            [least.min(1.0 - NEAR_ENOUGH), most.max(NEAR_ENOUGH)],
        )
    }) {
        open.push((
            Flaw::TooHard,
            format!("{} of games are won", between(winning)),
        ));
    }
    for length in length_targets(tally, targets, z) {
        if !is_open(length.median, length.wanted) {
            continue;
        }
        let Estimate { low, high, .. } = length.median;
        let most = if high.is_finite() {
            format!("to {}", tenths(high))
        } else {
            "or more".into()
        };
        let flaw = length.flaws[0];
        let figure = format!(
            "the median game takes {} {most} {}",
            tenths(low),
            flaw.target()
        );
        open.push((flaw, figure));
    }
    let gap = tally.seat_gap_within(z);
    if tally.players() > 1 && are_alike(bots) && is_open(gap, [0.0, targets.seat_gap]) {
        let [low, high] = [gap.low, gap.high].map(|share| tenths(share * 100.0));
        open.push((
            Flaw::SeatGap,
            format!("the best seat's advantage over the worst is {low} to {high} points"),
        ));
    }
    if let Some(gap) = tally.side_gap_within(z)
        && is_open(gap, [0.0, targets.side_gap])
    {
        let [low, high] = [gap.low, gap.high].map(|share| tenths(share * 100.0));
        open.push((
            Flaw::SideGap,
            format!("the best side's advantage over the worst is {low} to {high} points"),
        ));
    }
    open
}

/// "40% to 60%"
pub fn share_range(range: [f64; 2]) -> String {
    range
        .map(|share| format!("{}%", crate::units::rounded(share * 100.0)))
        .join(" to ")
}

pub fn are_alike(bots: &[Bot]) -> bool {
    bots.iter().all(|bot| *bot == bots[0])
}

/// "Red wins 60.0% of games and White 38.0%"
pub fn extremes(tally: &Tally, seats: &[String]) -> String {
    let [(best, most), (worst, fewest)] = tally
        .best_and_worst()
        .map(|seat| (&seats[seat], percent(tally.share(tally.wins[seat]).value)));
    format!("{best} wins {most} of games and {worst} {fewest}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_interval_past_the_target_is_sure() {
        let targets = crate::testing::bundled_game("reversi", &[]).playtest;
        let verdict = |wins: [u64; 2], unfinished| {
            let tally = Tally {
                games: wins[0] + wins[1] + unfinished,
                wins: wins.into(),
                unfinished,
                ..Tally::default()
            };
            let concerns = judge(
                &tally,
                &[Bot::Greedy],
                &["A".into(), "B".into()],
                &targets,
                1.96,
            );
            concerns
                .iter()
                .map(|concern| (concern.flaw, concern.is_sure))
                .collect::<Vec<_>>()
        };
        assert_eq!(verdict([55, 45], 0), []);
        assert_eq!(verdict([58, 42], 0), [(Flaw::SeatGap, false)]);
        assert_eq!(verdict([5800, 4200], 0), [(Flaw::SeatGap, true)]);
        assert_eq!(verdict([49, 49], 2), [(Flaw::Unfinished, false)]);
        assert_eq!(verdict([4900, 4900], 200), [(Flaw::Unfinished, true)]);
    }
}
