//! OpenDocument workbooks, read as a stream. calamine would expand every worksheet's repeated rows in memory first.

use std::collections::HashSet;
use std::io::{BufReader, Read};
use std::sync::Arc;

use quick_xml::XmlVersion;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};

use super::grid::{CellValue, Grid, too_much};
use super::{damaged, is_wanted, no_worksheet, number};
use crate::diag::{Result, Source};
use crate::game::{Field, parse_number};

/// The most spaces that one element stands for. Cards have no use for more, and a tiny file could ask for any number.
const MOST_SPACES: usize = 20;
const DEEPEST: usize = 1024;

pub fn read(content: impl Read, sheet: Option<&str>, source: &Arc<Source>) -> Result<Grid> {
    let mut xml = Xml { reader: quick_xml::Reader::from_reader(BufReader::new(content)), buffer: Vec::new(), depth: 0 };
    xml.reader.config_mut().expand_empty_elements = true;
    let (mut names, mut hidden_styles, mut style) = (Vec::new(), HashSet::new(), None);
    loop {
        let tag = match xml.next()? {
            Event::Start(tag) => tag,
            Event::Eof => return Err(no_worksheet(sheet, &names)),
            _ => continue,
        };
        match tag.local_name().as_ref() {
            "style" => style = attribute(&tag, "name"),
            "table-properties" if attribute(&tag, "display").as_deref() == Some("false") => {
                hidden_styles.extend(style.take())
            }
            "table" => {
                let name = attribute(&tag, "name").unwrap_or_default();
                let hidden = attribute(&tag, "style-name").is_some_and(|style| hidden_styles.contains(&style));
                if is_wanted(&name, hidden, sheet) {
                    let grid = xml.table(source)?;
                    if grid.has_table() {
                        return Ok(grid);
                    }
                }
                if names.len() < DEEPEST {
                    names.push(name);
                }
            }
            _ => {}
        }
    }
}

struct Xml<R> {
    reader: quick_xml::Reader<BufReader<R>>,
    buffer: Vec<u8>,
    depth: usize,
}

impl<R: Read> Xml<R> {
    fn next(&mut self) -> Result<Event<'_>> {
        self.buffer.clear();
        let event = self.reader.read_event_into(&mut self.buffer).map_err(damaged)?;
        match event {
            Event::Start(_) if self.depth == DEEPEST => return Err(too_much()),
            Event::Start(_) => self.depth += 1,
            Event::End(_) => self.depth = self.depth.saturating_sub(1),
            Event::Eof if self.depth > 0 => return Err(damaged("it ends too soon")),
            _ => {}
        }
        Ok(event)
    }

    /// Reads to the end of the table that has just started.
    fn table(&mut self, source: &Arc<Source>) -> Result<Grid> {
        let (mut grid, depth) = (Grid::new(source), self.depth);
        let (mut row, mut rows, mut column) = (1usize, 1, 0usize);
        while self.depth >= depth {
            match self.next()? {
                Event::Start(tag) if tag.local_name().as_ref() == "table-row" => {
                    (rows, column) = (repeats(&tag, "number-rows-repeated"), 0);
                }
                Event::End(tag) if tag.local_name().as_ref() == "table-row" => {
                    grid.repeat(row, rows - 1)?;
                    row = row.saturating_add(rows);
                }
                Event::Start(tag) if tag.local_name().as_ref().ends_with("table-cell") => {
                    let tag = tag.into_owned();
                    let end = column.saturating_add(repeats(&tag, "number-columns-repeated"));
                    let content = content(&tag, &self.cell_text()?);
                    if !content.is_blank() {
                        (column..end).try_for_each(|column| grid.put(row, column, content.clone()))?;
                    }
                    column = end;
                }
                _ => {}
            }
        }
        Ok(grid)
    }

    /// Reads to the end of the cell that has just started. Its comments and drawings are not its text.
    fn cell_text(&mut self) -> Result<String> {
        let (mut text, depth, mut in_paragraph) = (String::new(), self.depth, false);
        while self.depth >= depth {
            let is_child = self.depth == depth;
            match self.next()? {
                Event::Start(tag) if is_child => {
                    in_paragraph = matches!(tag.local_name().as_ref(), "p" | "h");
                    text.extend(in_paragraph.then_some('\n'));
                }
                _ if is_child || !in_paragraph => {}
                Event::Start(tag) => match tag.local_name().as_ref() {
                    "s" => text.extend(std::iter::repeat_n(' ', repeats(&tag, "c").min(MOST_SPACES))),
                    "tab" => text.push('\t'),
                    "line-break" => text.push('\n'),
                    _ => {}
                },
                Event::Text(part) => text += &part.xml10_content(),
                Event::CData(part) => text += &part.xml10_content(),
                Event::GeneralRef(entity) => match entity.resolve_char_ref().map_err(damaged)? {
                    Some(letter) => text.push(letter),
                    None => {
                        text +=
                            resolve_predefined_entity(&entity).ok_or_else(|| damaged("it uses an unknown entity"))?
                    }
                },
                _ => {}
            }
        }
        Ok(text)
    }
}

/// The last attribute of this name, whatever its prefix. LibreOffice's own `value-type`, which knows errors, is last.
fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = tag.attributes();
    let found = attributes
        .with_checks(false)
        .flatten()
        .filter(|attribute| attribute.key.local_name().as_ref() == name)
        .last()?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

fn repeats(tag: &BytesStart, name: &str) -> usize {
    attribute(tag, name).map_or(1, |count| count.trim().parse().unwrap_or(usize::MAX).max(1))
}

fn content(tag: &BytesStart, shown: &str) -> CellValue {
    let shown = shown.trim();
    let value = attribute(tag, "value").and_then(|value| value.parse::<f64>().ok());
    match (attribute(tag, "value-type").unwrap_or_default().as_str(), value) {
        ("error", _) => CellValue::Error(shown.into()),
        ("boolean", _) => CellValue::Value(Field::Bool(
            attribute(tag, "boolean-value").is_some_and(|flag| flag.eq_ignore_ascii_case("true")),
        )),
        ("date", _) => {
            CellValue::text(&attribute(tag, "date-value").map_or_else(|| shown.into(), |iso| number::tidy_date(&iso)))
        }
        ("percentage", Some(share)) if !shown.ends_with('%') => {
            CellValue::text(&number::formatted(share, "0.########%"))
        }
        ("float", Some(value)) if !shows(shown, value) => CellValue::text(&number::plain(value)),
        (_, Some(value)) if shown.is_empty() => CellValue::text(&number::plain(value)),
        _ if shown.is_empty() => CellValue::text(&attribute(tag, "string-value").unwrap_or_default()),
        _ => CellValue::text(shown),
    }
}

/// Whether the text that a cell shows, such as `007` or `1.50`, still reads as its number.
fn shows(shown: &str, value: f64) -> bool {
    !shown.ends_with(".0") && parse_number(shown).is_some_and(|number| (number - value).abs() <= 0.5)
}
