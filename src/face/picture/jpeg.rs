//! JPEG files: decoded at no more than the size needed, encoded again, or passed on without their
//! metadata.

use image::{DynamicImage, GrayImage, RgbImage};
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, JpegScale};

use super::decode::{CodecResult, ProfiledImage};
use super::profile::{self, Profile};

const QUALITY: u8 = 90;

// Markers, each of which follows a byte 0xff.
const START_OF_SCAN: u8 = 0xda;
const END_OF_IMAGE: u8 = 0xd9;
const APP0: u8 = 0xe0;
const APP14: u8 = 0xee;
const FILL: u8 = 0xff;

fn lenient_options() -> DecoderOptions {
    DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
}

/// The pixels in their stored orientation. The decoder can scale by eighths at little cost, so it
/// takes the smallest such scale that is at least `factor`.
pub fn decode(bytes: &[u8], factor: f64) -> CodecResult<ProfiledImage> {
    use JpegScale::*;
    let options = lenient_options();
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers()?;
    let mut profile = decoder
        .icc_profile()
        .and_then(|icc| Profile::new_from_slice(&icc).ok());
    let colours = match decoder.input_colorspace() {
        Some(ColorSpace::Luma) => ColorSpace::Luma,
        Some(ColorSpace::CMYK | ColorSpace::YCCK)
            if profile.as_ref().is_some_and(profile::is_cmyk) =>
        {
            ColorSpace::CMYK
        }
        _ => ColorSpace::RGB,
    };
    decoder.set_options(options.jpeg_set_out_colorspace(colours));
    let scales = [
        Eighth,
        Quarter,
        ThreeEighths,
        Half,
        FiveEighths,
        ThreeQuarters,
    ];
    let scale = scales.get(((factor * 8.0).ceil() as usize).saturating_sub(1));
    let reduced = scale.and_then(|&scale| Some((scale, decoder.scaled_dimensions(scale)?)));
    let (mut pixels, (width, height)) = match reduced {
        Some((scale, (width, height))) => {
            let mut pixels = vec![0; width * height * colours.num_components()];
            decoder.decode_scaled_into(scale, &mut pixels)?;
            (pixels, (width, height))
        }
        None => (decoder.decode()?, decoder.dimensions().unwrap_or_default()),
    };
    if colours == ColorSpace::CMYK
        && let Some(cmyk) = profile.take()
    {
        // A JPEG stores CMYK inverted.
        for ink in pixels.iter_mut() {
            *ink = 255 - *ink;
        }
        pixels = profile::cmyk_to_srgb(&pixels, &cmyk)?;
    }
    let width = width as u32;
    let height = height as u32;
    let image = match colours {
        ColorSpace::Luma => GrayImage::from_raw(width, height, pixels).map(DynamicImage::from),
        _ => RgbImage::from_raw(width, height, pixels).map(DynamicImage::from),
    };
    Ok((image.ok_or("it is cut short")?, profile))
}

/// Takes grey or RGB pixels of eight bits. `None` if a side is too long for the format.
pub fn encode(image: &DynamicImage) -> Option<Vec<u8>> {
    use jpeg_encoder::{ColorType, Encoder};
    let colours = if image.color().has_color() {
        ColorType::Rgb
    } else {
        ColorType::Luma
    };
    let width = image.width().try_into().ok()?;
    let height = image.height().try_into().ok()?;
    let mut bytes = Vec::with_capacity(image.as_bytes().len() / 8);
    Encoder::new(&mut bytes, QUALITY)
        .encode(image.as_bytes(), width, height, colours)
        .ok()?;
    Some(bytes)
}

/// The file without its metadata, which may say where a photo was taken, and whether it is grey.
/// `None` if it is a kind, such as CMYK, that PDF viewers do not agree on, or RGB, which resvg
/// leaves blank.
pub fn strip_metadata(bytes: &[u8]) -> Option<(Vec<u8>, bool)> {
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), lenient_options());
    decoder.decode_headers().ok()?;
    if !matches!(
        decoder.input_colorspace()?,
        ColorSpace::YCbCr | ColorSpace::Luma
    ) {
        return None;
    }
    let mut out = bytes.get(..2)?.to_vec();
    let mut rest = bytes.get(2..)?;
    let mut grey = None;
    loop {
        let (marker, length) = match *rest {
            [0xff, END_OF_IMAGE, ..] => break,
            [0xff, FILL, ..] => (FILL, 1),
            [0xff, marker, high, low, ..] => {
                (marker, 2 + usize::from(u16::from_be_bytes([high, low])))
            }
            _ => return None,
        };
        let (segment, after) = rest.split_at_checked(length)?;
        rest = after;
        match marker {
            // Baseline, extended and progressive frames of 8 bits.
            0xc0..=0xc2 if segment.get(4) == Some(&8) => {
                let components = *segment.get(9)?;
                grey = match components {
                    1 => Some(true),
                    3 => Some(false),
                    _ => return None,
                };
                out.extend(segment);
            }
            // Other frames: deeper, lossless, hierarchical or arithmetic-coded.
            0xc0..=0xc3 | 0xc5..=0xcf => return None,
            // The starts of the JFIF and Adobe segments say how the colours are stored. A thumbnail
            // may follow.
            APP0 if segment.get(4..9) == Some(b"JFIF\0") => {
                out.extend([&[0xff, marker, 0, 16], segment.get(4..16)?, &[0, 0]].concat())
            }
            APP14 if segment.get(4..9) == Some(b"Adobe") => {
                out.extend([&[0xff, marker, 0, 14], segment.get(4..16)?].concat())
            }
            // Other application data, comments and padding.
            APP0..=FILL => {}
            START_OF_SCAN => {
                // The entropy-coded data runs to the next marker that is neither a stuffed zero nor
                // a restart.
                let is_marker = |at: &usize| !matches!(rest.get(at + 1), Some(0 | 0xd0..=0xd7));
                let (scan, after) = rest.split_at(memchr::memchr_iter(0xff, rest).find(is_marker)?);
                out.extend(segment);
                out.extend(scan);
                rest = after;
            }
            _ => out.extend(segment),
        }
    }
    out.extend([0xff, END_OF_IMAGE]);
    Some((out, grey?))
}

/// Whether the file has its end marker. Decoders silently fill in a truncated one.
pub fn is_complete(bytes: &[u8]) -> bool {
    let mut at = 2;
    // The segments before the first scan are skipped, since a thumbnail has an end of its own.
    while let Some(&[0xff, marker, high, low]) = bytes.get(at..at + 4)
        && marker != START_OF_SCAN
    {
        at += if marker == FILL {
            1
        } else {
            2 + usize::from(u16::from_be_bytes([high, low]))
        };
    }
    bytes
        .get(at..)
        .is_some_and(|scans| memchr::memmem::find(scans, &[0xff, END_OF_IMAGE]).is_some())
}
