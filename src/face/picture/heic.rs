//! HEIC photos, as phones save them: a grid of HEVC tiles.

use heic_rs::context::Context;
use heic_rs::hevc::{Frame, decode_still};
use heic_rs::{MatrixCoefficients, Nclx, PixelLayout, Range};
use image::{DynamicImage, RgbImage, RgbaImage};
use rayon::prelude::*;

use super::decode::{Attempt, PIXEL_LIMIT, Threads, Unpacked};
use super::profile::Profile;

pub fn is_heic(bytes: &[u8]) -> bool {
    bytes.get(4..8) == Some(b"ftyp") && !matches!(bytes.get(8..12), Some(b"avif" | b"avis"))
}

/// The upright pixels.
///
/// `heic_rs::decode` does the same, but takes a file that states no colour coding to have television's range. Phones
/// leave it out when they give a profile, and mean the full range.
pub fn unpack(bytes: &[u8], threads: Threads) -> Attempt<Unpacked> {
    let file = Context::open(bytes)?;
    let id = file.meta.primary;
    let own = file.props(id)?;
    let first_tile = file.props(
        file.grid(id)?
            .and_then(|(_, tiles)| tiles.first().copied())
            .unwrap_or(id),
    )?;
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

fn frame(file: &Context, id: u32, threads: Threads) -> heic_rs::Result<Frame> {
    let coded = |&id: &u32| {
        let settings = file
            .props(id)?
            .hvcc
            .ok_or(heic_rs::Error::MissingBox("hvcC"))?;
        let data = file.item_data(id)?;
        let frame = decode_still(&settings.parameter_sets(), &settings.split_nals(&data)?)?;
        frame.validate().map(|()| frame)
    };
    // A small file can name one large tile many times, so the pixels are counted from the tiles' own headers first.
    let pixels = |&id: &u32| -> heic_rs::Result<u64> {
        let settings = file
            .props(id)?
            .hvcc
            .ok_or(heic_rs::Error::MissingBox("hvcC"))?;
        heic_rs::hevc::probe(&settings.parameter_sets())
            .map(|tile| u64::from(tile.width) * u64::from(tile.height))
    };
    let grid = file.grid(id)?;
    let pixels = grid
        .as_ref()
        .map_or(&[id][..], |(_, tiles)| tiles)
        .iter()
        .map(pixels)
        .sum::<heic_rs::Result<u64>>()?;
    if pixels > PIXEL_LIMIT {
        return Err(heic_rs::Error::PixelLimit {
            pixels,
            max_pixels: PIXEL_LIMIT,
        });
    }
    let Some((grid, tiles)) = grid else {
        return coded(&id);
    };
    let tiles: heic_rs::Result<Vec<Frame>> = match threads {
        Threads::One => tiles.iter().map(coded).collect(),
        Threads::All => tiles.par_iter().map(coded).collect(),
    };
    heic_rs::grid::compose(&grid, &tiles?, PIXEL_LIMIT)
}
