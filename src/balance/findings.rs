//! What the measurements come to, as findings.

use std::collections::BTreeMap;

use super::assessment::Run;
use super::effect::Effect;
use super::experiment::{Experiment, Length};
use super::mend::{Mender, Mending};
use crate::diag::{Code, Finding, Result};
use crate::game::{ComponentKind, Game};
use crate::playtest::{
    Estimate, RowId, Series, Watch, listed, percent, player_counts, tenths, thousands,
};

/// `check` looks at the effects after each round, and has about this many that could mislead it.
const LOOKS: usize = 6;
/// With so many games, a card that is still not measured is too rare to matter.
const ENOUGH_GAMES: u64 = 2_000;

/// A card whose effect is surely past `card_gap`, at the table where it is worst.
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

/// The findings of `check` about cards, and a line on what was measured. It takes about `work`, and as much to mend.
pub fn glaring_cards(tables: &[Series], work: u64) -> Result<(Vec<Finding>, Option<String>)> {
    let mut suspects = Vec::new();
    let mut games = 0;
    let mut open = BTreeMap::new();
    let mut spent = 0;
    for (index, series) in tables.iter().enumerate() {
        let mut experiment = Experiment::new(*series)?;
        let gap = series.game.playtest.card_gap;
        let is_open = |effect: &Effect| !effect.is_within(gap) && effect.least_size() <= gap;
        let is_settled = |experiment: &Experiment| {
            let has_all = experiment.games() >= ENOUGH_GAMES || experiment.seen.sums.is_empty();
            has_all
                && experiment
                    .effects(LOOKS)
                    .values()
                    .all(|effect| !is_open(effect) || effect.reach() < 0.02)
        };
        let share = work.saturating_sub(spent) / (tables.len() - index) as u64;
        experiment.play(Length::Work(share), Watch::default(), is_settled)?;
        games = games + experiment.games();
        spent = spent + experiment.work;
        for (row, effect) in experiment.effects(LOOKS) {
            *open.entry(row).or_default() |= is_open(&effect);
            suspects.push(Suspect {
                series: *series,
                row,
                effect,
            });
        }
    }
    let scope = (!open.is_empty()).then(|| {
        let rest = match open.values().filter(|is_open| **is_open).count() {
            0 => String::new(),
            count => format!(" Only a glaring one would show for {count} of them: `gamepress balance` looks closer."),
        };
        format!("Cards: the effects of {} on winning, in {} games.{rest}", open.len(), thousands(games))
    });
    Ok((
        of_cards(suspects, &mut Mender::new(work, Watch::default())),
        scope,
    ))
}

/// A finding for each card that is surely past the gap at some table, the strongest cards first.
pub fn of_cards(mut suspects: Vec<Suspect>, mender: &mut Mender) -> Vec<Finding> {
    suspects.retain(|suspect| {
        let game = suspect.series.game;
        game.components[suspect.row.0].kind == ComponentKind::Deck
            && suspect.effect.least_size() > game.playtest.card_gap
    });
    let gravity = |suspect: &Suspect| {
        suspect.effect.least_size() + f64::from(u8::from(suspect.effect.change.value > 0.0))
    };
    suspects.sort_by(|a, b| gravity(b).total_cmp(&gravity(a)));
    let is_first = |(index, suspect): &(usize, &Suspect)| {
        suspects[..*index]
            .iter()
            .all(|other| other.row != suspect.row)
    };
    let finding = |(_, suspect): (usize, &Suspect)| {
        of_card(
            suspect,
            mender.mend(suspect.series, suspect.row, &suspect.effect),
        )
    };
    suspects
        .iter()
        .enumerate()
        .filter(is_first)
        .map(finding)
        .collect()
}

fn of_card(
    Suspect {
        series,
        row: (index, row),
        effect,
    }: &Suspect,
    mending: Mending,
) -> Finding {
    let component = &series.game.components[*index];
    let is_strong = effect.change.value > 0.0;
    let (code, what, change) = match is_strong {
        true => (Code::OverpoweredCard, "too strong", "weaken"),
        false => (Code::DeadCard, "too weak to be worth having", "strengthen"),
    };
    let message = format!(
        "a card is {what}: with {}, when it is {} in place of another, the chance of winning changes by {}, where {} are allowed",
        player_counts(&[series.agents.len()]),
        effect.way.word(),
        in_points(effect.change),
        tenths(series.game.playtest.card_gap * 100.0),
    );
    let advice = format!("{change} what the card does, or raise `card_gap` under [playtest]");
    let hint = match mending {
        Mending {
            found: Some((setting, after)),
            ..
        } => {
            format!(
                "one number removes this ({}): the effect is then {}. Or else {advice}",
                setting.flag(),
                in_points(after.change)
            )
        }
        Mending { tried, .. } if tried.is_empty() => advice,
        Mending { tried, .. } => {
            format!(
                "no value that was tried for {} removes this: {advice}",
                listed(tried.iter().map(|field| format!("`{field}`")))
            )
        }
    };
    Finding::new(code, message)
        .at(&component.rows[*row].at)
        .hint(hint)
        .piece(component.row_name(*row))
}

/// Each for the fewest players that show it.
pub fn of_strategies_and_lead(game: &Game, runs: &[Run]) -> impl Iterator<Item = Finding> {
    let targets = &game.playtest;
    let dominant = runs.iter().filter(|run| run.has_rivals).find_map(|run| {
        let matrix = run.matrix.as_ref()?;
        let own = matrix.dominant(targets.card_gap)?;
        let others = matrix.bots.iter().zip(&matrix.wins[own]).filter(|(bot, _)| **bot != matrix.bots[own]);
        let beaten = listed(others.map(|(bot, share)| format!("{} against `{bot}`", share.in_per_cent())));
        let message = format!("one strategy beats all: with {}, `{}` wins {beaten}", run.table(), matrix.bots[own]);
        let hint = "weaken the cards that it relies on, or write the strategy that should beat it under `rules.bots`";
        Some(Finding::new(Code::DominantStrategy, message).at(&game.locate("rules.script")).hint(hint))
    });
    let runaway = runs.iter().find_map(|run| {
        let wins = run.lead.as_ref()?.halfway_leader_wins().filter(|wins| wins.low > targets.runaway)?;
        let wins = wins.in_per_cent(); let allowed = percent(targets.runaway);
        let message = format!(
            "the leader runs away: with {}, the leader at half time wins {wins} of games, where {allowed} is allowed",
            run.table()
        );
        let hint = "let late turns score more, help whoever is behind, or raise `runaway` under [playtest]";
        Some(Finding::new(Code::RunawayLeader, message).at(&game.locate("rules")).hint(hint))
    });
    dominant.into_iter().chain(runaway)
}
