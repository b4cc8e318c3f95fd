//! Gives each piece a place: from the game's zones, or else from its piles and components.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::looks::Looks;
use super::plan::{Block, Holder, Item, Kind};
use crate::face::Piece;
use crate::game::{Component, ComponentKind, Game, PieceId, Seen, Zone, ZoneCount};
use crate::output::words::Words;
use crate::units::{POKER, Size};

const MOST_SEATS: usize = 12;

/// The blocks, the hand if there is one, and the number of seats.
pub fn arrange(
    game: &Game,
    pieces: &[Piece],
    looks: &Looks,
) -> (Vec<Block>, Option<Holder>, usize) {
    let mut planner = Planner::new(game, pieces, looks);
    for zone in game.zones.iter() {
        planner.zone(zone);
    }
    planner.supplies();
    let Planner {
        boards,
        common,
        own,
        hand,
        seats,
        ..
    } = planner;
    let boards = boards
        .into_iter()
        .map(|(item, spaces)| Block::Board(item, spaces));
    let own = own
        .into_iter()
        .enumerate()
        .map(|(seat, holders)| Block::Seat(seat, holders));
    (boards.chain(common).chain(own).collect(), hand, seats)
}

/// A zone, and where it lies on its board.
type Space = (Holder, [f64; 4]);

struct Planner<'a> {
    game: &'a Game,
    pieces: &'a [Piece],
    /// The pieces that have no place yet.
    left: IndexMap<PieceId, Item>,
    boards: Vec<(Item, Vec<Space>)>,
    common: Vec<Block>,
    /// By seat.
    own: Vec<Vec<Holder>>,
    hand: Option<Holder>,
    seats: usize,
}

