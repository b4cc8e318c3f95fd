//! Tells a designer what a study found. One outline is set both as text and as a web page.

mod answers;
mod charts;
mod comparison;
mod html;
mod json;
mod runs;
mod text;
mod without;

pub use answers::{minutes, sides};
pub use html::{as_html, element, html, is_ours};
pub use json::{interval, json, minutes_json, rounded, sides_json};
pub use text::{as_text, text};

use super::coverage::PassedOver;
use super::experiment::Run;
use super::figures::{Estimate, tenths, thousands};
use super::study::{Study, Trial};
use super::unread_keys::UnreadKey;
use super::verdict::{are_alike, share_range};
use crate::diag::Findings;
use crate::rules::{join_with_and, player_counts};

/// One part of an outline.
pub enum Block {
    Heading(String),
    Paragraph(String),
    /// Questions or names, each with its answer.
    Answers(Vec<(String, String)>),
    /// Names, each with its figure.
    Figures(Vec<(String, String)>),
    /// The first row heads the columns. The page also names each run of rows that start alike.
    Table(Vec<Vec<String>>, Vec<String>),
    /// The first row heads the columns, and the first cell of each other row names it.
    Grid(Vec<Vec<String>>),
    Code(String),
    /// Only the page shows these.
    Charts(Vec<Chart>),
    Markup(String),
    Targets(Vec<(String, String)>),
    /// In a terminal, the command shows these itself.
    Findings(Findings),
}

pub struct Chart {
    pub caption: String,
    pub plot: Plot,
}

pub enum Plot {
    /// How many games took each number of turns, and the median.
    Lengths(Vec<u64>, u64),
    /// Named shares of all games, and those to draw a line at.
    Shares(Vec<(String, Estimate)>, Vec<f64>),
    Amounts(Vec<(String, Estimate)>, Vec<f64>),
    /// Heights to draw a line at, and how to write a height.
    Spots(Vec<Spot>, Vec<f64>, fn(f64) -> String),
}

/// Those with no name are joined by a line.
pub struct Spot {
    pub name: String,
    pub x: f64,
    pub y: Estimate,
}

/// What goes before a `[variants.NAME]` block.
pub fn how_to_paste(block: &str) -> String {
    let heading = block
        .lines()
        .find_map(|line| line.strip_prefix("[variants."));
    let name = heading.unwrap_or_default().trim_end_matches(']');
    format!(
        "To keep it, paste this into the game file. It then applies only where a command has \
         `--variant {name}`:"
    )
}

fn outline(study: &Study) -> Vec<Block> {
    let Some(first) = study.trials.first() else {
        return vec![Block::Paragraph(
            "Stopped before any game had ended.".into(),
        )];
    };
    let mut blocks = vec![Block::Paragraph(scope(study, first))];
    blocks.extend(caveats(&study.passed_over));
    blocks.push(Block::Targets(targets(&first.runs[0].run)));
    blocks.extend(match (&study.without, &study.comparison) {
        (Some(name), _) => without::blocks(study, name),
        (None, Some(comparison)) => comparison::blocks(study, comparison),
        (None, None) if study.is_varied => comparison::unranked(study),
        (None, None) => runs::blocks(first),
    });
    blocks.push(Block::Paragraph(
        "Figures in brackets are 95% intervals: the true value very likely lies within.".into(),
    ));
    blocks
}

/// What the games passed over, which goes before any verdict.
pub fn caveats(passed_over: &PassedOver) -> Vec<Block> {
    let mut blocks = Vec::new();
    if !passed_over.findings.is_empty() {
        blocks.push(Block::Findings(passed_over.findings.clone()));
    }
    let line = passed_over.unplayed_words;
    blocks.extend(line.map(|line| Block::Paragraph(line.into())));
    blocks
}

/// Why there is no ranking.
pub fn no_best(unread_keys: &[UnreadKey]) -> Block {
    let paths = unread_keys.iter().map(|key| format!("`{}`", key.path));
    Block::Paragraph(format!(
        "Nothing is ranked or recommended, since no game read {}. Any difference that seems to \
         come from that is noise.",
        join_with_and(paths)
    ))
}

fn scope(study: &Study, first: &Trial) -> String {
    let played: u64 = study
        .trials
        .iter()
        .flat_map(Trial::plain_runs)
        .map(|run| run.tally.games)
        .sum();
    let games = format!(
        "{} game{}",
        thousands(played),
        if played == 1 { "" } else { "s" }
    );
    let bots = match &first.runs[0].run.bots {
        bots if are_alike(bots) => format!("{} bots", bots[0]),
        bots => join_with_and(bots),
    };
    let stopped = if study.was_stopped {
        "Stopped early, after "
    } else {
        ""
    };
    let choices = if study.choices.is_empty() {
        String::new()
    } else {
        format!(", with {}", join_with_and(&study.choices))
    };
    format!(
        "{stopped}{games} of {}, played by {bots} from seed {}{choices}.",
        counts_of(first.plain_runs()),
        study.seed
    )
}

fn targets(run: &Run) -> Vec<(String, String)> {
    let targets = &run.targets;
    let all = [
        (
            "Finish",
            Some(format!(
                "at least {}% of games",
                crate::units::rounded(targets.finish_rate * 100.0)
            )),
        ),
        (
            "Won",
            targets
                .win_rate
                .map(|range| format!("{} of games", share_range(range))),
        ),
        (
            "Rounds",
            targets
                .rounds
                .map(|[fewest, most]| format!("{fewest} to {most} in the median game")),
        ),
        (
            "Minutes",
            targets
                .minutes
                .map(|[fewest, most]| format!("{fewest} to {most} in the median game")),
        ),
        (
            "Seat gap",
            Some(format!(
                "at most {} points",
                tenths(targets.seat_gap * 100.0)
            )),
        ),
        (
            "Side gap",
            run.tally
                .side_gap()
                .map(|_| format!("at most {} points", tenths(targets.side_gap * 100.0))),
        ),
    ];
    all.into_iter()
        .filter_map(|(name, target)| Some((name.into(), target?)))
        .collect()
}

/// The runs' numbers of players, in words.
fn counts_of<'a>(runs: impl IntoIterator<Item = &'a Run>) -> String {
    player_counts(
        &runs
            .into_iter()
            .map(|run| run.tally.players())
            .collect::<Vec<_>>(),
    )
}
