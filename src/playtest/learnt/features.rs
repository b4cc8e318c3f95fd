//! Sparse features: facts about a position or a choice, each a row of the network and a weight.
//!
//! Rows are found by feature hashing (Weinberger et al., "Feature Hashing for Large Scale Multitask
//! Learning", 2009), so any game can be encoded without a list of its features.

/// The size of each embedding table. The positions' table comes first, then the choices'.
pub const ROWS_PER_TABLE: usize = 1 << 15;
/// A number's scale is cut into at most this many bins.
const BINS: f32 = 10.0;
/// Up to this scale, each whole number also has a feature of its own, with `EXACT_WEIGHT`.
const MAX_EXACT_SCALE: f32 = 64.0;
const EXACT_WEIGHT: f32 = 0.5;
/// Keeps the keys of exact numbers apart from those of bins.
const EXACT_TAG: usize = 1000;
/// For a number that the warm-up games never showed.
const DEFAULT_SCALE: f32 = 10.0;
/// The most that a number's feature weighs.
const MAX_SHARE: f32 = 4.0;

/// A row of the network, and its weight.
pub type Feature = (u32, f32);

/// The hash of a feature's name, built up part by part. Names that are literals are hashed at
/// compile time, with `const { Key::of(..) }`.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    serde::Serialize,
    serde::Deserialize,
)]
pub struct Key(pub u64);

impl Key {
    pub const fn of(text: &str) -> Key {
        let bytes = text.as_bytes();
        let mut key = Key(1);
        let mut index = 0;
        while index < bytes.len() {
            key = key.at(bytes[index] as usize);
            index += 1;
        }
        key
    }

    /// Extends the name with a number.
    #[inline]
    pub const fn at(self, number: usize) -> Key {
        self.and(Key(number as u64))
    }

    /// Extends the name with another. The order matters.
    #[inline]
    pub const fn and(self, other: Key) -> Key {
        Key((self.0.rotate_left(26) ^ other.0)
            .wrapping_add(1)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    /// Extends the name with a number of any kind.
    #[inline]
    pub fn with_number(self, number: f64) -> Key {
        let bits = number.to_bits();
        self.and(Key(bits ^ bits >> 32))
    }

    /// Its row in the table that starts at `first_row`.
    #[inline]
    pub fn row(self, first_row: usize) -> usize {
        first_row
            + ((self.0 ^ self.0 >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as usize
                % ROWS_PER_TABLE
    }
}

/// Groups of features, one after another: for each decision, its position's and then each of its
/// choices'.
#[derive(Clone, Default)]
pub struct Features {
    pub all: Vec<Feature>,
    ends: Vec<usize>,
}

impl Features {
    pub fn clear(&mut self) {
        self.all.clear();
        self.ends.clear();
    }

    pub fn groups(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn group(&self, group: usize) -> &[Feature] {
        let start = group.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.all[start..self.ends[group]]
    }

    /// The cost of making all groups and of a forward pass over them, as `Tally::work` counts.
    pub fn work(&self) -> u64 {
        self.all.len() as u64
    }

    /// Adds a group. With no `scales`, as in the warm-up, each number is one feature with its raw
    /// value as the weight.
    pub fn add_group(
        &mut self,
        first_row: usize,
        scales: &[f32],
        fill: impl FnOnce(&mut GroupWriter),
    ) {
        fill(&mut GroupWriter {
            features: &mut self.all,
            first_row,
            scales,
        });
        self.ends.push(self.all.len());
    }
}

/// Appends the features of one position or one choice.
pub struct GroupWriter<'a> {
    features: &'a mut Vec<Feature>,
    first_row: usize,
    /// For each row, the largest number that it was given in the warm-up games.
    scales: &'a [f32],
}

impl GroupWriter<'_> {
    /// A binary feature.
    #[inline]
    pub fn flag(&mut self, key: Key) {
        self.weighted(key, 1.0);
    }

    #[inline]
    pub fn weighted(&mut self, key: Key, weight: f32) {
        self.features.push((key.row(self.first_row) as u32, weight));
    }

    /// Encodes a number linearly. Returns its share of its scale and that scale, except in the
    /// warm-up.
    #[inline]
    pub fn amount(&mut self, key: Key, number: f32) -> Option<(f32, f32)> {
        let number = if number.is_nan() {
            0.0
        } else {
            number.clamp(-1e30, 1e30)
        };
        let Some(scale) = self.scales.get(key.row(self.first_row)) else {
            self.weighted(key, number);
            return None;
        };
        let scale = if *scale > 0.0 { *scale } else { DEFAULT_SCALE };
        // Good play may reach many times what random play did, so what lies beyond is squeezed.
        let share = match number / scale {
            share if share.abs() <= 1.0 => share,
            share => (2.0 * share.abs().sqrt() - 1.0)
                .min(MAX_SHARE)
                .copysign(share),
        };
        if share != 0.0 {
            self.weighted(key, share);
        }
        Some((share, scale))
    }

    /// Encodes a number linearly, and also two-hot between the nearest bins, so that the network
    /// can learn thresholds.
    #[inline]
    pub fn number(&mut self, key: Key, number: f32) {
        let Some((share, scale)) = self.amount(key, number) else {
            return;
        };
        // In a small game, the very number may be what matters.
        if (BINS + 1.0..=MAX_EXACT_SCALE).contains(&scale) && number == (number as i32) as f32 {
            self.weighted(key.at(EXACT_TAG).at(number as i32 as usize), EXACT_WEIGHT);
        }
        let bins = if scale >= 1.0 { scale.min(BINS) } else { BINS };
        // The offset keeps it positive, so that the cast rounds down.
        let position = share * bins + (MAX_SHARE + 1.0) * BINS;
        let bin = position as usize;
        let fraction = position - bin as f32;
        if fraction < 0.99 {
            self.weighted(key.at(bin), 1.0 - fraction);
        }
        if fraction > 0.01 {
            self.weighted(key.at(bin + 1), fraction);
        }
    }
}
