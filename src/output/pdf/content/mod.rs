//! Writes a scene's nodes as a content stream, and notes what the stream refers to.

mod paint;

use std::collections::BTreeMap;

use printpdf::Shading;
use usvg::tiny_skia_path::{LineCap, LineJoin};
use xxhash_rust::xxh3::xxh3_64;

use super::fonts::Subset;
use super::inventory::Inventory;
use super::syntax::Syntax;
use crate::face::scene::*;

pub struct Content {
    pub bytes: Vec<u8>,
    /// By name. A name comes from the inventory or from a hash, so it means one thing throughout the file.
    pub resources: BTreeMap<String, Resource>,
}

pub enum Resource {
    Font,
    /// An image or a shared scene, which the inventory has.
    Listed,
    /// Nodes that are blended as one.
    Layer(Box<Form>),
    /// A pattern's tile.
    Tiling(Box<Form>),
    Shading(Shading),
    State(State),
}

pub struct Form {
    pub content: Content,
    pub bounds: Rect,
}

pub enum State {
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

pub struct Writer<'a> {
    inventory: &'a Inventory<'a>,
    fonts: &'a [Subset],
    out: Syntax,
    resources: BTreeMap<String, Resource>,
    set: Settings,
}

/// What is known to be in force, so that it is not written again. A form starts opaque, and knows nothing else.
#[derive(Clone, Copy, Default)]
struct Settings {
    fill: Option<Rgb>,
    stroke: Option<Rgb>,
    transparency: (f32, f32),
    line: Option<(f32, u8, u8, f32)>,
    solid: bool,
    font: Option<(usize, f32)>,
}

impl<'a> Writer<'a> {
    pub fn new(inventory: &'a Inventory<'a>, fonts: &'a [Subset]) -> Writer<'a> {
        Writer {
            inventory,
            fonts,
            out: Syntax::default(),
            resources: BTreeMap::new(),
            set: Settings::default(),
        }
    }

    /// `millimetre` is in points, and `height` in millimetres.
    pub fn page(mut self, nodes: &[Node], millimetre: f64, height: f64) -> Content {
        self.out.0.reserve(16 << 10);
        self.out.0.extend(
            format!(
                "{millimetre:.7} 0 0 -{millimetre:.7} 0 {:.4} cm\n",
                height * millimetre
            )
            .bytes(),
        );
        self.finish(nodes)
    }

    pub fn form(&self, nodes: &[Node]) -> Form {
        Form {
            content: Writer::new(self.inventory, self.fonts).finish(nodes),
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

    fn refer(&mut self, name: String, resource: Resource, operator: &str) {
        self.out.name(&name);
        self.out.op(&[], operator);
        self.resources.insert(name, resource);
    }

    fn saved(&mut self, draw: impl FnOnce(&mut Self)) {
        let outer = self.set;
        self.out.op(&[], "q");
        draw(self);
        self.out.op(&[], "Q");
        // Some programs that extract text forget that this restores the font.
        self.set = Settings {
            font: None,
            ..outer
        };
    }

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
                Node::Raster(raster) => self.saved(|writer| {
                    writer.opacity(1.0, 1.0);
                    writer.out.op(&[1.0, 0.0, 0.0, -1.0, 0.0, 1.0], "cm");
                    writer.refer(
                        format!(
                            "I{}",
                            writer
                                .inventory
                                .rasters
                                .get_index_of(&raster.id)
                                .expect("it is listed")
                        ),
                        Resource::Listed,
                        "Do",
                    );
                }),
                Node::Scene(scene) => match self.inventory.form_of(scene) {
                    Some(index) => {
                        self.opacity(1.0, 1.0);
                        self.refer(format!("S{index}"), Resource::Listed, "Do");
                    }
                    None => self.nodes(&scene.nodes),
                },
            }
        }
    }

    fn group(&mut self, group: &Group) {
        self.out.transform(group.transform);
        for (path, rule) in group.clip.iter() {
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
            let name = format!("M{}{layer}", u8::from(mask.by_brightness));
            self.refer(
                name,
                Resource::State(State::Mask {
                    layer,
                    form,
                    by_brightness: mask.by_brightness,
                }),
                "gs",
            );
        }
        if group.blend != BlendMode::Normal {
            self.refer(
                format!("B{}", group.blend as u8),
                Resource::State(State::Blend(group.blend)),
                "gs",
            );
        }
        self.opacity(group.opacity, group.opacity);
        let (name, form) = self.layer(&group.nodes);
        self.refer(name, Resource::Layer(form), "Do");
    }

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

    fn opacity(&mut self, fill: f32, stroke: f32) {
        let [fill, stroke] = [fill, stroke].map(|opacity| (opacity * 255.0).round());
        if std::mem::replace(&mut self.set.transparency, (255.0 - fill, 255.0 - stroke))
            != self.set.transparency
        {
            self.refer(
                format!("A{fill}_{stroke}"),
                Resource::State(State::Opacity {
                    fill: fill / 255.0,
                    stroke: stroke / 255.0,
                }),
                "gs",
            );
        }
    }

