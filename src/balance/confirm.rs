//! Confirms the repairs of cards, all together, with new bots and new deals.
//!
//! The bots that found a repair had learnt the game without it, and may only have been misled by it.

use std::collections::BTreeSet;

use super::cards::{Card, CardExperiment};
use super::findings::Suspect;
use super::restriction;
use crate::diag::Result;
use crate::game::{Game, Setting};
use crate::playtest::experiment::{Experiment, Run, presets::Mending};
use crate::playtest::{Agent, Roster, RowId, Series, Watch, Z_95, league};
use crate::rules::Ruleset;

/// What the game with the repairs came to.
#[derive(Default)]
pub struct Confirmation {
    /// The mended cards whose effects are then within the gap.
    pub mended: BTreeSet<RowId>,
    /// A fault that the game did not have before, in words.
    pub new_fault: Option<String>,
}

/// `mended` are the suspects that `settings` are to mend.
pub fn confirm(
    mended: &[&Suspect],
    settings: &[Setting],
    mending: Mending,
    watch: Watch,
) -> Result<Confirmation> {
    let first = mended[0].series;
    let game = first
        .game
        .changed(|selection| selection.settings.extend_from_slice(settings))?;
    let ruleset = Ruleset::load(&game)?;
    let seed = first.seed.wrapping_add(1);
    let counts: BTreeSet<usize> = mended.iter().map(|one| one.series.agents.len()).collect();
    let mut roster = Roster::new(&game, &ruleset, counts.clone(), seed, watch)
        .with_training(mending.training_per_cent);
    let budget = mending.confirmation.share(counts.len());
    let mut confirmation = Confirmation::default();
    for players in counts {
        let mut suspects = mended.to_vec();
        suspects.retain(|suspect| suspect.series.agents.len() == players);
        let before = suspects[0];
        let mut agents = Agent::adapted(before.series.agents, &game, &ruleset)?;
        for agent in agents.iter_mut().filter(|agent| agent.has_members()) {
            *agent = roster.agent(&agent.bot, players)?;
        }
        let series = Series::new(&game, &ruleset, &agents, seed);
        let gap = game.playtest.card_gap;
        let mut experiment = CardExperiment::new(series)?;
        experiment.play_until(budget, watch, |experiment| experiment.is_settled(1))?;
        let mut cards = experiment.cards(1);
        restriction::measure(league::contest(series, watch)?, &mut cards, budget.share(2))?;

        let is_within = |card: &&Card| {
            let effect = card.effect.as_ref();
            effect.is_some_and(|effect| effect.change.value.abs() <= gap + effect.rough_error())
        };
        let within = cards.iter().filter(is_within).map(|card| card.row);
        let is_suspect = |row: &RowId| suspects.iter().any(|one| one.card.row == *row);
        confirmation.mended.extend(within.filter(is_suspect));
        let run = Run::new(series, &experiment.plain, Z_95)?;
        confirmation.new_fault = confirmation
            .new_fault
            .or_else(|| new_fault(&game, before, &cards, &run));
    }
    if watch.is_stopped() {
        confirmation.mended.clear();
    }
    Ok(confirmation)
}

/// A card or a target that is surely at fault, and that was not even doubtful `before`.
fn new_fault(game: &Game, before: &Suspect, cards: &[Card], run: &Run) -> Option<String> {
    let gap = game.playtest.card_gap;
    let was_past = |row: RowId| {
        let mut earlier = before.all_cards.iter();
        let effect = earlier
            .find(|card| card.row == row)
            .and_then(|card| card.effect.as_ref());
        effect.is_some_and(|effect| effect.change.value.abs() > gap)
    };
    let mut faulty = cards.iter().filter(|card| card.is_at_fault(game));
    if let Some(card) = faulty.find(|card| !was_past(card.row)) {
        let name = game.components[card.row.0].row_name(card.row.1);
        let is_strong = card.effect.as_ref()?.change.value > 0.0;
        let what = if is_strong { "strong" } else { "weak" };
        return Some(format!("{name} is then too {what}"));
    }
    let was_missed = |flaw| before.run.concerns.iter().any(|old| old.flaw == flaw);
    let mut concerns = run.concerns.iter();
    let concern = concerns.find(|concern| concern.is_sure && !was_missed(concern.flaw))?;
    Some(format!("the game then {}", concern.flaw.in_brief()))
}
