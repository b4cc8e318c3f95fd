//! A game written down: one JSON object that holds all that replaying it takes.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::diag::Finding;
use crate::game::{Game, Selection, Setting};
use crate::rules::{End, Engine, Match, Outcome};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub format: u32,
    pub game: String,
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
    /// Absent where the record stops before the game does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Ending>,
    /// Whether the rules failed here.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fails: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ending {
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
    /// All but what differs from game to game.
    pub fn heading(game: &Game, bots: Vec<String>, seed: u64) -> Record {
        let Selection {
            variants,
            lang,
            settings,
            ..
        } = game.selection.clone();
        let rules = game
            .rules
            .values
            .iter()
            .map(|(key, value)| (key.into(), value.to_json()))
            .collect();
        let name = game.source.name.clone();
        let settings = settings_json(&settings);
        let players = bots.len();
        Record {
            format: FORMAT,
            game: name,
            variants,
            lang,
            settings,
            rules,
            players,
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
        }
    }

    pub fn has_settings_of(&self, other: &Record) -> bool {
        (&self.variants, &self.lang, &self.rules) == (&other.variants, &other.lang, &other.rules)
            && self.settings.iter().eq(&other.settings)
    }

    pub(super) fn from_json(value: Value) -> Result<Record, Box<Finding>> {
        let wrong = |message: String| {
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
        if let Some(key) = ["actions", "players", "seed", "number"]
            .iter()
            .find(|key| value.get(key).is_none())
        {
            return Err(wrong(format!("this is not a record of a game: it has no `{key}`")).into());
        }
        serde_json::from_value(value)
            .map_err(|error| wrong(format!("this record is damaged: {error}")).into())
    }
}

/// In the order that they apply.
pub fn settings_json(settings: &[Setting]) -> Map<String, Value> {
    let mut map = Map::new();
    for setting in settings {
        map.shift_remove(&setting.path);
        map.insert(setting.path.clone(), setting.json());
    }
    map
}

/// A value as a game file would hold it.
pub fn toml_text(value: &Value) -> String {
    match value {
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(toml_text).collect::<Vec<_>>().join(", ")
        ),
        Value::Object(table) => {
            let entries = table
                .iter()
                .map(|(key, value)| format!("{} = {}", toml_key(key), toml_text(value)));
            format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
        }
        // JSON's strings are TOML's, but for this one character.
        other => other.to_string().replace('\u{7f}', "\\u007F"),
    }
}

pub fn toml_key(key: &str) -> String {
    let is_bare = !key.is_empty()
        && key
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if is_bare {
        key.into()
    } else {
        toml_text(&key.into())
    }
}
