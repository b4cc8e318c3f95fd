//! Splits a board that is larger than the paper into tiles, one to a sheet.
//!
//! Each tile repeats a strip of its right and lower neighbours as a flap, onto which those are
//! glued. The board is tried upright and turned, and the way with fewer sheets wins.

use super::{Area, Placement, Point, SheetFormat, TOLERANCE, X, Y};
use crate::game::{Marks, Print, PrintLayout};
use crate::units::Size;

/// The width of the strip that a tile's right and lower neighbours are glued onto.
pub const FLAP: f64 = 10.0;
/// Paper kept clear round a tile for its marks and labels.
pub(super) const BORDER: f64 = 5.0;
/// How far the art runs on past an edge that is glued onto a flap, so that a careless cut leaves no
/// white line.
const SEAM_BLEED: f64 = 1.0;

/// Which part of its board a sheet holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    /// Its column and row, from 0.
    pub place: [usize; 2],
    /// The board's columns and rows.
    pub counts: [usize; 2],
}

impl Tile {
    /// From 1, in reading order.
    pub fn number(self) -> usize {
        self.place[Y] * self.counts[X] + self.place[X] + 1
    }

    pub fn total(self) -> usize {
        self.counts[X] * self.counts[Y]
    }

    /// The number of the tile to the left or above, whose flap this one covers.
    pub fn before(self, axis: usize) -> Option<usize> {
        (self.place[axis] > 0).then(|| self.number() - self.stride(axis))
    }

    /// The number of the tile to the right or below, which covers this one's flap.
    pub fn after(self, axis: usize) -> Option<usize> {
        (self.place[axis] + 1 < self.counts[axis]).then(|| self.number() + self.stride(axis))
    }

    /// How much a tile's number differs from its neighbour's along `axis`.
    fn stride(self, axis: usize) -> usize {
        if axis == X { 1 } else { self.counts[X] }
    }
}

/// How a board is divided into tiles.
#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    pub frame: SheetFormat,
    board: Area,
    counts: [usize; 2],
    /// From one tile's start to the next one's.
    step: Point,
    /// Whether the tiles lie a quarter turn clockwise on the paper.
    turned: bool,
}

impl Tiling {
    /// The tiling with the fewest sheets. `None` if the paper holds no more than a flap.
    pub fn best(print: &Print, size: Size, layout: PrintLayout) -> Option<Tiling> {
        let frames = SheetFormat::choices(print, layout.sides);
        let tilings = [false, true].into_iter().flat_map(|turned| {
            frames
                .iter()
                .filter_map(move |frame| Tiling::new(*frame, Area::of(size), turned))
        });
        tilings.min_by_key(Tiling::count)
    }

    /// `None` if a tile could be no longer than two flaps.
    fn new(frame: SheetFormat, board: Area, turned: bool) -> Option<Tiling> {
        let mut max_length = [X, Y].map(|axis| frame.room.length(axis) - 2.0 * BORDER);
        if turned {
            max_length.reverse();
        }
        if max_length.iter().any(|length| *length <= 2.0 * FLAP) {
            return None;
        }
        let max_step = max_length.map(|length| length - FLAP);
        let counts = [X, Y].map(|axis| {
            ((board.length(axis) - FLAP - TOLERANCE) / max_step[axis])
                .ceil()
                .max(1.0)
        });
        // Equal parts put the seams on a board's own lines, but need a little more room.
        let step = [X, Y].map(|axis| (board.length(axis) / counts[axis]).min(max_step[axis]));
        Some(Tiling {
            frame,
            board,
            counts: counts.map(|count| count as usize),
            step,
            turned,
        })
    }

    pub fn count(&self) -> usize {
        self.counts[X].saturating_mul(self.counts[Y])
    }

    /// Tile `index`, counted from 0 in reading order, and its front.
    pub fn place(
        &self,
        index: usize,
        piece: usize,
        paper: Size,
        layout: PrintLayout,
    ) -> (Tile, Placement) {
        let tile = Tile {
            place: [index % self.counts[X], index / self.counts[X]],
            counts: self.counts,
        };
        let start = [X, Y].map(|axis| tile.place[axis] as f64 * self.step[axis]);
        let end = [X, Y].map(|axis| match tile.after(axis) {
            Some(_) => start[axis] + self.step[axis] + FLAP,
            None => self.board.end[axis],
        });
        let window = Area { start, end };
        let seam = if layout.marks == Marks::None {
            0.0
        } else {
            layout.bleed.min(SEAM_BLEED)
        };
        // The board's own edges have the full bleed, a seam a little, and a flap none.
        let [left, top] = [X, Y].map(|axis| tile.before(axis).map_or(layout.bleed, |_| seam));
        let [right, bottom] = [X, Y].map(|axis| tile.after(axis).map_or(layout.bleed, |_| 0.0));
        let mut block = [window.length(X), window.length(Y)];
        let mut before = [left, top];
        let mut after = [right, bottom];
        if self.turned {
            block.reverse();
            before = [bottom, left];
            after = [top, right];
        }
        let cut = Area::new(self.frame.position(block, paper, BORDER), block);
        let bled = Area {
            start: [X, Y].map(|axis| cut.start[axis] - before[axis]),
            end: [X, Y].map(|axis| cut.end[axis] + after[axis]),
        };
        let front = Placement {
            piece,
            cut,
            bled: bled.intersection(self.frame.room),
            turns: self.turned.into(),
            window,
        };
        (tile, front)
    }
}
