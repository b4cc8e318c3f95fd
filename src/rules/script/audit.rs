//! Tests, on a copy of one position, that a script's functions agree with each other: `actions` is
//! repeatable, and `redeal` changes nothing that the mover can see.
//!
//! The form of each answer is tested on every call, in `answers`.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::answers::script_error;
use super::call::{EntryPoint, State};
use super::engine::ScriptEngine;
use crate::diag::Result;
use crate::rules::sandbox::with_note;
use crate::rules::{Playable, Rng, Searchable};

pub fn audit(
    engine: &ScriptEngine,
    state: &State,
    actions: &[Rc<str>],
    rng: &mut Rng,
) -> Result<()> {
    let fail = |entry, message: &str, hint: String| {
        Err(engine.locate_at(entry, *script_error(message, hint)).into())
    };
    let mut copy = engine.copy(state)?;
    let mover = engine.turn(&copy)?;
    if let Some(change) = changed_actions(engine, &copy, actions)? {
        let hint = format!(
            "{change}; let `actions` only read the state, and leave chance to `setup` and `apply`"
        );
        return fail(
            EntryPoint::Actions,
            "`actions` gives different answers for the same position",
            hint,
        );
    }
    if engine.game_type().has_hidden_information {
        engine.redeal(&mut copy, mover, rng)?;
        let keep = "leave alone all that the seat can see";
        if engine.result(&copy)?.is_some() {
            return fail(EntryPoint::Redeal, "`redeal` ends the game", keep.into());
        }
        if engine.turn(&copy)? != mover {
            return fail(
                EntryPoint::Redeal,
                "`redeal` changes whose turn it is",
                keep.into(),
            );
        }
        if let Some(change) = changed_actions(engine, &copy, actions)? {
            let hint = format!("{change}; {keep}, and name no hidden card in an action");
            return fail(
                EntryPoint::Redeal,
                "`redeal` changes the mover's actions",
                hint,
            );
        }
    }
    // Random bots never call `rate`, no bot calls `show`, and greedy ones avoid some actions. So
    // all of these might go untried.
    let action = &actions[rng.below(actions.len())];
    if engine.has(EntryPoint::Rate) && actions.len() > 1 {
        engine.rate(&copy, action)?;
    }
    if engine.has(EntryPoint::Show) {
        engine.view(&copy, mover)?;
    }
    engine.apply(&mut copy, action, rng)?;
    let note = |finding| with_note(finding, format!("it comes of trying \"{action}\" next"));
    query_position(engine, &copy).map_err(|findings| findings.into_iter().map(note).collect())
}

/// Asks what a game asks after each step, for the sake of any error.
fn query_position(engine: &ScriptEngine, state: &State) -> Result<()> {
    if engine.result(state)?.is_none() {
        engine.turn(state)?;
        engine.actions(state, &mut Vec::new())?;
    }
    Ok(())
}

/// How the actions in `state` differ from `before`, their order aside.
fn changed_actions(
    engine: &ScriptEngine,
    state: &State,
    before: &[Rc<str>],
) -> Result<Option<String>> {
    let mut after = Vec::with_capacity(before.len());
    engine.actions(state, &mut after)?;
    if after == before {
        return Ok(None);
    }
    let before = BTreeSet::from_iter(before);
    let after = BTreeSet::from_iter(&after);
    if let Some(name) = before.difference(&after).next() {
        return Ok(Some(format!("\"{name}\" is no longer legal")));
    }
    let gained = after.difference(&before).next();
    Ok(gained.map(|name| format!("\"{name}\" has become legal")))
}
