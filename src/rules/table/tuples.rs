//! Options that are lists of several things, such as `{ tile, cell, turn = 90 }`.
//!
//! Each becomes one action. The pieces of all a verb's tuples are named together, as if they were its
//! options, so that copies are interchangeable here too.

use rustc_hash::FxHashMap;

use super::action::{ActionOption, TuplePart};
use super::choices::plain_option;
use super::layout::TableLayout;
use super::offer::{Offer, OfferBuilder, OfferedTuple, unseen_option};
use super::play::Playthrough;
use super::world::{Handle, World};
use crate::rules::sandbox::{Stack, StackIndex, Type, Value};

const MAX_PARTS: usize = 64;
const HINT: &str = "list two or more pieces, zones, players, numbers or strings, \
                    as in `{ card, target }` or `{ tile, cell, turn = 90 }`";

/// A part whose piece, if it is one, has no name yet.
#[derive(Clone, Copy)]
struct DraftPart {
    part: TuplePart,
    piece: Option<u32>,
}

/// Gathers one verb's tuples. It keeps its memory from verb to verb.
pub struct TupleBuilder {
    parts: Vec<DraftPart>,
    /// For each tuple, where its parts end, and where its table is held.
    tuples: Vec<(usize, usize)>,
    /// These name the pieces that the chooser sees.
    names: Offer,
    namer: OfferBuilder,
    /// The action of each interned tuple.
    actions: FxHashMap<u32, u32>,
}

impl TupleBuilder {
    pub fn new(layout: &TableLayout) -> TupleBuilder {
        TupleBuilder {
            parts: Vec::new(),
            tuples: Vec::new(),
            names: Offer::default(),
            namer: OfferBuilder::new(layout),
            actions: FxHashMap::default(),
        }
    }

    #[inline]
    pub fn begin(&mut self) {
        self.parts.clear();
        self.tuples.clear();
    }

    /// Reads the table on top of the stack, and holds on to it.
    pub fn read(&mut self, stack: &mut Stack, world: &World, play: &Playthrough, verb: u32) {
        let table = stack.top();
        let first = self.parts.len();
        let length = stack.length(table);
        let refuse = |stack: &mut Stack, problem: &str| -> ! {
            let verb = world.words.text(verb);
            stack.fail_with_hint(format!("one of the options of `{verb}` is {problem}"), HINT)
        };
        if length > MAX_PARTS || stack.entries(table, 0).nth(MAX_PARTS).is_some() {
            refuse(stack, &format!("a table of over {MAX_PARTS} things"));
        }
        for place in 1..=length {
            stack.push_item(table, place);
            let Some(part) = self.part(stack, world, first, None) else {
                let given = world.describe(stack.last());
                refuse(stack, &format!("a list that holds {given}"))
            };
            self.parts.push(part);
            stack.pop(1);
        }

        let mut keys = Vec::new();
        let mut cursor = length;
        while let Some(next) = stack.push_entry(table, cursor) {
            match stack.get(table + 1) {
                Value::Number(place) if place <= length as f64 => {}
                _ => match world.words.number(stack, table + 1) {
                    Some(key) => keys.push(key),
                    None => refuse(stack, "a list with gaps"),
                },
            }
            stack.pop(2);
            cursor = next;
        }
        keys.sort_unstable_by_key(|key| world.words.text(*key));
        for key in keys {
            stack.push_slot(world.words.slot(key));
            stack.raw_get(table);
            // Anything else under a name is the script's own luggage.
            let part = self.part(stack, world, first, Some(key));
            self.parts.extend(part);
            stack.pop(1);
        }
        if length == 0 || self.parts.len() - first < 2 {
            refuse(stack, "a table that lists fewer than two things");
        }

        let held_at = play.question.last_held.get() + 1;
        play.question.last_held.set(held_at);
        play.hold(stack, table, held_at);
        self.tuples.push((self.parts.len(), held_at));
        stack.charge(4 * (self.parts.len() - first) as u64);
    }

