//! `sum`, and `where` and `count` with a table: the calls that read a field of many pieces at once.
//!
//! A total or a count says nothing of order, so a strategy may ask for one wherever its seat knows
//! the contents. `where` returns the pieces themselves, so it must know each.

use std::ops::Range;

use super::board::Board;
use super::calls::{fail_argument, fail_needs_colon, self_zones};
use super::lists::return_list;
use super::notes::{push_note, push_piece_value};
use super::reading::{fail_hidden_read, may_read};
use super::world::{BuiltInKey, Handle, World};
use crate::rules::sandbox::{NativeReturn, Stack, StackIndex, Type, Value};

const MAX_CONDITIONS: StackIndex = 16;
/// The table of conditions is the call's one argument. Its keys and values are pushed above it.
const FILTER: StackIndex = 2;

/// Whether the key at an index is printed on pieces, and so may be secret. It fails if it is neither
/// that nor a possible note.
fn is_printed(stack: &mut Stack, world: &World, key: StackIndex) -> bool {
    match world.name(stack.get(key)) {
        Some(name) if name.is_column || name.built_in == BuiltInKey::Value => return true,
        Some(name) if name.is_set => {}
        Some(name) if matches!(name.built_in, BuiltInKey::Turn | BuiltInKey::Spot) => {}
        _ => {
            let spelling = &world.spelling;
            spelling.require_possible(stack, &world.layout, Handle::Piece(0), key);
        }
    }
    false
}

fn quoted(stack: &Stack, key: StackIndex) -> String {
    stack.get(key).describe().replace('"', "`")
}

/// Fails if a strategy is running whose seat does not know what these zones hold.
fn require_contents(stack: &mut Stack, world: &World, zones: Range<u32>, key: StackIndex) {
    let Some(seat) = world.strategy_seat.get() else {
        return;
    };
    for zone in zones {
        if !world
            .play
            .borrow_mut()
            .knows_contents(seat, zone, &world.layout)
        {
            let field = quoted(stack, key);
            fail_hidden_read(stack, &field);
        }
    }
}

/// `zone:sum(field)`.
pub fn sum(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "player.hand:sum(\"points\")";
    let world = World::current(stack);
    let zones = self_zones(stack, world, EXAMPLE);
    if stack.type_of(2) != Type::String {
        fail_argument(stack, 2, "`sum` needs the name of a field", EXAMPLE);
    }
    if is_printed(stack, world, 2) {
        require_contents(stack, world, zones.clone(), 2);
    }
    let board = &world.play.borrow().board;
    let mut total = 0.0;
    for zone in zones {
        stack.charge(2 * board.zones[zone].len() as u64);
        for piece in &board.zones[zone] {
            stack.set_top(2);
            push_piece_value(stack, world, board, *piece, 2);
            total += match stack.last() {
                Value::Number(number) => number,
                Value::Nil => 0.0,
                _ => fail_not_a_number(stack),
            };
        }
    }
    stack.push_number(total);
    NativeReturn::Values(1)
}

#[cold]
fn fail_not_a_number(stack: &mut Stack) -> ! {
    let message = format!(
        "`sum` needs numbers, and the {} of a piece is a {}",
        quoted(stack, 2),
        stack.last().type_name()
    );
    let hint = "add them up in a loop, with a table that says what each is worth";
    stack.fail_with_hint(message, hint)
}

/// The native half of `list:where { … }`.
pub fn matching(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "player.hand:where { suit = \"hearts\" }";
    let world = World::current(stack);
    let (found, handle) = select(stack, world, false, EXAMPLE);
    return_list(stack, world, &found, handle)
}

/// The native half of `list:count { … }`.
pub fn count(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "player.deck:count { name = \"Forge\" }";
    let world = World::current(stack);
    let (found, _) = select(stack, world, true, EXAMPLE);
    stack.push_number(found.len() as f64);
    NativeReturn::Values(1)
}

