//! `print.sets`: the colour and the sign by which a stray piece finds its box.
//!
//! They are laid over the finished faces, so they suit any template. The colour is a band along the
//! cut. The sign stands at the same place on all of a component's pieces, where it hides least.

use std::collections::HashMap;
use std::sync::Arc;

use crate::face::scene::{Colour, Node, Rect, Rgb, Scene, Transform, bounds, rect, scale_of};
use crate::face::symbol::{Symbol, SymbolStyle};
use crate::face::{self, Piece, ink};
use crate::game::{Component, Ink, MAX_SETS, Print, Shape};
use crate::units::Size;

/// Icons whose outlines a child can tell apart, and name.
const SIGNS: [&str; MAX_SETS as usize] = [
    "star",
    "heart",
    "triangle",
    "flower",
    "moon-waning-crescent",
    "square",
    "fish",
    "crown",
    "lightning-bolt",
    "paw",
    "leaf",
    "music-note",
    "anchor",
    "bell",
    "key",
    "umbrella",
    "cloud",
    "water",
    "home",
    "car",
    "butterfly",
    "rocket",
    "pine-tree",
    "rabbit",
    "airplane",
    "snowflake",
    "cat",
    "carrot",
    "duck",
    "flag",
    "gift",
    "hexagon",
    "ladybug",
    "mushroom",
    "owl",
    "puzzle",
    "sail-boat",
    "snail",
    "train",
    "turtle",
];
/// The first sets' colours, the most unlike first.
const COLOURS: [Rgb; 10] = [
    [0xd9, 0x2b, 0x2b],
    [0x1f, 0x63, 0xd6],
    [0x1e, 0x96, 0x3c],
    [0xf2, 0xb7, 0x05],
    [0x86, 0x3c, 0xc9],
    [0xf2, 0x74, 0x0d],
    [0x0e, 0xb1, 0xc4],
    [0xf0, 0x5c, 0xb0],
    [0x7a, 0x4a, 0x24],
    [0x4a, 0x50, 0x5c],
];
/// In millimetres. The band stays out of the safe zone.
const BAND: f64 = 2.0;
const BADGE: f64 = 7.0;
/// How many of a component's pieces decide where its sign goes.
const MAX_SAMPLES: usize = 200;

/// Marks the pieces of one game.
pub struct SetMarks {
    ink: Ink,
    is_low_ink: bool,
    /// By component and whether it is the back: the badge's centre, as a point of the compass.
    directions: HashMap<(usize, bool), [f64; 2]>,
}

/// After the first ten, the same hues come darker, and then lighter.
fn colour_of(set: usize) -> Rgb {
    let (target, share) = [(0.0, 0.0), (0.0, 0.4), (255.0, 0.45), (128.0, 0.5)][set / 10 % 4];
    COLOURS[set % 10].map(|part| (f64::from(part) * (1.0 - share) + target * share) as u8)
}

impl SetMarks {
    pub fn new(pieces: &[Piece], print: &Print) -> SetMarks {
        let mut directions = HashMap::new();
        for pieces in pieces.chunk_by(|a, b| a.component == b.component) {
            let sample = &pieces[..pieces.len().min(MAX_SAMPLES)];
            for is_back in [false, true] {
                let key = (pieces[0].component, is_back);
                directions.insert(key, emptiest_direction(sample, is_back));
            }
        }
        SetMarks {
            ink: print.ink,
            is_low_ink: print.is_low_ink,
            directions,
        }
    }

    /// What to draw over one side of a piece, in its own millimetres.
    pub fn over(&self, piece: &Piece, is_back: bool, set: usize) -> Vec<Node> {
        let component = &*piece.as_cut;
        let Component {
            shape,
            size,
            layout,
            ..
        } = *component;
        // A net is not cut along its box, and its edges are seen from all sides.
        let has_band = self.ink == Ink::Colour && component.net().is_none();
        let mut nodes = Vec::new();
        if has_band {
            let band = BAND.min(size.width.min(size.height) / 16.0);
            // In low ink only the band's inner edge is printed, which a crooked cut still spares.
            let outer = if self.is_low_ink {
                -0.65 * band
            } else {
                layout.bleed
            };
            let middle = face::outline(shape, size, (outer - band) / 2.0);
            let colour = Colour::opaque(colour_of(set));
            nodes.push(Node::stroked(middle, colour, (outer + band) as f32, &[]));
        }
        let direction = self.directions[&(piece.component, is_back)];
        nodes.extend(badge(badge_area(component, direction), set, self.ink));
        nodes
    }
}

