//! `gamepress list`

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use serde_json::json;

use super::game_args::Choices;
use super::terminal::{say, say_json};
use crate::diag::{Result, counted};
use crate::files::bundled_games;
use crate::game::design::Styling;
use crate::game::part::Form;
use crate::game::{Choice, Component, Game, GameSource, Row, Selection};
use crate::rules::BUILT_IN;
use crate::units::rounded;

/// List the bundled games, or one game's pieces
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gamepress list\n  gamepress list reversi --set rules.size=6 --json"
)]
pub struct Args {
    /// A TOML file, a folder with a game.toml, a bundled game's name, a spreadsheet, or a folder of pictures
    game: Option<PathBuf>,
    #[command(flatten)]
    choices: Choices,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        match &self.game {
            Some(game) => list_pieces(&self.choices.load(game)?, self.json),
            None => list_bundled(self.json)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn list_bundled(as_json: bool) -> Result<()> {
    let load = |name: &String| {
        GameSource::bundled(name, Arc::default(), BUILT_IN)?.resolve(&Selection::default())
    };
    let games = bundled_games()
        .iter()
        .map(load)
        .collect::<Result<Vec<_>>>()?;
    if as_json {
        say_json(
            &json!({"format": 1, "games": games.iter().map(summary_json).collect::<Vec<_>>()}),
        );
    } else {
        for game in games.iter() {
            say(summary(game));
        }
    }
    Ok(())
}

fn list_pieces(game: &Game, as_json: bool) {
    if as_json {
        let components: Vec<_> = game.components.iter().map(component_json).collect();
        return say_json(
            &json!({"format": 1, "game": summary_json(game), "components": components}),
        );
    }
    say(summary(game));
    for component in &game.components {
        let pieces = counted(component.pieces(), "piece");
        let rows = component.listed_rows();
        let mut lines = vec![format!(
            "\n{} {}: {pieces}, {}",
            component.kind.name(),
            component.name,
            form(component)
        )];
        lines.extend(columns(component));
        // A board's blank spaces say nothing.
        let is_told = |(_, row): &(usize, &Row)| {
            component.board().is_none()
                || row
                    .fields
                    .iter()
                    .any(|(name, field)| name != "number" && !field.is_blank())
        };
        lines.extend(rows.iter().enumerate().filter(is_told).map(|(index, row)| {
            let name = component.listed_name(index);
            match (
                component.board(),
                row.fields.get("to").filter(|to| !to.is_blank()),
                row.size,
            ) {
                (Some(_), Some(to), _) if name == *row.key => format!("{name:>6} leads to {to}"),
                (Some(_), Some(to), _) => format!("{:>6} {name}, leads to {to}", row.key),
                (Some(_), None, _) => format!("{:>6} {name}", row.key),
                (None, _, Some(size)) => format!("{:>6} × {name}, {size}", row.count),
                (None, ..) => format!("{:>6} × {name}", row.count),
            }
        }));
        say(lines.join("\n"));
    }
}

/// What the design makes of each column.
fn columns(component: &Component) -> Option<String> {
    let Styling {
        design, columns, ..
    } = &*component.styling;
    let parts: Vec<String> = columns
        .iter()
        .map(|(column, role)| format!("{column} → {}", role.name()))
        .collect();
    (component.front.is_none() && !parts.is_empty())
        .then(|| format!("  {} design: {}", design.name, parts.join(", ")))
}

fn form(component: &Component) -> String {
    let size = component.size;
    let shape = component.shape_name();
    match component
        .part
        .as_ref()
        .map(|part| (&part.form, part.rows.len()))
    {
        Some((Form::Die(net), _)) => format!(
            "{} faces, with edges of {} mm",
            net.faces.len(),
            rounded(net.edge)
        ),
        Some((Form::Spinner, rows)) => format!("{size}, {}", counted(rows, "sector")),
        Some((Form::Board(board), rows)) => {
            format!(
                "{size}, {shape}, a {} of {}",
                board.layout.name(),
                counted(rows, "space")
            )
        }
        None if component
            .rows
            .iter()
            .any(|row| row.size.is_some_and(|own| own != size)) =>
        {
            format!("up to {size}, {shape}")
        }
        None => format!("{size}, {shape}"),
    }
}

fn summary(game: &Game) -> String {
    let players = match (*game.players.start(), *game.players.end()) {
        (fewest, most) if fewest == most => counted(most, "player"),
        (fewest, most) => format!("{fewest} to {most} players"),
    };
    let mut text = format!(
        "{}: {}, for {players}, in {}",
        game.source.name,
        game.title,
        game.languages.join(", ")
    );
    if !game.source.variants().is_empty() {
        text += &format!("\n  variants: {}", game.source.variants().join(", "));
    }
    text
}

fn summary_json(game: &Game) -> serde_json::Value {
    json!({
        "name": game.source.name,
        "title": game.title,
        "players": [game.players.start(), game.players.end()],
        "languages": game.languages,
        "variants": game.source.variants(),
    })
}

fn component_json(component: &Component) -> serde_json::Value {
    let row = |row: &Row| {
        let mut listed = json!({"count": row.count, "fields": row.fields.to_json()});
        for size in row.size.iter() {
            listed["size_mm"] = json!([rounded(size.width), rounded(size.height)])
        }
        listed
    };
    let rows: Vec<_> = component.listed_rows().iter().map(row).collect();
    let styling = Some(&component.styling).filter(|_| component.front.is_none());
    let columns = styling.iter().flat_map(|styling| &styling.columns);
    let columns: serde_json::Map<_, _> = columns
        .map(|(column, role)| (column.clone(), role.name().into()))
        .collect();
    json!({
        "type": component.kind.name(),
        "name": component.name,
        "size_mm": [rounded(component.size.width), rounded(component.size.height)],
        "shape": component.shape_name(),
        "pieces": component.pieces(),
        "design": styling.map(|styling| &styling.design.name),
        "columns": columns,
        "rows": rows,
    })
}
