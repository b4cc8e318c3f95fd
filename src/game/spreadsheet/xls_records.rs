//! The records of an `.xls` file that hold its number formats and its size. See Microsoft's
//! [MS-XLS], section 2.4.
//!
//! A workbook is a stream of BIFF records, each a 16-bit type, a 16-bit length and its data. The
//! global records come first, and say where each sheet's begin.

use std::collections::HashMap;

use super::grid::BYTE_LIMIT;
use super::workbook::MAX_WORKSHEETS;

// Record types.
const BOF: u16 = 0x809;
const EOF: u16 = 0x00a;
const BOUND_SHEET: u16 = 0x085;
const CONTINUE: u16 = 0x03c;
const FILE_PASS: u16 = 0x02f;
const FORMAT: u16 = 0x41e;
const XF: u16 = 0x0e0;
const SST: u16 = 0x0fc;
const LABEL_SST: u16 = 0x0fd;
const MUL_RK: u16 = 0x0bd;
/// Formula, Number, Label and RK.
const OTHER_CELLS: [u16; 4] = [0x006, 0x203, 0x204, 0x27e];

/// The version, in a BOF record, from which strings are Unicode.
const EXCEL_97: u16 = 0x600;
// The flags of a string.
const IS_WIDE: u8 = 1;
const HAS_PHONETICS: u8 = 4;
const HAS_RUNS: u8 = 8;
/// What calamine keeps for a cell besides its text.
const CELL_BYTES: usize = 64;

/// What must be known of a workbook before calamine reads it, and what calamine does not tell.
#[derive(Default)]
pub struct RecordSummary {
    pub has_password: bool,
    /// The custom formats, by their ids.
    pub codes: HashMap<u32, String>,
    /// Each style's format id.
    pub formats: Vec<u32>,
    /// For each sheet, the style of the cell at each row and column.
    pub sheets: Vec<HashMap<(u16, u16), u16>>,
    /// What the cells will take in memory. Counting stops once it is too much.
    pub bytes: usize,
}

impl RecordSummary {
    /// Reads the global records, and then each sheet's.
    pub fn of(stream: &[u8]) -> RecordSummary {
        let mut summary = RecordSummary::default();
        let mut starts = Vec::new();
        let mut strings = Vec::<&[u8]>::new();
        let mut is_unicode = true;
        let mut in_strings = false;
        for (kind, data) in records(stream).take_while(|(kind, _)| *kind != EOF) {
            in_strings = kind == SST || in_strings && kind == CONTINUE;
            match kind {
                SST => strings = vec![data],
                CONTINUE if in_strings => strings.push(data),
                BOF => is_unicode = u16_at(data, 0) == EXCEL_97,
                FILE_PASS => summary.has_password = true,
                FORMAT => {
                    let id = u16_at(data, 0).into();
                    summary.codes.insert(id, format_code(data, is_unicode));
                }
                XF => summary.formats.push(u16_at(data, 2).into()),
                BOUND_SHEET => starts.push(u32_at(data, 0)),
                _ => {}
            }
        }
        let lengths = string_lengths(&strings);
        for start in starts.into_iter().take(MAX_WORKSHEETS + 1) {
            let styles = summary.sheet(stream.get(start..).unwrap_or_default(), &lengths);
            summary.sheets.push(styles);
        }
        summary
    }

    /// Reads the style of each of a sheet's cells, and adds their memory to `bytes`.
    fn sheet(&mut self, stream: &[u8], string_lengths: &[usize]) -> HashMap<(u16, u16), u16> {
        let mut styles = HashMap::new();
        let mut depth = 0;
        for (kind, data) in records(stream) {
            let row = u16_at(data, 0);
            let column = u16_at(data, 2);
            let before = styles.len();
            match kind {
                // A chart's records lie within its sheet's.
                BOF => depth += 1,
                EOF if depth <= 1 => break,
                EOF => depth -= 1,
                _ if depth > 1 => {}
                // A run of numbers in one row, of six bytes each.
                MUL_RK => {
                    let cells = data.get(4..).unwrap_or_default().chunks_exact(6);
                    styles.extend(
                        (column..=u16::MAX)
                            .zip(cells)
                            .map(|(column, cell)| ((row, column), u16_at(cell, 0))),
                    );
                }
                _ if kind == LABEL_SST || OTHER_CELLS.contains(&kind) => {
                    styles.insert((row, column), u16_at(data, 4));
                }
                _ => {}
            }
            let text = if kind == LABEL_SST {
                string_lengths.get(u32_at(data, 6)).copied().unwrap_or(0)
            } else {
                0
            };
            let cells = if kind == MUL_RK {
                data.len() / 6
            } else {
                (styles.len() - before).max(1)
            };
            self.bytes += cells * CELL_BYTES + data.len() + 3 * text;
            if self.bytes > BYTE_LIMIT {
                break;
            }
        }
        styles
    }
}

/// Each record's type and data, up to the first that is cut short.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let kind = u16_at(stream, 0);
        let (data, rest) = stream
            .get(4..)?
            .split_at_checked(u16_at(stream, 2).into())?;
        stream = rest;
        Some((kind, data))
    })
}

/// The little-endian 16-bit number at `at`, or 0 past the end.
fn u16_at(data: &[u8], at: usize) -> u16 {
    data.get(at..at + 2)
        .map_or(0, |bytes| u16::from_le_bytes([bytes[0], bytes[1]]))
}

/// The same for 32 bits.
fn u32_at(data: &[u8], at: usize) -> usize {
    usize::from(u16_at(data, at)) | usize::from(u16_at(data, at + 2)) << 16
}

/// The code in a FORMAT record.
fn format_code(record: &[u8], is_unicode: bool) -> String {
    let text = record
        .get(if is_unicode { 5 } else { 3 }..)
        .unwrap_or_default();
    let is_wide = is_unicode && record.get(4).is_some_and(|flags| flags & IS_WIDE != 0);
    let encoding = if is_wide {
        encoding_rs::UTF_16LE
    } else {
        encoding_rs::WINDOWS_1252
    };
    let (code, _) = encoding.decode_without_bom_handling(text);
    code.into_owned()
}

/// The characters in each shared string. A string may run on into the next record, and change its
/// width there.
fn string_lengths(records: &[&[u8]]) -> Vec<usize> {
    let mut lengths = Vec::new();
    let mut records = records.iter().copied();
    let mut data = records
        .next()
        .and_then(|first| first.get(8..))
        .unwrap_or_default();
    let mut next_string = || {
        while data.is_empty() {
            data = records.next()?;
        }
        let length = usize::from(u16_at(data, 0));
        let flags = *data.get(2)?;
        let has_runs = usize::from(flags & HAS_RUNS != 0);
        let has_phonetics = usize::from(flags & HAS_PHONETICS != 0);
        let mut extra = has_runs * 4 * usize::from(u16_at(data, 3))
            + has_phonetics * u32_at(data, 3 + 2 * has_runs);
        data = data.get(3 + 2 * has_runs + 4 * has_phonetics..)?;
        let mut left = length;
        let mut width = 1 + usize::from(flags & IS_WIDE);
        while left > data.len() / width {
            left -= data.len() / width;
            let (flags, rest) = records.next()?.split_first()?;
            width = 1 + usize::from(flags & IS_WIDE);
            data = rest;
        }
        extra += left * width;
        while extra > data.len() {
            extra -= data.len();
            data = records.next()?;
        }
        data = &data[extra..];
        Some(length)
    };
    while lengths.len() < BYTE_LIMIT / CELL_BYTES
        && let Some(length) = next_string()
    {
        lengths.push(length);
    }
    lengths
}
