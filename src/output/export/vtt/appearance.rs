//! The distinct sides of a game's pieces as they lie on a table, and their pictures.

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use crate::diag::Result;
use crate::face::scene::{Colour, Node, PathBuilder, Scene, with_bleed};
use crate::face::symbol::Credits;
use crate::face::{Piece, fingerprint, outline};
use crate::game::{ComponentKind, Game, Shape};
use crate::output::export::pixels::to_png;
use crate::sheet::Area;
use crate::units::{MM_PER_INCH, Size};

/// VirtualTabletop refuses a picture of this many bytes.
const MAX_PICTURE_BYTES: usize = 10 << 20;

/// One distinct side, which becomes one picture.
pub struct PieceSide {
    scene: Arc<Scene>,
    shape: Shape,
    is_board: bool,
}

/// The pieces of one component that look alike on both sides.
pub struct Appearance {
    pub name: String,
    pub size: Size,
    /// Indices into the sides. For a die, its faces; for any other piece, its back and then its
    /// front.
    pub sides: Vec<usize>,
}

/// A game's pieces without their duplicates.
pub struct Appearances {
    pub sides: Vec<PieceSide>,
    pub all: Vec<Appearance>,
    /// The index of each piece's appearance.
    pub of_piece: Vec<usize>,
}

impl Appearances {
    pub fn credits(&self) -> Credits {
        self.sides.iter().map(|side| side.scene.credits).collect()
    }

    /// Sides are the same if their art and shape are.
    pub fn of(game: &Game, pieces: &[Piece]) -> Appearances {
        let mut sides = IndexMap::new();
        let mut appearances = IndexMap::new();
        let mut of_piece = Vec::new();
        for piece in pieces {
            let component = &game.components[piece.component];
            let size = component.size_of(piece.row);
            let is_board = component.kind == ComponentKind::Board;
            let scenes = match component.kind {
                ComponentKind::Die => piece.panels.clone(),
                ComponentKind::Spinner => Vec::new(),
                _ => {
                    let Piece { front, back, .. } = piece.on_table();
                    // A board with no back is never turned over, and any other piece shows bare
                    // paper.
                    let bare = || {
                        if is_board {
                            front.clone()
                        } else {
                            Arc::new(Scene::new(size, Vec::new()))
                        }
                    };
                    vec![back.unwrap_or_else(bare), front]
                }
            };
            let index_of = |scene: Arc<Scene>| {
                let entry = sides.entry((fingerprint(&scene), component.shape as u8));
                let index = entry.index();
                entry.or_insert(PieceSide {
                    scene,
                    shape: component.shape,
                    is_board,
                });
                index
            };
            let own: Vec<usize> = scenes.into_iter().map(index_of).collect();
            let entry = appearances.entry((piece.component, own.clone()));
            of_piece.push(entry.index());
            entry.or_insert_with(|| Appearance {
                name: component.row_name(piece.row),
                size,
                sides: own,
            });
        }
        Appearances {
            sides: sides.into_values().collect(),
            all: appearances.into_values().collect(),
            of_piece,
        }
    }

    /// A PNG of each side, sharp enough to be enlarged. `scale` is the table's pixels in a
    /// millimetre.
    pub fn pictures(&self, scale: f64) -> Result<Vec<Vec<u8>>> {
        self.sides
            .par_iter()
            .map(|side| side.picture(scale))
            .collect()
    }
}

impl PieceSide {
    /// A PNG of the side, at a lower resolution if the file would be too large.
    fn picture(&self, scale: f64) -> Result<Vec<u8>> {
        const MAX_SIDE: f64 = 2400.0;
        let size = self.scene.size;
        let is_cut = self.shape != Shape::Rectangle;
        let paper = PathBuilder::from_rect(with_bleed(size, 1.0));
        let nodes = vec![
            Node::filled(paper, Colour::WHITE),
            Node::Scene(self.scene.clone()),
        ];
        let nodes = if is_cut {
            vec![Node::clipped(outline(self.shape, size, 0.0), nodes)]
        } else {
            nodes
        };
        // In pixels a millimetre. Players zoom in on pieces more than on boards.
        let wanted = if self.is_board {
            2.5 * scale
        } else {
            (4.0 * scale).max(6.0)
        };
        let mut density = wanted.min(MAX_SIDE / size.width.max(size.height));
        loop {
            let pixels =
                [size.width, size.height].map(|side| (side * density).round().max(1.0) as u32);
            let bytes = to_png(
                &nodes,
                Area::of(size),
                pixels,
                is_cut,
                density * MM_PER_INCH,
            )?;
            if bytes.len() < MAX_PICTURE_BYTES {
                return Ok(bytes);
            }
            density *= 0.7;
        }
    }
}
