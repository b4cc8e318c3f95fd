//! The dotted lines in a frame, which show where the picture is cut or hidden.
//!
//! Outlines are flattened to lines and walked in small steps, and a dot is dropped wherever no
//! other is near. The same game gives the same dots, so a scan can work out where to erase them.

use super::code::{self, GUIDE_BITS};
use super::layout::{distance, outside};
use crate::face::scene::{Path, PathSegment};
use crate::sheet::{Area, Point, X, Y, lerp};

pub const DOT_RADIUS: f32 = 0.4;
/// The least distance between dots, in millimetres.
const PITCH: f64 = 3.0;
/// A line that runs along the border adds nothing to it.
const CLEAR_OF_BORDER: f64 = 1.5;
const MAX_DOTS: usize = 1000;
/// Bounds the work on an outline that crosses itself over and over.
const MAX_STEPS: usize = 100 * MAX_DOTS;
/// No more dots than this are only a piece's rounded corners, and are left out.
const CORNER_DOTS: usize = 16;
const STEPS_PER_MM: f64 = 4.0;
const LINES_PER_CURVE: u32 = 16;

/// Dots along outlines in the unit square, in millimetres from the frame's top left corner.
pub fn dots(outlines: &[Path], frame: Area) -> Vec<Point> {
    let bounds = Area::new([0.0; 2], [X, Y].map(|axis| frame.length(axis)));
    let mut dots = Vec::<Point>::new();
    let mut walked = 0;
    for [from, to] in outlines
        .iter()
        .flat_map(|outline| flatten(outline, bounds.end))
    {
        let steps = (distance(from, to) * STEPS_PER_MM).clamp(1.0, 4000.0) as u32;
        let along = |step| {
            [X, Y].map(|axis| {
                from[axis] + (to[axis] - from[axis]) * f64::from(step) / f64::from(steps)
            })
        };
        for point in (0..steps).map(along) {
            if outside(bounds, point) < -CLEAR_OF_BORDER {
                walked += 1;
                if dots.len() == MAX_DOTS || walked > MAX_STEPS {
                    return dots;
                }
                // The latest dot is the likeliest to be near.
                if dots.iter().rev().all(|&dot| distance(dot, point) >= PITCH) {
                    dots.push(point);
                }
            }
        }
    }

    if dots.len() <= CORNER_DOTS {
        dots.clear();
    }
    dots
}

/// A short hash of the dots' places: 0 for no dots, and never 0 otherwise.
pub fn hash(dots: &[Point]) -> u32 {
    if dots.is_empty() {
        return 0;
    }
    let text = format!("{dots:.0?}");
    1 + code::hash([text.as_str()], 16) % ((1 << GUIDE_BITS) - 1)
}

/// An outline as straight lines, scaled to `size`.
fn flatten(outline: &Path, size: Point) -> Vec<[Point; 2]> {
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
            PathSegment::QuadTo(control, to) => vec![last, scaled(control), scaled(to)],
            PathSegment::CubicTo(a, b, to) => vec![last, scaled(a), scaled(b), scaled(to)],
            PathSegment::Close => vec![last, first],
        };
        let steps = if controls.len() == 2 {
            1
        } else {
            LINES_PER_CURVE
        };
        for step in 1..=steps {
            let point = bezier_point(&controls, f64::from(step) / f64::from(steps));
            lines.push([last, point]);
            last = point;
        }
    }
    lines
}

/// The point at parameter `t` of a Bézier curve of any degree, by de Casteljau's algorithm.
fn bezier_point(controls: &[Point], t: f64) -> Point {
    let mut points = controls.to_vec();
    while points.len() > 1 {
        points = points
            .windows(2)
            .map(|pair| lerp(pair[0], pair[1], t))
            .collect();
    }
    points[0]
}
