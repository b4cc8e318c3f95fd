//! Detects the square fiducial markers in a photo, and groups them by sheet.
//!
//! The steps are the usual ones for such markers, as in ArUco (Garrido-Jurado et al., 2014):
//! adaptive thresholding, a quadrilateral for each dark region, and sampling its cells through a
//! homography. The cells are then correlated with each known pattern, which bears blur better than
//! reading them as bits.

use rayon::prelude::*;

use super::layout::{self, MARKER_CELLS, MARKER_SIDE, MARKERS, distance, is_marker_black};
use super::plane::Plane;
use super::warp::Homography;
use crate::sheet::{Point, X, Y};

/// A marker needs two pixels a cell.
const MIN_SIDE: f64 = 2.0 * MARKER_CELLS as f64;
/// The thresholds, as shares of the local mean. Faint ink needs a high one, and a shadow's edge
/// across a marker a low one.
const THRESHOLDS: [f32; 3] = [0.8, 0.6, 0.42];
/// No photo that is sharp enough holds more sheets than this.
const MAX_SHEETS: usize = 16;
/// A smaller dark region is no marker.
const MIN_PIXELS: usize = 80;
/// A marker covers less than the photo's area divided by this.
const MAX_AREA_DIVISOR: usize = 40;
/// The correlations that a marker must exceed, without and with its rim.
const MIN_INNER_CORRELATION: f32 = 0.78;
const MIN_WHOLE_CORRELATION: f32 = 0.75;
const UNIT_SQUARE: [Point; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];

/// A marker that was found in the photo.
#[derive(Clone, Copy)]
pub struct Marker {
    /// Which of the sheet's markers it is.
    pub index: usize,
    /// In the photo, clockwise from the one that is its top left on the sheet.
    corners: [Point; 4],
}

impl Marker {
    fn centre(&self) -> Point {
        mean(&self.corners)
    }

    /// Each corner on the sheet and in the photo.
    fn pairs(&self) -> impl Iterator<Item = (Point, Point)> {
        let [x, y] = layout::marker(self.index).start;
        UNIT_SQUARE
            .into_iter()
            .map(move |[across, down]| [x + across * MARKER_SIDE, y + down * MARKER_SIDE])
            .zip(self.corners)
    }
}

/// Whether the markers determine a perspective: three or more, from both the top and the bottom.
pub fn fixes_perspective(markers: &[Marker]) -> bool {
    markers.len() >= 3
        && markers
            .iter()
            .any(|marker| marker.index / 3 != markers[0].index / 3)
}

/// The map from sheet to photo that fits the markers' corners. It is affine if they are too few.
pub fn homography(markers: &[Marker]) -> Option<Homography> {
    Homography::fit(
        &markers.iter().flat_map(Marker::pairs).collect::<Vec<_>>(),
        !fixes_perspective(markers),
    )
}

/// The markers of each sheet, the sheet with the most first.
pub fn find(photo: &Plane) -> Vec<Vec<Marker>> {
    let local_mean = local_mean(photo);
    let found: Vec<Vec<Marker>> = THRESHOLDS
        .par_iter()
        .map(|&share| detect(photo, &local_mean, share))
        .collect();
    let mut markers: Vec<Marker> = Vec::new();
    for marker in found.into_iter().flatten() {
        if markers
            .iter()
            .all(|known| distance(known.centre(), marker.centre()) > MIN_SIDE / 2.0)
        {
            markers.push(marker);
        }
    }

    markers.truncate(MAX_SHEETS * MARKERS);
    let mut sheets = Vec::new();
    while let Some(sheet) = markers
        .iter()
        .map(|marker| grow_sheet(*marker, &markers))
        .min_by_key(|sheet| MARKERS - sheet.len())
    {
        markers.retain(|marker| sheet.iter().all(|taken| taken.corners != marker.corners));
        sheets.push(sheet);
    }
    sheets
}

/// Grows a sheet from one marker, greedily: each time by the one nearest to where the others
/// predict it.
fn grow_sheet(first: Marker, all: &[Marker]) -> Vec<Marker> {
    let mut sheet = vec![first];
    while let Some(estimate) = homography(&sheet) {
        // The reprojection error, relative to how far the fit is extrapolated.
        let error = |marker: &Marker| {
            let errors = marker
                .pairs()
                .map(|(on_sheet, seen)| distance(estimate.apply(on_sheet), seen));
            let gaps = sheet
                .iter()
                .map(|known| distance(known.centre(), marker.centre()));
            errors.fold(0.0, f64::max) / gaps.fold(f64::MAX, f64::min)
        };
        let candidates = all
            .iter()
            .filter(|marker| sheet.iter().all(|known| known.index != marker.index));
        // An affine guess, from too few markers, is further off.
        let max_error = if fixes_perspective(&sheet) { 0.25 } else { 0.5 };
        match candidates.min_by(|a, b| error(a).total_cmp(&error(b))) {
            Some(&next) if error(&next) < max_error => sheet.push(next),
            _ => break,
        }
    }
    sheet
}

/// The side in pixels of the blocks for which the local mean is computed.
const BLOCK: usize = 8;

/// The mean brightness of the 11 × 11 blocks around each block.
fn local_mean(photo: &Plane) -> Plane {
    let mean = |plane: &Plane, [x, y]: [isize; 2], side: isize| {
        (0..side * side)
            .map(|at| plane.at(x + at % side, y + at / side))
            .sum::<f32>()
            / (side * side) as f32
    };
    let width = photo.width.div_ceil(BLOCK);
    let height = photo.height.div_ceil(BLOCK);
    let blocks = Plane::from_fn(width, height, |x, y| {
        mean(
            photo,
            [x, y].map(|at| (at * BLOCK) as isize),
            BLOCK as isize,
        )
    });
    Plane::from_fn(width, height, |x, y| {
        mean(&blocks, [x, y].map(|at| at as isize - 5), 11)
    })
}

