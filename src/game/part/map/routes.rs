//! The line that each link of a map takes.
//!
//! Links between the same two places form a bundle, and lie side by side. A bundle is straight,
//! or bows to pass a place, to keep off other links or to gain room for its boxes.

use std::f64::consts::FRAC_PI_2;

use indexmap::IndexMap;

use super::{Edge, LinkPath};
use crate::game::part::plane::{
    Bounds, Point, distance, heading, lerp, polyline_distance, polyline_length, step,
};

/// How far a curve's control point lies to the side, as a share of the distance between its ends.
const BENDS: [f64; 11] = [
    0.0, 0.12, -0.12, 0.24, -0.24, 0.38, -0.38, 0.55, -0.55, 0.8, -0.8,
];
/// The segments of a curve while it is tried, and once it is chosen.
const ROUGH_SEGMENTS: usize = 10;
const SEGMENTS: usize = 24;
/// In units, between the middles of two parallel links.
const LANE: f64 = 1.14;
/// A bundle looks at no more of its neighbours than this, which bounds the work on a tangled map.
const MAX_NEIGHBOURS: usize = 40;

struct Bundle {
    ends: [usize; 2],
    /// Indexes of the links.
    links: Vec<usize>,
    half_width: f64,
    /// The length at which its boxes are roomy.
    wanted_length: f64,
    bend: f64,
    line: Vec<Point>,
}

struct Router<'a> {
    centres: &'a [Point],
    unit: f64,
    radius: f64,
    room: Bounds,
    bundles: Vec<Bundle>,
}

/// A path for each of `edges`, as yet without its boxes.
pub fn paths(
    centres: &[Point],
    edges: &[Edge],
    unit: f64,
    radius: f64,
    room: Bounds,
) -> Vec<LinkPath> {
    let mut by_ends: IndexMap<[usize; 2], Vec<usize>> = IndexMap::new();
    for (index, edge) in edges.iter().enumerate() {
        by_ends.entry(edge.pair()).or_default().push(index);
    }
    let bundle = |(ends, links): ([usize; 2], Vec<usize>)| {
        let boxes = links.iter().filter_map(|link| edges[*link].length).max();
        Bundle {
            ends,
            half_width: links.len() as f64 * LANE * unit / 2.0,
            wanted_length: 2.0 * radius + unit * (0.4 + 1.3 * boxes.unwrap_or(0) as f64),
            bend: 0.0,
            line: curve(ends.map(|end| centres[end]), 0.0, ROUGH_SEGMENTS),
            links,
        }
    };
    let mut router = Router {
        centres,
        unit,
        radius,
        room,
        bundles: by_ends.into_iter().map(bundle).collect(),
    };
    // The second pass answers the bends of the first.
    for _ in 0..2 {
        for index in 0..router.bundles.len() {
            router.choose_bend(index);
        }
    }

    let mut lanes = vec![Vec::new(); edges.len()];
    for bundle in &router.bundles {
        let middle = curve(bundle.ends.map(|end| centres[end]), bundle.bend, SEGMENTS);
        for (lane, link) in bundle.links.iter().enumerate() {
            let offset = (lane as f64 + 0.5) * LANE * unit - bundle.half_width;
            lanes[*link] = beside(&middle, offset, radius);
            if edges[*link].ends != bundle.ends {
                lanes[*link].reverse();
            }
        }
    }
    let path = |(points, edge): (Vec<Point>, &Edge)| LinkPath {
        points,
        width: unit,
        slots: Vec::new(),
        slot_length: 0.0,
        label: None,
        edge: *edge,
    };
    lanes.into_iter().zip(edges).map(path).collect()
}

/// A quadratic Bézier curve, as a polyline.
fn curve([from, to]: [Point; 2], bend: f64, segments: usize) -> Vec<Point> {
    let [x, y] = lerp(from, to, 0.5);
    let control = [x + bend * (to[1] - from[1]), y - bend * (to[0] - from[0])];
    let point = |index: usize| {
        let share = index as f64 / segments as f64;
        lerp(lerp(from, control, share), lerp(control, to, share), share)
    };
    (0..=segments).map(point).collect()
}

/// The line moved sideways. Its ends stay within the places.
fn beside(line: &[Point], offset: f64, radius: f64) -> Vec<Point> {
    let last = line.len() - 1;
    let point = |index: usize| {
        let angle = heading(line[index.saturating_sub(1)], line[(index + 1).min(last)]);
        let from_end = distance(line[index], line[0]).min(distance(line[index], line[last]));
        let most = 0.6 * radius + from_end;
        step(line[index], angle + FRAC_PI_2, offset.clamp(-most, most))
    };
    (0..=last).map(point).collect()
}

impl Router<'_> {
    fn choose_bend(&mut self, index: usize) {
        let ends = self.bundles[index].ends.map(|end| self.centres[end]);
        let mut best = (f64::MAX, 0.0);
        for bend in BENDS {
            let own_cost = 5.0 * bend.abs() * (1.0 + bend.abs());
            if own_cost >= best.0 {
                break;
            }
            let cost = own_cost + self.cost(index, &curve(ends, bend, ROUGH_SEGMENTS));
            if cost < best.0 {
                best = (cost, bend);
            }
        }
        self.bundles[index].bend = best.1;
        self.bundles[index].line = curve(ends, best.1, ROUGH_SEGMENTS);
    }

    /// How bad it would be for the bundle at `index` to take this line.
    fn cost(&self, index: usize, line: &[Point]) -> f64 {
        let bundle = &self.bundles[index];
        let unit = self.unit;
        let lack = |gap: f64, wanted: f64| ((wanted - gap) / unit).max(0.0);
        let length = polyline_length(line);
        let mut cost = 2.5 * lack(length, bundle.wanted_length);

        let reach = Bounds::around(line).grown(bundle.half_width + self.radius + unit);
        for (place, centre) in self.centres.iter().enumerate() {
            if !bundle.ends.contains(&place) && reach.distance(*centre) == 0.0 {
                let wanted = self.radius + bundle.half_width + 0.3 * unit;
                cost += 14.0 * lack(polyline_distance(line, *centre), wanted);
            }
        }
        let inside = self.room.grown(-bundle.half_width - 0.3 * unit);
        for point in line {
            cost += 10.0 * inside.distance(*point) / unit;
        }

        // Links must come together at a place, so only what lies beyond it counts.
        let ends = bundle.ends.map(|end| self.centres[end]);
        let is_free = |point: &Point| ends.iter().all(|end| distance(*end, *point) > self.radius);
        let points: Vec<Point> = line.iter().copied().filter(is_free).collect();
        let spacing = length / ROUGH_SEGMENTS as f64 / unit;
        let neighbours = self.bundles.iter().filter(|other| {
            other.ends != bundle.ends && other.line.iter().any(|at| reach.distance(*at) == 0.0)
        });
        for other in neighbours.take(MAX_NEIGHBOURS) {
            let wanted = bundle.half_width + other.half_width;
            for point in &points {
                cost += 2.0 * spacing * lack(polyline_distance(&other.line, *point), wanted);
            }
        }
        cost
    }
}
