//! Paints a scene with resvg, within bounds on time and memory.

use std::sync::{Condvar, Mutex};

use image::RgbaImage;
use resvg::tiny_skia::Pixmap;

use super::pixel_cost::PixelCost;
use super::scene::{Node, Paint, Pixels, Rect, Transform, rect};
use super::{svg, to_svg};
use crate::diag::{Finding, Result};
use crate::guard::guarded;

/// The most work, as [`PixelCost`] counts it, that any picture may take, and how much more for each of its pixels.
const MOST_WORK: f32 = 3e8;
const MOST_WORK_A_PIXEL: f32 = 12.0;
/// The most pixels in memory while painting, over all threads.
const MOST_HELD: f32 = 1.8e8;
/// A larger picture is painted in bands of the smaller size, since each layer is as large as what is being painted.
const LARGEST_WHOLE: u32 = 32 << 20;
const BAND: u32 = 16 << 20;

/// A scene that has been found cheap enough to paint.
pub struct Painting {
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
    let pixmap = Painting::new(nodes, view, width, height)?.whole()?;
    Ok(RgbaImage::from_raw(width, height, pixmap.take_demultiplied()).expect("it has that size"))
}

impl Painting {
    pub fn new(nodes: &[Node], view: Rect, width: u32, height: u32) -> Result<Painting> {
        if u64::from(width) * u64::from(height) > super::picture::PIXEL_LIMIT {
            return Err(Finding::limit(format!(
                "{width} × {height} pixels are more than 250 megapixels"
            ))
            .hint("lower `print.dpi`")
            .into());
        } else if packed_bytes(nodes) as f32 > MOST_HELD {
            return Err(too_costly().into());
        }
        let tree = svg::resolve(&to_svg(nodes, view))?;
        let scale = Transform::from_scale(
            width as f32 / tree.size().width(),
            height as f32 / tree.size().height(),
        );
        let rows = if width * height > LARGEST_WHOLE {
            (BAND / width).max(1)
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
                held: cost.held.max(own.held + (width * rows) as f32),
            };
        }
        let is_cheap = cost.work <= MOST_WORK + MOST_WORK_A_PIXEL * (width * height) as f32
            && cost.held <= MOST_HELD;
        if is_cheap {
            Ok(Painting {
                tree,
                scale,
                width,
                height,
                rows,
                cost,
            })
        } else {
            Err(too_costly().into())
        }
    }

    /// Whether it is too large to be painted at once.
    pub fn has_bands(&self) -> bool {
        self.rows < self.height
    }

    /// Hands over the rows of RGBA from the top down, a band at a time. `take` must not wait for other threads.
    pub fn bands(&self, mut take: impl FnMut(Vec<u8>) -> Result<()>) -> Result<()> {
        let _room = Room::wait_for(self.cost.held);
        (0..self.height)
            .step_by(self.rows as usize)
            .try_for_each(|top| take(self.band(top)?.take_demultiplied()))
    }

    /// With its colours multiplied by their opacity.
    pub(super) fn whole(&self) -> Result<Pixmap> {
        let _room = Room::wait_for(self.cost.held);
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

    fn band(&self, top: u32) -> Result<Pixmap> {
        let mut pixmap =
            Pixmap::new(self.width, self.rows.min(self.height - top)).ok_or_else(unpaintable)?;
        let place = self.scale.post_translate(0.0, -(top as f32));
        guarded(|| resvg::render(&self.tree, place, &mut pixmap.as_mut()))
            .ok_or_else(unpaintable)?;
        Ok(pixmap)
    }
}

/// usvg keeps a copy of a picture's bytes for each place where it is shown.
fn packed_bytes(nodes: &[Node]) -> usize {
    let of_node = |node: &Node| match node {
        Node::Group(group) => {
            packed_bytes(&group.nodes)
                + group
                    .mask
                    .as_ref()
                    .map_or(0, |mask| packed_bytes(&mask.nodes))
        }
        Node::Scene(scene) => packed_bytes(&scene.nodes),
        Node::Raster(raster) => match &raster.pixels {
            Pixels::Jpeg { bytes, .. } | Pixels::Png { bytes, .. } => bytes.len(),
        },
        Node::Path(shape) => match &shape.fill {
            Some((Paint::Pattern(pattern), _)) => packed_bytes(&pattern.tile.nodes),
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

/// A share of the pixels that may be in memory, so that large pictures take turns.
struct Room(u64);

static TAKEN: (Mutex<u64>, Condvar) = (Mutex::new(0), Condvar::new());

impl Room {
    fn wait_for(pixels: f32) -> Room {
        let pixels = pixels as u64;
        let taken = TAKEN.0.lock().expect("no holder panics");
        let is_full = |taken: &mut u64| *taken > 0 && *taken + pixels > MOST_HELD as u64;
        *TAKEN
            .1
            .wait_while(taken, is_full)
            .expect("no holder panics") += pixels;
        Room(pixels)
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        *TAKEN.0.lock().expect("no holder panics") -= self.0;
        TAKEN.1.notify_all();
    }
}
