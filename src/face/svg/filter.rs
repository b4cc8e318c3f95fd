//! PDF has no filters, so what lies under one is painted as pixels, and filtered here.

use std::sync::Arc;

use filtra::cpu::{BufferPool, PixmapMut};
use filtra::types::{self, CompositeOperator, Filter, Input, Primitive};
use image::RgbaImage;
use xxhash_rust::xxh3::xxh3_128;

use super::convert::{CLEAR, Converter, Space};
use crate::diag::Result;
use crate::face::scene::{Node, Raster, Rect, Scene, Transform, bled, onto, union};
use crate::face::to_pixels::{Painting, too_costly, unpaintable};
use crate::face::{fingerprint, picture};
use crate::game::Ink;
use crate::guard::guarded;
use crate::units::{MM_PER_INCH, Size};

const LONGEST_SIDE: f32 = 3000.0;
/// The work on pixels that counts as one element.
const WORK_AN_ELEMENT: f32 = 1000.0;
/// The work for each pixel of packing and unpacking it.
const PACKING: f32 = 6.0;
/// The most pixels that a filter may keep for its later steps.
const MOST_KEPT: f32 = 1e8;
/// How far past the cut, in mm, a face may be seen.
const WIDEST_BLEED: f64 = 25.0;

/// A filter's pixels, and the elements that painting its source counts as.
pub type Filtered = Result<(Arc<Raster>, usize)>;

