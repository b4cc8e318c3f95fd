//! The script's calls that only read.
//!
//! The rules may read every piece. A strategy runs on the true position, so each of its reads is
//! checked against what its seat knows.

use super::calls::{fail_argument, fail_needs_colon, self_zone};
use super::notes::push_note;
use super::world::{Handle, World};
use crate::rules::sandbox::{
    NativeReturn, Replacement, Stack, StackIndex, Type, Value, call_original, native,
};

/// The built-in functions that take no notice of metatables, and `math.random`.
pub const REPLACED: [Replacement; 4] = [
    ("_G", c"ipairs", native!(call_unwrapped)),
    ("_G", c"rawget", native!(call_unwrapped)),
    ("table", c"clone", native!(call_unwrapped)),
    ("math", c"random", native!(super::calls::random)),
];

fn call_unwrapped(stack: &mut Stack) -> NativeReturn {
    stack.unwrap_handle(1);
    call_original(stack)
}

/// Replaces a handle with the plain table that a loop over it visits: a copy of a zone's list of
/// pieces, or a piece's fields.
pub fn unwrap_handle(stack: &mut Stack, index: StackIndex) {
    let world = World::current(stack);
    match world.handle_at(stack, index) {
        Some(Handle::Zone(_) | Handle::List(_)) => {
            let list = stack.push_clone(index);
            stack.push_nil();
            stack.set_metatable(list);
        }
        Some(Handle::Piece(piece)) => {
            require_known(stack, world, piece, "the fields");
            stack.push_slot(world.kind_slot(world.layout.pieces[piece].kind));
        }
        _ => return world.options.unwrap(stack, index),
    }
    stack.replace(index);
}

/// Whether the running code may read a piece's fields.
#[inline]
pub fn may_read(world: &World, piece: u32) -> bool {
    world.strategy_seat.get().is_none_or(|seat| {
        world
            .play
            .borrow_mut()
            .knowledge(seat, &world.layout)
            .knows(piece)
    })
}

#[inline]
fn require_known(stack: &mut Stack, world: &World, piece: u32, what: &str) {
    if !may_read(world, piece) {
        fail_hidden_read(stack, what);
    }
}

/// `what` is as in "reads `rank` of a piece".
#[cold]
pub fn fail_hidden_read(stack: &mut Stack, what: &str) -> ! {
    let hint = "a strategy may read only what its player has seen: ask `player:knows(piece)` first";
    stack.fail_with_hint(
        format!("a strategy reads {what} of a hidden piece, which its seat does not know"),
        hint,
    )
}

/// `player:knows(piece)`.
pub fn knows(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "player:knows(card)";
    let world = World::current(stack);
    let Some(Handle::Player(seat)) = world.handle_at(stack, 1) else {
        fail_needs_colon(stack, EXAMPLE)
    };
    let Some(Handle::Piece(piece)) = world.handle_at(stack, 2) else {
        fail_argument(stack, 2, "`knows` needs a piece", EXAMPLE)
    };
    if world.strategy_seat.get() != Some(seat) {
        stack.fail_with_hint(
            "only a strategy can ask what a player knows, and only of its own",
            "the rules may read every piece",
        );
    }
    stack.push_boolean(may_read(world, piece));
    NativeReturn::Values(1)
}

/// `zone:top()`.
pub fn top(stack: &mut Stack) -> NativeReturn {
    let world = World::current(stack);
    let zone = self_zone(stack, world, "game.pile:top()");
    let top = world.play.borrow().board.zones[zone].last().copied();
    world.push_or_nil(stack, top.map(Handle::Piece));
    NativeReturn::Values(1)
}

/// `zone:sum(field)`. A strategy may sum a zone whose contents it knows, if not their order.
pub fn sum(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "player.hand:sum(\"points\")";
    let world = World::current(stack);
    let layout = &*world.layout;
    let zone = self_zone(stack, world, EXAMPLE);
    if stack.type_of(2) != Type::String {
        fail_argument(stack, 2, "`sum` needs the name of a field", EXAMPLE);
    }
    let field = |stack: &Stack| stack.get(2).describe().replace('"', "`");
    let name = world.name(stack.get(2));
    let is_column = name.is_some_and(|name| name.is_column);
    if !is_column && !name.is_some_and(|name| name.is_set) {
        world
            .spelling
            .require_possible(stack, layout, Handle::Piece(0), 2);
    }
    let play = &mut **world.play.borrow_mut();
    if is_column
        && let Some(seat) = world.strategy_seat.get()
        && !play.knows_contents(seat, zone, layout)
    {
        let field = field(stack);
        fail_hidden_read(stack, &field);
    }
    stack.charge(2 * play.board.zones[zone].len() as u64);
    let mut total = 0.0;
    for piece in &play.board.zones[zone] {
        stack.set_top(2);
        stack.push_slot(world.kind_slot(layout.pieces[*piece].kind));
        stack.push_copy(2);
        if stack.raw_get(3) == Type::Nil && !play.board.digests.is_empty() {
            push_note(stack, world, Handle::Piece(*piece), 2);
        }
        total += match stack.last() {
            Value::Number(number) => number,
            Value::Nil => 0.0,
            other => {
                let message = format!(
                    "`sum` needs numbers, and the {} of a piece is a {}",
                    field(stack),
                    other.type_name()
                );
                stack.fail_with_hint(
                    message,
                    "add them up in a loop, with a table that says what each is worth",
                )
            }
        };
    }
    stack.push_number(total);
    NativeReturn::Values(1)
}

/// `list:at(column, row)`, which is nil outside the grid.
pub fn at(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "game.square:at(column, row)";
    let world = World::current(stack);
    let Some(Handle::List(group)) = world.handle_at(stack, 1) else {
        fail_needs_colon(stack, EXAMPLE)
    };
    let first = world.layout.groups[group].zones.start;
    let place = &world.layout.zones[first].place;
    let Some([columns, rows]) = place.grid else {
        let hint = format!(
            "give [zone.{}] a `count` such as [7, 6], or write `{0}[3]`",
            place.name
        );
        stack.fail_with_hint(format!("`{}` has no columns and rows", place.name), hint)
    };
    let mut coordinate = |index, count: usize| {
        let Value::Number(number) = stack.get(index) else {
            fail_argument(stack, index, "`at` needs a column and a row", EXAMPLE)
        };
        let is_inside = number >= 1.0 && number <= count as f64 && number.fract() == 0.0;
        is_inside.then(|| number as usize - 1)
    };
    let column = coordinate(2, columns);
    let row = coordinate(3, rows);
    let zone = column
        .zip(row)
        .map(|(column, row)| first + (row * columns + column) as u32);
    world.push_or_nil(stack, zone.map(Handle::Zone));
    NativeReturn::Values(1)
}

/// What `tostring` gives.
pub fn name(stack: &mut Stack) -> NativeReturn {
    let world = World::current(stack);
    let layout = &*world.layout;
    let name = match world.handle_at(stack, 1) {
        Some(Handle::Piece(piece)) => {
            require_known(stack, world, piece, "the name");
            layout.kinds[layout.pieces[piece].kind].name.clone()
        }
        Some(Handle::Player(seat)) => format!("Player {}", seat + 1),
        Some(Handle::Zone(zone)) => layout.zones[zone].name_for(None),
        Some(Handle::List(group)) => layout.group_place(group).name.clone(),
        _ => "game".into(),
    };
    stack.push_string(&name);
    NativeReturn::Values(1)
}
