//! A hash of how a scene looks. Built PDFs carry these, so a change here makes `--changed-since`
//! reprint everything.
//!
//! The scene is serialised to bytes, with numbers in fixed point, and hashed with XXH3.

use xxhash_rust::xxh3::xxh3_64;

use super::fonts::blank;
use super::scene::*;

/// The hash of a scene, which is the same on every machine.
pub fn fingerprint(scene: &Scene) -> u64 {
    *scene.fingerprint.get_or_init(|| {
        let mut bytes = Serialiser(Vec::with_capacity(2048));
        bytes.numbers([scene.size.width as f32, scene.size.height as f32]);
        bytes.nodes(&scene.nodes);
        xxh3_64(&bytes.0)
    })
}

fn is_invisible_text(group: &Group) -> bool {
    matches!(&group.nodes[..], [Node::Text(run)] if run.font.postscript_name == blank::NAME)
}

/// Serialises a scene for hashing.
struct Serialiser(Vec<u8>);

impl Serialiser {
    /// Rounded, since machines may differ in the last bit.
    fn numbers(&mut self, numbers: impl IntoIterator<Item = f32>) {
        for number in numbers {
            self.0.extend(((number * 1024.0) as i32).to_le_bytes());
        }
    }

    fn transform(&mut self, transform: Transform) {
        let Transform {
            sx,
            ky,
            kx,
            sy,
            tx,
            ty,
        } = transform;
        // Scale and skew multiply lengths, so they need more precision.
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

    /// A terminator follows the nodes, so that nesting affects the hash.
    fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                // Text that is there only to be copied does not change the look.
                Node::Group(group) if is_invisible_text(group) => {}
                Node::Group(group) => self.group(group),
                Node::Path(shape) => self.shape(shape),
                Node::Text(run) => self.text(run),
                Node::Raster(raster) => self.0.extend(raster.id.to_le_bytes()),
                Node::Scene(scene) => self.0.extend(fingerprint(scene).to_le_bytes()),
            }
        }
        self.0.push(b';');
    }

    fn text(&mut self, run: &GlyphRun) {
        self.0.extend(run.font.postscript_name.bytes());
        for glyph in &run.glyphs {
            self.0.extend(glyph.id.to_le_bytes());
        }
        self.colour(run.colour);
        for glyph in &run.glyphs {
            self.numbers([glyph.x, glyph.y]);
        }
        self.numbers([run.size]);
        if run.embolden > 0.0 {
            self.numbers([run.embolden]);
        }
    }

    fn group(&mut self, group: &Group) {
        self.0.extend([b'g', group.blend as u8]);
        self.transform(group.transform);
        self.numbers([group.opacity]);
        if group.isolated {
            self.0.push(b'i');
        }
        if let Some((path, rule)) = &group.clip {
            self.0.push(*rule as u8);
            self.path(path);
        }
        if let Some(mask) = &group.mask {
            self.0.push(mask.is_luminance.into());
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
        if let Some((dashes, offset)) = &shape.dashes {
            self.numbers(dashes.iter().copied());
            self.numbers([*offset]);
        }
    }
}
