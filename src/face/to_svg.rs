//! Writes a scene as SVG. Text becomes outlines, so that the file looks the same without the fonts.
//!
//! Each glyph, raster and shared scene is written once, in `<defs>`, and placed with `<use>`.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Arc;

use base64::Engine;
use usvg::tiny_skia_path::{LineCap, LineJoin};

use super::escape_xml;
use super::scene::*;

/// An SVG that stands alone and shows `view`, in millimetres.
pub fn to_svg(nodes: &[Node], view: Rect) -> String {
    let x = view.x();
    let y = view.y();
    let width = view.width();
    let height = view.height();
    let body = fragment(nodes, "");
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}mm\" height=\"{height}mm\" \
         viewBox=\"{x} {y} {width} {height}\">{body}</svg>\n"
    )
}

/// Elements to put inside another SVG. Their ids start with `prefix`.
pub fn fragment(nodes: &[Node], prefix: &str) -> String {
    let mut writer = SvgWriter {
        prefix,
        definitions: String::new(),
        count: 0,
        defined: HashMap::new(),
    };
    let body = writer.nodes(nodes);
    format!(
        "<g xmlns:xlink=\"http://www.w3.org/1999/xlink\" fill=\"none\" stroke=\"none\">\
         <defs>{}</defs>{body}</g>",
        writer.definitions
    )
}

struct SvgWriter<'a> {
    prefix: &'a str,
    /// The content of `<defs>`, and the number of elements in it.
    definitions: String,
    count: usize,
    /// The id of each shared item that has been defined.
    defined: HashMap<Shared, String>,
}

/// What identifies an item that is defined once. A glyph is its font's serial and its id.
#[derive(PartialEq, Eq, Hash)]
enum Shared {
    Scene(*const Scene),
    Raster(u64),
    Glyph(u64, u16),
}

