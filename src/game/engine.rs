//! What the game file needs to know of a built-in engine: its name, its players and its options.
//!
//! The engines lie in the layer above, which hands these descriptions in. An engine declares its
//! options as a serde struct, and they are read here by that struct's JSON schema.

use std::ops::RangeInclusive;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value as Json};

use super::Game;
use super::field::Field;
use super::tree::Located;
use super::words::PhraseUses;
use crate::diag::Result;

/// What the layer above lends to `game`.
#[derive(Debug)]
pub struct Engines {
    pub built_in: &'static [BuiltIn],
    /// Matches a game's sentences to its script's phrases, for the templates that ask.
    pub phrase_uses: fn(&Game) -> PhraseUses,
}

#[derive(Debug)]
pub struct BuiltIn {
    /// As in `engine = "NAME"`.
    pub name: &'static str,
    /// For a game file that does not say.
    pub players: RangeInclusive<usize>,
    /// Makes the schema of the engine's options.
    schema: fn() -> Schema,
}

impl BuiltIn {
    /// `Options` is a struct with `#[serde(default)]`, whose fields are flags, whole numbers and
    /// `choice!`s.
    pub const fn new<Options: JsonSchema>(
        name: &'static str,
        players: RangeInclusive<usize>,
    ) -> BuiltIn {
        BuiltIn {
            name,
            players,
            schema: schema_of::<Options>,
        }
    }

    /// The schema of each option, which has its default.
    pub(super) fn options(&self) -> Map<String, Json> {
        let mut options = (self.schema)()
            .get("properties")
            .and_then(Json::as_object)
            .cloned()
            .unwrap_or_default();
        // Strict validators refuse a format that they do not know, such as `uint32`.
        for option in options.values_mut().filter_map(Json::as_object_mut) {
            option.shift_remove("format");
        }
        options
    }

    /// Every value of an option that has a short list of them.
    pub(super) fn values(&self, key: &str) -> Option<Vec<Field>> {
        /// The most values of an integer option that are worth listing.
        const MAX_LISTED: u32 = 10;

        let option = self.options().remove(key)?;
        if let Some(values) = option["enum"].as_array() {
            return Some(values.iter().map(to_field).collect());
        }
        let range = range(&option);
        if option["type"] != "integer" || range.end() - range.start() >= MAX_LISTED {
            return None;
        }
        Some(range.map(|value| Field::Int(value.into())).collect())
    }
}

fn schema_of<Options: JsonSchema>() -> Schema {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<Options>()
}

/// The default in an option's schema.
pub fn default_of(option: &Json) -> Field {
    to_field(&option["default"])
}

/// Reads an option as its schema says.
pub fn read_option(option: &Json, entry: &Located) -> Result<Field> {
    match option["enum"].as_array() {
        Some(words) if option["type"] == "string" => {
            let words: Vec<&str> = words.iter().filter_map(Json::as_str).collect();
            Ok(Field::Text(words[entry.one_of(&words)?].into()))
        }
        Some(numbers) => read_listed_number(numbers, entry),
        None if option["type"] == "boolean" => entry.flag().map(Field::Bool),
        None => entry
            .integer(range(option))
            .map(|whole| Field::Int(whole.into())),
    }
}

fn read_listed_number(allowed: &[Json], entry: &Located) -> Result<Field> {
    let written = entry.to_json();
    if let Some(number) = allowed.iter().find(|number| **number == written) {
        return Ok(to_field(number));
    }
    let mut numbers: Vec<i64> = allowed.iter().filter_map(Json::as_i64).collect();
    numbers.sort_unstable();
    let numbers: Vec<String> = numbers.iter().map(i64::to_string).collect();
    let hint = format!("use one of {}", numbers.join(", "));
    Err(entry.expected("one of this key's values", hint))
}

/// The bounds in an integer option's schema.
fn range(option: &Json) -> RangeInclusive<u32> {
    let bound = |name: &str| option[name].as_f64().map(|bound| bound as u32);
    bound("minimum").unwrap_or(0)..=bound("maximum").unwrap_or(u32::MAX)
}

fn to_field(value: &Json) -> Field {
    match value {
        Json::Bool(flag) => Field::Bool(*flag),
        Json::String(word) => Field::Text(word.clone()),
        number => Field::Int(
            number
                .as_i64()
                .expect("an option is a flag, a word or a whole number"),
        ),
    }
}
