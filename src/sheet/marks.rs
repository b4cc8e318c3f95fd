//! Where a sheet has room for its crop marks and its caption.
//!
//! Crop marks lie outside the block of pieces, in line with each cut. The caption takes the first
//! edge of the paper that has room for it, and the marks are shortened to keep clear.

use super::tiles::BORDER;
use super::{Area, Axis, Line, Placement, Sheet, SheetFormat, TOLERANCE, X, Y, is_round};
use crate::game::Marks;

/// Between the bleed and a crop mark.
const CLEARANCE: f64 = 0.5;
/// A crop mark is as long as there is room for, between these limits.
const MIN_MARK_LENGTH: f64 = 1.5;
const MAX_MARK_LENGTH: f64 = 4.0;
/// How far a corner tick runs along each cut.
const TICK: f64 = 1.2;
pub const CAPTION_HEIGHT: f64 = 3.2;

/// The marks that guide the scissors, on the front page. The back gets their mirror image, without
/// the ticks.
#[derive(Debug, Default)]
pub struct CutGuides {
    pub crop_marks: Vec<Line>,
    /// At the pieces' corners, where the paper leaves no room for crop marks.
    pub ticks: Vec<Line>,
    pub caption: Option<Caption>,
}

/// A strip along one edge of the printable area.
#[derive(Clone, Copy, Debug)]
pub struct Caption {
    pub area: Area,
    /// The direction in which its text runs.
    pub along: Axis,
}

impl Sheet {
    /// The crop marks, ticks and caption that this sheet has room for.
    pub fn guides(&self) -> CutGuides {
        if self.marks == Marks::None {
            return CutGuides::default();
        }
        let inked = self
            .fronts
            .iter()
            .map(|front| front.bled)
            .fold(self.fronts[0].bled, Area::union);
        let has_crop_marks =
            self.tile.is_some() || self.marks == Marks::Crop && !is_round(self.shape);
        // What the caption must keep clear of: the art, the shortest marks, and any seam labels.
        let mut taken = inked.grown(CLEARANCE + if has_crop_marks { MIN_MARK_LENGTH } else { 0.0 });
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
        if !has_crop_marks {
            return guides;
        }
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
        let inner = inked.grown(CLEARANCE);
        let is_complete = crop_marks(&self.fronts, inner, room, &mut guides.crop_marks);
        if !is_complete {
            guides.ticks = ticks(&self.fronts, room);
        }
        guides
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
