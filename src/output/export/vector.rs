//! Lines for a cutting machine, as SVG and as DXF.
//!
//! Both formats have a layer for cuts, one for folds, and one of corner marks that fix the page's
//! size.

use std::sync::Arc;

use svg::Document;
use svg::node::element::path::Data;
use svg::node::element::{self, Group};

use super::{Export, dxf};
use crate::sheet::{Axis, Line, Point, X, Y, closed_edges, lerp};
use crate::units::Size;

/// Points nearer than this are one.
pub const SNAP_DISTANCE: f64 = 0.005;
/// A laser's driver engraves a line of over a thousandth of an inch, and cuts only a thinner one.
const HAIRLINE: f32 = 0.025;
/// The length of a corner mark's arms.
const CORNER_MARK: f64 = 2.0;

/// A stretch of an outline.
#[derive(Clone, Copy)]
pub enum Edge {
    Straight(Line),
    /// A cubic Bézier curve.
    Curved([Point; 4]),
}

/// Edges that the blade follows without lifting. Each starts where the one before ends.
pub type CutPath = Vec<Edge>;

/// A page of lines in true millimetres.
pub struct CutFile {
    pub size: Size,
    pub cuts: Vec<CutPath>,
    pub folds: Vec<Line>,
}

/// One job of the machine, which tells jobs apart by their colour.
pub struct CutLayer {
    pub name: &'static str,
    colour: &'static str,
    /// The same colour's number in DXF.
    pub colour_index: u8,
    pub paths: Vec<CutPath>,
}

impl CutFile {
    /// Adds it in both formats, and gives the two files' names.
    pub fn add_to(self, export: &mut Export, name: &str) -> [String; 2] {
        let size = self.size;
        let layers = Arc::new(self.layers());
        let names = ["svg", "dxf"].map(|ending| format!("{name}.{ending}"));
        let shared = layers.clone();
        export.add(names[0].clone(), move || {
            Ok(to_svg(size, &shared).into_bytes())
        });
        export.add(names[1].clone(), move || {
            Ok(dxf::to_dxf(size, &layers).into_bytes())
        });
        names
    }

    /// The layer of cuts, and those of the others that are not empty.
    fn layers(self) -> Vec<CutLayer> {
        // Cutting programs size a file by its lines alone, and these reach to the page's corners.
        let corner = |(across, down): (f64, f64)| {
            let x = across * self.size.width;
            let y = down * self.size.height;
            let at = [x, y];
            let inward = |side: f64| CORNER_MARK * (1.0 - 2.0 * side);
            vec![
                Edge::Straight([[x + inward(across), y], at]),
                Edge::Straight([at, [x, y + inward(down)]]),
            ]
        };
        let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]
            .map(corner)
            .into();
        let folds = self
            .folds
            .into_iter()
            .map(|fold| vec![Edge::Straight(fold)])
            .collect();
        let mut layers = vec![
            CutLayer {
                name: "cut",
                colour: "#ff0000",
                colour_index: 1,
                paths: self.cuts,
            },
            CutLayer {
                name: "fold",
                colour: "#0000ff",
                colour_index: 5,
                paths: folds,
            },
            CutLayer {
                name: "corners",
                colour: "#00ff00",
                colour_index: 3,
                paths: corners,
            },
        ];
        layers.retain(|layer| layer.name == "cut" || !layer.paths.is_empty());
        layers
    }
}

impl Edge {
    /// The point at parameter `t`, from 0 to 1. On a curve, by de Casteljau's algorithm.
    pub fn at(self, t: f64) -> Point {
        match self {
            Edge::Straight([from, to]) => lerp(from, to, t),
            Edge::Curved([a, b, c, d]) => {
                let ab = lerp(a, b, t);
                let bc = lerp(b, c, t);
                let cd = lerp(c, d, t);
                lerp(lerp(ab, bc, t), lerp(bc, cd, t), t)
            }
        }
    }

    /// The coordinate that stays the same along it, if one does.
    pub fn constant_axis(self) -> Option<Axis> {
        let Edge::Straight([from, to]) = self else {
            return None;
        };
        [X, Y]
            .into_iter()
            .find(|&axis| (from[axis] - to[axis]).abs() < SNAP_DISTANCE)
    }

