//! What the rules of any game can do. Seats count from 0.

use std::ops::Range;

use super::{Choice, Diagram, Event, Item, Line, Outcome, Place, Rng, Seats, View, Viewer};
use crate::diag::Result;

/// How `greedy` tells actions apart, unless the rules have a strategy of that name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rating {
    /// It takes a win in one move, or else plays at random.
    Absent,
    /// It looks one choice ahead, and takes a win, or else the most score.
    Score,
    /// By `rate`, which reads only what the mover knows, so it may be given the real position.
    Blind,
    /// By `rate`, which is given only a redealt copy.
    MayPeek,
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

/// The rules of one game, apart from any position. An engine stays on the thread that made it.
///
/// A game is a row of *steps*: at each, one seat takes one of some actions. A turn is one step or several, and the setup
/// may hold steps too.
///
/// Only a script's calls fail. The caller then drops the position, and adds a witness to the finding.
/// A game must depend on nothing but its `chance` and its actions: not on earlier games, on what bots tried, or on
/// whether anyone listens.
pub trait Engine {
    type State;
    /// Equal actions mean the same in every redealt copy of a position.
    type Action: Clone + PartialEq;

    // Playing

    /// Runs up to the first step.
    fn setup(&self, players: usize, chance: &mut Rng) -> Result<Self::State>;

    /// `None` while the game goes on. Only then are `turn` and `actions` asked. A winner is a seat at the table.
    fn result(&self, state: &Self::State) -> Result<Option<Outcome>>;

    /// The seat to choose, which is one at the table.
    fn turn(&self, state: &Self::State) -> Result<usize>;

    /// Adds the legal actions to an empty list: at least one, no two alike, in an order that the position fixes.
    fn actions(&self, state: &Self::State, actions: &mut Vec<Self::Action>) -> Result<()>;

    /// Runs up to the next step.
    fn apply(&self, state: &mut Self::State, action: &Self::Action, chance: &mut Rng)
    -> Result<()>;

    /// The turns that are over, the one that ended the game included. `None` if every step is a turn.
    fn turns(&self, _state: &Self::State) -> Option<u32> {
        None
    }

    /// Whether this lone action only ends a turn that held no choice, so that every turn has a step.
    /// Records and statistics leave it out.
    fn is_pause(&self, _action: &Self::Action) -> bool {
        false
    }

    /// Whether this action, when there is no other, is taken without asking a person.
    fn is_automatic(&self, action: &Self::Action) -> bool {
        self.name(action) == "pass"
    }

    /// One for each seat, if the game has them in this position.
    fn scores(&self, _state: &Self::State) -> Result<Option<Vec<f64>>> {
        Ok(None)
    }

    /// Whether no sequence of legal turns can let `seat` win, if the engine can tell. Once true, it stays true.
    fn cannot_win(&self, _state: &Self::State, _seat: usize) -> Option<bool> {
        None
    }

    /// Tests the engine itself, leaving the position as it is. `check` and `replay` ask before every step.
    fn audit(&self, _state: &Self::State, _actions: &[Self::Action], _rng: &mut Rng) -> Result<()> {
        Ok(())
    }

    /// The loop rounds and calls that a script has run on this engine. The same game always adds the same.
    fn work(&self) -> u64 {
        0
    }

    // Looking ahead

    fn copy(&self, state: &Self::State) -> Result<Self::State>;

    /// `copy`, for an engine that can use the memory of `target` again.
    fn copy_over(&self, state: &Self::State, target: &mut Self::State) -> Result<()> {
        self.copy(state).map(|copy| *target = copy)
    }

    /// Whether there is anything that a seat cannot know.
    fn hides(&self) -> bool {
        false
    }

    /// Shuffles all that `seat` cannot know. Only the usual `imagine` asks, and only of an engine that `hides`.
    fn redeal(&self, _state: &mut Self::State, _seat: usize, _rng: &mut Rng) -> Result<()> {
        Ok(())
    }

