//! Turns usvg's tree into a scene, putting the lifted text and pictures back.

use usvg::{MaskType, PaintOrder};

use super::Task;
use super::gradient::colour;
use super::lift::{Lifted, MARK};
use super::survey::ELEMENT_LIMIT;
use crate::diag::{Code, Finding};
use crate::face::scene::{
    BlendMode, Colour, FillRule, Group, Mask, Node, Paint, Path, PathBuilder, Rect, Transform, corners, onto, scale_of,
};
use crate::face::text::Run;
use crate::face::{ink, outline, picture, to_pixels};
use crate::game::Ink;
use crate::units::{MM_PER_INCH, Size, rounded};

pub struct Converter<'a, 'input> {
    pub task: &'a Task<'a>,
    pub items: Vec<Lifted<'a, 'input>>,
    pub findings: Vec<Finding>,
    pub elements: usize,
    pub depends_on_scale: bool,
}

/// Where in the drawing a node lies.
#[derive(Clone, Copy)]
pub struct Space {
    /// To millimetres.
    pub transform: Transform,
    /// The part of the piece that clips leave, in millimetres; none where text is not read as text.
    pub seen: Option<Rect>,
    pub ink: Ink,
}

impl Space {
    pub fn scale(&self) -> f32 {
        scale_of(self.transform)
    }

    fn within(self, transform: Transform) -> Space {
        Space { transform: self.transform.pre_concat(transform), ..self }
    }
}

impl Converter<'_, '_> {
    pub fn report(&mut self, finding: Finding) {
        self.findings.push(finding.at(&self.task.origin.source.whole()));
    }

    pub fn children(&mut self, group: &usvg::Group, space: Space) -> Vec<Node> {
        let mut nodes = Vec::with_capacity(group.children().len());
        for child in group.children() {
            self.elements += 1;
            match child {
                _ if self.elements > ELEMENT_LIMIT => break,
                usvg::Node::Group(group) => self.group(group, space, &mut nodes),
                usvg::Node::Path(path) if path.is_visible() => {
                    match path.id().strip_prefix(MARK).and_then(|index| index.parse().ok()) {
                        Some(index) if index < self.items.len() => self.put_back(index, path, space, &mut nodes),
                        _ => self.paint(path.data(), path, true, space, &mut nodes),
                    }
                }
                _ => {}
            }
        }
        nodes
    }

    fn group(&mut self, group: &usvg::Group, outer: Space, out: &mut Vec<Node>) {
        let (mut space, opacity) = (outer.within(group.transform()), group.opacity().get());
        if opacity == 0.0 || space.ink == Ink::Outline && ink::is_shading(opacity) && !has_stand_in(group) {
            return;
        }
        let clips: Vec<&usvg::ClipPath> = std::iter::successors(group.clip_path(), |clip| clip.clip_path()).collect();
        for clip in &clips {
            let area =
                clip.root().bounding_box().and_then(|area| area.transform(space.within(clip.transform()).transform));
            space.seen = space.seen.zip(area).and_then(|(seen, area)| seen.intersect(&area));
        }
        let mut nodes = self.children(group, space);
        if !group.filters().is_empty() && space.ink != Ink::Outline {
            let nodes = self
                .rasterise(group, outer)
                .into_iter()
                .chain([Node::moved(group.transform(), unseen_text(nodes))])
                .collect();
            return out.push(Group { blend: group.blend_mode(), ..Group::new(Transform::identity(), nodes) }.into());
        }
        let unseen = Space { seen: None, ink: Ink::Colour, ..space };
        for clip in clips {
            let plain = Group::new(Transform::identity(), nodes);
            nodes = vec![Node::from(match single_path(clip) {
                Some(clip) => Group { clip: Some(clip), ..plain },
                None => {
                    let shapes = self.children(clip.root(), unseen.within(clip.transform()));
                    Group {
                        mask: Some(Mask { by_brightness: false, nodes: vec![Node::moved(clip.transform(), shapes)] }),
                        ..plain
                    }
                }
            })];
        }
        for mask in std::iter::successors(group.mask(), |mask| mask.mask()) {
            let clip = Some((PathBuilder::from_rect(mask.rect().to_rect()), FillRule::NonZero));
            let mask = Some(Mask {
                by_brightness: mask.kind() == MaskType::Luminance,
                nodes: self.children(mask.root(), unseen),
            });
            nodes = vec![Group { clip, mask, ..Group::new(Transform::identity(), nodes) }.into()];
        }
        let (opacity, blend) =
            if space.ink == Ink::Outline { (1.0, BlendMode::Normal) } else { (opacity, group.blend_mode()) };
        let opacity = if opacity < 1.0 && fade(&mut nodes, opacity) { 1.0 } else { opacity };
        if group.transform().is_identity() && opacity == 1.0 && blend == BlendMode::Normal {
            out.append(&mut nodes);
        } else if !nodes.is_empty() {
            out.push(Group { opacity, blend, ..Group::new(group.transform(), nodes) }.into());
        }
    }

