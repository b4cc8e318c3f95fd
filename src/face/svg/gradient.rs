//! usvg's gradients as a scene's. PDF cannot repeat a gradient, so the repeats are written out.

use usvg::tiny_skia_path::Point;
use usvg::{BaseGradient, SpreadMethod};

use crate::face::scene::{Colour, Gradient, GradientGeometry, Rect, corners};

const MOST_REPEATS: f32 = 100.0;

pub fn colour(colour: usvg::Color, opacity: f32) -> Colour {
    Colour { rgb: [colour.red, colour.green, colour.blue], opacity }
}

/// `area` is what it must cover.
pub fn gradient(base: &BaseGradient, geometry: GradientGeometry, opacity: f32, area: Rect) -> Gradient {
    let stops: Vec<_> = base
        .stops()
        .iter()
        .map(|stop| (stop.offset().get(), colour(stop.color(), stop.opacity().get() * opacity)))
        .collect();
    let area = base.transform().invert().and_then(|inverse| area.transform(inverse));
    let Some(area) = area.filter(|_| base.spread_method() != SpreadMethod::Pad) else {
        return Gradient { geometry, transform: base.transform(), stops };
    };
    let corners = corners(area);
    let along = corners.map(|(x, y)| match geometry {
        GradientGeometry::Linear([x1, y1, x2, y2]) => {
            let axis = Point::from_xy(x2 - x1, y2 - y1);
            axis.dot(Point::from_xy(x - x1, y - y1)) / axis.dot(axis)
        }
        GradientGeometry::Radial([fx, fy, fr, cx, cy, r]) => {
            (x - fx).hypot(y - fy) / (r - fr - (cx - fx).hypot(cy - fy)).max(r / 20.0)
        }
    });
    let first = along.into_iter().fold(0.0, f32::min).floor().max(-MOST_REPEATS);
    let last = along.into_iter().fold(1.0, f32::max).ceil().min(MOST_REPEATS);
    let mut repeated = Vec::new();
    for period in first as i32..last as i32 {
        let ends = (stops.first().map(|(_, colour)| (0.0, *colour)), stops.last().map(|(_, colour)| (1.0, *colour)));
        let mut once: Vec<_> = ends.0.into_iter().chain(stops.iter().copied()).chain(ends.1).collect();
        if base.spread_method() == SpreadMethod::Reflect && period % 2 != 0 {
            once = once.into_iter().rev().map(|(offset, colour)| (1.0 - offset, colour)).collect();
        }
        repeated.extend(
            once.into_iter().map(|(offset, colour)| ((period as f32 - first + offset) / (last - first), colour)),
        );
    }
    let at = |from: f32, to: f32, share: f32| from + (to - from) * share;
    let geometry = match geometry {
        GradientGeometry::Linear([x1, y1, x2, y2]) => {
            GradientGeometry::Linear([at(x1, x2, first), at(y1, y2, first), at(x1, x2, last), at(y1, y2, last)])
        }
        GradientGeometry::Radial([fx, fy, fr, cx, cy, r]) => {
            GradientGeometry::Radial([fx, fy, fr, at(fx, cx, last), at(fy, cy, last), at(fr, r, last)])
        }
    };
    Gradient { geometry, transform: base.transform(), stops: repeated }
}
