//! Maps: places, and the links between them.
//!
//! `read` checks the rows. `arrange` finds where places lie if the rows do not say, and `fit`
//! brings them on to the board. `routes` then draws each link. Once the design is known, and so
//! what each place says, `labels` finds room for the words, and `slots` for each link's boxes.

mod arrange;
mod fit;
mod labels;
mod read;
mod routes;
mod slots;
#[cfg(test)]
mod tests;

use std::f64::consts::TAU;

pub use labels::Label;
pub use read::{LINK_COLUMNS, Links, draft};

use super::board::{Board, BoardLayout, Space};
use super::caption::Caption;
use super::plane::{Bounds, Point, step};
use crate::game::Shape;
use crate::units::Size;
use fit::Fitted;

/// A link, as far as the layout needs to know it.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub ends: [usize; 2],
    /// Its number of boxes, if it has a `length`.
    pub length: Option<usize>,
}

/// What is known of a map before its size is.
pub struct MapPlan {
    /// In any units.
    positions: Vec<Point>,
    /// Whether the rows gave any of them.
    has_coordinates: bool,
    edges: Vec<Edge>,
}

/// Where one link lies on the board.
#[derive(Clone, Debug)]
pub struct LinkPath {
    /// A polyline from its `from` to its `to`.
    pub points: Vec<Point>,
    /// Of its boxes.
    pub width: f64,
    /// The centre of each box, and its angle in degrees. A link with no `length` has one.
    pub slots: Vec<(Point, f64)>,
    pub slot_length: f64,
    /// For whatever its other columns say.
    pub label: Option<Label>,
    pub edge: Edge,
}

/// What a map has besides its spaces and its links' paths.
#[derive(Debug)]
pub struct MapDetails {
    /// The width of a link's box, in mm, from which the other lengths follow.
    pub unit: f64,
    /// What everything lies within.
    pub room: Bounds,
    /// One for each place.
    pub labels: Vec<Label>,
}

impl Edge {
    /// The same for links that lie side by side, whichever way they lead.
    fn pair(self) -> [usize; 2] {
        let [from, to] = self.ends;
        [from.min(to), from.max(to)]
    }

    /// How far apart its places would best lie, in units: room for them, and for its boxes.
    fn span(self) -> f64 {
        2.9 + 1.5 * self.length.map_or(1.4, |length| length as f64)
    }
}

impl MapPlan {
    /// `given` has each place's coordinates, if its row has any.
    fn new(given: &[Option<Point>], edges: Vec<Edge>) -> MapPlan {
        MapPlan {
            positions: arrange::positions(given, &edges),
            has_coordinates: given.iter().flatten().count() > 1,
            edges,
        }
    }

    /// The places and the links' paths. `Board::label_map` completes it.
    pub fn lay_out(&self, size: Size, shape: Shape, has_front: bool) -> Board {
        let Fitted {
            centres,
            unit,
            radius,
            room,
            title_area,
        } = self.fit(size, shape, has_front);
        let space = |centre: &Point| Space {
            centre: *centre,
            inner_diameter: 2.0 * radius,
            outline: (0..32)
                .map(|corner| step(*centre, TAU * f64::from(corner) / 32.0, radius))
                .collect(),
        };
        Board {
            title_area,
            link_paths: routes::paths(&centres, &self.edges, unit, radius, room),
            map: Some(MapDetails {
                unit,
                room,
                labels: Vec::new(),
            }),
            ..Board::of_spaces(BoardLayout::Map, centres.iter().map(space).collect())
        }
    }
}

impl Board {
    /// Finds room for the words of a map's places and links, and then for the links' boxes.
    pub fn label_map(&mut self, places: &[Caption], links: &[Option<Caption>]) {
        let Some(map) = &mut self.map else { return };
        map.labels = labels::of_places(places, &self.spaces, &self.link_paths, map);
        let link_labels = labels::of_links(links, &self.spaces, &self.link_paths, map);
        let labels = map.labels.iter().chain(link_labels.iter().flatten());
        let plates: Vec<Bounds> = labels.map(|label| label.plate).collect();
        for (index, label) in link_labels.into_iter().enumerate() {
            let (slots, length) = slots::place(index, &self.link_paths, &self.spaces, &plates);
            let path = &mut self.link_paths[index];
            path.slots = slots;
            path.slot_length = length;
            path.label = label;
        }
    }
}
