//! Applies SVG filters. PDF has none, so what lies under one is rasterised, and filtered with
//! filtra.
//!
//! Text under a filter is kept as an invisible layer, so that it can still be selected. Work is
//! estimated first, in the units of `pixel_cost`.

use std::sync::Arc;

use filtra::cpu::{BufferPool, PixmapMut};
use filtra::types::{self, CompositeOperator, Filter, Input, Primitive};
use image::RgbaImage;
use xxhash_rust::xxh3::xxh3_128;

use super::convert::{Converter, GraphicsState};
use crate::diag::Result;
use crate::face::scene::{Colour, Node, Raster, Rect, Scene, Transform, onto, union, with_bleed};
use crate::face::to_pixels::{Rasteriser, too_costly, unpaintable};
use crate::face::{fingerprint, picture};
use crate::game::Ink;
use crate::guard::guarded;
use crate::units::{MM_PER_INCH, Size};

/// In pixels. A larger region is painted at a lower resolution.
const MAX_SIDE: f32 = 3000.0;
/// The work on pixels that counts as one element.
const WORK_PER_ELEMENT: f32 = 1000.0;
/// The work for each pixel of compressing and decompressing it.
const COMPRESSION_WORK: f32 = 6.0;
/// The most pixels that a filter may keep for its later steps.
const MAX_BUFFERED_PIXELS: f32 = 1e8;
/// How far past the cut, in mm, a face may be seen.
const MAX_BLEED: f64 = 25.0;

/// A filter's pixels, and the elements that painting its source counts as.
pub type Filtered = Result<(Arc<Raster>, usize)>;

impl Converter<'_, '_> {
    /// `nodes` are the children of `group`, whose own space this is.
    pub fn filter(
        &mut self,
        group: &usvg::Group,
        nodes: Vec<Node>,
        state: GraphicsState,
    ) -> Result<Vec<Node>> {
        self.depends_on_scale = true;
        let source = Scene::new(Size::new(1.0, 1.0), nodes);
        let (filters, reach) = self.convert_filters(group, &source.nodes, state)?;
        let Some(area) = self.visible_region(&filters, reach, state) else {
            return Ok(Vec::new());
        };
        let size = self.pixel_size(area, state);

        let pixels = (size[0] * size[1]) as f32;
        let steps = filters.iter().flat_map(|filter| filter.nodes());
        let work = pixels * (COMPRESSION_WORK + steps.map(work_per_pixel).sum::<f32>());
        self.charge_time((work / WORK_PER_ELEMENT) as usize + 10)?;
        if filters
            .iter()
            .any(|filter| pixels * live_buffers(filter) as f32 > MAX_BUFFERED_PIXELS)
        {
            return Err(too_costly().into());
        }

        // Most cards of a deck have the same shadows.
        let key = cache_key(&source, &filters, area, size, state.ink)?;
        let budget = &self.task.renderer.budget;
        let (raster, elements) = budget.filtered.get(key, || {
            let (raster, elements) = paint(&source.nodes, &filters, area, size, state.ink)?;
            budget.charge_pixels(&raster)?;
            Ok((raster, elements))
        })?;
        self.charge_time(elements)?;

        let image = Node::transformed(onto(area), vec![Node::Raster(raster)]);
        let mut scene = Scene::new(source.size, vec![image]);
        scene.credits = source.credits;
        let mut nodes = vec![Node::Scene(Arc::new(scene))];
        nodes.extend(invisible_text(source.nodes));
        Ok(nodes)
    }

    /// The group's filters with their `<feImage>`s drawn, and how far they can spread `source`.
    fn convert_filters(
        &mut self,
        group: &usvg::Group,
        source: &[Node],
        state: GraphicsState,
    ) -> Result<(Vec<Filter<Vec<Node>>>, f32)> {
        let image_state = GraphicsState {
            visible: None,
            ..state
        };
        let mut filters = Vec::new();
        let mut text = text_bounds(source);
        let mut reach = 0.0;
        for filter in group.filters() {
            let draw_image = |root: &usvg::Group| self.children(root, image_state);
            let mut filter = Filter::as_ref(filter).try_map_images(draw_image)?;
            let own = reach_of(&filter);
            // An editor fits the region to the words that it showed, and a row's may be longer.
            let margin = if fills_its_region(&filter) { 0.0 } else { own };
            text = text.and_then(|text| text.outset(margin, margin));
            if let Some(wide) = union(text.into_iter().chain(region(&filter))) {
                filter.region = types::Rect::new(wide.x(), wide.y(), wide.width(), wide.height());
            }
            reach += own;
            filters.push(filter);
        }
        Ok((filters, reach))
    }

