//! What the rules of any game can do: be played, be searched by bots, and be shown to people.
//!
//! A game is a sequence of *steps*: at each, one seat takes one of some actions. A turn is one
//! step or several, and the setup may hold steps too. Seats count from 0.
//!
//! Only a script's calls fail. The caller then drops the position, and adds a witness to the
//! finding. A game must depend on nothing but its `chance` and its actions: not on earlier games,
//! on what bots tried, or on whether anyone listens.

use std::ops::Range;

use super::narration::LogStyle;
use super::{
    Choice, Diagram, Event, GameType, Item, LogLine, Outcome, Place, Rng, Seats, View, Viewer,
};
use crate::diag::Result;
use crate::game::PieceId;

/// The rules of one game, apart from any position. An engine stays on the thread that made it.
pub trait Engine: Searchable + Viewable {}

impl<E: Searchable + Viewable> Engine for E {}

/// All that it takes to play a game and to record it.
pub trait Playable {
    type State;
    /// Equal actions mean the same in every determinization of a position.
    type Action: Clone + PartialEq;

    fn game_type(&self) -> GameType;

    /// Runs up to the first step.
    fn setup(&self, players: usize, chance: &mut Rng) -> Result<Self::State>;

    /// `None` while the game goes on. Only then are `turn` and `actions` asked. A winner is a seat
    /// at the table.
    fn result(&self, state: &Self::State) -> Result<Option<Outcome>>;

    /// The seat to choose, which is one at the table.
    fn turn(&self, state: &Self::State) -> Result<usize>;

    /// Adds the legal actions to an empty list: at least one, no two alike, in an order that the
    /// position fixes.
    fn actions(&self, state: &Self::State, actions: &mut Vec<Self::Action>) -> Result<()>;

    /// Runs up to the next step.
    fn apply(&self, state: &mut Self::State, action: &Self::Action, chance: &mut Rng)
    -> Result<()>;

    /// The turns that are over, the one that ended the game included. `None` if every step is a
    /// turn.
    fn turns(&self, _state: &Self::State) -> Option<u32> {
        None
    }

    /// Whether this lone action only ends a turn that held no choice, so that every turn has a
    /// step. Records and statistics leave it out.
    fn is_pause(&self, _action: &Self::Action) -> bool {
        false
    }

    /// One for each seat, if the game has them in this position.
    fn scores(&self, _state: &Self::State) -> Result<Option<Vec<f64>>> {
        Ok(None)
    }

    /// What a record holds and a person types. It tells only what the mover knows.
    fn name(&self, action: &Self::Action) -> String;

    /// The word under which statistics count an action, such as `steal`.
    fn kind<'a>(&'a self, action: &'a Self::Action) -> &'a str;

    /// Tests the engine itself, leaving the position as it is. `check` and `replay` ask before
    /// every step.
    fn audit(&self, _state: &Self::State, _actions: &[Self::Action], _rng: &mut Rng) -> Result<()> {
        Ok(())
    }

    /// The loop rounds and calls that a script has run on this engine. The same game always adds
    /// the same.
    fn work(&self) -> u64 {
        0
    }
}

/// One whole game of an engine's own fast path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary<'a> {
    pub outcome: Outcome,
    pub scores: &'a [u32],
    pub turns: u32,
    /// The legal actions of all turns together.
    pub choices: u32,
    /// Turns with one legal action.
    pub forced: u32,
    /// How many actions were of each kind.
    pub kinds: &'a [(&'a str, u32)],
}

/// What bots need to look ahead, and the heuristics that the rules lend them.
pub trait Searchable: Playable {
    fn copy(&self, state: &Self::State) -> Result<Self::State>;

