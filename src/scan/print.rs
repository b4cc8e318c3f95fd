//! Lays frames out on sheets, and draws those.

use indexmap::IndexMap;

use super::code::{CODE_BITS, SheetCode};
use super::guides::DOT_RADIUS;
use super::layout::{
    self, BEAD_RADIUS, BORDER, GRIDS, MARK_CELLS, MARK_SIDE, MARKS, SHEET, STRIP_COLUMNS, STRIPS,
};
use super::slots::{Slot, Slots};
use crate::face::scene::{Colour, Node, PathBuilder, Transform};
use crate::output::draw::{GREY, box_path, centred_text, to_rect};
use crate::output::pdf::{Document, Page};
use crate::output::words::{Words, phrase};
use crate::sheet::{Area, Point, X, Y};
use crate::units::Size;

/// The least that a young child can draw in, each way, in millimetres.
const LEAST_SIDE: f64 = 53.0;
const MARGIN: f64 = 10.0;
const SMALLEST_PAPER: Size = Size::new(148.0, 210.0);
const A4: Size = Size::new(210.0, 297.0);
const BORDER_COLOUR: Colour = Colour::opaque([24, 36, 66]);
const DOT_COLOUR: Colour = Colour::opaque([165, 180, 205]);

pub struct Printed<'a> {
    pub document: Document,
    /// Each with its page, from 1, and its place there.
    pub frames: Vec<(&'a Slot, usize, Area)>,
}

pub fn print<'a>(slots: &Slots, chosen: &[&'a Slot]) -> Printed<'a> {
    let game = slots.game;
    let paper = slots.game.print.paper.upright();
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
    for &slot in chosen.iter() {
        by_grid.entry(grid_for(slot, scale)).or_default().push(slot);
    }
    let sheets = by_grid.iter().flat_map(|(&grid, all)| {
        all.chunks(GRIDS[grid][X] * GRIDS[grid][Y])
            .map(move |own| (grid, own))
    });
    let sheets: Vec<(usize, &[&Slot])> = sheets.collect();

    let mut frames = Vec::new();
    let mut pages = Vec::new();
    let words = Words::of(&game.lang);
    for (index, &(grid, own)) in sheets.iter().enumerate() {
        let mut nodes = Vec::new();
        let mut codes = Vec::new();
        for (place, &slot) in own.iter().enumerate() {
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
        nodes.extend(draw_code(&SheetCode {
            title,
            name,
            grid,
            frames: codes,
        }));
        let heading = format!(
            "{} · {}",
            game.title,
            phrase(words.sheet, index + 1, sheets.len())
        );
        nodes.push(centred_text(
            &heading,
            4.2,
            GREY,
            [SHEET.width / 2.0, 19.0],
            0,
            SHEET.width,
        ));
        nodes.push(centred_text(
            words.draw,
            3.4,
            GREY,
            [SHEET.width / 2.0, 240.0],
            0,
            SHEET.width,
        ));
        pages.push(Page {
            size: paper,
            nodes: vec![Node::moved(to_page, nodes)],
            bookmark: None,
            bleed: 0.0,
        });
    }
    Printed {
        document: Document {
            title: game.title.clone(),
            lang: game.lang.clone(),
            pages,
            ..Document::default()
        },
        frames,
    }
}

/// The grid with the most frames that are large enough to draw in, and not much smaller than they print.
fn grid_for(slot: &Slot, scale: f64) -> usize {
    let is_roomy = |&grid: &[usize; 2]| {
        let frame = layout::frame(grid, 0, slot.aspect().ratio());
        let [width, height] = [X, Y].map(|axis| frame.length(axis) * scale);
        let is_largest =
            frame.length(X) == layout::frame([1, 1], 0, slot.aspect().ratio()).length(X);
        is_largest || width.min(height) >= LEAST_SIDE && width >= 0.85 * slot.size.width
    };
    GRIDS
        .iter()
        .position(is_roomy)
        .expect("the last grid has the largest frame")
}

fn draw_frame(slot: &Slot, frame: Area) -> impl Iterator<Item = Node> {
    let discs = |centres: Vec<Point>, radius: f32, colour: Colour| {
        let mut path = PathBuilder::new();
        for centre in centres.iter() {
            path.push_circle(centre[X] as f32, centre[Y] as f32, radius);
        }
        Some(Node::filled(path.finish()?, colour))
    };
    let [inner, outer] = BORDER;
    let dots = slot
        .dots(frame)
        .into_iter()
        .map(|dot| [X, Y].map(|axis| frame.start[axis] + dot[axis]))
        .collect();
    let label = [frame.centre()[X], frame.start[Y] - 9.0];
    let nodes = [
        Some(Node::stroked(
            box_path(frame.grown((inner + outer) / 2.0)),
            BORDER_COLOUR,
            (outer - inner) as f32,
            &[],
        )),
        discs(layout::beads(frame), BEAD_RADIUS as f32, BORDER_COLOUR),
        discs(dots, DOT_RADIUS, DOT_COLOUR),
        Some(centred_text(
            &slot.name,
            5.0,
            BORDER_COLOUR,
            label,
            0,
            frame.length(X).max(60.0),
        )),
    ];
    nodes.into_iter().flatten()
}

/// The marks and strips as one shape, so that no seam shows between cells.
fn draw_code(code: &SheetCode) -> Option<Node> {
    let side = MARK_SIDE / MARK_CELLS as f64;
    let mark_cells = (0..MARKS).flat_map(|mark| {
        let [x, y] = layout::mark(mark).start;
        let cells = 0..MARK_CELLS * MARK_CELLS;
        let black = cells.map(|cell| (cell % MARK_CELLS, cell / MARK_CELLS));
        let black = black.filter(move |&(column, row)| layout::is_mark_black(mark, column, row));
        black.map(move |(column, row)| {
            Area::new([x + column as f64 * side, y + row as f64 * side], [side; 2])
        })
    });
    let columns = (0..STRIP_COLUMNS).filter(|&column| layout::is_first_row_black(column));
    let first_rows = columns
        .flat_map(|column| (0..STRIPS).map(move |strip| layout::strip_cell(strip, column, 0)));
    let bits = (0..CODE_BITS)
        .zip(code.cells())
        .filter(|(_, is_black)| *is_black)
        .map(|(bit, _)| layout::code_cell(bit));
    let mut path = PathBuilder::new();
    for cell in mark_cells.chain(first_rows).chain(bits) {
        path.push_rect(to_rect(cell));
    }
    Some(Node::filled(path.finish()?, Colour::BLACK))
}
