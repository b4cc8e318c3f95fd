//! Fills a path with a pattern or a gradient.

use printpdf::{GradientStop, Shading, ShadingGeometry};
use xxhash_rust::xxh3::xxh3_64;

use super::{Form, Resource, Writer};
use crate::face::scene::*;
use crate::output::pdf::tile::{coats, overlapping};

impl Writer<'_> {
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
        let bounds = bled(tile.size, 0.0);
        let coats = coats(&tile.nodes, bounds);
        let tile = Form {
            bounds,
            ..self.form(&overlapping(&tile.nodes, bounds))
        };
        let name = format!(
            "P{:x}",
            xxh3_64(
                &[
                    &tile.content.bytes[..],
                    format!("{:?}", tile.bounds).as_bytes()
                ]
                .concat()
            )
        );
        let mut inner = Writer::new(self.inventory, self.fonts);
        inner.out.op(&[], "/Pattern cs");
        inner.refer(name, Resource::Tiling(Box::new(tile)), "scn");
        for _ in 0..coats {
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
            // A shading has no opacity of its own, so a grey one masks an opaque one.
            let recoloured = |rgb: fn(Colour) -> Rgb, path: Path| {
                let stops = gradient
                    .stops
                    .iter()
                    .map(|(offset, colour)| (*offset, Colour::opaque(rgb(*colour))))
                    .collect();
                let fill = Some((
                    Paint::Gradient(Box::new(Gradient { stops, ..*gradient })),
                    rule,
                ));
                vec![Node::Path(Box::new(PaintedPath {
                    path,
                    fill,
                    stroke: None,
                    dashes: None,
                }))]
            };
            let nodes = recoloured(
                |colour| [(colour.opacity * 255.0).round() as u8; 3],
                PathBuilder::from_rect(path.bounds()),
            );
            let opaque = Group::new(
                Transform::identity(),
                recoloured(|colour| colour.rgb, path.clone()),
            );
            return self.nodes(&[Group {
                mask: Some(Mask {
                    by_brightness: true,
                    nodes,
                }),
                ..opaque
            }
            .into()]);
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
