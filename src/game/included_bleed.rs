//! Tells from a picture's size that it was made for a print shop, and so includes a bleed.

use crate::units::{MM_PER_INCH, PIECE_SIZES, Size};

/// What shops ask for on each side, in millimetres: 0.12 in, an eighth of an inch, and 3 mm.
const SHOP_BLEEDS: [f64; 3] = [0.12 * MM_PER_INCH, MM_PER_INCH / 8.0, 3.0];
/// How far two sizes of one name may differ, as poker's 63 × 88 and 63.5 × 88.9 mm do.
const SIZE_TOLERANCE: f64 = 1.1;
/// How much more they may differ one way than the other. A picture that is only a little larger
/// than its piece, and has no bleed, is past this.
const SHAPE_TOLERANCE: f64 = 0.6;

/// The bleed that a picture of this size has around a piece of a named size, once it is scaled to
/// fill the piece.
pub fn shop_bleed(picture: Size, piece: Size) -> Option<f64> {
    let is_named = named_sizes().any(|named| misfit(named, piece).is_some());
    let (bleed, _) = best_bleed(picture, piece).filter(|_| is_named)?;
    let across = piece.width / (picture.width - 2.0 * bleed);
    let down = piece.height / (picture.height - 2.0 * bleed);
    Some(bleed * across.max(down))
}

/// The named size that a page of this size was made for, if it is one of those and a bleed.
pub fn shop_size(page: Size) -> Option<Size> {
    let fits = named_sizes().filter_map(|named| Some((named, best_bleed(page, named)?.1)));
    let (size, _) = fits.min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(size)
}

/// Each upright and on its side.
pub fn named_sizes() -> impl Iterator<Item = Size> {
    PIECE_SIZES
        .iter()
        .flat_map(|(_, size)| [*size, size.rotated()])
}

/// The shops' bleed that leaves of `picture` what is nearest to `piece`, and the misfit.
fn best_bleed(picture: Size, piece: Size) -> Option<(f64, f64)> {
    let with_misfit = |bleed: f64| {
        let cut = Size::new(picture.width - 2.0 * bleed, picture.height - 2.0 * bleed);
        Some((bleed, misfit(cut, piece)?))
    };
    let fits = SHOP_BLEEDS.into_iter().filter_map(with_misfit);
    fits.min_by(|a, b| a.1.total_cmp(&b.1))
}

/// How far two sizes differ, unless it is too far for them to have one name.
fn misfit(a: Size, b: Size) -> Option<f64> {
    let across = a.width - b.width;
    let down = a.height - b.height;
    let most = across.abs().max(down.abs());
    (most <= SIZE_TOLERANCE && (across - down).abs() <= SHAPE_TOLERANCE).then_some(most)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::POKER;

    /// The pixels that are cut off the top of a picture of 300 dpi.
    fn cut_off(width: f64, height: f64, piece: Size) -> Option<f64> {
        let picture = Size::new(width * MM_PER_INCH / 300.0, height * MM_PER_INCH / 300.0);
        let bleed = shop_bleed(picture, piece)?;
        Some((height * bleed / (piece.height + 2.0 * bleed)).round())
    }

    #[test]
    fn a_shop_s_sizes_lose_their_bleed() {
        assert_eq!(cut_off(822.0, 1122.0, POKER), Some(36.0));
        assert_eq!(cut_off(816.0, 1110.0, POKER), Some(35.0));
        assert_eq!(
            cut_off(825.0, 1125.0, POKER).map(|at| (at - 37.5).abs()),
            Some(0.5)
        );
        assert_eq!(cut_off(897.0, 1497.0, Size::new(69.85, 120.65)), Some(36.0));
        assert_eq!(cut_off(1122.0, 822.0, POKER.rotated()), Some(36.0));
    }

    #[test]
    fn other_sizes_have_none() {
        for (width, height) in [
            (750.0, 1050.0),
            (810.0, 1134.0),
            (800.0, 1120.0),
            (825.0, 1155.0),
        ] {
            assert_eq!(cut_off(width, height, POKER), None, "{width}");
        }
        assert_eq!(cut_off(367.0, 367.0, Size::new(25.0, 25.0)), None);
    }
}
