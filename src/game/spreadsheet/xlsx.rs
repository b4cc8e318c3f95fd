//! Excel's workbooks, read cell by cell so that a far-flung cell costs no more than a near one.

use std::collections::HashSet;
use std::io::Cursor;
use std::sync::Arc;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};

use super::grid::{CELL_LIMIT, CellValue, Grid, too_much};
use super::{damaged, is_wanted, no_worksheet, number};
use crate::diag::{Result, Source};
use crate::game::Field;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// How many empty worksheets are passed over. They could all be one large part, read again each time.
const MOST_TRIES: usize = 8;

pub fn read(bytes: &[u8], sheet: Option<&str>, source: &Arc<Source>) -> Result<Grid> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|known| known.typ == SheetType::WorkSheet);
    sheets.sort_by_key(|known| Some(&*known.name) != sheet);
    let wanted = sheets.iter().filter(|known| is_wanted(&known.name, known.visible != SheetVisible::Visible, sheet));
    for known in wanted.take(MOST_TRIES) {
        let grid = read_sheet(&mut workbook, &known.name, source)?;
        if grid.has_table() {
            return Ok(grid);
        }
    }
    Err(no_worksheet(sheet, &sheets.into_iter().map(|known| known.name).collect::<Vec<_>>()))
}

fn read_sheet(workbook: &mut Workbook, name: &str, source: &Arc<Source>) -> Result<Grid> {
    match read_cells(workbook, name, source, &HashSet::new())? {
        (grid, false) => Ok(grid),
        (grid, true) => match uncalculated(workbook, name)? {
            formulas if formulas.is_empty() => Ok(grid),
            formulas => {
                drop(grid);
                Ok(read_cells(workbook, name, source, &formulas)?.0)
            }
        },
    }
}

/// Also tells whether any cell was saved without a value.
fn read_cells(
    workbook: &mut Workbook,
    name: &str,
    source: &Arc<Source>,
    uncalculated: &HashSet<(u32, u32)>,
) -> Result<(Grid, bool)> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut grid, mut has_empty) = (Grid::new(source), false);
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        let format = format.map_or("", |format| &format.format_code);
        let content = match cell.get_value() {
            DataRef::Empty if uncalculated.contains(&cell.get_position()) => CellValue::Uncalculated,
            DataRef::Empty => {
                has_empty = true;
                continue;
            }
            DataRef::String(text) | DataRef::DurationIso(text) => CellValue::text(text),
            DataRef::SharedString(text) => CellValue::text(text),
            DataRef::Int(int) => CellValue::text(&number::formatted(*int as f64, format)),
            DataRef::Float(float) => CellValue::text(&number::formatted(*float, format)),
            DataRef::Bool(flag) => CellValue::Value(Field::Bool(*flag)),
            DataRef::DateTime(moment) => CellValue::text(&date_or_time(moment)),
            DataRef::DateTimeIso(iso) => CellValue::text(&number::tidy_date(iso)),
            DataRef::Error(error) => CellValue::Error(error.to_string()),
        };
        let (row, column) = cell.get_position();
        grid.put(row as usize + 1, column as usize, content)?;
    }
    Ok((grid, has_empty))
}

/// The formulas that have no result, as in a workbook that a script wrote.
fn uncalculated(workbook: &mut Workbook, name: &str) -> Result<HashSet<(u32, u32)>> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let mut places = HashSet::new();
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
        if cell.formula.is_some()
            && cell.value == DataRef::Empty
            && places.insert(cell.pos)
            && places.len() > CELL_LIMIT
        {
            return Err(too_much());
        }
    }
    Ok(places)
}

fn date_or_time(moment: &ExcelDateTime) -> String {
    const YEAR_10000: f64 = 2_958_466.0;
    let days = moment.as_f64();
    if !(0.0..YEAR_10000).contains(&days) {
        number::plain(days)
    } else if moment.is_duration() || days < 1.0 {
        let seconds = (days * 86_400.0).round() as u64;
        number::clock(seconds / 3600, seconds / 60 % 60, seconds % 60)
    } else {
        let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
        number::tidy_date(&format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}"))
    }
}
