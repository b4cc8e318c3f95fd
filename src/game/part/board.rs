//! Where the spaces of a generated board lie: along a winding track, in a grid or in a honeycomb.
//!
//! The spaces fill a rectangle inside the board's shape, below a title if there is room for one.
//! The pitch is the distance between neighbouring cells, or between a track's lanes.

use std::f64::consts::{FRAC_PI_2, PI};

use super::map::{LinkPath, MapDetails};
use super::plane::{Point, step};
use super::sheet::ScoreSheet;
use super::stations::Race;
use crate::game::Shape;
use crate::game::read::choice;
use crate::units::Size;

choice!(BoardLayout { Track = "track", Grid = "grid", Hex = "hex", Map = "map", Sheet = "sheet" });

/// What fits inside the margins of both A4 and Letter.
pub(super) const ONE_SHEET: Size = Size::new(190.0, 260.0);
/// A track's share of the distance between two of its lanes.
const TRACK_SHARE: f64 = 0.76;
/// The first and last space of a track are this much longer than the others.
const END_LENGTH: f64 = 1.5;
/// A board with less spare height than this, in mm, gets no title.
const MIN_TITLE_HEIGHT: f64 = 12.0;
const MAX_TITLE_HEIGHT: f64 = 30.0;
/// The largest cell, in mm, of a board whose size is not given.
const MAX_DEFAULT_PITCH: f64 = 45.0;
const MAX_LANES: usize = 200;

/// The geometry of a generated board.
#[derive(Debug)]
pub struct Board {
    pub layout: BoardLayout,
    /// Columns and rows. A track has none.
    pub cells: Option<[usize; 2]>,
    /// From the start of a track, or row by row from the top left; or a map's places, or a sheet's
    /// lines.
    pub spaces: Vec<Space>,
    /// Each ladder or slide, as the indexes of the spaces that it leads from and to.
    pub links: Vec<[usize; 2]>,
    /// The top left corner and the size of the room above the spaces, if there is any for a title.
    pub title_area: Option<(Point, Size)>,
    /// For a track whose spaces with words or pictures are larger than the plain ones.
    pub race: Option<Race>,
    /// One for each link of a map.
    pub link_paths: Vec<LinkPath>,
    pub map: Option<MapDetails>,
    pub sheet: Option<ScoreSheet>,
}

/// One cell, or one stretch of a track.
#[derive(Debug)]
pub struct Space {
    pub centre: Point,
    /// About the diameter of the largest circle that it holds.
    pub inner_diameter: f64,
    pub outline: Vec<Point>,
}

impl Board {
    /// Lays `count` spaces out: in `cells`, or else along a track.
    pub fn new(
        layout: BoardLayout,
        cells: Option<[usize; 2]>,
        count: usize,
        size: Size,
        shape: Shape,
    ) -> Board {
        let Frame {
            corner,
            room,
            title_area,
        } = Frame::of(layout, cells, size, shape);
        let spaces = match cells {
            Some(cells) => cells_in(layout, cells, corner, room),
            None => Track::best(count, corner, room).spaces(count),
        };
        Board {
            cells,
            title_area,
            ..Board::of_spaces(layout, spaces)
        }
    }

    /// A board with nothing but its spaces.
    pub(super) fn of_spaces(layout: BoardLayout, spaces: Vec<Space>) -> Board {
        Board {
            layout,
            cells: None,
            spaces,
            links: Vec::new(),
            title_area: None,
            race: None,
            link_paths: Vec::new(),
            map: None,
            sheet: None,
        }
    }

    /// One sheet of paper, or as much of it as the cells need.
    pub fn default_size(layout: BoardLayout, cells: Option<[usize; 2]>) -> Size {
        const MARGIN: f64 = 8.0;
        let Some(cells) = cells else { return ONE_SHEET };
        let extent = extent(layout, cells);
        let sheet = if extent.width > extent.height {
            ONE_SHEET.rotated()
        } else {
            ONE_SHEET
        };
        let printable = Size::new(sheet.width - 2.0 * MARGIN, sheet.height - 2.0 * MARGIN);
        let pitch = pitch(layout, cells, printable).min(MAX_DEFAULT_PITCH);
        let side = |cells: f64| (cells * pitch + 2.0 * MARGIN).round();
        Size::new(side(extent.width), side(extent.height))
    }
}

/// The rectangle that a board's spaces fill, and the room for a title above it.
pub(super) struct Frame {
    pub corner: Point,
    pub room: Size,
    pub title_area: Option<(Point, Size)>,
}

