//! Gathers pieces that can share sheets, fills the sheets, and puts them in printing order.
//!
//! Pieces share sheets if they have one size, shape and layout, even across components. Those
//! without a back may join those with one, except on folded sheets.

use std::collections::HashMap;
use std::ops::Range;

use super::grid::Grid;
use super::pack::{Load, pack};
use super::tiles::Tiling;
use super::{Area, Block, Sheet, SheetFormat, Stack, X, Y, precut};
use crate::diag::{Code, Finding, Findings, Result};
use crate::game::{
    Choice, Component, ComponentKind, Game, Marks, PIECE_LIMIT, Print, PrintLayout, Sides,
};
use crate::units::{PAPERS, Size};

/// The most tiles that one board may have.
const MAX_TILES: usize = 100;
const MAX_TILED_SHEETS: usize = PIECE_LIMIT;

/// What to print of one row.
#[derive(Clone, Copy, Debug)]
pub struct PrintOrder {
    pub component: usize,
    pub row: usize,
    pub copies: u32,
    pub has_back: bool,
}

/// Pieces that are laid out alike.
pub(super) struct Batch {
    /// The first of its components, as cut.
    pub component: Component,
    /// Its `sides` is `FrontOnly` as long as no piece has a back.
    pub layout: PrintLayout,
    arrangement: Arrangement,
    copies: Vec<PieceCopy>,
}

/// How a batch lies on the paper: several pieces to a sheet, or several sheets to a piece.
#[derive(Clone, Copy)]
enum Arrangement {
    Grid(Grid),
    Precut(Grid),
    Tiles(Tiling),
}

/// One copy of one row.
#[derive(Clone, Copy)]
pub(super) struct PieceCopy {
    piece: usize,
    size: Size,
    has_back: bool,
}

/// Lays out the ordered pieces. What cannot be laid out is left out, and has an error.
pub fn plan_orders(game: &Game, orders: &[PrintOrder]) -> (Vec<Stack>, Findings) {
    let mut findings = Findings::default();
    let mut batches = batch_orders(game, orders, &mut findings);
    // Pre-cut sheets come first, so that the paper is changed only once.
    batches.sort_by_key(|batch| !matches!(batch.arrangement, Arrangement::Precut(_)));
    findings.extend(mixed_flip_edges(game, orders, &batches));
    let mut sheets = Vec::new();
    let mut loads = Vec::new();
    for batch in &batches {
        match batch.arrangement {
            Arrangement::Grid(grid) => batch.fill(grid, &mut sheets, &mut loads),
            Arrangement::Precut(grid) => batch.fill_precut(grid, &mut sheets),
            Arrangement::Tiles(tiling)
                if sheets.len() + tiling.count() * batch.copies.len() > MAX_TILED_SHEETS =>
            {
                let message = format!(
                    "the tiles of `{}` take the game past 50,000 sheets",
                    batch.component.name
                );
                findings.push(
                    Finding::limit(message)
                        .at(&batch.component.at)
                        .hint("print fewer copies of it"),
                );
            }
            Arrangement::Tiles(tiling) => batch.tile(tiling, game.print.paper, &mut sheets),
        }
    }
    if game.print.pack && batches.len() > 1 {
        sheets = pack(sheets, &loads);
    }
    let sheets = findings.keep(in_sets(game, sheets)).unwrap_or_default();
    (into_stacks(game, sheets), findings)
}

/// The sheets once for each of `print.sets`.
fn in_sets(game: &Game, sheets: Vec<Sheet>) -> Result<Vec<Sheet>> {
    let sets = game.print.sets;
    if sets == 1 {
        return Ok(sheets);
    }
    let pieces: usize = sheets.iter().map(|sheet| sheet.fronts.len()).sum();
    if pieces * sets > PIECE_LIMIT {
        let message = format!("{sets} sets of this game are more than {PIECE_LIMIT} pieces");
        let finding = Finding::limit(message).at(&game.locate("print.sets"));
        return Err(finding.hint("print fewer sets").into());
    }
    let mut all = Vec::new();
    for set in 0..sets {
        all.extend(sheets.iter().map(|sheet| Sheet {
            set: Some(set),
            ..sheet.clone()
        }));
    }
    Ok(all)
}

/// Sorts every copy into a batch.
fn batch_orders(game: &Game, orders: &[PrintOrder], findings: &mut Findings) -> Vec<Batch> {
    let mut batches = Vec::new();
    // For each component and size, the batch of its rows without a back and of those with one.
    let mut batch_indices = HashMap::new();
    for (piece, order) in orders.iter().enumerate() {
        if order.copies == 0 {
            continue;
        }
        let component = &game.components[order.component];
        let sides = if order.has_back {
            component.layout.sides
        } else {
            Sides::FrontOnly
        };
        let has_back = sides != Sides::FrontOnly;
        let size = component.cut_size(order.row);
        let key = (
            order.component,
            size.width.to_bits(),
            size.height.to_bits(),
            has_back,
        );
        let index = batch_indices.entry(key).or_insert_with(|| {
            let layout = PrintLayout {
                sides,
                ..component.layout
            };
            let as_cut = component.as_cut(order.row);
            findings.keep(find_batch(game, &as_cut, layout, &mut batches))
        });
        if let Some(index) = *index {
            let copy = PieceCopy {
                piece,
                size,
                has_back,
            };
            let copies = std::iter::repeat_n(copy, order.copies as usize);
            batches[index].copies.extend(copies);
        }
    }
    batches
}

