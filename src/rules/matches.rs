//! One game in progress.

use super::{Engine, Outcome, Rng, Stream};
use crate::diag::{Finding, Findings, Result, counted};

/// Under a higher turn limit, a deadlocked game is given up here: it could only run on to that limit.
const PATIENCE: u32 = 10_000;
/// A game's actions are kept until its end, so its length needs a bound.
const MOST_TURNS: u32 = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Over(Outcome),
    /// The turn limit came first.
    Unfinished,
}

impl End {
    pub fn winner(self) -> Option<usize> {
        if let End::Over(Outcome::Win(seat)) = self { Some(seat) } else { None }
    }
}

pub struct Match<'e, E: Engine> {
    pub engine: &'e E,
    pub state: E::State,
    pub players: usize,
    /// The turns taken so far.
    pub turns: u32,
    pub turn_limit: u32,
    /// `None` while the game goes on, which is when the next two hold.
    pub end: Option<End>,
    pub mover: usize,
    pub actions: Vec<E::Action>,
    chance: Rng,
    auditor: Rng,
}

impl<'e, E: Engine> Match<'e, E> {
    /// Game `number` of those that `seed` deals.
    pub fn start(engine: &'e E, players: usize, seed: u64, number: u64, turn_limit: u32) -> Result<Self> {
        let (mut chance, auditor) = (Rng::new(seed, number, Stream::Chance), Rng::new(seed, number, Stream::Audit));
        let (state, actions) = (engine.setup(players, &mut chance)?, Vec::with_capacity(32));
        let mut current =
            Match { engine, state, players, turns: 0, turn_limit, end: None, mover: 0, actions, chance, auditor };
        current.look().map(|()| current)
    }

    /// Takes one of `actions`.
    #[inline]
    pub fn act(&mut self, index: usize) -> Result<()> {
        self.engine.apply(&mut self.state, &self.actions[index], &mut self.chance)?;
        self.turns += 1;
        self.look()
    }

    #[inline]
    fn look(&mut self) -> Result<()> {
        self.actions.clear();
        match self.engine.result(&self.state)? {
            Some(outcome) => self.end = Some(End::Over(outcome)),
            None if self.turns >= self.turn_limit => self.end = Some(End::Unfinished),
            None if self.turns >= PATIENCE && self.is_deadlocked() => self.end = Some(End::Unfinished),
            None if self.turns >= MOST_TURNS => return Err(endless()),
            None => {
                self.mover = self.engine.turn(&self.state)?;
                self.engine.actions(&self.state, &mut self.actions)?;
            }
        }
        Ok(())
    }

    pub fn audit(&mut self) -> Result<()> {
        self.engine.audit(&self.state, &self.actions, &mut self.auditor)
    }

    pub fn stranded(&self) -> impl Iterator<Item = usize> {
        (0..self.players).filter(|seat| E::STRANDS && self.engine.stranded(&self.state, *seat))
    }

    pub fn is_deadlocked(&self) -> bool {
        is_deadlocked(self.engine, &self.state, self.players)
    }

    pub fn names(&self) -> Vec<String> {
        self.actions.iter().map(|action| self.engine.name(action)).collect()
    }

    /// How the game stands, as a sentence.
    pub fn standing(&self) -> Result<String> {
        let turns = counted(self.turns as usize, "turn");
        let scores = self.engine.scores(&self.state)?.map(|scores| {
            let scored = |(seat, score)| format!("{} {score}", self.engine.seat_name(seat));
            format!(
                ": {}",
                scores.into_iter().take(self.players).enumerate().map(scored).collect::<Vec<_>>().join(", ")
            )
        });
        let standing = match self.end {
            Some(End::Over(Outcome::Win(seat))) => format!("{} wins after {turns}", self.engine.seat_name(seat)),
            Some(End::Over(Outcome::Draw)) => format!("A draw after {turns}"),
            Some(End::Unfinished) if self.turns < self.turn_limit => format!("Given up as deadlocked after {turns}"),
            Some(End::Unfinished) => format!("Unfinished at the limit of {turns}"),
            None => format!("Left unfinished after {turns}"),
        };
        Ok(format!("{standing}{}.", scores.unwrap_or_default()))
    }
}

#[cold]
fn endless() -> Findings {
    Finding::limit(format!("a game went on for {MOST_TURNS} turns")).hint("lower `turn_limit` under [rules]").into()
}

pub fn is_deadlocked<E: Engine>(engine: &E, state: &E::State, players: usize) -> bool {
    E::STRANDS && (0..players).all(|seat| engine.stranded(state, seat))
}
