//! Scales images down, with the Catmull-Rom cubic filter.

use image::imageops::FilterType;
use image::{DynamicImage, RgbImage};

/// An image with more pixels is first reduced with a box filter.
const BOX_FILTER_ABOVE: u64 = 4_000_000;

/// Works on any pixel format.
pub fn shrink(mut image: DynamicImage, (width, height): (u32, u32)) -> DynamicImage {
    // Averaging boxes is quick and needs no memory; a better filter then takes the last step.
    if u64::from(image.width()) * u64::from(image.height()) > BOX_FILTER_ABOVE {
        let over = if image.width() / width >= 4 { 2 } else { 1 };
        image = image.thumbnail_exact(width * over, height * over);
    }
    image.resize_exact(width, height, FilterType::CatmullRom)
}

/// The same filter for 8-bit RGB, as a separable convolution: down the columns into one line, then
/// along it. It is several times faster than [`shrink`], since both loops are vectorised.
pub fn shrink_photo(image: &RgbImage, (width, height): (u32, u32)) -> RgbImage {
    let across = taps(image.width(), width);
    let stride = 3 * image.width() as usize;
    let mut out = RgbImage::new(width, height);
    // A pixel is read as four numbers, so the last one needs a spare.
    let mut line = vec![0.0_f32; stride + 1];
    for (row, (first, weights)) in out
        .chunks_exact_mut(3 * width as usize)
        .zip(taps(image.height(), height))
    {
        line.fill(0.0);
        for (source, weight) in image.as_raw()[first * stride..]
            .chunks_exact(stride)
            .zip(weights)
        {
            for (sum, &value) in line.iter_mut().zip(source) {
                *sum += weight * f32::from(value);
            }
        }
        for (pixel, (first, weights)) in row.as_chunks_mut::<3>().0.iter_mut().zip(&across) {
            let mut sum = [0.0_f32; 4];
            for (source, weight) in line[3 * first..].windows(4).step_by(3).zip(weights) {
                for channel in 0..4 {
                    sum[channel] += weight * source[channel];
                }
            }
            // Adding 2^23 leaves the rounded number in the lowest bits, far faster than `as`
            // converts it.
            let [red, green, blue, _] =
                sum.map(|value| (value.clamp(0.0, 255.0) + 8_388_608.0).to_bits() as u8);
            *pixel = [red, green, blue];
        }
    }
    out
}

/// For each output pixel along one axis: the first input pixel that it reads, and the normalised
/// weights from there on.
fn taps(from: u32, to: u32) -> Vec<(usize, Vec<f32>)> {
    let step = from as f32 / to as f32;
    let spread = step.max(1.0);
    let tap = |index: u32| {
        let centre = (index as f32 + 0.5) * step - 0.5;
        let first = ((centre - 2.0 * spread).ceil() as usize).min(from as usize - 1);
        let last = ((centre + 2.0 * spread) as usize).clamp(first, from as usize - 1);
        let weights: Vec<f32> = (first..=last)
            .map(|at| catmull_rom((at as f32 - centre) / spread))
            .collect();
        let total: f32 = weights.iter().sum();
        (first, weights.iter().map(|weight| weight / total).collect())
    };
    (0..to).map(tap).collect()
}

fn catmull_rom(x: f32) -> f32 {
    let x = x.abs();
    if x < 1.0 {
        (1.5 * x - 2.5) * x * x + 1.0
    } else if x < 2.0 {
        ((-0.5 * x + 2.5) * x - 4.0) * x + 2.0
    } else {
        0.0
    }
}
