//! The zones of a `TableLayout`: how each `[zone.NAME]` of the game file becomes a group of them.

use std::collections::HashMap;
use std::ops::Range;

use super::geometry::{Adjacency, OpenGrid};
use super::layout::{IdVec, KindRanges, TableLayout};
use crate::game::part::BoardLayout;
use crate::game::{Game, PieceId, Piles, Zone, ZoneCount};
use crate::rules::{BoardSpot, Place, PlaceForm, Seats, Seen};

#[derive(Clone)]
pub struct ZoneInfo {
    pub place: Place,
    pub group: u32,
    /// The seats that see all its pieces.
    pub visible_to: Seats,
    pub shows_top: bool,
    /// The zone from which it is refilled when a deal finds it empty.
    pub refill: Option<u32>,
    /// The pieces that start in it.
    pub starts: Vec<u32>,
    /// Those that start in it if its owner has a side, each after that side.
    side_starts: Vec<(usize, u32)>,
    /// Whether it is shuffled before the setup.
    pub is_shuffled: bool,
    /// The kind of the board's space or link that it lies on.
    pub space: Option<u32>,
    /// For a link of a map.
    pub ends: Option<[LinkEnd; 2]>,
}

#[derive(Clone, Copy)]
pub enum LinkEnd {
    Zone(u32),
    /// The kind of a place that has no zone.
    Row(u32),
}

/// What a script finds under one name, on `game` or on one player.
pub struct ZoneGroup {
    pub zones: Range<u32>,
    pub form: GroupForm,
    pub adjacency: Adjacency,
}

pub enum GroupForm {
    Single,
    List,
    /// It reads as one zone. For each kind, the stack that it belongs on.
    Piles(IdVec<Option<u32>>),
    /// It reads as the list of its occupied cells.
    Open(OpenGrid),
}

impl ZoneGroup {
    /// Whether its handle lists something that changes as pieces move.
    pub fn is_mirrored(&self) -> bool {
        matches!(self.form, GroupForm::Piles(_) | GroupForm::Open(_))
    }

    pub fn is_piles(&self) -> bool {
        matches!(self.form, GroupForm::Piles(_))
    }
}

impl TableLayout {
    pub(super) fn add_all_zones(&mut self, game: &Game, ranges: &[KindRanges]) {
        let mut firsts = vec![0; game.zones.len()];
        self.add_zones(game, ranges, None, &mut firsts);
        self.box_zone = self.zones.len() as u32;
        let place = Place::new(Place::BOX, None, Seen::All);
        self.zones
            .push(ZoneInfo::new(place, self.groups.len() as u32));
        self.groups.push(ZoneGroup {
            zones: self.box_zone..self.box_zone + 1,
            form: GroupForm::Single,
            adjacency: Adjacency::None,
        });
        for seat in 0..self.max_players {
            self.add_zones(game, ranges, Some(seat), &mut firsts);
        }
        self.has_mirrors = self.groups.iter().any(ZoneGroup::is_mirrored);
    }

    /// Adds the common zones, or those of one seat. For each of them in the game file, `firsts`
    /// gets the number of its first zone here.
    fn add_zones(
        &mut self,
        game: &Game,
        ranges: &[KindRanges],
        owner: Option<usize>,
        firsts: &mut [u32],
    ) {
        let own = || {
            let zones = game.zones.iter().enumerate();
            zones.filter(|(_, zone)| zone.each_player == owner.is_some())
        };
        let first_group = self.groups.len() as u32;
        let mut next = self.zones.len() as u32;
        for (index, zone) in own() {
            firsts[index] = next;
            let group = self.group_of(game, zone, next);
            next = group.zones.end;
            self.groups.push(group);
        }
        // A second pass, since a zone may be refilled from a later one, or end at one.
        for (group, (_, zone)) in (first_group..).zip(own()) {
            let common = self.common_info(zone, owner, group, firsts);
            let zones = self.groups[group].zones.clone();
            for (index, number) in zones.enumerate() {
                let mut info = common.clone();
                self.specialise(&mut info, zone, index, number);
                self.zones.push(info);
            }
            self.lay_on_board(game, zone, group, ranges, firsts);
        }
    }

    fn group_of(&self, game: &Game, zone: &Zone, first: u32) -> ZoneGroup {
        let (form, count) = match (&zone.piles, zone.count) {
            _ if zone.is_open => {
                let grid = OpenGrid::for_pieces(self.pieces.len());
                (GroupForm::Open(grid), grid.zone_count())
            }
            (Some(piles), _) => (self.piles_form(piles, first), piles.values.len()),
            (_, Some(count)) => (GroupForm::List, count.total()),
            (_, None) => (GroupForm::Single, 1),
        };
        ZoneGroup {
            zones: first..first + count as u32,
            form,
            adjacency: Adjacency::of(game, zone),
        }
    }

    fn piles_form(&self, piles: &Piles, first: u32) -> GroupForm {
        let stacks = self.kinds.iter().map(|kind| {
            let stack = piles.of_row.get(&(kind.id.component, kind.id.row))?;
            Some(first + *stack as u32)
        });
        GroupForm::Piles(IdVec(stacks.collect()))
    }

