//! Draws the QR code that the `qr` filter asks for. It is black on white in any ink, since it must
//! scan.

use std::sync::Arc;

use qrcode::{Color, QrCode};

use crate::diag::{Code, Finding, Result};
use crate::face::picture::{FittedPicture, PictureCost};
use crate::face::scene::{Colour, Node, PathBuilder, Rect, Scene, onto, rect};
use crate::units::Size;

/// The quiet zone that the standard asks for, in modules.
const MARGIN: usize = 4;
/// A phone cannot be trusted to read a module of fewer millimetres.
const MIN_MODULE_SIZE: f32 = 0.25;

/// `encoded` is the percent-encoded text, and a unit of `square` is `scale` millimetres.
pub fn draw(encoded: &str, square: Rect, scale: f32, is_low_ink: bool) -> Result<FittedPicture> {
    let text: Vec<u8> = percent_encoding::percent_decode_str(encoded).collect();
    let code = QrCode::new(text).map_err(|_| {
        Finding::invalid("a text is too long for a QR code")
            .hint("keep it under 2,300 letters, or link to it")
    })?;
    let side = code.width() + 2 * MARGIN;
    let mut dark = PathBuilder::new();
    for (y, row) in code.to_colors().chunks(code.width()).enumerate() {
        let mut x = MARGIN;
        // Adjacent dark modules of a row make one rectangle.
        for run in row.chunk_by(|a, b| a == b) {
            if run[0] == Color::Dark {
                dark.push_rect(rect(x as f64, (MARGIN + y) as f64, run.len() as f64, 1.0));
            }
            x += run.len();
        }
    }
    let paper = Node::filled(
        PathBuilder::from_rect(rect(0.0, 0.0, side as f64, side as f64)),
        Colour::WHITE,
    );
    let mut nodes = vec![paper];
    if let Some(dark) = dark.finish() {
        nodes.push(Node::filled(dark, Colour::BLACK));
    }
    if is_low_ink {
        // `low_ink` leaves a scene alone, as it does any picture.
        let scene = Scene::new(Size::new(side as f64, side as f64), nodes);
        nodes = vec![Node::Scene(Arc::new(scene))];
    }
    let least = MIN_MODULE_SIZE * side as f32;
    let mut findings = Vec::new();
    if square.width() * scale < least {
        let message = "a QR code is too small for its text, and may not scan";
        let hint = format!(
            "make it at least {} mm wide, or shorten the text",
            least.ceil()
        );
        findings.push(Finding::new(Code::LowResolution, message).hint(hint));
    }
    Ok(FittedPicture {
        node: Node::transformed(
            onto(square).pre_scale(1.0 / side as f32, 1.0 / side as f32),
            nodes,
        ),
        findings,
        cost: PictureCost {
            depth: 1,
            elements: side * side / 16,
        },
        depends_on_scale: true,
    })
}
