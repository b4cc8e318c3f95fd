//! Reads a match, as its mover knows it, into groups of features.

use serde::{Deserialize, Serialize};

use super::afterstate::{Afterstate, MAX_TRIED, Surprises, Trial};
use super::choices::ChoiceEncoder;
use super::features::{Features, Key, ROWS_PER_TABLE};
use super::position::{Encoder, Observation};
use crate::diag::Result;
use crate::game::PieceId;
use crate::rules::{Engine, Match, Rng, View, Viewer};

/// What the warm-up games showed of how a game is best read.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Calibration {
    /// For each row of the network, the largest number that its feature held. Empty until then.
    #[serde(with = "super::cache::sparse")]
    pub scales: Vec<f32>,
    /// The verbs whose afterstates are read.
    pub tried_verbs: Vec<Key>,
}

/// Its buffers are reused from choice to choice.
#[derive(Default)]
pub struct Reader {
    view: View,
    holdings: Vec<(usize, PieceId)>,
    afterstates: Vec<Option<Afterstate>>,
    /// The steps that it has played to see afterstates.
    pub lookahead_steps: u64,
}

impl Reader {
    /// Adds a group for the position, and one for each of the actions at `offered`.
    pub fn read<E: Engine>(
        &mut self,
        encoder: &Encoder,
        calibration: &Calibration,
        current: &Match<E>,
        offered: &[usize],
        rng: &mut Rng,
        features: &mut Features,
    ) -> Result<()> {
        let Match { engine, state, .. } = current;
        let seat = current.mover;
        current.view(Viewer::Seat(seat), &mut self.view)?;
        self.holdings.clear();
        if encoder.has_own_piles {
            engine.holdings(state, seat, &mut self.holdings);
            self.holdings.sort_unstable();
        }
        self.try_choices(encoder, current, offered, rng, |verb| {
            calibration.tried_verbs.contains(&verb)
        })?;

        let observation = Observation {
            view: &self.view,
            seat,
            turns: current.turns,
            steps: if engine.is_secret(state) {
                0
            } else {
                current.steps_this_turn
            },
            value: engine.value(state, seat)?,
            holdings: &self.holdings,
        };
        let scales = &calibration.scales;
        features.add_group(0, scales, |group| encoder.position(&observation, group));
        let choices = ChoiceEncoder::new(encoder, &observation, &self.afterstates);
        for (index, afterstate) in offered.iter().zip(&self.afterstates) {
            features.add_group(ROWS_PER_TABLE, scales, |group| {
                choices.encode(&self.view.choices[*index], afterstate.as_ref(), group)
            });
        }
        Ok(())
    }

    /// Tries every verb, to learn which are worth it.
    pub fn survey<E: Engine>(
        &mut self,
        encoder: &Encoder,
        current: &Match<E>,
        offered: &[usize],
        rng: &mut Rng,
        surprises: &mut Surprises,
    ) -> Result<()> {
        current.view(Viewer::Seat(current.mover), &mut self.view)?;
        self.try_choices(encoder, current, offered, rng, |_| true)?;
        for (index, afterstate) in offered.iter().zip(&self.afterstates) {
            let choice = &self.view.choices[*index];
            let verb = Key::of(&choice.verb);
            if let Some(afterstate) = afterstate {
                let option = encoder.option(current.mover, choice);
                surprises.add(verb, verb.and(option), afterstate);
            }
        }
        Ok(())
    }

    fn try_choices<E: Engine>(
        &mut self,
        encoder: &Encoder,
        current: &Match<E>,
        offered: &[usize],
        rng: &mut Rng,
        is_tried: impl Fn(Key) -> bool,
    ) -> Result<()> {
        self.afterstates.clear();
        self.afterstates.resize_with(offered.len(), || None);
        // After a secret pick there is nothing to see but a guess at the others' picks.
        if offered.is_empty() || current.engine.is_secret(&current.state) {
            return Ok(());
        }
        let choices = &self.view.choices;
        let mut places: Vec<usize> = (0..offered.len())
            .filter(|place| is_tried(Key::of(&choices[offered[*place]].verb)))
            .collect();
        if places.is_empty() {
            return Ok(());
        }
        if places.len() > MAX_TRIED {
            rng.shuffle(&mut places);
            places.truncate(MAX_TRIED);
        }
        let mut trial = Trial::new(encoder, current, &self.view, rng)?;
        for place in places {
            let (afterstate, steps) = trial.after(encoder, offered[place])?;
            self.lookahead_steps += steps;
            self.afterstates[place] = Some(afterstate);
        }
        Ok(())
    }
}
