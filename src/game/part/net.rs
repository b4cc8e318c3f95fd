//! The net of a die: a regular solid unfolded, with a glue tab on one side of each seam.
//!
//! The Platonic solid is built from its vertex coordinates, and unfolded along a fixed spanning
//! tree of its faces, `hinges`. The sides that are no hinge make the rim, and every other one gets
//! a tab.

use std::f64::consts::{PI, TAU};

use super::plane::{Point, bounds, distance, heading, lerp, step};
use crate::units::Size;

/// The numbers of faces that a regular solid can have.
pub const SOLIDS: [usize; 5] = [4, 6, 8, 12, 20];
/// In millimetres.
const MAX_TAB_DEPTH: f64 = 10.0;

/// A die, flat on the paper.
#[derive(Debug)]
pub struct Net {
    pub size: Size,
    pub edge: f64,
    /// The first lies opposite the last, the second opposite the last but one, and so on, as on a
    /// bought die.
    pub faces: Vec<Polygon>,
    pub tabs: Vec<Tab>,
    /// The outline of all faces and tabs.
    pub cut: Vec<Point>,
    pub folds: Vec<[Point; 2]>,
}

/// One face of a net.
#[derive(Debug)]
pub struct Polygon {
    /// Clockwise on the page.
    pub corners: Vec<Point>,
    pub centre: Point,
    /// Degrees clockwise that stand the face's picture on one of its sides.
    pub turn: f64,
}

/// A glue tab: a trapezium on one side of a face.
#[derive(Debug)]
pub struct Tab {
    /// From one end of its fold, round to the other.
    pub corners: [Point; 4],
}

type Vector = [f64; 3];

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [
        a[1] * b[2] - a[2] * b[1],
        a[2] * b[0] - a[0] * b[2],
        a[0] * b[1] - a[1] * b[0],
    ]
}

/// The vertices of the Platonic solid that has `count` of them.
fn vertices(count: usize) -> Vec<Vector> {
    let golden = (1.0 + 5f64.sqrt()) / 2.0;
    let signs = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
    let cycled = |[x, y, z]: Vector| [[x, y, z], [y, z, x], [z, x, y]];
    let cube = signs
        .iter()
        .flat_map(|[x, y]| [[*x, *y, 1.0], [*x, *y, -1.0]]);
    let rectangles = |short: f64, long: f64| {
        signs
            .into_iter()
            .flat_map(move |[a, b]| cycled([0.0, a * short, b * long]))
    };
    match count {
        4 => signs.map(|[x, y]| [x, y, x * y]).into(),
        6 => [1.0, -1.0]
            .into_iter()
            .flat_map(|z| cycled([0.0, 0.0, z]))
            .collect(),
        8 => cube.collect(),
        12 => rectangles(1.0, golden).collect(),
        _ => cube.chain(rectangles(golden, 1.0 / golden)).collect(),
    }
}

/// Each face as the numbers of its corners, clockwise from outside. A face's normal is a corner of
/// the dual solid.
fn solid(faces: usize) -> Vec<Vec<usize>> {
    let corners = vertices(match faces {
        4 => 4,
        6 => 8,
        8 => 6,
        12 => 20,
        _ => 12,
    });
    let opposite = |normal: Vector| normal.map(|part| -part);
    let mut normals: Vec<Vector> = vertices(faces).into_iter().map(opposite).collect();
    // Orders the faces so that the first lies opposite the last. A tetrahedron has no opposites.
    if faces > 4 {
        normals.retain(|normal| dot(*normal, [1.0, 0.1, 0.01]) > 0.0);
        normals.extend(normals.clone().into_iter().rev().map(opposite));
    }
    let face = |normal: Vector| {
        let height = corners
            .iter()
            .map(|corner| dot(*corner, normal))
            .fold(f64::MIN, f64::max);
        let mut own: Vec<usize> = (0..corners.len())
            .filter(|index| dot(corners[*index], normal) > height - 1e-6)
            .collect();
        let across = cross(corners[own[0]], normal);
        let along = cross(normal, across);
        let angle = |index: &usize| dot(corners[*index], across).atan2(dot(corners[*index], along));
        own.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        own
    };
    normals.into_iter().map(face).collect()
}

