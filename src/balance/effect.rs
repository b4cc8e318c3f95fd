//! A card's effect on the chance of winning, from the moments at which chance alone decided who got
//! it.
//!
//! At each such moment the card was got or not (1 or 0) with known odds. The *surprise* is that
//! less the odds, and the effect is the slope of the seat's reward on the surprise. Nothing earlier
//! in the game can foretell a surprise, so a card that only goes to those who would win anyway has
//! no effect.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::playtest::{Estimate, MEMBERS, RowId, normal_quantile};

/// Sums are kept in fixed point, so that the order in which threads add them changes nothing.
const FIXED_POINT_SCALE: f64 = (1u64 << 32) as f64;
/// With fewer games in which it was got, or in which it was not, a card is not measured.
const MIN_GAMES: u64 = 30;
/// Surprises that add up to more standard deviations than this show that the rules, and not chance,
/// pick the card.
const MAX_SURPRISE_Z: f64 = 5.0;
/// Bots that play a card in this share of the games where they can have found a use for it.
const MIN_USEFUL_SHARE: f64 = 0.2;
/// Twins are measured apart after all if one lies so many of its standard errors from the rest, as
/// it may where a script takes names apart.
const MAX_TWIN_Z: f64 = 4.5;

/// What is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Row(RowId),
    /// All the rows that differ only in name from this first one.
    Twins(RowId),
}

/// For each member of `learnt`. Other bots fill only the first.
pub type MemberSums = [Sums; MEMBERS];

/// How a player gets a card, each with its verb or the name of the zone that it comes from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    /// Chosen from a zone that is not the player's own, or from a hand that is passed on.
    Taken(Arc<str>),
    /// From a common pile.
    Dealt(Arc<str>),
    /// From the player's own deck.
    Drawn(Arc<str>),
    /// The same, in the hand that the setup deals. A cheap card counts for most there.
    Opening(Arc<str>),
    /// Chosen from the player's own, where chance never deals it.
    Played(Arc<str>),
    /// Dealt to a common zone in the player's turn.
    TurnedUp(Arc<str>),
}

impl Way {
    /// The later ones say less of a card, so they count only where no earlier one was measured.
    fn tier(&self) -> u8 {
        match self {
            Way::Taken(_) | Way::Dealt(_) => 0,
            Way::Drawn(_) | Way::Opening(_) => 1,
            Way::Played(_) => 2,
            Way::TurnedUp(_) => 3,
        }
    }

    /// What follows "when it is".
    pub fn in_words(&self) -> &'static str {
        match self {
            Way::Opening(_) => "drawn at the start",
            _ => self.word(),
        }
    }

    pub fn word(&self) -> &'static str {
        match self {
            Way::Taken(_) => "taken",
            Way::Dealt(_) => "dealt",
            Way::Played(_) => "played",
            Way::Drawn(_) | Way::Opening(_) => "drawn",
            Way::TurnedUp(_) => "turned up",
        }
    }
}

/// The moments of one card and one way. Those of a game are added up first, since they share its
/// result.
#[derive(Clone, Copy, Default)]
pub struct Sums {
    games_got: u64,
    games_missed: u64,
    surprise: i128,
    /// Of the surprise times the reward, and of the squared surprise.
    gain: i128,
    weight: i128,
    /// Of the games' gains and weights, each times each.
    products: [i128; 3],
}

impl Sums {
    /// Each moment is its surprise, and how far the seat's reward was above its usual one.
    pub fn add_game(&mut self, moments: impl Iterator<Item = (f64, f64)>) {
        let mut total = 0.0;
        let mut gain = 0.0;
        let mut weight = 0.0;
        let mut is_got = false;
        let mut is_missed = false;
        for (surprise, reward) in moments {
            total += surprise;
            gain += surprise * reward;
            weight += surprise * surprise;
            is_got |= surprise > 0.0;
            is_missed |= surprise < 0.0;
        }
        let parts = |number: f64| i128::from((number * FIXED_POINT_SCALE) as i64);
        self.merge(&Sums {
            games_got: is_got.into(),
            games_missed: is_missed.into(),
            surprise: parts(total),
            gain: parts(gain),
            weight: parts(weight),
            products: [gain * gain, gain * weight, weight * weight].map(parts),
        });
    }

