//! Facts about a position or a choice, as rows of the network with a weight each.

/// The rows for facts about positions come first, then as many for facts about choices.
pub const HALF: usize = 1 << 15;
/// A number is also spread between the two nearest of about this many steps of its scale.
const STEPS: f32 = 10.0;
const LARGEST_EXACT: f32 = 64.0;
const EXACT_WEIGHT: f32 = 0.5;
/// For a number that the first games never showed.
const USUAL_SCALE: f32 = 10.0;
/// Weighing this many features takes as long as a step of a built-in engine.
const FEATURES_A_STEP: u64 = 3;

pub type Feature = (u32, f32);

/// A hash of what a fact is about, so that any game's facts find their rows with no list of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key(u64);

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

    #[inline]
    pub const fn at(self, number: usize) -> Key {
        self.and(Key(number as u64))
    }

    #[inline]
    pub const fn and(self, other: Key) -> Key {
        Key((self.0.rotate_left(26) ^ other.0)
            .wrapping_add(1)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    #[inline]
    pub fn row(self, first_row: usize) -> usize {
        first_row
            + ((self.0 ^ self.0 >> 32).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as usize % HALF
    }
}

/// Groups of features, one after another: for each decision, its position's and then each of its choices'.
#[derive(Default)]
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
        &self.all[group.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[group]]
    }

    pub fn work(&self) -> u64 {
        self.all.len() as u64 / FEATURES_A_STEP
    }

    /// Adds a group. With no `scales`, each number is one feature as it stands, which is how they are measured.
    pub fn add_group(&mut self, first_row: usize, scales: &[f32], fill: impl FnOnce(&mut Group)) {
        fill(&mut Group {
            features: &mut self.all,
            first_row,
            scales,
        });
        self.ends.push(self.all.len());
    }
}

pub struct Group<'a> {
    features: &'a mut Vec<Feature>,
    first_row: usize,
    /// For each row, the largest number that it was given in the first games.
    scales: &'a [f32],
}

impl Group<'_> {
    #[inline]
    pub fn flag(&mut self, key: Key) {
        self.weighted(key, 1.0);
    }

    #[inline]
    pub fn weighted(&mut self, key: Key, weight: f32) {
        self.features.push((key.row(self.first_row) as u32, weight));
    }

    /// A number of which more is simply more. Returns its share of its scale, and that scale.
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
        let scale = if *scale > 0.0 { *scale } else { USUAL_SCALE };
        let share = (number / scale).clamp(-3.0, 3.0);
        if share != 0.0 {
            self.weighted(key, share);
        }
        Some((share, scale))
    }

    /// A number with thresholds that may matter.
    #[inline]
    pub fn number(&mut self, key: Key, number: f32) {
        let Some((share, scale)) = self.amount(key, number) else {
            return;
        };
        // In a small game, the very number may be what matters.
        if (STEPS + 1.0..=LARGEST_EXACT).contains(&scale) && number == (number as i32) as f32 {
            self.weighted(key.at(1000).at(number as i32 as usize), EXACT_WEIGHT);
        }
        // Counted from below the least that it can be, so that cutting off the fraction rounds down.
        let place = share
            * if scale >= 1.0 {
                scale.min(STEPS)
            } else {
                STEPS
            }
            + 4.0 * STEPS;
        let step = place as usize;
        let beyond = place - (place as usize) as f32;
        if beyond < 0.99 {
            self.weighted(key.at(step), 1.0 - beyond);
        }
        if beyond > 0.01 {
            self.weighted(key.at(step + 1), beyond);
        }
    }
}
