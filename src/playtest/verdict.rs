//! Judges a tally by `[playtest]`.

use std::collections::BTreeSet;

use super::bots::Bot;
use super::figures::{Estimate, percent, tenths};
use super::tally::Tally;
use crate::diag::Code;
use crate::game::Playtest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    Deadlock,
    Stranded,
    Unfinished,
    TooLong,
    TooShort,
    SeatGap,
}

impl Flaw {
    pub fn code(self) -> Code {
        match self {
            Flaw::Deadlock => Code::Deadlock,
            Flaw::Stranded => Code::StrandedPlayer,
            Flaw::Unfinished | Flaw::TooLong => Code::LongGame,
            Flaw::TooShort => Code::ShortGame,
            Flaw::SeatGap => Code::SeatAdvantage,
        }
    }

    /// Those that noise cannot explain, each once, the gravest first.
    pub fn distinct<'a>(concerns: impl Iterator<Item = &'a Concern>) -> Vec<Flaw> {
        let flaws: BTreeSet<Flaw> = concerns.filter(|concern| concern.is_sure).map(|concern| concern.flaw).collect();
        flaws.into_iter().collect()
    }

    pub fn in_brief(self) -> &'static str {
        match self {
            Flaw::Deadlock => "deadlocks",
            Flaw::Stranded => "strands players",
            Flaw::Unfinished => "ends too seldom",
            Flaw::TooLong => "is too long",
            Flaw::TooShort => "is too short",
            Flaw::SeatGap => "favours a seat",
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

/// `seats` are the seats' names, and intervals reach `z` standard deviations.
pub fn judge(tally: &Tally, bots: &[Bot], seats: &[String], targets: &Playtest, z: f64) -> Vec<Concern> {
    let mut concerns = Vec::new();
    let mut note = |flaw, distance: f64, is_sure, clause| {
        concerns.extend((distance > 1e-12).then_some(Concern { flaw, is_sure, distance, clause }));
    };
    // These two are facts about a position, so one game is proof.
    let stuck = if tally.knows_stranded { "everyone is stranded" } else { "play is stuck for good" };
    for (flaw, count, what) in
        [(Flaw::Deadlock, tally.deadlocked, stuck), (Flaw::Stranded, tally.stranded, "someone is stranded")]
    {
        let share = tally.share(count).value;
        note(flaw, share, true, format!("{what} in {} of games", percent(share)));
    }
    let (Estimate { value, high, .. }, wanted) =
        (Estimate::share_within(tally.finished(), tally.games, z), targets.finish_rate);
    let clause = format!("{} of games finish, where {}% should", percent(value), crate::units::rounded(wanted * 100.0));
    note(Flaw::Unfinished, wanted - value, high < wanted, clause);

    if let (Some([fewest, most]), Some(Estimate { value, low, high })) = (targets.rounds, tally.median_rounds_within(z))
    {
        let clause = format!("the median game takes {} rounds, where {fewest} to {most} are wanted", tenths(value));
        note(Flaw::TooLong, (value - most) / value.max(1.0), low > most, clause.clone());
        note(Flaw::TooShort, (fewest - value) / fewest.max(1.0), high < fewest, clause);
    }
    // Between unlike bots, a gap tells of the bots.
    if are_alike(bots) {
        let (gap, allowed) = (tally.seat_gap_within(z), targets.seat_gap);
        let clause =
            format!("{}, where a gap of {} points is allowed", extremes(tally, seats), tenths(allowed * 100.0));
        note(Flaw::SeatGap, gap.value - allowed, gap.low > allowed, clause);
    }
    concerns
}

pub fn are_alike(bots: &[Bot]) -> bool {
    bots.iter().all(|bot| *bot == bots[0])
}

/// "Red wins 60.0% of games and White 38.0%"
pub fn extremes(tally: &Tally, seats: &[String]) -> String {
    let [(best, most), (worst, fewest)] =
        tally.best_and_worst().map(|seat| (&seats[seat], percent(tally.share(tally.wins[seat]).value)));
    format!("{best} wins {most} of games and {worst} {fewest}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_interval_past_the_target_is_sure() {
        let targets = crate::game::Game::bundled("reversi", &[]).playtest;
        let verdict = |wins: [u64; 2], unfinished| {
            let tally =
                Tally { games: wins[0] + wins[1] + unfinished, wins: wins.into(), unfinished, ..Tally::default() };
            let concerns = judge(&tally, &[Bot::Greedy], &["A".into(), "B".into()], &targets, 1.96);
            concerns.iter().map(|concern| (concern.flaw, concern.is_sure)).collect::<Vec<_>>()
        };
        assert_eq!(verdict([55, 45], 0), []);
        assert_eq!(verdict([58, 42], 0), [(Flaw::SeatGap, false)]);
        assert_eq!(verdict([5800, 4200], 0), [(Flaw::SeatGap, true)]);
        assert_eq!(verdict([49, 49], 2), [(Flaw::Unfinished, false)]);
        assert_eq!(verdict([4900, 4900], 200), [(Flaw::Unfinished, true)]);
    }
}
