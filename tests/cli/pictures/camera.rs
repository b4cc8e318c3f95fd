//! Draws on a rendered sheet, and photographs it as badly as a kitchen allows.

use image::{Rgb, RgbImage, imageops};
use serde_json::Value;

use crate::pages::Page;

/// Multiplies the page by `colour` wherever `is_inked` says, which is told shares of the frame's width and height.
pub fn ink(page: &mut Page, frame: &Value, colour: [u8; 3], is_inked: impl Fn(f64, f64) -> bool) {
    let scale = f64::from(page.pixels.width()) / page.width;
    let [x, y, width, height] =
        ["x_mm", "y_mm", "width_mm", "height_mm"].map(|key| frame[key].as_f64().unwrap() * scale);
    for row in
        (y - 0.1 * height).max(0.0) as u32..((y + 1.1 * height) as u32).min(page.pixels.height())
    {
        for column in
            (x - 0.1 * width).max(0.0) as u32..((x + 1.1 * width) as u32).min(page.pixels.width())
        {
            if is_inked(
                (f64::from(column) + 0.5 - x) / width,
                (f64::from(row) + 0.5 - y) / height,
            ) {
                let pixel = &mut page.pixels[(column, row)].0;
                *pixel =
                    [0, 1, 2].map(|at| (u32::from(pixel[at]) * u32::from(colour[at]) / 255) as u8);
            }
        }
    }
}

/// Numbers from 0 to 1.
fn numbers(mut state: u64) -> impl FnMut() -> f64 {
    move || {
        state = state
            .wrapping_add(0x9e37_79b9_7f4a_7c15)
            .wrapping_mul(0x5851_f42d_4c95_7f2d);
        (state >> 40) as f64 / f64::from(1 << 24)
    }
}

/// A 2-megapixel photo at a slant of 35 degrees, of a curled sheet printed at 94%, on a checked cloth, in yellow light
/// with a shadow, and with a line through one corner mark. The seed picks the way up, the corner and all directions.
pub fn kitchen_photo(page: &Page, seed: u64) -> RgbImage {
    const DISTANCE: f64 = 400.0;
    const FOCUS: f64 = 1550.0;
    let mut next = numbers(seed);
    let (width, height) = if seed.is_multiple_of(2) {
        (1224, 1632)
    } else {
        (1632, 1224)
    };
    let turn = (seed as f64 + 0.2 * (next() - 0.5)) * std::f64::consts::FRAC_PI_2;
    let [lean, curl, shade] = [(); 3].map(|()| (next() * std::f64::consts::TAU).sin_cos());
    let slant = 35_f64.to_radians().sin_cos();
    let turn = turn.sin_cos();
    let penumbra = 1.0 + 12.0 * next();
    let scribble = [
        [-83.0, -115.0],
        [83.0, -115.0],
        [-83.0, 115.0],
        [83.0, 115.0],
    ][(next() * 4.0) as usize];
    let rotated = |[x, y]: [f64; 2], (sin, cos): (f64, f64)| [x * cos - y * sin, x * sin + y * cos];
    let along = |[x, y]: [f64; 2], (sin, cos): (f64, f64)| x * cos + y * sin;
    RgbImage::from_fn(width, height, |column, row| {
        let ray = [
            f64::from(column) - f64::from(width) / 2.0,
            f64::from(row) - f64::from(height) / 2.0,
        ];
        let [across, down] = rotated(ray.map(|pixels| pixels / FOCUS), lean);
        // Where the ray meets the table, from the sheet's middle; and then the sheet, which lies `lift` above it.
        let meet = |lift: f64| {
            let depth = (DISTANCE * slant.1 - lift) / (slant.1 - down * slant.0);
            let on_table = [
                across * depth,
                down * depth * slant.1 + (depth - DISTANCE) * slant.0,
            ];
            rotated(rotated(on_table, (-lean.0, lean.1)), turn)
        };
        let at @ [x, y] = meet(6.0 * (along(meet(0.0), curl) / 150.0).powi(2).min(2.0));
        let colour = match imageops::sample_bilinear(
            &page.pixels,
            (0.5 + x / 0.94 / page.width) as f32,
            (0.5 + y / 0.94 / page.height) as f32,
        ) {
            _ if (x - scribble[0] - (y - scribble[1]) * 0.7).abs() < 0.9
                && (y - scribble[1]).abs() < 11.0 =>
            {
                [20, 20, 40]
            }
            Some(Rgb(colour)) => colour,
            None if x.abs() < page.width / 2.0 && y.abs() < page.height / 2.0 => [255; 3],
            None if ((x / 14.0).floor() + (y / 14.0).floor()) % 2.0 == 0.0 => [120, 20, 30],
            None => [240, 235, 225],
        };
        let light = 0.95 - 0.42 * (along(at, shade) / penumbra + 0.5).clamp(0.0, 1.0);
        let noise = 8.0 * (next() - 0.5);
        Rgb([0, 1, 2].map(|at| {
            ((15.0 + 0.92 * f64::from(colour[at])) * light * [1.0, 0.88, 0.62][at] + noise) as u8
        }))
    })
}
