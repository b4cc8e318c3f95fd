//! Finds where the places of a map lie, when its rows do not say.
//!
//! The distances on paper are made to follow those along the links, by minimising stress with
//! stochastic gradient descent (Zheng, Pawar and Goodman, 2018). The best of several starts is
//! then improved by local search, on an energy that also counts crossings and crowding, after
//! Davidson and Harel (1996). The random numbers are fixed, so a map always comes out the same.

use std::f64::consts::PI;

use xxhash_rust::xxh3::xxh3_64;

use super::Edge;
use crate::game::part::plane::{Bounds, Point, segment_distance, segments_cross};
use crate::units::Size;

/// The shape of the room on a sheet that lies on its side.
const FRAME: Size = Size::new(1.65, 1.0);
const DESCENT_STEPS: usize = 30;
/// About how many pairs of places, or of places and links, each phase may look at.
const WORK: usize = 4_000_000;

/// A position for each place, in the units of those that are `given`.
pub fn positions(given: &[Option<Point>], edges: &[Edge]) -> Vec<Point> {
    let fixed: Vec<Point> = given.iter().flatten().copied().collect();
    let count = given.len();
    if fixed.len() == count {
        return fixed;
    }
    if count == 1 || edges.is_empty() && fixed.len() < 2 {
        return in_rows(count);
    }
    // One place alone says nothing about where the others lie.
    let pins: Vec<Option<Point>> = given
        .iter()
        .map(|point| point.filter(|_| fixed.len() > 1))
        .collect();
    let graph = Graph::new(count, edges);
    let targets = graph.target_distances(&pins);
    let mut random = Random(0);
    let starts = (WORK / (DESCENT_STEPS * count * count)).clamp(2, 24);
    let mut drawings = Vec::new();
    for _ in 0..starts {
        let mut points = descend(&targets, &pins, &mut random);
        if fixed.len() < 2 {
            points = fill_frame(&points);
        }
        let drawing = Drawing::new(&graph, points);
        drawings.push((drawing.energy(), drawing));
    }
    drawings.sort_by(|a, b| a.0.total_cmp(&b.0));

    let round_work = count * (6 * graph.edges.len() + 5 * count);
    let finalists = (WORK / (120 * round_work)).clamp(1, 4);
    drawings.truncate(finalists);
    for (energy, drawing) in &mut drawings {
        drawing.improve(&pins, (WORK / round_work).clamp(6, 160), &mut random);
        *energy = drawing.energy();
    }
    drawings.sort_by(|a, b| a.0.total_cmp(&b.0));
    drawings.swap_remove(0).1.points
}

/// For places without links. Every second row lies half a step to the right.
fn in_rows(count: usize) -> Vec<Point> {
    let across = ((count as f64 * FRAME.width).sqrt().round() as usize).max(1);
    let point = |index: usize| {
        let row = (index / across) as f64;
        [(index % across) as f64 + row % 2.0 / 2.0, row]
    };
    (0..count).map(point).collect()
}

/// A fixed stream of random numbers.
struct Random(u64);

impl Random {
    /// From 0 to 1.
    fn share(&mut self) -> f64 {
        self.0 += 1;
        (xxh3_64(&self.0.to_le_bytes()) >> 11) as f64 / (1u64 << 53) as f64
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, (self.share() * (last + 1) as f64) as usize);
        }
    }
}

fn distance(from: Point, to: Point) -> f64 {
    // Unlike `hypot`, a square root is the same on every system.
    ((to[0] - from[0]).powi(2) + (to[1] - from[1]).powi(2)).sqrt()
}

struct Graph {
    /// Each pair of linked places once, with its longest span.
    edges: Vec<([usize; 2], f64)>,
    /// For each place, the indexes of its edges.
    incident: Vec<Vec<usize>>,
    mean_span: f64,
}

