//! The rules of games: the engine traits, and the one place that knows which engines there are.
//!
//! `Ruleset::load` chooses an engine for a game. `Match` plays one game on any engine, and `View`,
//! `Event` and `Wording` describe it to bots and people. Build Your House and Reversi are native
//! engines; `table` and `script` run a user's Luau in the `sandbox`.

mod any_engine;
mod deadlock;
mod diagram;
mod engine;
mod english;
mod event;
mod game_type;
mod glossary;
mod house;
mod listing;
mod matches;
mod messages;
mod narration;
mod outcome;
mod phrases;
mod reversi;
mod rng;
mod sandbox;
mod script;
mod table;
mod view;
mod vocabulary;
mod wording;

use std::sync::Arc;

pub use any_engine::AnyEngine;
pub use deadlock::nobody_can_win;
pub use diagram::{Diagram, Tint};
pub use engine::{Engine, Playable, Searchable, Summary, Viewable};
pub use english::{join_with_and, player_counts};
pub use event::Event;
pub use game_type::{GameType, Rating};
pub use matches::{End, Match};
pub use messages::MessageId;
pub use outcome::{Outcome, Seats};
pub use rng::{Rng, Stream};
pub use table::LUAU_TYPES;
pub use view::{
    BoardSpot, Choice, ChoiceStep, Earning, Item, Note, PieceView, Place, PlaceForm, Pose, Reason,
    Seen, Selection, Spot, Throw, View, Viewer,
};
pub use vocabulary::Vocabulary;
pub use wording::{LogLine, Term, Wording};

use crate::diag::{Code, Finding, Findings, Location, Result, Source};
use crate::game::words::PhraseUses;
use crate::game::{EngineChoice, Engines, Game};
use house::House;
use reversi::Reversi;
use reversi::options::ReversiOptions;
use sandbox::Program;
use script::Script;
use table::{Playbook, TableLayout, TableScript};

/// `game` lies below the engines, so whoever opens a game file hands it these.
pub const ENGINES: &Engines = &Engines {
    built_in: &[house::options::BUILT_IN, reversi::options::BUILT_IN],
    phrase_uses: |game| {
        Ruleset::load(game)
            .map(|ruleset| ruleset.phrase_uses())
            .unwrap_or_default()
    },
};

/// A game's rules, which threads share. Each makes its own engine from them.
pub enum Ruleset {
    House(House),
    Reversi(Reversi<u64>),
    /// For boards larger than 8 by 8.
    WideReversi(Reversi<u128>),
    Script(Script),
    Table(TableScript),
}

/// Evaluates `$body`, a `Result`, with `$engine` a reference to the engine of a `&Ruleset` in its
/// own type. The body is compiled again for each engine, so this is for hot loops alone. All else
/// calls `Ruleset::engine`.
macro_rules! with_engine {
    ($ruleset:expr, |$engine:ident| $body:expr) => {
        match $ruleset {
            $crate::rules::Ruleset::House($engine) => $body,
            $crate::rules::Ruleset::Reversi($engine) => $body,
            $crate::rules::Ruleset::WideReversi($engine) => $body,
            // Beside a state machine's calls, the dispatch costs nothing.
            ruleset @ $crate::rules::Ruleset::Script(_) => {
                let $engine = &ruleset.engine()?;
                $body
            }
            $crate::rules::Ruleset::Table(table) => {
                let $engine = &table.engine()?;
                $body
            }
        }
    };
}
pub(crate) use with_engine;

/// A game as its own players write it down. It may leave out the moves that nobody chooses.
pub struct Transcript {
    pub at: Location,
    pub players: usize,
    /// The names of the actions, or why they could not be read.
    pub moves: std::result::Result<Vec<String>, Box<Finding>>,
}

impl Ruleset {
    pub fn load(game: &Game) -> Result<Ruleset> {
        match &game.rules.engine {
            Some(EngineChoice::BuiltIn(house::options::NAME)) => {
                Ok(Ruleset::House(House::new(game, game.rules.options())))
            }
            Some(EngineChoice::BuiltIn(_)) => {
                let options: ReversiOptions = game.rules.options();
                if options.size > 8 {
                    Ok(Ruleset::WideReversi(
                        Reversi::new(options).with_pieces_of(game),
                    ))
                } else {
                    Ok(Ruleset::Reversi(Reversi::new(options).with_pieces_of(game)))
                }
            }
            Some(EngineChoice::Script(name)) => {
                let program = Program::load(game, name)?;
                let vm = program.run_top_level()?;
                if TableScript::is_table_script(game, &vm) {
                    TableScript::new(game, program, &vm).map(Ruleset::Table)
                } else {
                    Script::new(game, program).map(Ruleset::Script)
                }
            }
            None => {
                if let Some(kit) = &game.kit {
                    let name = &kit.name;
                    let message = format!("the {name} kit has nothing for a bot to decide");
                    let hint =
                        "`gamepress build` prints it, and `gamepress check` checks the print";
                    let finding = Finding::invalid(message).at(&game.locate("game.kit"));
                    return Err(finding.hint(hint).into());
                }
                let hint = format!(
                    "say what kind of game it is, with {}: `gamepress kits` describes these and more. \
                     Or under [rules], name a `script`, or an `engine`: \
                     \"build-your-house\" or \"reversi\"",
                    crate::game::kit::flags_for_phrases()
                );
                Err(Finding::invalid("this game has no rules to play by")
                    .at(&game.locate("rules"))
                    .hint(hint)
                    .into())
            }
        }
    }

