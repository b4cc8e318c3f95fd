//! Estimates the illumination: how bare paper would look at each place of a frame, though a drawing
//! hides it.
//!
//! This is Retinex in the gradient domain (Land and McCann, 1971; Horn, 1974), on cells of a square
//! millimetre. In logarithms, an image is illumination plus reflectance. A gentle change of
//! brightness is put down to the light, while a change of hue, or a sharp step between greys, is
//! put down to the drawing. The light's gradients are then integrated inward from the bare paper
//! around the frame, by least squares.

use image::RgbImage;

use super::plane::{Plane, quantile};
use super::poisson::PoissonSystem;
use super::warp::{dot, least_squares};

/// Added before taking a logarithm, so that noise in the dark counts for little.
const LOG_OFFSET: f32 = 8.0;
/// The weight of a constraint at an edge of the drawing, where elsewhere it is 1.
const EDGE_WEIGHT: f32 = 0.02;
/// A hue nearer than this to the paper's is grey.
const GREY_TOLERANCE: f32 = 0.07;
/// Paper that is darker than is typical by more than this, in logarithms, is covered by something.
const MAX_SHADOW_DEPTH: f32 = 1.3;
/// A grey cell that is darker than the estimate by less than this is bare paper.
const PAPER_TOLERANCE: f32 = 0.04;

/// One value a millimetre, for red, green and blue.
pub type Illumination = [Plane; 3];

/// A cell's colour in logarithms, in which illumination and reflectance add.
#[derive(Clone, Copy)]
struct LogColour {
    /// The mean of the three channels.
    level: f32,
    /// Red less green, and blue less green.
    hue: [f32; 2],
}

impl LogColour {
    /// The larger difference of the two components.
    fn hue_distance(self, hue: [f32; 2]) -> f32 {
        (self.hue[0] - hue[0])
            .abs()
            .max((self.hue[1] - hue[1]).abs())
    }

    fn without_hue(self, hue: [f32; 2]) -> LogColour {
        LogColour {
            hue: [self.hue[0] - hue[0], self.hue[1] - hue[1]],
            ..self
        }
    }

    /// Whether it has no hue to speak of. The paper's own must have been taken off.
    fn is_grey(self) -> bool {
        self.hue_distance([0.0; 2]) < GREY_TOLERANCE
    }
}

/// The illumination of a rectified frame. `is_outside` tells the cells that should be bare paper.
pub fn estimate(
    image: &RgbImage,
    pixels_per_mm: usize,
    is_outside: impl Fn(usize, usize) -> bool,
) -> Illumination {
    // A morphological closing takes out all that is darker than its surroundings and under 5 mm
    // wide, and leaves a shadow's edge.
    let [red, green, blue] = [0, 1, 2]
        .map(|channel| Plane::downsampled(image, pixels_per_mm, |pixel| pixel[channel]))
        .map(|plane| plane.morphology(2, f32::max).morphology(2, f32::min));
    let width = red.width;
    let height = red.height;
    let colour = |cell: usize| {
        let [red, green, blue] =
            [&red, &green, &blue].map(|plane| (plane.values[cell] + LOG_OFFSET).ln());
        LogColour {
            level: (red + green + blue) / 3.0,
            hue: [red - green, blue - green],
        }
    };
    let colours: Vec<LogColour> = (0..width * height).map(colour).collect();
    let outside: Vec<usize> = (0..colours.len())
        .filter(|cell| is_outside(cell % width, cell / width))
        .collect();
    let paper_hue = fit_paper_hue(&colours, &outside, width);
    let balanced: Vec<LogColour> = (0..colours.len())
        .map(|cell| colours[cell].without_hue(paper_hue(cell, colours[cell].level)))
        .collect();
    let is_grey = |cell: usize| balanced[cell].is_grey();
    let detector = EdgeDetector {
        colours: &balanced,
        width,
        height,
    };
    let edges = detector.drawn_edges(&outside);
    let typical = quantile(
        outside.iter().map(|&cell| colours[cell].level).collect(),
        0.8,
    );
    let known: Vec<usize> = outside
        .into_iter()
        .filter(|&cell| is_grey(cell) && colours[cell].level > typical - MAX_SHADOW_DEPTH)
        .collect();
    let integrated = Plane {
        width,
        height,
        values: integrate(&colours, &edges, &known, typical),
    };

    // Where a cell is all but as light as the paper near it, it is paper, and shows the light
    // better than any estimate.
    let eroded = integrated.morphology(1, f32::min);
    let level = |cell: usize| {
        let own = colours[cell].level;
        let floor = eroded.values[cell];
        if is_grey(cell) && own > floor - PAPER_TOLERANCE {
            own.max(floor)
        } else {
            integrated.values[cell]
        }
    };
    [0, 1, 2].map(|channel| {
        Plane::from_fn(width, height, |x, y| {
            let level = level(y * width + x);
            let [red, blue] = paper_hue(y * width + x, level);
            ((level - (red + blue) / 3.0 + [red, 0.0, blue][channel]).exp() - LOG_OFFSET).max(1.0)
        })
    })
}

