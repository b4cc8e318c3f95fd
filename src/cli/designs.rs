//! `gamepress designs`: presses a few of a game's cards once in each design, for one sheet.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use serde_json::json;

use super::game_args::SelectionArgs;
use super::terminal::{eprint_line, print_json, print_line, report};
use super::write::write_pdf;
use crate::diag::{Finding, Findings, Result};
use crate::game::{ComponentKind, Game, GameSource, Selection, design};
use crate::output::designs::{FRONTS, document};
use crate::press::{PressJob, press};
use crate::rules::ENGINES;

/// Write one sheet that shows a game's cards in every design
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gamepress designs\n  gamepress designs cards.csv")]
pub struct Args {
    /// A TOML file, a folder with a game.toml, a bundled game's name, or a spreadsheet. Without it,
    /// sample cards are shown
    game: Option<PathBuf>,
    #[command(flatten)]
    choices: SelectionArgs,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
    /// a4, a3, a5, letter, legal, tabloid, or a size such as 210x297mm
    #[arg(long)]
    paper: Option<String>,
    /// colour, low (colour pictures on white), grey, or outline (a colouring set)
    #[arg(long)]
    ink: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(mut self) -> Result<ExitCode> {
        self.choices.imply("print.paper", self.paper.as_ref());
        self.choices.imply("print.ink", self.ink.as_ref());
        let source = match &self.game {
            Some(game) => GameSource::open(game, Arc::default(), ENGINES)?,
            None => GameSource::bundled(design::SAMPLES, Arc::default(), ENGINES)?,
        };
        let mut rows = Vec::new();
        let mut findings = Findings::default();
        let mut has_own_fronts = false;
        for design in design::all() {
            let mut selection = Selection {
                design: Some(design.name.clone()),
                ..self.choices.selection()
            };
            let has_samples =
                self.game.is_none() && source.variants().contains(&design.name.as_str());
            if has_samples {
                selection.variants.push(design.name.clone());
            }
            let mut game = source.resolve(&selection)?;
            let shown = rows_to_show(&game);
            for (component, _) in &shown {
                has_own_fronts |= game.components[*component].take_design_faces();
            }
            let job = PressJob {
                rows: Some(shown),
                ..PressJob::FACES
            };
            let proof = press(&game, job);
            findings.extend(proof.findings);
            rows.push((game, proof.pieces));
        }
        if findings.iter().any(Finding::blocks_rendering) {
            return Err(findings);
        }
        report(&findings);
        let name = match (&self.game, rows.first()) {
            (Some(_), Some((game, _))) => format!("{}-designs.pdf", game.stem()),
            _ => "designs.pdf".into(),
        };
        let path = self.out.join(name);
        write_pdf(&path, &document(&rows).unwrap_or_default())?;

        if self.json {
            let all: Vec<_> = design::all()
                .iter()
                .map(|design| json!({"name": design.name, "about": design.about}))
                .collect();
            print_json(&json!({"format": 1, "file": path.display().to_string(), "designs": all}));
            return Ok(ExitCode::SUCCESS);
        }
        for design in design::all().iter() {
            print_line(format!("{:<10} {}", design.name, design.about));
        }
        print_line(format!(
            "\nWrote {}. Choose with --design NAME, or with `design = \"NAME\"` under [game].",
            path.display()
        ));
        if has_own_fronts {
            eprint_line(
                "These pieces have a `front` of their own, which wins over any design. \
                 Remove it to use one.",
            );
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// A few evenly spaced rows, as indexes of a component and its row. Decks are preferred, then
/// tokens, and among those the ones with no `front` of their own.
fn rows_to_show(game: &Game) -> Vec<(usize, usize)> {
    let rank = |(index, _): &(usize, usize)| {
        let component = &game.components[*index];
        (
            component.kind != ComponentKind::Deck,
            component.kind != ComponentKind::Token,
            component.front.is_some(),
        )
    };
    let mut rows = game.all_rows();
    let best = rows.iter().map(rank).min();
    rows.retain(|row| Some(rank(row)) == best);
    let count = rows.len().min(FRONTS);
    (0..count)
        .map(|index| rows[index * (rows.len() - 1) / (count - 1).max(1)])
        .collect()
}
