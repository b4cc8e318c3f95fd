//! `row.NAME`: changes to one row, whatever its source, and the names by which rows are found.
//!
//! A key finds a row by its id, by its name, as `Pedlar#2` among the rows of one name, or as `#7`
//! among all. `RowIndex` resolves keys, and makes the plainest unique key for each row.

use std::collections::HashMap;

use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

use super::field::{Field, Fields, one_line, plain_name, same_name};
use super::kit::Renames;
use super::language::Language;
use super::path::quote_key;
use super::rows::{COUNT_NAMES, is_count_name};
use super::tree::Located;
use crate::diag::{Code, Finding, Findings, Location, Result, counted, suggest};

/// The id and the name by which a row can be found.
pub struct RowLabel {
    id: Option<String>,
    name: String,
}

impl RowLabel {
    pub fn of(fields: &Fields) -> RowLabel {
        let id = fields
            .get("id")
            .filter(|id| !id.is_blank())
            .map(|id| one_line(&id.to_string()));
        RowLabel {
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

/// A name for a row that has none: its first two scalar values, apart from its count.
pub fn first_values(fields: &Fields) -> String {
    let values: Vec<String> = fields
        .iter()
        .filter(|(name, field)| !field.is_blank() && !is_count_name(name))
        .filter(|(_, field)| !matches!(field, Field::List(_) | Field::Table(_)))
        .take(2)
        .map(|(_, field)| field.to_string())
        .collect();
    one_line(&values.join(" "))
}

/// A name as it is compared: on one line, in lower case and in Unicode NFC.
fn fold_case(name: &str) -> String {
    let mut line = one_line(name);
    line.make_ascii_lowercase();
    if line.is_ascii() {
        line
    } else {
        line.nfc().flat_map(char::to_lowercase).collect()
    }
}

/// An index of one component's rows, by their ids and names.
pub struct RowIndex<'a> {
    labels: &'a [RowLabel],
    component: &'a str,
    by_id: HashMap<String, Vec<usize>>,
    by_name: HashMap<String, Vec<usize>>,
}

impl<'a> RowIndex<'a> {
    pub fn new(labels: &'a [RowLabel], component: &'a str) -> RowIndex<'a> {
        let mut by_id = HashMap::<_, Vec<_>>::new();
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, label) in labels.iter().enumerate() {
            if let Some(id) = &label.id {
                by_id.entry(fold_case(id)).or_default().push(index);
            }
            by_name
                .entry(fold_case(&label.name))
                .or_default()
                .push(index);
        }
        RowIndex {
            labels,
            component,
            by_id,
            by_name,
        }
    }

    /// The rows that `key` may mean: by id, by name, as `Pedlar#2` among its namesakes, or as `#7`
    /// among all.
    pub fn matches(&self, key: &str) -> Vec<usize> {
        let plain = fold_case(key);
        if let Some(found) = self.by_id.get(&plain).or(self.by_name.get(&plain)) {
            // Of names that differ only in case or spacing, the exact spelling wins.
            let is_exact = |index: &usize| self.labels[*index].name == key;
            let exact: Vec<usize> = found.iter().copied().filter(is_exact).collect();
            return if exact.len() == 1 {
                exact
            } else {
                found.clone()
            };
        }
        if let Some(index) = self.find_numbered(&plain) {
            return vec![index];
        }
        // A component's only row also answers to the component's name.
        if self.labels.len() == 1 && plain == fold_case(self.component) {
            return vec![0];
        }
        Vec::new()
    }

    /// The row that a case-folded `name#2` or `#7` means.
    fn find_numbered(&self, key: &str) -> Option<usize> {
        let (name, number) = key.rsplit_once('#')?;
        let position = number.parse::<usize>().ok()?.checked_sub(1)?;
        match name.trim() {
            "" => (position < self.labels.len()).then_some(position),
            name => self.by_name.get(name)?.get(position).copied(),
        }
    }

    /// A key that finds this row alone, and that can be quoted.
    pub fn key(&self, index: usize) -> String {
        let RowLabel { id, name } = &self.labels[index];
        let plain = fold_case(name);
        let is_unique = |found: Option<&Vec<usize>>| found.is_some_and(|found| found.len() == 1);
        if is_usable_key(name)
            && is_unique(self.by_name.get(&plain))
            && !self.by_id.contains_key(&plain)
        {
            return name.clone();
        }
        if let Some(id) = id
            && is_usable_key(id)
            && is_unique(self.by_id.get(&fold_case(id)))
        {
            return id.clone();
        }
        let place = self.by_name[&plain].partition_point(|other| *other < index);
        let numbered = format!("{name}#{}", place + 1);
        if is_usable_key(name) && self.matches(&numbered) == [index] {
            numbered
        } else {
            format!("#{}", index + 1)
        }
    }