impl Frame {
    pub fn of(layout: BoardLayout, cells: Option<[usize; 2]>, size: Size, shape: Shape) -> Frame {
        // The share of the width and height that a rectangle inside the shape can have.
        let share = match shape {
            Shape::Circle => [0.72, 0.72],
            Shape::Hexagon if size.width > size.height => [0.64, 0.76],
            Shape::Hexagon => [0.76, 0.64],
            _ => [1.0, 1.0],
        };
        let margin = margin(size);
        let mut room = Size::new(
            size.width * share[0] - 2.0 * margin,
            size.height * share[1] - 2.0 * margin,
        );
        let mut corner = [
            (size.width - room.width) / 2.0,
            (size.height - room.height) / 2.0,
        ];
        let wanted_title = (0.085 * size.width.max(size.height)).min(MAX_TITLE_HEIGHT);
        // Cells leave the title what they do not fill. A track gives up a fifth.
        let spare = match cells {
            Some(cells) => room.height - pitch(layout, cells, room) * extent(layout, cells).height,
            None => 0.2 * room.height,
        };
        let title_height = wanted_title.min(spare);
        let mut title_area = None;
        if title_height >= MIN_TITLE_HEIGHT {
            title_area = Some((corner, Size::new(room.width, title_height)));
            corner[1] += title_height;
            room.height -= title_height;
        }
        Frame {
            corner,
            room,
            title_area,
        }
    }
}

/// The blank border around the spaces.
fn margin(size: Size) -> f64 {
    (0.042 * size.width.min(size.height)).min(12.0)
}

/// The size of all the cells, in units of the pitch. Rows of hexagons lie √3/2 apart.
fn extent(layout: BoardLayout, [columns, rows]: [usize; 2]) -> Size {
    let columns = columns as f64;
    let rows = rows as f64;
    match layout {
        BoardLayout::Hex => Size::new(
            columns + if rows > 1.0 { 0.5 } else { 0.0 },
            (3.0 * rows + 1.0) / 12f64.sqrt(),
        ),
        _ => Size::new(columns, rows),
    }
}

/// The largest pitch at which the cells fit in `room`.
fn pitch(layout: BoardLayout, cells: [usize; 2], room: Size) -> f64 {
    let extent = extent(layout, cells);
    (room.width / extent.width).min(room.height / extent.height)
}

/// The cells, centred in `room`. Hexagons are pointy-topped, and every second row is half a cell to
/// the right.
fn cells_in(layout: BoardLayout, cells: [usize; 2], corner: Point, room: Size) -> Vec<Space> {
    let pitch = pitch(layout, cells, room);
    let extent = extent(layout, cells);
    let left = corner[0] + (room.width - pitch * extent.width) / 2.0;
    let top = corner[1] + (room.height - pitch * extent.height) / 2.0;
    let cell = |index: usize| {
        let column = (index % cells[0]) as f64;
        let row = (index / cells[0]) as f64;
        let (sides, x, y) = match layout {
            BoardLayout::Hex => (
                6,
                column + 0.5 + row % 2.0 / 2.0,
                (3.0 * row + 2.0) / 12f64.sqrt(),
            ),
            _ => (4, column + 0.5, row + 0.5),
        };
        let centre = [left + x * pitch, top + y * pitch];
        let half = PI / f64::from(sides);
        let corner = |number: i32| {
            step(
                centre,
                f64::from(2 * number + 1) * half,
                pitch / 2.0 / half.cos(),
            )
        };
        Space {
            centre,
            inner_diameter: pitch,
            outline: (0..sides).map(corner).collect(),
        }
    };
    (0..cells[0] * cells[1]).map(cell).collect()
}

/// A path that starts at the bottom left, and runs to and fro up the board in lanes joined by half
/// circles.
pub(super) struct Track {
    lanes: usize,
    /// Between two lanes.
    pitch: f64,
    width: f64,
    /// Where the straight part of the first lane starts, and its length.
    start: Point,
    straight: f64,
    /// How far the path's two ends run on past the straight parts.
    lead: f64,
}

impl Track {
    /// A path that is centred in `room`, and as wide as it.
    pub fn new(lanes: usize, pitch: f64, width: f64, corner: Point, room: Size) -> Track {
        let bottom = corner[1] + (room.height + (lanes - 1) as f64 * pitch) / 2.0;
        Track {
            lanes,
            pitch,
            width,
            start: [corner[0] + (pitch + width) / 2.0, bottom],
            straight: room.width - pitch - width,
            lead: (pitch + width) / 2.0,
        }
    }

    /// Tries each number of lanes, and takes the one that gives the largest spaces.
    fn best(count: usize, corner: Point, room: Size) -> Track {
        let with_lanes = |lanes: usize| {
            let pitch = (room.height / (lanes as f64 - 1.0 + TRACK_SHARE)).min(room.width / 2.5);
            let with_width = |width: f64| Track::new(lanes, pitch, width, corner, room);
            // The track narrows where its spaces would be much wider than long.
            let full_width = TRACK_SHARE * pitch;
            with_width(full_width.min(1.15 * with_width(full_width).space_length(count)))
        };
        let space_size = |track: &Track| track.width.min(1.1 * track.space_length(count));
        (1..=count.min(MAX_LANES))
            .rev()
            .map(with_lanes)
            .max_by(|a, b| space_size(a).total_cmp(&space_size(b)))
            .expect("there is a space")
    }

    /// The length of the half circle between two lanes.
    fn bend_length(&self) -> f64 {
        self.pitch * FRAC_PI_2
    }

