//! A single-channel image of floats, with the resampling and filters that scanning needs.

use image::RgbImage;
use rayon::prelude::*;

use crate::sheet::Point;

/// A photo's brightness, or something measured from it.
#[derive(Clone)]
pub struct Plane {
    pub width: usize,
    pub height: usize,
    /// Row by row.
    pub values: Vec<f32>,
}

impl Plane {
    /// Computes each value from its coordinates, with the rows in parallel.
    pub fn from_fn(
        width: usize,
        height: usize,
        value: impl Fn(usize, usize) -> f32 + Sync,
    ) -> Plane {
        let mut values = vec![0.0; width * height];
        values
            .par_chunks_mut(width)
            .enumerate()
            .for_each(|(y, row)| {
                for (x, own) in row.iter_mut().enumerate() {
                    *own = value(x, y);
                }
            });
        Plane {
            width,
            height,
            values,
        }
    }

    /// Box-filter downsampling: the mean of `value` over each square of `side` pixels.
    pub fn downsampled(
        image: &RgbImage,
        side: usize,
        value: impl Fn(&[u8; 3]) -> u8 + Sync,
    ) -> Plane {
        let width = image.width() as usize;
        let height = image.height() as usize;
        let pixels = image.as_chunks::<3>().0;
        Plane::from_fn((width / side).max(1), (height / side).max(1), |x, y| {
            let mut sum = 0;
            for row in y * side..((y + 1) * side).min(height) {
                for pixel in &pixels[row * width..][x * side..((x + 1) * side).min(width)] {
                    sum += u32::from(value(pixel));
                }
            }
            sum as f32 / (side * side) as f32
        })
    }

    /// The value at a pixel, with the coordinates clamped to the edges.
    pub fn at(&self, x: isize, y: isize) -> f32 {
        let x = x.clamp(0, self.width as isize - 1);
        let y = y.clamp(0, self.height as isize - 1);
        self.values[y as usize * self.width + x as usize]
    }

    /// Bilinear interpolation. The first pixel's centre is at (0.5, 0.5).
    pub fn sample(&self, [x, y]: Point) -> f32 {
        let ([left, right], across) = neighbours(x, self.width);
        let ([top, bottom], down) = neighbours(y, self.height);
        let values = self.values.as_slice();
        let top = top * self.width;
        let bottom = bottom * self.width;
        let above = values[top + left] * (1.0 - across) + values[top + right] * across;
        let below = values[bottom + left] * (1.0 - across) + values[bottom + right] * across;
        above * (1.0 - down) + below * down
    }

    /// Row `y` of the plane enlarged by `factor`, bilinearly. It runs on past the right edge.
    pub fn upsampled_row(&self, factor: usize, y: usize) -> Vec<f32> {
        let y = (y as f64 + 0.5) / factor as f64;
        let own: Vec<f32> = (0..self.width + 2)
            .map(|x| self.sample([x as f64 + 0.5, y]))
            .collect();
        let mut row = vec![own[0]; factor / 2];
        for pair in own.windows(2) {
            let first = pair[0];
            let step = (pair[1] - pair[0]) / factor as f32;
            row.extend((0..factor).map(|at| first + step * at as f32));
        }
        row
    }

    /// Grey-scale dilation (with `f32::max`) or erosion (with `f32::min`) by a square that reaches
    /// `radius` each way, as two separable passes.
    pub fn morphology(&self, radius: isize, pick: fn(f32, f32) -> f32) -> Plane {
        let along = |plane: &Plane, across: isize, down: isize| {
            Plane::from_fn(plane.width, plane.height, |x, y| {
                let near = (-radius..=radius)
                    .map(|step| plane.at(x as isize + step * across, y as isize + step * down));
                near.reduce(pick).unwrap_or_default()
            })
        };
        along(&along(self, 1, 0), 0, 1)
    }
}

/// Of `count` pixels, the two whose centres lie on either side of a coordinate, and how far past
/// the first it is.
pub fn neighbours(coordinate: f64, count: usize) -> ([usize; 2], f32) {
    // The conversion takes what is negative to 0.
    let before = (coordinate - 0.5) as usize;
    if coordinate < 0.5 {
        ([0, 0], 0.0)
    } else if before >= count - 1 {
        ([count - 1; 2], 0.0)
    } else {
        (
            [before, before + 1],
            (coordinate - 0.5 - before as f64) as f32,
        )
    }
}

/// The value that this share of them lie below.
pub fn quantile(mut values: Vec<f32>, share: f32) -> f32 {
    let Some(last) = values.len().checked_sub(1) else {
        return 0.0;
    };
    *values
        .select_nth_unstable_by((last as f32 * share) as usize, f32::total_cmp)
        .1
}
