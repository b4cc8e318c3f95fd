//! Move generation on bitboards: one bit for each cell, so that a shift moves all chips one step.
//!
//! Legal moves and flips are both found by a parallel-prefix fill through the opponent's chips, a
//! variant of the Kogge-Stone fill of chess programs. Nothing here branches, so the same code
//! serves one game, and many in the lanes of a vector.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

/// A set of cells, row by row from the top left.
pub trait Cells:
    Copy
    + PartialEq
    + From<u64>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Sub<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// The bits from one row to the next. A smaller board leaves some unused.
    const STRIDE: u32;
    const NONE: Self;

    fn count(self) -> u32;
    /// The index of the lowest cell.
    fn first(self) -> u32;
    /// These cells, if they fit one machine word.
    fn word(self) -> Option<u64>;

    #[inline(always)]
    fn only(cell: u32) -> Self {
        Self::from(1) << cell
    }

    #[inline(always)]
    fn without_first(self) -> Self {
        self & (self - Self::from(1))
    }

    fn has(self, cell: u32) -> bool {
        self & Self::only(cell) != Self::NONE
    }
}

macro_rules! cells {
    ($($word:ty: $stride:literal),*) => {$(
        impl Cells for $word {
            const STRIDE: u32 = $stride;
            const NONE: Self = 0;

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }

            fn word(self) -> Option<u64> {
                u64::try_from(self).ok()
            }
        }
    )*};
}
cells!(u64: 8, u128: 10);

/// The masks of a board of one size.
#[derive(Clone, Copy)]
pub struct Board<C> {
    pub all: C,
    /// All but the first and last columns, which a line cannot cross without wrapping round.
    pub inner: C,
}

impl<C: Cells> Board<C> {
    pub fn new(size: u32) -> Board<C> {
        let columns = |from: u32, to: u32| {
            let cells = (0..size)
                .flat_map(|row| (from..to).map(move |column| C::only(row * C::STRIDE + column)));
            cells.fold(C::NONE, |all, cell| all | cell)
        };
        Board {
            all: columns(0, size),
            inner: columns(1, size - 1),
        }
    }

    /// The empty cells that lie just beyond a run of `theirs` that starts next to one of `mine`.
    #[inline(always)]
    pub fn moves(self, mine: C, theirs: C) -> C {
        let beyond = |step: u32, between: C| {
            let (up, down) = runs(mine, between, step);
            up << step | down >> step
        };
        let inner = theirs & self.inner;
        let ends = beyond(1, inner)
            | beyond(C::STRIDE - 1, inner)
            | beyond(C::STRIDE, theirs)
            | beyond(C::STRIDE + 1, inner);
        ends & self.all & !(mine | theirs)
    }

    /// The chips that one placed on `cell` turns.
    #[inline(always)]
    pub fn flips(self, mine: C, theirs: C, cell: C) -> C {
        let closed = |run: C, beyond: C| {
            if beyond & mine == C::NONE {
                C::NONE
            } else {
                run
            }
        };
        let line = |step: u32, between: C| {
            let (up, down) = runs(cell, between, step);
            closed(up, up << step) | closed(down, down >> step)
        };
        let inner = theirs & self.inner;
        line(1, inner)
            | line(C::STRIDE - 1, inner)
            | line(C::STRIDE, theirs)
            | line(C::STRIDE + 1, inner)
    }
}

/// The unbroken runs of `between` that start next to `from`, towards the higher bits and towards
/// the lower. A `step` of 1 follows rows, `STRIDE` columns, and one more or less the diagonals.
#[inline(always)]
fn runs<C: Cells>(from: C, between: C, step: u32) -> (C, C) {
    let mut up = between & (from << step);
    let mut down = between & (from >> step);
    up = up | (between & (up << step));
    down = down | (between & (down >> step));
    // That covers runs of two cells. Each round below adds two more, up to the longest possible
    // run of `STRIDE - 2`.
    let pairs_up = between & (between << step);
    let pairs_down = pairs_up >> step;
    for _ in 0..(C::STRIDE - 4) / 2 {
        up = up | (pairs_up & (up << (2 * step)));
        down = down | (pairs_down & (down >> (2 * step)));
    }
    (up, down)
}
