//! The bots, and who sits where.

use std::fmt;
use std::str::FromStr;

use super::search::Search;
use crate::diag::{Finding, Result, counted, suggest};
use crate::game::Game;
use crate::rules::{Engine, Match, Outcome, Rating, Rng};

const DEFAULT_ITERATIONS: u32 = 1000;
const MOST_ITERATIONS: u32 = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bot {
    Random,
    Greedy,
    /// With its iterations for each turn.
    Mcts(u32),
}

impl Bot {
    pub const SEARCHER: Bot = Bot::Mcts(DEFAULT_ITERATIONS);

    /// Roughly how many turns it plays in its head for each at the table.
    pub fn effort(self) -> u64 {
        if let Bot::Mcts(iterations) = self { u64::from(iterations) * 30 } else { 1 }
    }
}

impl FromStr for Bot {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Bot, String> {
        let text = text.trim().to_lowercase();
        match (text.as_str(), text.strip_prefix("mcts:")) {
            ("random", _) => Ok(Bot::Random),
            ("greedy", _) => Ok(Bot::Greedy),
            ("mcts", _) => Ok(Bot::SEARCHER),
            (_, Some(budget)) => {
                let iterations = budget.trim().parse().ok().filter(|count| (1..=MOST_ITERATIONS).contains(count));
                let wrong = || format!("`{text}` needs from 1 to {MOST_ITERATIONS} iterations, as in mcts:2000");
                iterations.map(Bot::Mcts).ok_or_else(wrong)
            }
            _ => Err(format!("there is no bot `{text}`: {}", suggest(&text, ["random", "greedy", "mcts"]))),
        }
    }
}

impl fmt::Display for Bot {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Bot::Random => f.write_str("random"),
            Bot::Greedy => f.write_str("greedy"),
            Bot::SEARCHER => f.write_str("mcts"),
            Bot::Mcts(iterations) => write!(f, "mcts:{iterations}"),
        }
    }
}

/// One bot for all seats, or one for each.
#[derive(Clone, Debug)]
pub struct Lineup(pub Vec<Bot>);

impl FromStr for Lineup {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Lineup, String> {
        text.split(',').map(str::parse).collect::<std::result::Result<_, _>>().map(Lineup)
    }
}

impl Lineup {
    /// The bots of `[playtest]`.
    pub fn of(game: &Game) -> Result<Lineup> {
        let hint = "name random, greedy, mcts or mcts:2000, or one of them for each seat";
        let wrong = |why: String| Finding::invalid(why).at(&game.locate("playtest.bots")).hint(hint).into();
        game.playtest.bots.parse().map_err(wrong)
    }

    /// The number of players, if each seat is named.
    pub fn players(&self) -> Option<usize> {
        Some(self.0.len()).filter(|count| *count > 1)
    }

    pub fn seated(&self, players: usize) -> Result<Vec<Bot>> {
        match self.players() {
            Some(named) if named != players => {
                let message = format!("{named} bots cannot take the seats of {}", counted(players, "player"));
                Err(Finding::invalid(message).hint("give --bots one name for all seats, or one for each").into())
            }
            _ => Ok(self.0.iter().copied().cycle().take(players).collect()),
        }
    }
}

/// The memory that bots think in, kept from turn to turn only to spare allocations.
pub struct Scratch<E: Engine> {
    best: Vec<usize>,
    imagined: Option<E::State>,
    search: Search<E>,
}

impl<E: Engine> Scratch<E> {
    pub fn new() -> Scratch<E> {
        Scratch { best: Vec::new(), imagined: None, search: Search::new() }
    }

    /// An index into the match's actions.
    #[inline]
    pub fn choose(&mut self, bot: Bot, current: &Match<E>, rng: &mut Rng) -> Result<usize> {
        let Match { engine, state, actions, mover, .. } = current;
        match bot {
            // One draw on every turn, forced or not, keeps games in step on an engine's fast path.
            Bot::Random => Ok(rng.below(actions.len())),
            _ if actions.len() == 1 => Ok(0),
            // A stranded player has nothing to search for.
            Bot::Mcts(iterations) if !engine.stranded(state, *mover) => self.search.choose(current, iterations, rng),
            _ => self.choose_greedily(current, rng),
        }
    }

    #[inline]
    fn choose_greedily(&mut self, current: &Match<E>, rng: &mut Rng) -> Result<usize> {
        let Match { engine, actions, .. } = current;
        let state = match engine.rating() {
            Rating::Blind => &current.state,
            Rating::MayPeek => imagine(current, &mut self.imagined, rng)?,
            Rating::Absent => {
                let mut trials = rng.clone();
                trials.bits();
                let wins = |action: &E::Action| {
                    let state = imagine(current, &mut self.imagined, &mut trials)?;
                    engine.apply(state, action, &mut trials)?;
                    Ok(u8::from(engine.result(state)? == Some(Outcome::Win(current.mover))).into())
                };
                return pick_best(actions, wins, &mut self.best, rng);
            }
        };
        pick_best(actions, |action| engine.rate(state, action), &mut self.best, rng)
    }
}

/// A copy of the position, with all that the mover cannot know dealt again.
pub(super) fn imagine<'m, E: Engine>(
    current: &Match<E>,
    memory: &'m mut Option<E::State>,
    rng: &mut Rng,
) -> Result<&'m mut E::State> {
    let engine = current.engine;
    let state = match memory {
        Some(state) => engine.copy_over(&current.state, state).map(|()| state)?,
        None => memory.insert(engine.copy(&current.state)?),
    };
    if engine.hides() {
        engine.redeal(state, current.mover, rng)?;
    }
    Ok(state)
}

/// The index of one of the highest rated, each as likely.
#[inline]
pub(super) fn pick_best<A>(
    actions: &[A],
    mut rate: impl FnMut(&A) -> Result<f64>,
    best: &mut Vec<usize>,
    rng: &mut Rng,
) -> Result<usize> {
    if best.len() < actions.len() {
        best.resize(actions.len(), 0);
    }
    let (mut highest, mut ties) = (f64::NEG_INFINITY, 0);
    // Without branches: ratings are too irregular to predict.
    for (index, action) in actions.iter().enumerate() {
        let rating = rate(action)?;
        ties *= usize::from(rating <= highest);
        best[ties] = index;
        ties += usize::from(rating >= highest);
        highest = if rating > highest { rating } else { highest };
    }
    Ok(best[rng.below(ties)])
}