impl Graph {
    fn new(count: usize, links: &[Edge]) -> Graph {
        let mut edges: Vec<([usize; 2], f64)> = Vec::new();
        let mut incident = vec![Vec::new(); count];
        for link in links {
            if let Some((_, span)) = edges.iter_mut().find(|(ends, _)| *ends == link.pair()) {
                *span = span.max(link.span());
                continue;
            }
            for end in link.ends {
                incident[end].push(edges.len());
            }
            edges.push((link.pair(), link.span()));
        }
        let total: f64 = edges.iter().map(|(_, span)| span).sum();
        Graph {
            mean_span: total.max(1.0) / edges.len().max(1) as f64,
            edges,
            incident,
        }
    }

    /// The shortest paths, by Floyd and Warshall's algorithm, in the units of the `pins`.
    fn target_distances(&self, pins: &[Option<Point>]) -> Vec<Vec<f64>> {
        let count = pins.len();
        let mut paths = vec![vec![f64::INFINITY; count]; count];
        for ([a, b], span) in &self.edges {
            paths[*a][*b] = *span;
            paths[*b][*a] = *span;
        }
        for via in 0..count {
            let onward = paths[via].clone();
            for row in &mut paths {
                let first = row[via];
                for (path, second) in row.iter_mut().zip(&onward) {
                    *path = path.min(first + second);
                }
            }
        }
        // The cap curls a long chain up, and keeps islands near.
        let reach = (count as f64).sqrt() * self.mean_span;
        let mut on_paper = 0.0;
        let mut by_links = 0.0;
        for (a, row) in paths.iter_mut().enumerate() {
            for (b, path) in row.iter_mut().enumerate() {
                *path = path.min(reach * if path.is_finite() { 1.6 } else { 0.9 });
                if let Some((from, to)) = pins[a].zip(pins[b]).filter(|_| a != b) {
                    on_paper += distance(from, to);
                    by_links += *path;
                }
            }
        }
        if on_paper > 0.0 {
            for path in paths.iter_mut().flatten() {
                *path *= on_paper / by_links;
            }
        }
        paths
    }
}

/// Moves one pair of places at a time toward its target distance, by ever smaller steps.
fn descend(targets: &[Vec<f64>], pins: &[Option<Point>], random: &mut Random) -> Vec<Point> {
    let count = pins.len();
    let mut pairs: Vec<(usize, usize)> = (0..count)
        .flat_map(|a| (0..a).map(move |b| (a, b)))
        .collect();
    let all_targets = || pairs.iter().map(|(a, b)| targets[*a][*b]);
    let longest = all_targets().fold(0.0, f64::max);
    let shortest = all_targets().fold(f64::MAX, f64::min);
    let origin = pins.iter().flatten().next().copied().unwrap_or_default();
    let mut points: Vec<Point> = pins
        .iter()
        .map(|pin| pin.unwrap_or_else(|| origin.map(|at| at + (random.share() - 0.5) * longest)))
        .collect();
    let mut rate = longest * longest;
    let decay = (0.05 * shortest * shortest / rate).powf(1.0 / (DESCENT_STEPS - 1) as f64);
    for _ in 0..DESCENT_STEPS {
        random.shuffle(&mut pairs);
        for &(a, b) in &pairs {
            let target = targets[a][b];
            let apart = distance(points[a], points[b]).max(1e-9 * target);
            let share = (rate / (target * target)).min(1.0) * (apart - target) / apart / 2.0;
            let shift = [0, 1].map(|axis| (points[b][axis] - points[a][axis]) * share);
            if pins[a].is_none() {
                points[a] = [points[a][0] + shift[0], points[a][1] + shift[1]];
            }
            if pins[b].is_none() {
                points[b] = [points[b][0] - shift[0], points[b][1] - shift[1]];
            }
        }
        rate *= decay;
    }
    points
}

