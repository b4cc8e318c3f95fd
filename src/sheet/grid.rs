//! Lays pieces of one size out in rows and columns.
//!
//! Both orientations of the piece are tried, and for a folded sheet both folds. The grid that holds
//! the most wins; a tie goes to upright pieces, and then to room at the fold.

use std::cmp::Reverse;

use super::{Area, Axis, Hinge, Placement, Point, SheetFormat, TOLERANCE, X, Y, is_round};
use crate::game::{Precut, Print, PrintLayout, Shape, Sides};
use crate::units::Size;

/// Paper kept clear between the bleed and a fold, if it costs no piece: room for crop marks and for
/// the crease.
const GUTTER: f64 = 3.5;

/// The places for pieces on a sheet.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub frame: SheetFormat,
    /// The size of a piece as it lies on the page.
    pub cell: Point,
    /// Columns and rows.
    counts: [usize; 2],
    /// The top left corner of the first piece.
    start: Point,
    gap: Point,
    bleed: f64,
}

impl SheetFormat {
    /// The ways to use the paper, best first: a sheet can fold either way.
    pub(super) fn choices(print: &Print, sides: Sides) -> Vec<SheetFormat> {
        let reachable = Area::printable(print);
        let frame = |axis: &Axis| {
            let hinge = Hinge::through_centre(*axis, print.paper);
            // A back must clear the margins too, and they are on the other side for it.
            let printable = if sides == Sides::FrontOnly {
                reachable
            } else {
                reachable.intersection(hinge.area(reachable))
            };
            let mut room = printable;
            if sides == Sides::Fold {
                room.end[*axis] = hinge.at;
            }
            SheetFormat {
                sides,
                printable,
                room,
                hinge,
            }
        };
        let axes: &[Axis] = match sides {
            Sides::Fold => &[X, Y],
            Sides::ShortEdge => &[Y],
            _ => &[X],
        };
        axes.iter().map(frame).collect()
    }

    /// Where a block starts: centred on the paper as nearly as the margins allow, or `gutter` short
    /// of the fold.
    pub(super) fn position(&self, block: Point, paper: Size, gutter: f64) -> Point {
        [X, Y].map(|axis| {
            let wanted = if self.folds_across(axis) {
                self.hinge.at - gutter - block[axis]
            } else {
                Area::of(paper).centre()[axis] - block[axis] / 2.0
            };
            wanted
                .min(self.room.end[axis] - block[axis])
                .max(self.room.start[axis])
        })
    }

    /// Whether the sheet is folded, and the fold cuts its length along `axis` in half.
    pub(super) fn folds_across(&self, axis: Axis) -> bool {
        self.sides == Sides::Fold && self.hinge.axis == axis
    }

    /// The back of a face of this size that lies exactly behind `front`.
    pub(super) fn behind(&self, front: &Placement, size: Size) -> Placement {
        Placement {
            piece: front.piece,
            cut: self.hinge.area(front.cut),
            bled: self.hinge.area(front.bled),
            turns: self.hinge.turns(front.turns),
            window: Hinge::through_centre(X, size).area(front.window),
        }
    }
}

impl Grid {
    /// The grid that holds the most, or `None` if not even one piece fits.
    pub fn best(print: &Print, size: Size, shape: Shape, layout: PrintLayout) -> Option<Grid> {
        let frames = SheetFormat::choices(print, layout.sides);
        let mut grids = Vec::new();
        for cell in [[size.width, size.height], [size.height, size.width]] {
            for &frame in &frames {
                grids.push(Grid::new(frame, print.paper, cell, shape, layout));
            }
        }
        grids.retain(|grid| grid.capacity() > 0);
        grids.into_iter().min_by_key(|grid| {
            let is_turned = grid.cell != [size.width, size.height];
            (Reverse(grid.capacity()), is_turned, grid.is_tight_at_fold())
        })
    }

    /// The places of a pre-cut sheet, which no margin moves.
    pub fn precut(print: &Print, precut: &Precut, layout: PrintLayout) -> Grid {
        Grid {
            frame: SheetFormat {
                room: Area::of(print.paper),
                ..SheetFormat::choices(print, layout.sides)[0]
            },
            cell: [precut.piece.width, precut.piece.height],
            counts: precut.counts,
            start: precut.corner(),
            gap: precut.gap,
            bleed: layout.bleed,
        }
    }