/// The index of the batch that takes such pieces, which is added if there is none.
fn find_batch(
    game: &Game,
    component: &Component,
    mut layout: PrintLayout,
    batches: &mut Vec<Batch>,
) -> Result<usize> {
    let arrangement = arrange(game, component, layout)?;
    // Cut lines are left to those who ask for them, for a trial on plain paper.
    if matches!(arrangement, Arrangement::Precut(_)) && layout.marks == Marks::Crop {
        layout.marks = Marks::None;
    }
    let Some(index) = batches
        .iter()
        .position(|batch| batch.takes(component, layout, arrangement))
    else {
        batches.push(Batch {
            component: component.clone(),
            layout,
            arrangement,
            copies: Vec::new(),
        });
        return Ok(batches.len() - 1);
    };
    // The first piece with a back decides the layout, since backs must clear the margins too.
    let batch = &mut batches[index];
    if batch.layout.sides == Sides::FrontOnly && layout.sides != Sides::FrontOnly {
        batch.layout = layout;
        batch.arrangement = arrangement;
    }
    Ok(index)
}

/// The places of a pre-cut sheet that takes the piece, or a grid if it fits the paper, or else tiles if it is a board.
fn arrange(game: &Game, component: &Component, layout: PrintLayout) -> Result<Arrangement> {
    let Component {
        kind,
        name,
        size,
        shape,
        ..
    } = component;
    if let Some(sheet) = &game.print.precut
        && precut::takes(game, sheet, component, layout.sides)?
    {
        return Ok(Arrangement::Precut(Grid::precut(
            &game.print,
            sheet,
            layout,
        )));
    }
    if let Some(grid) = Grid::best(&game.print, *size, *shape, layout) {
        return Ok(Arrangement::Grid(grid));
    }
    let at = game.locate(&format!("{}.{name}.size", kind.name()));
    let tiling = match Tiling::best(&game.print, *size, layout) {
        Some(tiling) if *kind == ComponentKind::Board => tiling,
        _ => return Err(too_large(&game.print, component, layout).at(&at).into()),
    };
    let count = tiling.count();
    if count > MAX_TILES {
        let message =
            format!("`{name}` would take {count} tiles, and a board may have {MAX_TILES}");
        let hint = format!("it is {size}: make it smaller, or use larger paper");
        return Err(Finding::limit(message).at(&at).hint(hint).into());
    }
    Ok(Arrangement::Tiles(tiling))
}

/// The error for a piece that does not fit the paper, with what would help.
fn too_large(print: &Print, component: &Component, layout: PrintLayout) -> Finding {
    let Component {
        kind,
        name,
        size,
        shape,
        ..
    } = component;
    let room = SheetFormat::choices(print, layout.sides)[0].room;
    let room = Size::new(room.length(X).max(0.0), room.length(Y).max(0.0));
    let part = if layout.sides == Sides::Fold {
        "half of a folded sheet"
    } else {
        "the paper"
    };
    let fits_on = |paper: Size| {
        let print = Print {
            paper,
            ..print.clone()
        };
        Grid::best(&print, *size, *shape, layout).is_some()
    };
    let mut remedies = vec!["make it smaller".to_owned()];
    if let Some((paper, _)) = PAPERS.iter().find(|(_, paper)| fits_on(*paper)) {
        remedies.push(format!("print with --paper {paper}"));
    }
    let is_folded = component.is_standee || *kind == ComponentKind::Die;
    if *kind != ComponentKind::Board && !is_folded && component.part.is_none() {
        remedies.push(format!(
            "make it [board.{name}], which is tiled over several sheets"
        ));
    }
    let unfolded = if is_folded { " unfolded" } else { "" };
    let message =
        format!("`{name}` is {size}{unfolded}, and {part} has only {room} inside its margins");
    Finding::new(Code::PieceTooLarge, message).hint(remedies.join(", or "))
}

/// An error if some sheets flip on the long edge and others on the short.
fn mixed_flip_edges(game: &Game, orders: &[PrintOrder], batches: &[Batch]) -> Option<Finding> {
    let flipped = |sides| {
        if !batches.iter().any(|batch| batch.layout.sides == sides) {
            return None;
        }
        orders
            .iter()
            .filter(|order| order.has_back && order.copies > 0)
            .map(|order| &game.components[order.component])
            .find(|component| component.layout.sides == sides)
    };
    let long = flipped(Sides::LongEdge)?;
    let short = flipped(Sides::ShortEdge)?;
    let odd = if game.print.layout.sides == Sides::ShortEdge {
        long
    } else {
        short
    };
    let message = format!(
        "`{}` flips on the long edge and `{}` on the short, and one PDF cannot mix the two",
        long.name, short.name
    );
    let at = game.locate(&format!("{}.{}.sides", odd.kind.name(), odd.name));
    Some(
        Finding::invalid(message)
            .at(&at)
            .hint("set `sides` once, under [print], to the way your printer flips"),
    )
}

