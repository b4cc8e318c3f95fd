//! `piece.tile`: the landscape of a tile with edges, on a square of 100 by 100.
//!
//! Tiles match at any turn, because an area takes the whole of its edge, from corner to corner,
//! and a road or river leaves at a right angle from the middle of its edge.

use minijinja::{Value, context};
use xxhash_rust::xxh3::xxh3_64;

use super::card::Card;
use super::forms::line;
use super::{Canvas, colour};
use crate::game::design::{Role, Terrain, TileColumns, TileEdge};
use crate::game::part::plane::{
    Point, distance, heading, lerp, polygon_contains, polyline_distance, segments_cross,
};
use crate::game::{Choice, Row};
use crate::units::rounded;

const CENTRE: Point = [50.0, 50.0];
/// How far areas and ways run on past the cut.
const OVERRUN: f64 = 30.0;
/// How far an area on one edge reaches into the tile.
const CAP_DEPTH: f64 = 25.0;
const SEGMENTS: usize = 24;
/// The room that scenery leaves for the picture in the middle.
const MIDDLE_RADIUS: f64 = 21.0;

/// A stretch of one terrain or colour.
struct Region {
    edge: TileEdge,
    sides: Vec<usize>,
    outline: Vec<Point>,
    /// The parts of the outline that cross the tile.
    borders: Vec<Vec<Point>>,
}

/// A road or river.
struct Way {
    terrain: Terrain,
    points: Vec<Point>,
    /// Whether it stops in the middle of the tile.
    ends_in_middle: bool,
}

pub fn value(columns: &TileColumns, row: &Row, canvas: &Canvas) -> Value {
    let edges = columns.edges(&row.fields);
    let card = Card::of(&row.fields_to_show(&canvas.styling), canvas);
    let words = words(&card, columns, row, canvas);
    let has_middle = !card.pictures.is_empty() || !words.is_empty();
    let regions = regions(&edges, columns.is_joined(&row.fields), columns.is_landscape);
    let rivers = ways(&edges, Terrain::River, Terrain::Lake, false);
    let roads = ways(&edges, Terrain::Road, Terrain::Town, has_middle);
    let bridges = bridges(&roads, &rivers, &regions);

    let all_ways: Vec<&Way> = rivers.iter().chain(&roads).collect();
    let seed = xxh3_64(row.key.as_bytes());
    let things = if columns.is_landscape {
        scenery(&regions, &all_ways, has_middle, seed)
    } else {
        Vec::new()
    };
    let paths = |ways: &[Way]| -> String {
        let lines = ways.iter().map(|way| line(way.points.iter().copied()));
        lines.collect()
    };
    let ends = |ways: &[Way]| ways.iter().filter(|way| way.ends_in_middle).count();
    context! {
        is_landscape => columns.is_landscape,
        areas => regions.iter().map(|region| area(region, canvas)).collect::<Value>(),
        rivers => paths(&rivers),
        roads => paths(&roads),
        river_ends => ends(&rivers),
        road_ends => ends(&roads),
        has_through_road => edges.iter().filter(|edge| edge.is(Terrain::Road)).count() > 1,
        bridges,
        things,
        words,
    }
}

/// What the row's other columns say. A name only tells tiles apart in a list, so it is left off.
fn words(card: &Card, columns: &TileColumns, row: &Row, canvas: &Canvas) -> String {
    let own_title = canvas.styling.column(Role::Title);
    let is_name =
        own_title.is_some_and(|title| row.fields.get(title).is_some_and(|own| !own.is_blank()));
    // A card with no title takes some other cell for one, or else its component's name.
    let is_shown = if is_name {
        columns.shows_title
    } else {
        card.title != canvas.component
    };
    let title = if is_shown { card.title.as_str() } else { "" };
    format!("{title}\n{}", card.notes()).trim().into()
}

fn area(region: &Region, canvas: &Canvas) -> Value {
    let design = &canvas.styling.design;
    let (terrain, word) = match &region.edge {
        TileEdge::Terrain(terrain) => (terrain.name(), ""),
        TileEdge::Colour(word) => ("", word.as_str()),
    };
    let own = colour::named(word, design).unwrap_or(design.paper.0);
    let sign = canvas.emblems.get(word).map(|emblem| emblem.sign.clone());
    let marks = region.sides.iter().map(|side| turned([50.0, 13.0], *side));
    context! {
        terrain,
        colour => colour::hex(own),
        on => colour::hex(colour::on(own, design.ink.0)),
        sign => sign.unwrap_or_default(),
        marks => marks.collect::<Vec<_>>(),
        path => line(region.outline.iter().copied()) + "z",
        border => (region.borders.iter())
            .map(|border| line(border.iter().copied()))
            .collect::<String>(),
    }
}

