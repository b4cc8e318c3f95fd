//! Finds each sheet in a photo, reads its code, and follows its curl.
//!
//! The markers give a first homography. The warp is then refined in rounds, each of which matches
//! more patterns in a view rectified by the round before: markers, code strips, and the beads on
//! the frames.

use image::RgbImage;
use rayon::prelude::*;

use super::code::{CODE_BITS, DecodeError, SheetCode};
use super::layout::{
    self, CORNER_MARKERS, MARKER_CELLS, MARKER_SIDE, MARKERS, STRIP_CELL, STRIPS, outside,
};
use super::markers::{self, Marker};
use super::pattern::{PIXELS_PER_MM, Pattern, RectifiedView};
use super::plane::{Plane, quantile};
use super::warp::{Landmark, Warp};
use crate::diag::Finding;
use crate::sheet::{Area, Point, X, Y};

/// Markers are looked for in a copy with about this many pixels along its longer side.
const SEARCH_SIZE: f64 = 1500.0;
/// The most blur that leaves a pencil line, as its standard deviation in millimetres.
const MAX_BLUR: f32 = 0.72;

/// How far from its predicted place each kind of pattern is looked for, in millimetres.
const FOUND_MARKER_REACH: f64 = 6.0;
const MISSING_MARKER_REACH: f64 = 12.0;
const STRIP_REACH: f64 = 3.0;
const COARSE_BEAD_REACH: f64 = 7.0;
const FINE_BEAD_REACH: f64 = 2.5;

/// A sheet that was found in a photo.
pub struct LocatedSheet {
    pub code: SheetCode,
    pub warp: Warp,
    /// Takes the warp's pixels, which are those of the downsampled copy, to the photo's.
    pub scale: f64,
    /// The brightness of black ink, where the paper's is 1.
    pub black: f32,
}

/// Why a sheet cannot be read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LocateError {
    /// Fewer than two markers were found.
    NoSheet,
    /// A corner marker is outside the photo, or hidden.
    CutOff,
    /// The markers are too soft, too few are legible, or the code fails its checksum.
    Blurred,
    /// Too few of a frame's beads are where a smooth warp would put them.
    Creased,
    LaterRelease,
}

impl LocateError {
    /// The message for the user, with what to do about it.
    pub fn finding(self) -> Finding {
        let (message, hint) = match self {
            LocateError::NoSheet => (
                "no drawing sheet is to be seen in this photo, or it is too blurred to find",
                "take a sharp photo of a whole sheet that `gamepress draw` made, \
                 with the black marks in its corners",
            ),
            LocateError::CutOff => (
                "a corner of the sheet is cut off or covered",
                "take the photo again from further away, \
                 so that it shows the black marks in all four corners",
            ),
            LocateError::Blurred => (
                "the photo is too blurred, or the sheet too small in it",
                "take it again from nearer and in more light: \
                 tap the sheet to focus, and hold the phone still",
            ),
            LocateError::Creased => (
                "the frames cannot be followed: the sheet is creased, or something lies on it",
                "smooth the sheet out on a table, and take the photo again",
            ),
            LocateError::LaterRelease => (
                "this sheet was made by a later gamepress",
                "upgrade gamepress",
            ),
        };
        Finding::invalid(message).hint(hint)
    }
}

/// Each sheet in the photo, or why it cannot be read. The list is never empty.
pub fn sheets(photo: &RgbImage) -> Vec<Result<LocatedSheet, LocateError>> {
    let longer_side = f64::from(photo.width().max(photo.height()));
    let factor = (longer_side / SEARCH_SIZE).round().max(1.0) as usize;
    let mut sheets = search(photo, factor);
    // A sheet that is small in the photo may be sharp enough at twice the resolution.
    let all_blurred = sheets
        .iter()
        .all(|sheet| matches!(sheet, Err(LocateError::Blurred)));
    if factor > 1 && all_blurred {
        let finer = search(photo, factor / 2);
        if !finer.is_empty() {
            sheets = finer;
        }
    }
    if sheets.is_empty() {
        sheets.push(Err(LocateError::NoSheet));
    }
    sheets
}

