//! Tests a script's promises in one position. The form of each answer is tested on every call, in `answers`.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::answers::wrong;
use super::call::{Entry, State};
use super::engine::Scripted;
use crate::diag::Result;
use crate::rules::sandbox::with_note;
use crate::rules::{Playable, Rng, Searchable, Viewable};

pub fn audit(engine: &Scripted, state: &State, actions: &[Rc<str>], rng: &mut Rng) -> Result<()> {
    let fail =
        |entry, message: &str, hint: String| Err(engine.blame(entry, *wrong(message, hint)).into());
    let mut copy = engine.copy(state)?;
    let mover = engine.turn(&copy)?;
    if let Some(change) = change(engine, &copy, actions)? {
        let hint = format!(
            "{change}; let `actions` only read the state, and leave chance to `setup` and `apply`"
        );
        return fail(
            Entry::Actions,
            "`actions` gives different answers for the same position",
            hint,
        );
    }
    if engine.game_type().has_hidden_information {
        engine.redeal(&mut copy, mover, rng)?;
        let keep = "leave alone all that the seat can see";
        if engine.result(&copy)?.is_some() {
            return fail(Entry::Redeal, "`redeal` ends the game", keep.into());
        }
        if engine.turn(&copy)? != mover {
            return fail(
                Entry::Redeal,
                "`redeal` changes whose turn it is",
                keep.into(),
            );
        }
        if let Some(change) = change(engine, &copy, actions)? {
            let hint = format!("{change}; {keep}, and name no hidden card in an action");
            return fail(Entry::Redeal, "`redeal` changes the mover's actions", hint);
        }
    }
    // Random bots never rate, no bot looks, and greedy ones shun some actions, so all this might go untried.
    let action = &actions[rng.below(actions.len())];
    if engine.has(Entry::Rate) && actions.len() > 1 {
        engine.rate(&copy, action)?;
    }
    if engine.has(Entry::Show) {
        engine.view(&copy, mover)?;
    }
    engine.apply(&mut copy, action, rng)?;
    let note = |finding| with_note(finding, format!("it comes of trying \"{action}\" next"));
    look(engine, &copy).map_err(|findings| findings.into_iter().map(note).collect())
}

fn look(engine: &Scripted, state: &State) -> Result<()> {
    if engine.result(state)?.is_none() {
        engine.turn(state)?;
        engine.actions(state, &mut Vec::new())?;
    }
    Ok(())
}

/// How the actions in `state` differ from `before`, their order aside.
fn change(engine: &Scripted, state: &State, before: &[Rc<str>]) -> Result<Option<String>> {
    let mut after = Vec::with_capacity(before.len());
    engine.actions(state, &mut after)?;
    if after == before {
        return Ok(None);
    }
    let before = BTreeSet::from_iter(before);
    let after = BTreeSet::from_iter(&after);
    let lost = before
        .difference(&after)
        .next()
        .map(|name| format!("\"{name}\" is no longer legal"));
    Ok(lost.or_else(|| {
        after
            .difference(&before)
            .next()
            .map(|name| format!("\"{name}\" has become legal"))
    }))
}