    pub fn merge(&mut self, other: &Sums) {
        self.games_got += other.games_got;
        self.games_missed += other.games_missed;
        self.surprise += other.surprise;
        self.gain += other.gain;
        self.weight += other.weight;
        for (sum, more) in self.products.iter_mut().zip(other.products) {
            *sum += more;
        }
    }

    /// The least-squares slope, and its cluster-robust standard error, with each game as a cluster.
    fn slope(&self) -> Option<(f64, f64)> {
        let number = |parts: i128| parts as f64 / FIXED_POINT_SCALE;
        let weight = number(self.weight);
        let fewest = self.games_got.min(self.games_missed);
        if fewest < MIN_GAMES || number(self.surprise).abs() > MAX_SURPRISE_Z * weight.sqrt() {
            return None;
        }
        let slope = number(self.gain) / weight;
        let [gains, both, weights] = self.products.map(number);
        let squared_residuals = (gains - 2.0 * slope * both + slope * slope * weights).max(0.0);
        // A few games that all went one way are no proof that none goes the other.
        Some((
            slope,
            (squared_residuals / (weight * weight) + (2.0 / fewest as f64).powi(2)).sqrt(),
        ))
    }
}

#[derive(Clone, Debug)]
pub struct Effect {
    pub way: Way,
    pub change: Estimate,
    /// Whether it is that of being free to take the card at all, and not of one copy.
    pub is_of_all_copies: bool,
}

impl Effect {
    /// Half the width of its interval.
    pub fn half_width(&self) -> f64 {
        (self.change.high - self.change.low) / 2.0
    }

    /// The least that its size can be.
    pub fn least_size(&self) -> f64 {
        self.change.low.max(-self.change.high).max(0.0)
    }

    /// About one standard error, since an interval for many cards reaches about three.
    pub fn rough_error(&self) -> f64 {
        self.half_width() / 3.0
    }

    /// Whether it is surely within `gap`, or surely past it.
    pub fn is_settled(&self, gap: f64) -> bool {
        let is_within = -gap <= self.change.low && self.change.high <= gap;
        is_within || self.least_size() > gap
    }
}

fn pooled(members: &MemberSums) -> Sums {
    let mut all = Sums::default();
    for sums in members {
        all.merge(sums);
    }
    all
}

/// Leaves only the twins that the games do not tell apart.
pub fn alike_twins(
    sums: &BTreeMap<(Subject, Way), MemberSums>,
    twins: &BTreeMap<RowId, RowId>,
) -> BTreeMap<RowId, RowId> {
    let mut alike = twins.clone();
    for ((subject, way), own) in sums {
        if let Subject::Row(row) = subject
            && let Some(first) = twins.get(row)
            && let Some((slope, error)) = pooled(own).slope()
            && let Some((of_all, _)) = pooled(&sums[&(Subject::Twins(*first), way.clone())]).slope()
            && (slope - of_all).abs() > MAX_TWIN_Z * error
        {
            alike.retain(|_, other| other != first);
        }
    }
    alike
}

