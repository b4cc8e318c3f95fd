//! HEIC photos, as phones and cameras save them: a grid of HEVC tiles.
//!
//! `heic_rs` parses the container and `hevc` decodes the tiles. They are put together here, to
//! control the colours, the mirroring, the number of threads and the pixel limit.

use heic_rs::context::Context;
use heic_rs::hevc::Frame;
use heic_rs::{Error, MatrixCoefficients, Mirror, Nclx, PixelLayout, Range, Transform};
use image::{DynamicImage, RgbImage, RgbaImage};
use rayon::prelude::*;

use super::decode::{CodecResult, PIXEL_LIMIT, ProfiledImage, Threads};
use super::hdr::ToneMap;
use super::hevc;
use super::profile::Profile;

// The numbers of ITU-T H.273.
pub const BT2020_PRIMARIES: u16 = 9;
pub const DISPLAY_P3_PRIMARIES: u16 = 12;
const FCC_MATRIX: u16 = 4;

pub fn is_heic(bytes: &[u8]) -> bool {
    bytes.get(4..8) == Some(b"ftyp") && !matches!(bytes.get(8..12), Some(b"avif" | b"avis"))
}

/// Why a file that is not damaged cannot be read, if that is what the error says.
pub fn unsupported(error: &(dyn std::error::Error + 'static)) -> Option<&'static str> {
    match error.downcast_ref()? {
        Error::Unsupported(what) => Some(what),
        Error::MissingBox("hvcC") => Some("its pixels are not packed as HEVC"),
        _ => None,
    }
}

/// The upright pixels.
pub fn decode(bytes: &[u8], threads: Threads) -> CodecResult<ProfiledImage> {
    let file = Context::open(bytes)?;
    let id = file.meta.primary;
    let own = file.props(id)?;
    let first_tile_id = file
        .grid(id)?
        .and_then(|(_, tiles)| tiles.first().copied())
        .unwrap_or(id);
    let first_tile = file.props(first_tile_id)?;
    let colours = frame(&file, id, threads)?;
    let coding = coding(&file, first_tile_id, own.nclx.or(first_tile.nclx))?;
    let alpha = file
        .alpha_item(id)?
        .map(|alpha| frame(&file, alpha, threads))
        .transpose()?;

    let tone_map = ToneMap::of(coding.transfer, coding.primaries);
    let layout = match (tone_map.is_some(), alpha.is_some()) {
        (false, false) => PixelLayout::Rgb8,
        (false, true) => PixelLayout::Rgba8,
        (true, false) => PixelLayout::Rgb16,
        (true, true) => PixelLayout::Rgba16,
    };
    let pool = (threads == Threads::One).then_some(1);
    let image =
        heic_rs::color::convert(&colours, alpha.as_ref(), coding, layout, PIXEL_LIMIT, pool)?;
    drop(colours);
    let transforms: Vec<_> = own.transforms.iter().map(with_axis_mended).collect();
    let heic_rs::Image {
        mut data,
        width,
        height,
        ..
    } = heic_rs::transform::apply_all(image, &transforms)?;
    if let Some(tone_map) = &tone_map {
        data = tone_map.to_srgb(&data, alpha.is_some());
    }
    let image = match alpha {
        Some(_) => RgbaImage::from_raw(width, height, data).map(DynamicImage::from),
        None => RgbImage::from_raw(width, height, data).map(DynamicImage::from),
    };
    let profile = match (own.icc.or(first_tile.icc), coding.primaries) {
        _ if tone_map.is_some() => None,
        (Some(icc), _) => Profile::new_from_slice(icc).ok(),
        (None, DISPLAY_P3_PRIMARIES) => Some(Profile::new_display_p3()),
        (None, BT2020_PRIMARIES) => Some(Profile::new_bt2020()),
        _ => None,
    };
    Ok((image.ok_or("it is cut short")?, profile))
}

/// How the samples stand for colours: as the `colr` box has `stated`, or else as the video stream
/// of `tile` says. Phones leave the box out when they give a profile.
fn coding(file: &Context, tile: u32, stated: Option<Nclx>) -> heic_rs::Result<Nclx> {
    let of_phones = Nclx {
        matrix: MatrixCoefficients::Unspecified,
        range: Range::Full,
        ..Nclx::default()
    };
    let mut coding = stated
        .or_else(|| hevc::coding(file, tile))
        .unwrap_or(of_phones);
    match coding.matrix {
        // The FCC's weights are within a hundredth of BT.601's.
        MatrixCoefficients::Unspecified | MatrixCoefficients::Other(FCC_MATRIX) => {
            coding.matrix = MatrixCoefficients::Bt601;
        }
        MatrixCoefficients::Other(_) => {
            return Err(Error::Unsupported("its colours are not YCbCr or RGB"));
        }
        _ => {}
    }
    Ok(coding)
}

/// `heic_rs` takes the two axes of `imir` the other way round from libheif and from phones.
fn with_axis_mended(transform: &Transform) -> Transform {
    match *transform {
        Transform::Mirror(Mirror::LeftRight) => Transform::Mirror(Mirror::TopBottom),
        Transform::Mirror(Mirror::TopBottom) => Transform::Mirror(Mirror::LeftRight),
        other => other,
    }
}

/// Decodes the item `id`, which is one tile or a grid of them.
fn frame(file: &Context, id: u32, threads: Threads) -> heic_rs::Result<Frame> {
    // A small file can name one large tile many times, so the pixels are counted from the tiles'
    // own headers first.
    let grid = file.grid(id)?;
    let mut pixels = 0;
    for &tile in grid.as_ref().map_or(&[id][..], |(_, tiles)| tiles) {
        let header = hevc::header(file, tile)?;
        pixels += u64::from(header.width) * u64::from(header.height);
    }
    if pixels > PIXEL_LIMIT {
        return Err(Error::PixelLimit {
            pixels,
            max_pixels: PIXEL_LIMIT,
        });
    }
    let Some((grid, tiles)) = grid else {
        return hevc::decode(file, id);
    };
    let decode_tile = |&id: &u32| hevc::decode(file, id);
    let tiles: heic_rs::Result<Vec<Frame>> = match threads {
        Threads::One => tiles.iter().map(decode_tile).collect(),
        Threads::All => tiles.par_iter().map(decode_tile).collect(),
    };
    heic_rs::grid::compose(&grid, &tiles?, PIXEL_LIMIT)
}
