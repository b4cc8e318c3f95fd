//! Finds the row of headings, and names each cell below it.
//!
//! People put a title and notes above their table, repeat its headings, and add a total below it.
//! These are recognised by heuristics, and are not taken for cards.

use std::sync::Arc;

use super::grid::{
    CELL_LIMIT, CellValue, Grid, GridLine, SAMPLE_ROWS, cell_name, column_name, over_memory_limit,
};
use super::{HeadingRow, SheetContents, headless};
use crate::diag::{Finding, Findings, Location, Result, Source, counted};
use crate::game::field::{BrokenCell, one_line};
use crate::game::rows::{MAX_ROW_FINDINGS, is_count_name};
use crate::game::{Field, Fields, parse_number, same_name};

/// A row with one of these is no title.
const USUAL_HEADINGS: [&str; 4] = ["name", "card name", "text", "id"];
/// What a row of totals is labelled.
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
const MAX_HEADING_BYTES: usize = 400;
/// How many rows below a title the headings are expected.
const MAX_TITLE_ROWS: usize = 5;

/// The finding for a spreadsheet with no rows.
pub fn empty() -> Findings {
    let hint = "write headings such as `name` and `text` in its first row, \
                and one card in each row below";
    Finding::invalid("this spreadsheet has no rows of cards")
        .hint(hint)
        .into()
}

/// The index of the row of headings. The rows before it are a title and notes.
pub fn find(lines: &[GridLine]) -> usize {
    let lines = &lines[..lines.len().min(SAMPLE_ROWS)];
    (0..lines.len())
        .find(|&index| !is_title(&lines[index], &lines[index + 1..]))
        .unwrap_or(0)
}

fn has_usual_heading(line: &GridLine) -> bool {
    texts(line).any(|text| {
        is_count_name(text) || USUAL_HEADINGS.iter().any(|usual| same_name(text, usual))
    })
}

/// Whether `line` is a title or a note, because a row `below` it makes better headings.
fn is_title(line: &GridLine, below: &[GridLine]) -> bool {
    if has_usual_heading(line) {
        return false;
    }
    let filled = line.cells.len();
    // With a figure above a figure it is the first card, even if it has blank cells.
    if filled > 1
        && !below.iter().take(MAX_TITLE_ROWS).any(has_usual_heading)
        && below
            .first()
            .is_some_and(|next| share_figure_column(line, next))
    {
        return false;
    }
    let is_note =
        texts(line).any(|text| text.ends_with(':') || text.starts_with("# ") || is_figure(text));
    // One word may well head a list whose entries have commas.
    let is_one_word = filled == 1 && !is_note && texts(line).all(|text| !text.contains(' '));
    let is_field_name = is_one_word && texts(line).all(|text| text.starts_with(char::is_lowercase));

    for (index, other) in below.iter().enumerate() {
        let width = other.cells.len();
        let is_near = index < MAX_TITLE_ROWS;

        // Either the other row has a usual heading, and is wider or set apart.
        let has_blank_row_above = other.number > line.number + index + 1;
        let is_set_apart = has_blank_row_above || filled == 1 && !is_one_word && index == 0;
        let stands_out = width > filled || width == filled && is_set_apart;
        // A row that names groups of columns is narrower than their headings.
        let names_groups = index == 0 && width > filled;
        let is_remark = is_note || filled == 1 || names_groups;
        if is_near && stands_out && is_remark && has_usual_heading(other) {
            return true;
        }

        // Or it is far wider, has words rather than figures, and most rows below it are wider too.
        let rest = &below[index + 1..];
        let is_far_wider = width >= filled * 2 || is_note && width > filled;
        let wider_rows = rest.iter().filter(|row| row.cells.len() > filled).count();
        let is_a_list = is_field_name || is_one_word && rest.iter().any(|row| row.width == Some(1));
        let heads_a_table =
            wider_rows * 2 > rest.len() && !is_a_list && !texts(other).all(is_figure);
        let only_notes_between = below[..index].iter().all(|row| row.cells.len() < width);
        if is_far_wider && heads_a_table && only_notes_between && (is_near || is_note) {
            return true;
        }
    }
    false
}