/// For each face after the first: the earlier face that it hangs on, and by which side, counted
/// clockwise from the side that that face hangs by.
fn hinges(faces: usize) -> Vec<(usize, usize)> {
    match faces {
        4 => vec![(0, 0), (0, 1), (0, 2)],
        // A cross.
        6 => vec![(0, 0), (0, 1), (0, 3), (0, 2), (4, 2)],
        // A strip of six, with one above and one below.
        8 => vec![(0, 0), (1, 1), (2, 2), (3, 1), (4, 2), (2, 1), (3, 2)],
        // Two flowers.
        12 => vec![
            (0, 0),
            (0, 1),
            (0, 2),
            (0, 3),
            (0, 4),
            (1, 2),
            (6, 3),
            (7, 1),
            (7, 2),
            (7, 3),
            (7, 4),
        ],
        // A strip of ten, with five above and five below.
        _ => {
            let strip = (0..9).map(|face| (face, [2, 1][face % 2]));
            strip
                .chain((0..10).map(|face| (face, [1, 2][face % 2])))
                .collect()
        }
    }
}

/// A face that lies flat: its number in the solid, and its corners, each with its number there.
struct FlatFace {
    face: usize,
    corners: Vec<(usize, Point)>,
}

impl FlatFace {
    /// Lays a face to the right of the line from one of its corners to the next.
    fn new(face: usize, numbers: &[usize], (first, from): (usize, Point), to: Point) -> FlatFace {
        let start = numbers
            .iter()
            .position(|number| *number == first)
            .expect("the face has this corner");
        let length = distance(from, to);
        let heading = heading(from, to);
        let mut corners = Vec::new();
        let mut point = from;
        for side in 0..numbers.len() {
            corners.push((numbers[(start + side) % numbers.len()], point));
            let turned = heading + side as f64 * TAU / numbers.len() as f64;
            point = step(point, turned, length);
        }
        FlatFace { face, corners }
    }

    /// The side from the corner at `index` to the next, clockwise.
    fn side(&self, index: usize) -> Side {
        [index, index + 1].map(|index| self.corners[index % self.corners.len()])
    }
}

/// Lays the faces flat, the first with its first side along `heading`.
fn unfold(faces: usize, edge: f64, heading: f64) -> Vec<FlatFace> {
    let solid = solid(faces);
    let mut flats = vec![FlatFace::new(
        0,
        &solid[0],
        (solid[0][0], [0.0; 2]),
        [edge * heading.cos(), edge * heading.sin()],
    )];
    for (parent, side) in hinges(faces) {
        let [from, to] = flats[parent].side(side);
        let shares = |face: &usize| {
            *face != flats[parent].face
                && solid[*face].contains(&from.0)
                && solid[*face].contains(&to.0)
        };
        let face = (0..faces)
            .find(shares)
            .expect("two faces meet at each edge");
        flats.push(FlatFace::new(face, &solid[face], to, from.1));
    }
    flats
}

/// A side's two ends, each with the number of its vertex in the solid.
type Side = [(usize, Point); 2];

/// The sides that no other face shares on the paper, in order round the net; and the folds between
/// faces.
fn rim(flats: &[FlatFace]) -> (Vec<Side>, Vec<[Point; 2]>) {
    let sides: Vec<_> = flats
        .iter()
        .flat_map(|flat| (0..flat.corners.len()).map(|side| flat.side(side)))
        .collect();
    let meet = |a: (usize, Point), b: (usize, Point)| distance(a.1, b.1) < 1e-6;
    let is_hinge = |[from, to]: &Side| sides.iter().any(|[a, b]| meet(*a, *to) && meet(*b, *from));
    let (hinges, mut loose): (Vec<_>, Vec<_>) = sides.iter().copied().partition(is_hinge);
    let mut rim = vec![loose.remove(0)];
    while let Some(next) = loose
        .iter()
        .position(|[from, _]| meet(*from, rim[rim.len() - 1][1]))
    {
        rim.push(loose.remove(next));
    }
    (
        rim,
        hinges
            .iter()
            .filter(|[from, to]| from.0 < to.0)
            .map(|side| side.map(|(_, point)| point))
            .collect(),
    )
}

/// The heading at which the net is narrowest, so that the paper holds the most.
fn narrowest_heading(faces: usize) -> f64 {
    const HEADINGS: i32 = 60;
    let width = |heading: &f64| {
        let corners: Vec<Point> = unfold(faces, 1.0, *heading)
            .iter()
            .flat_map(|flat| &flat.corners)
            .map(|(_, point)| *point)
            .collect();
        let (_, size) = bounds(&corners);
        // Rounded, so that the first of symmetrical headings wins.
        (size.width * 1e6).round() as i64
    };
    (0..HEADINGS)
        .map(|index| f64::from(index) * TAU / f64::from(HEADINGS))
        .min_by_key(width)
        .unwrap_or_default()
}

