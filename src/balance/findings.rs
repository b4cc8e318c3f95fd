//! What the measurements come to, as findings.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashSet};

use super::assessment::Measurement;
use super::cards::{Card, CardExperiment};
use super::confirm::{Confirmation, confirm};
use super::dial::Adjustment;
use super::effect::Effect;
use super::mend::{Repair, mend};
use super::restriction;
use crate::diag::{Code, Finding, Result};
use crate::game::{Game, Setting};
use crate::playtest::experiment::presets::{self, Mending};
use crate::playtest::experiment::{Experiment, Run};
use crate::playtest::{
    Estimate, Flaw, RowId, Series, Watch, Z_95, join_with_and, league, percent, player_counts,
    tenths, thousands,
};

/// `check` looks at the effects after each round, and has about this many that could mislead it.
const LOOKS: usize = 6;

/// A finding, with the part of it that the report quotes.
pub struct Diagnosis {
    pub finding: Finding,
    /// For a card, the repair or else the advice. For the rest, the figures that show it.
    pub summary: String,
}

/// A card whose effect in one series is surely past `card_gap`.
pub struct Suspect<'a> {
    pub series: Series<'a>,
    pub card: &'a Card,
    pub effect: &'a Effect,
    /// All else that the series showed.
    pub run: &'a Run,
    pub all_cards: &'a [Card],
}

impl<'a> Suspect<'a> {
    pub fn all(
        series: Series<'a>,
        run: &'a Run,
        all_cards: &'a [Card],
    ) -> impl Iterator<Item = Suspect<'a>> {
        let at_fault = all_cards
            .iter()
            .filter(|card| card.is_at_fault(series.game));
        at_fault.filter_map(move |card| {
            Some(Suspect {
                series,
                card,
                effect: card.effect.as_ref()?,
                run,
                all_cards,
            })
        })
    }
}

/// "+31 wins in 100 (+28 to +34)". Cards have points of their own, so this is not called that.
pub fn in_wins(change: Estimate) -> String {
    let [value, low, high] = [change.value, change.low, change.high].map(signed_hundredths);
    let ending = if value[1..] == *"1" { "" } else { "s" };
    format!("{value} win{ending} in 100 ({low} to {high})")
}

pub fn signed_hundredths(change: f64) -> String {
    format!("{:+}", (change * 100.0).round() + 0.0)
}

/// The findings of `check` about cards, and a line on what was measured. There is a series for each
/// number of players.
pub fn glaring_cards(all_series: &[Series]) -> Result<(Vec<Finding>, Option<String>)> {
    let watch = Watch::default();
    let mut budget = presets::CHECK_CARDS;
    let mut measured = Vec::<(Run, Vec<Card>, usize)>::new();
    let mut games = 0;
    // Each measured card, and whether it is unsettled in some series.
    let mut open = BTreeMap::<RowId, bool>::new();
    for (index, &series) in all_series.iter().enumerate() {
        let mut experiment = CardExperiment::new(series)?;
        let share = budget.share(all_series.len() - index);
        experiment.play_until(share, watch, |experiment| experiment.is_settled(LOOKS))?;
        games += experiment.games();
        budget.spend(experiment.work());
        let mut cards = experiment.cards(LOOKS);
        // It shows most where a player has the fewest rivals.
        if series.agents.len() > 1 && measured.iter().all(|(.., players)| *players == 1) {
            let contest = league::contest(series, watch)?;
            games += restriction::measure(contest, &mut cards, presets::CHECK_RESTRICTED)?;
        }
        for card in cards.iter().filter(|card| card.effect.is_some()) {
            *open.entry(card.row).or_default() |= card.is_in_doubt(series.game);
        }
        let run = Run::new(series, &experiment.plain, Z_95)?;
        measured.push((run, cards, series.agents.len()));
    }
    if open.is_empty() {
        return Ok((Vec::new(), None));
    }
    let mut scope = format!(
        "Cards: the effects of {} on winning, in {} games.",
        open.len(),
        thousands(games)
    );
    let unsettled = open.values().filter(|is_open| **is_open).count();
    if unsettled > 0 {
        scope += &format!(
            " Only a glaring one would show for {unsettled} of them: `gamepress balance` looks \
             closer."
        );
    }
    let tables = all_series.iter().zip(&measured);
    let suspects = tables.flat_map(|(series, (run, cards, _))| Suspect::all(*series, run, cards));
    let diagnoses = of_cards(suspects.collect(), presets::CHECK_MEND, watch)?;
    let findings = diagnoses.into_iter().map(|diagnosis| diagnosis.finding);
    Ok((findings.collect(), Some(scope)))
}

