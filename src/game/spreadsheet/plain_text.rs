//! A `.txt` file: one item on each line, or Anki's export, or a table that was saved as text.

use std::sync::Arc;

use super::grid::{CellValue, Grid, SAMPLE_ROWS};
use super::headless::is_usual_heading;
use super::{SheetContents, anki, delimited, header, html};
use crate::diag::{Finding, Result, Source};

/// `name_cells` finds the headings of a table.
pub fn read(
    source: &Arc<Source>,
    name_cells: impl Fn(Grid) -> Result<SheetContents>,
) -> Result<SheetContents> {
    let text = &source.text;
    if text.contains('\0') {
        return Err(Finding::invalid("this is not a text file")
            .hint("save it as plain text")
            .into());
    }
    if anki::has_header(text) {
        return anki::read(source);
    }
    let sample: Vec<&str> = lines(text)
        .map(|(_, line)| line)
        .take(SAMPLE_ROWS)
        .collect();
    let first = sample.first().ok_or_else(header::empty)?;
    let with_tabs = sample.iter().filter(|line| line.contains('\t')).count();
    // A sentence may have a comma or a semicolon, but not every one has as many.
    let is_in_all = |separator: &char| {
        let count = first.matches(*separator).count();
        count > 0
            && sample.len() > 1
            && sample
                .iter()
                .all(|line| line.matches(*separator).count() == count)
    };
    let has_headings =
        |separator: char| first.contains(separator) && first.split(separator).any(is_usual_heading);
    let separator = match [';', '|'].into_iter().find(is_in_all) {
        _ if with_tabs * 2 > sample.len() => '\t',
        Some(separator) => separator,
        None if has_headings(',') => ',',
        None => return name_cells(one_column(source)?),
    };
    // An old export of Anki's has no header.
    if !has_headings(separator)
        && sample
            .iter()
            .any(|line| html::is_html(line) || line.contains("[sound:"))
    {
        return anki::read(source);
    }
    name_cells(delimited::read_after(source, 0, separator as u8)?)
}

/// Each line that is not blank, after its number.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(delimited::lines(text).map(str::trim));
    lines.filter(|(_, line)| !line.is_empty())
}

/// Quotes and commas are the item's own. A list's bullets are not.
fn one_column(source: &Arc<Source>) -> Result<Grid> {
    let after_bullet = |line: &'_ str| {
        ["- ", "* ", "• "]
            .iter()
            .find(|bullet| line.starts_with(**bullet))
            .map(|bullet| bullet.len())
    };
    let has_bullets = lines(&source.text).all(|(_, line)| after_bullet(line).is_some());
    let mut grid = Grid::new(source);
    for (number, line) in lines(&source.text) {
        let start = after_bullet(line).filter(|_| has_bullets).unwrap_or(0);
        grid.put(number, 0, CellValue::text(&line[start..]))?;
    }
    Ok(grid)
}
