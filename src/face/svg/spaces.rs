//! Finds the spaces of a board: the elements with an id such as `square-7`, on which zones are
//! drawn.

use std::collections::HashMap;

use crate::face::scene::{Rect, Transform};

/// Whether an id ends in a hyphen and a number.
pub fn is_space(id: &str) -> bool {
    id.rsplit_once('-')
        .is_some_and(|(_, number)| number.parse::<u16>().is_ok())
}

/// Adds the box around each space in `group`, painted or not, to `found`. Of two with one id, the
/// first counts.
pub fn spaces(group: &usvg::Group, transform: Transform, found: &mut HashMap<String, Rect>) {
    for child in group.children() {
        let inner = match child {
            usvg::Node::Group(group) => transform.pre_concat(group.transform()),
            _ => transform,
        };
        if is_space(child.id())
            && !found.contains_key(child.id())
            && let Some(area) = bounds(child).and_then(|area| area.transform(inner))
        {
            found.insert(child.id().into(), area);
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
