//! Lays out a track whose spaces have words or pictures.
//!
//! Each such space, and each end, is a station: an upright panel that lies on the road and is as
//! wide as its words need. Stations are placed greedily along the road, the plain spaces share what
//! is left between them, and a bisection finds the plain length that uses the road up. If the
//! words cannot fit at all, they go to a key below the track.

use std::f64::consts::FRAC_PI_2;
use std::ops::Range;

use super::board::{Board, BoardLayout, Frame, ONE_SHEET, Space, Track};
use super::caption::{Caption, Key, LINE_HEIGHT};
use super::plane::{Point, step};
use crate::game::Shape;
use crate::units::Size;

/// A longer track keeps equal spaces.
const MAX_SPACES: usize = 400;
/// The sizes that a board may take when none is given: one, two and four sheets.
const DEFAULT_SIZES: [Size; 3] = [ONE_SHEET, Size::new(350.0, 250.0), Size::new(350.0, 480.0)];
/// A station's height and the road's width, as shares of the distance between two lanes.
const STATION_SHARE: f64 = 0.87;
const ROAD_SHARE: f64 = 0.56;
/// As shares of a station's height: its corners' radius, its padding, and its usual font size.
const CORNER_SHARE: f64 = 0.13;
const PADDING_SHARE: f64 = 0.06;
const FONT_SHARE: f64 = 0.092;
const MAX_FONT_SIZE: f64 = 5.0;
/// The road between neighbouring stations is narrower, so that it is not taken for a space.
const BRIDGE_WIDTH: f64 = 0.3;
/// The least room between two stations, in mm.
const CLEARANCE: f64 = 1.6;
/// The road is sampled this many times in the distance between two lanes.
const SAMPLES_PER_PITCH: f64 = 48.0;

/// How small a layout may make things, in mm.
struct Limits {
    station_height: f64,
    plain_length: f64,
    font_size: f64,
    /// As shares of a station's height.
    picture: f64,
    plain: f64,
}

/// What a board grows to keep.
const ROOMY: Limits = Limits {
    station_height: 24.0,
    plain_length: 12.0,
    font_size: 2.5,
    picture: 0.42,
    plain: 0.43,
};
const TIGHT: Limits = Limits {
    station_height: 19.0,
    plain_length: 8.0,
    font_size: 2.25,
    picture: 0.36,
    plain: 0.36,
};
/// For stations that hold only a picture.
const KEYED: Limits = Limits {
    station_height: 11.0,
    plain_length: 6.0,
    picture: 0.0,
    plain: 0.5,
    ..TIGHT
};

/// What a track with stations has besides its spaces.
#[derive(Debug)]
pub struct Race {
    /// For each space, its panel if it is a station.
    pub stations: Vec<Option<Station>>,
    /// The outline of each stretch of road that joins two stations with no space between them.
    pub roads: Vec<Vec<Point>>,
    pub font_size: f64,
    pub key: Option<Key>,
}

/// A panel about its space's centre.
#[derive(Clone, Copy, Debug)]
pub struct Station {
    pub size: Size,
    pub padding: f64,
    /// The height that its words take, at the bottom. The rest is the picture's.
    pub text_height: f64,
}

impl Board {
    /// A track with a station for each caption, and its size: `size`, or else the first default
    /// that is roomy. `None` if the stations do not fit.
    pub fn with_stations(
        captions: &[Option<Caption>],
        size: Option<Size>,
        shape: Shape,
    ) -> Option<(Board, Size)> {
        if captions.len() > MAX_SPACES {
            return None;
        }
        let frame = |size| Frame::of(BoardLayout::Track, None, size, shape);
        let sizes = size.map_or(DEFAULT_SIZES.to_vec(), |size| vec![size]);
        for &size in &sizes {
            if let Some(board) = lay_out(captions, &frame(size), &ROOMY) {
                return Some((board, size));
            }
        }
        let size = *sizes.last()?;
        let board = lay_out(captions, &frame(size), &TIGHT)
            .or_else(|| lay_out_with_key(captions, frame(size)))?;
        Some((board, size))
    }
}