/// The effect of each of `subjects` that is measured. With 95% confidence all the intervals hold,
/// at each of `looks` looks (Bonferroni). `chosen` is the share of games in which bots choose a card
/// that they are offered.
pub fn effects(
    sums: &BTreeMap<(Subject, Way), MemberSums>,
    is_wanted: impl Fn(Subject) -> bool,
    looks: usize,
    chosen: impl Fn(RowId) -> f64,
) -> BTreeMap<Subject, Effect> {
    let measured: Vec<_> = sums
        .iter()
        .filter(|((subject, _), _)| is_wanted(*subject))
        .filter_map(|((subject, way), sums)| Some((*subject, way, pooled(sums).slope()?, sums)))
        .collect();
    let z = normal_quantile(0.025 / (measured.len().max(1) * looks) as f64);
    let estimate = |(slope, error): (f64, f64)| Estimate::around(slope, z * error);
    let mut by_subject = BTreeMap::new();
    for ways in measured.chunk_by(|a, b| a.0 == b.0) {
        let subject @ (Subject::Row(row) | Subject::Twins(row)) = ways[0].0;
        let mut effects = Vec::new();
        for (_, way, slope, members) in ways {
            let members = members.iter().filter_map(Sums::slope).map(estimate);
            effects.push(Effect {
                way: (*way).clone(),
                change: estimate(*slope).with_spread(members, z).within(-1.0, 1.0),
                is_of_all_copies: false,
            });
        }
        let mut later = sums.range((subject, Way::Taken("".into()))..);
        let is_for_taking = later
            .next()
            .is_some_and(|((own, way), _)| *own == subject && matches!(way, Way::Taken(_)));
        // A card that is good at the right time is not to blame for being played at a random one,
        // or for coming too soon.
        effects.retain(|effect| match effect.way {
            Way::Played(_) => effect.change.high >= 0.0 || chosen(row) < MIN_USEFUL_SHARE,
            Way::Opening(_) => effect.change.value > 0.0,
            // A rival takes what is turned up, so the better the card, the worse this looks.
            Way::TurnedUp(_) => !is_for_taking,
            _ => true,
        });
        by_subject.extend(representative_effect(effects).map(|effect| (subject, effect)));
    }
    by_subject
}

/// The first way's effect, unless another's is surely larger. Among verbs, or among zones, the one
/// that is known best comes first.
fn representative_effect(effects: Vec<Effect>) -> Option<Effect> {
    let first = effects.first()?.way.in_words();
    let alike = effects
        .iter()
        .filter(|effect| effect.way.in_words() == first);
    let mut best = alike.min_by(|a, b| a.half_width().total_cmp(&b.half_width()))?;
    for effect in &effects {
        if effect.way.tier() == best.way.tier() && effect.least_size() > best.change.value.abs() {
            best = effect;
        }
    }
    Some(best.clone())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Rng, Stream};

    /// Games in which one of some cards is dealt, and wins so many times in 100.
    fn dealt(wins: &[usize], games: u64, seed: u64) -> BTreeMap<Subject, Effect> {
        let mut sums = vec![Sums::default(); wins.len()];
        let odds = 1.0 / wins.len() as f64;
        for game in 0..games {
            let mut rng = Rng::new(seed, game, Stream::Chance);
            let card = rng.below(wins.len());
            let reward = if rng.below(100) < wins[card] {
                0.5
            } else {
                -0.5
            };
            for (row, sums) in sums.iter_mut().enumerate() {
                sums.add_game([(f64::from(u8::from(row == card)) - odds, reward)].into_iter());
            }
        }
        let keyed = sums.into_iter().enumerate().map(|(row, sums)| {
            (
                (Subject::Row((0, row)), Way::Dealt("pile".into())),
                [sums, Sums::default()],
            )
        });
        effects(&keyed.collect(), |_| true, 1, |_| 0.0)
    }

    #[test]
    fn all_intervals_hold_together_in_95_of_100_runs() {
        let mut wins = [50; 12];
        wins[0] = 83;
        let misses = |seed: &u64| {
            let truth = |subject| {
                if subject == Subject::Row((0, 0)) {
                    0.33
                } else {
                    -0.03
                }
            };
            let effects = dealt(&wins, 1200, *seed);
            assert_eq!(effects.len(), 12);
            effects.iter().any(|(subject, effect)| {
                !(effect.change.low..=effect.change.high).contains(&truth(*subject))
            })
        };
        let missed = (0..200).filter(misses).count();
        assert!((1..=16).contains(&missed), "{missed} of 200");
    }

    #[test]
    fn a_card_that_was_seldom_dealt_is_not_measured() {
        assert!(dealt(&[50; 10], 100, 1).is_empty());
    }
}
