//! Prepares a photo for its place: turned, cropped, scaled down and packed again.

use std::sync::{Arc, Mutex};

use image::codecs::png::{CompressionType, FilterType as RowFilter, PngEncoder};
use image::metadata::Orientation;
use image::{DynamicImage, GenericImageView};
use xxhash_rust::xxh3::xxh3_64;

use super::decode::{Decoded, Photo, Threads, attempt};
use super::edges::Edges;
use super::{jpeg, retouch};
use crate::diag::Result;
use crate::face::ink::brightness;
use crate::face::scene::{Pixels, Raster};
use crate::game::{Ink, Picture};

/// Pictures with more pixels than this are unpacked one at a time, so that threads do not multiply the memory.
const LARGE: u64 = 16_000_000;

pub struct Prepared {
    pub raster: Arc<Raster>,
    pub edges: Edges,
}

impl Photo {
    /// The pixels that are left after turning and cropping.
    pub fn size(&self, options: &Picture) -> (u32, u32) {
        let [_, _, width, height] = cropped(
            if options.turns % 2 == 1 {
                (self.size.1, self.size.0)
            } else {
                self.size
            },
            options,
        );
        (width, height)
    }

    /// `size` is the result's, and at most `self.size(options)`.
    pub fn prepare(
        &self,
        name: &str,
        bytes: &[u8],
        options: &Picture,
        size: (u32, u32),
        ink: Ink,
    ) -> Result<Prepared> {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _turn =
            (u64::from(self.size.0) * u64::from(self.size.1) > LARGE).then(|| ONE_AT_A_TIME.lock());
        let factor = f64::from(size.0.max(size.1))
            / f64::from(self.size(options).0.max(self.size(options).1));
        let Decoded {
            mut image,
            is_plain_jpeg,
        } = self.decode(name, bytes, factor, Threads::One)?;
        let is_untouched = is_plain_jpeg
            && options.turns == 0
            && size == self.size
            && !options.whiten
            && ink == Ink::Colour;
        attempt(name, || {
            image.apply_orientation(
                [
                    Orientation::NoTransforms,
                    Orientation::Rotate90,
                    Orientation::Rotate180,
                    Orientation::Rotate270,
                ][usize::from(options.turns)],
            );
            if options.crop != [0.0; 4] {
                let [x, y, width, height] = cropped(image.dimensions(), options);
                image = image.crop_imm(x, y, width, height);
            }
            let image = inked(
                if options.whiten {
                    retouch::whiten(image)
                } else {
                    image
                },
                ink,
            );
            let pixels = match is_untouched.then(|| jpeg::stripped(bytes)).flatten() {
                Some((bytes, grey)) => Pixels::Jpeg { bytes, grey },
                None => pack(&image, self.is_lossy && ink != Ink::Outline)?,
            };
            Ok(Prepared {
                edges: Edges::of(&image),
                raster: raster(image.dimensions(), pixels),
            })
        })
    }
}

/// Pixels that were drawn rather than read, such as a blur.
pub fn from_drawn(image: image::RgbaImage, ink: Ink) -> Option<Arc<Raster>> {
    let image = inked(image.into(), ink);
    Some(raster(image.dimensions(), pack(&image, false).ok()?))
}

fn raster((width, height): (u32, u32), pixels: Pixels) -> Arc<Raster> {
    let (Pixels::Jpeg { bytes, .. } | Pixels::Png { bytes, .. }) = &pixels;
    Arc::new(Raster {
        width,
        height,
        id: xxh3_64(bytes),
        pixels,
    })
}

/// The x, y, width and height that a crop leaves; never nothing.
fn cropped((width, height): (u32, u32), options: &Picture) -> [u32; 4] {
    let span = |length: u32, before: f64, after: f64| {
        let part = |per_cent: f64| (f64::from(length) * per_cent / 100.0).round() as u32;
        let start = part(before).min(length - 1);
        (start, (length - start).saturating_sub(part(after)).max(1))
    };
    let [left, top, right, bottom] = options.crop;
    let (x, width) = span(width, left, right);
    let (y, height) = span(height, top, bottom);
    [x, y, width, height]
}

fn inked(image: DynamicImage, ink: Ink) -> DynamicImage {
    match ink {
        Ink::Colour => image,
        Ink::Outline => retouch::trace(&image),
        Ink::Grey => {
            let colours = image.into_rgba8();
            let grey = |x, y| {
                let [red, green, blue, alpha] = colours[(x, y)].0;
                image::LumaA([brightness([red, green, blue]), alpha])
            };
            image::GrayAlphaImage::from_fn(colours.width(), colours.height(), grey).into()
        }
    }
}

fn pack(image: &DynamicImage, as_jpeg: bool) -> image::ImageResult<Pixels> {
    let grey = !image.color().has_color();
    let alpha = image.color().has_alpha() && image.pixels().any(|(_, _, pixel)| pixel[3] < 255);
    let plain: &DynamicImage = match (grey, alpha) {
        _ if image.as_rgb8().is_some() => image,
        (true, true) => &image.to_luma_alpha8().into(),
        (true, false) => &image.to_luma8().into(),
        (false, true) => &image.to_rgba8().into(),
        (false, false) => &image.to_rgb8().into(),
    };
    if let Some(bytes) = (as_jpeg && !alpha).then(|| jpeg::pack(plain)).flatten() {
        return Ok(Pixels::Jpeg { bytes, grey });
    }
    Ok(Pixels::Png {
        bytes: to_png(plain)?,
        grey,
        alpha,
    })
}

pub fn to_png(image: &DynamicImage) -> image::ImageResult<Vec<u8>> {
    let mut bytes = Vec::new();
    image.write_with_encoder(PngEncoder::new_with_quality(
        &mut bytes,
        CompressionType::Level(4),
        RowFilter::Adaptive,
    ))?;
    Ok(bytes)
}
