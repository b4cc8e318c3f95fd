//! The metamethods of handles, which read and set the keys that a handle does not hold itself.
//!
//! Most of those are *notes*: values that the script keeps on the game, a player, a zone or a
//! piece. Handles are shared by all games, so notes lie in the position's state, which is a table
//! from each handle that has any to the table of them.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::board::NoteDigest;
use super::calls::fail_argument;
use super::log::LogEntry;
use super::reading::{fail_hidden_read, may_read};
use super::spelling::{FIXED_ZONE, printed_field, require_no_typo};
use super::world::{BuiltInKey, Handle, KeyInfo, World};
use crate::rules::sandbox::{NativeReturn, STATE, Slot, Stack, StackIndex, Type, Value};

/// Pushes a handle's note under the key at an index, or nil. It leaves other values below that.
#[inline]
pub fn push_note(stack: &mut Stack, world: &World, handle: Handle, key: StackIndex) -> Type {
    stack.push_slot(STATE);
    let notes = world.push(stack, handle);
    if stack.raw_get(notes - 1) == Type::Nil {
        return Type::Nil;
    }
    stack.push_copy(key);
    stack.raw_get(notes)
}

/// Runs a metamethod of a table of notes as that of their owner, whose handle it has captured.
#[inline]
pub fn for_owner(stack: &mut Stack, method: fn(&mut Stack) -> NativeReturn) -> NativeReturn {
    stack.push_captured(1);
    stack.replace(1);
    method(stack)
}

/// `__index`, with the handle at 1 and the key at 2.
pub fn get(stack: &mut Stack) -> NativeReturn {
    let world = World::current(stack);
    let Some(handle) = world.handle_at(stack, 1) else {
        return NativeReturn::Values(0);
    };
    let key = stack.get(2);
    let name = world.name(key);
    let is_text = matches!(key, Value::String(_));
    let (built_in, is_column) = name.map_or((BuiltInKey::Other, false), |name| {
        (name.built_in, name.is_column)
    });
    let mut may_be_absent = !is_text || name.is_some_and(|name| name.is_set);
    match (handle, built_in) {
        (Handle::Zone(_) | Handle::List(_), _) if key.number().is_some() => {
            return NativeReturn::Values(0);
        }
        (Handle::Player(seat), BuiltInKey::Score) => {
            stack.push_number(world.play.borrow().board.scores[seat]);
            return NativeReturn::Values(1);
        }
        (Handle::Player(seat), BuiltInKey::Out) => {
            stack.push_boolean(world.play.borrow().board.out.has(seat));
            return NativeReturn::Values(1);
        }
        (Handle::Piece(piece), BuiltInKey::Zone) => {
            world.push(
                stack,
                Handle::Zone(world.play.borrow().board.locations[piece].zone),
            );
            return NativeReturn::Values(1);
        }
        (Handle::Piece(piece), _) if is_column || built_in == BuiltInKey::Fields => {
            if !may_read(world, piece) {
                fail_hidden_read(stack, &format!("`{}`", name.map_or("", |name| &name.text)));
            }
            stack.push_slot(world.kind_slot(world.layout.pieces[piece].kind));
            if built_in == BuiltInKey::Fields {
                return NativeReturn::Values(1);
            }
            stack.push_copy(2);
            // A piece that lacks the column may have a note of that name, if any piece has notes.
            if stack.raw_get(3) != Type::Nil || world.play.borrow().board.digests.is_empty() {
                return NativeReturn::Values(1);
            }
            may_be_absent = true;
        }
        _ => {}
    }
    if push_note(stack, world, handle, 2) != Type::Nil {
        return NativeReturn::Values(1);
    }
    if let Some(slot) = yielding_key(world, handle, name).filter(|_| !is_column) {
        stack.push_slot(slot);
    } else if !may_be_absent {
        world
            .spelling
            .require_possible(stack, &world.layout, handle, 2);
    }
    NativeReturn::Values(1)
}

/// The value of a built-in key that gives way to a zone, a column or a note of the same name.
#[inline]
fn yielding_key(world: &World, handle: Handle, key: Option<&KeyInfo>) -> Option<Slot> {
    let key = key?;
    match handle {
        Handle::Game if key.built_in == BuiltInKey::Has && !key.is_set => Some(world.components),
        Handle::Piece(_) => phrase_method(world, key),
        Handle::Zone(zone) if world.layout.zones[zone].space.is_some() => phrase_method(world, key),
        _ => None,
    }
}

/// `play` or `says`, in a game that has phrases.
#[inline]
fn phrase_method(world: &World, key: &KeyInfo) -> Option<Slot> {
    let bindings = world.phrases.as_ref()?;
    match key.built_in {
        BuiltInKey::Play => Some(bindings.play),
        BuiltInKey::Says => Some(bindings.says),
        _ => None,
    }
}

/// `__index` of a row's fields, where a key that is not there may be left out on purpose.
pub fn get_field(stack: &mut Stack) -> NativeReturn {
    let world = World::current(stack);
    let key = world.name(stack.get(2));
    if stack.type_of(1) != Type::Table || key.is_some_and(|key| key.is_column) {
        return NativeReturn::Values(0);
    }
    let is_row = world
        .phrases
        .as_ref()
        .is_some_and(|bindings| bindings.is_row(stack, 1));
    if is_row && let Some(method) = key.and_then(|key| phrase_method(world, key)) {
        stack.push_slot(method);
        return NativeReturn::Values(1);
    }
    require_no_typo(stack);
    NativeReturn::Values(0)
}

