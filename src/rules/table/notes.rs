//! Reading and setting the keys that a handle does not hold itself.
//!
//! A position's state is a table from each handle that has notes to the table of them.

use std::hash::{Hash, Hasher};

use super::board::Look;
use super::calls::wrong_argument;
use super::log::Entry;
use super::reading::{may_read, peeks};
use super::spelling::{FIXED_ZONE, printed_field};
use super::world::{Handle, Meaning, World};
use crate::rules::sandbox::{Index, QuickHasher, Reply, STATE, Stack, Type, Value};

/// Pushes a note, and maybe more below it.
#[inline]
pub fn push_note(stack: &mut Stack, world: &World, handle: Handle, key: Index) -> Type {
    stack.push_slot(STATE);
    let notes = world.push(stack, handle);
    if stack.look_up(notes - 1) == Type::Nil {
        return Type::Nil;
    }
    stack.push_copy(key);
    stack.look_up(notes)
}

/// A metamethod of a table of notes, as that of the handle that it holds.
#[inline]
pub fn for_owner(stack: &mut Stack, method: fn(&mut Stack) -> Reply) -> Reply {
    stack.push_own(1);
    stack.replace(1);
    method(stack)
}

/// `__index`.
pub fn get(stack: &mut Stack) -> Reply {
    let world = World::around(stack);
    let Some(handle) = world.handle_at(stack, 1) else {
        return Reply::Values(0);
    };
    let key = stack.get(2);
    let name = world.name(key);
    let is_text = matches!(key, Value::Text(_));
    let (meaning, is_column) = name.map_or((Meaning::Other, false), |name| {
        (name.meaning, name.is_column)
    });
    let mut may_be_absent = !is_text || name.is_some_and(|name| name.is_set);
    match (handle, meaning) {
        (Handle::Zone(_) | Handle::List(_), _) if key.number().is_some() => {
            return Reply::Values(0);
        }
        (Handle::Player(seat), Meaning::Score) => {
            stack.push_number(world.play.borrow().board.scores[seat]);
            return Reply::Values(1);
        }
        (Handle::Player(seat), Meaning::Out) => {
            stack.push_flag(world.play.borrow().board.out.has(seat));
            return Reply::Values(1);
        }
        (Handle::Piece(piece), Meaning::Zone) => {
            world.push(
                stack,
                Handle::Zone(world.play.borrow().board.spots[piece].zone),
            );
            return Reply::Values(1);
        }
        (Handle::Piece(piece), _) if is_column || meaning == Meaning::Fields => {
            if !may_read(world, piece) {
                peeks(stack, &format!("`{}`", name.map_or("", |name| &name.text)));
            }
            stack.push_slot(world.kind_slot(world.layout.pieces[piece].kind));
            let is_found = meaning == Meaning::Fields || {
                stack.push_copy(2);
                stack.look_up(3) != Type::Nil
            };
            if is_found || world.play.borrow().board.looks.is_empty() {
                return Reply::Values(1);
            }
            may_be_absent = true;
        }
        _ => {}
    }
    if push_note(stack, world, handle, 2) == Type::Nil && !may_be_absent {
        world
            .spelling
            .require_possible(stack, &world.layout, handle, 2);
    }
    Reply::Values(1)
}

/// `__index` of a row's fields and of `game.rules`, where a key that is not there may be left out on purpose.
pub fn get_field(stack: &mut Stack) -> Reply {
    let world = World::around(stack);
    if stack.type_of(1) == Type::Table
        && !world.name(stack.get(2)).is_some_and(|name| name.is_column)
    {
        world.spelling.require_no_slip(stack);
    }
    Reply::Values(0)
}

