//! Excel's workbooks, read cell by cell so that a far-flung cell costs no more than a near one.
//!
//! A formula without its result looks like an empty cell. Only a worksheet with such cells is read
//! again to find its formulas.

use std::collections::HashSet;
use std::io::Cursor;
use std::sync::Arc;

use calamine::{DataRef, Reader, Xlsx};

use super::grid::{CELL_LIMIT, CellValue, Grid, over_memory_limit};
use super::number::{Dialect, NumberFormat};
use super::workbook::{self, Workbook, Worksheet};
use super::{damaged, date};
use crate::diag::{Result, Source};
use crate::game::Field;

pub type Excel<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn open(bytes: &[u8]) -> Result<Excel<'_>> {
    Xlsx::new(Cursor::new(bytes)).map_err(damaged)
}

impl Workbook for Excel<'_> {
    fn worksheets(&mut self, sampled: Option<&Arc<Source>>) -> Result<Vec<Worksheet>> {
        let sheets = self.sheets_metadata().to_vec();
        Ok(workbook::list(&sheets, sampled, |name, sample| {
            read_cells(self, name, sample, &HashSet::new())?;
            Ok(())
        }))
    }

    fn read(&mut self, name: &str, grid: &mut Grid) -> Result<()> {
        if read_cells(self, name, grid, &HashSet::new())? {
            let formulas = uncalculated(self, name)?;
            if !formulas.is_empty() {
                *grid = Grid::new(&grid.source);
                read_cells(self, name, grid, &formulas)?;
            }
        }
        Ok(())
    }
}

/// Fills `grid`, marking the `uncalculated` cells. Returns whether any other cell was saved without
/// a value.
fn read_cells(
    workbook: &mut Excel,
    name: &str,
    grid: &mut Grid,
    uncalculated: &HashSet<(u32, u32)>,
) -> Result<bool> {
    /// A sample ends here, however few of the cells were filled. Every worksheet could be one large
    /// part.
    const SAMPLE_CELLS: usize = 50_000;
    let from_1904 = workbook.has_1904_epoch();
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let formats = cells
        .styles()
        .iter()
        .filter_map(|style| style.number_format.as_ref());
    let dialect = Dialect::of(
        from_1904,
        formats.filter_map(|format| Some((format.format_id?, &*format.format_code))),
    );
    let mut has_empty = false;
    let mut seen = 0;
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        seen += 1;
        if grid.is_full() || grid.is_sample() && seen > SAMPLE_CELLS {
            break;
        }
        let format = cells
            .styles()
            .get(style)
            .and_then(|style| style.number_format.as_ref());
        let (id, code) = format.map_or((0, ""), |format| {
            (format.format_id.unwrap_or(0), &*format.format_code)
        });
        let format = NumberFormat { id, code, dialect };
        let content = match cell.get_value() {
            DataRef::Empty if uncalculated.contains(&cell.get_position()) => {
                CellValue::Uncalculated
            }
            DataRef::Empty => {
                has_empty = true;
                continue;
            }
            DataRef::String(text) | DataRef::DurationIso(text) => format.text(text),
            DataRef::SharedString(text) => format.text(text),
            DataRef::Int(int) => format.number(*int as f64),
            DataRef::Float(float) => format.number(*float),
            DataRef::Bool(flag) => CellValue::Value(Field::Bool(*flag)),
            DataRef::DateTime(moment) => format.number(moment.as_f64()),
            DataRef::DateTimeIso(iso) => iso_date(iso, format),
            DataRef::Error(error) => CellValue::Error(error.to_string()),
        };
        let (row, column) = cell.get_position();
        grid.put(row as usize + 1, column as usize, content)?;
    }
    Ok(has_empty)
}

/// A date that is stored in ISO 8601, as its format shows it.
fn iso_date(iso: &str, mut format: NumberFormat) -> CellValue {
    match date::days(iso) {
        Some(days) if format.is_date() => {
            // `date::days` counts from 1900, whatever the workbook does.
            format.dialect.from_1904 = false;
            format.number(days)
        }
        _ => CellValue::text(&date::tidy(iso)),
    }
}

/// The formulas that have no result, as in a workbook that a script wrote.
fn uncalculated(workbook: &mut Excel, name: &str) -> Result<HashSet<(u32, u32)>> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let mut places = HashSet::new();
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            places.insert(cell.pos);
        }
        if places.len() > CELL_LIMIT {
            return Err(over_memory_limit());
        }
    }
    Ok(places)
}
