//! The script's calls that ask players: `choose`, `pick` and `pick_together`.
//!
//! Each builds a `Question` and yields the turn's coroutine, which is later resumed with
//! `push_answer`. In a replay the answer comes from the log, and the call returns at once.

use super::action::{self, ActionOption};
use super::calls::{fail_argument, fail_needs_colon, require_game};
use super::log::LogEntry;
use super::offer::{Offer, OfferBuilder, Pick, QuestionKind};
use super::play::Playthrough;
use super::tuples::TupleBuilder;
use super::world::{Handle, World};
use crate::rules::sandbox::{NativeReturn, Stack, StackIndex, Type, Value};

/// Looking ahead plays a turn again from its start, so its cost grows with the square of this.
const MAX_QUESTIONS: u32 = 2000;
/// The actions of one offer.
const MAX_OPTIONS: usize = 100_000;
/// A list may be longer than that, since equal options become one action.
const MAX_LIST_LENGTH: usize = 10 * MAX_OPTIONS;

const OPTIONS_HINT: &str =
    "give a zone, `true`, or a list of pieces, zones, players, numbers or strings";

#[inline]
pub fn self_seat(stack: &mut Stack, world: &World, example: &str) -> usize {
    let Some(Handle::Player(seat)) = world.handle_at(stack, 1) else {
        fail_needs_colon(stack, example)
    };
    seat
}

/// `player:choose { verb = options, … }`. Verbs are offered in the order of the alphabet.
pub fn choose(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "player:choose { play = player.hand, draw = true }";
    let world = World::current(stack);
    let seat = self_seat(stack, world, EXAMPLE);
    if stack.type_of(2) != Type::Table || world.handle_at(stack, 2).is_some() {
        fail_argument(stack, 2, "`choose` needs a table of verbs", EXAMPLE);
    }
    let mut play = world.play_mut(stack, "ask a player");
    let mut verbs = Vec::with_capacity(8);
    let mut cursor = 0;
    stack.set_top(2);
    while let Some(next) = stack.push_entry(2, cursor) {
        let Some(verb) = world.words.number(stack, 3) else {
            stack.fail_with_hint(
                "`choose` needs a verb before each of its options",
                format!("write it as `{EXAMPLE}`"),
            )
        };
        verbs.push((verb, next - 1));
        stack.pop(2);
        cursor = next;
    }
    verbs.sort_unstable_by_key(|(verb, _)| world.words.text(*verb));
    play.question.begin(QuestionKind::Choose);
    let mut offer = play.question.draft(seat);
    for (verb, cursor) in verbs {
        stack.push_entry(2, cursor);
        add_options(stack, world, &mut play, &mut offer, verb, 4);
        stack.pop(2);
    }
    play.question.add(offer);
    ask(stack, world, &mut play, Some(seat))
}

/// `player:pick(verb, options)`.
pub fn pick(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "player:pick(\"play\", player.hand)";
    let world = World::current(stack);
    let seat = self_seat(stack, world, EXAMPLE);
    let Some(verb) = world.words.number(stack, 2) else {
        fail_argument(stack, 2, "`pick` needs a verb first", EXAMPLE)
    };
    if stack.top() < 3 {
        stack.fail_with_hint(
            "`pick` needs options after its verb",
            format!("write it as `{EXAMPLE}`"),
        );
    }
    let mut play = world.play_mut(stack, "ask a player");
    play.question.begin(QuestionKind::Pick);
    let mut offer = play.question.draft(seat);
    add_options(stack, world, &mut play, &mut offer, verb, 3);
    play.question.add(offer);
    ask(stack, world, &mut play, Some(seat))
}

/// The native half of `game:pick_together`. The prelude calls it with a list of each seat's
/// options.
pub fn pick_together(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "game:pick_together(\"pass\", function(player) return player.hand end)";
    let world = World::current(stack);
    require_game(stack, world, EXAMPLE);
    let Some(verb) = world.words.number(stack, 2) else {
        fail_argument(stack, 2, "`pick_together` needs a verb first", EXAMPLE)
    };
    let mut play = world.play_mut(stack, "ask a player");
    play.question.begin(QuestionKind::Together);
    for seat in 0..play.board.players() {
        let mut offer = play.question.draft(seat);
        stack.push_item(3, seat + 1);
        add_options(stack, world, &mut play, &mut offer, verb, 4);
        stack.pop(1);
        play.question.add(offer);
    }
    ask(stack, world, &mut play, None)
}

