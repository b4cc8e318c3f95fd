//! Decodes one tile of a HEIC photo, which is one frame of HEVC video.
//!
//! `heic_rs` decodes what phones write. It misreads the 4:2:2 and 4:4:4 of cameras, and discards
//! the stream's own account of its colours, the VUI, so `hpvcd` does those.

use heic_rs::context::Context;
use heic_rs::hevc::{Frame, Info, decode_still, probe};
use heic_rs::props::hvcc::HevcConfig;
use heic_rs::{ChromaFormat, Error, MatrixCoefficients, Nclx, Range, Result};
use hpvcd::{SampleBuf, VideoDecoder, VideoFrame};

use crate::guard::guarded;

const START_CODE: [u8; 4] = [0, 0, 0, 1];
// Types of NAL unit.
const SEQUENCE_PARAMETERS: u8 = 33;
const KEY_FRAME_SLICES: std::ops::RangeInclusive<u8> = 16..=21;

fn settings<'a>(file: &Context<'a>, tile: u32) -> Result<HevcConfig<'a>> {
    file.props(tile)?.hvcc.ok_or(Error::MissingBox("hvcC"))
}

/// A tile's size and sampling, which cost no decoding.
pub fn header(file: &Context, tile: u32) -> Result<Info> {
    probe(&settings(file, tile)?.parameter_sets())
}

pub fn decode(file: &Context, tile: u32) -> Result<Frame> {
    let chroma = header(file, tile)?.chroma;
    let frame = if matches!(chroma, ChromaFormat::Yuv422 | ChromaFormat::Yuv444) {
        let planes = as_video(file, tile)?.to_yuv();
        Frame {
            width: planes.width as u32,
            height: planes.height as u32,
            bit_depth: planes.bit_depth,
            chroma,
            y: widened(planes.y),
            cb: widened(planes.cb),
            cr: widened(planes.cr),
            y_stride: planes.width as u32,
            c_stride: planes.chroma_width as u32,
        }
    } else {
        let settings = settings(file, tile)?;
        let data = file.item_data(tile)?;
        decode_still(&settings.parameter_sets(), &settings.split_nals(&data)?)?
    };
    frame.validate()?;
    Ok(frame)
}

/// The colour coding in a tile's VUI.
pub fn coding(file: &Context, tile: u32) -> Option<Nclx> {
    let colour = as_video(file, tile).ok()?.color();
    let range = if colour.full_range {
        Range::Full
    } else {
        Range::Limited
    };
    Some(Nclx {
        primaries: colour.primaries as u16,
        transfer: colour.transfer as u16,
        matrix: MatrixCoefficients::from_code(colour.matrix as u16),
        matrix_code: colour.matrix as u16,
        range,
    })
}

/// Decodes a tile with `hpvcd`. That would play a whole film, so it gets only one frame, and only
/// the size that `header` reports.
fn as_video(file: &Context, tile: u32) -> Result<VideoFrame> {
    let settings = settings(file, tile)?;
    let data = file.item_data(tile)?;
    let unit_type = |unit: &[u8]| unit.first().map_or(0, |byte| byte >> 1 & 0x3f);
    let starts_frame = |slice: &[u8]| slice.get(2).is_some_and(|byte| byte & 0x80 != 0);
    let mut units = settings.parameter_sets();
    let mut slices = settings.split_nals(&data)?;
    slices.retain(|unit| KEY_FRAME_SLICES.contains(&unit_type(unit)));
    let sizes = units
        .iter()
        .filter(|unit| unit_type(unit) == SEQUENCE_PARAMETERS);
    let frames = slices.iter().filter(|slice| starts_frame(slice));
    if sizes.count() > 1 || frames.count() > 1 {
        return Err(Error::Unsupported("a tile of it holds several frames"));
    }
    units.extend(slices);

    let mut stream = Vec::new();
    for unit in units {
        // A start code within a unit would smuggle in another.
        if memchr::memmem::find(unit, &START_CODE[1..]).is_some() {
            return Err(Error::Malformed("its pixels are damaged"));
        }
        stream.extend(START_CODE);
        stream.extend(unit);
    }
    match guarded(|| VideoDecoder::with_threads(1).decode_all(&stream)) {
        Some(Ok(mut frames)) if !frames.is_empty() => Ok(frames.swap_remove(0)),
        Some(Err(hpvcd::DecodeError::UnsupportedBitDepth(_))) => Err(Error::Unsupported(
            "its samples are not of 8, 10 or 12 bits",
        )),
        Some(Err(hpvcd::DecodeError::Unsupported(_))) => {
            Err(Error::Unsupported("it uses a rare extension of HEVC"))
        }
        _ => Err(Error::Malformed("its pixels are damaged")),
    }
}

fn widened(samples: SampleBuf) -> Vec<u16> {
    match samples {
        SampleBuf::U8(samples) => samples.into_iter().map(u16::from).collect(),
        SampleBuf::U16(samples) => samples,
    }
}
