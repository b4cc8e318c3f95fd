//! Prepares a raster image for its place: turned, cropped, scaled down, put in its ink and
//! compressed again.

use std::sync::{Arc, Mutex};

use image::codecs::png::{CompressionType, FilterType as RowFilter, PngEncoder};
use image::metadata::Orientation;
use image::{DynamicImage, GenericImageView};
use xxhash_rust::xxh3::xxh3_64;

use super::bleed::EdgeSamples;
use super::decode::{Decoded, Photo, Threads, run_codec};
use super::ground::{Ground, THUMBNAIL_SIDE};
use super::{jpeg, retouch};
use crate::diag::Result;
use crate::face::ink::luma;
use crate::face::scene::{Pixels, Raster};
use crate::game::{Ink, Picture};

/// Images with more pixels than this are decoded one at a time, so that threads do not multiply the
/// memory.
const LARGE_IMAGE_PIXELS: u64 = 16_000_000;
const QUARTER_TURNS: [Orientation; 4] = [
    Orientation::NoTransforms,
    Orientation::Rotate90,
    Orientation::Rotate180,
    Orientation::Rotate270,
];

/// An image ready to embed, with the edge colours for its bleed.
pub struct PreparedPhoto {
    pub raster: Arc<Raster>,
    pub edges: EdgeSamples,
}

impl Photo {
    /// The pixels that are left after turning and cropping.
    pub fn size(&self, options: &Picture) -> (u32, u32) {
        let (width, height) = self.size;
        let turned = if options.quarter_turns % 2 == 1 {
            (height, width)
        } else {
            (width, height)
        };
        let [_, _, width, height] = cropped(turned, options);
        (width, height)
    }

    fn wait_for_turn(&self) -> Option<impl Sized> {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let is_large = u64::from(self.size.0) * u64::from(self.size.1) > LARGE_IMAGE_PIXELS;
        is_large.then(|| ONE_AT_A_TIME.lock())
    }

    pub fn ground(&self, name: &str, bytes: &[u8]) -> Result<Ground> {
        // A HEIC comes from a camera, and has no cheap small copy. Only a subject that a phone has
        // cut out has alpha.
        if self.is_heic() && heic_rs::probe(bytes).is_ok_and(|info| !info.has_alpha) {
            return Ok(Ground::Filled);
        }
        let _turn = self.wait_for_turn();
        let factor = f64::from(THUMBNAIL_SIDE) / f64::from(self.size.0.max(self.size.1));
        let thumbnail = self.decode(name, bytes, factor, Threads::One)?;
        Ok(Ground::of(&thumbnail.image))
    }

    /// `size` is the result's, and at most `self.size(options)`.
    pub fn prepare(
        &self,
        name: &str,
        bytes: &[u8],
        options: &Picture,
        size: (u32, u32),
        ink: Ink,
    ) -> Result<PreparedPhoto> {
        let _turn = self.wait_for_turn();
        let (full_width, full_height) = self.size(options);
        let factor = f64::from(size.0.max(size.1)) / f64::from(full_width.max(full_height));
        let Decoded {
            image,
            is_plain_jpeg,
        } = self.decode(name, bytes, factor, Threads::One)?;
        let is_untouched = is_plain_jpeg
            && options.quarter_turns == 0
            && size == self.size
            && !options.whiten
            && ink == Ink::Colour;
        let treatment = Treatment {
            options,
            ink,
            is_lossy: self.is_lossy,
            original: is_untouched.then_some(bytes),
        };
        treatment.apply(name, image)
    }
}

/// What is done to upright pixels of the right size.
pub struct Treatment<'a> {
    pub options: &'a Picture,
    pub ink: Ink,
    /// Whether JPEG suits them.
    pub is_lossy: bool,
    /// The JPEG file that they came from, if nothing changes them.
    pub original: Option<&'a [u8]>,
}

impl Treatment<'_> {
    pub fn apply(&self, name: &str, mut image: DynamicImage) -> Result<PreparedPhoto> {
        let Treatment { options, ink, .. } = *self;
        run_codec(name, || {
            image.apply_orientation(QUARTER_TURNS[usize::from(options.quarter_turns)]);
            if options.crop != [0.0; 4] {
                let [x, y, width, height] = cropped(image.dimensions(), options);
                image = image.crop_imm(x, y, width, height);
            }
            if options.whiten {
                image = retouch::whiten(image);
            }
            let image = apply_ink(image, ink);
            // Encoding a JPEG again would lose more detail.
            let pixels = if let Some((bytes, grey)) = self.original.and_then(jpeg::strip_metadata) {
                Pixels::Jpeg { bytes, grey }
            } else {
                encode(&image, self.is_lossy && ink != Ink::Outline)?
            };
            Ok(PreparedPhoto {
                edges: EdgeSamples::of(&image),
                raster: raster(image.dimensions(), pixels),
            })
        })
    }
}

/// A raster of pixels that were painted here, such as a blur.
pub fn from_drawn(image: image::RgbaImage, ink: Ink) -> Option<Arc<Raster>> {
    let image = apply_ink(image.into(), ink);
    Some(raster(image.dimensions(), encode(&image, false).ok()?))
}

fn raster((width, height): (u32, u32), pixels: Pixels) -> Arc<Raster> {
    Arc::new(Raster {
        width,
        height,
        id: xxh3_64(pixels.bytes()),
        pixels,
    })
}

/// The x, y, width and height that a crop leaves. It is at least one pixel.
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

/// Turns an image grey, or traces it for a colouring page.
fn apply_ink(image: DynamicImage, ink: Ink) -> DynamicImage {
    match ink {
        Ink::Colour => image,
        Ink::Outline => retouch::trace(&image),
        Ink::Grey => {
            let colours = image.into_rgba8();
            let grey = |x, y| {
                let [red, green, blue, alpha] = colours[(x, y)].0;
                image::LumaA([luma([red, green, blue]), alpha])
            };
            image::GrayAlphaImage::from_fn(colours.width(), colours.height(), grey).into()
        }
    }
}

/// Compresses an image with the fewest channels that hold it. Transparency forces PNG.
fn encode(image: &DynamicImage, as_jpeg: bool) -> image::ImageResult<Pixels> {
    let grey = !image.color().has_color();
    let alpha = image.color().has_alpha() && image.pixels().any(|(_, _, pixel)| pixel[3] < 255);
    let plain: &DynamicImage = match (grey, alpha) {
        _ if image.as_rgb8().is_some() => image,
        (true, true) => &image.to_luma_alpha8().into(),
        (true, false) => &image.to_luma8().into(),
        (false, true) => &image.to_rgba8().into(),
        (false, false) => &image.to_rgb8().into(),
    };
    if as_jpeg
        && !alpha
        && let Some(bytes) = jpeg::encode(plain)
    {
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
