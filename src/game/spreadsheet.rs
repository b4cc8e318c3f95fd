//! Rows from a spreadsheet.

use super::field::{Field, Fields};
use crate::diag::{Finding, Location, Result, Source};
use crate::files::decode_text;

/// Each row's cells under their headers, with its place. `name` is the file's, for findings.
pub fn read(name: &str, bytes: &[u8], _sheet: Option<&str>) -> Result<Vec<(Fields, Location)>> {
    let source = Source::new(name, decode_text(bytes));
    let invalid = |error: csv::Error| Finding::invalid(error.to_string()).at(&source.whole());
    let mut reader = csv::Reader::from_reader(source.text.as_bytes());
    let headers = reader.headers().map_err(invalid)?.clone();
    let mut rows = Vec::new();
    for record in reader.records() {
        let record = record.map_err(invalid)?;
        let fields = headers.iter().zip(&record).map(|(name, cell)| (name, Field::Cell(cell.into()))).collect();
        rows.push((fields, source.line(record.position().map_or(1, |at| at.line() as usize))));
    }
    Ok(rows)
}
