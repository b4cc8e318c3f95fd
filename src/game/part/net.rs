//! The net of a die: a regular solid unfolded, with a glue tab on one side of each seam.

use std::f64::consts::{PI, TAU};

use super::plane::{Point, bounds, distance, towards};
use crate::units::Size;

/// The numbers of faces that a regular solid can have.
pub const SOLIDS: [usize; 5] = [4, 6, 8, 12, 20];

#[derive(Debug)]
pub struct Net {
    pub size: Size,
    pub edge: f64,
    /// The first lies opposite the last, the second opposite the last but one, and so on, as on a bought die.
    pub faces: Vec<Polygon>,
    pub tabs: Vec<Tab>,
    pub cut: Vec<Point>,
    pub folds: Vec<[Point; 2]>,
}

#[derive(Debug)]
pub struct Polygon {
    /// Clockwise on the page.
    pub corners: Vec<Point>,
    pub centre: Point,
    /// Degrees clockwise that stand the face's picture on one of its sides.
    pub turn: f64,
}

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

/// The corners of the regular solid that has so many.
fn corners_of(count: usize) -> Vec<Vector> {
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

/// Each face as the numbers of its corners, clockwise from outside. A face's normal is a corner of the dual solid.
fn solid(faces: usize) -> Vec<Vec<usize>> {
    let corners = corners_of(match faces {
        4 => 4,
        6 => 8,
        8 => 6,
        12 => 20,
        _ => 12,
    });
    let opposite = |normal: Vector| normal.map(|part| -part);
    let mut normals: Vec<Vector> = corners_of(faces).into_iter().map(opposite).collect();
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

/// For each face after the first: the earlier face that it hangs on, and by which side, counted clockwise from the
/// side that that face hangs by.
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
struct Flat {
    face: usize,
    corners: Vec<(usize, Point)>,
}

impl Flat {
    /// Lays a face to the right of the line from one of its corners to the next.
    fn new(face: usize, numbers: &[usize], (first, from): (usize, Point), to: Point) -> Flat {
        let start = numbers
            .iter()
            .position(|number| *number == first)
            .expect("the face has this corner");
        let length = distance(from, to);
        let heading = (to[1] - from[1]).atan2(to[0] - from[0]);
        let mut point = from;
        let corner = |step: usize| {
            let here = point;
            let heading = heading + step as f64 * TAU / numbers.len() as f64;
            point = [
                here[0] + length * heading.cos(),
                here[1] + length * heading.sin(),
            ];
            (numbers[(start + step) % numbers.len()], here)
        };
        Flat {
            face,
            corners: (0..numbers.len()).map(corner).collect(),
        }
    }

    fn side(&self, index: usize) -> [(usize, Point); 2] {
        [index, index + 1].map(|index| self.corners[index % self.corners.len()])
    }
}

fn unfold(faces: usize, edge: f64, heading: f64) -> Vec<Flat> {
    let solid = solid(faces);
    let mut flats = vec![Flat::new(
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
        flats.push(Flat::new(face, &solid[face], to, from.1));
    }
    flats
}

/// Its two ends, each with its corner of the solid.
type Side = [(usize, Point); 2];

/// The sides that no other face shares on the paper, in order round the net.
fn rim(flats: &[Flat]) -> (Vec<Side>, Vec<[Point; 2]>) {
    let sides: Vec<_> = flats
        .iter()
        .flat_map(|flat| (0..flat.corners.len()).map(|side| flat.side(side)))
        .collect();
    let meet = |a: (usize, Point), b: (usize, Point)| distance(a.1, b.1) < 1e-6;
    let is_hinge = |[from, to]: &[(usize, Point); 2]| {
        sides.iter().any(|[a, b]| meet(*a, *to) && meet(*b, *from))
    };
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

impl Net {
    /// `faces` is one of `SOLIDS`.
    pub fn new(faces: usize, edge: f64) -> Net {
        // It lies the narrowest way, so that the paper holds the most.
        let headings = (0..60).map(|step| f64::from(step) * TAU / 60.0);
        let width = |heading: &f64| {
            let corners: Vec<Point> = unfold(faces, 1.0, *heading)
                .iter()
                .flat_map(|flat| &flat.corners)
                .map(|corner| corner.1)
                .collect();
            (bounds(&corners).1.width * 1e6).round() as i64
        };
        let mut flats = unfold(faces, edge, headings.min_by_key(width).unwrap_or_default());
        let (rim, mut folds) = rim(&flats);
        let depth = (edge * if faces == 6 { 0.32 } else { 0.25 }).min(10.0);
        // A tab's end slopes enough to clear the next face on the paper, and to lie within the face that it is glued to.
        let steepest = if flats[0].corners.len() == 3 {
            45f64
        } else {
            60.0
        }
        .to_radians();
        let inset = |[before, corner, after]: [Point; 3]| {
            let heading = |to: Point| (to[1] - corner[1]).atan2(to[0] - corner[0]);
            depth
                / ((heading(after) - heading(before)).rem_euclid(TAU) - 0.06)
                    .min(steepest)
                    .tan()
        };
        let corner = |index: usize| rim[index % rim.len()][0].1;
        let mut cut = Vec::new();
        let mut tabs = Vec::new();
        for index in 0..rim.len() {
            let [before, from, to, after] =
                [rim.len() - 1, 0, 1, 2].map(|step| corner(index + step));
            cut.push(from);
            // The two sides of a seam are always an odd number of sides apart, so every other side gives each one tab.
            if index % 2 == 0 {
                let out = [
                    (to[1] - from[1]) / edge * depth,
                    (from[0] - to[0]) / edge * depth,
                ];
                let ends = [inset([before, from, to]), edge - inset([from, to, after])];
                let [near, far] = ends
                    .map(|along| towards(from, to, along / edge))
                    .map(|[x, y]| [x + out[0], y + out[1]]);
                cut.extend([near, far]);
                folds.push([from, to]);
                tabs.push(Tab {
                    corners: [from, near, far, to],
                });
            }
        }
        let (origin, size) = bounds(&cut);
        let moved = |point: &mut Point| *point = [point[0] - origin[0], point[1] - origin[1]];
        cut.iter_mut()
            .chain(folds.iter_mut().flatten())
            .for_each(moved);
        tabs.iter_mut()
            .flat_map(|tab| &mut tab.corners)
            .for_each(moved);
        for (_, point) in flats.iter_mut().flat_map(|flat| &mut flat.corners) {
            moved(point);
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
    pub fn overrun(&self, face: usize, by: f64) -> Vec<Point> {
        let Polygon {
            corners, centre, ..
        } = &self.faces[face];
        let [inner, _] = self.radii();
        let side = |(from, to): (&Point, &Point)| {
            let beyond = towards(*centre, towards(*from, *to, 0.5), 2.0);
            let is_shared = self
                .faces
                .iter()
                .any(|other| distance(other.centre, beyond) < inner);
            let growth = if is_shared { 1.0 } else { 1.0 + by / inner };
            [
                *from,
                towards(*centre, *from, growth),
                towards(*centre, *to, growth),
            ]
        };
        corners
            .iter()
            .zip(corners.iter().cycle().skip(1))
            .flat_map(side)
            .collect()
    }

    /// From a face's centre to the middle of a side, and to a corner.
    pub fn radii(&self) -> [f64; 2] {
        let half = PI / self.faces[0].corners.len() as f64;
        [self.edge / 2.0 / half.tan(), self.edge / 2.0 / half.sin()]
    }
}

impl Polygon {
    fn of(flat: &Flat) -> Polygon {
        let corners: Vec<Point> = flat.corners.iter().map(|(_, point)| *point).collect();
        let centre = [0, 1].map(|axis| {
            corners.iter().map(|corner| corner[axis]).sum::<f64>() / corners.len() as f64
        });
        let middles = (0..corners.len())
            .map(|side| flat.side(side))
            .map(|[from, to]| towards(from.1, to.1, 0.5));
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