    /// The one row that `key` means.
    pub fn find(&self, key: &str, at: &Location) -> Result<usize> {
        let finding = match self.matches(key).as_slice() {
            [only] => return Ok(*only),
            [] => self.not_found(key),
            several => self.ambiguous(key, several),
        };
        Err(finding.at(at).into())
    }

    fn not_found(&self, key: &str) -> Finding {
        let names: IndexSet<&String> = self
            .labels
            .iter()
            .flat_map(|label| std::iter::once(&label.name).chain(&label.id))
            .filter(|name| !name.is_empty())
            .collect();
        let hint = if names.is_empty() {
            "write \"#1\" for its first row".into()
        } else {
            suggest(key, names)
        };
        Finding::invalid(format!("`{}` has no row `{key}`", self.component)).hint(hint)
    }

    fn ambiguous(&self, key: &str, matches: &[usize]) -> Finding {
        let rows = counted(matches.len(), "row");
        let examples: Vec<String> = matches
            .iter()
            .take(2)
            .map(|index| quote_key(&self.key(*index)))
            .collect();
        let hint = format!(
            "name one of them, such as row.{}",
            examples.join(" or row.")
        );
        Finding::invalid(format!("`{}` has {rows} called `{key}`", self.component)).hint(hint)
    }
}

/// Whether `key` is short enough to type, and `quote_key` can quote it.
fn is_usable_key(key: &str) -> bool {
    const MAX_KEY_BYTES: usize = 200;
    let needs_both_quotes = key.contains('\'') && key.contains(['"', '\\']);
    !key.is_empty() && key.len() <= MAX_KEY_BYTES && !needs_both_quotes
}

/// The fields that one `row.NAME` sets.
pub struct RowChange {
    pub fields: Fields,
    pub at: Location,
}

impl RowChange {
    /// Reads the table of `row.KEY`, and adds the names of any new fields to `known`.
    pub fn read(
        key: &str,
        table: &Located,
        language: &Language,
        renames: &Renames,
        known: &mut IndexSet<String>,
    ) -> Result<RowChange> {
        if !table.is_table() {
            let hint = format!("name the field too, as in row.{}.cost = 3", quote_key(key));
            return Err(table.expected("a change to a row", hint));
        }
        let mut fields = Fields::default();
        let mut findings = Findings::default();
        for (name, value) in table.entries() {
            // A name that a column has is not taken for the heading that another had.
            let is_known = known.iter().any(|known| same_name(known, name));
            let name = if is_known {
                name.into()
            } else {
                renames.name(name)
            };
            if let Some(finding) = misspelt(&name, known) {
                findings.push(finding.at(&value.at));
            }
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
        findings.into_result(RowChange {
            fields,
            at: table.at.clone(),
        })
    }

    /// Whether it sets the number of copies.
    pub fn has_count(&self) -> bool {
        COUNT_NAMES
            .iter()
            .any(|name| self.fields.get(name).is_some())
    }

    /// Sets its fields on a row. A new count replaces the old one under any of its names.
    pub fn apply(&self, fields: &mut Fields) {
        if self.has_count() {
            for name in COUNT_NAMES {
                fields.remove(name);
            }
        }
        for (name, field) in self.fields.iter() {
            fields.insert(name, field.clone());
        }
    }
}

/// Reports a new field that is one typo away from a column. A change may add a field, but such a
/// one would silently change nothing.
fn misspelt(name: &str, known: &IndexSet<String>) -> Option<Finding> {
    /// Shorter names are too often one edit apart on purpose.
    const MIN_CHARS: usize = 4;
    /// Bounds the time that the edit distance takes.
    const MAX_CHARS: usize = 100;

    // `name.ru` counts as `name`.
    let mut columns = known
        .iter()
        .map(|column| column.split('.').next().unwrap_or_default())
        .chain(["count"]);
    let plain: String = plain_name(name).take(MAX_CHARS).collect();
    if plain == "art"
        || is_count_name(name)
        || columns.clone().any(|column| same_name(column, name))
    {
        return None;
    }
    let meant = columns.find(|column| {
        let column: String = plain_name(column).take(MAX_CHARS).collect();
        // `cost2` beside `cost1` is no typo.
        let differs_in_number =
            column.trim_end_matches(char::is_numeric) == plain.trim_end_matches(char::is_numeric);
        !differs_in_number
            && column.chars().count() >= MIN_CHARS
            && strsim::damerau_levenshtein(&column, &plain) == 1
    })?;
    let hint = format!(
        "did you mean `{meant}`? To add a field, give it to all the rows in `fields` first"
    );
    Some(Finding::new(Code::UnknownField, format!("no row has the field `{name}`")).hint(hint))
}
