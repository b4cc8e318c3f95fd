//! Finds the spaces of a board: the elements with an id such as `square-7`, on which zones are
//! drawn.

use std::collections::HashMap;

use usvg::tiny_skia_path::Point;

use crate::face::scene::{DrawnLine, DrawnSpace, PathSegment, Rect, Transform};

/// Whether an id ends in a hyphen and a number.
pub fn is_space(id: &str) -> bool {
    id.rsplit_once('-')
        .is_some_and(|(_, number)| number.parse::<u16>().is_ok())
}

/// Adds the course of an element to `line`. Returns whether it is made only of stroked paths that
/// are open and enclose no paint, as a route on a map is.
fn trace(node: &usvg::Node, transform: Transform, line: &mut DrawnLine) -> bool {
    let path = match node {
        usvg::Node::Group(group) => {
            let inner = transform.pre_concat(group.transform());
            return group
                .children()
                .iter()
                .all(|child| trace(child, inner, line));
        }
        usvg::Node::Path(path) => path,
        _ => return false,
    };
    let data = path.data();
    let Some(stroke) = path
        .stroke()
        .filter(|_| path.fill().is_none() || data.points().len() == 2)
    else {
        return false;
    };
    line.width = line
        .width
        .max(stroke.width().get() * transform.get_scale().0);
    let mut latest = Point::zero();
    for segment in data.segments() {
        // A curve is followed through its middle.
        let (middle, end) = match segment {
            PathSegment::Close => return false,
            PathSegment::MoveTo(end) | PathSegment::LineTo(end) => (None, end),
            PathSegment::QuadTo(pull, end) => (Some(([latest, pull, pull, end], 1.0)), end),
            PathSegment::CubicTo(one, other, end) => (Some(([latest, one, other, end], 3.0)), end),
        };
        let middle = middle.map(|([a, b, c, d], weight)| {
            let mean =
                |a: f32, b: f32, c: f32, d: f32| (a + d + (b + c) * weight) / (2.0 + 2.0 * weight);
            Point::from_xy(mean(a.x, b.x, c.x, d.x), mean(a.y, b.y, c.y, d.y))
        });
        for mut point in middle.into_iter().chain([end]) {
            transform.map_point(&mut point);
            line.points.push(point);
        }
        latest = end;
    }
    true
}

/// Adds the box around each space in `group`, painted or not, to `found`. Of two with one id, the
/// first counts.
pub fn spaces(group: &usvg::Group, transform: Transform, found: &mut HashMap<String, DrawnSpace>) {
    for child in group.children() {
        let inner = match child {
            usvg::Node::Group(group) => transform.pre_concat(group.transform()),
            _ => transform,
        };
        if is_space(child.id())
            && !found.contains_key(child.id())
            && let Some(area) = bounds(child).and_then(|area| area.transform(inner))
        {
            let mut line = DrawnLine::default();
            let is_line = trace(child, transform, &mut line) && line.points.len() > 1;
            let line = is_line.then_some(line);
            found.insert(child.id().into(), DrawnSpace { area, line });
        }
        if let usvg::Node::Group(group) = child {
            spaces(group, inner, found);
        }
    }
}

/// The box around an element's shape or, if it is drawn mostly by its stroke as a line is, around
/// that.
fn bounds(node: &usvg::Node) -> Option<Rect> {
    let shape = node.bounding_box()?;
    let is_line = |stroke: &Rect| {
        2.0 * shape.width() < stroke.width() || 2.0 * shape.height() < stroke.height()
    };
    node.stroke_bounding_box().filter(is_line).or(Some(shape))
}