fn share_figure_column(one: &GridLine, other: &GridLine) -> bool {
    let columns = |line: &GridLine| -> Vec<usize> {
        let cells = line.cells.iter();
        let figures = cells.filter(|(_, cell)| cell.as_text().is_some_and(is_figure));
        figures.map(|(column, _)| *column).collect()
    };
    let others = columns(other);
    columns(one)
        .iter()
        .any(|column| others.binary_search(column).is_ok())
}

/// The texts of a row's filled cells.
pub fn texts(line: &GridLine) -> impl Iterator<Item = &str> {
    line.cells
        .iter()
        .filter_map(|(_, content)| content.as_text())
}

/// Whether `text` is a number or a date.
pub fn is_figure(text: &str) -> bool {
    parse_number(&text.replace(['-', '/', '.', ':', ' '], "")).is_some()
}

/// Turns each row below the headings into named fields. `is_heading` tells whether the game knows a
/// word as a column's name.
pub fn name_cells(grid: Grid, is_heading: &dyn Fn(&str) -> bool) -> Result<SheetContents> {
    let Grid { source, lines, .. } = grid;
    let start = find(&lines);
    let made_up = headless::headings(&lines[start..], is_heading);
    let heading_row = match made_up {
        Some(_) => HeadingRow::MadeUp,
        None if headless::is_doubtful(&lines[start..], is_heading) => HeadingRow::Doubtful,
        None => HeadingRow::Written,
    };
    let mut lines = lines.into_iter().skip(start);
    let header = made_up.or_else(|| lines.next()).ok_or_else(empty)?;
    let headings =
        headings(&header).map_err(|findings| findings.or_at(&source.line(header.number)))?;
    if lines.len().saturating_mul(headings.len()) > CELL_LIMIT {
        return Err(over_memory_limit());
    }
    let mut rows = Vec::new();
    let mut faults = Vec::new();
    // Files that were pasted together repeat their headings.
    for line in lines.filter(|line| header.cells.len() == 1 || !texts(line).eq(texts(&header))) {
        let at = source.line(line.number);
        match name_row(line, &headings, header.width, &source) {
            Ok(fields) if fields.iter().all(|(_, field)| field.is_blank()) => {}
            Ok(fields) => rows.push((fields, at)),
            Err(findings) if faults.len() < MAX_ROW_FINDINGS => faults.extend(findings.or_at(&at)),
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
    Findings::from_iter(faults).into_result(SheetContents {
        heading_row,
        ..SheetContents::of_rows(rows)
    })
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
    let (Some(label), None) = (words.next(), words.next()) else {
        return false;
    };
    let label = label.to_string().to_lowercase();
    TOTALS.contains(&label.trim_end_matches(':')) && above.len() > 1 && row.iter().any(adds_up)
}

/// Each heading with its column, from left to right. A column without one holds the author's notes.
fn headings(header: &GridLine) -> Result<Vec<(usize, Arc<str>)>> {
    let mut headings: Vec<(usize, Arc<str>)> = Vec::new();
    for (column, content) in &header.cells {
        let text = match content {
            CellValue::Value(field) => field.to_string(),
            // Its column still holds values, which need a name.
            _ => column_name(*column),
        };
        let heading = one_line(&text);
        if heading.len() > MAX_HEADING_BYTES {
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

/// One field for each heading. `width` is that of a text file's row of headings, which no row may
/// exceed.
fn name_row(
    line: GridLine,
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
            let hint = "put \"quotes\" around a text that holds a comma or semicolon, \
                        or give the column a heading";
            return Err(Finding::invalid(message).hint(hint).into());
        }
        if let Ok(index) = headings.binary_search_by_key(&column, |(column, _)| *column) {
            fields[index].1 = field(content, source, line.number, column);
        }
    }
    Ok(fields.into_iter().collect())
}

/// A cell as a field. One without a value carries a finding, to be reported only if it is used.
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
