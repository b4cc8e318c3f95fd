//! The scene graph that every output draws: paths, glyph runs and shared pictures, with y running
//! down.
//!
//! It holds only what both PDF and SVG can express. Scenes and rasters are shared through `Arc`, so
//! that an output can store each of them once.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

pub use usvg::tiny_skia_path::{Path, PathBuilder, PathSegment, Rect, Stroke, Transform};
pub use usvg::{BlendMode, FillRule};

use super::fonts::Font;
use super::symbol::Credits;
use crate::units::Size;

/// In sRGB.
pub type Rgb = [u8; 3];

/// A drawing with its origin at the top left. What lies outside `size` is its bleed: the user of a
/// scene clips it.
#[derive(Clone, Debug)]
pub struct Scene {
    /// Millimetres for a face; a picture's own units for a picture.
    pub size: Size,
    pub nodes: Vec<Node>,
    pub credits: Credits,
    /// The elements of a face whose ids end in a number, such as `square-7`, and the box around
    /// each.
    pub(super) spaces: Arc<HashMap<String, DrawnSpace>>,
    /// From the units of `spaces` to the scene's.
    pub(super) stretch: Transform,
    /// Computed on first use.
    pub(super) fingerprint: OnceLock<u64>,
}

/// An element of a face that a zone may lie on.
#[derive(Clone, Debug)]
pub struct DrawnSpace {
    pub area: Rect,
    pub line: Option<DrawnLine>,
}

#[derive(Clone, Debug, Default)]
pub struct DrawnLine {
    pub points: Vec<usvg::tiny_skia_path::Point>,
    pub width: f32,
}

/// One element of a scene. Later nodes are painted over earlier ones.
#[derive(Clone, Debug)]
pub enum Node {
    Group(Box<Group>),
    Path(Box<PaintedPath>),
    Text(Box<GlyphRun>),
    /// Fills the unit square.
    Raster(Arc<Raster>),
    /// A drawing that may be placed many times, and is stored once.
    Scene(Arc<Scene>),
}

/// Nodes that are transformed and composited together.
#[derive(Clone, Debug)]
pub struct Group {
    pub transform: Transform,
    /// In the space that `transform` sets up, as are the mask and the nodes.
    pub clip: Option<(Path, FillRule)>,
    pub mask: Option<Mask>,
    pub opacity: f32,
    pub blend: BlendMode,
    /// Whether the blend modes of its nodes stop at the group, as they also do under a mask or an
    /// opacity.
    pub isolated: bool,
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
pub struct Mask {
    /// True for a luminance mask, false for an alpha mask.
    pub is_luminance: bool,
    pub nodes: Vec<Node>,
}

/// A path with its fill and stroke.
#[derive(Clone, Debug)]
pub struct PaintedPath {
    pub path: Path,
    pub fill: Option<(Paint, FillRule)>,
    /// Drawn over the fill.
    pub stroke: Option<(Colour, Stroke)>,
    /// Dash lengths and their offset.
    pub dashes: Option<(Vec<f32>, f32)>,
}

/// An sRGB colour with an opacity from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour {
    pub rgb: Rgb,
    pub opacity: f32,
}

#[derive(Clone, Debug)]
pub enum Paint {
    Solid(Colour),
    Gradient(Box<Gradient>),
    Pattern(Box<Pattern>),
}

/// A tile, clipped to its size and repeated edge to edge from the origin of `transform`.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub tile: Arc<Scene>,
    pub transform: Transform,
}

/// A padded gradient: its first and last colours continue past its ends.
#[derive(Clone, Debug)]
pub struct Gradient {
    pub geometry: GradientGeometry,
    pub transform: Transform,
    /// Offsets from 0 to 1, in order.
    pub stops: Vec<(f32, Colour)>,
}

#[derive(Clone, Copy, Debug)]
pub enum GradientGeometry {
    /// x1, y1, x2, y2.
    Linear([f32; 4]),
    /// The x, y and radius of the first circle, then of the last.
    Radial([f32; 6]),
}