    /// PDF has no filters, so a group that has one becomes pixels.
    fn rasterise(&mut self, group: &usvg::Group, outer: Space) -> Option<Node> {
        const LONGEST_SIDE: f32 = 3000.0;
        self.depends_on_scale = true;
        let area = group.layer_bounding_box()?.to_rect().transform(group.transform())?;
        let density = (outer.scale() * self.task.renderer.dpi as f32 / MM_PER_INCH as f32)
            .min(LONGEST_SIDE / area.width().max(area.height()));
        let [width, height] = [area.width(), area.height()].map(|side| (side * density).ceil().max(1.0));
        // Pixels cost as much as elements do.
        self.elements += (width * height / 400.0) as usize;
        // resvg moves the node by its box on the canvas, which must be undone.
        let canvas = group.abs_layer_bounding_box()?;
        let transform = onto(area).invert()?.post_scale(width, height).pre_translate(canvas.x(), canvas.y());
        let node = usvg::Node::Group(Box::new(group.clone()));
        let pixels =
            to_pixels::paint(width as u32, height as u32, |pixmap| resvg::render_node(&node, transform, pixmap))?;
        Some(Node::moved(onto(area), vec![Node::Raster(picture::from_drawn(pixels, outer.ink)?)]))
    }

    fn put_back(&mut self, index: usize, stand_in: &usvg::Path, space: Space, out: &mut Vec<Node>) {
        let item = &mut self.items[index];
        let (element, runs, mut findings) =
            (item.element, std::mem::take(&mut item.runs), std::mem::take(&mut item.findings));
        out.extend(item.nodes.iter().cloned());
        if !findings.iter().any(|finding| finding.code == Code::TextOverflow) {
            findings.extend(runs.iter().find_map(|run| self.too_near_the_cut(run, space)));
        }
        findings.into_iter().for_each(|finding| self.task.report(finding, element, &mut self.findings));

        let solid = match stand_in.fill().map(|fill| (fill.paint(), fill.opacity().get())) {
            Some((usvg::Paint::Color(own), opacity)) => Some(ink::text_colour(colour(*own, opacity), space.ink)),
            _ => (space.ink == Ink::Outline).then_some(Colour::BLACK),
        };
        let mut outlined = Vec::new();
        if solid.is_none() || stand_in.stroke().is_some() && space.ink != Ink::Outline {
            runs.iter()
                .filter_map(Run::outline)
                .for_each(|outline| self.paint(&outline, stand_in, solid.is_none(), space, &mut outlined));
        }
        if stand_in.paint_order() == PaintOrder::StrokeAndFill {
            out.append(&mut outlined);
        }
        runs.iter().for_each(|run| run.draw(solid.unwrap_or(CLEAR), out));
        out.append(&mut outlined);
        // A mask or pattern may be drawn again.
        self.items[index].runs = runs;
    }

