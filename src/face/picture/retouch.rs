//! Changes to a photo's pixels: whitening its paper, and tracing it for a colouring page.

use image::imageops::{self, FilterType};
use image::{DynamicImage, GrayImage, Luma, Rgb, RgbImage};

/// Divides out the paper's own colour, which a lamp or a shadow changes from place to place.
pub fn whiten(image: DynamicImage) -> DynamicImage {
    /// Anything this near to the paper's brightness is paper.
    const WHITE_POINT: f32 = 0.87;
    let mut image = image.into_rgba8();
    let small = DynamicImage::from(imageops::thumbnail(
        &image,
        image.width().min(192),
        image.height().min(192),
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

/// The paper's colour on a coarse grid. A cell that is all drawing takes it from the nearest cells that show paper.
fn paper_colours(image: &RgbImage) -> RgbImage {
    const CELLS: u32 = 12;
    let brightest = |mut pixels: Vec<[u8; 3]>| {
        pixels.sort_unstable_by_key(|pixel| (pixel.iter().copied().min(), *pixel));
        pixels
            .get(pixels.len() * 9 / 10)
            .map_or([255.0; 3], |pixel| {
                pixel.map(|channel| f32::from(channel).max(1.0))
            })
    };
    let overall = brightest(image.pixels().map(|pixel| pixel.0).collect());
    let mut samples = Vec::new();
    for (column, row) in (0..CELLS).flat_map(|row| (0..CELLS).map(move |column| (column, row))) {
        let span =
            |cell: u32, length: u32| cell * length / CELLS..((cell + 1) * length).div_ceil(CELLS);
        let pixels = span(row, image.height())
            .flat_map(|y| span(column, image.width()).map(move |x| image[(x, y)].0));
        let colour = brightest(pixels.collect());
        // Shadow darkens all three channels alike; crayon does not.
        let ratios = [0, 1, 2].map(|channel| colour[channel] / overall[channel]);
        let least = ratios.into_iter().fold(f32::MAX, f32::min);
        let most = ratios.into_iter().fold(0.0, f32::max);
        if least > 0.5 && most / least < 1.15 {
            samples.push((column as f32, row as f32, colour));
        }
    }
    RgbImage::from_fn(CELLS, CELLS, |column, row| {
        let weight =
            |(x, y, _): &(f32, f32, _)| ((x - column as f32).hypot(y - row as f32) + 0.3).powi(-4);
        let total: f32 = samples.iter().map(weight).sum();
        let mean = |channel: usize| {
            samples
                .iter()
                .map(|sample| weight(sample) * sample.2[channel])
                .sum::<f32>()
                / total
        };
        // A picture with no paper in it, such as a night sky, must not be blown out.
        Rgb([0, 1, 2].map(|channel| {
            if samples.is_empty() {
                overall[channel]
            } else {
                mean(channel)
            }
            .max(90.0) as u8
        }))
    })
}

/// Black lines where the colour changes, and white elsewhere.
pub fn trace(image: &DynamicImage) -> DynamicImage {
    let mut flat = image.to_rgba8();
    for pixel in flat.pixels_mut() {
        let alpha = u32::from(pixel[3]);
        pixel.0 = pixel
            .0
            .map(|channel| (255 - (255 - u32::from(channel)) * alpha / 255) as u8);
    }
    let soft = imageops::fast_blur(&flat, 1.2);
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
        Luma([(255.0 - (strength - 16.0) * 16.0).clamp(0.0, 255.0) as u8])
    });
    lines.into()
}
