//! Colour profiles. Every output is sRGB, so a picture that names another space is converted to it.

use image::{DynamicImage, RgbImage, RgbaImage};
pub use moxcms::ColorProfile as Profile;
use moxcms::{CmsError, DataColorSpace, Layout, TransformOptions};

pub fn is_cmyk(profile: &Profile) -> bool {
    profile.color_space == DataColorSpace::Cmyk
}

/// From four bytes a pixel to three.
pub fn inks_to_srgb(pixels: &[u8], profile: &Profile) -> Result<Vec<u8>, CmsError> {
    convert(pixels, profile, Layout::Rgba, Layout::Rgb)
}

/// `None` if the pixels can stay as they are: the profile is sRGB by another name, or does not suit the picture.
pub fn to_srgb(image: &DynamicImage, profile: &Profile) -> Option<DynamicImage> {
    let width = image.width();
    let height = image.height();
    let alpha = image.color().has_alpha();
    match (profile.color_space, image.color().has_color()) {
        (DataColorSpace::Gray, false) => {
            let levels: Vec<u8> = (0..=255).collect();
            let colours = convert(&levels, profile, Layout::Gray, Layout::Rgb).ok()?;
            let greys: Vec<u8> = colours.chunks(3).map(|colour| colour[1]).collect();
            differ(&levels, &greys).then(|| {
                let mut image = image.to_luma_alpha8();
                for pixel in image.pixels_mut() {
                    pixel[0] = greys[usize::from(pixel[0])];
                }
                image.into()
            })
        }
        (DataColorSpace::Rgb, true) => {
            let probes: Vec<u8> = (0..64)
                .flat_map(|n: u8| [n % 4, n / 4 % 4, n / 16].map(|at| 50 + 60 * at))
                .collect();
            if !differ(
                &probes,
                &convert(&probes, profile, Layout::Rgb, Layout::Rgb).ok()?,
            ) {
                None
            } else if alpha {
                let pixels =
                    convert(&image.to_rgba8(), profile, Layout::Rgba, Layout::Rgba).ok()?;
                RgbaImage::from_raw(width, height, pixels).map(DynamicImage::from)
            } else {
                let pixels = match image.as_rgb8() {
                    Some(plain) => convert(plain, profile, Layout::Rgb, Layout::Rgb),
                    None => convert(&image.to_rgb8(), profile, Layout::Rgb, Layout::Rgb),
                };
                RgbImage::from_raw(width, height, pixels.ok()?).map(DynamicImage::from)
            }
        }
        _ => None,
    }
}

fn differ(before: &[u8], after: &[u8]) -> bool {
    before
        .iter()
        .zip(after)
        .any(|(before, after)| before.abs_diff(*after) > 2)
}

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
