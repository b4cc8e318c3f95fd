//! Finds the row of headings, and names each cell below it.

use std::sync::Arc;

use super::grid::{
    CELL_LIMIT, CellValue, Grid, Line, SAMPLE_ROWS, cell_name, column_name, too_much,
};
use super::headless;
use crate::diag::{Finding, Findings, Location, Result, Source, counted};
use crate::game::field::BrokenCell;
use crate::game::{COUNT_NAMES, Field, Fields, parse_number, same_name};

/// A row with one of these is no title.
const USUAL_HEADINGS: [&str; 4] = ["name", "card name", "text", "id"];
const TOTALS: [&str; 8] = [
    "total",
    "totals",
    "sum",
    "summe",
    "gesamt",
    "итого",
    "всего",
    "общо",
];
const MOST_FINDINGS: usize = 10;

pub fn empty() -> Findings {
    Finding::invalid("this spreadsheet has no rows of cards")
        .hint("write headings such as `name` and `text` in its first row, and one card in each row below")
        .into()
}

/// The index of the row of headings. The rows before it are a title and notes.
pub fn find(lines: &[Line]) -> usize {
    let lines = &lines[..lines.len().min(SAMPLE_ROWS)];
    (0..lines.len())
        .find(|&index| !is_title(&lines[index], &lines[index + 1..]))
        .unwrap_or(0)
}

fn is_title(line: &Line, below: &[Line]) -> bool {
    let is_usual = |text: &str| {
        USUAL_HEADINGS
            .iter()
            .chain(&COUNT_NAMES)
            .any(|usual| same_name(text, usual))
    };
    if texts(line).any(is_usual) {
        return false;
    }
    let filled = line.cells.len();
    let is_note =
        texts(line).any(|text| text.ends_with(':') || text.starts_with("# ") || is_figure(text));
    // One word may well head a list whose entries have commas.
    let is_one_word = filled == 1 && !is_note && texts(line).all(|text| !text.contains(' '));
    let is_field_name = is_one_word && texts(line).all(|text| text.starts_with(char::is_lowercase));
    // Better headings: wider, with words rather than figures, above rows that are mostly wider too.
    below.iter().enumerate().any(|(index, other)| {
        let rest = &below[index + 1..];
        let wider_rows = rest.iter().filter(|row| row.cells.len() > filled).count();
        let far_wider = other.cells.len() >= filled * 2 || is_note && other.cells.len() > filled;
        let is_a_list = is_field_name || is_one_word && rest.iter().any(|row| row.width == Some(1));
        let heads_a_table =
            wider_rows * 2 > rest.len() && !is_a_list && !texts(other).all(is_figure);
        let only_notes_between = below[..index]
            .iter()
            .all(|between| between.cells.len() < other.cells.len());
        let is_set_apart =
            other.number > line.number + index + 1 || filled == 1 && !is_one_word && index == 0;
        let is_plainly_headings = (other.cells.len() > filled
            || other.cells.len() == filled && is_set_apart)
            && texts(other).any(is_usual)
            && (is_note || filled == 1);
        is_plainly_headings && index < 5
            || far_wider && heads_a_table && only_notes_between && (index < 5 || is_note)
    })
}

pub fn texts(line: &Line) -> impl Iterator<Item = &str> {
    line.cells
        .iter()
        .filter_map(|(_, content)| content.as_text())
}

/// A number or a date.
pub fn is_figure(text: &str) -> bool {
    parse_number(&text.replace(['-', '/', '.', ':', ' '], "")).is_some()
}

/// `is_heading` tells whether the game knows a word as a column's name.
pub fn name_cells(
    grid: Grid,
    is_heading: &dyn Fn(&str) -> bool,
) -> Result<Vec<(Fields, Location)>> {
    let Grid { source, lines, .. } = grid;
    let start = find(&lines);
    let made_up = headless::headings(&lines[start..], is_heading);
    let mut lines = lines.into_iter().skip(start);
    let header = made_up.or_else(|| lines.next()).ok_or_else(empty)?;
    let headings =
        headings(&header).map_err(|findings| findings.or_at(&source.line(header.number)))?;
    if lines.len().saturating_mul(headings.len()) > CELL_LIMIT {
        return Err(too_much());
    }
    let mut rows = Vec::new();
    let mut faults = Vec::new();
    // Files that were pasted together repeat their headings.
    for line in lines.filter(|line| header.cells.len() == 1 || !texts(line).eq(texts(&header))) {
        let at = source.line(line.number);
        match name_row(line, &headings, header.width, &source) {
            Ok(fields) if fields.iter().all(|(_, field)| field.is_blank()) => {}
            Ok(fields) => rows.push((fields, at)),
            Err(findings) if faults.len() < MOST_FINDINGS => faults.extend(findings.or_at(&at)),
            Err(_) => break,
        }
    }
    if rows
        .split_last()
        .is_some_and(|((last, _), above)| is_total(last, above))
    {
        rows.pop();
    }
    if rows.is_empty() && faults.is_empty() {
        return Err(empty().or_at(&source.line(header.number)));
    }
    Findings::from_iter(faults).into_result(rows)
}

