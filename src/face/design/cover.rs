//! A design's back at any size, for the panels of a box and the head of a rulebook.

use std::sync::Arc;

use minijinja::{Value, context};

use super::{Canvas, Parts};
use crate::face::Renderer;
use crate::face::scene::Scene;
use crate::face::svg::{self, DrawRequest};
use crate::files::FileKind;
use crate::game::design::Design;
use crate::game::{Fields, Game};
use crate::units::Size;

/// `unit` is the design's, in mm. `None` if the design has no back, or the title does not fit it.
pub fn cover(
    game: &Game,
    renderer: &Renderer,
    design: &Arc<Design>,
    title: &str,
    size: Size,
    unit: f64,
) -> Option<Arc<Scene>> {
    if !design.has_back() || game.components.is_empty() {
        return None;
    }
    let path = design.folder.join("back.svg");
    let canvas = Arc::new(Canvas::blank(game, design, size, unit));
    let piece = context! {
        design => Value::from_dyn_object(canvas.clone()),
        parts => Parts::value(&Fields::default(), &canvas),
    };
    let about = context! { title };
    let scope = context! { _piece => piece.clone(), piece, _game => about.clone(), game => about };
    let (text, origin) = renderer
        .templates
        .render(&path, FileKind::Picture, scope)
        .ok()?;
    let task = DrawRequest {
        is_design: true,
        ..DrawRequest::new(renderer, &origin, Some(size))
    };
    let drawing = svg::draw(&text, &task).ok()?;
    drawing.findings.is_empty().then_some(drawing.scene)
}