/// A diagnosis for each suspect where it is worst, and the strongest cards first. Twins share one
/// repair.
pub fn of_cards(
    mut suspects: Vec<Suspect>,
    mut mending: Mending,
    watch: Watch,
) -> Result<Vec<Diagnosis>> {
    let gravity = |suspect: &Suspect| {
        suspect.effect.least_size() + f64::from(suspect.effect.change.value > 0.0)
    };
    suspects.sort_by(|a, b| gravity(b).total_cmp(&gravity(a)));
    let mut reported = HashSet::new();
    suspects.retain(|suspect| reported.insert(suspect.card.row));
    let Some(game) = suspects.first().map(|suspect| suspect.series.game) else {
        return Ok(Vec::new());
    };
    // Sentences are played, and `meant` is read, in the first language, if that has the same rows.
    let first_language = game.in_first_language().unwrap_or_default();
    let original = first_language
        .as_ref()
        .filter(|first| first.all_rows() == game.all_rows())
        .unwrap_or(game);
    let mut repairs = BTreeMap::<RowId, Repair>::new();
    let mut mended = Vec::new();
    let mut settings = Vec::new();
    for suspect in &suspects {
        if let Entry::Vacant(entry) = repairs.entry(suspect.card.twins[0]) {
            let repair = entry.insert(mend(suspect, original, &mut mending.race, watch)?);
            let found = repair.found.iter();
            settings.extend(found.flat_map(|(adjustment, _)| adjustment.settings.clone()));
        }
        if repairs[&suspect.card.twins[0]].found.is_some() {
            mended.push(suspect);
        }
    }
    // A change that makes the script fail is no repair either.
    let confirmation = match mended[..] {
        [] => Confirmation::default(),
        _ => confirm(&mended, &settings, mending, watch).unwrap_or_default(),
    };
    let diagnosis = |suspect: &Suspect| {
        let repair = &repairs[&suspect.card.twins[0]];
        of_card(suspect, original, repair, &confirmation)
    };
    Ok(suspects.iter().map(diagnosis).collect())
}

fn of_card(
    suspect: &Suspect,
    original: &Game,
    repair: &Repair,
    confirmation: &Confirmation,
) -> Diagnosis {
    let Suspect {
        series,
        card,
        effect,
        ..
    } = suspect;
    let (index, row) = card.row;
    let component = &series.game.components[index];
    let (code, what, change) = if effect.change.value > 0.0 {
        (Code::OverpoweredCard, "too strong", "weaken")
    } else {
        (Code::DeadCard, "too weak to be worth having", "strengthen")
    };
    let when = if effect.is_of_all_copies {
        "against players who never take it".into()
    } else {
        format!("when it is {} in place of another", effect.way.in_words())
    };
    let message = format!(
        "a card is {what}: with {}, {when}, it is worth {}, where {} are allowed",
        player_counts(&[series.agents.len()]),
        in_wins(effect.change),
        tenths(series.game.playtest.card_gap * 100.0),
    );
    let advice = format!(
        "{change} what the card does, or, if this is on purpose, write {} under [playtest]",
        meant_line(original, &card.twins)
    );
    let fields = join_with_and(repair.tried.iter().map(|field| format!("`{field}`")));
    let is_mended = confirmation.mended.contains(&card.row);
    let is_offered = is_mended && confirmation.new_fault.is_none();
    let summary = match (&repair.found, &confirmation.new_fault) {
        (Some((adjustment, after)), _) if is_offered => format!(
            "{}: it is then worth {}",
            repair_words(adjustment),
            in_wins(after.change)
        ),
        (Some(_), Some(fault)) if is_mended => {
            format!("a value that was tried for {fields} removes this, but {fault}: {advice}")
        }
        (Some(_), _) => {
            format!(
                "a value for {fields} seemed to remove this, but failed a second test: {advice}"
            )
        }
        (None, _) if repair.tried.is_empty() => advice.clone(),
        (None, _) => format!("no value that was tried for {fields} removes this: {advice}"),
    };
    let hint = if is_offered {
        format!("{summary}. Or else {advice}")
    } else {
        summary.clone()
    };
    let finding = Finding::new(code, message)
        .at(&component.rows[row].at)
        .hint(hint)
        .piece(component.row_name(row));
    Diagnosis { finding, summary }
}

