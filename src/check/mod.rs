//! Gathers the findings about a game's print, its pieces and its play.

mod likeness;
pub mod print;
