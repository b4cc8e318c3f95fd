//! Random games before training, which show how a game is best read.

use super::afterstate::Surprises;
use super::features::{Key, ROWS_PER_TABLE};
use super::network::Network;
use super::position::Encoder;
use super::reader::Calibration;
use super::self_play::{Seat, SelfPlay, Table};
use super::shaping::Shaping;
use crate::diag::Result;

/// Each stage ends at so many games, or at this much work once each table has had a game.
const MAX_GAMES: usize = 64;
const SURVEY_WORK: u64 = 500_000;
const MEASURING_WORK: u64 = 1_500_000;

pub struct WarmUp<'p, 'a> {
    pub play: &'p mut SelfPlay<'a>,
    pub encoders: &'p [Encoder],
    pub shapings: &'p mut [Shaping],
}

impl WarmUp<'_, '_> {
    /// The verbs whose afterstates tell something that the choice alone does not.
    pub fn surprising_verbs(&mut self) -> Result<Vec<Key>> {
        self.play.surprises = Some(Surprises::default());
        self.play_games(&Calibration::default(), SURVEY_WORK, |_| {})?;
        Ok(self.play.surprises.take().unwrap_or_default().verbs())
    }

    /// Finds the scale of each number that `calibration` has none for, and gives the mean number of
    /// a position's features. `None` if there was nothing to decide.
    pub fn measure(&mut self, calibration: &mut Calibration) -> Result<Option<f32>> {
        let known = std::mem::take(&mut calibration.scales);
        let mut scales = vec![0.0_f32; 2 * ROWS_PER_TABLE];
        let mut decisions = 0;
        let mut features = 0;
        self.play_games(calibration, MEASURING_WORK, |play| {
            let episode = &play.episode;
            for (row, weight) in &episode.features.all {
                scales[*row as usize] = scales[*row as usize].max(weight.abs());
            }
            for decision in &episode.decisions {
                decisions += 1;
                features += episode.features.group(decision.group).len();
            }
        })?;
        for (scale, known) in scales.iter_mut().zip(known) {
            if known > 0.0 {
                *scale = known;
            }
        }
        calibration.scales = scales;
        Ok((decisions > 0).then(|| features as f32 / decisions as f32))
    }

    fn play_games(
        &mut self,
        calibration: &Calibration,
        work: u64,
        mut after_each: impl FnMut(&SelfPlay),
    ) -> Result<()> {
        let blank = Network::new(1.0);
        let until = self.play.work + work;
        for game in 0..MAX_GAMES.max(self.encoders.len()) {
            if game >= self.encoders.len() && self.play.work >= until {
                break;
            }
            let at = game % self.encoders.len();
            let encoder = &self.encoders[at];
            let table = Table {
                encoder,
                calibration,
                network: &blank,
                seats: &vec![Seat::Learner; encoder.players],
            };
            self.play.play(&table, &mut self.shapings[at])?;
            after_each(self.play);
        }
        Ok(())
    }
}
