//! Writes a scene as SVG. Text becomes outlines, so that the file looks the same without the fonts.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Arc;

use base64::Engine;
use usvg::tiny_skia_path::{LineCap, LineJoin};

use super::markup_safe;
use super::scene::*;

/// An SVG that stands alone and shows `view`, in millimetres.
pub fn to_svg(nodes: &[Node], view: Rect) -> String {
    let x = view.x();
    let y = view.y();
    let width = view.width();
    let height = view.height();
    let body = fragment(nodes, "");
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}mm\" height=\"{height}mm\" viewBox=\"{x} {y} {width} {height}\">{body}</svg>\n"
    )
}

/// Elements to put inside another SVG. Their ids start with `prefix`.
pub fn fragment(nodes: &[Node], prefix: &str) -> String {
    let mut writer = Writer {
        prefix,
        definitions: String::new(),
        count: 0,
        defined: HashMap::new(),
    };
    let body = writer.nodes(nodes);
    format!(
        "<g xmlns:xlink=\"http://www.w3.org/1999/xlink\" fill=\"none\" stroke=\"none\"><defs>{}</defs>{body}</g>",
        writer.definitions
    )
}

struct Writer<'a> {
    prefix: &'a str,
    definitions: String,
    count: usize,
    defined: HashMap<Shared, String>,
}

#[derive(PartialEq, Eq, Hash)]
enum Shared {
    Scene(*const Scene),
    Raster(u64),
    Glyph(u64, u16),
}

impl Writer<'_> {
    /// Adds an element to `<defs>`, and returns its id. `rest` follows the id and closes the element.
    fn define(&mut self, element: &str, rest: &str) -> String {
        self.count += 1;
        let id = format!("{}d{}", self.prefix, self.count);
        let _ = writeln!(self.definitions, "<{element} id=\"{id}\"{rest}");
        id
    }

    fn reuse(
        &mut self,
        key: Shared,
        element: &str,
        rest: impl FnOnce(&mut Self) -> String,
        attributes: &str,
    ) -> String {
        if !self.defined.contains_key(&key) {
            let rest = rest(self);
            let id = self.define(element, &rest);
            return format!(
                "<use xlink:href=\"#{}\"{attributes}/>",
                self.defined.entry(key).or_insert(id)
            );
        }
        format!("<use xlink:href=\"#{}\"{attributes}/>", self.defined[&key])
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
            let kind = if mask.by_brightness {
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
                    " maskUnits=\"userSpaceOnUse\" {place} style=\"mask-type:{kind}\" fill=\"none\">{content}</mask>"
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
            out += if *rule == FillRule::EvenOdd {
                " fill-rule=\"evenodd\""
            } else {
                ""
            };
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
                " stroke-width=\"{}\" stroke-linecap=\"{cap}\" stroke-linejoin=\"{join}\" stroke-miterlimit=\"{}\"",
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

    fn text(&mut self, run: &GlyphRun) -> String {
        let scale = matrix("transform", Transform::from_scale(run.size, run.size));
        let mut line = String::new();
        if run.thicken > 0.0 {
            let paint = colour("stroke", "stroke-opacity", run.colour);
            let width = short(run.thicken / run.size);
            line = format!("{paint} stroke-width=\"{width}\" stroke-linejoin=\"round\"");
        }
        let mut out = format!(
            "<g aria-label=\"{}\"{}{line}{scale}>",
            markup_safe(&run.text),
            colour("fill", "fill-opacity", run.colour)
        );
        for glyph in run.glyphs.iter().filter(|_| run.colour.opacity > 0.0) {
            let outline = |_: &mut Self| {
                format!(
                    " d=\"{}\"/>",
                    run.font
                        .outline(glyph.id)
                        .map(|path| path_data(&path))
                        .unwrap_or_default()
                )
            };
            let place = format!(
                " x=\"{}\" y=\"{}\"",
                short(glyph.x / run.size),
                short(glyph.y / run.size)
            );
            out += &self.reuse(
                Shared::Glyph(run.font.serial, glyph.id),
                "path",
                outline,
                &place,
            );
        }
        out + "</g>\n"
    }
}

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
        " width=\"{width}\" height=\"{height}\"{shrink} preserveAspectRatio=\"none\" xlink:href=\"data:image/{kind};base64,{data}\"/>"
    )
}

fn colour(
    name: &str,
    opacity_name: &str,
    Colour {
        rgb: [red, green, blue],
        opacity,
    }: Colour,
) -> String {
    let faint = if opacity < 1.0 {
        format!(" {opacity_name}=\"{opacity}\"")
    } else {
        String::new()
    };
    format!(" {name}=\"#{red:02x}{green:02x}{blue:02x}\"{faint}")
}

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

fn short(number: f32) -> f32 {
    (number * 1e4).round() / 1e4
}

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
            let _ = write!(data, "{} {} ", short(point.x), short(point.y));
        }
    }
    data
}
