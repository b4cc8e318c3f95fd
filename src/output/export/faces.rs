//! The distinct faces of a game, with their names, and which front goes with which back.
//!
//! Faces are compared by a hash of their art, shape and size. Each is named after the first piece
//! that has it.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::names::FileNames;
use crate::face::scene::{Colour, Node, Scene};
use crate::face::{self, Piece};
use crate::game::{Component, Game, Shape};
use crate::output::draw::{box_path, placed};
use crate::output::reprint::side_hashes;
use crate::sheet::Area;
use crate::units::rounded;

/// One distinct side, which any number of pieces may share.
#[derive(Clone)]
pub struct Face<'a> {
    /// Its file's name, without the ending.
    pub name: String,
    pub scene: &'a Arc<Scene>,
    /// The first component that has it.
    pub component: &'a Component,
    /// Whether that component has it as a back.
    pub is_back: bool,
}

/// Copies of one component that look alike on both sides.
#[derive(Clone)]
pub struct FacePair<'a> {
    pub component: &'a Component,
    pub name: String,
    pub count: u32,
    /// Each component and row that it stands for.
    pub rows: Vec<(usize, usize)>,
    /// Indices into the faces.
    pub front: usize,
    pub back: Option<usize>,
}

/// A game's distinct faces, and its pieces as pairs of those.
pub struct Faces<'a> {
    pub faces: Vec<Face<'a>>,
    pub pairs: Vec<FacePair<'a>>,
}

impl<'a> Faces<'a> {
    /// Those of the components that are `wanted`.
    pub fn of(
        game: &'a Game,
        pieces: &'a [Piece],
        wanted: impl Fn(&Component) -> bool,
    ) -> Faces<'a> {
        Faces::with_backs_apart(game, pieces, wanted, |_| false)
    }

    /// A back of a component that is `apart` is never the same face as a front, though they look
    /// alike.
    pub fn with_backs_apart(
        game: &'a Game,
        pieces: &'a [Piece],
        wanted: impl Fn(&Component) -> bool,
        apart: impl Fn(&Component) -> bool,
    ) -> Faces<'a> {
        let hashes = side_hashes(pieces);
        // A component's backs are named after their pieces only if they differ.
        let mut first_backs = HashMap::new();
        let mut backs_differ = vec![false; game.components.len()];
        for (piece, (_, back)) in pieces.iter().zip(&hashes) {
            backs_differ[piece.component] |=
                *first_backs.entry(piece.component).or_insert(back) != back;
        }
        let mut names = FileNames::default();
        let mut faces = IndexMap::new();
        let mut pairs = IndexMap::new();
        for (piece, (front, back)) in pieces.iter().zip(&hashes) {
            let component = &*piece.as_cut;
            if !wanted(component) {
                continue;
            }
            let name = component.row_name(piece.row);
            let mut face = |hash: u64, scene, parts: &[&str], is_back: bool| {
                let entry = faces.entry((hash, is_back && apart(component)));
                let index = entry.index();
                entry.or_insert_with(|| Face {
                    name: names.unique(&[&[&*component.name], parts].concat()),
                    scene,
                    component,
                    is_back,
                });
                index
            };
            let front_name = if name == component.name {
                "front"
            } else {
                &name
            };
            let front = face(*front, &piece.front, &[front_name], false);
            let parts: &[&str] = if backs_differ[piece.component] {
                &[&name, "back"]
            } else {
                &["back"]
            };
            let back = back
                .zip(piece.back.as_ref())
                .map(|(hash, scene)| face(hash, scene, parts, true));
            let pair = pairs
                .entry((piece.component, front, back))
                .or_insert(FacePair {
                    component,
                    name,
                    count: 0,
                    rows: Vec::new(),
                    front,
                    back,
                });
            pair.count += component.rows[piece.row].count;
            pair.rows.push((piece.component, piece.row));
        }
        Faces {
            faces: faces.into_values().collect(),
            pairs: pairs.into_values().collect(),
        }
    }

    /// The manifest's entries, for an export with one file a face.
    pub fn listed(&self, ending: &str) -> Vec<Value> {
        let file = |face: usize| format!("{}.{ending}", self.faces[face].name);
        self.pairs
            .iter()
            .map(|pair| pair.listed(&file(pair.front), pair.back.map(file).as_deref()))
            .collect()
    }
}

impl<'a> FacePair<'a> {
    /// The pairs that are kept together, under their pile's name or else their component's.
    pub fn groups<'p>(
        pairs: &'p [FacePair<'a>],
    ) -> impl Iterator<Item = (&'a str, Vec<&'p FacePair<'a>>)> {
        let mut groups: IndexMap<(bool, &str), Vec<&FacePair>> = IndexMap::new();
        for pair in pairs {
            let pile = pair.component.pile.as_deref();
            groups
                .entry((pile.is_some(), pile.unwrap_or(&pair.component.name)))
                .or_default()
                .push(pair);
        }
        groups.into_iter().map(|((_, name), pairs)| (name, pairs))
    }

    /// The manifest's entry, given the files of its two sides.
    pub fn listed(&self, file: &str, back: Option<&str>) -> Value {
        let Component { name, size, .. } = self.component;
        json!({
            "file": file,
            "count": self.count,
            "back": back,
            "component": name,
            "name": self.name,
            "size_mm": [rounded(size.width), rounded(size.height)],
        })
    }
}

impl Face<'_> {
    pub fn area(&self) -> Area {
        Area::of(self.component.size)
    }

    pub fn art(&self) -> Node {
        Node::Scene(self.scene.clone())
    }

    /// The piece as it comes from the scissors: its art on white paper, and nothing round it.
    pub fn cut_out(&self) -> Vec<Node> {
        let Component { shape, size, .. } = *self.component;
        let nodes = vec![
            Node::filled(box_path(self.area().grown(1.0)), Colour::WHITE),
            self.art(),
        ];
        if shape == Shape::Rectangle {
            nodes
        } else {
            vec![Node::clipped(face::outline(shape, size, 0.0), nodes)]
        }
    }

    /// `nodes` turned a quarter clockwise, so that the face's box starts at the origin again.
    pub fn turned(&self, nodes: Vec<Node>) -> Vec<Node> {
        vec![Node::transformed(
            placed(1, [self.component.size.height, 0.0]),
            nodes,
        )]
    }
}
