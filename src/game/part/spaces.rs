//! Gives each space of a generated board its row, and follows `to` from one space to another.
//!
//! A row may name its space by `space`, by `column` and `row`, or by `number`. The other rows fill
//! the free spaces in order, and any spaces left over are blank.

use super::board::{Board, BoardLayout};
use super::{PartDraft, Plan, refuse};
use crate::diag::{Finding, Findings, Location, Result, counted};
use crate::game::changes::{RowChange, RowIndex, RowLabel};
use crate::game::component::{ComponentKeys, Row, Shape};
use crate::game::field::{Field, Fields, same_name};
use crate::game::key::{integer_schema, key_type, one_or_list_schema};
use crate::game::rows::{self, RowContext, RowRequest};
use crate::game::tree::{Located, Value};
use crate::units::Size;

/// The most spaces of one board.
pub const SPACE_LIMIT: u32 = 5000;

key_type!(
    Cells: [usize; 2] = read_cells,
    one_or_list_schema(integer_schema(1..=SPACE_LIMIT), 2..=2)
);

/// What is known of a board before its size is.
pub struct BoardPlan {
    layout: BoardLayout,
    cells: Option<[usize; 2]>,
    links: Vec<[usize; 2]>,
}

impl BoardPlan {
    pub fn lay_out(self, spaces: usize, size: Size, shape: Shape) -> Board {
        Board {
            links: self.links,
            ..Board::new(self.layout, self.cells, spaces, size, shape)
        }
    }
}

/// Reads a generated board's rows, and puts one on each space.
pub fn draft(
    layout: BoardLayout,
    keys: &ComponentKeys,
    request: RowRequest,
    context: &mut RowContext,
) -> Result<PartDraft> {
    let name = request.name;
    let at = request.at;
    // A number names a space, which a row has only once the rows are laid out.
    let (by_number, changes) = request
        .changes
        .iter()
        .partition::<Vec<_>, _>(|(key, _)| key.parse::<usize>().is_ok());
    let (mut listed, originals) = rows::read_with_originals(
        keys,
        RowRequest {
            unlisted: Vec::new(),
            changes,
            ..request
        },
        context,
    )?;
    let has = |field: &str| {
        listed
            .field_names
            .iter()
            .any(|known| same_name(known, field))
    };
    let placed_by = match layout {
        _ if has("space") => &["space"][..],
        BoardLayout::Track if has("number") && keys.spaces.is_set() => &["number"],
        BoardLayout::Track => &[],
        _ if has("column") && has("row") => &["column", "row"],
        _ => &[],
    };
    let wanted = match read_count(keys, &context.names)? {
        Some(0) if layout == BoardLayout::Track => Some(last_space(&listed.rows, placed_by)?),
        Some(0) | None => None,
        Some(count) => Some(count as usize),
    };
    let (cells, count) = extent(layout, keys, wanted, super::total(&listed.rows), at)?;
    let blank = Row::new(rows::shared_fields(keys, context.language)?, 1, at.clone());
    let mut spaces = place(&listed.rows, placed_by, cells, count, &blank)?;
    // `to` names a space in the first language, unless it is translated too.
    let untranslated = |(row, fields): (&Row, Fields)| Row {
        fields,
        ..row.clone()
    };
    let originals: Vec<Row> = listed
        .rows
        .iter()
        .zip(originals)
        .map(untranslated)
        .collect();
    let originals = place(&originals, placed_by, cells, count, &blank).unwrap_or_default();

    let mut findings = Findings::default();
    for (key, table) in by_number {
        let change = RowChange::read(
            key,
            table,
            context.language,
            &listed.renames,
            &mut listed.field_names,
        )?;
        let number = Field::Text(key.into());
        let Some(index) = findings.keep(space_index(&number, count, &change.at)) else {
            continue;
        };
        if change.has_count() {
            findings.extend(table.expected("for one space", "leave `count` out"));
            continue;
        }
        change.apply(&mut spaces[index].fields);
        spaces[index].at = change.at;
    }
    let links = follow_links(name, &mut spaces, &originals, &mut findings);
    let mut used: Vec<String> = placed_by
        .iter()
        .chain(&["to"])
        .map(|field| (*field).into())
        .collect();
    // Spaces are numbered from 1, unless the rows bring other numbers.
    let has_own_numbers = spaces.iter().zip(1..).any(|(space, number)| {
        non_blank(&space.fields, "number").is_some_and(|own| !own.matches(&number.to_string()))
    });
    for (space, number) in spaces.iter_mut().zip(1..) {
        space.key = number.to_string().into();
        if !has_own_numbers {
            space.fields.insert("number", Field::Int(number));
        }
    }
    if !has_own_numbers {
        used.push("number".into());
        listed.field_names.insert("number".into());
    }
    listed.rows = spaces;
    let default_size = Board::default_size(layout, cells);
    let plan = Some(Plan::Spaces(BoardPlan {
        layout,
        cells,
        links,
    }));
    findings.into_result(PartDraft {
        rows: listed,
        default_size,
        used,
        plan,
    })
}

