//! A position as data, for one viewer.
//!
//! The terminal, the browser and the `learnt` bot all read a `View`, so what a seat may know is
//! decided in one place: the engine that fills it in. What never changes about a zone is kept
//! apart, in its `Place`.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Event, Seats};
use crate::game::PieceId;
pub use crate::game::Seen;

/// Who looks at a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Viewer {
    Seat(usize),
    /// Several people at one screen, who may be told only what every seat knows.
    Table,
    /// The reader of a record, from whom nothing is hidden.
    Referee,
}

impl Viewer {
    pub fn sees_cards_of(self, seat: usize) -> bool {
        self == Viewer::Referee || self == Viewer::Seat(seat)
    }

    /// Whether this viewer may be told what the seats of `known` know.
    pub fn may_know(self, known: Seats, players: usize) -> bool {
        match self {
            Viewer::Seat(seat) => known.has(seat),
            Viewer::Table => (0..players).all(|seat| known.has(seat)),
            Viewer::Referee => true,
        }
    }
}

/// One zone at a table, with what never changes about it. Views and events name it by its index in
/// `Viewable::places`.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// As in `[zone.NAME]`. The pieces that are out of play lie in `box`.
    pub name: String,
    pub owner: Option<usize>,
    pub seen: Seen,
    /// Its number in a list of zones, from 1.
    pub number: Option<usize>,
    /// The columns and rows of that list, which is numbered row by row.
    pub grid: Option<[usize; 2]>,
    pub on: Option<BoardSpot>,
}

impl Place {
    pub const BOX: &str = "box";

    pub fn new(name: &str, owner: Option<usize>, seen: Seen) -> Place {
        Place {
            name: name.into(),
            owner,
            seen,
            number: None,
            grid: None,
            on: None,
        }
    }

    /// Whether its top piece stays when it refills another zone.
    pub fn keeps_top(&self) -> bool {
        self.owner.is_none() && self.seen == Seen::Top
    }
}

/// Where a zone is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BoardSpot {
    pub board: PieceId,
    /// Left, top, width and height, as shares of the board's front. Without it, the front's element
    /// `NAME-NUMBER`.
    pub area: Option<[f64; 4]>,
    /// How far a piece that lies there is turned, in quarters, clockwise.
    pub turns: u8,
}

/// What a viewer knows of one piece.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PieceView {
    /// The viewer sees its face.
    Seen(PieceId),
    /// It lies face down, and the viewer knows which it is.
    Remembered(PieceId),
    /// It is played with its back up, as a white chip of Reversi is.
    Turned(PieceId),
    /// `back` is the game's first piece with the same back, so it tells no more than that back
    /// does.
    Unknown { back: PieceId },
}

impl PieceView {
    pub fn known(self) -> Option<PieceId> {
        match self {
            PieceView::Seen(id) | PieceView::Remembered(id) | PieceView::Turned(id) => Some(id),
            PieceView::Unknown { .. } => None,
        }
    }
}

/// What a note holds, or a choice is about.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Item {
    #[default]
    Nothing,
    Flag(bool),
    Number(f64),
    Text(Arc<str>),
    Seat(usize),
    Zone(usize),
    /// With its zone, and its index there from the bottom.
    Piece {
        piece: PieceView,
        zone: usize,
        index: usize,
    },
    List(Vec<Item>),
}

impl Item {
    /// The piece, if this is one that the viewer knows.
    pub fn piece(&self) -> Option<PieceId> {
        match self {
            Item::Piece { piece, .. } => piece.known(),
            _ => None,
        }
    }
}

/// A named value that the rules keep, such as a player's coins.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// A seat, a zone, a piece that the viewer knows, or nothing for a note on the game.
    pub on: Item,
    pub name: Arc<str>,
    pub value: Item,
}

/// An action, taken apart.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub verb: Arc<str>,
    pub option: Item,
    /// What it is done to, where an action has a second part, such as the place that a number card
    /// steals from.
    pub target: Item,
}

impl Choice {
    pub fn new(verb: impl Into<Arc<str>>, option: Item) -> Choice {
        Choice {
            verb: verb.into(),
            option,
            target: Item::Nothing,
        }
    }
}

/// The result of a die or spinner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Throw {
    Plain {
        sides: u32,
        value: u32,
    },
    /// The row of a printed die or spinner that came up.
    Printed(PieceId),
}

/// What one viewer knows of a position. It keeps its allocations when it is cleared and refilled.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    /// The pieces of all zones, one zone after another.
    pieces: Vec<PieceView>,
    /// Where each zone's pieces end.
    ends: Vec<usize>,
    pub notes: Vec<Note>,
    /// What was thrown in the latest turn that had a throw, in order.
    pub throws: Vec<Throw>,
    /// All that rules with no zones can show.
    pub text: String,
    /// One for each seat, or none. `Match::view` fills in this and the rest.
    pub scores: Vec<f64>,
    /// Whose choice it is, while the game goes on.
    pub mover: Option<usize>,
    /// In the order of the match's actions. Only the mover and the referee see them.
    pub choices: Vec<Choice>,
}

impl View {
    pub fn clear(&mut self) {
        self.pieces.clear();
        self.ends.clear();
        self.notes.clear();
        self.throws.clear();
        self.text.clear();
        self.scores.clear();
        self.mover = None;
        self.choices.clear();
    }

    /// Adds the next of the engine's places, with its pieces from the bottom up.
    #[inline]
    pub fn add_zone(&mut self, pieces: impl IntoIterator<Item = PieceView>) {
        self.pieces.extend(pieces);
        self.ends.push(self.pieces.len());
    }

    /// The pieces of one zone, from the bottom up.
    #[inline]
    pub fn zone(&self, zone: usize) -> &[PieceView] {
        let start = zone.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.pieces[start..self.ends[zone]]
    }

    pub fn zones(&self) -> impl Iterator<Item = &[PieceView]> {
        (0..self.ends.len()).map(|zone| self.zone(zone))
    }

    /// The known pieces of each zone before the `events` that led here, in no order.
    pub fn before(&self, events: &[Event]) -> Vec<Vec<PieceId>> {
        let mut origins = HashMap::new();
        for event in events.iter().rev() {
            if let Event::Moved { piece, from, .. } = event {
                origins.insert(*piece, *from);
            }
        }
        let mut zones = vec![Vec::new(); self.ends.len()];
        for (zone, pieces) in self.zones().enumerate() {
            for piece in pieces.iter().filter_map(|piece| piece.known()) {
                zones[origins.get(&piece).copied().unwrap_or(zone)].push(piece);
            }
        }
        zones
    }
}