/// `__newindex`.
pub fn set(stack: &mut Stack) -> Reply {
    let world = World::around(stack);
    let Some(handle) = world.handle_at(stack, 1) else {
        return Reply::Values(0);
    };
    let name = world.name(stack.get(2));
    let (meaning, is_column) = name.map_or((Meaning::Other, false), |name| {
        (name.meaning, name.is_column)
    });
    let is_score = matches!((handle, meaning), (Handle::Player(_), Meaning::Score));
    let mut play = world.play_to(
        stack,
        if is_score {
            "change a score"
        } else {
            "set a note"
        },
    );
    match (handle, meaning) {
        (Handle::Player(seat), Meaning::Score) => {
            let Some(score) = stack.get(3).number().filter(|score| score.is_finite()) else {
                wrong_argument(stack, 3, "`score` needs a number", "player.score += 1")
            };
            if std::mem::replace(&mut play.board.scores[seat], score + 0.0) != score {
                play.record(
                    Entry::Scored {
                        seat,
                        score: score + 0.0,
                    },
                    &world.layout,
                );
                world.charge(stack, &mut play);
            }
            return Reply::Values(0);
        }
        (Handle::Player(seat), Meaning::Out) => {
            let out = play.board.out;
            let is_out = stack.get(3).is_true();
            play.board.out = out
                .iter()
                .filter(|other| *other != seat)
                .chain(is_out.then_some(seat))
                .collect();
            world.show_seating(stack, &play);
            return Reply::Values(0);
        }
        (Handle::Zone(_), _) if stack.type_of(2) == Type::Number => {
            stack.refuse("a zone cannot be written to", FIXED_ZONE)
        }
        (Handle::Zone(zone), _) if is_built_in(stack, world, zone) => stack.refuse(
            format!("{} of a zone cannot be changed", stack.get(2).described()),
            "give the note another name",
        ),
        (Handle::List(_), _) => stack.refuse(
            "a list of zones cannot be changed",
            "put the note on one zone, or on `game`",
        ),
        (Handle::Piece(_), Meaning::Zone) => stack.refuse(
            "`zone` cannot be set",
            "move the piece with `piece:to(zone)`",
        ),
        (Handle::Piece(piece), _) if is_column || meaning == Meaning::Fields => {
            stack.push_slot(world.kind_slot(world.layout.pieces[piece].kind));
            stack.push_copy(2);
            if meaning == Meaning::Fields || stack.look_up(4) != Type::Nil {
                let (message, hint) = printed_field(name.map_or("", |name| &name.text));
                stack.refuse(message, hint);
            }
            stack.set_top(3);
        }
        _ => {}
    }
    let state = 4;
    let notes = 5;
    stack.push_slot(STATE);
    stack.push_copy(1);
    if stack.look_up(state) == Type::Nil {
        stack.pop(1);
        stack.push_table(0, 2);
        stack.push_copy(1);
        stack.push_copy(notes);
        stack.set(state);
        if let Some([_, of_notes]) = world.metatables(handle) {
            stack.push_slot(of_notes);
            stack.set_metatable(notes);
            world.link_notes(stack, handle);
        }
    }
    stack.push_copy(2);
    stack.push_copy(3);
    stack.set(notes);
    if let Handle::Piece(piece) = handle {
        play.board.set_look(piece, look(stack, world, notes));
    }
    Reply::Values(0)
}

/// Whether the key being set is one that every such zone has, as `number` or `deal`.
fn is_built_in(stack: &mut Stack, world: &World, zone: u32) -> bool {
    world.push(stack, Handle::Zone(zone));
    stack.push_metatable(4);
    stack.push_named(5, "__index");
    stack.push_copy(2);
    let is_there = stack.look_up(6) != Type::Nil;
    stack.set_top(3);
    is_there
}

/// A note that is `false` counts as none.
fn look(stack: &Stack, world: &World, notes: Index) -> Look {
    let mut look = Look::default();
    for (_, key, value) in stack
        .entries(notes, 0)
        .filter(|(.., value)| value.is_true())
    {
        let mut hasher = QuickHasher::default();
        for part in [key, value] {
            std::mem::discriminant(&part).hash(&mut hasher);
            match (part, world.handle(part)) {
                (_, Some(handle)) => handle.hash(&mut hasher),
                (Value::Number(number), _) => (number + 0.0).to_bits().hash(&mut hasher),
                (Value::Text(bytes), _) => xxhash_rust::xxh3::xxh3_64(bytes).hash(&mut hasher),
                (Value::Flag(flag), _) => flag.hash(&mut hasher),
                _ => look.holds_table = true,
            }
        }
        look.hash = look.hash.wrapping_add(hasher.finish());
        stack.host().count(1);
    }
    look
}
