//! The calls that ask players.

use super::action::{self, Named};
use super::calls::{needs_colon, require_game, wrong_argument};
use super::log::Entry;
use super::offer::{Form, Gatherer, Offer, Pick};
use super::play::Play;
use super::world::{Handle, World};
use crate::rules::sandbox::{Index, Reply, Stack, Type, Value};

/// Looking ahead plays a turn again from its start, so its cost grows with the square of this.
const MOST_QUESTIONS: u32 = 2000;
const MOST_OPTIONS: usize = 100_000;
const OPTIONS: &str =
    "give a zone, `true`, or a list of pieces, zones, players, numbers or strings";

#[inline]
fn own_seat(stack: &mut Stack, world: &World, example: &str) -> usize {
    let Some(Handle::Player(seat)) = world.handle_at(stack, 1) else {
        needs_colon(stack, example)
    };
    seat
}

pub fn choose(stack: &mut Stack) -> Reply {
    const EXAMPLE: &str = "player:choose { play = player.hand, draw = true }";
    let world = World::around(stack);
    let seat = own_seat(stack, world, EXAMPLE);
    if stack.type_of(2) != Type::Table || world.handle_at(stack, 2).is_some() {
        wrong_argument(stack, 2, "`choose` needs a table of verbs", EXAMPLE);
    }
    let mut play = world.play_to(stack, "ask a player");
    let mut verbs = Vec::with_capacity(8);
    let mut cursor = 0;
    stack.set_top(2);
    while let Some(next) = stack.push_entry(2, cursor) {
        let Some(verb) = world.words.number(stack, 3) else {
            stack.refuse(
                "`choose` needs a verb before each of its options",
                format!("write it as `{EXAMPLE}`"),
            )
        };
        verbs.push((verb, next - 1));
        stack.pop(2);
        cursor = next;
    }
    verbs.sort_unstable_by_key(|(verb, _)| world.words.text(*verb));
    play.question.begin(Form::Choose);
    let mut offer = play.question.draft(seat);
    for (verb, cursor) in verbs {
        stack.push_entry(2, cursor);
        gather(stack, world, &mut play, &mut offer, verb, 4);
        stack.pop(2);
    }
    play.question.add(offer);
    ask(stack, world, &mut play, Some(seat))
}

pub fn pick(stack: &mut Stack) -> Reply {
    const EXAMPLE: &str = "player:pick(\"play\", player.hand)";
    let world = World::around(stack);
    let seat = own_seat(stack, world, EXAMPLE);
    let Some(verb) = world.words.number(stack, 2) else {
        wrong_argument(stack, 2, "`pick` needs a verb first", EXAMPLE)
    };
    if stack.top() < 3 {
        stack.refuse(
            "`pick` needs options after its verb",
            format!("write it as `{EXAMPLE}`"),
        );
    }
    let mut play = world.play_to(stack, "ask a player");
    play.question.begin(Form::Pick);
    let mut offer = play.question.draft(seat);
    gather(stack, world, &mut play, &mut offer, verb, 3);
    play.question.add(offer);
    ask(stack, world, &mut play, Some(seat))
}

/// The prelude's function calls this with a list of each seat's options.
pub fn pick_together(stack: &mut Stack) -> Reply {
    const EXAMPLE: &str = "game:pick_together(\"pass\", function(player) return player.hand end)";
    let world = World::around(stack);
    require_game(stack, world, EXAMPLE);
    let Some(verb) = world.words.number(stack, 2) else {
        wrong_argument(stack, 2, "`pick_together` needs a verb first", EXAMPLE)
    };
    let mut play = world.play_to(stack, "ask a player");
    play.question.begin(Form::Together);
    for seat in 0..play.board.players() {
        let mut offer = play.question.draft(seat);
        stack.push_item(3, seat + 1);
        gather(stack, world, &mut play, &mut offer, verb, 4);
        stack.pop(1);
        play.question.add(offer);
    }
    ask(stack, world, &mut play, None)
}

/// The prelude calls this with an example.
pub fn needs_function(stack: &mut Stack) -> Reply {
    let hint = format!("write it as `{}`", stack.get(1).text().unwrap_or_default());
    stack.refuse(
        "this call needs a colon before it, and a function as its last argument",
        hint,
    )
}

#[inline]
fn ask(stack: &mut Stack, world: &World, play: &mut Play, seat: Option<usize>) -> Reply {
    if play.question.offers().is_empty() {
        for seat in seat {
            play.record(Entry::Passed(seat), &world.layout);
        }
        world.charge(stack, play);
        return Reply::Values(push_answer(stack, world, play));
    }
    if stack.yieldable_thread() != play.thread.map(|(_, address)| address) {
        let message =
            "a player cannot be asked from inside a coroutine, a metamethod or a built-in function";
        stack.refuse(
            message,
            "ask in `rules.turn`, or in a function that it calls",
        );
    }
    if play.questions == MOST_QUESTIONS {
        let who = if play.board.player.is_some() {
            "one turn"
        } else {
            "`setup`"
        };
        let hint = "look for a loop that a player need never leave, or split the turn into several";
        stack.exceed(format!("{who} asks more than {MOST_QUESTIONS} times"), hint);
    }
    world.charge(stack, play);
    if !play.ask(&world.layout) {
        return Reply::Yield;
    }
    world.show_changes(stack, play);
    Reply::Values(push_answer(stack, world, play))
}

