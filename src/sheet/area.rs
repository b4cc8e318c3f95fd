//! Boxes on a page, and how they turn over.

use crate::game::Print;
use crate::units::Size;

/// Lengths that differ by less are equal, so that an exact fit counts as a fit.
pub const SLACK: f64 = 1e-4;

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

impl Area {
    pub fn new(start: Point, [width, height]: Point) -> Area {
        Area {
            start,
            end: [start[X] + width, start[Y] + height],
        }
    }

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

    pub fn grown(self, by: f64) -> Area {
        Area {
            start: self.start.map(|start| start - by),
            end: self.end.map(|end| end + by),
        }
    }

    pub fn within(self, other: Area) -> Area {
        Area {
            start: [X, Y].map(|axis| self.start[axis].max(other.start[axis])),
            end: [X, Y].map(|axis| self.end[axis].min(other.end[axis])),
        }
    }

    pub fn joined(self, other: Area) -> Area {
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
    pub fn through_centre(axis: Axis, size: Size) -> Hinge {
        Hinge {
            axis,
            at: Area::of(size).centre()[axis],
        }
    }

    pub fn point(self, mut point: Point) -> Point {
        point[self.axis] = 2.0 * self.at - point[self.axis];
        point
    }

    pub fn area(self, area: Area) -> Area {
        let mut start = self.point(area.start);
        let mut end = self.point(area.end);
        std::mem::swap(&mut start[self.axis], &mut end[self.axis]);
        Area { start, end }
    }

    /// The quarter turns of a back whose top lies at the same edge of the paper as its front's.
    pub fn turns(self, front: u8) -> u8 {
        (if self.axis == X { 4 - front } else { 6 - front }) % 4
    }
}
