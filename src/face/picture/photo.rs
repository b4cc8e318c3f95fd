//! PNG and JPEG files: turned upright, cropped, scaled down and packed again.

use std::io::Cursor;
use std::sync::{Arc, Mutex};

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType as RowFilter, PngEncoder};
use image::imageops::FilterType;
use image::metadata::Orientation;
use image::{DynamicImage, GenericImageView, ImageDecoder, ImageFormat, ImageReader};
use xxhash_rust::xxh3::xxh3_64;

use super::{jpeg, retouch};
use crate::diag::{Finding, Findings, Result};
use crate::face::ink::brightness;
use crate::face::scene::{Pixels, Raster};
use crate::files::HEIC_HINT;
use crate::game::{Ink, Picture};
use crate::guard::guarded;

pub const PIXEL_LIMIT: u64 = 250_000_000;
/// Pictures with more pixels than this are unpacked one at a time, so that threads do not multiply the memory.
const LARGE: u64 = 16_000_000;

/// What the start of a file says.
#[derive(Clone, Copy)]
pub struct Photo {
    format: ImageFormat,
    orientation: Orientation,
    /// Upright, before the game's own `rotate` and `crop`.
    size: (u32, u32),
}

pub struct Prepared {
    pub raster: Arc<Raster>,
    /// Colours along the top, right, bottom and left edges, each from its top or left end.
    pub edges: [Vec<[u8; 4]>; 4],
}

impl Photo {
    pub fn open(name: &str, bytes: &[u8]) -> Result<Photo> {
        let Some(format @ (ImageFormat::Png | ImageFormat::Jpeg)) = image::guess_format(bytes).ok() else {
            let is_heic = bytes.get(4..8) == Some(b"ftyp");
            let hint = if is_heic { HEIC_HINT } else { "open it in a picture editor, and save it as PNG or JPEG" };
            return Err(Finding::invalid(format!("`{name}` is not a PNG or JPEG picture")).hint(hint).into());
        };
        // A PNG's own header is read first, since its decoder refuses a huge one without saying how large it is.
        let side = |at: usize| Some(u32::from_be_bytes(bytes.get(at..at + 4)?.try_into().ok()?));
        side(16)
            .zip(side(20))
            .filter(|_| format == ImageFormat::Png)
            .map_or(Ok(()), |size| within_limit(name, size))?;
        let (size, orientation) = attempt(name, || {
            let mut decoder = reader(bytes, format).into_decoder()?;
            Ok((decoder.dimensions(), decoder.orientation().unwrap_or(Orientation::NoTransforms)))
        })?;
        within_limit(name, size)?;
        if size.0 == 0 || size.1 == 0 || format == ImageFormat::Jpeg && !jpeg::is_whole(bytes) {
            return Err(damaged(name, "it is cut short"));
        }
        Ok(Photo { format, orientation, size: if is_sideways(orientation) { (size.1, size.0) } else { size } })
    }

    /// The pixels that are left after turning and cropping.
    pub fn size(&self, options: &Picture) -> (u32, u32) {
        let [_, _, width, height] =
            cropped(if options.turns % 2 == 1 { (self.size.1, self.size.0) } else { self.size }, options);
        (width, height)
    }