fn lay_out_with_key(captions: &[Option<Caption>], mut frame: Frame) -> Option<Board> {
    let key = Key::below(captions, &mut frame)?;
    let wordless: Vec<_> = captions
        .iter()
        .map(|caption| caption.as_ref().map(|_| Caption::default()))
        .collect();
    let mut board = lay_out(&wordless, &frame, &KEYED)?;
    board.race.as_mut()?.key = Some(key);
    Some(board)
}

/// Takes the fewest lanes, and so the largest stations, that hold all the spaces.
fn lay_out(captions: &[Option<Caption>], frame: &Frame, limits: &Limits) -> Option<Board> {
    let room = frame.room;
    let max_lanes = (room.height / limits.station_height) as usize;
    for lanes in 1..=max_lanes.min(captions.len()) {
        let pitch = room.height / (lanes as f64 - 1.0 + STATION_SHARE);
        let height = (STATION_SHARE * pitch).min(room.width / 3.5);
        if height < limits.station_height {
            return None;
        }
        let font_size = (FONT_SHARE * height).clamp(limits.font_size, MAX_FONT_SIZE);
        let Some(stations) = measure(captions, height, font_size, room.width, limits) else {
            continue;
        };
        // Lanes that lie far apart leave no room for their bends, and most of the board bare.
        if pitch > room.width / 2.5 && lanes < captions.len() {
            continue;
        }
        let road = Road::new(frame, lanes, pitch.min(room.width / 2.5), height);
        let least = (limits.plain * height).max(limits.plain_length);
        if let Some(stops) = road.fill(&stations, least) {
            return Some(road.board(stations, &stops, font_size));
        }
    }
    None
}

/// The panel of each space that is a station. `None` if one cannot hold its words.
fn measure(
    captions: &[Option<Caption>],
    height: f64,
    font_size: f64,
    board_width: f64,
    limits: &Limits,
) -> Option<Vec<Option<Station>>> {
    let padding = PADDING_SHARE * height;
    let text_room = (1.0 - limits.picture) * height - 2.0 * padding;
    let fit = |caption: &Caption, widths: Range<f64>, font_size: f64| {
        let mut width = widths.start;
        while width <= widths.end {
            let text_height = caption.lines((width - 2.0 * padding) / font_size) * font_size;
            if text_height * LINE_HEIGHT <= text_room {
                return Some(Station {
                    size: Size::new(width, height),
                    padding,
                    text_height: text_height * LINE_HEIGHT,
                });
            }
            width += 0.06 * height;
        }
        None
    };
    let blank = Caption::default();
    let mut stations = Vec::new();
    for (index, caption) in captions.iter().enumerate() {
        let is_end = index == 0 || index + 1 == captions.len();
        if caption.is_none() && !is_end {
            stations.push(None);
            continue;
        }
        let caption = caption.as_ref().unwrap_or(&blank);
        let narrowest = height * if is_end { 1.1 } else { 0.86 };
        let widest = (2.6 * height).min(0.55 * board_width);
        // Long words are set smaller before their station grows wide.
        let station = fit(caption, narrowest..1.2 * height, font_size).or_else(|| {
            let smaller = (0.8 * font_size).max(limits.font_size);
            fit(caption, narrowest.max(height)..widest, smaller)
        })?;
        stations.push(Some(station));
    }
    Some(stations)
}

/// The track's centre line, as evenly spaced samples.
struct Road<'a> {
    frame: &'a Frame,
    width: f64,
    /// The distance between two samples.
    spacing: f64,
    /// Each sample's place, and the unit vector across the road there.
    samples: Vec<(Point, Point)>,
}

