//! Where a sheet has room for its crop marks and its caption.

use super::tiles::BORDER;
use super::{Area, Axis, Line, Placement, SLACK, Sheet, X, Y, is_round};
use crate::game::Marks;

/// Between the bleed and a crop mark.
const CLEARANCE: f64 = 0.5;
const SHORTEST_MARK: f64 = 1.5;
const LONGEST_MARK: f64 = 4.0;
/// How far a corner tick runs along each cut.
const TICK: f64 = 1.2;
pub const CAPTION_HEIGHT: f64 = 3.2;

/// What guides the scissors, on the front page. The backs get the same, turned over, but for the ticks.
#[derive(Debug, Default)]
pub struct Guides {
    pub crop_marks: Vec<Line>,
    /// At the pieces' corners, where the paper leaves no room for crop marks.
    pub ticks: Vec<Line>,
    pub caption: Option<Caption>,
}

/// A strip along one edge of the printable area.
#[derive(Clone, Copy, Debug)]
pub struct Caption {
    pub area: Area,
    pub along: Axis,
}

impl Sheet {
    pub fn guides(&self) -> Guides {
        if self.marks == Marks::None {
            return Guides::default();
        }
        let inked = self
            .fronts
            .iter()
            .map(|front| front.bled)
            .fold(self.fronts[0].bled, Area::joined);
        let has_crop_marks =
            self.tile.is_some() || self.marks == Marks::Crop && !is_round(self.shape);
        let mut taken = inked.grown(CLEARANCE + if has_crop_marks { SHORTEST_MARK } else { 0.0 });
        if self.tile.is_some() {
            taken = taken.joined(self.fronts[0].cut.grown(BORDER));
        }
        if self.is_folded() {
            taken = taken.joined(self.frame.hinge.area(taken));
        }
        let (caption, beside_caption) = caption(self.frame.printable, taken).unzip();
        let mut guides = Guides {
            caption,
            ..Guides::default()
        };
        if has_crop_marks {
            let mut room = self
                .frame
                .room
                .within(beside_caption.unwrap_or(self.frame.room));
            if self.is_folded() {
                room = room.within(
                    self.frame
                        .hinge
                        .area(beside_caption.unwrap_or(self.frame.printable)),
                );
            }
            if !crop_marks(
                &self.fronts,
                inked.grown(CLEARANCE),
                room,
                &mut guides.crop_marks,
            ) {
                guides.ticks = ticks(&self.fronts, room);
            }
        }
        guides
    }
}

/// A strip at the foot of the page, or else its head or a side, and what is left of `printable` beside it.
fn caption(printable: Area, taken: Area) -> Option<(Caption, Area)> {
    [(Y, true), (Y, false), (X, false), (X, true)]
        .into_iter()
        .find_map(|(across, at_end)| {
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
            (spare > -SLACK).then_some((
                Caption {
                    area,
                    along: 1 - across,
                },
                rest,
            ))
        })
}

/// Adds a mark at both ends of every cut, between `inner` and the edge of `room`. False if some have no room.
fn crop_marks(fronts: &[Placement], inner: Area, room: Area, marks: &mut Vec<Line>) -> bool {
    let outer = inner.grown(LONGEST_MARK).within(room);
    let mut complete = true;
    for (axis, along) in [(X, Y), (Y, X)] {
        let mut cuts: Vec<f64> = fronts
            .iter()
            .flat_map(|front| [front.cut.start[axis], front.cut.end[axis]])
            .collect();
        cuts.sort_by(f64::total_cmp);
        cuts.dedup_by(|a, b| (*a - *b).abs() < SLACK);
        for (from, to) in [
            (outer.start[along], inner.start[along]),
            (inner.end[along], outer.end[along]),
        ] {
            let mut band = outer;
            band.start[along] = from;
            band.end[along] = to;
            if to - from > SHORTEST_MARK - SLACK {
                marks.extend(cuts.iter().map(|cut| band.line_at(axis, *cut)));
            } else {
                complete = false;
            }
        }
    }
    complete
}

fn ticks(fronts: &[Placement], room: Area) -> Vec<Line> {
    let mut corners: Vec<_> = fronts
        .iter()
        .flat_map(|front| front.cut.corners())
        .collect();
    let key = |corner: &[f64; 2]| corner.map(|at| (at * 100.0).round() as i64);
    corners.sort_by_key(key);
    corners.dedup_by_key(|corner| key(corner));
    let cross = |corner: [f64; 2]| {
        let around = Area::new(corner, [0.0; 2]).grown(TICK).within(room);
        [X, Y].map(|axis| around.line_at(axis, corner[axis]))
    };
    corners.into_iter().flat_map(cross).collect()
}
