//! Rows from a spreadsheet, as people save them. Each format fills a `Grid`, and `header` names its
//! cells.
//!
//! JSON and plain text go by their names, and any other format by its first bytes. The readers run
//! under `guarded`, since the libraries can panic on a damaged file.

mod anki;
mod archive;
mod date;
mod delimited;
mod grid;
mod header;
mod headless;
mod html;
mod json;
mod number;
mod ods;
mod ods_styles;
mod plain_text;
mod workbook;
mod xls;
mod xls_records;
mod xlsx;

use std::fmt::Display;
use std::path::Path;

use super::field::{Fields, same_name};
use crate::diag::{Finding, Findings, Location, Result, Source, suggest};
use crate::files::{decode_text, extension};
use crate::guard::guarded;
use grid::Grid;
pub use headless::is_word_or_plural;
use workbook::Workbook;

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
/// Starts a Compound File: an `.xls` file, or a newer workbook with a password.
const COMPOUND_FILE_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0";
/// Enough for the first line of Anki's export.
const ANKI_HEADER_BYTES: usize = 256;

/// What was read from a spreadsheet.
pub struct SheetContents {
    /// Each row's cells under their headings, with its place.
    pub rows: Vec<(Fields, Location)>,
    /// The worksheet that was read and, if it was not named, the others that look like cards.
    pub worksheet: Option<(String, Vec<String>)>,
    pub heading_row: HeadingRow,
}

/// Where a list's headings come from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum HeadingRow {
    #[default]
    Written,
    /// Its first row, which may as well be a card.
    Doubtful,
    /// It has none, so they were made up.
    MadeUp,
}

impl SheetContents {
    fn of_rows(rows: Vec<(Fields, Location)>) -> SheetContents {
        SheetContents {
            rows,
            worksheet: None,
            heading_row: HeadingRow::Written,
        }
    }
}

/// Reads the rows of a text file or of one worksheet.
///
/// `name` is the file's, for findings. `is_heading` tells whether the game knows a word as a
/// column's name.
pub fn read(
    name: &str,
    bytes: &[u8],
    sheet: Option<&str>,
    is_heading: &dyn Fn(&str) -> bool,
) -> Result<SheetContents> {
    let table = guarded(|| read_table(name, bytes, sheet, is_heading));
    let table = table.unwrap_or_else(|| Err(damaged("its parts do not agree")));
    table.map_err(|findings| findings.or_at(&Location::file_named(name)))
}

/// The worksheets that look like cards. A text file has none, and a fault is left for `read` to
/// report.
pub fn worksheets_of_cards(name: &str, bytes: &[u8]) -> Vec<String> {
    if extension(name) == "json" {
        return json::list_names(&Source::new(name, decode_text(bytes)));
    }
    let find = || {
        let mut workbook = open(bytes).ok()??;
        let worksheets = workbook.worksheets(Some(&Source::new(name, ""))).ok()?;
        let (names, _) = workbook::card_sheets(worksheets)?;
        Some(names)
    };
    guarded(find).flatten().unwrap_or_default()
}

/// Opens a workbook of any kind. `None` for a text file.
fn open(bytes: &[u8]) -> Result<Option<Box<dyn Workbook + '_>>> {
    if bytes.starts_with(COMPOUND_FILE_MAGIC) {
        return Ok(Some(Box::new(xls::open(bytes)?)));
    }
    if !bytes.starts_with(ZIP_MAGIC) {
        return Ok(None);
    }
    let archive = archive::open(bytes)?;
    if archive.index_for_name("content.xml").is_some() {
        Ok(Some(Box::new(ods::Ods { archive })))
    } else {
        Ok(Some(Box::new(xlsx::open(bytes)?)))
    }
}

/// `read`, without the guard against panics.
fn read_table(
    name: &str,
    bytes: &[u8],
    sheet: Option<&str>,
    is_heading: &dyn Fn(&str) -> bool,
) -> Result<SheetContents> {
    let stem = Path::new(name)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    // `Animal` heads the list in `animals.csv`.
    let name_cells = |grid, title: &str| {
        let is_title = |word: &str| {
            [title, &*stem]
                .iter()
                .any(|title| headless::is_word_or_plural(title, word))
        };
        header::name_cells(grid, &|word| is_title(word) || is_heading(word))
    };
    let text = || Source::new(name, decode_text(bytes));
    match (extension(name).as_str(), sheet) {
        ("json", _) => return json::read(&text(), sheet),
        ("txt", None) => return plain_text::read(&text(), |grid| name_cells(grid, &stem)),
        ("csv" | "tsv", None)
            if anki::has_header(&decode_text(&bytes[..bytes.len().min(ANKI_HEADER_BYTES)])) =>
        {
            return anki::read(&text());
        }
        _ => {}
    }
    let Some(mut workbook) = open(bytes)? else {
        return name_cells(read_text(name, bytes, sheet)?, &stem);
    };
    let source = Source::new(name, "");
    let (chosen, others) = match sheet {
        Some(sheet) => (find(sheet, workbook.as_mut())?, Vec::new()),
        None => {
            let (mut names, best) = workbook::card_sheets(workbook.worksheets(Some(&source))?)
                .ok_or_else(header::empty)?;
            (names.remove(best), names)
        }
    };
    let source = Source::worksheet(name, &chosen);
    let mut grid = Grid::new(&source);
    let contents = workbook
        .read(&chosen, &mut grid)
        .and_then(|()| name_cells(grid, &chosen));
    Ok(SheetContents {
        worksheet: Some((chosen, others)),
        ..contents.map_err(|findings| findings.or_at(&source.whole()))?
    })
}

/// Reads a file that is no workbook as CSV or TSV.
fn read_text(name: &str, bytes: &[u8], sheet: Option<&str>) -> Result<Grid> {
    let ending = extension(name);
    let text = decode_text(bytes);
    // Some programs save plain text as `.xls`, and others a web page.
    if ["xlsx", "xlsm", "ods"].contains(&&*ending)
        || ending == "xls" && text.trim_start().starts_with('<')
    {
        return Err(damaged("it does not start as a workbook does"));
    } else if let Some(sheet) = sheet {
        let message = format!("`sheet` asks for `{sheet}`, but a text file has no worksheets");
        return Err(Finding::invalid(message)
            .hint("remove `sheet`, or name an .xlsx or .ods file in `data`")
            .into());
    }
    delimited::read(
        &Source::new(name, text),
        if ending == "tsv" { b'\t' } else { b',' },
    )
}

/// The worksheet that `sheet` means, as the workbook spells it.
fn find(sheet: &str, workbook: &mut dyn Workbook) -> Result<String> {
    let names: Vec<String> = workbook
        .worksheets(None)?
        .into_iter()
        .map(|known| known.name)
        .collect();
    let found = names
        .iter()
        .find(|name| *name == sheet)
        .or_else(|| names.iter().find(|name| same_name(name, sheet)));
    let missing = || {
        Finding::invalid(format!("the workbook has no worksheet `{sheet}`"))
            .hint(suggest(sheet, &names))
    };
    found.cloned().ok_or_else(|| missing().into())
}

/// The finding for a workbook that a library cannot read.
fn damaged(why: impl Display) -> Findings {
    const MAX_CHARS: usize = 200;
    let why: String = why.to_string().chars().take(MAX_CHARS).collect();
    let hint = "open it in a spreadsheet program and save it again as .xlsx, .ods or .csv, \
                without a password";
    Finding::invalid(format!("this workbook cannot be read: {why}"))
        .hint(hint)
        .into()
}
