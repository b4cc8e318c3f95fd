//! The calls that only read, and what keeps a strategy from reading too much.

use super::calls::{needs_colon, own_zone, wrong_argument};
use super::notes::push_note;
use super::world::{Handle, World};
use crate::rules::sandbox::{Index, Replacement, Reply, Stack, Type, Value, carry_on, native};

/// The built-in functions that take no notice of metatables, and `math.random`.
pub const REPLACED: [Replacement; 4] = [
    ("_G", c"ipairs", native!(with_plain)),
    ("_G", c"rawget", native!(with_plain)),
    ("table", c"clone", native!(with_plain)),
    ("math", c"random", native!(super::calls::random)),
];

fn with_plain(stack: &mut Stack) -> Reply {
    stack.make_plain(1);
    carry_on(stack)
}

/// A zone reads as a list of its pieces as they now are, and a piece as its fields.
pub fn make_plain(stack: &mut Stack, index: Index) {
    let world = World::around(stack);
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
        _ => return,
    }
    stack.replace(index);
}

#[inline]
pub fn may_read(world: &World, piece: u32) -> bool {
    world.strategist.get().is_none_or(|seat| {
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
        peeks(stack, what);
    }
}

/// `what` is as in "reads `rank` of a piece".
#[cold]
pub fn peeks(stack: &mut Stack, what: &str) -> ! {
    let hint = "a strategy may read only what its player has seen: ask `player:knows(piece)` first";
    stack.refuse(
        format!("a strategy reads {what} of a hidden piece, which its seat does not know"),
        hint,
    )
}

pub fn knows(stack: &mut Stack) -> Reply {
    const EXAMPLE: &str = "player:knows(card)";
    let world = World::around(stack);
    let Some(Handle::Player(seat)) = world.handle_at(stack, 1) else {
        needs_colon(stack, EXAMPLE)
    };
    let Some(Handle::Piece(piece)) = world.handle_at(stack, 2) else {
        wrong_argument(stack, 2, "`knows` needs a piece", EXAMPLE)
    };
    if world.strategist.get() != Some(seat) {
        stack.refuse(
            "only a strategy can ask what a player knows, and only of its own",
            "the rules may read every piece",
        );
    }
    stack.push_flag(may_read(world, piece));
    Reply::Values(1)
}

pub fn top(stack: &mut Stack) -> Reply {
    let world = World::around(stack);
    let zone = own_zone(stack, world, "game.pile:top()");
    match world.play.borrow().board.zones[zone].last() {
        Some(piece) => _ = world.push(stack, Handle::Piece(*piece)),
        None => stack.push_nil(),
    }
    Reply::Values(1)
}

pub fn sum(stack: &mut Stack) -> Reply {
    const EXAMPLE: &str = "player.hand:sum(\"points\")";
    let world = World::around(stack);
    let layout = &*World::around(stack).layout;
    let zone = own_zone(stack, world, EXAMPLE);
    if stack.type_of(2) != Type::Text {
        wrong_argument(stack, 2, "`sum` needs the name of a field", EXAMPLE);
    }
    let field = |stack: &Stack| stack.get(2).described().replace('"', "`");
    let name = world.name(stack.get(2));
    let is_column = name.is_some_and(|name| name.is_column);
    if !is_column && !name.is_some_and(|name| name.is_set) {
        world
            .spelling
            .require_possible(stack, layout, Handle::Piece(0), 2);
    }
    let play = &mut **world.play.borrow_mut();
    if let Some(seat) = world.strategist.get().filter(|_| is_column) {
        play.knowledge(seat, layout);
        if !play.knowledge[seat]
            .as_ref()
            .is_some_and(|knowledge| knowledge.knows_contents(&play.board, zone))
        {
            let field = field(stack);
            peeks(stack, &field);
        }
    }
    stack.charge(2 * play.board.zones[zone].len() as u64);
    let mut total = 0.0;
    for piece in &play.board.zones[zone] {
        stack.set_top(2);
        stack.push_slot(world.kind_slot(layout.pieces[*piece].kind));
        stack.push_copy(2);
        if stack.look_up(3) == Type::Nil && !play.board.looks.is_empty() {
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
                stack.refuse(
                    message,
                    "add them up in a loop, with a table that says what each is worth",
                )
            }
        };
    }
    stack.push_number(total);
    Reply::Values(1)
}

pub fn at(stack: &mut Stack) -> Reply {
    const EXAMPLE: &str = "game.square:at(column, row)";
    let world = World::around(stack);
    let Some(Handle::List(group)) = world.handle_at(stack, 1) else {
        needs_colon(stack, EXAMPLE)
    };
    let first = world.layout.groups[group].zones.start;
    let place = &world.layout.zones[first].place;
    let Some([columns, rows]) = place.grid else {
        let hint = format!(
            "give [zone.{}] a `count` such as [7, 6], or write `{0}[3]`",
            place.name
        );
        stack.refuse(format!("`{}` has no columns and rows", place.name), hint)
    };
    let [column, row] = [(2, columns), (3, rows)].map(|(index, count)| match stack.get(index) {
        Value::Number(number) => (number >= 1.0 && number <= count as f64 && number.fract() == 0.0)
            .then(|| number as usize - 1),
        _ => wrong_argument(stack, index, "`at` needs a column and a row", EXAMPLE),
    });
    match column.zip(row) {
        Some((column, row)) => {
            _ = world.push(stack, Handle::Zone(first + (row * columns + column) as u32))
        }
        None => stack.push_nil(),
    }
    Reply::Values(1)
}

/// What `tostring` gives.
pub fn name(stack: &mut Stack) -> Reply {
    let world = World::around(stack);
    let layout = &*World::around(stack).layout;
    let name = match world.handle_at(stack, 1) {
        Some(Handle::Piece(piece)) => {
            require_known(stack, world, piece, "the name");
            layout.kinds[layout.pieces[piece].kind].name.clone()
        }
        Some(Handle::Player(seat)) => format!("Player {}", seat + 1),
        Some(Handle::Zone(zone)) => layout.zones[zone].name_for(None),
        Some(Handle::List(group)) => layout.zones[layout.groups[group].zones.start]
            .place
            .name
            .clone(),
        _ => "game".into(),
    };
    stack.push_text(&name);
    Reply::Values(1)
}
