//! Writes a scene's nodes as a content stream, and notes what the stream refers to.
//!
//! The writer tracks the graphics state, and leaves out operators that would not change it. A group
//! with opacity, a mask or a blend mode becomes a transparency group in a form of its own.

mod paint;
mod text;

use std::collections::BTreeMap;

use printpdf::Shading;
use usvg::tiny_skia_path::{LineCap, LineJoin};
use xxhash_rust::xxh3::xxh3_64;

use super::fonts::FontSubset;
use super::inventory::Inventory;
use super::syntax::ContentBytes;
use crate::face::scene::*;

/// A content stream, and the resources that it names.
pub struct Content {
    pub bytes: Vec<u8>,
    /// By name. A name comes from the inventory or from a hash, so it means one thing throughout
    /// the file.
    pub resources: BTreeMap<String, Resource>,
}

/// Something that a stream refers to by name, with what is needed to make its object.
pub enum Resource {
    Font,
    /// An image or a shared scene, which the inventory has.
    XObject,
    /// Nodes that are blended as one.
    Layer(Box<Form>),
    /// A pattern's tile.
    Tiling(Box<Form>),
    Shading(Shading),
    ExtGState(ExtGState),
}

/// The makings of a form XObject.
pub struct Form {
    pub content: Content,
    pub bounds: Rect,
}

/// A part of the graphics state that PDF sets through a named dictionary.
pub enum ExtGState {
    Opacity {
        fill: f32,
        stroke: f32,
    },
    Blend(BlendMode),
    Mask {
        layer: String,
        form: Box<Form>,
        by_brightness: bool,
    },
}

/// Writes one content stream. Each form within it gets a writer of its own.
pub struct ContentWriter<'a> {
    inventory: &'a Inventory<'a>,
    fonts: &'a [FontSubset],
    out: ContentBytes,
    resources: BTreeMap<String, Resource>,
    state: GraphicsState,
}

/// What is known to be in force, so that it is not written again. A form starts opaque, and knows
/// nothing else.
#[derive(Clone, Copy, Default)]
struct GraphicsState {
    fill: Option<Rgb>,
    stroke: Option<Rgb>,
    /// Of fills and strokes, from 0 to 255, so that the default is opaque.
    transparency: (f32, f32),
    /// Width, cap, join and miter limit.
    line: Option<(f32, u8, u8, f32)>,
    /// Whether lines are known to have no dashes.
    solid: bool,
    /// The font's index and size.
    font: Option<(usize, f32)>,
}