/// The colours before and after a cell, along one axis.
type Step = (LogColour, LogColour);

fn step_height((from, to): Step) -> f32 {
    (from.level - to.level).abs()
}

/// Whether the hue changes by more than noise would explain. It is noisier in the dark, and across
/// a step in brightness.
fn changes_hue((from, to): Step) -> bool {
    let noise = 0.025 + 2.5 * (-from.level.max(to.level)).exp() + 0.25 * step_height((from, to));
    from.hue_distance(to.hue) > noise
}

/// Tells the edges of the drawing from changes in the light.
struct EdgeDetector<'a> {
    /// Without the paper's own hue.
    colours: &'a [LogColour],
    width: usize,
    height: usize,
}

impl EdgeDetector<'_> {
    /// A mask that is 1 where the drawing changes, and 0 elsewhere. `outside` lists the cells
    /// around the frame.
    fn drawn_edges(&self, outside: &[usize]) -> Plane {
        let edges = self.mask(|cell| self.is_edge(cell)).morphology(1, f32::max);

        // A hard shadow's edge is as sharp as a drawn one, but comes in from the bare paper and
        // keeps its strength.
        let is_bare = |&cell: &usize| {
            self.near_steps(cell)
                .iter()
                .all(|(from, to)| from.is_grey() && to.is_grey())
        };
        let bare: Vec<usize> = outside.iter().copied().filter(is_bare).collect();
        let gradients = bare.iter().map(|&cell| self.gradient(cell));
        let shadow_gradient = quantile(gradients.collect(), 0.996);
        // Weaker than this, there is no hard shadow. Stronger, it cannot be told from ink.
        if !(0.12..1.2).contains(&shadow_gradient) {
            return edges;
        }
        let levels: Vec<f32> = bare.iter().map(|&cell| self.colours[cell].level).collect();
        let shadow_depth = quantile(levels.clone(), 0.97) - quantile(levels, 0.03);

        // Along the shadow's edge, only what no shadow could cause counts as drawn.
        let is_coloured =
            |(from, to): Step| from.hue_distance(to.hue) > GREY_TOLERANCE + 0.2 * shadow_gradient;
        let is_strong = |cell: usize| {
            self.near_steps(cell).into_iter().any(is_coloured)
                || self.gradient(cell) > 1.5 * shadow_gradient
        };
        let strong_edges = self.mask(is_strong).morphology(1, f32::max);
        let is_shadow_edge = |cell: usize| {
            self.gradient(cell) > 0.5 * shadow_gradient
                && magnitude(self.far_steps(cell)) > 0.5 * shadow_depth
                && strong_edges.values[cell] == 0.0
        };
        let shadow = self
            .grow_region(bare, is_shadow_edge)
            .morphology(2, f32::max);
        Plane::from_fn(self.width, self.height, |x, y| {
            let cell = y * self.width + x;
            if shadow.values[cell] > 0.0 {
                strong_edges.values[cell]
            } else {
                edges.values[cell]
            }
        })
    }

    /// Whether the hue changes at a cell, or the brightness steps from or to a grey.
    fn is_edge(&self, cell: usize) -> bool {
        let mut axes = self.near_steps(cell).into_iter().zip(self.far_steps(cell));
        axes.any(|((from, to), (before, after))| {
            // A step stands out from the slope on both sides of it.
            let rise = to.level - from.level;
            let slope_before = from.level - before.level;
            let slope_after = after.level - to.level;
            let excess =
                (rise - slope_before.max(slope_after)).max(slope_before.min(slope_after) - rise);
            let is_sharp =
                excess > 0.035 && excess > 0.6 * slope_before.abs().min(slope_after.abs());
            changes_hue((from, to)) || (is_sharp && (from.is_grey() || to.is_grey()))
        })
    }

    /// Region growing: a mask of the cells that `belong`, and are linked to a seed by others that
    /// do. It jumps gaps, since a shadow's edge goes on beyond a line that crosses it.
    fn grow_region(&self, mut seeds: Vec<usize>, belongs: impl Fn(usize) -> bool) -> Plane {
        const MAX_GAP: isize = 7;
        let mut values = vec![0.0; self.colours.len()];
        while let Some(cell) = seeds.pop() {
            if values[cell] == 0.0 && belongs(cell) {
                values[cell] = 1.0;
                for down in -MAX_GAP..=MAX_GAP {
                    seeds
                        .extend((-MAX_GAP..=MAX_GAP).map(|across| self.offset(cell, across, down)));
                }
            }
        }
        Plane {
            width: self.width,
            height: self.height,
            values,
        }
    }

    fn mask(&self, is_set: impl Fn(usize) -> bool + Sync) -> Plane {
        Plane::from_fn(self.width, self.height, |x, y| {
            f32::from(is_set(y * self.width + x))
        })
    }

    /// The cell at an offset from another, clamped to the grid.
    fn offset(&self, cell: usize, across: isize, down: isize) -> usize {
        let x = (cell % self.width).saturating_add_signed(across);
        let y = (cell / self.width).saturating_add_signed(down);
        y.min(self.height - 1) * self.width + x.min(self.width - 1)
    }

    /// The steps across and down, from so many cells before a cell to so many after it.
    fn steps(&self, cell: usize, before: isize, after: isize) -> [Step; 2] {
        let at = |across, down| self.colours[self.offset(cell, across, down)];
        [
            (at(-before, 0), at(after, 0)),
            (at(0, -before), at(0, after)),
        ]
    }

    /// Over three cells, which is about the width of a blurred edge.
    fn near_steps(&self, cell: usize) -> [Step; 2] {
        self.steps(cell, 1, 2)
    }

    /// Over nine cells, which shows the slope on each side of an edge.
    fn far_steps(&self, cell: usize) -> [Step; 2] {
        self.steps(cell, 4, 5)
    }

    fn gradient(&self, cell: usize) -> f32 {
        magnitude(self.near_steps(cell))
    }
}

