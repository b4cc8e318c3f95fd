//! The part of a piece that a path fills, as polygons in millimetres: how large it is, and whether
//! it holds a point.

use usvg::tiny_skia_path::Point;

use crate::face::scene::{FillRule, Path, PathSegment, Rect, Transform};

/// Enough to measure a curve to within a few per cent.
const LINES_PER_CURVE: u8 = 4;

pub struct Region {
    polygons: Vec<Vec<Point>>,
    rule: FillRule,
    bounds: Option<Rect>,
}

impl Region {
    /// `transform` takes the path's units to millimetres.
    pub fn of(path: &Path, rule: FillRule, transform: Transform) -> Region {
        let mut polygons = Vec::new();
        let mut corners: Vec<Point> = Vec::new();
        for segment in path.segments() {
            let from = corners.last().copied().unwrap_or_default();
            match segment {
                PathSegment::MoveTo(to) => polygons.push(std::mem::replace(&mut corners, vec![to])),
                PathSegment::LineTo(to) => corners.push(to),
                PathSegment::QuadTo(a, to) => corners.extend(along([from, a, to])),
                PathSegment::CubicTo(a, b, to) => corners.extend(along([from, a, b, to])),
                PathSegment::Close => {}
            }
        }
        polygons.push(corners);
        for polygon in &mut polygons {
            transform.map_points(polygon);
        }
        Region {
            polygons,
            rule,
            bounds: path.bounds().transform(transform),
        }
    }

    /// The area of its largest part, in mm², by the shoelace formula. Holes are not taken off.
    pub fn area(&self) -> f32 {
        let area = |polygon: &Vec<Point>| {
            let twice: f32 = edges(polygon).map(|(a, b)| a.x * b.y - b.x * a.y).sum();
            twice.abs() / 2.0
        };
        self.polygons.iter().map(area).fold(0.0, f32::max)
    }

    /// By the winding number of a ray to the right.
    pub fn contains(&self, point: Point) -> bool {
        let is_near = self.bounds.is_some_and(|bounds| {
            (bounds.left()..=bounds.right()).contains(&point.x)
                && (bounds.top()..=bounds.bottom()).contains(&point.y)
        });
        if !is_near {
            return false;
        }
        let mut winding = 0;
        for (a, b) in self.polygons.iter().flat_map(|polygon| edges(polygon)) {
            let is_crossed = (a.y <= point.y) != (b.y <= point.y)
                && a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x) > point.x;
            if is_crossed {
                winding += if b.y > a.y { 1 } else { -1 };
            }
        }
        match self.rule {
            FillRule::NonZero => winding != 0,
            FillRule::EvenOdd => winding % 2 != 0,
        }
    }
}

fn edges(polygon: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    let next = polygon.iter().cycle().skip(1);
    polygon.iter().copied().zip(next.copied())
}

/// Points on a Bézier curve, after its start, by de Casteljau's algorithm.
fn along<const N: usize>(controls: [Point; N]) -> impl Iterator<Item = Point> {
    (1..=LINES_PER_CURVE).map(move |step| {
        let t = f32::from(step) / f32::from(LINES_PER_CURVE);
        let mut points = controls;
        for count in (1..N).rev() {
            for index in 0..count {
                points[index].x += (points[index + 1].x - points[index].x) * t;
                points[index].y += (points[index + 1].y - points[index].y) * t;
            }
        }
        points[0]
    })
}
