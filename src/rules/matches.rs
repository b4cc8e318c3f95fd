//! One game in progress.

use super::{
    Diagram, Engine, Event, Line, Outcome, Phrase, Place, Rng, Stream, Term, View, Viewer, Wording,
    deadlock, narration,
};
use crate::diag::{Finding, Findings, Result};

/// Under a higher turn limit, a game that nobody can win is given up here: it could only run on to that limit.
const PATIENCE: u32 = 10_000;
/// A game's actions are kept until its end, so its length needs a bound.
const MOST_STEPS: u32 = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Over(Outcome),
    /// The turn limit came first.
    Unfinished,
}

impl End {
    pub fn winners(self) -> Vec<usize> {
        if let End::Over(outcome) = self {
            outcome.winners().iter().collect()
        } else {
            Vec::new()
        }
    }

    /// The seat that won alone.
    pub fn winner(self) -> Option<usize> {
        if let End::Over(Outcome::Win(seat)) = self {
            Some(seat)
        } else {
            None
        }
    }

    /// An unfinished game is worth nothing to anyone.
    pub fn reward(self, seat: usize, players: usize) -> f64 {
        if let End::Over(outcome) = self {
            outcome.reward(seat, players)
        } else {
            0.0
        }
    }
}

pub struct Match<'e, E: Engine> {
    pub engine: &'e E,
    pub state: E::State,
    pub players: usize,
    /// The steps taken so far, and the turns that are over.
    pub steps: u32,
    pub turns: u32,
    pub steps_this_turn: u32,
    pub turn_limit: u32,
    /// `None` while the game goes on, which is when the next two hold.
    pub end: Option<End>,
    pub mover: usize,
    pub actions: Vec<E::Action>,
    /// What happened in the latest step, or in the setup, if the match was started aloud.
    pub events: Vec<Event>,
    collects_events: bool,
    chance: Rng,
    auditor: Rng,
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
        Self::begin(engine, players, [seed, number], turn_limit, false)
    }

    /// The same game, with its `events`.
    pub fn start_with_events(
        engine: &'e E,
        players: usize,
        seed: u64,
        number: u64,
        turn_limit: u32,
    ) -> Result<Self> {
        Self::begin(engine, players, [seed, number], turn_limit, true)
    }

    fn begin(
        engine: &'e E,
        players: usize,
        [seed, number]: [u64; 2],
        turn_limit: u32,
        collects_events: bool,
    ) -> Result<Self> {
        let mut chance = Rng::new(seed, number, Stream::Chance);
        let auditor = Rng::new(seed, number, Stream::Audit);
        let mut events = Vec::new();
        let state = match collects_events {
            true => engine.setup_with_events(players, &mut chance, &mut events)?,
            false => engine.setup(players, &mut chance)?,
        };
        let mut current = Match {
            engine,
            state,
            players,
            steps: 0,
            turns: 0,
            steps_this_turn: 0,
            turn_limit,
            end: None,
            mover: 0,
            actions: Vec::with_capacity(32),
            events,
            collects_events,
            chance,
            auditor,
        };
        current.look().map(|()| current)
    }

    /// Takes one of `actions`.
    #[inline]
    pub fn act(&mut self, index: usize) -> Result<()> {
        match self.collects_events {
            true => self.apply_with_events(index)?,
            false => self
                .engine
                .apply(&mut self.state, &self.actions[index], &mut self.chance)?,
        }
        self.steps += 1;
        self.steps_this_turn += 1;
        self.look()
    }

    fn apply_with_events(&mut self, index: usize) -> Result<()> {
        self.events.clear();
        if !self.is_pause() {
            let choices = self
                .actions
                .iter()
                .map(|action| self.engine.choice(&self.state, action, Viewer::Referee));
            self.events
                .extend(choices.map(|choice| Event::Offered { choice }));
        }
        self.engine.apply_with_events(
            &mut self.state,
            &self.actions[index],
            &mut self.chance,
            &mut self.events,
        )
    }

    #[inline]
    fn look(&mut self) -> Result<()> {
        self.actions.clear();
        let turns = self.engine.turns(&self.state).unwrap_or(self.steps);
        self.steps_this_turn *= u32::from(turns == self.turns);
        self.turns = turns.min(self.turn_limit);
        match self.engine.result(&self.state)? {
            // A step may run on into a turn that the limit does not allow.
            Some(outcome) if turns <= self.turn_limit => self.end = Some(End::Over(outcome)),
            _ if turns >= self.turn_limit => self.end = Some(End::Unfinished),
            _ if turns >= PATIENCE && self.nobody_can_win() => self.end = Some(End::Unfinished),
            _ if self.steps >= MOST_STEPS => return Err(endless()),
            _ => {
                self.mover = self.engine.turn(&self.state)?;
                self.engine.actions(&self.state, &mut self.actions)?;
            }
        }
        Ok(())
    }

    pub fn audit(&mut self) -> Result<()> {
        self.engine
            .audit(&self.state, &self.actions, &mut self.auditor)
    }

    /// Whether the next step only ends a turn that held no choice.
    #[inline]
    pub fn is_pause(&self) -> bool {
        matches!(&self.actions[..], [only] if self.engine.is_pause(only))
    }

    /// Whether the next step is taken without asking a person.
    pub fn is_automatic(&self) -> bool {
        matches!(&self.actions[..], [only] if self.engine.is_pause(only) || self.engine.is_automatic(only))
    }

    /// The seats that can no longer win.
    pub fn stranded(&self) -> impl Iterator<Item = usize> {
        (0..self.players).filter(|seat| self.engine.cannot_win(&self.state, *seat))
    }

    pub fn nobody_can_win(&self) -> bool {
        deadlock::nobody_can_win(self.engine, &self.state, self.players)
    }

    /// Whether the game can never end. To find that out for a table script, it plays on from a copy.
    pub fn is_deadlocked(&self) -> bool {
        let goes_on = !matches!(self.end, Some(End::Over(_)));
        self.nobody_can_win() || goes_on && deadlock::nothing_can_change(self.engine, &self.state)
    }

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
        view.scores.extend(
            self.engine
                .scores(&self.state)?
                .into_iter()
                .flatten()
                .take(self.players),
        );
        view.mover = self.end.is_none().then_some(self.mover);
        if viewer.sees_cards_of(self.mover) && !self.is_pause() {
            view.choices.extend(
                self.actions
                    .iter()
                    .map(|action| self.engine.choice(&self.state, action, viewer)),
            );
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
        Ok(Some(Diagram::of(&view, &places, wording)))
    }

    /// The latest `events`, as far as `viewer` may know them.
    pub fn narrate(&self, viewer: Viewer) -> Vec<Line> {
        let generic = || narration::narrate(&self.events, viewer, self.players, &self.places());
        self.engine
            .narrate(&self.events, viewer)
            .unwrap_or_else(generic)
    }

    pub fn seat(&self, seat: usize) -> Term {
        match self.engine.seat_name(seat) {
            name if name == format!("Player {}", seat + 1) => Term::Player(seat),
            name => Term::Name(name),
        }
    }

    /// How the game stands.
    pub fn ending(&self) -> Result<Line> {
        let turns = Term::Count(self.turns as usize, Phrase::Turns);
        let standing = match self.end {
            Some(End::Over(Outcome::Win(seat))) => Phrase::Wins.with([self.seat(seat), turns]),
            Some(End::Over(Outcome::SharedWin(all))) if all.len() == self.players => {
                Phrase::AllWin.with([turns])
            }
            Some(End::Over(Outcome::SharedWin(team))) => Phrase::TeamWins.with([
                Term::And(team.iter().map(|seat| self.seat(seat)).collect()),
                turns,
            ]),
            Some(End::Over(Outcome::Loss)) => Phrase::Lost.with([turns]),
            Some(End::Over(Outcome::Draw | Outcome::Tie(_))) => Phrase::Drawn.with([turns]),
            Some(End::Unfinished) if self.turns < self.turn_limit => Phrase::GivenUp.with([turns]),
            Some(End::Unfinished) => Phrase::AtLimit.with([turns]),
            None => Phrase::Left.with([turns]),
        };
        let always_has_scores = self.engine.game_type().always_has_scores;
        let are_kept = |scores: &Vec<f64>| !always_has_scores || scores.iter().any(|s| *s != 0.0);
        let Some(scores) = self.engine.scores(&self.state)?.filter(are_kept) else {
            return Ok(Phrase::Sentence.with([standing.into()]));
        };
        let phrase = if always_has_scores {
            Phrase::Bracketed
        } else {
            Phrase::Pair
        };
        let scored = |(seat, score)| phrase.with([self.seat(seat), Term::Number(score)]).into();
        let scores = Term::List(
            scores
                .into_iter()
                .take(self.players)
                .enumerate()
                .map(scored)
                .collect(),
        );
        Ok(Phrase::WithScores.with([standing.into(), scores]))
    }

    /// `ending`, in English.
    pub fn standing(&self) -> Result<String> {
        self.ending().map(|line| Wording::default().line(&line))
    }
}

#[cold]
fn endless() -> Findings {
    Finding::limit(format!("a game went on for {MOST_STEPS} turns"))
        .hint("lower `turn_limit` under [rules]")
        .into()
}
