//! Score sheets: a line for each row, and a column for each player or game.

use std::collections::HashSet;

use super::board::{Board, BoardLayout, ONE_SHEET, Space};
use super::plane::Bounds;
use super::{Limited, PartDraft, Plan, refuse, spaces, total};
use crate::diag::{Findings, Result};
use crate::game::changes::{first_values, own_name};
use crate::game::component::{ComponentKeys, Row, Shape};
use crate::game::field::{Field, Fields};
use crate::game::rows::{self, RowContext, RowRequest};
use crate::units::Size;

const SHEET: Limited = Limited {
    name: "sheet",
    split_into: "sheets",
};
/// The headings of the small words under a line's name.
pub const HINT_COLUMNS: [&str; 5] = ["hint", "text", "description", "подсказка", "текст"];
const LINE_LIMIT: usize = 100;
const COLUMN_LIMIT: usize = 20;
/// A sheet for one or two players has room for several games.
const MIN_DEFAULT_COLUMNS: usize = 4;
const MAX_DEFAULT_COLUMNS: usize = 10;
/// These are in mm, on a sheet with no `size`.
const COLUMN_WIDTH: f64 = 17.0;
const MIN_LINE_HEIGHT: f64 = 7.0;
const TITLE_HEIGHT: f64 = 22.0;
const MARGIN: f64 = 7.0;
/// The line for the players' names, in lines.
const HEAD_HEIGHT: f64 = 1.1;

/// What is known of a sheet before its size is.
pub struct SheetPlan {
    note: Option<String>,
    lines: Vec<String>,
    columns: usize,
    /// What the lines' words would like, in mm.
    label_width: f64,
    line_height: f64,
}

/// The geometry of a score sheet, and what fills it in.
#[derive(Debug)]
pub struct ScoreSheet {
    /// The note of each player that the table fills it in from.
    pub note: Option<String>,
    /// The key of each line in that note: its name in the game's first language.
    pub lines: Vec<String>,
    pub columns: usize,
    /// The whole table, with the line for the players' names.
    pub table: Bounds,
    label_width: f64,
    size: Size,
}

pub fn draft(
    keys: &ComponentKeys,
    request: RowRequest,
    context: &mut RowContext,
) -> Result<PartDraft> {
    let at = request.at;
    let mut findings = Findings::default();
    let hint = "give each line a row, and write `spaces = 4` for four columns";
    keys.cells
        .forbid("a sheet has no `cells`", hint, &mut findings);
    let hint = "leave `shape` out";
    let shape = keys.shape.entry().and_then(|shape| shape.text().ok());
    if shape.is_some_and(|shape| ["circle", "hexagon"].contains(&&*shape.to_lowercase())) {
        keys.shape
            .forbid("a sheet is a rectangle", hint, &mut findings);
    }
    findings.into_result(())?;

    let note = keys.note.try_read()?;
    let request = RowRequest {
        unlisted: Vec::new(),
        ..request
    };
    let (mut listed, originals) = rows::read_with_originals(keys, request, context)?;
    if listed.rows.is_empty() {
        let hint = "give each a row, as in `cards = [{ name = \"Ones\" }, { name = \"Total\" }]`";
        return refuse("this sheet has no lines", at, hint);
    }
    SHEET.require_within(total(&listed.rows), LINE_LIMIT, "line", at)?;
    let columns = match spaces::read_count(keys, &context.names)? {
        Some(count @ 1..) => count as usize,
        _ => default_columns(&context.names),
    };
    SHEET.require_within(
        columns,
        COLUMN_LIMIT,
        "column",
        keys.spaces.at().unwrap_or(at),
    )?;

    let mut lines = Vec::new();
    let mut known = HashSet::new();
    for (row, original) in std::mem::take(&mut listed.rows).iter().zip(&originals) {
        let name = own_name(original).unwrap_or_else(|| first_values(original));
        for _ in 0..row.count {
            if !known.insert(name.to_lowercase()) && note.is_some() {
                let message = format!("the sheet has two lines called `{name}`");
                let hint = "give each a name of its own, by which the `note` fills it in";
                return refuse(message, &row.at.narrowed(&name, 1), hint);
            }
            lines.push(name.clone());
            listed.rows.push(Row {
                count: 1,
                ..row.clone()
            });
        }
    }
    let (label_width, line_height) = room_for_words(&listed.rows);
    let plan = SheetPlan {
        note,
        lines,
        columns,
        label_width,
        line_height,
    };
    Ok(PartDraft {
        rows: listed,
        default_size: plan.default_size(),
        used: Vec::new(),
        plan: Some(Plan::Sheet(plan)),
    })
}

/// A column for each of the most players. `names` are those of an expression.
fn default_columns(names: &Fields) -> usize {
    let players = match names.get("game") {
        Some(Field::Table(game)) => game.get("players"),
        _ => None,
    };
    let most = match players {
        Some(Field::List(bounds)) => bounds.last().and_then(Field::number),
        _ => None,
    };
    match most.map_or(0, |most| most as usize) {
        ..=2 => MIN_DEFAULT_COLUMNS,
        most => most.min(MAX_DEFAULT_COLUMNS),
    }
}

