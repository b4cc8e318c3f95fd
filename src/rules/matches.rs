//! One game in progress.
//!
//! A `Match` wraps an engine's state with what all games share: the random streams, the counts of
//! steps and turns, the turn limit, and the mover and legal actions, which it caches after each
//! step.

use super::narration::{self, Backstory, LogStyle, Scene};
use super::{
    Diagram, Engine, Event, LogLine, MessageId, Outcome, Place, PlaceForm, Rng, Stream, Term, View,
    Viewer, Wording, deadlock, listing,
};
use crate::diag::{Finding, Findings, Result};

/// From this turn on, a game that nobody can win is given up, and does not run on to a higher turn
/// limit.
const GIVE_UP_TURN: u32 = 10_000;
/// A game's actions are kept until its end, so its length needs a bound.
const MAX_STEPS: u32 = 10_000_000;

/// How a match stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Over(Outcome),
    /// The turn limit came first.
    Unfinished,
}

impl End {
    pub fn winners(self) -> Vec<usize> {
        match self {
            End::Over(outcome) => outcome.winners().iter().collect(),
            End::Unfinished => Vec::new(),
        }
    }

    /// The seats in first place, also where that is shared and so nobody wins.
    pub fn leaders(self) -> Vec<usize> {
        match self {
            End::Over(Outcome::Tie(leaders)) => leaders.iter().collect(),
            _ => self.winners(),
        }
    }

    /// The seat that won alone.
    pub fn winner(self) -> Option<usize> {
        match self {
            End::Over(Outcome::Win(seat)) => Some(seat),
            _ => None,
        }
    }

    /// An unfinished game is worth nothing to anyone.
    pub fn reward(self, seat: usize, players: usize) -> f64 {
        match self {
            End::Over(outcome) => outcome.reward(seat, players),
            End::Unfinished => 0.0,
        }
    }
}

pub struct Match<'e, E: Engine> {
    pub engine: &'e E,
    pub state: E::State,
    pub players: usize,
    /// Which of its seed's games it is.
    pub number: u64,
    /// The steps taken so far, and the turns that are over.
    pub steps: u32,
    pub turns: u32,
    pub steps_this_turn: u32,
    pub turn_limit: u32,
    /// `None` while the game goes on. Only then are `mover` and `actions` valid.
    pub end: Option<End>,
    pub mover: usize,
    pub actions: Vec<E::Action>,
    /// What happened in the latest step, or in the setup. It stays empty unless the match began
    /// with `start_with_events`.
    pub events: Vec<Event>,
    collects_events: bool,
    /// What led up to `events`, and the same once they have happened.
    backstory: Backstory,
    next_backstory: Backstory,
    chance: Rng,
    audit_rng: Rng,
}

impl<'e, E: Engine> Match<'e, E> {
    /// Game `number` of those that `seed` deals.
    pub fn start(
        engine: &'e E,
        players: usize,
        seed: u64,
        number: u64,
        turn_limit: u32,
    ) -> Result<Self> {
        Self::begin(engine, players, seed, number, turn_limit, false)
    }

    /// The same game, with its `events`.
    pub fn start_with_events(
        engine: &'e E,
        players: usize,
        seed: u64,
        number: u64,
        turn_limit: u32,
    ) -> Result<Self> {
        Self::begin(engine, players, seed, number, turn_limit, true)
    }

    fn begin(
        engine: &'e E,
        players: usize,
        seed: u64,
        number: u64,
        turn_limit: u32,
        collects_events: bool,
    ) -> Result<Self> {
        let mut chance = Rng::new(seed, number, Stream::Chance);
        let audit_rng = Rng::new(seed, number, Stream::Audit);
        let mut events = Vec::new();
        let sink = collects_events.then_some(&mut events);
        let state = engine.setup_game(players, number, &mut chance, sink)?;
        let mut next_backstory = Backstory::default();
        next_backstory.follow(&events);
        let mut current = Match {
            engine,
            state,
            players,
            number,
            steps: 0,
            turns: 0,
            steps_this_turn: 0,
            turn_limit,
            end: None,
            mover: 0,
            actions: Vec::with_capacity(32),
            events,
            collects_events,
            backstory: Backstory::default(),
            next_backstory,
            chance,
            audit_rng,
        };
        current.refresh()?;
        Ok(current)
    }

    /// A game that the mover could not tell from this one, with luck of its own to come.
    pub fn determinized(&self, rng: &mut Rng) -> Result<Self> {
        let mut slot = None;
        self.engine
            .determinize(&self.state, self.mover, &mut slot, rng)?;
        let state = slot.expect("`determinize` fills its slot");
        Ok(self.with_state(state, Rng::new(rng.next_u64(), 0, Stream::Chance)))
    }

