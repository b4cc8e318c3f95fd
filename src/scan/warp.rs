//! From a place on the sheet to its place in the photo: a perspective, and the curl that a flat sheet would not have.

use super::layout::distance;
use crate::sheet::{Area, Point, X, Y};

/// A homography, with its last element 1.
#[derive(Clone, Copy)]
pub struct Perspective([f64; 8]);

impl Perspective {
    /// The least-squares fit to four or more pairs of points. With `is_flat`, parallel lines stay parallel.
    pub fn through(pairs: &[(Point, Point)], is_flat: bool) -> Option<Perspective> {
        let far = if is_flat { 0.0 } else { -1.0 };
        let rows = pairs.iter().flat_map(|&([x, y], [u, v])| {
            [
                ([x, y, 1.0, 0.0, 0.0, 0.0, far * u * x, far * u * y], u, 1.0),
                ([0.0, 0.0, 0.0, x, y, 1.0, far * v * x, far * v * y], v, 1.0),
            ]
        });
        least_squares(rows, [1e-9; 8]).map(Perspective)
    }

    pub fn apply(&self, [x, y]: Point) -> Point {
        let [a, b, c, d, e, f, g, h] = self.0;
        let depth = g * x + h * y + 1.0;
        [(a * x + b * y + c) / depth, (d * x + e * y + f) / depth]
    }
}

/// A printed thing that was found in the photo.
#[derive(Clone, Copy)]
pub struct Landmark {
    pub at: Point,
    /// How far from there a flat sheet would need to have it, to look as it does.
    pub shift: Point,
}

pub struct Warp {
    perspective: Perspective,
    /// Each landmark's place, and its weights in the two shifts.
    curl: Vec<(Point, Point)>,
}

/// How alike the shifts of two places are expected to be, in square millimetres: a Matérn kernel.
fn covariance(a: Point, b: Point) -> f64 {
    let usual_shift = 5.0;
    let reach = 55.0;
    let apart = distance(a, b) / reach;
    usual_shift * usual_shift * (1.0 + apart + apart * apart / 3.0) * (-apart).exp()
}

impl Warp {
    pub fn flat(perspective: Perspective) -> Warp {
        Warp {
            perspective,
            curl: Vec::new(),
        }
    }

    /// Bends smoothly through the landmarks, as a Gaussian process. Those that the others contradict are dropped.
    pub fn bend(&mut self, landmarks: &mut Vec<Landmark>) {
        /// How well a landmark is measured, in millimetres.
        const NOISE: f64 = 0.2;
        loop {
            let row = |(own, a): (usize, &Landmark)| {
                let with = |(other, b): (usize, &Landmark)| {
                    covariance(a.at, b.at) + if own == other { NOISE * NOISE } else { 0.0 }
                };
                landmarks.iter().enumerate().map(with).collect()
            };
            let Some(inverse) = inverted(landmarks.iter().enumerate().map(row).collect()) else {
                return;
            };
            let weights = |row: &Vec<f64>| {
                [X, Y].map(|axis| {
                    row.iter()
                        .zip(&*landmarks)
                        .map(|(part, mark)| part * mark.shift[axis])
                        .sum()
                })
            };
            self.curl = landmarks
                .iter()
                .map(|mark| mark.at)
                .zip(inverse.iter().map(weights))
                .collect();
            // How far each lies from where the others would put it, in standard deviations.
            let surprise = |index: usize| {
                distance(self.curl[index].1, [0.0; 2]) / inverse[index][index].sqrt()
            };
            match (0..landmarks.len()).max_by(|&a, &b| surprise(a).total_cmp(&surprise(b))) {
                Some(worst) if surprise(worst) > 4.0 => drop(landmarks.remove(worst)),
                _ => return,
            }
        }
    }

    pub fn shift(&self, point: Point) -> Point {
        self.curl.iter().fold([0.0; 2], |[x, y], (at, weights)| {
            let likeness = covariance(point, *at);
            [x + likeness * weights[X], y + likeness * weights[Y]]
        })
    }

    pub fn apply(&self, point: Point) -> Point {
        let shift = self.shift(point);
        self.perspective
            .apply([point[X] + shift[X], point[Y] + shift[Y]])
    }

    /// The same for every pixel of a picture of `area`, and quickly: it blends between the points of a mesh.
    pub fn over(
        &self,
        area: Area,
        size: [usize; 2],
    ) -> impl Fn(usize, usize) -> Point + Sync + use<> {
        const STEP: usize = 16;
        let [columns, rows] = size.map(|pixels| pixels / STEP + 2);
        let node = |index: usize| {
            let pixel = [index % columns, index / columns].map(|node| (node * STEP) as f64 + 0.5);
            self.apply(
                [X, Y].map(|axis| {
                    area.start[axis] + area.length(axis) * pixel[axis] / size[axis] as f64
                }),
            )
        };
        let mesh: Vec<Point> = (0..columns * rows).map(node).collect();
        move |x, y| {
            let first = y / STEP * columns + x / STEP;
            let right = (x % STEP) as f64 / STEP as f64;
            let down = (y % STEP) as f64 / STEP as f64;
            let blend = |a: Point, b: Point, share: f64| {
                [a[X] + (b[X] - a[X]) * share, a[Y] + (b[Y] - a[Y]) * share]
            };
            let below = blend(mesh[first + columns], mesh[first + columns + 1], right);
            blend(blend(mesh[first], mesh[first + 1], right), below, down)
        }
    }
}

/// Each row is its terms, the value that they should sum to, and its weight. `ridge` draws each unknown towards 0.
pub fn least_squares<const N: usize>(
    rows: impl Iterator<Item = ([f64; N], f64, f64)>,
    ridge: [f64; N],
) -> Option<[f64; N]> {
    let mut matrix = vec![vec![0.0; N]; N];
    let mut sums = [0.0; N];
    for index in 0..N {
        matrix[index][index] = ridge[index];
    }
    for (terms, value, weight) in rows {
        for (index, term) in terms.iter().enumerate() {
            sums[index] += weight * term * value;
            for (sum, other) in matrix[index].iter_mut().zip(terms) {
                *sum += weight * term * other;
            }
        }
    }
    let inverse = inverted(matrix)?;
    Some(std::array::from_fn(|index| {
        inverse[index]
            .iter()
            .zip(sums)
            .map(|(part, sum)| part * sum)
            .sum()
    }))
}

/// Gauss-Jordan elimination in place. The matrix must be positive definite, and so needs no pivoting.
fn inverted(mut matrix: Vec<Vec<f64>>) -> Option<Vec<Vec<f64>>> {
    for index in 0..matrix.len() {
        let mut row = std::mem::take(&mut matrix[index]);
        let pivot = Some(std::mem::replace(&mut row[index], 1.0)).filter(|pivot| *pivot > 0.0)?;
        for value in row.iter_mut() {
            *value /= pivot;
        }
        for other in matrix.iter_mut().filter(|other| !other.is_empty()) {
            let factor = std::mem::take(&mut other[index]);
            for (value, own) in other.iter_mut().zip(&row) {
                *value -= factor * own;
            }
        }
        matrix[index] = row;
    }
    Some(matrix)
}
