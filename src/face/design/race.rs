//! `piece.board.race`: the stations of a track, its key, and arrows that keep clear of them.

use std::sync::atomic::{AtomicUsize, Ordering};

use minijinja::{Value, context};

use super::actions::space_sign;
use super::area::Area;
use super::forms::line;
use crate::game::Component;
use crate::game::part::plane::{self, Point, distance, lerp};
use crate::game::part::{Board, Key, Race};
use crate::units::rounded;

/// The most arrows that one board looks for, which bounds a template's work.
const MAX_ARROWS: usize = 200;

pub fn value(board: &Board, race: &Race, component: &Component) -> Value {
    let panels = panels(board, race);
    let station = |(index, panel): (usize, &Option<Area>)| {
        let (Some(panel), Some(station)) = (panel, race.stations[index]) else {
            return Value::from(false);
        };
        let inside = panel.shrunk(station.padding);
        let [words, picture] = inside
            .cut("bottom", station.text_height)
            .expect("it is a side");
        let sentences = component.sentences(index);
        let sentences: Vec<_> = sentences.iter().map(|one| one.words()).collect();
        context! {
            panel => Value::from(*panel),
            picture => Value::from(picture),
            words => Value::from(words),
            sign => space_sign(&sentences.join(". ")),
        }
    };
    let road = |outline: &Vec<Point>| context! { path => line(outline.iter().copied()) + "z" };
    let stations: Value = panels.iter().enumerate().map(station).collect();
    let router = Router {
        centres: board.spaces.iter().map(|space| space.centre).collect(),
        radii: board
            .spaces
            .iter()
            .map(|space| space.inner_diameter / 2.0)
            .collect(),
        panels,
        bounds: bounds(board),
        calls: AtomicUsize::new(0),
    };
    context! {
        stations,
        font_size => race.font_size,
        roads => race.roads.iter().map(road).collect::<Value>(),
        key => race.key.as_ref().map_or(Value::from(false), key),
        arrow => Value::from_function(move |from: i64, to: i64| {
            router.arrow(from, to).unwrap_or(Value::from(false))
        }),
    }
}

/// Each space's panel, if it is a station.
pub fn panels(board: &Board, race: &Race) -> Vec<Option<Area>> {
    let spaces = board.spaces.iter().zip(&race.stations);
    spaces
        .map(|(space, station)| {
            station.map(|one| Area::centred_at(space.centre, one.size.width, one.size.height))
        })
        .collect()
}

/// The box around all the spaces.
fn bounds(board: &Board) -> Area {
    let corners = board.spaces.iter().flat_map(|space| &space.outline);
    let ([x, y], size) = plane::bounds(&corners.copied().collect::<Vec<_>>());
    Area::new(x, y, size.width, size.height)
}

fn key(key: &Key) -> Value {
    let area = Area::new(
        key.corner[0],
        key.corner[1],
        key.size.width,
        key.size.height,
    );
    let count = key.columns.len();
    let places = area.shrunk(key.padding).grid(count, count, key.padding);
    let column = |(place, entries): (Area, &Vec<Vec<usize>>)| {
        let numbers = |spaces: &Vec<usize>| spaces.iter().map(|index| index + 1).collect::<Value>();
        let entries: Value = entries.iter().map(numbers).collect();
        context! { area => Value::from(place), entries }
    };
    context! {
        area => Value::from(area),
        font_size => key.font_size,
        columns => places.zip(&key.columns).map(column).collect::<Value>(),
    }
}

fn contains(area: Area, [x, y]: Point) -> bool {
    (area.x..=area.x + area.w).contains(&x) && (area.y..=area.y + area.h).contains(&y)
}

/// Finds curves from one space to another.
struct Router {
    centres: Vec<Point>,
    radii: Vec<f64>,
    panels: Vec<Option<Area>>,
    bounds: Area,
    calls: AtomicUsize,
}

impl Router {
    /// The gentlest curve between two spaces, by their numbers, that touches no other station and
    /// fewest other numbers. `None` if each touches a station.
    fn arrow(&self, from: i64, to: i64) -> Option<Value> {
        /// How far a curve's control point lies to the side, as a share of its length.
        const BENDS: [f64; 10] = [0.15, -0.15, 0.3, -0.3, 0.0, 0.45, -0.45, 0.65, -0.65, 0.9];
        let index = |number: i64| {
            let index = usize::try_from(number).ok()?.checked_sub(1)?;
            (index < self.centres.len()).then_some(index)
        };
        let ends = [index(from)?, index(to)?];
        if from == to || self.calls.fetch_add(1, Ordering::Relaxed) >= MAX_ARROWS {
            return None;
        }
        let curves = BENDS.iter().filter_map(|bend| self.curve(ends, *bend));
        let points = curves.min_by_key(|points| self.numbers_touched(points, ends))?;
        let [.., before, tip] = points[..] else {
            return None;
        };
        let angle = (tip[1] - before[1]).atan2(tip[0] - before[0]).to_degrees();
        let [x, y] = tip.map(rounded);
        let tip = format!("translate({x} {y}) rotate({})", rounded(angle));
        Some(context! { path => line(points), tip })
    }

    /// The points of a quadratic Bézier curve that lie between the two spaces, if it is clear.
    fn curve(&self, [from, to]: [usize; 2], bend: f64) -> Option<Vec<Point>> {
        const STEPS: usize = 80;
        const MIN_LENGTH: f64 = 6.0;
        let start = self.centres[from];
        let end = self.centres[to];
        let [x, y] = lerp(start, end, 0.5);
        let control = [
            x + bend * (end[1] - start[1]),
            y - bend * (end[0] - start[0]),
        ];
        let margin = 0.14 * self.radii[from];
        let is_within = |space: usize, point: Point| match self.panels[space] {
            Some(panel) if space == from => contains(panel.shrunk(margin), point),
            Some(panel) => contains(panel.shrunk(-margin), point),
            None => distance(self.centres[space], point) < 0.85 * self.radii[space],
        };
        let mut points = Vec::new();
        for step in 0..=STEPS {
            let share = step as f64 / STEPS as f64;
            let point = lerp(
                lerp(start, control, share),
                lerp(control, end, share),
                share,
            );
            if is_within(from, point) || is_within(to, point) {
                continue;
            }
            let is_in_the_way =
                |space: usize| self.panels[space].is_some() && is_within(space, point);
            if !contains(self.bounds, point) || (0..self.panels.len()).any(is_in_the_way) {
                return None;
            }
            points.push(point);
        }
        (distance(*points.first()?, *points.last()?) >= MIN_LENGTH).then_some(points)
    }

    fn numbers_touched(&self, points: &[Point], ends: [usize; 2]) -> usize {
        let is_touched = |space: &usize| {
            let is_near =
                |point: &Point| distance(self.centres[*space], *point) < 0.6 * self.radii[*space];
            !ends.contains(space) && points.iter().any(is_near)
        };
        (0..self.centres.len()).filter(is_touched).count()
    }
}
