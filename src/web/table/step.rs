//! A game at one step, as plain data that can leave its engine's thread.
//!
//! It holds a separate view for each viewer, so that what a screen is sent is built from that
//! viewer's knowledge alone.

use std::sync::Arc;

use super::motion::{self, Motion, Phase};
use super::peeks::Peek;
use crate::diag::Result;
use crate::master::{AnyMatch, GameMaster, History, ViewerLog};
use crate::playtest::Record;
use crate::rules::{
    Choice, Earning, Event, Item, Note, PieceView, Place, Pose, Seen, Selection, Throw, View,
    Viewer,
};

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
    /// Whether the mover has ticked something, and has yet to confirm.
    pub is_selecting: bool,
    /// Whether a turn began in this step.
    pub has_new_turn: bool,
    /// The seats that have made a secret pick, while others have yet to.
    pub have_picked: Vec<usize>,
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
    /// In the order of the zones, and within each from the bottom.
    pub poses: Vec<Pose>,
    pub far_cells: Vec<(usize, [i32; 2])>,
    pub accounts: Vec<Earning>,
    pub selection: Option<Selection>,
    /// The viewer's own, while others have yet to pick.
    pub secret_pick: Option<Choice>,
    /// What this step has shown it.
    pub peeks: Vec<Peek>,
    pub throws: Vec<Throw>,
    pub text: String,
    pub scores: Vec<f64>,
    pub choices: Vec<Choice>,
    pub log: Vec<Arc<str>>,
    /// The index of its first line about the setup, and then about each step.
    pub log_starts: Vec<usize>,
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
            .map(|log| StepView::of(master, log, &places))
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
            is_selecting: views[0]
                .selection
                .as_ref()
                .is_some_and(|selection| !selection.ticked.is_empty()),
            has_new_turn: current
                .events
                .iter()
                .any(|event| matches!(event, Event::Turn(_))),
            have_picked: master
                .secret_picks()
                .iter()
                .map(|(seat, _)| *seat)
                .collect(),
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
            view.log_starts.clear();
            view.accounts.clear();
            view.peeks.clear();
            view.throws.clear();
            view.choices.clear();
            view.scores.fill(0.0);
        }
        Some(before)
    }
}

impl StepView {
    fn of(master: &GameMaster, log: &ViewerLog, places: &[Place]) -> Result<StepView> {
        let current = master.current();
        let mut picks = master.secret_picks().iter();
        let secret_pick = picks.find(|(seat, _)| log.viewer == Viewer::Seat(*seat));
        let mut view = View::default();
        current.view(log.viewer, &mut view)?;
        let events = animated_events(current);
        Ok(StepView {
            viewer: log.viewer,
            zones: view.zones().map(<[_]>::to_vec).collect(),
            notes: view.notes,
            poses: view.poses,
            far_cells: view.far_cells,
            accounts: view.accounts,
            selection: view.selection,
            secret_pick: secret_pick.map(|(_, choice)| choice.clone()),
            peeks: Peek::all_in(&current.events, log.viewer, current.players),
            throws: view.throws,
            text: view.text,
            scores: view.scores,
            choices: view.choices,
            log: log.lines().to_vec(),
            log_starts: log.starts().to_vec(),
            news: log.latest().len(),
            phases: motion::phases(events, log.viewer, current.players, places),
        })
    }

    pub fn pose(&self, zone: usize, index: usize) -> Option<&Pose> {
        let key = |pose: &Pose| (pose.zone, pose.index);
        let found = self.poses.binary_search_by_key(&(zone, index), key);
        Some(&self.poses[found.ok()?])
    }

    /// The zone of each choice of a piece that is not on top.
    fn spread_zones(&self) -> impl Iterator<Item = usize> {
        self.choices
            .iter()
            .flat_map(parts)
            .filter_map(|part| match *part {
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

/// All that a choice is about: its option, its targets and its details.
pub fn parts(choice: &Choice) -> impl Iterator<Item = &Item> {
    let details = choice.details.iter().map(|(_, item)| item);
    std::iter::once(&choice.option)
        .chain(choice.targets())
        .chain(details)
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