impl<'a> ContentWriter<'a> {
    pub fn new(inventory: &'a Inventory<'a>, fonts: &'a [FontSubset]) -> ContentWriter<'a> {
        ContentWriter {
            inventory,
            fonts,
            out: ContentBytes::default(),
            resources: BTreeMap::new(),
            state: GraphicsState::default(),
        }
    }

    /// A page's stream. It starts by changing to millimetres from the top left corner, and `height`
    /// is in those.
    pub fn page(mut self, nodes: &[Node], points_per_mm: f64, height: f64) -> Content {
        self.out.0.reserve(16 << 10);
        self.out.0.extend(
            format!(
                "{points_per_mm:.7} 0 0 -{points_per_mm:.7} 0 {:.4} cm\n",
                height * points_per_mm
            )
            .bytes(),
        );
        self.finish(nodes)
    }

    /// Writes nodes as a stream of their own.
    pub fn form(&self, nodes: &[Node]) -> Form {
        Form {
            content: ContentWriter::new(self.inventory, self.fonts).finish(nodes),
            bounds: bounds(nodes).unwrap_or(rect(0.0, 0.0, 1.0, 1.0)),
        }
    }

    fn finish(mut self, nodes: &[Node]) -> Content {
        self.nodes(nodes);
        Content {
            bytes: self.out.0,
            resources: self.resources,
        }
    }

    /// Writes an operator that takes a resource, and notes the resource.
    fn refer(&mut self, name: String, resource: Resource, operator: &str) {
        self.out.name(&name);
        self.out.op(&[], operator);
        self.resources.insert(name, resource);
    }

    /// Draws between a save and a restore of the graphics state.
    fn saved(&mut self, draw: impl FnOnce(&mut Self)) {
        let outer = self.state;
        self.out.op(&[], "q");
        draw(self);
        self.out.op(&[], "Q");
        // Some programs that extract text forget that this restores the font.
        self.state = GraphicsState {
            font: None,
            ..outer
        };
    }

    /// Draws nodes in order. A group whose transform is degenerate shows nothing, and is left out.
    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Group(group)
                    if group.transform.is_finite() && scale_of(group.transform) > 0.0 =>
                {
                    self.saved(|writer| writer.group(group))
                }
                Node::Group(_) => {}
                Node::Path(shape) => self.shape(shape),
                Node::Text(run) => self.text(run),
                Node::Raster(raster) => self.saved(|writer| writer.raster(raster)),
                Node::Scene(scene) => match self.inventory.form_of(scene) {
                    Some(index) => {
                        self.opacity(1.0, 1.0);
                        self.refer(format!("S{index}"), Resource::XObject, "Do");
                    }
                    None => self.nodes(&scene.nodes),
                },
            }
        }
    }

    /// Draws a picture in the unit square. PDF has its first row at y = 1, so it is flipped.
    fn raster(&mut self, raster: &Raster) {
        let index = self
            .inventory
            .rasters
            .get_index_of(&raster.id)
            .expect("it is listed");
        self.opacity(1.0, 1.0);
        self.out.op(&[1.0, 0.0, 0.0, -1.0, 0.0, 1.0], "cm");
        self.refer(format!("I{index}"), Resource::XObject, "Do");
    }

    /// Draws a group, in place if it only transforms and clips. The caller saves the state.
    fn group(&mut self, group: &Group) {
        self.out.transform(group.transform);
        if let Some((path, rule)) = &group.clip {
            self.clip(path, *rule);
        }
        if group.mask.is_none()
            && group.opacity == 1.0
            && group.blend == BlendMode::Normal
            && !group.isolated
        {
            return self.nodes(&group.nodes);
        }
        if let Some(mask) = &group.mask {
            self.opacity(1.0, 1.0);
            let (layer, form) = self.layer(&mask.nodes);
            let name = format!("M{}{layer}", u8::from(mask.is_luminance));
            self.refer(
                name,
                Resource::ExtGState(ExtGState::Mask {
                    layer,
                    form,
                    by_brightness: mask.is_luminance,
                }),
                "gs",
            );
        }
        if group.blend != BlendMode::Normal {
            self.refer(
                format!("B{}", group.blend as u8),
                Resource::ExtGState(ExtGState::Blend(group.blend)),
                "gs",
            );
        }
        self.opacity(group.opacity, group.opacity);
        let (name, form) = self.layer(&group.nodes);
        self.refer(name, Resource::Layer(form), "Do");
    }

    /// A form that is named by its content, so that equal ones are stored once.
    fn layer(&self, nodes: &[Node]) -> (String, Box<Form>) {
        let form = self.form(nodes);
        (
            format!("L{:x}", xxh3_64(&form.content.bytes)),
            Box::new(form),
        )
    }

    fn clip(&mut self, path: &Path, rule: FillRule) {
        self.out.path(path);
        self.out.op(
            &[],
            if rule == FillRule::EvenOdd {
                "W* n"
            } else {
                "W n"
            },
        );
    }

    /// Sets the opacities, rounded to 255ths so that few distinct states are needed.
    fn opacity(&mut self, fill: f32, stroke: f32) {
        let fill = (fill * 255.0).round();
        let stroke = (stroke * 255.0).round();
        let transparency = (255.0 - fill, 255.0 - stroke);
        if self.state.transparency == transparency {
            return;
        }
        self.state.transparency = transparency;
        let state = ExtGState::Opacity {
            fill: fill / 255.0,
            stroke: stroke / 255.0,
        };
        self.refer(
            format!("A{fill}_{stroke}"),
            Resource::ExtGState(state),
            "gs",
        );
    }

    fn fill_colour(&mut self, rgb: Rgb) {
        if self.state.fill.replace(rgb) != Some(rgb) {
            self.out.colour(rgb, "g", "rg");
        }
    }

    /// Fills and strokes a path.
    fn shape(&mut self, shape: &PaintedPath) {
        let fill = match &shape.fill {
            Some((Paint::Solid(colour), rule)) => Some((*colour, *rule)),
            Some((Paint::Gradient(gradient), rule)) => {
                self.gradient(&shape.path, *rule, gradient);
                None
            }
            Some((Paint::Pattern(pattern), rule)) => {
                self.pattern(&shape.path, *rule, pattern);
                None
            }
            None => None,
        };
        let stroke = shape.stroke.as_ref().map(|(colour, _)| colour.opacity);
        // Viewers disagree on a see-through stroke drawn together with its fill.
        let in_one_operator =
            fill.is_some_and(|(colour, _)| colour.opacity == 1.0) && stroke == Some(1.0);
        if let Some((colour, rule)) = fill {
            self.opacity(colour.opacity, 1.0);
            self.fill_colour(colour.rgb);
            if in_one_operator {
                self.set_stroke_of(shape);
            }
            self.out.path(&shape.path);
            let operator = match (in_one_operator, rule) {
                (false, FillRule::NonZero) => "f",
                (false, FillRule::EvenOdd) => "f*",
                (true, FillRule::NonZero) => "B",
                (true, FillRule::EvenOdd) => "B*",
            };
            self.out.op(&[], operator);
        }
        if !in_one_operator && let Some(opacity) = stroke {
            self.opacity(1.0, opacity);
            self.set_stroke_of(shape);
            self.out.path(&shape.path);
            self.out.op(&[], "S");
        }
    }

    fn set_stroke_of(&mut self, shape: &PaintedPath) {
        if let Some((colour, stroke)) = &shape.stroke {
            self.set_stroke(*colour, stroke, shape.dashes.as_ref());
        }
    }

    /// Sets whichever of the stroke's colour, geometry and dashes are not in force already.
    fn set_stroke(&mut self, colour: Colour, stroke: &Stroke, dashes: Option<&(Vec<f32>, f32)>) {
        if self.state.stroke.replace(colour.rgb) != Some(colour.rgb) {
            self.out.colour(colour.rgb, "G", "RG");
        }
        let cap: u8 = match stroke.line_cap {
            LineCap::Butt => 0,
            LineCap::Round => 1,
            LineCap::Square => 2,
        };
        let join: u8 = match stroke.line_join {
            LineJoin::Miter | LineJoin::MiterClip => 0,
            LineJoin::Round => 1,
            LineJoin::Bevel => 2,
        };
        let line = (stroke.width, cap, join, stroke.miter_limit);
        if self.state.line.replace(line) != Some(line) {
            self.out.op(&[stroke.width], "w");
            self.out.op(&[cap.into()], "J");
            self.out.op(&[join.into()], "j");
            self.out.op(&[stroke.miter_limit.max(1.0)], "M");
        }
        if self.state.solid && dashes.is_none() {
            return;
        }
        self.state.solid = dashes.is_none();
        let (dashes, offset) = dashes.map_or((&[][..], 0.0), |(dashes, offset)| (dashes, *offset));
        let period = dashes.iter().sum::<f32>().max(1e-6);
        self.out.0.push(b'[');
        self.out.op(dashes, "]");
        self.out.op(&[offset.rem_euclid(period)], "d");
    }
}
