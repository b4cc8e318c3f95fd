//! A match at one step, as plain data that can leave its engine's thread.

use std::sync::Arc;

use super::motion::{self, Motion, Phase};
use crate::diag::Result;
use crate::playtest::Record;
use crate::rules::{
    Choice, Engine, Event, Item, Match, Note, PieceView, Place, Seen, Throw, View, Viewer, Wording,
};

/// A page shows no more of the log.
const MOST_LINES: usize = 200;

#[derive(Clone)]
pub struct Step {
    pub places: Vec<Place>,
    pub seat_names: Vec<String>,
    pub sights: Vec<Sight>,
    /// `None` once the game is over.
    pub mover: Option<usize>,
    /// The actions, as a record has them.
    pub names: Vec<String>,
    pub is_automatic: bool,
    pub is_pause: bool,
    /// Whether others must not see what is chosen here.
    pub is_secret: bool,
    /// How the game ended, and who won.
    pub ending: Option<(String, Vec<usize>)>,
    /// The seat whose turn this step began with, if that turn throws a die.
    pub thrower: Option<usize>,
    /// Zones in which a piece can be chosen from under the top one.
    pub spread: Vec<usize>,
    pub record: Record,
}

/// All that one viewer knows.
#[derive(Clone)]
pub struct Sight {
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

/// All that one viewer has been told.
pub struct Log {
    pub viewer: Viewer,
    pub lines: Vec<Arc<str>>,
    pub news: usize,
}

impl Step {
    pub fn of<E: Engine>(
        current: &Match<E>,
        logs: &[Log],
        record: &Record,
        wording: &Wording,
    ) -> Result<Step> {
        let places = current.places();
        // The deal is not worth watching, and is over when the first turn begins.
        let first_turn = current
            .events
            .iter()
            .position(|event| matches!(event, Event::Turn(_)));
        let events = &current.events[if current.steps > 0 {
            0
        } else {
            first_turn.unwrap_or(current.events.len())
        }..];
        let sight = |Log {
                         viewer,
                         lines,
                         news,
                     }: &Log| {
            let mut view = View::default();
            current.view(*viewer, &mut view)?;
            let zones = view.zones().map(<[_]>::to_vec).collect();
            let View {
                notes,
                throws,
                text,
                scores,
                choices,
                ..
            } = view;
            let log = lines[lines.len().saturating_sub(MOST_LINES)..].to_vec();
            let phases = motion::phases(events, *viewer, current.players, &places);
            Ok(Sight {
                viewer: *viewer,
                zones,
                notes,
                throws,
                text,
                scores,
                choices,
                log,
                news: *news,
                phases,
            })
        };
        let sights = logs.iter().map(sight).collect::<Result<Vec<_>>>()?;

        // Looking for a deadlock takes time, and a step that moves something is none.
        let has_changed = current
            .events
            .iter()
            .any(|event| matches!(event, Event::Moved { .. } | Event::Scored { .. }));
        let is_over = current.end.is_some()
            || current.nobody_can_win()
            || !has_changed && current.is_deadlocked();
        let ending = match current.end {
            Some(end) => Some((wording.line(&current.ending()?), end.winners())),
            None => is_over.then(Default::default),
        };
        let thrower = match events {
            [Event::Turn(seat), rest @ ..] => rest
                .iter()
                .any(|event| matches!(event, Event::Threw(_)))
                .then_some(*seat),
            _ => None,
        };
        let chosen_from = sights
            .iter()
            .flat_map(|sight| sight.choices.iter().map(move |choice| (sight, choice)));
        let spread = chosen_from.filter_map(|(sight, choice)| match choice.option {
            Item::Piece { zone, index, .. } if index + 1 < sight.zones[zone].len() => Some(zone),
            _ => None,
        });
        Ok(Step {
            seat_names: (0..current.players)
                .map(|seat| wording.term(&current.seat(seat)))
                .collect(),
            mover: (!is_over).then_some(current.mover),
            names: current.names(),
            is_automatic: current.is_automatic(),
            is_pause: current.is_pause(),
            is_secret: current.end.is_none() && current.engine.is_secret(&current.state),
            spread: spread.collect(),
            record: Record {
                result: current.end.map(Into::into),
                ..record.clone()
            },
            ending,
            thrower,
            places,
            sights,
        })
    }

    pub fn sight(&self, viewer: Viewer) -> &Sight {
        self.sights
            .iter()
            .find(|sight| sight.viewer == viewer)
            .expect("every viewer at the table has a sight")
    }

    /// The table before this step's throw. The setup runs on into the first turn, so no match ever stops there.
    /// `None` if that cannot be told from the pieces that all see.
    pub fn before_the_throw(&self) -> Option<Step> {
        let mut before = Step {
            ending: None,
            is_automatic: true,
            mover: self.thrower,
            ..self.clone()
        };
        for sight in &mut before.sights {
            for motion in std::mem::take(&mut sight.phases)
                .iter()
                .flat_map(|phase| &phase.motions)
                .rev()
            {
                match *motion {
                    Motion::Throw(_) => {}
                    Motion::Move {
                        from,
                        to,
                        piece: Some(piece),
                        ..
                    } if self.places[from].seen == Seen::All => {
                        let index = sight.zones[to]
                            .iter()
                            .position(|there| there.known() == Some(piece))?;
                        let moved = sight.zones[to].remove(index);
                        sight.zones[from].push(moved);
                    }
                    _ => return None,
                }
            }
            (sight.log, sight.throws, sight.choices) = Default::default();
            sight.scores.fill(0.0);
        }
        Some(before)
    }
}