    /// The length of the path's centre line.
    pub fn length(&self) -> f64 {
        self.lanes as f64 * (self.straight + self.bend_length()) - self.bend_length()
            + 2.0 * self.lead
    }

    /// The length of each space but the first and the last.
    fn space_length(&self, count: usize) -> f64 {
        self.length() / (count as f64 + 2.0 * (END_LENGTH - 1.0))
    }

    /// The middle of the path this far along it, and its heading there.
    pub fn at(&self, along: f64) -> (Point, f64) {
        let lane = ((along - self.lead) / (self.straight + self.bend_length()))
            .floor()
            .clamp(0.0, self.lanes as f64 - 1.0);
        let within = along - self.lead - lane * (self.straight + self.bend_length());
        let mut x = within;
        let mut y = self.start[1] - lane * self.pitch;
        let mut heading = 0.0;
        if within > self.straight && (lane as usize) < self.lanes - 1 {
            let radius = self.pitch / 2.0;
            let angle = (within - self.straight) / self.bend_length() * PI;
            x = self.straight + radius * angle.sin();
            y -= radius * (1.0 - angle.cos());
            heading = -angle;
        }
        if lane % 2.0 == 1.0 {
            x = self.straight - x;
            heading = PI - heading;
        }
        ([self.start[0] + x, y], heading)
    }

    /// Divides the path into `count` spaces, the first and last of them longer.
    fn spaces(&self, count: usize) -> Vec<Space> {
        let length = self.space_length(count);
        let border = |index: usize| match index {
            0 => 0.0,
            _ if index == count => self.length(),
            _ => (index as f64 + END_LENGTH - 1.0) * length,
        };
        (0..count)
            .map(|index| {
                self.space(
                    border(index),
                    border(index + 1),
                    index == 0,
                    index + 1 == count,
                )
            })
            .collect()
    }

    /// The space between two distances along the path.
    fn space(&self, start: f64, end: f64, is_first: bool, is_last: bool) -> Space {
        /// The segments of a curved side, and of a quarter circle.
        const STEPS: usize = 12;

        // The path's ends are round.
        let half = self.width / 2.0;
        let from = if is_first { half } else { start };
        let to = if is_last { end - half } else { end };
        let is_straight = (self.at(from).1 - self.at(to).1).abs() < 1e-9;
        let segments = if is_straight { 1 } else { STEPS };

        // The outline runs forward along one side, and back along the other.
        let mut outline = Vec::new();
        for (from, to, side, is_round) in [
            (from, to, -FRAC_PI_2, is_last),
            (to, from, FRAC_PI_2, is_first),
        ] {
            for segment in 0..=segments {
                let share = segment as f64 / segments as f64;
                let (middle, heading) = self.at(from + (to - from) * share);
                outline.push(step(middle, heading + side, half));
            }
            if is_round {
                let (tip, heading) = self.at(to);
                for turn in 1..2 * STEPS {
                    let angle = heading + side + PI * turn as f64 / (2 * STEPS) as f64;
                    outline.push(step(tip, angle, half));
                }
            }
        }
        Space {
            centre: self.at((start + end) / 2.0).0,
            inner_diameter: self.width.min(end - start),
            outline,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::plane::distance;
    use super::*;

    #[test]
    fn spaces_lie_on_the_board_in_order_and_apart() {
        let sizes = [
            ONE_SHEET,
            Size::new(380.0, 270.0),
            Size::new(400.0, 60.0),
            Size::new(50.0, 300.0),
        ];
        let tracks = [2, 3, 7, 40, 100, 333].map(|count| (BoardLayout::Track, None, count));
        let grids = [BoardLayout::Grid, BoardLayout::Hex].map(|layout| {
            [[1, 1], [8, 8], [7, 2]].map(|cells| (layout, Some(cells), cells[0] * cells[1]))
        });
        for (size, (layout, cells, count)) in sizes.into_iter().flat_map(|size| {
            tracks
                .into_iter()
                .chain(grids.concat())
                .map(move |one| (size, one))
        }) {
            let Board { spaces, .. } = Board::new(layout, cells, count, size, Shape::Rectangle);
            assert_eq!(spaces.len(), count);
            for (index, space) in spaces.iter().enumerate() {
                let case = format!("{layout:?} of {count} on {size}, space {index}");
                assert!(
                    space
                        .outline
                        .iter()
                        .all(|[x, y]| (0.0..size.width).contains(x)
                            && (0.0..size.height).contains(y)),
                    "{case}"
                );
                assert!(
                    spaces[..index]
                        .iter()
                        .all(|other| distance(other.centre, space.centre)
                            > 0.8 * space.inner_diameter.min(other.inner_diameter)),
                    "{case}"
                );
                if layout == BoardLayout::Track && index > 0 {
                    let touches = |corner: &&Point| {
                        spaces[index - 1]
                            .outline
                            .iter()
                            .any(|other| distance(*other, **corner) < 1e-6)
                    };
                    assert!(space.outline.iter().filter(touches).count() >= 2, "{case}");
                }
            }
        }
    }
}
