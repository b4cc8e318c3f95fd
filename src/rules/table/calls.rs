//! The script's calls that change a game, apart from choices and notes.
//!
//! Each is a native function, whose stack holds `self` at 1 and then its arguments. It checks them,
//! changes the `Playthrough`, and lets the `World` update the handles and charge for the work.

use super::layout::TableLayout;
use super::log::{DieKind, LogEntry};
use super::world::{Handle, World};
use crate::diag::suggest;
use crate::rules::sandbox::{NativeReturn, Stack, StackIndex, Type, Value, chance};
use crate::rules::{Outcome, Seats};

const MAX_SAY_CHARS: usize = 500;
const MAX_SIDES: f64 = 1e9;
/// How much of an unknown die's name a message repeats.
const MAX_NAME_CHARS: usize = 100;
/// A deal may be endless, so it pays whenever it owes this many steps.
const MAX_UNPAID_STEPS: u64 = 1000;

/// For a method whose first argument is not its object.
#[cold]
pub fn fail_needs_colon(stack: &mut Stack, example: &str) -> ! {
    stack.fail_with_hint(
        "this call needs a colon, and not a dot",
        format!("write it as `{example}`"),
    )
}

/// `wanted` is as in "`deal` needs a zone".
#[cold]
pub fn fail_argument(stack: &mut Stack, index: StackIndex, wanted: &str, example: &str) -> ! {
    let given = World::current(stack).describe(stack.get(index));
    stack.fail_with_hint(
        format!("{wanted}, and was given {given}"),
        format!("write it as `{example}`"),
    )
}

#[inline]
pub fn self_zone(stack: &mut Stack, world: &World, example: &str) -> u32 {
    let Some(Handle::Zone(zone)) = world.handle_at(stack, 1) else {
        fail_needs_colon(stack, example)
    };
    zone
}

#[inline]
fn self_piece(stack: &mut Stack, world: &World, example: &str) -> u32 {
    let Some(Handle::Piece(piece)) = world.handle_at(stack, 1) else {
        fail_needs_colon(stack, example)
    };
    piece
}

#[inline]
pub fn require_game(stack: &mut Stack, world: &World, example: &str) {
    if world.handle_at(stack, 1) != Some(Handle::Game) {
        fail_needs_colon(stack, example);
    }
}

/// `zone:deal(to, count)`, which returns the last piece dealt.
pub fn deal(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "game.pile:deal(player.hand, 5)";
    let world = World::current(stack);
    let count = stack.top();
    let zone = self_zone(stack, world, EXAMPLE);
    let to = match world.handle_at(stack, 2) {
        Some(Handle::Zone(to)) => to,
        // With a dot, the zone to deal to comes first.
        _ if count == 1 || stack.type_of(2) == Type::Number => stack.fail_with_hint(
            "`deal` needs a colon before it, and a zone to deal to",
            format!("write it as `{EXAMPLE}`"),
        ),
        _ => fail_argument(stack, 2, "`deal` needs a zone to deal to", EXAMPLE),
    };
    let stated = match stack.get(3) {
        Value::Nil => None,
        Value::Number(count) if count == count.floor() => Some(count),
        _ => fail_argument(stack, 3, "`deal` needs a whole number of pieces", EXAMPLE),
    };
    let mut play = world.play_mut(stack, "deal");
    let wanted = stated.map_or(1, |count| count as u32);
    let mut last = None;
    let mut dealt = 0;
    while dealt < wanted
        && let Some(piece) = play.deal(zone, to, &world.layout)
    {
        last = Some(piece);
        dealt += 1;
        if play.unpaid_steps > MAX_UNPAID_STEPS {
            world.commit(stack, &mut play);
        }
    }
    if dealt < wanted && stated.is_some_and(f64::is_finite) {
        let line = stack.line().map(|line| line as u32);
        play.record(
            LogEntry::DealtShort {
                zone,
                wanted,
                dealt,
                line,
            },
            &world.layout,
        );
    }
    world.commit(stack, &mut play);
    world.push_or_nil(stack, last.map(Handle::Piece));
    NativeReturn::Values(1)
}

/// `zone:shuffle()`.
pub fn shuffle(stack: &mut Stack) -> NativeReturn {
    let world = World::current(stack);
    let zone = self_zone(stack, world, "game.pile:shuffle()");
    let mut play = world.play_mut(stack, "shuffle");
    play.shuffle(zone, false, &world.layout);
    world.commit(stack, &mut play);
    NativeReturn::Values(0)
}

/// `piece:to(zone, "bottom")`.
pub fn to(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "card:to(game.discard)";
    let world = World::current(stack);
    let piece = self_piece(stack, world, EXAMPLE);
    let Some(Handle::Zone(to)) = world.handle_at(stack, 2) else {
        fail_argument(stack, 2, "`to` needs a zone", EXAMPLE)
    };
    let is_at_bottom = match stack.get(3) {
        Value::Nil | Value::String(b"top") => false,
        Value::String(b"bottom") => true,
        _ => fail_argument(
            stack,
            3,
            "after the zone, `to` takes only \"bottom\"",
            "card:to(game.pile, \"bottom\")",
        ),
    };
    let mut play = world.play_mut(stack, "move a piece");
    play.put(piece, to, is_at_bottom, &world.layout);
    world.commit(stack, &mut play);
    NativeReturn::Values(0)
}

