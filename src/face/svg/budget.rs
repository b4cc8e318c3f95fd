//! The memory budget of a game's drawings, and their shared cache of filtered pixels.
//!
//! Limits on one drawing do not bound a deck of them. So whatever a drawing takes beyond an
//! ordinary card's share is counted against one total.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::filter::Filtered;
use crate::diag::{Finding, Result};
use crate::face::memo::Memo;
use crate::face::scene::Raster;

/// An element of a scene takes about this many bytes.
const BYTES_PER_ELEMENT: usize = 200;
/// What a drawing, and a filter's pixels, may take without counting: any number of ordinary cards
/// is allowed.
const ORDINARY_ELEMENTS: usize = 2000;
const ORDINARY_BYTES: usize = 2 << 20;
/// The total that all drawings may take beyond their ordinary shares.
const MAX_BYTES: usize = 500 << 20;

/// Shared by all the threads that draw one game.
#[derive(Default)]
pub struct Budget {
    /// By a hash of the source, the filters and the size.
    pub(super) filtered: Memo<u128, Filtered>,
    bytes: AtomicUsize,
}

impl Budget {
    pub(super) fn charge_elements(&self, elements: usize) -> Result<()> {
        self.charge(elements.saturating_sub(ORDINARY_ELEMENTS) * BYTES_PER_ELEMENT)
    }

    pub(super) fn charge_pixels(&self, raster: &Raster) -> Result<()> {
        self.charge(raster.pixels.bytes().len().saturating_sub(ORDINARY_BYTES))
    }

    fn charge(&self, more: usize) -> Result<()> {
        if more > 0 && self.bytes.fetch_add(more, Ordering::Relaxed) + more > MAX_BYTES {
            let finding =
                Finding::limit("the game's intricate drawings take more than 500 MB together");
            return Err(finding
                .hint("move what the pieces have in common into one file, shown with <image>")
                .into());
        }
        Ok(())
    }
}
