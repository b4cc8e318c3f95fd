//! Tells a designer what `balance` found, the most important first, as text, a web page or JSON.

mod answers;
mod gallery;
mod json;

pub use json::json;

use super::assessment::{Assessment, Measurement, Trial};
use super::cards::Card;
use super::effect::Effect;
use super::findings::{in_wins, signed_hundredths};
use super::lead::STAGES;
use super::mend::is_price;
use super::tune::Tuning;
use crate::diag::counted;
use crate::game::Game;
use crate::playtest::report::{
    Block, Chart, Plot, Spot, as_html, as_text, caveats, how_to_paste, no_best,
};
use crate::playtest::{
    PassedOver, RowId, UnreadKey, join_with_and, lines, percent, player_counts, thousands,
};

/// The terminal lists so many of the best cards, and of the worst.
const SHOWN_CARDS: usize = 8;

/// A card's front, as the address of a picture.
pub type Pictures<'a> = &'a dyn Fn(&Game, &[RowId]) -> Vec<String>;

/// An assessment, with what its games passed over.
pub struct Report {
    pub assessment: Assessment,
    pub passed_over: PassedOver,
    /// Those of `--vary` or `--tune`.
    pub unread_keys: Vec<UnreadKey>,
}

pub fn text(title: &str, report: &Report) -> String {
    as_text(title, outline(report, None))
}

pub fn html(title: &str, report: &Report, pictures: Pictures) -> String {
    as_html(
        &format!("{title}: balance"),
        &outline(report, Some(pictures)),
    )
}

fn outline(report: &Report, pictures: Option<Pictures>) -> Vec<Block> {
    let assessment = &report.assessment;
    if assessment.trials.is_empty() {
        return vec![Block::Paragraph(
            "Stopped before any game had ended.".into(),
        )];
    }
    let mut blocks = vec![Block::Paragraph(scope(assessment))];
    blocks.extend(caveats(&report.passed_over));
    if !report.unread_keys.is_empty() {
        blocks.push(no_best(&report.unread_keys));
    }
    for trial in &assessment.trials {
        match &assessment.tuning {
            Some(tuning) => blocks.extend(best_setting(tuning, trial, assessment.was_stopped)),
            None if !trial.settings.is_empty() => {
                blocks.push(Block::Heading(lines(&trial.settings).join(", ")))
            }
            None => {}
        }
        blocks.push(Block::Answers(answers::all(trial)));
        for measured in &trial.runs {
            blocks.extend(section(&trial.game, measured, pictures));
        }
    }
    let mut runs = assessment.trials.iter().flat_map(|trial| &trial.runs);
    let has_effects = runs.any(|run| run.cards.iter().any(|card| card.effect.is_some()));
    let note = if has_effects {
        "A card's figure is how many more games in 100 a player wins with it than with what the \
         same price or draw would otherwise bring. \"In all\" is for every copy together, against \
         players who never take it. Figures in brackets are 95% intervals, and those of the cards \
         allow for their number."
    } else {
        "Figures in brackets are 95% intervals."
    };
    blocks.push(Block::Paragraph(note.into()));
    blocks
}

/// The figures for one number of players, under a heading, or nothing if there are none. Only the
/// web page has `pictures`.
fn section(game: &Game, measured: &Measurement, pictures: Option<Pictures>) -> Vec<Block> {
    let mut blocks = Vec::new();
    match pictures {
        Some(pictures) => blocks.extend(gallery::of(game, measured, pictures)),
        None => blocks.extend(cards(game, measured)),
    }
    blocks.extend(matrix(measured, pictures.is_some()));
    let charts: Vec<Chart> = effect_against_cost(game, measured)
        .into_iter()
        .chain(course(measured))
        .collect();
    if !charts.is_empty() {
        blocks.push(Block::Charts(charts));
    }
    if !blocks.is_empty() {
        let heading = format!(
            "With {}, in {} games",
            measured.run.player_count(),
            thousands(measured.games)
        );
        blocks.insert(0, Block::Heading(heading));
    }
    blocks
}

fn scope(assessment: &Assessment) -> String {
    let games = thousands(
        assessment
            .trials
            .iter()
            .flat_map(|trial| &trial.runs)
            .map(|measured| measured.games)
            .sum(),
    );
    let runs = &assessment.trials[0].runs;
    let counts = player_counts(
        &runs
            .iter()
            .map(|measured| measured.run.bots.len())
            .collect::<Vec<_>>(),
    );
    let mut bots = runs[0].run.bots.clone();
    bots.dedup();
    let stopped = if assessment.was_stopped {
        "Stopped early, after "
    } else {
        ""
    };
    format!(
        "{stopped}{games} games of {counts}, played by {} bots from seed {}.",
        join_with_and(bots),
        assessment.seed
    )
}

fn best_setting(tuning: &Tuning, trial: &Trial, was_stopped: bool) -> [Block; 2] {
    let tried = format!(
        "{} in {} games",
        counted(tuning.settings_tried, "setting"),
        thousands(tuning.games)
    );
    let is_sure = !trial.diagnoses.is_empty()
        || trial
            .runs
            .iter()
            .flat_map(|measured| &measured.run.concerns)
            .any(|miss| miss.is_sure);
    let verdict = if was_stopped {
        "This is the best so far, and has been measured only briefly."
    } else if trial.meets_targets() {
        "The best was measured again from a fresh seed, and meets every target."
    } else if !is_sure {
        "The best lies at the edge of a target, and these games cannot settle whether it meets it."
    } else if tuning.is_whole {
        "No setting meets the targets. This one comes nearest."
    } else {
        "No setting that was tried meets the targets. This one comes nearest."
    };
    [
        Block::Paragraph(format!(
            "Tried {tried}. {verdict} {}",
            how_to_paste(&tuning.variant_block)
        )),
        Block::Code(tuning.variant_block.clone()),
    ]
}

