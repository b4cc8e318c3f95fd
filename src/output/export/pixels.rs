//! Scenes as PNG files.

use image::{RgbImage, RgbaImage};

use crate::diag::{Finding, Result};
use crate::face::scene::{Colour, Node};
use crate::face::to_pixels;
use crate::output::draw::{box_path, to_rect};
use crate::sheet::{Area, X, Y};
use crate::units::MM_PER_INCH;

pub fn pixel_size(view: Area, dpi: f64) -> [u32; 2] {
    [X, Y].map(|axis| (view.length(axis) / MM_PER_INCH * dpi).round().max(1.0) as u32)
}

pub fn transparent(nodes: &[Node], view: Area, [width, height]: [u32; 2]) -> Result<RgbaImage> {
    to_pixels(nodes, to_rect(view), width, height)
}

pub fn on_white(mut nodes: Vec<Node>, view: Area, size: [u32; 2]) -> Result<RgbImage> {
    nodes.insert(0, Node::filled(box_path(view.grown(1.0)), Colour::WHITE));
    // In place, since a board may have hundreds of megabytes of pixels.
    let mut bytes = transparent(&nodes, view, size)?.into_raw();
    let pixels = bytes.len() / 4;
    (0..pixels).for_each(|pixel| bytes.copy_within(4 * pixel..4 * pixel + 3, 3 * pixel));
    bytes.truncate(3 * pixels);
    Ok(RgbImage::from_raw(size[X], size[Y], bytes).expect("three bytes are left of each pixel"))
}

/// Takes RGB or RGBA.
pub fn encode(picture: impl Into<image::DynamicImage>, dpi: Option<f64>) -> Result<Vec<u8>> {
    let (picture, mut bytes) = (picture.into(), Vec::new());
    let mut encoder = png::Encoder::new(&mut bytes, picture.width(), picture.height());
    encoder.set_color(if picture.color().has_alpha() { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_compression(png::Compression::Fast);
    encoder.set_pixel_dims(dpi.map(|dpi| {
        let per_metre = (dpi / MM_PER_INCH * 1000.0).round() as u32;
        png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter }
    }));
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(picture.as_bytes())?;
        writer.finish()
    });
    written.map_err(|error| Finding::limit(format!("cannot make a PNG: {error}")).hint("lower print.dpi"))?;
    Ok(bytes)
}
