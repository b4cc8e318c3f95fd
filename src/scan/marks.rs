//! Finds the sheets' marks in a photo, and sorts them by sheet.

use rayon::prelude::*;

use super::layout::{self, MARK_CELLS, MARK_SIDE, MARKS, distance, is_mark_black};
use super::plane::Plane;
use super::warp::Perspective;
use crate::sheet::{Point, X, Y};

/// A mark needs two pixels a cell.
const LEAST_SIDE: f64 = 2.0 * MARK_CELLS as f64;
const UNIT_SQUARE: [Point; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];

#[derive(Clone, Copy)]
pub struct Mark {
    pub index: usize,
    /// In the photo, clockwise from the one that is its top left on the sheet.
    corners: [Point; 4],
}

impl Mark {
    fn centre(&self) -> Point {
        mean(&self.corners)
    }

    /// Each corner on the sheet and in the photo.
    fn pairs(&self) -> impl Iterator<Item = (Point, Point)> {
        let [x, y] = layout::mark(self.index).start;
        UNIT_SQUARE
            .into_iter()
            .map(move |[across, down]| [x + across * MARK_SIDE, y + down * MARK_SIDE])
            .zip(self.corners)
    }
}

/// Whether the marks are spread widely enough to show the sheet's slant.
pub fn fix_a_sheet(marks: &[Mark]) -> bool {
    marks.len() >= 3
        && marks
            .iter()
            .any(|mark| mark.index / 3 != marks[0].index / 3)
}

pub fn perspective(marks: &[Mark]) -> Option<Perspective> {
    Perspective::through(
        &marks.iter().flat_map(Mark::pairs).collect::<Vec<_>>(),
        !fix_a_sheet(marks),
    )
}

/// The marks of each sheet, the sheet with the most first.
pub fn find(photo: &Plane) -> Vec<Vec<Mark>> {
    // Faint ink needs a high threshold, and a shadow's edge across a mark a low one.
    let around = surroundings(photo);
    let found: Vec<Vec<Mark>> = [0.8, 0.6, 0.42]
        .par_iter()
        .map(|&share| darker_than(photo, &around, share))
        .collect();
    let mut marks: Vec<Mark> = Vec::new();
    for mark in found.into_iter().flatten() {
        if marks
            .iter()
            .all(|known| distance(known.centre(), mark.centre()) > LEAST_SIDE / 2.0)
        {
            marks.push(mark);
        }
    }
    // No photo that is sharp enough holds more sheets than this.
    marks.truncate(16 * MARKS);
    let mut sheets = Vec::new();
    while let Some(sheet) = marks
        .iter()
        .map(|mark| gather(*mark, &marks))
        .min_by_key(|sheet| MARKS - sheet.len())
    {
        marks.retain(|mark| sheet.iter().all(|taken| taken.corners != mark.corners));
        sheets.push(sheet);
    }
    sheets
}

/// Grows a sheet from one mark, each time by the mark that lies nearest to where the others expect it.
fn gather(first: Mark, all: &[Mark]) -> Vec<Mark> {
    let mut sheet = vec![first];
    while let Some(guess) = perspective(&sheet) {
        let miss = |mark: &Mark| {
            let worst = mark
                .pairs()
                .map(|(on_sheet, seen)| distance(guess.apply(on_sheet), seen))
                .fold(0.0, f64::max);
            worst
                / sheet
                    .iter()
                    .map(|known| distance(known.centre(), mark.centre()))
                    .fold(f64::MAX, f64::min)
        };
        let open = all
            .iter()
            .filter(|mark| sheet.iter().all(|known| known.index != mark.index));
        match open.min_by(|a, b| miss(a).total_cmp(&miss(b))) {
            Some(&next) if miss(&next) < if fix_a_sheet(&sheet) { 0.25 } else { 0.5 } => {
                sheet.push(next)
            }
            _ => break,
        }
    }
    sheet
}

const BLOCK: usize = 8;

