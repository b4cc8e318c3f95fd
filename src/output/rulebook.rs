use super::pdf::Document;
use crate::diag::Findings;
use crate::game::Game;

/// The rulebook's pages, if the game has one and it can be set, and what is wrong with it.
pub fn set(_game: &Game) -> (Option<Document>, Findings) {
    (None, Findings::default())
}
