//! Draws one side of one sheet: the faces, clipped to their bleeds, and then the marks and caption.

use super::caption::Captions;
use super::seams;
use super::sets::SetMarks;
use crate::face::scene::{
    Colour, FillRule, Group, Node, Path, PathBuilder, PathSegment, Transform,
};
use crate::face::symbol::Credits;
use crate::face::{self, Piece};
use crate::game::{Component, Game, Marks, Shape};
use crate::output::draw::{GREY, HAIRLINE, box_path, lines, placed, to_rect, translated};
use crate::output::pdf::Page;
use crate::output::words::Words;
use crate::sheet::{CutGuides, DASH, Placement, Sheet, Stack, X, Y, is_round};

/// Under a line that lies on the art, so that it shows on dark art too.
const HALO: Colour = Colour::WHITE;
const FOLD_DASHES: [f32; 2] = [3.0, 2.0];

/// Draws the sheets of one plan.
pub struct SheetPainter<'a> {
    pub(super) game: &'a Game,
    pub(super) pieces: &'a [Piece],
    captions: Captions,
    /// If the game is printed in several sets.
    set_marks: Option<SetMarks>,
}

/// Takes a face's millimetres to the page's.
pub fn face_to_page(placement: &Placement) -> Transform {
    let from = placement.window.centre();
    let to = placement.cut.centre();
    let [x, y] = (0..placement.turns).fold(from, |[x, y], _| [-y, x]);
    placed(placement.turns, [to[X] - x, to[Y] - y])
}

impl<'a> SheetPainter<'a> {
    pub fn new(game: &'a Game, pieces: &'a [Piece], stacks: &[Stack]) -> SheetPainter<'a> {
        let total = stacks.iter().map(|stack| stack.sheets.len()).sum();
        SheetPainter {
            game,
            pieces,
            captions: Captions::new(Words::of(&game.lang), total, game.print.sets),
            set_marks: (game.print.sets > 1).then(|| SetMarks::new(pieces, &game.print)),
        }
    }

    /// The front page. On a folded sheet it has the backs too.
    pub fn front(&self, sheet: &Sheet) -> Page {
        let guides = sheet.guides();
        let fronts = sheet
            .fronts
            .iter()
            .filter_map(|front| self.place(sheet, front, false));
        let mut nodes: Vec<Node> = fronts.collect();
        if sheet.is_folded() {
            self.add_backs(sheet, &guides, &mut nodes);
            nodes.extend(lines(sheet.fold_line(), GREY, HAIRLINE, &FOLD_DASHES));
        }
        if let Some(tile) = sheet.tile {
            let words = Words::of(&self.game.lang);
            nodes.push(seams::draw(tile, &sheet.fronts[0], words));
        }
        for block in &sheet.blocks {
            for front in sheet.fronts_of(block) {
                nodes.extend(self.cut_line(sheet, block.marks, front));
            }
        }
        nodes.extend(lines(guides.partings, GREY, HAIRLINE, &[]));
        nodes.extend(lines(guides.crop_marks, Colour::BLACK, HAIRLINE, &[]));
        // `pack = false` promises sheets that never change, so it goes without these.
        if self.game.print.pack {
            // Half black and half white, so that one half shows on any art.
            let half = [DASH as f32 / 2.0; 2];
            nodes.extend(lines(guides.dashes.clone(), HALO, 2.0 * HAIRLINE, &[]));
            nodes.extend(lines(guides.dashes, Colour::BLACK, 2.0 * HAIRLINE, &half));
        }
        nodes.extend(lines(guides.ticks.clone(), HALO, 2.5 * HAIRLINE, &[]));
        nodes.extend(lines(guides.ticks, Colour::BLACK, HAIRLINE, &[]));
        if let Some(caption) = guides.caption {
            let credits = Credits::of(&nodes);
            nodes.push(self.captions.front(sheet, caption, credits));
        }
        self.page(nodes)
    }

    /// `None` for a sheet that is printed on one side.
    pub fn back(&self, sheet: &Sheet) -> Option<Page> {
        if !sheet.has_back_page() {
            return None;
        }
        let guides = sheet.guides();
        let mut nodes = Vec::new();
        self.add_backs(sheet, &guides, &mut nodes);
        if let Some(mut caption) = guides.caption {
            caption.area = sheet.frame.hinge.area(caption.area);
            let credits = Credits::of(&nodes);
            nodes.push(self.captions.back(sheet, caption, credits));
        }
        let offset = self.game.print.back_offset;
        if offset != [0.0, 0.0] {
            nodes = vec![translated(offset, nodes)];
        }
        Some(self.page(nodes))
    }

    pub(super) fn page(&self, nodes: Vec<Node>) -> Page {
        Page::new(self.game.print.paper, nodes)
    }

    fn component(&self, placement: &Placement) -> &Component {
        &self.pieces[placement.piece].as_cut
    }

    /// Nothing is drawn on the backs themselves: drift would show, and mark the cards.
    fn add_backs(&self, sheet: &Sheet, guides: &CutGuides, nodes: &mut Vec<Node>) {
        let backs = sheet
            .backs
            .iter()
            .filter_map(|back| self.place(sheet, back, true));
        nodes.extend(backs);
        let behind = guides
            .crop_marks
            .iter()
            .map(|mark| mark.map(|end| sheet.frame.hinge.point(end)));
        nodes.extend(lines(behind, Colour::BLACK, HAIRLINE, &[]));
    }

    /// One face on the page, clipped to its shape and bleed.
    fn place(&self, sheet: &Sheet, placement: &Placement, is_back: bool) -> Option<Node> {
        let piece = &self.pieces[placement.piece];
        let scene = if is_back {
            piece.back.as_ref()?
        } else {
            &piece.front
        };
        let Component {
            shape,
            size,
            layout,
            ..
        } = self.component(placement);
        let mut art = vec![Node::Scene(scene.clone())];
        if let Some((marks, set)) = self.set_marks.as_ref().zip(sheet.set) {
            art.extend(marks.over(piece, is_back, set));
        }
        if *shape != Shape::Rectangle {
            art = vec![Node::clipped(
                face::outline(*shape, *size, layout.bleed),
                art,
            )];
        }
        Some(in_place(placement, art))
    }

    /// The part of a piece's outline that its marks call for.
    fn cut_line(&self, sheet: &Sheet, marks: Marks, front: &Placement) -> Option<Node> {
        let Component { shape, .. } = self.component(front);
        let outline = || self.pieces[front.piece].cut_line();
        let path = match marks {
            Marks::Outline => outline(),
            Marks::Crop if is_round(*shape) => outline(),
            Marks::Crop if *shape == Shape::Rounded => curves_of(&outline())?,
            Marks::Crop | Marks::None => return None,
        };
        let line = Node::transformed(
            face_to_page(front),
            vec![Node::stroked(path, Colour::BLACK, HAIRLINE, &[])],
        );
        Some(if sheet.tile.is_some() {
            Node::clipped(box_path(front.cut.grown(HAIRLINE.into())), vec![line])
        } else {
            line
        })
    }
}

