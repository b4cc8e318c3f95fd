//! OpenDocument workbooks, read as a stream. calamine would expand every worksheet's repeated rows
//! in memory first.
//!
//! The styles come before the tables, so one pass over `styles.xml` and `content.xml` finds all
//! that a cell needs.

use std::io::{BufReader, Cursor, Read};
use std::sync::Arc;

use quick_xml::XmlVersion;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::grid::{CellValue, Grid, over_memory_limit};
use super::number::plain;
use super::ods_styles::OdsStyles;
use super::workbook::{MAX_WORKSHEETS, Workbook, Worksheet};
use super::{damaged, date};
use crate::diag::{Result, Source};
use crate::game::Field;

/// The most spaces that one element stands for. Cards have no use for more, and a tiny file could
/// ask for any number.
const MAX_SPACES: usize = 20;
const MAX_DEPTH: usize = 1024;
/// The most runs of columns whose styles are remembered.
const MAX_COLUMN_RUNS: usize = 1024;

pub struct Ods<'a> {
    pub archive: ZipArchive<Cursor<&'a [u8]>>,
}

impl Ods<'_> {
    /// Calls `visit` at the start of each worksheet with its name and whether it is hidden, until
    /// it gives false.
    fn each_table(
        &mut self,
        mut visit: impl FnMut(&mut XmlReader, &OdsStyles, String, bool) -> Result<bool>,
    ) -> Result<()> {
        let mut styles = OdsStyles::default();
        for name in ["styles.xml", "content.xml"] {
            let Ok(mut part) = self.archive.by_name(name) else {
                continue;
            };
            let mut xml = XmlReader::new(&mut part);
            loop {
                match xml.next()? {
                    Event::Eof => break,
                    Event::Start(tag)
                        if tag.local_name().as_ref() == "table" && name == "content.xml" =>
                    {
                        let hidden =
                            attribute(&tag, "style-name").is_some_and(|style| styles.hides(&style));
                        let name = attribute(&tag, "name").unwrap_or_default();
                        if !visit(&mut xml, &styles, name, hidden)? {
                            return Ok(());
                        }
                    }
                    event => styles.read(&event),
                }
            }
        }
        Ok(())
    }
}

impl Workbook for Ods<'_> {
    fn worksheets(&mut self, sampled: Option<&Arc<Source>>) -> Result<Vec<Worksheet>> {
        let mut all = Vec::new();
        self.each_table(|xml, styles, name, hidden| {
            let mut sheet = Worksheet::new(name);
            if !hidden && let Some(source) = sampled {
                sheet.judge(source, |sample| xml.table(styles, sample));
            }
            all.push(sheet);
            Ok(all.len() < MAX_WORKSHEETS)
        })?;
        Ok(all)
    }

    fn read(&mut self, wanted: &str, grid: &mut Grid) -> Result<()> {
        self.each_table(|xml, styles, name, _| {
            if name != wanted {
                return Ok(true);
            }
            xml.table(styles, grid)?;
            Ok(false)
        })
    }
}

/// A pull parser that keeps track of its depth, and bounds it.
struct XmlReader<'a> {
    reader: quick_xml::Reader<BufReader<&'a mut dyn Read>>,
    buffer: Vec<u8>,
    depth: usize,
}

impl<'a> XmlReader<'a> {
    fn new(part: &'a mut dyn Read) -> XmlReader<'a> {
        let mut reader = quick_xml::Reader::from_reader(BufReader::new(part));
        reader.config_mut().expand_empty_elements = true;
        XmlReader {
            reader,
            buffer: Vec::new(),
            depth: 0,
        }
    }

    fn next(&mut self) -> Result<Event<'_>> {
        self.buffer.clear();
        let event = self
            .reader
            .read_event_into(&mut self.buffer)
            .map_err(damaged)?;
        match event {
            Event::Start(_) if self.depth == MAX_DEPTH => return Err(over_memory_limit()),
            Event::Start(_) => self.depth += 1,
            Event::End(_) => self.depth = self.depth.saturating_sub(1),
            Event::Eof if self.depth > 0 => return Err(damaged("it ends too soon")),
            _ => {}
        }
        Ok(event)
    }

