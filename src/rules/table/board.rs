//! Where every piece lies, and the rest of a position that the engine keeps and the script does
//! not: scores, turns and dice.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::account::{AccountEntry, EarnedFor};
use super::layout::{IdVec, TableLayout};
use super::log::DieKind;
use crate::rules::{Seats, Spot, Throw};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PieceLocation {
    pub zone: u32,
    /// From 0 at the bottom.
    pub index: u32,
}

/// What everyone sees of a piece besides its back. Pieces with different markings can be told apart
/// even when they lie face down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Markings {
    pub notes: NoteDigest,
    pub placement: Placement,
}

/// What `piece:to` was told, when the piece last moved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Placement {
    /// In degrees, clockwise.
    pub turn: Option<u16>,
    pub spot: Option<Spot>,
}

/// A hash of a piece's notes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NoteDigest {
    pub hash: u64,
    /// Whether a note holds a table, which the hash does not cover.
    pub holds_table: bool,
}

#[derive(Clone, Default)]
pub struct Board {
    /// The pieces of each zone, from the bottom up.
    pub zones: IdVec<Vec<u32>>,
    /// The inverse of `zones`.
    pub locations: IdVec<PieceLocation>,
    /// Empty until a piece gets a note or a placement.
    pub markings: IdVec<Markings>,
    /// The side, from 0, that each die was last thrown to. Empty until one is.
    pub rolls: IdVec<Option<u32>>,
    /// The group and the coordinates of each spare cell of the open grids that is in use.
    pub far_cells: IndexSet<(u32, [i32; 2]), FxBuildHasher>,
    /// The side of each seat, if the game has sides.
    pub sides: Vec<usize>,
    pub accounts: Vec<AccountEntry>,
    /// The seats whose accounts were cleared in this turn.
    pub recounted: Seats,
    /// One for each player.
    pub scores: Vec<f64>,
    /// The players whose turns are skipped.
    pub out: Seats,
    /// The turns that are over.
    pub turns: u32,
    /// Whose turn it is or last was. `None` in the setup.
    pub player: Option<usize>,
    /// Whose turn is next. `None` until the setup is over.
    pub next: Option<usize>,
    /// The throws of the latest turn that had any.
    pub throws: Vec<Throw>,
    /// Whether that is this turn.
    pub has_thrown: bool,
}

impl Board {
    /// Every piece where it starts, before any shuffle.
    pub fn new(layout: &TableLayout, players: usize, sides: Vec<usize>) -> Board {
        let mut zones = IdVec(
            layout
                .zones_for(players)
                .map(|zone| layout.zones[zone].starts.clone())
                .collect::<Vec<_>>(),
        );
        for zone in zones.numbers() {
            zones[zone].extend(layout.zones[zone].share_of_side(&sides));
        }
        let mut is_placed = IdVec(vec![false; layout.pieces.len()]);
        for piece in zones.iter().flatten() {
            is_placed[*piece] = true;
        }
        zones[layout.box_zone].extend(layout.pieces.numbers().filter(|piece| !is_placed[*piece]));
        let locations = IdVec(vec![PieceLocation::default(); layout.pieces.len()]);
        let mut board = Board {
            zones,
            locations,
            sides,
            scores: vec![0.0; players],
            ..Board::default()
        };
        for zone in board.zones.numbers() {
            board.renumber(zone, 0);
        }
        board
    }

    /// Becomes `other`, with `dealt[piece]` in the place of each piece unless `dealt` is empty.
    pub fn copy_from(&mut self, other: &Board, dealt: &IdVec<u32>) {
        self.zones.0.clone_from(&other.zones);
        self.locations.0.clone_from(&other.locations);
        self.markings.0.clone_from(&other.markings);
        self.rolls.0.clone_from(&other.rolls);
        self.far_cells.clone_from(&other.far_cells);
        self.sides.clone_from(&other.sides);
        self.accounts.clone_from(&other.accounts);
        self.recounted = other.recounted;
        for entry in &mut self.accounts {
            if let EarnedFor::Piece(piece) = &mut entry.reason {
                *piece = dealt.get(*piece as usize).copied().unwrap_or(*piece);
            }
        }
        self.scores.clone_from(&other.scores);
        self.throws.clone_from(&other.throws);
        self.out = other.out;
        self.turns = other.turns;
        self.has_thrown = other.has_thrown;
        self.player = other.player;
        self.next = other.next;
        for (piece, other_piece) in (0..).zip(dealt.iter()) {
            if piece == *other_piece {
                continue;
            }
            let location = other.locations[piece];
            self.zones[location.zone][location.index as usize] = *other_piece;
            self.locations[*other_piece] = location;
            if !self.markings.is_empty() {
                self.markings[*other_piece] = other.markings[piece];
            }
        }
    }

    pub fn players(&self) -> usize {
        self.scores.len()
    }

    #[inline]
    pub fn markings(&self, piece: u32) -> Markings {
        self.markings
            .get(piece as usize)
            .copied()
            .unwrap_or_default()
    }

    pub fn markings_mut(&mut self, piece: u32) -> &mut Markings {
        self.markings
            .resize(self.locations.len(), Markings::default());
        &mut self.markings[piece]
    }

    /// A piece that moves lies plainly again.
    #[inline]
    pub fn clear_placement(&mut self, piece: u32) {
        if let Some(markings) = self.markings.get_mut(piece as usize) {
            markings.placement = Placement::default();
        }
    }

    #[inline]
    pub fn roll(&self, piece: u32) -> Option<u32> {
        *self.rolls.get(piece as usize)?
    }

    pub fn set_roll(&mut self, piece: u32, side: u32) {
        self.rolls.resize(self.locations.len(), None);
        self.rolls[piece] = Some(side);
    }

    /// The kind of the face that a piece shows, if it is a die.
    pub fn face(&self, piece: u32, layout: &TableLayout) -> Option<u32> {
        let die = DieKind::Printed(layout.pieces[piece].die?);
        die.kind(self.roll(piece).unwrap_or(0), layout)
    }

    /// The kind by which an action names a piece: its own, or a thrown die's face.
    #[inline]
    pub fn shown_kind(&self, piece: u32, layout: &TableLayout) -> u32 {
        let face = self.roll(piece).and_then(|_| self.face(piece, layout));
        face.unwrap_or(layout.pieces[piece].kind)
    }

    /// Brings `locations` up to date for the pieces of a zone, from an index up.
    #[inline]
    pub fn renumber(&mut self, zone: u32, from: u32) {
        for (index, piece) in (from..).zip(&self.zones[zone][from as usize..]) {
            self.locations[*piece] = PieceLocation { zone, index };
        }
    }

    #[inline]
    pub fn is_on_top(&self, piece: u32) -> bool {
        self.zones[self.locations[piece].zone].last() == Some(&piece)
    }

    pub fn left_of(&self, seat: usize) -> usize {
        self.next_in(seat, 1)
    }

    pub fn right_of(&self, seat: usize) -> usize {
        self.next_in(seat, self.players() - 1)
    }

    /// The next seat that is not out, going round by `step`. With none, it is the seat itself.
    fn next_in(&self, seat: usize, step: usize) -> usize {
        let mut seats = (1..self.players()).map(|count| (seat + count * step) % self.players());
        seats.find(|other| !self.out.has(*other)).unwrap_or(seat)
    }
}
