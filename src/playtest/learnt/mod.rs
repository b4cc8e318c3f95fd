//! The `learnt` bot: small policy networks, trained by self-play, that see only their seat's view.
//!
//! `reader` turns a view into hashed `features`, `network` maps those to a logit for each choice,
//! `self_play` and `actor_critic` give gradients, and `train` applies them. It all uses only
//! additions, multiplications, divisions and square roots in a fixed order, so a seed gives the
//! same bot on every machine.
//!
//! The bot has several *members*, which are trained apart. Each game is played by one of them, so
//! that a habit of one shows as a spread between them, and not as a fact about the game.

mod actor_critic;
mod afterstate;
mod attributes;
mod cache;
mod choices;
mod features;
mod network;
mod position;
mod reader;
mod self_play;
mod shaping;
#[cfg(test)]
mod tests;
mod train;
mod values;
mod warm_up;

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use attributes::{AttributeTable, MAX_NUMBERS};
pub use train::Limits;

use crate::diag::Result;
use crate::game::Game;
use crate::playtest::runner::Watch;
use crate::rules::{Engine, Match, Rng, Ruleset, Stream, Viewable};
use features::Features;
use network::{Network, Row, sample, value_features};
use position::Encoder;
use reader::{Calibration, Reader};
use shaping::Shaping;

pub const MEMBERS: usize = 2;
/// "learnt" in ASCII. Mixed into the seed, it keeps the training deals apart from the measured
/// ones.
const SEED_SALT: u64 = 0x6c65_6172_6e74;
/// In play, an action that is less likely than this share of the likeliest is never taken.
const MIN_RELATIVE_PROBABILITY: f32 = 0.03;

/// The member that plays game `number`. It must not keep step with the sides, which go round.
pub fn member_of(number: u64) -> usize {
    Rng::new(SEED_SALT, number, Stream::Bots).below(MEMBERS)
}

/// One trained network.
#[derive(Serialize, Deserialize)]
pub struct Member {
    calibration: Calibration,
    network: Network,
    /// Multiplies the logits in play. Training samples at a temperature of 1, to explore.
    inverse_temperature: f32,
    /// For each number of players that it was trained for.
    shapings: Vec<(usize, Shaping)>,
    /// The cost of its training, as `Tally::work` counts.
    pub work: u64,
}

/// Members that serve for each of `counts` players, each trained within `limits`. They come from the
/// cache if they can. If `watch` stops the training, they are returned as they are.
pub fn members(
    game: &Game,
    counts: &[usize],
    seed: u64,
    limits: Limits,
    watch: Watch,
) -> Result<Arc<[Member]>> {
    // A game notes what has been read of it, which must not depend on whether training was spared.
    let game = &game.changed(|_| {})?;
    let ruleset = &Ruleset::load(game)?;
    let entry = cache::Entry::of(game, counts, seed, limits);
    if let Some(members) = entry.as_ref().and_then(cache::Entry::load) {
        return Ok(members.into());
    }
    let encoders = counts
        .iter()
        .map(|players| encoder(game, ruleset, *players))
        .collect::<Result<Vec<_>>>()?;
    let thousandths: [AtomicU32; MEMBERS] = Default::default();
    let train = |member: usize| {
        let report = |progress: f32| {
            thousandths[member].store((1000.0 * progress) as u32, Relaxed);
            let sum: u32 = thousandths.iter().map(|done| done.load(Relaxed)).sum();
            if let Some(report) = watch.training {
                report(sum as f32 / (1000 * MEMBERS) as f32);
            }
        };
        let watch = Watch {
            training: Some(&report),
            ..watch
        };
        let seed = Rng::new(seed ^ SEED_SALT, member as u64, Stream::Bots).next_u64();
        train::train(game, ruleset, &encoders, seed, limits, watch)
    };
    let trained: Vec<_> = (0..MEMBERS)
        .into_par_iter()
        .with_max_len(1)
        .map(train)
        .collect();
    if let Some(report) = watch.training {
        report(1.0);
    }
    let members = trained.into_iter().collect::<Result<Vec<_>>>()?;
    if let Some(entry) = entry.filter(|_| !watch.is_stopped()) {
        entry.store(&members);
    }
    Ok(members.into())
}

