//! usvg's gradients as a scene's. PDF cannot repeat a gradient, so the repeats are written out.

use usvg::tiny_skia_path::Point;
use usvg::{BaseGradient, ColorInterpolation, SpreadMethod};

use crate::face::scene::{Colour, Gradient, GradientGeometry, Rect, corners};

/// On each side of a repeating gradient. Past them its last colour runs on.
const MOST_STOPS: usize = 4000;

pub fn colour(colour: usvg::Color, opacity: f32) -> Colour {
    Colour {
        rgb: [colour.red, colour.green, colour.blue],
        opacity,
    }
}

/// `area` is what it must cover.
pub fn gradient(
    base: &BaseGradient,
    geometry: GradientGeometry,
    opacity: f32,
    area: Rect,
) -> Gradient {
    let stops: Vec<_> = base
        .stops()
        .iter()
        .map(|stop| {
            (
                stop.offset().get(),
                colour(stop.color(), stop.opacity().get() * opacity),
            )
        })
        .collect();
    let stops = if base.color_interpolation() == ColorInterpolation::LinearRGB {
        in_linear_light(&stops)
    } else {
        stops
    };
    let area = base
        .transform()
        .invert()
        .and_then(|inverse| area.transform(inverse));
    let Some(area) = area.filter(|_| base.spread_method() != SpreadMethod::Pad) else {
        return Gradient {
            geometry,
            transform: base.transform(),
            stops,
        };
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
    let most = (MOST_STOPS / (stops.len() + 2)).max(1) as f32;
    let first = along.into_iter().fold(0.0, f32::min).floor().max(-most);
    let last = along.into_iter().fold(1.0, f32::max).ceil().min(most);
    let mut repeated = Vec::new();
    for period in first as i32..last as i32 {
        let ends = (
            stops.first().map(|(_, colour)| (0.0, *colour)),
            stops.last().map(|(_, colour)| (1.0, *colour)),
        );
        let mut once: Vec<_> = ends
            .0
            .into_iter()
            .chain(stops.iter().copied())
            .chain(ends.1)
            .collect();
        if base.spread_method() == SpreadMethod::Reflect && period % 2 != 0 {
            once = once
                .into_iter()
                .rev()
                .map(|(offset, colour)| (1.0 - offset, colour))
                .collect();
        }
        repeated.extend(
            once.into_iter().map(|(offset, colour)| {
                ((period as f32 - first + offset) / (last - first), colour)
            }),
        );
    }
    let at = |from: f32, to: f32, share: f32| from + (to - from) * share;
    let geometry = match geometry {
        GradientGeometry::Linear([x1, y1, x2, y2]) => GradientGeometry::Linear([
            at(x1, x2, first),
            at(y1, y2, first),
            at(x1, x2, last),
            at(y1, y2, last),
        ]),
        GradientGeometry::Radial([fx, fy, fr, cx, cy, r]) => GradientGeometry::Radial([
            fx,
            fy,
            fr,
            at(fx, cx, last),
            at(fy, cy, last),
            at(fr, r, last),
        ]),
    };
    Gradient {
        geometry,
        transform: base.transform(),
        stops: repeated,
    }
}

/// Adds stops, so that mixing their values comes near to mixing the light that they stand for.
fn in_linear_light(stops: &[(f32, Colour)]) -> Vec<(f32, Colour)> {
    const STEPS: u8 = 16;
    let light = |channel: u8| (f32::from(channel) / 255.0).powf(2.2);
    let between = |(from, first): (f32, Colour), (to, last): (f32, Colour)| {
        (0..STEPS).map(move |step| {
            // The eye sees most change near either end, where one of the channels is dark.
            let share =
                (1.0 - (f32::from(step) / f32::from(STEPS) * std::f32::consts::PI).cos()) / 2.0;
            let mix = |a: f32, b: f32| a + (b - a) * share;
            let channel = |at: usize| {
                (mix(light(first.rgb[at]), light(last.rgb[at])).powf(1.0 / 2.2) * 255.0).round()
                    as u8
            };
            (
                mix(from, to),
                Colour {
                    rgb: std::array::from_fn(channel),
                    opacity: mix(first.opacity, last.opacity),
                },
            )
        })
    };
    stops
        .windows(2)
        .flat_map(|pair| between(pair[0], pair[1]))
        .chain(stops.last().copied())
        .collect()
}
