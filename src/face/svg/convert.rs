//! Turns usvg's tree into a scene, putting the lifted text and pictures back.
//!
//! Groups that do nothing are flattened. Each node is counted against the limit on elements, since
//! a mask or a pattern is converted again for each use.

use usvg::{ColorInterpolation, MaskType, PaintOrder};

use super::DrawRequest;
use super::gradient::colour;
use super::lift::{LiftedItem, PLACEHOLDER_PREFIX, with_depth_check};
use super::survey::{ELEMENT_LIMIT, too_many_elements, unsupported};
use crate::diag::{Code, Finding, Result};
use crate::face::picture::PictureCost;
use crate::face::scene::{
    BlendMode, Colour, FillRule, Group, Mask, Node, Paint, Path, PathBuilder, Rect, Transform,
    corners, scale_of,
};
use crate::face::text::TextRun;
use crate::face::{ink, outline};
use crate::game::Ink;
use crate::units::rounded;

/// A shape whose id starts with this has no fill in low ink.
const BACKDROP: &str = "backdrop";

/// The state of one document's conversion.
pub struct Converter<'a, 'input> {
    pub task: &'a DrawRequest<'a>,
    /// What was lifted out, by the number in its placeholder's id.
    pub items: Vec<LiftedItem<'a, 'input>>,
    pub findings: Vec<Finding>,
    pub cost: PictureCost,
    /// How many of the counted elements take no memory in this scene: those of shared pictures, and
    /// those that only stand for time.
    pub shared: usize,
    /// How many groups so far have had a blend mode.
    pub blends: usize,
    pub depends_on_scale: bool,
}

/// The graphics state that a node inherits.
#[derive(Clone, Copy)]
pub struct GraphicsState {
    /// From the node's units to millimetres.
    pub transform: Transform,
    /// The part of the piece that clips leave visible, in millimetres. `None` within masks,
    /// patterns and the like, whose text is not checked against the cut.
    pub visible: Option<Rect>,
    pub ink: Ink,
}

impl GraphicsState {
    pub fn scale(&self) -> f32 {
        scale_of(self.transform)
    }

    fn within(self, transform: Transform) -> GraphicsState {
        GraphicsState {
            transform: self.transform.pre_concat(transform),
            ..self
        }
    }
}

impl Converter<'_, '_> {
    /// Adds a finding about the whole file, once.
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
    pub fn charge_memory(&mut self, elements: usize) -> Result<()> {
        self.cost.elements = self.cost.elements.saturating_add(elements);
        if self.cost.elements > ELEMENT_LIMIT {
            return Err(too_many_elements().into());
        }
        Ok(())
    }

    /// Counts work that takes as long as so many elements, here or in a printer, but no memory.
    pub fn charge_time(&mut self, elements: usize) -> Result<()> {
        self.shared = self.shared.saturating_add(elements);
        self.charge_memory(elements)
    }

