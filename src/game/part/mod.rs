//! Dice, spinners and generated boards, whose rows all lie on one piece; and standees, which fold.

mod board;
mod net;
pub mod plane;
mod spaces;

pub use board::{Board, BoardLayout, Space};
pub use net::Net;
pub use spaces::{Cells, SPACE_LIMIT};

use super::component::{Component, ComponentKeys, ComponentKind, Row};
use super::field::{Field, Fields};
use super::rows::{self, RowContext, RowRequest, Rows};
use crate::diag::{Finding, Findings, Location, Result, counted};
use crate::units::Size;
use net::SOLIDS;
use plane::Point;

/// More could not be told apart.
pub const SECTOR_LIMIT: u32 = 120;

#[derive(Debug)]
pub struct Part {
    /// A die's faces or a spinner's sectors, each as likely as its `count`; or a board's spaces, one row for each.
    pub rows: Vec<Row>,
    pub form: Form,
}

#[derive(Debug)]
pub enum Form {
    Die(Net),
    Spinner,
    Board(Board),
}

/// A part's rows, before its size is known.
pub struct Draft {
    pub rows: Rows,
    pub default_size: Size,
    /// The columns that shape it, which a design need not print.
    pub used: Vec<String>,
    pub(super) board: Option<spaces::Plan>,
}

/// `None` for any other component.
pub(super) fn draft(
    kind: ComponentKind,
    keys: &ComponentKeys,
    request: RowRequest,
    context: &mut RowContext,
) -> Result<Option<Draft>> {
    use ComponentKind::{Board, Die, Spinner};
    let has_layout = keys.layout.is_set();
    let misplaced = [
        (
            keys.layout.at(),
            kind == Board,
            "`layout` is for a board",
            "write its heading as [board.NAME]",
        ),
        (
            keys.cells.at(),
            has_layout,
            "`cells` needs a `layout`",
            "add `layout = \"grid\"` or `layout = \"hex\"`",
        ),
        (
            keys.spaces.at(),
            has_layout || kind == Spinner,
            "`spaces` needs a `layout`",
            "add `layout = \"track\"`",
        ),
        (
            keys.faces.at(),
            kind == Die,
            "`faces` is for a die",
            "write its heading as [die.NAME]",
        ),
    ];
    let misplaced = misplaced.into_iter().filter(|(_, is_right, ..)| !is_right);
    let faults = misplaced
        .filter_map(|(at, _, message, hint)| Some(Finding::invalid(message).at(at?).hint(hint)));
    faults.collect::<Findings>().into_result(())?;

    let request = RowRequest {
        count: None,
        ..request
    };
    if let Some(layout) = keys.layout.try_read()? {
        return spaces::draft(layout, keys, request, context).map(Some);
    } else if kind != Die && kind != Spinner {
        return Ok(None);
    }
    let at = request.at;
    let wanted = keys.faces.try_read()?.or(keys.spaces.try_read()?);
    let numbered = (1..=wanted.unwrap_or(6))
        .map(|value| Fields::from_iter([("value", Field::Int(value.into()))]));
    let rows = rows::read(
        keys,
        RowRequest {
            unlisted: numbered.collect(),
            ..request
        },
        context,
    )?;
    let total = total(&rows.rows);
    let said_at = keys.faces.at().or(keys.spaces.at()).unwrap_or(at);
    let refuse =
        |message: String, hint: &str| Err(Finding::invalid(message).at(said_at).hint(hint).into());
    if let Some(wanted) = wanted.filter(|wanted| *wanted as usize != total && keys.has_rows()) {
        let message =
            format!("this asks for {wanted}, and the rows with their counts make {total}");
        return refuse(
            message,
            "leave the number out: the rows say how many there are",
        );
    } else if kind == Die && !SOLIDS.contains(&total) {
        let hint = "give some rows a `count`, so that they add up; or make it a [spinner.NAME], which takes any number";
        return refuse(
            format!(
                "this die has {}, and a die has 4, 6, 8, 12 or 20",
                counted(total, "face")
            ),
            hint,
        );
    } else if kind == Spinner && !(1..=SECTOR_LIMIT as usize).contains(&rows.rows.len()) {
        let message = format!(
            "this spinner has {}, and may have 1 to {SECTOR_LIMIT}",
            counted(rows.rows.len(), "sector")
        );
        return refuse(message, "each row is a sector, as wide as its `count`");
    }
    let side = match total {
        _ if kind == Spinner => 120.0,
        4 => 40.0,
        8 => 30.0,
        12 => 18.0,
        _ => 25.0,
    };
    Ok(Some(Draft {
        rows,
        default_size: Size::new(side, side),
        used: Vec::new(),
        board: None,
    }))
}

fn total(rows: &[Row]) -> usize {
    rows.iter().map(|row| row.count as usize).sum()
}

impl Draft {
    /// `component` has its size and shape; `size_at` is where the size is written.
    pub(super) fn finish(self, component: &Component, size_at: &Location) -> Result<Part> {
        let rows = self.rows.rows;
        let size = component.size;
        let form = match self.board {
            Some(plan) => Form::Board(plan.lay_out(rows.len(), size, component.shape)),
            None if component.kind == ComponentKind::Spinner => Form::Spinner,
            None if size.width == size.height => Form::Die(Net::new(total(&rows), size.width)),
            None => {
                let finding = Finding::invalid(format!("a die cannot be {size}")).at(size_at);
                return Err(finding
                    .hint("write one length, that of its edges, such as \"25mm\"")
                    .into());
            }
        };
        Ok(Part { rows, form })
    }
}

impl Component {
    /// The rows as the user wrote them: a part's faces, sectors or spaces, or else the pieces.
    pub fn listed_rows(&self) -> &[Row] {
        self.part.as_ref().map_or(&self.rows, |part| &part.rows)
    }

    pub fn net(&self) -> Option<&Net> {
        if let Form::Die(net) = &self.part.as_ref()?.form {
            Some(net)
        } else {
            None
        }
    }

    pub fn board(&self) -> Option<&Board> {
        if let Form::Board(board) = &self.part.as_ref()?.form {
            Some(board)
        } else {
            None
        }
    }

    /// The depth of each of a standee's two feet.
    pub fn foot(&self, row: usize) -> Option<f64> {
        self.is_standee
            .then(|| (0.35 * self.size_of(row).height).round().max(6.0))
    }

    /// The box around the paper that makes a piece: a die's net, a standee unfolded, or else the piece itself.
    pub fn cut_size(&self, row: usize) -> Size {
        let size = self.size_of(row);
        match (self.net(), self.foot(row)) {
            (Some(net), _) => net.size,
            (_, Some(foot)) => Size::new(size.width, 2.0 * (size.height + foot)),
            _ => size,
        }
    }

    /// The lines along which the piece is folded, within `cut_size`.
    pub fn folds(&self, row: usize) -> Vec<[Point; 2]> {
        let Size { width, height } = self.size_of(row);
        match (self.net(), self.foot(row)) {
            (Some(net), _) => net.folds.clone(),
            (_, Some(foot)) => [0.0, height, 2.0 * height]
                .map(|y| [[0.0, foot + y], [width, foot + y]])
                .into(),
            _ => Vec::new(),
        }
    }
}
