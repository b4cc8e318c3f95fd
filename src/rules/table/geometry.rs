//! Which zones of a list lie beside each other, and the cells of a grid with no edge.
//!
//! Zones are numbered before any game, so an open grid is a square of cells around 0, 0, and some
//! spare ones. A game gives a spare one its coordinates when it first asks for a cell further out.

use super::board::Board;
use super::layout::TableLayout;
use super::zones::GroupForm;
use crate::game::part::{self, BoardLayout};
use crate::game::{Component, Game, Zone, ZoneCount};
use crate::rules::{Place, PlaceForm};

/// North, east, south and west, as steps across and down.
const COMPASS: [[i32; 2]; 4] = [[0, -1], [1, 0], [0, 1], [-1, 0]];

pub enum Adjacency {
    /// The zone is no list, or an open grid, which works its neighbours out.
    None,
    Line,
    Grid {
        columns: i32,
        rows: i32,
    },
    /// For each zone, the indexes in the group of its neighbours.
    Graph(Vec<Vec<usize>>),
}

impl Adjacency {
    pub fn of(game: &Game, zone: &Zone) -> Adjacency {
        let grid = |columns: usize, rows: usize| Adjacency::Grid {
            columns: columns as i32,
            rows: rows as i32,
        };
        if let Some(component) = zone.on.map(|index| &game.components[index])
            && let Some(board) = component.board()
        {
            return match (board.layout, board.cells) {
                (BoardLayout::Map, _) => Adjacency::Graph(on_map(component, zone.is_on_links)),
                (BoardLayout::Hex, Some([columns, _])) => {
                    Adjacency::Graph(on_honeycomb(board, columns))
                }
                (_, Some([columns, rows])) => grid(columns, rows),
                (_, None) => Adjacency::Line,
            };
        }
        match zone.count {
            Some(ZoneCount::Grid { columns, rows }) => grid(columns, rows),
            Some(ZoneCount::Line(_)) => Adjacency::Line,
            None => Adjacency::None,
        }
    }
}

/// Places are neighbours if a link joins them, and links if they share a place.
fn on_map(map: &Component, is_on_links: bool) -> Vec<Vec<usize>> {
    let links = map.map_links();
    let mut touching = vec![Vec::new(); map.listed_rows().len()];
    for (index, link) in links.iter().enumerate() {
        for end in link.ends {
            touching[end].push(index);
        }
    }
    let mut graph: Vec<Vec<usize>> = if is_on_links {
        let at_ends = |ends: [usize; 2]| [&touching[ends[0]][..], &touching[ends[1]]].concat();
        links.iter().map(|link| at_ends(link.ends)).collect()
    } else {
        let far_ends = |own: &Vec<usize>| own.iter().flat_map(|link| links[*link].ends).collect();
        touching.iter().map(far_ends).collect()
    };
    for (index, neighbours) in graph.iter_mut().enumerate() {
        neighbours.retain(|other| *other != index);
        neighbours.sort_unstable();
        neighbours.dedup();
    }
    graph
}

/// Goes by the printed centres, so that what touches on paper touches in play.
fn on_honeycomb(board: &part::Board, columns: usize) -> Vec<Vec<usize>> {
    /// A cell that does not touch is at least √3 times as far as one that does.
    const TOLERANCE: f64 = 1.3;

    let count = board.spaces.len();
    let distance = |a: usize, b: usize| {
        let [from, to] = [a, b].map(|index| board.spaces[index].centre);
        (from[0] - to[0]).hypot(from[1] - to[1])
    };
    let nearby = |index: usize| {
        let others = index.saturating_sub(columns + 1)..count.min(index + columns + 2);
        others.filter(move |other| *other != index)
    };
    let pitch = nearby(0)
        .map(|other| distance(0, other))
        .fold(f64::INFINITY, f64::min);
    let touching = |index: usize| {
        let touches = |other: &usize| distance(index, *other) < TOLERANCE * pitch;
        nearby(index).filter(touches).collect()
    };
    (0..count).map(touching).collect()
}

#[derive(Clone, Copy)]
pub struct OpenGrid {
    /// The square reaches this far from 0, 0.
    radius: i32,
    pub spare_cells: usize,
}

impl OpenGrid {
    /// The square holds nearly any heap of so many tiles, and the spare cells a line of them.
    pub fn for_pieces(pieces: usize) -> OpenGrid {
        OpenGrid {
            radius: (pieces.isqrt() as i32 * 3 / 2 + 2).clamp(8, 24),
            spare_cells: (8 * pieces).clamp(1000, 5000),
        }
    }

