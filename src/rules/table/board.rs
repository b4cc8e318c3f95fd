//! Where every piece lies, and the rest of a position that the engine keeps and the script does
//! not: scores, turns and dice.

use super::layout::{IdVec, TableLayout};
use crate::rules::{Seats, Throw};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PieceLocation {
    pub zone: u32,
    /// From 0 at the bottom.
    pub index: u32,
}

/// A hash of a piece's notes. Notes are public, so pieces with different digests can be told apart
/// even when they lie face down.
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
    /// Empty until a piece gets a note.
    pub digests: IdVec<NoteDigest>,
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
    pub fn new(layout: &TableLayout, players: usize) -> Board {
        let mut zones = IdVec(
            layout
                .zones_for(players)
                .map(|zone| layout.zones[zone].starts.clone())
                .collect::<Vec<_>>(),
        );
        let mut is_placed = IdVec(vec![false; layout.pieces.len()]);
        for piece in zones.iter().flatten() {
            is_placed[*piece] = true;
        }
        zones[layout.box_zone].extend(layout.pieces.numbers().filter(|piece| !is_placed[*piece]));
        let locations = IdVec(vec![PieceLocation::default(); layout.pieces.len()]);
        let mut board = Board {
            zones,
            locations,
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
        self.digests.0.clone_from(&other.digests);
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
            if !self.digests.is_empty() {
                self.digests[*other_piece] = other.digests[piece];
            }
        }
    }

    pub fn players(&self) -> usize {
        self.scores.len()
    }

    #[inline]
    pub fn digest(&self, piece: u32) -> NoteDigest {
        self.digests
            .get(piece as usize)
            .copied()
            .unwrap_or_default()
    }

    pub fn set_digest(&mut self, piece: u32, digest: NoteDigest) {
        self.digests
            .resize(self.locations.len(), NoteDigest::default());
        self.digests[piece] = digest;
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
