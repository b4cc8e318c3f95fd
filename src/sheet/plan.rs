//! Gathers pieces that can share sheets, fills the sheets, and puts them in printing order.

use std::collections::HashMap;

use super::grid::Grid;
use super::tiles::Tiling;
use super::{Frame, Sheet, Stack, X, Y};
use crate::diag::{Code, Finding, Findings, Result};
use crate::game::{Choice, Component, ComponentKind, Game, Layout, Print, Sides};
use crate::units::{PAPERS, Size};

const TILE_LIMIT: usize = 100;
/// As many sheets as a game may have pieces.
const TILED_SHEET_LIMIT: usize = 50_000;

/// What to print of one row.
#[derive(Clone, Copy, Debug)]
pub struct Order {
    pub component: usize,
    pub row: usize,
    pub copies: u32,
    pub has_back: bool,
}

/// Pieces that are laid out alike.
struct Batch {
    /// The first of its components, as cut.
    component: Component,
    /// Its `sides` is `FrontOnly` as long as no piece has a back.
    layout: Layout,
    arrangement: Arrangement,
    members: Vec<Member>,
}

#[derive(Clone, Copy)]
enum Arrangement {
    Grid(Grid),
    Tiles(Tiling),
}

/// One copy of one row.
#[derive(Clone, Copy)]
struct Member {
    piece: usize,
    size: Size,
    has_back: bool,
}

