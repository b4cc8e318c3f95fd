//! Points on a piece, in millimetres from its top left corner.

use crate::units::Size;

pub type Point = [f64; 2];

pub fn distance(from: Point, to: Point) -> f64 {
    (to[0] - from[0]).hypot(to[1] - from[1])
}

/// Linear interpolation: the point at this share of the way.
pub fn lerp(from: Point, to: Point, share: f64) -> Point {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share)
}

/// The point at this distance and heading, in radians clockwise from the right.
pub fn step([x, y]: Point, heading: f64, length: f64) -> Point {
    [x + length * heading.cos(), y + length * heading.sin()]
}

/// The top left corner and the size of the box around the points.
pub fn bounds(points: &[Point]) -> (Point, Size) {
    let along = |axis: usize| points.iter().map(move |point| point[axis]);
    let left = along(0).fold(f64::MAX, f64::min);
    let top = along(1).fold(f64::MAX, f64::min);
    let right = along(0).fold(f64::MIN, f64::max);
    let bottom = along(1).fold(f64::MIN, f64::max);
    ([left, top], Size::new(right - left, bottom - top))
}

/// The angle from one point to another, in radians clockwise from the right.
pub fn heading(from: Point, to: Point) -> f64 {
    (to[1] - from[1]).atan2(to[0] - from[0])
}

/// The distance from a point to the nearest point of a line segment.
pub fn segment_distance([from, to]: [Point; 2], [x, y]: Point) -> f64 {
    let across = to[0] - from[0];
    let down = to[1] - from[1];
    let along = (x - from[0]) * across + (y - from[1]) * down;
    let share = (along / (across * across + down * down).max(1e-9)).clamp(0.0, 1.0);
    let dx = x - from[0] - across * share;
    let dy = y - from[1] - down * share;
    // `hypot` is several times slower, and this is the inner loop of a map's layout.
    (dx * dx + dy * dy).sqrt()
}

pub fn polyline_distance(points: &[Point], point: Point) -> f64 {
    let mut least = f64::MAX;
    for pair in points.windows(2) {
        least = least.min(segment_distance([pair[0], pair[1]], point));
    }
    least
}

pub fn polyline_length(points: &[Point]) -> f64 {
    let pairs = points.windows(2);
    pairs.map(|pair| distance(pair[0], pair[1])).sum()
}

/// The point this far along a polyline of two points or more, and the heading there.
pub fn along_polyline(points: &[Point], mut along: f64) -> (Point, f64) {
    let mut index = 0;
    while index + 2 < points.len() && along > distance(points[index], points[index + 1]) {
        along -= distance(points[index], points[index + 1]);
        index += 1;
    }
    let angle = heading(points[index], points[index + 1]);
    (step(points[index], angle, along), angle)
}

/// Whether a point lies in a polygon, by the even-odd rule.
pub fn polygon_contains(corners: &[Point], [x, y]: Point) -> bool {
    let mut is_within = false;
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        is_within ^= (from[1] > y) != (to[1] > y)
            && x < from[0] + (y - from[1]) / (to[1] - from[1]) * (to[0] - from[0]);
    }
    is_within
}

/// Whether two segments cross at a point within both.
pub fn segments_cross([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    let side = |from: Point, to: Point, point: Point| {
        (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0])
    };
    side(a, b, c) * side(a, b, d) < 0.0 && side(c, d, a) * side(c, d, b) < 0.0
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Point,
    pub max: Point,
}

impl Bounds {
    pub fn new(corner: Point, size: Size) -> Bounds {
        Bounds {
            min: corner,
            max: [corner[0] + size.width, corner[1] + size.height],
        }
    }

    pub fn around(points: &[Point]) -> Bounds {
        let (corner, size) = bounds(points);
        Bounds::new(corner, size)
    }

    pub fn centred_at([x, y]: Point, size: Size) -> Bounds {
        Bounds::new([x - size.width / 2.0, y - size.height / 2.0], size)
    }

    pub fn centre(self) -> Point {
        lerp(self.min, self.max, 0.5)
    }

    pub fn size(self) -> Size {
        Size::new(self.max[0] - self.min[0], self.max[1] - self.min[1])
    }

    /// Clockwise from the top left.
    pub fn corners(self) -> [Point; 4] {
        let Bounds { min, max } = self;
        [min, [max[0], min[1]], max, [min[0], max[1]]]
    }

    /// Moves each side outward, or inward as far as the centre.
    pub fn grown(self, by: f64) -> Bounds {
        let centre = self.centre();
        Bounds {
            min: [0, 1].map(|axis| (self.min[axis] - by).min(centre[axis])),
            max: [0, 1].map(|axis| (self.max[axis] + by).max(centre[axis])),
        }
    }

    /// The point within it that is nearest to `point`.
    pub fn nearest(self, [x, y]: Point) -> Point {
        [
            x.max(self.min[0]).min(self.max[0]),
            y.max(self.min[1]).min(self.max[1]),
        ]
    }

    /// 0 for a point within it.
    pub fn distance(self, point: Point) -> f64 {
        let [x, y] = self.nearest(point);
        ((x - point[0]).powi(2) + (y - point[1]).powi(2)).sqrt()
    }

    /// How far one must move to clear the other. It is negative if they lie apart.
    pub fn overlap(self, other: Bounds) -> f64 {
        let along =
            |axis: usize| (self.max[axis] - other.min[axis]).min(other.max[axis] - self.min[axis]);
        along(0).min(along(1))
    }
}