/// Glyphs of one font, size and colour.
#[derive(Clone, Debug)]
pub struct GlyphRun {
    pub font: Arc<Font>,
    pub size: f32,
    pub colour: Colour,
    /// Synthetic bold: the width of a stroke around each glyph, or 0 for none.
    pub embolden: f32,
    pub glyphs: Vec<Glyph>,
    /// The text that the glyphs stand for, in their order.
    pub text: String,
}

/// One glyph, with its origin on the baseline at `x` and `y`.
#[derive(Clone, Copy, Debug)]
pub struct Glyph {
    pub id: u16,
    /// How many bytes of the run's text this glyph stands for.
    pub text_len: u16,
    pub x: f32,
    pub y: f32,
}

/// An image, with its size in pixels.
#[derive(Debug)]
pub struct Raster {
    pub width: u32,
    pub height: u32,
    pub pixels: Pixels,
    /// A hash of the pixels.
    pub id: u64,
}

/// Pixels stay compressed, so that a deck of pictures fits in memory.
#[derive(Debug)]
pub enum Pixels {
    /// Without its metadata.
    Jpeg { bytes: Vec<u8>, grey: bool },
    /// Eight bits a channel, with no palette and no interlacing.
    Png {
        bytes: Vec<u8>,
        grey: bool,
        alpha: bool,
    },
}

impl Pixels {
    /// The encoded file.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Pixels::Jpeg { bytes, .. } | Pixels::Png { bytes, .. } => bytes,
        }
    }
}

impl PaintedPath {
    /// A path with neither fill nor stroke.
    pub fn unpainted(path: Path) -> PaintedPath {
        PaintedPath {
            path,
            fill: None,
            stroke: None,
            dashes: None,
        }
    }
}

impl GlyphRun {
    /// All of the glyphs as one path. `None` if they are all blank.
    pub fn outline(&self) -> Option<Path> {
        let mut all = PathBuilder::new();
        for glyph in &self.glyphs {
            let place = Transform::from_row(self.size, 0.0, 0.0, self.size, glyph.x, glyph.y);
            if let Some(outline) = self.font.outline(glyph.id)
                && let Some(placed) = outline.transform(place)
            {
                all.push_path(&placed);
            }
        }
        all.finish()
    }
}

impl Scene {
    pub fn new(size: Size, nodes: Vec<Node>) -> Scene {
        Scene {
            size,
            credits: Credits::of(&nodes),
            nodes,
            spaces: Arc::default(),
            stretch: Transform::identity(),
            fingerprint: OnceLock::new(),
        }
    }

    /// The box around the element with an id such as `square-7`.
    pub fn space(&self, id: &str) -> Option<Rect> {
        self.spaces.get(id)?.area.transform(self.stretch)
    }

    /// The course of that element, if it is a line.
    pub fn space_line(&self, id: &str) -> Option<DrawnLine> {
        let mut line = self.spaces.get(id)?.line.clone()?;
        self.stretch.map_points(&mut line.points);
        line.width *= self.stretch.get_scale().0;
        Some(line)
    }
}

impl Colour {
    pub const BLACK: Colour = Colour::opaque([0; 3]);
    pub const WHITE: Colour = Colour::opaque([255; 3]);
    pub const TRANSPARENT: Colour = Colour {
        opacity: 0.0,
        ..Colour::BLACK
    };

    pub const fn opaque(rgb: Rgb) -> Colour {
        Colour { rgb, opacity: 1.0 }
    }
}

impl Group {
    pub fn new(transform: Transform, nodes: Vec<Node>) -> Group {
        Group {
            transform,
            clip: None,
            mask: None,
            opacity: 1.0,
            blend: BlendMode::Normal,
            isolated: false,
            nodes,
        }
    }
}

impl From<Group> for Node {
    fn from(group: Group) -> Node {
        Node::Group(Box::new(group))
    }
}

impl Node {
    /// A group that only applies a transform.
    pub fn transformed(transform: Transform, nodes: Vec<Node>) -> Node {
        Group::new(transform, nodes).into()
    }

