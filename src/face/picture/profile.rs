//! ICC colour profiles. Every output is sRGB, so a picture in another colour space is converted to
//! it.

use image::{DynamicImage, RgbImage, RgbaImage};
pub use moxcms::ColorProfile as Profile;
use moxcms::{CmsError, DataColorSpace, Layout, TransformOptions};

pub fn is_cmyk(profile: &Profile) -> bool {
    profile.color_space == DataColorSpace::Cmyk
}

/// Converts four bytes a pixel to three. moxcms takes CMYK in its RGBA layout.
pub fn cmyk_to_srgb(pixels: &[u8], profile: &Profile) -> Result<Vec<u8>, CmsError> {
    convert(pixels, profile, Layout::Rgba, Layout::Rgb)
}

/// `None` if the pixels can stay as they are: the profile is sRGB by another name, or does not suit
/// the picture.
pub fn to_srgb(image: &DynamicImage, profile: &Profile) -> Option<DynamicImage> {
    match (profile.color_space, image.color().has_color()) {
        (DataColorSpace::Gray, false) => grey_to_srgb(image, profile),
        (DataColorSpace::Rgb, true) => rgb_to_srgb(image, profile),
        _ => None,
    }
}

/// Converts the 256 levels once, and applies them as a lookup table.
fn grey_to_srgb(image: &DynamicImage, profile: &Profile) -> Option<DynamicImage> {
    let levels: Vec<u8> = (0..=255).collect();
    let colours = convert(&levels, profile, Layout::Gray, Layout::Rgb).ok()?;
    let greys: Vec<u8> = colours.chunks(3).map(|colour| colour[1]).collect();
    if !differ(&levels, &greys) {
        return None;
    }
    let mut image = image.to_luma_alpha8();
    for pixel in image.pixels_mut() {
        pixel[0] = greys[usize::from(pixel[0])];
    }
    Some(image.into())
}

fn rgb_to_srgb(image: &DynamicImage, profile: &Profile) -> Option<DynamicImage> {
    // A 4 × 4 × 4 grid of colours tells whether the profile is in effect sRGB.
    let probes: Vec<u8> = (0..64)
        .flat_map(|n: u8| [n % 4, n / 4 % 4, n / 16].map(|at| 50 + 60 * at))
        .collect();
    let converted = convert(&probes, profile, Layout::Rgb, Layout::Rgb).ok()?;
    if !differ(&probes, &converted) {
        return None;
    }
    let width = image.width();
    let height = image.height();
    if image.color().has_alpha() {
        let pixels = convert(&image.to_rgba8(), profile, Layout::Rgba, Layout::Rgba).ok()?;
        return RgbaImage::from_raw(width, height, pixels).map(DynamicImage::from);
    }
    let pixels = match image.as_rgb8() {
        Some(rgb) => convert(rgb, profile, Layout::Rgb, Layout::Rgb),
        None => convert(&image.to_rgb8(), profile, Layout::Rgb, Layout::Rgb),
    };
    RgbImage::from_raw(width, height, pixels.ok()?).map(DynamicImage::from)
}

/// Whether any value has changed by more than rounding would explain.
fn differ(before: &[u8], after: &[u8]) -> bool {
    before
        .iter()
        .zip(after)
        .any(|(before, after)| before.abs_diff(*after) > 2)
}

/// Converts 8-bit pixels from `profile` to sRGB.
fn convert(
    pixels: &[u8],
    profile: &Profile,
    from: Layout,
    to: Layout,
) -> Result<Vec<u8>, CmsError> {
    // Viewers follow a profile's curves, whatever video standard it also names.
    let options = TransformOptions {
        allow_use_cicp_transfer: false,
        ..Default::default()
    };
    let mut converted = vec![0; pixels.len() / from.channels() * to.channels()];
    profile
        .create_transform_8bit(from, &Profile::new_srgb(), to, options)?
        .transform(pixels, &mut converted)?;
    Ok(converted)
}