impl SvgWriter<'_> {
    /// Adds an element to `<defs>`, and returns its id. `rest` follows the id and closes the
    /// element.
    fn define(&mut self, element: &str, rest: &str) -> String {
        self.count += 1;
        let id = format!("{}d{}", self.prefix, self.count);
        let _ = writeln!(self.definitions, "<{element} id=\"{id}\"{rest}");
        id
    }

    /// A `<use>` with these `attributes`. The first time, it also defines its target.
    fn reuse(
        &mut self,
        key: Shared,
        element: &str,
        rest: impl FnOnce(&mut Self) -> String,
        attributes: &str,
    ) -> String {
        if let Some(id) = self.defined.get(&key) {
            return format!("<use xlink:href=\"#{id}\"{attributes}/>");
        }
        let rest = rest(self);
        let id = self.define(element, &rest);
        let reference = format!("<use xlink:href=\"#{id}\"{attributes}/>");
        self.defined.insert(key, id);
        reference
    }

    fn nodes(&mut self, nodes: &[Node]) -> String {
        let mut out = String::new();
        for node in nodes.iter() {
            self.node(node, &mut out);
        }
        out
    }

    fn node(&mut self, node: &Node, out: &mut String) {
        let rest = match node {
            Node::Group(group) => {
                *out += &self.start_of_group(group);
                for node in group.nodes.iter() {
                    self.node(node, out);
                }
                "</g>\n".into()
            }
            Node::Path(shape) => self.shape(shape),
            Node::Text(run) => self.text(run),
            Node::Raster(raster) => {
                self.reuse(Shared::Raster(raster.id), "image", |_| embedded(raster), "")
            }
            Node::Scene(scene) => self.reuse(
                Shared::Scene(Arc::as_ptr(scene)),
                "g",
                |writer| format!(">{}</g>", writer.nodes(&scene.nodes)),
                "",
            ),
        };
        *out += &rest;
    }

    /// A group's start tag. Its clip and mask go into `<defs>`.
    fn start_of_group(&mut self, group: &Group) -> String {
        let mut out = format!("<g{}", matrix("transform", group.transform));
        if let Some((path, rule)) = &group.clip {
            let id = self.define(
                "clipPath",
                &format!(
                    "><path d=\"{}\" clip-rule=\"{}\"/></clipPath>",
                    path_data(path),
                    rule_name(*rule)
                ),
            );
            let _ = write!(out, " clip-path=\"url(#{id})\"");
        }
        if let Some(mask) = &group.mask {
            let area = bounds(&mask.nodes).unwrap_or(rect(0.0, 0.0, 1.0, 1.0));
            let kind = if mask.is_luminance {
                "luminance"
            } else {
                "alpha"
            };
            let content = self.nodes(&mask.nodes);
            let place = format!(
                "x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\"",
                area.x(),
                area.y(),
                area.width(),
                area.height()
            );
            let id = self.define(
                "mask",
                &format!(
                    " maskUnits=\"userSpaceOnUse\" {place} style=\"mask-type:{kind}\" \
                     fill=\"none\">{content}</mask>"
                ),
            );
            let _ = write!(out, " mask=\"url(#{id})\"");
        }
        if group.opacity < 1.0 {
            let _ = write!(out, " opacity=\"{}\"", group.opacity);
        }
        if group.blend != BlendMode::Normal {
            let _ = write!(out, " style=\"mix-blend-mode:{}\"", group.blend);
        } else if group.isolated {
            out += " style=\"isolation:isolate\"";
        }
        out + ">"
    }

    /// Defines a pattern, and returns its id.
    fn pattern(&mut self, Pattern { tile, transform }: &Pattern) -> String {
        let width = tile.size.width as f32;
        let height = tile.size.height as f32;
        let transform = matrix("patternTransform", *transform);
        let content = self.nodes(&tile.nodes);
        let place = format!(
            "patternUnits=\"userSpaceOnUse\" width=\"{width}\" height=\"{height}\"{transform}"
        );
        self.define(
            "pattern",
            &format!(" {place} fill=\"none\">{content}</pattern>"),
        )
    }

    fn shape(&mut self, shape: &PaintedPath) -> String {
        let mut out = format!("<path d=\"{}\"", path_data(&shape.path));
        if let Some((paint, rule)) = &shape.fill {
            out += &match paint {
                Paint::Solid(solid) => colour("fill", "fill-opacity", *solid),
                Paint::Gradient(gradient) => format!(" fill=\"url(#{})\"", self.gradient(gradient)),
                Paint::Pattern(pattern) => format!(" fill=\"url(#{})\"", self.pattern(pattern)),
            };
            if *rule == FillRule::EvenOdd {
                out += " fill-rule=\"evenodd\"";
            }
        }
        if let Some((solid, stroke)) = &shape.stroke {
            let cap = match stroke.line_cap {
                LineCap::Butt => "butt",
                LineCap::Round => "round",
                LineCap::Square => "square",
            };
            let join = match stroke.line_join {
                LineJoin::Miter | LineJoin::MiterClip => "miter",
                LineJoin::Round => "round",
                LineJoin::Bevel => "bevel",
            };
            out += &colour("stroke", "stroke-opacity", *solid);
            let _ = write!(
                out,
                " stroke-width=\"{}\" stroke-linecap=\"{cap}\" stroke-linejoin=\"{join}\" \
                 stroke-miterlimit=\"{}\"",
                stroke.width, stroke.miter_limit
            );
        }
        if let Some((dashes, offset)) = &shape.dashes {
            let dashes: Vec<String> = dashes.iter().map(f32::to_string).collect();
            let _ = write!(
                out,
                " stroke-dasharray=\"{}\" stroke-dashoffset=\"{offset}\"",
                dashes.join(" ")
            );
        }
        out + "/>\n"
    }

    /// Defines a gradient, and returns its id.
    fn gradient(&mut self, gradient: &Gradient) -> String {
        let (element, names, numbers): (_, &[&str], &[f32]) = match &gradient.geometry {
            GradientGeometry::Linear(numbers) => {
                ("linearGradient", &["x1", "y1", "x2", "y2"], numbers)
            }
            GradientGeometry::Radial(numbers) => (
                "radialGradient",
                &["fx", "fy", "fr", "cx", "cy", "r"],
                numbers,
            ),
        };
        let geometry: String = names
            .iter()
            .zip(numbers)
            .map(|(name, number)| format!(" {name}=\"{number}\""))
            .collect();
        let stop = |(offset, solid): &(f32, Colour)| {
            format!(
                "<stop offset=\"{offset}\"{}/>",
                colour("stop-color", "stop-opacity", *solid)
            )
        };
        let stops = gradient.stops.iter().map(stop).collect::<String>();
        let transform = matrix("gradientTransform", gradient.transform);
        self.define(
            element,
            &format!(" gradientUnits=\"userSpaceOnUse\"{geometry}{transform}>{stops}</{element}>"),
        )
    }

    /// Glyphs are defined in ems, so the group scales them to the font size.
    fn text(&mut self, run: &GlyphRun) -> String {
        let scale = matrix("transform", Transform::from_scale(run.size, run.size));
        let mut line = String::new();
        if run.embolden > 0.0 {
            let paint = colour("stroke", "stroke-opacity", run.colour);
            let width = rounded(run.embolden / run.size);
            line = format!("{paint} stroke-width=\"{width}\" stroke-linejoin=\"round\"");
        }
        let mut out = format!(
            "<g aria-label=\"{}\"{}{line}{scale}>",
            escape_xml(&run.text),
            colour("fill", "fill-opacity", run.colour)
        );
        if run.colour.opacity > 0.0 {
            for glyph in &run.glyphs {
                out += &self.glyph(run, glyph);
            }
        }
        out + "</g>\n"
    }

    fn glyph(&mut self, run: &GlyphRun, glyph: &Glyph) -> String {
        let outline = |_: &mut Self| {
            let data = run.font.outline(glyph.id).map(|path| path_data(&path));
            format!(" d=\"{}\"/>", data.unwrap_or_default())
        };
        let x = rounded(glyph.x / run.size);
        let y = rounded(glyph.y / run.size);
        let key = Shared::Glyph(run.font.serial, glyph.id);
        self.reuse(key, "path", outline, &format!(" x=\"{x}\" y=\"{y}\""))
    }
}

