//! The script's calls that change a game, apart from choices and notes.
//!
//! Each is a native function, whose stack holds `self` at 1 and then its arguments. It checks them,
//! changes the `Playthrough`, and lets the `World` update the handles and charge for the work.

use std::ops::Range;

use super::board::Placement;
use super::layout::{IdVec, TableLayout};
use super::log::{DieKind, LogEntry};
use super::world::{Handle, World};
use super::zones::GroupForm;
use crate::diag::suggest;
use crate::game::Choice;
use crate::rules::sandbox::{NativeReturn, Stack, StackIndex, Type, Value, chance, truncate};
use crate::rules::{Outcome, Seats, Spot};

const MAX_SAY_CHARS: usize = 500;
const MAX_SIDES: f64 = 1e9;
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

/// The zone whose method this is, or each of its piles.
#[inline]
pub fn self_zones(stack: &mut Stack, world: &World, example: &str) -> Range<u32> {
    match world.handle_at(stack, 1) {
        Some(Handle::Zone(zone)) => zone..zone + 1,
        Some(Handle::List(group)) if world.layout.groups[group].is_piles() => {
            world.layout.groups[group].zones.clone()
        }
        _ => fail_needs_colon(stack, example),
    }
}

/// Where a call sends pieces.
#[derive(Clone, Copy)]
enum Destination<'a> {
    Zone(u32),
    /// A group, and its stack for each kind.
    Piles(u32, &'a IdVec<Option<u32>>),
}

impl<'a> Destination<'a> {
    #[inline]
    fn of(stack: &Stack, world: &'a World, index: StackIndex) -> Option<Destination<'a>> {
        match world.handle_at(stack, index)? {
            Handle::Zone(zone) => Some(Destination::Zone(zone)),
            Handle::List(group) => match &world.layout.groups[group].form {
                GroupForm::Piles(stacks) => Some(Destination::Piles(group, stacks)),
                _ => None,
            },
            _ => None,
        }
    }

    #[inline]
    fn zone_for(self, stack: &mut Stack, piece: u32, layout: &TableLayout) -> u32 {
        let (group, stacks) = match self {
            Destination::Zone(zone) => return zone,
            Destination::Piles(group, stacks) => (group, stacks),
        };
        let kind = layout.pieces[piece].kind;
        stacks[kind].unwrap_or_else(|| {
            let zone = &layout.group_place(group).name;
            stack.fail_with_hint(
                format!("`{zone}` has no pile for `{}`", layout.kinds[kind].name),
                "it has one for each value among the pieces that it `starts` with",
            )
        })
    }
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
    let zones = self_zones(stack, world, EXAMPLE);
    let to = match Destination::of(stack, world, 2) {
        Some(to) => to,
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
        && let Some(piece) = play.next_to_deal(zones.clone(), &world.layout)
    {
        let to = to.zone_for(stack, piece, &world.layout);
        play.put(piece, to, false, &world.layout);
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
                zone: zones.start,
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
    let zones = self_zones(stack, world, "game.pile:shuffle()");
    let mut play = world.play_mut(stack, "shuffle");
    for zone in zones {
        play.shuffle(zone, false, &world.layout);
    }
    world.commit(stack, &mut play);
    NativeReturn::Values(0)
}

/// `piece:to(zone, "bottom")`, or `piece:to(zone, { turn = 90, spot = "n" })`.
pub fn to(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "card:to(game.discard)";
    let world = World::current(stack);
    let piece = self_piece(stack, world, EXAMPLE);
    let Some(to) = Destination::of(stack, world, 2) else {
        fail_argument(stack, 2, "`to` needs a zone", EXAMPLE)
    };
    let mut placement = None;
    let is_at_bottom = match stack.get(3) {
        Value::Object(Type::Table, _) if world.handle_at(stack, 3).is_none() => {
            placement = Some(read_placement(stack, 3));
            stack.push_named(3, "bottom");
            stack.last().is_truthy()
        }
        Value::Nil | Value::String(b"top") => false,
        Value::String(b"bottom") => true,
        _ => fail_argument(
            stack,
            3,
            "after the zone, `to` takes only \"bottom\", or a table with `turn` and `spot`",
            "card:to(game.pile, \"bottom\")",
        ),
    };
    let mut play = world.play_mut(stack, "move a piece");
    let to = to.zone_for(stack, piece, &world.layout);
    play.put(piece, to, is_at_bottom, &world.layout);
    if let Some(placement) = placement {
        play.board.markings_mut(piece).placement = placement;
    }
    world.commit(stack, &mut play);
    NativeReturn::Values(0)
}

fn read_placement(stack: &mut Stack, table: StackIndex) -> Placement {
    const EXAMPLE: &str = "tile:to(cell, { turn = 90, spot = \"n\" })";
    const KEYS: [&str; 3] = ["turn", "spot", "bottom"];

    // An option of a choice may be passed on whole, with whatever else it holds.
    let keys = stack.entries(table, 0).filter_map(|(_, key, _)| key.text());
    let unknown = keys.filter(|key| !KEYS.contains(&&**key)).min();
    if let Some(key) = unknown.map(|key| truncate(&key))
        && stack.length(table) == 0
    {
        stack.fail_with_hint(format!("`to` has no key `{key}`"), suggest(&key, KEYS));
    }
    stack.push_named(table, "turn");
    let turn = match stack.last() {
        Value::Nil => None,
        Value::Number(degrees) if degrees.fract() == 0.0 => Some(degrees.rem_euclid(360.0) as u16),
        _ => fail_argument(stack, stack.top(), "`turn` needs whole degrees", EXAMPLE),
    };
    stack.push_named(table, "spot");
    let spot = match stack.last() {
        Value::Nil | Value::Boolean(false) => None,
        value => value.text().and_then(|word| spot_named(&word)).or_else(|| {
            let wanted = "`spot` needs \"n\", \"ne\", \"e\" and so on, or \"centre\"";
            fail_argument(stack, stack.top(), wanted, EXAMPLE)
        }),
    };
    Placement { turn, spot }
}

/// Also takes "North-east" and "center".
fn spot_named(word: &str) -> Option<Spot> {
    const SPELLINGS: [(&str, &str); 7] = [
        ("north", "n"),
        ("east", "e"),
        ("south", "s"),
        ("west", "w"),
        ("center", "centre"),
        ("-", ""),
        (" ", ""),
    ];
    Spot::named(word).or_else(|| {
        let shorten = |word: String, (long, short): &(&str, &str)| word.replace(long, short);
        Spot::named(&SPELLINGS.iter().fold(word.to_lowercase(), shorten))
    })
}

/// `die:roll()`, which returns the fields of the face that comes up.
pub fn roll_piece(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "die:roll()";
    let world = World::current(stack);
    let layout = &*world.layout;
    let piece = self_piece(stack, world, EXAMPLE);
    let Some(die) = layout.pieces[piece].die else {
        let hint = "name a [die.NAME] in a zone's `starts`, and throw the pieces that lie there";
        stack.fail_with_hint("only a die or a spinner can be thrown", hint)
    };
    let mut play = world.play_mut(stack, "throw a die");
    play.roll(piece, DieKind::Printed(die), layout);
    world.charge(stack, &mut play);
    stack.push_slot(world.kind_slot(play.board.shown_kind(piece, layout)));
    NativeReturn::Values(1)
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
    let name = truncate(&stack.get(2).text().unwrap_or_default());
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
