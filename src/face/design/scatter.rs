//! Strews the items of a spotting card over a disc, at different sizes and angles.
//!
//! Each item is a capsule: a disc for a picture, and a row of discs for a word. They start small,
//! and grow while they push each other apart, as in the packing of Lubachevsky and Stillinger
//! (1990). They never turn, or long words would all lie side by side. Only sums,
//! products and square roots are used, so every machine gets the same cards.

use std::cmp::Ordering;

use xxhash_rust::xxh3::xxh3_64_with_seed;

const ATTEMPTS: u64 = 6;
const GROWTH_STEPS: usize = 60;
const PUSHES_PER_STEP: usize = 12;
const MAX_DISCS: f64 = 12.0;
/// The clear room between two items, in the disc's radii.
const GAP: f64 = 0.035;

type Vector = [f64; 2];

/// An item's place in a disc of radius 1 about the origin.
#[derive(Clone, Copy, Debug)]
pub struct Capsule {
    pub centre: Vector,
    /// A unit vector along the item.
    pub direction: Vector,
    pub radius: f64,
    /// Its length over its width, which is 1 for a disc.
    pub aspect: f64,
}

fn length([x, y]: Vector) -> f64 {
    (x * x + y * y).sqrt()
}

fn by_length(a: &Vector, b: &Vector) -> Ordering {
    (a[0] * a[0] + a[1] * a[1]).total_cmp(&(b[0] * b[0] + b[1] * b[1]))
}

fn moved(from: Vector, by: Vector, scale: f64) -> Vector {
    [from[0] + by[0] * scale, from[1] + by[1] * scale]
}

fn unit(vector: Vector) -> Vector {
    match length(vector) {
        0.0 => [1.0, 0.0],
        length => vector.map(|part| part / length),
    }
}

impl Capsule {
    /// The centres of discs that cover it.
    fn discs(&self) -> impl Iterator<Item = Vector> {
        let reach = (self.aspect - 1.0) * self.radius;
        let gaps = (self.aspect - 1.0).ceil().min(MAX_DISCS);
        (0..=gaps as usize).map(move |index| {
            let along = reach * (2.0 * index as f64 / gaps.max(1.0) - 1.0);
            moved(self.centre, self.direction, along)
        })
    }
}

/// Places one item for each of `shapes`, which are relative radii and aspects.
pub fn scatter(shapes: &[(f64, f64)], seed: usize) -> Vec<Capsule> {
    let attempts = (0..ATTEMPTS).map(|attempt| pack(shapes, seed as u64 * ATTEMPTS + attempt));
    let size = |packed: &Vec<Capsule>| packed.first().map_or(0.0, |first| first.radius);
    let largest = attempts.max_by(|a, b| size(a).total_cmp(&size(b)));
    largest.unwrap_or_default()
}

fn pack(shapes: &[(f64, f64)], seed: u64) -> Vec<Capsule> {
    const START_SCALE: f64 = 0.02;
    let mut count = 0u64;
    let mut random = || {
        count += 1;
        (xxh3_64_with_seed(&count.to_le_bytes(), seed) >> 11) as f64 / (1u64 << 52) as f64 - 1.0
    };
    let mut best = Vec::new();
    for (size, aspect) in shapes {
        best.push(Capsule {
            centre: [random() * 0.5, random() * 0.5],
            direction: unit([random(), random()]),
            radius: size * START_SCALE,
            aspect: *aspect,
        });
    }
    let mut growth = 1.4;
    let mut trial = best.clone();
    for _ in 0..GROWTH_STEPS {
        for (capsule, known) in trial.iter_mut().zip(&best) {
            capsule.radius = known.radius * growth;
        }
        // A trial that fails has still moved the items, so the next starts from elsewhere.
        if (0..PUSHES_PER_STEP).any(|_| push_apart(&mut trial)) {
            best.clone_from(&trial);
        } else {
            growth = 1.0 + ((growth - 1.0) * 0.7).max(0.01);
        }
    }
    best
}

/// One round of pushes. Returns whether all were clear of each other and of the rim already.
fn push_apart(capsules: &mut [Capsule]) -> bool {
    let mut is_clear = true;
    for index in 0..capsules.len() {
        let (earlier, rest) = capsules.split_at_mut(index);
        let own = &mut rest[0];
        for other in earlier {
            let pairs = own
                .discs()
                .flat_map(|point| other.discs().map(move |to| moved(point, to, -1.0)));
            let apart = pairs.min_by(by_length).unwrap_or_default();
            let overlap = own.radius + other.radius + GAP - length(apart);
            if overlap > 0.0 {
                is_clear = false;
                let push = (overlap + GAP / 4.0) * 0.6;
                own.centre = moved(own.centre, unit(apart), push);
                other.centre = moved(other.centre, unit(apart), -push);
            }
        }
        let farthest = own.discs().max_by(by_length).unwrap_or_default();
        let outside = length(farthest) + own.radius - 1.0;
        if outside > 0.0 {
            is_clear = false;
            own.centre = moved(own.centre, unit(farthest), -outside - GAP / 4.0);
        }
    }
    is_clear
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_stay_apart_and_inside_and_fill_much_of_the_disc() {
        for seed in 0..40 {
            let shape = |index: usize| {
                let aspect = if (index + seed).is_multiple_of(3) {
                    1.0 + (seed % 7) as f64
                } else {
                    1.0
                };
                (1.0 + index as f64 / 10.0, aspect)
            };
            let shapes: Vec<_> = (0..3 + seed % 6).map(shape).collect();
            let packed = scatter(&shapes, seed);
            assert!(push_apart(&mut packed.clone()), "seed {seed}");
            let area = |item: &Capsule| item.radius.powi(2) * item.aspect;
            let filled: f64 = packed.iter().map(area).sum();
            // Nothing can grow once a long word reaches from rim to rim.
            let is_spanned = packed.iter().any(|item| item.radius * item.aspect > 0.9);
            assert!(filled > 0.25 || is_spanned, "seed {seed} fills {filled}");
        }
    }
}
