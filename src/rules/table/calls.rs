//! The calls that change a game, but for its choices and its notes.

use super::log::{Die, Entry};
use super::world::{Handle, World};
use crate::diag::suggest;
use crate::rules::sandbox::{Index, Reply, Stack, Type, Value, chance};
use crate::rules::{Outcome, Seats};

const LONGEST_LINE: usize = 500;
const MOST_SIDES: f64 = 1e9;

/// A call that was not given what it belongs to.
#[cold]
pub fn needs_colon(stack: &mut Stack, example: &str) -> ! {
    stack.refuse(
        "this call needs a colon, and not a dot",
        format!("write it as `{example}`"),
    )
}

/// `wanted` is as in "`deal` needs a zone".
#[cold]
pub fn wrong_argument(stack: &mut Stack, index: Index, wanted: &str, example: &str) -> ! {
    let given = World::around(stack).described(stack.get(index));
    stack.refuse(
        format!("{wanted}, and was given {given}"),
        format!("write it as `{example}`"),
    )
}

#[inline]
pub fn own_zone(stack: &mut Stack, world: &World, example: &str) -> u32 {
    let Some(Handle::Zone(zone)) = world.handle_at(stack, 1) else {
        needs_colon(stack, example)
    };
    zone
}

#[inline]
fn own_piece(stack: &mut Stack, world: &World, example: &str) -> u32 {
    let Some(Handle::Piece(piece)) = world.handle_at(stack, 1) else {
        needs_colon(stack, example)
    };
    piece
}

#[inline]
pub fn require_game(stack: &mut Stack, world: &World, example: &str) {
    if world.handle_at(stack, 1) != Some(Handle::Game) {
        needs_colon(stack, example);
    }
}

pub fn deal(stack: &mut Stack) -> Reply {
    const EXAMPLE: &str = "game.pile:deal(player.hand, 5)";
    let world = World::around(stack);
    let count = stack.top();
    let zone = own_zone(stack, world, EXAMPLE);
    let to = match world.handle_at(stack, 2) {
        Some(Handle::Zone(to)) => to,
        // With a dot, the zone to deal to comes first.
        _ if count == 1 || stack.type_of(2) == Type::Number => stack.refuse(
            "`deal` needs a colon before it, and a zone to deal to",
            format!("write it as `{EXAMPLE}`"),
        ),
        _ => wrong_argument(stack, 2, "`deal` needs a zone to deal to", EXAMPLE),
    };
    let stated = match stack.get(3) {
        Value::Nil => None,
        Value::Number(count) if count == count.floor() => Some(count),
        _ => wrong_argument(stack, 3, "`deal` needs a whole number of pieces", EXAMPLE),
    };
    let mut play = world.play_to(stack, "deal");
    let wanted = stated.map_or(1, |count| count as u32);
    let mut last = None;
    let mut dealt = 0;
    while dealt < wanted
        && let Some(piece) = play.deal(zone, to, &world.layout)
    {
        last = Some(piece);
        dealt = dealt + 1;
        if play.effort > 1000 {
            world.settle(stack, &mut play);
        }
    }
    if dealt < wanted && stated.is_some_and(f64::is_finite) {
        let line = stack.line().map(|line| line as u32);
        play.record(
            Entry::DealtShort {
                zone,
                wanted,
                dealt,
                line,
            },
            &world.layout,
        );
    }
    world.settle(stack, &mut play);
    match last {
        Some(piece) => _ = world.push(stack, Handle::Piece(piece)),
        None => stack.push_nil(),
    }
    Reply::Values(1)
}

pub fn shuffle(stack: &mut Stack) -> Reply {
    let world = World::around(stack);
    let zone = own_zone(stack, world, "game.pile:shuffle()");
    let mut play = world.play_to(stack, "shuffle");
    play.shuffle(zone, false, &world.layout);
    world.settle(stack, &mut play);
    Reply::Values(0)
}

pub fn to(stack: &mut Stack) -> Reply {
    const EXAMPLE: &str = "card:to(game.discard)";
    let world = World::around(stack);
    let piece = own_piece(stack, world, EXAMPLE);
    let Some(Handle::Zone(to)) = world.handle_at(stack, 2) else {
        wrong_argument(stack, 2, "`to` needs a zone", EXAMPLE)
    };
    let is_at_bottom = match stack.get(3) {
        Value::Nil | Value::Text(b"top") => false,
        Value::Text(b"bottom") => true,
        _ => wrong_argument(
            stack,
            3,
            "after the zone, `to` takes only \"bottom\"",
            "card:to(game.pile, \"bottom\")",
        ),
    };
    let mut play = world.play_to(stack, "move a piece");
    play.put(piece, to, is_at_bottom, &world.layout);
    world.settle(stack, &mut play);
    Reply::Values(0)
}

