//! Points, lines and axis-aligned boxes on a page, and how they are mirrored when it turns over.
//!
//! Points are arrays indexed by `Axis`, so that one piece of code serves both directions.

use crate::game::Print;
use crate::units::Size;

/// Lengths that differ by less are equal, so that an exact fit counts as a fit.
pub const TOLERANCE: f64 = 1e-4;

/// An index into a point or an area's corners.
pub type Axis = usize;
pub const X: Axis = 0;
pub const Y: Axis = 1;

pub type Point = [f64; 2];
pub type Line = [Point; 2];

/// A box in millimetres, with y running down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// The top left corner.
    pub start: Point,
    /// The bottom right corner.
    pub end: Point,
}

/// The line that paper is turned over or folded about.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hinge {
    /// The coordinate that turning over reverses: `X` for an upright hinge.
    pub axis: Axis,
    pub at: f64,
}

/// Linear interpolation: `from` at 0, and `to` at 1.
pub fn lerp(from: Point, to: Point, t: f64) -> Point {
    [X, Y].map(|axis| from[axis] * (1.0 - t) + to[axis] * t)
}

/// The edges of a polygon, the last leading back to its first corner.
pub fn closed_edges(corners: &[Point]) -> impl Iterator<Item = Line> {
    let next = corners.iter().cycle().skip(1);
    corners.iter().zip(next).map(|(&from, &to)| [from, to])
}

impl Area {
    pub fn new(start: Point, [width, height]: Point) -> Area {
        Area {
            start,
            end: [start[X] + width, start[Y] + height],
        }
    }

    /// A box of this size at the origin.
    pub fn of(size: Size) -> Area {
        Area::new([0.0; 2], [size.width, size.height])
    }

    /// What the margins leave of the paper.
    pub fn printable(print: &Print) -> Area {
        let [top, right, bottom, left] = print.margin;
        Area {
            start: [left, top],
            end: [print.paper.width - right, print.paper.height - bottom],
        }
    }

    pub fn length(self, axis: Axis) -> f64 {
        self.end[axis] - self.start[axis]
    }

    pub fn centre(self) -> Point {
        [X, Y].map(|axis| (self.start[axis] + self.end[axis]) / 2.0)
    }

    /// Clockwise from the top left.
    pub fn corners(self) -> [Point; 4] {
        [
            self.start,
            [self.end[X], self.start[Y]],
            self.end,
            [self.start[X], self.end[Y]],
        ]
    }

    /// Larger by `by` on every side, or smaller if that is negative.
    pub fn grown(self, by: f64) -> Area {
        Area {
            start: self.start.map(|start| start - by),
            end: self.end.map(|end| end + by),
        }
    }

    pub fn moved(self, by: Point) -> Area {
        Area {
            start: [X, Y].map(|axis| self.start[axis] + by[axis]),
            end: [X, Y].map(|axis| self.end[axis] + by[axis]),
        }
    }

    /// The overlap. Where there is none, a length is negative.
    pub fn intersection(self, other: Area) -> Area {
        Area {
            start: [X, Y].map(|axis| self.start[axis].max(other.start[axis])),
            end: [X, Y].map(|axis| self.end[axis].min(other.end[axis])),
        }
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Area) -> Area {
        Area {
            start: [X, Y].map(|axis| self.start[axis].min(other.start[axis])),
            end: [X, Y].map(|axis| self.end[axis].max(other.end[axis])),
        }
    }

    /// The line right across this area on which the coordinate `axis` is `at`.
    pub fn line_at(mut self, axis: Axis, at: f64) -> Line {
        self.start[axis] = at;
        self.end[axis] = at;
        [self.start, self.end]
    }
}

impl Hinge {
    /// The hinge about which a page or a piece of this size turns onto itself.
    pub fn through_centre(axis: Axis, size: Size) -> Hinge {
        Hinge {
            axis,
            at: Area::of(size).centre()[axis],
        }
    }

    /// A point's mirror image.
    pub fn point(self, mut point: Point) -> Point {
        point[self.axis] = 2.0 * self.at - point[self.axis];
        point
    }

    /// A box's mirror image.
    pub fn area(self, area: Area) -> Area {
        let mut start = self.point(area.start);
        let mut end = self.point(area.end);
        std::mem::swap(&mut start[self.axis], &mut end[self.axis]);
        Area { start, end }
    }

    /// The quarter turns of a back whose top lies at the same edge of the paper as its front's.
    pub fn turns(self, front: u8) -> u8 {
        if self.axis == X {
            (4 - front) % 4
        } else {
            (6 - front) % 4
        }
    }
}
