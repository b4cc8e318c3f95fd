//! The bots' names, and who sits where.

use std::fmt;
use std::str::FromStr;

use crate::diag::{Finding, Result, counted, suggest};
use crate::game::Game;
use crate::rules::Ruleset;

pub(super) const DEFAULT_ITERATIONS: u32 = 1000;
const MOST_ITERATIONS: u32 = 10_000_000;
const MOST_TRAINING_GAMES: u64 = 1_000_000_000;
const BUILT_IN: [&str; 4] = ["random", "greedy", "mcts", "learnt"];

#[derive(Clone, Debug, PartialEq)]
pub enum Bot {
    Random,
    Greedy,
    /// With its iterations for each choice.
    Mcts(u32),
    /// With the games that it trains on, if not the usual.
    Learnt(Option<u64>),
    /// One of the script's own. Any other name is read as one, and `require_known` tests it once the rules are read.
    Strategy(String),
}

impl Bot {
    pub const SEARCHER: Bot = Bot::Mcts(DEFAULT_ITERATIONS);

    /// Roughly how many steps it plays in its head for each at the table.
    pub fn effort(&self) -> u64 {
        if let Bot::Mcts(iterations) = self {
            u64::from(*iterations) * 30
        } else {
            1
        }
    }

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
            ("mcts", _) => Ok(Bot::SEARCHER),
            (_, Some(("mcts", budget))) => {
                let iterations = budget
                    .trim()
                    .parse()
                    .ok()
                    .filter(|count| (1..=MOST_ITERATIONS).contains(count));
                let wrong = || {
                    format!(
                        "`{text}` needs from 1 to {MOST_ITERATIONS} iterations, as in mcts:2000"
                    )
                };
                iterations.map(Bot::Mcts).ok_or_else(wrong)
            }
            ("learnt", _) => Ok(Bot::Learnt(None)),
            (_, Some(("learnt", games))) => {
                let games = games
                    .trim()
                    .parse()
                    .ok()
                    .filter(|count| (1..=MOST_TRAINING_GAMES).contains(count));
                let wrong = || {
                    format!(
                        "`{text}` needs from 1 to {MOST_TRAINING_GAMES} games, as in learnt:20000"
                    )
                };
                games
                    .map(|games| Bot::Learnt(Some(games)))
                    .ok_or_else(wrong)
            }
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
    /// The bots of `[playtest]`.
    pub fn of(game: &Game, ruleset: &Ruleset) -> Result<Lineup> {
        let strategies = ruleset.strategies()?;
        if !game.playtest.has_bots {
            let learns = ruleset.game_type().rating == crate::rules::Rating::Score
                && find_strategy(&strategies, "greedy").is_none();
            return Ok(Lineup(vec![if learns {
                Bot::Learnt(None)
            } else {
                Bot::Greedy
            }]));
        }
        let hint = "name random, greedy, mcts, mcts:2000, learnt or a strategy of the script, or one of them for each seat";
        let wrong = |why: String| {
            Finding::invalid(why)
                .at(&game.locate("playtest.bots"))
                .hint(hint)
        };
        let lineup: Lineup = game.playtest.bots.parse().map_err(wrong)?;
        lineup
            .0
            .iter()
            .try_for_each(|bot| bot.require_known(&strategies))
            .map_err(wrong)?;
        Ok(lineup)
    }

    /// The number of players, if each seat is named.
    pub fn players(&self) -> Option<usize> {
        Some(self.0.len()).filter(|count| *count > 1)
    }

    pub fn seated(&self, players: usize) -> Result<Vec<Bot>> {
        match self.players() {
            Some(named) if named != players => {
                let message = format!(
                    "{named} bots cannot take the seats of {}",
                    counted(players, "player")
                );
                Err(Finding::invalid(message)
                    .hint("give --bots one name for all seats, or one for each")
                    .into())
            }
            _ => Ok(self.0.iter().cycle().take(players).cloned().collect()),
        }
    }
}
