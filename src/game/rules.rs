//! `[rules]`: who plays the game, and with what options.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::engine::{self, BuiltIn};
use super::field::{Field, Fields};
use super::key::{Integer, Key, TableOf, Text, names};
use super::language::Language;
use super::option_reads::OptionReads;
use crate::diag::Findings;

const DEFAULT_TURN_LIMIT: u32 = 1000;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
pub struct RulesKeys {
    /// The built-in rules that play the game.
    pub engine: Key<Text>,
    /// A Luau file that plays the game, in place of `engine`.
    script: Key<Text>,
    /// A game that lasts this many turns ends as unfinished.
    turn_limit: Key<Integer<1, { u32::MAX }>>,
}

/// `[rules]`, with a built-in engine's options checked against their schema.
#[derive(Clone, Debug)]
pub struct Rules {
    /// `None` for a game that is only printed.
    pub engine: Option<EngineChoice>,
    pub turn_limit: u32,
    /// Every key of `[rules]` with the defaults filled in, as templates and scripts see them.
    pub values: Fields,
    /// Which of `values` have been read so far.
    pub reads: Arc<OptionReads>,
    pub(super) built_in: Option<&'static BuiltIn>,
}

/// What plays the game.
#[derive(Clone, Debug, PartialEq)]
pub enum EngineChoice {
    /// The name of one of the `BuiltIn`s.
    BuiltIn(&'static str),
    /// The script's path, relative to the game file.
    Script(String),
}

impl Rules {
    pub(super) fn read(
        table: &Key<TableOf<RulesKeys>>,
        engines: &'static [BuiltIn],
        language: &Language,
        findings: &mut Findings,
    ) -> Rules {
        let keys = table.keys();
        let table = table.entry().filter(|table| table.is_table());
        let known: Vec<&str> = engines.iter().map(|engine| engine.name).collect();
        let built_in = keys
            .engine
            .entry()
            .and_then(|name| findings.keep(name.one_of(&known)))
            .map(|at| &engines[at]);
        let script = keys.script.read(findings);
        if built_in.is_some()
            && let Some(script) = keys.script.entry()
        {
            let hint = "keep either `engine` or `script`";
            findings.extend(script.expected("of use beside `engine`", hint));
        }
        let mut values = table
            .and_then(|table| findings.keep(language.fields(table)))
            .unwrap_or_default();
        for (key, option) in built_in.map(BuiltIn::options).unwrap_or_default() {
            let written = table
                .and_then(|table| findings.keep(engine::read_option(&option, table.get(&key)?)));
            values.insert(key, written.unwrap_or_else(|| engine::default_of(&option)));
        }
        let turn_limit = keys.turn_limit.read(findings).unwrap_or(DEFAULT_TURN_LIMIT);
        values.insert("turn_limit", Field::Int(turn_limit.into()));
        let engine = built_in
            .map(|engine| EngineChoice::BuiltIn(engine.name))
            .or(script.map(EngineChoice::Script));
        let reads = OptionReads::new(&values);
        // gamepress itself reads these, and a built-in engine has no others than its own.
        for key in names::<RulesKeys>() {
            reads.mark(key);
        }
        if built_in.is_some() {
            reads.mark_all();
        }
        Rules {
            engine,
            turn_limit,
            reads: Arc::new(reads),
            values,
            built_in,
        }
    }

    /// The options of the chosen built-in engine, as the type that it declared them with.
    pub fn options<Options: DeserializeOwned>(&self) -> Options {
        serde_json::from_value(self.values.to_json())
            .expect("the options were read by this type's schema")
    }

    /// An option's other values or, of a number with no short list, its neighbours, which the rules
    /// may still refuse.
    pub fn alternatives(&self, key: &str) -> Vec<String> {
        if key == "turn_limit" {
            return Vec::new();
        }
        let Some(value) = self.values.get(key) else {
            return Vec::new();
        };
        let all = self
            .built_in
            .and_then(|engine| engine.values(key))
            .unwrap_or_else(|| match value {
                Field::Bool(flag) => vec![Field::Bool(!flag)],
                Field::Int(int) => [int.saturating_add(1), int.saturating_sub(1)]
                    .into_iter()
                    .filter(|next| *next >= 0)
                    .map(Field::Int)
                    .collect(),
                _ => Vec::new(),
            });
        all.iter()
            .filter(|other| *other != value)
            .map(Field::to_string)
            .collect()
    }
}
