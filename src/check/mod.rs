//! Gathers the findings about a game's print, its pieces and its play.

pub mod print;
