//! Carries a picture that fills a face on into the bleed, in the colours of its edges.

use image::{DynamicImage, GenericImageView};

use super::Place;
use crate::face::scene::{Colour, Node, PathBuilder, Rect, rect};
use crate::game::Shape;

const SAMPLES: usize = 120;

/// Along the top, right, bottom and left, each from its top or left end.
type Sides<T> = [Vec<T>; 4];

pub struct Edges {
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

impl Edges {
    pub fn of(image: &DynamicImage) -> Edges {
        let (width, height) = image.dimensions();
        let sample = |side: usize, index: usize, is_wanted: fn([u8; 4]) -> bool| {
            let (long, deep) = if side.is_multiple_of(2) {
                (width, height)
            } else {
                (height, width)
            };
            let along = ((2 * index as u64 + 1) * u64::from(long) / (2 * SAMPLES as u64)) as u32;
            let at = |step: u32| {
                let (x, y) = [
                    (along, step),
                    (deep - 1 - step, along),
                    (along, deep - 1 - step),
                    (step, along),
                ][side];
                Sample {
                    colour: image.get_pixel(x, y).0,
                    depth: step as f32 / deep as f32,
                }
            };
            (0..deep.div_ceil(2))
                .map(at)
                .find(|sample| is_wanted(sample.colour))
        };
        let sides = |is_wanted| -> Option<Sides<Sample>> {
            let side = |side| {
                (0..SAMPLES)
                    .map(|index| sample(side, index, is_wanted))
                    .collect::<Option<Vec<_>>>()
            };
            Some([side(0)?, side(1)?, side(2)?, side(3)?])
        };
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
        Edges {
            outer: sides(|_| true).expect("a picture has pixels"),
            solid: is_rounded.then(|| sides(is_solid)).flatten(),
        }
    }

    /// The solid pixels of a picture that is cut to its piece's shape. A figure on a clear ground has none to give.
    fn rim(&self, shape: Shape) -> Option<&Sides<Sample>> {
        let touches = |sample: &Sample| sample.depth < 0.015;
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

    /// Bands to lie under the picture at `target`, on each side where it reaches the cut.
    pub fn extend(&self, target: Rect, place: &Place, shape: Shape) -> Vec<Node> {
        /// Bands run this far under the picture and each other, so that no hairline shows between them.
        const LAP: f32 = 0.15;
        let area = place.area;
        let bleed = place.bleed;
        let rim = self.rim(shape);
        let past = [
            area.top() - target.top(),
            target.right() - area.right(),
            target.bottom() - area.bottom(),
            area.left() - target.left(),
        ];
        let reach = past.map(|past| {
            if past > -0.3 {
                (bleed - past).max(0.0)
            } else {
                0.0
            }
        });
        let mut nodes = Vec::new();
        for (side, samples) in rim.unwrap_or(&self.outer).iter().enumerate() {
            let (start, length, deep, before, after) = match side % 2 {
                0 => (
                    target.left(),
                    target.width(),
                    target.height(),
                    reach[3],
                    reach[1],
                ),
                _ => (
                    target.top(),
                    target.height(),
                    target.width(),
                    reach[0],
                    reach[2],
                ),
            };
            if reach[side] == 0.0 && (rim.is_none() || past[side] <= -0.3) {
                continue;
            }
            let position = |sample: usize| start + length * sample as f32 / SAMPLES as f32;
            let alike = |a: &Sample, b: &Sample| {
                a.colour.map(|part| part / 8) == b.colour.map(|part| part / 8)
            };
            let mut first = 0;
            for band in samples.chunk_by(|a, b| alike(a, b) && a.depth == b.depth) {
                let last = first + band.len();
                let from = if first == 0 {
                    start - before
                } else {
                    position(first)
                };
                let to = position(last) + if last == SAMPLES { after } else { LAP };
                // A curve between two samples lies no deeper than the deeper of them.
                let near = &samples[first.saturating_sub(1)..(last + 1).min(SAMPLES)];
                let under = LAP + deep * near.iter().map(|sample| sample.depth).fold(0.0, f32::max);
                let across = [
                    target.top() - reach[0],
                    target.right() - under,
                    target.bottom() - under,
                    target.left() - reach[3],
                ];
                let [along, long, across, thick] =
                    [from, to - from, across[side], reach[side] + under].map(f64::from);
                let strip = if side % 2 == 0 {
                    rect(along, across, long, thick)
                } else {
                    rect(across, along, thick, long)
                };
                let [red, green, blue, alpha] = band[band.len() / 2].colour;
                let colour = Colour::opaque([red, green, blue]);
                nodes.extend(
                    (alpha > 127).then(|| Node::filled(PathBuilder::from_rect(strip), colour)),
                );
                first = last;
            }
        }
        nodes
    }
}
