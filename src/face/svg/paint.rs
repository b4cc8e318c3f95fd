//! Fills and strokes a path, whatever its paint.
//!
//! A scene's strokes are in solid colours, and only such as PDF draws as SVG does. Any other stroke
//! is converted to its outline, and filled.

use std::sync::Arc;

use usvg::PaintOrder;

use super::convert::{Converter, GraphicsState, SEGMENTS_PER_ELEMENT};
use super::gradient::{colour, gradient};
use super::survey::unsupported;
use crate::diag::{Finding, Result};
use crate::face::ink;
use crate::face::pixel_cost::count_dashes;
use crate::face::scene::{
    Colour, FillRule, GradientGeometry, Group, Node, Paint, PaintedPath, Path, PathBuilder,
    PathSegment, Pattern, Scene, Transform, with_bleed,
};
use crate::game::Ink;
use crate::units::Size;

/// In mm: less than one dot of any printer.
const MIN_DETAIL: f32 = 0.01;
/// Up to this many large tiles are drawn one by one, since a viewer would paint a whole tile to
/// show a corner of it.
const FEW_TILES: f32 = 4.0;
/// In mm.
const LARGE_TILE: f32 = 200.0;

impl Converter<'_, '_> {
    /// Paints `path` as usvg would paint `like`.
    pub fn paint(
        &mut self,
        path: &Path,
        like: &usvg::Path,
        with_fill: bool,
        state: GraphicsState,
        out: &mut Vec<Node>,
    ) -> Result<()> {
        let fill = match like.fill() {
            Some(fill) if with_fill && has_area(path) => Some(fill),
            _ => None,
        };
        let stroke = like.stroke();
        self.charge_memory(path.len() / SEGMENTS_PER_ELEMENT)?;
        if let Some(lengths) = stroke.and_then(|stroke| stroke.dasharray()) {
            self.charge_dashes(path, lengths, state)?;
        }
        let native = stroke.and_then(|stroke| native_stroke(stroke, path));

        // A fill under a plain stroke makes one node with it.
        if like.paint_order() == PaintOrder::FillAndStroke
            && let Some(fill) = fill
            && !matches!(fill.paint(), usvg::Paint::Pattern(_))
            && let Some(shape) = native
        {
            return self.fill(
                shape,
                fill.paint(),
                fill.opacity().get(),
                fill.rule(),
                state,
                out,
            );
        }

        let mut stroke_nodes = Vec::new();
        if let Some(shape) = native {
            ink::draw(shape, state.ink, state.scale(), &mut stroke_nodes);
        } else if let Some(stroke) = stroke {
            self.fill_stroke_outline(path, stroke, state, &mut stroke_nodes)?;
        }
        if like.paint_order() == PaintOrder::StrokeAndFill {
            out.append(&mut stroke_nodes);
        }
        if let Some(fill) = fill {
            let shape = PaintedPath::unpainted(path.clone());
            self.fill(
                shape,
                fill.paint(),
                fill.opacity().get(),
                fill.rule(),
                state,
                out,
            )?;
        }
        out.append(&mut stroke_nodes);
        Ok(())
    }

    /// Counts the work of a dashed line, and refuses very many dashes that are too fine to print.
    fn charge_dashes(&mut self, path: &Path, lengths: &[f32], state: GraphicsState) -> Result<()> {
        const MAX_FINE_DASHES: f32 = 10_000.0;
        let dashes = count_dashes(path, lengths);
        let mean = lengths.iter().sum::<f32>() / lengths.len() as f32;
        if mean * state.scale() < MIN_DETAIL && dashes > MAX_FINE_DASHES {
            let message = format!(
                "a line has more than {MAX_FINE_DASHES} dashes, each finer than {MIN_DETAIL} mm"
            );
            let hint = "lengthen its `stroke-dasharray`, or draw a solid line";
            return Err(Finding::limit(message).hint(hint).into());
        }
        self.charge_time((dashes / 4.0) as usize)?;
        self.charge_memory(lengths.len() / SEGMENTS_PER_ELEMENT)
    }