/// How far along its side a tab's end at `corner` leans in.
///
/// It slopes enough to clear the next face on the paper. At no more than `max_slope`, it also lies
/// within the face that it is glued to.
fn tab_inset([before, corner, after]: [Point; 3], depth: f64, max_slope: f64) -> f64 {
    /// In radians.
    const CLEARANCE: f64 = 0.06;
    let opening = (heading(corner, after) - heading(corner, before)).rem_euclid(TAU);
    depth / (opening - CLEARANCE).min(max_slope).tan()
}

impl Net {
    /// `faces` is one of `SOLIDS`.
    pub fn new(faces: usize, edge: f64) -> Net {
        let mut flats = unfold(faces, edge, narrowest_heading(faces));
        let (rim, mut folds) = rim(&flats);
        let depth = (edge * if faces == 6 { 0.32 } else { 0.25 }).min(MAX_TAB_DEPTH);
        let has_triangles = flats[0].corners.len() == 3;
        let max_slope = f64::to_radians(if has_triangles { 45.0 } else { 60.0 });
        let inset = |corners| tab_inset(corners, depth, max_slope);
        let corner = |index: usize| rim[index % rim.len()][0].1;
        let mut cut = Vec::new();
        let mut tabs = Vec::new();
        for index in 0..rim.len() {
            let before = corner(index + rim.len() - 1);
            let from = corner(index);
            let to = corner(index + 1);
            let after = corner(index + 2);
            cut.push(from);
            // The two sides of a seam are always an odd number of sides apart, so every other side
            // gives each one tab.
            if index % 2 == 0 {
                let out = [
                    (to[1] - from[1]) / edge * depth,
                    (from[0] - to[0]) / edge * depth,
                ];
                let outer_corner = |along: f64| {
                    let [x, y] = lerp(from, to, along / edge);
                    [x + out[0], y + out[1]]
                };
                let near = outer_corner(inset([before, from, to]));
                let far = outer_corner(edge - inset([from, to, after]));
                cut.extend([near, far]);
                folds.push([from, to]);
                tabs.push(Tab {
                    corners: [from, near, far, to],
                });
            }
        }
        let (origin, size) = bounds(&cut);
        let points = cut
            .iter_mut()
            .chain(folds.iter_mut().flatten())
            .chain(tabs.iter_mut().flat_map(|tab| &mut tab.corners))
            .chain(
                flats
                    .iter_mut()
                    .flat_map(|flat| &mut flat.corners)
                    .map(|(_, point)| point),
            );
        for point in points {
            *point = [point[0] - origin[0], point[1] - origin[1]];
        }
        flats.sort_by_key(|flat| flat.face);
        Net {
            size,
            edge,
            faces: flats.iter().map(Polygon::of).collect(),
            tabs,
            cut,
            folds,
        }
    }

    /// A face's outline, reaching `by` past each side that it shares with no other face.
    pub fn outline_with_bleed(&self, face: usize, by: f64) -> Vec<Point> {
        let Polygon {
            corners, centre, ..
        } = &self.faces[face];
        let [inner, _] = self.radii();
        let side = |(from, to): (&Point, &Point)| {
            let beyond = lerp(*centre, lerp(*from, *to, 0.5), 2.0);
            let is_shared = self
                .faces
                .iter()
                .any(|other| distance(other.centre, beyond) < inner);
            let growth = if is_shared { 1.0 } else { 1.0 + by / inner };
            [
                *from,
                lerp(*centre, *from, growth),
                lerp(*centre, *to, growth),
            ]
        };
        corners
            .iter()
            .zip(corners.iter().cycle().skip(1))
            .flat_map(side)
            .collect()
    }

    /// A face's inradius and circumradius.
    pub fn radii(&self) -> [f64; 2] {
        let half = PI / self.faces[0].corners.len() as f64;
        [self.edge / 2.0 / half.tan(), self.edge / 2.0 / half.sin()]
    }
}

impl Polygon {
    fn of(flat: &FlatFace) -> Polygon {
        let corners: Vec<Point> = flat.corners.iter().map(|(_, point)| *point).collect();
        let centre = [0, 1].map(|axis| {
            corners.iter().map(|corner| corner[axis]).sum::<f64>() / corners.len() as f64
        });
        let middles = (0..corners.len())
            .map(|side| flat.side(side))
            .map(|[from, to]| lerp(from.1, to.1, 0.5));
        let [x, y] = middles
            .max_by(|a, b| a[1].total_cmp(&b[1]))
            .expect("a face has sides");
        Polygon {
            turn: (centre[0] - x).atan2(y - centre[1]).to_degrees(),
            corners,
            centre,
        }
    }
}

#[cfg(test)]
mod tests;
