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
