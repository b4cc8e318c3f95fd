//! Numbers the pieces, kinds and zones of a game, and holds all that never changes about them.
//!
//! It is built once from the game file, and shared by all threads. Everything else in `table`
//! refers to pieces and zones by these numbers.

use std::collections::{HashMap, HashSet};
use std::ops::{Deref, DerefMut, Index, IndexMut, Range};

use super::log::DieKind;
use super::zones::{ZoneGroup, ZoneInfo};
use crate::game::{self, ComponentKind, Fields, Game, PieceId, PlayerSides, Row, jinja};
use crate::rules::Place;
use crate::rules::sandbox::piece_fields;
use indexmap::IndexSet;

/// A vector indexed by the number of a piece, kind or zone. Those are `u32`, to keep log entries
/// and actions small.
#[derive(Clone, Debug, PartialEq)]
pub struct IdVec<T>(pub Vec<T>);

impl<T> Default for IdVec<T> {
    fn default() -> Self {
        IdVec(Vec::new())
    }
}

impl<T> Index<u32> for IdVec<T> {
    type Output = T;

    #[inline]
    fn index(&self, number: u32) -> &T {
        &self.0[number as usize]
    }
}

impl<T> IndexMut<u32> for IdVec<T> {
    #[inline]
    fn index_mut(&mut self, number: u32) -> &mut T {
        &mut self.0[number as usize]
    }
}

