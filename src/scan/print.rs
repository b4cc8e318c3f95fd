//! Lays frames out on sheets, and draws those.
//!
//! Slots are grouped by the grid that suits their size, and each sheet has frames of one grid. The
//! fixed layout is scaled to the game's paper.

use indexmap::IndexMap;

use super::code::SheetCode;
use super::guides::DOT_RADIUS;
use super::layout::{
    self, BEAD_RADIUS, BORDER, GRIDS, MARKER_CELLS, MARKER_SIDE, MARKERS, SHEET, STRIP_COLUMNS,
    STRIPS,
};
use super::slots::{Slot, Slots};
use crate::face::scene::{Colour, Node, PathBuilder, Transform};
use crate::output::draw::{GREY, box_path, centred_text, to_rect};
use crate::output::pdf::{Document, Page};
use crate::output::words::{Words, phrase};
use crate::sheet::{Area, Point, X, Y};
use crate::units::Size;

/// The least that a young child can draw in, each way, in millimetres.
const MIN_SIDE: f64 = 53.0;
/// A frame is at least this share as wide as its picture prints, so that little is enlarged.
const MIN_SHARE_OF_PRINT: f64 = 0.85;
const MARGIN: f64 = 10.0;
/// A game on smaller paper than this gets its drawing sheets on A4.
const SMALLEST_PAPER: Size = Size::new(148.0, 210.0);
const A4: Size = Size::new(210.0, 297.0);
const BORDER_COLOUR: Colour = Colour::opaque([24, 36, 66]);
const DOT_COLOUR: Colour = Colour::opaque([165, 180, 205]);

pub struct DrawingSheets<'a> {
    pub document: Document,
    /// Each frame's slot, its page from 1, and its place there in millimetres.
    pub frames: Vec<(&'a Slot, usize, Area)>,
}

/// Drawing sheets with a frame for each of the `chosen` slots.
pub fn print<'a>(slots: &Slots, chosen: &[&'a Slot]) -> DrawingSheets<'a> {
    let game = slots.game;
    let paper = slots.game.print.paper.portrait();
    let paper = if paper.width < SMALLEST_PAPER.width || paper.height < SMALLEST_PAPER.height {
        A4
    } else {
        paper
    };
    let scale = ((paper.width - 2.0 * MARGIN) / SHEET.width)
        .min((paper.height - 2.0 * MARGIN) / SHEET.height);
    let origin = [
        (paper.width - SHEET.width * scale) / 2.0,
        (paper.height - SHEET.height * scale) / 2.0,
    ];
    let on_page = |point: Point| [X, Y].map(|axis| origin[axis] + point[axis] * scale);
    let to_page = Transform::from_row(
        scale as f32,
        0.0,
        0.0,
        scale as f32,
        origin[X] as f32,
        origin[Y] as f32,
    );

    let mut by_grid: IndexMap<usize, Vec<&Slot>> = IndexMap::new();
    for &slot in chosen {
        by_grid.entry(grid_for(slot, scale)).or_default().push(slot);
    }
    let sheets = by_grid.iter().flat_map(|(&grid, all)| {
        all.chunks(GRIDS[grid][X] * GRIDS[grid][Y])
            .map(move |framed| (grid, framed))
    });
    let sheets: Vec<(usize, &[&Slot])> = sheets.collect();

    let mut frames = Vec::new();
    let mut pages = Vec::new();
    let words = Words::of(&game.lang);
    for (index, &(grid, framed)) in sheets.iter().enumerate() {
        let mut nodes = Vec::new();
        let mut codes = Vec::new();
        for (place, &slot) in framed.iter().enumerate() {
            let frame = layout::frame(GRIDS[grid], place, slot.aspect().ratio());
            codes.push(slot.code(frame));
            nodes.extend(draw_frame(slot, frame));
            frames.push((
                slot,
                index + 1,
                Area {
                    start: on_page(frame.start),
                    end: on_page(frame.end),
                },
            ));
        }
        let [title, name] = slots.game_hashes;
        let code = SheetCode {
            title,
            name,
            grid,
            frames: codes,
        };
        nodes.extend(draw_code(&code));
        let number = phrase(words.sheet, index + 1, sheets.len());
        let heading = format!("{} · {number}", game.title);
        nodes.push(centred_line(&heading, 4.2, 19.0));
        nodes.push(centred_line(words.draw, 3.4, 240.0));
        pages.push(Page::new(paper, vec![Node::transformed(to_page, nodes)]));
    }
    DrawingSheets {
        document: Document::of(game, pages),
        frames,
    }
}