    fn too_near_the_cut(&self, run: &Run, space: Space) -> Option<Finding> {
        /// Less than any scissors can tell.
        const TOLERANCE: f64 = 0.1;
        let (piece, size): (_, Size) = self.task.piece.zip(self.task.size)?;
        let area = run
            .frame
            .map_or(run.ink(), |frame| run.ink()?.intersect(&frame))?
            .transform(space.transform)?
            .intersect(&space.seen?)?;
        let corners = corners(area);
        let inside = |inset: f64| {
            corners.iter().all(|&(x, y)| outline::contains(piece.shape, size, inset - TOLERANCE, (x.into(), y.into())))
        };
        let message = match (inside(0.0), inside(piece.safe)) {
            (_, true) => return None,
            (true, _) => format!(
                "text lies under {} mm from the cut, where a slip of the scissors takes some of it",
                rounded(piece.safe)
            ),
            (false, _) => "text runs over the cut, so some of it will be cut off".into(),
        };
        Some(
            Finding::new(Code::OutsideSafeZone, message)
                .hint("move it inward, or put it in a frame so that it wraps and shrinks"),
        )
    }
}

const CLEAR: Colour = Colour { opacity: 0.0, ..Colour::BLACK };

fn has_stand_in(group: &usvg::Group) -> bool {
    group.children().iter().any(|child| match child {
        usvg::Node::Group(group) => has_stand_in(group),
        other => other.id().starts_with(MARK),
    })
}

/// Only the text among `nodes`, made clear, so that it can still be selected over its pixels.
fn unseen_text(nodes: Vec<Node>) -> Vec<Node> {
    let keep = |node| match node {
        Node::Text(mut run) => {
            run.colour = CLEAR;
            Some(Node::Text(run))
        }
        Node::Group(group) => Some(Node::moved(group.transform, unseen_text(group.nodes))),
        _ => None,
    };
    nodes.into_iter().filter_map(keep).collect()
}

/// Gives a group's opacity to its only paint, if it has just one. That saves the printer a layer.
fn fade(nodes: &mut [Node], opacity: f32) -> bool {
    let colour = match nodes {
        [Node::Text(run)] => &mut run.colour,
        [Node::Path(shape)] => match (&mut shape.fill, &mut shape.stroke) {
            (Some((Paint::Solid(colour), _)), None) | (None, Some((colour, _))) => colour,
            _ => return false,
        },
        _ => return false,
    };
    colour.opacity *= opacity;
    true
}

/// A clip as one path, if its shapes can be joined without changing what they cover.
fn single_path(clip: &usvg::ClipPath) -> Option<(Path, FillRule)> {
    const MOST_SHAPES: usize = 200;
    fn gather(group: &usvg::Group, transform: Transform, shapes: &mut Vec<(Path, FillRule)>) -> Option<()> {
        group.children().iter().try_for_each(|child| match child {
            usvg::Node::Group(inner) if inner.clip_path().is_none() => {
                gather(inner, transform.pre_concat(inner.transform()), shapes)
            }
            usvg::Node::Path(path) if !path.is_visible() => Some(()),
            usvg::Node::Path(path) if shapes.len() < MOST_SHAPES => {
                shapes.push((path.data().clone().transform(transform)?, path.fill()?.rule()));
                Some(())
            }
            _ => None,
        })
    }
    let (mut shapes, mut joined) = (Vec::new(), PathBuilder::new());
    gather(clip.root(), clip.transform(), &mut shapes)?;
    for (index, (path, rule)) in shapes.iter().enumerate() {
        let overlaps = |other: &Path| {
            other.bounds().intersect(&path.bounds()).is_some_and(|both| both.width() * both.height() > 0.0)
        };
        if shapes[..index].iter().any(|(other, other_rule)| other_rule != rule || overlaps(other)) {
            return None;
        }
        joined.push_path(path);
    }
    Some((joined.finish()?, shapes[0].1))
}
