//! Cells that name cells: `Draw {{ draw }} cards`, `Pay {{ rules.toll }}`.
//!
//! Only a plain name is filled in, so a spreadsheet never runs a template, and any other braces
//! print as typed. A cell is quoted as it was written, so quotes cannot loop or multiply.

use crate::diag::{Finding, Findings, Result};
use crate::files::MEGABYTE;
use crate::game::design::{Role, Styling};
use crate::game::rows::is_count_name;
use crate::game::{Component, Field, Fields, Row, Rules, same_name};

/// What filling in may add to one game.
const MAX_ADDED_BYTES: usize = 32 * MEGABYTE;

pub fn fill_quotes(components: &mut [Component], rules: &Rules, findings: &mut Findings) {
    let mut bytes_left = MAX_ADDED_BYTES;
    for component in components {
        let has_braces = |row: &Row| {
            row.fields
                .iter()
                .any(|(_, field)| with_braces(field).is_some())
        };
        if !component.listed_rows().iter().any(has_braces) {
            continue;
        }
        let columns = component.field_names.clone();
        let mut filler = Filler {
            columns: &columns,
            rules,
            bytes_left: &mut bytes_left,
        };
        for row in component.listed_rows_mut() {
            if let Err(fault) = filler.fill_row(row) {
                findings.extend(fault.or_at(&row.at));
                break;
            }
        }
    }
}

fn with_braces(field: &Field) -> Option<&str> {
    match field {
        Field::Text(text) | Field::Cell(text) if text.contains("{{") => Some(text),
        _ => None,
    }
}

struct Filler<'a> {
    columns: &'a [String],
    rules: &'a Rules,
    bytes_left: &'a mut usize,
}

impl Filler<'_> {
    fn fill_row(&mut self, row: &mut Row) -> Result<()> {
        let written = row.clone();
        for (column, field) in written.fields.iter() {
            let Some(text) = with_braces(field) else {
                continue;
            };
            let mut filled = String::new();
            let mut rest = text;
            while let Some((before, after)) = rest.split_once("}}") {
                let quote = before.rsplit_once("{{");
                let value = quote.and_then(|(_, name)| self.value(name.trim(), column, &written));
                match quote.zip(value) {
                    Some(((before, name), value)) => {
                        let value = value.checked()?.to_string();
                        self.spend(value.len())?;
                        filled.extend([before, value.trim()]);
                        row.quoted.push(name.trim().into());
                    }
                    None => filled.extend([before, "}}"]),
                }
                rest = after;
            }
            filled.push_str(rest);
            if filled != text {
                row.written.insert(column, field.clone());
                // As a cell, `{{ rules.toll }}` alone is a number.
                row.fields.insert(column, Field::Cell(filled));
            }
        }
        Ok(())
    }

    /// What a name stands for in the cell of `column`. `None` if it is no cell or option.
    fn value(&self, name: &str, column: &str, row: &Row) -> Option<Field> {
        if same_name(name, column) {
            return None;
        }
        if let Some(field) = row.fields.get(name) {
            return Some(field.clone());
        }
        if is_count_name(name) {
            return Some(Field::Int(row.count.into()));
        }
        if self.columns.iter().any(|known| same_name(known, name)) {
            return Some(Field::Text(String::new()));
        }
        let mut keys = name.strip_prefix("rules.")?.split('.');
        let option = keys.next()?;
        let mut value = self.rules.values.get(option)?;
        for key in keys {
            let Field::Table(table) = value else {
                return None;
            };
            value = table.get(key)?;
        }
        self.rules.reads.mark(option);
        Some(value.clone())
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        let Some(left) = self.bytes_left.checked_sub(bytes) else {
            let message = "the cells that name other cells come to over 32 MB";
            return Err(Finding::limit(message).hint("name shorter cells").into());
        };
        *self.bytes_left = left;
        Ok(())
    }
}

impl Row {
    /// The fields that a design lays out: a figure that another cell quotes is not shown twice. A
    /// name, type or picture keeps its place.
    pub fn fields_to_show(&self, styling: &Styling) -> Fields {
        let mut fields = self.fields.clone();
        for (column, role) in &styling.columns {
            let is_figure = matches!(
                role,
                Role::Figure | Role::Line | Role::Cost | Role::Attack | Role::Health
            );
            if is_figure && self.quoted.iter().any(|name| same_name(name, column)) {
                fields.remove(column);
            }
        }
        fields
    }
}
