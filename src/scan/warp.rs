//! Maps a point on the sheet to its place in the photo.
//!
//! A homography accounts for the camera. Paper is seldom flat, so a smooth displacement field is
//! applied first, fitted to landmarks by Gaussian process regression.

use super::layout::distance;
use crate::sheet::{Area, Point, X, Y};

/// A projective map of the plane: a 3 × 3 matrix by rows, without its last element, which is 1.
#[derive(Clone, Copy)]
pub struct Homography([f64; 8]);

impl Homography {
    /// Fits four or more pairs of points by the inhomogeneous direct linear transformation (Hartley
    /// and Zisserman, "Multiple View Geometry", chapter 4). With `is_affine`, parallel lines stay
    /// parallel.
    pub fn fit(pairs: &[(Point, Point)], is_affine: bool) -> Option<Homography> {
        let projective = if is_affine { 0.0 } else { -1.0 };
        let rows = pairs.iter().flat_map(|&([x, y], [u, v])| {
            let pu = projective * u;
            let pv = projective * v;
            [
                ([x, y, 1.0, 0.0, 0.0, 0.0, pu * x, pu * y], u, 1.0),
                ([0.0, 0.0, 0.0, x, y, 1.0, pv * x, pv * y], v, 1.0),
            ]
        });
        least_squares(rows, [1e-9; 8]).map(Homography)
    }

    pub fn apply(&self, [x, y]: Point) -> Point {
        let [a, b, c, d, e, f, g, h] = self.0;
        let depth = g * x + h * y + 1.0;
        [(a * x + b * y + c) / depth, (d * x + e * y + f) / depth]
    }
}

/// A printed feature that was found in the photo.
#[derive(Clone, Copy)]
pub struct Landmark {
    /// Where it is printed on the sheet.
    pub at: Point,
    /// The displacement on the sheet after which the homography takes it to where it was seen.
    pub shift: Point,
}

/// The map from sheet millimetres to photo pixels.
pub struct Warp {
    homography: Homography,
    /// Each landmark's place, and its regression weights for the shifts in x and y.
    curl: Vec<(Point, Point)>,
}

/// The prior covariance of the shifts at two places, in square millimetres: a Matérn kernel with ν
/// = 5/2.
fn covariance(a: Point, b: Point) -> f64 {
    const STANDARD_DEVIATION: f64 = 5.0;
    const LENGTH_SCALE: f64 = 55.0;
    let r = distance(a, b) / LENGTH_SCALE;
    STANDARD_DEVIATION * STANDARD_DEVIATION * (1.0 + r + r * r / 3.0) * (-r).exp()
}

/// The covariances of the landmarks' measured shifts.
fn kernel_matrix(landmarks: &[Landmark]) -> Vec<Vec<f64>> {
    /// The standard deviation of a measurement, in millimetres.
    const NOISE: f64 = 0.2;
    let mut matrix = Vec::new();
    for (index, a) in landmarks.iter().enumerate() {
        let mut row: Vec<f64> = landmarks.iter().map(|b| covariance(a.at, b.at)).collect();
        row[index] += NOISE * NOISE;
        matrix.push(row);
    }
    matrix
}

impl Warp {
    /// A warp with no curl.
    pub fn flat(homography: Homography) -> Warp {
        Warp {
            homography,
            curl: Vec::new(),
        }
    }

    /// Fits the curl to the landmarks by Gaussian process regression, and drops outliers from them
    /// one at a time, by their leave-one-out residuals (Rasmussen and Williams, "Gaussian Processes
    /// for Machine Learning", 2006, chapters 2 and 5).
    pub fn fit_curl(&mut self, landmarks: &mut Vec<Landmark>) {
        /// In standard deviations.
        const MAX_RESIDUAL: f64 = 4.0;
        while let Some(inverse) = invert(kernel_matrix(landmarks)) {
            self.curl.clear();
            for (landmark, row) in landmarks.iter().zip(&inverse) {
                let weights =
                    [X, Y].map(|axis| dot(row, landmarks.iter().map(|other| other.shift[axis])));
                self.curl.push((landmark.at, weights));
            }
            // How far each lies from where the others would put it, in standard deviations.
            let residual = |index: usize| {
                distance(self.curl[index].1, [0.0; 2]) / inverse[index][index].sqrt()
            };
            let worst = (0..landmarks.len()).max_by(|&a, &b| residual(a).total_cmp(&residual(b)));
            match worst {
                Some(worst) if residual(worst) > MAX_RESIDUAL => {
                    landmarks.remove(worst);
                }
                _ => return,
            }
        }
    }

    /// The curl's displacement at a point: the posterior mean.
    pub fn shift(&self, point: Point) -> Point {
        let mut shift = [0.0; 2];
        for (at, weights) in &self.curl {
            let kernel = covariance(point, *at);
            shift[X] += kernel * weights[X];
            shift[Y] += kernel * weights[Y];
        }
        shift
    }

    /// Where a point of the sheet is in the photo.
    pub fn apply(&self, point: Point) -> Point {
        let shift = self.shift(point);
        self.homography
            .apply([point[X] + shift[X], point[Y] + shift[Y]])
    }

    /// `apply` for each pixel of an image of `area`. For speed, it is exact only on a coarse mesh,
    /// and bilinear in between.
    pub fn pixel_map(
        &self,
        area: Area,
        size: [usize; 2],
    ) -> impl Fn(usize, usize) -> Point + Sync + use<> {
        /// The mesh's spacing in pixels.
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

/// Weighted ridge regression by the normal equations. Each row is its terms, its target value and
/// its weight. `ridge` draws each unknown towards 0.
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
    let inverse = invert(matrix)?;
    Some(std::array::from_fn(|index| dot(&inverse[index], sums)))
}

pub fn dot(a: &[f64], b: impl IntoIterator<Item = f64>) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Inverts a matrix by Gauss-Jordan elimination. `None` unless it is positive definite, in which
/// case it needs no pivoting.
fn invert(mut matrix: Vec<Vec<f64>>) -> Option<Vec<Vec<f64>>> {
    for index in 0..matrix.len() {
        let mut row = std::mem::take(&mut matrix[index]);
        let pivot = std::mem::replace(&mut row[index], 1.0);
        if pivot.is_nan() || pivot <= 0.0 {
            return None;
        }
        for value in &mut row {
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
