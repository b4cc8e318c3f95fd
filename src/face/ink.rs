//! `print.ink`: colour, grey, or a colouring page.
//!
//! The ink is applied to each shape as it enters the scene, so outputs need not know of it. On a
//! colouring page, fills turn white with a black edge, and translucent shading is dropped.

use super::scene::{Colour, FillRule, Node, Paint, PaintedPath, Rgb, Stroke};
use crate::game::Ink;

/// The widths, in mm, of a colouring page's lines.
const MIN_LINE_WIDTH: f32 = 0.2;
const MAX_LINE_WIDTH: f32 = 0.9;
/// A dark spot smaller than this, in mm, such as an eye, stays black.
const MAX_SPOT_SIZE: f32 = 2.5;
/// The luma below which a spot counts as dark.
const DARK_LUMA: u8 = 70;

/// Luma from 0 to 255, with the weights of ITU-R BT.601.
pub fn luma([red, green, blue]: Rgb) -> u8 {
    (0.299 * f32::from(red) + 0.587 * f32::from(green) + 0.114 * f32::from(blue)).round() as u8
}

fn grey(colour: Colour) -> Colour {
    Colour {
        rgb: [luma(colour.rgb); 3],
        ..colour
    }
}

/// The colour in which this ink prints text. On a colouring page, text stays solid black.
pub fn text_colour(colour: Colour, ink: Ink) -> Colour {
    match ink {
        Ink::Colour => colour,
        Ink::Grey => grey(colour),
        Ink::Outline => Colour::BLACK,
    }
}

/// Adds a shape as this ink prints it. `scale` is the millimetres in one of its units.
pub fn draw(mut shape: PaintedPath, ink: Ink, scale: f32, nodes: &mut Vec<Node>) {
    match ink {
        Ink::Colour => {}
        Ink::Grey => {
            match &mut shape.fill {
                Some((Paint::Solid(colour), _)) => *colour = grey(*colour),
                Some((Paint::Gradient(gradient), _)) => {
                    for (_, colour) in &mut gradient.stops {
                        *colour = grey(*colour);
                    }
                }
                // A tile is drawn in this ink already.
                Some((Paint::Pattern(_), _)) | None => {}
            }
            if let Some((colour, _)) = &mut shape.stroke {
                *colour = grey(*colour);
            }
        }
        Ink::Outline => return draw_outline(shape, scale.max(1e-6), nodes),
    }
    nodes.push(Node::Path(Box::new(shape)));
}

/// Whether paint this faint is only shading, which a colouring page leaves to the child.
pub fn is_shading(opacity: f32) -> bool {
    opacity < 0.75
}

/// What a fill becomes on a colouring page. `extent` is the shape's longer side, in mm.
fn outline_fill(paint: &Paint, extent: f32) -> Option<Colour> {
    match paint {
        Paint::Solid(colour) if is_shading(colour.opacity) => None,
        Paint::Solid(colour) if luma(colour.rgb) < DARK_LUMA && extent < MAX_SPOT_SIZE => {
            Some(Colour::BLACK)
        }
        Paint::Gradient(gradient)
            if gradient
                .stops
                .iter()
                .any(|(_, colour)| is_shading(colour.opacity)) =>
        {
            None
        }
        _ => Some(Colour::WHITE),
    }
}

/// Adds a shape as line art.
fn draw_outline(shape: PaintedPath, scale: f32, nodes: &mut Vec<Node>) {
    let bounds = shape.path.bounds();
    let extent = bounds.width().max(bounds.height()) * scale;
    let fill: Option<(Colour, FillRule)> = shape
        .fill
        .and_then(|(paint, rule)| Some((outline_fill(&paint, extent)?, rule)));
    let needs_edge =
        fill.is_some_and(|(colour, _)| colour == Colour::WHITE) && extent > 4.0 * MIN_LINE_WIDTH;
    let (mut stroke, dashes) = match shape.stroke {
        Some((colour, stroke)) if !is_shading(colour.opacity) => (Some(stroke), shape.dashes),
        _ if needs_edge => (
            Some(Stroke {
                width: 0.0,
                ..Stroke::default()
            }),
            None,
        ),
        _ if fill.is_some() => (None, None),
        _ => return,
    };

    let mut band = None;
    if let Some(stroke) = &mut stroke {
        stroke.width = stroke.width.max(MIN_LINE_WIDTH / scale);
        // A broad stroke becomes a white band between two lines.
        if stroke.width * scale > MAX_LINE_WIDTH {
            let inner = Stroke {
                width: stroke.width - 2.5 * MIN_LINE_WIDTH / scale,
                ..stroke.clone()
            };
            band = Some(PaintedPath {
                path: shape.path.clone(),
                fill: None,
                stroke: Some((Colour::WHITE, inner)),
                dashes: dashes.clone(),
            });
        }
    }

    nodes.push(Node::Path(Box::new(PaintedPath {
        path: shape.path,
        fill: fill.map(|(colour, rule)| (Paint::Solid(colour), rule)),
        stroke: stroke.map(|stroke| (Colour::BLACK, stroke)),
        dashes,
    })));
    if let Some(band) = band {
        nodes.push(Node::Path(Box::new(band)));
    }
}
