//! Which characters a font has, and how tall its lines are.
//!
//! This is the only use of rusttype, which is unmaintained and can panic on a bad font. It knows no
//! GPOS kerning, so widths never come from here.

use rusttype::{Font, IntoGlyphId};

use crate::guard::guarded;

/// Coverage is looked up for this many neighbouring characters at once.
pub const BLOCK: u32 = 128;

/// One bit for each character of a block, set if the face at `index` has it.
pub fn block(data: &[u8], index: u32, block: u32) -> u128 {
    let bits = || {
        let font = Font::try_from_bytes_and_index(data, index)?;
        let mut bits: u128 = 0;
        for bit in 0..BLOCK {
            // Glyph 0 is the missing-character box.
            let character = char::from_u32(block * BLOCK + bit);
            if character.is_some_and(|c| c.into_glyph_id(&font).0 != 0) {
                bits |= 1 << bit;
            }
        }
        Some(bits)
    };
    guarded(bits).flatten().unwrap_or(0)
}

/// Whether the bits of a character's block include it.
pub fn contains(bits: u128, c: char) -> bool {
    (bits >> (c as u32 % BLOCK)) & 1 == 1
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
