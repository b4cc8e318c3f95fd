//! Pictures as PDF images. PDF reads both JPEG and PNG's packing, so most are passed on as they are.

use image::{DynamicImage, GrayImage};
use lopdf::{Stream, dictionary};

use crate::face::scene::{Pixels, Raster};
use crate::face::to_png;

pub fn image(raster: &Raster) -> Stream {
    let stream = |grey: bool, filter: &str, bytes: Vec<u8>| {
        let mut entries = dictionary! {
            "Type" => "XObject", "Subtype" => "Image", "Width" => raster.width, "Height" => raster.height,
            "BitsPerComponent" => 8, "ColorSpace" => if grey { "DeviceGray" } else { "DeviceRGB" }, "Filter" => filter,
        };
        if filter == "FlateDecode" {
            entries.set(
                "DecodeParms",
                dictionary! { "Predictor" => 15, "Colors" => if grey { 1 } else { 3 }, "Columns" => raster.width },
            );
        }
        Stream::new(entries, bytes)
    };
    match &raster.pixels {
        Pixels::Jpeg { bytes, grey } => stream(*grey, "DCTDecode", bytes.clone()),
        Pixels::Png {
            bytes,
            grey,
            alpha: false,
        } => stream(*grey, "FlateDecode", packed_rows(bytes)),
        Pixels::Png {
            bytes,
            grey,
            alpha: true,
        } => {
            let mut reader = image::ImageReader::with_format(
                std::io::Cursor::new(bytes),
                image::ImageFormat::Png,
            );
            reader.no_limits();
            let whole = reader.decode().expect("we packed it").into_rgba8();
            let channel = |index: usize| {
                GrayImage::from_fn(whole.width(), whole.height(), |x, y| {
                    [whole[(x, y)][index]].into()
                })
                .into()
            };
            let repack = |part: DynamicImage| {
                packed_rows(&to_png(&part).expect("packing to memory cannot fail"))
            };
            let mask = stream(true, "FlateDecode", repack(channel(3)));
            let colours = if *grey {
                channel(0)
            } else {
                DynamicImage::from(whole).into_rgb8().into()
            };
            let mut image = stream(*grey, "FlateDecode", repack(colours));
            image.dict.set("SMask", mask);
            image
        }
    }
}

/// The contents of a PNG's IDAT chunks.
fn packed_rows(png: &[u8]) -> Vec<u8> {
    let mut rows = Vec::with_capacity(png.len());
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