/// A station in its place. The other fields count the road's samples.
struct Stop {
    /// Its space's index.
    space: usize,
    centre: Point,
    size: Size,
    at: usize,
    /// The stretch in which it hides some of the middle of the road.
    covered: Range<usize>,
}

impl Stop {
    fn contains(&self, [x, y]: Point) -> bool {
        (x - self.centre[0]).abs() <= self.size.width / 2.0
            && (y - self.centre[1]).abs() <= self.size.height / 2.0
    }

    fn is_clear_of(&self, other: &Stop) -> bool {
        let apart = |axis: usize| (self.centre[axis] - other.centre[axis]).abs() - CLEARANCE;
        apart(0) >= (self.size.width + other.size.width) / 2.0
            || apart(1) >= (self.size.height + other.size.height) / 2.0
    }

    /// A rectangle with rounded corners.
    fn outline(&self) -> Vec<Point> {
        const STEPS: usize = 8;
        let radius = CORNER_SHARE * self.size.height;
        let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];
        let mut outline = Vec::new();
        for (quarter, [across, down]) in corners.into_iter().enumerate() {
            let pivot = [
                self.centre[0] + across * (self.size.width / 2.0 - radius),
                self.centre[1] + down * (self.size.height / 2.0 - radius),
            ];
            for turn in 0..=STEPS {
                let angle = FRAC_PI_2 * (quarter as f64 + turn as f64 / STEPS as f64);
                outline.push(step(pivot, angle, radius));
            }
        }
        outline
    }
}

