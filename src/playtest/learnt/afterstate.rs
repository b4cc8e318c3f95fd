//! Reads the position after a choice: what it does to the scores, the notes and the zones.
//!
//! Each choice is tried in a copy of one determinization, so nothing hidden is read. That takes as
//! long as several steps of play, so it is done only for the verbs whose results cannot be told
//! from the choice alone.

use std::collections::BTreeMap;

use super::features::Key;
use super::position::Encoder;
use crate::diag::Result;
use crate::rules::{Engine, Item, Match, Rng, View, Viewer};

/// At most so many choices of one step are tried.
pub const MAX_TRIED: usize = 32;
/// A choice is followed through at most so many steps of its turn that leave no choice.
const MAX_FORCED_STEPS: usize = 4;
/// A verb is worth trying if its choices surprise at least so often.
const MIN_SURPRISES: f32 = 0.15;

/// What one choice leads to.
#[derive(Default)]
pub struct Afterstate {
    /// The mover's reward, if the game ends.
    pub reward: Option<f32>,
    /// The change in the mover's `rules.value`, or else in its lead.
    pub gain: f32,
    pub keeps_turn: bool,
    /// Each total that changes, and by how much.
    pub changes: Vec<(Key, f32)>,
}

/// One determinization, in which choices are tried.
pub struct Trial<'e, E: Engine> {
    start: Match<'e, E>,
    standing: f64,
    totals: Vec<(Key, f32)>,
    view: View,
}

impl<'e, E: Engine> Trial<'e, E> {
    pub fn new(
        encoder: &Encoder,
        current: &Match<'e, E>,
        view: &View,
        rng: &mut Rng,
    ) -> Result<Self> {
        Ok(Trial {
            start: current.determinized(rng)?,
            standing: standing(current, current.mover, view)?,
            totals: totals(encoder, view, current.mover),
            view: View::default(),
        })
    }

    /// Also gives the steps that it took.
    pub fn after(&mut self, encoder: &Encoder, index: usize) -> Result<(Afterstate, u64)> {
        let seat = self.start.mover;
        let mut next = self.start.copy()?;
        next.act(index)?;
        let keeps_turn = |next: &Match<E>| {
            next.end.is_none() && next.turns == self.start.turns && next.mover == seat
        };
        for _ in 0..MAX_FORCED_STEPS {
            if !keeps_turn(&next) || next.actions.len() > 1 {
                break;
            }
            next.act(0)?;
        }
        self.view.clear();
        next.engine
            .view(&next.state, Viewer::Seat(seat), &mut self.view)?;
        self.view.scores = next.engine.scores(&next.state)?.unwrap_or_default();
        let mut changes = totals(encoder, &self.view, seat);
        changes.extend(self.totals.iter().map(|(key, total)| (*key, -total)));
        add_up(&mut changes);
        let afterstate = Afterstate {
            reward: next.end.map(|end| end.reward(seat, next.players) as f32),
            gain: (standing(&next, seat, &self.view)? - self.standing) as f32,
            keeps_turn: keeps_turn(&next),
            changes,
        };
        // A copy plays its turn again.
        let steps = 2 + self.start.steps_this_turn + next.steps - self.start.steps;
        Ok((afterstate, steps.into()))
    }
}

fn standing<E: Engine>(current: &Match<E>, seat: usize, view: &View) -> Result<f64> {
    if let Some(value) = current.engine.value(&current.state, seat)? {
        return Ok(value);
    }
    let own = view.scores.get(seat).copied().unwrap_or(0.0);
    let others = view.scores.iter().sum::<f64>() - own;
    // By half, so that what all gain together counts too.
    Ok(own - others / (2 * current.players.max(2) - 2) as f64)
}

/// Each score, each kind of zone's size and each note's sum, by its owner.
fn totals(encoder: &Encoder, view: &View, seat: usize) -> Vec<(Key, f32)> {
    let mut totals = Vec::new();
    for (other, score) in view.scores.iter().enumerate().take(encoder.players) {
        totals.push((encoder.identity(seat, &Item::Seat(other)), *score as f32));
    }
    for (zone, pieces) in view.zones().enumerate() {
        if !pieces.is_empty() {
            totals.push((encoder.zone(seat, zone), pieces.len() as f32));
        }
    }
    for note in &view.notes {
        let owner = match note.on {
            Item::Piece { zone, .. } | Item::Zone(zone) => encoder.zone(seat, zone),
            _ => encoder.identity(seat, &note.on),
        };
        let amount = match note.value {
            Item::Number(number) => number as f32,
            Item::Flag(true) => 1.0,
            _ => continue,
        };
        totals.push((owner.and(Key::of(&note.name)), amount));
    }
    add_up(&mut totals);
    totals
}

/// Leaves one entry for each key, in their order, and none that is zero.
fn add_up(amounts: &mut Vec<(Key, f32)>) {
    amounts.sort_by_key(|(key, _)| *key);
    amounts.dedup_by(|later, first| {
        let is_same = later.0 == first.0;
        if is_same {
            first.1 += later.1;
        }
        is_same
    });
    amounts.retain(|(_, amount)| *amount != 0.0);
}

/// Finds the verbs whose choices do not always gain the same.
#[derive(Default)]
pub struct Surprises {
    /// By a choice's key: the gain and reward that it last had.
    latest: BTreeMap<Key, (f32, Option<f32>)>,
    /// By verb: the choices that had been tried before, and those that then came out otherwise.
    counts: BTreeMap<Key, [u32; 2]>,
}

impl Surprises {
    pub fn add(&mut self, verb: Key, choice: Key, afterstate: &Afterstate) {
        let result = (afterstate.gain, afterstate.reward);
        if let Some(earlier) = self.latest.insert(choice, result) {
            let [repeats, surprises] = self.counts.entry(verb).or_default();
            *repeats += 1;
            *surprises += u32::from(earlier != result);
        }
    }

    pub fn verbs(&self) -> Vec<Key> {
        let counts = self.counts.iter();
        counts
            .filter(|(_, [repeats, surprises])| {
                *surprises as f32 >= MIN_SURPRISES * *repeats as f32
            })
            .map(|(verb, _)| *verb)
            .collect()
    }
}