/// Looks for sheets in a copy of the photo that is downsampled by `factor`.
fn search(photo: &RgbImage, factor: usize) -> Vec<Result<LocatedSheet, LocateError>> {
    // Of coloured scribbles, the brightest channel shows the least.
    let grey = Plane::downsampled(photo, factor, |&[red, green, blue]| {
        red.max(green).max(blue)
    });
    let groups = markers::find(&grey);
    // Beside a whole sheet, a few markers are only the edge of the next one on the table.
    let whole = groups
        .iter()
        .filter(|group| markers::fixes_perspective(group))
        .count();
    groups
        .iter()
        .take(whole.max(1))
        .map(|group| read(&grey, group, factor as f64))
        .collect()
}

/// Fits the warp of the sheet that has these markers, and reads its code.
fn read(photo: &Plane, markers: &[Marker], scale: f64) -> Result<LocatedSheet, LocateError> {
    let mut warp = Warp::flat(markers::homography(markers).ok_or(LocateError::NoSheet)?);
    if markers.len() == 1 {
        // A blurred or patterned photo may show one by chance.
        return Err(LocateError::NoSheet);
    }
    if !markers::fixes_perspective(markers) {
        return Err(if has_all_corners(photo, &warp) {
            LocateError::Blurred
        } else {
            LocateError::CutOff
        });
    }

    let was_found = |index: usize| markers.iter().any(|marker| marker.index == index);
    let mut patterns = Vec::new();
    for index in 0..MARKERS {
        let reach = if was_found(index) {
            FOUND_MARKER_REACH
        } else {
            MISSING_MARKER_REACH
        };
        patterns.push((Pattern::marker(index), reach));
    }
    let view = RectifiedView::of(photo, &warp);
    let landmarks = refine(&view, &mut warp, &patterns, &[]);
    let view = RectifiedView::of(photo, &warp);
    let landmarks = refine(&view, &mut warp, &strip_patterns(), &landmarks);

    let view = RectifiedView::of(photo, &warp);
    let is_visible = |&index: &usize| was_found(index) || shows_marker(&view, index);
    if !has_all_corners(photo, &warp) || !CORNER_MARKERS.iter().all(is_visible) {
        return Err(LocateError::CutOff);
    }
    let (blurs, blacks): (Vec<f32>, Vec<f32>) = markers
        .iter()
        .map(|marker| blur_and_black(&view, marker.index))
        .unzip();
    if quantile(blurs, 0.5) > MAX_BLUR {
        return Err(LocateError::Blurred);
    }

    let cells: Vec<f32> = (0..CODE_BITS).map(|bit| blackness(&view, bit)).collect();
    let code = SheetCode::read(&cells).map_err(|error| match error {
        DecodeError::BadChecksum => LocateError::Blurred,
        DecodeError::LaterRelease => LocateError::LaterRelease,
    })?;
    fit_frames(photo, &view, &mut warp, &code, &landmarks)?;
    Ok(LocatedSheet {
        code,
        warp,
        scale,
        black: quantile(blacks, 0.5),
    })
}

/// Whether the warp puts all four corner markers, but for some of their rims, inside the photo.
fn has_all_corners(photo: &Plane, warp: &Warp) -> bool {
    let bounds = Area::new([0.0; 2], [photo.width as f64, photo.height as f64]);
    CORNER_MARKERS
        .iter()
        .flat_map(|&index| layout::marker(index).grown(-1.5).corners())
        .all(|corner| outside(bounds, warp.apply(corner)) < 0.0)
}

/// Three overlapping parts of each strip, with their reach.
fn strip_patterns() -> Vec<(Pattern, f64)> {
    (0..STRIPS)
        .flat_map(|strip| [0, 12, 24].map(|column| (Pattern::strip(strip, column), STRIP_REACH)))
        .collect()
}

