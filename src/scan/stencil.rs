//! The sheet as seen from straight above, and the search on it for things that are known to be printed.

use super::layout::{
    self, BEAD_RADIUS, BORDER, MARK_CELLS, MARK_SIDE, SHEET, STRIP_CELL, STRIP_ROWS, SURROUND,
};
use super::layout::{distance, outside};
use super::marks::correlation;
use super::plane::Plane;
use super::warp::{Landmark, Warp};
use crate::sheet::{Area, Point, X, Y};

pub const PIXELS_PER_MM: f64 = 3.0;
/// The correlation above which a stencil has found its thing.
const LEAST_FIT: f32 = 0.55;
/// How far past the marks the view reaches: further than any search.
const MARGIN: f64 = 16.0;
const VIEW_WIDTH: isize = ((SHEET.width + 2.0 * MARGIN) * PIXELS_PER_MM) as isize;

/// A photo's brightness with a warp undone.
pub struct View(Plane);

impl View {
    pub fn of(photo: &Plane, warp: &Warp) -> View {
        let area = Area::of(SHEET).grown(MARGIN);
        let size = [X, Y].map(|axis| (area.length(axis) * PIXELS_PER_MM) as usize);
        let place = warp.over(area, size);
        View(Plane::from_fn(size[X], size[Y], |x, y| {
            photo.sample(place(x, y))
        }))
    }

    pub fn at(&self, point: Point) -> f32 {
        self.0
            .sample(point.map(|length| (length + MARGIN) * PIXELS_PER_MM))
    }
}

/// The pixels of a view that one printed thing makes black (true) or leaves white.
pub struct Stencil {
    centre: Point,
    pixels: Vec<(isize, bool)>,
}

impl Stencil {
    /// `is_black` is `None` where anything may be.
    fn new(
        centre: Point,
        area: Area,
        step: usize,
        is_black: impl Fn(Point) -> Option<bool>,
    ) -> Stencil {
        let pixel = |length: f64| ((length + MARGIN) * PIXELS_PER_MM) as isize;
        let along = |axis: usize| (pixel(area.start[axis])..=pixel(area.end[axis])).step_by(step);
        let all = along(Y).flat_map(|y| along(X).map(move |x| [x, y]));
        let known = |at: [isize; 2]| {
            Some((
                at[Y] * VIEW_WIDTH + at[X],
                is_black(at.map(|at| (at as f64 + 0.5) / PIXELS_PER_MM - MARGIN))?,
            ))
        };
        Stencil {
            centre,
            pixels: all.filter_map(known).collect(),
        }
    }

    pub fn mark(index: usize) -> Stencil {
        let area = layout::mark(index);
        Stencil::new(area.centre(), area.grown(2.0), 2, |point| {
            let cell = |axis: usize| {
                ((point[axis] - area.start[axis]) / MARK_SIDE * MARK_CELLS as f64) as usize
            };
            Some(outside(area, point) < 0.0 && layout::is_mark_black(index, cell(X), cell(Y)))
        })
    }

    /// Sixteen columns of a strip, by its first row and the paper above and below it.
    pub fn strip(strip: usize, first: usize) -> Stencil {
        let cells = layout::strip_cell(strip, first, 0).joined(layout::strip_cell(
            strip,
            first + 15,
            STRIP_ROWS - 1,
        ));
        let area = Area {
            start: [cells.start[X], cells.start[Y] - 1.3],
            end: [cells.end[X], cells.end[Y] + 1.0],
        };
        Stencil::new(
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

    pub fn bead(frame: Area, centre: Point) -> Stencil {
        Stencil::new(centre, Area::new(centre, [0.0; 2]).grown(4.0), 1, |point| {
            let out = outside(frame, point);
            let is_bead = distance(point, centre) < BEAD_RADIUS;
            // Colouring often runs up to the border.
            (BORDER[0]..SURROUND)
                .contains(&out)
                .then_some(is_bead || out < BORDER[1])
        })
    }

    /// Where it fits best within `reach` millimetres of its place in `view`, if it fits anywhere.
    pub fn find(&self, view: &View, warp: &Warp, reach: f64) -> Option<Landmark> {
        let values = view.0.values.as_slice();
        let fit_of = |pixels: &[(isize, bool)], [across, down]: [isize; 2]| {
            let shift = down * VIEW_WIDTH + across;
            correlation(
                pixels
                    .iter()
                    .map(|&(at, is_black)| (is_black, values[(at + shift) as usize])),
            )
        };
        let fit = |offset| fit_of(&self.pixels, offset);
        let best_near =
            |pixels: &[(isize, bool)], [x, y]: [isize; 2], reach: isize, step: usize| {
                let steps = || (-reach..=reach).step_by(step);
                let all =
                    steps().flat_map(|down| steps().map(move |across| [x + across, y + down]));
                all.map(|offset| (fit_of(pixels, offset), offset))
                    .max_by(|a, b| a.0.total_cmp(&b.0))
            };
        let few: Vec<_> = self.pixels.iter().copied().step_by(3).collect();
        let (_, rough) = best_near(&few, [0, 0], (reach * PIXELS_PER_MM) as isize, 2)?;
        let (peak, best) =
            best_near(&self.pixels, rough, 2, 1).filter(|(peak, _)| *peak >= LEAST_FIT)?;
        // The top of a parabola through the best fit and its neighbours.
        let offset = [X, Y].map(|axis| {
            let [before, after] = [-1, 1]
                .map(|step| fit([X, Y].map(|own| best[own] + step * isize::from(own == axis))));
            let between = ((after - before) / (2.0 * (2.0 * peak - before - after)).max(1e-6))
                .clamp(-0.5, 0.5);
            (best[axis] as f64 + f64::from(between)) / PIXELS_PER_MM
        });
        let shift = warp.shift([self.centre[X] + offset[X], self.centre[Y] + offset[Y]]);
        Some(Landmark {
            at: self.centre,
            shift: [X, Y].map(|axis| offset[axis] + shift[axis]),
        })
    }
}