    fn width(self) -> usize {
        2 * self.radius as usize + 1
    }

    fn square_cells(self) -> usize {
        self.width().pow(2)
    }

    pub fn zone_count(self) -> usize {
        self.square_cells() + self.spare_cells
    }

    /// Fills in the place of the zone at `index` in the group.
    pub fn describe(self, index: usize, place: &mut Place) {
        if let Some(spare) = index.checked_sub(self.square_cells()) {
            place.form = PlaceForm::FarCell;
            place.title = Some(format!("far {}", spare + 1));
            return;
        }
        let width = self.width();
        let [column, row] = [index % width, index / width].map(|at| at as i32 - self.radius);
        place.form = PlaceForm::OpenCell([column, row]);
        place.title = Some(format!("{column},{row}"));
        place.grid = Some([width, width]);
    }
}

impl TableLayout {
    pub fn open_grid(&self, group: u32) -> Option<OpenGrid> {
        match self.groups[group].form {
            GroupForm::Open(grid) => Some(grid),
            _ => None,
        }
    }

    /// The cell of an open grid. `None` if the spare cells have run out.
    pub fn open_cell(&self, board: &mut Board, group: u32, cell: [i32; 2]) -> Option<u32> {
        let grid = self.open_grid(group)?;
        let index = if cell.iter().all(|at| at.abs() <= grid.radius) {
            let [column, row] = cell.map(|at| (at + grid.radius) as usize);
            row * grid.width() + column
        } else {
            let (spare, _) = board.far_cells.insert_full((group, cell));
            if spare >= grid.spare_cells {
                board.far_cells.pop();
                return None;
            }
            grid.square_cells() + spare
        };
        Some(self.groups[group].zones.start + index as u32)
    }

    /// The column and row of a cell of an open grid.
    pub fn coordinates(&self, board: &Board, zone: u32) -> Option<[i32; 2]> {
        let info = &self.zones[zone];
        if let PlaceForm::OpenCell(cell) = info.place.form {
            return Some(cell);
        }
        let spare = info.place.number? - 1 - self.open_grid(info.group)?.square_cells();
        board.far_cells.get_index(spare).map(|(_, cell)| *cell)
    }

    /// The column and row of a cell of any grid, as a script reads them.
    pub fn cell_of(&self, board: &Board, zone: u32) -> Option<[i32; 2]> {
        let info = &self.zones[zone];
        if self.open_grid(info.group).is_some() {
            return self.coordinates(board, zone);
        }
        let [columns, _] = info.place.grid?;
        let index = info.place.number? - 1;
        Some([index % columns, index / columns].map(|from_zero| from_zero as i32 + 1))
    }

    /// Each spare cell that is in use, with its coordinates.
    pub fn far_cells(&self, board: &Board) -> impl Iterator<Item = (usize, [i32; 2])> {
        let cells = board.far_cells.iter().enumerate();
        cells.filter_map(|(spare, (group, cell))| {
            let first = self.groups[*group].zones.start as usize;
            Some((
                first + self.open_grid(*group)?.square_cells() + spare,
                *cell,
            ))
        })
    }

    /// Adds a zone's neighbours to `found`: in a square grid, clockwise from the north. `None` if
    /// the spare cells have run out.
    pub fn neighbours(&self, board: &mut Board, zone: u32, found: &mut Vec<u32>) -> Option<()> {
        let number = self.zones[zone].group;
        if let Some([column, row]) = self.coordinates(board, zone) {
            for [across, down] in COMPASS {
                found.push(self.open_cell(board, number, [column + across, row + down])?);
            }
            return Some(());
        }
        let group = &self.groups[number];
        let first = group.zones.start;
        match &group.adjacency {
            Adjacency::None => {}
            Adjacency::Line => {
                let beside = [zone.wrapping_sub(1), zone + 1].into_iter();
                found.extend(beside.filter(|other| group.zones.contains(other)));
            }
            Adjacency::Grid { columns, rows } => {
                let index = (zone - first) as i32;
                for [across, down] in COMPASS {
                    let column = index % columns + across;
                    let row = index / columns + down;
                    if (0..*columns).contains(&column) && (0..*rows).contains(&row) {
                        found.push(first + (row * columns + column) as u32);
                    }
                }
            }
            Adjacency::Graph(graph) => {
                let indexes = graph[(zone - first) as usize].iter();
                found.extend(indexes.map(|index| first + *index as u32));
            }
        }
        Some(())
    }
}