/// Refines the warp by the frames' beads. It fails unless a third of each frame's are found.
fn fit_frames(
    photo: &Plane,
    view: &RectifiedView,
    warp: &mut Warp,
    code: &SheetCode,
    known: &[Landmark],
) -> Result<(), LocateError> {
    let frames: Vec<Area> = (0..code.frames.len())
        .map(|place| code.frame(place))
        .collect();
    let mut patterns = Vec::new();
    for &frame in &frames {
        for bead in layout::beads(frame) {
            patterns.push((Pattern::bead(frame, bead), COARSE_BEAD_REACH));
        }
    }
    refine(view, warp, &patterns, known);

    // Those that agreed show where to look for the rest.
    for (_, reach) in &mut patterns {
        *reach = FINE_BEAD_REACH;
    }
    let landmarks = refine(&RectifiedView::of(photo, warp), warp, &patterns, known);
    for frame in frames {
        let beads = layout::beads(frame);
        let found = landmarks
            .iter()
            .filter(|landmark| beads.contains(&landmark.at))
            .count();
        if 3 * found < beads.len() {
            return Err(LocateError::Creased);
        }
    }
    Ok(())
}

/// Looks for each pattern within its reach, and fits the warp to those that are found and those
/// already `known`. Returns the landmarks that agree with the fit.
fn refine(
    view: &RectifiedView,
    warp: &mut Warp,
    patterns: &[(Pattern, f64)],
    known: &[Landmark],
) -> Vec<Landmark> {
    let mut found: Vec<_> = patterns
        .par_iter()
        .filter_map(|(pattern, reach)| pattern.find(view, warp, *reach))
        .collect();
    found.extend(known);
    warp.fit_curl(&mut found);
    found
}

/// Whether a marker that could not be read is there under a scribble, which leaves its black cells
/// dark.
fn shows_marker(view: &RectifiedView, index: usize) -> bool {
    let area = layout::marker(index);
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
    let black = lattice(MARKER_CELLS, area)
        .filter(|((column, row), _)| layout::is_marker_black(index, *column, *row));
    quantile(black.map(|(_, point)| view.at(point)).collect(), 0.62) < 0.7 * paper
}

/// The blur of a marker's edges along the worse axis, in millimetres, and the brightness of its rim
/// relative to the paper.
fn blur_and_black(view: &RectifiedView, index: usize) -> (f32, f32) {
    let centre = layout::marker(index).centre();
    let edge = |across: usize, outward: f64| {
        // The edge spread function, from the middle of the rim to the paper.
        let brightness = |step: i32| {
            let depth = MARKER_SIDE / 2.0 + f64::from(step) / PIXELS_PER_MM;
            let at = |along: i32| {
                let mut point: Point = centre.map(|middle| middle + f64::from(along));
                point[across] = centre[across] + outward * depth;
                view.at(point)
            };
            (-4..=4).map(at).sum::<f32>()
        };
        let profile: Vec<f32> = (-3..=5).map(brightness).collect();
        let rim = profile[0];
        let paper = profile[profile.len() - 1];
        let rises = profile.windows(2).map(|pair| pair[1] - pair[0]);
        let steepest = rises.fold(1e-3, f32::max) * PIXELS_PER_MM as f32;
        // Under a Gaussian blur, a step's steepest slope is its height over σ√(2π).
        let sigma = (paper - rim) / steepest / std::f32::consts::TAU.sqrt();
        (sigma, rim / paper.max(1.0))
    };
    let (left_blur, left_black) = edge(X, -1.0);
    let (right_blur, right_black) = edge(X, 1.0);
    let (top_blur, top_black) = edge(Y, -1.0);
    let (bottom_blur, bottom_black) = edge(Y, 1.0);
    let blur = (left_blur + right_blur).max(top_blur + bottom_blur) / 2.0;
    let black = left_black.min(right_black).min(top_black).min(bottom_black);
    (blur, black)
}

/// How much darker a cell is than the cells around it, from -1 to 1.
fn blackness(view: &RectifiedView, bit: usize) -> f32 {
    let [x, y] = layout::code_cell(bit).centre();
    let mut darkest = f32::MAX;
    let mut lightest = 0.0_f32;
    for down in -2..=2 {
        for across in -2..=2 {
            let value = view.at([
                x + f64::from(across) * STRIP_CELL,
                y + f64::from(down) * STRIP_CELL,
            ]);
            darkest = darkest.min(value);
            lightest = lightest.max(value);
        }
    }
    (darkest + lightest - 2.0 * view.at([x, y])) / lightest.max(1.0)
}
