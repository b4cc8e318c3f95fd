//! Looks for a value of one of a card's numbers that brings its effect within `card_gap`.

use super::effect::Effect;
use super::experiment::{Experiment, Length};
use crate::game::{Choice, Component, Setting, quote_key, same_name};
use crate::playtest::{Agent, RowId, Series, Watch};
use crate::rules::Ruleset;

const MOST_TRIES_A_WAY: usize = 7;
/// One value takes at most this share of the work that there was for all.
const TRIES: u64 = 6;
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

pub struct Mender<'a> {
    watch: Watch<'a>,
    work_a_try: u64,
    work_left: u64,
}

/// One of a card's numbers, and a way to change it.
struct Lever {
    field: String,
    value: f64,
    /// The first value to try, and the least change.
    first: f64,
    unit: f64,
    lowest: f64,
}

enum Verdict {
    Mended(Effect),
    /// With the size of its effect.
    NotEnough(f64),
    /// The card is now wrong the other way, or out of play.
    TooFar,
}

pub fn is_price(field: &str) -> bool {
    PRICES.iter().any(|price| same_name(field, price))
}

impl<'a> Mender<'a> {
    pub fn new(work: u64, watch: Watch<'a>) -> Mender<'a> {
        Mender {
            watch: Watch {
                records: None,
                ..watch
            },
            work_a_try: work / TRIES,
            work_left: work,
        }
    }

    pub fn mend(&mut self, series: Series, (index, row): RowId, effect: &Effect) -> Mending {
        let component = &series.game.components[index];
        let mut mending = Mending::default();
        for Lever {
            field,
            value,
            first,
            unit,
            lowest,
        } in levers(component, row, effect.change.value > 0.0)
        {
            let keys = [
                component.kind.name(),
                &component.name,
                "row",
                &component.rows[row].key,
                &field,
            ];
            let path = keys.map(quote_key).join(".");
            let mut near = value;
            let mut next = first;
            let mut too_far = None;
            for tries in 1..=MOST_TRIES_A_WAY {
                if self.work_left == 0 || self.watch.is_stopped() {
                    return mending;
                }
                let setting = Setting::new(&path, crate::units::rounded(next));
                if !mending.tried.contains(&field) {
                    mending.tried.push(field.clone());
                }
                match self.attempt(series, (index, row), &setting, effect.change.value.signum()) {
                    Some(Verdict::Mended(effect)) => {
                        return Mending {
                            found: Some((setting, effect)),
                            ..mending
                        };
                    }
                    // This number seems to have no bearing on it.
                    Some(Verdict::NotEnough(size))
                        if tries >= 3
                            && too_far.is_none()
                            && size > effect.change.value.abs() - 0.02 =>
                    {
                        break;
                    }
                    Some(Verdict::NotEnough(_)) => near = next,
                    Some(Verdict::TooFar) | None => too_far = Some(next),
                }
                let aim = too_far.map_or(value + 2.0 * (near - value), |far| (near + far) / 2.0);
                next = ((aim / unit).round() * unit).max(lowest);
                if [near, too_far.unwrap_or(near)]
                    .iter()
                    .any(|tried| (tried - next).abs() < unit / 2.0)
                {
                    break;
                }
            }
        }
        mending
    }

    /// `None` if the value makes no game. `sign` is that of the effect to be mended.
    fn attempt(
        &mut self,
        series: Series,
        row: RowId,
        setting: &Setting,
        sign: f64,
    ) -> Option<Verdict> {
        // Reading the game again costs something too.
        self.work_left = self.work_left.saturating_sub(self.work_a_try / 100 + 1);
        let game = series
            .game
            .changed(|selection| selection.settings.push(setting.clone()))
            .ok()?;
        let ruleset = Ruleset::load(&game)
            .ok()
            .filter(|_| game.all_rows() == series.game.all_rows())?;
        let agents = Agent::adapted(series.agents, &game, &ruleset).ok()?;
        let mut experiment = Experiment::new(Series {
            game: &game,
            ruleset: &ruleset,
            agents: &agents,
            ..series
        })
        .ok()?;
        let gap = game.playtest.card_gap;
        let is_clear = |experiment: &Experiment| match experiment.effects(1).get(&row) {
            Some(effect) => {
                effect.is_within(gap) || effect.least_size() > gap || effect.reach() < 0.03
            }
            None => experiment.games() > 5_000,
        };
        let played = experiment.play(Length::Work(self.work_a_try), self.watch, is_clear);
        self.work_left = self.work_left.saturating_sub(experiment.work);
        played.ok().filter(|()| !self.watch.is_stopped())?;
        Some(match experiment.effects(1).remove(&row) {
            // A third of the reach is about one standard error.
            Some(effect) if effect.change.value.abs() + effect.reach() / 3.0 <= gap => {
                Verdict::Mended(effect)
            }
            Some(effect) if effect.change.value * sign > 0.0 => {
                Verdict::NotEnough(effect.change.value.abs())
            }
            _ => Verdict::TooFar,
        })
    }
}

/// The likeliest first: the way to what is usual in the deck, for the least usual number, or else a fairer price.
fn levers(component: &Component, row: usize, is_too_strong: bool) -> Vec<Lever> {
    let mut levers = Vec::new();
    for (field, own) in component.rows[row].fields.iter() {
        let Some(value) = own
            .number()
            .filter(|_| !LABELS.iter().any(|label| same_name(field, label)))
        else {
            continue;
        };
        let number = |other: usize| {
            component.rows[other]
                .fields
                .get(field)
                .and_then(|field| field.number())
        };
        let mut others: Vec<f64> = (0..component.rows.len())
            .filter(|other| *other != row)
            .map(|other| number(other).unwrap_or(0.0))
            .collect();
        others.sort_by(f64::total_cmp);
        let usual = others.get(others.len() / 2).copied().unwrap_or(value);
        let unit = if value.fract() == 0.0 && usual.fract() == 0.0 {
            1.0
        } else {
            0.01
        };
        let lowest = if value < 0.0 || others.iter().any(|other| *other < 0.0) {
            f64::MIN
        } else {
            0.0
        };
        let likely = if is_price(field) == is_too_strong {
            1.0
        } else {
            -1.0
        };
        for way in [likely, -likely] {
            let to_usual = (usual - value) * way;
            let step = if to_usual > 0.0 {
                to_usual
            } else {
                (value.abs() / 3.0 / unit).round().max(1.0) * unit
            };
            let oddness = to_usual / (value.abs() + usual.abs()).max(unit);
            let merit = oddness
                + if way != likely {
                    -0.5
                } else if is_price(field) {
                    0.75
                } else {
                    0.25
                };
            let first = (value + way * step).max(lowest);
            if first != value && (way == likely || to_usual > 0.0) {
                levers.push((
                    merit,
                    Lever {
                        field: field.into(),
                        value,
                        first,
                        unit,
                        lowest,
                    },
                ));
            }
        }
    }
    levers.sort_by(|a, b| b.0.total_cmp(&a.0));
    levers.into_iter().map(|(_, lever)| lever).collect()
}
