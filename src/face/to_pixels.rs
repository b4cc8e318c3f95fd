//! Rasterises a scene with resvg, within bounds on time and memory.
//!
//! The scene is written as SVG and parsed by usvg. Its cost is estimated before any pixel is
//! painted, and a large image is painted in horizontal bands.

use std::sync::{Condvar, Mutex};

use image::RgbaImage;
use resvg::tiny_skia::Pixmap;

use super::pixel_cost::PixelCost;
use super::scene::{Node, Paint, Rect, Transform, rect};
use super::{svg, to_svg};
use crate::diag::{Finding, Result};
use crate::guard::guarded;

/// The most work, as [`PixelCost`] counts it, that any picture may take, and how much more for each
/// of its pixels.
const MAX_WORK: f32 = 3e8;
const MAX_WORK_PER_PIXEL: f32 = 12.0;
/// The most pixels in memory while painting, over all threads.
const MAX_LIVE_PIXELS: f32 = 1.8e8;
/// An image with more pixels is painted in bands of `BAND_PIXELS`, since each of resvg's layers can
/// be as large as the canvas.
const MAX_UNBANDED_PIXELS: u32 = 32 << 20;
const BAND_PIXELS: u32 = 16 << 20;

/// A scene that has been found cheap enough to paint.
pub struct Rasteriser {
    tree: usvg::Tree,
    scale: Transform,
    width: u32,
    height: u32,
    /// The rows of one band.
    rows: u32,
    pub(super) cost: PixelCost,
}

/// `view` stretched over exactly this many pixels, transparent where nothing is drawn.
pub fn to_pixels(nodes: &[Node], view: Rect, width: u32, height: u32) -> Result<RgbaImage> {
    let pixmap = Rasteriser::new(nodes, view, width, height)?.whole()?;
    Ok(RgbaImage::from_raw(width, height, pixmap.take_demultiplied()).expect("it has that size"))
}

impl Rasteriser {
    /// Prepares to paint `view` at this many pixels, or fails if that would cost too much.
    pub fn new(nodes: &[Node], view: Rect, width: u32, height: u32) -> Result<Rasteriser> {
        if u64::from(width) * u64::from(height) > super::picture::PIXEL_LIMIT {
            return Err(Finding::limit(format!(
                "{width} × {height} pixels are more than 250 megapixels"
            ))
            .hint("lower `print.dpi`")
            .into());
        }
        if encoded_bytes(nodes) as f32 > MAX_LIVE_PIXELS {
            return Err(too_costly().into());
        }
        let tree = svg::resolve(&to_svg(nodes, view))?;
        let scale = Transform::from_scale(
            width as f32 / tree.size().width(),
            height as f32 / tree.size().height(),
        );
        let rows = if width * height > MAX_UNBANDED_PIXELS {
            (BAND_PIXELS / width).max(1)
        } else {
            height.max(1)
        };
        let mut cost = PixelCost::default();
        for top in (0..height).step_by(rows as usize) {
            let band = rect(0.0, top.into(), width.into(), rows.min(height - top).into());
            let own =
                guarded(|| PixelCost::of(tree.root(), scale, band)).ok_or_else(unpaintable)?;
            cost = PixelCost {
                work: cost.work + own.work,
                peak_pixels: cost
                    .peak_pixels
                    .max(own.peak_pixels + (width * rows) as f32),
            };
        }
        let is_cheap = cost.work <= MAX_WORK + MAX_WORK_PER_PIXEL * (width * height) as f32
            && cost.peak_pixels <= MAX_LIVE_PIXELS;
        if !is_cheap {
            return Err(too_costly().into());
        }
        Ok(Rasteriser {
            tree,
            scale,
            width,
            height,
            rows,
            cost,
        })
    }

    /// Whether it is too large to be painted at once.
    pub fn has_bands(&self) -> bool {
        self.rows < self.height
    }

