//! Random games in lockstep, one in each lane of a vector.
//!
//! The games' states are a structure of arrays, and a turn is a few branchless loops over the
//! lanes, which the compiler vectorises. They are compiled for AVX-512, for AVX2 and for any
//! processor, and the fastest is chosen at run time. A game that is over passes until all are.

use std::ops::Range;

use super::board::Board;
use crate::rules::{Rng, Stream};

const LANES: usize = 32;

#[derive(Clone, Copy)]
pub struct Start {
    pub board: Board<u64>,
    pub red: u64,
    pub white: u64,
}

/// The totals of one finished game.
#[derive(Debug, PartialEq)]
pub struct GameTotals {
    /// Red's count and white's.
    pub chips: [u32; 2],
    pub turns: u32,
    pub choices: u32,
    pub forced: u32,
}

/// The state of `LANES` games.
#[repr(align(64))]
struct Lanes {
    mine: [u64; LANES],
    theirs: [u64; LANES],
    rng: [[u64; LANES]; 2],
    moves: [u64; LANES],
    /// The turns up to the last chip placed: the passes after it are no part of the game.
    turns: [u64; LANES],
    /// Over the turns that had several legal moves: how many moves beyond one, and how many such
    /// turns.
    alternatives: [u64; LANES],
    unforced: [u64; LANES],
}

/// Plays `LANES` games, given the seed and the first game's number.
type Kernel = fn(&Start, u64, u64) -> Lanes;

/// The kernels that this processor can run, the fastest first.
fn kernels() -> Vec<Kernel> {
    let mut kernels: Vec<Kernel> = Vec::new();
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::is_x86_feature_detected as has;

        #[target_feature(enable = "avx512f,avx512dq,avx512vpopcntdq")]
        fn avx512(start: &Start, seed: u64, first: u64) -> Lanes {
            play_lanes(start, seed, first)
        }
        #[target_feature(enable = "avx2")]
        fn avx2(start: &Start, seed: u64, first: u64) -> Lanes {
            play_lanes(start, seed, first)
        }
        if has!("avx512f") && has!("avx512dq") && has!("avx512vpopcntdq") {
            // SAFETY: the processor has the features that the function is compiled for.
            kernels.push(|start, seed, first| unsafe { avx512(start, seed, first) });
        }
        if has!("avx2") {
            // SAFETY: as above.
            kernels.push(|start, seed, first| unsafe { avx2(start, seed, first) });
        }
    }
    kernels.push(play_lanes);
    kernels
}

/// Plays `games`, and passes them to `each` in order.
pub fn play(start: &Start, seed: u64, games: Range<u64>, each: impl FnMut(GameTotals)) {
    play_with(kernels()[0], start, seed, games, each);
}

fn play_with(
    kernel: Kernel,
    start: &Start,
    seed: u64,
    games: Range<u64>,
    mut each: impl FnMut(GameTotals),
) {
    for first in games.clone().step_by(LANES) {
        let lanes = kernel(start, seed, first);
        for lane in 0..(games.end - first).min(LANES as u64) as usize {
            let turns = lanes.turns[lane] as u32;
            each(GameTotals {
                chips: [
                    lanes.mine[lane].count_ones(),
                    lanes.theirs[lane].count_ones(),
                ],
                turns,
                choices: turns + lanes.alternatives[lane] as u32,
                forced: turns - lanes.unforced[lane] as u32,
            });
        }
    }
}

/// Plays the games from `first` on. Red's chips end in `mine`.
#[inline(always)]
fn play_lanes(start: &Start, seed: u64, first: u64) -> Lanes {
    let zeros = [0; LANES];
    let mine = [start.red; LANES];
    let theirs = [start.white; LANES];
    let mut lanes = Lanes {
        mine,
        theirs,
        rng: [zeros; 2],
        moves: zeros,
        turns: zeros,
        alternatives: zeros,
        unforced: zeros,
    };
    for lane in 0..LANES {
        let rng = Rng::new(seed, first.wrapping_add(lane as u64), Stream::Bots);
        lanes.rng[0][lane] = rng.state[0];
        lanes.rng[1][lane] = rng.state[1];
    }
    let mut turn = 0;
    let mut idle_turns = 0;
    while idle_turns < 2 {
        turn += 1;
        if take_turn(&mut lanes, start.board, turn) {
            idle_turns = 0;
        } else {
            idle_turns += 1;
        }
    }
    if turn % 2 == 1 {
        std::mem::swap(&mut lanes.mine, &mut lanes.theirs);
    }
    lanes
}

/// Plays one turn of every game, and returns whether any had a move. Three short loops keep more
/// games in flight than one long one.
#[inline(always)]
fn take_turn(lanes: &mut Lanes, board: Board<u64>, turn: u64) -> bool {
    let mut any = 0;
    for lane in 0..LANES {
        lanes.moves[lane] = board.moves(lanes.mine[lane], lanes.theirs[lane]);
        any |= lanes.moves[lane];
    }
    for lane in 0..LANES {
        let count = u64::from(lanes.moves[lane].count_ones());
        let mut rng = Rng {
            state: [lanes.rng[0][lane], lanes.rng[1][lane]],
        };
        lanes.moves[lane] = nth_cell(lanes.moves[lane], rng.below(count as usize) as u64);
        lanes.rng[0][lane] = rng.state[0];
        lanes.rng[1][lane] = rng.state[1];
        lanes.turns[lane] = if count > 0 { turn } else { lanes.turns[lane] };
        lanes.alternatives[lane] += count - u64::from(count > 0);
        lanes.unforced[lane] += u64::from(count > 1);
    }
    for lane in 0..LANES {
        let mine = lanes.mine[lane];
        let theirs = lanes.theirs[lane];
        let cell = lanes.moves[lane];
        let flips = board.flips(mine, theirs, cell);
        lanes.mine[lane] = theirs ^ flips;
        lanes.theirs[lane] = mine | flips | cell;
    }
    any != 0
}

/// Bit select: the cell that has `n` of `cells` below it, or none if there are no cells. It is a
/// binary search on population counts, since `pdep` has no vector form.
#[inline(always)]
fn nth_cell(cells: u64, n: u64) -> u64 {
    let mut below = 0;
    for half in [32, 16, 8, 4, 2, 1] {
        let wider = below << half | ((1 << half) - 1);
        below = if u64::from((cells & wider).count_ones()) <= n {
            wider
        } else {
            below
        };
    }
    cells & below.wrapping_add(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_plays_the_same_games() {
        let start = Start {
            board: Board::new(8),
            red: 1 << 35 | 1 << 28,
            white: 1 << 27 | 1 << 36,
        };
        let games = |kernel| {
            let mut games = Vec::new();
            play_with(kernel, &start, 7, 5..1005, |played| games.push(played));
            games
        };
        let portable = games(play_lanes);
        assert_eq!(portable.len(), 1000);
        for kernel in kernels() {
            assert_eq!(games(kernel), portable);
        }
    }
}
