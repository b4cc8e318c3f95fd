//! A grid of numbers: a photo's brightness, or something measured from it.

use image::RgbImage;
use rayon::prelude::*;

use crate::sheet::Point;

#[derive(Clone)]
pub struct Plane {
    pub width: usize,
    pub height: usize,
    pub values: Vec<f32>,
}

impl Plane {
    pub fn from_fn(width: usize, height: usize, value: impl Fn(usize, usize) -> f32 + Sync) -> Plane {
        let mut values = vec![0.0; width * height];
        values.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            row.iter_mut().enumerate().for_each(|(x, own)| *own = value(x, y));
        });
        Plane { width, height, values }
    }

    /// The mean of `value` over each square of `side` pixels.
    pub fn averaged(image: &RgbImage, side: usize, value: impl Fn(&[u8; 3]) -> u8 + Sync) -> Plane {
        let (width, height, pixels) = (image.width() as usize, image.height() as usize, image.as_chunks::<3>().0);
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

    /// Past an edge, the edge's own value.
    #[inline]
    pub fn at(&self, x: isize, y: isize) -> f32 {
        let (x, y) = (x.max(0) as usize, y.max(0) as usize);
        self.values[y.min(self.height - 1) * self.width + x.min(self.width - 1)]
    }

    /// Blends the four nearest values. The first one's square reaches from 0 to 1.
    #[inline]
    pub fn sample(&self, [x, y]: Point) -> f32 {
        let ((x, right), (y, down)) = (split(x), split(y));
        let row = |y| self.at(x, y) * (1.0 - right) + self.at(x + 1, y) * right;
        row(y) * (1.0 - down) + row(y + 1) * down
    }

    /// Each value becomes the one that `pick` prefers of all within `radius`.
    pub fn extreme(&self, radius: isize, pick: fn(f32, f32) -> f32) -> Plane {
        let along = |plane: &Plane, across: isize, down: isize| {
            Plane::from_fn(plane.width, plane.height, |x, y| {
                let near =
                    (-radius..=radius).map(|step| plane.at(x as isize + step * across, y as isize + step * down));
                near.reduce(pick).unwrap_or_default()
            })
        };
        along(&along(self, 1, 0), 0, 1)
    }
}

/// The pixel whose centre lies before a coordinate, and how far past that centre it is.
#[inline]
pub fn split(coordinate: f64) -> (isize, f32) {
    let from_centre = (coordinate - 0.5).clamp(0.0, 1e9);
    (from_centre as isize, (from_centre - from_centre as isize as f64) as f32)
}

/// The value that this share of them lie below.
pub fn quantile(mut values: Vec<f32>, share: f32) -> f32 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f32 * share) as usize, f32::total_cmp).1
}
