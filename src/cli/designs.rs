//! `gamepress designs`

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use serde_json::json;

use super::game_args::Choices;
use super::terminal::{report, say, say_json, tell};
use super::write::write_all;
use crate::diag::{Finding, Findings, Result};
use crate::game::{ComponentKind, Game, GameSource, Selection, design};
use crate::output::designs::{FRONTS, document};
use crate::output::pdf;
use crate::press::{Job, press};
use crate::rules::BUILT_IN;

/// Write one sheet that shows a game's cards in every design
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gamepress designs\n  gamepress designs cards.csv")]
pub struct Args {
    /// A TOML file, a folder with a game.toml, a bundled game's name, or a spreadsheet. Without it, sample cards are shown
    game: Option<PathBuf>,
    #[command(flatten)]
    choices: Choices,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
    /// a4, a3, a5, letter, legal, tabloid, or a size such as 210x297mm
    #[arg(long)]
    paper: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(mut self) -> Result<ExitCode> {
        self.choices.imply("print.paper", self.paper.as_ref());
        let source = match &self.game {
            Some(game) => GameSource::open(game, Arc::default(), BUILT_IN)?,
            None => GameSource::bundled(design::SAMPLES, Arc::default(), BUILT_IN)?,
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
            selection
                .variants
                .extend(has_samples.then(|| design.name.clone()));
            let mut game = source.resolve(&selection)?;
            let shown = rows_to_show(&game);
            for (component, _) in &shown {
                has_own_fronts |= game.components[*component].take_design_faces();
            }
            let proof = press(
                &game,
                Job {
                    rows: Some(shown),
                    ..Job::FACES
                },
            );
            findings.extend(proof.findings);
            rows.push((game, proof.pieces));
        }
        if findings.iter().any(Finding::spoils_drawing) {
            return Err(findings);
        }
        report(&findings);
        let name = self
            .game
            .as_ref()
            .and(rows.first())
            .map_or_else(String::new, |(game, _)| game.stem() + "-");
        let path = self.out.join(format!("{name}designs.pdf"));
        write_all(
            &[(
                path.clone(),
                document(&rows).unwrap_or_default().to_bytes()?,
            )],
            pdf::is_ours,
        )?;

        if self.json {
            let all: Vec<_> = design::all()
                .iter()
                .map(|design| json!({"name": design.name, "about": design.about}))
                .collect();
            say_json(&json!({"format": 1, "file": path.display().to_string(), "designs": all}));
            return Ok(ExitCode::SUCCESS);
        }
        for design in design::all().iter() {
            say(format!("{:<10} {}", design.name, design.about));
        }
        say(format!(
            "\nWrote {}. Choose with --design NAME, or with `design = \"NAME\"` under [game].",
            path.display()
        ));
        if has_own_fronts {
            tell(
                "These pieces have a `front` of their own, which wins over any design. Remove it to use one.",
            );
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// A few rows from all through the game: of its decks if it has any, and of those that have no `front` if it has such.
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