/// The mean brightness around each block of pixels.
fn surroundings(photo: &Plane) -> Plane {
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

/// The marks among the patches that have under `share` of the brightness around them.
fn darker_than(photo: &Plane, around: &Plane, share: f32) -> Vec<Mark> {
    let width = photo.width;
    let height = photo.height;
    let mut is_dark = vec![false; width * height];
    for y in 1..height.saturating_sub(1) {
        for x in 1..width.saturating_sub(1) {
            is_dark[y * width + x] = photo.values[y * width + x]
                < share * around.values[y / BLOCK * around.width + x / BLOCK];
        }
    }
    let mut marks = Vec::new();
    let mut patch = Vec::new();
    for start in 0..is_dark.len() {
        if !std::mem::take(&mut is_dark[start]) {
            continue;
        }
        patch.clear();
        patch.push(start);
        let mut next = 0;
        while let Some(&at) = patch.get(next) {
            for beside in [at - 1, at + 1, at - width, at + width] {
                if std::mem::take(&mut is_dark[beside]) {
                    patch.push(beside);
                }
            }
            next += 1;
        }
        if (80..is_dark.len() / 40).contains(&patch.len()) {
            let points: Vec<Point> = patch
                .iter()
                .map(|at| [(at % width) as f64 + 0.5, (at / width) as f64 + 0.5])
                .collect();
            marks.extend(corners(&points).and_then(|corners| identify(photo, corners)));
        }
    }
    marks
}

fn mean(points: &[Point]) -> Point {
    [X, Y].map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64)
}

/// The corners of a patch that is a quadrilateral, clockwise.
fn corners(points: &[Point]) -> Option<[Point; 4]> {
    let most = |measure: &dyn Fn(Point) -> f64| {
        points
            .iter()
            .map(|&point| (measure(point), point))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, point)| point)
    };
    let furthest_from =
        |[x, y]: Point| most(&|point| (point[X] - x).powi(2) + (point[Y] - y).powi(2));
    let first = furthest_from(mean(points))?;
    let third = furthest_from(first)?;
    let side = |point: Point| (third[Y] - first[Y]) * point[X] - (third[X] - first[X]) * point[Y];
    let corners = [first, most(&side)?, third, most(&|point| -side(point))?];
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
        .all(|&side| side >= LEAST_SIDE.max(longest / 3.0))
        .then_some(corners)
}

/// The mark that a quadrilateral shows, any way up.
fn identify(photo: &Plane, mut corners: [Point; 4]) -> Option<Mark> {
    let cells = || (0..MARK_CELLS * MARK_CELLS).map(|cell| (cell % MARK_CELLS, cell / MARK_CELLS));
    for _ in 0..4 {
        corners.rotate_left(1);
        let square = Perspective::through(
            &UNIT_SQUARE.into_iter().zip(corners).collect::<Vec<_>>(),
            false,
        )?;
        let seen = |(column, row)| {
            photo.sample(
                square.apply([column, row].map(|at: usize| (at as f64 + 0.5) / MARK_CELLS as f64)),
            )
        };
        let seen: Vec<f32> = cells().map(seen).collect();
        for index in 0..MARKS {
            let all = || {
                cells()
                    .zip(&seen)
                    .map(|((column, row), &value)| (is_mark_black(index, column, row), value))
            };
            let is_inner = |&(cell, _): &(usize, _)| {
                [cell % MARK_CELLS, cell / MARK_CELLS]
                    .iter()
                    .all(|at| (1..6).contains(at))
            };
            let pattern = all().enumerate().filter(is_inner).map(|(_, cell)| cell);
            if correlation(pattern) > 0.78 && correlation(all()) > 0.75 {
                return Some(Mark { index, corners });
            }
        }
    }
    None
}

/// How well brightness follows a pattern of black (true) and white: 1 at best, and about 0 by chance.
#[inline]
pub fn correlation(samples: impl Iterator<Item = (bool, f32)>) -> f32 {
    let mut count = 0.0;
    let mut whites = 0.0;
    let mut sum = 0.0;
    let mut white_sum = 0.0;
    let mut squares = 0.0;
    for (is_black, value) in samples {
        let white = f32::from(!is_black);
        count = count + 1.0;
        whites = whites + white;
        sum = sum + value;
        white_sum = white_sum + white * value;
        squares = squares + value * value;
    }
    // The last term keeps a patch with no contrast from matching by its noise.
    let spread: f32 = squares - sum * sum / count + 9.0 * count;
    (white_sum - whites * sum / count) / (spread * whites * (1.0 - whites / count)).sqrt().max(1e-6)
}
