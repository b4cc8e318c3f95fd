//! A component's `size`, which may follow the rules or each row.
//!
//! A size with `{{ }}` in it is a Jinja template. If it names a column, it is worked out for each
//! row; otherwise once for the component.

use super::component::{Row, Shape};
use super::field::{Field, Fields, same_name};
use super::jinja;
use super::rows::MAX_ROW_FINDINGS;
use super::tree::{Located, Value};
use crate::diag::{Findings, Result};
use crate::units::{PIECE_SIZES, Size};

/// The columns that `size` reads.
pub fn columns_in(size: &Located, known: &[String]) -> Vec<String> {
    let Some(text) = expression(size) else {
        return Vec::new();
    };
    let words: Vec<&str> = jinja::tag_bodies(text)
        .flat_map(|tag| tag.split(|c: char| !c.is_alphanumeric() && !"_.".contains(c)))
        .collect();
    let is_read = |column: &&String| {
        let is_quoted = ['"', '\'']
            .iter()
            .any(|quote| text.contains(&format!("[{quote}{column}{quote}]")));
        is_quoted
            || words
                .iter()
                .any(|word| same_name(word.strip_prefix("row.").unwrap_or(word), column))
    };
    known.iter().filter(is_read).cloned().collect()
}

/// The text of a size that is a template.
fn expression(size: &Located) -> Option<&str> {
    match &size.value {
        Value::Text(text) if text.contains("{{") => Some(text),
        _ => None,
    }
}

/// Reads a size that is the same for every row.
pub fn read(size: &Located, shape: Shape, names: &Fields) -> Result<Size> {
    let Some(template) = expression(size) else {
        return read_literal(size, shape);
    };
    let text = jinja::render_text(template, names).map_err(|findings| findings.or_at(&size.at))?;
    read_literal(&Located::from_text(text, &size.at), shape)
}

/// Gives each row its size, or `default` if it leaves `columns` blank. Returns the largest.
pub fn read_each(
    size: &Located,
    columns: &[String],
    shape: Shape,
    default: Size,
    names: &Fields,
    rows: &mut [Row],
) -> Result<Size> {
    let template = expression(size).unwrap_or_default();
    let mut findings = Findings::default();
    for row in rows.iter_mut() {
        let cell = |column: &String| {
            row.fields
                .get(column)
                .cloned()
                .unwrap_or(Field::Text(String::new()))
        };
        let cells: Fields = columns
            .iter()
            .map(|column| (column.as_str(), cell(column)))
            .collect();
        let is_blank = cells.iter().all(|(_, field)| field.is_blank());

        let mut scope = cells.clone();
        scope.insert("row", Field::Table(cells));
        for (name, field) in names.iter() {
            scope.insert(name, field.clone());
        }
        let text =
            jinja::render_text(template, &scope).map_err(|findings| findings.or_at(&size.at))?;
        row.size = match read_literal(&Located::from_text(text, &row.at), shape) {
            Err(_) if is_blank => Some(default),
            result => findings.keep(result),
        };
        if findings.iter().count() >= MAX_ROW_FINDINGS {
            break;
        }
    }
    // Reversed, so that the first of equal areas wins.
    let largest = rows
        .iter()
        .rev()
        .filter_map(|row| row.size)
        .max_by(|a, b| (a.width * a.height).total_cmp(&(b.width * b.height)));
    findings.into_result(largest.unwrap_or(default))
}

/// Reads a size that is no template. Equal sides mean a regular shape.
fn read_literal(size: &Located, shape: Shape) -> Result<Size> {
    let size = size.size(PIECE_SIZES)?;
    if size.width == size.height {
        return Ok(regular(shape, size.width));
    }
    Ok(size)
}

/// The bounding box of a square, circle or regular hexagon that is `width` across at its widest.
pub fn regular(shape: Shape, width: f64) -> Size {
    match shape {
        Shape::Hexagon => Size::new(width, width * 3f64.sqrt() / 2.0),
        _ => Size::new(width, width),
    }
}
