//! Reversi, as a native engine on bitboards. Seat 0 is red, and moves first.
//!
//! `C` is the integer that holds a set of cells: `u64` up to 8 by 8, and `u128` for 10 by 10.
//! Beside the turn-by-turn `engine` there are two fast paths, `lockstep` for random games and
//! `rollout` for searches, which reach the very same ends.

mod board;
mod check;
mod engine;
mod lockstep;
pub mod options;
mod rollout;
#[cfg(test)]
mod tests;
pub mod transcript;
mod view;
mod words;

use board::{Board, Cells};
pub use check::{check, require_two};
use options::{Goal, Opening, ReversiOptions};
use view::Pieces;

use super::Outcome;
use crate::game::Game;

pub struct Reversi<C> {
    options: ReversiOptions,
    board: Board<C>,
    /// The four middle cells, which a free opening must fill first.
    centre: C,
    pieces: Option<Pieces>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position<C> {
    /// The mover's chips, and the opponent's.
    mine: C,
    theirs: C,
    /// The cells that the mover may play.
    moves: C,
    mover: usize,
}

impl<C: Cells> Position<C> {
    /// Red's chips and white's.
    fn chips(&self) -> [C; 2] {
        if self.mover == 0 {
            [self.mine, self.theirs]
        } else {
            [self.theirs, self.mine]
        }
    }
}

/// The index of a cell's bit, or `PASS`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move(u8);

const PASS: Move = Move(u8::MAX);
const PLACE_WORD: &str = "place";
const PASS_WORD: &str = "pass";

impl<C: Cells> Reversi<C> {
    pub fn new(options: ReversiOptions) -> Reversi<C> {
        let [a, b, c, d] = Self::square(options.size / 2 - 1, options.size / 2);
        Reversi {
            options,
            board: Board::new(options.size),
            centre: a | b | c | d,
            pieces: None,
        }
    }

    pub fn with_pieces_of(self, game: &Game) -> Reversi<C> {
        Reversi {
            pieces: Pieces::of(game, self.options.size),
            ..self
        }
    }

    pub fn size(&self) -> u32 {
        self.options.size
    }

    /// The corners of a square about the centre: top left, bottom right, top right, bottom left.
    fn square(near: u32, far: u32) -> [C; 4] {
        [(near, near), (far, far), (near, far), (far, near)]
            .map(|(row, column)| C::only(row * C::STRIDE + column))
    }

    fn start(&self) -> Position<C> {
        let size = self.options.size;
        let [top_left, bottom_right, top_right, bottom_left] = Self::square(size / 2 - 1, size / 2);
        let (red, white) = match self.options.opening {
            Opening::Crossed => (top_right | bottom_left, top_left | bottom_right),
            Opening::Parallel => (top_left | top_right, bottom_left | bottom_right),
            Opening::Free => (C::NONE, C::NONE),
        };
        let corners = Self::square(0, size - 1).into_iter();
        let handicap = corners.take(self.options.handicap as usize);
        self.position(handicap.fold(red, |red, corner| red | corner), white, 0)
    }

    #[inline(always)]
    fn position(&self, mine: C, theirs: C, mover: usize) -> Position<C> {
        let unfilled = self.unfilled_centre(mine, theirs);
        let moves = if unfilled == C::NONE {
            self.board.moves(mine, theirs)
        } else {
            unfilled
        };
        Position {
            mine,
            theirs,
            mover,
            moves,
        }
    }

    /// Not empty only during a free opening.
    #[inline(always)]
    fn unfilled_centre(&self, mine: C, theirs: C) -> C {
        self.centre & !(mine | theirs)
    }

    #[inline(always)]
    fn flips(&self, &Position { mine, theirs, .. }: &Position<C>, cell: C) -> C {
        if self.unfilled_centre(mine, theirs) == C::NONE {
            self.board.flips(mine, theirs, cell)
        } else {
            C::NONE
        }
    }

    fn outcome(&self, [red, white]: [u32; 2]) -> Outcome {
        if red == white {
            return Outcome::Draw;
        }
        let red_wins = (red > white) == (self.options.goal == Goal::Most);
        Outcome::Win(usize::from(!red_wins))
    }
}

impl Move {
    #[inline(always)]
    fn cell<C: Cells>(self) -> C {
        if self == PASS {
            C::NONE
        } else {
            C::only(self.0.into())
        }
    }
}