/// The width and height, in mm, that suit the lines' names and hints.
fn room_for_words(rows: &[Row]) -> (f64, f64) {
    let mut longest_name = 0;
    let mut longest_hint = 0;
    for Row { fields, .. } in rows {
        let name = own_name(fields).unwrap_or_default().chars().count();
        let hints = HINT_COLUMNS.iter().filter_map(|column| fields.get(column));
        longest_name = longest_name.max(name);
        longest_hint = longest_hint.max(hints.map(|hint| hint.to_string().chars().count()).sum());
    }
    let words = (2.5 * longest_name as f64).max(1.45 * longest_hint as f64);
    let height = match longest_hint {
        0 => 10.0,
        1..=48 => 11.5,
        _ => 14.0,
    };
    ((words + 14.0).clamp(32.0, 84.0), height)
}

impl SheetPlan {
    /// As much of one sheet of paper as it needs, or more if the lines would be too low to write in.
    fn default_size(&self) -> Size {
        let lines = self.lines.len() as f64 + HEAD_HEIGHT;
        let columns = self.columns as f64;
        let width = |column: f64| 2.0 * MARGIN + self.label_width + columns * column;
        let height = |line: f64| 2.0 * MARGIN + TITLE_HEIGHT + lines * line;
        let is_wide = width(0.7 * COLUMN_WIDTH) > ONE_SHEET.width;
        let paper = if is_wide && height(MIN_LINE_HEIGHT) <= ONE_SHEET.width {
            ONE_SHEET.rotated()
        } else {
            ONE_SHEET
        };
        let width = width(COLUMN_WIDTH).clamp(90.0, paper.width);
        let least = height(0.75 * MIN_LINE_HEIGHT);
        let height = height(self.line_height).min(paper.height).max(least);
        Size::new(width.round(), height.round())
    }

    pub fn lay_out(self, size: Size, shape: Shape) -> Board {
        let rounding = if shape == Shape::Rounded { 1.0 } else { 0.0 };
        let margin = (0.06 * size.width.min(size.height)).min(MARGIN) + rounding;
        let mut table = Bounds::new([0.0; 2], size).grown(-margin);
        let room = table.size();
        let lines = self.lines.len() as f64 + HEAD_HEIGHT;
        // The title gives way to the lines.
        let title_height = (room.height - lines * 0.75 * MIN_LINE_HEIGHT)
            .min(TITLE_HEIGHT)
            .min(0.16 * size.height.max(size.width));
        let mut title_area = None;
        if title_height >= 10.0 {
            title_area = Some((table.min, Size::new(room.width, title_height)));
            table.min[1] += title_height;
        }
        let wanted = self.label_width + self.columns as f64 * COLUMN_WIDTH;
        let share = self.label_width / wanted;
        // Where it is tight, the columns give up more than the words.
        let label_width = (share * room.width).max(self.label_width.min(0.45 * room.width));
        let sheet = ScoreSheet {
            note: self.note,
            lines: self.lines,
            columns: self.columns,
            table,
            label_width,
            size,
        };
        let space = |line: usize| {
            let bounds = sheet.line(Some(line));
            Space {
                centre: bounds.centre(),
                inner_diameter: bounds.size().height,
                outline: bounds.corners().into(),
            }
        };
        let spaces = (0..sheet.lines.len()).map(space).collect();
        Board {
            title_area,
            sheet: Some(sheet),
            ..Board::of_spaces(BoardLayout::Sheet, spaces)
        }
    }
}

impl ScoreSheet {
    /// The whole of a line, counted from 0. `None` is the line for the players' names.
    pub fn line(&self, line: Option<usize>) -> Bounds {
        let size = self.table.size();
        let height = size.height / (self.lines.len() as f64 + HEAD_HEIGHT);
        let (before, lines) =
            line.map_or((0.0, HEAD_HEIGHT), |line| (HEAD_HEIGHT + line as f64, 1.0));
        let [left, top] = self.table.min;
        Bounds::new(
            [left, top + before * height],
            Size::new(size.width, lines * height),
        )
    }

    /// One box of a line, in mm. The column `None` holds the line's words.
    pub fn bounds(&self, line: Option<usize>, column: Option<usize>) -> Bounds {
        let line = self.line(line);
        let size = line.size();
        let step = (size.width - self.label_width) / self.columns as f64;
        let (before, width) = match column {
            Some(column) => (self.label_width + column as f64 * step, step),
            None => (0.0, self.label_width),
        };
        Bounds::new(
            [line.min[0] + before, line.min[1]],
            Size::new(width, size.height),
        )
    }

    /// The left, top, width and height of a box, as shares of the front. Both count from 0.
    pub fn cell(&self, line: usize, column: usize) -> [f64; 4] {
        self.shares(self.bounds(Some(line), Some(column)))
    }

    /// Any of its `bounds`, as `cell` gives them.
    pub fn shares(&self, bounds: Bounds) -> [f64; 4] {
        let Size { width, height } = self.size;
        [
            bounds.min[0] / width,
            bounds.min[1] / height,
            bounds.size().width / width,
            bounds.size().height / height,
        ]
    }
}
