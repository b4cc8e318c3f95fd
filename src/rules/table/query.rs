//! `sum`, and `where` and `count` with a table: the calls that read a field of many pieces at once.
//!
//! A total or a count says nothing of order, so a strategy may ask for one wherever its seat knows
//! the contents. `where` returns the pieces themselves, so it must know each.

use std::ops::Range;

use super::board::Board;
use super::calls::{fail_argument, fail_needs_colon};
use super::layout::IdVec;
use super::lists::return_list;
use super::notes::{push_note, push_piece_value};
use super::reading::{fail_hidden_read, may_read};
use super::world::{BuiltInKey, Handle, World};
use crate::rules::sandbox::{Identity, NativeReturn, Stack, StackIndex, Type, Value};

const PUBLIC_KEYS: [BuiltInKey; 5] = [
    BuiltInKey::Turn,
    BuiltInKey::Spot,
    BuiltInKey::Out,
    BuiltInKey::Score,
    BuiltInKey::Side,
];
const MAX_CONDITIONS: StackIndex = 16;
/// The table of conditions is the call's one argument. Its keys and values are pushed above it.
const FILTER: StackIndex = 2;

/// Whether the key at an index is printed on pieces, and so may be secret. It fails if it is neither
/// that nor a possible note.
fn is_printed(stack: &mut Stack, world: &World, key: StackIndex) -> bool {
    match world.name(stack.get(key)) {
        Some(name) if name.is_column || name.built_in == BuiltInKey::Value => return true,
        Some(name) if name.is_set => {}
        Some(name) if PUBLIC_KEYS.contains(&name.built_in) => {}
        _ if is_key_of_place(stack, world, key) => {}
        _ => {
            let spelling = &world.spelling;
            spelling.require_possible(stack, &world.layout, Handle::Piece(0), key);
        }
    }
    false
}

/// Whether the key at an index is one that players or zones have, and the call is not on a zone.
fn is_key_of_place(stack: &Stack, world: &World, key: StackIndex) -> bool {
    matches!(
        stack.get(key),
        Value::String(b"seat" | b"number" | b"column" | b"row")
    ) && !matches!(world.handle_at(stack, 1), Some(Handle::Zone(_)))
}

fn quoted(stack: &Stack, key: StackIndex) -> String {
    stack.get(key).describe().replace('"', "`")
}

/// What the zone or the list at 1 holds. `secret` is a key that a strategy may read only of pieces
/// that its seat knows, or with `needs_order` false, of a zone whose contents it knows.
fn members(
    stack: &mut Stack,
    world: &World,
    secret: Option<StackIndex>,
    needs_order: bool,
    example: &str,
) -> Vec<Handle> {
    let layout = &*world.layout;
    let zones = match world.handle_at(stack, 1) {
        Some(Handle::Zone(zone)) => Some(zone..zone + 1),
        Some(Handle::List(group)) if layout.groups[group].is_piles() => {
            Some(layout.groups[group].zones.clone())
        }
        Some(Handle::List(_)) => None,
        None if stack.type_of(1) == Type::Table && stack.top() > 1 => None,
        _ => fail_needs_colon(stack, example),
    };
    let handles: Option<Vec<Handle>> = match &zones {
        Some(zones) if zones.len() == 1 => {
            let pieces = &world.play.borrow().board.zones[zones.start];
            Some(pieces.iter().copied().map(Handle::Piece).collect())
        }
        _ => stack.items(1).map(|item| world.handle(item)).collect(),
    };
    let Some(handles) = handles else {
        let message = "this call needs a list of pieces, zones or players";
        stack.fail_with_hint(message, "loop over the list instead")
    };
    stack.charge(2 * handles.len() as u64);
    if let Some((seat, key)) = world.strategy_seat.get().zip(secret) {
        let is_known = match zones.filter(|_| !needs_order) {
            Some(mut zones) => {
                zones.all(|zone| world.play.borrow_mut().knows_contents(seat, zone, layout))
            }
            None => handles.iter().all(|handle| match handle {
                Handle::Piece(piece) => may_read(world, *piece),
                _ => true,
            }),
        };
        if !is_known {
            let field = quoted(stack, key);
            fail_hidden_read(stack, &field);
        }
    }
    handles
}

