//! Lays a user's game over a kit's file.
//!
//! The two trees merge as a variant does, except that the user's rows replace the sample. Values
//! keep their locations, so the merged tree still tells which of them the kit wrote.

use std::sync::Arc;

use super::Kit;
use crate::diag::{Location, Result};
use crate::files::{FileKind, FilePath};
use crate::game::tree::{Located, Value};
use crate::game::{Choice, design, same_name};

/// The keys that give a component rows.
pub(super) const ROW_KEYS: [&str; 4] = ["data", "cards", "images", "each"];
/// The keys that make sense only with the rows that they were written for.
const SAMPLE_KEYS: [&str; 3] = ["sheet", "where", "row"];
/// `[rules]` is one level down, and `[deck.cards]` two.
const HEADING_DEPTH: usize = 2;

impl Kit {
    /// The kit's file with `own` laid over it.
    pub(in crate::game) fn under(&self, own: &Located) -> Result<Located> {
        let mut root = self.root.clone();
        if self.is_built_in() {
            move_headings(&mut root, &own.at, HEADING_DEPTH);
        }
        make_room(Some(self), &mut root, own);
        root.merge(own)?;
        take_headings(&mut root, own, HEADING_DEPTH);
        Ok(root)
    }

    /// The keys, as dotted paths with their text, that make a list given alone the main
    /// component's rows. `key` is `data` or `images`. Of a workbook's `worksheets`, one that is
    /// named after another of the kit's components goes to that.
    pub fn keys_for_list(
        &self,
        key: &str,
        file: &str,
        worksheets: &[String],
    ) -> Vec<(String, String)> {
        let main = self.main.path();
        let mut keys = vec![(format!("{main}.{key}"), file.to_owned())];
        if worksheets.len() < 2 {
            return keys;
        }
        let mut unclaimed = Vec::new();
        let mut main_sheet = None;
        for sheet in worksheets {
            let mut components = self.components.iter();
            match components.find(|component| same_name(&component.name, sheet)) {
                Some(component) if *component == self.main => main_sheet = Some(sheet),
                Some(component) => {
                    keys.push((format!("{}.{key}", component.path()), file.into()));
                    keys.push((format!("{}.sheet", component.path()), sheet.clone()));
                }
                None => unclaimed.push(sheet),
            }
        }
        // Among several, the reader picks one, and warns of the others.
        if let (Some(sheet), _) | (None, &[sheet]) = (main_sheet, &unclaimed[..]) {
            keys.push((format!("{main}.sheet"), sheet.clone()));
        }
        keys
    }
}

/// Takes the kit's sample out of each component to which the layer `over` gives rows.
pub fn make_room(kit: Option<&Kit>, root: &mut Located, over: &Located) {
    let Some(kit) = kit else { return };
    for component in &kit.components {
        let path = [component.kind.name(), &component.name];
        // A table by number changes items of the list that is there.
        let gives_rows = over.at_path(&path).is_some_and(|table| {
            let mut rows = ROW_KEYS.iter().filter_map(|key| table.get(key));
            rows.any(|rows| !rows.is_by_number())
        });
        let table = root.get_mut(path[0]).and_then(|all| all.get_mut(path[1]));
        if gives_rows && let Some(table) = table {
            for key in ROW_KEYS.iter().chain(&SAMPLE_KEYS) {
                if table.get(key).is_some_and(|entry| kit.wrote(&entry.at)) {
                    table.remove(key);
                }
            }
        }
    }
}

/// Whether a component's table has rows that are not a kit's sample.
pub(super) fn has_own_rows(kit: Option<&Kit>, table: &Located) -> bool {
    let mut rows = ROW_KEYS.iter().filter_map(|key| table.get(key));
    rows.any(|rows| !kit.is_some_and(|kit| kit.wrote(&rows.at)))
}

/// Locates each table at `at`, so that a finding about a whole table points to the user's file.
fn move_headings(table: &mut Located, at: &Location, depth: usize) {
    if !table.is_table() {
        return;
    }
    table.at = at.clone();
    if depth > 0 {
        for (_, child) in table.entries_mut() {
            move_headings(child, at, depth - 1);
        }
    }
}

/// Locates each table that `own` has too at the heading there.
fn take_headings(table: &mut Located, own: &Located, depth: usize) {
    table.at = own.at.clone();
    if depth == 0 {
        return;
    }
    for (key, own) in own.entries() {
        if let Some(child) = table.get_mut(key) {
            take_headings(child, own, depth - 1);
        }
    }
}

/// Puts `prefix` before each path in a kit's file, which lies in `folder`.
pub(super) fn prefix_paths(root: &mut Located, prefix: &str, folder: &FilePath) {
    for (key, table) in root.entries_mut() {
        if !["labels", "phrases"].contains(&key) {
            prefix_value(key, table, prefix, folder);
        }
    }
}

fn prefix_value(key: &str, entry: &mut Located, prefix: &str, folder: &FilePath) {
    match &mut entry.value {
        Value::Text(text) if is_own_path(key, text, folder) => text.insert_str(0, prefix),
        Value::List(items) => {
            for item in Arc::make_mut(items) {
                prefix_value(key, item, prefix, folder);
            }
        }
        Value::Table(table) => {
            for (key, child) in Arc::make_mut(table).iter_mut() {
                prefix_value(key, child, prefix, folder);
            }
        }
        _ => {}
    }
}

/// Whether the text of `key` leads to files of the kit's. One that starts with a tag comes from a
/// cell, and so leads to the user's.
fn is_own_path(key: &str, text: &str, folder: &FilePath) -> bool {
    if text.starts_with(['{', '/']) {
        return false;
    }
    match key {
        "images" | "fonts" => true,
        "design" => folder.join(text).join(design::FILE).exists(),
        _ => FileKind::NAMED.iter().any(|kind| kind.accepts(text)),
    }
}