/// `__newindex`, with the handle at 1, the key at 2 and the value at 3.
pub fn set(stack: &mut Stack) -> NativeReturn {
    let world = World::current(stack);
    let Some(handle) = world.handle_at(stack, 1) else {
        return NativeReturn::Values(0);
    };
    let key = world.name(stack.get(2));
    match (handle, key.map(|key| key.built_in)) {
        (Handle::Player(seat), Some(BuiltInKey::Score)) => set_score(stack, world, seat),
        (Handle::Player(seat), Some(BuiltInKey::Out)) => set_out(stack, world, seat),
        _ => set_note(stack, world, handle, key),
    }
    NativeReturn::Values(0)
}

#[inline]
fn set_score(stack: &mut Stack, world: &World, seat: usize) {
    let mut play = world.play_mut(stack, "change a score");
    let Some(score) = stack.get(3).number().filter(|score| score.is_finite()) else {
        fail_argument(stack, 3, "`score` needs a number", "player.score += 1")
    };
    // Adding zero makes -0 the same as 0.
    let score = score + 0.0;
    if play.board.scores[seat] != score {
        play.board.scores[seat] = score;
        play.record(LogEntry::Scored { seat, score }, &world.layout);
        world.charge(stack, &mut play);
    }
}

fn set_out(stack: &mut Stack, world: &World, seat: usize) {
    let mut play = world.play_mut(stack, "set a note");
    let out = play.board.out;
    play.board.out = if stack.get(3).is_truthy() {
        out.with(seat)
    } else {
        out.iter().filter(|other| *other != seat).collect()
    };
    world.sync_seating(stack, &play);
}

#[inline]
fn set_note(stack: &mut Stack, world: &World, handle: Handle, key: Option<&KeyInfo>) {
    let mut play = world.play_mut(stack, "set a note");
    require_settable(stack, world, handle, key);

    let state = 4;
    let notes = 5;
    stack.push_slot(STATE);
    stack.push_copy(1);
    if stack.raw_get(state) == Type::Nil {
        // This is the handle's first note.
        stack.pop(1);
        stack.push_table(0, 2);
        stack.push_copy(1);
        stack.push_copy(notes);
        stack.raw_set(state);
        if let Some([_, of_notes]) = world.metatables(handle) {
            stack.push_slot(of_notes);
            stack.set_metatable(notes);
            world.link_notes(stack, handle);
        }
    }
    stack.push_copy(2);
    stack.push_copy(3);
    stack.raw_set(notes);
    if let Handle::Piece(piece) = handle {
        play.board.set_digest(piece, digest(stack, world, notes));
    }
}

/// Raises an error if the key at 2 cannot be a note of this handle.
#[inline]
fn require_settable(stack: &mut Stack, world: &World, handle: Handle, key: Option<&KeyInfo>) {
    match (handle, key) {
        (Handle::Zone(_), _) if stack.type_of(2) == Type::Number => {
            stack.fail_with_hint("a zone cannot be written to", FIXED_ZONE)
        }
        (Handle::Zone(zone), _) if is_built_in(stack, world, zone) => stack.fail_with_hint(
            format!("{} of a zone cannot be changed", stack.get(2).describe()),
            "give the note another name",
        ),
        (Handle::List(_), _) => stack.fail_with_hint(
            "a list of zones cannot be changed",
            "put the note on one zone, or on `game`",
        ),
        (Handle::Piece(_), Some(key)) if key.built_in == BuiltInKey::Zone => stack.fail_with_hint(
            "`zone` cannot be set",
            "move the piece with `piece:to(zone)`",
        ),
        (Handle::Piece(piece), Some(key))
            if key.built_in == BuiltInKey::Fields
                || key.is_column && is_printed(stack, world, piece) =>
        {
            let (message, hint) = printed_field(&key.text);
            stack.fail_with_hint(message, hint)
        }
        _ => {}
    }
}

/// Whether the key being set is a field of the piece's row.
fn is_printed(stack: &mut Stack, world: &World, piece: u32) -> bool {
    stack.push_slot(world.kind_slot(world.layout.pieces[piece].kind));
    stack.push_copy(2);
    let is_there = stack.raw_get(4) != Type::Nil;
    stack.set_top(3);
    is_there
}

/// Whether the key being set is one that every such zone has, as `number` or `deal`.
fn is_built_in(stack: &mut Stack, world: &World, zone: u32) -> bool {
    world.push(stack, Handle::Zone(zone));
    stack.push_metatable(4);
    stack.push_named(5, "__index");
    stack.push_copy(2);
    let is_there = stack.raw_get(6) != Type::Nil;
    stack.set_top(3);
    is_there
}

/// Hashes a table of notes. A note that is `false` counts as none.
///
/// The entries' hashes are summed, since their order is arbitrary. Equal digests are taken for
/// equal notes, so this needs a strong hash: under a linear one, `{ a = 1, b = 2 }` and
/// `{ a = 2, b = 1 }` would have the same sum.
fn digest(stack: &Stack, world: &World, notes: StackIndex) -> NoteDigest {
    let mut digest = NoteDigest::default();
    for (_, key, value) in stack.entries(notes, 0) {
        if !value.is_truthy() {
            continue;
        }
        let mut hash = 0;
        for part in [key, value] {
            // The tag keeps values of different types apart.
            let chain = |tag: u64, bytes: &[u8]| xxh3_64_with_seed(bytes, hash ^ tag);
            hash = match (part, world.handle(part)) {
                (_, Some(handle)) => chain(1, &world.number(handle).to_le_bytes()),
                (Value::Number(number), _) => chain(2, &(number + 0.0).to_le_bytes()),
                (Value::String(bytes), _) => chain(3, bytes),
                (Value::Boolean(flag), _) => chain(4, &[flag.into()]),
                _ => {
                    digest.holds_table = true;
                    chain(5, &[])
                }
            };
        }
        digest.hash = digest.hash.wrapping_add(hash);
        stack.host().count(1);
    }
    digest
}
