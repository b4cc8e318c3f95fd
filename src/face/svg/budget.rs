//! What a game's drawings share, and the bound on the memory that they take together.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::filter::Filtered;
use crate::diag::{Finding, Result};
use crate::face::picture::Memo;
use crate::face::scene::{Pixels, Raster};

/// An element of a scene takes about this many bytes.
const ELEMENT: usize = 200;
/// What a drawing, and a filter's pixels, may take without counting: any number of ordinary cards is allowed.
const ORDINARY_ELEMENTS: usize = 2000;
const ORDINARY_BYTES: usize = 2 << 20;
const MOST_BYTES: usize = 500 << 20;

#[derive(Default)]
pub struct Drawn {
    pub(super) filtered: Memo<u128, Filtered>,
    bytes: AtomicUsize,
}

impl Drawn {
    pub(super) fn keep_elements(&self, elements: usize) -> Result<()> {
        self.keep(elements.saturating_sub(ORDINARY_ELEMENTS) * ELEMENT)
    }

    pub(super) fn keep_pixels(&self, raster: &Raster) -> Result<()> {
        let (Pixels::Jpeg { bytes, .. } | Pixels::Png { bytes, .. }) = &raster.pixels;
        self.keep(bytes.len().saturating_sub(ORDINARY_BYTES))
    }

    fn keep(&self, more: usize) -> Result<()> {
        if more > 0 && self.bytes.fetch_add(more, Ordering::Relaxed) + more > MOST_BYTES {
            let finding =
                Finding::limit("the game's intricate drawings take more than 500 MB together");
            return Err(finding
                .hint("move what the pieces have in common into one file, shown with <image>")
                .into());
        }
        Ok(())
    }
}