    /// Whether the rules can set a game up for this many.
    pub fn require_players(&self, game: &Game, players: usize) -> Result<()> {
        match self {
            Ruleset::House(house) => house.require_cards(game, players),
            Ruleset::Reversi(_) | Ruleset::WideReversi(_) => reversi::require_two(game, players),
            Ruleset::Script(_) | Ruleset::Table(_) => Ok(()),
        }
    }

    /// What is wrong between the rules and the pieces, as far as the game file alone shows.
    pub fn check_pieces(&self, game: &Game) -> Findings {
        let mut findings = Findings::default();
        for players in [game.players.end(), game.players.start()] {
            let outcome = self.require_players(game, *players);
            if findings.keep(outcome).is_none() {
                break;
            }
        }
        match self {
            Ruleset::House(house) => house::check(game, house, &mut findings),
            Ruleset::Reversi(reversi) => reversi::check(game, reversi.size(), &mut findings),
            Ruleset::WideReversi(reversi) => reversi::check(game, reversi.size(), &mut findings),
            _ => {}
        }
        findings
    }

    /// A variant may print something else in place of the game, such as sheets to draw on.
    pub fn lacks_all_pieces(&self, game: &Game) -> bool {
        matches!(self, Ruleset::House(_)) && house::lacks_all_pieces(game)
    }

    /// `None` if this game has no notation of its own.
    pub fn read_transcripts(&self, source: &Arc<Source>) -> Option<Vec<Transcript>> {
        matches!(self, Ruleset::Reversi(_) | Ruleset::WideReversi(_))
            .then(|| reversi::transcript::read(source))
    }

    /// Whether the rules read the pieces' sentences through phrases.
    pub fn has_phrases(&self) -> bool {
        matches!(self, Ruleset::Table(table) if table.playbook.is_some())
    }

    pub fn phrase_uses(&self) -> PhraseUses {
        self.with_playbook(|playbook, layout| playbook.uses(layout))
    }

    /// `unplayed-text`, for the sentences that match no phrase, and for what a kit passes over.
    pub fn unmatched_sentences(&self, game: &Game) -> Findings {
        /// The warnings from reading a game that bear on how it plays.
        const OF_PLAY: [Code; 3] = [Code::UnplayedText, Code::LeftOut, Code::OverpoweredCard];
        let mut findings = self.with_playbook(|playbook, layout| playbook.unmatched(game, layout));
        let warnings = game.warnings.iter();
        findings.extend(
            warnings
                .filter(|warning| OF_PLAY.contains(&warning.code))
                .cloned(),
        );
        findings
    }

    /// `unplayed-text`, for the sentences whose time has come in none of the games played so far.
    pub fn untriggered_sentences(&self, game: &Game) -> Findings {
        let mut findings =
            self.with_playbook(|playbook, layout| playbook.untriggered(game, layout));
        if matches!(self, Ruleset::Table(table) if !table.may_play_sentences()) {
            findings
                .extend(self.with_playbook(|playbook, layout| playbook.never_called(game, layout)));
        }
        findings
    }

    fn with_playbook<T: Default>(&self, read: impl FnOnce(&Playbook, &TableLayout) -> T) -> T {
        match self {
            Ruleset::Table(TableScript {
                playbook: Some(playbook),
                layout,
                ..
            }) => read(playbook, layout),
            _ => T::default(),
        }
    }

    /// Where a table script first has this name, if it has.
    pub fn locate_name(&self, name: &str) -> Option<Location> {
        match self {
            Ruleset::Table(table) => table.locate_name(name),
            _ => None,
        }
    }

    /// The names of the script's own bots.
    pub fn strategies(&self) -> Result<Vec<String>> {
        Ok(self.engine()?.strategies().to_vec())
    }

    pub fn game_type(&self) -> GameType {
        match self {
            Ruleset::House(house) => house.game_type(),
            Ruleset::Reversi(reversi) => reversi.game_type(),
            Ruleset::WideReversi(reversi) => reversi.game_type(),
            Ruleset::Script(script) => script.game_type,
            Ruleset::Table(_) => table::GAME_TYPE,
        }
    }

    /// An engine for this thread. Making one may be slow, so do much work with it.
    pub fn engine(&self) -> Result<AnyEngine<'_>> {
        Ok(match self {
            Ruleset::House(house) => AnyEngine::House(house),
            Ruleset::Reversi(reversi) => AnyEngine::Reversi(reversi),
            Ruleset::WideReversi(reversi) => AnyEngine::WideReversi(reversi),
            Ruleset::Script(script) => AnyEngine::Script(Box::new(script.engine()?)),
            Ruleset::Table(table) => AnyEngine::Table(Box::new(table.engine()?)),
        })
    }
}
