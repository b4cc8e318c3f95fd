//! Finds room for the words of a map's places and links.
//!
//! Each label tries positions around what it names, in a few shapes and sizes, and takes the one
//! that covers least. If none is clear, it covers a link, whose boxes then keep off it.

use std::f64::consts::{FRAC_PI_2, TAU};

use super::{LinkPath, MapDetails};
use crate::game::part::board::Space;
use crate::game::part::caption::Caption;
use crate::game::part::plane::{Bounds, Point, along_polyline, distance, polyline_length};
use crate::units::Size;

/// In mm: just over 6 pt.
const MIN_FONT_SIZE: f64 = 2.2;
const MAX_FONT_SIZE: f64 = 4.6;
const DIRECTIONS: u32 = 24;
/// How far from a place's centre its label may start, in radii, and what that costs.
const REACHES: [(f64, f64); 4] = [(0.8, 0.0), (1.1, 0.8), (1.6, 3.0), (2.3, 6.0)];
/// Bounds the work on a tangled map.
const MAX_LINK_POINTS: usize = 400;

#[derive(Clone, Copy, Debug)]
pub struct Label {
    pub plate: Bounds,
    /// Of its text. A title is set larger.
    pub font_size: f64,
    /// The point that it names.
    pub anchor: Point,
}

struct Labeller<'a> {
    places: &'a [Space],
    map: &'a MapDetails,
    /// Points along all the links, half a unit apart or on a very long one more.
    link_points: Vec<Point>,
}

pub fn of_places(
    captions: &[Caption],
    places: &[Space],
    paths: &[LinkPath],
    map: &MapDetails,
) -> Vec<Label> {
    let labeller = Labeller::new(places, paths, map);
    let font_size = (0.4 * map.unit).clamp(MIN_FONT_SIZE, MAX_FONT_SIZE);
    let mut labels: Vec<Label> = Vec::new();
    // In the later passes, each label sees all the others.
    for _ in 0..3 {
        for (index, (caption, place)) in captions.iter().zip(places).enumerate() {
            let others = labels.iter().enumerate().filter(|(at, _)| *at != index);
            let others: Vec<Bounds> = others.map(|(_, label)| label.plate).collect();
            let radius = place.inner_diameter / 2.0;
            let (_, label) = labeller.best(caption, font_size, place.centre, radius, &others);
            match labels.get_mut(index) {
                Some(earlier) => *earlier = label,
                None => labels.push(label),
            }
        }
    }
    labels
}

pub fn of_links(
    captions: &[Option<Caption>],
    places: &[Space],
    paths: &[LinkPath],
    map: &MapDetails,
) -> Vec<Option<Label>> {
    let labeller = Labeller::new(places, paths, map);
    let font_size = (0.32 * map.unit).clamp(MIN_FONT_SIZE, MAX_FONT_SIZE);
    let mut plates: Vec<Bounds> = map.labels.iter().map(|label| label.plate).collect();
    let mut labels = Vec::new();
    for (caption, path) in captions.iter().zip(paths) {
        let Some(caption) = caption else {
            labels.push(None);
            continue;
        };
        let beside = |share: f64| {
            let (anchor, _) = along_polyline(&path.points, share * polyline_length(&path.points));
            let (cost, label) = labeller.best(caption, font_size, anchor, 0.85 * map.unit, &plates);
            (cost + 10.0 * (share - 0.5).abs(), label)
        };
        let tried = [0.5, 0.4, 0.6].map(beside).into_iter();
        let best = tried.min_by(|a, b| a.0.total_cmp(&b.0));
        plates.extend(best.map(|(_, label)| label.plate));
        labels.push(best.map(|(_, label)| label));
    }
    labels
}