    fn reversed(self) -> Edge {
        match self {
            Edge::Straight([from, to]) => Edge::Straight([to, from]),
            Edge::Curved([a, b, c, d]) => Edge::Curved([d, c, b, a]),
        }
    }
}

/// Whether two points are near enough to be one.
fn meet(a: Point, b: Point) -> bool {
    [X, Y]
        .iter()
        .all(|&axis| (a[axis] - b[axis]).abs() < SNAP_DISTANCE)
}

pub fn is_closed(path: &[Edge]) -> bool {
    meet(path[0].at(0.0), path[path.len() - 1].at(1.0))
}

pub fn polygon(corners: &[Point]) -> CutPath {
    closed_edges(corners).map(Edge::Straight).collect()
}

/// Greedily chains edges whose ends meet, so that the blade is seldom lifted.
pub fn chain_edges(edges: &[Edge]) -> Vec<CutPath> {
    // Each edge in both directions, by where it starts.
    let mut starts: Vec<(usize, Edge)> = edges
        .iter()
        .enumerate()
        .flat_map(|(index, edge)| [(index, *edge), (index, edge.reversed())])
        .collect();
    starts.sort_by(|a, b| a.1.at(0.0)[X].total_cmp(&b.1.at(0.0)[X]));
    let mut used = vec![false; edges.len()];
    let mut paths = Vec::new();
    for (index, edge) in edges.iter().enumerate() {
        if used[index] {
            continue;
        }
        used[index] = true;
        let mut path = vec![*edge];
        // Grow one end and then the other. Two reversals leave the first edge as it was.
        for _ in 0..2 {
            path = path.into_iter().rev().map(Edge::reversed).collect();
            while !is_closed(&path) {
                let end = path[path.len() - 1].at(1.0);
                let Some((index, next)) = unused_edge_from(end, &starts, &used) else {
                    break;
                };
                used[index] = true;
                path.push(next);
            }
        }
        paths.push(path);
    }
    paths
}

/// An edge that starts at `point`, and its index. `starts` is sorted by x, for a binary search.
fn unused_edge_from(
    point: Point,
    starts: &[(usize, Edge)],
    used: &[bool],
) -> Option<(usize, Edge)> {
    let first = starts.partition_point(|(_, edge)| edge.at(0.0)[X] <= point[X] - SNAP_DISTANCE);
    starts[first..]
        .iter()
        .copied()
        .take_while(|(_, edge)| edge.at(0.0)[X] < point[X] + SNAP_DISTANCE)
        .find(|(index, edge)| !used[*index] && meet(edge.at(0.0), point))
}

/// A group of hairline paths for each layer, on a page in true millimetres.
fn to_svg(size: Size, layers: &[CutLayer]) -> String {
    let data = |path: &CutPath| {
        let start = Data::new().move_to(coordinates(path[0].at(0.0)));
        let data = path.iter().fold(start, |data, edge| match *edge {
            Edge::Straight([_, to]) => data.line_to(coordinates(to)),
            Edge::Curved([_, a, b, to]) => {
                data.cubic_curve_to((coordinates(a), coordinates(b), coordinates(to)))
            }
        });
        if is_closed(path) { data.close() } else { data }
    };
    let group = |layer: &CutLayer| {
        let group = Group::new()
            .set("id", layer.name)
            .set("fill", "none")
            .set("stroke", layer.colour)
            .set("stroke-width", HAIRLINE);
        layer.paths.iter().fold(group, |group, path| {
            group.add(element::Path::new().set("d", data(path)))
        })
    };
    let (width, height) = coordinates([size.width, size.height]);
    let page = Document::new()
        .set("width", format!("{width}mm"))
        .set("height", format!("{height}mm"))
        .set("viewBox", (0, 0, width, height));
    format!("{}\n", layers.iter().map(group).fold(page, Document::add))
}

/// To a thousandth of a millimetre.
fn coordinates(point: Point) -> (f32, f32) {
    let round = |length: f64| ((length * 1000.0).round() / 1000.0) as f32;
    (round(point[X]), round(point[Y]))
}
