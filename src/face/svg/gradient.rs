//! Converts usvg's gradients to a scene's.
//!
//! A PDF shading neither repeats nor interpolates in linear light, so both are written out as extra
//! stops.

use usvg::tiny_skia_path::Point;
use usvg::{BaseGradient, ColorInterpolation, SpreadMethod};

use crate::face::scene::{Colour, Gradient, GradientGeometry, Rect, corners};

/// On each side of a repeating gradient. Past them its last colour continues.
const MAX_STOPS: usize = 4000;

pub fn colour(colour: usvg::Color, opacity: f32) -> Colour {
    Colour {
        rgb: [colour.red, colour.green, colour.blue],
        opacity,
    }
}

/// `area` is what it must cover, which decides how often it repeats.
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
    let transform = base.transform();
    let area = transform
        .invert()
        .and_then(|inverse| area.transform(inverse));
    let area = match area {
        Some(area) if base.spread_method() != SpreadMethod::Pad => area,
        _ => {
            return Gradient {
                geometry,
                transform,
                stops,
            };
        }
    };

    // The whole periods that cover the area.
    let offsets = corners(area).map(|corner| offset_at(geometry, corner));
    let max_periods = (MAX_STOPS / (stops.len() + 2)).max(1) as f32;
    let first = offsets
        .into_iter()
        .fold(0.0, f32::min)
        .floor()
        .max(-max_periods);
    let last = offsets
        .into_iter()
        .fold(1.0, f32::max)
        .ceil()
        .min(max_periods);
    let reflects = base.spread_method() == SpreadMethod::Reflect;
    let repeated = repeat_stops(&stops, first, last, reflects);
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
        transform,
        stops: repeated,
    }
}

/// The gradient's parameter at a point: exact for a linear one, and an upper estimate for a radial
/// one.
fn offset_at(geometry: GradientGeometry, (x, y): (f32, f32)) -> f32 {
    match geometry {
        GradientGeometry::Linear([x1, y1, x2, y2]) => {
            let axis = Point::from_xy(x2 - x1, y2 - y1);
            axis.dot(Point::from_xy(x - x1, y - y1)) / axis.dot(axis)
        }
        GradientGeometry::Radial([fx, fy, fr, cx, cy, r]) => {
            (x - fx).hypot(y - fy) / (r - fr - (cx - fx).hypot(cy - fy)).max(r / 20.0)
        }
    }
}

/// The stops of the periods from `first` to `last`, with offsets from 0 to 1 over all of them.
fn repeat_stops(
    stops: &[(f32, Colour)],
    first: f32,
    last: f32,
    reflects: bool,
) -> Vec<(f32, Colour)> {
    let (Some(&(_, start)), Some(&(_, end))) = (stops.first(), stops.last()) else {
        return Vec::new();
    };
    let forward = [&[(0.0, start)], stops, &[(1.0, end)]].concat();
    let backward: Vec<_> = forward
        .iter()
        .rev()
        .map(|&(offset, colour)| (1.0 - offset, colour))
        .collect();
    let mut repeated = Vec::new();
    for period in first as i32..last as i32 {
        let is_mirrored = reflects && period % 2 != 0;
        for &(offset, colour) in if is_mirrored { &backward } else { &forward } {
            repeated.push(((period as f32 - first + offset) / (last - first), colour));
        }
    }
    repeated
}

/// Adds stops, so that interpolating them in sRGB approximates interpolating in linear light.
fn in_linear_light(stops: &[(f32, Colour)]) -> Vec<(f32, Colour)> {
    const STEPS: u8 = 16;
    const GAMMA: f32 = 2.2;
    let light = |channel: u8| (f32::from(channel) / 255.0).powf(GAMMA);
    let mut dense = Vec::new();
    for pair in stops.windows(2) {
        let (from, first) = pair[0];
        let (to, last) = pair[1];
        for step in 0..STEPS {
            // The eye sees most change near either end, where one of the channels is dark.
            let share =
                (1.0 - (f32::from(step) / f32::from(STEPS) * std::f32::consts::PI).cos()) / 2.0;
            let mix = |a: f32, b: f32| a + (b - a) * share;
            let rgb = std::array::from_fn(|channel| {
                let mixed = mix(light(first.rgb[channel]), light(last.rgb[channel]));
                (mixed.powf(1.0 / GAMMA) * 255.0).round() as u8
            });
            let opacity = mix(first.opacity, last.opacity);
            dense.push((mix(from, to), Colour { rgb, opacity }));
        }
    }
    dense.extend(stops.last());
    dense
}
