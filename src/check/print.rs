//! The print checks, on the scenes that every output draws.

use crate::diag::Findings;
use crate::face::{self, Piece};
use crate::game::Game;

/// Draws the pieces and finds all that would print badly.
pub fn draw_and_check(game: &Game) -> (Vec<Piece>, Findings) {
    face::draw_pieces(game)
}
