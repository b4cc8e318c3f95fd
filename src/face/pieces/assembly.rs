//! Pieces that are folded: their panels are drawn one by one, upright, and joined here into the
//! paper that is cut out.

use std::sync::Arc;

use crate::face::scene::{Colour, Node, Path, PathBuilder, Scene, Transform, rect};
use crate::game::Component;
use crate::game::part::Net;
use crate::game::part::plane::{Point, distance, lerp};

/// Of cuts and folds, in mm.
const LINE_WIDTH: f32 = 0.2;
const LINE_COLOUR: Colour = Colour::opaque([70; 3]);
const DASHES: [f32; 2] = [1.6, 1.2];
const TAB_COLOUR: Colour = Colour::opaque([238; 3]);
const GLUE_COLOUR: Colour = Colour::opaque([190; 3]);
/// How far a face's art runs past its edge, so that a cut or a fold that is a little off shows no
/// white.
const OVERRUN: f64 = 1.0;
/// Farther than any bleed, in mm.
const FAR: f64 = 50.0;

/// A closed path. There must be at least two corners.
pub fn polygon(corners: &[Point]) -> Path {
    let mut path = PathBuilder::new();
    path.move_to(corners[0][0] as f32, corners[0][1] as f32);
    for [x, y] in &corners[1..] {
        path.line_to(*x as f32, *y as f32);
    }
    path.close();
    path.finish().expect("it has corners")
}

/// `faces` has a square scene for each face of the net, centred on it.
pub fn die(net: &Net, faces: &[Arc<Scene>]) -> Scene {
    let mut nodes: Vec<Node> = net
        .tabs
        .iter()
        .map(|tab| Node::filled(polygon(&tab.corners), TAB_COLOUR))
        .collect();
    for tab in &net.tabs {
        add_glue_drops(tab.corners, &mut nodes);
    }
    for (index, (face, scene)) in net.faces.iter().zip(faces).enumerate() {
        let half = scene.size.width as f32 / 2.0;
        let place = Transform::from_translate(face.centre[0] as f32, face.centre[1] as f32)
            .pre_rotate(face.turn as f32);
        let art = Node::transformed(
            place.pre_translate(-half, -half),
            vec![Node::Scene(scene.clone())],
        );
        nodes.push(Node::clipped(
            polygon(&net.outline_with_bleed(index, OVERRUN)),
            vec![art],
        ));
    }
    nodes.extend(fold_lines(&net.folds));
    nodes.push(Node::stroked(
        polygon(&net.cut),
        Colour::BLACK,
        LINE_WIDTH,
        &[],
    ));
    Scene::new(net.size, nodes)
}

/// Three drops along a tab, which say "glue here" in any language.
fn add_glue_drops([from, near, far, to]: [Point; 4], nodes: &mut Vec<Node>) {
    let depth = distance(lerp(from, to, 0.5), lerp(near, far, 0.5));
    let radius = (depth / 9.0) as f32;
    for share in [0.3, 0.5, 0.7] {
        let [x, y] = lerp(lerp(from, near, 0.58), lerp(to, far, 0.58), share);
        if let Some(circle) = PathBuilder::from_circle(x as f32, y as f32, radius) {
            nodes.push(Node::filled(circle, GLUE_COLOUR));
        }
    }
}

/// A foot, the back upside down, the front, and another foot: folded at the top, both sides stand
/// upright.
pub fn standee(component: &Component, row: usize, [front, back, foot]: [&Arc<Scene>; 3]) -> Scene {
    let size = component.cut_size(row);
    let height = front.size.height;
    let half = |side: &Arc<Scene>| {
        let panel = |scene: &Arc<Scene>, top: f64, shown: f64| {
            let shown = PathBuilder::from_rect(rect(-FAR, 0.0, size.width + 2.0 * FAR, shown));
            Node::transformed(
                Transform::from_translate(0.0, top as f32),
                vec![Node::clipped(shown, vec![Node::Scene(scene.clone())])],
            )
        };
        vec![
            panel(side, size.height / 2.0, height),
            panel(foot, size.height / 2.0 + height, foot.size.height + FAR),
        ]
    };
    let turned = Transform::from_row(-1.0, 0.0, 0.0, -1.0, size.width as f32, size.height as f32);
    let mut nodes = half(front);
    nodes.push(Node::transformed(turned, half(back)));
    nodes.extend(fold_lines(&component.folds(row)));
    Scene::new(size, nodes)
}

/// Dashes on a pale line, which show on any art.
fn fold_lines(folds: &[[Point; 2]]) -> Vec<Node> {
    let mut path = PathBuilder::new();
    for [from, to] in folds {
        path.move_to(from[0] as f32, from[1] as f32);
        path.line_to(to[0] as f32, to[1] as f32);
    }
    let Some(path) = path.finish() else {
        return Vec::new();
    };
    vec![
        Node::stroked(path.clone(), Colour::WHITE, LINE_WIDTH, &[]),
        Node::stroked(path, LINE_COLOUR, LINE_WIDTH, &DASHES),
    ]
}