    /// Samples a position from `seat`'s information set: a copy with all that it cannot know dealt
    /// again. The mover's actions are the same in it, in the same order.
    ///
    /// The copy is made in `slot`, so that the memory of the last one can be reused.
    #[inline]
    fn determinize<'s>(
        &self,
        state: &Self::State,
        _seat: usize,
        slot: &'s mut Option<Self::State>,
        _rng: &mut Rng,
    ) -> Result<&'s mut Self::State> {
        Ok(slot.insert(self.copy(state)?))
    }

    /// Whether the next seat to choose will not know what was chosen here, as in a secret pick.
    fn is_secret(&self, _state: &Self::State) -> bool {
        false
    }

    /// Whether no sequence of legal turns can let `seat` win. Once true, it stays true. It is never
    /// true unless the engine `detects_stranding`.
    fn cannot_win(&self, _state: &Self::State, _seat: usize) -> bool {
        false
    }

    /// `greedy` picks among the highest. Asked only if the rating is `Blind` or `MayPeek`.
    fn rate(&self, _state: &Self::State, _action: &Self::Action) -> Result<f64> {
        Ok(0.0)
    }

    /// How well `seat` stands, if the rules say so apart from the scores. It reads only what that
    /// seat knows.
    fn value(&self, _state: &Self::State, _seat: usize) -> Result<Option<f64>> {
        Ok(None)
    }

    /// How well each seat stands: by `value`, or else by the scores.
    fn standings(&self, state: &Self::State) -> Result<Option<Vec<f64>>> {
        let Some(mut standings) = self.scores(state)? else {
            return Ok(None);
        };
        for (seat, standing) in standings.iter_mut().enumerate() {
            *standing = self.value(state, seat)?.unwrap_or(*standing);
        }
        Ok(Some(standings))
    }

    /// The names of the rules' own strategies, in the order of the alphabet.
    fn strategies(&self) -> &[String] {
        &[]
    }

    /// An action's rating by one of `strategies`. It is given the real position, and reads only
    /// what the mover knows.
    fn rate_by(
        &self,
        _strategy: usize,
        _state: &Self::State,
        _action: &Self::Action,
    ) -> Result<f64> {
        Ok(0.0)
    }

    /// Plays these games between `random` bots faster than turn by turn, to the very same ends.
    /// Returns false if it has no way to.
    fn play_at_random(
        &self,
        _seed: u64,
        _games: Range<u64>,
        _turn_limit: u32,
        _each: impl FnMut(Summary),
    ) -> bool {
        false
    }

    /// A random rollout, if the engine has a faster way than turn by turn. A game past `turns` more
    /// is drawn.
    fn rollout(&self, _state: &Self::State, _turns: usize, _rng: &mut Rng) -> Option<Outcome> {
        None
    }
}

/// A game as data and as words, for people, for listeners and for `learnt`.
pub trait Viewable: Playable {
    /// The setup of game `number`, which decides the side that each seat has.
    #[inline]
    fn setup_game(
        &self,
        players: usize,
        _number: u64,
        chance: &mut Rng,
        _events: Option<&mut Vec<Event>>,
    ) -> Result<Self::State> {
        self.setup(players, chance)
    }

    /// `apply`, adding what happens to `events`. The first is `Chose`, unless the action is a
    /// pause.
    fn apply_with_events(
        &self,
        state: &mut Self::State,
        action: &Self::Action,
        chance: &mut Rng,
        events: &mut Vec<Event>,
    ) -> Result<()> {
        events.push(Event::Chose {
            choice: self.choice(state, action, Viewer::Referee),
            seat: self.turn(state)?,
            known: Seats::ALL,
        });
        self.apply(state, action, chance)
    }

    /// From now on, only a referee hears this game's events, so they need not say who knows a piece.
    fn waive_secrecy(&self, _state: &mut Self::State) {}

    /// The events of one step as `viewer` may know them, if the game has words of its own for them.
    fn narrate(&self, _events: &[Event], _viewer: Viewer) -> Option<Vec<LogLine>> {
        None
    }

    /// What else the general narration may go by.
    fn log_style(&self) -> Option<&LogStyle> {
        None
    }

    /// The zones of a table of this many. Rules with none are shown only as text.
    fn places(&self, _players: usize) -> Vec<Place> {
        Vec::new()
    }

    /// Adds to an empty view each of `places` in order, the notes and the throws, also once the
    /// game is over.
    fn view(&self, state: &Self::State, viewer: Viewer, view: &mut View) -> Result<()> {
        if let Some(diagram) = self.show(state, viewer)? {
            view.text.extend(diagram.spans().map(|(_, text)| text));
        }
        Ok(())
    }

    /// Adds the pieces that `seat` can tell are somewhere in each player's zones, each with that
    /// player. So a deck is known by what went into it, though not its order.
    fn holdings(&self, _state: &Self::State, _seat: usize, _held: &mut Vec<(usize, PieceId)>) {}

    /// A legal action's verb and option, as the mover or the referee sees them.
    fn choice(&self, _state: &Self::State, action: &Self::Action, _viewer: Viewer) -> Choice {
        Choice::new(self.name(action), Item::Nothing)
    }

    /// The position in the terminal, if the game has a better way to show it than as a list of
    /// zones.
    fn show(&self, _state: &Self::State, _viewer: Viewer) -> Result<Option<Diagram>> {
        Ok(None)
    }

    /// Whether this action, when there is no other, is taken without asking a person.
    fn is_automatic(&self, action: &Self::Action) -> bool {
        self.name(action) == "pass"
    }

    fn seat_name(&self, seat: usize) -> String {
        format!("Player {}", seat + 1)
    }

    /// Why the action of this name is not legal now, if there is more to say than that it is not.
    fn why_not(&self, _state: &Self::State, _name: &str) -> Option<LogLine> {
        None
    }
}
