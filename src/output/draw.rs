//! Small helpers for the marks and words that gamepress itself puts on a page.

use crate::face;
use crate::face::scene::{Colour, Node, Path, PathBuilder, Rect, Transform, rect};
use crate::sheet::{Area, Line, Point, X, Y};
use crate::units::Size;

/// Thin enough to vanish in the cut, and thick enough for an inkjet.
pub const HAIRLINE: f32 = 0.15;
pub const GREY: Colour = Colour::opaque([90; 3]);

pub fn to_rect(area: Area) -> Rect {
    rect(area.start[X], area.start[Y], area.length(X), area.length(Y))
}

pub fn box_path(area: Area) -> Path {
    PathBuilder::from_rect(to_rect(area))
}

/// Straight lines as one node, if there are any. With no `dashes`, they are solid.
pub fn lines(
    lines: impl IntoIterator<Item = Line>,
    colour: Colour,
    width: f32,
    dashes: &[f32],
) -> Option<Node> {
    let mut path = PathBuilder::new();
    for [from, to] in lines {
        path.move_to(from[X] as f32, from[Y] as f32);
        path.line_to(to[X] as f32, to[Y] as f32);
    }
    Some(Node::stroked(path.finish()?, colour, width, dashes))
}

/// Turns clockwise about the origin by quarter turns, exactly, and then moves the origin to `to`.
pub fn placed(turns: u8, to: Point) -> Transform {
    let (cos, sin) = [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)][usize::from(turns % 4)];
    Transform::from_row(cos, sin, -sin, cos, to[X] as f32, to[Y] as f32)
}

/// Moves nodes so that their origin is at `to`.
pub fn translated(to: Point, nodes: Vec<Node>) -> Node {
    Node::transformed(placed(0, to), nodes)
}

/// Puts the middle of something of this size where `transform` puts the origin.
pub fn centred(transform: Transform, size: Size) -> Transform {
    transform.pre_translate(-size.width as f32 / 2.0, -size.height as f32 / 2.0)
}

/// One line of text with its middle at `centre`. It shrinks from `size` if it would be longer than
/// `max_length`.
pub fn centred_text(
    text: &str,
    size: f32,
    colour: Colour,
    centre: Point,
    turns: u8,
    max_length: f64,
) -> Node {
    /// Half the height of a capital, in ems.
    const HALF_CAPITAL: f32 = 0.36;
    let (node, width) = face::label(text, size, colour);
    let scale = (max_length as f32 / width).min(1.0);
    let transform = placed(turns, centre)
        .pre_scale(scale, scale)
        .pre_translate(-width / 2.0, size * HALF_CAPITAL);
    Node::transformed(transform, vec![node])
}
