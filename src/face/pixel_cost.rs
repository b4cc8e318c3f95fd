//! Estimates the time and memory that resvg would spend on a tree, before it starts.
//!
//! The estimate follows resvg's steps: a layer for each isolated group, clip and mask, and a pass
//! over the pixels that each paint covers. The factors are rough costs relative to blending one
//! pixel.

use usvg::{Group, Node, Paint};

use super::scene::{Path, Rect, Transform, rect, scale_of};

/// Both are in pixels.
#[derive(Clone, Copy, Default)]
pub struct PixelCost {
    /// Time, in units of blending one pixel of a layer.
    pub work: f32,
    /// The peak number of pixels in layers and decoded images.
    pub peak_pixels: f32,
}

impl PixelCost {
    /// `transform` leads to pixels, of which those in `canvas` are painted.
    pub fn of(group: &Group, transform: Transform, canvas: Rect) -> PixelCost {
        let mut total = PixelCost::default();
        for child in group.children() {
            total.then(match child {
                Node::Group(group) => {
                    of_group(group, transform.pre_concat(group.transform()), canvas)
                }
                Node::Path(path) => of_path(path, transform, canvas),
                Node::Image(image) => {
                    // resvg decodes it again each time it is drawn.
                    let own = area(image.bounding_box());
                    PixelCost {
                        work: own / 2.0 + 2.0 * covered(image.bounding_box(), transform, canvas),
                        peak_pixels: 2.0 * own,
                    }
                }
                Node::Text(_) => PixelCost::default(),
            });
        }
        total
    }

    /// Adds a step that runs after the others: times add up, and memory is reused.
    fn then(&mut self, next: PixelCost) {
        *self = PixelCost {
            work: self.work + next.work,
            peak_pixels: self.peak_pixels.max(next.peak_pixels),
        };
    }
}

fn area(rect: Rect) -> f32 {
    rect.width() * rect.height()
}

/// The number of the canvas's pixels within `bounds`.
fn covered(bounds: Rect, transform: Transform, canvas: Rect) -> f32 {
    bounds
        .transform(transform)
        .map_or(Some(canvas), |bounds| bounds.intersect(&canvas))
        .map_or(0.0, area)
}

/// An isolated group is painted into a layer, which is then clipped, masked and blended.
fn of_group(group: &Group, transform: Transform, canvas: Rect) -> PixelCost {
    if !group.should_isolate() {
        return PixelCost::of(group, transform, canvas);
    }
    let bounds = group
        .layer_bounding_box()
        .and_then(|bounds| bounds.to_rect().transform(transform)?.outset(2.0, 2.0));
    let Some(layer) = bounds.and_then(|bounds| bounds.intersect(&canvas)) else {
        return PixelCost::default();
    };
    let mut cost = PixelCost::of(group, transform, layer);
    let mut add_stencil = |shapes: &Group, transform: Transform| {
        let inner = PixelCost::of(shapes, transform, layer);
        cost.then(PixelCost {
            work: inner.work + area(layer) / 2.0,
            peak_pixels: inner.peak_pixels + 1.5 * area(layer),
        });
    };
    if let Some(clip) = group.clip_path() {
        add_stencil(clip.root(), transform.pre_concat(clip.transform()));
    }
    if let Some(mask) = group.mask() {
        add_stencil(mask.root(), transform);
    }
    PixelCost {
        work: cost.work + area(layer),
        peak_pixels: cost.peak_pixels + area(layer),
    }
}

/// The cost of scan-converting a path's edges, and of its fill and stroke.
fn of_path(path: &usvg::Path, transform: Transform, canvas: Rect) -> PixelCost {
    let data = path.data();
    let scale = scale_of(transform);
    let edge = length(data) * scale;
    // No stretch of a path crosses more of the canvas than all of it.
    let mut cost = PixelCost {
        work: edge.min(data.len() as f32 * canvas.height()) / 2.0,
        peak_pixels: 0.0,
    };
    if let Some(fill) = path.fill() {
        cost.then(of_paint(
            fill.paint(),
            fill.opacity().get(),
            covered(data.bounds(), transform, canvas),
            transform,
        ));
    }
    if let Some(stroke) = path.stroke() {
        let width = stroke.width().get();
        let dashes = stroke
            .dasharray()
            .map_or(0.0, |dashes| count_dashes(data, dashes));
        let within = data
            .bounds()
            .outset(width, width)
            .map_or(area(canvas), |bounds| covered(bounds, transform, canvas));
        cost.then(of_paint(
            stroke.paint(),
            stroke.opacity().get(),
            within.min((edge + width * scale) * width * scale),
            transform,
        ));
        // The stroker builds a cap or join for each dash and segment.
        let ends = dashes + data.len() as f32;
        cost.then(PixelCost {
            work: ends * (20.0 + 4.0 * (width * scale).min(canvas.height())),
            peak_pixels: 100.0 * ends,
        });
    }
    cost
}

/// The cost of covering so many `pixels`. A pattern's tile is painted first.
fn of_paint(paint: &Paint, opacity: f32, pixels: f32, transform: Transform) -> PixelCost {
    let share = match paint {
        Paint::Color(_) if opacity == 1.0 => 0.01,
        Paint::Color(_) => 0.08,
        // Each pixel is compared with each stop.
        Paint::LinearGradient(gradient) => 0.3 + gradient.stops().len() as f32 / 50.0,
        Paint::RadialGradient(gradient) => 0.3 + gradient.stops().len() as f32 / 50.0,
        Paint::Pattern(pattern) => {
            let (across, down) = transform.pre_concat(pattern.transform()).get_scale();
            let width = pattern.rect().width() * across + 1.0;
            let height = pattern.rect().height() * down + 1.0;
            let tile = rect(0.0, 0.0, width.min(1e9).into(), height.min(1e9).into());
            let inner = PixelCost::of(pattern.root(), Transform::from_scale(across, down), tile);
            return PixelCost {
                work: inner.work + area(tile) / 10.0 + 2.0 * pixels,
                peak_pixels: inner.peak_pixels + area(tile),
            };
        }
    };
    PixelCost {
        work: share * pixels,
        peak_pixels: 0.0,
    }
}

/// The length of a path's control polygon, which is an upper bound on its own.
fn length(path: &Path) -> f32 {
    use super::scene::PathSegment::*;
    let mut total = 0.0;
    let mut start = Default::default();
    let mut last = usvg::tiny_skia_path::Point::zero();
    for segment in path.segments() {
        let points = match segment {
            MoveTo(to) => {
                start = to;
                last = to;
                continue;
            }
            LineTo(to) => [to; 3],
            QuadTo(control, to) => [control, to, to],
            CubicTo(first, second, to) => [first, second, to],
            Close => [start; 3],
        };
        for point in points {
            total += last.distance(point);
            last = point;
        }
    }
    total
}

/// An upper estimate of the dashes that this dash array makes of a path.
pub fn count_dashes(path: &Path, dashes: &[f32]) -> f32 {
    length(path) / dashes.iter().sum::<f32>() * dashes.len() as f32 / 2.0
}