impl<'a> Planner<'a> {
    fn new(game: &'a Game, pieces: &'a [Piece], looks: &Looks) -> Planner<'a> {
        let copies = pieces.iter().zip(&looks.of_piece).flat_map(
            |(&Piece { component, row, .. }, &look)| {
                (0..game.components[component].rows[row].count).map(move |copy| Item {
                    id: PieceId {
                        component,
                        row,
                        copy,
                    },
                    look,
                    size: looks.looks[look].size,
                })
            },
        );
        let started: HashSet<PieceId> = game
            .zones
            .iter()
            .flat_map(|zone| &zone.starts)
            .map(|start| start.piece)
            .collect();
        let is_board = |item: &Item| {
            game.components[item.id.component].kind == ComponentKind::Board
                && !started.contains(&item.id)
        };
        let (boards, left): (Vec<Item>, Vec<Item>) = copies.partition(is_board);
        let seats = (*game.players.end()).min(MOST_SEATS);
        Planner {
            game,
            pieces,
            left: left.into_iter().map(|item| (item.id, item)).collect(),
            boards: boards.into_iter().map(|item| (item, Vec::new())).collect(),
            common: Vec::new(),
            own: vec![Vec::new(); seats],
            hand: None,
            seats,
        }
    }

    fn component(&self, item: &Item) -> &'a Component {
        &self.game.components[item.id.component]
    }

    fn largest(&self, items: &[Item]) -> Option<Size> {
        let sizes = items.iter().map(|item| item.size);
        sizes.reduce(|a, b| Size::new(a.width.max(b.width), a.height.max(b.height)))
    }

    /// The size of the pieces that a zone will most likely hold.
    fn usual(&self, first_choice: ComponentKind) -> Size {
        let of = |kind| {
            self.game
                .components
                .iter()
                .find(|component| component.kind == kind)
        };
        of(first_choice)
            .or(of(ComponentKind::Deck))
            .or(of(ComponentKind::Token))
            .map_or(POKER, |component| component.size)
    }

    fn label(&self, name: &str) -> String {
        let translated = self.game.labels.get(name).map(ToString::to_string);
        translated
            .filter(|label| (1..=40).contains(&label.chars().count()))
            .unwrap_or_else(|| name.replace('_', " "))
    }

    fn zone(&mut self, zone: &Zone) {
        let usual = self.usual(if zone.count.is_some() {
            ComponentKind::Token
        } else {
            ComponentKind::Deck
        });
        if zone.seen == Seen::Owner
            && zone.count.is_none()
            && zone.starts.is_empty()
            && self.hand.is_none()
        {
            self.hand = Some(Holder::new(
                "hand".into(),
                self.label(&zone.name),
                Kind::Hand,
                Seen::All,
                usual,
            ));
            return;
        }
        let id = |zone: &Zone, owner: Option<usize>| match owner.filter(|_| zone.each_player) {
            Some(seat) => format!("seat{}-zone-{}", seat + 1, zone.name),
            None => format!("zone-{}", zone.name),
        };
        let owners: Vec<Option<usize>> = if zone.each_player {
            (0..self.seats).map(Some).collect()
        } else {
            vec![None]
        };
        for owner in owners {
            let starts = zone.starts.iter().filter(|start| start.seat == owner);
            let items: Vec<Item> = starts
                .filter_map(|start| self.left.swap_remove(&start.piece))
                .collect();
            let is_pile = matches!(zone.seen, Seen::Nobody | Seen::Top)
                || zone.count.is_some()
                || items.len() > 12;
            let kind = if is_pile { Kind::Pile } else { Kind::Row };
            let piece = self.largest(&items).unwrap_or(usual);
            let holder = Holder {
                owner,
                shuffled: zone.shuffle && items.iter().any(|item| item.look != items[0].look),
                refill: zone.refill.map(|from| id(&self.game.zones[from], owner)),
                items,
                ..Holder::new(
                    id(zone, owner),
                    self.label(&zone.name),
                    kind,
                    zone.seen,
                    piece,
                )
            };
            let (holders, columns) = match zone.count {
                None => (vec![holder], 1),
                Some(count) => {
                    let columns = match count {
                        ZoneCount::Grid { columns, .. } => columns,
                        ZoneCount::Line(count) => count.min(10.max(count.isqrt())),
                    };
                    (self.spaces(zone, &holder, count.total()), columns)
                }
            };
            match owner {
                Some(seat) => self.own[seat].extend(holders),
                None if holders.is_empty() => {}
                None => self.common.push(Block::Holders(holders, columns)),
            }
        }
    }

    /// Puts a list of zones on its board, and returns those that have no space there.
    fn spaces(&mut self, zone: &Zone, like: &Holder, count: usize) -> Vec<Holder> {
        // Where each player has such zones, each has a copy of the board.
        let mut copies = self
            .boards
            .iter_mut()
            .filter(|(item, _)| Some(item.id.component) == zone.on);
        let mut board = copies.nth(like.owner.unwrap_or(0));
        let is_drawn = |piece: &&Piece| {
            board.as_ref().is_some_and(|(item, _)| {
                (piece.component, piece.row) == (item.id.component, item.id.row)
            })
        };
        let front = self.pieces.iter().find(is_drawn).map(|piece| &piece.front);
        let mut elsewhere = Vec::new();
        for number in 1..=count {
            let holder = Holder {
                id: format!("{}-{number}", like.id),
                label: String::new(),
                ..like.clone()
            };
            match (
                front.and_then(|front| front.space(&format!("{}-{number}", zone.name))),
                &mut board,
            ) {
                (Some(area), Some((_, spaces))) => {
                    spaces.push((
                        holder,
                        [area.x(), area.y(), area.width(), area.height()].map(f64::from),
                    ));
                }
                _ => elsewhere.push(holder),
            }
        }
        elsewhere
    }

    /// Gives a place to the pieces that start in no zone. Without zones, each pile gets a discard pile, and each player a hand.
    fn supplies(&mut self) {
        let words = Words::of(&self.game.lang);
        let mut heaps = IndexMap::<(bool, &str), Vec<Item>>::new();
        self.left
            .sort_by_cached_key(|id, item| (item.look, id.row, id.copy));
        let is_thrown = |item: &Item| {
            matches!(
                self.component(item).kind,
                ComponentKind::Die | ComponentKind::Spinner
            )
        };
        let (thrown, laid): (Vec<Item>, Vec<Item>) =
            self.left.values().copied().partition(is_thrown);
        self.common
            .extend((!thrown.is_empty()).then_some(Block::Thrown(thrown)));
        for item in &laid {
            let component = self.component(item);
            let is_pile = component.pile.is_some() || component.kind == ComponentKind::Deck;
            heaps
                .entry((
                    is_pile,
                    component.pile.as_deref().unwrap_or(&component.name),
                ))
                .or_default()
                .push(*item);
        }
        for ((is_pile, name), items) in heaps {
            let piece = self.largest(&items).unwrap_or(POKER);
            let label = self.label(name);
            let kinds = items.chunk_by(|a, b| a.look == b.look).count();
            if !is_pile {
                let tray = Holder::new(
                    format!("tray-{name}"),
                    label,
                    Kind::Tray(kinds.min(4.max(kinds.isqrt()))),
                    Seen::All,
                    piece,
                );
                self.common
                    .push(Block::Holders(vec![Holder { items, ..tray }], 1));
            } else if !self.game.zones.is_empty() {
                // What starts nowhere lies in the box, which all can see.
                let pile = Holder::new(format!("pile-{name}"), label, Kind::Pile, Seen::All, piece);
                self.common
                    .push(Block::Holders(vec![Holder { items, ..pile }], 1));
            } else {
                let pile = Holder::new(
                    format!("pile-{name}"),
                    label,
                    Kind::Pile,
                    Seen::Nobody,
                    piece,
                );
                let discard = Holder::new(
                    format!("discard-{name}"),
                    words.discard.into(),
                    Kind::Pile,
                    Seen::Top,
                    piece,
                );
                self.common.push(Block::Holders(
                    vec![
                        Holder {
                            items,
                            shuffled: true,
                            ..pile
                        },
                        discard,
                    ],
                    2,
                ));
                self.hand.get_or_insert_with(|| {
                    Holder::new(
                        "hand".into(),
                        words.hand.into(),
                        Kind::Hand,
                        Seen::All,
                        piece,
                    )
                });
            }
        }
    }
}
