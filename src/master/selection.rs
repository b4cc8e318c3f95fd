//! Choices that take several steps: the ticks of a `pick_some`, and the secret picks of a
//! `pick_together`.

use super::{AnyMatch, GameMaster};
use crate::diag::Result;
use crate::rules::{Choice, ChoiceStep, Event, Searchable, Viewable, Viewer};

/// What the latest steps have left unsettled.
#[derive(Default)]
pub(super) struct OpenChoices {
    /// The steps of the selection in progress.
    ticks: Vec<Tick>,
    /// Each as its seat saw it.
    secret_picks: Vec<(usize, Choice)>,
}

struct Tick {
    name: String,
    choice: Choice,
}

impl OpenChoices {
    pub fn tick_count(&self) -> usize {
        self.ticks.len()
    }

    /// Takes note of the action that the match is about to take.
    pub fn before_step(&mut self, current: &AnyMatch, index: usize) {
        if current.is_pause() {
            return;
        }
        let choice = choice_at(current, index);
        if choice.step == ChoiceStep::Tick {
            let name = current.names().swap_remove(index);
            self.ticks.push(Tick { name, choice });
            return;
        }
        self.ticks.clear();
        if current.engine.is_secret(&current.state) {
            self.secret_picks.push((current.mover, choice));
        }
    }

    /// Forgets the secret picks once the last seat has picked.
    pub fn after_step(&mut self, current: &AnyMatch) {
        let is_pick = |event: &Event| matches!(event, Event::Offered { .. } | Event::Chose { .. });
        let mut picks = self.secret_picks.iter();
        let goes_on = current.end.is_none()
            && current.engine.is_secret(&current.state)
            && current.events.iter().all(is_pick)
            && picks.all(|(seat, _)| *seat != current.mover);
        if !goes_on {
            self.secret_picks.clear();
        }
    }
}

fn choice_at(current: &AnyMatch, index: usize) -> Choice {
    let viewer = Viewer::Seat(current.mover);
    let action = &current.actions[index];
    current.engine.choice(&current.state, action, viewer)
}

impl GameMaster<'_> {
    /// The seats that have picked while others have yet to. Only a seat itself may be told what.
    pub fn secret_picks(&self) -> &[(usize, Choice)] {
        &self.open.secret_picks
    }

    /// Takes tick `number` out of the selection in progress, by going back to before the first and
    /// taking the others again.
    pub fn untick(&mut self, number: usize) -> Result<()> {
        if number >= self.open.ticks.len() {
            return Ok(());
        }
        let mut ticks = std::mem::take(&mut self.open.ticks);
        let start = self.history.steps().len() - ticks.len();
        ticks.remove(number);
        self.history.truncate(start);
        self.rebuild()?;
        for tick in ticks {
            // Like copies are one action, so the one that is offered may be another than before.
            let mut indexes = 0..self.current.actions.len();
            let same = indexes.find(|index| choice_at(&self.current, *index) == tick.choice);
            let alike = || {
                self.current
                    .names()
                    .iter()
                    .position(|name| *name == tick.name)
            };
            if let Some(index) = same.or_else(alike) {
                self.act(index)?;
            }
        }
        Ok(())
    }
}
