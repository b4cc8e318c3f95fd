//! `[rules]`: who plays the game, and with what options.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::engine::{self, BuiltIn};
use super::field::{Field, Fields};
use super::key::{Integer, Key, TableOf, Text, names};
use super::kit::{Kit, KitOption};
use super::language::Language;
use super::option_reads::OptionReads;
use crate::diag::{Finding, Findings};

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
    kit: Option<Arc<Kit>>,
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
        kit: Option<Arc<Kit>>,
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
        if let (Some(kit), Some(at)) = (&kit, keys.engine.at())
            && keys.script.at().is_some_and(|script| kit.wrote(script))
        {
            let message = format!(
                "the {} kit has rules of its own, and so has this game",
                kit.name
            );
            let hint = "keep either the kit or `engine`";
            findings.push(Finding::invalid(message).at(at).hint(hint));
        } else if built_in.is_some()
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
        // An option that the user leaves as the kit has it is not theirs to hear about.
        let mut untouched = Vec::new();
        for option in kit.iter().flat_map(|kit| &kit.options) {
            let Some(entry) = table.and_then(|table| table.get(&option.name)) else {
                continue;
            };
            let value = findings.keep(option.read(entry, language));
            let is_in_a_file = entry.at.line().is_some();
            if is_in_a_file && value.as_ref() == Some(&option.default) {
                untouched.push(option.name.as_str());
            }
            values.insert(
                option.name.as_str(),
                value.unwrap_or_else(|| option.default.clone()),
            );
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
        for key in untouched {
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
            kit,
        }
    }

    fn kit_option(&self, key: &str) -> Option<&KitOption> {
        let options = &self.kit.as_ref()?.options;
        options.iter().find(|option| option.name == key)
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
        let option = self.kit_option(key);
        let listed = option.map(|option| option.values.clone());
        let all = self
            .built_in
            .and_then(|engine| engine.values(key))
            .or(listed.filter(|values| !values.is_empty()))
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
            .filter(|other| option.is_none_or(|option| option.is_in_range(other)))
            .map(Field::to_string)
            .collect()
    }
}
