//! A tile's glue flaps, and the labels that say which edge meets which.

use super::face_to_page;
use crate::face::scene::{Colour, Node};
use crate::output::draw::{GREY, HAIRLINE, box_path, centred_text, lines};
use crate::output::words::{Words, phrase};
use crate::sheet::{Area, Axis, FLAP, Line, Placement, Tile, X, Y};

const FLAP_COLOUR: Colour = Colour::opaque([236; 3]);
/// The art runs this far onto a flap, so that a neighbour glued a little short leaves no pale line.
const ART_ON_FLAP: f64 = 1.5;
const TEXT_SIZE: f32 = 2.6;
/// From a cut edge to the middle of its label.
const LABEL_DISTANCE: f64 = 3.0;

/// The flaps and labels of one tile, on the page.
pub fn draw(tile: Tile, front: &Placement, words: &Words) -> Node {
    let window = front.window;
    let label = |pattern: &str, neighbour: usize, axis: Axis, at: f64| {
        let mut centre = window.centre();
        centre[axis] = at;
        let text = phrase(pattern, tile.number(), neighbour);
        let turns = if axis == X { 3 } else { 0 };
        centred_text(
            &text,
            TEXT_SIZE,
            GREY,
            centre,
            turns,
            window.length(1 - axis),
        )
    };
    let mut nodes = Vec::new();
    let mut labels = Vec::new();
    for axis in [X, Y] {
        if let Some(other) = tile.before(axis) {
            let at = window.start[axis] - LABEL_DISTANCE;
            labels.push(label(words.seam, other, axis, at));
        }
        if let Some(other) = tile.after(axis) {
            let seam = window.end[axis] - FLAP;
            let mut flap = window;
            flap.start[axis] = seam + ART_ON_FLAP;
            // Past the art, whose edge would otherwise show as a line.
            flap.end[axis] += f64::from(HAIRLINE);
            nodes.push(Node::filled(box_path(flap), FLAP_COLOUR));
            labels.extend(lines(
                seam_pointers(window, axis, seam),
                Colour::BLACK,
                HAIRLINE,
                &[],
            ));
            labels.push(label(words.flap, other, axis, flap.centre()[axis]));
        }
    }
    // Labels go on top, since the two flaps overlap at the corner.
    nodes.append(&mut labels);
    Node::transformed(face_to_page(front), nodes)
}

/// Arrowheads on the flap, whose tips touch the line that the neighbour's edge goes on.
fn seam_pointers(window: Area, axis: Axis, seam: f64) -> impl Iterator<Item = Line> {
    const LENGTH: f64 = 4.0;
    let along = 1 - axis;
    [0.15, 0.85].into_iter().flat_map(move |share| {
        let mut tip = [seam; 2];
        tip[along] = window.start[along] + share * window.length(along);
        [-0.4, 0.4].map(|spread| {
            let mut tail = tip;
            tail[axis] += LENGTH;
            tail[along] += spread * LENGTH;
            [tip, tail]
        })
    })
}