impl Batch {
    /// Whether pieces of this component and layout can share the batch's sheets.
    fn takes(&self, component: &Component, layout: PrintLayout, arrangement: Arrangement) -> bool {
        let sides = [self.layout.sides, layout.sides];
        let sides_agree = sides[0] == sides[1]
            || (sides.contains(&Sides::FrontOnly) && !sides.contains(&Sides::Fold));
        let but_for_sides = PrintLayout {
            sides: self.layout.sides,
            ..layout
        };
        let size = self.component.size.portrait();
        let paper_agrees = matches!(
            (self.arrangement, arrangement),
            (Arrangement::Grid(_), Arrangement::Grid(_))
                | (Arrangement::Precut(_), Arrangement::Precut(_))
        );
        paper_agrees
            && sides_agree
            && self.layout == but_for_sides
            && self.component.shape == component.shape
            && size.matches(component.size.portrait())
    }

    fn block(&self, fronts: Range<usize>, room: Area) -> Block {
        Block {
            fronts,
            shape: self.component.shape,
            marks: self.layout.marks,
            room,
        }
    }

    /// Adds sheets until every copy has a place, and notes what each holds.
    fn fill<'a>(&'a self, grid: Grid, sheets: &mut Vec<Sheet>, loads: &mut Vec<Load<'a>>) {
        for copies in self.copies.chunks(grid.capacity()) {
            loads.push(Load {
                sheet: sheets.len(),
                batch: self,
                grid,
                copies,
            });
            let mut sheet = Sheet::empty(grid.frame);
            self.add_block(&mut sheet, grid, copies, grid.frame.room);
            sheets.push(sheet);
        }
    }

    /// Adds pre-cut sheets, which no other piece may join.
    fn fill_precut(&self, grid: Grid, sheets: &mut Vec<Sheet>) {
        for copies in self.copies.chunks(grid.capacity()) {
            let mut sheet = Sheet::empty(grid.frame);
            sheet.is_precut = true;
            self.add_block(&mut sheet, grid, copies, grid.frame.room);
            sheets.push(sheet);
        }
    }

    /// Puts copies in the grid's first places, as a block that has `room` to itself.
    pub fn add_block(&self, sheet: &mut Sheet, grid: Grid, copies: &[PieceCopy], room: Area) {
        let first = sheet.fronts.len();
        sheet.fronts.reserve(copies.len());
        for (index, copy) in copies.iter().enumerate() {
            let front = grid.place(index, copies.len(), copy.piece, copy.size);
            if copy.has_back {
                sheet.backs.push(grid.frame.behind(&front, copy.size));
            }
            sheet.fronts.push(front);
        }
        sheet
            .blocks
            .push(self.block(first..sheet.fronts.len(), room));
    }

    /// Adds a sheet for each tile of each copy.
    fn tile(&self, tiling: Tiling, paper: Size, sheets: &mut Vec<Sheet>) {
        for copy in &self.copies {
            for index in 0..tiling.count() {
                let (tile, front) = tiling.place(index, copy.piece, paper, self.layout);
                let mut sheet = Sheet::empty(tiling.frame);
                sheet.blocks.push(self.block(0..1, tiling.frame.room));
                if copy.has_back {
                    sheet.backs.push(tiling.frame.behind(&front, copy.size));
                }
                sheet.fronts.push(front);
                sheet.tile = Some(tile);
                sheets.push(sheet);
            }
        }
    }
}

/// Parts the sheets that are fed by hand from those that the printer flips, and numbers them.
fn into_stacks(game: &Game, sheets: Vec<Sheet>) -> Vec<Stack> {
    let flips = |sheet: &Sheet| sheet.has_back_page() && sheet.frame.sides != Sides::Separate;
    let any_by_hand = game
        .components
        .iter()
        .any(|component| component.layout.sides == Sides::Separate)
        || game.print.layout.sides == Sides::Separate && !sheets.iter().any(flips);
    let (mut by_hand, together): (Vec<_>, Vec<_>) = sheets
        .into_iter()
        .partition(|sheet| any_by_hand && !flips(sheet));
    // Sheets with no back come last, so that they can be put aside before the second pass.
    by_hand.sort_by_key(|sheet| !sheet.has_back_page());
    let sides = together
        .iter()
        .find(|sheet| flips(sheet))
        .map_or(Sides::FrontOnly, |sheet| sheet.frame.sides);
    let mut stacks = vec![
        Stack {
            sides,
            sheets: together,
        },
        Stack {
            sides: Sides::Separate,
            sheets: by_hand,
        },
    ];
    stacks.retain(|stack| !stack.sheets.is_empty());
    for (sheet, number) in stacks
        .iter_mut()
        .flat_map(|stack| &mut stack.sheets)
        .zip(1..)
    {
        sheet.number = number;
    }
    stacks
}
