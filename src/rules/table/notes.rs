//! The metamethods of handles, which read and set the keys that a handle does not hold itself.
//!
//! Most of those are *notes*: values that the script keeps on the game, a player, a zone or a
//! piece. Handles are shared by all games, so notes lie in the position's state, which is a table
//! from each handle that has any to the table of them.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::board::{Board, NoteDigest};
use super::calls::fail_argument;
use super::handles::{Receiver, YIELDING_METHODS};
use super::reading::{fail_hidden_read, may_read};
use super::spelling::{FIXED_ZONE, printed_field, require_no_typo};
use super::world::{BuiltInKey, Handle, KeyInfo, World};
use super::zones::LinkEnd;
use crate::game::Choice;
use crate::rules::PlaceForm;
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
    // Whether the rules' own reads come here depends on earlier games, so those are not counted.
    if world.strategy_seat.get().is_some() {
        stack.host().count_as_own_step();
    }
    let key = stack.get(2);
    let name = world.name(key);
    let (built_in, is_column) = name.map_or((BuiltInKey::Other, false), |name| {
        (name.built_in, name.is_column)
    });
    let mut may_be_absent =
        !matches!(key, Value::String(_)) || name.is_some_and(|name| name.is_set);
    let found = match (handle, built_in) {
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
            let zone = world.play.borrow().board.locations[piece].zone;
            world.push(stack, world.handle_of_zone(zone));
            return NativeReturn::Values(1);
        }
        (Handle::Piece(piece), _) => {
            let info = &world.layout.pieces[piece];
            let is_face = built_in == BuiltInKey::Value && info.die.is_some();
            if (is_column || is_face || built_in == BuiltInKey::Fields) && !may_read(world, piece) {
                fail_hidden_read(stack, &format!("`{}`", name.map_or("", |name| &name.text)));
            }
            if built_in == BuiltInKey::Fields {
                stack.push_slot(world.kind_slot(info.kind));
                return NativeReturn::Values(1);
            }
            may_be_absent |= is_column || matches!(built_in, BuiltInKey::Turn | BuiltInKey::Spot);
            push_piece_value(stack, world, &world.play.borrow().board, piece, 2)
        }
        _ => push_note(stack, world, handle, 2),
    };
    let is_answered =
        found != Type::Nil || name.is_some_and(|name| push_yielding(stack, world, handle, name));
    if !is_answered && !may_be_absent {
        world
            .spelling
            .require_possible(stack, &world.layout, handle, 2);
    }
    NativeReturn::Values(1)
}

/// Pushes what a piece has under the key at an index: a field, a note, how it lies, or a field of the
/// face that it shows. It leaves other values below that.
#[inline]
pub fn push_piece_value(
    stack: &mut Stack,
    world: &World,
    board: &Board,
    piece: u32,
    key: StackIndex,
) -> Type {
    let layout = &*world.layout;
    let found = world.push_field_of(stack, layout.pieces[piece].kind, key);
    if found != Type::Nil {
        return found;
    }
    if !board.markings.is_empty() && push_note(stack, world, Handle::Piece(piece), key) != Type::Nil
    {
        return stack.type_of(stack.top());
    }
    let Some(name) = world.name(stack.get(key)) else {
        return Type::Nil;
    };
    let placement = board.markings(piece).placement;
    match (name.built_in, placement.turn, placement.spot) {
        (BuiltInKey::Turn, Some(turn), _) => stack.push_number(turn.into()),
        (BuiltInKey::Turn, None, _) if !name.may_be_note && !name.is_column => {
            stack.push_number(0.0)
        }
        (BuiltInKey::Spot, _, Some(spot)) => stack.push_string(spot.name()),
        _ if name.may_be_note && board.roll(piece).is_none() => {}
        _ => {
            // A face with no `value`, such as a picture, goes by its name.
            if let Some(face) = board.face(piece, layout)
                && world.push_field_of(stack, face, key) == Type::Nil
                && name.built_in == BuiltInKey::Value
            {
                stack.push_string(&layout.kinds[face].name);
            }
        }
    }
    stack.type_of(stack.top())
}

/// Pushes the value of a built-in key that gives way to a zone, a column or a note of the same name.
/// Returns whether this is one.
#[inline]
fn push_yielding(stack: &mut Stack, world: &World, handle: Handle, key: &KeyInfo) -> bool {
    let receiver = match handle {
        Handle::Player(_) => Some(Receiver::Player),
        Handle::Zone(_) => Some(Receiver::Zone),
        Handle::Piece(_) => Some(Receiver::Piece),
        Handle::Game | Handle::List(_) => None,
    };
    let slot = match (handle, key.built_in) {
        (_, BuiltInKey::Method(index)) if Some(YIELDING_METHODS[index].1) == receiver => {
            let is_card =
                matches!(handle, Handle::Piece(piece) if world.layout.pieces[piece].die.is_none());
            let gives_way = key.may_be_note || is_card && key.is_column;
            (!gives_way).then_some(Slot(world.first_method.0 + index as i32))
        }
        (Handle::Game, BuiltInKey::Has) if !key.is_set && !key.is_column => Some(world.components),
        (Handle::Game, BuiltInKey::Rows) if !key.is_set => Some(world.rows),
        (Handle::Player(seat), BuiltInKey::Side) => {
            let side = world.play.borrow().board.sides.get(seat).copied();
            if let Some(side) = side {
                stack.push_string(&world.layout.sides.names[side]);
            }
            // A script may be written for a game with sides or without.
            return true;
        }
        (Handle::Piece(_), _) if !key.is_column => phrase_method(world, key),
        (Handle::Zone(zone), _) => return push_of_zone(stack, world, zone, key),
        _ => None,
    };
    if let Some(slot) = slot {
        stack.push_slot(slot);
    }
    slot.is_some()
}

/// `push_yielding`, for what a zone has from its board or grid. The key is at 2.
fn push_of_zone(stack: &mut Stack, world: &World, zone: u32, key: &KeyInfo) -> bool {
    let layout = &*world.layout;
    let info = &layout.zones[zone];
    let is_on_map = matches!(info.place.form, PlaceForm::MapPlace | PlaceForm::MapLink);
    match (key.built_in, info.space, info.ends) {
        (BuiltInKey::Column | BuiltInKey::Row, None, _) => {
            let Some([column, row]) = layout.coordinates(&world.play.borrow().board, zone) else {
                return false;
            };
            let is_column = key.built_in == BuiltInKey::Column;
            stack.push_number(if is_column { column } else { row }.into());
        }
        (BuiltInKey::Ends, _, Some(ends)) => {
            let list = stack.push_table(2, 0);
            for (place, end) in (1..).zip(ends) {
                stack.push_slot(match end {
                    LinkEnd::Zone(zone) => world.slot(Handle::Zone(zone)),
                    LinkEnd::Row(kind) => world.kind_slot(kind),
                });
                stack.set_item(list, place);
            }
        }
        (_, Some(kind), _) if key.is_column && is_on_map => {
            world.push_field_of(stack, kind, 2);
        }
        (_, Some(_), _) if !key.is_column => {
            let Some(method) = phrase_method(world, key) else {
                return false;
            };
            stack.push_slot(method);
        }
        _ => return false,
    }
    true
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
    play.set_score(seat, score, &world.layout);
    world.charge(stack, &mut play);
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
        play.board.markings_mut(piece).notes = digest(stack, world, notes);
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
    let is_there = world.push_field_of(stack, world.layout.pieces[piece].kind, 2) != Type::Nil;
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
