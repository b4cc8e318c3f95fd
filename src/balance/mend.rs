//! Looks for a value of one of a card's numbers that brings its effect within `card_gap`.
//!
//! Each number and direction enters the race with its likeliest value. A value that fails is
//! replaced by the next of an exponential search, which turns into bisection once it overshoots.

use std::cmp::Ordering;

use super::cards::CardExperiment;
use super::dial::{Adjustment, Dial, Dials};
use super::effect::Effect;
use super::findings::Suspect;
use super::restriction::{Restriction, move_of};
use crate::diag::Result;
use crate::game::{Game, Setting, same_name};
use crate::playtest::experiment::{Budget, Experiment, Race, Verdict};
use crate::playtest::{Agent, Series, Watch, Z_95, league};
use crate::rules::Ruleset;

/// More rows than this are not changed together.
const MAX_TWINS: usize = 12;
/// New bots will make more of a card than those that learnt it as it was, so with `learnt` the
/// search aims for this share of the gap.
const LEARNT_AIM: f64 = 0.6;
/// For one number in one direction.
const MAX_TRIES: usize = 7;
/// A number has no bearing on the effect if so many tries have shrunk it by less than `MIN_GAIN`.
const TRIES_FOR_GAIN: usize = 3;
const MIN_GAIN: f64 = 0.02;
/// A value that makes the effect grow by this much lies in the wrong direction.
const WRONG_WAY: f64 = 0.1;
/// A value is played until its interval is this narrow either way, unless it is settled sooner.
const PRECISION: f64 = 0.03;
/// A card that is not measured in so many games has dropped out of play.
const MAX_UNMEASURED_GAMES: u64 = 5_000;
/// The names of a field that weakens a card as it rises.
const PRICES: [&str; 4] = ["cost", "price", "цена", "стоимость"];

#[derive(Default)]
pub struct Repair {
    /// With the card's effect under it.
    pub found: Option<(Adjustment, Effect)>,
    /// The numbers for which some value was tried.
    pub tried: Vec<String>,
}

/// A value to try for one of a card's numbers, and the state of the search that it is part of.
#[derive(Clone)]
struct Probe {
    /// Its place among the card's dials.
    dial: usize,
    /// Whether it lowers a number or raises a price to weaken the card, or the reverse to strengthen it.
    is_likely: bool,
    original: f64,
    value: f64,
    /// The least change, and the lowest value.
    unit: f64,
    lowest: f64,
    /// The farthest value that changed too little, and the nearest that changed too much.
    not_enough: f64,
    too_far: Option<f64>,
    /// This one included.
    tries: usize,
}

pub fn is_price(field: &str) -> bool {
    PRICES.iter().any(|price| same_name(field, price))
}

/// `original` is the suspect's game in the language that its sentences are played in.
pub fn mend(suspect: &Suspect, original: &Game, race: &mut Race, watch: Watch) -> Result<Repair> {
    let uses = suspect.series.ruleset.phrase_uses();
    if suspect.card.twins.len() > MAX_TWINS {
        return Ok(Repair::default());
    }
    let twins = suspect.card.twins.iter();
    let cards: Vec<Dials> = twins
        .map(|row| Dials::new(original, *row, uses.clone()))
        .collect();
    let dials = cards[0].all();
    // The dials that a step in the likely direction has moved the right way.
    let mut answering = Vec::new();
    let gap = suspect.series.game.playtest.card_gap;
    let before = suspect.effect.change.value;
    let mut tried = Vec::new();
    let is_learnt = suspect.series.agents.iter().any(Agent::has_members);
    let aim = if is_learnt { LEARNT_AIM * gap } else { gap };
    // The best value that is within the gap, and short of that aim.
    let mut fallback: Option<(Adjustment, Effect)> = None;
    let run_heat = |probe: &Probe, budget: Budget| {
        if budget.is_spent() || !probe.is_likely && answering.contains(&probe.dial) {
            return Ok((Verdict::Eliminated, 0));
        }
        let go_on = |after| {
            let next = probe.next(before, after);
            next.map_or(Verdict::Eliminated, Verdict::Replaced)
        };
        let Some(adjustment) = adjust_all(&cards, probe) else {
            return Ok((go_on(None), 0));
        };
        if !tried.contains(&dials[probe.dial].name) {
            tried.push(dials[probe.dial].name.clone());
        }
        let (effect, work) =
            effect_with(suspect, &adjustment.settings, budget, watch).unwrap_or_default();
        let has_gained =
            |after: &Effect| (before - after.change.value) * before.signum() > MIN_GAIN;
        if probe.is_likely && effect.as_ref().is_some_and(has_gained) {
            answering.push(probe.dial);
        }
        let size = |effect: &Effect| effect.change.value.abs() + effect.rough_error();
        let verdict = match effect {
            Some(effect) if size(&effect) <= aim => Verdict::Won((adjustment, effect)),
            Some(effect) => {
                let after = effect.change.value;
                if size(&effect) <= fallback.as_ref().map_or(gap, |(_, best)| size(best)) {
                    fallback = Some((adjustment, effect));
                }
                go_on(Some(after))
            }
            None => go_on(None),
        };
        Ok((verdict, work))
    };
    let probes = first_probes(&dials, before > 0.0);
    let mut winners = race.run(probes, watch, run_heat, |_, _| Ordering::Equal)?;
    Ok(Repair {
        found: winners.pop().map(|(_, found)| found).or(fallback),
        tried,
    })
}

/// The change of each of some twins.
fn adjust_all(cards: &[Dials], probe: &Probe) -> Option<Adjustment> {
    let adjust = |card: &Dials| card.adjust(card.all().get(probe.dial)?, probe.value);
    let mut all = adjust(&cards[0])?;
    for twin in &cards[1..] {
        let mut more = adjust(twin)?.settings;
        more.retain(|setting| !all.settings.contains(setting));
        all.settings.extend(more);
    }
    Some(all)
}

