//! Which characters a font has, and how tall its lines are.
//!
//! This is the only use of rusttype, which is unmaintained and can panic on a bad font. It knows no GPOS kerning, so
//! widths never come from here.

use rusttype::{Font, IntoGlyphId};

use crate::guard::guarded;

/// Coverage is looked up for this many neighbouring characters at once.
pub const BLOCK: u32 = 128;

/// One bit for each character of a block.
pub fn block(data: &[u8], index: u32, block: u32) -> u128 {
    let bits = || {
        let font = Font::try_from_bytes_and_index(data, index)?;
        let has = |bit: &u32| {
            char::from_u32(block * BLOCK + bit).is_some_and(|c| c.into_glyph_id(&font).0 != 0)
        };
        Some((0..BLOCK).filter(has).fold(0, |bits, bit| bits | 1 << bit))
    };
    guarded(bits).flatten().unwrap_or(0)
}

/// The ascent and the descent, both positive, in ems.
pub fn line_metrics(data: &[u8], index: u32) -> Option<(f32, f32)> {
    guarded(|| {
        let font = Font::try_from_bytes_and_index(data, index)?;
        let metrics = font.v_metrics_unscaled();
        let em = f32::from(font.units_per_em().max(1));
        Some((metrics.ascent / em, -metrics.descent / em))
    })?
}
