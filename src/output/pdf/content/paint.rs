//! Fills a path with a pattern or a gradient.
//!
//! An SVG pattern becomes a tiling pattern, and a gradient a shading, painted through a clip.

use printpdf::{GradientStop, Shading, ShadingGeometry};
use xxhash_rust::xxh3::xxh3_64;

use super::{ContentWriter, Form, Resource};
use crate::face::scene::*;
use crate::output::pdf::tile::{overlapping, paint_count};

impl ContentWriter<'_> {
    /// A pattern is fixed to the space in which its stream starts, so it gets a form of its own.
    pub(super) fn pattern(
        &mut self,
        path: &Path,
        rule: FillRule,
        Pattern { tile, transform }: &Pattern,
    ) {
        let Some(path) = transform
            .invert()
            .and_then(|back| path.clone().transform(back))
        else {
            return;
        };
        let bounds = with_bleed(tile.size, 0.0);
        let paint_count = paint_count(&tile.nodes, bounds);
        let tile = Form {
            bounds,
            ..self.form(&overlapping(&tile.nodes, bounds))
        };
        let identity = [&tile.content.bytes[..], format!("{bounds:?}").as_bytes()].concat();
        let name = format!("P{:x}", xxh3_64(&identity));
        let mut inner = ContentWriter::new(self.inventory, self.fonts);
        inner.out.op(&[], "/Pattern cs");
        inner.refer(name, Resource::Tiling(Box::new(tile)), "scn");
        for _ in 0..paint_count {
            inner.out.path(&path);
            inner
                .out
                .op(&[], if rule == FillRule::EvenOdd { "f*" } else { "f" });
        }
        let form = Form {
            content: inner.finish(&[]),
            bounds: path.bounds(),
        };
        self.saved(|writer| {
            writer.opacity(1.0, 1.0);
            writer.out.transform(*transform);
            writer.refer(
                format!("L{:x}", xxh3_64(&form.content.bytes)),
                Resource::Layer(Box::new(form)),
                "Do",
            );
        });
    }

    /// Paints an axial or radial shading, clipped to the path.
    pub(super) fn gradient(&mut self, path: &Path, rule: FillRule, gradient: &Gradient) {
        let opacity = gradient
            .stops
            .first()
            .map_or(1.0, |(_, colour)| colour.opacity);
        if gradient
            .stops
            .iter()
            .any(|(_, colour)| colour.opacity != opacity)
        {
            return self.nodes(&[masked_gradient(path, rule, gradient)]);
        }
        let geometry = match gradient.geometry {
            GradientGeometry::Linear(coords) => ShadingGeometry::Axial { coords },
            GradientGeometry::Radial(coords) => ShadingGeometry::Radial { coords },
        };
        let stop = |(offset, colour): &(f32, Colour)| GradientStop {
            offset: *offset,
            color: colour.rgb.map(|channel| f32::from(channel) / 255.0),
        };
        let shading = Shading {
            geometry,
            stops: gradient.stops.iter().map(stop).collect(),
            extend: (true, true),
        };
        self.saved(|writer| {
            writer.clip(path, rule);
            writer.opacity(opacity, 1.0);
            writer.out.transform(gradient.transform);
            writer.refer(
                format!("G{:x}", xxh3_64(format!("{shading:?}").as_bytes())),
                Resource::Shading(shading),
                "sh",
            );
        });
    }
}

/// A gradient whose opacity varies. A shading has no opacity of its own, so a grey one masks an
/// opaque one.
fn masked_gradient(path: &Path, rule: FillRule, gradient: &Gradient) -> Node {
    let recoloured = |rgb: fn(Colour) -> Rgb, path: Path| {
        let stops = gradient
            .stops
            .iter()
            .map(|(offset, colour)| (*offset, Colour::opaque(rgb(*colour))))
            .collect();
        let paint = Paint::Gradient(Box::new(Gradient { stops, ..*gradient }));
        vec![Node::Path(Box::new(PaintedPath {
            path,
            fill: Some((paint, rule)),
            stroke: None,
            dashes: None,
        }))]
    };
    let alpha_as_grey = |colour: Colour| [(colour.opacity * 255.0).round() as u8; 3];
    let colours = recoloured(|colour| colour.rgb, path.clone());
    let mut group = Group::new(Transform::identity(), colours);
    group.mask = Some(Mask {
        is_luminance: true,
        nodes: recoloured(alpha_as_grey, PathBuilder::from_rect(path.bounds())),
    });
    group.into()
}
