//! `[playtest] meant`: the cards that are strong or weak on purpose.
//!
//! An entry is a row's name or `field=value`, in the game's first language. One that matches no row
//! is a mistake, unless a kit wrote it, or a variant or `--set` is what took its rows away.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::changes::{first_values, own_name};
use super::field::{Field, Fields, same_name};
use super::path::path_keys;
use super::{Choice, Component, ComponentKind, Game, Selection};
use crate::diag::{Finding, Findings, Location, suggest};

#[derive(Clone, Debug, Default)]
pub struct Meant {
    /// The entries that excuse some row, as they are written.
    pub entries: Vec<String>,
    /// As `(component, row)` indexes.
    rows: BTreeSet<(usize, usize)>,
}

impl Meant {
    /// Finds the rows of `entries` in a game that is otherwise read.
    pub(super) fn find(
        entries: Vec<(String, Location)>,
        game: &Game,
        findings: &mut Findings,
    ) -> Meant {
        let mut meant = Meant::default();
        // After a fault, rows may be missing only because they could not be read.
        if entries.is_empty() || findings.has_errors() {
            return meant;
        }
        let mut first_language = None;
        if game.lang != game.languages[0] {
            first_language = read_again(game, |selection| selection.lang = None);
        }
        let first = first_language.as_ref().unwrap_or(game);
        // A game may have a spreadsheet of its own for each language, with other rows.
        let named = if first.all_rows() == game.all_rows() {
            first
        } else {
            game
        };

        let is_from_kit = |at: &Location| game.kit.as_ref().is_some_and(|kit| kit.wrote(at));
        let mut unmatched = Vec::new();
        for (entry, at) in entries {
            let mut rows = named.all_rows();
            rows.retain(|&(index, row)| {
                let component = &named.components[index];
                component.part.is_none() && matches_row(&entry, component, row)
            });
            if !rows.is_empty() {
                meant.rows.extend(rows);
                meant.entries.push(entry);
            } else if !is_from_kit(&at) && !matches_any(&entry, first) {
                unmatched.push((entry, at));
            }
        }
        for undo in [undo_settings, undo_variants] {
            if !unmatched.is_empty()
                && let Some(unchanged) = read_again(first, undo)
            {
                unmatched.retain(|(entry, _)| !matches_any(entry, &unchanged));
            }
        }
        for (entry, at) in unmatched {
            findings.push(no_such_row(&entry, first).at(&at));
        }
        meant
    }

    pub fn contains(&self, row: (usize, usize)) -> bool {
        self.rows.contains(&row)
    }
}

/// The game under a changed selection, faults and all. `None` if that is no change.
fn read_again(game: &Game, change: fn(&mut Selection)) -> Option<Game> {
    let mut selection = game.selection.clone();
    change(&mut selection);
    if selection == game.selection {
        return None;
    }
    let (game, _) = game.source.resolve_partial(&selection).ok()?;
    Some(game)
}

/// Drops each `--set` that may change a row, or its number of copies.
fn undo_settings(selection: &mut Selection) {
    let may_change_rows = |table: &str| table == "rules" || ComponentKind::named(table).is_some();
    selection
        .settings
        .retain(|setting| !path_keys(&setting.path).next().is_some_and(may_change_rows));
}

fn undo_variants(selection: &mut Selection) {
    undo_settings(selection);
    selection.variants.clear();
}

/// Whether it matches a row of any kind, even one with no copies.
fn matches_any(entry: &str, game: &Game) -> bool {
    let is_in = |component: &Component| {
        (0..component.listed_rows().len()).any(|row| matches_row(entry, component, row))
    };
    let is_left_out = |fields: &Fields| {
        is_named(
            entry,
            &own_name(fields).unwrap_or_else(|| first_values(fields)),
        ) || matches_fields(entry, fields)
    };
    game.components.iter().any(is_in) || game.rows_without_copies.iter().any(is_left_out)
}

/// A row answers to the name that findings give it, and to its key for `--set`.
fn matches_row(entry: &str, component: &Component, index: usize) -> bool {
    let row = &component.listed_rows()[index];
    is_named(entry, &component.listed_name(index))
        || is_named(entry, &row.key)
        || matches_fields(entry, &row.fields)
}

fn is_named(entry: &str, name: &str) -> bool {
    entry.trim().to_lowercase() == name.to_lowercase()
}

/// Whether `entry` is the row's id, or a `field=value` that holds for it.
fn matches_fields(entry: &str, fields: &Fields) -> bool {
    let (name, value) = entry.split_once('=').unwrap_or(("id", entry));
    fields.get(name).is_some_and(|field| field.matches(value))
}

fn no_such_row(entry: &str, game: &Game) -> Finding {
    let Some((field, value)) = entry.split_once('=') else {
        let mut names = IndexSet::new();
        for component in &game.components {
            names.extend((0..component.listed_rows().len()).map(|row| component.listed_name(row)));
        }
        return Finding::invalid(format!(
            "`meant` names `{entry}`, and no card is called that"
        ))
        .hint(suggest(entry, names));
    };
    let field = field.trim();
    let components = || game.components.iter();
    let columns: IndexSet<&String> = components()
        .flat_map(|component| component.field_names.iter())
        .collect();
    if !columns.iter().any(|column| same_name(column, field)) {
        return Finding::invalid(format!(
            "`meant` asks for the field `{field}`, which no row has"
        ))
        .hint(suggest(field, columns));
    }
    let values: IndexSet<String> = components()
        .flat_map(Component::listed_rows)
        .filter_map(|row| row.fields.get(field))
        .filter(|value| !value.is_blank())
        .map(Field::to_string)
        .collect();
    Finding::invalid(format!(
        "`meant` asks for `{entry}`, and no card has that `{field}`"
    ))
    .hint(suggest(value.trim(), values))
}
