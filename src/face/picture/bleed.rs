//! Extends a picture that fills a face into the bleed, in the colours of its edges.
//!
//! Each side is sampled at fixed intervals, and each run of like samples becomes one solid strip
//! under the picture. So the picture's own pixels are never changed.

use image::{DynamicImage, GenericImageView};

use super::PictureSlot;
use crate::face::scene::{Colour, Node, PathBuilder, Rect, rect};
use crate::game::Shape;

/// On each side.
const SAMPLES: usize = 120;
/// Strips run this far under the picture and each other, so that no hairline shows between them.
const OVERLAP: f32 = 0.15;
/// A picture that stops less than this short of the cut counts as reaching it.
const CUT_TOLERANCE: f32 = 0.3;

// Indices into `Sides`.
const TOP: usize = 0;
const RIGHT: usize = 1;
const BOTTOM: usize = 2;
const LEFT: usize = 3;

/// Along the top, right, bottom and left, each from its top or left end.
type Sides<T> = [Vec<T>; 4];

/// The colours along a picture's four sides.
pub struct EdgeSamples {
    /// The outermost pixels.
    outer: Sides<Sample>,
    /// For a picture with transparent corners: the first solid pixels on the way in.
    solid: Option<Sides<Sample>>,
}

#[derive(Clone, Copy)]
struct Sample {
    colour: [u8; 4],
    /// How far in it lies, as a share of the picture.
    depth: f32,
}

impl EdgeSamples {
    pub fn of(image: &DynamicImage) -> EdgeSamples {
        let (width, height) = image.dimensions();
        let is_solid = |colour: [u8; 4]| colour[3] >= 250;
        let corners = [
            (0, 0),
            (width - 1, 0),
            (0, height - 1),
            (width - 1, height - 1),
        ];
        let is_rounded = corners
            .iter()
            .any(|&(x, y)| !is_solid(image.get_pixel(x, y).0));
        EdgeSamples {
            outer: sample_sides(image, |_| true).expect("a picture has pixels"),
            solid: if is_rounded {
                sample_sides(image, is_solid)
            } else {
                None
            },
        }
    }

    /// The solid samples, if the picture is cut to its piece's shape. A figure on a transparent
    /// ground is not.
    fn rim(&self, shape: Shape) -> Option<&Sides<Sample>> {
        let touches = |sample: &Sample| sample.depth < 0.015;
        // A round picture touches each side only in the middle; a card does so along most of it.
        let follows_cut = |side: &Vec<Sample>| match shape {
            Shape::Circle | Shape::Hexagon => {
                touches(&side[SAMPLES / 2]) && side[SAMPLES / 4].depth < 0.2
            }
            _ => {
                side[SAMPLES / 4..SAMPLES * 3 / 4].iter().all(touches)
                    && side.iter().all(|at| at.depth < 0.25)
            }
        };
        self.solid
            .as_ref()
            .filter(|sides| sides.iter().all(follows_cut))
    }

    /// Strips to lie under the picture at `target`, on each side where it reaches the cut.
    pub fn extend(&self, target: Rect, place: &PictureSlot, shape: Shape) -> Vec<Node> {
        let area = place.area;
        let bleed = place.bleed;
        let rim = self.rim(shape);
        // How far the picture reaches past the cut on each side, and how much bleed is still to
        // fill.
        let past = [
            area.top() - target.top(),
            target.right() - area.right(),
            target.bottom() - area.bottom(),
            area.left() - target.left(),
        ];
        let reach = past.map(|past| {
            if past > -CUT_TOLERANCE {
                (bleed - past).max(0.0)
            } else {
                0.0
            }
        });
        let mut nodes = Vec::new();
        for (side, samples) in rim.unwrap_or(&self.outer).iter().enumerate() {
            if reach[side] == 0.0 && (rim.is_none() || past[side] <= -CUT_TOLERANCE) {
                continue;
            }
            add_strips(side, samples, target, reach, &mut nodes);
        }
        nodes
    }
}

/// Adds the strips of one side of `target`. `reach` is how far they extend outward on each side.
fn add_strips(
    side: usize,
    samples: &[Sample],
    target: Rect,
    reach: [f32; 4],
    nodes: &mut Vec<Node>,
) {
    let is_horizontal = matches!(side, TOP | BOTTOM);
    let (start, length, deep) = if is_horizontal {
        (target.left(), target.width(), target.height())
    } else {
        (target.top(), target.height(), target.width())
    };
    // The end strips also fill the corners.
    let (before, after) = if is_horizontal {
        (reach[LEFT], reach[RIGHT])
    } else {
        (reach[TOP], reach[BOTTOM])
    };
    let position = |sample: usize| start + length * sample as f32 / SAMPLES as f32;
    let quantised = |sample: &Sample| sample.colour.map(|channel| channel / 8);
    let mut first = 0;
    for run in samples.chunk_by(|a, b| quantised(a) == quantised(b) && a.depth == b.depth) {
        let last = first + run.len();
        let from = if first == 0 {
            start - before
        } else {
            position(first)
        };
        let to = position(last) + if last == SAMPLES { after } else { OVERLAP };
        // A curve between two samples lies no deeper than the deeper of them.
        let near = &samples[first.saturating_sub(1)..(last + 1).min(SAMPLES)];
        let under = OVERLAP + deep * near.iter().map(|sample| sample.depth).fold(0.0, f32::max);
        let across = match side {
            TOP => target.top() - reach[TOP],
            RIGHT => target.right() - under,
            BOTTOM => target.bottom() - under,
            _ => target.left() - reach[LEFT],
        };
        let span = f64::from(to - from);
        let thickness = f64::from(reach[side] + under);
        let strip = if is_horizontal {
            rect(from.into(), across.into(), span, thickness)
        } else {
            rect(across.into(), from.into(), thickness, span)
        };
        let [red, green, blue, alpha] = run[run.len() / 2].colour;
        if alpha > 127 {
            let colour = Colour::opaque([red, green, blue]);
            nodes.push(Node::filled(PathBuilder::from_rect(strip), colour));
        }
        first = last;
    }
}

/// `None` if some line inward has no such pixel.
fn sample_sides(image: &DynamicImage, accept: fn([u8; 4]) -> bool) -> Option<Sides<Sample>> {
    let side = |side| -> Option<Vec<Sample>> {
        (0..SAMPLES)
            .map(|index| sample(image, side, index, accept))
            .collect()
    };
    Some([side(TOP)?, side(RIGHT)?, side(BOTTOM)?, side(LEFT)?])
}

/// The first accepted pixel on the way from one point of a side to the middle.
fn sample(
    image: &DynamicImage,
    side: usize,
    index: usize,
    accept: fn([u8; 4]) -> bool,
) -> Option<Sample> {
    let (width, height) = image.dimensions();
    let (long, deep) = if matches!(side, TOP | BOTTOM) {
        (width, height)
    } else {
        (height, width)
    };
    let along = ((2 * index as u64 + 1) * u64::from(long) / (2 * SAMPLES as u64)) as u32;
    for step in 0..deep.div_ceil(2) {
        let (x, y) = match side {
            TOP => (along, step),
            RIGHT => (deep - 1 - step, along),
            BOTTOM => (along, deep - 1 - step),
            _ => (step, along),
        };
        let colour = image.get_pixel(x, y).0;
        if accept(colour) {
            return Some(Sample {
                colour,
                depth: step as f32 / deep as f32,
            });
        }
    }
    None
}
