//! The cut lines of each sheet, for a craft or laser cutter.
//!
//! The sheets are laid out just as for printing, so that the cuts fall on the printed pages. An
//! edge that two pieces share is cut once.

use serde_json::json;

use super::Export;
use super::vector::{CutFile, CutPath, Edge, SNAP_DISTANCE, chain_edges, polygon};
use crate::diag::Result;
use crate::face::Piece;
use crate::face::scene::PathSegment;
use crate::game::Game;
use crate::output::sheets::{all_copies, face_to_page, lay_out};
use crate::sheet::{Area, Line, Placement, Point, Sheet, X, Y, closed_edges, lerp};

/// An SVG and a DXF file for each sheet.
pub fn cut_files<'a>(game: &'a Game, pieces: &'a [Piece]) -> Result<Export<'a>> {
    let (stacks, findings) = lay_out(game, pieces, &all_copies(game, pieces));
    let sheets: Vec<Sheet> = findings
        .into_result(stacks)?
        .into_iter()
        .flat_map(|stack| stack.sheets)
        .collect();
    let mut export = Export::default();
    let digits = sheets.len().to_string().len().max(2);
    for sheet in sheets {
        let name = format!("sheet-{:0digits$}", sheet.number);
        let [file, dxf] = draw(game, pieces, &sheet).add_to(&mut export, &name);
        export.contents.push(
            json!({"file": file, "dxf": dxf, "sheet": sheet.number, "count": sheet.fronts.len()}),
        );
    }
    Ok(export)
}

/// The cuts and folds of one sheet.
fn draw(game: &Game, pieces: &[Piece], sheet: &Sheet) -> CutFile {
    let outline = |front: &Placement| edges(&pieces[front.piece], front);
    let outlines: Vec<Vec<Edge>> = sheet.fronts.iter().map(outline).collect();
    let cuts = match sheet.tile {
        Some(_) => tile_outline(&outlines[0], sheet.fronts[0].cut)
            .into_iter()
            .collect(),
        // A whole outline cuts more cleanly than its parts, so it is broken up only to share an
        // edge.
        None => merge_shared_edges(&outlines.concat()).unwrap_or(outlines),
    };
    let folds = sheet.fronts.iter().flat_map(|front| {
        let piece = &pieces[front.piece];
        let to_page = face_to_page(front);
        let on_page = move |[x, y]: Point| {
            let mut point = usvg::tiny_skia_path::Point::from_xy(x as f32, y as f32);
            to_page.map_point(&mut point);
            [point.x, point.y].map(f64::from)
        };
        game.components[piece.component]
            .folds(piece.row)
            .into_iter()
            .map(move |fold| fold.map(on_page))
    });
    CutFile {
        size: game.print.paper,
        cuts,
        folds: sheet.fold_line().into_iter().chain(folds).collect(),
    }
}

/// A piece's outline on the page.
fn edges(piece: &Piece, front: &Placement) -> Vec<Edge> {
    let outline = piece.cut_line().transform(face_to_page(front));
    let point = |point: usvg::tiny_skia_path::Point| [f64::from(point.x), f64::from(point.y)];
    let mut edges = Vec::new();
    let mut first = [0.0; 2];
    let mut last = [0.0; 2];
    for segment in outline.iter().flat_map(|outline| outline.segments()) {
        let edge = match segment {
            PathSegment::MoveTo(to) => {
                first = point(to);
                last = point(to);
                continue;
            }
            PathSegment::LineTo(to) => Edge::Straight([last, point(to)]),
            PathSegment::QuadTo(control, to) => {
                let handle = |end: Point| lerp(end, point(control), 2.0 / 3.0);
                Edge::Curved([last, handle(last), handle(point(to)), point(to)])
            }
            PathSegment::CubicTo(a, b, to) => Edge::Curved([last, point(a), point(b), point(to)]),
            PathSegment::Close if last == first => continue,
            PathSegment::Close => Edge::Straight([last, first]),
        };
        last = edge.at(1.0);
        edges.push(edge);
    }
    edges
}

/// The edges as long paths, with what lies along one line made one cut. `None` if no two pieces
/// share an edge.
fn merge_shared_edges(edges: &[Edge]) -> Option<Vec<CutPath>> {
    let mut cuts: Vec<Edge> = edges
        .iter()
        .filter(|edge| edge.constant_axis().is_none())
        .copied()
        .collect();
    let mut any_shared = false;
    for (axis, along) in [(X, Y), (Y, X)] {
        let mut lines: Vec<Line> = edges
            .iter()
            .filter(|edge| edge.constant_axis() == Some(axis))
            .map(|edge| [edge.at(0.0), edge.at(1.0)])
            .collect();
        for line in &mut lines {
            line.sort_by(|a, b| a[along].total_cmp(&b[along]));
        }
        lines.sort_by(|a, b| a[0][axis].total_cmp(&b[0][axis]));
        for collinear in lines.chunk_by_mut(|a, b| b[0][axis] - a[0][axis] < SNAP_DISTANCE) {
            collinear.sort_by(|a, b| a[0][along].total_cmp(&b[0][along]));
            let mut merged: Vec<Line> = Vec::new();
            for [from, to] in collinear {
                match merged.last_mut() {
                    Some([_, end]) if from[along] < end[along] + SNAP_DISTANCE => {
                        any_shared |= from[along] < end[along] - SNAP_DISTANCE;
                        end[along] = end[along].max(to[along]);
                    }
                    _ => merged.push([*from, *to]),
                }
            }
            cuts.extend(merged.into_iter().map(Edge::Straight));
        }
    }
    any_shared.then(|| chain_edges(&cuts))
}

/// What a tile holds of its board's outline, which is convex. `None` for a corner that a round
/// board does not reach.
fn tile_outline(board: &[Edge], tile: Area) -> Option<CutPath> {
    const LINES_PER_CURVE: u32 = 48;
    let mut points = Vec::new();
    for edge in board {
        let steps = match edge {
            Edge::Straight(_) => 1,
            Edge::Curved(_) => LINES_PER_CURVE,
        };
        points.extend((0..steps).map(|step| edge.at(f64::from(step) / f64::from(steps))));
    }
    for axis in [X, Y] {
        points = clip(&points, |point| point[axis] - tile.start[axis]);
        points = clip(&points, |point| tile.end[axis] - point[axis]);
    }
    (points.len() > 2).then(|| polygon(&points))
}

/// Clips a polygon to the half-plane where `depth` is not negative: one pass of the
/// Sutherland-Hodgman algorithm (1974).
fn clip(corners: &[Point], depth: impl Fn(Point) -> f64) -> Vec<Point> {
    let mut kept = Vec::new();
    for [from, to] in closed_edges(corners) {
        let starts_inside = depth(from) >= 0.0;
        let ends_inside = depth(to) >= 0.0;
        if starts_inside {
            kept.push(from);
        }
        if starts_inside != ends_inside {
            kept.push(lerp(from, to, depth(from) / (depth(from) - depth(to))));
        }
    }
    kept
}