    /// The very same game, which will meet the same luck. It collects no events.
    pub fn copy(&self) -> Result<Self> {
        Ok(self.with_state(self.engine.copy(&self.state)?, self.chance.clone()))
    }

    fn with_state(&self, state: E::State, chance: Rng) -> Self {
        Match {
            state,
            chance,
            actions: self.actions.clone(),
            events: Vec::new(),
            collects_events: false,
            backstory: Backstory::default(),
            next_backstory: Backstory::default(),
            audit_rng: self.audit_rng.clone(),
            ..*self
        }
    }

    /// Takes one of `actions`.
    #[inline]
    pub fn act(&mut self, index: usize) -> Result<()> {
        if self.collects_events {
            self.apply_with_events(index)?;
        } else {
            let action = &self.actions[index];
            self.engine
                .apply(&mut self.state, action, &mut self.chance)?;
        }
        self.steps += 1;
        self.steps_this_turn += 1;
        self.refresh()
    }

    fn apply_with_events(&mut self, index: usize) -> Result<()> {
        self.events.clear();
        if !self.is_pause() {
            for action in &self.actions {
                let choice = self.engine.choice(&self.state, action, Viewer::Referee);
                self.events.push(Event::Offered { choice });
            }
        }
        self.next_backstory.is_secret = self.engine.is_secret(&self.state);
        self.backstory.clone_from(&self.next_backstory);
        self.engine.apply_with_events(
            &mut self.state,
            &self.actions[index],
            &mut self.chance,
            &mut self.events,
        )?;
        self.next_backstory.follow(&self.events);
        Ok(())
    }

    /// Brings `turns`, `end`, `mover` and `actions` up to date with the state.
    #[inline]
    fn refresh(&mut self) -> Result<()> {
        self.actions.clear();
        let turns = self.engine.turns(&self.state).unwrap_or(self.steps);
        if turns != self.turns {
            self.steps_this_turn = 0;
        }
        self.turns = turns.min(self.turn_limit);
        match self.engine.result(&self.state)? {
            // A step may run on into a turn that the limit does not allow.
            Some(outcome) if turns <= self.turn_limit => self.end = Some(End::Over(outcome)),
            _ if turns >= self.turn_limit => self.end = Some(End::Unfinished),
            _ if turns >= GIVE_UP_TURN && self.nobody_can_win() => self.end = Some(End::Unfinished),
            _ if self.steps >= MAX_STEPS => return Err(too_many_steps()),
            _ => {
                self.mover = self.engine.turn(&self.state)?;
                self.engine.actions(&self.state, &mut self.actions)?;
            }
        }
        Ok(())
    }

    /// Lets the engine test itself in this position, on a random stream of its own.
    pub fn audit(&mut self) -> Result<()> {
        self.engine
            .audit(&self.state, &self.actions, &mut self.audit_rng)
    }

    /// Whether the next step only ends a turn that held no choice.
    #[inline]
    pub fn is_pause(&self) -> bool {
        matches!(&self.actions[..], [only] if self.engine.is_pause(only))
    }

    /// Whether the next step is taken without asking a person.
    pub fn is_automatic(&self) -> bool {
        let [only] = &self.actions[..] else {
            return false;
        };
        self.engine.is_pause(only) || self.engine.is_automatic(only)
    }

    /// The seats that can no longer win.
    pub fn stranded(&self) -> impl Iterator<Item = usize> {
        (0..self.players).filter(|seat| self.engine.cannot_win(&self.state, *seat))
    }

    pub fn nobody_can_win(&self) -> bool {
        deadlock::nobody_can_win(self.engine, &self.state, self.players)
    }

    /// Whether the game can never end. To find that out for a table script, it plays on from a
    /// copy.
    pub fn is_deadlocked(&self) -> bool {
        let goes_on = !matches!(self.end, Some(End::Over(_)));
        self.nobody_can_win() || (goes_on && deadlock::nothing_can_change(self.engine, &self.state))
    }

    /// The names of the legal actions.
    pub fn names(&self) -> Vec<String> {
        self.actions
            .iter()
            .map(|action| self.engine.name(action))
            .collect()
    }

    pub fn places(&self) -> Vec<Place> {
        self.engine.places(self.players)
    }

