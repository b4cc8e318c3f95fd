//! Plays the games of training, and keeps the learner's decisions.

use super::actor_critic::{Decision, Episode};
use super::afterstate::Surprises;
use super::network::{Network, sample};
use super::position::Encoder;
use super::reader::{Calibration, Reader};
use super::shaping::Shaping;
use crate::diag::{Findings, Result};
use crate::game::Game;
use crate::playtest::agent::{breaks_circle, pick_best};
use crate::playtest::greedy::OnePly;
use crate::playtest::record::Record;
use crate::rules::{AnyEngine, Match, Playable, Rng, Searchable, Stream};

/// A game is truncated at either of these, which bounds its memory.
const MAX_FEATURES: usize = 2_000_000;
const MAX_STEPS: u32 = 20_000;
/// In a survey, so many choices are tried at one step in so many.
const SURVEYED_CHOICES: usize = 6;
const SURVEY_PERIOD: usize = 4;

/// Who takes a seat in one game of training.
#[derive(Clone, Copy, PartialEq)]
pub enum Seat {
    Learner,
    /// The learner at this inverse temperature, as it would play in earnest.
    Sharpened(f32),
    Random,
    Greedy,
    /// One of the script's.
    Strategy(usize),
    /// The same, whose choices are kept as examples.
    Teacher(usize),
}

/// An engine, and the trajectory of its latest game.
pub struct SelfPlay<'a> {
    game: &'a Game,
    engine: &'a AnyEngine<'a>,
    seed: u64,
    reader: Reader,
    one_ply: OnePly<AnyEngine<'a>>,
    pub episode: Episode,
    probabilities: Vec<f32>,
    /// Each action with its seat, for the witness if a script fails.
    history: Vec<(usize, <AnyEngine<'a> as Playable>::Action)>,
    offered: Vec<usize>,
    /// While this is there, every choice is tried, to fill it.
    pub surprises: Option<Surprises>,
    pub games: u64,
    pub work: u64,
}

/// What one game of training is played with.
pub struct Table<'a> {
    pub encoder: &'a Encoder,
    pub calibration: &'a Calibration,
    pub network: &'a Network,
    pub seats: &'a [Seat],
}

impl<'a> SelfPlay<'a> {
    pub fn new(game: &'a Game, engine: &'a AnyEngine<'a>, seed: u64) -> Self {
        SelfPlay {
            game,
            engine,
            seed,
            reader: Reader::default(),
            one_ply: OnePly::new(),
            episode: Episode::default(),
            probabilities: Vec::new(),
            history: Vec::new(),
            offered: Vec::new(),
            surprises: None,
            games: 0,
            work: 0,
        }
    }

    /// Plays the next game, into `episode`.
    pub fn play(&mut self, table: &Table, shaping: &mut Shaping) -> Result<()> {
        let number = self.games;
        self.games += 1;
        self.try_play(table, shaping, number)
            .map_err(|faults| self.with_witness(faults, table.seats.len(), number))
    }

    fn try_play(&mut self, table: &Table, shaping: &mut Shaping, number: u64) -> Result<()> {
        let engine = self.engine;
        let players = table.seats.len();
        let work_before = engine.work();
        let mut rng = Rng::new(self.seed, number, Stream::Bots);
        self.episode.features.clear();
        self.episode.decisions.clear();
        self.history.clear();
        self.reader.lookahead_steps = 0;
        self.one_ply.steps = 0;
        let turn_limit = self.game.rules.turn_limit;
        let mut current = Match::start(engine, players, self.seed, number, turn_limit)?;
        while current.end.is_none()
            && current.steps < MAX_STEPS
            && self.episode.features.all.len() < MAX_FEATURES
        {
            let index = self.choose(table, shaping, &current, &mut rng)?;
            if !current.is_pause() {
                self.history
                    .push((current.mover, current.actions[index].clone()));
            }
            current.act(index)?;
        }
        let reward = |seat| current.end.map_or(0.0, |end| end.reward(seat, players));
        let rewards: Vec<f32> = (0..players).map(|seat| reward(seat) as f32).collect();
        let standings = engine.standings(&current.state)?.unwrap_or_default();
        self.episode.margins = shaping.add_game(&rewards, &standings);
        self.episode.rewards = rewards;

        let steps = u64::from(current.steps) + self.reader.lookahead_steps + self.one_ply.steps;
        let script_work = engine.work().saturating_sub(work_before);
        self.work += self.episode.features.work() + engine.game_type().work(steps + 1, script_work);
        Ok(())
    }

