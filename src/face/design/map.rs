//! `piece.board` of a map: its links and labels, the coast around them, and room for scenery.

use std::f64::consts::TAU;

use minijinja::{Value, context};

use super::area::Area;
use super::forms::line;
use super::{Canvas, colour, links};
use crate::face::outline;
use crate::game::Component;
use crate::game::jinja::Scope;
use crate::game::part::plane::{
    Bounds, Point, distance, polygon_contains, polyline_distance, step,
};
use crate::game::part::{Board, Label, LinkPath, MapDetails, MapLink};
use crate::units::rounded;

/// The rays from the middle of the map on which the coast's points lie.
const RAYS: usize = 180;
/// A map with more links has no room for scenery, and finding that out would be slow.
const MAX_LINKS_WITH_SCENERY: usize = 160;

/// The fields of `piece.board` that only a map has. `zones` names the lists that lie on its links.
pub fn value(
    board: &Board,
    map: &MapDetails,
    component: &Component,
    zones: &[String],
    canvas: &Canvas,
) -> Value {
    let links = component.map_links().iter().zip(&board.link_paths);
    let links = links.enumerate().map(|(index, (link, path))| {
        let number = index + 1;
        let mut ids: Vec<String> = zones
            .iter()
            .map(|zone| format!("{zone}-{number}"))
            .collect();
        if ids.is_empty() {
            ids.push(format!("link-{number}"));
        }
        context! {
            number, ids,
            has_zone => !zones.is_empty(),
            words => component.link_words(link),
            ..link_value(link, path, canvas)
        }
    });
    let discs = discs(board, map);
    let coast = coast(&discs, map, board.title_area.is_some(), component);
    let (land_gaps, sea_gaps) = gaps(board, &discs, &coast, map, component);
    context! {
        unit => map.unit,
        links => links.collect::<Value>(),
        coast => line(coast) + "z",
        land_gaps,
        gaps => sea_gaps,
    }
}

pub fn label(label: &Label) -> Value {
    let [x, y] = label.anchor.map(rounded);
    context! { x, y, area => Value::from(Area::from(label.plate)), font_size => label.font_size }
}

fn link_value(link: &MapLink, path: &LinkPath, canvas: &Canvas) -> Value {
    let design = &canvas.styling.design;
    let word = link.colour().unwrap_or_default();
    let emblem = canvas.emblems.get(&word);
    let own = colour::named(&word, design).or(emblem.map(|emblem| emblem.colour));
    // Grey stands for any colour, so it has no sign.
    let is_neutral = own == colour::named("grey", design);
    let sign = emblem.filter(|_| !is_neutral).map(|emblem| &emblem.sign);
    let slot = |([x, y], angle): &(Point, f64)| {
        // Whatever is drawn in a box stays upright.
        let angle = (angle + 90.0).rem_euclid(180.0) - 90.0;
        let [x, y, angle] = [*x, *y, angle].map(rounded);
        context! { x, y, angle, place => format!("translate({x} {y}) rotate({angle})") }
    };
    context! {
        row => Scope::of(link.row.fields.clone()),
        from => link.ends[0] + 1,
        to => link.ends[1] + 1,
        length => path.edge.length.unwrap_or(0),
        colour => own.map(colour::hex).unwrap_or_default(),
        on => colour::hex(own.map_or(design.ink.0, |own| colour::on(own, design.ink.0))),
        is_named_colour => colour::named(&word, design).is_some(),
        colour_name => word,
        sign => sign.cloned().unwrap_or_default(),
        path => line(path.points.iter().copied()),
        slots => path.slots.iter().map(slot).collect::<Value>(),
        box => Value::from(Area::centred_at([0.0; 2], path.slot_length, path.width)),
        label => path.label.as_ref().map_or(Value::from(false), label),
    }
}

