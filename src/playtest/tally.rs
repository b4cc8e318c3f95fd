//! What many games came to. All are counts, so the order in which threads add them up changes
//! nothing.

use super::minutes::{Durations, Pace};
use super::questions::{self, Answers};
use super::sides::SideTally;
use crate::rules::{End, Outcome, Summary};

/// A script may have kinds of action without end, so only the first in the alphabet are counted.
const MAX_KINDS: usize = 64;

/// Scores are added up in fixed point, since sums of floats depend on their order.
const FIXED_POINT_SCALE: f64 = (1u64 << 32) as f64;

/// A step of one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub step: u32,
    pub game: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    pub games: u64,
    pub wins: Vec<u64>,
    /// Empty in a game with no sides.
    pub sides: Vec<SideTally>,
    /// One for each of `[playtest.questions]`, once a game has finished.
    pub answers: Vec<Answers>,
    pub draws: u64,
    /// Games that everyone lost.
    pub lost: u64,
    pub unfinished: u64,
    /// How many finished games took each number of turns.
    pub lengths: Vec<u64>,
    /// How long the finished games would take at a table.
    pub durations: Durations,
    /// The games that ended with scores, and each seat's total.
    pub scored: u64,
    pub scores: Vec<i128>,
    /// Every step of every game, pauses aside.
    pub steps: u64,
    /// The actions on offer at those steps, and the steps that had only one.
    pub choices: u64,
    pub forced: u64,
    /// The steps of each kind of action, in the order of the alphabet.
    pub kinds: Vec<(String, u64)>,
    /// What the games cost, in steps of a built-in engine, so that a budget is the same on every
    /// machine.
    pub work: u64,
    /// Whether a turn may hold any number of steps, and whether the engine can tell when a player
    /// is stranded.
    pub has_multi_step_turns: bool,
    pub detects_stranding: bool,
    /// Games in which someone was stranded, and which could never end.
    pub stranded: u64,
    pub deadlocked: u64,
    /// The soonest that each came true. Only an examination looks for these.
    pub first_stranded: Option<Moment>,
    pub first_deadlock: Option<Moment>,
    /// Where `learnt` plays, the results and lengths of each of its members' games.
    pub members: Vec<Tally>,
}

impl Tally {
    pub fn new(players: usize) -> Tally {
        Tally {
            wins: vec![0; players],
            scores: vec![0; players],
            ..Tally::default()
        }
    }

    pub fn players(&self) -> usize {
        self.wins.len()
    }

    #[inline]
    pub fn add_game(&mut self, end: End, turns: u32) {
        self.games += 1;
        match end {
            End::Over(Outcome::Win(seat)) => self.wins[seat] += 1,
            End::Over(Outcome::SharedWin(seats)) => {
                for seat in seats.iter() {
                    self.wins[seat] += 1;
                }
            }
            End::Over(Outcome::Loss) => self.lost += 1,
            End::Over(Outcome::Draw | Outcome::Tie(_)) => self.draws += 1,
            End::Unfinished => {
                self.unfinished += 1;
                return;
            }
        }
        self.add_length(turns as usize, 1);
    }

    pub fn add_scores(&mut self, scores: &[f64]) {
        // No run has enough games for totals of such scores to overflow.
        const MAX_SCORE: f64 = 1e16;
        self.scored += 1;
        for (total, score) in self.scores.iter_mut().zip(scores) {
            *total += (score.clamp(-MAX_SCORE, MAX_SCORE) * FIXED_POINT_SCALE).round() as i128;
        }
    }

    pub fn mean_scores(&self) -> Option<Vec<f64>> {
        let mean = |total: &i128| *total as f64 / FIXED_POINT_SCALE / self.scored as f64;
        (self.scored > 0).then(|| self.scores.iter().map(mean).collect())
    }

    #[inline]
    pub fn add_steps(&mut self, steps: u64, choices: u64, forced: u64) {
        self.steps += steps;
        self.choices += choices;
        self.forced += forced;
    }

    /// Counts a game from an engine's fast path.
    #[inline]
    pub fn add_summary(&mut self, summary: Summary, pace: Pace) {
        self.add_game(End::Over(summary.outcome), summary.turns);
        let open_choices = summary.turns - summary.forced;
        self.durations
            .add_game(pace, summary.turns, open_choices.into());
        self.add_steps(
            summary.turns.into(),
            summary.choices.into(),
            summary.forced.into(),
        );
        self.work += u64::from(summary.turns);
        self.scored += 1;
        for (total, score) in self.scores.iter_mut().zip(summary.scores) {
            *total += i128::from(*score) * FIXED_POINT_SCALE as i128;
        }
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
                self.kinds.insert(
                    self.kinds
                        .partition_point(|(known, _)| known.as_str() < kind),
                    (kind.into(), count),
                );
                self.kinds.truncate(MAX_KINDS);
            }
        }
    }

    pub fn merge(&mut self, other: Tally) {
        self.games += other.games;
        for (wins, more) in self.wins.iter_mut().zip(other.wins) {
            *wins += more;
        }
        self.merge_sides(other.sides);
        questions::merge(&mut self.answers, other.answers);
        self.draws += other.draws;
        self.unfinished += other.unfinished;
        for (turns, games) in other.lengths.into_iter().enumerate() {
            self.add_length(turns, games);
        }
        self.durations.merge(other.durations);
        self.lost += other.lost;
        self.scored += other.scored;
        for (total, more) in self.scores.iter_mut().zip(other.scores) {
            *total += more;
        }
        self.add_steps(other.steps, other.choices, other.forced);
        self.work += other.work;
        self.has_multi_step_turns |= other.has_multi_step_turns;
        self.detects_stranding |= other.detects_stranding;
        for (kind, count) in other.kinds.iter() {
            self.add_kind(kind, *count);
        }
        self.stranded += other.stranded;
        self.deadlocked += other.deadlocked;
        if self.members.is_empty() {
            self.members = other.members;
        } else {
            for (own, more) in self.members.iter_mut().zip(other.members) {
                own.merge(more);
            }
        }
        keep_sooner(&mut self.first_stranded, other.first_stranded);
        keep_sooner(&mut self.first_deadlock, other.first_deadlock);
    }
}

/// Keeps the lesser of the two, where `None` is never.
pub fn keep_sooner<T: Copy + Ord>(soonest: &mut Option<T>, other: Option<T>) {
    *soonest = soonest.iter().copied().chain(other).min();
}
