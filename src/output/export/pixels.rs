//! Renders scenes to pixels, and encodes them as PNG files.

use std::io::Write;

use image::{RgbImage, RgbaImage};

use crate::diag::{Finding, Result};
use crate::face::scene::{Colour, Node};
use crate::face::{Rasteriser, to_pixels};
use crate::output::draw::{box_path, to_rect};
use crate::sheet::{Area, X, Y};
use crate::units::MM_PER_INCH;

/// The width and height in pixels of a view, at least 1 each.
pub fn pixel_size(view: Area, dpi: f64) -> [u32; 2] {
    [X, Y].map(|axis| (view.length(axis) / MM_PER_INCH * dpi).round().max(1.0) as u32)
}

/// Renders a view of the nodes on a transparent ground.
pub fn transparent(nodes: &[Node], view: Area, [width, height]: [u32; 2]) -> Result<RgbaImage> {
    to_pixels(nodes, to_rect(view), width, height)
}

/// Renders a view of the nodes on white paper.
pub fn on_white(mut nodes: Vec<Node>, view: Area, size: [u32; 2]) -> Result<RgbImage> {
    nodes.insert(0, Node::filled(box_path(view.grown(1.0)), Colour::WHITE));
    let bytes = without_alpha(transparent(&nodes, view, size)?.into_raw());
    Ok(RgbImage::from_raw(size[X], size[Y], bytes).expect("three bytes are left of each pixel"))
}

/// Turns RGBA into RGB in place, since there may be hundreds of megabytes of pixels.
fn without_alpha(mut bytes: Vec<u8>) -> Vec<u8> {
    let pixels = bytes.len() / 4;
    for pixel in 0..pixels {
        bytes.copy_within(4 * pixel..4 * pixel + 3, 3 * pixel);
    }
    bytes.truncate(3 * pixels);
    bytes
}

/// An RGB or RGBA picture as a PNG file.
pub fn encode(picture: impl Into<image::DynamicImage>, dpi: Option<f64>) -> Result<Vec<u8>> {
    let picture = picture.into();
    let mut bytes = Vec::new();
    let size = [picture.width(), picture.height()];
    let mut writer = start_png(&mut bytes, size, picture.color().has_alpha(), dpi)?;
    writer
        .write_image_data(picture.as_bytes())
        .map_err(cannot_encode)?;
    writer.finish().map_err(cannot_encode)?;
    Ok(bytes)
}

/// Renders and encodes a band at a time, since a board may have a gigabyte of pixels. Without
/// `alpha` the nodes must be opaque.
pub fn to_png(
    nodes: &[Node],
    view: Area,
    size: [u32; 2],
    alpha: bool,
    dpi: f64,
) -> Result<Vec<u8>> {
    let painting = Rasteriser::new(nodes, to_rect(view), size[X], size[Y])?;
    let mut bytes = Vec::new();
    let mut writer = start_png(&mut bytes, size, alpha, Some(dpi))?;
    let channels = |band| if alpha { band } else { without_alpha(band) };
    if painting.has_bands() {
        let mut stream = writer.stream_writer().map_err(cannot_encode)?;
        painting.bands(|band| Ok(stream.write_all(&channels(band)).map_err(cannot_encode)?))?;
        stream.finish().map_err(cannot_encode)?;
    } else {
        painting.bands(|all| {
            Ok(writer
                .write_image_data(&channels(all))
                .map_err(cannot_encode)?)
        })?;
    }
    writer.finish().map_err(cannot_encode)?;
    Ok(bytes)
}

/// Writes a PNG's header. `dpi` tells other programs the printed size.
fn start_png(
    bytes: &mut Vec<u8>,
    size: [u32; 2],
    alpha: bool,
    dpi: Option<f64>,
) -> Result<png::Writer<&mut Vec<u8>>> {
    let mut encoder = png::Encoder::new(bytes, size[X], size[Y]);
    encoder.set_color(if alpha {
        png::ColorType::Rgba
    } else {
        png::ColorType::Rgb
    });
    encoder.set_compression(png::Compression::Fast);
    encoder.set_pixel_dims(dpi.map(|dpi| {
        let per_metre = (dpi / MM_PER_INCH * 1000.0).round() as u32;
        png::PixelDimensions {
            xppu: per_metre,
            yppu: per_metre,
            unit: png::Unit::Meter,
        }
    }));
    Ok(encoder.write_header().map_err(cannot_encode)?)
}

fn cannot_encode(error: impl std::fmt::Display) -> Finding {
    Finding::limit(format!("cannot make a PNG: {error}")).hint("lower print.dpi")
}
