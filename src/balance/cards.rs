//! The experiment that measures cards. In each round some games are played by the bots alone, and
//! some with a few choices made at random, so that chance decides who takes a card.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::alternatives::Prices;
use super::draws::DrawTracker;
use super::effect::{Effect, Subject, Way, alike_twins, effects};
use super::observer::{Observations, Observer, Setting, Treatment};
use super::twins::twins;
use crate::diag::Result;
use crate::game::{ComponentKind, Game};
use crate::playtest::experiment::Experiment;
use crate::playtest::{Agent, RowId, Series, Tally, Watch};
use crate::rules::Viewable;

/// At most one in so many choices is made at random, unless a game has fewer. More would be another
/// game.
const MAX_STRIDE: usize = 12;
/// The games with random choices are numbered from here, so the rest are those that `simulate`
/// plays.
const FIRST_OVERRULED: u64 = 1 << 60;
const FIRST_LOOKING: u64 = 1 << 61;
/// After this many games, a side's advantage is believed by half.
const DOUBTED_GAMES: f64 = 8.0;
/// So many games come first, only to see what the verbs do.
const LOOKING_GAMES: u64 = 8;
/// With so many games, a card that is still not measured is too rare to matter.
const ENOUGH_GAMES: u64 = 2_000;
/// An effect whose interval is narrower than this either way lies too near the gap to settle.
const MIN_HALF_WIDTH: f64 = 0.02;

/// All that is known of one row.
#[derive(Clone)]
pub struct Card {
    pub row: RowId,
    /// The rows that were measured together with it, and itself.
    pub twins: Vec<RowId>,
    /// The share of games in which it was offered, and of those in which it was chosen.
    pub offered: f64,
    pub chosen: f64,
    /// The share of the choices that offered it in which it was picked.
    pub pick_rate: f64,
    /// The verb by which it is gained over and over, if something else could be in its place.
    pub repeated_verb: Option<Arc<str>>,
    /// As for `CardUse`.
    pub copies: f64,
    pub is_goal: bool,
    pub effect: Option<Effect>,
}

impl Card {
    /// Whether its effect is no fault, however large.
    pub fn is_excused(&self, game: &Game) -> bool {
        let is_strong = |effect: &Effect| effect.change.value > 0.0;
        game.components[self.row.0].kind != ComponentKind::Deck
            || game.playtest.meant.contains(self.row)
            || self.is_goal && self.effect.as_ref().is_some_and(is_strong)
    }

    /// Whether its effect is surely past `card_gap`, with no excuse.
    pub fn is_at_fault(&self, game: &Game) -> bool {
        let is_past = |effect: &Effect| effect.least_size() > game.playtest.card_gap;
        self.effect.as_ref().is_some_and(is_past) && !self.is_excused(game)
    }

    /// Whether the games so far leave it open if it is at fault.
    pub fn is_in_doubt(&self, game: &Game) -> bool {
        let is_open = |effect: &Effect| !effect.is_settled(game.playtest.card_gap);
        self.effect.as_ref().is_some_and(is_open) && !self.is_excused(game)
    }

    /// Whether it is in doubt, though a few times as many games would probably find it at fault.
    pub fn is_nearly_at_fault(&self, game: &Game) -> bool {
        let is_near = |effect: &Effect| {
            effect.change.value.abs() - effect.half_width() / 2.0 > game.playtest.card_gap
        };
        self.is_in_doubt(game) && self.effect.as_ref().is_some_and(is_near)
    }
}

/// The largest effect first, and last those that were not measured.
pub fn rank(cards: &mut [Card]) {
    let size = |card: &Card| {
        let effect = card.effect.as_ref();
        effect.map_or(f64::NEG_INFINITY, |effect| effect.change.value)
    };
    cards.sort_by(|a, b| size(b).total_cmp(&size(a)));
}

