//! Finds each sheet in a photo, reads its code, and follows its curl.

use image::RgbImage;
use rayon::prelude::*;

use super::code::{CODE_BITS, SheetCode, Unread};
use super::layout::{
    self, CORNER_MARKS, MARK_CELLS, MARK_SIDE, MARKS, STRIP_CELL, STRIPS, outside,
};
use super::marks::{self, Mark};
use super::plane::{Plane, quantile};
use super::stencil::{PIXELS_PER_MM, Stencil, View};
use super::warp::{Landmark, Warp};
use crate::diag::Finding;
use crate::sheet::{Area, Point, X, Y};

/// Marks are looked for in a copy with about this many pixels along its longer side.
const SEARCH_SIZE: f64 = 1500.0;
/// The most blur that leaves a pencil line, as its standard deviation in millimetres.
const MOST_BLUR: f32 = 0.72;

pub struct Sheet {
    pub code: SheetCode,
    pub warp: Warp,
    /// The photo's pixels in one of those that the warp gives.
    pub scale: f64,
    /// The brightness of black ink, where the paper's is 1.
    pub black: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    NoSheet,
    CutOff,
    Blurred,
    Creased,
    LaterRelease,
}

impl Fault {
    pub fn finding(self) -> Finding {
        let (message, hint) = match self {
            Fault::NoSheet => (
                "no drawing sheet is to be seen in this photo, or it is too blurred to find",
                "take a sharp photo of a whole sheet that `gamepress draw` made, with the black marks in its corners",
            ),
            Fault::CutOff => (
                "a corner of the sheet is cut off or covered",
                "take the photo again from further away, so that it shows the black marks in all four corners",
            ),
            Fault::Blurred => (
                "the photo is too blurred, or the sheet too small in it",
                "take it again from nearer and in more light: tap the sheet to focus, and hold the phone still",
            ),
            Fault::Creased => (
                "the frames cannot be followed: the sheet is creased, or something lies on it",
                "smooth the sheet out on a table, and take the photo again",
            ),
            Fault::LaterRelease => (
                "this sheet was made by a later gamepress",
                "upgrade gamepress",
            ),
        };
        Finding::invalid(message).hint(hint)
    }
}

/// At least one sheet or fault.
pub fn sheets(photo: &RgbImage) -> Vec<Result<Sheet, Fault>> {
    let search = |side: usize| {
        // Of coloured scribbles, the brightest channel shows the least.
        let grey = Plane::averaged(photo, side, |&[red, green, blue]| red.max(green).max(blue));
        let found = marks::find(&grey);
        // Beside a whole sheet, a few marks are only the edge of the next one on the table.
        let whole = found
            .iter()
            .filter(|marks| marks::fix_a_sheet(marks))
            .count();
        found
            .iter()
            .take(whole.max(1))
            .map(|marks| read(&grey, marks, side as f64))
            .collect::<Vec<_>>()
    };
    let side = (f64::from(photo.width().max(photo.height())) / SEARCH_SIZE)
        .round()
        .max(1.0) as usize;
    let mut sheets = search(side);
    if side > 1
        && sheets
            .iter()
            .all(|sheet| matches!(sheet, Err(Fault::Blurred)))
    {
        sheets = Some(search(side / 2))
            .filter(|finer| !finer.is_empty())
            .unwrap_or(sheets);
    }
    if sheets.is_empty() {
        vec![Err(Fault::NoSheet)]
    } else {
        sheets
    }
}

fn read(photo: &Plane, marks: &[Mark], scale: f64) -> Result<Sheet, Fault> {
    let mut warp = Warp::flat(marks::perspective(marks).ok_or(Fault::NoSheet)?);
    let whole = Area::new([0.0; 2], [photo.width as f64, photo.height as f64]);
    let is_in_photo = |warp: &Warp, mark: usize| {
        layout::mark(mark)
            .grown(-1.5)
            .corners()
            .iter()
            .all(|&corner| outside(whole, warp.apply(corner)) < 0.0)
    };
    if marks.len() == 1 {
        // A blurred or patterned photo may show one by chance.
        return Err(Fault::NoSheet);
    } else if !marks::fix_a_sheet(marks) {
        return Err(
            if CORNER_MARKS.iter().all(|&mark| is_in_photo(&warp, mark)) {
                Fault::Blurred
            } else {
                Fault::CutOff
            },
        );
    }
    let was_found = |index: usize| marks.iter().any(|mark| mark.index == index);
    let reach = |index: usize| if was_found(index) { 6.0 } else { 12.0 };
    let stencils: Vec<_> = (0..MARKS)
        .map(|index| (Stencil::mark(index), reach(index)))
        .collect();
    let known = follow(&View::of(photo, &warp), &mut warp, &stencils, &[]);
    let stencils =
        (0..STRIPS).flat_map(|strip| [0, 12, 24].map(|first| (Stencil::strip(strip, first), 3.0)));
    let known = follow(
        &View::of(photo, &warp),
        &mut warp,
        &stencils.collect::<Vec<_>>(),
        &known,
    );

    let view = View::of(photo, &warp);
    if !CORNER_MARKS
        .iter()
        .all(|&mark| is_in_photo(&warp, mark) && (was_found(mark) || shows_mark(&view, mark)))
    {
        return Err(Fault::CutOff);
    }
    let (blurs, blacks): (Vec<f32>, Vec<f32>) = marks
        .iter()
        .map(|mark| sharpness(&view, mark.index))
        .unzip();
    if quantile(blurs, 0.5) > MOST_BLUR {
        return Err(Fault::Blurred);
    }
    let code = SheetCode::read(
        &(0..CODE_BITS)
            .map(|bit| blackness(&view, bit))
            .collect::<Vec<_>>(),
    );
    let code = code.map_err(|why| {
        if matches!(why, Unread::Garbled) {
            Fault::Blurred
        } else {
            Fault::LaterRelease
        }
    })?;

    let frames: Vec<Area> = (0..code.frames.len())
        .map(|place| code.frame(place))
        .collect();
    let beads = |&frame: &Area| {
        layout::beads(frame)
            .into_iter()
            .map(move |bead| (Stencil::bead(frame, bead), 7.0))
    };
    let mut stencils: Vec<_> = frames.iter().flat_map(beads).collect();
    follow(&view, &mut warp, &stencils, &known);
    // Those that agreed show where to look for the rest.
    for (_, reach) in stencils.iter_mut() {
        *reach = 2.5;
    }
    let found = follow(&View::of(photo, &warp), &mut warp, &stencils, &known);
    let is_followed = |&frame: &Area| {
        let beads = layout::beads(frame);
        3 * found
            .iter()
            .filter(|landmark| beads.contains(&landmark.at))
            .count()
            >= beads.len()
    };
    if !frames.iter().all(is_followed) {
        return Err(Fault::Creased);
    }
    Ok(Sheet {
        code,
        warp,
        scale,
        black: quantile(blacks, 0.5),
    })
}

