//! JPEG files: unpacked at no more than the size needed, packed again, or passed on as they are.

use image::{DynamicImage, GrayImage, RgbImage};
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, JpegScale};

use super::decode::{Attempt, Unpacked};
use super::profile::{self, Profile};

const START_OF_SCAN: u8 = 0xda;
const END_OF_IMAGE: u8 = 0xd9;
const QUALITY: u8 = 90;

/// The pixels as stored, at the fewest eighths of their size that are at least `factor`.
pub fn unpack(bytes: &[u8], factor: f64) -> Attempt<Unpacked> {
    use JpegScale::*;
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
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
    if let Some(inks) = profile.take_if(|_| colours == ColorSpace::CMYK) {
        // A JPEG stores how much of each ink is left out.
        for ink in pixels.iter_mut() {
            *ink = 255 - *ink;
        }
        pixels = profile::inks_to_srgb(&pixels, &inks)?;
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
pub fn pack(image: &DynamicImage) -> Option<Vec<u8>> {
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
/// `None` if it is a kind, such as CMYK, that PDF viewers do not agree on.
pub fn stripped(bytes: &[u8]) -> Option<(Vec<u8>, bool)> {
    let mut out = bytes.get(..2)?.to_vec();
    let mut rest = bytes.get(2..)?;
    let mut grey = None;
    loop {
        let (marker, length) = match *rest {
            [0xff, END_OF_IMAGE, ..] => break,
            [0xff, 0xff, ..] => (0xff, 1),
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
                grey = Some(*segment.get(9).filter(|&&n| n == 1 || n == 3)? == 1);
                out.extend(segment);
            }
            0xc0..=0xc3 | 0xc5..=0xcf => return None,
            // The starts of the JFIF and Adobe segments say how the colours are stored. A thumbnail may follow.
            0xe0 if segment.get(4..9) == Some(b"JFIF\0") => {
                out.extend([&[0xff, marker, 0, 16], segment.get(4..16)?, &[0, 0]].concat())
            }
            0xee if segment.get(4..9) == Some(b"Adobe") => {
                out.extend([&[0xff, marker, 0, 14], segment.get(4..16)?].concat())
            }
            0xe0..=0xff => {}
            START_OF_SCAN => {
                let is_marker = |at: &usize| !matches!(rest.get(at + 1), Some(0 | 0xd0..=0xd7));
                let (scan, after) = rest.split_at(memchr::memchr_iter(0xff, rest).find(is_marker)?);
                out.extend([segment, scan].into_iter().flatten());
                rest = after;
            }
            _ => out.extend(segment),
        }
    }
    out.extend([0xff, END_OF_IMAGE]);
    Some((out, grey?))
}

/// Decoders fill in a file that was cut short, so its end is looked for here.
pub fn is_whole(bytes: &[u8]) -> bool {
    let mut at = 2;
    while let Some(&[0xff, marker, high, low]) = bytes
        .get(at..at + 4)
        .filter(|next| next[1] != START_OF_SCAN)
    {
        at += if marker == 0xff {
            1
        } else {
            2 + usize::from(u16::from_be_bytes([high, low]))
        };
    }
    bytes
        .get(at..)
        .is_some_and(|scans| memchr::memmem::find(scans, &[0xff, END_OF_IMAGE]).is_some())
}
