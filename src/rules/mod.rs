//! The rules of games: one trait, and the one place that knows which engines there are.

mod diagram;
mod engine;
pub mod house;
mod matches;
pub mod reversi;
mod rng;
mod script;
#[cfg(test)]
pub mod testing;

pub use diagram::{Diagram, Tint};
pub use engine::{Engine, Outcome, Rating, Summary, Viewer};
pub use matches::{End, Match, is_deadlocked};
pub use rng::{Rng, Stream};

use crate::diag::{Finding, Result};
use crate::game::{self, Game};
use house::House;
use reversi::Reversi;
use script::Script;

/// A game's rules, which threads share. Each gets its engine from them through `with_engine!`.
pub enum Ruleset {
    House(House),
    Reversi(Reversi<u64>),
    WideReversi(Reversi<u128>),
    Script(Script),
}

/// Evaluates `$body`, a `Result`, with `$engine` a reference to the engine of a `&Ruleset`. The body is compiled for
/// each engine. Making an engine may be slow, so do much work with one.
macro_rules! with_engine {
    ($ruleset:expr, |$engine:ident| $body:expr) => {
        match $ruleset {
            $crate::rules::Ruleset::House($engine) => $body,
            $crate::rules::Ruleset::Reversi($engine) => $body,
            $crate::rules::Ruleset::WideReversi($engine) => $body,
            $crate::rules::Ruleset::Script(script) => {
                let $engine = &script.engine()?;
                $body
            }
        }
    };
}
pub(crate) use with_engine;

impl Ruleset {
    pub fn load(game: &Game) -> Result<Ruleset> {
        match &game.rules.engine {
            Some(game::Engine::House(options)) => Ok(Ruleset::House(House::new(game, *options))),
            Some(game::Engine::Reversi(options)) if options.size > 8 => {
                Ok(Ruleset::WideReversi(Reversi::new(*options)))
            }
            Some(game::Engine::Reversi(options)) => Ok(Ruleset::Reversi(Reversi::new(*options))),
            Some(game::Engine::Script(name)) => Script::load(game, name).map(Ruleset::Script),
            None => {
                let hint = "under [rules], name a `script`, or an `engine`: \"build-your-house\" or \"reversi\"";
                Err(Finding::invalid("this game has no rules to play by").at(&game.locate("rules")).hint(hint).into())
            }
        }
    }

    /// Whether the rules can set a game up for this many.
    pub fn require_players(&self, game: &Game, players: usize) -> Result<()> {
        match self {
            Ruleset::House(house) => house.require_cards(game, players),
            Ruleset::Reversi(_) | Ruleset::WideReversi(_) => reversi::require_two(game, players),
            Ruleset::Script(_) => Ok(()),
        }
    }

    /// Roughly how long a turn takes, a built-in engine's being 1. `check` plays fewer games of slow rules.
    pub fn turn_cost(&self) -> u64 {
        match self {
            Ruleset::House(_) | Ruleset::Reversi(_) | Ruleset::WideReversi(_) => 1,
            Ruleset::Script(script) => script.turn_cost(),
        }
    }
}
