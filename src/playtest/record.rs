//! A game written down: one JSON object that holds all that replaying it takes.
//!
//! A record names the actions that were chosen, and nothing that chance decided: the seed fixes
//! that. Its field names are a file format, so records of every release must still be read.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::diag::Finding;
use crate::game::{Game, Selection, Setting};
use crate::rules::{End, Engine, Match, Outcome};

/// The newest format that can be read, and the one that is written.
const FORMAT: u32 = 1;
/// A JSON object without one of these is no record.
const REQUIRED_KEYS: [&str; 4] = ["actions", "players", "seed", "number"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub format: u32,
    pub game: String,
    /// So that a list given alone replays without `--kit`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kit: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lang: Option<String>,
    pub settings: Map<String, Value>,
    /// `[rules]` as it was in force, so that the record outlives a change to the file's options.
    pub rules: Map<String, Value>,
    pub players: usize,
    pub bots: Vec<String>,
    /// With `number`, this fixes every shuffle and draw.
    pub seed: u64,
    pub number: u64,
    pub actions: Vec<String>,
    /// Who chose each action.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub seats: Vec<usize>,
    /// The steps taken, where the record stops before a turn that holds no choice. Such turns
    /// leave no action, so nothing else tells `play --resume` how many were played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub paused_at: Option<u32>,
    /// Absent where the record stops before the game does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Ending>,
    /// Whether the rules failed here.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fails: bool,
    /// For a witness that was read from a report, the code and the message of its finding.
    #[serde(skip)]
    pub witness_of: Option<(String, String)>,
}

/// How a recorded game ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    /// False if the turn limit came first.
    pub finished: bool,
    pub winner: Option<usize>,
    /// Where `winner` cannot say it: those who won together, or none if all lost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winners: Option<Vec<usize>>,
}

impl From<End> for Ending {
    fn from(end: End) -> Ending {
        let winners =
            matches!(end, End::Over(Outcome::SharedWin(_) | Outcome::Loss)).then(|| end.winners());
        Ending {
            finished: end != End::Unfinished,
            winner: end.winner(),
            winners,
        }
    }
}

impl Record {
    /// A record with no moves, of game 0 of `seed`.
    pub fn heading(game: &Game, bots: Vec<String>, seed: u64) -> Record {
        let selection = &game.selection;
        let rules = game.rules.values.iter();
        Record {
            format: FORMAT,
            game: game.source.name.clone(),
            kit: game.kit.as_ref().map(|kit| kit.reference.clone()),
            variants: selection.variants.clone(),
            lang: selection.lang.clone(),
            settings: settings_json(&selection.settings),
            rules: rules
                .map(|(key, value)| (key.into(), value.to_json()))
                .collect(),
            players: bots.len(),
            bots,
            seed,
            ..Record::default()
        }
    }

    /// Writes down the action that is about to be taken.
    pub fn add<E: Engine>(&mut self, current: &Match<E>, index: usize) {
        if !current.is_pause() {
            self.actions
                .push(current.engine.name(&current.actions[index]));
            self.seats.push(current.mover);
        }
    }

    pub fn to_json(&self) -> Value {
        serde_json::to_value(self).expect("a record is plain data")
    }

    /// Appends this record to `lines`, as one line of JSON.
    pub fn write_line(&self, lines: &mut Vec<u8>) {
        serde_json::to_writer(&mut *lines, self).expect("a record is plain data");
        lines.push(b'\n');
    }

    /// Whether a file holds records, as `write_line` writes them.
    pub fn is_ours(bytes: &[u8]) -> bool {
        let first = bytes
            .split(|byte| *byte == b'\n')
            .next()
            .unwrap_or_default();
        serde_json::from_slice(first).is_ok_and(|value| Record::from_json(value).is_ok())
    }

    /// The kit, variants, language and settings that the game was read with.
    pub fn selection(&self) -> Selection {
        let settings = self
            .settings
            .iter()
            .map(|(path, value)| Setting::new(path, toml_text(value)))
            .collect();
        Selection {
            variants: self.variants.clone(),
            lang: self.lang.clone(),
            settings,
            design: None,
            kit: self.kit.clone(),
        }
    }

    /// Whether one engine can replay both. Settings apply in order, so theirs must agree too.
    pub fn has_settings_of(&self, other: &Record) -> bool {
        (&self.variants, &self.lang, &self.rules) == (&other.variants, &other.lang, &other.rules)
            && self.kit == other.kit
            && self.settings.iter().eq(&other.settings)
    }

    pub fn from_json(value: Value) -> Result<Record, Box<Finding>> {
        let invalid = |message: String| {
            Finding::invalid(message).hint("`simulate --record` and `check --json` write records")
        };
        if let Some(format) = value["format"]
            .as_u64()
            .filter(|format| *format > FORMAT.into())
        {
            let message = format!(
                "this record is in format {format}, and this gamepress reads up to format {FORMAT}"
            );
            return Err(Finding::invalid(message).hint("upgrade gamepress").into());
        }
        if let Some(key) = REQUIRED_KEYS.iter().find(|key| value.get(key).is_none()) {
            let message = format!("this is not a record of a game: it has no `{key}`");
            return Err(invalid(message).into());
        }
        serde_json::from_value(value)
            .map_err(|error| invalid(format!("this record is damaged: {error}")).into())
    }
}

/// Settings by path, in the order in which they apply.
pub fn settings_json(settings: &[Setting]) -> Map<String, Value> {
    let mut map = Map::new();
    for setting in settings {
        map.shift_remove(&setting.path);
        map.insert(setting.path.clone(), setting.json());
    }
    map
}

/// A value as a game file would hold it, on one line.
pub fn toml_text(value: &Value) -> String {
    to_toml(value).to_string()
}

/// A key as a game file would hold it: in quotes, unless it can be bare.
pub fn toml_key(key: &str) -> String {
    toml_edit::Key::new(key).to_string()
}

fn to_toml(value: &Value) -> toml_edit::Value {
    match value {
        Value::Array(items) => items.iter().map(to_toml).collect(),
        Value::Object(table) => table
            .iter()
            .map(|(key, value)| (key, to_toml(value)))
            .collect(),
        // A parsed value keeps its spelling, where toml_edit's own would spread a string over
        // several lines. JSON's scalars are TOML's, but for DEL in a string, and `null`.
        scalar => {
            let literal = scalar.to_string().replace('\u{7f}', "\\u007F");
            literal.parse().unwrap_or_else(|_| literal.into())
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn values_are_written_as_one_line_of_toml() {
        let value = json!({"a": [1, 2.5, true, []], "b c": {"d": "say \"x\"\n\u{7f}"}});
        assert_eq!(
            toml_text(&value),
            r#"{ a = [1, 2.5, true, []], "b c" = { d = "say \"x\"\n\u007F" } }"#
        );
        assert_eq!(toml_key("hand-size_2"), "hand-size_2");
        assert_eq!(toml_key("дом"), "\"дом\"");
    }
}
