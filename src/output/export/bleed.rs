//! Adds bleed to a face that draws none, since a print shop's blade drifts.
//!
//! The face is rendered small. Along each side whose bleed is not wholly painted, the colours just
//! inside the cut are run outward as vector strips under the art (edge replication).

use image::Rgba;

use super::faces::Face;
use super::pixels::transparent;
use crate::diag::Result;
use crate::face::scene::{Colour, Node};
use crate::output::draw::box_path;
use crate::sheet::{Area, Axis, X, Y, is_round};

/// The edge is sampled this often a millimetre, but at most `MAX_SAMPLES` times a side.
const SAMPLES_PER_MM: f64 = 6.0;
const MAX_SAMPLES: f64 = 1200.0;
/// How far inside the cut the colours are taken: past a hairline frame, which should not become a
/// border.
const INSET: f64 = 0.4;
/// Strips lap over each other and under the face by this much, so that no seam shows.
const OVERLAP: f64 = 0.1;

/// The face's art, over strips that fill whatever it leaves empty of `bleed`.
pub fn with_bleed(face: &Face, bleed: f64) -> Result<Vec<Node>> {
    let art = vec![face.art()];
    let cut = face.area();
    if bleed == 0.0 || is_round(face.component.shape) {
        return Ok(art);
    }
    let view = cut.grown(bleed);
    let size =
        [X, Y].map(|axis| (view.length(axis) * SAMPLES_PER_MM).clamp(1.0, MAX_SAMPLES) as u32);
    let samples = transparent(&art, view, size)?;
    let mut nodes = Vec::new();
    for (across, at_end) in [(X, false), (X, true), (Y, false), (Y, true)] {
        let along = 1 - across;
        let pitch = |axis: Axis| view.length(axis) / f64::from(size[axis]);
        // How many samples in from the side the colours are taken, and from the ends.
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
        let mut strip = view;
        if at_end {
            strip.start[across] = cut.end[across] - OVERLAP;
        } else {
            strip.end[across] = cut.start[across] + OVERLAP;
        }
        fill_strip(strip, along, pitch(along), &edge, &mut nodes);
    }
    nodes.extend(art);
    Ok(nodes)
}

/// Fills a strip with a rectangle for each run of one opaque colour. Each of `colours` is `pitch`
/// long.
fn fill_strip(
    mut strip: Area,
    along: Axis,
    pitch: f64,
    colours: &[Rgba<u8>],
    nodes: &mut Vec<Node>,
) {
    let mut from = strip.start[along];
    for run in colours.chunk_by(|a, b| a == b) {
        let to = from + run.len() as f64 * pitch;
        strip.start[along] = from;
        strip.end[along] = to + OVERLAP;
        if let Rgba([red, green, blue, u8::MAX]) = run[0] {
            let colour = Colour::opaque([red, green, blue]);
            nodes.push(Node::filled(box_path(strip), colour));
        }
        from = to;
    }
}
