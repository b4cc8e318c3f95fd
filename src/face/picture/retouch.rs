//! Changes to a photo's pixels: whitening its paper, and tracing it for a colouring page.

use image::imageops::{self, FilterType};
use image::{DynamicImage, GrayImage, Luma, Rgb, RgbImage};

/// The side of the grid on which the paper's colour is estimated.
const GRID_CELLS: u32 = 12;

/// Flat-field correction: divides each pixel by the paper's colour there, which a lamp or a shadow
/// changes from place to place.
pub fn whiten(image: DynamicImage) -> DynamicImage {
    /// Anything this near to the paper's brightness is paper.
    const WHITE_POINT: f32 = 0.87;
    /// The paper is estimated from a copy of at most this size.
    const THUMBNAIL_SIDE: u32 = 192;
    let mut image = image.into_rgba8();
    let small = DynamicImage::from(imageops::thumbnail(
        &image,
        image.width().min(THUMBNAIL_SIDE),
        image.height().min(THUMBNAIL_SIDE),
    ))
    .into_rgb8();
    let paper = imageops::resize(
        &paper_colours(&small),
        image.width(),
        image.height(),
        FilterType::Triangle,
    );
    for (pixel, paper) in image.pixels_mut().zip(paper.pixels()) {
        for (channel, paper) in pixel.0.iter_mut().zip(paper.0) {
            *channel = (255.0 * f32::from(*channel) / (f32::from(paper.max(1)) * WHITE_POINT))
                .min(255.0) as u8;
        }
    }
    image.into()
}

/// The paper's colour on a coarse grid. A cell that is all drawing takes it from the nearest cells
/// that show paper.
fn paper_colours(image: &RgbImage) -> RgbImage {
    /// A picture with no paper in it, such as a night sky, must not be blown out.
    const DARKEST_PAPER: f32 = 90.0;
    let overall = bright_colour(image.pixels().map(|pixel| pixel.0).collect());
    let span = |cell: u32, length: u32| {
        cell * length / GRID_CELLS..((cell + 1) * length).div_ceil(GRID_CELLS)
    };
    let mut samples = Vec::new();
    for row in 0..GRID_CELLS {
        for column in 0..GRID_CELLS {
            let pixels = span(row, image.height())
                .flat_map(|y| span(column, image.width()).map(move |x| image[(x, y)].0));
            let colour = bright_colour(pixels.collect());
            if is_paper(colour, overall) {
                samples.push((column as f32, row as f32, colour));
            }
        }
    }
    RgbImage::from_fn(GRID_CELLS, GRID_CELLS, |column, row| {
        let colour = if samples.is_empty() {
            overall
        } else {
            interpolate(&samples, column as f32, row as f32)
        };
        Rgb(colour.map(|channel| channel.max(DARKEST_PAPER) as u8))
    })
}

/// The colour at the 90th percentile of brightness, which passes over highlights.
fn bright_colour(mut pixels: Vec<[u8; 3]>) -> [f32; 3] {
    pixels.sort_unstable_by_key(|pixel| (pixel.iter().copied().min(), *pixel));
    match pixels.get(pixels.len() * 9 / 10) {
        Some(pixel) => pixel.map(|channel| f32::from(channel).max(1.0)),
        None => [255.0; 3],
    }
}

/// Shadow darkens all three channels alike; crayon does not.
fn is_paper(colour: [f32; 3], overall: [f32; 3]) -> bool {
    let ratios = [0, 1, 2].map(|channel| colour[channel] / overall[channel]);
    let least = ratios.into_iter().fold(f32::MAX, f32::min);
    let most = ratios.into_iter().fold(0.0, f32::max);
    least > 0.5 && most / least < 1.15
}

/// Inverse distance weighting (Shepard's method) of colours known at some x and y.
fn interpolate(samples: &[(f32, f32, [f32; 3])], column: f32, row: f32) -> [f32; 3] {
    let mut total = 0.0;
    let mut sums = [0.0; 3];
    for (x, y, colour) in samples {
        let weight = ((x - column).hypot(y - row) + 0.3).powi(-4);
        total += weight;
        for (sum, channel) in sums.iter_mut().zip(colour) {
            *sum += weight * channel;
        }
    }
    sums.map(|sum| sum / total)
}

/// Edge detection: black where the gradient of the blurred image is steep, and white elsewhere. The
/// gradient is by central differences, in the channel that changes most.
pub fn trace(image: &DynamicImage) -> DynamicImage {
    const BLUR_SIGMA: f32 = 1.2;
    /// The gradient at which a line starts to show, and how fast it then darkens.
    const THRESHOLD: f32 = 16.0;
    const GAIN: f32 = 16.0;
    let mut flat = image.to_rgba8();
    // Composite over white.
    for pixel in flat.pixels_mut() {
        let alpha = u32::from(pixel[3]);
        pixel.0 = pixel
            .0
            .map(|channel| (255 - (255 - u32::from(channel)) * alpha / 255) as u8);
    }
    let soft = imageops::fast_blur(&flat, BLUR_SIGMA);
    let at = |x: u32, y: u32| soft[(x.min(soft.width() - 1), y.min(soft.height() - 1))].0;
    let lines = GrayImage::from_fn(soft.width(), soft.height(), |x, y| {
        let change = |a: [u8; 4], b: [u8; 4]| {
            (0..3)
                .map(|channel| a[channel].abs_diff(b[channel]))
                .max()
                .map_or(0.0, f32::from)
        };
        let strength = change(at(x.saturating_sub(1), y), at(x + 1, y))
            .hypot(change(at(x, y.saturating_sub(1)), at(x, y + 1)));
        Luma([(255.0 - (strength - THRESHOLD) * GAIN).clamp(0.0, 255.0) as u8])
    });
    lines.into()
}
