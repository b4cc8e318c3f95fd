//! A hash of how a scene looks. Built PDFs carry these, so a change here makes `--changed-since` reprint everything.

use xxhash_rust::xxh3::xxh3_64;

use super::fonts::blank;
use super::scene::*;

/// The same on every machine.
pub fn fingerprint(scene: &Scene) -> u64 {
    *scene.fingerprint.get_or_init(|| {
        let mut bytes = Bytes(Vec::with_capacity(2048));
        bytes.numbers([scene.size.width as f32, scene.size.height as f32]);
        bytes.nodes(&scene.nodes);
        xxh3_64(&bytes.0)
    })
}

struct Bytes(Vec<u8>);

impl Bytes {
    /// Rounded, since machines may differ in the last bit.
    fn numbers(&mut self, numbers: impl IntoIterator<Item = f32>) {
        for number in numbers {
            self.0.extend(((number * 1024.0) as i32).to_le_bytes());
        }
    }

    fn transform(
        &mut self,
        Transform {
            sx,
            ky,
            kx,
            sy,
            tx,
            ty,
        }: Transform,
    ) {
        self.numbers([sx * 64.0, ky * 64.0, kx * 64.0, sy * 64.0, tx, ty]);
    }

    fn colour(&mut self, colour: Colour) {
        self.0.extend(colour.rgb);
        self.numbers([colour.opacity]);
    }

    fn path(&mut self, path: &Path) {
        self.0.extend(path.verbs().iter().map(|verb| *verb as u8));
        self.numbers(path.points().iter().flat_map(|point| [point.x, point.y]));
    }

    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                // What is there only to be copied is no part of the look.
                Node::Group(group) if matches!(&group.nodes[..], [Node::Text(run)] if run.font.postscript_name == blank::NAME) =>
                    {}
                Node::Group(group) => self.group(group),
                Node::Path(shape) => self.shape(shape),
                Node::Text(run) => {
                    self.0.extend(
                        run.font
                            .postscript_name
                            .bytes()
                            .chain(run.glyphs.iter().flat_map(|glyph| glyph.id.to_le_bytes())),
                    );
                    self.colour(run.colour);
                    self.numbers(
                        run.glyphs
                            .iter()
                            .flat_map(|glyph| [glyph.x, glyph.y])
                            .chain([run.size]),
                    );
                    self.numbers((run.thicken > 0.0).then_some(run.thicken));
                }
                Node::Raster(raster) => self.0.extend(raster.id.to_le_bytes()),
                Node::Scene(scene) => self.0.extend(fingerprint(scene).to_le_bytes()),
            }
        }
        self.0.push(b';');
    }

    fn group(&mut self, group: &Group) {
        self.0.extend([b'g', group.blend as u8]);
        self.transform(group.transform);
        self.numbers([group.opacity]);
        self.0.extend(group.isolated.then_some(b'i'));
        if let Some((path, rule)) = &group.clip {
            self.0.push(*rule as u8);
            self.path(path);
        }
        if let Some(mask) = &group.mask {
            self.0.push(mask.by_brightness.into());
            self.nodes(&mask.nodes);
        }
        self.nodes(&group.nodes);
    }

    fn shape(&mut self, shape: &PaintedPath) {
        self.path(&shape.path);
        self.0
            .push(shape.fill.as_ref().map_or(b'-', |(_, rule)| *rule as u8));
        match &shape.fill {
            Some((Paint::Solid(colour), _)) => self.colour(*colour),
            Some((Paint::Gradient(gradient), _)) => {
                match gradient.geometry {
                    GradientGeometry::Linear(numbers) => self.numbers(numbers),
                    GradientGeometry::Radial(numbers) => self.numbers(numbers),
                }
                self.transform(gradient.transform);
                for (offset, colour) in &gradient.stops {
                    self.numbers([*offset]);
                    self.colour(*colour);
                }
            }
            Some((Paint::Pattern(pattern), _)) => {
                self.transform(pattern.transform);
                self.0.extend(fingerprint(&pattern.tile).to_le_bytes());
            }
            None => {}
        }
        if let Some((colour, stroke)) = &shape.stroke {
            self.colour(*colour);
            self.0
                .extend([stroke.line_cap as u8, stroke.line_join as u8]);
            self.numbers([stroke.width, stroke.miter_limit]);
        }
        self.numbers(
            shape
                .dashes
                .iter()
                .flat_map(|(dashes, offset)| dashes.iter().chain([offset]).copied()),
        );
    }
}
