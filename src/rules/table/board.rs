//! Where every piece lies, and the rest of a position that the engine keeps and the script does not.

use super::layout::{Each, Layout};
use crate::rules::{Seats, Throw};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spot {
    pub zone: u32,
    /// From 0 at the bottom.
    pub index: u32,
}

/// Sums up a piece's notes: pieces with equal notes have equal looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Look {
    pub hash: u64,
    /// Then it may differ from one that looks the same.
    pub holds_table: bool,
}

#[derive(Clone, Default)]
pub struct Board {
    /// The pieces of each zone, from the bottom up.
    pub zones: Each<Vec<u32>>,
    pub spots: Each<Spot>,
    /// Empty until a piece gets a note.
    pub looks: Each<Look>,
    /// One for each player.
    pub scores: Vec<f64>,
    pub out: Seats,
    /// The turns that are over.
    pub turns: u32,
    /// Whose turn it is or last was. `None` in the setup.
    pub player: Option<usize>,
    /// Whose turn is next. `None` until the setup is over.
    pub next: Option<usize>,
    /// Those of the latest turn that had any, and whether that is this one.
    pub throws: Vec<Throw>,
    pub has_thrown: bool,
}

impl Board {
    /// Every piece where it starts, before any shuffle.
    pub fn new(layout: &Layout, players: usize) -> Board {
        let mut zones = Each(
            layout
                .zones_for(players)
                .map(|zone| layout.zones[zone].starts.clone())
                .collect::<Vec<_>>(),
        );
        let mut is_placed = Each(vec![false; layout.pieces.len()]);
        for piece in zones.iter().flatten() {
            is_placed[*piece] = true;
        }
        zones[layout.the_box].extend(layout.pieces.numbers().filter(|piece| !is_placed[*piece]));
        let spots = Each(vec![Spot::default(); layout.pieces.len()]);
        let mut board = Board {
            zones,
            spots,
            scores: vec![0.0; players],
            ..Board::default()
        };
        for zone in board.zones.numbers() {
            board.renumber(zone, 0);
        }
        board
    }

    /// Becomes `other`, with `dealt[piece]` in the place of each piece unless `dealt` is empty.
    pub fn copy_from(&mut self, other: &Board, dealt: &Each<u32>) {
        self.zones.0.clone_from(&other.zones);
        self.spots.0.clone_from(&other.spots);
        self.looks.0.clone_from(&other.looks);
        self.scores.clone_from(&other.scores);
        self.throws.clone_from(&other.throws);
        self.out = other.out;
        self.turns = other.turns;
        self.has_thrown = other.has_thrown;
        self.player = other.player;
        self.next = other.next;
        for (piece, other_piece) in (0..)
            .zip(dealt.iter())
            .filter(|(piece, other)| piece != *other)
        {
            let spot = other.spots[piece];
            self.zones[spot.zone][spot.index as usize] = *other_piece;
            self.spots[*other_piece] = spot;
            if !self.looks.is_empty() {
                self.looks[*other_piece] = other.looks[piece];
            }
        }
    }

    pub fn players(&self) -> usize {
        self.scores.len()
    }

    #[inline]
    pub fn look(&self, piece: u32) -> Look {
        self.looks.get(piece as usize).copied().unwrap_or_default()
    }

    pub fn set_look(&mut self, piece: u32, look: Look) {
        self.looks.resize(self.spots.len(), Look::default());
        self.looks[piece] = look;
    }

    /// Notes where the pieces of a zone lie, from an index up.
    #[inline]
    pub fn renumber(&mut self, zone: u32, from: u32) {
        for (index, piece) in (from..).zip(&self.zones[zone][from as usize..]) {
            self.spots[*piece] = Spot { zone, index };
        }
    }

    #[inline]
    pub fn is_on_top(&self, piece: u32) -> bool {
        self.zones[self.spots[piece].zone].last() == Some(&piece)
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