/// Nodes in a face's millimetres, put on the page and kept within the bleed.
fn in_place(placement: &Placement, nodes: Vec<Node>) -> Node {
    let Placement {
        cut,
        bled,
        window,
        turns,
        ..
    } = *placement;
    // How far the bleed reaches on each side of the page, turned to the face's own sides.
    let mut reach = [
        cut.start[Y] - bled.start[Y],
        bled.end[X] - cut.end[X],
        bled.end[Y] - cut.end[Y],
        cut.start[X] - bled.start[X],
    ];
    reach.rotate_left(turns.into());
    let [top, right, bottom, left] = reach;
    let mut shown = window;
    shown.start = [window.start[X] - left, window.start[Y] - top];
    shown.end = [window.end[X] + right, window.end[Y] + bottom];
    let clip = Some((PathBuilder::from_rect(to_rect(shown)), FillRule::NonZero));
    Group {
        clip,
        ..Group::new(face_to_page(placement), nodes)
    }
    .into()
}

/// The corners of a rounded outline, whose straight parts the crop marks already show.
fn curves_of(outline: &Path) -> Option<Path> {
    let mut curves = PathBuilder::new();
    for segment in outline.segments() {
        match segment {
            PathSegment::MoveTo(to) | PathSegment::LineTo(to) => curves.move_to(to.x, to.y),
            PathSegment::CubicTo(a, b, to) => curves.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
            PathSegment::QuadTo(..) | PathSegment::Close => {}
        }
    }
    curves.finish()
}