    fn fill_colour(&mut self, rgb: Rgb) {
        if self.set.fill.replace(rgb) != Some(rgb) {
            self.out.colour(rgb, "g", "rg");
        }
    }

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
        let together = fill.is_some_and(|(colour, _)| colour.opacity == 1.0) && stroke == Some(1.0);
        if let Some((colour, rule)) = fill {
            self.opacity(colour.opacity, 1.0);
            self.fill_colour(colour.rgb);
            if together {
                self.line(shape);
            }
            self.out.path(&shape.path);
            self.out.op(
                &[],
                [["f", "f*"], ["B", "B*"]][usize::from(together)]
                    [usize::from(rule == FillRule::EvenOdd)],
            );
        }
        if let Some(opacity) = stroke.filter(|_| !together) {
            self.opacity(1.0, opacity);
            self.line(shape);
            self.out.path(&shape.path);
            self.out.op(&[], "S");
        }
    }

    fn line(&mut self, shape: &PaintedPath) {
        for (colour, stroke) in shape.stroke.iter() {
            self.pen(*colour, stroke, shape.dashes.as_ref());
        }
    }

    fn pen(&mut self, colour: Colour, stroke: &Stroke, dashes: Option<&(Vec<f32>, f32)>) {
        if self.set.stroke.replace(colour.rgb) != Some(colour.rgb) {
            self.out.colour(colour.rgb, "G", "RG");
        }
        let cap = [LineCap::Round, LineCap::Square]
            .iter()
            .position(|cap| *cap == stroke.line_cap)
            .map_or(0, |index| index as u8 + 1);
        let join = [LineJoin::Round, LineJoin::Bevel]
            .iter()
            .position(|join| *join == stroke.line_join)
            .map_or(0, |index| index as u8 + 1);
        let line = (stroke.width, cap, join, stroke.miter_limit);
        if self.set.line.replace(line) != Some(line) {
            for (number, operator) in [
                (stroke.width, "w"),
                (cap.into(), "J"),
                (join.into(), "j"),
                (stroke.miter_limit.max(1.0), "M"),
            ] {
                self.out.op(&[number], operator);
            }
        }
        if !std::mem::replace(&mut self.set.solid, dashes.is_none()) || dashes.is_some() {
            let (dashes, offset) =
                dashes.map_or((&[][..], 0.0), |(dashes, offset)| (dashes, *offset));
            self.out.0.push(b'[');
            self.out.op(dashes, "]");
            self.out.op(
                &[offset.rem_euclid(dashes.iter().sum::<f32>().max(1e-6))],
                "d",
            );
        }
    }

    fn text(&mut self, run: &GlyphRun) {
        let index = self
            .inventory
            .fonts
            .get_index_of(&run.font.serial)
            .expect("it is listed");
        let font = &self.fonts[index];
        let unseen = run.colour.opacity == 0.0;
        let opacity = if unseen { 1.0 } else { run.colour.opacity };
        let is_thick = run.thicken > 0.0 && !unseen;
        self.opacity(opacity, if is_thick { opacity } else { 1.0 });
        if is_thick {
            self.pen(
                run.colour,
                &Stroke {
                    width: run.thicken,
                    line_join: LineJoin::Round,
                    ..Stroke::default()
                },
                None,
            );
        }
        self.fill_colour(run.colour.rgb);
        // Glyphs that say nothing have their text in another run.
        let is_silent = run.text.is_empty() && !run.glyphs.is_empty();
        self.out.0.extend(
            if is_silent {
                "/Span<</ActualText()>>BDC\n"
            } else {
                ""
            }
            .bytes(),
        );
        self.out.op(
            &[],
            if unseen {
                "BT 3 Tr"
            } else if is_thick {
                "BT 2 Tr"
            } else {
                "BT"
            },
        );
        if self.set.font.replace((index, run.size)) != Some((index, run.size)) {
            self.out.name(&font.name);
            self.out.op(&[run.size], "Tf");
            if !self.resources.contains_key(&font.name) {
                self.resources.insert(font.name.clone(), Resource::Font);
            }
        }
        for line in run.glyphs.chunk_by(|a, b| a.y == b.y) {
            let mut pen = line[0].x;
            self.out.op(&[1.0, 0.0, 0.0, -1.0, pen, line[0].y], "Tm");
            self.out.0.extend(b"[(");
            for glyph in line {
                let (code, width) = font.glyphs[usize::from(glyph.id)];
                // In thousandths of an em. Less than three is only the rounding of widths, and is made up later.
                let back = (pen - glyph.x) / run.size * 1000.0;
                if back.abs() >= 2.5 {
                    let back = back.round();
                    self.out.0.push(b')');
                    self.out.number(back);
                    self.out.0.push(b'(');
                    pen -= back * run.size / 1000.0;
                }
                self.out.glyph(code);
                pen += f32::from(width) * run.size / 1000.0;
            }
            self.out.op(&[], ")]TJ");
        }
        self.out
            .op(&[], if unseen || is_thick { "0 Tr ET" } else { "ET" });
        self.out
            .0
            .extend(if is_silent { "EMC\n" } else { "" }.bytes());
    }
}
