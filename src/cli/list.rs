//! `gamepress list`: the bundled games, or one game's components and rows, as text or JSON.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use serde_json::json;

use super::game_args::SelectionArgs;
use super::terminal::{print_json, print_line};
use crate::diag::{Result, counted};
use crate::files::bundled_games;
use crate::game::design::Styling;
use crate::game::part::PartForm;
use crate::game::{Choice, Component, Game, GameSource, Row, Selection};
use crate::rules::ENGINES;
use crate::units::rounded;

/// List the bundled games, or one game's pieces
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gamepress list\n  gamepress list reversi --set rules.size=6 --json"
)]
pub struct Args {
    /// A TOML file, a folder with a game.toml, a bundled game's name, a spreadsheet, or a folder of
    /// pictures
    game: Option<PathBuf>,
    #[command(flatten)]
    choices: SelectionArgs,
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
        GameSource::bundled(name, Arc::default(), ENGINES)?.resolve(&Selection::default())
    };
    let games = bundled_games()
        .iter()
        .map(load)
        .collect::<Result<Vec<_>>>()?;
    if as_json {
        print_json(
            &json!({"format": 1, "games": games.iter().map(summary_json).collect::<Vec<_>>()}),
        );
    } else {
        for game in games.iter() {
            print_line(summary(game));
        }
    }
    Ok(())
}

fn list_pieces(game: &Game, as_json: bool) {
    if as_json {
        let components: Vec<_> = game.components.iter().map(component_json).collect();
        print_json(&json!({"format": 1, "game": summary_json(game), "components": components}));
        return;
    }
    print_line(summary(game));
    for component in &game.components {
        let pieces = counted(component.pieces(), "piece");
        let mut lines = vec![format!(
            "\n{} {}: {pieces}, {}",
            component.kind.name(),
            component.name,
            form(component)
        )];
        lines.extend(columns(component));
        for (index, row) in component.listed_rows().iter().enumerate() {
            lines.extend(row_line(component, index, row));
        }
        for link in component.map_links() {
            let [from, to] = link.ends.map(|end| component.listed_name(end));
            let length = link.row.fields.get("length").map(ToString::to_string);
            let details = length.into_iter().chain(link.colour());
            let details: String = details
                .filter(|one| !one.is_empty())
                .map(|one| format!(", {one}"))
                .collect();
            lines.push(format!("       {from} – {to}{details}"));
        }
        print_line(lines.join("\n"));
    }
}

/// `None` for a blank space of a board.
fn row_line(component: &Component, index: usize, row: &Row) -> Option<String> {
    let name = component.listed_name(index);
    if component.board().is_none() {
        return Some(match row.size {
            Some(size) => format!("{:>6} × {name}, {size}", row.count),
            None => format!("{:>6} × {name}", row.count),
        });
    }
    if component
        .board()
        .is_some_and(|board| board.map.is_some() || board.sheet.is_some())
    {
        return Some(format!("{:>6} {name}", index + 1));
    }
    let mut fields = row.fields.iter();
    if fields.all(|(column, field)| column == "number" || field.is_blank()) {
        return None;
    }
    Some(match row.fields.get("to").filter(|to| !to.is_blank()) {
        Some(to) if name == *row.key => format!("{name:>6} leads to {to}"),
        Some(to) => format!("{:>6} {name}, leads to {to}", row.key),
        None => format!("{:>6} {name}", row.key),
    })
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
    if component.front.is_some() || parts.is_empty() {
        return None;
    }
    Some(format!("  {} design: {}", design.name, parts.join(", ")))
}

/// A component's size and shape, in words.
fn form(component: &Component) -> String {
    let size = component.size;
    let shape = component.shape_name();
    let Some(part) = &component.part else {
        let has_own_size = |row: &Row| row.size.is_some_and(|own| own != size);
        let up_to = if component.rows.iter().any(has_own_size) {
            "up to "
        } else {
            ""
        };
        return format!("{up_to}{size}, {shape}");
    };
    match &part.form {
        PartForm::Die(net) => format!(
            "{} faces, with edges of {} mm",
            net.faces.len(),
            rounded(net.edge)
        ),
        PartForm::Spinner => format!("{size}, {}", counted(part.rows.len(), "sector")),
        PartForm::Board(board) => {
            let spaces = match (&board.map, &board.sheet) {
                (Some(_), _) => format!(
                    "{} and {}",
                    counted(part.rows.len(), "place"),
                    counted(part.links.len(), "link")
                ),
                (_, Some(sheet)) => format!(
                    "{} and {}",
                    counted(sheet.lines.len(), "line"),
                    counted(sheet.columns, "column")
                ),
                _ => counted(part.rows.len(), "space"),
            };
            format!("{size}, {shape}, a {} of {spaces}", board.layout.name())
        }
    }
}

fn summary(game: &Game) -> String {
    let players = match (*game.players.start(), *game.players.end()) {
        (min, max) if min == max => counted(max, "player"),
        (min, max) => format!("{min} to {max} players"),
    };
    let mut text = format!(
        "{}: {}, for {players}, in {}",
        game.source.name,
        game.title,
        game.languages.join(", ")
    );
    if let Some(kit) = &game.kit {
        text += &format!("\n  kit: {}", kit.name);
    }
    if !game.source.variants().is_empty() {
        text += &format!("\n  variants: {}", game.source.variants().join(", "));
    }
    text
}

fn summary_json(game: &Game) -> serde_json::Value {
    let mut summary = json!({
        "name": game.source.name,
        "title": game.title,
        "players": [game.players.start(), game.players.end()],
        "languages": game.languages,
        "variants": game.source.variants(),
    });
    if let Some(kit) = &game.kit {
        summary["kit"] = kit.name.as_str().into();
    }
    summary
}

fn component_json(component: &Component) -> serde_json::Value {
    let row = |row: &Row| {
        let mut listed = json!({"count": row.count, "fields": row.fields.to_json()});
        if let Some(size) = row.size {
            listed["size_mm"] = json!([rounded(size.width), rounded(size.height)]);
        }
        listed
    };
    let rows: Vec<_> = component.listed_rows().iter().map(row).collect();
    let styling = component.front.is_none().then_some(&component.styling);
    let columns = styling.iter().flat_map(|styling| &styling.columns);
    let columns: serde_json::Map<_, _> = columns
        .map(|(column, role)| (column.clone(), role.name().into()))
        .collect();
    let mut listed = json!({
        "type": component.kind.name(),
        "name": component.name,
        "size_mm": [rounded(component.size.width), rounded(component.size.height)],
        "shape": component.shape_name(),
        "pieces": component.pieces(),
        "design": styling.map(|styling| &styling.design.name),
        "columns": columns,
        "rows": rows,
    });
    if !component.map_links().is_empty() {
        let links = component.map_links().iter();
        listed["links"] = links.map(|link| link.row.fields.to_json()).collect();
    }
    listed
}