/// Looks for each stencil within its reach, and bends the warp through those that are found and those `known` before.
fn follow(
    view: &View,
    warp: &mut Warp,
    stencils: &[(Stencil, f64)],
    known: &[Landmark],
) -> Vec<Landmark> {
    let mut found: Vec<_> = stencils
        .par_iter()
        .filter_map(|(stencil, reach)| stencil.find(view, warp, *reach))
        .collect();
    found.extend(known);
    warp.bend(&mut found);
    found
}

/// Whether a mark that could not be read is there under a scribble, which leaves its black cells dark.
fn shows_mark(view: &View, index: usize) -> bool {
    let area = layout::mark(index);
    let lattice = |side: usize, area: Area| {
        let at = move |axis: usize, step: usize| {
            area.start[axis] + area.length(axis) * (step as f64 + 0.5) / side as f64
        };
        (0..side * side).map(move |cell| {
            (
                (cell % side, cell / side),
                [at(X, cell % side), at(Y, cell / side)],
            )
        })
    };
    let around = lattice(24, area.grown(7.0)).filter(|(_, point)| outside(area, *point) > 2.0);
    let paper = quantile(around.map(|(_, point)| view.at(point)).collect(), 0.6);
    let black = lattice(MARK_CELLS, area)
        .filter(|((column, row), _)| layout::is_mark_black(index, *column, *row));
    quantile(black.map(|(_, point)| view.at(point)).collect(), 0.62) < 0.7 * paper
}

/// The blur of a mark's edges in the worse direction, and how bright its rim is beside the paper.
fn sharpness(view: &View, index: usize) -> (f32, f32) {
    let centre = layout::mark(index).centre();
    let edge = |across: usize, outward: f64| {
        // From the middle of the rim to the paper.
        let brightness = |step: i32| {
            let at = |along: i32| {
                let mut point: Point = centre.map(|middle| middle + f64::from(along));
                point[across] =
                    centre[across] + outward * (MARK_SIDE / 2.0 + f64::from(step) / PIXELS_PER_MM);
                view.at(point)
            };
            (-4..=4).map(at).sum::<f32>()
        };
        let profile: Vec<f32> = (-3..=5).map(brightness).collect();
        let steepest = profile
            .windows(2)
            .map(|pair| pair[1] - pair[0])
            .fold(1e-3, f32::max)
            * PIXELS_PER_MM as f32;
        (
            (profile[8] - profile[0]) / steepest / std::f32::consts::TAU.sqrt(),
            profile[0] / profile[8].max(1.0),
        )
    };
    let [left, right, top, bottom] = [edge(X, -1.0), edge(X, 1.0), edge(Y, -1.0), edge(Y, 1.0)];
    (
        (left.0 + right.0).max(top.0 + bottom.0) / 2.0,
        left.1.min(right.1).min(top.1).min(bottom.1),
    )
}

/// How much darker a cell is than the cells around it, from -1 to 1.
fn blackness(view: &View, bit: usize) -> f32 {
    let [x, y] = layout::code_cell(bit).centre();
    let near = (0..25).map(|at| {
        view.at([
            x + f64::from(at % 5 - 2) * STRIP_CELL,
            y + f64::from(at / 5 - 2) * STRIP_CELL,
        ])
    });
    let (darkest, lightest) = near.fold((f32::MAX, 0.0_f32), |(low, high), value| {
        (low.min(value), high.max(value))
    });
    (darkest + lightest - 2.0 * view.at([x, y])) / lightest.max(1.0)
}