/// Turns a point clockwise about the centre, by quarters.
fn turned(mut point: Point, quarters: usize) -> Point {
    for _ in 0..quarters % 4 {
        point = [100.0 - point[1], point[0]];
    }
    point
}

/// A cubic Bézier curve, turned by quarters.
fn curve(controls: [Point; 4], quarters: usize) -> Vec<Point> {
    let [a, b, c, d] = controls.map(|point| turned(point, quarters));
    let point = |index: usize| {
        let share = index as f64 / SEGMENTS as f64;
        let middle = lerp(b, c, share);
        let first = lerp(lerp(a, b, share), middle, share);
        let second = lerp(middle, lerp(c, d, share), share);
        lerp(first, second, share)
    };
    (0..=SEGMENTS).map(point).collect()
}

/// The areas, in the order in which they are painted. Fields are the ground beneath them.
fn regions(edges: &[TileEdge; 4], is_joined: bool, is_landscape: bool) -> Vec<Region> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (side, edge) in edges.iter().enumerate() {
        if [Terrain::Field, Terrain::Road, Terrain::River]
            .iter()
            .any(|own| edge.is(*own))
        {
            continue;
        }
        let is_alike = |group: &&mut Vec<usize>| is_joined && edges[group[0]] == *edge;
        match groups.iter_mut().find(is_alike) {
            Some(group) => group.push(side),
            None => groups.push(vec![side]),
        }
    }
    groups.sort_by_key(|group| edges[group[0]].is(Terrain::Town));
    let region = |sides: Vec<usize>| {
        let mut outline = Vec::new();
        let mut borders = Vec::new();
        for (index, side) in sides.iter().enumerate() {
            let corners = [
                [0.0, 0.0],
                [-OVERRUN, -OVERRUN],
                [100.0 + OVERRUN, -OVERRUN],
                [100.0, 0.0],
            ];
            outline.extend(corners.map(|corner| turned(corner, *side)));
            let next = sides[(index + 1) % sides.len()];
            let border = border(*side, (next + 3 - side) % 4, is_landscape);
            outline.extend(&border);
            if !border.is_empty() {
                borders.push(border);
            }
        }
        Region {
            edge: edges[sides[0]].clone(),
            sides,
            outline,
            borders,
        }
    };
    groups.into_iter().map(region).collect()
}

/// The way across the tile, from the end of `side` to the start of the area's next side, past
/// `skipped` others. It leaves each corner on the diagonal, so that two areas never overlap.
fn border(side: usize, skipped: usize, is_landscape: bool) -> Vec<Point> {
    const DEPTH: f64 = CAP_DEPTH / 0.75;
    let from = [100.0, 0.0];
    let to = turned(from, skipped);
    match skipped {
        0 => Vec::new(),
        _ if !is_landscape => [from, CENTRE, to].map(|point| turned(point, side)).into(),
        1 => curve(
            [
                from,
                [100.0 - DEPTH, DEPTH],
                [100.0 - DEPTH, 100.0 - DEPTH],
                to,
            ],
            side,
        ),
        // This one cuts off the side and the one before it, and bows toward their corner.
        2 => curve([from, [56.0, 30.0], [30.0, 56.0], to], side),
        _ => curve([from, [100.0 - DEPTH, DEPTH], [DEPTH, DEPTH], to], side),
    }
}

/// The roads, or the rivers. One that has no other end runs into `goal`, if the tile has that and
/// nothing in its middle.
fn ways(edges: &[TileEdge; 4], terrain: Terrain, goal: Terrain, has_middle: bool) -> Vec<Way> {
    let sides_of = |terrain: Terrain| (0..4).filter(move |side| edges[*side].is(terrain));
    let mut sides: Vec<usize> = sides_of(terrain).collect();
    let mut stops_short = false;
    if let ([only], false) = (&sides[..], has_middle) {
        let opposite = sides_of(goal).find(|side| *side == (only + 2) % 4);
        if let Some(side) = opposite.or(sides_of(goal).next()) {
            sides.push(side);
            stops_short = true;
        }
    }
    let beyond = |side: usize| turned([50.0, -OVERRUN], side);
    let start = [50.0, 0.0];
    if let [from, to] = sides[..] {
        let sway = if terrain == Terrain::River { 9.0 } else { 4.0 };
        let mut points = vec![beyond(from)];
        match (to + 4 - from) % 4 {
            1 => points.extend(curve(
                [start, [50.0, 32.0], [68.0, 50.0], [100.0, 50.0]],
                from,
            )),
            3 => points.extend(curve(
                [start, [50.0, 32.0], [32.0, 50.0], [0.0, 50.0]],
                from,
            )),
            _ => {
                let bulge = [50.0 + sway, 50.0];
                points.extend(curve([start, [50.0, 24.0], [bulge[0], 28.0], bulge], from));
                let rest = [bulge, [bulge[0], 72.0], [50.0, 76.0], [50.0, 100.0]];
                points.extend(&curve(rest, from)[1..]);
            }
        }
        if stops_short {
            let edge = turned(start, to);
            points.retain(|point| distance(*point, edge) > CAP_DEPTH - 5.0);
        } else {
            points.push(beyond(to));
        }
        return vec![Way {
            terrain,
            points,
            ends_in_middle: false,
        }];
    }
    let spoke = |side: &usize| Way {
        terrain,
        points: vec![beyond(*side), CENTRE],
        ends_in_middle: true,
    };
    sides.iter().map(spoke).collect()
}