impl<'a> Road<'a> {
    fn new(frame: &'a Frame, lanes: usize, pitch: f64, station_height: f64) -> Road<'a> {
        let width = ROAD_SHARE * station_height / STATION_SHARE;
        let track = Track::new(lanes, pitch, width, frame.corner, frame.room);
        let spacing = station_height / STATION_SHARE / SAMPLES_PER_PITCH;
        let sample = |index: usize| {
            let (point, heading) = track.at(index as f64 * spacing);
            (point, step([0.0; 2], heading + FRAC_PI_2, 1.0))
        };
        let count = (track.length() / spacing) as usize;
        Road {
            frame,
            width,
            spacing,
            samples: (0..=count).map(sample).collect(),
        }
    }

    /// The point `share` of the road's width to one side of a sample.
    fn beside(&self, index: usize, share: f64) -> Point {
        let (point, across) = self.samples[index];
        [0, 1].map(|axis| point[axis] + across[axis] * share * self.width)
    }

    /// The stops, with plain spaces as long as can be. `None` if they would be under `least`.
    fn fill(&self, stations: &[Option<Station>], least: f64) -> Option<Vec<Stop>> {
        const BISECTIONS: usize = 14;
        let mut best = self.place(stations, least)?;
        let mut fits = least;
        let mut too_long = self.samples.len() as f64 * self.spacing;
        for _ in 0..BISECTIONS {
            let length = (fits + too_long) / 2.0;
            if let Some(stops) = self.place(stations, length) {
                best = stops;
                fits = length;
            } else {
                too_long = length;
            }
        }
        Some(best)
    }

    /// Puts each station at the first place that leaves room for the plain spaces before it.
    fn place(&self, stations: &[Option<Station>], plain_length: f64) -> Option<Vec<Stop>> {
        /// The road between neighbouring stations, as a share of a plain space.
        const BRIDGE_LENGTH: f64 = 0.2;
        /// Only so many of the latest stops can be near enough to be in the way.
        const NEAR: usize = 4;
        let mut stops: Vec<Stop> = Vec::new();
        for (space, station) in stations.iter().enumerate() {
            let Some(station) = station else { continue };
            let free = stops.last().map_or(0, |last| {
                let plain = ((space - last.space - 1) as f64).max(BRIDGE_LENGTH);
                last.covered.end + (plain * plain_length / self.spacing) as usize
            });
            let reach = station.size.width.min(station.size.height) / 2.0;
            let first = free + (reach / self.spacing) as usize;
            let is_free = |stop: &Stop| {
                let mut near = stops.iter().rev().take(NEAR);
                stop.covered.start >= free && near.all(|other| stop.is_clear_of(other))
            };
            let last = self.samples.len().saturating_sub(first - free);
            let stop = (first..last)
                .map(|at| self.stop(space, station.size, at))
                .find(is_free)?;
            stops.push(stop);
        }
        Some(stops)
    }

    /// A station on the sample `at`, moved sideways if it would leave the board.
    fn stop(&self, space: usize, size: Size, at: usize) -> Stop {
        let [x, y] = self.samples[at].0;
        let left = self.frame.corner[0] + size.width / 2.0;
        let right = left + self.frame.room.width - size.width;
        let mut stop = Stop {
            space,
            centre: [x.max(left).min(right), y],
            size,
            at,
            covered: at..at,
        };
        stop.covered = self.stretch(at, |index| {
            stop.contains(self.beside(index, 0.25)) || stop.contains(self.beside(index, -0.25))
        });
        stop
    }

    /// The unbroken run of samples about `at` that pass `test`.
    fn stretch(&self, at: usize, test: impl Fn(usize) -> bool) -> Range<usize> {
        let before = (0..at).rev().take_while(|index| test(*index)).count();
        let after = (at + 1..self.samples.len()).take_while(|index| test(*index));
        at - before..at + after.count()
    }

    /// The stretch in which a stop hides the whole width of the road.
    fn hidden(&self, stop: &Stop) -> Range<usize> {
        self.stretch(stop.at, |index| {
            stop.contains(self.beside(index, 0.5)) && stop.contains(self.beside(index, -0.5))
        })
    }

    /// The outline of the road from one sample to another, at `share` of its width.
    fn outline(&self, from: usize, to: usize, share: f64) -> Vec<Point> {
        let is_bent = |index: usize| self.samples[index - 1].1 != self.samples[index + 1].1;
        let corners = (from..=to).filter(|&index| index == from || index == to || is_bent(index));
        let out = corners
            .clone()
            .map(|index| self.beside(index, -share / 2.0));
        let back = corners.rev().map(|index| self.beside(index, share / 2.0));
        out.chain(back).collect()
    }

    /// The plain spaces between two stops. The first and the last reach under their stations.
    fn plain_spaces(&self, from: &Stop, to: &Stop) -> Vec<Space> {
        let count = to.space - from.space - 1;
        let open = to.covered.start - from.covered.end;
        let border = |number: usize| from.covered.end + open * number / count;
        let space = |number: usize| {
            let mut start = border(number);
            let mut end = border(number + 1);
            let centre = self.samples[start.midpoint(end)].0;
            let inner_diameter = self.width.min((end - start) as f64 * self.spacing);
            if number == 0 {
                start = self.hidden(from).end;
            }
            if number + 1 == count {
                end = self.hidden(to).start;
            }
            Space {
                centre,
                inner_diameter,
                outline: self.outline(start, end, 1.0),
            }
        };
        (0..count).map(space).collect()
    }

    fn board(&self, stations: Vec<Option<Station>>, stops: &[Stop], font_size: f64) -> Board {
        let mut spaces = Vec::new();
        let mut roads = Vec::new();
        for (index, stop) in stops.iter().enumerate() {
            spaces.push(Space {
                centre: stop.centre,
                inner_diameter: stop.size.width.min(stop.size.height),
                outline: stop.outline(),
            });
            let Some(next) = stops.get(index + 1) else {
                break;
            };
            if next.space == stop.space + 1 {
                roads.push(self.outline(stop.at, next.at, BRIDGE_WIDTH));
            }
            spaces.extend(self.plain_spaces(stop, next));
        }
        Board {
            title_area: self.frame.title_area,
            race: Some(Race {
                stations,
                roads,
                font_size,
                key: None,
            }),
            ..Board::of_spaces(BoardLayout::Track, spaces)
        }
    }
}