/// Reads `spaces`. An expression may come to 0, which leaves the number to the rows.
pub fn read_count(keys: &ComponentKeys, names: &Fields) -> Result<Option<u32>> {
    let Some(entry) = keys.spaces.entry() else {
        return Ok(None);
    };
    let Value::Text(text) = &entry.value else {
        return entry.count_within(SPACE_LIMIT, "spaces").map(Some);
    };
    let count = rows::evaluate(text, &entry.at, names)?;
    match count.number() {
        Some(number)
            if number.fract() == 0.0 && (0.0..=f64::from(SPACE_LIMIT)).contains(&number) =>
        {
            Ok(Some(number as u32))
        }
        _ => {
            let message = format!("`spaces` comes to `{count}`, which is no number of spaces");
            let hint = format!("make it a whole number from 0 to {SPACE_LIMIT}");
            let is_too_many = count.number() > Some(SPACE_LIMIT.into());
            let finding = if is_too_many {
                Finding::limit(message)
            } else {
                Finding::invalid(message)
            };
            Err(finding.at(&entry.at).hint(hint).into())
        }
    }
}

/// The length of a track that ends with its rows: the highest space that one of them fills.
fn last_space(rows: &[Row], placed_by: &[&str]) -> Result<usize> {
    let mut last = super::total(rows);
    for row in rows {
        let Some(place) = placed_by.first().and_then(|by| non_blank(&row.fields, by)) else {
            continue;
        };
        let Ok(first) = space_index(place.checked()?, SPACE_LIMIT as usize, &row.at) else {
            let message = format!("`{place}` is not the number of a space");
            let hint =
                format!("give each row one number: the start is 1, and the most is {SPACE_LIMIT}");
            return refuse(message, &row.at, &hint);
        };
        last = last.max(first + row.count as usize);
    }
    Ok(last)
}

/// The columns and rows, unless it is a track, and the number of spaces.
fn extent(
    layout: BoardLayout,
    keys: &ComponentKeys,
    spaces: Option<usize>,
    listed: usize,
    at: &Location,
) -> Result<(Option<[usize; 2]>, usize)> {
    let cells = keys.cells.try_read()?;
    let count = cells
        .map(|[columns, rows]| columns * rows)
        .or(spaces)
        .unwrap_or(listed);
    let count_at = keys.cells.at().or(keys.spaces.at()).unwrap_or(at);
    let is_track = layout == BoardLayout::Track;
    if is_track && cells.is_some() {
        let hint = "write `spaces = 40`, or `layout = \"grid\"`";
        return refuse("a track has no `cells`", count_at, hint);
    }
    if let Some(spaces) = spaces
        && spaces != count
    {
        let message = format!("these cells make {count} spaces, not {spaces}");
        return refuse(message, count_at, "leave `spaces` out");
    }
    let has_spaces = format!("this board has {}", counted(count, "space"));
    if is_track && count < 2 {
        return refuse(
            has_spaces,
            count_at,
            "write `spaces = 40`, or a row for each",
        );
    }
    if count == 0 {
        return refuse(has_spaces, count_at, "write `cells = [8, 8]`");
    }
    if count > SPACE_LIMIT as usize {
        let finding = Finding::limit(format!("{has_spaces}, and may have {SPACE_LIMIT}"));
        return Err(finding
            .at(count_at)
            .hint("split it into several boards")
            .into());
    }
    if listed > count {
        let message = format!("{has_spaces}, and its rows with their counts fill {listed}");
        let hint = "make room for them all, or take some rows out";
        return refuse(message, count_at, hint);
    }
    if is_track {
        return Ok((None, count));
    }
    // Without `cells`, the board is as near to a square as can be.
    let side = (count as f64).sqrt().ceil() as usize;
    let [columns, rows] = cells.unwrap_or([side, count.div_ceil(side)]);
    Ok((Some([columns, rows]), columns * rows))
}