    /// As many cells as fit the frame's room, which may be none.
    fn new(
        frame: SheetFormat,
        paper: Size,
        cell: Point,
        shape: Shape,
        layout: PrintLayout,
    ) -> Grid {
        let PrintLayout { gap, bleed, .. } = layout;
        // Round pieces share no cuts, so each needs its whole bleed.
        let min_gutter = if is_round(shape) { bleed } else { 0.0 };
        let gap = if is_round(shape) {
            gap.map(|gap| gap.max(2.0 * bleed))
        } else {
            gap
        };
        let counts = [X, Y].map(|axis| {
            let mut room = frame.room.length(axis);
            if frame.folds_across(axis) {
                room -= min_gutter;
            }
            ((room + gap[axis] + TOLERANCE) / (cell[axis] + gap[axis])) as usize
        });
        let block = [X, Y].map(|axis| counts[axis] as f64 * (cell[axis] + gap[axis]) - gap[axis]);
        let spare = frame.room.length(frame.hinge.axis) - block[frame.hinge.axis];
        let gutter = (spare / 2.0).clamp(min_gutter, bleed + GUTTER);
        Grid {
            frame,
            cell,
            counts,
            start: frame.position(block, paper, gutter),
            gap,
            bleed,
        }
    }

    /// The same pieces in the top left corner of `room`: as many as fit, up to `wanted`, in a block
    /// that is as short as can be along `short`. `None` if not even one fits.
    pub fn within(self, room: Area, wanted: usize, short: Axis) -> Option<Grid> {
        let long = 1 - short;
        let mut grids = Vec::new();
        for cell in [self.cell, [self.cell[Y], self.cell[X]]] {
            let mut counts = [X, Y].map(|axis| {
                ((room.length(axis) + self.gap[axis] + TOLERANCE) / (cell[axis] + self.gap[axis]))
                    as usize
            });
            if counts.contains(&0) {
                continue;
            }
            counts[short] = counts[short].min(wanted.div_ceil(counts[long]));
            counts[long] = counts[long].min(wanted.div_ceil(counts[short]));
            grids.push(Grid {
                cell,
                counts,
                start: room.start,
                ..self
            });
        }
        grids.into_iter().min_by_key(|grid| {
            let length = (grid.block().length(short) / TOLERANCE).round() as u64;
            (Reverse(grid.capacity().min(wanted)), length)
        })
    }

    /// The same grid on another sheet, and a little way off.
    pub fn moved(self, frame: SheetFormat, by: Point) -> Grid {
        Grid {
            frame,
            start: self.block().moved(by).start,
            ..self
        }
    }

    /// The box around all its places.
    pub fn block(&self) -> Area {
        let length = |axis: Axis| {
            self.counts[axis] as f64 * (self.cell[axis] + self.gap[axis]) - self.gap[axis]
        };
        Area::new(self.start, [X, Y].map(length))
    }

    pub fn capacity(&self) -> usize {
        self.counts[X].saturating_mul(self.counts[Y])
    }

    /// Whether pieces come within a millimetre of the fold.
    fn is_tight_at_fold(&self) -> bool {
        let Hinge { axis, at } = self.frame.hinge;
        self.frame.folds_across(axis) && at - self.block().end[axis] < 1.0
    }

    /// The front in place `index` of a sheet whose first `filled` places are taken.
    pub fn place(&self, index: usize, filled: usize, piece: usize, size: Size) -> Placement {
        let columns = self.counts[X];
        let place = [index % columns, index / columns];
        let start = [X, Y]
            .map(|axis| self.start[axis] + place[axis] as f64 * (self.cell[axis] + self.gap[axis]));
        let cut = Area::new(start, self.cell);
        let has_next = [
            place[X] + 1 < columns && index + 1 < filled,
            index.saturating_add(columns) < filled,
        ];
        // Neighbours share the gap between them for their bleeds.
        let reach = |axis: Axis, has_neighbour: bool| {
            if has_neighbour {
                self.bleed.min(self.gap[axis] / 2.0)
            } else {
                self.bleed
            }
        };
        let bled = Area {
            start: [X, Y].map(|axis| cut.start[axis] - reach(axis, place[axis] > 0)),
            end: [X, Y].map(|axis| cut.end[axis] + reach(axis, has_next[axis])),
        };
        let turns = u8::from(!size.matches(Size::new(self.cell[X], self.cell[Y])));
        Placement {
            piece,
            cut,
            bled: bled.intersection(self.frame.room),
            turns,
            window: Area::of(size),
        }
    }
}
