//! The built-in engines, as the game file knows them.

use std::path::Path;
use std::sync::Arc;

use super::{house, reversi};
use crate::diag::Result;
use crate::files::Files;
use crate::game::{BuiltIn, GameSource};
#[cfg(test)]
use crate::game::{Game, Selection};

pub const BUILT_IN: &[BuiltIn] = &[house::options::BUILT_IN, reversi::options::BUILT_IN];

/// `game` lies below the engines, so they are handed to it from here.
impl GameSource {
    pub fn open(game: &Path, files: Arc<Files>) -> Result<Arc<GameSource>> {
        GameSource::open_with(game, files, BUILT_IN)
    }

    pub fn bundled(name: &str, files: Arc<Files>) -> Result<Arc<GameSource>> {
        GameSource::bundled_with(name, files, BUILT_IN)
    }
}

#[cfg(test)]
impl Game {
    /// A game from text, as if it lay beside the bundled ones, with `path=value` settings.
    pub fn from_text(text: &str, settings: &[&str]) -> Result<Game> {
        GameSource::from_text(text, BUILT_IN)?.resolve(&selection(settings))
    }

    /// A bundled game with `path=value` settings.
    pub fn bundled(name: &str, settings: &[&str]) -> Game {
        GameSource::bundled(name, Default::default())
            .unwrap()
            .resolve(&selection(settings))
            .unwrap()
    }
}

#[cfg(test)]
fn selection(settings: &[&str]) -> Selection {
    Selection {
        settings: settings
            .iter()
            .map(|setting| setting.parse().unwrap())
            .collect(),
        ..Selection::default()
    }
}
