//! `gamepress kits`: the built-in kits, or one kit's columns, options and phrases.

use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;

use super::terminal::{print_json, print_line};
use crate::diag::{Location, Result};
use crate::files::{FilePath, Files};
use crate::game::kit::{self, Kit, KitColumn, KitComponent, KitOption};
use crate::playtest::toml_text;

/// List the kinds of game that need no script, or say what one of them understands
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gamepress kits\n  gamepress kits race")]
pub struct Args {
    /// A kit's name, or its folder
    kit: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        match &self.kit {
            Some(name) if self.json => {
                let mut object = json!({"format": 1});
                if let (Some(object), serde_json::Value::Object(kit)) =
                    (object.as_object_mut(), kit_json(&open(name)?))
                {
                    object.extend(kit);
                }
                print_json(&object);
            }
            Some(name) => print_line(describe(&open(name)?)),
            None => list(self.json)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// A built-in kit, or a folder as the command line names it.
pub fn open(name: &str) -> Result<Kit> {
    Kit::open(name, &FilePath::Disk(PathBuf::new()), &Files::default())
        .map_err(|findings| findings.or_at(&Location::file_named(name)))
}

fn list(as_json: bool) -> Result<()> {
    let names = kit::built_in_names();
    let kits: Vec<Kit> = names.iter().map(|name| open(name)).collect::<Result<_>>()?;
    if as_json {
        let kits: Vec<_> = kits.iter().map(kit_json).collect();
        print_json(&json!({"format": 1, "kits": kits}));
        return Ok(());
    }
    let rows: Vec<_> = kits
        .iter()
        .map(|kit| (kit.name.clone(), kit.about.clone()))
        .collect();
    print_line(two_columns("", &rows));
    print_line(
        "\n`gamepress kits NAME` gives a kit's columns, options and phrases.\n\
         `gamepress new my-game --kit NAME` starts a game with it.",
    );
    Ok(())
}

fn describe(kit: &Kit) -> String {
    let columns = kit
        .columns
        .iter()
        .map(|column| (column.name.clone(), column.about.clone()));
    let options = kit
        .options
        .iter()
        .map(|option| (default_line(option), option.summary()));
    let sections: [(String, Vec<_>); 3] = [
        (
            format!("Columns of your list, which is [{}]", kit.main.path()),
            columns.collect(),
        ),
        (
            "Options under [rules], with their defaults".into(),
            options.collect(),
        ),
        (
            "Phrases, with any numbers and in many other wordings".into(),
            kit.phrases.clone(),
        ),
    ];
    let mut text = format!("{}: {}\n", kit.name, kit.about);
    for (heading, rows) in sections {
        if !rows.is_empty() {
            text += &format!("\n{heading}:\n{}\n", two_columns("  ", &rows));
        }
    }
    let reference = super::scan::shell_word(&kit.reference);
    text + &format!(
        "\nStart a game:      gamepress new my-game --kit {reference}\n\
         Or try your list:  gamepress check my-list.csv --kit {reference}"
    )
}

/// Such as `dice = 1`.
pub fn default_line(option: &KitOption) -> String {
    let key = toml_edit::Key::new(&option.name);
    format!("{key} = {}", toml_text(&option.default.to_json()))
}

/// A line for each row, with the second cells aligned.
pub fn two_columns(indent: &str, rows: &[(String, String)]) -> String {
    let widths = rows.iter().map(|(first, _)| first.chars().count());
    let width = widths.max().unwrap_or(0);
    let line = |(first, second): &(String, String)| {
        let padding = " ".repeat(width - first.chars().count());
        format!("{indent}{first}{padding}  {second}")
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn kit_json(kit: &Kit) -> serde_json::Value {
    let column = |column: &KitColumn| {
        json!({
            "name": column.name,
            "about": column.about,
            "also": column.also,
            "required": column.is_required,
        })
    };
    let option = |option: &KitOption| {
        let values: Vec<_> = option.values.iter().map(|value| value.to_json()).collect();
        json!({
            "name": option.name,
            "about": option.about,
            "default": option.default.to_json(),
            "values": values,
            "min": option.min,
            "max": option.max,
        })
    };
    let phrase = |(example, about): &(String, String)| json!({"example": example, "about": about});
    json!({
        "name": kit.name,
        "about": kit.about,
        "main": kit.main.path(),
        "components": kit.components.iter().map(KitComponent::path).collect::<Vec<_>>(),
        "columns": kit.columns.iter().map(column).collect::<Vec<_>>(),
        "options": kit.options.iter().map(option).collect::<Vec<_>>(),
        "phrases": kit.phrases.iter().map(phrase).collect::<Vec<_>>(),
    })
}
