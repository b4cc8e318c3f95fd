//! Gives each space of a generated board its row, and follows `to` from one space to another.

use serde_json::json;

use super::Draft;
use super::board::{Board, BoardLayout};
use crate::diag::{Finding, Findings, Location, Result, counted};
use crate::game::changes::{Change, Directory, Label};
use crate::game::component::{ComponentKeys, Row, Shape};
use crate::game::field::{Field, Fields, parse_number, same_name};
use crate::game::key::{key_type, list_schema, whole_schema};
use crate::game::rows::{self, RowContext, RowRequest};
use crate::game::tree::Located;
use crate::units::Size;

pub const SPACE_LIMIT: u32 = 5000;

key_type!(
    Cells: [usize; 2] = read_cells,
    json!({"anyOf": [whole_schema(1..=SPACE_LIMIT), list_schema(whole_schema(1..=SPACE_LIMIT), 2..=2)]})
);

pub struct Plan {
    layout: BoardLayout,
    cells: Option<[usize; 2]>,
    links: Vec<[usize; 2]>,
}

impl Plan {
    pub fn lay_out(self, spaces: usize, size: Size, shape: Shape) -> Board {
        Board {
            links: self.links,
            ..Board::new(self.layout, self.cells, spaces, size, shape)
        }
    }
}

