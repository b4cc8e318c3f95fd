//! Where a sheet has room for its crop marks and its caption.
//!
//! Crop marks lie outside each block of pieces, in line with each cut. The caption takes the first
//! edge of the paper that has room for it, and the marks are shortened to keep clear.

use super::tiles::BORDER;
use super::{Area, Axis, Block, Line, Placement, Sheet, SheetFormat, TOLERANCE, X, Y, is_round};
use crate::game::{Marks, PrintLayout, Shape};

/// Between the bleed and a crop mark.
const CLEARANCE: f64 = 0.5;
/// A crop mark is as long as there is room for, between these limits.
const MIN_MARK_LENGTH: f64 = 1.5;
const MAX_MARK_LENGTH: f64 = 4.0;
/// The room that a block's crop marks get on a shared sheet.
const SHARED_MARK_LENGTH: f64 = 2.0;
/// How far a corner tick runs along each cut.
const TICK: f64 = 1.2;
/// The dashes along a cut that has no crop marks: their length, and about how far apart they start.
pub const DASH: f64 = 4.0;
const DASH_STEP: f64 = 11.0;
pub const CAPTION_HEIGHT: f64 = 3.2;

/// The marks that guide the scissors, on the front page. The back gets their mirror image, without
/// the ticks, dashes and partings.
#[derive(Debug, Default)]
pub struct CutGuides {
    pub crop_marks: Vec<Line>,
    /// At the pieces' corners, where the paper leaves no room for crop marks.
    pub ticks: Vec<Line>,
    /// Along every cut of several pieces that have ticks, for scissors to follow from corner to corner.
    pub dashes: Vec<Line>,
    /// The first cuts of a shared sheet, which part its blocks and leave each its own marks.
    pub partings: Vec<Line>,
    pub caption: Option<Caption>,
}

/// A strip along one edge of the printable area.
#[derive(Clone, Copy, Debug)]
pub struct Caption {
    pub area: Area,
    /// The direction in which its text runs.
    pub along: Axis,
}

/// The paper that a block needs on each side of a shared sheet, for its bleed and its marks.
pub(super) fn border(shape: Shape, layout: PrintLayout) -> f64 {
    let marks = if has_crop_marks(shape, layout.marks) {
        SHARED_MARK_LENGTH
    } else {
        0.0
    };
    layout.bleed + CLEARANCE + marks
}

fn has_crop_marks(shape: Shape, marks: Marks) -> bool {
    marks == Marks::Crop && !is_round(shape)
}

impl Sheet {
    /// The box around a block's art.
    fn inked(&self, block: &Block) -> Area {
        let fronts = self.fronts_of(block);
        let bleeds = fronts.iter().map(|front| front.bled);
        bleeds.fold(fronts[0].bled, Area::union)
    }

    /// Whether the sheet has lines to cut along before any other.
    pub fn has_partings(&self) -> bool {
        self.blocks.len() > 1 && self.has_marks()
    }

    fn has_marks(&self) -> bool {
        self.blocks.iter().any(|block| block.marks != Marks::None)
    }

    /// The crop marks, ticks and caption that this sheet has room for.
    pub fn guides(&self) -> CutGuides {
        if !self.has_marks() {
            return CutGuides::default();
        }
        let is_cropped =
            |block: &Block| self.tile.is_some() || has_crop_marks(block.shape, block.marks);
        // What the caption must keep clear of: the art, the shortest marks, and any seam labels.
        let mut taken = self.fronts[0].bled;
        for block in &self.blocks {
            let marks = if is_cropped(block) {
                MIN_MARK_LENGTH
            } else {
                0.0
            };
            taken = taken.union(self.inked(block).grown(CLEARANCE + marks));
        }
        if self.tile.is_some() {
            taken = taken.union(self.fronts[0].cut.grown(BORDER));
        }
        if self.is_folded() {
            taken = taken.union(self.frame.hinge.area(taken));
        }
        let (caption, beside_caption) = caption(self.frame.printable, taken).unzip();
        let mut guides = CutGuides {
            caption,
            ..CutGuides::default()
        };
        let SheetFormat {
            mut room,
            printable,
            hinge,
            ..
        } = self.frame;
        if let Some(beside_caption) = beside_caption {
            room = room.intersection(beside_caption);
        }
        if self.is_folded() {
            // The marks are mirrored across the fold, and must clear the caption there too.
            room = room.intersection(hinge.area(beside_caption.unwrap_or(printable)));
        }
        for block in self.blocks.iter().filter(|block| is_cropped(block)) {
            let fronts = self.fronts_of(block);
            let inner = self.inked(block).grown(CLEARANCE);
            let room = room.intersection(block.room);
            let is_complete = crop_marks(fronts, inner, room, &mut guides.crop_marks);
            if !is_complete {
                guides.ticks.extend(ticks(fronts, room));
            }
            if !is_complete && fronts.len() > 1 {
                // Both ways, since the first cuts take away what crop marks there are.
                guides.dashes.extend(dashes(fronts, X, room));
                guides.dashes.extend(dashes(fronts, Y, room));
            }
        }
        let mut cells: Vec<Area> = self.blocks.iter().map(|block| block.room).collect();
        partings(&mut cells, room, &mut guides.partings);
        guides
    }
}

