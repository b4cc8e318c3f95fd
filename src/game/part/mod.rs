//! Dice, spinners and generated boards, whose rows all lie on one piece; and standees, which fold.
//!
//! A part is read in two steps, since its default size follows from its rows: `draft` reads and
//! checks the rows, and `PartDraft::finish` lays them out once the size is known.

mod board;
mod caption;
mod map;
mod net;
pub mod plane;
mod sheet;
mod spaces;
mod stations;

use std::sync::Arc;

pub use board::{Board, BoardLayout, Space};
pub use caption::{Caption, Key};
pub use map::{LINK_COLUMNS, Label, LinkPath, Links, MapDetails};
pub use net::Net;
pub use sheet::{HINT_COLUMNS, ScoreSheet};
pub use spaces::{Cells, SPACE_LIMIT};
pub use stations::Race;

use super::component::{Component, ComponentKeys, ComponentKind, Row};
use super::field::{Field, Fields};
use super::rows::{self, RowContext, RowRequest, Rows};
use crate::diag::{Finding, Findings, Location, Result, counted};
use crate::units::Size;
use net::SOLIDS;
use plane::Point;

/// The most sectors of a spinner. More could not be told apart.
pub const SECTOR_LIMIT: u32 = 120;
/// The faces or sectors of a die or spinner that lists none.
const DEFAULT_FACES: u32 = 6;

/// The rows of a die, a spinner or a generated board, and where they lie on it.
#[derive(Debug)]
pub struct Part {
    /// A die's faces or a spinner's sectors, each as likely as its `count`; or a board's spaces,
    /// one row for each.
    pub rows: Vec<Row>,
    pub form: PartForm,
    /// Only a map has any.
    pub links: Vec<MapLink>,
}

/// A way between two places of a map.
#[derive(Clone, Debug)]
pub struct MapLink {
    pub row: Row,
    /// Indexes of the part's rows: `from`, and then `to`.
    pub ends: [usize; 2],
}

impl MapLink {
    /// Its colour as it is written, if it has one.
    pub fn colour(&self) -> Option<String> {
        let fields = &self.row.fields;
        let colour = fields.get("colour").or_else(|| fields.get("color"))?;
        (!colour.is_blank()).then(|| colour.to_string().trim().into())
    }
}

/// The geometry of a `Part`.
#[derive(Debug)]
pub enum PartForm {
    Die(Net),
    Spinner,
    Board(Box<Board>),
}

/// A part's rows, before its size is known.
pub struct PartDraft {
    pub rows: Rows,
    pub default_size: Size,
    /// The columns that shape it, which a design need not print.
    pub used: Vec<String>,
    plan: Option<Plan>,
}

/// What is known of a board before its size is.
enum Plan {
    Spaces(spaces::BoardPlan),
    Map(map::MapPlan, Vec<MapLink>),
    Sheet(sheet::SheetPlan),
}

/// Reads the rows of a die, a spinner or a generated board. `None` for any other component.
pub(super) fn draft(
    kind: ComponentKind,
    keys: &ComponentKeys,
    request: RowRequest,
    context: &mut RowContext,
) -> Result<Option<PartDraft>> {
    use ComponentKind::{Die, Spinner};
    check_key_placement(kind, keys)?;

    // `count` gives the copies of the whole piece, not of its rows.
    let request = RowRequest {
        count: None,
        ..request
    };
    if let Some(layout) = keys.layout.try_read()? {
        let draft = match layout {
            BoardLayout::Map => map::draft(keys, request, context),
            BoardLayout::Sheet => sheet::draft(keys, request, context),
            _ => spaces::draft(layout, keys, request, context),
        };
        return draft.map(Some);
    }
    if kind != Die && kind != Spinner {
        return Ok(None);
    }
    let at = request.at;
    let sectors = spaces::read_count(keys, &context.names)?.filter(|count| *count > 0);
    let wanted = keys.faces.try_read()?.or(sectors);
    let numbered = (1..=wanted.unwrap_or(DEFAULT_FACES))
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
    let count_at = keys.faces.at().or(keys.spaces.at()).unwrap_or(at);
    if let Some(wanted) = wanted
        && wanted as usize != total
        && keys.has_rows()
    {
        let message =
            format!("this asks for {wanted}, and the rows with their counts make {total}");
        let hint = "leave the number out: the rows say how many there are";
        return refuse(message, count_at, hint);
    }
    if kind == Die && !SOLIDS.contains(&total) {
        let faces = counted(total, "face");
        let message = format!("this die has {faces}, and a die has 4, 6, 8, 12 or 20");
        let hint = "give some rows a `count`, so that they add up; \
                or make it a [spinner.NAME], which takes any number";
        return refuse(message, count_at, hint);
    }
    if kind == Spinner && !(1..=SECTOR_LIMIT as usize).contains(&rows.rows.len()) {
        let sectors = counted(rows.rows.len(), "sector");
        let message = format!("this spinner has {sectors}, and may have 1 to {SECTOR_LIMIT}");
        let hint = "each row is a sector, as wide as its `count`";
        return refuse(message, count_at, hint);
    }
    // A spinner's diameter or a die's edge, in millimetres.
    let side = match total {
        _ if kind == Spinner => 120.0,
        4 => 40.0,
        8 => 30.0,
        12 => 18.0,
        _ => 25.0,
    };
    Ok(Some(PartDraft {
        rows,
        default_size: Size::new(side, side),
        used: Vec::new(),
        plan: None,
    }))
}

