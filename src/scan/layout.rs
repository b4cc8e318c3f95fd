//! Where everything lies on a drawing sheet. Printed sheets must scan for good, so none of these
//! figures may change.
//!
//! Lengths are millimetres from the top left marker's corner. The sheet is the same on A4 and
//! Letter, and is scaled to other papers, so a photo need not say what it was printed on.

use crate::sheet::{Area, Point, X, Y};
use crate::units::Size;

/// The box around all six markers.
pub const SHEET: Size = Size::new(190.0, 259.0);

/// A fiducial marker is 7 × 7 cells: a black rim around a pattern that tells it from the others,
/// and which way up it is.
pub const MARKER_CELLS: usize = 7;
pub const MARKER_SIDE: f64 = 14.0;
/// Each marker's inner 5 × 5 cells, row by row from the lowest bit. The markers run along the top
/// from the left, then along the bottom.
const MARKER_PATTERNS: [u32; MARKERS] = [
    0x019a_c27c,
    0x00c7_9505,
    0x010e_2571,
    0x0102_b48f,
    0x0084_4fbc,
    0x0009_437b,
];
pub const MARKERS: usize = 6;
pub const CORNER_MARKERS: [usize; 4] = [0, 2, 3, 5];

/// The code lies in four strips between the markers. A strip's first row is always the same, to
/// find it by.
pub const STRIPS: usize = 4;
pub const STRIP_COLUMNS: usize = 40;
pub const STRIP_ROWS: usize = 6;
/// The side of a strip's square cells.
pub const STRIP_CELL: f64 = 1.7;
/// The synchronisation pattern in each strip's first row, from the lowest bit.
const FIRST_ROW: u64 = 0x4e_3534_ccae;

/// How far outside its frame a border starts and ends. The gap keeps a blurred border out of the
/// drawing.
pub const BORDER: [f64; 2] = [1.2, 2.0];
/// Beads on the border show where a curled sheet has taken each part of it.
pub const BEAD_RADIUS: f64 = 1.6;
/// About how far apart the beads are.
const BEAD_PITCH: f64 = 24.0;
/// The clear paper around a frame, border included. The label lies above that.
pub const SURROUND: f64 = 5.5;
const LABEL_HEIGHT: f64 = 6.0;

/// The columns and rows of frames that a sheet may have, with the most frames first.
pub const GRIDS: [[usize; 2]; 5] = [[2, 2], [1, 3], [1, 2], [2, 1], [1, 1]];

/// Where a marker lies.
pub fn marker(index: usize) -> Area {
    let across = (index % 3) as f64 / 2.0;
    let down = (index / 3) as f64;
    Area::new(
        [
            across * (SHEET.width - MARKER_SIDE),
            down * (SHEET.height - MARKER_SIDE),
        ],
        [MARKER_SIDE; 2],
    )
}

pub fn is_marker_black(index: usize, column: usize, row: usize) -> bool {
    let inner = 1..MARKER_CELLS - 1;
    !inner.contains(&column)
        || !inner.contains(&row)
        || MARKER_PATTERNS[index] >> ((row - 1) * 5 + column - 1) & 1 == 1
}

/// Where a cell of a strip lies. Each strip starts to the right of a marker.
pub fn strip_cell(strip: usize, column: usize, row: usize) -> Area {
    let [x, y] = marker(strip + strip / 2).start;
    Area::new(
        [
            x + 17.0 + column as f64 * STRIP_CELL,
            y + 1.9 + row as f64 * STRIP_CELL,
        ],
        [STRIP_CELL; 2],
    )
}

pub fn is_first_row_black(column: usize) -> bool {
    FIRST_ROW >> column & 1 == 1
}

/// The cell of one bit of the code. The bits are interleaved, so that a blot never covers a run of
/// them.
pub fn code_cell(bit: usize) -> Area {
    let place = bit / STRIPS * 77 % (STRIP_COLUMNS * (STRIP_ROWS - 1));
    strip_cell(
        bit % STRIPS,
        place % STRIP_COLUMNS,
        1 + place / STRIP_COLUMNS,
    )
}

/// The largest frame of this width over height that fits a place of a grid.
pub fn frame([columns, rows]: [usize; 2], place: usize, aspect: f64) -> Area {
    let cell = [192.0 / columns as f64, 212.0 / rows as f64];
    let room = [
        cell[X] - 2.0 * SURROUND,
        cell[Y] - 2.0 * SURROUND - LABEL_HEIGHT,
    ];
    let width = room[X].min(room[Y] * aspect);
    let x = -1.0 + ((place % columns) as f64 + 0.5) * cell[X];
    let y = 24.0 + ((place / columns) as f64 + 0.5) * cell[Y] + LABEL_HEIGHT / 2.0;
    Area::new(
        [x - width / 2.0, y - width / aspect / 2.0],
        [width, width / aspect],
    )
}

/// The centres of a frame's beads: one at each corner, and others evenly along each side.
pub fn beads(frame: Area) -> Vec<Point> {
    let mut beads = frame.grown(BORDER[1]).corners().to_vec();
    let outer = frame.grown(BORDER[0] + BEAD_RADIUS);
    for (along, across) in [(X, Y), (Y, X)] {
        let gaps = (frame.length(along) / BEAD_PITCH).round().max(1.0);
        for (bead, side) in
            (1..gaps as u32).flat_map(|bead| [(bead, outer.start), (bead, outer.end)])
        {
            let mut centre = [side[across]; 2];
            centre[along] = frame.start[along] + frame.length(along) * f64::from(bead) / gaps;
            beads.push(centre);
        }
    }
    beads
}

/// The signed distance from an area to a point, in the maximum norm. It is negative inside.
pub fn outside(area: Area, point: Point) -> f64 {
    let [x, y] =
        [X, Y].map(|axis| (area.start[axis] - point[axis]).max(point[axis] - area.end[axis]));
    x.max(y)
}

pub fn distance(a: Point, b: Point) -> f64 {
    (a[X] - b[X]).hypot(a[Y] - b[Y])
}
