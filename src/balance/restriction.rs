//! What a card that is taken over and over is worth in all: restricted play (Jaffe et al., 2012).
//!
//! One more copy of it changes little, since the player would soon have taken another. So a player
//! who may take it meets one who may not, and who takes the next best thing each time.

use super::cards::Card;
use super::effect::{Effect, Way};
use crate::diag::Result;
use crate::playtest::experiment::{Budget, Contest, Duel, Experiment};
use crate::playtest::{Estimate, Move, Object, Plan, RowId, normal_quantile};

/// A card is played until its interval is this narrow either way, unless it is settled sooner.
const PRECISION: f64 = 0.04;
/// Nobody can do without a staple, such as a deck's money, though no copy of it is much. So the
/// copies count together only if each is worth this share of `card_gap`.
const MIN_GAP_PER_COPY: f64 = 0.75;
/// The rounds that could mislead.
const LOOKS: usize = 4;

/// The duel that measures one card.
pub struct Restriction<'a> {
    duel: Duel<'a>,
    what: Move,
    players: usize,
}

impl<'a> Restriction<'a> {
    pub fn new(contest: Contest<'a>, what: Move) -> Restriction<'a> {
        let agent = &contest.series.agents[0];
        let mut plan = agent.plan.as_deref().cloned().unwrap_or_default();
        plan.wants.retain(|want| want.what != what);
        let barred = agent.following(Plan {
            barred: vec![what.clone()],
            ..plan
        });
        Restriction {
            duel: contest.duel([agent, &barred]),
            what,
            players: contest.series.agents.len(),
        }
    }

    /// How far the chance of a player who may take it lies above an even one.
    pub fn effect(&self, z: f64) -> Effect {
        let share = self.duel.share(z);
        let per_seat = |share: f64| (2.0 * share - 1.0) / self.players as f64;
        Effect {
            way: Way::Taken(self.what.verb.clone()),
            change: Estimate {
                value: per_seat(share.value),
                low: per_seat(share.low),
                high: per_seat(share.high),
            },
            is_of_all_copies: true,
        }
    }
}

impl Experiment for Restriction<'_> {
    fn games(&self) -> u64 {
        self.duel.games()
    }

    fn work(&self) -> u64 {
        self.duel.work()
    }

    fn play_round(&mut self, games: u64, watch: crate::playtest::Watch) -> Result<()> {
        self.duel.play_round(games, watch)
    }
}

pub fn move_of(verb: std::sync::Arc<str>, row: RowId) -> Move {
    Move {
        verb,
        object: Object::Row(row),
    }
}

/// Gives each such card the effect of all its copies, where that is surely the larger. Returns the
/// games that it played.
pub fn measure(contest: Contest, cards: &mut [Card], mut budget: Budget) -> Result<u64> {
    let agents = contest.series.agents;
    if !contest.has_rivals || agents.iter().any(|agent| agent.bot != agents[0].bot) {
        return Ok(0);
    }
    let gap = contest.series.game.playtest.card_gap;
    let least = |card: &Card| MIN_GAP_PER_COPY * gap * card.copies;
    // Where a card has twins, they would be taken in its place.
    let mut trials: Vec<(&mut Card, Restriction)> = cards
        .iter_mut()
        .filter(|card| card.twins.len() == 1 && least(card) < 1.0 / agents.len() as f64)
        .filter_map(|card| {
            let what = move_of(card.repeated_verb.clone()?, card.row);
            Some((card, Restriction::new(contest, what)))
        })
        .collect();
    trials.sort_by(|a, b| b.0.pick_rate.total_cmp(&a.0.pick_rate));
    let z = normal_quantile(0.025 / (trials.len().max(1) * LOOKS) as f64);
    let mut round = budget.pilot_games;
    let mut is_open = true;
    while is_open && !contest.watch.is_stopped() {
        is_open = false;
        for (card, trial) in &mut trials {
            let games = trial.games();
            let work = trial.work();
            let effect = trial.effect(z);
            // Only its size is wanted of a card that could be no fault.
            let precision = if card.is_goal {
                2.0 * PRECISION
            } else {
                PRECISION
            };
            let is_small = effect.change.value + effect.rough_error() < least(card);
            let is_done = games > 0 && (is_small || effect.half_width() < precision);
            let affordable = budget.work / (work / games.max(1)).max(1);
            let games = round
                .min(affordable)
                .min(budget.max_games.saturating_sub(games));
            if !is_done && games >= budget.pilot_games {
                trial.play_round(games, contest.watch)?;
                budget.spend(trial.work() - work);
                is_open = true;
            }
        }
        round *= 2;
    }
    let mut games = 0;
    for (card, trial) in trials.into_iter().filter(|_| !contest.watch.is_stopped()) {
        games += trial.games();
        let of_all = trial.effect(z);
        let of_one = card.effect.as_ref().map_or(0.0, |one| one.change.value);
        if trial.games() > 0
            && of_all.change.low > of_one.max(0.0)
            && of_all.change.value >= least(card)
        {
            card.effect = Some(of_all);
        }
    }
    Ok(games)
}