/// Pushes what the call that asked returns, and says how many values that is.
#[inline]
pub fn push_answer(stack: &mut Stack, world: &World, play: &Play) -> Index {
    match (play.question.form, play.question.offers()) {
        (Form::Together, offers) => {
            let picks = stack.push_table(play.board.players(), 0);
            for offer in offers {
                push_option(stack, world, offer, offer.picked, true);
                stack.set_item(picks, offer.seat + 1);
            }
        }
        (_, []) => stack.push_nil(),
        (Form::Pick, [offer, ..]) => push_option(stack, world, offer, offer.picked, true),
        (Form::Choose, [offer, ..]) => {
            stack.push_slot(world.words.slot(offer.actions[offer.picked.action].verb));
            push_option(stack, world, offer, offer.picked, false);
            return 2;
        }
    }
    1
}

/// A verb with no option gives nil, or `true` where it is `alone` in telling that something was picked.
#[inline]
pub fn push_option(stack: &mut Stack, world: &World, offer: &Offer, pick: Pick, is_alone: bool) {
    match (pick.piece, offer.actions[pick.action].option) {
        (Some(piece), _) => _ = world.push(stack, Handle::Piece(piece)),
        (_, Named::Number(halves)) => stack.push_number(action::number(halves)),
        (_, Named::Text(word)) => _ = stack.push_slot(world.words.slot(word)),
        (_, Named::Player(seat)) => _ = world.push(stack, Handle::Player(seat as usize)),
        (_, Named::Zone(zone)) => _ = world.push(stack, Handle::Zone(zone)),
        _ if is_alone => stack.push_flag(true),
        _ => stack.push_nil(),
    }
}

/// Adds the options at `index` to an offer.
#[inline]
fn gather(
    stack: &mut Stack,
    world: &World,
    play: &mut Play,
    offer: &mut Offer,
    verb: u32,
    index: Index,
) {
    let mut options = Options {
        world,
        play,
        offer,
        gatherer: &mut world.gatherer.borrow_mut(),
    };
    options.gatherer.begin(options.offer, verb);
    let value = stack.get(index);
    let mut count = 1;
    match (value, world.handle(value)) {
        (Value::Nil | Value::Flag(false), _) => {}
        (Value::Flag(true), _) => options.gatherer.add(options.offer, Named::Nothing, None),
        (_, Some(Handle::Zone(zone))) => {
            count = play.board.zones[zone].len();
            for piece in play.board.zones[zone].iter() {
                options.add_piece(*piece);
            }
        }
        (_, Some(Handle::Piece(_) | Handle::Player(_))) => _ = options.add(value),
        (Value::Object(Type::Table, _), None | Some(Handle::List(_))) => {
            count = options.add_list(stack, verb, index)
        }
        _ => {
            let message = format!(
                "the options of `{}` are {}",
                world.words.text(verb),
                world.described(value)
            );
            stack.refuse(message, OPTIONS)
        }
    }
    options.gatherer.end(options.offer, &play.board);
    play.effort += 2 + count as u64;
    if offer.actions.len() > MOST_OPTIONS {
        stack.exceed(
            format!("a choice has more than {MOST_OPTIONS} actions"),
            "split it into several",
        );
    }
}

struct Options<'a> {
    world: &'a World,
    play: &'a Play,
    offer: &'a mut Offer,
    gatherer: &'a mut Gatherer,
}

impl Options<'_> {
    #[inline]
    fn add_piece(&mut self, piece: u32) {
        let board = &self.play.board;
        let layout = &*self.world.layout;
        match self.play.sees(self.offer.seat, piece, layout) {
            true => self.gatherer.add_seen(self.offer, piece, board, layout),
            false => self.gatherer.add_unseen(self.offer, piece, board, layout),
        }
    }

    /// Returns whether it is an option, or `false`, which leaves one out. A string must be a word already.
    #[inline]
    fn add(&mut self, value: Value) -> bool {
        let option = match (value, self.world.handle(value)) {
            (_, Some(Handle::Piece(piece))) => {
                self.add_piece(piece);
                return true;
            }
            (Value::Flag(false), _) => return true,
            (_, Some(Handle::Zone(zone))) => Some(Named::Zone(zone)),
            (_, Some(Handle::Player(seat))) => Some(Named::Player(seat as u32)),
            (Value::Number(number), _) if number.is_finite() => Some(Named::of_number(number)),
            (Value::Text(bytes), _) => self.world.words.find(bytes).map(Named::Text),
            _ => None,
        };
        option
            .map(|option| self.gatherer.add(self.offer, option, None))
            .is_some()
    }

    /// Returns the list's length.
    #[inline]
    fn add_list(&mut self, stack: &mut Stack, verb: u32, list: Index) -> usize {
        let length = stack.length(list);
        let words = &self.world.words;
        if length > 10 * MOST_OPTIONS {
            stack.exceed(
                format!("a choice has more than {MOST_OPTIONS} actions"),
                "split it into several",
            );
        }
        let added = stack.items(list).take_while(|item| self.add(*item)).count();
        for place in added + 1..=length {
            stack.push_item(list, place);
            words.number(stack, stack.top());
            if !self.add(stack.last()) {
                let given = self.world.described(stack.last());
                stack.refuse(
                    format!("one of the options of `{}` is {given}", words.text(verb)),
                    OPTIONS,
                );
            }
            stack.pop(1);
        }
        if !stack.is_list(list) {
            stack.refuse(
                format!(
                    "the options of `{}` are a table with gaps or named keys",
                    words.text(verb)
                ),
                OPTIONS,
            );
        }
        length
    }
}
