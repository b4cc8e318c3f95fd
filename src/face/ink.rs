//! `print.ink`: colour, grey, or a colouring page.

use super::scene::{Colour, FillRule, Node, Paint, PaintedPath, Rgb, Stroke};
use crate::game::Ink;

/// The widths, in mm, of a colouring page's lines.
const THINNEST: f32 = 0.2;
const THICKEST: f32 = 0.9;
/// A dark spot smaller than this, in mm, such as an eye, stays black.
const SPOT: f32 = 2.5;

/// From 0 to 255, as a printer's driver makes grey.
pub fn brightness([red, green, blue]: Rgb) -> u8 {
    (0.299 * f32::from(red) + 0.587 * f32::from(green) + 0.114 * f32::from(blue)).round() as u8
}

fn grey(colour: Colour) -> Colour {
    Colour {
        rgb: [brightness(colour.rgb); 3],
        ..colour
    }
}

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
                Some((Paint::Gradient(gradient), _)) => gradient
                    .stops
                    .iter_mut()
                    .for_each(|(_, colour)| *colour = grey(*colour)),
                // A tile is drawn in this ink already.
                Some((Paint::Pattern(_), _)) | None => {}
            }
            for (colour, _) in shape.stroke.iter_mut() {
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

fn draw_outline(shape: PaintedPath, scale: f32, nodes: &mut Vec<Node>) {
    let extent = shape
        .path
        .bounds()
        .width()
        .max(shape.path.bounds().height())
        * scale;
    let fill: Option<(Colour, FillRule)> = shape.fill.and_then(|(paint, rule)| match paint {
        Paint::Solid(colour) if is_shading(colour.opacity) => None,
        Paint::Solid(colour) if brightness(colour.rgb) < 70 && extent < SPOT => {
            Some((Colour::BLACK, rule))
        }
        Paint::Gradient(gradient)
            if gradient
                .stops
                .iter()
                .any(|(_, colour)| is_shading(colour.opacity)) =>
        {
            None
        }
        _ => Some((Colour::WHITE, rule)),
    });
    let stroke = shape
        .stroke
        .filter(|(colour, _)| !is_shading(colour.opacity))
        .map(|(_, stroke)| stroke);
    let edge = fill
        .filter(|(colour, _)| *colour == Colour::WHITE && extent > 4.0 * THINNEST)
        .map(|_| Stroke {
            width: 0.0,
            ..Stroke::default()
        });
    let dashes = shape.dashes.filter(|_| stroke.is_some());
    let stroke = stroke.or(edge).map(|stroke| Stroke {
        width: stroke.width.max(THINNEST / scale),
        ..stroke
    });
    if fill.is_none() && stroke.is_none() {
        return;
    }
    // A broad stroke becomes a white band between two lines.
    let band = stroke
        .clone()
        .filter(|stroke| stroke.width * scale > THICKEST)
        .map(|stroke| {
            let inner = Stroke {
                width: stroke.width - 2.5 * THINNEST / scale,
                ..stroke
            };
            PaintedPath {
                path: shape.path.clone(),
                fill: None,
                stroke: Some((Colour::WHITE, inner)),
                dashes: dashes.clone(),
            }
        });
    let fill = fill.map(|(colour, rule)| (Paint::Solid(colour), rule));
    let lined = PaintedPath {
        path: shape.path,
        fill,
        stroke: stroke.map(|stroke| (Colour::BLACK, stroke)),
        dashes,
    };
    nodes.extend(
        [lined]
            .into_iter()
            .chain(band)
            .map(|shape| Node::Path(Box::new(shape))),
    );
}
