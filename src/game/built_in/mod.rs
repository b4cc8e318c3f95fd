//! The built-in engines, as the game file knows them.

pub mod house;
pub mod reversi;

use crate::game::BuiltIn;
#[cfg(test)]
use crate::game::{Game, GameSource, Selection};

pub const BUILT_IN: &[BuiltIn] = &[house::BUILT_IN, reversi::BUILT_IN];

#[cfg(test)]
impl Game {
    /// A game from text, as if it lay beside the bundled ones, with `path=value` settings.
    pub fn from_text(text: &str, settings: &[&str]) -> crate::diag::Result<Game> {
        GameSource::from_text(text)?.resolve(&selection(settings))
    }

    /// A bundled game with `path=value` settings.
    pub fn bundled(name: &str, settings: &[&str]) -> Game {
        GameSource::bundled(name, Default::default()).unwrap().resolve(&selection(settings)).unwrap()
    }
}

#[cfg(test)]
fn selection(settings: &[&str]) -> Selection {
    Selection { settings: settings.iter().map(|setting| setting.parse().unwrap()).collect(), ..Selection::default() }
}