    /// `size` is the result's, and at most `self.size(options)`.
    pub fn prepare(&self, name: &str, bytes: &[u8], options: &Picture, size: (u32, u32), ink: Ink) -> Result<Prepared> {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _turn = (u64::from(self.size.0) * u64::from(self.size.1) > LARGE).then(|| ONE_AT_A_TIME.lock());
        let untouched =
            self.orientation == Orientation::NoTransforms && options.turns == 0 && size == self.size && !options.whiten;
        attempt(name, || {
            let mut image = reader(bytes, self.format).decode()?;
            // Scaling down comes first, so that turning and cropping copy few pixels.
            let factor = f64::from(size.0.max(size.1)) / f64::from(self.size(options).0.max(self.size(options).1));
            if factor < 1.0 {
                let scaled = |side: u32| ((f64::from(side) * factor).round() as u32).max(1);
                let size = (scaled(image.width()), scaled(image.height()));
                image = shrink(image, size);
            }
            image.apply_orientation(self.orientation);
            image.apply_orientation(
                [Orientation::NoTransforms, Orientation::Rotate90, Orientation::Rotate180, Orientation::Rotate270]
                    [usize::from(options.turns)],
            );
            if options.crop != [0.0; 4] {
                let [x, y, width, height] = cropped(image.dimensions(), options);
                image = image.crop_imm(x, y, width, height);
            }
            let image = inked(if options.whiten { retouch::whiten(image) } else { image }, ink);
            let is_jpeg = self.format == ImageFormat::Jpeg;
            let pixels = match (is_jpeg && untouched && ink == Ink::Colour).then(|| jpeg::stripped(bytes)).flatten() {
                Some((bytes, grey)) => Pixels::Jpeg { bytes, grey },
                None => pack(&image, is_jpeg && ink != Ink::Outline)?,
            };
            Ok(Prepared { edges: edges(&image), raster: raster(image.dimensions(), pixels) })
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
    Arc::new(Raster { width, height, id: xxh3_64(bytes), pixels })
}

fn reader(bytes: &[u8], format: ImageFormat) -> ImageReader<Cursor<&[u8]>> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(PIXEL_LIMIT * 8 + (64 << 20));
    reader.limits(limits);
    reader
}

fn attempt<T>(name: &str, work: impl FnOnce() -> image::ImageResult<T>) -> Result<T> {
    guarded(work)
        .ok_or_else(|| damaged(name, "it is damaged"))?
        .map_err(|error| damaged(name, error.to_string().trim()))
}

fn damaged(name: &str, why: &str) -> Findings {
    Finding::invalid(format!("the picture `{name}` cannot be read: {why}"))
        .hint("copy it again, or save it again from a picture editor")
        .into()
}

fn within_limit(name: &str, (width, height): (u32, u32)) -> Result<()> {
    if u64::from(width) * u64::from(height) <= PIXEL_LIMIT {
        return Ok(());
    }
    let message = format!("`{name}` has {width} × {height} pixels, which is more than 250 megapixels");
    Err(Finding::limit(message).hint("scale it down: a poker card needs only 750 × 1050").into())
}

fn is_sideways(orientation: Orientation) -> bool {
    use Orientation::*;
    matches!(orientation, Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH)
}

/// The x, y, width and height that a crop leaves; never nothing.
fn cropped((width, height): (u32, u32), options: &Picture) -> [u32; 4] {
    let span = |length: u32, before: f64, after: f64| {
        let part = |per_cent: f64| (f64::from(length) * per_cent / 100.0).round() as u32;
        let start = part(before).min(length - 1);
        (start, (length - start).saturating_sub(part(after)).max(1))
    };
    let [left, top, right, bottom] = options.crop;
    let ((x, width), (y, height)) = (span(width, left, right), span(height, top, bottom));
    [x, y, width, height]
}

fn shrink(mut image: DynamicImage, (width, height): (u32, u32)) -> DynamicImage {
    let from = image.dimensions();
    // Averaging boxes is quick and needs no memory; a better filter then takes the last step.
    if u64::from(from.0) * u64::from(from.1) > LARGE / 4 {
        let over = if from.0 / width >= 4 { 2 } else { 1 };
        image = image.thumbnail_exact(width * over, height * over);
    }
    image.resize_exact(width, height, FilterType::CatmullRom)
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
    let plain: DynamicImage = match (grey, alpha) {
        (true, true) => image.to_luma_alpha8().into(),
        (true, false) => image.to_luma8().into(),
        (false, true) => image.to_rgba8().into(),
        (false, false) => image.to_rgb8().into(),
    };
    if as_jpeg && !alpha {
        let mut bytes = Vec::new();
        plain.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, 90))?;
        return Ok(Pixels::Jpeg { bytes, grey });
    }
    Ok(Pixels::Png { bytes: to_png(&plain)?, grey, alpha })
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

fn edges(image: &DynamicImage) -> [Vec<[u8; 4]>; 4] {
    const SAMPLES: u32 = 120;
    let (width, height) = image.dimensions();
    let along = |length: u32| {
        (0..SAMPLES)
            .map(move |sample| ((u64::from(2 * sample + 1) * u64::from(length)) / u64::from(2 * SAMPLES)) as u32)
    };
    let row = |y| along(width).map(|x| image.get_pixel(x, y).0).collect();
    let column = |x| along(height).map(|y| image.get_pixel(x, y).0).collect();
    [row(0), column(width - 1), row(height - 1), column(0)]
}