    /// Converts a group's children. A path whose id has the placeholder prefix is replaced by what
    /// it stands for.
    pub fn children(&mut self, group: &usvg::Group, state: GraphicsState) -> Result<Vec<Node>> {
        let mut nodes = Vec::with_capacity(group.children().len());
        for (place, child) in group.children().iter().enumerate() {
            self.charge_memory(1)?;
            match child {
                usvg::Node::Group(group) => {
                    with_depth_check(|| self.group(group, state, &mut nodes))?
                }
                usvg::Node::Path(path) if path.is_visible() => {
                    // In a filter's picture, usvg moves the first id up to the group.
                    let id = if place == 0 && path.id().is_empty() {
                        group.id()
                    } else {
                        path.id()
                    };
                    match id
                        .strip_prefix(PLACEHOLDER_PREFIX)
                        .and_then(|index| index.parse().ok())
                    {
                        Some(index) if index < self.items.len() => {
                            self.restore(index, path, state, &mut nodes)?
                        }
                        _ => {
                            let is_bare =
                                self.task.renderer.is_low_ink && path.id().starts_with(BACKDROP);
                            self.paint(path.data(), path, !is_bare, state, &mut nodes)?
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(nodes)
    }

    /// Converts a group, applying its filters, then its clips and masks, then its opacity and blend
    /// mode, in SVG's order.
    fn group(
        &mut self,
        group: &usvg::Group,
        outer: GraphicsState,
        out: &mut Vec<Node>,
    ) -> Result<()> {
        let mut state = outer.within(group.transform());
        let opacity = group.opacity().get();
        // A colouring page drops shading, but never text or pictures.
        if opacity == 0.0
            || state.ink == Ink::Outline && ink::is_shading(opacity) && !has_placeholder(group)
        {
            return Ok(());
        }
        for clip in clips(group) {
            let area = clip
                .root()
                .bounding_box()
                .and_then(|area| area.transform(state.within(clip.transform()).transform));
            state.visible = state
                .visible
                .zip(area)
                .and_then(|(visible, area)| visible.intersect(&area));
        }
        let blends = self.blends;
        let mut nodes = self.children(group, state)?;
        // As pixels, light words could not be darkened.
        let stays_text = self.is_lightened() && is_light_text(&nodes);
        if !group.filters().is_empty() && state.ink != Ink::Outline && !stays_text {
            nodes = self.filter(group, nodes, state)?;
        }
        // Isolation matters only if something within the group blends.
        let isolated = self.blends > blends && group.should_isolate();
        if group.clip_path().is_some() || group.mask().is_some() {
            let mask_state = GraphicsState {
                visible: None,
                ink: Ink::Colour,
                ..state
            };
            nodes = self.clip_and_mask(group, nodes, mask_state)?;
        }
        let (opacity, blend) = if state.ink == Ink::Outline {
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
        if blend != BlendMode::Normal {
            self.blends += 1;
        }
        let opacity = if opacity < 1.0 && fold_opacity(&mut nodes, opacity) {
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
            let group = Group {
                opacity,
                blend,
                isolated,
                ..Group::new(group.transform(), nodes)
            };
            out.push(group.into());
        }
        Ok(())
    }

    /// Puts a group's nodes under its clips and masks.
    fn clip_and_mask(
        &mut self,
        group: &usvg::Group,
        mut nodes: Vec<Node>,
        mask_state: GraphicsState,
    ) -> Result<Vec<Node>> {
        for clip in clips(group) {
            let mut clipped = Group::new(Transform::identity(), nodes);
            if let Some((path, rule)) = single_path(clip) {
                self.charge_memory(path.len() / SEGMENTS_PER_ELEMENT)?;
                clipped.clip = Some((path, rule));
            } else {
                // A PDF's clip is one path, so a union of shapes becomes an alpha mask.
                let shapes = self.children(clip.root(), mask_state.within(clip.transform()))?;
                clipped.mask = Some(Mask {
                    is_luminance: false,
                    nodes: vec![Node::transformed(clip.transform(), shapes)],
                });
            }
            nodes = vec![clipped.into()];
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
                is_luminance: by_brightness,
                nodes: self.children(mask.root(), mask_state)?,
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

    /// Draws the lifted item at `index` in the place, and with the paint, of its placeholder.
    fn restore(
        &mut self,
        index: usize,
        placeholder: &usvg::Path,
        state: GraphicsState,
        out: &mut Vec<Node>,
    ) -> Result<()> {
        let item = &mut self.items[index];
        let element = item.element;
        let runs = std::mem::take(&mut item.runs);
        let mut findings = std::mem::take(&mut item.findings);
        if let Some(shown) = &mut item.picture {
            let (fitted, found) = shown.at_scale(self.task, element, state.scale())?;
            findings.extend(found);
            if let Some(fitted) = fitted {
                out.push(fitted.node);
                self.depends_on_scale |= fitted.depends_on_scale;
                self.cost.depth = self.cost.depth.max(fitted.cost.depth);
                self.charge_time(fitted.cost.elements)?;
            }
        }
        if !findings
            .iter()
            .any(|finding| finding.code == Code::TextOverflow)
        {
            findings.extend(runs.iter().find_map(|run| self.check_safe_zone(run, state)));
        }
        for finding in findings {
            self.task.report(finding, element, &mut self.findings);
        }

        self.draw_text(&runs, placeholder, state, out)?;
        // A mask or pattern may be drawn again.
        self.items[index].runs = runs;
        Ok(())
    }

    /// Whether `low_ink` will go over this, as it does over a template but not its pictures.
    fn is_lightened(&self) -> bool {
        self.task.renderer.is_low_ink && self.task.depth == 0
    }

    /// Text in a solid colour is real text. A stroke or any other fill is drawn as paths, with
    /// invisible text for a reader to copy.
    fn draw_text(
        &mut self,
        runs: &[TextRun],
        placeholder: &usvg::Path,
        state: GraphicsState,
        out: &mut Vec<Node>,
    ) -> Result<()> {
        let fill = placeholder
            .fill()
            .map(|fill| (fill.paint(), fill.opacity().get()));
        let first_colour =
            |stops: &[usvg::Stop], opacity| stops.first().map(|stop| colour(stop.color(), opacity));
        let solid = match fill {
            Some((usvg::Paint::Color(own), opacity)) => {
                Some(ink::text_colour(colour(*own, opacity), state.ink))
            }
            _ if state.ink == Ink::Outline => Some(Colour::BLACK),
            Some((usvg::Paint::LinearGradient(gradient), opacity)) if self.is_lightened() => {
                first_colour(gradient.stops(), opacity)
            }
            Some((usvg::Paint::RadialGradient(gradient), opacity)) if self.is_lightened() => {
                first_colour(gradient.stops(), opacity)
            }
            _ => None,
        };
        let mut outlined = Vec::new();
        if solid.is_none() || placeholder.stroke().is_some() && state.ink != Ink::Outline {
            for outline in runs.iter().filter_map(TextRun::outline) {
                self.paint(&outline, placeholder, solid.is_none(), state, &mut outlined)?;
            }
        }
        if placeholder.paint_order() == PaintOrder::StrokeAndFill {
            out.append(&mut outlined);
        }
        let first = out.len();
        for run in runs {
            run.draw(solid.unwrap_or(Colour::TRANSPARENT), out);
        }
        self.charge_memory(text_cost(&out[first..]))?;
        out.append(&mut outlined);
        Ok(())
    }

    /// The warning, if any, for a run that leaves a face's safe zone.
    fn check_safe_zone(&self, run: &TextRun, state: GraphicsState) -> Option<Finding> {
        /// Less than any scissors can tell.
        const TOLERANCE: f64 = 0.1;
        let piece = self.task.piece?;
        let size = self.task.size?;
        let mut area = run.bounds()?;
        if let Some(frame) = run.frame {
            area = area.intersect(&frame)?;
        }
        let seen = area
            .transform(state.transform)?
            .intersect(&state.visible?)?;
        // The corners of the run itself, since the box around a slanted one is much larger.
        let corners = corners(area).map(|(x, y)| {
            let mut corner = usvg::tiny_skia_path::Point::from_xy(x, y);
            state.transform.map_point(&mut corner);
            let x = corner.x.clamp(seen.left(), seen.right());
            (x, corner.y.clamp(seen.top(), seen.bottom()))
        });
        let inside = |inset: f64| {
            corners.iter().all(|&(x, y)| {
                outline::contains(piece.shape, size, inset - TOLERANCE, (x.into(), y.into()))
            })
        };
        if inside(piece.safe) {
            return None;
        }
        let message = if inside(0.0) {
            format!(
                "text lies under {} mm from the cut, where a slip of the scissors takes \
                 some of it",
                rounded(piece.safe)
            )
        } else {
            "text runs over the cut, so some of it will be cut off".into()
        };
        Some(
            Finding::new(Code::OutsideSafeZone, message)
                .hint("move it inward, or put it in a frame so that it wraps and shrinks"),
        )
    }
}

/// This many segments of a path count as one element.
pub const SEGMENTS_PER_ELEMENT: usize = 24;

/// A group's clip, and the clips on that clip.
fn clips(group: &usvg::Group) -> impl Iterator<Item = &usvg::ClipPath> {
    std::iter::successors(group.clip_path(), |clip| clip.clip_path())
}

/// The elements that drawn text counts as, beyond its placeholder.
fn text_cost(nodes: &[Node]) -> usize {
    let weight = |node: &Node| match node {
        Node::Text(run) => run.glyphs.len() / 16,
        Node::Path(shape) => shape.path.len() / SEGMENTS_PER_ELEMENT,
        Node::Group(group) => text_cost(&group.nodes),
        Node::Raster(_) | Node::Scene(_) => 0,
    };
    nodes.iter().map(weight).sum::<usize>() + nodes.len().saturating_sub(1)
}

fn has_placeholder(group: &usvg::Group) -> bool {
    group.children().iter().any(|child| match child {
        usvg::Node::Group(group) => has_placeholder(group),
        other => other.id().starts_with(PLACEHOLDER_PREFIX),
    })
}

/// Gives a group's opacity to its only paint, if it has just one. That saves the printer a layer.
fn fold_opacity(nodes: &mut [Node], opacity: f32) -> bool {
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
    const MAX_SHAPES: usize = 200;
    /// Collects the visible shapes. `None` if there are too many, or one has a clip of its own.
    fn gather(
        group: &usvg::Group,
        transform: Transform,
        shapes: &mut Vec<(Path, FillRule)>,
    ) -> Option<()> {
        for child in group.children() {
            match child {
                usvg::Node::Group(inner) if inner.clip_path().is_none() => {
                    gather(inner, transform.pre_concat(inner.transform()), shapes)?;
                }
                usvg::Node::Path(path) if !path.is_visible() => {}
                usvg::Node::Path(path) if shapes.len() < MAX_SHAPES => {
                    let data = path.data().clone().transform(transform)?;
                    shapes.push((data, path.fill()?.rule()));
                }
                _ => return None,
            }
        }
        Some(())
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

fn is_light_text(nodes: &[Node]) -> bool {
    const LIGHT: u8 = 128;
    let is_text = |node: &Node| match node {
        Node::Text(run) => ink::luma(run.colour.rgb) > LIGHT,
        Node::Group(group) => is_light_text(&group.nodes),
        _ => false,
    };
    !nodes.is_empty() && nodes.iter().all(is_text)
}
