//! Deadlock detection: whether a game can still come to an end.
//!
//! A native engine can prove that a seat cannot win. A table script cannot, so its position is
//! probed instead: a copy is played on at random, for long enough that a way out would almost
//! surely have been found.

use super::{Engine, Event, Note, Pose, Rng, Stream, Throw, View, Viewer};
use crate::diag::Result;

/// The probe plays at least this many turns, and this many for each branch of its widest turn.
const MIN_TURNS: u64 = 1200;
const TURNS_PER_BRANCH: u64 = 20;
/// A turn with more branches may hide a way out that random play would not find.
const MAX_BRANCHES: u64 = 500;
/// Notes may cycle, as "who passed last" does. More distinct sets of them count as progress.
const MAX_NOTE_SETS: usize = 64;
/// The branches that a throw of a printed die or spinner is taken to have.
const PRINTED_DIE_SIDES: u64 = 6;

pub fn nobody_can_win<E: Engine>(engine: &E, state: &E::State, players: usize) -> bool {
    (0..players).all(|seat| engine.cannot_win(state, seat))
}

/// Whether, however a table script plays on, no piece moves, no score changes and the game does not
/// end.
pub fn nothing_can_change<E: Engine>(engine: &E, state: &E::State) -> bool {
    // A fault is a change too, and the real game will report it.
    engine.game_type().has_multi_step_turns && probe(engine, state).unwrap_or(false)
}

/// Plays on at random from a copy, and returns whether nothing changed.
fn probe<E: Engine>(engine: &E, start: &E::State) -> Result<bool> {
    let mut state = engine.copy(start)?;
    let mut rng = Rng::new(0, 0, Stream::Audit);
    let mut actions = Vec::new();
    let mut events = Vec::new();
    let mut view = View::default();
    let scores = engine.scores(start)?;
    let mut note_sets = Vec::<(Vec<Note>, Vec<Pose>)>::new();
    let mut turns = 0;
    // The product of the choices and throws of this turn, and the largest such product.
    let mut branches = 1u64;
    let mut widest = 1;
    while turns < MIN_TURNS.max(TURNS_PER_BRANCH * widest) {
        if engine.result(&state)?.is_some() {
            return Ok(false);
        }
        let turns_before = engine.turns(&state);
        actions.clear();
        events.clear();
        engine.actions(&state, &mut actions)?;
        let action = &actions[rng.below(actions.len())];
        engine.apply_with_events(&mut state, action, &mut rng, &mut events)?;
        branches = branches.saturating_mul(actions.len() as u64);
        for event in &events {
            match event {
                Event::Moved { from, to, .. } if from != to => return Ok(false),
                Event::Threw(Throw::Plain { sides, .. }) => {
                    branches = branches.saturating_mul(u64::from(*sides))
                }
                Event::Threw(Throw::Printed(_)) | Event::Rolled { .. } => {
                    branches = branches.saturating_mul(PRINTED_DIE_SIDES)
                }
                _ => {}
            }
        }
        view.clear();
        engine.view(&state, Viewer::Referee, &mut view)?;
        // A piece that turns where it lies counts as a note does. A throw is no progress.
        view.poses.retain(|pose| pose.face.is_none());
        if !note_sets
            .iter()
            .any(|(notes, poses)| *notes == view.notes && *poses == view.poses)
        {
            note_sets.push((view.notes.clone(), view.poses.clone()));
        }
        widest = widest.max(branches);
        if widest > MAX_BRANCHES
            || note_sets.len() > MAX_NOTE_SETS
            || engine.scores(&state)? != scores
        {
            return Ok(false);
        }
        if engine.turns(&state) != turns_before {
            turns += 1;
            branches = 1;
        }
    }
    Ok(true)
}