/// Turns the points so that they fit `FRAME` best, and stretches them to fill it.
fn fill_frame(points: &[Point]) -> Vec<Point> {
    const TURNS: u32 = 24;
    let mut best = (f64::MAX, Vec::new());
    for turn in 0..TURNS {
        let (sin, cos) = (PI * f64::from(turn) / f64::from(TURNS)).sin_cos();
        let turned = |[x, y]: &Point| [x * cos - y * sin, x * sin + y * cos];
        let turned: Vec<Point> = points.iter().map(turned).collect();
        let size = Bounds::around(&turned).size();
        let excess = (size.width / FRAME.width).max(size.height / FRAME.height);
        if excess < best.0 {
            best = (excess, turned);
        }
    }
    let bounds = Bounds::around(&best.1);
    let size = bounds.size();
    let scale = [
        FRAME.width / size.width.max(1e-9),
        FRAME.height / size.height.max(1e-9),
    ];
    let stretched =
        |point: &Point| [0, 1].map(|axis| (point[axis] - bounds.min[axis]) * scale[axis]);
    best.1.iter().map(stretched).collect()
}

struct Drawing<'a> {
    graph: &'a Graph,
    points: Vec<Point>,
    /// The length on paper of one unit of a span.
    scale: f64,
}

impl<'a> Drawing<'a> {
    fn new(graph: &'a Graph, points: Vec<Point>) -> Drawing<'a> {
        let ratio = |([a, b], span): &([usize; 2], f64)| distance(points[*a], points[*b]) / span;
        let mean = graph.edges.iter().map(ratio).sum::<f64>() / graph.edges.len().max(1) as f64;
        // Links that would rather be longer spread the places into the corners.
        let size = Bounds::around(&points).size();
        let even = (size.width * size.height / points.len() as f64).sqrt() / graph.mean_span;
        Drawing {
            scale: (1.05 * mean).max(even).max(f64::MIN_POSITIVE),
            graph,
            points,
        }
    }

    fn energy(&self) -> f64 {
        (0..self.points.len())
            .map(|place| self.energy_at(place))
            .sum()
    }

    /// The terms of the energy that change when this place moves.
    fn energy_at(&self, place: usize) -> f64 {
        const CROSSING: f64 = 2.5;
        let Drawing { graph, points, .. } = self;
        let usual = self.scale * graph.mean_span;
        let crowding = |gap: f64, wanted: f64| (1.0 - gap / (wanted * usual)).max(0.0).powi(2);
        let line = |[a, b]: [usize; 2]| [points[a], points[b]];
        let here = points[place];
        let mut energy = 0.0;
        for (other, point) in points.iter().enumerate() {
            if other != place {
                energy += 5.0 * crowding(distance(here, *point), 0.9);
            }
        }
        for (ends, _) in &graph.edges {
            if !ends.contains(&place) {
                energy += 4.0 * crowding(segment_distance(line(*ends), here), 0.6);
            }
        }
        for index in &graph.incident[place] {
            let (ends, span) = graph.edges[*index];
            let own = line(ends);
            let ratio = distance(own[0], own[1]) / (span * self.scale);
            // A link that is too short has no room for its boxes.
            energy += (ratio - 1.0).powi(2) * if ratio < 1.0 { 9.0 } else { 1.2 };
            for (other, point) in points.iter().enumerate() {
                if !ends.contains(&other) {
                    energy += 4.0 * crowding(segment_distance(own, *point), 0.6);
                }
            }
            for (other, _) in &graph.edges {
                if segments_cross(own, line(*other)) {
                    energy += CROSSING;
                }
            }
        }
        energy
    }

    /// Tries ever shorter random moves of each free place, and keeps those that lower the energy.
    fn improve(&mut self, pins: &[Option<Point>], rounds: usize, random: &mut Random) {
        let bounds = Bounds::around(&self.points);
        for round in 0..rounds {
            let left = 1.0 - round as f64 / rounds as f64;
            let reach = self.scale * self.graph.mean_span * (0.05 + 2.0 * left.powi(3));
            for (place, pin) in pins.iter().enumerate() {
                if pin.is_some() {
                    continue;
                }
                let from = self.points[place];
                let before = self.energy_at(place);
                let to = from.map(|at| at + (2.0 * random.share() - 1.0) * reach);
                self.points[place] = bounds.nearest(to);
                if self.energy_at(place) >= before {
                    self.points[place] = from;
                }
            }
        }
    }
}
