//! Whether a game can still come to an end.

use super::{Engine, Event, Note, Rng, Stream, Throw, View, Viewer};
use crate::diag::Result;

/// The probe plays at least this many turns, and this many for each way that its widest turn could go.
const FEWEST_TURNS: u64 = 1200;
const TURNS_A_WAY: u64 = 20;
/// A turn that can go more ways may hide a way out that chance would not find.
const MOST_WAYS: u64 = 500;
/// Notes may go round, as "who passed last" does. Past this many sets of them, they are getting somewhere.
const MOST_NOTE_SETS: usize = 64;

pub fn nobody_can_win<E: Engine>(engine: &E, state: &E::State, players: usize) -> bool {
    (0..players).all(|seat| engine.cannot_win(state, seat))
}

/// Whether, however a table script plays on, no piece moves, no score changes and the game does not end.
pub fn nothing_can_change<E: Engine>(engine: &E, state: &E::State) -> bool {
    // A fault is a change too, and the real game will report it.
    engine.game_type().has_multi_step_turns && probe(engine, state).unwrap_or(false)
}

fn probe<E: Engine>(engine: &E, start: &E::State) -> Result<bool> {
    let mut state = engine.copy(start)?;
    let mut rng = Rng::new(0, 0, Stream::Audit);
    let mut actions = Vec::new();
    let mut events = Vec::new();
    let mut view = View::default();
    let scores = engine.scores(start)?;
    let mut note_sets = Vec::<Vec<Note>>::new();
    let mut turns = 0;
    let mut ways = 1u64;
    let mut widest = 1;
    while turns < FEWEST_TURNS.max(TURNS_A_WAY * widest) {
        if engine.result(&state)?.is_some() {
            return Ok(false);
        }
        let turns_before = engine.turns(&state);
        actions.clear();
        events.clear();
        engine.actions(&state, &mut actions)?;
        engine.apply_with_events(
            &mut state,
            &actions[rng.below(actions.len())],
            &mut rng,
            &mut events,
        )?;
        ways = ways.saturating_mul(actions.len() as u64);
        for event in &events {
            match event {
                Event::Moved { from, to, .. } if from != to => return Ok(false),
                Event::Threw(Throw::Plain { sides, .. }) => {
                    ways = ways.saturating_mul(u64::from(*sides))
                }
                Event::Threw(Throw::Printed(_)) => ways = ways.saturating_mul(6),
                _ => {}
            }
        }
        view.clear();
        engine.view(&state, Viewer::Referee, &mut view)?;
        if !note_sets.contains(&view.notes) {
            note_sets.push(view.notes.clone());
        }
        widest = widest.max(ways);
        if widest > MOST_WAYS
            || note_sets.len() > MOST_NOTE_SETS
            || engine.scores(&state)? != scores
        {
            return Ok(false);
        }
        if engine.turns(&state) != turns_before {
            turns += 1;
            ways = 1;
        }
    }
    Ok(true)
}
