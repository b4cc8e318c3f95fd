//! What the lines about one step need to know of the steps before it.

use crate::rules::{Choice, ChoiceStep, Event, Seats};

#[derive(Clone, Debug, Default)]
pub struct Backstory {
    /// Whose turn it is. `None` in the setup.
    pub(super) turn: Option<usize>,
    /// By seat. Those that are missing are 0.
    pub(super) scores: Vec<f64>,
    /// The ticks of the selection in progress, which are told when it ends.
    pub(super) ticks: Vec<Pick>,
    /// The picks made in secret so far, which are told when they take effect.
    pub(super) secret_picks: Vec<Pick>,
    /// Whether the step is one more of those.
    pub is_secret: bool,
}

/// An `Event::Chose`.
#[derive(Clone, Debug)]
pub(super) struct Pick {
    pub seat: usize,
    pub choice: Choice,
    pub known: Seats,
}

impl Backstory {
    /// Takes in the events of the step that it led up to.
    pub fn follow(&mut self, events: &[Event]) {
        for event in events {
            match event {
                Event::Offered { .. } => continue,
                Event::Chose {
                    seat,
                    choice,
                    known,
                } => {
                    let pick = || Pick {
                        seat: *seat,
                        choice: choice.clone(),
                        known: *known,
                    };
                    if self.is_secret {
                        self.secret_picks.push(pick());
                        continue;
                    }
                    match choice.step {
                        ChoiceStep::Tick => self.ticks.push(pick()),
                        _ => self.ticks.clear(),
                    }
                }
                Event::Turn(seat) => self.turn = Some(*seat),
                Event::Scored { seat, score } => {
                    self.scores.resize(self.scores.len().max(seat + 1), 0.0);
                    self.scores[*seat] = *score;
                }
                _ => {}
            }
            self.secret_picks.clear();
        }
    }
}
