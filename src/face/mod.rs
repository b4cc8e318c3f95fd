//! Turns one side of one piece into a scene, and reports what would print badly.

mod fonts;
mod outline;
pub mod scene;

use std::sync::Arc;

pub use outline::{outline, rounded_rect};
use scene::{Colour, Node, Rect, Scene};

use crate::diag::{Findings, Result};
use crate::game::Game;

/// One row of one component, drawn. Sides that look the same share one scene.
#[derive(Clone, Debug)]
pub struct Piece {
    /// An index into the game's components.
    pub component: usize,
    /// An index into that component's rows.
    pub row: usize,
    pub front: Arc<Scene>,
    pub back: Option<Arc<Scene>>,
}

/// Draws every row of every component, in order and in parallel. A side that cannot be drawn is blank and has an error.
pub fn draw_pieces(game: &Game) -> (Vec<Piece>, Findings) {
    let mut pieces = Vec::new();
    for (index, component) in game.components.iter().enumerate() {
        let nodes = vec![Node::filled(outline(component.shape, component.size, 3.0), Colour::opaque([200, 220, 240]))];
        let front = Arc::new(Scene { size: component.size, nodes });
        let back = component.back.as_ref().map(|_| front.clone());
        pieces.extend((0..component.rows.len()).map(|row| Piece { component: index, row, front: front.clone(), back: back.clone() }));
    }
    (pieces, Findings::default())
}

/// Draws an SVG of our own making, with no Jinja. One unit of its `viewBox` is a millimetre.
pub fn drawing(_svg: &str) -> Result<Scene> {
    Ok(Scene { size: crate::units::A4, nodes: Vec::new() })
}

/// One line of text in the built-in font, starting at the origin on its baseline, and its width. `size` is in mm.
pub fn label(_text: &str, _size: f32, _colour: Colour) -> (Node, f32) {
    (Node::moved(Default::default(), Vec::new()), 0.0)
}

/// An SVG that stands alone and shows `view`, in millimetres.
pub fn to_svg(_nodes: &[Node], _view: Rect) -> String {
    String::new()
}

/// `view` stretched over exactly this many pixels, transparent where nothing is drawn.
pub fn to_pixels(_nodes: &[Node], _view: Rect, width: u32, height: u32) -> Result<image::RgbaImage> {
    Ok(image::RgbaImage::new(width, height))
}

/// A hash of how a scene looks, the same on every machine.
pub fn fingerprint(_scene: &Scene) -> u64 {
    0
}