/// Fails for a method of the prelude, which passes an example of its right use.
pub fn needs_function(stack: &mut Stack) -> NativeReturn {
    let hint = format!("write it as `{}`", stack.get(1).text().unwrap_or_default());
    stack.fail_with_hint(
        "this call needs a colon before it, and a function as its last argument",
        hint,
    )
}

/// Puts the question that has been built, to `seat` or to several.
#[inline]
pub fn ask(
    stack: &mut Stack,
    world: &World,
    play: &mut Playthrough,
    seat: Option<usize>,
) -> NativeReturn {
    if play.question.offers().is_empty() {
        if let Some(seat) = seat {
            play.record(LogEntry::Passed(seat), &world.layout);
        }
        world.charge(stack, play);
        return NativeReturn::Values(push_answer(stack, world, play));
    }
    if !play.can_yield(stack) {
        let message =
            "a player cannot be asked from inside a coroutine, a metamethod or a built-in function";
        stack.fail_with_hint(
            message,
            "ask in `rules.turn`, or in a function that it calls",
        );
    }
    if play.questions == MAX_QUESTIONS {
        let who = if play.board.player.is_some() {
            "one turn"
        } else {
            "`setup`"
        };
        let hint = "look for a loop that a player need never leave, or split the turn into several";
        stack.fail_limit(format!("{who} asks more than {MAX_QUESTIONS} times"), hint);
    }
    world.charge(stack, play);
    if !play.ask(&world.layout) {
        return NativeReturn::Yield;
    }
    world.sync_changes(stack, play);
    NativeReturn::Values(push_answer(stack, world, play))
}

/// Pushes what the call that asked returns, and says how many values that is.
#[inline]
pub fn push_answer(stack: &mut Stack, world: &World, play: &Playthrough) -> StackIndex {
    match (play.question.kind, play.question.offers()) {
        (QuestionKind::Together, offers) => {
            let picks = stack.push_table(play.board.players(), 0);
            for offer in offers {
                push_option(stack, world, play, offer, offer.picked, true);
                stack.set_item(picks, offer.seat + 1);
            }
        }
        (_, []) => stack.push_nil(),
        (QuestionKind::Pick, [offer, ..]) => {
            push_option(stack, world, play, offer, offer.picked, true)
        }
        (QuestionKind::Several { .. }, [offer, ..]) => {
            push_option(stack, world, play, offer, offer.picked, false)
        }
        (QuestionKind::Choose, [offer, ..]) => {
            stack.push_slot(world.words.slot(offer.actions[offer.picked.action].verb));
            push_option(stack, world, play, offer, offer.picked, false);
            return 2;
        }
    }
    1
}

/// Pushes the option that was picked. A verb with no option gives nil, or `true` if the value
/// `is_alone` in telling that something was picked.
#[inline]
pub fn push_option(
    stack: &mut Stack,
    world: &World,
    play: &Playthrough,
    offer: &Offer,
    pick: Pick,
    is_alone: bool,
) {
    if let Some(tuple) = pick.tuple {
        return play.push_held(stack, offer.tuples[tuple as usize].held_at);
    }
    match (pick.piece, offer.actions[pick.action].option) {
        (Some(piece), _) => {
            world.push(stack, Handle::Piece(piece));
        }
        (_, ActionOption::Number(halves)) => stack.push_number(action::number(halves)),
        (_, ActionOption::Text(word)) => {
            stack.push_slot(world.words.slot(word));
        }
        (_, ActionOption::Player(seat)) => {
            world.push(stack, Handle::Player(seat as usize));
        }
        (_, ActionOption::Zone(zone)) => {
            world.push(stack, Handle::Zone(zone));
        }
        _ if is_alone => stack.push_boolean(true),
        _ => stack.push_nil(),
    }
}

