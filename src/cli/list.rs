//! `gamepress list`

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use serde_json::json;

use super::game_args::Choices;
use super::terminal::{say, say_json};
use crate::diag::{Result, counted};
use crate::files::bundled_games;
use crate::game::{Choice, Component, Game, GameSource, Selection};
use crate::units::rounded;

/// List the bundled games, or one game's pieces
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gamepress list\n  gamepress list reversi --set rules.size=6 --json")]
pub struct Args {
    /// A TOML file, a folder with a game.toml, a bundled game's name, or a spreadsheet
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
    let load = |name: &String| GameSource::bundled(name, Arc::default())?.resolve(&Selection::default());
    let games = bundled_games().iter().map(load).collect::<Result<Vec<_>>>()?;
    if as_json {
        say_json(&json!({"format": 1, "games": games.iter().map(summary_json).collect::<Vec<_>>()}));
    } else {
        games.iter().for_each(|game| say(summary(game)));
    }
    Ok(())
}

fn list_pieces(game: &Game, as_json: bool) {
    if as_json {
        let components: Vec<_> = game.components.iter().map(component_json).collect();
        return say_json(&json!({"format": 1, "game": summary_json(game), "components": components}));
    }
    say(summary(game));
    for component in &game.components {
        let Component { kind, name, size, shape, .. } = component;
        let pieces = counted(component.pieces(), "piece");
        let mut lines = vec![format!("\n{} {name}: {pieces}, {size}, {}", kind.name(), shape.name())];
        lines.extend(
            component
                .rows
                .iter()
                .enumerate()
                .map(|(index, row)| format!("{:>6} × {}", row.count, component.row_name(index))),
        );
        say(lines.join("\n"));
    }
}

fn summary(game: &Game) -> String {
    let players = match (*game.players.start(), *game.players.end()) {
        (fewest, most) if fewest == most => counted(most, "player"),
        (fewest, most) => format!("{fewest} to {most} players"),
    };
    let mut text = format!("{}: {}, for {players}, in {}", game.source.name, game.title, game.languages.join(", "));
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
    let rows: Vec<_> =
        component.rows.iter().map(|row| json!({"count": row.count, "fields": row.fields.to_json()})).collect();
    json!({
        "type": component.kind.name(),
        "name": component.name,
        "size_mm": [rounded(component.size.width), rounded(component.size.height)],
        "shape": component.shape.name(),
        "pieces": component.pieces(),
        "rows": rows,
    })
}