pub fn show(stack: &mut Stack) -> Reply {
    let world = World::around(stack);
    let piece = own_piece(stack, world, "card:show()");
    let seat = match world.handle_at(stack, 2) {
        Some(Handle::Player(seat)) => Some(seat),
        // A nil that stands for a missing player must not tell everyone.
        None if stack.top() == 1 => None,
        _ => wrong_argument(
            stack,
            2,
            "`show` needs a player, or nothing for everyone",
            "card:show(player)",
        ),
    };
    let mut play = world.play_to(stack, "show a piece");
    play.show(piece, seat, &world.layout);
    world.charge(stack, &mut play);
    Reply::Values(0)
}

pub fn roll(stack: &mut Stack) -> Reply {
    let world = World::around(stack);
    let layout = &*World::around(stack).layout;
    require_game(stack, world, "game:roll(6)");
    let die = match stack.get(2) {
        Value::Number(sides) if (1.0..=MOST_SIDES).contains(&sides) && sides.fract() == 0.0 => {
            Die::Plain(sides as u32)
        }
        Value::Text(name) => match layout
            .dice
            .iter()
            .position(|(die, _)| die.as_bytes() == name)
        {
            Some(die) => Die::Printed(die as u32),
            None => {
                let name = stack
                    .get(2)
                    .text()
                    .unwrap_or_default()
                    .chars()
                    .take(100)
                    .collect::<String>();
                let hint = match layout.dice.is_empty() {
                    true => format!(
                        "add [die.{name}] to the game file, or throw a plain die with `game:roll(6)`"
                    ),
                    false => suggest(&name, layout.dice.iter().map(|(die, _)| die)),
                };
                stack.refuse(format!("the game has no die or spinner `{name}`"), hint)
            }
        },
        _ => wrong_argument(
            stack,
            2,
            "`roll` needs a number of sides, or the name of a die or spinner",
            "game:roll(6)",
        ),
    };
    let mut play = world.play_to(stack, "throw a die");
    let side = play.throw(die, layout);
    world.charge(stack, &mut play);
    match die.kind(side, layout) {
        Some(kind) => _ = stack.push_slot(world.kind_slot(kind)),
        None => stack.push_number(f64::from(side + 1)),
    }
    Reply::Values(1)
}

/// `math.random`, whose draws the log keeps, like any other chance.
pub fn random(stack: &mut Stack) -> Reply {
    chance::random(stack, |stack| match World::of(stack) {
        None => chance::draw(stack),
        Some(world) if world.strategist.get().is_some() => world.play.borrow_mut().spare.bits(),
        Some(world) => {
            let mut play = world.play_to(stack, "draw");
            let bits = play.draw(&world.layout);
            world.charge(stack, &mut play);
            bits
        }
    })
}

pub fn say(stack: &mut Stack) -> Reply {
    const EXAMPLE: &str = "game:say(\"Up the ladder!\")";
    let world = World::around(stack);
    require_game(stack, world, EXAMPLE);
    let text = stack
        .get(2)
        .text()
        .map(|text| text.chars().take(LONGEST_LINE).collect::<String>());
    let Some(text) = text.or(stack.get(2).number().map(|number| number.to_string())) else {
        wrong_argument(stack, 2, "`say` needs a text", EXAMPLE)
    };
    let mut play = world.play_to(stack, "say anything");
    let span = play.log.add_text(&text.replace(char::is_control, " "));
    play.record(Entry::Said(span), &world.layout);
    world.charge(stack, &mut play);
    Reply::Values(0)
}

pub fn finish(stack: &mut Stack) -> Reply {
    const WANTED: &str = "`finish` needs a player, a list of players, \"draw\" or nothing";
    let world = World::around(stack);
    require_game(stack, world, "game:finish(player)");
    let mut play = world.play_to(stack, "finish the game");
    let seat = |value: Value| match world.handle(value) {
        Some(Handle::Player(seat)) => Some(seat),
        _ => None,
    };
    let winners = |seats: Option<Seats>| seats.map(Outcome::won_by);
    let outcome = match stack.get(2) {
        Value::Nil => Some(by_score(&play.board.scores)),
        Value::Text(b"draw") => Some(Outcome::Draw),
        table @ Value::Object(Type::Table, _) if world.handle(table).is_none() => {
            winners(stack.entries(2, 0).map(|(_, _, item)| seat(item)).collect())
        }
        _ => winners(
            (2..=stack.top())
                .map(|index| seat(stack.get(index)))
                .collect(),
        ),
    };
    let Some(outcome) = outcome else {
        wrong_argument(stack, 2, WANTED, "game:finish({ player, player.left })")
    };
    play.finish(outcome);
    // A thread that is never resumed is left at less cost than by an error.
    if stack.yieldable_thread() == play.thread.map(|(_, address)| address) {
        Reply::Yield
    } else {
        stack.halt()
    }
}

fn by_score(scores: &[f64]) -> Outcome {
    let highest = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let leaders: Seats = (0..scores.len())
        .filter(|seat| scores[*seat] == highest)
        .collect();
    if leaders.len() > 1 {
        Outcome::Tie(leaders)
    } else {
        Outcome::won_by(leaders)
    }
}
