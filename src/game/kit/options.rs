//! `[kit.options]`: what each key of `[rules]` may be. An option has the type of its default.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::diag::{Finding, Findings, Result, suggest};
use crate::game::field::Field;
use crate::game::file::check;
use crate::game::key::{Key, Named, TableOf, Text, key_type, names};
use crate::game::language::Language;
use crate::game::tree::{Located, Value};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(inline)]
pub struct OptionKeys {
    /// What it does.
    about: Key<Text>,
    /// All that it may be.
    values: Key<Values>,
    /// The least that it may be.
    min: Key<Bound>,
    /// The most that it may be.
    max: Key<Bound>,
}

key_type!(
    Values: Vec<Field> = |entry: &Located| entry.items().iter().map(to_field).collect(),
    json!({"type": "array"})
);
key_type!(Bound: f64 = read_bound, json!({"type": "number"}));

#[derive(Debug)]
pub struct KitOption {
    pub name: String,
    pub about: String,
    pub default: Field,
    /// Empty if it may be anything of its type.
    pub values: Vec<Field>,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

impl KitOption {
    /// `root` is the kit's file, which has the defaults.
    pub(super) fn read_all(
        tables: &Key<Named<TableOf<OptionKeys>>>,
        root: &Located,
        findings: &mut Findings,
    ) -> Vec<KitOption> {
        let mut options = Vec::new();
        for (name, table) in tables.named() {
            let Some(entry) = table.entry() else { continue };
            check(entry, "a kit's option", names::<OptionKeys>(), findings);
            let Some(default) = root.at_path(&["rules", name]) else {
                let finding = Finding::invalid(format!("the option `{name}` has no default"));
                findings.push(finding.at(&entry.at).hint("give it one under [rules]"));
                continue;
            };
            let Some(default) = findings.keep(to_field(default)) else {
                continue;
            };
            let keys = table.keys();
            options.push(KitOption {
                name: name.into(),
                about: keys.about.read(findings).unwrap_or_default(),
                default,
                values: keys.values.read(findings).unwrap_or_default(),
                min: keys.min.read(findings),
                max: keys.max.read(findings),
            });
        }
        options
    }

    /// Reads a value that is given to the option.
    pub(in crate::game) fn read(&self, entry: &Located, language: &Language) -> Result<Field> {
        let field = language.field(entry)?;
        if !self.values.is_empty() {
            let written = field.to_string();
            let listed = self.values.iter().find(|value| value.matches(&written));
            return listed.cloned().ok_or_else(|| {
                let hint = suggest(&written, self.values.iter().map(Field::to_string));
                entry.expected(&format!("one of the values of `{}`", self.name), hint)
            });
        }
        match (&self.default, field) {
            (Field::Bool(_), _) => entry.flag().map(Field::Bool),
            (Field::Int(_), field @ Field::Int(_))
            | (Field::Float(_), field @ (Field::Int(_) | Field::Float(_)))
                if self.is_in_range(&field) =>
            {
                Ok(field)
            }
            (Field::Int(_) | Field::Float(_), _) => {
                let hint = format!("write one without quotes, such as {}", self.default);
                Err(entry.expected(&self.range_in_words(), hint))
            }
            (Field::Text(_), _) => language.pick(entry).text().map(Field::Text),
            (Field::List(_), field @ Field::List(_)) => Ok(field),
            (Field::List(_), only) => Ok(Field::List(vec![only])),
            (_, field) => Ok(field),
        }
    }

    pub(in crate::game) fn is_in_range(&self, field: &Field) -> bool {
        field.number().is_none_or(|number| {
            self.min.is_none_or(|min| number >= min) && self.max.is_none_or(|max| number <= max)
        })
    }

    /// Such as "a whole number from 1 to 4".
    fn range_in_words(&self) -> String {
        let noun = match self.default {
            Field::Int(_) => "a whole number",
            _ => "a number",
        };
        match self.bounds_in_words() {
            Some(bounds) => format!("{noun} {bounds}"),
            None => noun.into(),
        }
    }

    fn bounds_in_words(&self) -> Option<String> {
        match (self.min, self.max) {
            (Some(min), Some(max)) => Some(format!("from {min} to {max}")),
            (Some(min), None) => Some(format!("from {min} up")),
            (None, Some(max)) => Some(format!("up to {max}")),
            (None, None) => None,
        }
    }

    /// What it does and may be, in one line.
    pub fn summary(&self) -> String {
        let about = self.about.trim_end_matches('.');
        let values: Vec<String> = self
            .values
            .iter()
            .map(|value| value.to_json().to_string())
            .collect();
        match (values.split_last(), self.bounds_in_words()) {
            (Some((last, others @ [_, ..])), _) => {
                format!("{about}: {} or {last}", others.join(", "))
            }
            (_, Some(bounds)) => format!("{about} ({bounds})"),
            _ => about.into(),
        }
    }
}

fn to_field(entry: &Located) -> Result<Field> {
    Language::new("en", &["en".into()]).field(entry)
}

fn read_bound(entry: &Located) -> Result<f64> {
    match entry.value {
        Value::Int(int) => Ok(int as f64),
        Value::Float(float) if float.is_finite() => Ok(float),
        _ => Err(entry.expected("a number", "write it without quotes")),
    }
}
