//! Fills and strokes a path, whatever its paint.

use std::sync::Arc;

use usvg::PaintOrder;

use super::convert::{Converter, Space};
use super::gradient::{colour, gradient};
use super::survey::unsupported;
use crate::face::ink;
use crate::face::scene::{
    Colour, FillRule, GradientGeometry, Group, Node, Paint, PaintedPath, Path, PathBuilder, Scene, Transform, bled,
    scale_of,
};
use crate::game::Ink;
use crate::units::Size;

const MOST_TILES: f32 = 100_000.0;

impl Converter<'_, '_> {
    /// Paints `path` as usvg would paint `like`.
    pub fn paint(&mut self, path: &Path, like: &usvg::Path, with_fill: bool, space: Space, out: &mut Vec<Node>) {
        let (fill, stroke) = (like.fill().filter(|_| with_fill && has_area(path)), like.stroke());
        let plain_stroke = stroke.and_then(|stroke| match stroke.paint() {
            usvg::Paint::Color(own) => Some((colour(*own, stroke.opacity().get()), stroke.to_tiny_skia())),
            _ => None,
        });
        let dashes = stroke.and_then(|stroke| Some((stroke.dasharray()?.to_vec(), stroke.dashoffset())));
        let stroked =
            plain_stroke.map(|stroke| PaintedPath { path: path.clone(), fill: None, stroke: Some(stroke), dashes });
        let one_shape = like.paint_order() == PaintOrder::FillAndStroke
            && fill.is_some_and(|fill| !matches!(fill.paint(), usvg::Paint::Pattern(_)));
        if let (Some(fill), Some(shape), true) = (fill, &stroked, one_shape) {
            return self.fill(shape.clone(), fill.paint(), fill.opacity().get(), fill.rule(), space, out);
        }
        let bare = |path: Path| PaintedPath { path, fill: None, stroke: None, dashes: None };
        let mut under = Vec::new();
        match (stroked, stroke) {
            (Some(shape), _) => ink::draw(shape, space.ink, space.scale(), &mut under),
            (None, Some(stroke)) => {
                // A gradient or pattern fills the stroke's own outline.
                let (style, fineness) = (stroke.to_tiny_skia(), (space.scale() * 12.0).clamp(0.01, 1000.0));
                let dashed = style.dash.as_ref().and_then(|dash| path.dash(dash, fineness));
                if let Some(band) = dashed.as_ref().unwrap_or(path).stroke(&style, fineness) {
                    self.fill(bare(band), stroke.paint(), stroke.opacity().get(), FillRule::NonZero, space, &mut under);
                }
            }
            (None, None) => {}
        }
        if like.paint_order() == PaintOrder::StrokeAndFill {
            out.append(&mut under);
        }
        if let Some(fill) = fill {
            self.fill(bare(path.clone()), fill.paint(), fill.opacity().get(), fill.rule(), space, out);
        }
        out.append(&mut under);
    }

    fn fill(
        &mut self,
        shape: PaintedPath,
        paint: &usvg::Paint,
        opacity: f32,
        rule: FillRule,
        space: Space,
        out: &mut Vec<Node>,
    ) {
        let area = shape.path.bounds();
        let shaded = |base, geometry| Paint::Gradient(Box::new(gradient(base, geometry, opacity, area)));
        let paint = match paint {
            usvg::Paint::Color(own) => Paint::Solid(colour(*own, opacity)),
            usvg::Paint::LinearGradient(line) => {
                shaded(line, GradientGeometry::Linear([line.x1(), line.y1(), line.x2(), line.y2()]))
            }
            usvg::Paint::RadialGradient(ring) => shaded(
                ring,
                GradientGeometry::Radial([ring.fx(), ring.fy(), ring.fr().get(), ring.cx(), ring.cy(), ring.r().get()]),
            ),
            usvg::Paint::Pattern(_) if space.ink == Ink::Outline => Paint::Solid(Colour { opacity, ..Colour::WHITE }),
            usvg::Paint::Pattern(pattern) => {
                let nodes = self.tile(pattern, &shape.path, space).into_iter().collect();
                return out.push(
                    Group { clip: Some((shape.path, rule)), opacity, ..Group::new(Transform::identity(), nodes) }
                        .into(),
                );
            }
        };
        ink::draw(PaintedPath { fill: Some((paint, rule)), ..shape }, space.ink, space.scale(), out);
    }

    /// Covers a path with rows of one shared tile.
    fn tile(&mut self, pattern: &usvg::Pattern, path: &Path, space: Space) -> Option<Node> {
        let cell = pattern.rect();
        let transform = pattern.transform().pre_translate(cell.x(), cell.y());
        let area = path.bounds().transform(transform.invert()?)?;
        let (first_column, first_row) = ((area.left() / cell.width()).floor(), (area.top() / cell.height()).floor());
        let (columns, rows) =
            ((area.right() / cell.width()).ceil() - first_column, (area.bottom() / cell.height()).ceil() - first_row);
        if columns.max(1.0) * rows.max(1.0) > MOST_TILES {
            self.report(unsupported("a pattern is too fine to print, and is dropped", "make its tile larger"));
            return None;
        }
        let size = Size::new(cell.width().into(), cell.height().into());
        let inner = Space {
            transform: Transform::from_scale(scale_of(transform), scale_of(transform)).post_concat(space.transform),
            seen: None,
            ..space
        };
        let before = self.elements;
        let content = self.children(pattern.root(), inner);
        self.elements += (self.elements - before) * (columns * rows) as usize / 10;
        let repeat = |nodes, count: f32, step: (f32, f32)| {
            let scene = Arc::new(Scene::new(size, nodes));
            let place = |index| {
                Node::moved(
                    Transform::from_translate(step.0 * index as f32, step.1 * index as f32),
                    vec![Node::Scene(scene.clone())],
                )
            };
            (0..count as usize).map(place).collect()
        };
        let row =
            repeat(vec![Node::clipped(PathBuilder::from_rect(bled(size, 0.0)), content)], columns, (cell.width(), 0.0));
        Some(Node::moved(
            transform.pre_translate(first_column * cell.width(), first_row * cell.height()),
            repeat(row, rows, (0.0, cell.height())),
        ))
    }
}

/// SVG fills a straight line with nothing, where PDF would print a hairline.
fn has_area(path: &Path) -> bool {
    use usvg::tiny_skia_path::PathVerb::{Close, Line, Move};
    let bends = |part: &[_]| !matches!(part, [] | [Line] | [Line, Close]);
    path.bounds().width() * path.bounds().height() > 0.0 && path.verbs().split(|verb| *verb == Move).any(bends)
}