    /// Makes in `memory` a copy of the position with all that `seat` cannot know dealt again. The mover's actions are
    /// the same in it, in the same order.
    #[inline]
    fn imagine<'m>(
        &self,
        state: &Self::State,
        seat: usize,
        memory: &'m mut Option<Self::State>,
        rng: &mut Rng,
    ) -> Result<&'m mut Self::State> {
        let copy = match memory {
            Some(copy) => self.copy_over(state, copy).map(|()| copy)?,
            None => memory.insert(self.copy(state)?),
        };
        if self.hides() {
            self.redeal(copy, seat, rng)?;
        }
        Ok(copy)
    }

    /// Whether the next seat to choose will not know what was chosen here, as in a secret pick.
    fn is_secret(&self, _state: &Self::State) -> bool {
        false
    }

    // Helping bots

    fn rating(&self) -> Rating {
        Rating::Absent
    }

    /// `greedy` picks among the highest. Asked only if the rating is `Blind` or `MayPeek`.
    fn rate(&self, _state: &Self::State, _action: &Self::Action) -> Result<f64> {
        Ok(0.0)
    }

    /// Whether a search learns more from playing games out by `rate` than at random.
    fn rating_guides_search(&self) -> bool {
        false
    }

    /// The names of the rules' own strategies, in the order of the alphabet.
    fn strategies(&self) -> &[String] {
        &[]
    }

    /// An action's rating by one of `strategies`. It is given the real position, and reads only what the mover knows.
    fn rate_by(
        &self,
        _strategy: usize,
        _state: &Self::State,
        _action: &Self::Action,
    ) -> Result<f64> {
        Ok(0.0)
    }

    /// Plays these games between `random` bots faster than turn by turn, to the very same ends, if it has a way to.
    fn play_at_random(
        &self,
        _seed: u64,
        _games: Range<u64>,
        _turn_limit: u32,
        _each: impl FnMut(Summary),
    ) -> bool {
        false
    }

    /// Plays on at random for a search, if it has a faster way than turn by turn. A game past `turns` more is drawn.
    fn play_out(&self, _state: &Self::State, _turns: usize, _rng: &mut Rng) -> Option<Outcome> {
        None
    }

    // Listening

    /// `setup`, adding what happens to `events`.
    fn setup_aloud(
        &self,
        players: usize,
        chance: &mut Rng,
        _events: &mut Vec<Event>,
    ) -> Result<Self::State> {
        self.setup(players, chance)
    }

    /// `apply`, adding what happens to `events`. The first is `Chose`, unless the action is a pause.
    fn apply_aloud(
        &self,
        state: &mut Self::State,
        action: &Self::Action,
        chance: &mut Rng,
        events: &mut Vec<Event>,
    ) -> Result<()> {
        let choice = self.choice(state, action, Viewer::Referee);
        events.push(Event::Chose {
            seat: self.turn(state)?,
            choice,
            known: Seats::ALL,
        });
        self.apply(state, action, chance)
    }

    /// The events of one step as `viewer` may know them, if the game has better words for them than any game has.
    fn narrate(&self, _events: &[Event], _viewer: Viewer) -> Option<Vec<Line>> {
        None
    }

    // Showing

    /// The zones of a table of this many. Rules with none are shown only as text.
    fn places(&self, _players: usize) -> Vec<Place> {
        Vec::new()
    }

    /// Adds to an empty view each of `places` in order, the notes and the throws, also once the game is over.
    fn view(&self, state: &Self::State, viewer: Viewer, view: &mut View) -> Result<()> {
        let diagram = self.show(state, viewer)?;
        view.text.extend(
            diagram
                .iter()
                .flat_map(Diagram::spans)
                .map(|(_, text)| text),
        );
        Ok(())
    }

    /// A legal action's verb and option, as the mover or the referee sees them.
    fn choice(&self, _state: &Self::State, action: &Self::Action, _viewer: Viewer) -> Choice {
        Choice::new(self.name(action), Item::Nothing)
    }

    /// The position in the terminal, if the game has a better way to show it than as a list of zones.
    fn show(&self, _state: &Self::State, _viewer: Viewer) -> Result<Option<Diagram>> {
        Ok(None)
    }

    /// What a record holds and a person types. It tells only what the mover knows.
    fn name(&self, action: &Self::Action) -> String;

    /// The word under which statistics count an action, such as `steal`.
    fn kind<'a>(&'a self, action: &'a Self::Action) -> &'a str;

    fn seat_name(&self, seat: usize) -> String {
        format!("Player {}", seat + 1)
    }

    /// Why the action of this name is not legal now, if there is more to say than that it is not.
    fn why_not(&self, _state: &Self::State, _name: &str) -> Option<Line> {
        None
    }
}
