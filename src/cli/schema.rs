//! `gamepress schema`: the game file's keys as a JSON schema, for editors.

use std::process::ExitCode;

use super::terminal::{print_json, print_line};
use crate::diag::Result;
use crate::game;
use crate::rules::{ENGINES, LUAU_TYPES};

/// Print a JSON schema, with which an editor completes and checks game files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gamepress schema > game.schema.json\n\n\
    Then start the game file with the line\n  #:schema ./game.schema.json")]
pub struct Args {
    /// Print the types of a table script instead, for a Luau language server
    #[arg(long)]
    luau: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        if self.luau {
            print_line(LUAU_TYPES.trim_end());
        } else {
            print_json(&schema());
        }
        Ok(ExitCode::SUCCESS)
    }
}

pub fn schema() -> serde_json::Value {
    game::schema(ENGINES.built_in)
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    /// Each table's place in the schema, and a game with one of its keys set.
    const TABLES: [(&str, &str); 8] = [
        ("/properties/game", "[deck.a]\n[game]\nKEY"),
        ("/properties/print", "[deck.a]\n[print]\nKEY"),
        ("/properties/playtest", "[deck.a]\n[playtest]\nKEY"),
        ("/properties/rules", "[deck.a]\n[rules]\nKEY"),
        (
            "/properties/rules/allOf/0/then",
            "[deck.a]\n[rules]\nengine = 'build-your-house'\nKEY",
        ),
        (
            "/properties/rules/allOf/1/then",
            "[deck.a]\n[rules]\nengine = 'reversi'\nKEY",
        ),
        ("/definitions/component", "[deck.a]\nKEY"),
        (
            "/definitions/picture/anyOf/1",
            "[deck.a.front]\nfile = 'a.png'\nKEY",
        ),
    ];

    fn properties(place: &str) -> serde_json::Map<String, Value> {
        schema().pointer(place).unwrap()["properties"]
            .as_object()
            .unwrap()
            .clone()
    }

    #[test]
    fn every_key_is_described_and_none_is_required() {
        for place in TABLES
            .map(|(place, _)| place)
            .into_iter()
            .chain(["", "/properties/zone/additionalProperties"])
        {
            assert_eq!(
                schema().pointer(place).unwrap().get("required"),
                None,
                "{place}"
            );
            for (key, property) in &properties(place) {
                assert!(property["description"].is_string(), "{key}");
            }
        }
    }

    #[test]
    fn the_schema_has_exactly_the_words_that_the_reader_takes() {
        for (place, game) in TABLES {
            for (key, property) in properties(place) {
                let game = match key.as_str() {
                    "layout" => "[board.a]\nspaces = 4\nKEY",
                    "shape" => "[token.a]\nKEY",
                    _ => game,
                };
                let read = |value: &Value| {
                    // These boards are made of their rows.
                    let has_rows = matches!(value.as_str(), Some("map" | "sheet"));
                    let rows = "cards = [{ name = 'Ash' }, { name = 'Elm' }]";
                    let game =
                        game.replace("spaces = 4", if has_rows { rows } else { "spaces = 4" });
                    crate::testing::game_from_text(
                        &game.replace("KEY", &format!("{key} = {value}")),
                        &[],
                    )
                };
                // A key may take a word, or a table that says more.
                let or_table = property["anyOf"][1]["type"] == "object";
                let plain = if or_table {
                    &property["anyOf"][0]
                } else {
                    &property
                };
                let words = plain["enum"].as_array().cloned().unwrap_or_default();
                for word in words.iter() {
                    // Each way to combine needs a list of its own, so there only the word is judged.
                    let mut faults = read(word).err().into_iter().flatten();
                    let is_refused = faults.any(|fault| {
                        key != "combine" || fault.message.contains("this key's values")
                    });
                    assert!(!is_refused, "{key} = {word}");
                }
                // The reader lists a key's words when it is given one that is like none of them.
                let refusal = read(&"?".into())
                    .err()
                    .into_iter()
                    .flatten()
                    .find(|fault| fault.message.contains("this key's values"));
                if let Some(hint) = refusal
                    .and_then(|fault| fault.hint)
                    .filter(|hint| hint.contains('`'))
                {
                    assert_eq!(
                        hint.split('`').skip(1).step_by(2).collect::<Vec<_>>(),
                        words,
                        "{key}"
                    );
                }
            }
        }
    }
}