/// Circles that together cover all that is on the map.
fn discs(board: &Board, map: &MapDetails) -> Vec<(Point, f64)> {
    let mut discs = Vec::new();
    for space in &board.spaces {
        discs.push((space.centre, space.inner_diameter / 2.0));
    }
    for path in &board.link_paths {
        discs.extend(path.points.iter().map(|point| (*point, 0.6 * path.width)));
    }
    let link_labels = board
        .link_paths
        .iter()
        .filter_map(|path| path.label.as_ref());
    for Label { plate, .. } in map.labels.iter().chain(link_labels) {
        let size = plate.size();
        let radius = size.height / 2.0;
        let steps = (size.width / radius).ceil().clamp(1.0, 20.0) as usize;
        for index in 0..=steps {
            let along = (size.width - size.height).max(0.0) * (index as f64 / steps as f64 - 0.5);
            discs.push((step(plate.centre(), 0.0, along), 1.2 * radius));
        }
    }
    discs
}

/// An island that holds all the discs. It is star-shaped: each ray from its middle meets the coast
/// once.
fn coast(
    discs: &[(Point, f64)],
    map: &MapDetails,
    has_title: bool,
    component: &Component,
) -> Vec<Point> {
    let centres: Vec<Point> = discs.iter().map(|(centre, _)| *centre).collect();
    let middle = Bounds::around(&centres).centre();
    let angle = |ray: usize| TAU * ray as f64 / RAYS as f64;
    let least = 0.3 * map.room.size().width.min(map.room.size().height);
    let mut reaches = Vec::new();
    for ray in 0..RAYS {
        let (sin, cos) = angle(ray).sin_cos();
        let mut reach = least;
        for ([x, y], radius) in discs {
            let along = (x - middle[0]) * cos + (y - middle[1]) * sin;
            let aside = (y - middle[1]) * cos - (x - middle[0]) * sin;
            let depth = (radius + 0.75 * map.unit).powi(2) - aside * aside;
            if depth > 0.0 {
                reach = reach.max(along + depth.sqrt());
            }
        }
        reaches.push(reach);
    }
    // Smoothing only ever moves the coast outward, so it rounds off bays and uncovers nothing.
    let around = |values: &[f64], ray: usize| {
        (values[(ray + RAYS - 1) % RAYS] + 2.0 * values[ray] + values[(ray + 1) % RAYS]) / 4.0
    };
    for _ in 0..12 {
        reaches = (0..RAYS)
            .map(|ray| around(&reaches, ray).max(reaches[ray]))
            .collect();
    }
    let size = component.size;
    let shore = size.width.min(size.height) / 32.0;
    let top = if has_title {
        map.room.min[1] - 1.0
    } else {
        0.0
    };
    for (ray, reach) in reaches.iter_mut().enumerate() {
        let turn = angle(ray);
        let ripple =
            (7.0 * turn).sin() + 0.8 * (13.0 * turn + 1.0).sin() + 0.6 * (23.0 * turn).sin();
        *reach += 0.2 * map.unit * (1.6 + ripple);
        // The sea shows all the way round, and under the title.
        for _ in 0..60 {
            let [x, y] = step(middle, turn, *reach);
            if y > top && outline::contains(component.shape, size, shore, (x, y)) {
                break;
            }
            *reach *= 0.993;
        }
    }
    (0..RAYS)
        .map(|ray| step(middle, angle(ray), around(&reaches, ray)))
        .collect()
}

/// Circles for scenery, on land and at sea.
fn gaps(
    board: &Board,
    discs: &[(Point, f64)],
    coast: &[Point],
    map: &MapDetails,
    component: &Component,
) -> (Vec<Value>, Vec<Value>) {
    if board.link_paths.len() > MAX_LINKS_WITH_SCENERY {
        return Default::default();
    }
    let clearance = |point: Point| {
        let to_coast = polyline_distance(coast, point) - 0.3 * map.unit;
        if !polygon_contains(coast, point) {
            return to_coast;
        }
        let mut room = to_coast.min(1.15 * map.unit);
        for (centre, radius) in discs {
            let reach = radius + room + 0.2 * map.unit;
            if (centre[0] - point[0]).abs() < reach && (centre[1] - point[1]).abs() < reach {
                room = room.min(distance(*centre, point) - radius - 0.2 * map.unit);
            }
        }
        room
    };
    let mut on_land = Vec::new();
    let mut at_sea = Vec::new();
    for (point, radius) in links::clear_circles(board, component, clearance) {
        let [x, y] = point.map(rounded);
        let gap = context! { x, y, radius => rounded(radius) };
        if polygon_contains(coast, point) {
            on_land.push(gap);
        } else {
            at_sea.push(gap);
        }
    }
    (on_land, at_sea)
}
