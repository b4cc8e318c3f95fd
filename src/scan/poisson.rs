//! Recovers a grid of values from their differences and a few known values, by least squares.
//!
//! The normal equations are a weighted, screened Poisson equation. They are solved by conjugate
//! gradients (Hestenes and Stiefel, 1952), with a Jacobi preconditioner.

const MAX_ITERATIONS: usize = 600;
/// The squared, preconditioned norm of the residual at which the solution is good enough.
const TOLERANCE: f32 = 1e-6;
/// Added to the diagonal, so that the system has a solution even with no known value.
const REGULARISATION: f32 = 1e-6;

/// A sparse, symmetric linear system with one unknown for each cell, built up constraint by
/// constraint.
pub struct PoissonSystem {
    /// The first guess, the same for every cell.
    start: f32,
    diagonal: Vec<f32>,
    /// The off-diagonal bands: a stride, and the weight that ties each cell to the one so far on.
    bands: Vec<(usize, Vec<f32>)>,
    /// The right-hand side, less the matrix times the current guess.
    residual: Vec<f32>,
}

impl PoissonSystem {
    pub fn new(cells: usize, start: f32) -> PoissonSystem {
        PoissonSystem {
            start,
            diagonal: vec![REGULARISATION; cells],
            bands: Vec::new(),
            residual: vec![0.0; cells],
        }
    }

    /// Asks that a cell have a value.
    pub fn fix_value(&mut self, cell: usize, value: f32, weight: f32) {
        self.diagonal[cell] += weight;
        self.residual[cell] += weight * (value - self.start);
    }

    /// Asks for a difference from each cell to the one `stride` further on. `wanted` gives the
    /// difference and its weight.
    pub fn fix_differences(&mut self, stride: usize, wanted: impl Fn(usize) -> (f32, f32)) {
        let count = self.diagonal.len() - stride;
        let mut weights = Vec::with_capacity(count);
        for cell in 0..count {
            let (difference, weight) = wanted(cell);
            self.diagonal[cell] += weight;
            self.diagonal[cell + stride] += weight;
            self.residual[cell] -= weight * difference;
            self.residual[cell + stride] += weight * difference;
            weights.push(weight);
        }
        self.bands.push((stride, weights));
    }

    /// The values that fit the constraints best, or the nearest after `MAX_ITERATIONS`.
    pub fn solve(self) -> Vec<f32> {
        let PoissonSystem {
            start,
            diagonal,
            bands,
            mut residual,
        } = self;
        let count = diagonal.len();
        let mut values = vec![start; count];
        let mut direction = vec![0.0_f32; count];
        // The matrix times `direction`.
        let mut product = vec![0.0_f32; count];
        let mut last_norm = f32::INFINITY;
        for _ in 0..MAX_ITERATIONS {
            let norm: f32 = (0..count)
                .map(|cell| residual[cell] * residual[cell] / diagonal[cell])
                .sum();
            if norm < TOLERANCE {
                break;
            }
            let beta = norm / last_norm;
            for cell in 0..count {
                direction[cell] = residual[cell] / diagonal[cell] + beta * direction[cell];
                product[cell] = diagonal[cell] * direction[cell];
            }
            for (stride, weights) in &bands {
                subtract_band(&mut product, &direction[*stride..], weights);
                subtract_band(&mut product[*stride..], &direction, weights);
            }
            let curvature: f32 = direction.iter().zip(&product).map(|(a, b)| a * b).sum();
            let alpha = norm / curvature;
            for cell in 0..count {
                values[cell] += alpha * direction[cell];
                residual[cell] -= alpha * product[cell];
            }
            last_norm = norm;
        }
        values
    }
}

/// One off-diagonal band's part of a matrix product. Zipped slices need no bounds checks.
fn subtract_band(product: &mut [f32], vector: &[f32], weights: &[f32]) {
    for ((sum, value), weight) in product.iter_mut().zip(vector).zip(weights) {
        *sum -= weight * value;
    }
}
