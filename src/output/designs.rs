//! One sheet that shows a few of a game's pieces in every design.
//!
//! Each design gets a row: its name and description, then some fronts and one back, scaled to fit.

use std::sync::Arc;

use super::draw::{GREY, HAIRLINE, placed, translated};
use super::pdf::{Document, Page};
use crate::face::scene::{Colour, Node, Scene};
use crate::face::{self, Piece};
use crate::game::{Game, Shape};
use crate::sheet::{Area, X, Y};

/// The fronts in each row. A back follows them.
pub const FRONTS: usize = 5;
/// The height of a row's heading, in millimetres.
const HEADING: f64 = 7.0;
const GAP: f64 = 2.5;

/// Each of `rows` is the game in one design, with the pieces to show.
pub fn document(rows: &[(Game, Vec<Piece>)]) -> Option<Document> {
    let (first, _) = rows.first()?;
    let room = Area::printable(&first.print).grown(-2.0);
    let mut nodes = Vec::new();
    let row_height = room.length(Y) / rows.len() as f64;
    for (index, (game, pieces)) in rows.iter().enumerate() {
        let left = room.start[X];
        let top = room.start[Y] + index as f64 * row_height;
        nodes.push(translated([left, top + HEADING - 2.2], heading(game)));

        let shape = |piece: &Piece| game.components[piece.component].shape;
        let back = pieces
            .iter()
            .find_map(|piece| Some((piece.back.as_ref()?, shape(piece))));
        let faces = pieces
            .iter()
            .map(|piece| (&piece.front, shape(piece)))
            .chain(back);
        let column_width = (room.length(X) + GAP) / (pieces.len() + 1).max(FRONTS - 1) as f64;
        for (column, (scene, shape)) in faces.enumerate() {
            let scale = ((column_width - GAP) / scene.size.width)
                .min((row_height - HEADING - 1.0) / scene.size.height)
                .clamp(0.001, 1.0) as f32;
            let place = placed(0, [left + column as f64 * column_width, top + HEADING])
                .pre_scale(scale, scale);
            nodes.push(Node::transformed(place, cut_out(scene, shape, scale)));
        }
    }
    Some(Document::of(
        first,
        vec![Page::new(first.print.paper, nodes)],
    ))
}

/// The name and description of a game's design, on one baseline.
fn heading(game: &Game) -> Vec<Node> {
    let (name, width) = face::label(&format!("{}  ", game.base_design.name), 4.2, Colour::BLACK);
    let (about, _) = face::label(&game.base_design.about, 2.9, GREY);
    vec![name, translated([f64::from(width) + 2.0, 0.0], vec![about])]
}

/// A face clipped to its outline, with a hairline around it. Rectangles get round corners.
fn cut_out(scene: &Arc<Scene>, shape: Shape, scale: f32) -> Vec<Node> {
    let shape = if shape == Shape::Rectangle {
        Shape::Rounded
    } else {
        shape
    };
    let cut = face::outline(shape, scene.size, 0.0);
    vec![
        Node::clipped(cut.clone(), vec![Node::Scene(scene.clone())]),
        Node::stroked(cut, GREY, HAIRLINE / scale, &[]),
    ]
}