/// A line of grey text across the sheet, with its middle at height `y`.
fn centred_line(text: &str, size: f32, y: f64) -> Node {
    centred_text(text, size, GREY, [SHEET.width / 2.0, y], 0, SHEET.width)
}

/// The grid with the most frames that are large enough to draw in, and not much smaller than they
/// print.
fn grid_for(slot: &Slot, scale: f64) -> usize {
    let is_roomy = |&grid: &[usize; 2]| {
        let frame = layout::frame(grid, 0, slot.aspect().ratio());
        let [width, height] = [X, Y].map(|axis| frame.length(axis) * scale);
        let is_largest =
            frame.length(X) == layout::frame([1, 1], 0, slot.aspect().ratio()).length(X);
        let is_large_enough =
            width.min(height) >= MIN_SIDE && width >= MIN_SHARE_OF_PRINT * slot.size.width;
        is_largest || is_large_enough
    };
    GRIDS
        .iter()
        .position(is_roomy)
        .expect("the last grid has the largest frame")
}

/// A frame's border, beads, guide dots and label.
fn draw_frame(slot: &Slot, frame: Area) -> Vec<Node> {
    let [inner, outer] = BORDER;
    let border = box_path(frame.grown((inner + outer) / 2.0));
    let width = (outer - inner) as f32;
    let mut nodes = vec![Node::stroked(border, BORDER_COLOUR, width, &[])];
    nodes.extend(discs(
        &layout::beads(frame),
        BEAD_RADIUS as f32,
        BORDER_COLOUR,
    ));

    let on_sheet = |dot: Point| [X, Y].map(|axis| frame.start[axis] + dot[axis]);
    let dots: Vec<Point> = slot.dots(frame).into_iter().map(on_sheet).collect();
    nodes.extend(discs(&dots, DOT_RADIUS, DOT_COLOUR));

    let centre = [frame.centre()[X], frame.start[Y] - 9.0];
    let room = frame.length(X).max(60.0);
    nodes.push(centred_text(
        &slot.name,
        5.0,
        BORDER_COLOUR,
        centre,
        0,
        room,
    ));
    nodes
}

fn discs(centres: &[Point], radius: f32, colour: Colour) -> Option<Node> {
    let mut path = PathBuilder::new();
    for centre in centres {
        path.push_circle(centre[X] as f32, centre[Y] as f32, radius);
    }
    Some(Node::filled(path.finish()?, colour))
}

/// The markers and strips as one shape, so that no seam shows between cells.
fn draw_code(code: &SheetCode) -> Option<Node> {
    let side = MARKER_SIDE / MARKER_CELLS as f64;
    let mut path = PathBuilder::new();
    for marker in 0..MARKERS {
        let [x, y] = layout::marker(marker).start;
        for row in 0..MARKER_CELLS {
            for column in 0..MARKER_CELLS {
                if layout::is_marker_black(marker, column, row) {
                    let corner = [x + column as f64 * side, y + row as f64 * side];
                    path.push_rect(to_rect(Area::new(corner, [side; 2])));
                }
            }
        }
    }
    for column in (0..STRIP_COLUMNS).filter(|&column| layout::is_first_row_black(column)) {
        for strip in 0..STRIPS {
            path.push_rect(to_rect(layout::strip_cell(strip, column, 0)));
        }
    }
    for (bit, is_black) in code.cells().into_iter().enumerate() {
        if is_black {
            path.push_rect(to_rect(layout::code_cell(bit)));
        }
    }
    Some(Node::filled(path.finish()?, Colour::BLACK))
}
