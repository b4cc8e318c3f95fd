//! A board larger than the paper, as parts that are glued together.

use super::{Area, Frame, Placement, Point, SLACK, X, Y};
use crate::game::{Layout, Marks, Print};
use crate::units::Size;

/// The width of the strip that a tile's right and lower neighbours are glued onto.
pub const FLAP: f64 = 10.0;
/// Paper kept clear round a tile for its marks and labels.
pub(super) const BORDER: f64 = 5.0;
/// How far the art runs on past an edge that is glued onto a flap, so that a careless cut leaves no white line.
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

    fn stride(self, axis: usize) -> usize {
        if axis == X { 1 } else { self.counts[X] }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    pub frame: Frame,
    board: Area,
    counts: [usize; 2],
    /// From one tile's start to the next one's.
    step: Point,
    turned: bool,
}

impl Tiling {
    /// The tiling with the fewest sheets. `None` if the paper holds no more than a flap.
    pub fn best(print: &Print, size: Size, layout: Layout) -> Option<Tiling> {
        let frames = Frame::choices(print, layout.sides);
        let tilings = [false, true].into_iter().flat_map(|turned| {
            frames
                .iter()
                .filter_map(move |frame| Tiling::new(*frame, Area::of(size), turned))
        });
        tilings.min_by_key(Tiling::count)
    }

    fn new(frame: Frame, board: Area, turned: bool) -> Option<Tiling> {
        let mut longest = [X, Y].map(|axis| frame.room.length(axis) - 2.0 * BORDER);
        if turned {
            longest.reverse();
        }
        let counts = [X, Y].map(|axis| {
            ((board.length(axis) - FLAP - SLACK) / (longest[axis] - FLAP))
                .ceil()
                .max(1.0)
        });
        // Equal parts put the seams on a board's own lines, but need a little more room.
        let step = [X, Y].map(|axis| (board.length(axis) / counts[axis]).min(longest[axis] - FLAP));
        let counts = counts.map(|count| count as usize);
        longest
            .iter()
            .all(|length| *length > 2.0 * FLAP)
            .then_some(Tiling {
                frame,
                board,
                counts,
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
        layout: Layout,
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
        let [left, top] = [X, Y].map(|axis| tile.before(axis).map_or(layout.bleed, |_| seam));
        let [right, bottom] = [X, Y].map(|axis| tile.after(axis).map_or(layout.bleed, |_| 0.0));
        let (block, before, after) = if self.turned {
            (
                [window.length(Y), window.length(X)],
                [bottom, left],
                [top, right],
            )
        } else {
            (
                [window.length(X), window.length(Y)],
                [left, top],
                [right, bottom],
            )
        };
        let cut = Area::new(self.frame.position(block, paper, BORDER), block);
        let bled = Area {
            start: [X, Y].map(|axis| cut.start[axis] - before[axis]),
            end: [X, Y].map(|axis| cut.end[axis] + after[axis]),
        };
        (
            tile,
            Placement {
                piece,
                cut,
                bled: bled.within(self.frame.room),
                turns: self.turned.into(),
                window,
            },
        )
    }
}
