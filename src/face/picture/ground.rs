//! Tells a photo, which may be cropped to fill its place, from a figure on a bare ground, such as
//! clip art or a scanned drawing, which must be seen whole.

use image::{DynamicImage, Rgba};

/// The longer side of the copy that is judged, in pixels.
pub const THUMBNAIL_SIDE: u32 = 64;

/// The shares of a figure's picture, any one of which is enough: transparent, paper along its rim,
/// and paper in all. A pale sky is less than either of the last two.
const MIN_TRANSPARENT: f32 = 0.05;
const MIN_PAPER_ON_RIM: f32 = 0.7;
const MIN_PAPER: f32 = 0.55;
/// Scanned paper is at least this light, and its channels differ by no more than this.
const MIN_PAPER_LEVEL: u8 = 215;
const MAX_PAPER_TINT: u8 = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ground {
    /// The picture runs to its edges.
    Filled,
    /// Transparent, or plain white.
    Bare,
}

impl Ground {
    pub fn of(thumbnail: &DynamicImage) -> Ground {
        let pixels = thumbnail.to_rgba8();
        let (width, height) = pixels.dimensions();
        let mut all = Vec::new();
        let mut rim = Vec::new();
        for (x, y, pixel) in pixels.enumerate_pixels() {
            all.push(*pixel);
            // One pixel in, since a scan often has a dark edge.
            if x.min(y).min(width - 1 - x).min(height - 1 - y) == 1 {
                rim.push(*pixel);
            }
        }
        let is_bare = share(&all, is_transparent) >= MIN_TRANSPARENT
            || share(&rim, is_paper) >= MIN_PAPER_ON_RIM
            || share(&all, is_paper) >= MIN_PAPER;
        if is_bare {
            Ground::Bare
        } else {
            Ground::Filled
        }
    }
}

fn share(pixels: &[Rgba<u8>], test: fn(&Rgba<u8>) -> bool) -> f32 {
    pixels.iter().filter(|pixel| test(pixel)).count() as f32 / pixels.len().max(1) as f32
}

fn is_transparent(pixel: &Rgba<u8>) -> bool {
    pixel[3] < 128
}

fn is_paper(pixel: &Rgba<u8>) -> bool {
    let [red, green, blue, _] = pixel.0;
    let darkest = red.min(green).min(blue);
    let tint = red.max(green).max(blue) - darkest;
    is_transparent(pixel) || darkest >= MIN_PAPER_LEVEL && tint <= MAX_PAPER_TINT
}