pub struct CardExperiment<'a> {
    series: Series<'a>,
    setting: Arc<Setting>,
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
        let draws = DrawTracker::new(series.game, places.clone());
        let setting = Arc::new(Setting {
            places,
            prices: Prices::of(series.game),
            twins: twins(series.game),
            has_members: series.agents.iter().any(Agent::has_members),
        });
        Ok(CardExperiment {
            series,
            observers: vec![Observer::new(draws, setting.clone()); rayon::current_num_threads()],
            setting,
            seen: Observations::default(),
            plain: Tally::new(players),
            overruled: 0,
            work: 0,
        })
    }

    /// Each row of a deck, and any other that was measured, with intervals that hold at each of
    /// `looks` looks.
    pub fn cards(&self, looks: usize) -> Vec<Card> {
        let game = self.series.game;
        let uses = |row| self.seen.uses.get(&row).cloned().unwrap_or_default();
        let share = |[whole, part]: [u64; 2]| part as f64 / whole.max(1) as f64;
        let twins = alike_twins(&self.seen.sums, &self.setting.twins);
        let subject = |row| {
            twins
                .get(&row)
                .map_or(Subject::Row(row), |first| Subject::Twins(*first))
        };
        let is_wanted = |one @ (Subject::Row(row) | Subject::Twins(row))| one == subject(row);
        let effects = effects(&self.seen.sums, is_wanted, looks, |row| {
            share(uses(row).games)
        });
        let mut groups = BTreeMap::<Subject, Vec<RowId>>::new();
        for row in game.all_rows() {
            groups.entry(subject(row)).or_default().push(row);
        }
        let price = |row| self.setting.prices.get(row);
        let dearest = self
            .seen
            .uses
            .keys()
            .filter_map(|row| price(*row))
            .reduce(f64::max);
        let is_priced_apart = |row: &RowId| price(*row).is_some() && price(*row) != dearest;
        let has_prices = self.seen.uses.keys().any(is_priced_apart);

        let mut cards = Vec::new();
        for row in game.all_rows() {
            let effect = effects.get(&subject(row)).cloned();
            if effect.is_none() && game.components[row.0].kind != ComponentKind::Deck {
                continue;
            }
            let uses = uses(row);
            let is_dearest = has_prices && price(row) == dearest;
            let is_goal = price(row).is_some() && uses.is_goal(self.plain.players(), is_dearest);
            // A card with no price, where others have one, may cost something that is not known.
            let is_comparable = uses.has_equals() && price(row).is_some() == dearest.is_some();
            cards.push(Card {
                row,
                twins: groups[&subject(row)].clone(),
                offered: share([self.plain.games, uses.games[0]]),
                chosen: share(uses.games),
                pick_rate: share(uses.choices),
                repeated_verb: uses.repeated_verb().filter(|_| is_comparable || is_goal),
                copies: uses.copies(),
                is_goal,
                effect,
            });
        }
        rank(&mut cards);
        cards
    }

    /// Whether more games would tell no more of which cards are at fault.
    pub fn is_settled(&self, looks: usize) -> bool {
        let is_open = |card: &Card| {
            let is_wide = |effect: &Effect| effect.half_width() >= MIN_HALF_WIDTH;
            card.is_in_doubt(self.series.game) && card.effect.as_ref().is_some_and(is_wide)
        };
        let has_all = self.games() >= ENOUGH_GAMES || self.seen.sums.is_empty();
        has_all && !self.cards(looks).iter().any(is_open)
    }

    /// The rows that chance has dealt to a player.
    fn dealt(&self) -> BTreeSet<RowId> {
        let dealt = self.seen.sums.keys().filter_map(|key| match key {
            (Subject::Row(row), Way::Dealt(_) | Way::Drawn(_)) => Some(*row),
            _ => None,
        });
        dealt.collect()
    }

    /// How to treat the next games that the bots play alone.
    fn treatment(&self) -> Treatment {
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
        Treatment {
            sides: self.series.game.sides.clone(),
            side_bonuses: side_shares
                .map(|share| trust * (share - mean_share))
                .collect(),
            seed: self.series.seed,
            stride: None,
            counts_draws: true,
            usual: plain.wins.iter().map(usual).collect(),
            roles: Arc::new(self.seen.evidence.roles()),
            dealt: Arc::new(self.dealt()),
        }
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
        if self.games() == 0 {
            let treatment = self.treatment();
            self.observe(FIRST_LOOKING, LOOKING_GAMES, treatment, watch.unrecorded())?;
            self.seen = Observations {
                evidence: std::mem::take(&mut self.seen.evidence),
                ..Observations::default()
            };
        }
        let stride =
            (self.seen.card_choices.div_ceil(self.plain.games.max(1)) as usize).min(MAX_STRIDE);
        // In a short game one random choice matters so much that the deals are measured without
        // any.
        let overruled = match stride {
            0 => 0,
            MAX_STRIDE => games * 3 / 4,
            _ => games / 2,
        };
        let treatment = self.treatment();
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