pub fn draft(
    layout: BoardLayout,
    keys: &ComponentKeys,
    request: RowRequest,
    context: &mut RowContext,
) -> Result<Draft> {
    let name = request.name;
    let at = request.at;
    // A number names a space, which a row has only once the rows are laid out.
    let (by_number, changes) = request
        .changes
        .iter()
        .partition::<Vec<_>, _>(|(key, _)| key.parse::<usize>().is_ok());
    let mut listed = rows::read(
        keys,
        RowRequest {
            unlisted: Vec::new(),
            changes,
            ..request
        },
        context,
    )?;
    let (cells, count) = extent(layout, keys, super::total(&listed.rows), at)?;
    let has = |field: &str| {
        listed
            .field_names
            .iter()
            .any(|known| same_name(known, field))
    };
    let placed_by = match cells {
        _ if has("space") => &["space"][..],
        Some(_) if has("column") && has("row") => &["column", "row"],
        None if has("number") && keys.spaces.is_set() => &["number"],
        _ => &[],
    };
    let blank = Row::new(rows::shared_fields(keys, context.language)?, 1, at.clone());
    let mut spaces = place(&listed.rows, placed_by, cells, count, &blank)?;

    let mut findings = Findings::default();
    for (key, table) in by_number {
        let change = Change::read(key, table, context.language, &mut listed.field_names)?;
        match space_number(&Field::Text(key.into()), count, &change.at)
            .map(|index| &mut spaces[index])
        {
            Ok(_) if change.has_count() => {
                findings.extend(table.wrong("for one space", "leave `count` out"))
            }
            Ok(space) => {
                change.apply(&mut space.fields);
                space.at = change.at;
            }
            Err(found) => findings.extend(found),
        }
    }
    let links = follow_links(name, &mut spaces, &mut findings);
    let mut used: Vec<String> = placed_by
        .iter()
        .chain(&["to"])
        .map(|field| (*field).into())
        .collect();
    let has_own_numbers = spaces.iter().zip(1..).any(|(space, number)| {
        filled(&space.fields, "number").is_some_and(|own| !own.matches(&number.to_string()))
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
    let board = Some(Plan {
        layout,
        cells,
        links,
    });
    findings.into_result(Draft {
        rows: listed,
        default_size,
        used,
        board,
    })
}

/// The columns and rows, unless it is a track, and the number of spaces.
fn extent(
    layout: BoardLayout,
    keys: &ComponentKeys,
    listed: usize,
    at: &Location,
) -> Result<(Option<[usize; 2]>, usize)> {
    let refuse =
        |message: String, at, hint: &str| Err(Finding::invalid(message).at(at).hint(hint).into());
    let spaces = keys.spaces.try_read()?.map(|spaces| spaces as usize);
    let cells = keys.cells.try_read()?;
    let count = cells
        .map(|[columns, rows]| columns * rows)
        .or(spaces)
        .unwrap_or(listed);
    let said_at = keys.cells.at().or(keys.spaces.at()).unwrap_or(at);
    let is_track = layout == BoardLayout::Track;
    if is_track && cells.is_some() {
        return refuse(
            "a track has no `cells`".into(),
            said_at,
            "write `spaces = 40`, or `layout = \"grid\"`",
        );
    } else if let Some(spaces) = spaces.filter(|spaces| *spaces != count) {
        return refuse(
            format!("these cells make {count} spaces, not {spaces}"),
            said_at,
            "leave `spaces` out",
        );
    } else if count < 1 + usize::from(is_track) {
        let hint = if is_track {
            "write `spaces = 40`, or a row for each"
        } else {
            "write `cells = [8, 8]`"
        };
        return refuse(
            format!("this board has {}", counted(count, "space")),
            said_at,
            hint,
        );
    } else if count > SPACE_LIMIT as usize {
        let finding = Finding::limit(format!(
            "this board has {count} spaces, and may have {SPACE_LIMIT}"
        ));
        return Err(finding
            .at(said_at)
            .hint("split it into several boards")
            .into());
    } else if listed > count {
        let message = format!(
            "this board has {}, and its rows with their counts fill {listed}",
            counted(count, "space")
        );
        return refuse(
            message,
            said_at,
            "make room for them all, or take some rows out",
        );
    }
    let columns = (count as f64).sqrt().ceil() as usize;
    let cells = cells.or((!is_track).then(|| [columns, count.div_ceil(columns)]));
    Ok((cells, cells.map_or(count, |[columns, rows]| columns * rows)))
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
    let mut loose = Vec::new();
    let mut findings = Findings::default();
    for row in rows {
        let named: Vec<&Field> = by
            .iter()
            .filter_map(|field| filled(&row.fields, field))
            .collect();
        let first = match (&named[..], cells) {
            ([], _) => {
                loose.extend(std::iter::repeat_n(row, row.count as usize));
                continue;
            }
            ([column, line], Some([columns, lines])) => {
                numbered(column, columns, "column", &row.at).and_then(|column| {
                    Ok(numbered(line, lines, "row", &row.at)? * columns + column)
                })
            }
            ([number], _) if by.len() == 1 => space_number(number, count, &row.at),
            _ => Err(Finding::invalid("this row has only half of its place")
                .at(&row.at)
                .hint("give it `column` and `row`")
                .into()),
        };
        for index in findings
            .keep(first)
            .into_iter()
            .flat_map(|first| first..first + row.count as usize)
        {
            let message = match spaces.get_mut(index).map(|space| space.replace(row)) {
                Some(None) => continue,
                Some(Some(_)) => format!("space {} has a row already", index + 1),
                None => "this row's copies run off the board".into(),
            };
            findings.push(
                Finding::invalid(message)
                    .at(&row.at)
                    .hint("give each row a space of its own"),
            );
        }
    }
    let mut loose = loose.into_iter();
    let spaces = spaces.into_iter().map(|row| Row {
        count: 1,
        ..row.or_else(|| loose.next()).unwrap_or(blank).clone()
    });
    findings.into_result(spaces.collect())
}

/// Makes each `to` a space's number, so that a script reads just what is drawn.
fn follow_links(board: &str, spaces: &mut [Row], findings: &mut Findings) -> Vec<[usize; 2]> {
    let labels: Vec<Label> = spaces
        .iter()
        .map(|space| Label::of(&space.fields))
        .collect();
    let directory = Directory::new(&labels, board);
    let mut links = Vec::new();
    for (from, Row { fields, at, .. }) in spaces.iter_mut().enumerate() {
        let Some(to) = filled(fields, "to") else {
            continue;
        };
        let found = match number(to) {
            Some(_) => space_number(to, labels.len(), at),
            None => directory.find(&to.to_string(), at),
        };
        if let Some(to) = findings.keep(found) {
            fields.insert("to", Field::Int(to as i64 + 1));
            // A table that gives every space its `to` leads most of them to themselves.
            links.extend((to != from).then_some([from, to]));
        }
    }
    links
}

fn filled<'a>(fields: &'a Fields, name: &str) -> Option<&'a Field> {
    fields.get(name).filter(|field| !field.is_blank())
}

fn number(field: &Field) -> Option<f64> {
    field.number().or_else(|| parse_number(&field.to_string()))
}

fn space_number(field: &Field, count: usize, at: &Location) -> Result<usize> {
    numbered(field, count, "space", at)
}

/// From 0.
fn numbered(field: &Field, count: usize, noun: &str, at: &Location) -> Result<usize> {
    match number(field) {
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
    let side = |entry: &Located| entry.whole(1..=SPACE_LIMIT).map(|side| side as usize);
    match entry.items() {
        [both] => Ok([side(both)?; 2]),
        _ => entry.array("[columns, rows]", side),
    }
}