impl<'a> Labeller<'a> {
    fn new(places: &'a [Space], paths: &[LinkPath], map: &'a MapDetails) -> Labeller<'a> {
        let mut link_points = Vec::new();
        for path in paths {
            let length = polyline_length(&path.points);
            let count = (2.0 * length / map.unit).clamp(2.0, 100.0) as usize;
            let ends = path.edge.ends.map(|end| &places[end]);
            for index in 0..=count {
                let (point, _) = along_polyline(&path.points, length * index as f64 / count as f64);
                let is_hidden =
                    |end: &&Space| distance(end.centre, point) < end.inner_diameter / 2.0;
                if !ends.iter().any(is_hidden) {
                    link_points.push(point);
                }
            }
        }
        Labeller {
            places,
            map,
            link_points,
        }
    }

    /// The cheapest label around `anchor`, with its cost. `plates` are the other labels.
    fn best(
        &self,
        caption: &Caption,
        font_size: f64,
        anchor: Point,
        radius: f64,
        plates: &[Bounds],
    ) -> (f64, Label) {
        let shapes = caption.plate_sizes();
        let longest = shapes.iter().map(|size| size.width.max(size.height));
        let reach = longest.fold(0.0, f64::max) * font_size + 2.3 * radius + self.map.unit;
        let near = Bounds::centred_at(anchor, Size::new(2.0 * reach, 2.0 * reach));
        let link_points = self.link_points.iter().copied();
        let link_points = link_points.filter(|point| near.distance(*point) == 0.0);
        let surroundings = Surroundings {
            anchor,
            map: self.map,
            link_points: link_points.take(MAX_LINK_POINTS).collect(),
            places: (self.places.iter())
                .filter(|place| place.centre != anchor)
                .filter(|place| near.distance(place.centre) < place.inner_diameter)
                .collect(),
            plates: (plates.iter().copied())
                .filter(|plate| near.overlap(*plate) > 0.0)
                .collect(),
        };

        let mut best_cost = f64::INFINITY;
        let mut best = Label {
            plate: near,
            font_size,
            anchor,
        };
        for (scale, scale_cost) in [(1.0, 0.0), (0.84, 2.5), (0.68, 7.0)] {
            let font_size = (font_size * scale).max(MIN_FONT_SIZE);
            for (index, shape) in shapes.iter().enumerate() {
                let size = Size::new(shape.width * font_size, shape.height * font_size);
                for (reach, reach_cost) in REACHES {
                    for direction in 0..DIRECTIONS {
                        // From straight below, which reads best, and then above.
                        let turn = TAU * f64::from(direction) / f64::from(DIRECTIONS);
                        let turn_cost = 0.25 * (1.0 - turn.cos()) + 0.5 * turn.sin().abs();
                        let own_cost = scale_cost + reach_cost + turn_cost + 0.7 * index as f64;
                        if own_cost >= best_cost {
                            continue;
                        }
                        let plate = plate_at(anchor, FRAC_PI_2 + turn, reach * radius, size);
                        let cost = own_cost + surroundings.cost(plate);
                        if cost < best_cost {
                            best_cost = cost;
                            best.plate = plate;
                            best.font_size = font_size;
                        }
                    }
                }
            }
        }
        (best_cost, best)
    }
}

/// A plate that starts `reach` away from `anchor`, and runs on outward.
fn plate_at([x, y]: Point, heading: f64, reach: f64, size: Size) -> Bounds {
    let (sin, cos) = heading.sin_cos();
    let outward = |share: f64| (1.6 * share).clamp(-1.0, 1.0) / 2.0;
    let centre = [
        x + reach * cos + size.width * outward(cos),
        y + reach * sin + size.height * outward(sin),
    ];
    Bounds::centred_at(centre, size)
}

/// What a label might cover.
struct Surroundings<'a> {
    anchor: Point,
    map: &'a MapDetails,
    link_points: Vec<Point>,
    places: Vec<&'a Space>,
    plates: Vec<Bounds>,
}

impl Surroundings<'_> {
    fn cost(&self, plate: Bounds) -> f64 {
        let unit = self.map.unit;
        // Any overlap at all costs `weight`, and a deeper one more.
        let overlap = |depth: f64, weight: f64| {
            if depth > 0.0 {
                weight * (1.0 + depth / unit)
            } else {
                0.0
            }
        };
        let outside = plate.corners().map(|corner| self.map.room.distance(corner));
        let mut cost = overlap(outside.into_iter().fold(0.0, f64::max), 400.0);
        for other in &self.plates {
            cost += overlap(plate.overlap(*other) + 0.1 * unit, 200.0);
        }
        let own_gap = plate.distance(self.anchor);
        for place in &self.places {
            let gap = plate.distance(place.centre);
            cost += overlap(place.inner_diameter / 2.0 + 0.15 * unit - gap, 200.0);
            // It must not seem to name another place.
            cost += overlap(own_gap + 0.5 * unit - gap, 4.0);
        }
        for point in &self.link_points {
            cost += overlap(0.6 * unit - plate.distance(*point), 5.0);
        }
        cost
    }
}
