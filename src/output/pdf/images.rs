//! Pictures as image XObjects.
//!
//! PDF reads JPEG, and with a predictor it reads PNG's compressed rows, so most pictures are passed
//! on as they are. Only one with alpha is decoded, since PDF keeps that apart as a soft mask.

use image::{DynamicImage, GrayImage, ImageFormat, ImageReader};
use lopdf::{Dictionary, Stream, dictionary};

use crate::face::scene::{Pixels, Raster};
use crate::face::to_png;

pub fn image(raster: &Raster) -> Stream {
    match &raster.pixels {
        Pixels::Jpeg { bytes, grey } => {
            Stream::new(entries(raster, *grey, "DCTDecode"), bytes.clone())
        }
        Pixels::Png {
            bytes,
            grey,
            alpha: false,
        } => png_stream(raster, *grey, bytes),
        Pixels::Png {
            bytes,
            grey,
            alpha: true,
        } => with_soft_mask(raster, *grey, bytes),
    }
}

/// The dictionary of an image with 8 bits a channel.
fn entries(raster: &Raster, grey: bool, filter: &str) -> Dictionary {
    dictionary! {
        "Type" => "XObject",
        "Subtype" => "Image",
        "Width" => raster.width,
        "Height" => raster.height,
        "BitsPerComponent" => 8,
        "ColorSpace" => if grey { "DeviceGray" } else { "DeviceRGB" },
        "Filter" => filter,
    }
}

/// An image from a PNG file with no alpha.
fn png_stream(raster: &Raster, grey: bool, png: &[u8]) -> Stream {
    /// Each row starts with the number of its own PNG filter.
    const PNG_PREDICTOR: i32 = 15;
    let parameters = dictionary! {
        "Predictor" => PNG_PREDICTOR,
        "Colors" => if grey { 1 } else { 3 },
        "Columns" => raster.width,
    };
    let mut entries = entries(raster, grey, "FlateDecode");
    entries.set("DecodeParms", parameters);
    Stream::new(entries, idat(png))
}

/// Splits a PNG file with alpha into an image and its soft mask.
fn with_soft_mask(raster: &Raster, grey: bool, png: &[u8]) -> Stream {
    let mut reader = ImageReader::with_format(std::io::Cursor::new(png), ImageFormat::Png);
    reader.no_limits();
    let rgba = reader.decode().expect("we encoded it").into_rgba8();
    let channel = |index: usize| {
        GrayImage::from_fn(rgba.width(), rgba.height(), |x, y| {
            [rgba[(x, y)][index]].into()
        })
        .into()
    };
    let encode = |part: DynamicImage| to_png(&part).expect("encoding to memory cannot fail");
    let mask = png_stream(raster, true, &encode(channel(3)));
    let colours = if grey {
        channel(0)
    } else {
        DynamicImage::from(rgba).into_rgb8().into()
    };
    let mut image = png_stream(raster, grey, &encode(colours));
    image.dict.set("SMask", mask);
    image
}

/// The contents of a PNG's IDAT chunks.
fn idat(png: &[u8]) -> Vec<u8> {
    let mut rows = Vec::with_capacity(png.len());
    // After the signature, each chunk is a length, a type, its data and a checksum. All but the
    // data have four bytes.
    let mut rest = &png[8..];
    while let [a, b, c, d, chunk @ ..] = rest {
        let length = u32::from_be_bytes([*a, *b, *c, *d]) as usize;
        if chunk.starts_with(b"IDAT") {
            rows.extend(&chunk[4..4 + length]);
        }
        rest = &chunk[8 + length..];
    }
    rows
}
