//! The opaque fills that a drawing has painted so far, to tell what a word or a sign lies on.

use std::rc::Rc;

use usvg::tiny_skia_path::Point;

use super::region::Region;
use crate::face::ink::is_shading;
use crate::face::scene::{Colour, FillRule, Group, Node, Paint, PathBuilder, Rgb, Transform, rect};

/// A smaller fill, in mm², is no ground for anything.
const MIN_AREA: f32 = 3.0;
/// Only so many of the first and of the latest fills are searched, which bounds the work.
const MAX_SEARCHED: usize = 1500;

/// What shows at a point.
#[derive(Clone, Copy)]
pub struct Ground {
    pub now: Rgb,
    /// Its colour before it was lightened.
    pub was: Rgb,
}

/// Where nodes are drawn.
#[derive(Clone)]
pub struct Place {
    /// To millimetres.
    pub transform: Transform,
    clips: Vec<Rc<Region>>,
}

struct Layer {
    region: Region,
    clips: Vec<Rc<Region>>,
    /// `None` for a photo, whose colours are not known.
    ground: Option<Ground>,
}

#[derive(Default)]
pub struct Layers(Vec<Layer>);

impl Ground {
    pub fn unchanged(rgb: Rgb) -> Ground {
        Ground { now: rgb, was: rgb }
    }
}

impl Place {
    /// `scale` is the millimetres in a unit.
    pub fn new(scale: f32) -> Place {
        Place {
            transform: Transform::from_scale(scale, scale),
            clips: Vec::new(),
        }
    }

    pub fn within(&self, group: &Group) -> Place {
        let transform = self.transform.pre_concat(group.transform);
        let mut clips = self.clips.clone();
        if let Some((path, rule)) = &group.clip {
            clips.push(Rc::new(Region::of(path, *rule, transform)));
        }
        Place { transform, clips }
    }

    /// At most how much of a region the clips let through, in mm².
    pub fn visible_area(&self, region: &Region) -> f32 {
        let clips = self.clips.iter().map(|clip| clip.area());
        clips.fold(region.area(), f32::min)
    }
}

impl Layers {
    pub fn add(&mut self, region: Region, place: &Place, ground: Option<Ground>) {
        if region.area() >= MIN_AREA {
            self.0.push(Layer {
                region,
                clips: place.clips.clone(),
                ground,
            });
        }
    }

    /// Adds all the fills of a picture, as they are.
    pub fn add_picture(&mut self, nodes: &[Node], place: &Place) {
        for node in nodes {
            match node {
                Node::Group(group) if is_shading(group.opacity) => {}
                Node::Group(group) => self.add_picture(&group.nodes, &place.within(group)),
                Node::Scene(scene) => self.add_picture(&scene.nodes, place),
                Node::Raster(_) => {
                    let square = PathBuilder::from_rect(rect(0.0, 0.0, 1.0, 1.0));
                    let region = Region::of(&square, FillRule::NonZero, place.transform);
                    self.add(region, place, None);
                }
                Node::Path(shape) => {
                    let Some((paint, rule)) = &shape.fill else {
                        continue;
                    };
                    let colour = mean_colour(paint);
                    if !colour.is_some_and(|colour| is_shading(colour.opacity)) {
                        let region = Region::of(&shape.path, *rule, place.transform);
                        let ground = colour.map(|colour| Ground::unchanged(colour.rgb));
                        self.add(region, place, ground);
                    }
                }
                Node::Text(_) => {}
            }
        }
    }

    /// The topmost fill at a point in the units of `place`, or else the paper. `None` on a photo.
    pub fn under(&self, mut point: Point, place: &Place) -> Option<Ground> {
        place.transform.map_point(&mut point);
        let (earlier, latest) = self.0.split_at(self.0.len().saturating_sub(MAX_SEARCHED));
        let first = &earlier[..earlier.len().min(MAX_SEARCHED)];
        let covers = |layer: &&Layer| {
            layer.region.contains(point) && layer.clips.iter().all(|clip| clip.contains(point))
        };
        match first.iter().chain(latest).rfind(covers) {
            Some(layer) => layer.ground,
            None => Some(Ground::unchanged([255; 3])),
        }
    }
}

/// One colour that stands for a paint. A pattern has none.
pub fn mean_colour(paint: &Paint) -> Option<Colour> {
    let stops = match paint {
        Paint::Solid(colour) => return Some(*colour),
        Paint::Gradient(gradient) => &gradient.stops,
        Paint::Pattern(_) => return None,
    };
    let mean = |part: &dyn Fn(&Colour) -> f32| {
        stops.iter().map(|(_, colour)| part(colour)).sum::<f32>() / stops.len().max(1) as f32
    };
    Some(Colour {
        rgb: [0, 1, 2].map(|channel| mean(&|colour| colour.rgb[channel].into()).round() as u8),
        opacity: mean(&|colour| colour.opacity),
    })
}
