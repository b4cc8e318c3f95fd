//! Turns usvg's tree into a scene, putting the lifted text and pictures back.

use usvg::{ColorInterpolation, MaskType, PaintOrder};

use super::Task;
use super::gradient::colour;
use super::lift::{Lifted, MARK, deeper};
use super::survey::{ELEMENT_LIMIT, too_many_elements, unsupported};
use crate::diag::{Code, Finding, Result};
use crate::face::picture::Cost;
use crate::face::scene::{
    BlendMode, Colour, FillRule, Group, Mask, Node, Paint, Path, PathBuilder, Rect, Transform,
    corners, scale_of,
};
use crate::face::text::Run;
use crate::face::{ink, outline};
use crate::game::Ink;
use crate::units::{Size, rounded};

pub struct Converter<'a, 'input> {
    pub task: &'a Task<'a>,
    pub items: Vec<Lifted<'a, 'input>>,
    pub findings: Vec<Finding>,
    pub cost: Cost,
    /// How many of the elements counted take no memory here: those of pictures, and work that is done with.
    pub shared: usize,
    /// How many groups so far have had a blend mode.
    pub blends: usize,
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
        Space {
            transform: self.transform.pre_concat(transform),
            ..self
        }
    }
}

impl Converter<'_, '_> {
    pub fn report(&mut self, finding: Finding) {
        if !self
            .findings
            .iter()
            .any(|known| known.message == finding.message)
        {
            self.findings
                .push(finding.at(&self.task.origin.source.whole()));
        }
    }

    /// Counts elements that the scene will hold.
    pub fn keep(&mut self, elements: usize) -> Result<()> {
        self.cost.elements = self.cost.elements.saturating_add(elements);
        if self.cost.elements > ELEMENT_LIMIT {
            Err(too_many_elements().into())
        } else {
            Ok(())
        }
    }

    /// Counts what takes as long as so many elements, here or in a printer.
    pub fn spend(&mut self, elements: usize) -> Result<()> {
        self.shared = self.shared.saturating_add(elements);
        self.keep(elements)
    }

    pub fn children(&mut self, group: &usvg::Group, space: Space) -> Result<Vec<Node>> {
        let mut nodes = Vec::with_capacity(group.children().len());
        for (place, child) in group.children().iter().enumerate() {
            self.keep(1)?;
            match child {
                usvg::Node::Group(group) => deeper(|| self.group(group, space, &mut nodes))?,
                usvg::Node::Path(path) if path.is_visible() => {
                    // In a filter's picture, usvg moves the first id up to the group.
                    let id = if place == 0 && path.id().is_empty() {
                        group.id()
                    } else {
                        path.id()
                    };
                    match id.strip_prefix(MARK).and_then(|index| index.parse().ok()) {
                        Some(index) if index < self.items.len() => {
                            self.put_back(index, path, space, &mut nodes)?
                        }
                        _ => self.paint(path.data(), path, true, space, &mut nodes)?,
                    }
                }
                _ => {}
            }
        }
        Ok(nodes)
    }

    fn group(&mut self, group: &usvg::Group, outer: Space, out: &mut Vec<Node>) -> Result<()> {
        let mut space = outer.within(group.transform());
        let opacity = group.opacity().get();
        if opacity == 0.0
            || space.ink == Ink::Outline && ink::is_shading(opacity) && !has_stand_in(group)
        {
            return Ok(());
        }
        for clip in clips(group) {
            let area = clip
                .root()
                .bounding_box()
                .and_then(|area| area.transform(space.within(clip.transform()).transform));
            space.seen = space
                .seen
                .zip(area)
                .and_then(|(seen, area)| seen.intersect(&area));
        }
        let blends = self.blends;
        let mut nodes = self.children(group, space)?;
        if !group.filters().is_empty() && space.ink != Ink::Outline {
            nodes = self.filter(group, nodes, space)?;
        }
        let isolated = self.blends > blends && group.should_isolate();
        if group.clip_path().is_some() || group.mask().is_some() {
            nodes = self.cut(
                group,
                nodes,
                Space {
                    seen: None,
                    ink: Ink::Colour,
                    ..space
                },
            )?;
        }
        let (opacity, blend) = if space.ink == Ink::Outline {
            (1.0, BlendMode::Normal)
        } else {
            (opacity, group.blend_mode())
        };
        if blend == BlendMode::PlusLighter {
            self.report(unsupported(
                "PDF has no blend mode `plus-lighter`, so `screen` stands in",
                "use `screen`",
            ));
        }
        self.blends += usize::from(blend != BlendMode::Normal);
        let opacity = if opacity < 1.0 && fade(&mut nodes, opacity) {
            1.0
        } else {
            opacity
        };
        if group.transform().is_identity()
            && opacity == 1.0
            && blend == BlendMode::Normal
            && !isolated
        {
            out.append(&mut nodes);
        } else if !nodes.is_empty() {
            out.push(
                Group {
                    opacity,
                    blend,
                    isolated,
                    ..Group::new(group.transform(), nodes)
                }
                .into(),
            );
        }
        Ok(())
    }

