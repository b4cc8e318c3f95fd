//! One sheet that shows a few of a game's pieces in every design.

use std::sync::Arc;

use super::draw::{GREY, HAIRLINE, turned_to};
use super::pdf::{Document, Page};
use crate::face::scene::{Colour, Node, Scene};
use crate::face::{self, Piece};
use crate::game::{Game, Shape};
use crate::sheet::{Area, X, Y};

/// The fronts in each row. A back follows them.
pub const FRONTS: usize = 5;
const HEADING: f64 = 7.0;
const GAP: f64 = 2.5;

/// Each of `rows` is the game in one design, with the pieces to show.
pub fn document(rows: &[(Game, Vec<Piece>)]) -> Option<Document> {
    let (first, _) = rows.first()?;
    let room = Area::printable(&first.print).grown(-2.0);
    let mut nodes = Vec::new();
    let rise = room.length(Y) / rows.len() as f64;
    for (index, (game, pieces)) in rows.iter().enumerate() {
        let [left, top] = [room.start[X], room.start[Y] + index as f64 * rise];
        let (name, width) = face::label(&format!("{}  ", game.look.name), 4.2, Colour::BLACK);
        let about = Node::moved(
            turned_to(0, [f64::from(width) + 2.0, 0.0]),
            vec![face::label(&game.look.about, 2.9, GREY).0],
        );
        nodes.push(Node::moved(
            turned_to(0, [left, top + HEADING - 2.2]),
            vec![name, about],
        ));

        let shape = |piece: &Piece| game.components[piece.component].shape;
        let back = pieces
            .iter()
            .find_map(|piece| Some((piece.back.as_ref()?, shape(piece))));
        let faces = pieces
            .iter()
            .map(|piece| (&piece.front, shape(piece)))
            .chain(back);
        let step = (room.length(X) + GAP) / (pieces.len() + 1).max(FRONTS - 1) as f64;
        for (column, (scene, shape)) in faces.enumerate() {
            let scale = ((step - GAP) / scene.size.width)
                .min((rise - HEADING - 1.0) / scene.size.height)
                .clamp(0.001, 1.0) as f32;
            let place =
                turned_to(0, [left + column as f64 * step, top + HEADING]).pre_scale(scale, scale);
            nodes.push(Node::moved(place, cut_out(scene, shape, scale)));
        }
    }
    let pages = vec![Page {
        size: first.print.paper,
        nodes,
        bookmark: None,
        bleed: 0.0,
    }];
    Some(Document {
        title: first.title.clone(),
        lang: first.lang.clone(),
        pages,
        ..Document::default()
    })
}

fn cut_out(scene: &Arc<Scene>, shape: Shape, scale: f32) -> Vec<Node> {
    let cut = face::outline(
        if shape == Shape::Rectangle {
            Shape::Rounded
        } else {
            shape
        },
        scene.size,
        0.0,
    );
    vec![
        Node::clipped(cut.clone(), vec![Node::Scene(scene.clone())]),
        Node::stroked(cut, GREY, HAIRLINE / scale, &[]),
    ]
}
