//! `gamepress schema`: the game file's keys as a JSON schema, for editors.

use std::process::ExitCode;

use serde_json::{Value, json};

use super::terminal::say_json;
use crate::diag::Result;
use crate::game::{
    BackOrder, Choice, EmptyPile, EngineName, FORMAT, Fit, Goal, Ink, Marks, NumberCardGoesTo, Opening, Pull, PullFrom,
    Shape, Sides, StolenPart,
};
use crate::units::{PAPERS, PIECE_SIZES, Size};

/// Print a JSON schema, with which an editor completes and checks game files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gamepress schema > game.schema.json\n\n\
    Then start the game file with the line\n  #:schema ./game.schema.json")]
pub struct Args {}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        say_json(&schema());
        Ok(ExitCode::SUCCESS)
    }
}

type Key = (&'static str, Value, &'static str);

pub fn schema() -> Value {
    let named = |value: Value| json!({"type": "object", "additionalProperties": value});
    let component = || named(defined("component"));
    let mut schema = json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": "A gamepress game"});
    let top = table(vec![
        ("format", whole(1, FORMAT), "The format of this file."),
        ("game", game(), "The game's name, languages, players and rulebook."),
        ("print", print(), "The paper, and how pieces go on it."),
        ("deck", component(), "Decks by name: poker-sized rectangles unless they say otherwise."),
        ("token", component(), "Tokens by name: circles unless they say otherwise."),
        ("board", component(), "Boards by name. One larger than the paper is tiled."),
        ("labels", kind("object"), "Words for templates, as `labels.NAME`. Each may be a table by language."),
        ("icons", named(translated(defined("picture"))), "Pictures by name, for `:NAME:` in a frame and `icons.NAME`."),
        ("rules", rules(), "The engine or script that plays the game, and its options."),
        ("playtest", playtest(), "What you want of the game. `check` and `--vary` judge by it."),
        ("variants", named(json!({"$ref": "#"})), "Any keys of this file, laid over it by `--variant NAME`."),
    ]);
    for key in ["type", "properties", "additionalProperties"] {
        schema[key] = top[key].clone();
    }
    schema["definitions"] = json!({"component": self::component(), "picture": picture()});
    schema
}

fn game() -> Value {
    table(vec![
        ("title", translated(kind(["string", "integer"])), "The game's name."),
        (
            "languages",
            one_or_many(kind("string")),
            "Language codes, such as [\"en\", \"ru\"]. The first is the default.",
        ),
        ("players", any_of([whole(1, 100), list(whole(1, 100), 1, 2)]), "[fewest, most] players, or one number."),
        ("rulebook", translated(kind("string")), "A Markdown file with Jinja tags and pictures."),
        ("accent", kind("string"), "The colour of the rulebook's headings, such as \"#b5432a\"."),
    ])
}

fn print() -> Value {
    let margin = any_of([length(), list(length(), 1, 4)]);
    let mut keys = vec![
        ("paper", size(PAPERS), "A paper's name, or a size such as \"210x297mm\"."),
        ("margin", margin, "The edge that the printer cannot reach: one length, or [top, right, bottom, left]."),
        ("safe", length(), "Text should stay this far inside a card's cut."),
        ("ink", choice::<Ink>(), "\"grey\" saves ink; \"outline\" makes a colouring set."),
        ("dpi", whole(10, 2400), "Pictures of over twice this are scaled down to it. PNG exports use it."),
        ("back_offset", list(length(), 2, 2), "Moves the back pages [right, down]. `calibrate` measures it."),
        ("back_order", choice::<BackOrder>(), "The order of the back pages when `sides` is \"separate\"."),
        ("fonts", one_or_many(kind("string")), "Font files or patterns, tried before the built-in fonts."),
    ];
    keys.extend(layout());
    table(keys)
}

fn layout() -> Vec<Key> {
    vec![
        (
            "sides",
            choice::<Sides>(),
            "How backs get behind fronts: the edge that the printer flips on, or another way.",
        ),
        ("gap", length(), "The space between rectangular pieces. 0 shares one cut."),
        ("bleed", length(), "How far the art runs past the cut, wherever there is room."),
        ("marks", choice::<Marks>(), "What shows where to cut."),
    ]
}