    pub fn clipped(clip: Path, nodes: Vec<Node>) -> Node {
        Group {
            clip: Some((clip, FillRule::NonZero)),
            ..Group::new(Transform::identity(), nodes)
        }
        .into()
    }

    pub fn filled(path: Path, colour: Colour) -> Node {
        let fill = Some((Paint::Solid(colour), FillRule::NonZero));
        Node::Path(Box::new(PaintedPath {
            fill,
            ..PaintedPath::unpainted(path)
        }))
    }

    /// With no `dashes`, the line is solid.
    pub fn stroked(path: Path, colour: Colour, width: f32, dashes: &[f32]) -> Node {
        let stroke = Some((
            colour,
            Stroke {
                width,
                ..Stroke::default()
            },
        ));
        let dashes = (!dashes.is_empty()).then(|| (dashes.to_vec(), 0.0));
        Node::Path(Box::new(PaintedPath {
            path,
            fill: None,
            stroke,
            dashes,
        }))
    }
}

/// A rectangle. One with no area, or out of range, becomes a point.
pub fn rect(x: f64, y: f64, width: f64, height: f64) -> Rect {
    Rect::from_xywh(x as f32, y as f32, width as f32, height as f32)
        .unwrap_or_else(|| Rect::from_ltrb(0.0, 0.0, 0.0, 0.0).expect("a point is a rectangle"))
}

/// The cut area of a piece, with `bleed` added all round.
pub fn with_bleed(size: Size, bleed: f64) -> Rect {
    rect(
        -bleed,
        -bleed,
        size.width + 2.0 * bleed,
        size.height + 2.0 * bleed,
    )
}

/// By how much a transform scales lengths, on average.
pub fn scale_of(transform: Transform) -> f32 {
    (transform.sx * transform.sy - transform.kx * transform.ky)
        .abs()
        .sqrt()
}

/// Maps the unit square to `area`.
pub fn onto(area: Rect) -> Transform {
    Transform::from_row(area.width(), 0.0, 0.0, area.height(), area.x(), area.y())
}

pub fn corners(area: Rect) -> [(f32, f32); 4] {
    [
        (area.left(), area.top()),
        (area.right(), area.top()),
        (area.left(), area.bottom()),
        (area.right(), area.bottom()),
    ]
}

/// The smallest box that holds all of `areas`.
pub fn union(areas: impl IntoIterator<Item = Rect>) -> Option<Rect> {
    areas.into_iter().reduce(|a, b| {
        Rect::from_ltrb(
            a.left().min(b.left()),
            a.top().min(b.top()),
            a.right().max(b.right()),
            a.bottom().max(b.bottom()),
        )
        .unwrap_or(a)
    })
}

/// A box that holds all that the nodes draw, and perhaps more.
pub fn bounds(nodes: &[Node]) -> Option<Rect> {
    union(nodes.iter().filter_map(node_bounds))
}

fn node_bounds(node: &Node) -> Option<Rect> {
    match node {
        Node::Group(group) => {
            let inner = match &group.clip {
                Some((clip, _)) => clip.bounds(),
                None => bounds(&group.nodes)?,
            };
            inner.transform(group.transform)
        }
        Node::Path(shape) => {
            // A mitred corner reaches the farthest.
            let reach = shape.stroke.as_ref().map_or(0.0, |(_, stroke)| {
                stroke.width * stroke.miter_limit.max(2.0) / 2.0
            });
            shape.path.bounds().outset(reach, reach)
        }
        Node::Text(run) => {
            // A generous margin around the origins saves reading the outlines.
            let origins = run
                .glyphs
                .iter()
                .filter_map(|glyph| Rect::from_xywh(glyph.x, glyph.y, 0.0, 0.0));
            union(origins)?.outset(run.size * 2.0, run.size * 1.5)
        }
        Node::Raster(_) => Some(rect(0.0, 0.0, 1.0, 1.0)),
        Node::Scene(scene) => bounds(&scene.nodes),
    }
}
