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
    pub form: PlaceForm,
    /// What tells it from the rest of its list, in place of its number: "Forge", "Elm" or "3,-1".
    pub title: Option<String>,
}

/// What a zone is a part of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PlaceForm {
    Plain,
    /// One stack of a zone that has `piles`.
    Pile,
    /// A cell of an open grid, with its column and row. Nearly all are empty and never shown.
    OpenCell([i32; 2]),
    /// A spare cell of an open grid, for one far from its middle. `View::far_cells` says where.
    FarCell,
    MapPlace,
    MapLink,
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
            form: PlaceForm::Plain,
            title: None,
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
    /// steals from. With more parts than two, it is a list.
    pub target: Item,
    /// The parts that have a name, such as `turn`, in the order of the alphabet.
    pub details: Vec<(Arc<str>, Item)>,
    /// If the option is a die that the chooser sees, the face that it shows.
    pub face: Option<PieceId>,
    pub step: ChoiceStep,
}

/// `pick_some` is played one option at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ChoiceStep {
    #[default]
    Whole,
    /// Adds its option to the `Selection`.
    Tick,
    /// Ends the `Selection`. Its verb is `done`.
    Confirm,
}

/// A choice of several things, as far as it has come.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    pub verb: Arc<str>,
    pub min: usize,
    /// No more than there are options.
    pub max: usize,
    /// The latest steps of the game, in order.
    pub ticked: Vec<Choice>,
}

crate::game::choice!(
    /// Where a piece stands on what lies under it. North is the top of the table.
    Spot {
        North = "n",
        NorthEast = "ne",
        East = "e",
        SouthEast = "se",
        South = "s",
        SouthWest = "sw",
        West = "w",
        NorthWest = "nw",
        Centre = "centre",
    }
);

/// How a piece lies, if not plainly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub zone: usize,
    /// From the bottom.
    pub index: usize,
    /// In degrees, clockwise.
    pub turn: u16,
    pub spot: Option<Spot>,
    /// For a die that the viewer knows, the face that is up.
    pub face: Option<PieceId>,
}

/// One line of a player's account.
#[derive(Clone, Debug, PartialEq)]
pub struct Earning {
    pub seat: usize,
    pub points: f64,
    pub reason: Reason,
    /// How many pieces earned it together, or else 1.
    pub count: usize,
}

/// What points were earned for.
#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Unstated,
    Words(Arc<str>),
    Zone(usize),
    /// The first copy of its row.
    Piece(PieceId),
    /// Pieces that the viewer does not know.
    Hidden,
}

impl Choice {
    pub fn new(verb: impl Into<Arc<str>>, option: Item) -> Choice {
        Choice {
            verb: verb.into(),
            option,
            target: Item::Nothing,
            details: Vec::new(),
            face: None,
            step: ChoiceStep::Whole,
        }
    }

    /// The parts that follow `option`.
    pub fn targets(&self) -> &[Item] {
        match &self.target {
            Item::Nothing => &[],
            Item::List(items) => items,
            only => std::slice::from_ref(only),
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
    /// In the order of the pieces.
    pub poses: Vec<Pose>,
    /// Each `PlaceForm::FarCell` that is in use, with its column and row.
    pub far_cells: Vec<(usize, [i32; 2])>,
    /// What `earn` has added to the scores.
    pub accounts: Vec<Earning>,
    /// While the mover picks several things. Only the mover and the referee see it.
    pub selection: Option<Selection>,
    /// What was thrown in the latest turn that had a throw, in order, but for dice that are pieces.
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
        self.poses.clear();
        self.far_cells.clear();
        self.accounts.clear();
        self.selection = None;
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

    pub fn pose(&self, zone: usize, index: usize) -> Option<&Pose> {
        let found = self
            .poses
            .binary_search_by_key(&(zone, index), |pose| (pose.zone, pose.index));
        Some(&self.poses[found.ok()?])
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
