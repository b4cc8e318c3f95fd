//! Lays a link's boxes along the stretches of its path that are clear of everything else.

use super::LinkPath;
use crate::game::part::board::Space;
use crate::game::part::plane::{
    Bounds, Point, along_polyline, distance, heading, polyline_distance, polyline_length,
};

/// These are in box widths. A pitch is the length of one box and of the gap to the next.
const MAX_PITCH: f64 = 1.9;
const MIN_PITCH: f64 = 0.72;
const GAP: f64 = 0.12;
const MAX_SAMPLES: f64 = 120.0;
/// Bounds the work on a tangled map, where boxes cannot keep clear anyway.
const MAX_NEIGHBOURS: usize = 30;

/// How near one point of the path comes to other things, in box widths.
struct Clearance {
    place: f64,
    plate: f64,
    link: f64,
}

/// A part of the path, by the distance along it, and the boxes that it has been given.
struct Stretch {
    start: f64,
    length: f64,
    boxes: usize,
}

/// The centre and angle of each box of the link at `index`, and the length that they all have.
pub fn place(
    index: usize,
    paths: &[LinkPath],
    places: &[Space],
    plates: &[Bounds],
) -> (Vec<(Point, f64)>, f64) {
    let path = &paths[index];
    let width = path.width;
    let count = path.edge.length.unwrap_or(1);
    let length = polyline_length(&path.points);
    let samples = (6.0 * length / width).clamp(8.0, MAX_SAMPLES) as usize;
    let clearances = clearances(path, samples, paths, places, plates);

    // On a crowded map, boxes come to overlap other links rather than grow too short for a token.
    let mut stretches = Vec::new();
    for (link, plate) in [(1.0, 0.55), (0.6, 0.5), (0.0, 0.4), (0.0, 0.0)] {
        let is_free = |at: &Clearance| at.place >= 0.15 && at.link >= link && at.plate >= plate;
        stretches = free_stretches(clearances.iter().map(is_free), length / samples as f64);
        share_out(count, &mut stretches);
        if pitch(&stretches).is_some_and(|pitch| pitch >= MIN_PITCH * width) {
            break;
        }
    }
    if stretches.is_empty() {
        stretches.push(Stretch {
            start: 0.0,
            length,
            boxes: count,
        });
    }

    let pitch = pitch(&stretches).unwrap_or(length).min(MAX_PITCH * width);
    let mut slots = Vec::new();
    for stretch in stretches.iter().filter(|stretch| stretch.boxes > 0) {
        let boxes = stretch.boxes as f64;
        let spacing = (stretch.length / boxes).min(1.2 * pitch);
        let first = stretch.start + (stretch.length - spacing * (boxes - 1.0)) / 2.0;
        for number in 0..stretch.boxes {
            let along = first + number as f64 * spacing;
            let at = |shift: f64| along_polyline(&path.points, along + shift * pitch).0;
            slots.push((at(0.0), heading(at(-0.4), at(0.4)).to_degrees()));
        }
    }
    (slots, (pitch - GAP * width).max(0.75 * pitch))
}

/// One for the middle of each of `samples` equal parts of the path.
fn clearances(
    path: &LinkPath,
    samples: usize,
    paths: &[LinkPath],
    places: &[Space],
    plates: &[Bounds],
) -> Vec<Clearance> {
    let reach = Bounds::around(&path.points).grown(path.width);
    let is_neighbour = |other: &&LinkPath| {
        other.edge.pair() != path.edge.pair() && reach.overlap(Bounds::around(&other.points)) > 0.0
    };
    let neighbours = paths.iter().filter(is_neighbour).take(MAX_NEIGHBOURS);
    let neighbours: Vec<&LinkPath> = neighbours.collect();
    let length = polyline_length(&path.points);
    let clearance = |sample: usize| {
        let along = length * (sample as f64 + 0.5) / samples as f64;
        let (point, _) = along_polyline(&path.points, along);
        let to_place = |(index, place): (usize, &Space)| {
            // A box meets its own places end on, and passes any other with its side.
            let is_own = path.edge.ends.contains(&index);
            let side = if is_own { 0.0 } else { 0.4 * path.width };
            distance(place.centre, point) - place.inner_diameter / 2.0 - side
        };
        let to_plate = |plate: &Bounds| plate.distance(point);
        let to_link = |other: &&LinkPath| polyline_distance(&other.points, point);
        Clearance {
            place: least(places.iter().enumerate().map(to_place)) / path.width,
            plate: least(plates.iter().map(to_plate)) / path.width,
            link: least(neighbours.iter().map(to_link)) / path.width,
        }
    };
    (0..samples).map(clearance).collect()
}

fn least(distances: impl Iterator<Item = f64>) -> f64 {
    distances.fold(f64::INFINITY, f64::min)
}

/// The runs of free samples, each of which is `step` long.
fn free_stretches(are_free: impl Iterator<Item = bool>, step: f64) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = Vec::new();
    let mut was_free = false;
    for (sample, is_free) in are_free.enumerate() {
        if is_free && !was_free {
            stretches.push(Stretch {
                start: sample as f64 * step,
                length: 0.0,
                boxes: 0,
            });
        }
        if let Some(last) = stretches.last_mut().filter(|_| is_free) {
            last.length += step;
        }
        was_free = is_free;
    }
    stretches
}

/// Gives each box to the stretch where it would have most room, as D'Hondt's method does seats.
fn share_out(boxes: usize, stretches: &mut [Stretch]) {
    let room = |stretch: &Stretch| stretch.length / (stretch.boxes + 1) as f64;
    for _ in 0..boxes {
        let roomiest = stretches.iter_mut();
        if let Some(stretch) = roomiest.max_by(|a, b| room(a).total_cmp(&room(b))) {
            stretch.boxes += 1;
        }
    }
}

/// The room for a box in the tightest stretch.
fn pitch(stretches: &[Stretch]) -> Option<f64> {
    let used = stretches.iter().filter(|stretch| stretch.boxes > 0);
    used.map(|stretch| stretch.length / stretch.boxes as f64)
        .reduce(f64::min)
}