    /// The part of the filters' regions that can affect the printed face. `None` if it is empty.
    fn visible_region<I>(
        &self,
        filters: &[Filter<I>],
        reach: f32,
        state: GraphicsState,
    ) -> Option<Rect> {
        let mut area = union(filters.iter().filter_map(region))?;
        if state.visible.is_some()
            && let Some(size) = self.task.size
            && let Some(inverse) = state.transform.invert()
            && let Some(page) = with_bleed(size, MAX_BLEED).transform(inverse)
            && let Some(page) = page.outset(reach, reach)
        {
            area = area.intersect(&page)?;
        }
        (area.width() * area.height() > 0.0).then_some(area)
    }

    /// The width and height of `area` in pixels, at the game's resolution.
    fn pixel_size(&self, area: Rect, state: GraphicsState) -> [u32; 2] {
        let (scale_x, scale_y) = state.transform.get_scale();
        let density = self.task.renderer.dpi as f32 / MM_PER_INCH as f32;
        let width = area.width() * scale_x * density;
        let height = area.height() * scale_y * density;
        let shrink = (MAX_SIDE / width.max(height)).min(1.0);
        [width, height].map(|side| (side * shrink).ceil().clamp(1.0, MAX_SIDE) as u32)
    }
}

/// A hash of all that decides the filtered pixels.
fn cache_key(
    source: &Scene,
    filters: &[Filter<Vec<Node>>],
    area: Rect,
    size: [u32; 2],
    ink: Ink,
) -> Result<u128> {
    let hash_image =
        |nodes: &Vec<Node>| Result::Ok(fingerprint(&Scene::new(source.size, nodes.clone())));
    let recipe = filters
        .iter()
        .map(|filter| filter.as_ref().try_map_images(hash_image))
        .collect::<Result<Vec<_>>>()?;
    let key = format!(
        "{} {recipe:?} {area:?} {size:?} {ink:?}",
        fingerprint(source)
    );
    Ok(xxh3_128(key.as_bytes()))
}

/// Rasterises `area` of `nodes`, and applies each filter in turn.
fn paint(
    nodes: &[Node],
    filters: &[Filter<Vec<Node>>],
    area: Rect,
    [width, height]: [u32; 2],
    ink: Ink,
) -> Filtered {
    let source = Rasteriser::new(nodes, area, width, height)?;
    let mut pixmap = source.whole()?;
    let mut work = source.cost.work;
    let mut outcome = Ok(());
    let across = width as f32 / area.width();
    let down = height as f32 / area.height();
    let place = filtra::Transform::new(across, down, -area.x() * across, -area.y() * down);
    // Paints `part` of an <feImage> that lies at `at` into `bytes`.
    let mut paint_image = |nodes: &Vec<Node>,
                           at: types::Rect,
                           part: filtra::IntRect,
                           bytes: &mut [u8]|
     -> Result<()> {
        let x = area.x() + part.x0 as f32 / across - at.x;
        let y = area.y() + part.y0 as f32 / down - at.y;
        let view = Rect::from_xywh(
            x,
            y,
            part.width() as f32 / across,
            part.height() as f32 / down,
        );
        let painting = Rasteriser::new(
            nodes,
            view.ok_or_else(unpaintable)?,
            part.width(),
            part.height(),
        )?;
        work += painting.cost.work;
        if work > WORK_PER_ELEMENT * super::survey::ELEMENT_LIMIT as f32 {
            return Err(too_costly().into());
        }
        bytes.copy_from_slice(painting.whole()?.data());
        Ok(())
    };
    let apply_all = || {
        for filter in filters {
            let target = PixmapMut::from_data(pixmap.data_mut(), width, height);
            // The callback cannot fail, so its first error is kept aside.
            filtra::apply(
                filter,
                target,
                &mut BufferPool::new(0),
                place,
                |nodes, at, part, bytes| {
                    if outcome.is_ok() {
                        outcome = paint_image(nodes, at, part, bytes);
                    }
                },
            );
        }
    };
    guarded(apply_all).ok_or_else(unpaintable)?;
    outcome?;
    let pixels =
        RgbaImage::from_raw(width, height, pixmap.take_demultiplied()).expect("it has that size");
    Ok((
        picture::from_drawn(pixels, ink).ok_or_else(unpaintable)?,
        (work / WORK_PER_ELEMENT) as usize,
    ))
}

fn region<I>(filter: &Filter<I>) -> Option<Rect> {
    Rect::from_xywh(
        filter.region.x,
        filter.region.y,
        filter.region.width,
        filter.region.height,
    )
}