    /// Draws a stroke by filling its outline.
    fn fill_stroke_outline(
        &mut self,
        path: &Path,
        stroke: &usvg::Stroke,
        state: GraphicsState,
        out: &mut Vec<Node>,
    ) -> Result<()> {
        let style = stroke.to_tiny_skia();
        // Pixels to a unit, at about 300 dpi. It sets how closely curves are followed.
        let resolution = (state.scale() * 12.0).clamp(0.01, 1000.0);
        let dashed = style
            .dash
            .as_ref()
            .and_then(|dash| path.dash(dash, resolution));
        let Some(outline) = dashed.as_ref().unwrap_or(path).stroke(&style, resolution) else {
            return Ok(());
        };
        self.charge_memory(outline.len() / SEGMENTS_PER_ELEMENT)?;
        let shape = PaintedPath::unpainted(outline);
        let opacity = stroke.opacity().get();
        self.fill(
            shape,
            stroke.paint(),
            opacity,
            FillRule::NonZero,
            state,
            out,
        )
    }

    /// Adds `shape` with this fill.
    fn fill(
        &mut self,
        shape: PaintedPath,
        paint: &usvg::Paint,
        opacity: f32,
        rule: FillRule,
        state: GraphicsState,
        out: &mut Vec<Node>,
    ) -> Result<()> {
        let area = shape.path.bounds();
        let shaded =
            |base, geometry| Paint::Gradient(Box::new(gradient(base, geometry, opacity, area)));
        let paint = match paint {
            usvg::Paint::Color(own) => Paint::Solid(colour(*own, opacity)),
            usvg::Paint::LinearGradient(line) => shaded(
                line,
                GradientGeometry::Linear([line.x1(), line.y1(), line.x2(), line.y2()]),
            ),
            usvg::Paint::RadialGradient(ring) => {
                // PDF paints nothing between two circles that are the same.
                let last = ring.r().get();
                let first = ring.fr().get();
                let first = if first == last { 0.999 * last } else { first };
                shaded(
                    ring,
                    GradientGeometry::Radial([
                        ring.fx(),
                        ring.fy(),
                        first,
                        ring.cx(),
                        ring.cy(),
                        last,
                    ]),
                )
            }
            usvg::Paint::Pattern(_) if state.ink == Ink::Outline => Paint::Solid(Colour {
                opacity,
                ..Colour::WHITE
            }),
            usvg::Paint::Pattern(pattern) => {
                match self.tile(pattern, shape.path, rule, state)? {
                    Some(node) if opacity < 1.0 => {
                        let group = Group::new(Transform::identity(), vec![node]);
                        out.push(Group { opacity, ..group }.into());
                    }
                    Some(node) => out.push(node),
                    None => {}
                }
                return Ok(());
            }
        };
        if let Paint::Gradient(gradient) = &paint {
            self.charge_memory(gradient.stops.len() / 4)?;
        }
        let shape = PaintedPath {
            fill: Some((paint, rule)),
            ..shape
        };
        ink::draw(shape, state.ink, state.scale(), out);
        Ok(())
    }