/// `piece:show(player)`.
pub fn show(stack: &mut Stack) -> NativeReturn {
    let world = World::current(stack);
    let piece = self_piece(stack, world, "card:show()");
    let seat = match world.handle_at(stack, 2) {
        Some(Handle::Player(seat)) => Some(seat),
        // A nil that stands for a missing player must not tell everyone.
        None if stack.top() == 1 => None,
        _ => fail_argument(
            stack,
            2,
            "`show` needs a player, or nothing for everyone",
            "card:show(player)",
        ),
    };
    let mut play = world.play_mut(stack, "show a piece");
    play.show(piece, seat, &world.layout);
    world.charge(stack, &mut play);
    NativeReturn::Values(0)
}

/// `game:roll(die)`, which returns a number, or the fields of a printed die's face.
pub fn roll(stack: &mut Stack) -> NativeReturn {
    let world = World::current(stack);
    let layout = &*world.layout;
    require_game(stack, world, "game:roll(6)");
    let die = match stack.get(2) {
        Value::Number(sides) if (1.0..=MAX_SIDES).contains(&sides) && sides.fract() == 0.0 => {
            DieKind::Plain(sides as u32)
        }
        Value::String(name) => match layout
            .dice
            .iter()
            .position(|die| die.name.as_bytes() == name)
        {
            Some(die) => DieKind::Printed(die as u32),
            None => fail_unknown_die(stack, layout),
        },
        _ => fail_argument(
            stack,
            2,
            "`roll` needs a number of sides, or the name of a die or spinner",
            "game:roll(6)",
        ),
    };
    let mut play = world.play_mut(stack, "throw a die");
    let side = play.throw(die, layout);
    world.charge(stack, &mut play);
    match die.kind(side, layout) {
        Some(kind) => {
            stack.push_slot(world.kind_slot(kind));
        }
        None => stack.push_number(f64::from(side + 1)),
    }
    NativeReturn::Values(1)
}

#[cold]
fn fail_unknown_die(stack: &mut Stack, layout: &TableLayout) -> ! {
    let name = stack.get(2).text().unwrap_or_default();
    let name: String = name.chars().take(MAX_NAME_CHARS).collect();
    let hint = if layout.dice.is_empty() {
        format!("add [die.{name}] to the game file, or throw a plain die with `game:roll(6)`")
    } else {
        suggest(&name, layout.dice.iter().map(|die| &die.name))
    };
    stack.fail_with_hint(format!("the game has no die or spinner `{name}`"), hint)
}

/// `math.random`, whose draws the log keeps, like any other chance.
pub fn random(stack: &mut Stack) -> NativeReturn {
    chance::random(stack, |stack| match World::try_current(stack) {
        None => chance::draw(stack),
        Some(world) if world.strategy_seat.get().is_some() => {
            world.play.borrow_mut().strategy_rng.next_u64()
        }
        Some(world) => {
            let mut play = world.play_mut(stack, "draw");
            let bits = play.draw(&world.layout);
            world.charge(stack, &mut play);
            bits
        }
    })
}

/// `game:say(text)`.
pub fn say(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "game:say(\"Up the ladder!\")";
    let world = World::current(stack);
    require_game(stack, world, EXAMPLE);
    let text: String = match stack.get(2) {
        Value::Number(number) => number.to_string(),
        value => match value.text() {
            Some(text) => text.chars().take(MAX_SAY_CHARS).collect(),
            None => fail_argument(stack, 2, "`say` needs a text", EXAMPLE),
        },
    };
    let mut play = world.play_mut(stack, "say anything");
    let span = play.log.add_text(&text.replace(char::is_control, " "));
    play.record(LogEntry::Said(span), &world.layout);
    world.charge(stack, &mut play);
    NativeReturn::Values(0)
}

/// `game:finish(winners)`, which never returns to the script.
pub fn finish(stack: &mut Stack) -> NativeReturn {
    const WANTED: &str = "`finish` needs a player, a list of players, \"draw\" or nothing";
    let world = World::current(stack);
    require_game(stack, world, "game:finish(player)");
    let mut play = world.play_mut(stack, "finish the game");
    let seat = |value: Value| match world.handle(value) {
        Some(Handle::Player(seat)) => Some(seat),
        _ => None,
    };
    let winners = |seats: Option<Seats>| seats.map(Outcome::won_by);
    let outcome = match stack.get(2) {
        Value::Nil => Some(by_score(&play.board.scores)),
        Value::String(b"draw") => Some(Outcome::Draw),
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
        fail_argument(stack, 2, WANTED, "game:finish({ player, player.left })")
    };
    play.finish(outcome);
    // Yielding for good is cheaper than unwinding with an error.
    if play.can_yield(stack) {
        NativeReturn::Yield
    } else {
        stack.halt()
    }
}

/// The highest score wins.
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
