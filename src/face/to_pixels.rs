//! Paints a scene with resvg.

use image::RgbaImage;
use resvg::tiny_skia::{Pixmap, PixmapMut};

use super::scene::{Node, Rect, Transform};
use super::{svg, to_svg};
use crate::diag::{Finding, Result};
use crate::guard::guarded;

/// `view` stretched over exactly this many pixels, transparent where nothing is drawn.
pub fn to_pixels(nodes: &[Node], view: Rect, width: u32, height: u32) -> Result<RgbaImage> {
    if u64::from(width) * u64::from(height) > super::picture::PIXEL_LIMIT {
        return Err(Finding::limit(format!("{width} × {height} pixels are more than 250 megapixels"))
            .hint("lower `print.dpi`")
            .into());
    }
    let tree = svg::resolve(&to_svg(nodes, view), true)?;
    let scale = Transform::from_scale(width as f32 / tree.size().width(), height as f32 / tree.size().height());
    let draw = |pixmap: &mut PixmapMut| {
        resvg::render(&tree, scale, pixmap);
        Some(())
    };
    paint(width, height, draw)
        .ok_or_else(|| Finding::invalid("a piece cannot be painted").hint("look for a huge number in its SVG").into())
}

pub fn paint(width: u32, height: u32, draw: impl FnOnce(&mut PixmapMut) -> Option<()>) -> Option<RgbaImage> {
    let mut pixmap = Pixmap::new(width, height)?;
    guarded(|| draw(&mut pixmap.as_mut()))??;
    RgbaImage::from_raw(width, height, pixmap.take_demultiplied())
}
