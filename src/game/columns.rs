//! `columns`: which column plays which part in a design, and which to leave off.

use serde_json::json;

use super::component::Component;
use super::field::same_name;
use super::key::{KeyType, Many, Name, key_type};
use super::rows::COUNT_NAMES;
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
            columns: Many::<Name>::read(columns)?,
            at: columns.at.clone(),
        })
    };
    table.table()?.entries().map(choice).collect()
}

/// Gives each component those of the game's choices that concern it, and finds the columns that nobody has.
/// A component that is left out may have one, so the game's are only judged if `are_all`.
pub fn share_out(
    shared: &[ColumnChoice],
    are_all: bool,
    components: &mut [Component],
    findings: &mut Findings,
) {
    let all: Vec<String> = components
        .iter()
        .flat_map(|component| component.field_names.iter().cloned())
        .collect();
    if are_all {
        require_known(shared, &all, findings);
    }
    for component in components {
        require_known(&component.columns, &component.field_names, findings);
        for choice in shared {
            let mut choice = choice.clone();
            choice
                .columns
                .retain(|column| has(&component.field_names, column));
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

fn require_known(choices: &[ColumnChoice], known: &[String], findings: &mut Findings) {
    for choice in choices {
        let is_count = |column: &str| COUNT_NAMES.iter().any(|name| same_name(name, column));
        for column in choice
            .columns
            .iter()
            .filter(|column| !column.is_empty() && !is_count(column) && !has(known, column))
        {
            let message = format!("`columns` names the column `{column}`, which no row has");
            findings.push(
                Finding::new(Code::UnknownField, message)
                    .at(&choice.at)
                    .hint(suggest(column, known)),
            );
        }
    }
}

/// Also as a translation, such as `name.ru`.
fn has(known: &[String], column: &str) -> bool {
    known.iter().any(|name| {
        same_name(name, column)
            || name
                .rsplit_once('.')
                .is_some_and(|(name, _)| same_name(name, column))
    })
}
