//! Carries what touches the edge of a pattern's tile on past that edge.
//!
//! A tile is clipped, so this changes nothing in print. But a viewer smooths a shape that ends
//! within a pixel, and the paper then shows through as a seam between each tile and the next.

use usvg::tiny_skia_path::{LineCap, Point};

use crate::face::scene::{
    BlendMode, Group, Node, Paint, PaintedPath, Path, PathBuilder, PathSegment, Pixels, Rect, rect,
};

/// A point this near to an edge, as a share of the tile, lies on it.
const EDGE_TOLERANCE: f32 = 1e-3;

/// The nodes, with what touches the edges of `tile` carried past them. `tile` is in the nodes' own
/// space.
pub fn overlapping(nodes: &[Node], tile: Rect) -> Vec<Node> {
    nodes
        .iter()
        .map(|node| extended(node, tile).unwrap_or_else(|| node.clone()))
        .collect()
}

/// One node carried past the edges, or `None` if it stays as it is. What can be seen through does,
/// since it would come out darker where it overlaps.
fn extended(node: &Node, tile: Rect) -> Option<Node> {
    match node {
        Node::Path(shape) if is_opaque(shape) => {
            let path = match (&shape.fill, &shape.stroke) {
                (Some(_), None) => widened(&shape.path, tile)?,
                (None, Some((_, stroke)))
                    if shape.dashes.is_none() && stroke.line_cap == LineCap::Butt =>
                {
                    lengthened(&shape.path, tile)?
                }
                _ => return None,
            };
            Some(Node::Path(Box::new(PaintedPath {
                path,
                ..(**shape).clone()
            })))
        }
        Node::Group(group)
            if group.opacity == 1.0 && group.mask.is_none() && !group.transform.has_skew() =>
        {
            let tile = tile.transform(group.transform.invert()?)?;
            let clip = group
                .clip
                .as_ref()
                .map(|(path, rule)| (widened(path, tile).unwrap_or_else(|| path.clone()), *rule));
            let group = Group {
                clip,
                mask: None,
                nodes: overlapping(&group.nodes, tile),
                ..**group
            };
            Some(group.into())
        }
        Node::Scene(scene) => Some(Node::transformed(
            Default::default(),
            overlapping(&scene.nodes, tile),
        )),
        _ => None,
    }
}

/// How often to paint the pattern. A viewer smooths a tile's clip too, and each coat leaves a
/// quarter of that seam.
pub fn paint_count(nodes: &[Node], tile: Rect) -> usize {
    if fills_to_the_edge(nodes, tile) == Some(true) {
        3
    } else {
        1
    }
}

/// Whether any fill reaches the tile's edge. `None` if anything can be seen through, and so would
/// darken with each coat.
fn fills_to_the_edge(nodes: &[Node], tile: Rect) -> Option<bool> {
    let inner = tile.inset(
        tile.width() * EDGE_TOLERANCE,
        tile.height() * EDGE_TOLERANCE,
    )?;
    let reaches = |area: Rect| area.intersect(&inner) != Some(area);
    let mut fills = false;
    for node in nodes {
        fills |= match node {
            Node::Path(shape) if is_opaque(shape) => {
                shape.fill.is_some() && reaches(shape.path.bounds())
            }
            Node::Group(group)
                if group.opacity == 1.0
                    && group.mask.is_none()
                    && !group.isolated
                    && group.blend == BlendMode::Normal =>
            {
                fills_to_the_edge(&group.nodes, tile.transform(group.transform.invert()?)?)?
            }
            Node::Scene(scene) => fills_to_the_edge(&scene.nodes, tile)?,
            Node::Text(run) if run.colour.opacity == 1.0 => false,
            Node::Raster(raster) if !matches!(raster.pixels, Pixels::Png { alpha: true, .. }) => {
                reaches(rect(0.0, 0.0, 1.0, 1.0))
            }
            _ => return None,
        };
    }
    Some(fills)
}