/// Refuses a key that belongs to another kind of component.
fn check_key_placement(kind: ComponentKind, keys: &ComponentKeys) -> Result<()> {
    let mut findings = Findings::default();
    if kind != ComponentKind::Board {
        let hint = "write its heading as [board.NAME]";
        keys.layout
            .forbid("`layout` is for a board", hint, &mut findings);
    }
    if !keys.layout.is_set() {
        let hint = "add `layout = \"grid\"` or `layout = \"hex\"`";
        keys.cells
            .forbid("`cells` needs a `layout`", hint, &mut findings);
    }
    if !keys.layout.is_set() && kind != ComponentKind::Spinner {
        let hint = "add `layout = \"track\"`";
        keys.spaces
            .forbid("`spaces` needs a `layout`", hint, &mut findings);
    }
    // A wrong `layout` is reported when it is read.
    if let Ok(layout) = keys.layout.try_read() {
        if layout != Some(BoardLayout::Map) {
            let hint = "write `layout = \"map\"`, under [board.NAME]";
            keys.links
                .forbid("`links` is for a map", hint, &mut findings);
        }
        if layout != Some(BoardLayout::Sheet) {
            let hint = "write `layout = \"sheet\"`, under [board.NAME]";
            keys.note
                .forbid("`note` is for a score sheet", hint, &mut findings);
        }
    }
    if kind != ComponentKind::Die {
        let hint = "write its heading as [die.NAME]";
        keys.faces
            .forbid("`faces` is for a die", hint, &mut findings);
    }
    findings.into_result(())
}

/// A kind of board that has limits, as its findings speak of it.
struct Limited {
    name: &'static str,
    split_into: &'static str,
}

impl Limited {
    fn require_within(&self, count: usize, limit: usize, noun: &str, at: &Location) -> Result<()> {
        if count <= limit {
            return Ok(());
        }
        let message = format!(
            "this {} has {}, and may have {limit}",
            self.name,
            counted(count, noun)
        );
        let hint = format!("split it into several {}", self.split_into);
        Err(Finding::limit(message).at(at).hint(hint).into())
    }
}

fn refuse<T>(message: impl Into<String>, at: &Location, hint: &str) -> Result<T> {
    Err(Finding::invalid(message).at(at).hint(hint).into())
}

/// The number of faces, sectors or spaces that the rows fill with their counts.
fn total(rows: &[Row]) -> usize {
    rows.iter().map(|row| row.count as usize).sum()
}

impl PartDraft {
    /// `component` has its size and shape; `size_at` is where the size is written.
    pub(super) fn finish(self, component: &Component, size_at: &Location) -> Result<Part> {
        let rows = self.rows.rows;
        let size = component.size;
        let shape = component.shape;
        let mut links = Vec::new();
        let form = match self.plan {
            Some(Plan::Spaces(plan)) => {
                PartForm::Board(plan.lay_out(rows.len(), size, shape).into())
            }
            Some(Plan::Sheet(plan)) => PartForm::Board(plan.lay_out(size, shape).into()),
            Some(Plan::Map(plan, own)) => {
                links = own;
                PartForm::Board(plan.lay_out(size, shape, component.front.is_some()).into())
            }
            None if component.kind == ComponentKind::Spinner => PartForm::Spinner,
            None if size.width == size.height => PartForm::Die(Net::new(total(&rows), size.width)),
            None => {
                let hint = "write one length, that of its edges, such as \"25mm\"";
                return refuse(format!("a die cannot be {size}"), size_at, hint);
            }
        };
        Ok(Part { rows, form, links })
    }
}

impl Component {
    /// The rows as the user wrote them: a part's faces, sectors or spaces, or else the pieces.
    pub fn listed_rows(&self) -> &[Row] {
        self.part.as_ref().map_or(&self.rows, |part| &part.rows)
    }

    /// `listed_rows`, while the game is still being read.
    pub(super) fn listed_rows_mut(&mut self) -> &mut [Row] {
        match &mut self.part {
            Some(part) => &mut Arc::get_mut(part).expect("nothing shares it yet").rows,
            None => Arc::make_mut(&mut self.rows),
        }
    }

    /// The links, if it is a map.
    pub fn map_links(&self) -> &[MapLink] {
        self.part.as_ref().map_or(&[], |part| &part.links)
    }

    /// The net, if it is a die.
    pub fn net(&self) -> Option<&Net> {
        if let PartForm::Die(net) = &self.part.as_ref()?.form {
            Some(net)
        } else {
            None
        }
    }

    /// The spaces, if it is a generated board.
    pub fn board(&self) -> Option<&Board> {
        if let PartForm::Board(board) = &self.part.as_ref()?.form {
            Some(board)
        } else {
            None
        }
    }

    /// The depth of each of a standee's two feet.
    pub fn foot(&self, row: usize) -> Option<f64> {
        const SHARE_OF_HEIGHT: f64 = 0.35;
        const MIN_DEPTH: f64 = 6.0;

        if !self.is_standee {
            return None;
        }
        let depth = SHARE_OF_HEIGHT * self.size_of(row).height;
        Some(depth.round().max(MIN_DEPTH))
    }

    /// The box around the paper that makes a piece: a die's net, a standee unfolded, or else the
    /// piece itself.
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
