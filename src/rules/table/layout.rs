//! The pieces and zones of a game by number, with all that never changes about them.

use std::collections::{HashMap, HashSet};
use std::ops::{Deref, DerefMut, Index, IndexMut, Range};

use crate::game::{self, Component, ComponentKind, Fields, Game, PieceId, Row, ZoneCount, jinja};
use crate::rules::sandbox::piece_fields;
use crate::rules::{BoardSpot, Place, Seats, Seen};

/// A list of something for each piece, kind or zone. Their numbers are small, to keep logs and actions so.
#[derive(Clone, Debug, PartialEq)]
pub struct Each<T>(pub Vec<T>);

impl<T> Default for Each<T> {
    fn default() -> Self {
        Each(Vec::new())
    }
}

impl<T> Index<u32> for Each<T> {
    type Output = T;

    #[inline]
    fn index(&self, number: u32) -> &T {
        &self.0[number as usize]
    }
}

impl<T> IndexMut<u32> for Each<T> {
    #[inline]
    fn index_mut(&mut self, number: u32) -> &mut T {
        &mut self.0[number as usize]
    }
}

impl<T> Deref for Each<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for Each<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<T> Each<T> {
    pub fn numbers(&self) -> Range<u32> {
        0..self.len() as u32
    }
}

/// A row of a component.
pub struct Kind {
    /// Its first copy.
    pub id: PieceId,
    pub count: u32,
    /// No other kind of piece has this name.
    pub name: String,
    pub fields: Fields,
}

#[derive(Clone, Copy)]
pub struct Piece {
    pub id: PieceId,
    pub kind: u32,
    /// The first piece with the same back.
    pub back: u32,
}

pub struct Zone {
    pub place: Place,
    /// The seats that see all its pieces.
    pub seers: Seats,
    pub shows_top: bool,
    pub refill: Option<u32>,
    pub starts: Vec<u32>,
    pub is_shuffled: bool,
    /// The kind of the board's space that it lies on.
    pub space: Option<u32>,
}

/// What a script finds under one name, on `game` or on one player.
pub struct Group {
    pub zones: Range<u32>,
    pub is_list: bool,
}

pub struct Layout {
    pub kinds: Each<Kind>,
    pub pieces: Each<Piece>,
    /// The common zones, the box, and then each seat's, so that fewer players use only the first ones.
    pub zones: Each<Zone>,
    pub groups: Each<Group>,
    pub the_box: u32,
    pub most_players: usize,
    /// The kinds of each die's faces and each spinner's sectors.
    pub dice: Vec<(String, Range<u32>)>,
    /// Every name that a row's field may have.
    pub columns: Vec<String>,
    pub has_one_back: bool,
}

impl Layout {
    pub fn new(game: &Game) -> Layout {
        let (kinds, ranges) = kinds(game);
        let pieces = pieces(game, &ranges);
        let is_thrown = |component: &Component| {
            matches!(component.kind, ComponentKind::Die | ComponentKind::Spinner)
        };
        let dice = game
            .components
            .iter()
            .zip(&ranges)
            .filter(|(component, _)| is_thrown(component));
        let dice = dice
            .map(|(component, kinds)| (component.name.clone(), kinds.listed.clone()))
            .collect();
        let written = game
            .components
            .iter()
            .flat_map(|component| component.field_names.iter().map(String::as_str));
        let written = written.chain(
            kinds
                .iter()
                .flat_map(|kind| kind.fields.iter().map(|(name, _)| name)),
        );
        let written: indexmap::IndexSet<&str> = written.collect();
        let columns: indexmap::IndexSet<String> = written
            .into_iter()
            .flat_map(|name| [game::plain_name(name).collect(), name.into()])
            .collect();
        let mut layout = Layout {
            has_one_back: pieces.iter().all(|piece| piece.back == 0),
            kinds,
            pieces,
            zones: Each::default(),
            groups: Each::default(),
            the_box: 0,
            most_players: *game.players.end(),
            dice,
            columns: columns.into_iter().collect(),
        };
        let mut firsts = vec![0; game.zones.len()];
        layout.add_zones(game, &ranges, None, &mut firsts);
        layout.the_box = layout.zones.len() as u32;
        layout
            .zones
            .push(Zone::new(Place::new(Place::BOX, None, Seen::All)));
        layout.groups.push(Group {
            zones: layout.the_box..layout.the_box + 1,
            is_list: false,
        });
        for seat in 0..layout.most_players {
            layout.add_zones(game, &ranges, Some(seat), &mut firsts);
        }
        layout
    }

    /// `firsts` gets the number of each of the game's zones, as this owner has it.
    fn add_zones(
        &mut self,
        game: &Game,
        ranges: &[Kinds],
        owner: Option<usize>,
        firsts: &mut [u32],
    ) {
        let own = || {
            game.zones
                .iter()
                .enumerate()
                .filter(|(_, zone)| zone.each_player == owner.is_some())
        };
        let mut next = self.zones.len() as u32;
        for (index, zone) in own() {
            firsts[index] = next;
            next += zone.count.map_or(1, ZoneCount::total) as u32;
            self.groups.push(Group {
                zones: firsts[index]..next,
                is_list: zone.count.is_some(),
            });
        }
        for (_, zone) in own() {
            let seen = zone.seen;
            let grid = match zone.count {
                Some(ZoneCount::Grid { columns, rows }) => Some([columns, rows]),
                _ => None,
            };
            let on = zone.on.map(|component| BoardSpot {
                board: self.board_of(component, owner),
                area: None,
                turns: 0,
            });
            for index in 0..zone.count.map_or(1, ZoneCount::total) {
                let number = zone.count.map(|_| index + 1);
                let starts = zone.starts.iter().filter(|start| start.seat == owner);
                let starts = starts
                    .filter_map(|start| self.number_of(start.piece))
                    .collect();
                let board = zone
                    .on
                    .filter(|board| game.components[*board].board().is_some());
                self.zones.push(Zone {
                    space: board.and_then(|board| ranges[board].listed.clone().nth(index)),
                    refill: zone.refill.map(|other| firsts[other]),
                    starts,
                    is_shuffled: zone.shuffle,
                    ..Zone::new(Place {
                        number,
                        grid,
                        on,
                        ..Place::new(&zone.name, owner, seen)
                    })
                });
            }
        }
    }

