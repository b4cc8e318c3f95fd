//! Bots by name, as `--bots` and `[playtest]` give them, and the line-up that seats them.

use std::fmt;
use std::str::FromStr;

use crate::diag::{Finding, Result, counted, suggest};
use crate::game::Game;
use crate::rules::{Rating, Ruleset};

pub(super) const DEFAULT_ITERATIONS: u32 = 1000;
const MAX_ITERATIONS: u32 = 10_000_000;
const MAX_TRAINING_GAMES: u64 = 1_000_000_000;
const BUILT_IN: [&str; 4] = ["random", "greedy", "mcts", "learnt"];

#[derive(Clone, Debug, PartialEq)]
pub enum Bot {
    Random,
    Greedy,
    /// With its iterations for each choice.
    Mcts(u32),
    /// With the games that it trains on, if not the usual.
    Learnt(Option<u64>),
    /// One of the script's own. Any other name is read as one, and `require_known` tests it once
    /// the rules are read.
    Strategy(String),
}

impl Bot {
    pub const DEFAULT_MCTS: Bot = Bot::Mcts(DEFAULT_ITERATIONS);

    /// Roughly how many steps it simulates for each step that it takes.
    pub fn effort(&self) -> u64 {
        const STEPS_PER_ITERATION: u64 = 30;
        match self {
            Bot::Mcts(iterations) => u64::from(*iterations) * STEPS_PER_ITERATION,
            _ => 1,
        }
    }

    /// Fails, with the nearest name, if this is a strategy that the script does not have.
    pub fn require_known(&self, strategies: &[String]) -> std::result::Result<(), String> {
        match self {
            Bot::Strategy(name) if find_strategy(strategies, name).is_none() => {
                let known = BUILT_IN
                    .into_iter()
                    .chain(strategies.iter().map(String::as_str));
                Err(format!(
                    "there is no bot `{name}`: {}",
                    suggest(name, known)
                ))
            }
            _ => Ok(()),
        }
    }
}

/// The index of the strategy of this name. An exact match wins over one in another letter case.
pub(super) fn find_strategy(strategies: &[String], name: &str) -> Option<usize> {
    let in_any_case = || {
        strategies
            .iter()
            .position(|known| known.to_lowercase() == name.to_lowercase())
    };
    strategies
        .iter()
        .position(|known| known == name)
        .or_else(in_any_case)
}

impl FromStr for Bot {
    type Err = String;

    fn from_str(written: &str) -> std::result::Result<Bot, String> {
        let text = written.trim().to_lowercase();
        match (text.as_str(), text.split_once(':')) {
            ("random", _) => Ok(Bot::Random),
            ("greedy", _) => Ok(Bot::Greedy),
            ("mcts", _) => Ok(Bot::DEFAULT_MCTS),
            (_, Some(("mcts", iterations))) => match iterations.trim().parse() {
                Ok(iterations @ 1..=MAX_ITERATIONS) => Ok(Bot::Mcts(iterations)),
                _ => Err(format!(
                    "`{text}` needs from 1 to {MAX_ITERATIONS} iterations, as in mcts:2000"
                )),
            },
            ("learnt", _) => Ok(Bot::Learnt(None)),
            (_, Some(("learnt", games))) => match games.trim().parse() {
                Ok(games @ 1..=MAX_TRAINING_GAMES) => Ok(Bot::Learnt(Some(games))),
                _ => Err(format!(
                    "`{text}` needs from 1 to {MAX_TRAINING_GAMES} games, as in learnt:20000"
                )),
            },
            _ => Ok(Bot::Strategy(written.trim().into())),
        }
    }
}

impl fmt::Display for Bot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Bot::Random => f.write_str("random"),
            Bot::Greedy => f.write_str("greedy"),
            Bot::Mcts(DEFAULT_ITERATIONS) => f.write_str("mcts"),
            Bot::Mcts(iterations) => write!(f, "mcts:{iterations}"),
            Bot::Learnt(None) => f.write_str("learnt"),
            Bot::Learnt(Some(games)) => write!(f, "learnt:{games}"),
            Bot::Strategy(name) => f.write_str(name),
        }
    }
}

/// One bot for all seats, or one for each.
#[derive(Clone, Debug)]
pub struct Lineup(pub Vec<Bot>);

impl FromStr for Lineup {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Lineup, String> {
        text.split(',')
            .map(str::parse)
            .collect::<std::result::Result<_, _>>()
            .map(Lineup)
    }
}

impl Lineup {
    /// The bots of `[playtest]`. The default is `greedy`, or `learnt` where `greedy` would have
    /// only the scores to go by.
    pub fn of(game: &Game, ruleset: &Ruleset) -> Result<Lineup> {
        let strategies = ruleset.strategies()?;
        if !game.playtest.has_bots {
            let learns = ruleset.game_type().rating == Rating::Score
                && find_strategy(&strategies, "greedy").is_none();
            let bot = if learns {
                Bot::Learnt(None)
            } else {
                Bot::Greedy
            };
            return Ok(Lineup(vec![bot]));
        }
        let hint = "name random, greedy, mcts, mcts:2000, learnt or a strategy of the script, \
                    or one of them for each seat";
        let invalid = |why: String| {
            Finding::invalid(why)
                .at(&game.locate("playtest.bots"))
                .hint(hint)
        };
        let lineup: Lineup = game.playtest.bots.parse().map_err(invalid)?;
        for bot in &lineup.0 {
            bot.require_known(&strategies).map_err(invalid)?;
        }
        Ok(lineup)
    }

    /// The number of players, if each seat is named.
    pub fn players(&self) -> Option<usize> {
        Some(self.0.len()).filter(|count| *count > 1)
    }

    /// One bot for each seat.
    pub fn seated(&self, players: usize) -> Result<Vec<Bot>> {
        if let Some(named) = self.players()
            && named != players
        {
            let seats = counted(players, "player");
            let message = format!("{named} bots cannot take the seats of {seats}");
            let hint = "give --bots one name for all seats, or one for each";
            return Err(Finding::invalid(message).hint(hint).into());
        }
        Ok(self.0.iter().cycle().take(players).cloned().collect())
    }
}
