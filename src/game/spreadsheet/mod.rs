//! Rows from a spreadsheet, as people save them. Each format fills a `Grid`, and `header` names its cells.

mod archive;
mod delimited;
mod grid;
mod header;
mod number;
mod ods;
mod xlsx;

use std::fmt::Display;

use super::field::{Fields, same_name};
use crate::diag::{Finding, Findings, Location, Result, Source, suggest};
use crate::files::{decode_text, extension};

const ZIP_MARK: &[u8] = b"PK\x03\x04";
/// Starts both an `.xls` file and a workbook with a password.
const OLD_OFFICE_MARK: &[u8] = b"\xd0\xcf\x11\xe0";

/// Each row's cells under their headings, with its place. `name` is the file's, for findings.
pub fn read(name: &str, bytes: &[u8], sheet: Option<&str>) -> Result<Vec<(Fields, Location)>> {
    let whole_file = Location::file_named(name);
    read_rows(name, bytes, sheet).map_err(|findings| findings.or_at(&whole_file))
}

fn read_rows(name: &str, bytes: &[u8], sheet: Option<&str>) -> Result<Vec<(Fields, Location)>> {
    if bytes.starts_with(OLD_OFFICE_MARK) {
        let finding = Finding::invalid("this workbook has a password, or is in the old .xls format");
        return Err(finding.hint("save it as .xlsx, .ods or .csv, without a password").into());
    }
    let ending = extension(name);
    let grid = if bytes.starts_with(ZIP_MARK) {
        let (mut archive, source) = (archive::open(bytes)?, Source::new(name, ""));
        match archive.by_name("content.xml") {
            Ok(content) => ods::read(content, sheet, &source)?,
            Err(_) => xlsx::read(bytes, sheet, &source)?,
        }
    } else if ending == "xlsx" || ending == "ods" {
        return Err(damaged("it does not start as a workbook does"));
    } else if let Some(sheet) = sheet {
        let message = format!("`sheet` asks for `{sheet}`, but a text file has no worksheets");
        return Err(Finding::invalid(message).hint("remove `sheet`, or name an .xlsx or .ods file in `data`").into());
    } else {
        delimited::read(&Source::new(name, decode_text(bytes)), if ending == "tsv" { b'\t' } else { b',' })?
    };
    header::name_cells(grid)
}

fn damaged(why: impl Display) -> Findings {
    let why: String = why.to_string().chars().take(200).collect();
    Finding::invalid(format!("this workbook cannot be read: {why}"))
        .hint("open it in a spreadsheet program and save it again as .xlsx, .ods or .csv, without a password")
        .into()
}

/// Whether to try a worksheet: the one that `sheet` names, or else any that is not hidden.
fn is_wanted(name: &str, hidden: bool, sheet: Option<&str>) -> bool {
    sheet.map_or(!hidden, |sheet| same_name(name, sheet))
}

/// Why no worksheet gave any cells.
fn no_worksheet(sheet: Option<&str>, names: &[String]) -> Findings {
    match sheet {
        Some(sheet) if !names.iter().any(|name| same_name(name, sheet)) => {
            Finding::invalid(format!("the workbook has no worksheet `{sheet}`")).hint(suggest(sheet, names)).into()
        }
        _ => header::empty(),
    }
}
