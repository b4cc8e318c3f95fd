//! The steps of a game so far, the points that undo goes back to, and the vote on going back.

use crate::rules::{Rng, Seats};

#[derive(Clone, Default)]
pub struct History {
    /// The index of each step's action.
    steps: Vec<usize>,
    /// The latest is last.
    decisions: Vec<Decision>,
}

/// A choice that a person made. All the steps of a `pick_some` are one.
#[derive(Clone)]
struct Decision {
    seat: usize,
    steps_before: usize,
    /// The bots' stream as it stood then.
    bot_rng: Rng,
    /// Whether its player has since seen a hidden piece or a throw.
    has_seen_more: bool,
}

impl History {
    pub fn steps(&self) -> &[usize] {
        &self.steps
    }

    /// The one of `seats` who made a choice last, and so has something to undo.
    pub fn last_to_decide(&self, seats: &[usize]) -> Option<usize> {
        let mut deciders = self.decisions.iter().rev().map(|decision| decision.seat);
        deciders.find(|seat| seats.contains(seat))
    }

    /// Whether `seat` would make its latest choice again knowing more than it did.
    pub fn would_undo_give_a_look(&self, seat: usize) -> bool {
        self.latest_decision(seat)
            .is_some_and(|decision| decision.has_seen_more)
    }

    /// The number of steps up to and including the latest choice of one of `seats`.
    pub fn steps_through_choice_of(&self, seats: &[usize]) -> usize {
        let mut decisions = self.decisions.iter();
        let latest = decisions.rfind(|decision| seats.contains(&decision.seat));
        latest.map_or(0, |decision| decision.steps_before + 1)
    }

    fn latest_decision(&self, seat: usize) -> Option<&Decision> {
        self.decisions
            .iter()
            .rfind(|decision| decision.seat == seat)
    }

    pub(super) fn has_decision_since(&self, steps: usize) -> bool {
        let latest = self.decisions.last();
        latest.is_some_and(|decision| decision.steps_before >= steps)
    }

    /// Notes that `seats` have just seen something that was hidden from them.
    pub(super) fn add_look(&mut self, seats: Seats) {
        for decision in &mut self.decisions {
            decision.has_seen_more |= seats.has(decision.seat);
        }
    }

    pub(super) fn add_step(&mut self, index: usize) {
        self.steps.push(index);
    }

    /// Notes that the next step is the choice of the person at `seat`.
    pub(super) fn add_decision(&mut self, seat: usize, bot_rng: Rng) {
        self.decisions.push(Decision {
            seat,
            steps_before: self.steps.len(),
            bot_rng,
            has_seen_more: false,
        });
    }

    /// Keeps the first `length` steps.
    pub(super) fn truncate(&mut self, length: usize) {
        self.steps.truncate(length);
        self.decisions
            .retain(|decision| decision.steps_before < length);
    }

    /// Drops the latest decision of `seat` and all after it. Returns the bots' stream from then.
    pub(super) fn take_back(&mut self, seat: usize) -> Option<Rng> {
        let latest = self.latest_decision(seat)?.clone();
        self.truncate(latest.steps_before);
        Some(latest.bot_rng)
    }
}

/// A request to undo, where people sit at separate screens and each must agree.
pub struct UndoRequest {
    /// The seat whose choice is to be taken back.
    pub by: usize,
    /// The people who have yet to agree.
    awaited: Vec<usize>,
}

impl UndoRequest {
    pub fn new(by: usize, people: impl Iterator<Item = usize>) -> UndoRequest {
        let awaited = people.filter(|&seat| seat != by).collect();
        UndoRequest { by, awaited }
    }

    pub fn agree(&mut self, seats: &[usize]) {
        self.awaited.retain(|seat| !seats.contains(seat));
    }

    pub fn awaited(&self) -> &[usize] {
        &self.awaited
    }

    pub fn awaits_any_of(&self, seats: &[usize]) -> bool {
        self.awaited.iter().any(|seat| seats.contains(seat))
    }

    pub fn is_granted(&self) -> bool {
        self.awaited.is_empty()
    }
}
