//! A position as one viewer knows it: its pieces, its choices and the script's notes.
//!
//! Nothing here may depend on the identity of a hidden piece, not even an order. So pieces are
//! sorted by where they lie.

use std::sync::Arc;

use super::action::{self, Action, ActionOption};
use super::board::PieceLocation;
use super::knowledge::Knowledge;
use super::play::Playthrough;
use super::run::{State, TableEngine};
use super::world::Handle;
use crate::rules::sandbox::{Stack, StackIndex, Type, Value};
use crate::rules::{Choice, Item, Note, PieceView, Viewer};

/// How deep the tables of a note are shown.
const MAX_NOTE_DEPTH: u32 = 4;
/// How many values are shown, in all notes together.
const MAX_NOTE_VALUES: usize = 5000;
const MAX_NOTE_BYTES: usize = 200;

/// Whose knowledge a view is made by.
pub enum Perspective<'a> {
    /// That of one seat.
    Knowledge(usize, &'a Knowledge),
    /// What all seats know. The `Playthrough` must have each one's knowledge up to date.
    Table,
    Referee,
}

impl TableEngine<'_> {
    /// Works out what a viewer knows, and lends it.
    #[inline]
    pub(super) fn with_perspective<T>(
        &self,
        state: &State,
        viewer: Viewer,
        work: impl FnOnce(&Perspective, &Playthrough) -> T,
    ) -> T {
        let mut play = state.play.borrow_mut();
        let seats = match viewer {
            Viewer::Seat(seat) => seat..seat + 1,
            Viewer::Table => 0..play.board.players(),
            Viewer::Referee => 0..0,
        };
        for seat in seats {
            play.knowledge(seat, self.layout());
        }
        let perspective = match viewer {
            Viewer::Seat(seat) => Perspective::Knowledge(
                seat,
                play.knowledge[seat]
                    .as_ref()
                    .expect("it was just worked out"),
            ),
            Viewer::Table => Perspective::Table,
            Viewer::Referee => Perspective::Referee,
        };
        work(&perspective, &play)
    }

    #[inline]
    pub(super) fn piece_view(
        &self,
        perspective: &Perspective,
        play: &Playthrough,
        piece: u32,
    ) -> PieceView {
        let layout = self.layout();
        let id = layout.pieces[piece].id;
        let sees = |seat| play.sees(seat, piece, layout);
        let all_know = || {
            play.knowledge
                .iter()
                .flatten()
                .all(|knowledge| knowledge.knows(piece))
        };
        match perspective {
            Perspective::Referee => PieceView::Seen(id),
            Perspective::Knowledge(seat, _) if sees(*seat) => PieceView::Seen(id),
            Perspective::Knowledge(_, knowledge) if knowledge.knows(piece) => {
                PieceView::Remembered(id)
            }
            Perspective::Table if (0..play.board.players()).all(sees) => PieceView::Seen(id),
            Perspective::Table if all_know() => PieceView::Remembered(id),
            _ => PieceView::Unknown {
                back: layout.pieces[layout.pieces[piece].back].id,
            },
        }
    }

    /// An action as data. `piece` is the one that it is about, if any.
    pub(super) fn choice_of(
        &self,
        action: Action,
        piece: Option<(PieceView, PieceLocation)>,
    ) -> Choice {
        let words = &self.world.words;
        let option = match (piece, action.option) {
            (Some((piece, location)), _) => piece_item(piece, location),
            (_, ActionOption::Pause) => return Choice::new("pause", Item::Nothing),
            (_, ActionOption::Number(halves)) => Item::Number(action::number(halves)),
            (_, ActionOption::Text(word)) => Item::Text(words.text(word).clone()),
            (_, ActionOption::Player(seat)) => Item::Seat(seat as usize),
            (_, ActionOption::Zone(zone)) => Item::Zone(zone as usize),
            _ => Item::Nothing,
        };
        Choice::new(words.text(action.verb).clone(), option)
    }

    /// Adds a state's notes, in an order that tells nothing of hidden pieces.
    pub(super) fn read_notes(
        &self,
        state: &State,
        perspective: &Perspective,
        play: &Playthrough,
        notes: &mut Vec<Note>,
    ) {
        let out = |seat| Note {
            on: Item::Seat(seat),
            name: "out".into(),
            value: Item::Flag(true),
        };
        notes.extend(play.board.out.iter().map(out));
        state.position.read(|stack, all| {
            let sort_key = |handle| match handle {
                Handle::Piece(piece) => {
                    let location = play.board.locations[piece];
                    (Handle::Piece(location.zone), location.index)
                }
                other => (other, 0),
            };
            let mut owners: Vec<(Handle, usize)> = stack
                .entries(all, 0)
                .filter_map(|(cursor, key, _)| Some((self.world.handle(key)?, cursor)))
                .collect();
            owners.sort_unstable_by_key(|(handle, _)| sort_key(*handle));
            let mut reader = NoteReader {
                engine: self,
                perspective,
                play,
                values_left: MAX_NOTE_VALUES,
            };
            for (handle, cursor) in owners {
                stack.set_top(all);
                stack.push_entry(all, cursor);
                let on = match handle {
                    Handle::Piece(piece) => piece_item(
                        self.piece_view(perspective, play, piece),
                        play.board.locations[piece],
                    ),
                    _ => reader.item(stack, all + 1, 0),
                };
                reader.each_pair(stack, all + 2, MAX_NOTE_DEPTH, |key, value| {
                    notes.push(Note {
                        on: on.clone(),
                        name: self.key_name(key),
                        value,
                    });
                });
            }
        });
    }

    fn key_name(&self, key: Item) -> Arc<str> {
        let layout = self.layout();
        match key {
            Item::Text(text) => text,
            Item::Number(number) => number.to_string().into(),
            Item::Seat(seat) => format!("player {}", seat + 1).into(),
            Item::Zone(zone) => layout.zones[zone as u32].name_for(None).into(),
            other => {
                let piece = other.piece().and_then(|id| layout.number_of(id));
                piece
                    .map_or("?", |piece| &layout.kinds[layout.pieces[piece].kind].name)
                    .into()
            }
        }
    }
}