    /// Puts a group's nodes under its clips and masks.
    fn cut(
        &mut self,
        group: &usvg::Group,
        mut nodes: Vec<Node>,
        unseen: Space,
    ) -> Result<Vec<Node>> {
        for clip in clips(group) {
            let plain = Group::new(Transform::identity(), nodes);
            nodes = vec![Node::from(match single_path(clip) {
                Some(clip) => {
                    self.keep(clip.0.len() / POINTS_AN_ELEMENT)?;
                    Group {
                        clip: Some(clip),
                        ..plain
                    }
                }
                None => {
                    let shapes = self.children(clip.root(), unseen.within(clip.transform()))?;
                    Group {
                        mask: Some(Mask {
                            by_brightness: false,
                            nodes: vec![Node::moved(clip.transform(), shapes)],
                        }),
                        ..plain
                    }
                }
            })];
        }
        for mask in std::iter::successors(group.mask(), |mask| mask.mask()) {
            let by_brightness = mask.kind() == MaskType::Luminance;
            if by_brightness && mask.color_interpolation() == ColorInterpolation::LinearRGB {
                let message =
                    "a mask's `color-interpolation` is ignored, so its greys let more through";
                self.report(unsupported(
                    message,
                    "darken them, or use opacity in the mask",
                ));
            }
            let clip = Some((
                PathBuilder::from_rect(mask.rect().to_rect()),
                FillRule::NonZero,
            ));
            let mask = Some(Mask {
                by_brightness,
                nodes: self.children(mask.root(), unseen)?,
            });
            nodes = vec![
                Group {
                    clip,
                    mask,
                    ..Group::new(Transform::identity(), nodes)
                }
                .into(),
            ];
        }
        Ok(nodes)
    }

    fn put_back(
        &mut self,
        index: usize,
        stand_in: &usvg::Path,
        space: Space,
        out: &mut Vec<Node>,
    ) -> Result<()> {
        let item = &mut self.items[index];
        let element = item.element;
        let runs = std::mem::take(&mut item.runs);
        let mut findings = std::mem::take(&mut item.findings);
        if let Some(shown) = &mut item.picture {
            let (fitted, found) = shown.at_scale(self.task, element, space.scale())?;
            findings.extend(found);
            if let Some(fitted) = fitted {
                out.push(fitted.node);
                self.depends_on_scale |= fitted.depends_on_scale;
                self.cost.depth = self.cost.depth.max(fitted.cost.depth);
                self.spend(fitted.cost.elements)?;
            }
        }
        if !findings
            .iter()
            .any(|finding| finding.code == Code::TextOverflow)
        {
            findings.extend(
                runs.iter()
                    .find_map(|run| self.too_near_the_cut(run, space)),
            );
        }
        for finding in findings {
            self.task.report(finding, element, &mut self.findings);
        }

        let solid = match stand_in
            .fill()
            .map(|fill| (fill.paint(), fill.opacity().get()))
        {
            Some((usvg::Paint::Color(own), opacity)) => {
                Some(ink::text_colour(colour(*own, opacity), space.ink))
            }
            _ => (space.ink == Ink::Outline).then_some(Colour::BLACK),
        };
        let mut outlined = Vec::new();
        if solid.is_none() || stand_in.stroke().is_some() && space.ink != Ink::Outline {
            for outline in runs.iter().filter_map(Run::outline) {
                self.paint(&outline, stand_in, solid.is_none(), space, &mut outlined)?;
            }
        }
        if stand_in.paint_order() == PaintOrder::StrokeAndFill {
            out.append(&mut outlined);
        }
        let first = out.len();
        for run in runs.iter() {
            run.draw(solid.unwrap_or(CLEAR), out);
        }
        self.keep(weight_of_text(&out[first..]))?;
        out.append(&mut outlined);
        // A mask or pattern may be drawn again.
        self.items[index].runs = runs;
        Ok(())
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
            corners.iter().all(|&(x, y)| {
                outline::contains(piece.shape, size, inset - TOLERANCE, (x.into(), y.into()))
            })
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

pub const CLEAR: Colour = Colour {
    opacity: 0.0,
    ..Colour::BLACK
};
pub const POINTS_AN_ELEMENT: usize = 24;

fn clips(group: &usvg::Group) -> impl Iterator<Item = &usvg::ClipPath> {
    std::iter::successors(group.clip_path(), |clip| clip.clip_path())
}

fn weight_of_text(nodes: &[Node]) -> usize {
    let weight = |node: &Node| match node {
        Node::Text(run) => run.glyphs.len() / 16,
        Node::Path(shape) => shape.path.len() / POINTS_AN_ELEMENT,
        Node::Group(group) => weight_of_text(&group.nodes),
        Node::Raster(_) | Node::Scene(_) => 0,
    };
    nodes.iter().map(weight).sum::<usize>() + nodes.len().saturating_sub(1)
}

fn has_stand_in(group: &usvg::Group) -> bool {
    group.children().iter().any(|child| match child {
        usvg::Node::Group(group) => has_stand_in(group),
        other => other.id().starts_with(MARK),
    })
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
    fn gather(
        group: &usvg::Group,
        transform: Transform,
        shapes: &mut Vec<(Path, FillRule)>,
    ) -> Option<()> {
        group.children().iter().try_for_each(|child| match child {
            usvg::Node::Group(inner) if inner.clip_path().is_none() => {
                gather(inner, transform.pre_concat(inner.transform()), shapes)
            }
            usvg::Node::Path(path) if !path.is_visible() => Some(()),
            usvg::Node::Path(path) if shapes.len() < MOST_SHAPES => {
                shapes.push((
                    path.data().clone().transform(transform)?,
                    path.fill()?.rule(),
                ));
                Some(())
            }
            _ => None,
        })
    }
    let mut shapes = Vec::new();
    let mut joined = PathBuilder::new();
    gather(clip.root(), clip.transform(), &mut shapes)?;
    for (index, (path, rule)) in shapes.iter().enumerate() {
        let overlaps = |other: &Path| {
            other
                .bounds()
                .intersect(&path.bounds())
                .is_some_and(|both| both.width() * both.height() > 0.0)
        };
        if shapes[..index]
            .iter()
            .any(|(other, other_rule)| other_rule != rule || overlaps(other))
        {
            return None;
        }
        joined.push_path(path);
    }
    Some((joined.finish()?, shapes[0].1))
}
