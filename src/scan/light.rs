//! Works out how bare paper would look at each place of a frame, though a drawing hides it.
//!
//! The paper around the frame is known. From there the light is followed inward: a gentle change of brightness is the
//! light's, while a change of hue, or a sharp step between greys, is the drawing's.

use image::RgbImage;

use super::plane::{Plane, quantile};
use super::warp::least_squares;

/// Added before taking a logarithm, so that noise in the dark counts for little.
const FLOOR: f32 = 8.0;
/// How loosely the two sides of an edge in the drawing are tied.
const LOOSE: f32 = 0.02;

/// One value a millimetre, for red, green and blue.
pub type Light = [Plane; 3];

/// A cell's colour in logarithms, where light adds to it.
#[derive(Clone, Copy)]
struct Tone {
    level: f32,
    hue: [f32; 2],
}

impl Tone {
    fn hue_from(self, hue: [f32; 2]) -> f32 {
        (self.hue[0] - hue[0])
            .abs()
            .max((self.hue[1] - hue[1]).abs())
    }

    fn less(self, hue: [f32; 2]) -> Tone {
        Tone {
            hue: [self.hue[0] - hue[0], self.hue[1] - hue[1]],
            ..self
        }
    }

    fn is_grey(self) -> bool {
        self.hue_from([0.0; 2]) < 0.07
    }
}

/// `is_outside` tells the cells that should be bare paper.
pub fn measure(
    image: &RgbImage,
    pixels_per_mm: usize,
    is_outside: impl Fn(usize, usize) -> bool,
) -> Light {
    // Closing takes out all that is darker than its surroundings and under 5 mm wide, and leaves a shadow's edge.
    let [red, green, blue] = [0, 1, 2]
        .map(|channel| Plane::averaged(image, pixels_per_mm, |pixel| pixel[channel]))
        .map(|plane| plane.extreme(2, f32::max).extreme(2, f32::min));
    let width = red.width;
    let height = red.height;
    let tone = |cell: usize| {
        let [red, green, blue] =
            [&red, &green, &blue].map(|plane| (plane.values[cell] + FLOOR).ln());
        Tone {
            level: (red + green + blue) / 3.0,
            hue: [red - green, blue - green],
        }
    };
    let tones: Vec<Tone> = (0..width * height).map(tone).collect();
    let outside: Vec<usize> = (0..tones.len())
        .filter(|cell| is_outside(cell % width, cell / width))
        .collect();
    let paper_hue = hue_of_paper(&tones, &outside, width);
    let stains: Vec<Tone> = (0..tones.len())
        .map(|cell| tones[cell].less(paper_hue(cell, tones[cell].level)))
        .collect();
    let is_grey = |cell: usize| stains[cell].is_grey();
    let edges = drawn_edges(&stains, width, &outside);
    let usual = quantile(outside.iter().map(|&cell| tones[cell].level).collect(), 0.8);
    let known: Vec<usize> = outside
        .into_iter()
        .filter(|&cell| is_grey(cell) && tones[cell].level > usual - 1.3)
        .collect();
    let followed = Plane {
        width,
        height,
        values: follow(&tones, &edges, &known, usual),
    };

    // Where a cell is all but as light as the paper near it, it is paper, and shows the light better than any estimate.
    let least = followed.extreme(1, f32::min);
    let level = |cell: usize| match tones[cell].level {
        own if is_grey(cell) && own > least.values[cell] - 0.04 => own.max(least.values[cell]),
        _ => followed.values[cell],
    };
    [0, 1, 2].map(|channel| {
        Plane::from_fn(width, height, |x, y| {
            let level = level(y * width + x);
            let [red, blue] = paper_hue(y * width + x, level);
            ((level - (red + blue) / 3.0 + [red, 0.0, blue][channel]).exp() - FLOOR).max(1.0)
        })
    })
}