/// Adds the options at `index` to an offer.
#[inline]
pub fn add_options(
    stack: &mut Stack,
    world: &World,
    play: &mut Playthrough,
    offer: &mut Offer,
    verb: u32,
    index: StackIndex,
) {
    let mut options = OptionReader {
        world,
        play,
        offer,
        builder: &mut world.builder.borrow_mut(),
        tuples: &mut world.tuples.borrow_mut(),
    };
    options.tuples.begin();
    options.builder.begin(options.offer, verb);
    let value = stack.get(index);
    let mut count = 1;
    match (value, world.handle(value)) {
        (Value::Nil | Value::Boolean(false), _) => {}
        (Value::Boolean(true), _) => {
            options
                .builder
                .add(options.offer, ActionOption::Nothing, None)
        }
        (_, Some(Handle::Zone(zone))) => {
            count = play.board.zones[zone].len();
            for piece in play.board.zones[zone].iter() {
                options.add_piece(*piece);
            }
        }
        (_, Some(Handle::Piece(_) | Handle::Player(_))) => {
            options.add(value);
        }
        (Value::Object(Type::Table, _), None | Some(Handle::List(_))) => {
            count = options.add_list(stack, verb, index)
        }
        _ => {
            let message = format!(
                "the options of `{}` are {}",
                world.words.text(verb),
                world.describe(value)
            );
            stack.fail_with_hint(message, OPTIONS_HINT)
        }
    }
    options.builder.end(options.offer, &play.board);
    options.tuples.end(stack, world, play, options.offer, verb);
    play.unpaid_steps += 2 + count as u64;
    if offer.actions.len() > MAX_OPTIONS {
        fail_too_many_options(stack);
    }
}

#[cold]
fn fail_too_many_options(stack: &mut Stack) -> ! {
    stack.fail_limit(
        format!("a choice has more than {MAX_OPTIONS} actions"),
        "split it into several",
    )
}

/// The option that a value is, unless it is a piece or a table. A string must be interned already.
#[inline]
pub fn plain_option(world: &World, value: Value, handle: Option<Handle>) -> Option<ActionOption> {
    match (value, handle) {
        (_, Some(Handle::Zone(zone))) => Some(ActionOption::Zone(zone)),
        (_, Some(Handle::Player(seat))) => Some(ActionOption::Player(seat as u32)),
        (Value::Number(number), _) if number.is_finite() => Some(ActionOption::of_number(number)),
        (Value::String(bytes), _) => world.words.find(bytes).map(ActionOption::Text),
        _ => None,
    }
}

/// Converts Luau values into one verb's options.
struct OptionReader<'a> {
    world: &'a World,
    play: &'a Playthrough,
    offer: &'a mut Offer,
    builder: &'a mut OfferBuilder,
    tuples: &'a mut TupleBuilder,
}

impl OptionReader<'_> {
    #[inline]
    fn add_piece(&mut self, piece: u32) {
        let board = &self.play.board;
        let layout = &*self.world.layout;
        if self.play.sees(self.offer.seat, piece, layout) {
            self.builder.add_seen(self.offer, piece, board, layout);
        } else {
            self.builder.add_unseen(self.offer, piece, board, layout);
        }
    }

    /// Returns whether the value is valid: an option, or `false`, which stands for none. A string
    /// must be interned already.
    #[inline]
    fn add(&mut self, value: Value) -> bool {
        let option = match (value, self.world.handle(value)) {
            (_, Some(Handle::Piece(piece))) => {
                self.add_piece(piece);
                return true;
            }
            (Value::Boolean(false), _) => return true,
            (_, handle) => plain_option(self.world, value, handle),
        };
        let Some(option) = option else {
            return false;
        };
        self.builder.add(self.offer, option, None);
        true
    }

    /// Returns the list's length.
    #[inline]
    fn add_list(&mut self, stack: &mut Stack, verb: u32, list: StackIndex) -> usize {
        let length = stack.length(list);
        let words = &self.world.words;
        if length > MAX_LIST_LENGTH {
            fail_too_many_options(stack);
        }
        // The fast loop stops at a tuple or a new string, which must be pushed in order to be read.
        let added = stack.items(list).take_while(|item| self.add(*item)).count();
        for place in added + 1..=length {
            stack.push_item(list, place);
            words.number(stack, stack.top());
            let is_table = stack.type_of(stack.top()) == Type::Table;
            if is_table && self.world.handle(stack.last()).is_none() {
                self.tuples.read(stack, self.world, self.play, verb);
            } else if !self.add(stack.last()) {
                let given = self.world.describe(stack.last());
                stack.fail_with_hint(
                    format!("one of the options of `{}` is {given}", words.text(verb)),
                    OPTIONS_HINT,
                );
            }
            stack.pop(1);
        }
        if !stack.is_list(list) {
            stack.fail_with_hint(
                format!(
                    "the options of `{}` are a table with gaps or named keys",
                    words.text(verb)
                ),
                OPTIONS_HINT,
            );
        }
        length
    }
}
