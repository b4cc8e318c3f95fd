//! Makes a choice at random, between a card and what the same price would otherwise bring.

use std::collections::{BTreeMap, BTreeSet};

use super::draws::row_of;
use super::effect::Way;
use super::mend::is_price;
use super::roles::{Role, Roles, picked_card};
use crate::game::Game;
use crate::playtest::RowId;
use crate::rules::{Choice, Place, Rng};

/// Cheaper cards are alternatives too, until there are so many. With fewer, one strong card would
/// make the others of its price look weak.
const MIN_ALTERNATIVES: usize = 4;
/// One random choice in so many may be among cards that are cheaper than the bot's own pick, so that
/// those are measured at all.
const CHEAP_PERIOD: usize = 4;

/// The price of each row that has one.
#[derive(Default)]
pub struct Prices(BTreeMap<RowId, f64>);

impl Prices {
    pub fn of(game: &Game) -> Prices {
        let price = |(component, row): RowId| {
            let mut fields = game.components[component].rows[row].fields.iter();
            let (_, price) = fields.find(|(column, _)| is_price(column))?;
            Some(((component, row), price.number()?))
        };
        Prices(game.all_rows().into_iter().filter_map(price).collect())
    }

    pub fn get(&self, row: RowId) -> Option<f64> {
        self.0.get(&row).copied()
    }
}

/// Which choices may be made at random.
pub struct Rules<'a> {
    pub roles: &'a Roles,
    pub prices: &'a Prices,
    /// The rows that chance deals, which need not be played by force to be measured.
    pub dealt: &'a BTreeSet<RowId>,
    pub places: &'a [Place],
}

/// A choice that was made at random.
pub struct RandomChoice {
    pub index: usize,
    pub way: Way,
    /// For each row that it measures, whether it was chosen less the odds of that.
    pub surprises: Vec<(RowId, f64)>,
}

impl Rules<'_> {
    /// The row that a choice would measure, and in what way.
    pub fn subject(&self, choice: &Choice, seat: usize) -> Option<(RowId, Way)> {
        let (piece, usage) = picked_card(choice, seat, self.places)?;
        let row = row_of(piece);
        let way = match self.roles.of(&usage, row)? {
            Role::Gain | Role::Spend => Way::Taken(usage.verb),
            Role::Play if !self.dealt.contains(&row) => Way::Played(usage.verb),
            Role::Play | Role::Use => return None,
        };
        Some((row, way))
    }

    /// `picked` is the bot's own choice. `None` if there is no card to measure.
    pub fn choose(
        &self,
        choices: &[Choice],
        seat: usize,
        picked: usize,
        rng: &mut Rng,
    ) -> Option<RandomChoice> {
        let subjects: Vec<_> = choices.iter().map(|one| self.subject(one, seat)).collect();
        let ways: Vec<&Way> = subjects.iter().flatten().map(|(_, way)| way).collect();
        let way = match &subjects[picked] {
            Some((_, way)) => way,
            None => ways.get(rng.below(ways.len()))?,
        };
        let row = |index: usize| match &subjects[index] {
            Some((row, own)) if own == way => Some(*row),
            _ => None,
        };
        let price = |index: usize| Some(self.prices.get(row(index)?).unwrap_or(0.0));
        let level = price_to_measure((0..choices.len()).filter_map(price), price(picked), rng);

        // The cards of that price, and then the cheaper ones.
        let mut cards: Vec<usize> = (0..choices.len()).collect();
        cards.retain(|index| price(*index).is_some_and(|price| price <= level));
        cards.sort_by(|a, b| {
            price(*b)
                .unwrap_or(0.0)
                .total_cmp(&price(*a).unwrap_or(0.0))
        });
        let mut among = Vec::new();
        let mut rows = BTreeSet::new();
        for equals in cards.chunk_by(|a, b| price(*a) == price(*b)) {
            if rows.len() < MIN_ALTERNATIVES {
                among.extend(equals);
                rows.extend(equals.iter().filter_map(|index| row(*index)));
            }
        }
        // A card that is alone is set against the actions that take none, or else against any.
        if rows.len() == 1 {
            among.extend((0..choices.len()).filter(|index| row(*index).is_none()));
            if among.iter().all(|index| row(*index).is_some()) {
                among = (0..choices.len()).collect();
            }
        }

        let index = among[rng.below(among.len())];
        let surprise = |measured: RowId| {
            let copies = among.iter().filter(|index| row(**index) == Some(measured));
            let odds = copies.count() as f64 / among.len() as f64;
            (measured, f64::from(row(index) == Some(measured)) - odds)
        };
        rows.retain(|row| self.prices.get(*row).unwrap_or(0.0) == level);
        Some(RandomChoice {
            index,
            way: way.clone(),
            surprises: rows.into_iter().map(surprise).collect(),
        })
    }
}

/// One of the prices on offer, and mostly no lower than the bot would have paid.
fn price_to_measure(offered: impl Iterator<Item = f64>, paid: Option<f64>, rng: &mut Rng) -> f64 {
    let mut levels: Vec<f64> = offered.collect();
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    if levels.len() > 1 && rng.below(CHEAP_PERIOD) > 0 {
        let least = paid.unwrap_or(levels[levels.len() - 1]);
        levels.retain(|level| *level >= least);
    }
    levels[rng.below(levels.len())]
}