    /// Each player's zones lie on a board of that player's own, if there are enough.
    fn board_of(&self, component: usize, owner: Option<usize>) -> PieceId {
        let mut boards = self
            .pieces
            .iter()
            .map(|piece| piece.id)
            .filter(|id| id.component == component);
        boards.nth(owner.unwrap_or(0)).unwrap_or(PieceId {
            component,
            row: 0,
            copy: 0,
        })
    }

    pub fn number_of(&self, id: PieceId) -> Option<u32> {
        self.pieces
            .binary_search_by_key(&id, |piece| piece.id)
            .ok()
            .map(|number| number as u32)
    }

    /// The zones at a table of this many.
    pub fn zones_for(&self, players: usize) -> Range<u32> {
        let common = self.the_box + 1;
        let all = self.zones.len() as u32;
        0..common + (all - common) / self.most_players as u32 * players as u32
    }
}

impl Zone {
    fn new(place: Place) -> Zone {
        let seers = match (place.seen, place.owner) {
            (Seen::All, _) => Seats::ALL,
            (Seen::Owner, Some(owner)) => Seats::only(owner),
            (Seen::Others, Some(owner)) => (0..u128::BITS as usize)
                .filter(|seat| *seat != owner)
                .collect(),
            _ => Seats::NONE,
        };
        let shows_top = place.seen == Seen::Top;
        Zone {
            place,
            seers,
            shows_top,
            refill: None,
            starts: Vec::new(),
            is_shuffled: false,
            space: None,
        }
    }

    /// As in `square 7` or `player 2 hand`. A seat's own zones go without the player.
    pub fn name_for(&self, seat: Option<usize>) -> String {
        let owner = self
            .place
            .owner
            .filter(|owner| Some(*owner) != seat)
            .map(|owner| format!("player {} ", owner + 1));
        let number = self.place.number.map(|number| format!(" {number}"));
        format!(
            "{}{}{}",
            owner.unwrap_or_default(),
            self.place.name,
            number.unwrap_or_default()
        )
    }
}

/// A component's kinds: those of its pieces, and those of its faces, sectors or spaces.
struct Kinds {
    own: Range<u32>,
    listed: Range<u32>,
}

fn kinds(game: &Game) -> (Each<Kind>, Vec<Kinds>) {
    let mut kinds = Each::default();
    let mut ranges = Vec::new();
    let mut taken = HashSet::new();
    let mut tried = HashMap::new();
    for (index, component) in game.components.iter().enumerate() {
        let kind = |number, row: &Row, name| {
            let id = PieceId {
                component: index,
                row: number,
                copy: 0,
            };
            Kind {
                id,
                count: row.count,
                name,
                fields: piece_fields(&row.fields),
            }
        };
        let first = kinds.len() as u32;
        for (number, row) in component.rows.iter().enumerate() {
            let plain = component.row_name(number);
            let tries = tried.entry(plain.to_lowercase()).or_insert(1);
            let mut name = plain.clone();
            while !taken.insert(name.to_lowercase()) {
                *tries += 1;
                name = format!("{plain} #{tries}");
            }
            kinds.push(kind(number, row, name));
        }
        let own = first..kinds.len() as u32;
        let listed = component
            .listed_rows()
            .iter()
            .enumerate()
            .filter(|_| component.part.is_some());
        kinds.extend(listed.map(|(number, row)| kind(number, row, component.listed_name(number))));
        ranges.push(Kinds {
            listed: own.end..kinds.len() as u32,
            own,
        });
    }
    (kinds, ranges)
}

fn pieces(game: &Game, ranges: &[Kinds]) -> Each<Piece> {
    let mut pieces = Each::<Piece>::default();
    let mut backs = HashMap::new();
    for id in game.pieces() {
        let back = match pieces.last() {
            Some(before) if id.copy > 0 => before.back,
            _ => *backs
                .entry(back_of(game, id))
                .or_insert(pieces.len() as u32),
        };
        pieces.push(Piece {
            id,
            kind: ranges[id.component].own.start + id.row as u32,
            back,
        });
    }
    pieces
}

/// What tells a piece from others while it lies face down, as far as the game file shows.
fn back_of(game: &Game, id: PieceId) -> String {
    let component = &game.components[id.component];
    let picture = match &component.back {
        Some((back, _)) if back.file.contains('{') => {
            jinja::render_text(&back.file, &game.row(id).fields).ok()
        }
        Some((back, _)) => Some(back.file.clone()),
        None => component
            .design
            .as_ref()
            .map(|(design, _)| design.clone())
            .filter(|design| design != "plain"),
    };
    format!(
        "{:?} {:?} {picture:?}",
        component.size_of(id.row),
        component.shape
    )
}
