//! A game as data for one viewer, and its log as events.

use std::sync::Arc;

use super::action::{self, Action, Named};
use super::board::Spot;
use super::knowledge::Knowledge;
use super::log::Entry;
use super::play::Play;
use super::run::{Runner, State};
use super::world::Handle;
use crate::rules::sandbox::{Index, Stack, Type, Value};
use crate::rules::{Choice, Event, Item, Note, PieceView, Seats, Viewer};

/// How deep the tables of a note are shown, and how many values all notes together.
const DEEPEST_NOTE: u32 = 4;
const MOST_VALUES: usize = 5000;
const LONGEST_TEXT: usize = 200;

/// Whose knowledge a view is made by.
pub enum Sight<'a> {
    Knowledge(usize, &'a Knowledge),
    /// That of every seat at once, each caught up.
    Table,
    Referee,
}

impl Runner<'_> {
    /// Works out what a viewer knows, and lends it.
    #[inline]
    pub(super) fn with_sight<T>(
        &self,
        state: &State,
        viewer: Viewer,
        work: impl FnOnce(&Sight, &Play) -> T,
    ) -> T {
        let mut play = state.play.borrow_mut();
        let seats = match viewer {
            Viewer::Seat(seat) => seat..seat + 1,
            Viewer::Table => 0..play.board.players(),
            Viewer::Referee => 0..0,
        };
        seats.for_each(|seat| _ = play.knowledge(seat, self.layout()));
        let sight = match viewer {
            Viewer::Seat(seat) => Sight::Knowledge(
                seat,
                play.knowledge[seat]
                    .as_ref()
                    .expect("it was just worked out"),
            ),
            Viewer::Table => Sight::Table,
            Viewer::Referee => Sight::Referee,
        };
        work(&sight, &play)
    }

    #[inline]
    pub(super) fn piece_view(&self, sight: &Sight, play: &Play, piece: u32) -> PieceView {
        let layout = self.layout();
        let id = layout.pieces[piece].id;
        let sees = |seat| play.sees(seat, piece, layout);
        match sight {
            Sight::Referee => PieceView::Seen(id),
            Sight::Knowledge(seat, _) if sees(*seat) => PieceView::Seen(id),
            Sight::Knowledge(_, knowledge) if knowledge.knows(piece) => PieceView::Remembered(id),
            Sight::Table if (0..play.board.players()).all(sees) => PieceView::Seen(id),
            Sight::Table
                if play
                    .knowledge
                    .iter()
                    .flatten()
                    .all(|knowledge| knowledge.knows(piece)) =>
            {
                PieceView::Remembered(id)
            }
            _ => PieceView::Unknown {
                back: layout.pieces[layout.pieces[piece].back].id,
            },
        }
    }

    pub(super) fn choice_of(&self, action: Action, piece: Option<(PieceView, Spot)>) -> Choice {
        let words = &self.world.words;
        let option = match (piece, action.option) {
            (Some((piece, spot)), _) => piece_item(piece, spot),
            (_, Named::Pause) => return Choice::new("pause", Item::Nothing),
            (_, Named::Number(halves)) => Item::Number(action::number(halves)),
            (_, Named::Text(word)) => Item::Text(words.text(word).clone()),
            (_, Named::Player(seat)) => Item::Seat(seat as usize),
            (_, Named::Zone(zone)) => Item::Zone(zone as usize),
            _ => Item::Nothing,
        };
        Choice::new(words.text(action.verb).clone(), option)
    }

    /// Adds a state's notes, in an order that tells nothing of hidden pieces.
    pub(super) fn read_notes(
        &self,
        state: &State,
        sight: &Sight,
        play: &Play,
        notes: &mut Vec<Note>,
    ) {
        let out = |seat| Note {
            on: Item::Seat(seat),
            name: "out".into(),
            value: Item::Flag(true),
        };
        notes.extend(play.board.out.iter().map(out));
        state.position.read(|stack, all| {
            let place = |handle| match handle {
                Handle::Piece(piece) => (
                    Handle::Piece(play.board.spots[piece].zone),
                    play.board.spots[piece].index,
                ),
                other => (other, 0),
            };
            let owners = stack
                .entries(all, 0)
                .filter_map(|(cursor, key, _)| Some((self.world.handle(key)?, cursor)));
            let mut owners: Vec<(Handle, usize)> = owners.collect();
            owners.sort_unstable_by_key(|(handle, _)| place(*handle));
            let mut reader = NoteReader {
                runner: self,
                sight,
                play,
                room: MOST_VALUES,
            };
            for (handle, cursor) in owners {
                stack.set_top(all);
                stack.push_entry(all, cursor);
                let on = match handle {
                    Handle::Piece(piece) => {
                        piece_item(self.piece_view(sight, play, piece), play.board.spots[piece])
                    }
                    _ => reader.item(stack, all + 1, 0),
                };
                reader.each_pair(stack, all + 2, DEEPEST_NOTE, |key, value| {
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

fn piece_item(piece: PieceView, spot: Spot) -> Item {
    Item::Piece {
        piece,
        zone: spot.zone as usize,
        index: spot.index as usize,
    }
}

struct NoteReader<'a> {
    runner: &'a Runner<'a>,
    sight: &'a Sight<'a>,
    play: &'a Play,
    room: usize,
}

impl NoteReader<'_> {
    fn item(&mut self, stack: &mut Stack, index: Index, depth: u32) -> Item {
        let world = &self.runner.world;
        let value = stack.get(index);
        self.room = self.room.saturating_sub(1);
        stack.host().count(2);
        match (value, world.handle(value)) {
            (Value::Flag(flag), _) => Item::Flag(flag),
            (Value::Number(number), _) if !number.is_nan() => Item::Number(number),
            (Value::Text(bytes), _) => Item::Text(world.name(value).map_or_else(
                || String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_TEXT)]).into(),
                |name| name.text.clone(),
            )),
            (_, Some(Handle::Player(seat))) => Item::Seat(seat),
            (_, Some(Handle::Zone(zone))) => Item::Zone(zone as usize),
            // To say where a hidden piece lies would follow it through a shuffle.
            (_, Some(Handle::Piece(piece))) => {
                match self.runner.piece_view(self.sight, self.play, piece) {
                    PieceView::Unknown { .. } => Item::Nothing,
                    known => piece_item(known, self.play.board.spots[piece]),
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

    /// Visits a table in the order of its keys, but those that are pieces in the order of their places.
    fn each_pair(
        &mut self,
        stack: &mut Stack,
        table: Index,
        depth: u32,
        mut visit: impl FnMut(Item, Item),
    ) {
        if stack.entries(table, 0).nth(self.room).is_some() {
            return self.room = 0;
        }
        let top = stack.top();
        let mut cursors = stack.sorted_cursors(table);
        cursors.sort_by_key(|cursor| {
            match self
                .runner
                .world
                .handle(stack.entries(table, *cursor).next()?.1)?
            {
                Handle::Piece(piece) => Some((
                    self.play.board.spots[piece].zone,
                    self.play.board.spots[piece].index,
                )),
                _ => None,
            }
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

/// Turns a log into events, if anyone wants them.
pub struct Listener<'a> {
    pub events: Option<&'a mut Vec<Event>>,
    /// How many of the log's entries are dealt with.
    pub told: usize,
}

impl Listener<'_> {
    pub fn deaf() -> Listener<'static> {
        Listener {
            events: None,
            told: 0,
        }
    }

    #[inline]
    pub fn catch_up(&mut self, runner: &Runner, play: &mut Play) {
        let Some(events) = &mut self.events else {
            return;
        };
        let end = play.log.entries.len();
        events.extend(
            (std::mem::replace(&mut self.told, end)..end)
                .filter_map(|index| event(runner, play, index)),
        );
    }
}

fn event(runner: &Runner, play: &mut Play, index: usize) -> Option<Event> {
    let layout = runner.layout();
    let entry = play.log.entries[index];
    let id = |piece: u32| layout.pieces[piece].id;
    let mut knowers = |piece: u32| -> Seats {
        (0..play.board.players())
            .filter(|seat| play.knowledge_at(*seat, index + 1, layout).knows(piece))
            .collect()
    };
    Some(match entry {
        Entry::Turn(seat) => Event::Turn(seat),
        Entry::Moved {
            piece, from, to, ..
        } => Event::Moved {
            piece: id(piece),
            from: from as usize,
            to: to as usize,
            known: knowers(piece),
        },
        Entry::Shown { piece, zone, .. } => Event::Shown {
            piece: id(piece),
            zone: zone as usize,
            known: knowers(piece),
        },
        Entry::Refilled { zone, from } => Event::Refilled {
            zone: zone as usize,
            from: from as usize,
        },
        Entry::Shuffled {
            zone,
            is_quiet: false,
            ..
        } => Event::Shuffled {
            zone: zone as usize,
        },
        Entry::Chose(chosen) => {
            let seat = chosen.action.seat();
            let piece = chosen
                .piece
                .map(|(piece, spot)| (PieceView::Seen(id(piece)), spot));
            let choice = runner.choice_of(chosen.action, piece);
            match (chosen.is_secret, chosen.piece) {
                (true, Some(_)) => return None,
                (true, None) => Event::Revealed { seat, choice },
                (false, piece) => Event::Chose {
                    seat,
                    choice,
                    known: piece.map_or(Seats::ALL, |(piece, _)| knowers(piece)),
                },
            }
        }
        Entry::Threw { die, side } => Event::Threw(die.throw(side, layout)),
        Entry::Scored { seat, score } => Event::Scored { seat, score },
        Entry::Said(span) => Event::Said(play.log.text(span).into()),
        Entry::DealtShort {
            zone,
            wanted,
            dealt,
            line,
        } => {
            let at = line.map(|line| Box::new(runner.table.program.locate(Some(line as usize))));
            Event::DealtShort {
                zone: zone as usize,
                wanted: wanted as usize,
                dealt: dealt as usize,
                at,
            }
        }
        Entry::Exposed { .. } | Entry::Shuffled { .. } | Entry::Passed(_) | Entry::Drew(_) => {
            return None;
        }
    })
}
