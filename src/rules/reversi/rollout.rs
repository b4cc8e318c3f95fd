//! One random game to its end, as a search's rollout. Most of a search's time goes here.
//!
//! With AVX2 and BMI2, the four lines through a cell are filled at once, and `pdep` selects the
//! random move. Elsewhere the same loop runs on `Board`.

use super::board::{Board, Cells};
use crate::rules::Rng;

/// The chips at the end, the mover's first. It draws as `random` bots would, turn by turn.
pub fn play_out<C: Cells>(board: Board<C>, mine: C, theirs: C, rng: &mut Rng) -> [C; 2] {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;

        if let [Some(all), Some(inner), Some(mine), Some(theirs)] =
            [board.all, board.inner, mine, theirs].map(C::word)
            && has!("avx2")
            && has!("bmi2")
            && has!("popcnt")
        {
            // SAFETY: the processor has the features that the function is compiled for.
            return unsafe { avx2::play_out(Board { all, inner }, mine, theirs, rng) }.map(C::from);
        }
    }
    let moves = |mine, theirs| board.moves(mine, theirs);
    let nth = |cells: C, n| C::only((0..n).fold(cells, |cells, _| cells.without_first()).first());
    let flips = |mine, theirs, cell| board.flips(mine, theirs, cell);
    play_with(mine, theirs, rng, moves, nth, flips)
}

/// The rollout loop, over any move generator. `nth` selects one of a set of cells.
#[inline(always)]
fn play_with<C: Cells>(
    mut mine: C,
    mut theirs: C,
    rng: &mut Rng,
    moves: impl Fn(C, C) -> C,
    nth: impl Fn(C, usize) -> C,
    flips: impl Fn(C, C, C) -> C,
) -> [C; 2] {
    let mut is_swapped = false;
    loop {
        let cells = moves(mine, theirs);
        if cells != C::NONE {
            let cell = nth(cells, rng.below(cells.count() as usize));
            let turned = flips(mine, theirs, cell);
            mine = mine | turned | cell;
            theirs = theirs ^ turned;
        } else if moves(theirs, mine) != C::NONE {
            // A `random` bot draws even to pass.
            rng.next_u64();
        } else if is_swapped {
            return [theirs, mine];
        } else {
            return [mine, theirs];
        }
        std::mem::swap(&mut mine, &mut theirs);
        is_swapped = !is_swapped;
    }
}

/// The fills of `Board`, with each of the four lines in one 64-bit lane of a register.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{
        __m256i, _mm_cvtsi128_si64, _mm_or_si128, _mm_unpackhi_epi64, _mm256_add_epi64,
        _mm256_and_si256 as and, _mm256_andnot_si256, _mm256_castsi256_si128, _mm256_cmpeq_epi64,
        _mm256_extracti128_si256, _mm256_or_si256 as or, _mm256_set_epi64x, _mm256_set1_epi64x,
        _mm256_setzero_si256, _mm256_sllv_epi64 as up, _mm256_srlv_epi64 as down, _pdep_u64,
    };

    use super::{Board, Rng, play_with};

    #[target_feature(enable = "avx2,bmi2,popcnt")]
    pub fn play_out(board: Board<u64>, mine: u64, theirs: u64, rng: &mut Rng) -> [u64; 2] {
        let step = _mm256_set_epi64x(1, 7, 8, 9);
        let double_step = _mm256_add_epi64(step, step);
        let inner = board.inner as i64;
        // Only the vertical line may run through the first and last columns.
        let crossable = _mm256_set_epi64x(inner, inner, -1, inner);
        let splat = |cells: u64| _mm256_set1_epi64x(cells as i64);
        let or_lanes = |lines: __m256i| {
            let halves = _mm_or_si128(
                _mm256_castsi256_si128(lines),
                _mm256_extracti128_si256::<1>(lines),
            );
            _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
        };
        let runs = |from: u64, theirs: u64| {
            let between = and(splat(theirs), crossable);
            let mut rising = and(between, up(splat(from), step));
            let mut falling = and(between, down(splat(from), step));
            rising = or(rising, and(between, up(rising, step)));
            falling = or(falling, and(between, down(falling, step)));
            let pairs = and(between, up(between, step));
            for _ in 0..2 {
                rising = or(rising, and(pairs, up(rising, double_step)));
                falling = or(falling, and(down(pairs, step), down(falling, double_step)));
            }
            (rising, falling)
        };
        let moves = |mine, theirs| {
            let (rising, falling) = runs(mine, theirs);
            or_lanes(or(up(rising, step), down(falling, step))) & board.all & !(mine | theirs)
        };
        let flips = |mine, theirs, cell| {
            let closed = |run, beyond| {
                _mm256_andnot_si256(
                    _mm256_cmpeq_epi64(and(beyond, splat(mine)), _mm256_setzero_si256()),
                    run,
                )
            };
            let (rising, falling) = runs(cell, theirs);
            or_lanes(or(
                closed(rising, up(rising, step)),
                closed(falling, down(falling, step)),
            ))
        };
        let nth = |cells, n: usize| _pdep_u64(1 << n, cells);
        play_with(mine, theirs, rng, moves, nth, flips)
    }
}
