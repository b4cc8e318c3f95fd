//! The random generator. Records must replay in later releases, so every algorithm here is fixed
//! for good, and none comes from a crate that might change it.
//!
//! Each game has its own streams, derived from the seed and the game's number, so games can be
//! played in any order and on any thread.

/// A game keeps these apart, so that its record replays without its bots.
#[derive(Clone, Copy)]
pub enum Stream {
    /// Shuffles and draws.
    Chance = 0,
    /// The bots' choices and searches.
    Bots = 1,
    /// An engine's tests of itself, and all else that must not disturb the other two.
    Audit = 2,
}

/// xoroshiro128++ (Blackman and Vigna, "Scrambled Linear Pseudorandom Number Generators", 2021). It
/// has no multiplication, so many games can draw at once in vector registers.
#[derive(Clone, Debug, PartialEq)]
pub struct Rng {
    pub(super) state: [u64; 2],
}

impl Default for Rng {
    fn default() -> Rng {
        Rng::new(0, 0, Stream::Chance)
    }
}

impl Rng {
    /// The stream of one game among those of a seed.
    #[inline(always)]
    pub fn new(seed: u64, game: u64, stream: Stream) -> Rng {
        let stream = split_mix(split_mix(seed).wrapping_add(stream as u64));
        let first = split_mix(stream.wrapping_add(game));
        Rng {
            state: [first, split_mix(first)],
        }
    }

    /// The next 64 random bits.
    #[inline(always)]
    pub fn next_u64(&mut self) -> u64 {
        let [a, b] = self.state;
        let mixed = a ^ b;
        self.state = [
            a.rotate_left(49) ^ mixed ^ (mixed << 21),
            mixed.rotate_left(28),
        ];
        a.wrapping_add(b).rotate_left(17).wrapping_add(a)
    }

    /// An index below `count`, from exactly one draw. This is Lemire's multiply-and-shift reduction
    /// without its rejection step, so it is uniform to within `count` parts in 2³².
    #[inline(always)]
    pub fn below(&mut self, count: usize) -> usize {
        (((self.next_u64() >> 32) * u64::from(count as u32)) >> 32) as usize
    }

    /// The Fisher-Yates shuffle, from the last item down.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// One step of SplitMix64 (Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators",
/// 2014), as a hash that spreads a seed over the state.
#[inline(always)]
fn split_mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_algorithms_are_the_published_ones() {
        assert_eq!(split_mix(0), 0xe220_a839_7b1d_cdaf);
        let mut rng = Rng { state: [1, 2] };
        assert_eq!(
            [rng.next_u64(), rng.next_u64(), rng.next_u64()],
            [393217, 669327710093319, 1732421326133921491]
        );
    }

    #[test]
    fn every_order_is_as_likely() {
        let mut seen = std::collections::HashMap::new();
        for game in 0..60_000 {
            let mut items = [0, 1, 2];
            Rng::new(1, game, Stream::Chance).shuffle(&mut items);
            *seen.entry(items).or_insert(0) += 1;
        }
        assert!(
            seen.len() == 6 && seen.values().all(|count| (9_650..10_350).contains(count)),
            "{seen:?}"
        );
    }
}