/// The length of the change in brightness over a step across and a step down.
fn magnitude(steps: [Step; 2]) -> f32 {
    steps.map(step_height).into_iter().fold(0.0, f32::hypot)
}

/// The paper's hue as a linear function of place and brightness, since a shadow is lit by other
/// light than the lamp's. The fit is robust, by iteratively reweighted least squares.
fn fit_paper_hue(
    colours: &[LogColour],
    outside: &[usize],
    width: usize,
) -> impl Fn(usize, f32) -> [f32; 2] + Sync + use<> {
    let median = |part: &dyn Fn(&LogColour) -> f32| {
        quantile(
            outside.iter().map(|&cell| part(&colours[cell])).collect(),
            0.5,
        )
    };
    let typical = median(&|colour| colour.level);
    let height = colours.len() / width;
    let terms = move |cell: usize, level: f32| {
        let x = (cell % width) as f64 / width as f64;
        let y = (cell / width) as f64 / height as f64;
        [1.0, x - 0.5, y - 0.5, f64::from(level - typical)]
    };
    let hue = move |fits: [[f64; 4]; 2], cell: usize, level: f32| {
        fits.map(|fit| dot(&fit, terms(cell, level)) as f32)
    };
    let mut fits =
        [0, 1].map(|part| [f64::from(median(&|colour| colour.hue[part])), 0.0, 0.0, 0.0]);
    // Each round trusts less what lies far from the last, such as crayon that ran over the border.
    for scale in [0.12, 0.06, 0.03, 0.03] {
        let fit = |part: usize| {
            let rows = outside.iter().map(|&cell| {
                let own = colours[cell];
                let residual = own.hue_distance(hue(fits, cell, own.level)) / scale;
                (
                    terms(cell, own.level),
                    f64::from(own.hue[part]),
                    f64::from(1.0 / (1.0 + residual.powi(4))),
                )
            });
            least_squares(rows, [1e-6, 0.5, 0.5, 0.5]).unwrap_or(fits[part])
        };
        fits = [0, 1].map(fit);
    }
    move |cell, level| hue(fits, cell, level)
}

/// The levels that best agree with the `known` cells, and change as the colours do except at
/// `edges`. `start` is the first guess.
fn integrate(colours: &[LogColour], edges: &Plane, known: &[usize], start: f32) -> Vec<f32> {
    let width = edges.width;
    let mut system = PoissonSystem::new(colours.len(), start);
    for &cell in known {
        let weight = if edges.values[cell] > 0.0 {
            EDGE_WEIGHT
        } else {
            1.0
        };
        system.fix_value(cell, colours[cell].level, weight);
    }
    // Each cell is tied to the one on its right, and to the one below.
    for stride in [1, width] {
        system.fix_differences(stride, |cell| {
            let next = cell + stride;
            if stride == 1 && next.is_multiple_of(width) {
                // The end of a row has no neighbour on its right.
                (0.0, 0.0)
            } else if edges.values[cell] + edges.values[next] == 0.0 {
                (colours[next].level - colours[cell].level, 1.0)
            } else {
                (slope_across_edge(colours, cell, stride), EDGE_WEIGHT)
            }
        });
    }
    system.solve()
}

/// The light's slope under a drawn edge, by the minmod rule: the gentlest of the slopes before, at
/// and after it, or 0 if their signs differ.
fn slope_across_edge(colours: &[LogColour], cell: usize, stride: usize) -> f32 {
    let at = |steps: isize| colours.get(cell.wrapping_add_signed(steps * stride as isize));
    let slopes = [-4, -1, 3].map(|from| match (at(from), at(from + 2)) {
        (Some(from), Some(to)) => (to.level - from.level) / 2.0,
        _ => 0.0,
    });
    let min = slopes.into_iter().fold(f32::MAX, f32::min);
    let max = slopes.into_iter().fold(f32::MIN, f32::max);
    0.0_f32.clamp(min, max)
}