/// Trained members, with the encoder that feeds them at one table.
pub struct Policy {
    encoder: Encoder,
    members: Arc<[Member]>,
}

impl Policy {
    /// `game` may have other options or cards than the one that they were trained on.
    pub fn new(
        game: &Game,
        ruleset: &Ruleset,
        players: usize,
        members: Arc<[Member]>,
    ) -> Result<Policy> {
        let encoder = encoder(game, ruleset, players)?;
        Ok(Policy { encoder, members })
    }

    pub fn adapted(&self, game: &Game, ruleset: &Ruleset) -> Result<Policy> {
        Policy::new(game, ruleset, self.encoder.players, self.members.clone())
    }
}

fn encoder(game: &Game, ruleset: &Ruleset, players: usize) -> Result<Encoder> {
    let places = ruleset.engine()?.places(players);
    Ok(Encoder::new(game, &ruleset.phrase_uses(), &places, players))
}

/// Buffers for the forward pass, reused from choice to choice.
#[derive(Default)]
pub struct Inference {
    reader: Reader,
    features: Features,
    /// Of the latest pass, one for each action that was offered.
    pub probabilities: Vec<f32>,
    /// What the passes have cost, as `Tally::work` counts, but for the script's own work.
    pub work: u64,
}

/// One member of a policy.
#[derive(Clone, Copy)]
pub struct Player<'a> {
    pub policy: &'a Policy,
    pub member: usize,
}

impl Inference {
    /// Samples one of `offered`, which are indexes into the match's actions.
    pub fn choose<E: Engine>(
        &mut self,
        player: Player,
        current: &Match<E>,
        offered: &[usize],
        rng: &mut Rng,
    ) -> Result<usize> {
        let sharpness = player.policy.members[player.member].inverse_temperature;
        self.forward(player, current, offered, sharpness, rng)?;
        let least = MIN_RELATIVE_PROBABILITY * self.probabilities.iter().fold(0.0, |a, b| b.max(a));
        for probability in &mut self.probabilities {
            if *probability < least {
                *probability = 0.0;
            }
        }
        Ok(offered[sample(&self.probabilities, rng)])
    }

    /// Fills `probabilities`, and gives the hidden layer.
    pub fn forward<E: Engine>(
        &mut self,
        Player { policy, member }: Player,
        current: &Match<E>,
        offered: &[usize],
        inverse_temperature: f32,
        rng: &mut Rng,
    ) -> Result<Row> {
        let Member {
            calibration,
            network,
            ..
        } = &policy.members[member];
        let features = &mut self.features;
        features.clear();
        self.reader.read(
            &policy.encoder,
            calibration,
            current,
            offered,
            rng,
            features,
        )?;
        let steps = std::mem::take(&mut self.reader.lookahead_steps);
        self.work += features.work() + current.engine.game_type().work(steps, 0);
        let probabilities = &mut self.probabilities;
        Ok(network.policy(
            features,
            0,
            offered.len(),
            inverse_temperature,
            probabilities,
        ))
    }

    /// What the critic expects `seat` to get from a game that is over, or in which it is to move.
    pub fn worth<E: Engine>(
        &mut self,
        player: Player,
        current: &Match<E>,
        seat: usize,
        rng: &mut Rng,
    ) -> Result<f32> {
        let member = &player.policy.members[player.member];
        let mut shapings = member.shapings.iter();
        let own = shapings.find(|(players, _)| *players == current.players);
        let (_, shaping) = own.unwrap_or(&member.shapings[0]);
        let standings = current.engine.standings(&current.state)?;
        let margin = shaping.margin(seat, &standings.unwrap_or_default());
        if let Some(end) = current.end {
            return Ok(shaping.final_return(end.reward(seat, current.players) as f32, margin));
        }
        let hidden = self.forward(player, current, &[], 1.0, rng)?;
        Ok(member.network.output(&value_features(), &hidden) + shaping.potential(margin))
    }
}