/// Rows of one name are told apart as `--set` does it.
pub(super) fn name(game: &Game, (component, row): RowId) -> String {
    let name = game.components[component].row_name(row);
    let key = &game.components[component].rows[row].key;
    if key
        .strip_prefix(&name)
        .is_some_and(|rest| rest.starts_with('#'))
    {
        key.to_string()
    } else {
        name
    }
}

/// "+8 wins in 100 (+5 to +11) when taken"
fn effect_words(effect: &Effect) -> String {
    let all = if effect.is_of_all_copies {
        "in all "
    } else {
        ""
    };
    format!(
        "{} {all}when {}",
        in_wins(effect.change),
        effect.way.in_words()
    )
}

/// `None` for a card that is never on offer.
fn pick_rate(card: &Card) -> Option<String> {
    let rate = card.pick_rate * 100.0;
    (card.offered > 0.0).then(|| format!("picked at {rate:.0}% of its chances"))
}

fn cards(game: &Game, measured: &Measurement) -> Option<Block> {
    let figures = measured.cards.iter().filter_map(|card| {
        let effect = card.effect.as_ref()?;
        let figure = match pick_rate(card) {
            Some(picked) => format!("{}, {picked}", effect_words(effect)),
            None => effect_words(effect),
        };
        Some((name(game, card.row), figure))
    });
    let mut rows: Vec<(String, String)> = figures.collect();
    if rows.len() > 2 * SHOWN_CARDS + 1 {
        let more = (
            "…".into(),
            format!(
                "{} more: see --report or --json",
                rows.len() - 2 * SHOWN_CARDS
            ),
        );
        rows.splice(SHOWN_CARDS..rows.len() - SHOWN_CARDS, [more]);
    }
    (!rows.is_empty()).then_some(Block::Figures(rows))
}

fn matrix(measured: &Measurement, is_page: bool) -> Option<Block> {
    let matrix = measured
        .matrix
        .as_ref()
        .filter(|matrix| matrix.bots.len() > 1)?;
    // In a game for a score, every bot always wins.
    if !measured.has_rivals && matrix.wins.iter().flatten().all(|wins| wins.value == 1.0) {
        return None;
    }
    let corner = if measured.has_rivals {
        "wins against"
    } else {
        "wins with"
    };
    let names = || matrix.bots.iter().map(ToString::to_string);
    let row = |(own, name): (usize, String)| {
        let cell = |other: usize| match matrix.wins[own][other] {
            _ if own == other && measured.has_rivals => "–".into(),
            share if is_page => share.in_per_cent(),
            share => percent(share.value),
        };
        std::iter::once(name)
            .chain((0..matrix.bots.len()).map(cell))
            .collect()
    };
    let heading = std::iter::once(corner.into()).chain(names()).collect();
    Some(Block::Grid(
        std::iter::once(heading)
            .chain(names().enumerate().map(row))
            .collect(),
    ))
}

/// Against the column of prices, or else the first column of numbers that differ.
fn effect_against_cost(game: &Game, measured: &Measurement) -> Option<Chart> {
    let fields = |row: RowId| &game.components[row.0].rows[row.1].fields;
    let spots = |column: &str| -> Vec<Spot> {
        let spot = |card: &Card| {
            let x = fields(card.row).get(column)?.number()?;
            let y = card.effect.as_ref()?.change;
            Some(Spot {
                name: name(game, card.row),
                x,
                y,
            })
        };
        measured.cards.iter().filter_map(spot).collect()
    };
    let mut columns: Vec<&String> = game
        .components
        .iter()
        .flat_map(|component| component.field_names.iter())
        .collect();
    columns.sort_by_key(|column| !is_price(column));
    let varied = |column: &String| {
        let spots = spots(column);
        spots.iter().any(|spot| spot.x != spots[0].x).then(|| {
            (
                format!(
                    "Effect against {column}, in wins of 100 games. The dashed lines are the limits"
                ),
                spots,
            )
        })
    };
    let (caption, spots) = columns.into_iter().find_map(varied)?;
    let gap = game.playtest.card_gap;
    Some(Chart {
        caption,
        plot: Plot::Spots(spots, vec![-gap, gap], signed_hundredths),
    })
}

fn course(measured: &Measurement) -> Option<Chart> {
    let lead = measured.lead.as_ref()?;
    let spot = |stage| {
        Some(Spot {
            name: String::new(),
            x: (100 * stage / STAGES) as f64,
            y: lead.leader_wins(stage)?,
        })
    };
    let caption =
        "The course of the lead: how often the leader wins, by the per cent of turns played".into();
    Some(Chart {
        caption,
        plot: Plot::Spots(
            (1..STAGES).filter_map(spot).collect(),
            Vec::new(),
            |share| format!("{:.0}%", share * 100.0),
        ),
    })
}