impl<T> Deref for IdVec<T> {
    type Target = Vec<T>;

    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<T> DerefMut for IdVec<T> {
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<T> IdVec<T> {
    pub fn numbers(&self) -> Range<u32> {
        0..self.len() as u32
    }
}

/// A row of a component.
pub struct PieceKind {
    /// Its first copy.
    pub id: PieceId,
    pub count: u32,
    /// No two kinds of piece share a name. Faces, sectors, spaces and links may.
    pub name: String,
    pub fields: Fields,
    /// Whether `id.row` counts the component's `listed_rows`. A die or a board as a whole does not.
    pub is_listed: bool,
}

#[derive(Clone, Copy)]
pub struct PieceInfo {
    pub id: PieceId,
    pub kind: u32,
    /// The first piece with the same back.
    pub back: u32,
    /// If it is a die or a spinner, its index among the layout's dice.
    pub die: Option<u32>,
}

/// A die or a spinner of the game file.
pub struct PrintedDie {
    pub name: String,
    /// The kinds of its faces or sectors.
    pub faces: Range<u32>,
}

pub struct TableLayout {
    pub kinds: IdVec<PieceKind>,
    pub pieces: IdVec<PieceInfo>,
    /// The common zones, the box, and then each seat's, so that fewer players use only the first
    /// ones.
    pub zones: IdVec<ZoneInfo>,
    pub groups: IdVec<ZoneGroup>,
    /// Where the pieces lie that start in no zone.
    pub box_zone: u32,
    pub max_players: usize,
    pub dice: Vec<PrintedDie>,
    /// Each component's name, and the kinds of its `listed_rows`.
    pub listed: Vec<(String, Range<u32>)>,
    /// Every name that a row's field may have.
    pub columns: Vec<String>,
    /// Whether all pieces look the same face down.
    pub has_one_back: bool,
    /// Whether any group `is_mirrored`.
    pub has_mirrors: bool,
    pub sides: PlayerSides,
}

impl TableLayout {
    pub fn new(game: &Game) -> TableLayout {
        let (kinds, ranges) = kinds(game);
        let pieces = pieces(game, &ranges);
        let mut layout = TableLayout {
            columns: columns(game, &kinds),
            has_one_back: pieces.iter().all(|piece| piece.back == 0),
            kinds,
            pieces,
            zones: IdVec::default(),
            groups: IdVec::default(),
            box_zone: 0,
            has_mirrors: false,
            sides: game.sides.clone(),
            max_players: *game.players.end(),
            dice: dice(game, &ranges),
            listed: game.components.iter().zip(&ranges).map(listed).collect(),
        };
        layout.add_all_zones(game, &ranges);
        layout
    }

    /// The place of a group's first zone, which has the group's name and owner.
    pub fn group_place(&self, group: u32) -> &Place {
        &self.zones[self.groups[group].zones.start].place
    }

    /// How many equal chances a piece has, if it is a die.
    pub fn sides_of(&self, piece: u32) -> Option<u32> {
        Some(DieKind::Printed(self.pieces[piece].die?).sides(self))
    }

    /// The die that a kind is a face of.
    pub fn die_of_face(&self, kind: u32) -> Option<&PrintedDie> {
        self.dice.iter().find(|die| die.faces.contains(&kind))
    }

    /// A kind's name in an action. A face has its die's before it, and is numbered if an earlier
    /// face has the same name and other fields.
    pub fn action_name(&self, kind: u32) -> String {
        let own = &self.kinds[kind];
        let Some(die) = self.die_of_face(kind) else {
            return own.name.clone();
        };
        let faces = die.faces.clone().map(|face| &self.kinds[face]);
        let mut namesakes = faces.filter(|face| face.name == own.name);
        match namesakes.position(|face| face.fields == own.fields) {
            None | Some(0) => format!("{} {}", die.name, own.name),
            Some(earlier) => format!("{} {} #{}", die.name, own.name, earlier + 1),
        }
    }

    pub fn number_of(&self, id: PieceId) -> Option<u32> {
        self.pieces
            .binary_search_by_key(&id, |piece| piece.id)
            .ok()
            .map(|number| number as u32)
    }

    /// The zones at a table of this many.
    pub fn zones_for(&self, players: usize) -> Range<u32> {
        let common = self.box_zone + 1;
        let all = self.zones.len() as u32;
        0..common + (all - common) / self.max_players as u32 * players as u32
    }
}

/// A component's kinds: those of its pieces, of its faces, sectors or spaces, and of a map's links.
pub struct KindRanges {
    own: Range<u32>,
    pub listed: Range<u32>,
    pub links: Range<u32>,
}

fn listed((component, kinds): (&game::Component, &KindRanges)) -> (String, Range<u32>) {
    let range = if component.part.is_some() {
        &kinds.listed
    } else {
        &kinds.own
    };
    (component.name.clone(), range.clone())
}

fn is_thrown(component: &game::Component) -> bool {
    matches!(component.kind, ComponentKind::Die | ComponentKind::Spinner)
}

fn dice(game: &Game, ranges: &[KindRanges]) -> Vec<PrintedDie> {
    let mut dice = Vec::new();
    for (component, kinds) in game.components.iter().zip(ranges) {
        if is_thrown(component) {
            dice.push(PrintedDie {
                name: component.name.clone(),
                faces: kinds.listed.clone(),
            });
        }
    }
    dice
}

/// The name of each field, both plain and as it is written.
fn columns(game: &Game, kinds: &[PieceKind]) -> Vec<String> {
    let mut written = IndexSet::new();
    for component in &game.components {
        written.extend(component.field_names.iter().map(String::as_str));
    }
    for kind in kinds {
        written.extend(kind.fields.iter().map(|(name, _)| name));
    }
    let mut columns = IndexSet::<String>::new();
    for name in written {
        columns.insert(game::plain_name(name).collect());
        columns.insert(name.into());
    }
    columns.into_iter().collect()
}

/// All kinds, and each component's share of them. A name that is taken gets a suffix, as in
/// `Imp #2`.
fn kinds(game: &Game) -> (IdVec<PieceKind>, Vec<KindRanges>) {
    let mut kinds = IdVec::default();
    let mut ranges = Vec::new();
    let mut taken = HashSet::new();
    let mut tried = HashMap::new();
    for (index, component) in game.components.iter().enumerate() {
        let kind = |number, row: &Row, name, is_listed| {
            let id = PieceId {
                component: index,
                row: number,
                copy: 0,
            };
            PieceKind {
                id,
                count: row.count,
                name,
                fields: piece_fields(&row.fields),
                is_listed,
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
            kinds.push(kind(number, row, name, component.part.is_none()));
        }
        let own = first..kinds.len() as u32;
        if component.part.is_some() {
            for (number, row) in component.listed_rows().iter().enumerate() {
                kinds.push(kind(number, row, component.listed_name(number), true));
            }
        }
        let listed = own.end..kinds.len() as u32;
        for link in component.map_links() {
            let [from, to] = link.ends.map(|end| component.listed_name(end));
            kinds.push(kind(0, &link.row, format!("{from}-{to}"), false));
        }
        ranges.push(KindRanges {
            links: listed.end..kinds.len() as u32,
            listed,
            own,
        });
    }
    (kinds, ranges)
}

fn pieces(game: &Game, ranges: &[KindRanges]) -> IdVec<PieceInfo> {
    let mut pieces = IdVec::<PieceInfo>::default();
    let mut backs = HashMap::new();
    for id in game.pieces() {
        let back = match pieces.last() {
            Some(before) if id.copy > 0 => before.back,
            _ => *backs
                .entry(back_of(game, id))
                .or_insert(pieces.len() as u32),
        };
        let earlier = game.components[..id.component].iter();
        let die = is_thrown(&game.components[id.component])
            .then(|| earlier.filter(|other| is_thrown(other)).count() as u32);
        pieces.push(PieceInfo {
            id,
            die,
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
            let mut names = game.row(id).fields.clone();
            // A `back` column is read under this name.
            names.insert("_row", game::Field::Table(names.clone()));
            let file = jinja::render_text(&back.file, &names).ok();
            file.filter(|file| !file.is_empty())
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
