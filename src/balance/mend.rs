//! Looks for a value of one of a card's numbers that brings its effect within `card_gap`.
//!
//! Each number and direction enters the race with its likeliest value. A value that fails is
//! replaced by the next of an exponential search, which turns into bisection once it overshoots.

use std::cmp::Ordering;

use super::cards::CardExperiment;
use super::effect::Effect;
use super::findings::Suspect;
use crate::diag::Result;
use crate::game::{Choice, Component, Setting, quote_key, same_name};
use crate::playtest::experiment::{Budget, Experiment, Race, Verdict};
use crate::playtest::{Agent, Series, Watch};
use crate::rules::Ruleset;

/// For one number in one direction.
const MAX_TRIES: usize = 7;
/// A number has no bearing on the effect if so many tries have shrunk it by less than `MIN_GAIN`.
const TRIES_FOR_GAIN: usize = 3;
const MIN_GAIN: f64 = 0.02;
/// A value is played until its interval is this narrow either way, unless it is settled sooner.
const PRECISION: f64 = 0.03;
/// A card that is not measured in so many games has dropped out of play.
const MAX_UNMEASURED_GAMES: u64 = 5_000;
/// The names of a field that weakens a card as it rises.
const PRICES: [&str; 4] = ["cost", "price", "цена", "стоимость"];
/// These tell cards apart, and are not for tuning.
const LABELS: [&str; 6] = ["id", "name", "no", "rank", "seat", "suit"];

#[derive(Default)]
pub struct Mending {
    /// With the card's effect under it.
    pub found: Option<(Setting, Effect)>,
    /// The numbers for which some value was tried.
    pub tried: Vec<String>,
}

/// A value to try for one of a card's numbers, and the state of the search that it is part of.
#[derive(Clone)]
struct Probe {
    field: String,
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

pub fn mend(suspect: &Suspect, race: &mut Race, watch: Watch) -> Result<Mending> {
    let (index, row) = suspect.row;
    let component = &suspect.series.game.components[index];
    let gap = suspect.series.game.playtest.card_gap;
    let before = suspect.effect.change.value;
    let mut tried = Vec::new();
    let run_heat = |probe: &Probe, budget: Budget| {
        if budget.is_spent() {
            return Ok((Verdict::Eliminated, 0));
        }
        if !tried.contains(&probe.field) {
            tried.push(probe.field.clone());
        }
        let setting = probe.setting(component, row);
        let (effect, work) = effect_with(suspect, &setting, budget, watch).unwrap_or_default();
        let verdict = match effect {
            Some(effect) if effect.change.value.abs() + effect.rough_error() <= gap => {
                Verdict::Won((setting, effect))
            }
            effect => probe
                .next(before, effect.map(|effect| effect.change.value))
                .map_or(Verdict::Eliminated, Verdict::Replaced),
        };
        Ok((verdict, work))
    };
    let probes = first_probes(component, row, before > 0.0);
    let mut winners = race.run(probes, watch, run_heat, |_, _| Ordering::Equal)?;
    Ok(Mending {
        found: winners.pop().map(|(_, found)| found),
        tried,
    })
}

/// The card's effect under `setting`, if that could be measured, and the work that it took. `None`
/// if the setting makes no game of the same rows.
fn effect_with(
    suspect: &Suspect,
    setting: &Setting,
    budget: Budget,
    watch: Watch,
) -> Option<(Option<Effect>, u64)> {
    let Suspect { series, row, .. } = suspect;
    let game = series
        .game
        .changed(|selection| selection.settings.push(setting.clone()))
        .ok()?;
    if game.all_rows() != series.game.all_rows() {
        return None;
    }
    let ruleset = Ruleset::load(&game).ok()?;
    let agents = Agent::adapted(series.agents, &game, &ruleset).ok()?;
    let mut experiment =
        CardExperiment::new(Series::new(&game, &ruleset, &agents, series.seed)).ok()?;
    let played = experiment.play_until(budget, watch, |experiment| {
        match experiment.effects(1).get(row) {
            Some(effect) => {
                effect.is_settled(game.playtest.card_gap) || effect.half_width() < PRECISION
            }
            None => experiment.games() > MAX_UNMEASURED_GAMES,
        }
    });
    if played.is_err() || watch.is_stopped() {
        return Some((None, experiment.work()));
    }
    Some((experiment.effects(1).remove(row), experiment.work()))
}

impl Probe {
    fn setting(&self, component: &Component, row: usize) -> Setting {
        let keys = [
            component.kind.name(),
            &component.name,
            "row",
            &component.rows[row].key,
            &self.field,
        ];
        Setting::new(
            &keys.map(quote_key).join("."),
            crate::units::rounded(self.value),
        )
    }

    /// What to try after this value has taken the effect from `before` to `after`, which is `None`
    /// for a card that is then out of play.
    fn next(&self, before: f64, after: Option<f64>) -> Option<Probe> {
        let mut next = Probe {
            tries: self.tries + 1,
            ..self.clone()
        };
        match after {
            Some(after) if after * before > 0.0 => {
                let has_gained = after.abs() <= before.abs() - MIN_GAIN;
                if self.tries >= TRIES_FOR_GAIN && self.too_far.is_none() && !has_gained {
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
fn first_probes(component: &Component, row: usize, is_too_strong: bool) -> Vec<Probe> {
    let mut probes = Vec::new();
    for (field, own) in component.rows[row].fields.iter() {
        let Some(original) = own.number() else {
            continue;
        };
        if LABELS.iter().any(|label| same_name(field, label)) {
            continue;
        }
        let number = |other: usize| component.rows[other].fields.get(field)?.number();
        let mut others: Vec<f64> = (0..component.rows.len())
            .filter(|other| *other != row)
            .map(|other| number(other).unwrap_or(0.0))
            .collect();
        others.sort_by(f64::total_cmp);
        let median = others.get(others.len() / 2).copied().unwrap_or(original);
        let is_whole = original.fract() == 0.0 && median.fract() == 0.0;
        let unit = if is_whole { 1.0 } else { 0.01 };
        let is_signed = original < 0.0 || others.iter().any(|other| *other < 0.0);
        let lowest = if is_signed { f64::MIN } else { 0.0 };
        let likely = if is_price(field) == is_too_strong {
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
            if value == original || direction != likely && to_median <= 0.0 {
                continue;
            }
            let oddness = to_median / (original.abs() + median.abs()).max(unit);
            let prior = if direction != likely {
                -0.5
            } else if is_price(field) {
                0.75
            } else {
                0.25
            };
            let probe = Probe {
                field: field.into(),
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
    probes.into_iter().map(|(_, probe)| probe).collect()
}
