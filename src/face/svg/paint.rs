//! Fills and strokes a path, whatever its paint.

use std::sync::Arc;

use usvg::PaintOrder;

use super::convert::{Converter, POINTS_AN_ELEMENT, Space};
use super::gradient::{colour, gradient};
use super::survey::unsupported;
use crate::diag::{Finding, Result};
use crate::face::ink;
use crate::face::pixel_cost::count_dashes;
use crate::face::scene::{
    Colour, FillRule, GradientGeometry, Group, Node, Paint, PaintedPath, Path, PathBuilder,
    PathSegment, Pattern, Scene, Transform, bled,
};
use crate::game::Ink;
use crate::units::Size;

/// In mm: less than one dot of any printer.
const FINEST: f32 = 0.01;
/// Up to this many tiles larger than so many mm are drawn one by one, since a viewer would paint a whole tile to show a corner.
const FEW_TILES: f32 = 4.0;
const LARGE_TILE: f32 = 200.0;

impl Converter<'_, '_> {
    /// Paints `path` as usvg would paint `like`.
    pub fn paint(
        &mut self,
        path: &Path,
        like: &usvg::Path,
        with_fill: bool,
        space: Space,
        out: &mut Vec<Node>,
    ) -> Result<()> {
        let fill = like.fill().filter(|_| with_fill && has_area(path));
        let stroke = like.stroke();
        self.keep(path.len() / POINTS_AN_ELEMENT)?;
        if let Some(lengths) = stroke.and_then(|stroke| stroke.dasharray()) {
            let dashes = count_dashes(path, lengths);
            let mean = lengths.iter().sum::<f32>() / lengths.len() as f32;
            if mean * space.scale() < FINEST && dashes > 10_000.0 {
                let finding = Finding::limit(format!(
                    "a line has more than 10000 dashes, each finer than {FINEST} mm"
                ));
                return Err(finding
                    .hint("lengthen its `stroke-dasharray`, or draw a solid line")
                    .into());
            }
            self.spend((dashes / 4.0) as usize)?;
            self.keep(lengths.len() / POINTS_AN_ELEMENT)?;
        }
        let plain_stroke = stroke
            .filter(|stroke| is_in_pdf(stroke, path))
            .and_then(|stroke| match stroke.paint() {
                usvg::Paint::Color(own) => {
                    Some((colour(*own, stroke.opacity().get()), stroke.to_tiny_skia()))
                }
                _ => None,
            });
        let dashes =
            stroke.and_then(|stroke| Some((stroke.dasharray()?.to_vec(), stroke.dashoffset())));
        let stroked = plain_stroke.map(|stroke| PaintedPath {
            path: path.clone(),
            fill: None,
            stroke: Some(stroke),
            dashes,
        });
        let one_shape = like.paint_order() == PaintOrder::FillAndStroke
            && fill.is_some_and(|fill| !matches!(fill.paint(), usvg::Paint::Pattern(_)));
        if let (Some(fill), Some(shape), true) = (fill, &stroked, one_shape) {
            return self.fill(
                shape.clone(),
                fill.paint(),
                fill.opacity().get(),
                fill.rule(),
                space,
                out,
            );
        }
        let bare = |path: Path| PaintedPath {
            path,
            fill: None,
            stroke: None,
            dashes: None,
        };
        let mut under = Vec::new();
        match (stroked, stroke) {
            (Some(shape), _) => ink::draw(shape, space.ink, space.scale(), &mut under),
            (None, Some(stroke)) => {
                // Any other stroke is its own outline, filled.
                let style = stroke.to_tiny_skia();
                let fineness = (space.scale() * 12.0).clamp(0.01, 1000.0);
                let dashed = style
                    .dash
                    .as_ref()
                    .and_then(|dash| path.dash(dash, fineness));
                if let Some(band) = dashed.as_ref().unwrap_or(path).stroke(&style, fineness) {
                    self.keep(band.len() / POINTS_AN_ELEMENT)?;
                    self.fill(
                        bare(band),
                        stroke.paint(),
                        stroke.opacity().get(),
                        FillRule::NonZero,
                        space,
                        &mut under,
                    )?;
                }
            }
            (None, None) => {}
        }
        if like.paint_order() == PaintOrder::StrokeAndFill {
            out.append(&mut under);
        }
        if let Some(fill) = fill {
            self.fill(
                bare(path.clone()),
                fill.paint(),
                fill.opacity().get(),
                fill.rule(),
                space,
                out,
            )?;
        }
        out.append(&mut under);
        Ok(())
    }