    /// What all the zones of a group have alike.
    fn common_info(
        &self,
        zone: &Zone,
        owner: Option<usize>,
        group: u32,
        firsts: &[u32],
    ) -> ZoneInfo {
        let place = Place {
            grid: match zone.count {
                Some(ZoneCount::Grid { columns, rows }) => Some([columns, rows]),
                _ => None,
            },
            on: zone.on.map(|component| BoardSpot {
                board: self.board_of(component, owner),
                area: None,
                turns: 0,
            }),
            ..Place::new(&zone.name, owner, zone.seen)
        };
        let mut info = ZoneInfo {
            refill: zone.refill.map(|other| firsts[other]),
            is_shuffled: zone.shuffle,
            ..ZoneInfo::new(place, group)
        };
        for start in &zone.starts {
            match (self.number_of(start.piece), start.side) {
                (Some(piece), Some(side)) => info.side_starts.push((side, piece)),
                (Some(piece), None) if start.seat == owner => info.starts.push(piece),
                _ => {}
            }
        }
        info
    }

    /// Makes `info` that of the zone `number`, which is at `index` in its group.
    fn specialise(&self, info: &mut ZoneInfo, zone: &Zone, index: usize, number: u32) {
        let place = &mut info.place;
        place.number = Some(index + 1);
        match &self.groups[info.group].form {
            GroupForm::Single => place.number = None,
            GroupForm::List => {}
            GroupForm::Piles(stacks) => {
                place.form = PlaceForm::Pile;
                place.title = zone.piles.as_ref().map(|piles| piles.values[index].clone());
                let belongs = |piece: &u32| stacks[self.pieces[*piece].kind] == Some(number);
                info.starts.retain(belongs);
                info.side_starts.retain(|(_, piece)| belongs(piece));
            }
            GroupForm::Open(grid) => grid.describe(index, place),
        }
    }

    /// Gives the zones of a group their spaces, if they lie on a generated board.
    fn lay_on_board(
        &mut self,
        game: &Game,
        zone: &Zone,
        group: u32,
        ranges: &[KindRanges],
        firsts: &[u32],
    ) {
        let Some((index, board)) = zone
            .on
            .and_then(|index| Some((index, game.components[index].board()?)))
        else {
            return;
        };
        let KindRanges { listed, links, .. } = &ranges[index];
        let holds_places = |other: &Zone| {
            other.on == zone.on && !other.is_on_links && (zone.each_player || !other.each_player)
        };
        let places = game.zones.iter().position(holds_places);
        let end = |place: usize| match places {
            Some(other) => LinkEnd::Zone(firsts[other] + place as u32),
            None => LinkEnd::Row(listed.start + place as u32),
        };
        let kinds = if zone.is_on_links { links } else { listed };
        let mut titles = HashMap::new();
        for (number, kind) in self.groups[group].zones.clone().zip(kinds.clone()) {
            let info = &mut self.zones[number];
            info.space = Some(kind);
            if board.layout != BoardLayout::Map {
                continue;
            }
            info.place.form = PlaceForm::MapPlace;
            if zone.is_on_links {
                let link = &game.components[index].map_links()[(kind - links.start) as usize];
                info.place.form = PlaceForm::MapLink;
                info.ends = Some(link.ends.map(end));
            }
            let name = &self.kinds[kind].name;
            let uses = titles.entry(name.to_lowercase()).or_insert(0);
            *uses += 1;
            info.place.title = Some(match *uses {
                1 => name.clone(),
                uses => format!("{name} #{uses}"),
            });
        }
    }

    /// Each player's zones lie on a board of that player's own, if there are enough.
    fn board_of(&self, component: usize, owner: Option<usize>) -> PieceId {
        let ids = self.pieces.iter().map(|piece| piece.id);
        let mut boards = ids.filter(|id| id.component == component);
        boards.nth(owner.unwrap_or(0)).unwrap_or(PieceId {
            component,
            row: 0,
            copy: 0,
        })
    }
}

impl ZoneInfo {
    fn new(place: Place, group: u32) -> ZoneInfo {
        let visible_to = match (place.seen, place.owner) {
            (Seen::All, _) => Seats::ALL,
            (Seen::Owner, Some(owner)) => Seats::only(owner),
            (Seen::Others, Some(owner)) => (0..u128::BITS as usize)
                .filter(|seat| *seat != owner)
                .collect(),
            _ => Seats::NONE,
        };
        ZoneInfo {
            shows_top: place.seen == Seen::Top,
            place,
            group,
            visible_to,
            refill: None,
            starts: Vec::new(),
            side_starts: Vec::new(),
            is_shuffled: false,
            space: None,
            ends: None,
        }
    }

    /// The pieces that its owner starts with for having a side. Seats of one side share them.
    pub fn share_of_side(&self, seating: &[usize]) -> Vec<u32> {
        let Some((owner, side)) = self
            .place
            .owner
            .and_then(|owner| Some((owner, seating.get(owner)?)))
        else {
            return Vec::new();
        };
        let holders = |seats: &[usize]| seats.iter().filter(|other| *other == side).count();
        let pieces = self.side_starts.iter().filter(|(own, _)| own == side);
        let share = pieces
            .skip(holders(&seating[..owner]))
            .step_by(holders(seating));
        share.map(|(_, piece)| *piece).collect()
    }

    /// As in `square 7`, `supply Forge` or `player 2 hand`. A seat's own zones go without the player.
    pub fn name_for(&self, seat: Option<usize>) -> String {
        let mut name = self.place.name.clone();
        if let Some(owner) = self.place.owner
            && Some(owner) != seat
        {
            name = format!("player {} {name}", owner + 1);
        }
        match (&self.place.title, self.place.number) {
            (Some(title), _) => format!("{name} {title}"),
            (None, Some(number)) => format!("{name} {number}"),
            (None, None) => name,
        }
    }
}
