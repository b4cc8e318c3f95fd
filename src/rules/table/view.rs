//! A position as one viewer knows it: its pieces, its choices and the script's notes.
//!
//! Nothing here may depend on the identity of a hidden piece, not even an order. So pieces are
//! sorted by where they lie.

use std::sync::Arc;

use super::action::{self, Action, ActionOption};
use super::board::{PieceLocation, Placement};
use super::knowledge::Knowledge;
use super::offer::{QuestionKind, Tick};
use super::play::{Phase, Playthrough};
use super::run::{State, TableEngine};
use super::world::Handle;
use crate::rules::sandbox::{Stack, StackIndex, Type, Value};
use crate::rules::{Choice, Item, Note, PieceView, Pose, Selection, View, Viewer};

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

    /// An action as data. `pieces` are those that it is about, in order.
    pub(super) fn choice_of(
        &self,
        action: Action,
        pieces: impl IntoIterator<Item = (PieceView, PieceLocation)>,
    ) -> Choice {
        let words = &self.world.words;
        if action.option == ActionOption::Pause {
            return Choice::new("pause", Item::Nothing);
        }
        let mut pieces = pieces.into_iter();
        let mut item_of = |option: ActionOption| match option {
            ActionOption::Number(halves) => Item::Number(action::number(halves)),
            ActionOption::Text(word) => Item::Text(words.text(word).clone()),
            ActionOption::Player(seat) => Item::Seat(seat as usize),
            ActionOption::Zone(zone) => Item::Zone(zone as usize),
            _ if option.is_piece() => pieces
                .next()
                .map_or(Item::Nothing, |(piece, at)| piece_item(piece, at)),
            _ => Item::Nothing,
        };
        let mut choice = Choice::new(words.text(action.verb).clone(), item_of(action.option));
        choice.step = action.step;
        let mut first = action.option;
        if let ActionOption::Tuple { parts, .. } = action.option {
            let parts = words.tuple(parts);
            first = parts[0].option;
            let mut items = Vec::<Item>::new();
            for part in parts.iter() {
                items.push(match part.option {
                    ActionOption::Repeat(index) => items[index as usize].clone(),
                    ActionOption::Nothing => Item::Flag(true),
                    option => item_of(option),
                });
            }
            let listed = parts.iter().take_while(|part| part.key.is_none()).count();
            let keys = parts
                .iter()
                .filter_map(|part| Some(words.text(part.key?).clone()));
            choice.details = keys.zip(items.drain(listed..)).collect();
            choice.option = items.remove(0);
            choice.target = match items.len() {
                0 | 1 => items.pop().unwrap_or_default(),
                _ => Item::List(items),
            };
        }
        if let ActionOption::Seen { kind, .. } = first
            && choice.option.piece().is_some()
            && self.layout().die_of_face(kind).is_some()
        {
            choice.face = Some(self.layout().kinds[kind].id);
        }
        choice
    }

    /// `choice_of`, with the pieces as they lie now and as a viewer knows them.
    pub(super) fn known_choice(
        &self,
        action: Action,
        pieces: impl Iterator<Item = u32>,
        perspective: &Perspective,
        play: &Playthrough,
    ) -> Choice {
        let known = |piece: u32| {
            let view = self.piece_view(perspective, play, piece);
            (view, play.board.locations[piece])
        };
        self.choice_of(action, pieces.map(known))
    }

    /// The `pick_some` that is under way, if it is the viewer's own.
    pub(super) fn selection(
        &self,
        perspective: &Perspective,
        play: &Playthrough,
    ) -> Option<Selection> {
        let QuestionKind::Several { verb, min, max } = play.question.kind else {
            return None;
        };
        let is_mover = || match perspective {
            Perspective::Knowledge(seat, _) => *seat == play.question.current().seat,
            Perspective::Table => false,
            Perspective::Referee => true,
        };
        let choice = |tick: &Tick| {
            self.known_choice(tick.action, tick.pieces.iter().copied(), perspective, play)
        };
        (play.phase == Phase::Choice && is_mover()).then(|| Selection {
            verb: self.world.words.text(verb).clone(),
            min: min as usize,
            max: max as usize,
            ticked: play.question.ticked.iter().map(choice).collect(),
        })
    }

    /// Adds how the pieces lie, to a view that has its zones.
    pub(super) fn add_poses(&self, play: &Playthrough, view: &mut View) {
        let layout = self.layout();
        let board = &play.board;
        if board.markings.is_empty() && layout.dice.is_empty() {
            return;
        }
        for (piece, location) in (0..).zip(board.locations.iter()) {
            let zone = location.zone as usize;
            let index = location.index as usize;
            // A die in the box is thrown by `game:roll`, and shows nothing.
            let is_in_play = location.zone != layout.box_zone || board.roll(piece).is_some();
            let face = board
                .face(piece, layout)
                .filter(|_| is_in_play && view.zone(zone)[index].known().is_some());
            let placement = board.markings(piece).placement;
            if face.is_some() || placement != Placement::default() {
                view.poses.push(Pose {
                    zone,
                    index,
                    turn: placement.turn.unwrap_or(0),
                    spot: placement.spot,
                    face: face.map(|face| layout.kinds[face].id),
                });
            }
        }
        view.poses
            .sort_unstable_by_key(|pose| (pose.zone, pose.index));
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
        for (seat, side) in play.board.sides.iter().enumerate() {
            notes.push(Note {
                on: Item::Seat(seat),
                name: "side".into(),
                value: Item::Text(self.layout().sides.names[*side].as_str().into()),
            });
        }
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
        stack.host().count(6);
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