fn repair_words(adjustment: &Adjustment) -> String {
    let flags: Vec<String> = adjustment.settings.iter().map(Setting::flag).collect();
    let flags = flags.join(" ");
    match &adjustment.wording {
        Some(wording) => format!("the wording \"{wording}\" removes this ({flags})"),
        None => format!("one number removes this ({flags})"),
    }
}

/// The line that excuses `rows`. It repeats the entries in force, since it would replace a kit's.
fn meant_line(game: &Game, rows: &[RowId]) -> String {
    let mut entries = game.playtest.meant.entries.clone();
    for (component, row) in rows {
        entries.push(super::report::name(game, (*component, *row)));
    }
    format!("`meant = {}`", toml_edit::Array::from_iter(entries))
}

pub fn dominant_strategy(game: &Game, measured: &Measurement) -> Option<Diagnosis> {
    if !measured.has_rivals {
        return None;
    }
    let matrix = measured.matrix.as_ref()?;
    let own = matrix.dominant(game.playtest.card_gap)?;
    let dominant = &matrix.bots[own];
    let others = matrix
        .bots
        .iter()
        .zip(&matrix.wins[own])
        .filter(|(bot, _)| *bot != dominant);
    let beaten = join_with_and(
        others.map(|(bot, share)| format!("{} against `{bot}`", share.in_per_cent())),
    );
    let summary = format!(
        "with {}, `{dominant}` wins {beaten}",
        measured.run.player_count()
    );
    let hint = "weaken the cards that it relies on, or write the strategy that should beat it \
     under `rules.bots`";
    let mut finding = Finding::new(
        Code::DominantStrategy,
        format!("one strategy beats all: {summary}"),
    )
    .at(&game.locate("rules.script"))
    .hint(hint);
    finding.witness = matrix.witnesses[own]
        .as_ref()
        .map(|record| record.to_json());
    Some(Diagnosis { finding, summary })
}

pub fn runaway_leader(game: &Game, measured: &Measurement) -> Option<Diagnosis> {
    let allowed = game.playtest.runaway;
    let wins = measured.lead.as_ref()?.halfway_leader_wins()?;
    if wins.low <= allowed {
        return None;
    }
    let summary = format!(
        "with {}, the leader at half time wins {} of games, where {} is allowed",
        measured.run.player_count(),
        wins.in_per_cent(),
        percent(allowed)
    );
    let hint =
        "let late turns score more, help whoever is behind, or raise `runaway` under [playtest]";
    let finding = Finding::new(
        Code::RunawayLeader,
        format!("the leader runs away: {summary}"),
    )
    .at(&game.locate("rules"))
    .hint(hint);
    Some(Diagnosis { finding, summary })
}

pub fn side_advantage(game: &Game, measured: &Measurement) -> Option<Diagnosis> {
    let mut concerns = measured.run.concerns.iter();
    let concern = concerns.find(|concern| concern.flaw == Flaw::SideGap && concern.is_sure)?;
    let summary = format!("with {}, {}", measured.run.player_count(), concern.clause);
    let finding = Finding::new(
        Code::SideAdvantage,
        format!("the side decides too much of who wins: {summary}"),
    )
    .at(&game.locate("playtest.sides"))
    .hint("strengthen the weaker side's cards, or raise `side_gap` under [playtest]");
    Some(Diagnosis { finding, summary })
}
