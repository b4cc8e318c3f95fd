//! What lies between a board's spaces: ladders, slides, and the gaps that scenery may fill.

use std::f64::consts::{PI, TAU};

use minijinja::{Value, context};

use super::area::Area;
use super::forms::line;
use crate::face::outline;
use crate::game::Component;
use crate::game::part::Board;
use crate::game::part::plane::{Point, distance, lerp, polygon_contains, segment_distance};
use crate::units::rounded;

/// The largest gap's radius goes this many times into the board's shorter side.
const GAPS_ACROSS: f64 = 14.0;

/// A ladder or a slide between two spaces. It is given along the x axis from the origin, `length`
/// long and 1 wide, and the transform `place` puts it on the board. `wave` is a slide's centre
/// line, and `body` its tapering outline.
pub fn link(
    board: &Board,
    [from, to]: [usize; 2],
    are_blank: [bool; 2],
    stations: [Option<Area>; 2],
    pitch: f64,
) -> Value {
    let start = board.spaces[from].centre;
    let end = board.spaces[to].centre;
    let whole = distance(start, end);
    let width = (0.26 * pitch).min(9.0);
    // It stops at the edge of a space that has something to say.
    let [near, far] = [0, 1].map(|side| match stations[side] {
        Some(panel) => {
            let across = panel.w / (end[0] - start[0]).abs();
            let down = panel.h / (end[1] - start[1]).abs();
            whole * across.min(down) / 2.0 + 0.5 * width
        }
        // On a race, a plain space's number is in its middle.
        None if board.race.is_some() => 0.36 * pitch,
        None => (pitch * if are_blank[side] { 0.08 } else { 0.34 }).min(0.3 * whole),
    });
    // Between near neighbours, it runs on beneath them.
    let spare = if board.race.is_some() {
        (whole - near - far - 1.5 * width).min(0.0)
    } else {
        0.0
    };
    let near = near + spare / 2.0;
    let far = far + spare / 2.0;
    let [x, y] = lerp(start, end, near / whole);
    let length = (whole - near - far) / width;
    let angle = (end[1] - start[1]).atan2(end[0] - start[0]).to_degrees();
    let waves = (length / 7.0).round().max(1.0);
    let steps = (length * 5.0).clamp(24.0, 300.0) as usize;
    // A sine wave that dies away at both ends.
    let sway = |share: f64| {
        (length / waves / 8.0).min(0.9)
            * (TAU * waves * share).sin()
            * (PI * share).sin().abs().powf(0.6)
    };
    let shares = || (0..=steps).map(|step| step as f64 / steps as f64);
    // A point of the outline: off the centre line along its normal, by a width that tapers.
    let side = |share: f64, side: f64| {
        let slope = (sway(share + 1e-3) - sway(share - 1e-3)) / (2e-3 * length);
        let half = side * 0.42 * (1.0 - share.powi(3)).max(0.06) / slope.hypot(1.0);
        [share * length - half * slope, sway(share) + half]
    };
    let body = shares()
        .map(|share| side(share, 1.0))
        .chain(shares().rev().map(|share| side(share, -1.0)));
    let scale = rounded(width).max(0.01);
    let place = format!(
        "translate({} {}) rotate({}) scale({scale})",
        rounded(x),
        rounded(y),
        rounded(angle)
    );
    context! {
        from => from + 1,
        to => to + 1,
        is_up => to > from,
        length => rounded(length),
        place,
        wave => line(shares().map(|share| [share * length, sway(share)])),
        body => line(body) + "z",
    }
}

/// Circles that touch neither a space, the title, the edge nor one another.
pub fn gaps(board: &Board, component: &Component) -> Vec<(Point, f64)> {
    const MAX_SPACES: usize = 300;
    if board.spaces.len() > MAX_SPACES {
        return Vec::new();
    }
    let most = component.size.width.min(component.size.height) / GAPS_ACROSS;
    clear_circles(board, component, |point| {
        board
            .spaces
            .iter()
            .filter(|space| distance(space.centre, point) < most + 3.0 * space.inner_diameter)
            .map(|space| polygon_distance(&space.outline, point))
            .fold(f64::MAX, f64::min)
    })
}

/// The same, where `room` gives the distance from a point to whatever lies on the board.
/// Candidates are spread over the board, each as large as it can be, and taken greedily from the
/// largest down.
pub fn clear_circles(
    board: &Board,
    component: &Component,
    room: impl Fn(Point) -> f64,
) -> Vec<(Point, f64)> {
    const CANDIDATES: usize = 1500;
    const MAX_GAPS: usize = 90;
    let size = component.size;
    let short = component.size.width.min(component.size.height);
    let least = short / 80.0;
    let most = short / GAPS_ACROSS;
    let clearance = |point: Point| {
        let to_edge = point[0]
            .min(point[1])
            .min(size.width - point[0])
            .min(size.height - point[1])
            - short / 40.0;
        let is_on_title = board.title_area.is_some_and(|([x, y], head)| {
            point[1] < y + head.height + least
                && (point[0] - x - head.width / 2.0).abs() < 0.36 * head.width + most
        });
        let is_off = is_on_title
            || !outline::contains(component.shape, size, short / 20.0, (point[0], point[1]));
        if is_off {
            0.0
        } else {
            room(point).min(to_edge).min(most)
        }
    };
    // The R2 low-discrepancy sequence spreads points evenly, and in no visible pattern.
    let points = (1..=CANDIDATES).map(|n| {
        [
            (n as f64 * 0.754_877_7).fract() * size.width,
            (n as f64 * 0.569_840_3).fract() * size.height,
        ]
    });
    let mut tried: Vec<(Point, f64)> = points
        .map(|point| (point, clearance(point)))
        .filter(|(_, radius)| *radius >= least)
        .collect();
    tried.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut gaps: Vec<(Point, f64)> = Vec::new();
    for (point, radius) in tried {
        let is_clear = gaps
            .iter()
            .all(|(other, reach)| distance(*other, point) > 1.3 * (reach + radius) + least);
        if is_clear {
            gaps.push((point, radius));
        }
        if gaps.len() == MAX_GAPS {
            break;
        }
    }
    gaps
}

/// The distance to a polygon, or 0 within it.
fn polygon_distance(corners: &[Point], point: Point) -> f64 {
    if polygon_contains(corners, point) {
        return 0.0;
    }
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    sides
        .map(|(from, to)| segment_distance([*from, *to], point))
        .fold(f64::MAX, f64::min)
}