fn piece_item(piece: PieceView, location: PieceLocation) -> Item {
    Item::Piece {
        piece,
        zone: location.zone as usize,
        index: location.index as usize,
    }
}

/// Converts the Luau values of notes into items.
struct NoteReader<'a> {
    engine: &'a TableEngine<'a>,
    perspective: &'a Perspective<'a>,
    play: &'a Playthrough,
    values_left: usize,
}

impl NoteReader<'_> {
    fn item(&mut self, stack: &mut Stack, index: StackIndex, depth: u32) -> Item {
        let world = &self.engine.world;
        world.options.unwrap(stack, index);
        let value = stack.get(index);
        self.values_left = self.values_left.saturating_sub(1);
        stack.host().count(2);
        match (value, world.handle(value)) {
            (Value::Boolean(flag), _) => Item::Flag(flag),
            (Value::Number(number), _) if !number.is_nan() => Item::Number(number),
            (Value::String(bytes), _) => Item::Text(match world.name(value) {
                Some(name) => name.text.clone(),
                None => String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_NOTE_BYTES)]).into(),
            }),
            (_, Some(Handle::Player(seat))) => Item::Seat(seat),
            (_, Some(Handle::Zone(zone))) => Item::Zone(zone as usize),
            // To say where a hidden piece lies would follow it through a shuffle.
            (_, Some(Handle::Piece(piece))) => {
                match self.engine.piece_view(self.perspective, self.play, piece) {
                    PieceView::Unknown { .. } => Item::Nothing,
                    known => piece_item(known, self.play.board.locations[piece]),
                }
            }
            (Value::Object(Type::Table, _), None | Some(Handle::List(_))) if depth > 0 => {
                let mut items = Vec::new();
                let is_list = stack.is_list(index);
                self.each_pair(stack, index, depth - 1, |key, value| {
                    items.push(if is_list {
                        value
                    } else {
                        Item::List(vec![key, value])
                    });
                });
                Item::List(items)
            }
            _ => Item::Nothing,
        }
    }

    /// Visits a table in the order of its keys, but those that are pieces in the order of their
    /// places.
    fn each_pair(
        &mut self,
        stack: &mut Stack,
        table: StackIndex,
        depth: u32,
        mut visit: impl FnMut(Item, Item),
    ) {
        if stack.entries(table, 0).nth(self.values_left).is_some() {
            self.values_left = 0;
            return;
        }
        let top = stack.top();
        let mut cursors = stack.sorted_cursors(table);
        cursors.sort_by_key(|cursor| {
            let (_, key, _) = stack.entries(table, *cursor).next()?;
            let Handle::Piece(piece) = self.engine.world.handle(key)? else {
                return None;
            };
            let location = self.play.board.locations[piece];
            Some((location.zone, location.index))
        });
        for cursor in cursors {
            stack.push_entry(table, cursor);
            visit(
                self.item(stack, top + 1, 0),
                self.item(stack, top + 2, depth),
            );
            stack.set_top(top);
        }
    }
}
