//! Excel's older workbooks. calamine gives the values but not their formats, and keeps every cell's
//! text in memory, so the file's records are looked through first.

use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::sync::Arc;

use calamine::{Data, Reader, XlsError, XlsOptions};

use super::damaged;
use super::grid::{BYTE_LIMIT, CELL_LIMIT, CellValue, Grid, over_memory_limit};
use super::number::{Dialect, NumberFormat};
use super::workbook::{self, MAX_WORKSHEETS, Workbook, Worksheet};
use super::xls_records::RecordSummary;
use crate::diag::{Finding, Findings, Result, Source};
use crate::game::Field;

/// calamine's values, beside the formats from the records.
pub struct Xls<'a> {
    values: calamine::Xls<Cursor<&'a [u8]>>,
    summary: RecordSummary,
}

/// Opens a workbook, if it has no password and is within the limits.
pub fn open(bytes: &[u8]) -> Result<Xls<'_>> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(damaged)?;
    // A newer workbook with a password is wrapped in the older kind of file.
    if file.exists("EncryptedPackage") {
        return Err(has_password());
    }
    // Excel 5 and 95 call the stream `Book`.
    let name = if file.exists("Workbook") {
        "Workbook"
    } else {
        "Book"
    };
    let mut stream = Vec::new();
    file.open_stream(name)
        .and_then(|part| part.take(bytes.len() as u64).read_to_end(&mut stream))
        .map_err(damaged)?;
    let summary = RecordSummary::of(&stream);
    if summary.has_password {
        return Err(has_password());
    }
    if summary.bytes > BYTE_LIMIT || summary.sheets.len() > MAX_WORKSHEETS {
        return Err(over_memory_limit());
    }
    let mut options = XlsOptions::default();
    options.max_cells = CELL_LIMIT;
    match calamine::Xls::new_with_options(Cursor::new(bytes), options) {
        Ok(values) => Ok(Xls { values, summary }),
        Err(XlsError::CellLimitExceeded { .. }) => Err(over_memory_limit()),
        Err(error) => Err(damaged(error)),
    }
}

fn has_password() -> Findings {
    Finding::invalid("this workbook has a password")
        .hint("save a copy without one")
        .into()
}

impl Workbook for Xls<'_> {
    fn worksheets(&mut self, sampled: Option<&Arc<Source>>) -> Result<Vec<Worksheet>> {
        let sheets = self.values.sheets_metadata().to_vec();
        Ok(workbook::list(&sheets, sampled, |name, sample| {
            self.read(name, sample)
        }))
    }

    fn read(&mut self, name: &str, grid: &mut Grid) -> Result<()> {
        let Xls { values, summary } = self;
        let range = values.worksheet_range(name).map_err(damaged)?;
        let index = values
            .sheets_metadata()
            .iter()
            .position(|sheet| sheet.name == name);
        let unstyled = HashMap::new();
        let styles = index
            .and_then(|index| summary.sheets.get(index))
            .unwrap_or(&unstyled);
        let dialect = Dialect::of(
            values.has_1904_epoch(),
            summary.codes.iter().map(|(id, code)| (*id, &**code)),
        );
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            if grid.is_full() {
                break;
            }
            let row = top as usize + row;
            let column = left as usize + column;
            let style = styles.get(&(row as u16, column as u16));
            let id = style
                .and_then(|style| summary.formats.get(*style as usize))
                .copied()
                .unwrap_or(0);
            let code = summary
                .codes
                .get(&id)
                .map(String::as_str)
                .or_else(|| ssfmt::format_code_from_id(id));
            let format = NumberFormat {
                id,
                code: code.unwrap_or_default(),
                dialect,
            };
            let content = match value {
                Data::Empty => continue,
                Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => {
                    format.text(text)
                }
                Data::Int(int) => format.number(*int as f64),
                Data::Float(float) => format.number(*float),
                Data::DateTime(moment) => format.number(moment.as_f64()),
                Data::Bool(flag) => CellValue::Value(Field::Bool(*flag)),
                Data::Error(error) => CellValue::Error(error.to_string()),
            };
            grid.put(row + 1, column, content)?;
        }
        Ok(())
    }
}