/// How far from a point of its source a filter can paint: the longest path through its primitives.
/// A blur reaches three standard deviations.
fn reach_of<I>(filter: &Filter<I>) -> f32 {
    let mut reaches: Vec<f32> = Vec::new();
    for step in filter.nodes() {
        let own = match &step.primitive {
            Primitive::GaussianBlur(blur) => 3.0 * blur.std_dev_x.max(blur.std_dev_y),
            Primitive::Offset(offset) => offset.dx.abs().max(offset.dy.abs()),
            Primitive::DropShadow(shadow) => {
                3.0 * shadow.std_dev_x.max(shadow.std_dev_y) + shadow.dx.abs().max(shadow.dy.abs())
            }
            Primitive::Morphology(morphology) => morphology.radius_x.max(morphology.radius_y),
            Primitive::DisplacementMap(map) => map.scale.abs() / 2.0,
            Primitive::Tile(_) => filter.region.width.max(filter.region.height),
            _ => 0.0,
        };
        let earlier = step.inputs.iter().map(|input| match input {
            Input::Result(at) => reaches[*at],
            _ => 0.0,
        });
        reaches.push(own.max(0.0) + earlier.fold(0.0, f32::max));
    }
    reaches.last().copied().unwrap_or(0.0)
}

/// Whether a filter paints even far from its source, as a background does, so that its region is
/// what one sees.
fn fills_its_region<I>(filter: &Filter<I>) -> bool {
    let mut fills: Vec<bool> = Vec::new();
    for step in filter.nodes() {
        let input =
            |index: usize| matches!(step.inputs.get(index), Some(Input::Result(at)) if fills[*at]);
        let own = match &step.primitive {
            Primitive::Flood(flood) => flood.opacity > 0.0,
            Primitive::Turbulence(_) | Primitive::Tile(_) | Primitive::Image(_) => true,
            Primitive::DiffuseLighting(_) | Primitive::SpecularLighting(_) => true,
            Primitive::DisplacementMap(_) => input(0),
            Primitive::Composite(composite) => match composite.operator {
                CompositeOperator::In => input(0) && input(1),
                CompositeOperator::Out => input(0),
                CompositeOperator::Atop => input(1),
                _ => input(0) || input(1),
            },
            _ => (0..step.inputs.len()).any(input),
        };
        fills.push(own);
    }
    fills.last() == Some(&true)
}

fn work_per_pixel<I>(step: &types::Node<I>) -> f32 {
    let own = match &step.primitive {
        Primitive::ConvolveMatrix(matrix) => matrix.kernel.len() as f32 / 4.0,
        Primitive::Turbulence(noise) => noise.num_octaves.clamp(1, 24) as f32,
        Primitive::GaussianBlur(_) | Primitive::DropShadow(_) | Primitive::Morphology(_) => 1.0,
        Primitive::DiffuseLighting(_) | Primitive::SpecularLighting(_) => 2.0,
        _ => 0.0,
    };
    own + 0.25 * (1 + step.inputs.len()) as f32
}

/// An upper bound on the buffers that a filter holds at once: a few to work in, and one for each
/// input that skips a step.
fn live_buffers<I>(filter: &Filter<I>) -> usize {
    let skips = |(index, step): (usize, &types::Node<I>)| {
        step.inputs
            .iter()
            .filter(|input| matches!(input, Input::Result(at) if at + 1 < index))
            .count()
    };
    4 + filter.nodes().iter().enumerate().map(skips).sum::<usize>()
}

fn text_bounds(nodes: &[Node]) -> Option<Rect> {
    union(nodes.iter().filter_map(|node| match node {
        Node::Text(run) => run.outline().map(|outline| outline.bounds()),
        Node::Group(group) => {
            let mut text = text_bounds(&group.nodes)?;
            if let Some((clip, _)) = &group.clip {
                text = text.intersect(&clip.bounds())?;
            }
            text.transform(group.transform)
        }
        _ => None,
    }))
}

/// Only the text among `nodes`, made transparent, so that it can still be selected over its pixels.
fn invisible_text(nodes: Vec<Node>) -> Vec<Node> {
    let hide = |node| match node {
        Node::Text(mut run) => {
            run.colour = Colour::TRANSPARENT;
            Some(Node::Text(run))
        }
        Node::Group(group) => {
            let transform: Transform = group.transform;
            let text = invisible_text(group.nodes);
            (!text.is_empty()).then(|| Node::transformed(transform, text))
        }
        _ => None,
    };
    nodes.into_iter().filter_map(hide).collect()
}
