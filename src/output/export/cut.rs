//! The cut lines of each sheet, for a craft or laser cutter.

use serde_json::json;

use super::Export;
use super::vector::{CutFile, Edge, Path, SAME, between, joined, polygon};
use crate::diag::Result;
use crate::face::Piece;
use crate::face::scene::PathSegment;
use crate::game::Game;
use crate::output::sheets::{all_copies, face_to_page, lay_out};
use crate::sheet::{Area, Line, Placement, Point, Sheet, X, Y};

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

fn draw(game: &Game, pieces: &[Piece], sheet: &Sheet) -> CutFile {
    let outline = |front: &Placement| edges(&pieces[front.piece], front);
    let outlines: Vec<Vec<Edge>> = sheet.fronts.iter().map(outline).collect();
    let cuts = match sheet.tile {
        Some(_) => tile_outline(&outlines[0], sheet.fronts[0].cut)
            .into_iter()
            .collect(),
        // A whole outline cuts more cleanly than its parts, so it is broken up only to share an edge.
        None => shared_once(&outlines.concat()).unwrap_or(outlines),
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
            PathSegment::QuadTo(pull, to) => {
                let handle = |end: Point| between(end, point(pull), 2.0 / 3.0);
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

/// The edges as long paths, with what lies along one line made one cut. `None` if no two pieces share an edge.
fn shared_once(edges: &[Edge]) -> Option<Vec<Path>> {
    let mut cuts: Vec<Edge> = edges
        .iter()
        .filter(|edge| edge.level().is_none())
        .copied()
        .collect();
    let mut any_shared = false;
    for (axis, along) in [(X, Y), (Y, X)] {
        let mut lines: Vec<Line> = edges
            .iter()
            .filter(|edge| edge.level() == Some(axis))
            .map(|edge| [edge.at(0.0), edge.at(1.0)])
            .collect();
        for line in lines.iter_mut() {
            line.sort_by(|a, b| a[along].total_cmp(&b[along]));
        }
        lines.sort_by(|a, b| a[0][axis].total_cmp(&b[0][axis]));
        for level in lines.chunk_by_mut(|a, b| b[0][axis] - a[0][axis] < SAME) {
            level.sort_by(|a, b| a[0][along].total_cmp(&b[0][along]));
            let mut merged: Vec<Line> = Vec::new();
            for [from, to] in level {
                match merged.last_mut() {
                    Some([_, end]) if from[along] < end[along] + SAME => {
                        any_shared |= from[along] < end[along] - SAME;
                        end[along] = end[along].max(to[along]);
                    }
                    _ => merged.push([*from, *to]),
                }
            }
            cuts.extend(merged.into_iter().map(Edge::Straight));
        }
    }
    any_shared.then(|| joined(&cuts))
}

/// What a tile holds of its board's outline, which is convex. `None` for a corner that a round board does not reach.
fn tile_outline(board: &[Edge], tile: Area) -> Option<Path> {
    let flattened = |edge: &Edge| {
        let (edge, steps) = (
            *edge,
            if matches!(edge, Edge::Straight(_)) {
                1
            } else {
                48
            },
        );
        (0..steps).map(move |step| edge.at(f64::from(step) / f64::from(steps)))
    };
    let mut points: Vec<Point> = board.iter().flat_map(flattened).collect();
    for (axis, limit, sign) in [X, Y]
        .into_iter()
        .flat_map(|axis| [(axis, tile.start[axis], 1.0), (axis, tile.end[axis], -1.0)])
    {
        let depth = |point: Point| (point[axis] - limit) * sign;
        let kept = |(&from, &to): (&Point, &Point)| {
            let crosses = (depth(from) >= 0.0) != (depth(to) >= 0.0);
            [
                (depth(from) >= 0.0).then_some(from),
                crosses.then(|| between(from, to, depth(from) / (depth(from) - depth(to)))),
            ]
        };
        points = points
            .iter()
            .zip(points.iter().cycle().skip(1))
            .flat_map(kept)
            .flatten()
            .collect();
    }
    (points.len() > 2).then(|| polygon(&points))
}
