//! Finds the frame that a text wraps in.
//!
//! A frame is given by `data-frame`, by SVG 2's `shape-inside` or `inline-size`, or by the
//! `<flowRegion>` of older Inkscape files. Any shape is reduced to its bounding box.

use roxmltree::Node as Element;
use svgtypes::{PathParser, PathSegment, PointsParser};

use super::document::parse_rect;
use super::lift::Lifter;
use super::style::ComputedStyle;
use super::survey::{href, unsupported};
use crate::diag::Finding;
use crate::face::scene::{Rect, rect, union};

/// The room in which a text wraps.
pub enum Frame {
    Area(Rect),
    /// `inline-size`: a width, with the first baseline at the element's x and y.
    Width(f32),
}

/// `data-frame="x y width height"`, which needs no rectangle.
pub fn data_frame(element: Element) -> Option<Frame> {
    parse_rect(element.attribute("data-frame")?).map(Frame::Area)
}

/// The frame that a text's style or its `<flowRegion>` gives it.
pub fn frame_of(
    lifter: &Lifter,
    element: Element,
    style: &ComputedStyle,
    findings: &mut Vec<Finding>,
) -> Option<Frame> {
    let length = |name| {
        style
            .length(style.get(name)?, lifter.view.width())
            .filter(|length| *length > 0.0)
    };
    let region = element
        .children()
        .find(|child| child.has_tag_name("flowRegion"));
    let flowed = region.and_then(|region| region.first_element_child());
    // Inkscape's "Flow into Frame" points at the shape.
    let used = flowed.and_then(|shape| lifter.survey.target(href(shape)?));
    let Some(shape) = used
        .or(flowed)
        .or_else(|| lifter.survey.target(style.get("shape-inside")?))
    else {
        return length("inline-size").map(Frame::Width);
    };
    let [x, y, width, height] = lifter
        .geometry(shape, style)
        .map(|length| length.unwrap_or(0.0));
    let own = match shape.tag_name().name() {
        "rect" => Rect::from_xywh(x, y, width, height),
        _ => box_around(shape),
    };
    // The shape, a <use> of it and the region may each have a transform.
    let mut placings = [Some(shape), used.and(flowed), region]
        .into_iter()
        .flatten();
    let placed =
        |area: Rect, by| area.transform(ComputedStyle::initial().child(by, lifter.sheet).transform);
    let area = own
        .filter(|area| area.width() > 0.0 && area.height() > 0.0)
        .and_then(|area| placings.try_fold(area, placed));
    let is_one_rectangle = shape.has_tag_name("rect")
        && flowed.is_none_or(|shape| shape.next_sibling_element().is_none());
    if area.is_none() {
        findings.push(unsupported(
            "this frame has no width and height, so its text does not wrap",
            "make it a <rect>",
        ));
    } else if !is_one_rectangle {
        let message =
            "this frame is not one <rect>, so its text fills the box around its first shape";
        findings.push(unsupported(message, "make it a <rect>"));
    }
    let padding = length("shape-padding").unwrap_or(0.0);
    Some(Frame::Area(area?.inset(padding, padding).or(area)?))
}

/// The box around a path, polygon, circle or ellipse whose numbers have no units.
fn box_around(shape: Element) -> Option<Rect> {
    const MAX_POINTS: usize = 1000;
    let number = |name| {
        shape
            .attribute(name)
            .and_then(|text| text.trim().parse::<f64>().ok())
    };
    let points: Vec<(f64, f64)> = match shape.tag_name().name() {
        "circle" | "ellipse" => {
            let x = number("cx").unwrap_or(0.0);
            let y = number("cy").unwrap_or(0.0);
            let across = number("r").or(number("rx"))?;
            let down = number("r").or(number("ry"))?;
            vec![(x - across, y - down), (x + across, y + down)]
        }
        "path" => {
            let mut start = (0.0, 0.0);
            let mut last = (0.0, 0.0);
            let mut ends = Vec::new();
            let segments = PathParser::from(shape.attribute("d")?).map_while(Result::ok);
            for segment in segments.take(MAX_POINTS) {
                let (from_x, from_y) = if segment.is_abs() { (0.0, 0.0) } else { last };
                last = match end_of(segment) {
                    [None, None] => start,
                    [x, y] => (
                        x.map_or(last.0, |x| from_x + x),
                        y.map_or(last.1, |y| from_y + y),
                    ),
                };
                if matches!(segment, PathSegment::MoveTo { .. }) {
                    start = last;
                }
                ends.push(last);
            }
            ends
        }
        _ => PointsParser::from(shape.attribute("points")?)
            .take(MAX_POINTS)
            .collect(),
    };
    union(points.into_iter().map(|(x, y)| rect(x, y, 0.0, 0.0)))
}

/// The x and y at which a segment ends, as far as it states them.
pub fn end_of(segment: PathSegment) -> [Option<f64>; 2] {
    use PathSegment::*;
    match segment {
        HorizontalLineTo { x, .. } => [Some(x), None],
        VerticalLineTo { y, .. } => [None, Some(y)],
        MoveTo { x, y, .. }
        | LineTo { x, y, .. }
        | CurveTo { x, y, .. }
        | SmoothCurveTo { x, y, .. }
        | Quadratic { x, y, .. }
        | SmoothQuadratic { x, y, .. }
        | EllipticalArc { x, y, .. } => [Some(x), Some(y)],
        ClosePath { .. } => [None, None],
    }
}