/// The markers among the connected regions that are darker than `share` of the local mean.
fn detect(photo: &Plane, local_mean: &Plane, share: f32) -> Vec<Marker> {
    let width = photo.width;
    let height = photo.height;
    let mut is_dark = vec![false; width * height];
    for y in 1..height.saturating_sub(1) {
        for x in 1..width.saturating_sub(1) {
            is_dark[y * width + x] = photo.values[y * width + x]
                < share * local_mean.values[y / BLOCK * local_mean.width + x / BLOCK];
        }
    }
    let mut markers = Vec::new();
    let mut component = Vec::new();
    for start in 0..is_dark.len() {
        if !std::mem::take(&mut is_dark[start]) {
            continue;
        }
        flood_fill(&mut is_dark, width, start, &mut component);
        if (MIN_PIXELS..is_dark.len() / MAX_AREA_DIVISOR).contains(&component.len()) {
            let points: Vec<Point> = component
                .iter()
                .map(|at| [(at % width) as f64 + 0.5, (at / width) as f64 + 0.5])
                .collect();
            markers.extend(corners(&points).and_then(|corners| identify(photo, corners)));
        }
    }
    markers
}

/// Puts the 4-connected component of `start` into `component`, breadth first, and clears it in
/// `is_dark`. The image's outermost pixels must not be dark.
fn flood_fill(is_dark: &mut [bool], width: usize, start: usize, component: &mut Vec<usize>) {
    component.clear();
    component.push(start);
    let mut next = 0;
    while let Some(&at) = component.get(next) {
        for neighbour in [at - 1, at + 1, at - width, at + width] {
            if std::mem::take(&mut is_dark[neighbour]) {
                component.push(neighbour);
            }
        }
        next += 1;
    }
}

fn mean(points: &[Point]) -> Point {
    [X, Y].map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64)
}

/// The corners of a region, clockwise, if it may be a marker. The point furthest from the centroid
/// and the one furthest from that make a diagonal. The other corners are the points furthest from
/// it on each side.
fn corners(points: &[Point]) -> Option<[Point; 4]> {
    let maximising = |measure: &dyn Fn(Point) -> f64| {
        points
            .iter()
            .map(|&point| (measure(point), point))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, point)| point)
    };
    let furthest_from =
        |[x, y]: Point| maximising(&|point| (point[X] - x).powi(2) + (point[Y] - y).powi(2));
    let first = furthest_from(mean(points))?;
    let third = furthest_from(first)?;
    let side = |point: Point| (third[Y] - first[Y]) * point[X] - (third[X] - first[X]) * point[Y];
    let corners = [
        first,
        maximising(&side)?,
        third,
        maximising(&|point| -side(point))?,
    ];
    // Blur rounds a corner off, and a pixel's centre lies inside it.
    let centre = mean(&corners);
    let corners = corners.map(|corner| {
        let further = 1.0 + 1.0 / distance(corner, centre).max(1.0);
        [X, Y].map(|axis| centre[axis] + (corner[axis] - centre[axis]) * further)
    });
    let sides = [0, 1, 2, 3].map(|index| distance(corners[index], corners[(index + 1) % 4]));
    let longest = sides.into_iter().fold(0.0, f64::max);
    sides
        .iter()
        .all(|&side| side >= MIN_SIDE.max(longest / 3.0))
        .then_some(corners)
}

/// The marker that a quadrilateral shows, in any of four rotations.
fn identify(photo: &Plane, mut corners: [Point; 4]) -> Option<Marker> {
    let cells =
        || (0..MARKER_CELLS * MARKER_CELLS).map(|cell| (cell % MARKER_CELLS, cell / MARKER_CELLS));
    for _ in 0..4 {
        corners.rotate_left(1);
        let square = Homography::fit(
            &UNIT_SQUARE.into_iter().zip(corners).collect::<Vec<_>>(),
            false,
        )?;
        let seen = |(column, row)| {
            photo.sample(
                square
                    .apply([column, row].map(|at: usize| (at as f64 + 0.5) / MARKER_CELLS as f64)),
            )
        };
        let seen: Vec<f32> = cells().map(seen).collect();
        for index in 0..MARKERS {
            let samples = || cells().zip(seen.iter().copied());
            let expected = |((column, row), value): ((usize, usize), f32)| {
                (is_marker_black(index, column, row), value)
            };
            let inside_rim = 1..MARKER_CELLS - 1;
            let inner = samples().filter(|((column, row), _)| {
                inside_rim.contains(column) && inside_rim.contains(row)
            });
            if correlation(inner.map(expected)) > MIN_INNER_CORRELATION
                && correlation(samples().map(expected)) > MIN_WHOLE_CORRELATION
            {
                return Some(Marker { index, corners });
            }
        }
    }
    None
}

/// The normalised cross-correlation of brightness with a pattern of black (true) and white: 1 at
/// best, and about 0 by chance.
#[inline]
pub fn correlation(samples: impl Iterator<Item = (bool, f32)>) -> f32 {
    let mut count = 0.0;
    let mut whites = 0.0;
    let mut sum = 0.0;
    let mut white_sum = 0.0;
    let mut squares = 0.0;
    for (is_black, value) in samples {
        let white = f32::from(!is_black);
        count += 1.0;
        whites += white;
        sum += value;
        white_sum += white * value;
        squares += value * value;
    }
    // The last term keeps a patch with no contrast from matching by its noise.
    let spread: f32 = squares - sum * sum / count + 9.0 * count;
    (white_sum - whites * sum / count) / (spread * whites * (1.0 - whites / count)).sqrt().max(1e-6)
}