/// A set's sign on a disc of its colour.
pub fn badge(area: Rect, set: usize, ink: Ink) -> Vec<Node> {
    const LIGHTEST_UNDER_WHITE: u8 = 165;
    let side = area.width();
    let ground = match ink {
        Ink::Colour => colour_of(set),
        Ink::Grey | Ink::Outline => [255; 3],
    };
    let on = if ink::luma(ground) > LIGHTEST_UNDER_WHITE {
        Colour::BLACK
    } else {
        Colour::WHITE
    };
    let disc = face::outline(Shape::Circle, Size::new(side.into(), side.into()), 0.0);
    let rim = if ink == Ink::Colour {
        Colour::WHITE
    } else {
        on
    };
    let inset = f64::from(side) * 0.14;
    let inner = f64::from(side) - 2.0 * inset;
    let style = SymbolStyle {
        colour: on,
        ink: Ink::Colour,
    };
    let sign = Symbol::named(SIGNS[set]).expect("each sign is built in");
    let nodes = vec![
        Node::filled(disc.clone(), Colour::opaque(ground)),
        Node::stroked(disc, rim, side / 20.0, &[]),
        sign.draw(rect(inset, inset, inner, inner), 1.0, style),
    ];
    let place = Transform::from_translate(area.x(), area.y());
    vec![Node::transformed(place, nodes)]
}

/// The badge's square, at the edge of the piece in this direction from its middle.
fn badge_area(component: &Component, direction: [f64; 2]) -> Rect {
    const MARGIN: f64 = 0.9;
    let Size { width, height } = component.size;
    let side = BADGE.min(width.min(height) / 4.0);
    let centre = match component.net() {
        Some(net) => {
            let corners = &net.faces[0].corners;
            let middle = |axis: usize| {
                corners.iter().map(|corner| corner[axis]).sum::<f64>() / corners.len() as f64
            };
            [0, 1].map(|axis| middle(axis) + (corners[0][axis] - middle(axis)) * 0.68)
        }
        None => {
            let length = direction[0].hypot(direction[1]);
            let reach = match component.shape {
                Shape::Circle => 1.0 / length,
                Shape::Hexagon => 0.86 / length,
                Shape::Rectangle | Shape::Rounded => 1.0,
            };
            let halves = [width / 2.0, height / 2.0];
            let along = |half: f64, part: f64| half + (half - side / 2.0 - MARGIN) * part * reach;
            [0, 1].map(|axis| along(halves[axis], direction[axis]))
        }
    };
    let side = match component.net() {
        Some(net) => side.min(net.edge / 5.0),
        None => side,
    };
    rect(centre[0] - side / 2.0, centre[1] - side / 2.0, side, side)
}

/// The corner or the middle of an edge at which a badge covers the fewest letters and signs.
fn emptiest_direction(pieces: &[Piece], is_back: bool) -> [f64; 2] {
    const DIRECTIONS: [[f64; 2]; 8] = [
        [1.0, 1.0],
        [-1.0, 1.0],
        [1.0, -1.0],
        [-1.0, -1.0],
        [0.0, 1.0],
        [0.0, -1.0],
        [1.0, 0.0],
        [-1.0, 0.0],
    ];
    let mut covered = [0usize; DIRECTIONS.len()];
    for piece in pieces {
        let scene: Option<&Arc<Scene>> = if is_back {
            piece.back.as_ref()
        } else {
            Some(&piece.front)
        };
        let Some(scene) = scene else { continue };
        let mut marks = Vec::new();
        find_marks(&scene.nodes, Transform::identity(), &mut marks);
        for (count, direction) in covered.iter_mut().zip(DIRECTIONS) {
            let area = badge_area(&piece.as_cut, direction);
            *count += marks
                .iter()
                .filter(|mark| mark.intersect(&area).is_some())
                .count();
        }
    }
    let best = (0..DIRECTIONS.len()).min_by_key(|index| covered[*index]);
    DIRECTIONS[best.unwrap_or(0)]
}

/// The boxes of a face's letters and small pictures. Ornament within a large picture is passed over.
fn find_marks(nodes: &[Node], to_face: Transform, marks: &mut Vec<Rect>) {
    const MAX_PICTURE_SIDE: f32 = 25.0;
    for node in nodes {
        match node {
            Node::Group(group) => {
                find_marks(&group.nodes, to_face.pre_concat(group.transform), marks);
            }
            Node::Text(run) => {
                for glyph in &run.glyphs {
                    let height = run.size * 0.75;
                    let letter = Rect::from_xywh(glyph.x, glyph.y - height, run.size * 0.6, height);
                    marks.extend(letter.and_then(|letter| letter.transform(to_face)));
                }
            }
            Node::Scene(scene) => {
                let side = scene.size.width.max(scene.size.height) as f32 * scale_of(to_face);
                if side < MAX_PICTURE_SIDE {
                    marks.extend(bounds(&scene.nodes).and_then(|area| area.transform(to_face)));
                }
            }
            Node::Path(_) | Node::Raster(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_set_has_a_sign_and_a_colour_of_its_own() {
        let missing: Vec<_> = SIGNS
            .iter()
            .filter(|sign| Symbol::named(sign).is_none())
            .collect();
        assert!(missing.is_empty(), "{missing:?}");
        assert_eq!(SIGNS.iter().collect::<HashSet<_>>().len(), SIGNS.len());
        let colours: HashSet<Rgb> = (0..SIGNS.len()).map(colour_of).collect();
        assert_eq!(colours.len(), SIGNS.len());
    }
}
