//! Decodes a raster image in any supported format, upright and in sRGB.
//!
//! [`Photo::open`] reads only the header, so that limits are checked and layout is done before any
//! pixels are decoded.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, GenericImageView, ImageDecoder, ImageFormat, ImageReader};

use super::profile::{self, Profile};
use super::resample::{shrink, shrink_photo};
use super::{heic, jpeg};
use crate::diag::{Finding, Findings, Result};
use crate::files::CONVERT_HINT;
use crate::guard::guarded;

/// The most pixels in any image that is read or painted.
pub const PIXEL_LIMIT: u64 = 250_000_000;

/// A decoder's result, with the library's own error.
pub type CodecResult<T> = std::result::Result<T, Box<dyn std::error::Error>>;
/// Pixels, and the profile that they are in.
pub type ProfiledImage = (DynamicImage, Option<Profile>);

/// Whether a decoder may use the thread pool. Work that other threads may be blocked on must not: a
/// rayon thread that waits for its subtasks steals other work meanwhile, and could deadlock on
/// itself.
#[derive(Clone, Copy, PartialEq)]
pub enum Threads {
    One,
    All,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Heic,
    Jpeg,
    Other(ImageFormat),
}

/// The header of a raster image.
#[derive(Clone, Copy)]
pub struct Photo {
    format: Format,
    orientation: Orientation,
    /// Whether its compression has already cost it detail, as with any camera's file.
    pub is_lossy: bool,
    /// Its width and height once it is upright.
    pub size: (u32, u32),
}

/// An upright image in sRGB.
pub struct Decoded {
    pub image: DynamicImage,
    /// Whether the file is a JPEG that shows just these pixels to a reader who ignores its
    /// metadata.
    pub is_plain_jpeg: bool,
}

impl Photo {
    /// The format is told from the bytes, since a download often has the wrong ending.
    pub fn open(name: &str, bytes: &[u8]) -> Result<Photo> {
        use ImageFormat::*;
        let format = match image::guess_format(bytes) {
            _ if heic::is_heic(bytes) => Format::Heic,
            Ok(Jpeg) => Format::Jpeg,
            Ok(format @ (Png | WebP | Gif | Bmp | Tiff)) => Format::Other(format),
            _ => {
                let message = format!(
                    "`{name}` is not a PNG or JPEG picture, nor HEIC, WebP, GIF, BMP or TIFF"
                );
                return Err(Finding::invalid(message).hint(CONVERT_HINT).into());
            }
        };
        // A PNG's own header is read first, since its decoder refuses a huge one without saying how
        // large it is.
        if format == Format::Other(Png)
            && let Some(size) = png_size(bytes)
        {
            within_limit(name, size)?;
        }
        let header = |format| -> CodecResult<_> {
            let mut decoder = reader(bytes, format).into_decoder()?;
            Ok((
                decoder.dimensions(),
                decoder.orientation().unwrap_or(Orientation::NoTransforms),
            ))
        };
        let (size, orientation) = run_codec(name, || match format {
            Format::Heic => {
                let info = heic_rs::probe(bytes)?;
                Ok(((info.width, info.height), Orientation::NoTransforms))
            }
            Format::Jpeg => header(Jpeg),
            Format::Other(format) => header(format),
        })?;
        within_limit(name, size)?;
        if size.0 == 0 || size.1 == 0 || format == Format::Jpeg && !jpeg::is_complete(bytes) {
            return Err(damaged(name, "it is cut short"));
        }
        let is_lossy = match format {
            Format::Other(format) => {
                // A lossy WebP has a `VP8 ` chunk, and chunks start at even offsets.
                format == WebP && memchr::memmem::find(bytes, b"VP8 ").is_some_and(|at| at % 2 == 0)
            }
            Format::Heic | Format::Jpeg => true,
        };
        Ok(Photo {
            format,
            orientation,
            is_lossy,
            size: upright_size(size, orientation),
        })
    }

    pub fn is_heic(&self) -> bool {
        self.format == Format::Heic
    }

    /// The pixels, with each side scaled by `factor` if that is below 1. An animation gives its
    /// first frame.
    pub fn decode(
        &self,
        name: &str,
        bytes: &[u8],
        factor: f64,
        threads: Threads,
    ) -> Result<Decoded> {
        run_codec(name, || {
            let (mut image, profile) = match self.format {
                Format::Heic => heic::decode(bytes, threads)?,
                Format::Jpeg => jpeg::decode(bytes, factor)?,
                Format::Other(format) => {
                    let mut decoder = reader(bytes, format).into_decoder()?;
                    let profile = decoder
                        .icc_profile()
                        .ok()
                        .flatten()
                        .and_then(|icc| Profile::new_from_slice(&icc).ok());
                    (DynamicImage::from_decoder(decoder)?, profile)
                }
            };
            // Scaling down comes first, so that the later steps touch few pixels.
            let scaled = |side: u32| ((f64::from(side) * factor.min(1.0)).round() as u32).max(1);
            let size = upright_size((scaled(self.size.0), scaled(self.size.1)), self.orientation);
            if size != image.dimensions() {
                image = match image.as_rgb8() {
                    Some(photo) if self.is_lossy => shrink_photo(photo, size).into(),
                    _ => shrink(image, size),
                };
            }
            let converted = profile.and_then(|profile| profile::to_srgb(&image, &profile));
            let is_changed = factor < 1.0
                || converted.is_some()
                || self.orientation != Orientation::NoTransforms;
            let mut image = converted.unwrap_or(image);
            image.apply_orientation(self.orientation);
            Ok(Decoded {
                image,
                is_plain_jpeg: self.format == Format::Jpeg && !is_changed,
            })
        })
    }
}

/// The width and height in a PNG's `IHDR` chunk, which always comes first.
fn png_size(bytes: &[u8]) -> Option<(u32, u32)> {
    let number = |at: usize| Some(u32::from_be_bytes(bytes.get(at..at + 4)?.try_into().ok()?));
    Some((number(16)?, number(20)?))
}

/// Swaps the sides if the picture is stored on its side.
fn upright_size((width, height): (u32, u32), orientation: Orientation) -> (u32, u32) {
    use Orientation::*;
    let is_sideways = matches!(
        orientation,
        Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH
    );
    if is_sideways {
        (height, width)
    } else {
        (width, height)
    }
}

fn reader(bytes: &[u8], format: ImageFormat) -> ImageReader<Cursor<&[u8]>> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(PIXEL_LIMIT * 8 + (64 << 20));
    reader.limits(limits);
    reader
}

/// Runs a decoder or encoder, and turns its error or panic into a finding about the picture `name`.
pub fn run_codec<T>(name: &str, work: impl FnOnce() -> CodecResult<T>) -> Result<T> {
    guarded(work)
        .ok_or_else(|| damaged(name, "it is damaged"))?
        .map_err(|error| match heic::unsupported(&*error) {
            Some(why) => {
                let message = format!("`{name}` is a kind of HEIC that cannot be read: {why}");
                Finding::invalid(message).hint(CONVERT_HINT).into()
            }
            None => damaged(name, error.to_string().trim().trim_matches('"')),
        })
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
    let message =
        format!("`{name}` has {width} × {height} pixels, which is more than 250 megapixels");
    Err(Finding::limit(message)
        .hint("scale it down: a poker card needs only 750 × 1050")
        .into())
}