fn component() -> Value {
    let face = || translated(defined("picture"));
    let count = any_of([json!({"type": "number", "minimum": 0}), kind("string")]);
    let mut keys = vec![
        ("size", size(PIECE_SIZES), "A size's name, \"63x88mm\", or one length for a square or circle."),
        ("shape", choice::<Shape>(), "The line along which the piece is cut."),
        ("front", face(), "An SVG template, or a picture that fills the piece. Without it, a plain design is used."),
        ("back", face(), "The other side. As for `front`, the path may hold {{ field }}."),
        ("cards", one_or_many(kind("object")), "Rows written here: [{ name = \"Imp\", count = 3 }]."),
        ("each", kind("object"), "One row for each combination: { suit = [\"sun\", \"moon\"], rank = [1, 2] }."),
        ("data", translated(kind("string")), "Rows from a CSV, TSV, XLSX or ODS file."),
        ("sheet", kind(["string", "integer"]), "The name of the worksheet to read from `data`."),
        ("images", one_or_many(face()), "One row for each picture that matches, such as \"art/*.png\"."),
        ("where", kind("object"), "Keeps only the rows with these values: { type = \"spell\" }."),
        ("count", count, "Copies of each row: a number or an expression. 0 leaves the component out."),
        ("fields", kind("object"), "Values that every row gets unless it has its own."),
        (
            "pile",
            kind(["string", "integer"]),
            "Components of one pile are shuffled together, so their backs must match.",
        ),
    ];
    keys.extend(layout());
    table(keys)
}

fn picture() -> Value {
    let options = table(vec![
        ("file", kind("string"), "An SVG, PNG or JPEG file."),
        (
            "fit",
            choice::<Fit>(),
            "\"cover\" fills the place and may cut edges off; \"contain\" shows the whole picture.",
        ),
        ("rotate", json!({"type": "integer", "multipleOf": 90}), "Degrees clockwise, after the camera's own rotation."),
        ("crop", list(number(0.0, 100.0), 4, 4), "Per cent to cut off [left, top, right, bottom]."),
        ("bleed", length(), "The bleed that the file already includes."),
        ("whiten", kind("boolean"), "Turns photographed paper white."),
    ]);
    any_of([kind("string"), options])
}

fn rules() -> Value {
    let flag = || kind("boolean");
    let mut rules = table(vec![
        ("engine", choice::<EngineName>(), "The built-in rules that play the game."),
        ("script", kind("string"), "A Luau file that plays the game, in place of `engine`."),
        ("turn_limit", whole(1, u32::MAX), "A game that lasts this many turns ends as unfinished."),
    ]);
    // A script or a template may have options of any name.
    rules["additionalProperties"] = true.into();
    let house = vec![
        ("hand_size", whole(1, u32::MAX), "The cards dealt to each player."),
        ("mixed_houses", flag(), "Parts of different kinds fit together."),
        ("draw_after_build", flag(), "Whoever builds draws a card."),
        ("draw_when_robbed", flag(), "Whoever is robbed draws a card."),
        ("number_card_goes_to", choice::<NumberCardGoesTo>(), "Where a number card goes once it is played."),
        ("stolen_part", choice::<StolenPart>(), "\"mat\": the thief lays the part at once, if it fits."),
        ("empty_pile", choice::<EmptyPile>(), "\"pull\": an empty pile stays empty."),
        ("pull", choice::<Pull>(), "\"trade\": whoever pulls a card gives one back."),
        ("pull_from", choice::<PullFrom>(), "\"previous\": cards are pulled only from the player before."),
    ];
    let reversi = vec![
        ("size", json!({"enum": [4, 6, 8, 10]}), "The cells along a side of the board."),
        ("opening", choice::<Opening>(), "How the first four chips lie."),
        ("goal", choice::<Goal>(), "Whether the most chips win, or the fewest."),
        ("handicap", whole(0, 4), "The corners that the first player starts with."),
    ];
    let options = |engine: EngineName, keys: Vec<Key>| {
        let is_chosen = json!({"required": ["engine"], "properties": {"engine": {"const": engine.name()}}});
        json!({"if": is_chosen, "then": {"properties": table(keys)["properties"]}})
    };
    rules["allOf"] = json!([options(EngineName::House, house), options(EngineName::Reversi, reversi)]);
    rules
}

fn playtest() -> Value {
    table(vec![
        ("bots", one_or_many(kind("string")), "The bot that plays every seat, or one for each seat."),
        ("finish_rate", number(0.0, 1.0), "The share of games that should finish."),
        ("rounds", list(number(0.0, 1e9), 2, 2), "[fewest, most] rounds for the median game."),
        ("seat_gap", number(0.0, 1.0), "The most that the best seat may win over the worst, as a share of all games."),
    ])
}

