//! The plain experiment, in which bots play undisturbed, and the judged result of any experiment.

use super::Experiment;
use crate::diag::Result;
use crate::game::Playtest;
use crate::playtest::{Bot, Census, Concern, Coverage, Series, Tally, Watch, judge, player_counts};

/// The games of a series from number 0 on.
pub struct Sample<'a> {
    pub series: Series<'a>,
    pub tally: Tally,
    /// One for each thread, or none if the pieces are not followed.
    censuses: Vec<Census>,
}

impl<'a> Sample<'a> {
    /// It takes a census if one is wanted, and the engine logs every piece.
    pub fn new(series: Series<'a>, wants_census: bool) -> Result<Sample<'a>> {
        let censuses = if wants_census && series.ruleset.game_type().logs_every_piece {
            series.censuses()?
        } else {
            Vec::new()
        };
        Ok(Sample {
            series,
            tally: Tally::new(series.agents.len()),
            censuses,
        })
    }

    pub fn into_census(self) -> Option<Census> {
        Census::merged(self.censuses)
    }
}

impl Experiment for Sample<'_> {
    fn games(&self) -> u64 {
        self.tally.games
    }

    fn work(&self) -> u64 {
        self.tally.work
    }

    fn play_round(&mut self, games: u64, watch: Watch) -> Result<()> {
        let numbers = self.tally.games..self.tally.games + games;
        let tally = if self.censuses.is_empty() {
            self.series.play(numbers, watch)?
        } else {
            self.series
                .play_with_listeners(numbers, watch, &mut self.censuses)?
        };
        self.tally.merge(tally);
        Ok(())
    }
}

/// The games of one lineup under one setting, judged by `[playtest]`.
pub struct Run {
    pub bots: Vec<Bot>,
    /// The seats' names.
    pub seats: Vec<String>,
    pub tally: Tally,
    pub targets: Playtest,
    /// Every figure that misses its target, if only by noise.
    pub concerns: Vec<Concern>,
    /// Of all games so far under this setting, with any lineup.
    pub coverage: Coverage,
}

impl Run {
    /// Judges `tally` with intervals of `z` standard deviations.
    pub fn new(series: Series, tally: &Tally, z: f64) -> Result<Run> {
        let bots = series.bots();
        let seats = series.seat_names()?;
        let targets = series.game.playtest.clone();
        Ok(Run {
            concerns: judge(tally, &bots, &seats, &targets, z),
            coverage: Coverage::of(series.game, series.ruleset),
            bots,
            seats,
            tally: tally.clone(),
            targets,
        })
    }

    /// The number of players in words, such as "3 players".
    pub fn player_count(&self) -> String {
        player_counts(&[self.bots.len()])
    }

    /// The distances by which it misses its targets, added up.
    pub fn total_miss(&self) -> f64 {
        self.concerns
            .iter()
            .fold(0.0, |sum, concern| sum + concern.distance)
    }
}