/// The card's effect under `settings`, if that could be measured, and the work that it took. `None`
/// if they make no game of the same rows.
fn effect_with(
    suspect: &Suspect,
    settings: &[Setting],
    budget: Budget,
    watch: Watch,
) -> Option<(Option<Effect>, u64)> {
    let Suspect { series, card, .. } = suspect;
    let game = series
        .game
        .changed(|selection| selection.settings.extend_from_slice(settings))
        .ok()?;
    if game.all_rows() != series.game.all_rows() {
        return None;
    }
    let ruleset = Ruleset::load(&game).ok()?;
    let agents = Agent::adapted(series.agents, &game, &ruleset).ok()?;
    let series = Series::new(&game, &ruleset, &agents, series.seed);
    let is_settled = |effect: &Effect| {
        effect.is_settled(game.playtest.card_gap) || effect.half_width() < PRECISION
    };
    let (played, effect, work) = if suspect.effect.is_of_all_copies {
        let what = move_of(card.repeated_verb.clone()?, card.row);
        let mut trial = Restriction::new(league::contest(series, watch).ok()?, what);
        let played = trial.play_until(budget, watch, |trial| is_settled(&trial.effect(Z_95)));
        (played, Some(trial.effect(Z_95)), trial.work())
    } else {
        let effect = |experiment: &CardExperiment| {
            let mut cards = experiment.cards(1).into_iter();
            cards.find(|other| other.row == card.twins[0])?.effect
        };
        let mut experiment = CardExperiment::new(series).ok()?;
        let played = experiment.play_until(budget, watch, |experiment| match effect(experiment) {
            Some(effect) => is_settled(&effect),
            None => experiment.games() > MAX_UNMEASURED_GAMES,
        });
        (played, effect(&experiment), experiment.work())
    };
    let is_whole = played.is_ok() && !watch.is_stopped();
    Some((effect.filter(|_| is_whole), work))
}

impl Probe {
    /// What to try after this value has taken the effect from `before` to `after`, which is `None`
    /// for a card that is then out of play, or cannot be worded so.
    fn next(&self, before: f64, after: Option<f64>) -> Option<Probe> {
        let mut next = Probe {
            tries: self.tries + 1,
            ..self.clone()
        };
        match after {
            Some(after) if after * before > 0.0 => {
                let has_gained = after.abs() <= before.abs() - MIN_GAIN;
                let has_worsened = after.abs() > before.abs() + WRONG_WAY;
                let is_futile = has_worsened || self.tries >= TRIES_FOR_GAIN && !has_gained;
                if is_futile && self.too_far.is_none() {
                    return None;
                }
                next.not_enough = self.value;
            }
            _ => next.too_far = Some(self.value),
        }
        let aim = match next.too_far {
            Some(too_far) => (next.not_enough + too_far) / 2.0,
            None => self.original + 2.0 * (next.not_enough - self.original),
        };
        next.value = ((aim / self.unit).round() * self.unit).max(self.lowest);
        let repeats = |tried: f64| (tried - next.value).abs() < self.unit / 2.0;
        let is_exhausted =
            next.tries > MAX_TRIES || repeats(next.not_enough) || next.too_far.is_some_and(repeats);
        (!is_exhausted).then_some(next)
    }
}

/// The likeliest first: towards the deck's median for the least usual number, or else a fairer
/// price.
fn first_probes(dials: &[Dial], is_too_strong: bool) -> Vec<Probe> {
    let mut probes = Vec::new();
    for (index, dial) in dials.iter().enumerate() {
        let original = dial.value;
        let median = dial.peers.get(dial.peers.len() / 2);
        let median = median.copied().unwrap_or(original);
        let is_whole = original.fract() == 0.0 && median.fract() == 0.0;
        let unit = if is_whole { 1.0 } else { 0.01 };
        let lowest = lowest_value(dial, unit);
        let likely = if is_price(&dial.name) == is_too_strong {
            1.0
        } else {
            -1.0
        };
        for direction in [likely, -likely] {
            let to_median = (median - original) * direction;
            let step = if to_median > 0.0 {
                to_median
            } else {
                (original.abs() / 3.0 / unit).round().max(1.0) * unit
            };
            let value = (original + direction * step).max(lowest);
            // A sentence may as well take as give, so its number is tried both ways.
            let is_plausible = direction == likely || to_median > 0.0 || dial.is_in_sentence();
            if value == original || !is_plausible {
                continue;
            }
            let oddness = to_median / (original.abs() + median.abs()).max(unit);
            let prior = if direction != likely {
                -0.5
            } else if is_price(&dial.name) {
                0.75
            } else {
                0.25
            };
            let probe = Probe {
                dial: index,
                is_likely: direction == likely,
                original,
                value,
                unit,
                lowest,
                not_enough: original,
                too_far: None,
                tries: 1,
            };
            probes.push((oddness + prior, probe));
        }
    }
    probes.sort_by(|a, b| b.0.total_cmp(&a.0));
    // Bots that have learnt the old number may be misled by the unlikely way, so that comes last.
    probes.sort_by_key(|(_, probe)| !probe.is_likely);
    probes.into_iter().map(|(_, probe)| probe).collect()
}

/// No number goes below 0, and no sentence says 0, unless some card's does already.
fn lowest_value(dial: &Dial, unit: f64) -> f64 {
    let least = dial.peers.iter().copied().fold(dial.value, f64::min);
    if least < 0.0 {
        f64::MIN
    } else if dial.is_in_sentence() {
        least.min(unit)
    } else {
        0.0
    }
}