    fn choose(
        &mut self,
        table: &Table,
        shaping: &Shaping,
        current: &Match<AnyEngine<'a>>,
        rng: &mut Rng,
    ) -> Result<usize> {
        let count = current.actions.len();
        let seat = table.seats[current.mover];
        if count == 1 || seat == Seat::Random || breaks_circle(current, rng) {
            return Ok(rng.below(count));
        }
        self.offered.clear();
        self.offered.extend(0..count);
        if let Some(surprises) = &mut self.surprises {
            rng.shuffle(&mut self.offered);
            if rng.below(SURVEY_PERIOD) == 0 {
                let some = &self.offered[..count.min(SURVEYED_CHOICES)];
                self.reader
                    .survey(table.encoder, current, some, rng, surprises)?;
            }
            return Ok(self.offered[0]);
        }
        match seat {
            Seat::Strategy(strategy) | Seat::Teacher(strategy) => {
                let rate = |action: &_| self.engine.rate_by(strategy, &current.state, action);
                let chosen = pick_best(&current.actions, rate, &mut Vec::new(), rng)?;
                if seat == Seat::Teacher(strategy) {
                    self.decide(table, shaping, current, 1.0, rng)?;
                    if let Some(decision) = self.episode.decisions.last_mut() {
                        decision.chosen = chosen;
                        decision.probability = 1.0;
                        decision.is_example = true;
                    }
                }
                Ok(chosen)
            }
            Seat::Greedy => {
                let attributes = Some(&table.encoder.attributes);
                self.one_ply.choose(current, &self.offered, attributes, rng)
            }
            Seat::Sharpened(sharpness) => self.decide(table, shaping, current, sharpness, rng),
            Seat::Learner | Seat::Random => self.decide(table, shaping, current, 1.0, rng),
        }
    }

    /// Samples an action from the policy, and keeps the decision.
    fn decide(
        &mut self,
        table: &Table,
        shaping: &Shaping,
        current: &Match<AnyEngine<'a>>,
        inverse_temperature: f32,
        rng: &mut Rng,
    ) -> Result<usize> {
        let network = table.network;
        let group = self.episode.features.groups();
        let features = &mut self.episode.features;
        self.reader.read(
            table.encoder,
            table.calibration,
            current,
            &self.offered,
            rng,
            features,
        )?;
        let choices = group + 1..features.groups();
        network.policy(
            features,
            group,
            choices.len(),
            inverse_temperature,
            &mut self.probabilities,
        );
        let chosen = sample(&self.probabilities, rng);
        let standings = self.engine.standings(&current.state)?.unwrap_or_default();
        self.episode.decisions.push(Decision {
            seat: current.mover,
            group,
            choices: choices.len(),
            chosen,
            probability: self.probabilities[chosen],
            margin: shaping.margin(current.mover, &standings),
            is_example: false,
        });
        Ok(chosen)
    }

    /// Attaches the record of the game so far to each fault, so that it can be replayed.
    fn with_witness(&self, faults: Findings, players: usize, number: u64) -> Findings {
        let (seats, actions) = self
            .history
            .iter()
            .map(|(seat, action)| (*seat, self.engine.name(action)))
            .unzip();
        let heading = Record::heading(self.game, vec!["learnt".into(); players], self.seed);
        let witness = Record {
            number,
            seats,
            actions,
            fails: true,
            ..heading
        }
        .to_json();
        faults
            .into_iter()
            .map(|finding| finding.witness(witness.clone()))
            .collect()
    }
}
