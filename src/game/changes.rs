//! `row.NAME`: changes to one row, whatever its source, and the names by which rows are found.

use std::collections::HashMap;

use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

use super::field::{Field, Fields, plain_name, same_name};
use super::language::Language;
use super::path::quote_key;
use super::rows::COUNT_NAMES;
use super::tree::Located;
use crate::diag::{Code, Finding, Findings, Location, Result, counted, suggest};

/// What a row can be called.
pub struct Label {
    id: Option<String>,
    name: String,
}

impl Label {
    pub fn of(fields: &Fields) -> Label {
        let id = fields
            .get("id")
            .filter(|id| !id.is_blank())
            .map(|id| one_line(&id.to_string()));
        Label {
            id,
            name: own_name(fields).unwrap_or_else(|| first_values(fields)),
        }
    }
}

/// The value of the field that names a row, if it has one.
pub fn own_name(fields: &Fields) -> Option<String> {
    let mut named = ["name", "title", "card name", "card"]
        .iter()
        .filter_map(|key| fields.get(key));
    named
        .find(|name| !name.is_blank())
        .map(|name| one_line(&name.to_string()))
}

/// What tells a row with no name from the others.
pub fn first_values(fields: &Fields) -> String {
    let is_count = |name: &str| COUNT_NAMES.iter().any(|count| same_name(count, name));
    let values = fields
        .iter()
        .filter(|(name, field)| !field.is_blank() && !is_count(name))
        .map(|(_, field)| field);
    let telling = values.filter(|field| !matches!(field, Field::List(_) | Field::Table(_)));
    one_line(
        &telling
            .take(2)
            .map(Field::to_string)
            .collect::<Vec<_>>()
            .join(" "),
    )
}

fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
    }
    line
}

fn folded(name: &str) -> String {
    let mut line = one_line(name);
    line.make_ascii_lowercase();
    if line.is_ascii() {
        line
    } else {
        line.nfc().flat_map(char::to_lowercase).collect()
    }
}

/// The rows of one component, in order, by what they can be called.
pub struct Directory<'a> {
    labels: &'a [Label],
    component: &'a str,
    by_id: HashMap<String, Vec<usize>>,
    by_name: HashMap<String, Vec<usize>>,
}

impl<'a> Directory<'a> {
    pub fn new(labels: &'a [Label], component: &'a str) -> Directory<'a> {
        let mut by_id = HashMap::<_, Vec<_>>::new();
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, label) in labels.iter().enumerate() {
            for id in label.id.iter() {
                by_id.entry(folded(id)).or_default().push(index);
            }
            by_name.entry(folded(&label.name)).or_default().push(index);
        }
        Directory {
            labels,
            component,
            by_id,
            by_name,
        }
    }

    /// The rows that `key` may mean: by id, by name, as `Pedlar#2` among its namesakes, or as `#7` among all.
    pub fn matches(&self, key: &str) -> Vec<usize> {
        let plain = folded(key);
        if let Some(found) = self.by_id.get(&plain).or(self.by_name.get(&plain)) {
            let is_exact = |index: &usize| self.labels[*index].name == key;
            let exact: Vec<usize> = found.iter().copied().filter(is_exact).collect();
            return if exact.len() == 1 {
                exact
            } else {
                found.clone()
            };
        }
        let numbered = || {
            let (name, number) = plain.rsplit_once('#')?;
            let place = number.parse::<usize>().ok()?.checked_sub(1)?;
            match name.trim() {
                "" => Some(place).filter(|place| *place < self.labels.len()),
                name => self.by_name.get(name)?.get(place).copied(),
            }
        };
        let is_the_only = self.labels.len() == 1 && plain == folded(self.component);
        numbered()
            .or(is_the_only.then_some(0))
            .into_iter()
            .collect()
    }

    /// A key that finds this row alone, and that can be quoted.
    pub fn key(&self, index: usize) -> String {
        let Label { id, name } = &self.labels[index];
        let is_fit = |key: &str| {
            !key.is_empty()
                && key.len() <= 200
                && !(key.contains('\'') && key.contains(['"', '\\']))
        };
        let plain = folded(name);
        let is_alone = |found: Option<&Vec<usize>>| found.is_some_and(|found| found.len() == 1);
        if is_fit(name) && is_alone(self.by_name.get(&plain)) && !self.by_id.contains_key(&plain) {
            return name.clone();
        }
        if let Some(id) = id
            .as_ref()
            .filter(|id| is_fit(id) && is_alone(self.by_id.get(&folded(id))))
        {
            return id.clone();
        }
        let place = self.by_name[&plain].partition_point(|other| *other < index);
        let numbered = format!("{name}#{}", place + 1);
        if is_fit(name) && self.matches(&numbered) == [index] {
            numbered
        } else {
            format!("#{}", index + 1)
        }
    }

    /// The one row that `key` means.
    pub fn find(&self, key: &str, at: &Location) -> Result<usize> {
        let component = self.component;
        let finding = match self.matches(key)[..] {
            [only] => return Ok(only),
            [] => {
                let names = self
                    .labels
                    .iter()
                    .flat_map(|label| std::iter::once(&label.name).chain(&label.id));
                let names: IndexSet<&String> = names.filter(|name| !name.is_empty()).collect();
                let hint = if names.is_empty() {
                    "write \"#1\" for its first row".into()
                } else {
                    suggest(key, names)
                };
                Finding::invalid(format!("`{component}` has no row `{key}`")).hint(hint)
            }
            ref several => {
                let keys: Vec<String> = several
                    .iter()
                    .take(2)
                    .map(|index| quote_key(&self.key(*index)))
                    .collect();
                let message = format!(
                    "`{component}` has {} called `{key}`",
                    counted(several.len(), "row")
                );
                Finding::invalid(message).hint(format!(
                    "name one of them, such as row.{}",
                    keys.join(" or row.")
                ))
            }
        };
        Err(finding.at(at).into())
    }
}

