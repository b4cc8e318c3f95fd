//! HEIC photos, as phones save them: a grid of HEVC tiles.
//!
//! `heic_rs` parses the container and decodes the tiles. They are put together here, to control the
//! colour range, the number of threads and the pixel limit.

use heic_rs::context::Context;
use heic_rs::hevc::{Frame, decode_still};
use heic_rs::{MatrixCoefficients, Nclx, PixelLayout, Range};
use image::{DynamicImage, RgbImage, RgbaImage};
use rayon::prelude::*;

use super::decode::{CodecResult, PIXEL_LIMIT, ProfiledImage, Threads};
use super::profile::Profile;

pub fn is_heic(bytes: &[u8]) -> bool {
    bytes.get(4..8) == Some(b"ftyp") && !matches!(bytes.get(8..12), Some(b"avif" | b"avis"))
}

/// The upright pixels.
///
/// `heic_rs::decode` does the same, but takes a file that states no colour coding to have
/// television's range. Phones leave it out when they give a profile, and mean the full range.
pub fn decode(bytes: &[u8], threads: Threads) -> CodecResult<ProfiledImage> {
    let file = Context::open(bytes)?;
    let id = file.meta.primary;
    let own = file.props(id)?;
    let first_tile_id = file
        .grid(id)?
        .and_then(|(_, tiles)| tiles.first().copied())
        .unwrap_or(id);
    let first_tile = file.props(first_tile_id)?;
    let mut coding = own.nclx.or(first_tile.nclx).unwrap_or(Nclx {
        matrix: MatrixCoefficients::Unspecified,
        range: Range::Full,
        ..Nclx::default()
    });
    if coding.matrix == MatrixCoefficients::Unspecified {
        coding.matrix = MatrixCoefficients::Bt601;
    }
    let alpha = file
        .alpha_item(id)?
        .map(|alpha| frame(&file, alpha, threads))
        .transpose()?;
    let layout = if alpha.is_some() {
        PixelLayout::Rgba8
    } else {
        PixelLayout::Rgb8
    };
    let pool = (threads == Threads::One).then_some(1);
    let image = heic_rs::color::convert(
        &frame(&file, id, threads)?,
        alpha.as_ref(),
        coding,
        layout,
        PIXEL_LIMIT,
        pool,
    )?;
    let heic_rs::Image {
        data,
        width,
        height,
        ..
    } = heic_rs::transform::apply_all(image, &own.transforms)?;
    let image = match alpha {
        Some(_) => RgbaImage::from_raw(width, height, data).map(DynamicImage::from),
        None => RgbImage::from_raw(width, height, data).map(DynamicImage::from),
    };
    // The numbers are those of ITU-T H.273.
    let profile = match (
        own.icc.or(first_tile.icc),
        coding.primaries,
        coding.transfer,
    ) {
        (Some(icc), ..) => Profile::new_from_slice(icc).ok(),
        (None, 12, _) => Some(Profile::new_display_p3()),
        (None, 9, 16) => Some(Profile::new_bt2020_pq()),
        (None, 9, 18) => Some(Profile::new_bt2020_hlg()),
        (None, 9, _) => Some(Profile::new_bt2020()),
        _ => None,
    };
    Ok((image.ok_or("it is cut short")?, profile))
}

/// Decodes the item `id`, which is one tile or a grid of them.
fn frame(file: &Context, id: u32, threads: Threads) -> heic_rs::Result<Frame> {
    let settings = |id: u32| {
        file.props(id)?
            .hvcc
            .ok_or(heic_rs::Error::MissingBox("hvcC"))
    };
    let decode_tile = |&id: &u32| -> heic_rs::Result<Frame> {
        let settings = settings(id)?;
        let data = file.item_data(id)?;
        let frame = decode_still(&settings.parameter_sets(), &settings.split_nals(&data)?)?;
        frame.validate()?;
        Ok(frame)
    };

    // A small file can name one large tile many times, so the pixels are counted from the tiles'
    // own headers first.
    let grid = file.grid(id)?;
    let mut pixels = 0;
    for &tile in grid.as_ref().map_or(&[id][..], |(_, tiles)| tiles) {
        let header = heic_rs::hevc::probe(&settings(tile)?.parameter_sets())?;
        pixels += u64::from(header.width) * u64::from(header.height);
    }
    if pixels > PIXEL_LIMIT {
        return Err(heic_rs::Error::PixelLimit {
            pixels,
            max_pixels: PIXEL_LIMIT,
        });
    }
    let Some((grid, tiles)) = grid else {
        return decode_tile(&id);
    };
    let tiles: heic_rs::Result<Vec<Frame>> = match threads {
        Threads::One => tiles.iter().map(decode_tile).collect(),
        Threads::All => tiles.par_iter().map(decode_tile).collect(),
    };
    heic_rs::grid::compose(&grid, &tiles?, PIXEL_LIMIT)
}
