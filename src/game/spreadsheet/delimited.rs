//! CSV and TSV. The `csv` crate reads past an unclosed quote in silence and drops the quotes of
//! `"Big" Joe`, and files typed by hand have both, so the cells are split here.
//!
//! The separator is sniffed: the first rows are read with each candidate, and the one that splits
//! the most rows, most evenly, wins.

use std::borrow::Cow;
use std::sync::Arc;

use super::grid::{CellValue, Grid};
use super::header;
use crate::diag::{Finding, Result, Source};

/// Where they fit a file equally well, the later wins: a tab is the least likely to be part of a
/// text.
const SEPARATORS: [u8; 4] = [b'|', b',', b';', b'\t'];
const SAMPLE_BYTES: usize = 1 << 20;

/// Reads a text file's cells. `usual` is the separator that the file's name suggests.
pub fn read(source: &Arc<Source>, usual: u8) -> Result<Grid> {
    let text = source
        .text
        .trim_start_matches('\u{feff}')
        .trim_end_matches(['\u{1a}', '\0']);
    if text.contains('\0') {
        return Err(Finding::invalid("this is not a text file")
            .hint("save the spreadsheet as CSV, .xlsx or .ods")
            .into());
    }
    // A table copied from a web page may bring its Markdown fence along.
    let fenced = text
        .strip_prefix("```")
        .and_then(|text| text.trim_end().strip_suffix("```"));
    let text = fenced.map_or(text, |text| text.trim_start_matches(char::is_alphabetic));
    let mut start = Cursor {
        source,
        rest: text,
        line: 1,
        separator: usual,
    };
    if !start.take_declared_separator() {
        let candidates = SEPARATORS
            .iter()
            .filter_map(|&separator| Some((Cursor { separator, ..start }.fit()?, separator)));
        start.separator = candidates
            .max_by_key(|(fit, _)| *fit)
            .map_or(usual, |(_, separator)| separator);
    }
    let mut grid = Grid::new(source);
    start.fill(&mut grid)?;
    Ok(grid)
}

/// Each line with its ending, which on an old Mac is a carriage return.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(if text.contains('\n') { '\n' } else { '\r' })
}

/// Reads the cells below the first `skipped` lines, at a separator that is known.
pub fn read_after(source: &Arc<Source>, skipped: usize, separator: u8) -> Result<Grid> {
    let start: usize = lines(&source.text).take(skipped).map(str::len).sum();
    let cursor = Cursor {
        source,
        rest: &source.text[start..],
        line: skipped + 1,
        separator,
    };
    let mut grid = Grid::new(source);
    cursor.fill(&mut grid)?;
    Ok(grid)
}

/// A position in the text.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    source: &'a Arc<Source>,
    rest: &'a str,
    line: usize,
    separator: u8,
}

/// How well a separator splits a sample. The fields compare in this order, and more is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SeparatorFit {
    /// The rows that have more than one cell.
    split_rows: usize,
    /// The rows that are as wide as the headings.
    even_rows: usize,
    width: usize,
}

impl<'a> Cursor<'a> {
    /// Reads Excel's `sep=;` line, if the file starts with one.
    fn take_declared_separator(&mut self) -> bool {
        let first = self.rest.split(['\r', '\n']).next().unwrap_or_default();
        match first.trim_start_matches('"').as_bytes() {
            [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, ..]
                if separator.is_ascii() =>
            {
                self.separator = *separator;
                self.rest = &self.rest[first.len()..];
                true
            }
            _ => false,
        }
    }

    /// How well the separator splits the first rows; `None` if it leaves the headings in one piece.
    fn fit(self) -> Option<SeparatorFit> {
        let mut sample = Grid::sample(self.source);
        // A fault ends the sample early. It is reported if this separator wins.
        let rest = &self.rest[..self.rest.floor_char_boundary(SAMPLE_BYTES)];
        let _ = Cursor { rest, ..self }.fill(&mut sample);
        let table = &sample.lines[header::find(&sample.lines)..];
        let width = table.first()?.width.filter(|width| *width > 1)?;
        Some(SeparatorFit {
            split_rows: table.iter().filter(|line| line.width != Some(1)).count(),
            even_rows: table
                .iter()
                .filter(|line| line.width == Some(width))
                .count(),
            width,
        })
    }

    /// Reads rows until the text ends or the grid is full.
    fn fill(mut self, grid: &mut Grid) -> Result<()> {
        while !self.rest.is_empty() && !grid.is_full() {
            let number = self.line;
            let mut width = 0;
            loop {
                let cell = self.cell()?;
                if !cell.is_empty() {
                    grid.put(number, width, CellValue::text(&cell))?;
                }
                width += 1;
                if !self.take_separator() {
                    break;
                }
            }
            if let Some(line) = grid.lines.last_mut().filter(|line| line.number == number) {
                line.width = Some(width);
            }
        }
        Ok(())
    }

    /// Steps over what ends a cell. False at the end of a row.
    fn take_separator(&mut self) -> bool {
        let is_separator = self.rest.as_bytes().first() == Some(&self.separator);
        let length = if self.rest.starts_with("\r\n") {
            2
        } else {
            self.rest.len().min(1)
        };
        self.rest = &self.rest[length..];
        self.line += usize::from(!is_separator);
        is_separator
    }

    /// The offset of the next separator or line break in `text`.
    fn cell_end(&self, text: &str) -> usize {
        text.bytes()
            .position(|byte| byte == self.separator || byte == b'\n' || byte == b'\r')
            .unwrap_or(text.len())
    }

    /// Reads one cell, quoted as in RFC 4180. One that goes on after its closing quote, such as
    /// `"Big" Joe`, is kept as typed.
    fn cell(&mut self) -> Result<Cow<'a, str>> {
        let text = self.rest;
        let Some(quoted) = text
            .trim_start_matches(|c| c == ' ' && self.separator != b' ')
            .strip_prefix('"')
        else {
            let (cell, rest) = text.split_at(self.cell_end(text));
            self.rest = rest;
            return Ok(cell.into());
        };
        if let Some(close) = closing_quote(quoted) {
            let inside = &quoted[..close];
            let after = &quoted[close + 1..];
            let (tail, rest) = after.split_at(self.cell_end(after));
            let breaks = inside.matches('\n').count() + inside.matches('\r').count()
                - inside.matches("\r\n").count();
            self.rest = rest;
            if tail.trim().is_empty() {
                self.line += breaks;
                return Ok(inside.replace("\"\"", "\"").into());
            } else if breaks == 0 {
                return Ok(text[..text.len() - rest.len()].into());
            }
        }
        let finding = Finding::invalid("a quote opens in this row and is never closed")
            .at(&self.source.line(self.line));
        Err(finding
            .hint("end the cell with \", and write a quote inside it as \"\"")
            .into())
    }
}

/// The first quote that is not one of a pair.
fn closing_quote(text: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let at = from + text[from..].find('"')?;
        if !text[at + 1..].starts_with('"') {
            return Some(at);
        }
        from = at + 2;
    }
}
