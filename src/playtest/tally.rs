//! What many games came to. All are counts, so the order in which threads add them up changes nothing.

use crate::rules::{End, Outcome, Summary};

/// A script may have kinds of action without end, so only the first in the alphabet are counted.
const MOST_KINDS: usize = 64;

/// A turn of one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub turn: u32,
    pub game: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub games: u64,
    pub wins: Vec<u64>,
    pub draws: u64,
    pub unfinished: u64,
    /// How many finished games took each number of turns.
    pub lengths: Vec<u64>,
    /// The next four cover every turn of every game.
    pub turns: u64,
    pub choices: u64,
    pub forced: u64,
    /// In the order of the alphabet.
    pub kinds: Vec<(String, u64)>,
    /// Games in which someone was stranded, and in which all were.
    pub stranded: u64,
    pub deadlocked: u64,
    /// The soonest that each came true. Only an examination looks for these.
    pub first_stranded: Option<Moment>,
    pub first_deadlock: Option<Moment>,
}

impl Tally {
    pub fn new(players: usize) -> Tally {
        Tally { wins: vec![0; players], ..Tally::default() }
    }

    pub fn players(&self) -> usize {
        self.wins.len()
    }

    #[inline]
    pub fn add_game(&mut self, end: End, turns: u32, choices: u64, forced: u64) {
        self.games += 1;
        self.turns += u64::from(turns);
        self.choices += choices;
        self.forced += forced;
        match end {
            End::Over(Outcome::Win(seat)) => self.wins[seat] += 1,
            End::Over(Outcome::Draw) => self.draws += 1,
            End::Unfinished => return self.unfinished += 1,
        }
        self.add_length(turns as usize, 1);
    }

    #[inline]
    pub fn add_summary(&mut self, summary: Summary) {
        self.add_game(End::Over(summary.outcome), summary.turns, summary.choices.into(), summary.forced.into());
        for (kind, count) in summary.kinds.iter().filter(|(_, count)| *count > 0) {
            self.add_kind(kind, u64::from(*count));
        }
    }

    #[inline]
    fn add_length(&mut self, turns: usize, games: u64) {
        if self.lengths.len() <= turns {
            self.lengths.resize(turns + 1, 0);
        }
        self.lengths[turns] += games;
    }

    #[inline]
    pub fn add_kind(&mut self, kind: &str, count: u64) {
        match self.kinds.iter_mut().find(|(known, _)| known == kind) {
            Some((_, total)) => *total += count,
            None => {
                self.kinds.insert(self.kinds.partition_point(|(known, _)| known.as_str() < kind), (kind.into(), count));
                self.kinds.truncate(MOST_KINDS);
            }
        }
    }

    pub fn merge(&mut self, other: Tally) {
        self.games += other.games;
        self.wins.iter_mut().zip(other.wins).for_each(|(wins, more)| *wins += more);
        self.draws += other.draws;
        self.unfinished += other.unfinished;
        other.lengths.into_iter().enumerate().for_each(|(turns, games)| self.add_length(turns, games));
        self.turns += other.turns;
        self.choices += other.choices;
        self.forced += other.forced;
        other.kinds.iter().for_each(|(kind, count)| self.add_kind(kind, *count));
        self.stranded += other.stranded;
        self.deadlocked += other.deadlocked;
        keep_sooner(&mut self.first_stranded, other.first_stranded);
        keep_sooner(&mut self.first_deadlock, other.first_deadlock);
    }
}

pub fn keep_sooner(soonest: &mut Option<Moment>, other: Option<Moment>) {
    *soonest = soonest.iter().copied().chain(other).min();
}