    fn fill(
        &mut self,
        shape: PaintedPath,
        paint: &usvg::Paint,
        opacity: f32,
        rule: FillRule,
        space: Space,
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
            usvg::Paint::Pattern(_) if space.ink == Ink::Outline => Paint::Solid(Colour {
                opacity,
                ..Colour::WHITE
            }),
            usvg::Paint::Pattern(pattern) => {
                let filled = self.tile(pattern, shape.path, rule, space)?;
                let faint = |node| {
                    Group {
                        opacity,
                        ..Group::new(Transform::identity(), vec![node])
                    }
                    .into()
                };
                out.extend(filled.map(|node| if opacity < 1.0 { faint(node) } else { node }));
                return Ok(());
            }
        };
        if let Paint::Gradient(gradient) = &paint {
            self.keep(gradient.stops.len() / 4)?;
        }
        ink::draw(
            PaintedPath {
                fill: Some((paint, rule)),
                ..shape
            },
            space.ink,
            space.scale(),
            out,
        );
        Ok(())
    }

    /// Fills a path with a pattern.
    fn tile(
        &mut self,
        pattern: &usvg::Pattern,
        path: Path,
        rule: FillRule,
        space: Space,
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
        let left = (area.left() / width + SLIVER).floor();
        let top = (area.top() / height + SLIVER).floor();
        let columns = ((area.right() / width - SLIVER).ceil() - left).max(1.0);
        let rows = ((area.bottom() / height - SLIVER).ceil() - top).max(1.0);
        let transform = transform.pre_translate(left * width, top * height);
        let inner = Space {
            transform: space.transform.pre_concat(transform),
            seen: None,
            ..space
        };
        let (across, down) = inner.transform.get_scale();
        if columns * rows > 1e5 && (width * across).min(height * down) < FINEST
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
            // A printer keeps the tile that it has painted, but a tile within a tile may be painted again and again.
            self.spend(3 * (self.cost.elements - before))?;
            return Ok(Some(Node::Path(Box::new(PaintedPath {
                path,
                fill,
                stroke: None,
                dashes: None,
            }))));
        }
        let (columns, count) = (columns as usize, (columns * rows) as usize);
        self.spend(count.saturating_sub(1) * (self.cost.elements - before))?;
        let place = |index: usize| {
            let shown = Node::clipped(
                PathBuilder::from_rect(bled(tile.size, 0.0)),
                vec![Node::Scene(tile.clone())],
            );
            Node::moved(
                transform.pre_translate(
                    width * (index % columns) as f32,
                    height * (index / columns) as f32,
                ),
                vec![shown],
            )
        };
        Ok(Some(
            Group {
                clip: Some((path, rule)),
                ..Group::new(Transform::identity(), (0..count).map(place).collect())
            }
            .into(),
        ))
    }
}

/// PDF has no clipped mitre, and leaves out a square cap where a line or dash has no length.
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

/// SVG fills a straight line with nothing, where PDF would print a hairline.
fn has_area(path: &Path) -> bool {
    use usvg::tiny_skia_path::PathVerb::{Close, Line, Move};
    let bends = |part: &[_]| !matches!(part, [] | [Line] | [Line, Close]);
    path.bounds().width() * path.bounds().height() > 0.0
        && path.verbs().split(|verb| *verb == Move).any(bends)
}