/// A row that names its place goes there, and the others fill the first free spaces.
fn place(
    rows: &[Row],
    by: &[&str],
    cells: Option<[usize; 2]>,
    count: usize,
    blank: &Row,
) -> Result<Vec<Row>> {
    let mut spaces = vec![None; count];
    let mut unplaced = Vec::new();
    let mut findings = Findings::default();
    for row in rows {
        let named: Vec<&Field> = by
            .iter()
            .filter_map(|field| non_blank(&row.fields, field))
            .collect();
        let first = match (&named[..], cells) {
            ([], _) => {
                unplaced.extend(std::iter::repeat_n(row, row.count as usize));
                continue;
            }
            ([column, line], Some([columns, lines])) => {
                to_index(column, columns, "column", &row.at).and_then(|column| {
                    Ok(to_index(line, lines, "row", &row.at)? * columns + column)
                })
            }
            ([number], _) if by.len() == 1 => space_index(number, count, &row.at),
            _ => refuse(
                "this row has only half of its place",
                &row.at,
                "give it `column` and `row`",
            ),
        };
        let Some(first) = findings.keep(first) else {
            continue;
        };
        for index in first..first + row.count as usize {
            let message = match spaces.get_mut(index).map(|space| space.replace(row)) {
                Some(None) => continue,
                Some(Some(_)) => format!("space {} has a row already", index + 1),
                None => "this row's copies run off the board".into(),
            };
            let hint = "give each row a space of its own";
            findings.push(Finding::invalid(message).at(&row.at).hint(hint));
        }
    }
    let mut unplaced = unplaced.into_iter();
    let spaces = spaces.into_iter().map(|row| Row {
        count: 1,
        ..row.or_else(|| unplaced.next()).unwrap_or(blank).clone()
    });
    findings.into_result(spaces.collect())
}

/// Makes each `to` a space's number, so that a script reads just what is drawn.
fn follow_links(
    board: &str,
    spaces: &mut [Row],
    originals: &[Row],
    findings: &mut Findings,
) -> Vec<[usize; 2]> {
    let [labels, original_labels] = [&*spaces, originals].map(|rows| {
        let labels = rows.iter().map(|space| RowLabel::of(&space.fields));
        labels.collect::<Vec<_>>()
    });
    let directory = RowIndex::new(&labels, board);
    let original_directory = RowIndex::new(&original_labels, board);
    let mut links = Vec::new();
    for (from, Row { fields, at, .. }) in spaces.iter_mut().enumerate() {
        let Some(to) = non_blank(fields, "to") else {
            continue;
        };
        let found = match to.coerce_number() {
            Some(_) => space_index(to, labels.len(), at),
            None => {
                let name = to.to_string();
                let found = directory.find(&name, at);
                found.or_else(|fault| original_directory.find(&name, at).or(Err(fault)))
            }
        };
        if let Some(to) = findings.keep(found) {
            fields.insert("to", Field::Int(to as i64 + 1));
            // A table that gives every space its `to` leads most of them to themselves.
            if to != from {
                links.push([from, to]);
            }
        }
    }
    links
}

fn non_blank<'a>(fields: &'a Fields, name: &str) -> Option<&'a Field> {
    fields.get(name).filter(|field| !field.is_blank())
}

fn space_index(field: &Field, count: usize, at: &Location) -> Result<usize> {
    to_index(field, count, "space", at)
}

/// The index, from 0, of the space, column or row that `field` numbers from 1 to `count`.
fn to_index(field: &Field, count: usize, noun: &str, at: &Location) -> Result<usize> {
    match field.coerce_number() {
        Some(number) if number.fract() == 0.0 && (1.0..=count as f64).contains(&number) => {
            Ok(number as usize - 1)
        }
        _ => {
            let finding = Finding::invalid(format!("the board has no {noun} `{field}`")).at(at);
            Err(finding
                .hint(format!("its {noun}s are numbered from 1 to {count}"))
                .into())
        }
    }
}

fn read_cells(entry: &Located) -> Result<[usize; 2]> {
    let side = |entry: &Located| -> Result<usize> {
        Ok(entry.count_within(SPACE_LIMIT, "spaces")? as usize)
    };
    match entry.items() {
        [both] => Ok([side(both)?; 2]),
        _ => entry.array("[columns, rows]", side),
    }
}