    /// Fills `view` with the position as `viewer` knows it.
    pub fn view(&self, viewer: Viewer, view: &mut View) -> Result<()> {
        view.clear();
        self.engine.view(&self.state, viewer, view)?;
        if let Some(scores) = self.engine.scores(&self.state)? {
            view.scores.extend(scores.into_iter().take(self.players));
        }
        view.mover = self.end.is_none().then_some(self.mover);
        if viewer.sees_cards_of(self.mover) && !self.is_pause() {
            let choice = |action| self.engine.choice(&self.state, action, viewer);
            view.choices.extend(self.actions.iter().map(choice));
        }
        Ok(())
    }

    /// The position for the terminal.
    pub fn show(&self, viewer: Viewer, wording: &Wording) -> Result<Option<Diagram>> {
        let own = self.engine.show(&self.state, viewer)?;
        let places = self.places();
        if own.is_some() || places.is_empty() {
            return Ok(own.map(|own| own.translated(wording)));
        }
        let mut view = View::default();
        self.view(viewer, &mut view)?;
        // During a game an account would crowd out the position.
        if viewer != Viewer::Referee {
            view.accounts.clear();
        }
        Ok(Some(listing::list(&view, &places, wording)))
    }

    /// The latest `events`, as far as `viewer` may know them.
    pub fn narrate(&self, viewer: Viewer) -> Vec<LogLine> {
        if let Some(own) = self.engine.narrate(&self.events, viewer) {
            return own;
        }
        let places = self.places();
        let is_open_cell = |place: &Place| matches!(place.form, PlaceForm::OpenCell(_));
        let mut view = View::default();
        let has_view = places.iter().any(is_open_cell)
            && self.engine.view(&self.state, viewer, &mut view).is_ok();
        let plain_style = LogStyle::default();
        let scene = Scene {
            viewer,
            players: self.players,
            places: &places,
            backstory: &self.backstory,
            style: self.engine.log_style().unwrap_or(&plain_style),
            table: has_view.then_some(&view),
        };
        narration::narrate(&self.events, &scene)
    }

    /// A seat's name, as a term that can be translated.
    pub fn seat(&self, seat: usize) -> Term {
        let name = self.engine.seat_name(seat);
        if name == format!("Player {}", seat + 1) {
            Term::Player(seat)
        } else {
            Term::Name(name)
        }
    }

    /// How the game ended, or that it has not, without the scores.
    fn result_line(&self) -> LogLine {
        let turns = Term::Count(self.turns as usize, MessageId::Turns);
        match self.end {
            Some(End::Over(Outcome::Win(seat))) => MessageId::Wins.with([self.seat(seat), turns]),
            Some(End::Over(Outcome::SharedWin(all))) if all.len() == self.players => {
                MessageId::AllWin.with([turns])
            }
            Some(End::Over(Outcome::SharedWin(team))) => MessageId::TeamWins.with([
                Term::And(team.iter().map(|seat| self.seat(seat)).collect()),
                turns,
            ]),
            Some(End::Over(Outcome::Loss)) => MessageId::Lost.with([turns]),
            Some(End::Over(Outcome::Tie(leaders))) if leaders.len() < self.players => {
                MessageId::Tied.with([Term::Players(leaders.iter().collect()), turns])
            }
            Some(End::Over(Outcome::Draw | Outcome::Tie(_))) => MessageId::Drawn.with([turns]),
            Some(End::Unfinished) if self.turns < self.turn_limit => {
                MessageId::GivenUp.with([turns])
            }
            Some(End::Unfinished) => MessageId::AtLimit.with([turns]),
            None => MessageId::Left.with([turns]),
        }
    }

    /// How the game stands, with the scores if it keeps any.
    pub fn ending(&self) -> Result<LogLine> {
        let standing = self.result_line();
        let always_has_scores = self.engine.game_type().always_has_scores;
        let are_kept = |scores: &Vec<f64>| !always_has_scores || scores.iter().any(|s| *s != 0.0);
        let Some(scores) = self.engine.scores(&self.state)?.filter(are_kept) else {
            return Ok(MessageId::Sentence.with([standing.into()]));
        };
        let message = if always_has_scores {
            MessageId::Bracketed
        } else {
            MessageId::Pair
        };
        let scored = |(seat, score)| message.with([self.seat(seat), Term::Number(score)]).into();
        let scores = scores.into_iter().take(self.players).enumerate();
        let scores = Term::List(scores.map(scored).collect());
        Ok(MessageId::WithScores.with([standing.into(), scores]))
    }

    /// `ending`, in English.
    pub fn standing(&self) -> Result<String> {
        self.ending().map(|line| Wording::default().line(&line))
    }
}

#[cold]
fn too_many_steps() -> Findings {
    Finding::limit(format!("a game went on for {MAX_STEPS} turns"))
        .hint("lower `turn_limit` under [rules]")
        .into()
}