/// The pieces or zones that meet every condition, and what makes each a handle.
fn select(
    stack: &mut Stack,
    world: &World,
    is_count: bool,
    example: &str,
) -> (Vec<u32>, fn(u32) -> Handle) {
    let layout = &*world.layout;
    let (zones, has_pieces) = match world.handle_at(stack, 1) {
        Some(Handle::Zone(zone)) => (zone..zone + 1, true),
        Some(Handle::List(group)) => {
            let group = &layout.groups[group];
            (group.zones.clone(), group.is_piles())
        }
        _ => fail_needs_colon(stack, example),
    };
    let keys = push_conditions(stack, world, example);
    let printed: Vec<StackIndex> = keys
        .clone()
        .step_by(2)
        .filter(|key| is_printed(stack, world, *key))
        .collect();
    if has_pieces && let Some(&key) = printed.first() {
        require_contents(stack, world, zones.clone(), key);
        if !is_count {
            require_order(stack, world, zones.clone(), key);
        }
    }

    let board = &world.play.borrow().board;
    let handle: fn(u32) -> Handle = if has_pieces {
        Handle::Piece
    } else {
        Handle::Zone
    };
    let mut found = Vec::new();
    for zone in zones {
        if has_pieces {
            found.extend(&board.zones[zone]);
        } else if layout.open_grid(layout.zones[zone].group).is_none()
            || !board.zones[zone].is_empty()
        {
            found.push(zone);
        }
    }
    stack.charge((found.len() * keys.len()) as u64);
    found.retain(|item| {
        let mut keys = keys.clone().step_by(2);
        keys.all(|key| meets(stack, world, board, handle(*item), key))
    });
    (found, handle)
}

fn require_order(stack: &mut Stack, world: &World, zones: Range<u32>, key: StackIndex) {
    if world.strategy_seat.get().is_none() {
        return;
    }
    for zone in zones {
        let pieces = world.play.borrow().board.zones[zone].clone();
        if !pieces.iter().all(|piece| may_read(world, *piece)) {
            let field = quoted(stack, key);
            fail_hidden_read(stack, &field);
        }
    }
}

/// Pushes each key of the filter with its value above it, and returns where they lie.
fn push_conditions(stack: &mut Stack, world: &World, example: &str) -> Range<StackIndex> {
    const WANTED: &str = "this call needs a table of fields with their values, or a function";
    stack.set_top(FILTER);
    if stack.type_of(FILTER) != Type::Table || world.handle_at(stack, FILTER).is_some() {
        fail_argument(stack, FILTER, WANTED, example);
    }
    stack.reserve(2 * MAX_CONDITIONS as u16 + 12);
    let mut cursor = 0;
    while let Some(next) = stack.push_entry(FILTER, cursor) {
        if stack.type_of(stack.top() - 1) != Type::String {
            let hint = format!("write it as `{example}`");
            stack.fail_with_hint("each value needs the name of a field before it", hint);
        }
        if stack.top() > FILTER + 2 * MAX_CONDITIONS {
            let message = format!("this call asks for over {MAX_CONDITIONS} fields");
            stack.fail_limit(message, "give it a function instead");
        }
        cursor = next;
    }
    FILTER + 1..stack.top() + 1
}

/// Whether a piece or a zone has the value above `key`. `false` also stands for none, and a plain
/// list for any of its items.
#[inline]
fn meets(stack: &mut Stack, world: &World, board: &Board, item: Handle, key: StackIndex) -> bool {
    let top = stack.top();
    match item {
        Handle::Piece(piece) => {
            push_piece_value(stack, world, board, piece, key);
        }
        _ => push_zone_value(stack, world, item, key),
    }
    let wanted = stack.get(key + 1);
    let is_met = match (wanted, stack.last()) {
        (Value::Boolean(false), own) => !own.is_truthy(),
        (Value::Object(Type::Table, _), own) if world.handle(wanted).is_none() => {
            stack.host().count(stack.length(key + 1) as u64);
            own == wanted || stack.items(key + 1).any(|other| other == own)
        }
        (_, own) => own == wanted,
    };
    stack.set_top(top);
    is_met
}

/// Pushes a zone's note, or else the field of its space.
fn push_zone_value(stack: &mut Stack, world: &World, handle: Handle, key: StackIndex) {
    if push_note(stack, world, handle, key) == Type::Nil
        && let Handle::Zone(zone) = handle
        && let Some(kind) = world.layout.zones[zone].space
    {
        world.push_field_of(stack, kind, key);
    }
}
