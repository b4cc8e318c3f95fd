//! The native halves of `player:pick_some`.
//!
//! The prelude asks for one option at a time, since only Luau can call the script's `valid` and then
//! yield. These check the arguments, tell it which options are interchangeable, and put each step.

use rustc_hash::FxHashMap;

use super::action::ActionOption;
use super::calls::fail_argument;
use super::choices::{add_options, ask, self_seat};
use super::offer::{Question, QuestionKind, Variant};
use super::world::{Handle, World};
use crate::diag::suggest;
use crate::rules::ChoiceStep;
use crate::rules::sandbox::{NativeReturn, Stack, StackIndex, Type, Value, truncate};

const EXAMPLE: &str = "player:pick_some(\"discard\", player.hand, { max = 4 })";
const KEYS: [&str; 3] = ["min", "max", "valid"];
/// Each is a step, and a turn has 2,000 at most.
const MAX_OPTIONS: usize = 1000;

/// Takes the arguments of `pick_some`. Returns the options as a new list; a list with a value for
/// each that is equal for those that are interchangeable; and then `min`, `max` and `valid`.
pub fn prepare(stack: &mut Stack) -> NativeReturn {
    const LIMITS: StackIndex = 4;
    let world = World::current(stack);
    let seat = self_seat(stack, world, EXAMPLE);
    stack.set_top(LIMITS);
    if world.words.number(stack, 2).is_none() {
        fail_argument(stack, 2, "`pick_some` needs a verb first", EXAMPLE);
    }
    let length = match (stack.get(3), world.handle_at(stack, 3)) {
        (Value::Nil | Value::Boolean(false), _) => 0,
        (_, Some(Handle::Zone(_) | Handle::List(_))) => stack.length(3),
        (Value::Object(Type::Table, _), None) if stack.is_list(3) => stack.length(3),
        _ => fail_argument(stack, 3, "`pick_some` needs a zone or a list", EXAMPLE),
    };
    if length > MAX_OPTIONS {
        let message = format!("`pick_some` has more than {MAX_OPTIONS} options");
        stack.fail_limit(message, "offer fewer at once");
    }
    require_known_keys(stack, world, LIMITS);

    let play = world.play_mut(stack, "ask a player");
    let items = stack.push_table(length, 0);
    let likenesses = stack.push_table(length, 0);
    let mut firsts = FxHashMap::default();
    let mut count = 0;
    for place in 1..=length {
        stack.push_item(3, place);
        if !stack.last().is_truthy() {
            stack.pop(1);
            continue;
        }
        count += 1;
        match world.handle(stack.last()) {
            Some(Handle::Piece(piece)) if play.sees(seat, piece, &world.layout) => {
                let kind = play.board.shown_kind(piece, &world.layout);
                let variant = Variant::of(piece, kind, &play.board);
                world.push(
                    stack,
                    Handle::Piece(*firsts.entry(variant).or_insert(piece)),
                );
            }
            _ => stack.push_copy(stack.top()),
        }
        stack.set_item(likenesses, count);
        stack.set_item(items, count);
    }
    stack.charge(2 * length as u64);

    for (key, default, ceiling) in [
        ("min", 0.0, f64::INFINITY),
        ("max", count as f64, count as f64),
    ] {
        let bound = match push_limit(stack, LIMITS, key) {
            Value::Nil => default,
            Value::Number(bound) if bound == bound.floor() => bound.clamp(0.0, ceiling),
            _ => fail_argument(
                stack,
                stack.top(),
                &format!("`{key}` needs a whole number"),
                EXAMPLE,
            ),
        };
        stack.pop(1);
        stack.push_number(bound);
    }
    if !matches!(
        push_limit(stack, LIMITS, "valid"),
        Value::Nil | Value::Object(Type::Function, _)
    ) {
        let example = "{ valid = function(list) return #list % 2 == 0 end }";
        fail_argument(stack, stack.top(), "`valid` needs a function", example);
    }
    NativeReturn::Values(5)
}

fn push_limit<'s>(stack: &'s mut Stack, limits: StackIndex, key: &str) -> Value<'s> {
    if stack.type_of(limits) == Type::Table {
        stack.push_named(limits, key);
    } else {
        stack.push_nil();
    }
    stack.last()
}

fn require_known_keys(stack: &mut Stack, world: &World, limits: StackIndex) {
    match stack.type_of(limits) {
        Type::Nil => return,
        Type::Table if world.handle_at(stack, limits).is_none() && stack.length(limits) == 0 => {}
        _ => {
            let wanted =
                "after the options, `pick_some` takes a table with `min`, `max` or `valid`";
            fail_argument(stack, limits, wanted, EXAMPLE)
        }
    }
    let keys = stack
        .entries(limits, 0)
        .filter_map(|(_, key, _)| key.text());
    let unknown = keys.filter(|key| !KEYS.contains(&&**key)).min();
    if let Some(key) = unknown.map(|key| truncate(&key)) {
        stack.fail_with_hint(
            format!("`pick_some` has no key `{key}`"),
            suggest(&key, KEYS),
        );
    }
}

/// Takes a player, the verb, the options that may be added, whether the list may end here, the list
/// so far, `min` and `max`. Returns the option that is picked, or nil for `done`.
pub fn step(stack: &mut Stack) -> NativeReturn {
    const TICKED: StackIndex = 5;
    let world = World::current(stack);
    let seat = self_seat(stack, world, EXAMPLE);
    let verb = world
        .words
        .number(stack, 2)
        .expect("`prepare` has checked it");
    let [min, max] = [6, 7].map(|index| stack.number_argument(index) as u32);
    let mut play = world.play_mut(stack, "ask a player");
    play.question
        .begin(QuestionKind::Several { verb, min, max });
    if stack.length(TICKED) == 0 {
        play.question.ticked.clear();
    }
    play.hold(stack, TICKED, Question::TICKED_LIST);

    let mut offer = play.question.draft(seat);
    offer.step = ChoiceStep::Tick;
    add_options(stack, world, &mut play, &mut offer, verb, 3);
    if stack.get(4).is_truthy() {
        stack.push_string("done");
        let done = world
            .words
            .number(stack, stack.top())
            .expect("it is a string");
        offer.step = ChoiceStep::Confirm;
        offer.add(done, ActionOption::Nothing, None);
    }
    play.question.add(offer);
    ask(stack, world, &mut play, Some(seat))
}

/// Takes the number of lists that have been tried.
pub fn fail_search(stack: &mut Stack) -> NativeReturn {
    let tries = stack.number_argument(1);
    stack.fail_limit(
        format!(
            "`pick_some` has tried {tries} lists, and still cannot tell which options are valid"
        ),
        "give it a lower `max`, or leave out the options that no valid list can hold",
    )
}

/// A shallow copy of a list. The prelude cannot count on `table`, which a script may replace.
pub fn copy_list(stack: &mut Stack) -> NativeReturn {
    stack.charge(stack.length(1) as u64 / 4);
    stack.push_clone(1);
    NativeReturn::Values(1)
}
