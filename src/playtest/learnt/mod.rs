//! The `learnt` bot: a small policy network, trained by self-play, that sees only its seat's view.
//!
//! `position` and `choices` turn a view into hashed `features`, `network` maps those to a logit for
//! each choice, `self_play` computes actor-critic gradients, and `train` applies them. It all uses
//! only additions, multiplications, divisions and square roots in a fixed order, so a seed gives
//! the same bot on every machine.

mod attributes;
mod choices;
mod features;
mod network;
mod position;
mod self_play;
#[cfg(test)]
mod tests;
mod train;

use std::sync::Arc;

pub use train::{Training, train};

use crate::diag::Result;
use crate::game::Game;
use crate::rules::{Engine, Match, Rng, Ruleset, View, Viewable, Viewer};
use features::Features;
use network::{Network, sample, softmax};
use position::{Clock, Encoder};

/// Multiplies the logits in play. Training samples at a temperature of 1, to explore.
const INVERSE_TEMPERATURE: f32 = 4.0;

/// A trained network, with the encoder that feeds it.
pub struct Policy {
    encoder: Encoder,
    network: Arc<Network>,
    /// The cost of its training, as `Tally::work` counts.
    pub work: u64,
}

impl Policy {
    /// The same network, for the same game with other options or cards.
    pub fn adapted(&self, game: &Game, ruleset: &Ruleset) -> Result<Policy> {
        let encoder = encoder(game, ruleset, self.encoder.players)?;
        Ok(Policy {
            encoder,
            network: self.network.clone(),
            work: 0,
        })
    }
}

fn encoder(game: &Game, ruleset: &Ruleset, players: usize) -> Result<Encoder> {
    let places = ruleset.engine()?.places(players);
    Ok(Encoder::new(game, &ruleset.phrase_uses(), &places, players))
}

/// Buffers for the forward pass, reused from choice to choice.
#[derive(Default)]
pub struct Inference {
    view: View,
    features: Features,
    probabilities: Vec<f32>,
}

impl Inference {
    /// Samples an index into the match's actions. Also returns the work that it took.
    pub fn choose<E: Engine>(
        &mut self,
        policy: &Policy,
        current: &Match<E>,
        rng: &mut Rng,
    ) -> Result<(usize, u64)> {
        let Policy {
            encoder, network, ..
        } = policy;
        current.view(Viewer::Seat(current.mover), &mut self.view)?;
        self.features.clear();
        encoder.encode(
            &self.view,
            Clock::of(current),
            &network.scales,
            &mut self.features,
        );
        let hidden = network.hidden(self.features.group(0));
        self.probabilities.clear();
        self.probabilities
            .extend((1..self.features.groups()).map(|choice| {
                INVERSE_TEMPERATURE * network.output(self.features.group(choice), &hidden)
            }));
        softmax(&mut self.probabilities);
        Ok((sample(&self.probabilities, rng), self.features.work()))
    }
}
