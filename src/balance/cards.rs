//! The experiment that measures cards. In each round some games are played by the bots alone, and
//! some with a few choices made at random, so that chance decides who takes a card.

use std::collections::BTreeMap;

use super::draws::DrawTracker;
use super::effect::{Effect, Sums, Way, effects};
use super::observer::{Observations, Observer, Treatment};
use crate::diag::Result;
use crate::playtest::experiment::Experiment;
use crate::playtest::{RowId, Series, Tally, Watch};
use crate::rules::Viewable;

/// At most one in so many choices is made at random, unless a game has fewer. More would be another
/// game.
const MAX_STRIDE: usize = 12;
/// The games with random choices are numbered from here, so the rest are those that `simulate`
/// plays.
const FIRST_OVERRULED: u64 = 1 << 60;
/// After this many games, a side's advantage is believed by half.
const DOUBTED_GAMES: f64 = 8.0;

pub struct CardExperiment<'a> {
    series: Series<'a>,
    observers: Vec<Observer>,
    pub seen: Observations,
    /// The games that the bots played alone.
    pub plain: Tally,
    /// The number of games with random choices.
    overruled: u64,
    work: u64,
}

impl<'a> CardExperiment<'a> {
    pub fn new(series: Series<'a>) -> Result<CardExperiment<'a>> {
        let players = series.agents.len();
        let places = series.ruleset.engine()?.places(players);
        let observers = vec![
            Observer::new(DrawTracker::new(series.game, places.clone()), places);
            rayon::current_num_threads()
        ];
        Ok(CardExperiment {
            series,
            observers,
            seen: Observations::default(),
            plain: Tally::new(players),
            overruled: 0,
            work: 0,
        })
    }

    /// The share of games in which a row was offered, and of those in which it was chosen.
    pub fn uses(&self, row: RowId) -> [f64; 2] {
        let [offered, chosen] = self.seen.uses.get(&row).copied().unwrap_or_default();
        [
            offered as f64 / self.plain.games.max(1) as f64,
            chosen as f64 / offered.max(1) as f64,
        ]
    }

    /// The measured cards, with intervals that hold at each of `looks` looks.
    pub fn effects(&self, looks: usize) -> BTreeMap<RowId, Effect> {
        // In a draft a hand is only lent, so to choose one of its cards is to take it.
        let is_drafted = |row: RowId| {
            self.seen
                .next_offers
                .get(&row.0)
                .is_some_and(|[kept, passed]| passed > kept)
        };
        let mut all = BTreeMap::<_, Sums>::new();
        for ((row, way), sums) in &self.seen.sums {
            let way = match way {
                Way::Played(verb) if is_drafted(*row) => Way::Taken(verb.clone()),
                _ => way.clone(),
            };
            all.entry((*row, way)).or_default().merge(sums);
        }
        effects(&all, looks, |row| self.uses(row)[1])
    }

    fn observe(
        &mut self,
        first: u64,
        games: u64,
        treatment: Treatment,
        watch: Watch,
    ) -> Result<Tally> {
        for observer in self.observers.iter_mut() {
            observer.treatment = treatment.clone();
        }
        let tally =
            self.series
                .play_with_listeners(first..first + games, watch, &mut self.observers)?;
        self.work += tally.work;
        for observer in &mut self.observers {
            self.work += std::mem::take(&mut observer.work);
            observer.drain_into(&mut self.seen);
        }
        Ok(tally)
    }
}

impl Experiment for CardExperiment<'_> {
    fn games(&self) -> u64 {
        self.plain.games + self.overruled
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn play_round(&mut self, games: u64, watch: Watch) -> Result<()> {
        let stride =
            (self.seen.card_choices.div_ceil(self.plain.games.max(1)) as usize).min(MAX_STRIDE);
        // In a short game one random choice matters so much that the deals are measured without
        // any.
        let overruled = match stride {
            0 => 0,
            MAX_STRIDE => games * 3 / 4,
            _ => games / 2,
        };
        let plain = &self.plain;
        let players = self.plain.players() as f64;
        // One imaginary draw makes the shares even before any game is played.
        let usual = |wins: &u64| {
            (*wins as f64 + (plain.draws + 1) as f64 / players) / (plain.games + 1) as f64
        };
        let side_shares = plain.sides.iter().map(|side| side.share().value);
        let mean_share = side_shares.clone().sum::<f64>() / plain.sides.len().max(1) as f64;
        // The first few games tell little of the sides.
        let trust = plain.games as f64 / (plain.games as f64 + DOUBTED_GAMES);
        let treatment = Treatment {
            sides: self.series.game.sides.clone(),
            side_bonuses: side_shares
                .map(|share| trust * (share - mean_share))
                .collect(),
            seed: self.series.seed,
            stride: None,
            counts_draws: true,
            usual: plain.wins.iter().map(usual).collect(),
        };

        let tally = self.observe(
            self.plain.games,
            games - overruled,
            treatment.clone(),
            watch,
        )?;
        self.plain.merge(tally);
        let treatment = Treatment {
            stride: Some(stride),
            counts_draws: stride == MAX_STRIDE,
            ..treatment
        };
        let first = FIRST_OVERRULED + self.overruled;
        self.overruled += self
            .observe(first, overruled, treatment, watch.unrecorded())?
            .games;
        Ok(())
    }
}