/// The fields that one `row.NAME` sets.
pub struct Change {
    pub fields: Fields,
    pub at: Location,
}

impl Change {
    /// Adds the fields that are new to `known`.
    pub fn read(
        key: &str,
        table: &Located,
        language: &Language,
        known: &mut IndexSet<String>,
    ) -> Result<Change> {
        if table.table().is_err() {
            let hint = format!("name the field too, as in row.{}.cost = 3", quote_key(key));
            return Err(table.wrong("a change to a row", hint));
        }
        let mut fields = Fields::default();
        let mut findings = Findings::default();
        for (name, value) in table.entries() {
            findings.extend(misspelt(name, known).map(|finding| finding.at(&value.at)));
            if !language.is_for_others(value) {
                fields.insert(name, language.field(value)?);
            }
        }
        language.fold_columns(&mut fields);
        let is_new = |name: &&str| !known.iter().any(|known| same_name(known, name));
        let new: Vec<String> = fields
            .iter()
            .map(|(name, _)| name)
            .filter(is_new)
            .map(String::from)
            .collect();
        known.extend(new);
        findings.into_result(Change {
            fields,
            at: table.at.clone(),
        })
    }

    pub fn has_count(&self) -> bool {
        COUNT_NAMES
            .iter()
            .any(|name| self.fields.get(name).is_some())
    }

    pub fn apply(&self, fields: &mut Fields) {
        if self.has_count() {
            for name in COUNT_NAMES.iter() {
                fields.remove(name);
            }
        }
        for (name, field) in self.fields.iter() {
            fields.insert(name, field.clone());
        }
    }
}

/// A change may add a field, but one that is a slip of the finger from a column would silently change nothing.
fn misspelt(name: &str, known: &IndexSet<String>) -> Option<Finding> {
    let columns = || {
        known
            .iter()
            .map(|column| column.split('.').next().unwrap_or_default())
            .chain(["count"])
    };
    let plain: String = plain_name(name).take(100).collect();
    let is_near = |column: &&str| {
        let column: String = plain_name(column).take(100).collect();
        let is_numbered =
            column.trim_end_matches(char::is_numeric) == plain.trim_end_matches(char::is_numeric);
        !is_numbered
            && column.chars().count() >= 4
            && strsim::damerau_levenshtein(&column, &plain) == 1
    };
    if plain == "art"
        || columns()
            .chain(COUNT_NAMES)
            .any(|column| same_name(column, name))
    {
        return None;
    }
    let hint = format!(
        "did you mean `{}`? To add a field, give it to all the rows in `fields` first",
        columns().find(is_near)?
    );
    Some(Finding::new(Code::UnknownField, format!("no row has the field `{name}`")).hint(hint))
}
