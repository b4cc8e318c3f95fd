//! The line along which a piece is cut.
//!
//! The same outline, offset outward or inward, bounds the bleed and the safe zone.

use super::scene::{Path, PathBuilder, Rect, with_bleed};
use crate::game::{Component, ComponentKind, Game, Shape};
use crate::units::Size;

/// The corner radius of a commercial playing card, in mm.
const CORNER_RADIUS: f64 = 3.0;

/// The outline of a piece whose box starts at the origin, moved outward by `grow`, or inward if
/// that is negative.
pub fn outline(shape: Shape, size: Size, grow: f64) -> Path {
    let shorter = size.width.min(size.height);
    // An inward offset stops short of the centre.
    let grow = grow.max(-shorter * 0.49);
    let area = with_bleed(size, grow);
    let path = match shape {
        Shape::Rectangle => None,
        Shape::Rounded => rounded_rect(
            area,
            (CORNER_RADIUS.min(shorter / 4.0) + grow).max(0.0) as f32,
        ),
        Shape::Circle => PathBuilder::from_oval(area),
        Shape::Hexagon => hexagon(size, grow),
    };
    path.unwrap_or_else(|| PathBuilder::from_rect(area))
}

/// A rectangle whose corners are quarter circles, each approximated by one cubic Bézier curve.
pub fn rounded_rect(area: Rect, radius: f32) -> Option<Path> {
    /// How far from a corner the control points of a quarter circle lie, in radii.
    const CONTROL_OFFSET: f32 = 0.4477;
    let left = area.left();
    let top = area.top();
    let right = area.right();
    let bottom = area.bottom();
    let near = radius * CONTROL_OFFSET;
    let mut path = PathBuilder::new();
    path.move_to(left + radius, top);
    path.line_to(right - radius, top);
    path.cubic_to(right - near, top, right, top + near, right, top + radius);
    path.line_to(right, bottom - radius);
    path.cubic_to(
        right,
        bottom - near,
        right - near,
        bottom,
        right - radius,
        bottom,
    );
    path.line_to(left + radius, bottom);
    path.cubic_to(
        left + near,
        bottom,
        left,
        bottom - near,
        left,
        bottom - radius,
    );
    path.line_to(left, top + radius);
    path.cubic_to(left, top + near, left + near, top, left + radius, top);
    path.close();
    path.finish()
}

/// The angle between a hexagon's long axis and the sides that meet at its tips.
fn hexagon_slope(long: f64, short: f64) -> f64 {
    (short / 2.0).atan2(long / 4.0)
}

/// A hexagon that fills `size`, with its tips on the longer axis and each side offset by `grow`.
fn hexagon(size: Size, grow: f64) -> Option<Path> {
    let long = size.width.max(size.height);
    let short = size.width.min(size.height);
    let slope = hexagon_slope(long, short);
    let tip = long / 2.0 + grow / slope.sin();
    let shoulder = long / 4.0 + grow * (slope / 2.0).tan();
    let side = short / 2.0 + grow;
    let corners = [
        (-tip, 0.0),
        (-shoulder, -side),
        (shoulder, -side),
        (tip, 0.0),
        (shoulder, side),
        (-shoulder, side),
    ];
    let mut path = PathBuilder::new();
    for (along, across) in corners {
        let (x, y) = if size.width >= size.height {
            (along, across)
        } else {
            (across, along)
        };
        let x = (x + size.width / 2.0) as f32;
        let y = (y + size.height / 2.0) as f32;
        if path.is_empty() {
            path.move_to(x, y)
        } else {
            path.line_to(x, y)
        }
    }
    path.close();
    path.finish()
}

/// How far inside the cut a component's text must stay, in mm. Only decks have a safe zone.
pub fn safe_margin(game: &Game, component: &Component) -> f64 {
    if component.kind == ComponentKind::Deck {
        game.print.safe
    } else {
        0.0
    }
}

/// Whether a point lies inside the piece by `inset` or more. A rounded card counts as a rectangle.
pub fn contains(shape: Shape, size: Size, inset: f64, (x, y): (f64, f64)) -> bool {
    let x = (x - size.width / 2.0).abs();
    let y = (y - size.height / 2.0).abs();
    let half_width = size.width / 2.0 - inset;
    let half_height = size.height / 2.0 - inset;
    let is_in_box = x <= half_width && y <= half_height;
    if !is_in_box {
        return false;
    }
    match shape {
        Shape::Rectangle | Shape::Rounded => true,
        Shape::Circle => (x / half_width).hypot(y / half_height) <= 1.0,
        Shape::Hexagon => {
            let long = size.width.max(size.height);
            let short = size.width.min(size.height);
            let (along, across) = if size.width >= size.height {
                (x, y)
            } else {
                (y, x)
            };
            let slope = hexagon_slope(long, short);
            // The signed distance to the slanted side.
            (long / 2.0 - along) * slope.sin() - across * slope.cos() >= inset
        }
    }
}