    /// The value on top of the stack, as a part of the tuple that starts at `first`.
    fn part(
        &self,
        stack: &mut Stack,
        world: &World,
        first: usize,
        key: Option<u32>,
    ) -> Option<DraftPart> {
        world.words.number(stack, stack.top());
        let value = stack.last();
        let mut own_piece = None;
        let option = match world.handle(value) {
            Some(Handle::Piece(piece)) => {
                let mut earlier = self.parts[first..].iter();
                let repeated = earlier.position(|other| other.piece == Some(piece));
                own_piece = repeated.is_none().then_some(piece);
                repeated.map_or(ActionOption::Nothing, |at| ActionOption::Repeat(at as u32))
            }
            None if value == Value::Boolean(true) && key.is_some() => ActionOption::Nothing,
            handle => plain_option(world, value, handle)?,
        };
        Some(DraftPart {
            part: TuplePart { key, option },
            piece: own_piece,
        })
    }

    /// Adds the tuples that have been read to an offer.
    #[inline]
    pub fn end(
        &mut self,
        stack: &mut Stack,
        world: &World,
        play: &Playthrough,
        offer: &mut Offer,
        verb: u32,
    ) {
        if self.tuples.is_empty() {
            return;
        }
        let layout = &*world.layout;
        self.name_seen_pieces(play, offer.seat, layout);
        let mut seen = self.names.seen.iter();
        let mut parts = Vec::new();
        let mut start = 0;
        self.actions.clear();
        for &(end, held_at) in &self.tuples {
            let drafts = &self.parts[start..end];
            start = end;
            parts.clear();
            parts.extend(drafts.iter().map(|draft| draft.part));
            let shape = world.words.tuple_number(stack, &parts);

            let first_piece = offer.tuple_pieces.len();
            for (part, draft) in parts.iter_mut().zip(drafts) {
                let Some(piece) = draft.piece else { continue };
                part.option = if play.sees(offer.seat, piece, layout) {
                    let (_, action) = seen.next().expect("each was named");
                    self.names.actions[*action as usize].option
                } else {
                    unseen_option(piece, &play.board, layout)
                };
                offer.tuple_pieces.push((piece, part.option));
            }
            let parts = world.words.tuple_number(stack, &parts);
            let index = offer.tuples.len() as u32;
            let action = *self.actions.entry(parts).or_insert_with(|| {
                offer.add(verb, ActionOption::Tuple { parts, shape }, Some(index))
            });
            offer.tuples.push(OfferedTuple {
                action,
                pieces: first_piece..offer.tuple_pieces.len(),
                held_at,
            });
        }
    }

    fn name_seen_pieces(&mut self, play: &Playthrough, seat: usize, layout: &TableLayout) {
        self.names.clear();
        self.namer.begin(&self.names, 0);
        for piece in self.parts.iter().filter_map(|part| part.piece) {
            if play.sees(seat, piece, layout) {
                self.namer
                    .add_seen(&mut self.names, piece, &play.board, layout);
            }
        }
        self.namer.end(&mut self.names, &play.board);
    }
}

impl Playthrough {
    /// Keeps the value at an index until the question is answered.
    pub fn hold(&self, stack: &mut Stack, index: StackIndex, place: usize) {
        stack.push_slot(self.thread.expect("`restore` made it").held);
        stack.push_copy(index);
        stack.set_item(stack.top() - 1, place);
        stack.pop(1);
    }

    pub fn push_held(&self, stack: &mut Stack, place: usize) {
        stack.push_slot(self.thread.expect("`restore` made it").held);
        let held = stack.top();
        stack.push_item(held, place);
        stack.replace(held);
    }
}

/// Replaces a plain table on top of the stack with a copy that a strategy cannot change.
pub fn protect_last(stack: &mut Stack, world: &World) {
    let table = stack.top();
    if stack.type_of(table) == Type::Table && world.handle_at(stack, table).is_none() {
        let copy = stack.push_clone(table);
        stack.set_frozen(copy, true);
        stack.replace(table);
    }
}