/// The rest of an `<image>` element that fills the unit square.
fn embedded(raster: &Raster) -> String {
    let (kind, bytes) = match &raster.pixels {
        Pixels::Jpeg { bytes, .. } => ("jpeg", bytes),
        Pixels::Png { bytes, .. } => ("png", bytes),
    };
    let width = raster.width;
    let height = raster.height;
    let data = base64::engine::general_purpose::STANDARD.encode(bytes);
    let shrink = matrix(
        "transform",
        Transform::from_scale(1.0 / width as f32, 1.0 / height as f32),
    );
    format!(
        " width=\"{width}\" height=\"{height}\"{shrink} preserveAspectRatio=\"none\" \
         xlink:href=\"data:image/{kind};base64,{data}\"/>"
    )
}

fn colour(name: &str, opacity_name: &str, colour: Colour) -> String {
    let [red, green, blue] = colour.rgb;
    let opacity = colour.opacity;
    let opacity_attribute = if opacity < 1.0 {
        format!(" {opacity_name}=\"{opacity}\"")
    } else {
        String::new()
    };
    format!(" {name}=\"#{red:02x}{green:02x}{blue:02x}\"{opacity_attribute}")
}

/// A transform as an attribute, or nothing for the identity.
fn matrix(name: &str, transform: Transform) -> String {
    let Transform {
        sx,
        ky,
        kx,
        sy,
        tx,
        ty,
    } = transform;
    if transform.is_identity() {
        String::new()
    } else {
        format!(" {name}=\"matrix({sx} {ky} {kx} {sy} {tx} {ty})\"")
    }
}

fn rule_name(rule: FillRule) -> &'static str {
    if rule == FillRule::EvenOdd {
        "evenodd"
    } else {
        "nonzero"
    }
}

/// Rounds to four decimal places.
fn rounded(number: f32) -> f32 {
    (number * 1e4).round() / 1e4
}

/// The value of a `d` attribute.
pub fn path_data(path: &Path) -> String {
    let mut data = String::new();
    for segment in path.segments() {
        let (letter, points) = match &segment {
            PathSegment::MoveTo(to) => ('M', &[*to][..]),
            PathSegment::LineTo(to) => ('L', &[*to][..]),
            PathSegment::QuadTo(control, to) => ('Q', &[*control, *to][..]),
            PathSegment::CubicTo(first, second, to) => ('C', &[*first, *second, *to][..]),
            PathSegment::Close => ('Z', &[][..]),
        };
        data.push(letter);
        for point in points {
            let _ = write!(data, "{} {} ", rounded(point.x), rounded(point.y));
        }
    }
    data
}