fn table(keys: Vec<Key>) -> Value {
    let described = |(name, mut value, description): Key| {
        value["description"] = description.into();
        (name, value)
    };
    json!({"type": "object", "properties": keys.into_iter().map(described).collect::<Value>(), "additionalProperties": false})
}

fn kind(name: impl serde::Serialize) -> Value {
    json!({"type": name})
}

fn defined(name: &str) -> Value {
    json!({"$ref": format!("#/definitions/{name}")})
}

fn any_of<const N: usize>(choices: [Value; N]) -> Value {
    json!({"anyOf": choices.as_slice()})
}

fn choice<T: Choice>() -> Value {
    json!({"enum": T::ALL.iter().map(|(word, _)| *word).collect::<Value>()})
}

fn whole(least: u32, most: u32) -> Value {
    json!({"type": "integer", "minimum": least, "maximum": most})
}

fn number(least: f64, most: f64) -> Value {
    json!({"type": "number", "minimum": least, "maximum": most})
}

fn length() -> Value {
    kind(["string", "number"])
}

fn list(item: Value, fewest: usize, most: usize) -> Value {
    json!({"type": "array", "items": item, "minItems": fewest, "maxItems": most})
}

fn one_or_many(item: Value) -> Value {
    any_of([item.clone(), json!({"type": "array", "items": item})])
}

fn size(names: &[(&str, Size)]) -> Value {
    any_of([json!({"enum": names.iter().map(|(name, _)| *name).collect::<Value>()}), length(), list(length(), 2, 2)])
}

/// A value, or a table of such values by language.
fn translated(value: Value) -> Value {
    let by_code = json!({"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{0,8})?$": value});
    any_of([value, json!({"type": "object", "patternProperties": by_code, "additionalProperties": false})])
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::game::{Game, keys};

    /// Each table's place in the schema, the keys that the reader takes there, and a game with one of them set.
    const TABLES: [(&str, &[&str], &str); 9] = [
        ("", keys::TOP, "KEY\n[deck.a]"),
        ("/properties/game", keys::GAME, "[deck.a]\n[game]\nKEY"),
        ("/properties/print", keys::PRINT, "[deck.a]\n[print]\nKEY"),
        ("/properties/playtest", keys::PLAYTEST, "[deck.a]\n[playtest]\nKEY"),
        ("/properties/rules", keys::RULES, "[deck.a]\n[rules]\nKEY"),
        ("/properties/rules/allOf/0/then", keys::HOUSE, "[deck.a]\n[rules]\nengine = 'build-your-house'\nKEY"),
        ("/properties/rules/allOf/1/then", keys::REVERSI, "[deck.a]\n[rules]\nengine = 'reversi'\nKEY"),
        ("/definitions/component", keys::COMPONENT, "[deck.a]\nKEY"),
        ("/definitions/picture/anyOf/1", keys::PICTURE, "[deck.a.front]\nfile = 'a.png'\nKEY"),
    ];

    fn properties(place: &str) -> serde_json::Map<String, Value> {
        schema().pointer(place).unwrap()["properties"].as_object().unwrap().clone()
    }

    #[test]
    fn the_schema_has_exactly_the_keys_that_the_reader_takes() {
        for (place, known, _) in TABLES {
            let listed = properties(place);
            assert_eq!(
                BTreeSet::from_iter(listed.keys().map(String::as_str)),
                BTreeSet::from_iter(known.iter().copied())
            );
        }
    }

    #[test]
    fn the_schema_has_exactly_the_words_that_the_reader_takes() {
        for (place, _, game) in TABLES {
            for (key, property) in properties(place) {
                let read = |value: &Value| Game::from_text(&game.replace("KEY", &format!("{key} = {value}")), &[]);
                let words = property["enum"].as_array().cloned().unwrap_or_default();
                words.iter().for_each(|word| assert!(read(word).is_ok(), "{key} = {word}"));
                // The reader lists a key's words when it is given one that is like none of them.
                let refusal = read(&"?".into())
                    .err()
                    .into_iter()
                    .flatten()
                    .find(|fault| fault.message.contains("this key's values"));
                if let Some(hint) = refusal.and_then(|fault| fault.hint) {
                    assert_eq!(hint.split('`').skip(1).step_by(2).collect::<Vec<_>>(), words, "{key}");
                }
            }
        }
    }
}
