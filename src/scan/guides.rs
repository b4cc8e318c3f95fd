//! The dotted lines in a frame, which show where the picture is cut or hidden.

use super::code::{self, GUIDE_BITS};
use super::layout::{distance, outside};
use crate::face::scene::{Path, PathSegment};
use crate::sheet::{Area, Point, X, Y};

pub const DOT_RADIUS: f32 = 0.4;
const PITCH: f64 = 3.0;
/// A line that runs along the border adds nothing to it.
const CLEAR_OF_BORDER: f64 = 1.5;
const MOST_DOTS: usize = 1000;

/// Dots along outlines in the unit square, in millimetres from the frame's top left corner.
pub fn dots(outlines: &[Path], frame: Area) -> Vec<Point> {
    let own = Area::new([0.0; 2], [X, Y].map(|axis| frame.length(axis)));
    let mut dots = Vec::<Point>::new();
    let mut walked = 0;
    for [from, to] in outlines.iter().flat_map(|outline| lines(outline, own.end)) {
        let steps = (distance(from, to) * 4.0).clamp(1.0, 4000.0) as u32;
        let along = |step| {
            [X, Y].map(|axis| {
                from[axis] + (to[axis] - from[axis]) * f64::from(step) / f64::from(steps)
            })
        };
        for point in (0..steps)
            .map(along)
            .filter(|&point| outside(own, point) < -CLEAR_OF_BORDER)
        {
            walked += 1;
            if dots.len() == MOST_DOTS || walked > 100 * MOST_DOTS {
                return dots;
            } else if dots.iter().rev().all(|&dot| distance(dot, point) >= PITCH) {
                dots.push(point);
            }
        }
    }
    // Those would be the rounding of the corners.
    if dots.len() <= 16 { Vec::new() } else { dots }
}

/// 0 for no dots, and never 0 otherwise.
pub fn hash(dots: &[Point]) -> u32 {
    let text = format!("{dots:.0?}");
    if dots.is_empty() {
        0
    } else {
        1 + code::hash([text.as_str()], 16) % ((1 << GUIDE_BITS) - 1)
    }
}

/// An outline as straight lines, scaled to `size`.
fn lines(outline: &Path, size: Point) -> Vec<[Point; 2]> {
    let mut lines = Vec::new();
    let mut first = [0.0; 2];
    let mut last = [0.0; 2];
    for segment in outline.segments() {
        let scaled = |point: usvg::tiny_skia_path::Point| {
            [f64::from(point.x) * size[X], f64::from(point.y) * size[Y]]
        };
        let controls = match segment {
            PathSegment::MoveTo(to) => {
                first = scaled(to);
                last = scaled(to);
                continue;
            }
            PathSegment::LineTo(to) => vec![last, scaled(to)],
            PathSegment::QuadTo(pull, to) => vec![last, scaled(pull), scaled(to)],
            PathSegment::CubicTo(a, b, to) => vec![last, scaled(a), scaled(b), scaled(to)],
            PathSegment::Close => vec![last, first],
        };
        let steps = if controls.len() == 2 { 1 } else { 16 };
        for share in (1..=steps).map(|step| f64::from(step) / f64::from(steps)) {
            let mut points = controls.clone();
            while points.len() > 1 {
                let between = |pair: &[Point]| {
                    [X, Y].map(|axis| pair[0][axis] * (1.0 - share) + pair[1][axis] * share)
                };
                points = points.windows(2).map(between).collect();
            }
            lines.push([last, points[0]]);
            last = points[0];
        }
    }
    lines
}