/// 1 at each cell where the drawing changes, and 0 elsewhere. `stains` are the tones without the paper's own hue.
fn drawn_edges(stains: &[Tone], width: usize, outside: &[usize]) -> Plane {
    let height = stains.len() / width;
    let beside = |cell: usize, across: isize, down: isize| {
        let x = (cell % width).saturating_add_signed(across).min(width - 1);
        (cell / width).saturating_add_signed(down).min(height - 1) * width + x
    };
    // The tones before and after a cell, across and down.
    let ends = |cell: usize, before: isize, after: isize| {
        [
            [beside(cell, -before, 0), beside(cell, after, 0)],
            [beside(cell, 0, -before), beside(cell, 0, after)],
        ]
        .map(|[from, to]| (stains[from], stains[to]))
    };
    let step = |(from, to): (Tone, Tone)| (from.level - to.level).abs();
    // Hue is the less sure, the darker it is.
    let is_recoloured = |(from, to): (Tone, Tone)| {
        from.hue_from(to.hue)
            > 0.025 + 2.5 * (-from.level.max(to.level)).exp() + 0.25 * step((from, to))
    };
    let edges = Plane::from_fn(width, height, |x, y| {
        let is_edge = |(near @ (from, to), (before, after)): ((Tone, Tone), (Tone, Tone))| {
            // A step stands out from the slope on both sides of it.
            let own = to.level - from.level;
            let slopes = [from.level - before.level, after.level - to.level];
            let excess = (own - slopes[0].max(slopes[1])).max(slopes[0].min(slopes[1]) - own);
            let is_sharp = excess > 0.035 && excess > 0.6 * slopes[0].abs().min(slopes[1].abs());
            is_recoloured(near) || is_sharp && (from.is_grey() || to.is_grey())
        };
        f32::from(
            ends(y * width + x, 1, 2)
                .into_iter()
                .zip(ends(y * width + x, 4, 5))
                .any(is_edge),
        )
    });

    // A hard shadow's edge is as sharp as a drawn one, but comes in from the bare paper and keeps its strength.
    let strength = |cell: usize| ends(cell, 1, 2).map(step).into_iter().fold(0.0, f32::hypot);
    let is_bare = |&cell: &usize| {
        ends(cell, 1, 2)
            .iter()
            .all(|(from, to)| from.is_grey() && to.is_grey())
    };
    let mut open: Vec<usize> = outside.iter().copied().filter(is_bare).collect();
    let hardest = quantile(open.iter().map(|&cell| strength(cell)).collect(), 0.996);
    let level = |share: f32| quantile(open.iter().map(|&cell| stains[cell].level).collect(), share);
    let depth = level(0.97) - level(0.03);
    let edges = edges.extreme(1, f32::max);
    if !(0.12..1.2).contains(&hardest) {
        return edges;
    }
    let plainly_drawn = Plane::from_fn(width, height, |x, y| {
        let is_recoloured = |(from, to): (Tone, Tone)| from.hue_from(to.hue) > 0.07 + 0.2 * hardest;
        f32::from(
            ends(y * width + x, 1, 2).into_iter().any(is_recoloured)
                || strength(y * width + x) > 1.5 * hardest,
        )
    })
    .extreme(1, f32::max);
    let is_shadow = |cell: usize| {
        let whole_step = ends(cell, 4, 5).map(step).into_iter().fold(0.0, f32::hypot);
        strength(cell) > 0.5 * hardest
            && whole_step > 0.5 * depth
            && plainly_drawn.values[cell] == 0.0
    };
    let mut shadow = Plane {
        width,
        height,
        values: vec![0.0; stains.len()],
    };
    while let Some(cell) = open.pop() {
        if shadow.values[cell] == 0.0 && is_shadow(cell) {
            shadow.values[cell] = 1.0;
            // It goes on beyond a drawn edge that crosses it.
            open.extend((0..15 * 15).map(|near| beside(cell, near % 15 - 7, near / 15 - 7)));
        }
    }
    let shadow = shadow.extreme(2, f32::max);
    Plane::from_fn(width, height, |x, y| {
        let cell = y * width + x;
        if shadow.values[cell] > 0.0 {
            plainly_drawn.values[cell]
        } else {
            edges.values[cell]
        }
    })
}

