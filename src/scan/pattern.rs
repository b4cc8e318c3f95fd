//! Template matching: finds known printed features in a rectified view of the sheet.
//!
//! A `Pattern` slides over the view, and is scored by normalised cross-correlation. The search is
//! coarse to fine, and a parabola through the peak gives a sub-pixel position.

use super::layout::{
    self, BEAD_RADIUS, BORDER, MARKER_CELLS, MARKER_SIDE, SHEET, STRIP_CELL, STRIP_ROWS, SURROUND,
};
use super::layout::{distance, outside};
use super::markers::correlation;
use super::plane::Plane;
use super::warp::{Landmark, Warp};
use crate::sheet::{Area, Point, X, Y};

/// The resolution of a rectified view.
pub const PIXELS_PER_MM: f64 = 3.0;
/// The least correlation that counts as a match.
const MIN_CORRELATION: f32 = 0.55;
/// How far past the markers the view reaches, in millimetres: further than any search.
const MARGIN: f64 = 16.0;
/// In pixels. It is fixed, so that a pattern's pixels can be plain indices.
const VIEW_WIDTH: isize = ((SHEET.width + 2.0 * MARGIN) * PIXELS_PER_MM) as isize;

/// The photo's brightness resampled through a warp, as if seen from straight above.
pub struct RectifiedView(Plane);

impl RectifiedView {
    pub fn of(photo: &Plane, warp: &Warp) -> RectifiedView {
        let area = Area::of(SHEET).grown(MARGIN);
        let size = [X, Y].map(|axis| (area.length(axis) * PIXELS_PER_MM) as usize);
        let place = warp.pixel_map(area, size);
        RectifiedView(Plane::from_fn(size[X], size[Y], |x, y| {
            photo.sample(place(x, y))
        }))
    }

    /// The brightness at a point of the sheet.
    pub fn at(&self, point: Point) -> f32 {
        self.0
            .sample(point.map(|length| (length + MARGIN) * PIXELS_PER_MM))
    }

    /// The correlation of a pattern's pixels with the view, when moved by an offset.
    fn score(&self, pixels: &[(isize, bool)], [across, down]: [isize; 2]) -> f32 {
        let values = self.0.values.as_slice();
        let shift = down * VIEW_WIDTH + across;
        correlation(
            pixels
                .iter()
                .map(|&(at, is_black)| (is_black, values[(at + shift) as usize])),
        )
    }

    /// The best score and its offset, trying every `step`th offset within `reach` of a start.
    fn best_offset(
        &self,
        pixels: &[(isize, bool)],
        [x, y]: [isize; 2],
        reach: isize,
        step: usize,
    ) -> Option<(f32, [isize; 2])> {
        let steps = || (-reach..=reach).step_by(step);
        let offsets = steps().flat_map(|down| steps().map(move |across| [x + across, y + down]));
        offsets
            .map(|offset| (self.score(pixels, offset), offset))
            .max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// The template of one printed feature.
pub struct Pattern {
    centre: Point,
    /// Indices into a view, each with whether the feature is black there.
    pixels: Vec<(isize, bool)>,
}

impl Pattern {
    /// Samples `is_black` at every `step`th pixel of `area`. It gives `None` where anything may be.
    fn new(
        centre: Point,
        area: Area,
        step: usize,
        is_black: impl Fn(Point) -> Option<bool>,
    ) -> Pattern {
        let pixel = |length: f64| ((length + MARGIN) * PIXELS_PER_MM) as isize;
        let along = |axis: usize| (pixel(area.start[axis])..=pixel(area.end[axis])).step_by(step);
        let mut pixels = Vec::new();
        for y in along(Y) {
            for x in along(X) {
                let point = [x, y].map(|at| (at as f64 + 0.5) / PIXELS_PER_MM - MARGIN);
                if let Some(is_black) = is_black(point) {
                    pixels.push((y * VIEW_WIDTH + x, is_black));
                }
            }
        }
        Pattern { centre, pixels }
    }

    /// A marker, with some paper around it.
    pub fn marker(index: usize) -> Pattern {
        let area = layout::marker(index);
        Pattern::new(area.centre(), area.grown(2.0), 2, |point| {
            let cell = |axis: usize| {
                ((point[axis] - area.start[axis]) / MARKER_SIDE * MARKER_CELLS as f64) as usize
            };
            Some(outside(area, point) < 0.0 && layout::is_marker_black(index, cell(X), cell(Y)))
        })
    }

    /// Sixteen columns of a strip, by its first row and the paper above and below it.
    pub fn strip(strip: usize, first: usize) -> Pattern {
        let cells = layout::strip_cell(strip, first, 0).union(layout::strip_cell(
            strip,
            first + 15,
            STRIP_ROWS - 1,
        ));
        let area = Area {
            start: [cells.start[X], cells.start[Y] - 1.3],
            end: [cells.end[X], cells.end[Y] + 1.0],
        };
        Pattern::new(
            [cells.centre()[X], cells.start[Y]],
            area,
            1,
            |[x, y]| match (y - cells.start[Y]) / STRIP_CELL {
                row if row < 0.0 || y > cells.end[Y] => Some(false),
                row if row < 1.0 => Some(layout::is_first_row_black(
                    first + ((x - cells.start[X]) / STRIP_CELL) as usize,
                )),
                _ => None,
            },
        )
    }

    /// A bead, with the border that it sits on and the paper outside that.
    pub fn bead(frame: Area, centre: Point) -> Pattern {
        Pattern::new(centre, Area::new(centre, [0.0; 2]).grown(4.0), 1, |point| {
            let out = outside(frame, point);
            let is_bead = distance(point, centre) < BEAD_RADIUS;
            // Colouring often runs up to the border.
            (BORDER[0]..SURROUND)
                .contains(&out)
                .then_some(is_bead || out < BORDER[1])
        })
    }

    /// Where it matches best within `reach` millimetres of its place in `view`, if it matches.
    pub fn find(&self, view: &RectifiedView, warp: &Warp, reach: f64) -> Option<Landmark> {
        // The coarse search takes a third of the pixels, at every second offset.
        let sparse: Vec<_> = self.pixels.iter().copied().step_by(3).collect();
        let (_, coarse) = view.best_offset(&sparse, [0, 0], (reach * PIXELS_PER_MM) as isize, 2)?;
        let (peak, best) = view.best_offset(&self.pixels, coarse, 2, 1)?;
        if peak.is_nan() || peak < MIN_CORRELATION {
            return None;
        }
        let offset = [X, Y].map(|axis| {
            let score_at = |step: isize| {
                let mut offset = best;
                offset[axis] += step;
                view.score(&self.pixels, offset)
            };
            let fraction = parabola_peak(score_at(-1), peak, score_at(1));
            (best[axis] as f64 + f64::from(fraction)) / PIXELS_PER_MM
        });
        // The view already has the warp's own shift undone.
        let shift = warp.shift([self.centre[X] + offset[X], self.centre[Y] + offset[Y]]);
        Some(Landmark {
            at: self.centre,
            shift: [X, Y].map(|axis| offset[axis] + shift[axis]),
        })
    }
}

/// Where the parabola through values at -1, 0 and 1 is highest, within half a step of 0.
fn parabola_peak(before: f32, peak: f32, after: f32) -> f32 {
    let curvature = 2.0 * peak - before - after;
    ((after - before) / (2.0 * curvature).max(1e-6)).clamp(-0.5, 0.5)
}