/// A transform to each place where a road crosses water, with the road along its x axis.
fn bridges(roads: &[Way], rivers: &[Way], regions: &[Region]) -> Vec<String> {
    let mut bridges = Vec::new();
    for road in roads.iter().filter(|road| !road.ends_in_middle) {
        let is_over_water = |pair: &&[Point]| {
            let mut reaches = rivers.iter().flat_map(|river| river.points.windows(2));
            reaches.any(|reach| segments_cross([pair[0], pair[1]], [reach[0], reach[1]]))
        };
        let middle = &road.points[road.points.len() / 2..][..2];
        let is_over_lake = regions.iter().any(|region| {
            region.edge.is(Terrain::Lake) && polygon_contains(&region.outline, middle[0])
        });
        let (crossing, stretch) = if is_over_lake {
            (Some(middle), 2.3)
        } else {
            (road.points.windows(2).find(is_over_water), 1.0)
        };
        if let Some(pair) = crossing {
            let [x, y] = lerp(pair[0], pair[1], 0.5).map(rounded);
            let angle = rounded(heading(pair[0], pair[1]).to_degrees());
            bridges.push(format!(
                "translate({x} {y}) rotate({angle}) scale({stretch} 1)"
            ));
        }
    }
    bridges
}

/// Trees, houses and the like, from the top down so that the nearer ones are painted later. Each
/// lies wholly within its terrain and on the tile.
fn scenery(regions: &[Region], ways: &[&Way], has_middle: bool, seed: u64) -> Vec<Value> {
    const CANDIDATES: u64 = 700;
    let is_middle_taken = has_middle || ways.iter().any(|way| way.ends_in_middle);
    let mut things: Vec<(Point, f64, Terrain)> = Vec::new();
    for number in seed % 1000..seed % 1000 + CANDIDATES {
        // The R2 low-discrepancy sequence spreads points evenly, and in no visible pattern.
        let point = [0.754_877_7, 0.569_840_3].map(|step| (number as f64 * step).fract() * 100.0);
        let mut from_top = regions.iter().rev();
        let region = from_top.find(|region| polygon_contains(&region.outline, point));
        let terrain = match region.map(|region| &region.edge) {
            Some(TileEdge::Terrain(terrain)) => *terrain,
            Some(TileEdge::Colour(_)) => continue,
            None => Terrain::Field,
        };
        // Its size, and its distance from the next of its kind.
        let (radius, spacing) = match terrain {
            Terrain::Forest => (7.0, 10.0),
            Terrain::Town => (7.5, 14.5),
            Terrain::Mountain => (9.0, 15.0),
            Terrain::Field => (4.5, 23.0),
            _ => (6.0, 21.0),
        };
        let [x, y] = point;
        let mut room = x.min(y).min(100.0 - x).min(100.0 - y) - 1.0;
        // Crowns and peaks may hang over their border.
        let overhang = match terrain {
            Terrain::Forest | Terrain::Mountain => 3.5,
            Terrain::Field => -4.0,
            _ => -2.0,
        };
        for border in regions.iter().flat_map(|region| &region.borders) {
            room = room.min(polyline_distance(border, point) + overhang);
        }
        for way in ways {
            let half_width = if way.terrain == Terrain::River {
                10.0
            } else {
                7.0
            };
            room = room.min(polyline_distance(&way.points, point) - half_width);
        }
        if is_middle_taken {
            let taken = if has_middle { MIDDLE_RADIUS } else { 15.0 };
            room = room.min(distance(CENTRE, point) - taken);
        }
        let is_apart = |(other, reach, kind): &(Point, f64, Terrain)| {
            distance(*other, point)
                > if *kind == terrain {
                    spacing
                } else {
                    reach + radius
                }
        };
        if room >= radius && things.iter().all(is_apart) {
            things.push((point, radius, terrain));
        }
    }
    things.sort_by(|a, b| a.0[1].total_cmp(&b.0[1]));
    let thing = |(point, radius, terrain): (Point, f64, Terrain)| {
        let [x, y] = point.map(rounded);
        let kind = xxh3_64(&point[0].to_le_bytes()) % 12;
        context! { x, y, radius, kind, terrain => terrain.name() }
    };
    things.into_iter().map(thing).collect()
}
