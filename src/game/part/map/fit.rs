//! Fits a map's places to its board, and chooses how large places and boxes can be there.

use super::{Edge, MapPlan};
use crate::game::Shape;
use crate::game::part::board::{BoardLayout, Frame, ONE_SHEET};
use crate::game::part::plane::{Bounds, Point, distance, heading, step};
use crate::units::Size;

/// Boards of one, two, four and eight sheets, upright.
const DEFAULT_SIZES: [Size; 4] = [
    ONE_SHEET,
    Size::new(250.0, 350.0),
    Size::new(350.0, 480.0),
    Size::new(480.0, 680.0),
];
/// In mm. A board with no `size` grows until its boxes are this wide, and so hold a token.
const ROOMY_UNIT: f64 = 8.0;
const MAX_UNIT: f64 = 13.0;
const MIN_UNIT: f64 = 1.0;
/// How much more the places may be stretched one way than the other.
const MAX_STRETCH: f64 = 1.5;
/// In units: the least distance between two places, and from one to the edge of the room.
const MIN_APART: f64 = 3.2;
const MARGIN: f64 = 1.9;

pub struct Fitted {
    pub centres: Vec<Point>,
    pub unit: f64,
    /// Of a place.
    pub radius: f64,
    pub room: Bounds,
    pub title_area: Option<(Point, Size)>,
}

impl MapPlan {
    /// The smallest usual board on which the boxes are roomy.
    pub(super) fn default_size(&self) -> Size {
        let extent = Bounds::around(&self.positions).size();
        let sizes = DEFAULT_SIZES.map(|size| {
            if extent.width >= extent.height {
                size.rotated()
            } else {
                size
            }
        });
        let is_roomy = |size: &Size| self.fit(*size, Shape::Rectangle, false).unit >= ROOMY_UNIT;
        let [.., largest] = sizes;
        sizes.into_iter().find(is_roomy).unwrap_or(largest)
    }

    pub(super) fn fit(&self, size: Size, shape: Shape, has_front: bool) -> Fitted {
        let whole = Bounds::new([0.0; 2], size);
        let frame = Frame::of(BoardLayout::Map, None, size, shape);
        let (room, title_area) = if has_front {
            (whole, None)
        } else {
            (Bounds::new(frame.corner, frame.room), frame.title_area)
        };
        let mut centres = self.positions.clone();
        let mut unit = self.unit(&centres, room);
        if !(has_front && self.is_in_millimetres(whole)) {
            // The margin follows from the unit, and the unit from the room inside the margin.
            let short = room.size().width.min(room.size().height);
            let mut inner = room;
            for _ in 0..3 {
                centres = self.scaled_into(inner);
                unit = self.unit(&centres, room);
                inner = room.grown(-(MARGIN * unit).min(short / 4.0));
            }
            centres = self.scaled_into(inner);
            push_apart(&mut centres, &self.edges, unit, inner);
        }
        let has_boxes = self.edges.iter().any(|edge| edge.length.is_some());
        Fitted {
            centres,
            // Without boxes it is on the places that pawns stand.
            radius: unit * if has_boxes { 1.1 } else { 1.35 },
            unit,
            room,
            title_area,
        }
    }

    /// Whether the coordinates can be taken for millimetres on a front that the game draws itself.
    fn is_in_millimetres(&self, board: Bounds) -> bool {
        let extent = Bounds::around(&self.positions).size();
        let size = board.size();
        self.has_coordinates
            && self.positions.iter().all(|at| board.distance(*at) == 0.0)
            && (extent.width / size.width).max(extent.height / size.height) > 1.0 / 3.0
    }

    fn scaled_into(&self, room: Bounds) -> Vec<Point> {
        let size = room.size();
        let mut points = self.positions.clone();
        if !self.has_coordinates && size.height > size.width {
            for point in &mut points {
                point.reverse();
            }
        }
        let bounds = Bounds::around(&points);
        let extent = bounds.size();
        let scale = [
            size.width / extent.width.max(1e-30),
            size.height / extent.height.max(1e-30),
        ];
        let most = MAX_STRETCH * scale[0].min(scale[1]);
        let from = bounds.centre();
        let to = room.centre();
        let moved = |point: &Point| {
            [0, 1].map(|axis| to[axis] + (point[axis] - from[axis]) * scale[axis].min(most))
        };
        points.iter().map(moved).collect()
    }

    /// The widest box that suits most of the links and places.
    fn unit(&self, centres: &[Point], room: Bounds) -> f64 {
        let by_link = |edge: &Edge| {
            let [from, to] = edge.ends;
            distance(centres[from], centres[to]) / edge.span()
        };
        let by_neighbour = |centre: &Point| {
            let gaps = centres.iter().map(|other| distance(*centre, *other));
            gaps.filter(|gap| *gap > 0.0).fold(f64::MAX, f64::min) / (MIN_APART + 0.6)
        };
        let size = room.size();
        let by_area = (size.width * size.height / centres.len() as f64).sqrt() / 5.0;
        lower_quartile(self.edges.iter().map(by_link).collect())
            .min(lower_quartile(centres.iter().map(by_neighbour).collect()))
            .min(by_area)
            .clamp(MIN_UNIT, MAX_UNIT)
    }
}

fn lower_quartile(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 4).copied().unwrap_or(f64::MAX)
}

/// Moves places away from each other if they would overlap, or leave a link's boxes too short.
fn push_apart(centres: &mut [Point], edges: &[Edge], unit: f64, room: Bounds) {
    const MAX_ROUNDS: usize = 40;
    /// How much longer a link may become, in units, so that the map keeps its shape.
    const MAX_GAIN: f64 = 2.0;

    let mut wanted: Vec<([usize; 2], f64)> = Vec::new();
    for edge in edges {
        let [from, to] = edge.ends;
        let most = distance(centres[from], centres[to]) + MAX_GAIN * unit;
        wanted.push((edge.ends, (0.88 * edge.span() * unit).min(most)));
    }
    for a in 0..centres.len() {
        let is_near = |b: &usize| distance(centres[a], centres[*b]) < 3.0 * MIN_APART * unit;
        wanted.extend((0..a).filter(is_near).map(|b| ([a, b], MIN_APART * unit)));
    }
    for _ in 0..MAX_ROUNDS {
        let mut is_settled = true;
        for &([a, b], least) in &wanted {
            let lack = least - distance(centres[a], centres[b]);
            if lack > 0.01 * least {
                let angle = heading(centres[a], centres[b]);
                centres[a] = room.nearest(step(centres[a], angle, -lack / 2.0));
                centres[b] = room.nearest(step(centres[b], angle, lack / 2.0));
                is_settled = false;
            }
        }
        if is_settled {
            break;
        }
    }
}