impl Converter<'_, '_> {
    /// `nodes` are the children of `group`, whose own space this is.
    pub fn filter(
        &mut self,
        group: &usvg::Group,
        nodes: Vec<Node>,
        space: Space,
    ) -> Result<Vec<Node>> {
        self.depends_on_scale = true;
        let source = Scene::new(Size::new(1.0, 1.0), nodes);
        let mut filters = Vec::new();
        let mut text = text_bounds(&source.nodes);
        let mut reach = 0.0;
        for filter in group.filters() {
            let shown = |root: &usvg::Group| {
                self.children(
                    root,
                    Space {
                        seen: None,
                        ..space
                    },
                )
            };
            let mut filter = Filter::as_ref(filter).try_map_images(shown)?;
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
        let page = self
            .task
            .size
            .filter(|_| space.seen.is_some())
            .zip(space.transform.invert());
        let page = page.and_then(|(size, back)| {
            bled(size, WIDEST_BLEED)
                .transform(back)?
                .outset(reach, reach)
        });
        let area = union(filters.iter().filter_map(region));
        let area = area.and_then(|area| page.map_or(Some(area), |page| area.intersect(&page)));
        let Some(area) = area.filter(|area| area.width() * area.height() > 0.0) else {
            return Ok(Vec::new());
        };

        let scale = space.transform.get_scale();
        let density = self.task.renderer.dpi as f32 / MM_PER_INCH as f32;
        let sides = [
            area.width() * scale.0 * density,
            area.height() * scale.1 * density,
        ];
        let shrink = (LONGEST_SIDE / sides[0].max(sides[1])).min(1.0);
        let size = sides.map(|side| (side * shrink).ceil().clamp(1.0, LONGEST_SIDE) as u32);
        let pixels = (size[0] * size[1]) as f32;
        let steps = filters
            .iter()
            .flat_map(|filter| filter.nodes())
            .map(work_a_pixel);
        self.spend((pixels * (PACKING + steps.sum::<f32>()) / WORK_AN_ELEMENT) as usize + 10)?;
        if filters
            .iter()
            .any(|filter| pixels * kept_results(filter) as f32 > MOST_KEPT)
        {
            return Err(too_costly().into());
        }
        // Most cards of a deck have the same shadows.
        let shown =
            |nodes: &Vec<Node>| Result::Ok(fingerprint(&Scene::new(source.size, nodes.clone())));
        let recipe = filters
            .iter()
            .map(|filter| filter.as_ref().try_map_images(shown))
            .collect::<Result<Vec<_>>>()?;
        let key = format!(
            "{} {recipe:?} {area:?} {size:?} {:?}",
            fingerprint(&source),
            space.ink
        );
        let (raster, elements) =
            self.task
                .renderer
                .drawn
                .filtered
                .get(xxh3_128(key.as_bytes()), || {
                    let filtered = paint(&source.nodes, &filters, area, size, space.ink)?;
                    self.task.renderer.drawn.keep_pixels(&filtered.0)?;
                    Ok(filtered)
                })?;
        self.spend(elements)?;
        let mut pixels = Scene::new(
            source.size,
            vec![Node::moved(onto(area), vec![Node::Raster(raster)])],
        );
        pixels.credits = source.credits;
        Ok([Node::Scene(Arc::new(pixels))]
            .into_iter()
            .chain(unseen_text(source.nodes))
            .collect())
    }
}

fn paint(
    nodes: &[Node],
    filters: &[Filter<Vec<Node>>],
    area: Rect,
    [width, height]: [u32; 2],
    ink: Ink,
) -> Filtered {
    let source = Painting::new(nodes, area, width, height)?;
    let mut pixmap = source.whole()?;
    let mut work = source.cost.work;
    let mut outcome = Ok(());
    let across = width as f32 / area.width();
    let down = height as f32 / area.height();
    let place = filtra::Transform::new(across, down, -area.x() * across, -area.y() * down);
    let mut show = |nodes: &Vec<Node>,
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
        let painting = Painting::new(
            nodes,
            view.ok_or_else(unpaintable)?,
            part.width(),
            part.height(),
        )?;
        work += painting.cost.work;
        if work > WORK_AN_ELEMENT * super::survey::ELEMENT_LIMIT as f32 {
            return Err(too_costly().into());
        }
        bytes.copy_from_slice(painting.whole()?.data());
        Ok(())
    };
    let apply = |filter: &Filter<Vec<Node>>| {
        let target = PixmapMut::from_data(pixmap.data_mut(), width, height);
        filtra::apply(
            filter,
            target,
            &mut BufferPool::new(0),
            place,
            |nodes, at, part, bytes| {
                outcome = std::mem::replace(&mut outcome, Ok(()))
                    .and_then(|()| show(nodes, at, part, bytes));
            },
        );
    };
    guarded(|| filters.iter().for_each(apply)).ok_or_else(unpaintable)?;
    outcome?;
    let pixels =
        RgbaImage::from_raw(width, height, pixmap.take_demultiplied()).expect("it has that size");
    Ok((
        picture::from_drawn(pixels, ink).ok_or_else(unpaintable)?,
        (work / WORK_AN_ELEMENT) as usize,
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

/// How far from a point of its source a filter can paint.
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
        let earlier = step.inputs.iter().map(|input| {
            if let Input::Result(at) = input {
                reaches[*at]
            } else {
                0.0
            }
        });
        reaches.push(own.max(0.0) + earlier.fold(0.0, f32::max));
    }
    reaches.last().copied().unwrap_or(0.0)
}

/// Whether a filter paints even far from its source, as a background does, so that its region is what one sees.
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

fn work_a_pixel<I>(step: &types::Node<I>) -> f32 {
    let own = match &step.primitive {
        Primitive::ConvolveMatrix(matrix) => matrix.kernel.len() as f32 / 4.0,
        Primitive::Turbulence(noise) => noise.num_octaves.clamp(1, 24) as f32,
        Primitive::GaussianBlur(_) | Primitive::DropShadow(_) | Primitive::Morphology(_) => 1.0,
        Primitive::DiffuseLighting(_) | Primitive::SpecularLighting(_) => 2.0,
        _ => 0.0,
    };
    own + 0.25 * (1 + step.inputs.len()) as f32
}

/// No fewer than the pictures that a filter has in memory at once.
fn kept_results<I>(filter: &Filter<I>) -> usize {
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
            let text = text_bounds(&group.nodes)?;
            group
                .clip
                .as_ref()
                .map_or(Some(text), |(clip, _)| text.intersect(&clip.bounds()))?
                .transform(group.transform)
        }
        _ => None,
    }))
}

/// Only the text among `nodes`, made clear, so that it can still be selected over its pixels.
fn unseen_text(nodes: Vec<Node>) -> Vec<Node> {
    let keep = |node| match node {
        Node::Text(mut run) => {
            run.colour = CLEAR;
            Some(Node::Text(run))
        }
        Node::Group(group) => {
            let transform: Transform = group.transform;
            let text = unseen_text(group.nodes);
            (!text.is_empty()).then(|| Node::moved(transform, text))
        }
        _ => None,
    };
    nodes.into_iter().filter_map(keep).collect()
}
