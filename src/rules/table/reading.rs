//! The script's calls that only read.
//!
//! The rules may read every piece. A strategy runs on the true position, so each of its reads is
//! checked against what its seat knows.

use super::calls::{fail_argument, self_zones};
use super::choices::self_seat;
use super::world::{Handle, World};
use crate::rules::sandbox::{NativeReturn, Replacement, Stack, StackIndex, call_original, native};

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
    let seat = self_seat(stack, world, EXAMPLE);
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
    let zones = self_zones(stack, world, "game.pile:top()");
    let top_of = |zone: u32| world.play.borrow().board.zones[zone].last().copied();
    let top = zones.rev().find_map(top_of);
    world.push_or_nil(stack, top.map(Handle::Piece));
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