/// Adds a line right across `paper` that passes between the cells, and so on for each side of it.
fn partings(cells: &mut [Area], paper: Area, lines: &mut Vec<Line>) {
    for axis in [Y, X] {
        cells.sort_by(|a, b| a.start[axis].total_cmp(&b.start[axis]));
        let mut reach = f64::MIN;
        for index in 1..cells.len() {
            reach = reach.max(cells[index - 1].end[axis]);
            if reach > cells[index].start[axis] {
                continue;
            }
            let at = reach.midpoint(cells[index].start[axis]);
            lines.push(paper.line_at(axis, at));
            let mut before = paper;
            before.end[axis] = at;
            let mut after = paper;
            after.start[axis] = at;
            partings(&mut cells[..index], before, lines);
            partings(&mut cells[index..], after, lines);
            return;
        }
    }
}

/// A strip at the foot of the page, or else its head or a side, and what is left of `printable`
/// beside it.
fn caption(printable: Area, taken: Area) -> Option<(Caption, Area)> {
    for (across, at_end) in [(Y, true), (Y, false), (X, false), (X, true)] {
        let mut area = printable;
        let mut rest = printable;
        let spare = if at_end {
            area.start[across] = printable.end[across] - CAPTION_HEIGHT;
            rest.end[across] = area.start[across];
            rest.end[across] - taken.end[across]
        } else {
            area.end[across] = printable.start[across] + CAPTION_HEIGHT;
            rest.start[across] = area.end[across];
            taken.start[across] - rest.start[across]
        };
        if spare > -TOLERANCE {
            let along = 1 - across;
            return Some((Caption { area, along }, rest));
        }
    }
    None
}

/// Adds a mark at both ends of every cut, between `inner` and the edge of `room`. False if some
/// have no room.
fn crop_marks(fronts: &[Placement], inner: Area, room: Area, marks: &mut Vec<Line>) -> bool {
    let outer = inner.grown(MAX_MARK_LENGTH).intersection(room);
    let mut complete = true;
    for (axis, along) in [(X, Y), (Y, X)] {
        let mut cuts: Vec<f64> = fronts
            .iter()
            .flat_map(|front| [front.cut.start[axis], front.cut.end[axis]])
            .collect();
        cuts.sort_by(f64::total_cmp);
        cuts.dedup_by(|a, b| (*a - *b).abs() < TOLERANCE);
        for (from, to) in [
            (outer.start[along], inner.start[along]),
            (inner.end[along], outer.end[along]),
        ] {
            let mut band = outer;
            band.start[along] = from;
            band.end[along] = to;
            if to - from > MIN_MARK_LENGTH - TOLERANCE {
                marks.extend(cuts.iter().map(|cut| band.line_at(axis, *cut)));
            } else {
                complete = false;
            }
        }
    }
    complete
}

/// A small cross at each distinct corner of the pieces.
fn ticks(fronts: &[Placement], room: Area) -> Vec<Line> {
    let mut corners: Vec<_> = fronts
        .iter()
        .flat_map(|front| front.cut.corners())
        .collect();
    let key = |corner: &[f64; 2]| corner.map(|at| (at * 100.0).round() as i64);
    corners.sort_by_key(key);
    corners.dedup_by_key(|corner| key(corner));
    let cross = |corner: [f64; 2]| {
        let around = Area::new(corner, [0.0; 2]).grown(TICK).intersection(room);
        [X, Y].map(|axis| around.line_at(axis, corner[axis]))
    };
    corners.into_iter().flat_map(cross).collect()
}

/// Dashes along the pieces' edges at which the coordinate `axis` is constant, with one centred on
/// each corner.
fn dashes(fronts: &[Placement], axis: Axis, room: Area) -> Vec<Line> {
    let along = 1 - axis;
    let mut dashes = Vec::new();
    for Placement { cut, .. } in fronts {
        let steps = (cut.length(along) / DASH_STEP).ceil();
        for step in 0..=steps as usize {
            let middle = cut.start[along] + cut.length(along) * step as f64 / steps;
            let mut band = room;
            band.start[along] = room.start[along].max(middle - DASH / 2.0);
            band.end[along] = room.end[along].min(middle + DASH / 2.0);
            dashes.extend([cut.start[axis], cut.end[axis]].map(|at| band.line_at(axis, at)));
        }
    }
    // Neighbours share edges and corners.
    let key = |[start, _]: &Line| start.map(|at| (at * 100.0).round() as i64);
    dashes.sort_by_key(key);
    dashes.dedup_by_key(|dash| key(dash));
    dashes
}
