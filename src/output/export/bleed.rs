//! A shop's blade drifts, so a face that draws no bleed gets the colours of its edges run outward.

use image::Rgba;

use super::faces::Face;
use super::pixels::transparent;
use crate::diag::Result;
use crate::face::scene::{Colour, Node};
use crate::output::draw::box_path;
use crate::sheet::{Area, Axis, X, Y, is_round};

/// The edge is sampled this often a millimetre, but at most `MOST_SAMPLES` times a side.
const SAMPLES_PER_MM: f64 = 6.0;
const MOST_SAMPLES: f64 = 1200.0;
/// How far inside the cut the colours are taken: past a hairline frame, which should not become a border.
const INSET: f64 = 0.4;
/// Strips lap over each other and under the face by this much, so that no seam shows.
const LAP: f64 = 0.1;

/// The face's art, over strips that fill whatever it leaves empty of `bleed`.
pub fn with_bleed(face: &Face, bleed: f64) -> Result<Vec<Node>> {
    let art = vec![face.art()];
    let cut = face.area();
    if bleed == 0.0 || is_round(face.component.shape) {
        return Ok(art);
    }
    let view = cut.grown(bleed);
    let size =
        [X, Y].map(|axis| (view.length(axis) * SAMPLES_PER_MM).clamp(1.0, MOST_SAMPLES) as u32);
    let samples = transparent(&art, view, size)?;
    let mut nodes = Vec::new();
    for (across, at_end) in [(X, false), (X, true), (Y, false), (Y, true)] {
        let along = 1 - across;
        let pitch = |axis: Axis| view.length(axis) / f64::from(size[axis]);
        let inner = (((bleed + INSET) / pitch(across)).ceil() as u32).min(size[across] / 2);
        let corner = (((bleed + INSET) / pitch(along)).ceil() as u32).min((size[along] - 1) / 2);
        let sample = |index: u32, depth: u32| {
            let mut at = [index; 2];
            at[across] = if at_end {
                size[across] - 1 - depth
            } else {
                depth
            };
            *samples.get_pixel(at[X], at[Y])
        };
        if (0..size[along]).all(|index| sample(index, 0)[3] > 0) {
            continue;
        }
        let edge: Vec<Rgba<u8>> = (0..size[along])
            .map(|index| sample(index.clamp(corner, size[along] - 1 - corner), inner))
            .collect();
        let mut strip: Area = view;
        if at_end {
            strip.start[across] = cut.end[across] - LAP
        } else {
            strip.end[across] = cut.start[across] + LAP
        }
        let mut from = view.start[along];
        for run in edge.chunk_by(|a, b| a == b) {
            let to = from + run.len() as f64 * pitch(along);
            strip.start[along] = from;
            strip.end[along] = to + LAP;
            if let Rgba([red, green, blue, u8::MAX]) = run[0] {
                nodes.push(Node::filled(
                    box_path(strip),
                    Colour::opaque([red, green, blue]),
                ));
            }
            from = to;
        }
    }
    nodes.extend(art);
    Ok(nodes)
}