/// A row such as `Total,,120` that adds up a column. Read as a card, it would be printed 120 times.
fn is_total(row: &Fields, above: &[(Fields, Location)]) -> bool {
    let sum = |name: &str| {
        above
            .iter()
            .filter_map(|(fields, _)| fields.get(name)?.number())
            .sum::<f64>()
    };
    let adds_up = |(name, field): (&str, &Field)| {
        field
            .number()
            .is_some_and(|total| (total - sum(name)).abs() < 1e-6)
    };
    let mut words = row
        .iter()
        .map(|(_, field)| field)
        .filter(|field| !field.is_blank() && field.number().is_none());
    words.next().is_some_and(|label| {
        TOTALS.contains(&label.to_string().to_lowercase().trim_end_matches(':'))
    }) && words.next().is_none()
        && above.len() > 1
        && row.iter().any(adds_up)
}

/// Each heading with its column, from left to right. A column without one holds the author's notes.
fn headings(header: &Line) -> Result<Vec<(usize, Arc<str>)>> {
    let mut headings: Vec<(usize, Arc<str>)> = Vec::new();
    for (column, content) in &header.cells {
        let text = match content {
            CellValue::Value(field) => field.to_string(),
            // Its column still holds values, which need a name.
            _ => column_name(*column),
        };
        let heading = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if heading.len() > 400 {
            let message = format!(
                "the cell {} is too long to be a heading",
                cell_name(header.number, *column)
            );
            return Err(Finding::invalid(message)
                .hint("name the columns in the first row")
                .into());
        }
        if let Some((first, _)) = headings
            .iter()
            .find(|(_, earlier)| same_name(earlier, &heading))
        {
            let message = format!(
                "columns {} and {} are both called `{heading}`",
                column_name(*first),
                column_name(*column)
            );
            return Err(Finding::invalid(message)
                .hint("rename one, or clear its heading to leave it out")
                .into());
        }
        headings.push((*column, heading.into()));
    }
    headings.sort_by_key(|(column, _)| *column);
    Ok(headings)
}

fn name_row(
    line: Line,
    headings: &[(usize, Arc<str>)],
    width: Option<usize>,
    source: &Arc<Source>,
) -> Result<Fields> {
    let mut fields: Vec<_> = headings
        .iter()
        .map(|(_, name)| (name.clone(), Field::Cell(String::new())))
        .collect();
    for (column, content) in line.cells {
        if let Some(width) = width.filter(|width| column >= *width) {
            let cells = line.width.unwrap_or(column + 1);
            let message = format!(
                "this row has {cells} cells, under {}",
                counted(width, "heading")
            );
            let hint = "put \"quotes\" around a text that holds a comma or semicolon, or give the column a heading";
            return Err(Finding::invalid(message).hint(hint).into());
        }
        if let Ok(index) = headings.binary_search_by_key(&column, |(column, _)| *column) {
            fields[index].1 = field(content, source, line.number, column);
        }
    }
    Ok(fields.into_iter().collect())
}

fn field(content: CellValue, source: &Arc<Source>, number: usize, column: usize) -> Field {
    let (fault, hint, shown) = match content {
        CellValue::Value(field) => return field,
        CellValue::Error(error) => (
            format!("holds the error {error}"),
            "mend its formula, or wrap it in IFERROR",
            error,
        ),
        CellValue::Uncalculated => (
            "holds a formula without its result".into(),
            "open the workbook in a spreadsheet program and save it again",
            "#N/A".into(),
        ),
    };
    let finding = Finding::invalid(format!("the cell {} {fault}", cell_name(number, column)));
    Field::Broken(Arc::new(BrokenCell {
        shown,
        finding: finding.at(&source.line(number)).hint(hint),
    }))
}
