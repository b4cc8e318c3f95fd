//! The filled cells of one worksheet, gathered within the limits. Blank cells take no room.

use std::sync::Arc;

use crate::diag::{Finding, Findings, Result, Source};
use crate::files::MEGABYTE;
use crate::game::{Field, parse_number};

/// The most that a spreadsheet may hold once it is unpacked.
pub const BYTE_LIMIT: usize = 256 * MEGABYTE;
/// How many rows are looked at to find the separator, the headings and the worksheets of cards.
pub const SAMPLE_ROWS: usize = 40;
const ROW_LIMIT: usize = 1_000_000;
pub const COLUMN_LIMIT: usize = 1_000;
/// What a cell takes in memory besides its text.
const CELL_BYTES: usize = 64;
/// A broken cell carries its finding too.
const BROKEN_CELL_BYTES: usize = 512;
pub const CELL_LIMIT: usize = BYTE_LIMIT / CELL_BYTES;

/// What a reader found in a cell.
#[derive(Clone, Debug)]
pub enum CellValue {
    Value(Field),
    /// What the spreadsheet program shows in place of a value, such as `#DIV/0!`.
    Error(String),
    /// A formula that was saved without its result.
    Uncalculated,
}

impl CellValue {
    /// A text, trimmed, and with its line breaks as `\n`.
    pub fn text(text: &str) -> CellValue {
        let text =
            text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}');
        let text = if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text.into()
        };
        CellValue::Value(Field::Cell(text))
    }

    /// A number that prints as `shown`.
    pub fn number(value: f64, shown: &str) -> CellValue {
        let shown = shown.trim();
        if parse_number(shown).is_some_and(|read| (read - value).abs() <= value.abs() * 1e-14) {
            CellValue::text(shown)
        } else {
            CellValue::Value(Field::Formatted {
                shown: shown.into(),
                value,
            })
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            CellValue::Value(Field::Cell(text) | Field::Formatted { shown: text, .. })
            | CellValue::Error(text) => Some(text),
            _ => None,
        }
    }

    /// What it is counted as against `BYTE_LIMIT`.
    fn bytes(&self) -> usize {
        let fixed = if matches!(self, CellValue::Value(_)) {
            CELL_BYTES
        } else {
            BROKEN_CELL_BYTES
        };
        fixed + self.as_text().map_or(0, str::len)
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, CellValue::Value(field) if field.is_blank())
    }
}

/// One row that has any filled cells.
#[derive(Debug)]
pub struct GridLine {
    /// The line of a text file on which the row starts, or a workbook's row, from 1.
    pub number: usize,
    /// With their columns, from 0.
    pub cells: Vec<(usize, CellValue)>,
    /// How many cells a text file's row has, blank ones too. A workbook's rows have no end.
    pub width: Option<usize>,
}

/// The rows read so far, in order.
pub struct Grid {
    pub source: Arc<Source>,
    pub lines: Vec<GridLine>,
    /// The memory that the cells take, near enough.
    bytes: usize,
    /// How many rows are wanted.
    max_rows: usize,
}

impl Grid {
    pub fn new(source: &Arc<Source>) -> Grid {
        Grid {
            source: source.clone(),
            lines: Vec::new(),
            bytes: 0,
            max_rows: usize::MAX,
        }
    }

    /// For the first rows alone, by which a file or worksheet is judged.
    pub fn sample(source: &Arc<Source>) -> Grid {
        Grid {
            max_rows: SAMPLE_ROWS,
            ..Grid::new(source)
        }
    }

    pub fn is_sample(&self) -> bool {
        self.max_rows < usize::MAX
    }

    /// Whether a reader may stop.
    pub fn is_full(&self) -> bool {
        self.lines.len() >= self.max_rows
    }

    /// Adds a cell to the last row, or starts a row.
    pub fn put(&mut self, number: usize, column: usize, content: CellValue) -> Result<()> {
        if content.is_blank() {
            return Ok(());
        }
        if column >= COLUMN_LIMIT {
            let message = format!(
                "the cell {} lies past the {COLUMN_LIMIT} columns that a spreadsheet may have",
                cell_name(number, column)
            );
            return Err(Finding::limit(message)
                .at(&self.source.line(number))
                .hint("clear that cell")
                .into());
        }
        self.spend(content.bytes())?;
        match self.lines.last_mut().filter(|line| line.number == number) {
            Some(line) => line.cells.push((column, content)),
            None => self.lines.push(GridLine {
                number,
                cells: vec![(column, content)],
                width: None,
            }),
        }
        self.require_rows(self.lines.len())
    }

    /// Copies row `number`, if it is the last and has any cells, into the `copies` rows below it.
    pub fn repeat(&mut self, number: usize, copies: usize) -> Result<()> {
        let Some(line) = self
            .lines
            .last()
            .filter(|line| line.number == number && copies > 0)
        else {
            return Ok(());
        };
        let cells = line.cells.clone();
        let copies = copies.min(self.max_rows);
        let bytes: usize = cells.iter().map(|(_, content)| content.bytes()).sum();
        self.require_rows(self.lines.len().saturating_add(copies))?;
        self.spend(bytes.saturating_mul(copies))?;
        let copy = |below: usize| GridLine {
            number: number.saturating_add(below),
            cells: cells.clone(),
            width: None,
        };
        self.lines.extend((1..=copies).map(copy));
        Ok(())
    }

    fn require_rows(&self, rows: usize) -> Result<()> {
        if rows > ROW_LIMIT {
            Err(too_large(&format!("has more than {ROW_LIMIT} rows")))
        } else {
            Ok(())
        }
    }

    /// Counts memory against `BYTE_LIMIT`.
    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > BYTE_LIMIT {
            Err(over_memory_limit())
        } else {
            Ok(())
        }
    }
}

/// The finding for a spreadsheet that would take too much memory.
pub fn over_memory_limit() -> Findings {
    too_large(&format!(
        "takes more than {} MB once it is unpacked",
        BYTE_LIMIT / MEGABYTE
    ))
}

fn too_large(how: &str) -> Findings {
    Finding::limit(format!("this spreadsheet {how}"))
        .hint("copy the cells that the game needs into a new file")
        .into()
}

/// A cell as spreadsheet programs call it, such as `AB12`.
pub fn cell_name(number: usize, column: usize) -> String {
    format!("{}{number}", column_name(column))
}

/// A column's letters, from its index: a numeral in bijective base 26.
pub fn column_name(column: usize) -> String {
    let mut name = if column < 26 {
        String::new()
    } else {
        column_name(column / 26 - 1)
    };
    name.push(char::from(b'A' + (column % 26) as u8));
    name
}

#[cfg(test)]
mod tests {
    #[test]
    fn cells_are_named_as_in_a_spreadsheet_program() {
        let names = [0, 25, 26, 701, 702, 16_383].map(|column| super::cell_name(7, column));
        assert_eq!(names, ["A7", "Z7", "AA7", "ZZ7", "AAA7", "XFD7"]);
    }
}