    /// Fills a path with a pattern: as a tiling pattern, or as clipped copies of the tile if very
    /// few are needed.
    fn tile(
        &mut self,
        pattern: &usvg::Pattern,
        path: Path,
        rule: FillRule,
        state: GraphicsState,
    ) -> Result<Option<Node>> {
        /// The share of a tile that only rounding can have put under the path.
        const SLIVER: f32 = 1e-4;
        let cell = pattern.rect();
        let width = cell.width();
        let height = cell.height();
        let transform = pattern.transform().pre_translate(cell.x(), cell.y());
        let Some(area) = transform
            .invert()
            .and_then(|back| path.compute_tight_bounds()?.transform(back))
        else {
            return Ok(None);
        };
        // The range of tiles that the path touches.
        let left = (area.left() / width + SLIVER).floor();
        let top = (area.top() / height + SLIVER).floor();
        let columns = ((area.right() / width - SLIVER).ceil() - left).max(1.0);
        let rows = ((area.bottom() / height - SLIVER).ceil() - top).max(1.0);
        let transform = transform.pre_translate(left * width, top * height);
        let inner = GraphicsState {
            transform: state.transform.pre_concat(transform),
            visible: None,
            ..state
        };
        let (across, down) = inner.transform.get_scale();
        if columns * rows > 1e5 && (width * across).min(height * down) < MIN_DETAIL
            || columns * rows > 1e7
        {
            self.report(unsupported(
                "a pattern is too fine to print, and is dropped",
                "make its tile larger",
            ));
            return Ok(None);
        }
        let before = self.cost.elements;
        let tile = Arc::new(Scene::new(
            Size::new(width.into(), height.into()),
            self.children(pattern.root(), inner)?,
        ));
        let is_large = (width * across).max(height * down) > LARGE_TILE;
        if columns * rows > if is_large { FEW_TILES } else { 1.0 } {
            let fill = Some((Paint::Pattern(Box::new(Pattern { tile, transform })), rule));
            // A printer keeps the tile that it has painted, but a tile within a tile may be painted
            // again and again.
            self.charge_time(3 * (self.cost.elements - before))?;
            let shape = PaintedPath {
                fill,
                ..PaintedPath::unpainted(path)
            };
            return Ok(Some(Node::Path(Box::new(shape))));
        }
        let count = (columns * rows) as usize;
        let columns = columns as usize;
        self.charge_time(count.saturating_sub(1) * (self.cost.elements - before))?;
        let place = |index: usize| {
            let shown = Node::clipped(
                PathBuilder::from_rect(with_bleed(tile.size, 0.0)),
                vec![Node::Scene(tile.clone())],
            );
            Node::transformed(
                transform.pre_translate(
                    width * (index % columns) as f32,
                    height * (index / columns) as f32,
                ),
                vec![shown],
            )
        };
        let mut group = Group::new(Transform::identity(), (0..count).map(place).collect());
        group.clip = Some((path, rule));
        Ok(Some(group.into()))
    }
}

/// The stroked path, if a scene can hold that stroke as it is.
fn native_stroke(stroke: &usvg::Stroke, path: &Path) -> Option<PaintedPath> {
    let usvg::Paint::Color(own) = stroke.paint() else {
        return None;
    };
    if !is_in_pdf(stroke, path) {
        return None;
    }
    Some(PaintedPath {
        path: path.clone(),
        fill: None,
        stroke: Some((colour(*own, stroke.opacity().get()), stroke.to_tiny_skia())),
        dashes: stroke
            .dasharray()
            .map(|lengths| (lengths.to_vec(), stroke.dashoffset())),
    })
}

/// Whether PDF draws this stroke as SVG does. It has no clipped mitre, and leaves out a square cap
/// where a line or dash has no length.
fn is_in_pdf(stroke: &usvg::Stroke, path: &Path) -> bool {
    let is_dot = |pair| match pair {
        (PathSegment::MoveTo(from), PathSegment::LineTo(to) | PathSegment::CubicTo(_, _, to)) => {
            from == to
        }
        (PathSegment::MoveTo(_), PathSegment::Close) => true,
        _ => false,
    };
    let has_dots = || {
        stroke
            .dasharray()
            .is_some_and(|lengths| lengths.iter().step_by(2).any(|length| *length == 0.0))
            || path.segments().zip(path.segments().skip(1)).any(is_dot)
    };
    stroke.linejoin() != usvg::LineJoin::MiterClip
        && !(stroke.linecap() == usvg::LineCap::Square && has_dots())
}

/// Whether a fill would cover anything. SVG fills a straight line with nothing, where PDF would
/// print a hairline.
fn has_area(path: &Path) -> bool {
    use usvg::tiny_skia_path::PathVerb::{Close, Line, Move};
    let bends = |part: &[_]| !matches!(part, [] | [Line] | [Line, Close]);
    path.bounds().width() * path.bounds().height() > 0.0
        && path.verbs().split(|verb| *verb == Move).any(bends)
}