/// What cannot be laid out is left out, and has an error.
pub fn plan_orders(game: &Game, orders: &[Order]) -> (Vec<Stack>, Findings) {
    let mut findings = Findings::default();
    let batches = gather(game, orders, &mut findings);
    findings.extend(mixed_flip_edges(game, orders, &batches));
    let mut sheets = Vec::new();
    for batch in &batches {
        match batch.arrangement {
            Arrangement::Grid(grid) => batch.fill(grid, &mut sheets),
            Arrangement::Tiles(tiling)
                if sheets.len() + tiling.count() * batch.members.len() > TILED_SHEET_LIMIT =>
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
    (stack(game, sheets), findings)
}

fn gather(game: &Game, orders: &[Order], findings: &mut Findings) -> Vec<Batch> {
    let mut batches = Vec::new();
    // For each component and size, the batch of its rows without a back and of those with one.
    let mut homes = HashMap::new();
    for (piece, order) in orders
        .iter()
        .enumerate()
        .filter(|(_, order)| order.copies > 0)
    {
        let component = &game.components[order.component];
        let sides = if order.has_back {
            component.layout.sides
        } else {
            Sides::FrontOnly
        };
        let has_back = sides != Sides::FrontOnly;
        let size = component.cut_size(order.row);
        let home = homes
            .entry((
                order.component,
                size.width.to_bits(),
                size.height.to_bits(),
                has_back,
            ))
            .or_insert_with(|| {
                findings.keep(find_batch(
                    game,
                    &component.as_cut(order.row),
                    Layout {
                        sides,
                        ..component.layout
                    },
                    &mut batches,
                ))
            });
        if let Some(home) = *home {
            let member = Member {
                piece,
                size,
                has_back,
            };
            batches[home]
                .members
                .extend(std::iter::repeat_n(member, order.copies as usize));
        }
    }
    batches
}

fn find_batch(
    game: &Game,
    component: &Component,
    layout: Layout,
    batches: &mut Vec<Batch>,
) -> Result<usize> {
    let arrangement = arrange(game, component, layout)?;
    let in_grid = matches!(arrangement, Arrangement::Grid(_));
    let Some(index) = batches
        .iter()
        .position(|batch| in_grid && batch.takes(component, layout))
    else {
        batches.push(Batch {
            component: component.clone(),
            layout,
            arrangement,
            members: Vec::new(),
        });
        return Ok(batches.len() - 1);
    };
    let batch = &mut batches[index];
    if batch.layout.sides == Sides::FrontOnly && layout.sides != Sides::FrontOnly {
        batch.layout = layout;
        batch.arrangement = arrangement;
    }
    Ok(index)
}

fn arrange(game: &Game, component: &Component, layout: Layout) -> Result<Arrangement> {
    let Component {
        kind,
        name,
        size,
        shape,
        ..
    } = component;
    if let Some(grid) = Grid::best(&game.print, *size, *shape, layout) {
        return Ok(Arrangement::Grid(grid));
    }
    let at = game.locate(&format!("{}.{name}.size", kind.name()));
    match Tiling::best(&game.print, *size, layout).filter(|_| *kind == ComponentKind::Board) {
        Some(tiling) if tiling.count() <= TILE_LIMIT => Ok(Arrangement::Tiles(tiling)),
        Some(tiling) => {
            let message = format!(
                "`{name}` would take {} tiles, and a board may have {TILE_LIMIT}",
                tiling.count()
            );
            Err(Finding::limit(message)
                .at(&at)
                .hint(format!(
                    "it is {size}: make it smaller, or use larger paper"
                ))
                .into())
        }
        None => Err(too_large(&game.print, component, layout).at(&at).into()),
    }
}

fn too_large(print: &Print, component: &Component, layout: Layout) -> Finding {
    let Component {
        kind,
        name,
        size,
        shape,
        ..
    } = component;
    let room = Frame::choices(print, layout.sides)[0].room;
    let room = Size::new(room.length(X).max(0.0), room.length(Y).max(0.0));
    let part = if layout.sides == Sides::Fold {
        "half of a folded sheet"
    } else {
        "the paper"
    };
    let holds = |paper: Size| {
        Grid::best(
            &Print {
                paper,
                ..print.clone()
            },
            *size,
            *shape,
            layout,
        )
        .is_some()
    };
    let mut ways = vec!["make it smaller".to_owned()];
    ways.extend(
        PAPERS
            .iter()
            .find(|(_, paper)| holds(*paper))
            .map(|(paper, _)| format!("print with --paper {paper}")),
    );
    let is_folded = component.is_standee || *kind == ComponentKind::Die;
    if *kind != ComponentKind::Board && !is_folded && component.part.is_none() {
        ways.push(format!(
            "make it [board.{name}], which is tiled over several sheets"
        ));
    }
    let unfolded = if is_folded { " unfolded" } else { "" };
    let message =
        format!("`{name}` is {size}{unfolded}, and {part} has only {room} inside its margins");
    Finding::new(Code::PieceTooLarge, message).hint(ways.join(", or "))
}

fn mixed_flip_edges(game: &Game, orders: &[Order], batches: &[Batch]) -> Option<Finding> {
    let flipped = |sides| {
        let backed = orders
            .iter()
            .filter(|order| order.has_back && order.copies > 0);
        let first = backed
            .map(|order| &game.components[order.component])
            .find(|own| own.layout.sides == sides);
        first.filter(|_| batches.iter().any(|batch| batch.layout.sides == sides))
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
    fn takes(&self, component: &Component, layout: Layout) -> bool {
        let sides = [self.layout.sides, layout.sides];
        let sides_agree = sides[0] == sides[1]
            || sides.contains(&Sides::FrontOnly) && !sides.contains(&Sides::Fold);
        matches!(self.arrangement, Arrangement::Grid(_))
            && sides_agree
            && self.layout
                == Layout {
                    sides: self.layout.sides,
                    ..layout
                }
            && self.component.shape == component.shape
            && self
                .component
                .size
                .upright()
                .matches(component.size.upright())
    }

    fn sheet(&self, frame: Frame) -> Sheet {
        let shape = self.component.shape;
        let marks = self.layout.marks;
        Sheet {
            number: 0,
            fronts: Vec::new(),
            backs: Vec::new(),
            frame,
            shape,
            marks,
            tile: None,
        }
    }

    fn fill(&self, grid: Grid, sheets: &mut Vec<Sheet>) {
        for members in self.members.chunks(grid.capacity()) {
            let place = |(index, member): (usize, &Member)| {
                grid.place(index, members.len(), member.piece, member.size)
            };
            let fronts: Vec<_> = members.iter().enumerate().map(place).collect();
            let backed = fronts
                .iter()
                .zip(members)
                .filter(|(_, member)| member.has_back);
            let backs = backed
                .map(|(front, member)| grid.frame.behind(front, member.size))
                .collect();
            sheets.push(Sheet {
                fronts,
                backs,
                ..self.sheet(grid.frame)
            });
        }
    }

    fn tile(&self, tiling: Tiling, paper: Size, sheets: &mut Vec<Sheet>) {
        for member in &self.members {
            sheets.extend((0..tiling.count()).map(|index| {
                let (tile, front) = tiling.place(index, member.piece, paper, self.layout);
                let backs = member
                    .has_back
                    .then(|| tiling.frame.behind(&front, member.size))
                    .into_iter()
                    .collect();
                Sheet {
                    fronts: vec![front],
                    backs,
                    tile: Some(tile),
                    ..self.sheet(tiling.frame)
                }
            }));
        }
    }
}

fn stack(game: &Game, sheets: Vec<Sheet>) -> Vec<Stack> {
    let flips = |sheet: &Sheet| sheet.has_back_page() && sheet.frame.sides != Sides::Separate;
    let any_by_hand = game
        .components
        .iter()
        .any(|component| component.layout.sides == Sides::Separate)
        || game.print.layout.sides == Sides::Separate && !sheets.iter().any(flips);
    let (mut by_hand, together): (Vec<_>, Vec<_>) = sheets
        .into_iter()
        .partition(|sheet| any_by_hand && !flips(sheet));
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