    /// Reads to the end of the table that has just started.
    fn table(&mut self, styles: &OdsStyles, grid: &mut Grid) -> Result<()> {
        // Where each run of columns ends, with the style of its cells.
        let mut column_styles = Vec::<(usize, Option<String>)>::new();
        let depth = self.depth;
        let mut row = 1usize;
        let mut row_repeats = 1;
        let mut column = 0usize;
        while self.depth >= depth && !grid.is_full() {
            match self.next()? {
                Event::Start(tag)
                    if tag.local_name().as_ref() == "table-column"
                        && column_styles.len() < MAX_COLUMN_RUNS =>
                {
                    let start = column_styles.last().map_or(0, |(end, _)| *end);
                    let end = start.saturating_add(repeats(&tag, "number-columns-repeated"));
                    column_styles.push((end, attribute(&tag, "default-cell-style-name")));
                }
                Event::Start(tag) if tag.local_name().as_ref() == "table-row" => {
                    row_repeats = repeats(&tag, "number-rows-repeated");
                    column = 0;
                }
                Event::End(tag) if tag.local_name().as_ref() == "table-row" => {
                    grid.repeat(row, row_repeats - 1)?;
                    row = row.saturating_add(row_repeats);
                }
                Event::Start(tag) if tag.local_name().as_ref().ends_with("table-cell") => {
                    let tag = tag.into_owned();
                    let end = column.saturating_add(repeats(&tag, "number-columns-repeated"));
                    let keeps_iso = |shown: &str| {
                        let run = column_styles.iter().find(|(end, _)| column < *end);
                        let style = attribute(&tag, "style-name").or_else(|| run?.1.clone());
                        let is_default = style.and_then(|style| styles.is_default_date(&style));
                        is_default.unwrap_or_else(|| !shown.contains(char::is_alphabetic))
                    };
                    let content = content(&tag, &self.cell_text()?, keeps_iso);
                    if !content.is_blank() {
                        for column in column..end {
                            grid.put(row, column, content.clone())?;
                        }
                    }
                    column = end;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Reads to the end of the cell that has just started. Its comments and drawings are not its
    /// text.
    fn cell_text(&mut self) -> Result<String> {
        let mut text = String::new();
        let depth = self.depth;
        let mut in_paragraph = false;
        while self.depth >= depth {
            let is_child = self.depth == depth;
            match self.next()? {
                Event::Start(tag) if is_child => {
                    in_paragraph = matches!(tag.local_name().as_ref(), "p" | "h");
                    if in_paragraph {
                        text.push('\n');
                    }
                }
                _ if is_child || !in_paragraph => {}
                Event::Start(tag) => match tag.local_name().as_ref() {
                    "s" => {
                        text.extend(std::iter::repeat_n(' ', repeats(&tag, "c").min(MAX_SPACES)))
                    }
                    "tab" => text.push('\t'),
                    "line-break" => text.push('\n'),
                    _ => {}
                },
                Event::Text(part) => text += &part.xml10_content(),
                Event::CData(part) => text += &part.xml10_content(),
                Event::GeneralRef(entity) => match entity.resolve_char_ref().map_err(damaged)? {
                    Some(letter) => text.push(letter),
                    None => {
                        text += resolve_predefined_entity(&entity)
                            .ok_or_else(|| damaged("it uses an unknown entity"))?
                    }
                },
                _ => {}
            }
        }
        Ok(text)
    }
}

/// The last attribute of this name, whatever its prefix. LibreOffice's own `value-type`, which
/// knows errors, is last.
pub fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = tag.attributes();
    let found = attributes
        .with_checks(false)
        .flatten()
        .filter(|attribute| attribute.key.local_name().as_ref() == name)
        .last()?;
    Some(
        found
            .normalized_value(XmlVersion::Implicit1_0)
            .ok()?
            .into_owned(),
    )
}

/// How many times an element stands, by its attribute `name`. An unreadable count is endless, and
/// so meets a limit.
fn repeats(tag: &BytesStart, name: &str) -> usize {
    attribute(tag, name).map_or(1, |count| count.trim().parse().unwrap_or(usize::MAX).max(1))
}

/// A cell's value. The file holds its text as it was shown, so no format need be applied.
///
/// `keeps_iso` tells whether a date is in a default format, and so is to be written in ISO 8601.
fn content(tag: &BytesStart, shown: &str, keeps_iso: impl Fn(&str) -> bool) -> CellValue {
    // A column that is too narrow shows `###`.
    let is_unshown = shown.is_empty() || shown.trim() == "###";
    let shown = shown.trim();
    let value_type = attribute(tag, "value-type").unwrap_or_default();
    let value = attribute(tag, "value")
        .and_then(|value| value.parse::<f64>().ok())
        .filter(|value| value.is_finite());
    match (value_type.as_str(), value) {
        ("error", _) => CellValue::Error(shown.into()),
        ("boolean", _) => {
            let flag = attribute(tag, "boolean-value").unwrap_or_default();
            CellValue::Value(Field::Bool(flag.eq_ignore_ascii_case("true")))
        }
        ("date", _) if is_unshown || keeps_iso(shown) => match attribute(tag, "date-value") {
            Some(iso) => CellValue::text(&date::tidy(&iso)),
            None => CellValue::text(shown),
        },
        ("percentage", Some(share)) if is_unshown => {
            CellValue::number(share, &format!("{}%", plain(share * 100.0)))
        }
        ("float" | "currency", Some(value)) if is_unshown => {
            CellValue::number(value, &plain(value))
        }
        ("float" | "currency" | "percentage", Some(value)) => CellValue::number(value, shown),
        _ if shown.is_empty() => {
            CellValue::text(&attribute(tag, "string-value").unwrap_or_default())
        }
        _ => CellValue::text(shown),
    }
}
