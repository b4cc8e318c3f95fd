//! Imposition: where each piece goes on the paper. It is pure geometry, in millimetres.
//!
//! `plan` batches the pieces that can share sheets. A batch is laid out on a `grid`, or as `tiles`
//! if it is a board larger than the paper. Each back is its front mirrored about the sheet's hinge.
//! `pack` moves the pieces of half-empty sheets onto others. `marks` then finds room for crop marks
//! and a caption in what is left.

mod area;
mod grid;
mod marks;
mod pack;
mod plan;
mod precut;
#[cfg(test)]
mod tests;
mod tiles;

use std::ops::Range;

pub use area::{Area, Axis, Hinge, Line, Point, TOLERANCE, X, Y, closed_edges, lerp};
pub use marks::{CAPTION_HEIGHT, Caption, CutGuides, DASH};
pub use plan::{PrintOrder, plan_orders};
pub use tiles::{FLAP, Tile};

use crate::game::{Marks, Shape, Sides};

/// Sheets that go through the printer in one way. A game has one, or two if it mixes `separate`
/// with a flip edge.
#[derive(Debug)]
pub struct Stack {
    /// `Separate` if fed by hand, else the flip edge, or `FrontOnly` if no sheet has a back page.
    /// Never `Fold`.
    pub sides: Sides,
    pub sheets: Vec<Sheet>,
}

/// One sheet of paper.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// From 1, through all the stacks.
    pub number: usize,
    /// From 0, if the game is printed in several sets.
    pub set: Option<usize>,
    /// Never empty.
    pub fronts: Vec<Placement>,
    /// On the back page, before `back_offset`; or across the fold.
    pub backs: Vec<Placement>,
    pub frame: SheetFormat,
    /// Never empty. There are several if different pieces share the sheet.
    pub blocks: Vec<Block>,
    /// Set if the sheet holds one part of a large board.
    pub tile: Option<Tile>,
    /// Whether it is printed on pre-cut paper.
    pub is_precut: bool,
}

/// Pieces of one size and shape that lie together in rows.
#[derive(Clone, Debug)]
pub struct Block {
    /// Which of the sheet's fronts they are.
    pub fronts: Range<usize>,
    pub shape: Shape,
    pub marks: Marks,
    /// The part of the page that they and their marks have to themselves.
    pub room: Area,
}

/// How a sheet is used: the room that it offers, and how its backs relate to its fronts.
#[derive(Clone, Copy, Debug)]
pub struct SheetFormat {
    pub sides: Sides,
    /// What the printer can reach of the front page, and of the paper behind it.
    pub printable: Area,
    /// What the fronts may use: on a folded sheet, half.
    pub room: Area,
    pub hinge: Hinge,
}

/// One side of one piece on a page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// An index into the orders.
    pub piece: usize,
    /// The box around the piece as cut.
    pub cut: Area,
    /// As far as the art may reach.
    pub bled: Area,
    /// Quarter turns clockwise.
    pub turns: u8,
    /// What `cut` shows, in the face's own millimetres: all of it, but for a tile.
    pub window: Area,
}

impl Sheet {
    /// With no pieces and no number yet.
    fn empty(frame: SheetFormat) -> Sheet {
        Sheet {
            number: 0,
            set: None,
            fronts: Vec::new(),
            backs: Vec::new(),
            frame,
            blocks: Vec::new(),
            tile: None,
            is_precut: false,
        }
    }

    pub fn fronts_of(&self, block: &Block) -> &[Placement] {
        &self.fronts[block.fronts.clone()]
    }

    /// Whether its reverse is printed. A folded sheet has its backs on the front page.
    pub fn has_back_page(&self) -> bool {
        !self.backs.is_empty() && !self.is_folded()
    }

    pub fn is_folded(&self) -> bool {
        self.frame.sides == Sides::Fold
    }

    pub fn fold_line(&self) -> Option<Line> {
        let SheetFormat {
            printable, hinge, ..
        } = self.frame;
        self.is_folded()
            .then(|| printable.line_at(hinge.axis, hinge.at))
    }
}

/// Whether pieces of this shape are cut out one by one, along a line.
pub fn is_round(shape: Shape) -> bool {
    matches!(shape, Shape::Circle | Shape::Hexagon)
}
