//! A component's `size`, which may follow the rules or each row.

use super::component::{Row, Shape};
use super::field::{Field, Fields, same_name};
use super::jinja;
use super::tree::{Located, Value};
use crate::diag::{Findings, Result};
use crate::units::{PIECE_SIZES, Size};

/// The columns that `size` reads.
pub fn columns_in(size: &Located, known: &[String]) -> Vec<String> {
    let Some(text) = expression(size) else {
        return Vec::new();
    };
    let tags = text
        .split('{')
        .skip(1)
        .filter_map(|tag| tag.split('}').next());
    let words: Vec<&str> = tags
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

fn expression(size: &Located) -> Option<&str> {
    if let Value::Text(text) = &size.value {
        Some(text.as_str()).filter(|text| text.contains("{{"))
    } else {
        None
    }
}

pub fn read(size: &Located, shape: Shape, names: &Fields) -> Result<Size> {
    match expression(size) {
        Some(text) => {
            let text =
                jinja::render_text(text, names).map_err(|findings| findings.or_at(&size.at))?;
            written(
                &Located {
                    value: Value::Text(text),
                    at: size.at.clone(),
                },
                shape,
            )
        }
        None => written(size, shape),
    }
}

/// Gives each row its size, or `default` if it leaves `columns` blank. Returns the largest.
pub fn read_each(
    size: &Located,
    columns: &[String],
    (shape, default): (Shape, Size),
    names: &Fields,
    rows: &mut [Row],
) -> Result<Size> {
    const MOST_FINDINGS: usize = 10;
    let text = expression(size).unwrap_or_default();
    let mut findings = Findings::default();
    for row in rows.iter_mut() {
        let cell = |column: &String| {
            row.fields
                .get(column)
                .cloned()
                .unwrap_or(Field::Text(String::new()))
        };
        let own: Fields = columns
            .iter()
            .map(|column| (column.as_str(), cell(column)))
            .collect();
        let is_blank = own.iter().all(|(_, field)| field.is_blank());
        let mut all = own.clone();
        all.insert("row", Field::Table(own));
        for (name, field) in names.iter() {
            all.insert(name, field.clone());
        }
        let text = jinja::render_text(text, &all).map_err(|findings| findings.or_at(&size.at))?;
        let found = written(
            &Located {
                value: Value::Text(text),
                at: row.at.clone(),
            },
            shape,
        );
        row.size = findings.keep(if is_blank {
            found.or(Ok(default))
        } else {
            found
        });
        if findings.iter().count() >= MOST_FINDINGS {
            break;
        }
    }
    let sizes = rows.iter().rev().filter_map(|row| row.size);
    findings.into_result(
        sizes
            .max_by(|a, b| (a.width * a.height).total_cmp(&(b.width * b.height)))
            .unwrap_or(default),
    )
}

fn written(size: &Located, shape: Shape) -> Result<Size> {
    let size = size.size(PIECE_SIZES)?;
    Ok(if size.width == size.height {
        regular(shape, size.width)
    } else {
        size
    })
}

/// The box around a square, circle or regular hexagon whose longest reach is `width`.
pub fn regular(shape: Shape, width: f64) -> Size {
    Size::new(
        width,
        if shape == Shape::Hexagon {
            width * 3f64.sqrt() / 2.0
        } else {
            width
        },
    )
}
