//! `columns`: which column plays which part in a design, and which to leave off.
//!
//! This module reads the choices, and checks that their columns exist. `design::roles` applies
//! them.

use serde_json::json;

use super::component::Component;
use super::field::same_name;
use super::key::{KeyType, Name, OneOrMany, key_type};
use super::kit::Kit;
use super::rows::is_count_name;
use super::tree::Located;
use crate::diag::{Code, Finding, Findings, Location, Result, suggest};

/// One key of `columns`.
#[derive(Clone, Debug)]
pub struct ColumnChoice {
    /// Such as `title`, or `hide`. The designs know which there are.
    pub part: String,
    pub columns: Vec<String>,
    pub at: Location,
}

key_type!(
    Columns: Vec<ColumnChoice> = read,
    json!({"type": "object", "additionalProperties": {"type": ["string", "integer", "array"]}})
);

fn read(table: &Located) -> Result<Vec<ColumnChoice>> {
    let choice = |(part, columns): (&str, &Located)| {
        Ok(ColumnChoice {
            part: part.into(),
            columns: OneOrMany::<Name>::read(columns)?,
            at: columns.at.clone(),
        })
    };
    table.table()?.entries().map(choice).collect()
}

/// Gives each component those of the game's choices that name its columns, and reports unknown
/// columns.
///
/// A component that is left out may have any column, so the game's choices are only checked if
/// `is_complete` says that none is.
pub fn distribute(
    shared: &[ColumnChoice],
    is_complete: bool,
    components: &mut [Component],
    findings: &mut Findings,
) {
    let all: Vec<String> = components
        .iter()
        .flat_map(|component| component.field_names.iter().cloned())
        .collect();
    if is_complete {
        require_known(shared, &all, findings);
    }
    for component in components {
        require_known(&component.columns, &component.field_names, findings);
        for choice in shared {
            let mut choice = choice.clone();
            choice
                .columns
                .retain(|column| has_column(&component.field_names, column));
            // A component's own choice wins, except that hidden columns add up.
            match component
                .columns
                .iter_mut()
                .find(|own| own.part == choice.part)
            {
                Some(own) if own.part == "hide" => own.columns.extend(choice.columns),
                None if !choice.columns.is_empty() => component.columns.push(choice),
                _ => {}
            }
        }
    }
}

/// A kit's choices name the columns of its samples, which the user's rows need not have.
pub fn drop_unknown_of_kit(
    kit: &Kit,
    shared: &mut Vec<ColumnChoice>,
    components: &mut [Component],
) {
    let drop_unknown = |choices: &mut Vec<ColumnChoice>, known: &[String]| {
        choices.retain_mut(|choice| {
            if !kit.wrote(&choice.at) || choice.columns.is_empty() {
                return true;
            }
            choice.columns.retain(|column| has_column(known, column));
            !choice.columns.is_empty()
        });
    };
    let mut all = Vec::new();
    for component in components {
        drop_unknown(&mut component.columns, &component.field_names);
        all.extend(component.field_names.iter().cloned());
    }
    drop_unknown(shared, &all);
}

/// Reports each column in `choices` that is not `known`.
fn require_known(choices: &[ColumnChoice], known: &[String], findings: &mut Findings) {
    for choice in choices {
        for column in &choice.columns {
            if column.is_empty() || is_count_name(column) || has_column(known, column) {
                continue;
            }
            let message = format!("`columns` names the column `{column}`, which no row has");
            let finding = Finding::new(Code::UnknownField, message);
            findings.push(finding.at(&choice.at).hint(suggest(column, known)));
        }
    }
}

/// Whether `column` is among `known`, itself or as a translation such as `name.ru`.
fn has_column(known: &[String], column: &str) -> bool {
    known.iter().any(|name| {
        same_name(name, column)
            || name
                .rsplit_once('.')
                .is_some_and(|(name, _)| same_name(name, column))
    })
}