/// The paper's hue by place and brightness, since a shadow is lit by other light than the lamp's.
fn hue_of_paper(
    tones: &[Tone],
    outside: &[usize],
    width: usize,
) -> impl Fn(usize, f32) -> [f32; 2] + Sync + use<> {
    let middle = |part: &dyn Fn(&Tone) -> f32| {
        quantile(
            outside.iter().map(|&cell| part(&tones[cell])).collect(),
            0.5,
        )
    };
    let usual = middle(&|tone| tone.level);
    let height = tones.len() / width;
    let terms = move |cell: usize, level: f32| {
        let x = (cell % width) as f64 / width as f64;
        let y = (cell / width) as f64 / height as f64;
        [1.0, x - 0.5, y - 0.5, f64::from(level - usual)]
    };
    let hue = move |fits: [[f64; 4]; 2], cell: usize, level: f32| {
        fits.map(|fit| {
            fit.iter()
                .zip(terms(cell, level))
                .map(|(part, term)| part * term)
                .sum::<f64>() as f32
        })
    };
    let mut fits = [0, 1].map(|part| [f64::from(middle(&|tone| tone.hue[part])), 0.0, 0.0, 0.0]);
    // Each round trusts less what lies far from the last, such as crayon that ran over the border.
    for trusted in [0.12, 0.06, 0.03, 0.03] {
        let fit = |part: usize| {
            let rows = outside.iter().map(|&cell| {
                let own = tones[cell];
                let miss = own.hue_from(hue(fits, cell, own.level)) / trusted;
                (
                    terms(cell, own.level),
                    f64::from(own.hue[part]),
                    f64::from(1.0 / (1.0 + miss.powi(4))),
                )
            });
            least_squares(rows, [1e-6, 0.5, 0.5, 0.5]).unwrap_or(fits[part])
        };
        fits = [0, 1].map(fit);
    }
    move |cell, level| hue(fits, cell, level)
}

/// The levels that best agree with the `known` cells, and change as the tones do but for `edges`.
/// It solves those least squares by conjugate gradients.
fn follow(tones: &[Tone], edges: &Plane, known: &[usize], start: f32) -> Vec<f32> {
    let width = edges.width;
    let count = tones.len();
    let mut diagonal = vec![1e-6_f32; count];
    let mut residual = vec![0.0_f32; count];
    for &cell in known {
        let weight = if edges.values[cell] > 0.0 { LOOSE } else { 1.0 };
        diagonal[cell] += weight;
        residual[cell] += weight * (tones[cell].level - start);
    }
    // Across an edge, the light changes as it does on both sides of it.
    let slope_around = |cell: usize, step: usize| {
        let level = |by: isize| {
            tones
                .get(cell.wrapping_add_signed(by * step as isize))
                .map(|tone| tone.level)
        };
        let slope = |from: isize| {
            level(from)
                .zip(level(from + 2))
                .map_or(0.0, |(from, to)| (to - from) / 2.0)
        };
        let slopes = [slope(-4), slope(-1), slope(3)];
        0.0_f32.clamp(
            slopes.into_iter().fold(f32::MAX, f32::min),
            slopes.into_iter().fold(f32::MIN, f32::max),
        )
    };
    // The ties of each cell to the one on its right, and to the one below.
    let ties = [1, width].map(|step| {
        let tie = |cell: usize| {
            let next = cell + step;
            let (weight, change) = match edges.values[cell] + edges.values[next] {
                _ if step == 1 && next.is_multiple_of(width) => (0.0, 0.0),
                0.0 => (1.0, tones[next].level - tones[cell].level),
                _ => (LOOSE, slope_around(cell, step)),
            };
            (diagonal[cell], diagonal[next]) = (diagonal[cell] + weight, diagonal[next] + weight);
            (residual[cell], residual[next]) = (
                residual[cell] - weight * change,
                residual[next] + weight * change,
            );
            weight
        };
        (step, (0..count - step).map(tie).collect::<Vec<f32>>())
    });
    let mut levels = vec![start; count];
    let mut direction = vec![0.0_f32; count];
    let mut product = vec![0.0_f32; count];
    let mut last_size = f32::INFINITY;
    for _ in 0..600 {
        let size: f32 = (0..count)
            .map(|cell| residual[cell] * residual[cell] / diagonal[cell])
            .sum();
        if size < 1e-6 {
            break;
        }
        for cell in 0..count {
            direction[cell] = residual[cell] / diagonal[cell] + size / last_size * direction[cell];
            product[cell] = diagonal[cell] * direction[cell];
        }
        for (step, weights) in &ties {
            for (from, to) in [(0, *step), (*step, 0)] {
                let pulled = product[from..]
                    .iter_mut()
                    .zip(&direction[to..])
                    .zip(weights);
                for ((sum, other), weight) in pulled {
                    *sum -= weight * other;
                }
            }
        }
        let stride = size
            / direction
                .iter()
                .zip(&product)
                .map(|(a, b)| a * b)
                .sum::<f32>();
        for cell in 0..count {
            levels[cell] += stride * direction[cell];
            residual[cell] -= stride * product[cell];
        }
        last_size = size;
    }
    levels
}
