//! A game at one step, as plain data that can leave its engine's thread.
//!
//! It holds a separate view for each viewer, so that what a screen is sent is built from that
//! viewer's knowledge alone.

use std::sync::Arc;

use super::motion::{self, Motion, Phase};
use crate::diag::Result;
use crate::master::{AnyMatch, GameMaster, History, ViewerLog};
use crate::playtest::Record;
use crate::rules::{Choice, Event, Item, Note, PieceView, Place, Seen, Throw, View, Viewer};

#[derive(Clone)]
pub struct Step {
    pub places: Vec<Place>,
    pub seat_names: Vec<String>,
    pub views: Vec<StepView>,
    /// `None` once the game is over.
    pub mover: Option<usize>,
    pub action_count: usize,
    pub is_automatic: bool,
    pub is_pause: bool,
    /// Whether others must not see the mover's screen.
    pub is_private: bool,
    /// How the game ended, and who won. A deadlock has no words and no winners.
    pub ending: Option<(String, Vec<usize>)>,
    /// The seat whose turn this step began with, if that turn throws a die.
    pub thrower: Option<usize>,
    /// Zones in which a piece can be chosen from under the top one.
    pub spread: Vec<usize>,
    pub history: History,
    pub record: Record,
}

/// All that one viewer knows.
#[derive(Clone)]
pub struct StepView {
    pub viewer: Viewer,
    pub zones: Vec<Vec<PieceView>>,
    pub notes: Vec<Note>,
    pub throws: Vec<Throw>,
    pub text: String,
    pub scores: Vec<f64>,
    pub choices: Vec<Choice>,
    pub log: Vec<Arc<str>>,
    /// How many of its last lines are about this step.
    pub news: usize,
    /// How the step before became this one.
    pub phases: Vec<Phase>,
}

impl Step {
    pub fn of(master: &GameMaster) -> Result<Step> {
        let current = master.current();
        let wording = master.wording();
        let places = current.places();
        // The referee looks first. What a script prints goes to it, and may be about anything.
        let logs = master.logs().iter();
        let views = logs
            .map(|log| StepView::of(current, log, &places))
            .collect::<Result<Vec<_>>>()?;

        let is_over = is_over(master);
        let ending = match current.end {
            Some(end) => Some((wording.line(&current.ending()?), end.winners())),
            None => is_over.then(Default::default),
        };
        Ok(Step {
            seat_names: (0..current.players)
                .map(|seat| wording.term(&current.seat(seat)))
                .collect(),
            mover: (!is_over).then_some(current.mover),
            action_count: current.actions.len(),
            is_automatic: current.is_automatic(),
            is_pause: current.is_pause(),
            is_private: master.is_choice_private(),
            thrower: thrower(animated_events(current)),
            spread: views.iter().flat_map(StepView::spread_zones).collect(),
            history: master.history().clone(),
            record: master.record().clone(),
            ending,
            places,
            views,
        })
    }

    pub fn view(&self, viewer: Viewer) -> &StepView {
        self.views
            .iter()
            .find(|view| view.viewer == viewer)
            .expect("every viewer at the table has a view")
    }

    /// For a step that does not follow the one on show.
    pub fn without_motion(mut self) -> Step {
        for view in &mut self.views {
            view.phases.clear();
        }
        self
    }

    /// The table before this step's throw. The setup runs on into the first turn, so no match ever
    /// stops there. `None` if that cannot be told from the pieces that all see.
    pub fn before_the_throw(&self) -> Option<Step> {
        let mut before = Step {
            ending: None,
            is_automatic: true,
            mover: self.thrower,
            ..self.clone()
        };
        for view in &mut before.views {
            let phases = std::mem::take(&mut view.phases);
            for motion in phases.iter().flat_map(|phase| &phase.motions).rev() {
                view.reverse(motion, &self.places)?;
            }
            view.log.clear();
            view.throws.clear();
            view.choices.clear();
            view.scores.fill(0.0);
        }
        Some(before)
    }
}

impl StepView {
    fn of(current: &AnyMatch, log: &ViewerLog, places: &[Place]) -> Result<StepView> {
        let mut view = View::default();
        current.view(log.viewer, &mut view)?;
        let events = animated_events(current);
        Ok(StepView {
            viewer: log.viewer,
            zones: view.zones().map(<[_]>::to_vec).collect(),
            notes: view.notes,
            throws: view.throws,
            text: view.text,
            scores: view.scores,
            choices: view.choices,
            log: log.recent().to_vec(),
            news: log.latest().len(),
            phases: motion::phases(events, log.viewer, current.players, places),
        })
    }

    /// The zone of each choice of a piece that is not on top.
    fn spread_zones(&self) -> impl Iterator<Item = usize> {
        self.choices
            .iter()
            .filter_map(|choice| match choice.option {
                Item::Piece { zone, index, .. } if index + 1 < self.zones[zone].len() => Some(zone),
                _ => None,
            })
    }

    /// Puts a piece back where `motion` took it from. `None` unless all could see it there.
    fn reverse(&mut self, motion: &Motion, places: &[Place]) -> Option<()> {
        match *motion {
            Motion::Throw(_) => Some(()),
            Motion::Move {
                from,
                to,
                piece: Some(piece),
                ..
            } if places[from].seen == Seen::All => {
                let mut pieces = self.zones[to].iter();
                let index = pieces.position(|there| there.known() == Some(piece))?;
                let moved = self.zones[to].remove(index);
                self.zones[from].push(moved);
                Some(())
            }
            _ => None,
        }
    }
}

/// The latest events, without the deal, which is over when the first turn begins.
fn animated_events<'m>(current: &'m AnyMatch) -> &'m [Event] {
    let events = &current.events[..];
    if current.steps > 0 {
        return events;
    }
    let first_turn = events
        .iter()
        .position(|event| matches!(event, Event::Turn(_)));
    &events[first_turn.unwrap_or(events.len())..]
}

/// Looking for a deadlock takes time, so it is skipped after a step that has changed something.
fn is_over(master: &GameMaster) -> bool {
    let current = master.current();
    let is_change = |event: &Event| matches!(event, Event::Moved { .. } | Event::Scored { .. });
    if current.events.iter().any(is_change) {
        return current.end.is_some() || current.nobody_can_win();
    }
    master.is_over()
}

/// The seat whose turn `events` begin with, if they hold a throw.
fn thrower(events: &[Event]) -> Option<usize> {
    let has_throw = events.iter().any(|event| matches!(event, Event::Threw(_)));
    match events {
        [Event::Turn(seat), ..] if has_throw => Some(*seat),
        _ => None,
    }
}
