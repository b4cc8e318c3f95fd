//! What the rules of any game can do. Seats count from 0.

use std::ops::Range;

use super::{Diagram, Rng};
use crate::diag::Result;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Win(usize),
    Draw,
}

/// What an engine's `rate` is good for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rating {
    /// There is none: `greedy` takes a win in one move, or else plays at random.
    Absent,
    /// It reads only what the mover knows, so it may be given the real position.
    Blind,
    /// It is given only a redealt copy.
    MayPeek,
}

/// One whole game of an engine's own fast path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary<'a> {
    pub outcome: Outcome,
    pub turns: u32,
    /// The legal actions of all turns together.
    pub choices: u32,
    /// Turns with one legal action.
    pub forced: u32,
    /// How many actions were of each kind.
    pub kinds: &'a [(&'a str, u32)],
}

/// The rules of one game, apart from any position. An engine stays on the thread that made it.
///
/// Only a script's calls fail. The caller then drops the position, and adds a witness to the finding.
/// A game must depend on nothing but its `chance` and its actions: not on earlier games, nor on what bots tried.
pub trait Engine {
    type State;
    /// Equal actions mean the same in every redealt copy of a position.
    type Action: Clone + PartialEq;

    /// Whether `stranded` can ever be true.
    const STRANDS: bool = false;
    /// Whether people keep this game as Othello transcripts, which leave out the action `pass`.
    const TRANSCRIPTS: bool = false;

    fn setup(&self, players: usize, chance: &mut Rng) -> Result<Self::State>;

    fn copy(&self, state: &Self::State) -> Result<Self::State>;

    /// `copy`, for an engine that can use the memory of `target` again.
    fn copy_over(&self, state: &Self::State, target: &mut Self::State) -> Result<()> {
        self.copy(state).map(|copy| *target = copy)
    }

    /// `None` while the game goes on. Only then are `turn` and `actions` asked. A winner is a seat at the table.
    fn result(&self, state: &Self::State) -> Result<Option<Outcome>>;

    /// The seat to move, which is one at the table.
    fn turn(&self, state: &Self::State) -> Result<usize>;

    /// Adds the legal actions to an empty list: at least one, no two alike, in an order that the position fixes.
    fn actions(&self, state: &Self::State, actions: &mut Vec<Self::Action>) -> Result<()>;

    fn apply(&self, state: &mut Self::State, action: &Self::Action, chance: &mut Rng) -> Result<()>;

    /// One for each seat, if the game has them in this position.
    fn scores(&self, _state: &Self::State) -> Result<Option<Vec<f64>>> {
        Ok(None)
    }

    /// Whether there is anything that a seat cannot know.
    fn hides(&self) -> bool {
        false
    }

    /// Shuffles all that `seat` cannot know. Asked only of an engine that `hides`.
    fn redeal(&self, _state: &mut Self::State, _seat: usize, _rng: &mut Rng) -> Result<()> {
        Ok(())
    }

    fn rating(&self) -> Rating {
        Rating::Absent
    }

    /// `greedy` picks among the highest. Not asked if the rating is absent.
    fn rate(&self, _state: &Self::State, _action: &Self::Action) -> Result<f64> {
        Ok(0.0)
    }

    /// Whether a search learns more from playing games out by `rate` than at random.
    fn rating_guides_search(&self) -> bool {
        false
    }

    /// Whether no sequence of legal turns can let `seat` win, for lack of pieces. Once true, it stays true.
    fn stranded(&self, _state: &Self::State, _seat: usize) -> bool {
        false
    }

    /// Tests the engine itself, leaving the position as it is. `check` and `replay` ask before every turn.
    fn audit(&self, _state: &Self::State, _actions: &[Self::Action], _rng: &mut Rng) -> Result<()> {
        Ok(())
    }

    /// Plays these games between `random` bots faster than turn by turn, to the very same ends, if it has a way to.
    fn play_at_random(&self, _seed: u64, _games: Range<u64>, _turn_limit: u32, _each: impl FnMut(Summary)) -> bool {
        false
    }

    /// Plays on at random for a search, if it has a faster way than turn by turn. A game past `turns` more is drawn.
    fn play_out(&self, _state: &Self::State, _turns: usize, _rng: &mut Rng) -> Option<Outcome> {
        None
    }

    /// What a record holds and a person types.
    fn name(&self, action: &Self::Action) -> String;

    /// The word under which statistics count an action, such as `steal`.
    fn kind<'a>(&self, action: &'a Self::Action) -> &'a str;

    fn seat_name(&self, seat: usize) -> String {
        format!("Player {}", seat + 1)
    }

    /// What the mover did, to follow the mover's name, as far as `viewer` may know.
    fn narrate(&self, _before: &Self::State, action: &Self::Action, _after: &Self::State, _viewer: Viewer) -> String {
        format!("plays {}", self.name(action))
    }

    /// Why the action of this name is not legal now, if there is more to say than that it is not.
    fn why_not(&self, _state: &Self::State, _name: &str) -> Option<String> {
        None
    }

    /// The position as `viewer` sees it, also once the game is over.
    fn show(&self, _state: &Self::State, _viewer: Viewer) -> Result<Option<Diagram>> {
        Ok(None)
    }
}

/// Who looks at a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Viewer {
    Seat(usize),
    /// Several people at one screen, who may be told only what every seat knows.
    Table,
    /// The reader of a record, from whom nothing is hidden.
    Referee,
}

impl Viewer {
    pub fn sees_cards_of(self, seat: usize) -> bool {
        self == Viewer::Referee || self == Viewer::Seat(seat)
    }
}
