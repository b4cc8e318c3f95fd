//! The `learnt` bot: a small network, trained by self-play, that rates choices from its seat's view alone.
//!
//! It uses only additions, multiplications, divisions and square roots in a fixed order, so a seed gives the same bot
//! on every machine.

mod choices;
mod features;
mod network;
mod position;
mod self_play;
mod train;
mod traits;

use std::sync::Arc;

pub use train::{Training, train};

use crate::diag::Result;
use crate::game::Game;
use crate::rules::{Engine, Match, Rng, Ruleset, View, Viewable, Viewer};
use features::Features;
use network::{Network, draw, softmax};
use position::{Encoder, time_of};

/// In training it tries the lesser choices too. At the table its odds are raised to this power.
const SHARPNESS: f32 = 4.0;

pub struct Policy {
    encoder: Encoder,
    network: Arc<Network>,
    /// What training it took, as `Tally::work` counts.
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
    Ok(Encoder::new(game, &places, players))
}

/// The memory that one choice is weighed in.
#[derive(Default)]
pub struct Weighing {
    view: View,
    features: Features,
    odds: Vec<f32>,
}

impl Weighing {
    /// An index into the match's actions, and the work that it took.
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
            time_of(current),
            &network.scales,
            &mut self.features,
        );
        let hidden = network.hidden(self.features.group(0));
        self.odds.clear();
        self.odds.extend(
            (1..self.features.groups())
                .map(|choice| SHARPNESS * network.rate(self.features.group(choice), &hidden)),
        );
        softmax(&mut self.odds);
        Ok((draw(&self.odds, rng), self.features.work()))
    }
}