fn is_opaque(shape: &PaintedPath) -> bool {
    let fill = shape.fill.as_ref().is_none_or(|(paint, _)| match paint {
        Paint::Solid(colour) => colour.opacity == 1.0,
        Paint::Gradient(gradient) => gradient
            .stops
            .iter()
            .all(|(_, colour)| colour.opacity == 1.0),
        Paint::Pattern(_) => false,
    });
    fill && shape
        .stroke
        .as_ref()
        .is_none_or(|(colour, _)| colour.opacity == 1.0)
}

/// For each edge of the tile that a point lies on, a step straight out over it.
fn outward_steps(point: Point, tile: Rect) -> impl Iterator<Item = Point> {
    let width = tile.width();
    let height = tile.height();
    let edges = [
        ((point.x - tile.left()) / width, (-width, 0.0)),
        ((point.x - tile.right()) / width, (width, 0.0)),
        ((point.y - tile.top()) / height, (0.0, -height)),
        ((point.y - tile.bottom()) / height, (0.0, height)),
    ];
    edges
        .into_iter()
        .filter(|(distance, _)| distance.abs() < EDGE_TOLERANCE)
        .map(|(_, (x, y))| Point::from_xy(x, y))
}

fn add(path: &mut PathBuilder, segment: PathSegment) {
    match segment {
        PathSegment::MoveTo(to) => path.move_to(to.x, to.y),
        PathSegment::LineTo(to) => path.line_to(to.x, to.y),
        PathSegment::QuadTo(control, to) => path.quad_to(control.x, control.y, to.x, to.y),
        PathSegment::CubicTo(first, second, to) => {
            path.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y)
        }
        PathSegment::Close => path.close(),
    }
}

/// Each side that runs along an edge makes a detour outside it.
fn widened(path: &Path, tile: Rect) -> Option<Path> {
    let mut out = PathBuilder::new();
    let mut start = Point::zero();
    let detour = |out: &mut PathBuilder, to: Point| {
        let Some(from) = out.last_point().filter(|from| *from != to) else {
            return;
        };
        let Some(step) = outward_steps(from, tile)
            .find(|step| outward_steps(to, tile).any(|other| other == *step))
        else {
            return;
        };
        // At a corner it goes out aslant, so that the corner is covered too.
        for end in [from, to] {
            let far = outward_steps(end, tile)
                .filter(|other| *other != step)
                .fold(end + step, |far, other| far + other);
            out.line_to(far.x, far.y);
        }
    };
    for segment in path.segments() {
        match segment {
            PathSegment::MoveTo(to) => start = to,
            PathSegment::LineTo(to) => detour(&mut out, to),
            PathSegment::Close => detour(&mut out, start),
            _ => {}
        }
        add(&mut out, segment);
    }
    out.finish()
}

/// Each straight line that ends square on an edge runs on over it.
fn lengthened(path: &Path, tile: Rect) -> Option<Path> {
    let mut segments: Vec<PathSegment> = path.segments().collect();
    let mut out = PathBuilder::new();
    let beyond = |end: Point, from: Point| {
        let is_straight_on =
            |step: &Point| step.dot(end - from) > 0.9999 * step.length() * end.distance(from);
        outward_steps(end, tile)
            .find(is_straight_on)
            .map_or(end, |step| end + step)
    };
    for line in segments.chunk_by_mut(|_, next| !matches!(next, PathSegment::MoveTo(_))) {
        if line.last() == Some(&PathSegment::Close) {
            continue;
        }
        if let [PathSegment::MoveTo(start), PathSegment::LineTo(next), ..] = line {
            *start = beyond(*start, *next);
        }
        if let [
            ..,
            PathSegment::MoveTo(before) | PathSegment::LineTo(before),
            PathSegment::LineTo(end),
        ] = line
        {
            *end = beyond(*end, *before);
        }
    }
    for segment in segments {
        add(&mut out, segment);
    }
    out.finish()
}