    /// Hands over the rows of RGBA from the top down, a band at a time. `take` must not wait for
    /// other threads.
    pub fn bands(&self, mut take: impl FnMut(Vec<u8>) -> Result<()>) -> Result<()> {
        let _permit = MemoryPermit::acquire(self.cost.peak_pixels);
        for top in (0..self.height).step_by(self.rows as usize) {
            take(self.band(top)?.take_demultiplied())?;
        }
        Ok(())
    }

    /// The whole image, with premultiplied alpha.
    pub(super) fn whole(&self) -> Result<Pixmap> {
        let _permit = MemoryPermit::acquire(self.cost.peak_pixels);
        if !self.has_bands() {
            return self.band(0);
        }
        let mut bytes = Vec::new();
        let size = resvg::tiny_skia::IntSize::from_wh(self.width, self.height);
        bytes
            .try_reserve_exact(4 * self.width as usize * self.height as usize)
            .map_err(|_| too_costly())?;
        for top in (0..self.height).step_by(self.rows as usize) {
            bytes.extend_from_slice(self.band(top)?.data());
        }
        Ok(size
            .and_then(|size| Pixmap::from_vec(bytes, size))
            .ok_or_else(unpaintable)?)
    }

    /// Paints the band that starts at row `top`.
    fn band(&self, top: u32) -> Result<Pixmap> {
        let mut pixmap =
            Pixmap::new(self.width, self.rows.min(self.height - top)).ok_or_else(unpaintable)?;
        let place = self.scale.post_translate(0.0, -(top as f32));
        guarded(|| resvg::render(&self.tree, place, &mut pixmap.as_mut()))
            .ok_or_else(unpaintable)?;
        Ok(pixmap)
    }
}

/// The encoded size of all rasters. usvg keeps a copy for each place where one is shown.
fn encoded_bytes(nodes: &[Node]) -> usize {
    let of_node = |node: &Node| match node {
        Node::Group(group) => {
            encoded_bytes(&group.nodes)
                + group
                    .mask
                    .as_ref()
                    .map_or(0, |mask| encoded_bytes(&mask.nodes))
        }
        Node::Scene(scene) => encoded_bytes(&scene.nodes),
        Node::Raster(raster) => raster.pixels.bytes().len(),
        Node::Path(shape) => match &shape.fill {
            Some((Paint::Pattern(pattern), _)) => encoded_bytes(&pattern.tile.nodes),
            _ => 0,
        },
        Node::Text(_) => 0,
    };
    nodes.iter().map(of_node).sum()
}

pub(super) fn too_costly() -> Finding {
    Finding::limit("a piece would take too long, or too much memory, to paint as pixels")
        .hint("use fewer see-through groups, masks, filters and dashes, or lower `print.dpi`")
}

pub(super) fn unpaintable() -> Finding {
    Finding::invalid("a piece cannot be painted").hint("look for a huge number in its SVG")
}

/// A permit of a counting semaphore over the pixels in memory, so that large images take turns.
struct MemoryPermit(u64);

static RESERVED_PIXELS: Mutex<u64> = Mutex::new(0);
static RELEASED: Condvar = Condvar::new();

impl MemoryPermit {
    /// Blocks until the pixels fit under the limit, or no other permit is held.
    fn acquire(pixels: f32) -> MemoryPermit {
        let pixels = pixels as u64;
        let is_full =
            |reserved: &mut u64| *reserved > 0 && *reserved + pixels > MAX_LIVE_PIXELS as u64;
        let reserved = RESERVED_PIXELS.lock().expect("no holder panics");
        let mut reserved = RELEASED
            .wait_while(reserved, is_full)
            .expect("no holder panics");
        *reserved += pixels;
        MemoryPermit(pixels)
    }
}

impl Drop for MemoryPermit {
    fn drop(&mut self) {
        *RESERVED_PIXELS.lock().expect("no holder panics") -= self.0;
        RELEASED.notify_all();
    }
}