/// `zone:sum(field)`.
pub fn sum(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "player.hand:sum(\"points\")";
    let world = World::current(stack);
    if stack.type_of(1) != Type::Table {
        fail_needs_colon(stack, EXAMPLE);
    }
    if stack.type_of(2) != Type::String {
        fail_argument(stack, 2, "`sum` needs the name of a field", EXAMPLE);
    }
    let secret = is_printed(stack, world, 2).then_some(2);
    let members = members(stack, world, secret, false, EXAMPLE);
    let board = &world.play.borrow().board;
    let mut total = 0.0;
    stack.set_top(2);
    let cells = column(stack, world, 2);
    for member in members {
        total += match value_of(stack, world, board, member, cells, 2) {
            Identity::Number(number) => number,
            Identity::Nil => 0.0,
            _ => {
                push_value(stack, world, board, member, 2);
                fail_not_a_number(stack)
            }
        };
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
    let found = select(stack, world, true, EXAMPLE);
    return_list(stack, world, found)
}

/// The native half of `list:count { … }`.
pub fn count(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "player.deck:count { name = \"Forge\" }";
    let world = World::current(stack);
    let found = select(stack, world, false, EXAMPLE);
    stack.push_number(found.len() as f64);
    NativeReturn::Values(1)
}

/// The members that meet every condition.
fn select(stack: &mut Stack, world: &World, needs_order: bool, example: &str) -> Vec<Handle> {
    if stack.type_of(1) != Type::Table || stack.top() < FILTER {
        fail_needs_colon(stack, example);
    }
    let keys = push_conditions(stack, world, example).step_by(2);
    let printed = keys.clone().filter(|key| is_printed(stack, world, *key));
    let secret = printed.min();
    let mut found = members(stack, world, secret, needs_order, example);
    let board = &world.play.borrow().board;
    for key in keys {
        keep_matching(stack, world, board, &mut found, key);
    }
    found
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

/// Keeps the members that have the value above `key`. `false` also stands for none, and a plain list
/// for any of its items.
#[inline]
fn keep_matching(
    stack: &mut Stack,
    world: &World,
    board: &Board,
    members: &mut Vec<Handle>,
    key: StackIndex,
) {
    let cells = column(stack, world, key);
    let wanted = stack.get(key + 1).identity();
    let is_list =
        stack.type_of(key + 1) == Type::Table && world.handle_at(stack, key + 1).is_none();
    let mut others = Vec::new();
    if is_list {
        others.extend(stack.items(key + 1).map(Value::identity));
        stack.host().count((others.len() * members.len()) as u64);
    }
    // Without a branch on the outcome, which is too irregular to predict.
    let mut kept = 0;
    for index in 0..members.len() {
        let member = members[index];
        let own = value_of(stack, world, board, member, cells, key);
        let is_absent = own == Identity::Nil && wanted == Identity::Boolean(false);
        members[kept] = member;
        kept += usize::from((own == wanted) | is_absent | others.contains(&own));
    }
    members.truncate(kept);
}

/// What each kind has under the key at an index, if that is a column.
#[inline]
fn column<'w>(stack: &mut Stack, world: &'w World, key: StackIndex) -> Option<&'w IdVec<Identity>> {
    let name = world.name(stack.get(key)).filter(|name| name.is_column)?;
    let top = stack.top();
    let cell = |kind| {
        world.push_field_of(stack, kind, key);
        let cell = stack.last().identity();
        stack.set_top(top);
        cell
    };
    let read = || IdVec(world.layout.kinds.numbers().map(cell).collect());
    Some(name.cells.get_or_init(read))
}

/// What a member has under the key at an index, whose `column` is `cells`.
#[inline]
fn value_of(
    stack: &mut Stack,
    world: &World,
    board: &Board,
    member: Handle,
    cells: Option<&IdVec<Identity>>,
    key: StackIndex,
) -> Identity {
    if let (Handle::Piece(piece), Some(cells)) = (member, cells) {
        let cell = cells[world.layout.pieces[piece].kind];
        if cell != Identity::Nil {
            return cell;
        }
    }
    let top = stack.top();
    push_value(stack, world, board, member, key);
    let value = stack.last().identity();
    stack.set_top(top);
    value
}

/// Pushes what a piece, a zone or a player has under the key at an index. It leaves other values
/// below that.
fn push_value(stack: &mut Stack, world: &World, board: &Board, handle: Handle, key: StackIndex) {
    if let Handle::Piece(piece) = handle {
        push_piece_value(stack, world, board, piece, key);
        return;
    }
    if push_note(stack, world, handle, key) != Type::Nil {
        return;
    }
    match (handle, world.name(stack.get(key)).map(|name| name.built_in)) {
        (Handle::Player(seat), Some(BuiltInKey::Out)) => stack.push_boolean(board.out.has(seat)),
        (Handle::Player(seat), Some(BuiltInKey::Score)) => stack.push_number(board.scores[seat]),
        (Handle::Player(seat), Some(BuiltInKey::Side)) if !board.sides.is_empty() => {
            stack.push_string(&world.layout.sides.names[board.sides[seat]]);
        }
        (Handle::Player(seat), _) if stack.get(key) == Value::String(b"seat") => {
            stack.push_number(seat as f64 + 1.0);
        }
        (Handle::Zone(zone), _) => push_of_zone(stack, world, board, zone, key),
        _ => {}
    }
}

/// Pushes a field of a zone's space, or else its `number`, `column` or `row`, if it has that.
fn push_of_zone(stack: &mut Stack, world: &World, board: &Board, zone: u32, key: StackIndex) {
    let info = &world.layout.zones[zone];
    if let Some(kind) = info.space
        && world.push_field_of(stack, kind, key) != Type::Nil
    {
        return;
    }
    let cell = || world.layout.cell_of(board, zone);
    let value = match stack.get(key) {
        Value::String(b"number") => info.place.number.map(|number| number as i32),
        Value::String(b"column") => cell().map(|[column, _]| column),
        Value::String(b"row") => cell().map(|[_, row]| row),
        _ => None,
    };
    if let Some(value) = value {
        stack.push_number(value.into());
    }
}
