//! What the measurements come to, as findings.

use std::collections::{BTreeMap, HashSet};

use super::assessment::Measurement;
use super::cards::CardExperiment;
use super::dial::Adjustment;
use super::effect::Effect;
use super::mend::{Mending, mend};
use crate::diag::{Code, Finding, Result};
use crate::game::{Component, ComponentKind, Game, Setting};
use crate::playtest::experiment::{Experiment, Race, presets};
use crate::playtest::{
    Estimate, Flaw, RowId, Series, Watch, join_with_and, percent, player_counts, tenths, thousands,
};

/// `check` looks at the effects after each round, and has about this many that could mislead it.
const LOOKS: usize = 6;
/// With so many games, a card that is still not measured is too rare to matter.
const ENOUGH_GAMES: u64 = 2_000;

/// An effect whose interval is narrower than this either way lies too near the gap to settle.
const MIN_HALF_WIDTH: f64 = 0.02;

/// A finding, with the part of it that the report quotes.
pub struct Diagnosis {
    pub finding: Finding,
    /// For a card, the repair or else the advice. For the rest, the figures that show it.
    pub summary: String,
}

/// A card's effect in one series, which may be past `card_gap`.
pub struct Suspect<'a> {
    pub series: Series<'a>,
    pub row: RowId,
    pub effect: Effect,
}

/// "+31.0 points (+28.0 to +34.0)"
pub fn in_points(change: Estimate) -> String {
    let [value, low, high] = [change.value, change.low, change.high].map(signed_points);
    format!(
        "{value} point{} ({low} to {high})",
        if value[1..] == *"1" { "" } else { "s" }
    )
}

pub fn signed_points(change: f64) -> String {
    format!("{:+}", (change * 100.0).round() + 0.0)
}

/// The findings of `check` about cards, and a line on what was measured. There is a series for each
/// number of players.
pub fn glaring_cards(all_series: &[Series]) -> Result<(Vec<Finding>, Option<String>)> {
    let mut budget = presets::CHECK_CARDS;
    let mut suspects = Vec::new();
    let mut games = 0;
    // Each measured card, and whether it is unsettled in some series.
    let mut open = BTreeMap::<RowId, bool>::new();
    for (index, &series) in all_series.iter().enumerate() {
        let gap = series.game.playtest.card_gap;
        let is_judged = |row: RowId, effect: &Effect| {
            series.game.playtest.meant.contains(row) || effect.is_settled(gap)
        };
        let mut experiment = CardExperiment::new(series)?;
        experiment.play_until(
            budget.share(all_series.len() - index),
            Watch::default(),
            |experiment| {
                let has_all = experiment.games() >= ENOUGH_GAMES || experiment.seen.sums.is_empty();
                has_all
                    && experiment.effects(LOOKS).iter().all(|(row, effect)| {
                        is_judged(*row, effect) || effect.half_width() < MIN_HALF_WIDTH
                    })
            },
        )?;
        games += experiment.games();
        budget.spend(experiment.work());
        for (row, effect) in experiment.effects(LOOKS) {
            *open.entry(row).or_default() |= !is_judged(row, &effect);
            suspects.push(Suspect {
                series,
                row,
                effect,
            });
        }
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
    let diagnoses = of_cards(suspects, presets::CHECK_MEND, Watch::default())?;
    let findings = diagnoses.into_iter().map(|diagnosis| diagnosis.finding);
    Ok((findings.collect(), Some(scope)))
}

/// A diagnosis for each card that is surely past the gap and not meant to be, where it is worst, and
/// the strongest cards first. Their repairs share the work of `race`.
pub fn of_cards(
    mut suspects: Vec<Suspect>,
    mut race: Race,
    watch: Watch,
) -> Result<Vec<Diagnosis>> {
    suspects.retain(|suspect| {
        let game = suspect.series.game;
        game.components[suspect.row.0].kind == ComponentKind::Deck
            && !game.playtest.meant.contains(suspect.row)
            && suspect.effect.least_size() > game.playtest.card_gap
    });
    let gravity = |suspect: &Suspect| {
        suspect.effect.least_size() + f64::from(suspect.effect.change.value > 0.0)
    };
    suspects.sort_by(|a, b| gravity(b).total_cmp(&gravity(a)));
    let Some(game) = suspects.first().map(|suspect| suspect.series.game) else {
        return Ok(Vec::new());
    };
    // Sentences are played, and `meant` is read, in the first language, if that has the same rows.
    let first_language = game.in_first_language().unwrap_or_default();
    let original = first_language
        .as_ref()
        .filter(|first| first.all_rows() == game.all_rows())
        .unwrap_or(game);
    let mut reported = HashSet::new();
    let mut diagnoses = Vec::new();
    for suspect in &suspects {
        if reported.insert(suspect.row) {
            let mending = mend(suspect, original, &mut race, watch)?;
            diagnoses.push(of_card(suspect, original, mending));
        }
    }
    Ok(diagnoses)
}

fn of_card(suspect: &Suspect, original: &Game, mending: Mending) -> Diagnosis {
    let Suspect {
        series,
        row: (index, row),
        effect,
    } = suspect;
    let component = &series.game.components[*index];
    let (code, what, change) = if effect.change.value > 0.0 {
        (Code::OverpoweredCard, "too strong", "weaken")
    } else {
        (Code::DeadCard, "too weak to be worth having", "strengthen")
    };
    let message = format!(
        "a card is {what}: with {}, when it is {} in place of another, the chance of winning \
         changes by {}, where {} are allowed",
        player_counts(&[series.agents.len()]),
        effect.way.word(),
        in_points(effect.change),
        tenths(series.game.playtest.card_gap * 100.0),
    );
    let advice = format!(
        "{change} what the card does, or, if this is on purpose, write {} under [playtest]",
        meant_line(original, suspect.row)
    );
    let summary = match &mending.found {
        Some((adjustment, after)) => format!(
            "{}: the effect is then {}",
            repair_words(adjustment),
            in_points(after.change)
        ),
        None if mending.tried.is_empty() => advice.clone(),
        None => {
            let fields = join_with_and(mending.tried.iter().map(|field| format!("`{field}`")));
            format!("no value that was tried for {fields} removes this: {advice}")
        }
    };
    let hint = if mending.found.is_some() {
        format!("{summary}. Or else {advice}")
    } else {
        summary.clone()
    };
    let finding = Finding::new(code, message)
        .at(&component.rows[*row].at)
        .hint(hint)
        .piece(component.row_name(*row));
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

/// The line that excuses a row. It repeats the entries in force, since it would replace a kit's.
fn meant_line(game: &Game, (component, row): RowId) -> String {
    let mut entries = game.playtest.meant.entries.clone();
    entries.push(name_for_meant(&game.components[component], row));
    format!("`meant = {}`", toml_edit::Array::from_iter(entries))
}

/// A row's name, or its key where the name would excuse other rows too.
fn name_for_meant(component: &Component, row: usize) -> String {
    let name = component.row_name(row);
    let key = &component.rows[row].key;
    if key.starts_with(&format!("{name}#")) {
        return key.to_string();
    }
    name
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
    let finding = Finding::new(
        Code::DominantStrategy,
        format!("one strategy beats all: {summary}"),
    )
    .at(&game.locate("rules.script"))
    .hint(hint);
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
