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
        (self.hue[0] - hue[0]).abs().max((self.hue[1] - hue[1]).abs())
    }
}

/// `is_outside` tells the cells that should be bare paper.
pub fn measure(image: &RgbImage, pixels_per_mm: usize, is_outside: impl Fn(usize, usize) -> bool) -> Light {
    // Closing takes out all that is darker than its surroundings and under 5 mm wide, and leaves a shadow's edge.
    let [red, green, blue] = [0, 1, 2]
        .map(|channel| Plane::averaged(image, pixels_per_mm, |pixel| pixel[channel]))
        .map(|plane| plane.extreme(2, f32::max).extreme(2, f32::min));
    let (width, height) = (red.width, red.height);
    let tone = |cell: usize| {
        let [red, green, blue] = [&red, &green, &blue].map(|plane| (plane.values[cell] + FLOOR).ln());
        Tone { level: (red + green + blue) / 3.0, hue: [red - green, blue - green] }
    };
    let tones: Vec<Tone> = (0..width * height).map(tone).collect();
    let outside: Vec<usize> = (0..tones.len()).filter(|cell| is_outside(cell % width, cell / width)).collect();
    let paper_hue = hue_of_paper(&tones, &outside, width);
    let is_grey = |cell: usize| tones[cell].hue_from(paper_hue(cell, tones[cell].level)) < 0.07;

    let edges = Plane::from_fn(width, height, |x, y| {
        let is_edge = |(across, down): (isize, isize)| {
            let cell = |step: isize| {
                let at = |start: usize, by: isize, most: usize| start.saturating_add_signed(step * by).min(most - 1);
                at(y, down, height) * width + at(x, across, width)
            };
            let [near, far] = [[-1, 2], [-4, 5]].map(|ends| ends.map(|step| tones[cell(step)]));
            let [step, wide_step] = [near, far].map(|[from, to]| (from.level - to.level).abs());
            let is_sharp = step > 0.035 && step > 0.62 * wide_step;
            near[0].hue_from(near[1].hue) > 0.03 + 0.2 * step || is_sharp && (is_grey(cell(-1)) || is_grey(cell(2)))
        };
        f32::from(is_edge((1, 0)) || is_edge((0, 1)))
    })
    .extreme(1, f32::max);
    let usual = quantile(outside.iter().map(|&cell| tones[cell].level).collect(), 0.8);
    let known: Vec<usize> =
        outside.into_iter().filter(|&cell| is_grey(cell) && tones[cell].level > usual - 1.3).collect();
    let followed = Plane { width, height, values: follow(&tones, &edges, &known, usual) };

    // A hard shadow's edge looks like a drawn one, but has other light on each side. There the grey itself is the light.
    let (least, most) = (followed.extreme(4, f32::min), followed.extreme(4, f32::max));
    let level = |cell: usize| match tones[cell].level {
        own if is_grey(cell) && own > least.values[cell] - 0.05 => {
            own.clamp(least.values[cell], most.values[cell].max(own))
        }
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

/// The paper's hue by place and brightness, since a shadow is lit by other light than the lamp's.
fn hue_of_paper(tones: &[Tone], outside: &[usize], width: usize) -> impl Fn(usize, f32) -> [f32; 2] + Sync + use<> {
    let middle = |part: &dyn Fn(&Tone) -> f32| quantile(outside.iter().map(|&cell| part(&tones[cell])).collect(), 0.5);
    let (usual, height) = (middle(&|tone| tone.level), tones.len() / width);
    let terms = move |cell: usize, level: f32| {
        let (x, y) = ((cell % width) as f64 / width as f64, (cell / width) as f64 / height as f64);
        [1.0, x - 0.5, y - 0.5, f64::from(level - usual)]
    };
    let hue = move |fits: [[f64; 4]; 2], cell: usize, level: f32| {
        fits.map(|fit| fit.iter().zip(terms(cell, level)).map(|(part, term)| part * term).sum::<f64>() as f32)
    };
    let mut fits = [0, 1].map(|part| [f64::from(middle(&|tone| tone.hue[part])), 0.0, 0.0, 0.0]);
    // Each round trusts less what lies far from the last, such as crayon that ran over the border.
    for trusted in [0.12, 0.06, 0.03, 0.03] {
        let fit = |part: usize| {
            let rows = outside.iter().map(|&cell| {
                let own = tones[cell];
                let miss = own.hue_from(hue(fits, cell, own.level)) / trusted;
                (terms(cell, own.level), f64::from(own.hue[part]), f64::from(1.0 / (1.0 + miss.powi(4))))
            });
            least_squares(rows, [1e-6, 0.5, 0.5, 0.5]).unwrap_or(fits[part])
        };
        fits = [0, 1].map(fit);
    }
    move |cell, level| hue(fits, cell, level)
}

/// The levels that best agree with the `known` cells, change as the tones do, and do not change across `edges`.
/// It solves those least squares by conjugate gradients.
fn follow(tones: &[Tone], edges: &Plane, known: &[usize], start: f32) -> Vec<f32> {
    let (width, count) = (edges.width, tones.len());
    let (mut diagonal, mut residual) = (vec![1e-6_f32; count], vec![0.0_f32; count]);
    for &cell in known {
        let weight = if edges.values[cell] > 0.0 { LOOSE } else { 1.0 };
        diagonal[cell] += weight;
        residual[cell] += weight * (tones[cell].level - start);
    }
    // The ties of each cell to the one on its right, and to the one below.
    let ties = [1, width].map(|step| {
        let tie = |cell: usize| {
            let next = cell + step;
            let (weight, change) = match edges.values[cell] + edges.values[next] {
                _ if step == 1 && next.is_multiple_of(width) => (0.0, 0.0),
                0.0 => (1.0, tones[next].level - tones[cell].level),
                _ => (LOOSE, 0.0),
            };
            (diagonal[cell], diagonal[next]) = (diagonal[cell] + weight, diagonal[next] + weight);
            (residual[cell], residual[next]) = (residual[cell] - weight * change, residual[next] + weight * change);
            weight
        };
        (step, (0..count - step).map(tie).collect::<Vec<f32>>())
    });
    let (mut levels, mut direction, mut product) = (vec![start; count], vec![0.0_f32; count], vec![0.0_f32; count]);
    let mut last_size = f32::INFINITY;
    for _ in 0..600 {
        let size: f32 = (0..count).map(|cell| residual[cell] * residual[cell] / diagonal[cell]).sum();
        if size < 1e-7 {
            break;
        }
        for cell in 0..count {
            direction[cell] = residual[cell] / diagonal[cell] + size / last_size * direction[cell];
            product[cell] = diagonal[cell] * direction[cell];
        }
        for (step, weights) in &ties {
            for (from, to) in [(0, *step), (*step, 0)] {
                let pulled = product[from..].iter_mut().zip(&direction[to..]).zip(weights);
                pulled.for_each(|((sum, other), weight)| *sum -= weight * other);
            }
        }
        let stride = size / direction.iter().zip(&product).map(|(a, b)| a * b).sum::<f32>();
        for cell in 0..count {
            levels[cell] += stride * direction[cell];
            residual[cell] -= stride * product[cell];
        }
        last_size = size;
    }
    levels
}
