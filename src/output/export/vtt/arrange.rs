//! Gives each piece a place: from the game's zones, or else from its piles and components.
//!
//! Boards come first, then what all players share, and then each seat with its own zones.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::appearance::Appearances;
use super::layout::{Cluster, Holder, HolderKind, TablePiece};
use crate::face::Piece;
use crate::game::{Component, ComponentKind, Game, PieceId, Seen, Zone, ZoneCount};
use crate::output::words::Words;
use crate::units::{POKER, Size};

const MAX_SEATS: usize = 12;
/// A zone that starts with more pieces than this is a pile, though all can see it.
const MAX_ROW_PIECES: usize = 12;
const MAX_STACKS_IN_ROW: usize = 9;
/// A longer translation of a name is no label.
const MAX_LABEL_CHARS: usize = 40;

/// The clusters, the hand if there is one, and the number of seats.
pub fn arrange(
    game: &Game,
    pieces: &[Piece],
    appearances: &Appearances,
) -> (Vec<Cluster>, Option<Holder>, usize) {
    let mut arranger = Arranger::new(game, pieces, appearances);
    for zone in &game.zones {
        arranger.zone(zone);
    }
    arranger.unseated_sides();
    arranger.supplies();
    arranger.let_piles_deal();
    let Arranger {
        boards,
        common,
        own,
        hand,
        seats,
        ..
    } = arranger;
    let boards = boards
        .into_iter()
        .map(|(item, spaces)| Cluster::Board(item, spaces));
    let own = own
        .into_iter()
        .enumerate()
        .map(|(seat, holders)| Cluster::Seat(seat, holders));
    (boards.chain(common).chain(own).collect(), hand, seats)
}

/// Whether shuffling them would change anything.
fn is_mixed(items: &[TablePiece]) -> bool {
    items
        .iter()
        .any(|item| item.appearance != items[0].appearance)
}

/// A zone, and where it lies on its board.
type Space = (Holder, [f64; 4]);

/// Moves pieces from `unplaced` into holders, zone by zone.
struct Arranger<'a> {
    game: &'a Game,
    pieces: &'a [Piece],
    /// The pieces that have no place yet.
    unplaced: IndexMap<PieceId, TablePiece>,
    boards: Vec<(TablePiece, Vec<Space>)>,
    /// What belongs to no seat.
    common: Vec<Cluster>,
    /// Each seat's holders.
    own: Vec<Vec<Holder>>,
    hand: Option<Holder>,
    seats: usize,
}

impl<'a> Arranger<'a> {
    /// Every board that starts in no zone is on the table, and all else is unplaced.
    fn new(game: &'a Game, pieces: &'a [Piece], appearances: &Appearances) -> Arranger<'a> {
        let mut copies = Vec::new();
        for (&Piece { component, row, .. }, &appearance) in pieces.iter().zip(&appearances.of_piece)
        {
            let size = appearances.all[appearance].size;
            for copy in 0..game.components[component].rows[row].count {
                let id = PieceId {
                    component,
                    row,
                    copy,
                };
                copies.push(TablePiece {
                    id,
                    appearance,
                    size,
                });
            }
        }
        let started: HashSet<PieceId> = game
            .zones
            .iter()
            .flat_map(|zone| &zone.starts)
            .map(|start| start.piece)
            .collect();
        let is_board = |item: &TablePiece| {
            game.components[item.id.component].kind == ComponentKind::Board
                && !started.contains(&item.id)
        };
        let (boards, unplaced): (Vec<TablePiece>, Vec<TablePiece>) =
            copies.into_iter().partition(is_board);
        let seats = (*game.players.end()).min(MAX_SEATS);
        Arranger {
            game,
            pieces,
            unplaced: unplaced.into_iter().map(|item| (item.id, item)).collect(),
            boards: boards.into_iter().map(|item| (item, Vec::new())).collect(),
            common: Vec::new(),
            own: vec![Vec::new(); seats],
            hand: None,
            seats,
        }
    }

    fn component(&self, item: &TablePiece) -> &'a Component {
        &self.game.components[item.id.component]
    }

    /// The least size that holds any of the pieces.
    fn largest(&self, items: &[TablePiece]) -> Option<Size> {
        let sizes = items.iter().map(|item| item.size);
        sizes.reduce(|a, b| Size::new(a.width.max(b.width), a.height.max(b.height)))
    }

    /// The size of the pieces that a zone will most likely hold.
    fn typical_size(&self, first_choice: ComponentKind) -> Size {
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

    /// The words over a holder: the game's label for a name, or else the name itself.
    fn label(&self, name: &str) -> String {
        let translated = self.game.labels.get(name).map(ToString::to_string);
        translated
            .filter(|label| (1..=MAX_LABEL_CHARS).contains(&label.chars().count()))
            .unwrap_or_else(|| name.replace('_', " "))
    }

    /// Adds the holders of a zone, with the pieces that start there. The first empty zone that only
    /// its owner sees becomes the hand.
    fn zone(&mut self, zone: &Zone) {
        let typical_size = self.typical_size(if zone.count.is_some() {
            ComponentKind::Token
        } else {
            ComponentKind::Deck
        });
        // In a game of dice alone, an empty zone is for those.
        let most_dice = self.dice_alone().filter(|_| zone.count.is_none());
        if zone.seen == Seen::Owner
            && zone.count.is_none()
            && !zone.is_open
            && zone.piles.is_none()
            && most_dice.is_none()
            && zone.starts.is_empty()
            && self.hand.is_none()
        {
            self.hand = Some(Holder::hand(self.label(&zone.name), typical_size));
            return;
        }
        let id = |zone: &Zone, owner: Option<usize>| match owner {
            Some(seat) if zone.each_player => format!("seat{}-zone-{}", seat + 1, zone.name),
            _ => format!("zone-{}", zone.name),
        };
        let owners: Vec<Option<usize>> = if zone.each_player {
            (0..self.seats).map(Some).collect()
        } else {
            vec![None]
        };
        let seating = self.game.sides.seating(self.seats, 0);
        for owner in owners {
            let side = owner.and_then(|seat| seating.get(seat).copied());
            let starts = zone.starts.iter().filter(|start| match start.side {
                Some(_) => start.side == side,
                None => start.seat == owner,
            });
            let items: Vec<TablePiece> = starts
                .filter_map(|start| self.unplaced.swap_remove(&start.piece))
                .collect();
            // A pile would hide from its owner all but the top card of a secret hand.
            let is_pile = matches!(zone.seen, Seen::Nobody | Seen::Top)
                || zone.count.is_some()
                || zone.seen == Seen::All && items.len() > MAX_ROW_PIECES;
            let is_die = |item: &TablePiece| self.component(item).kind == ComponentKind::Die;
            let kind = match most_dice {
                _ if zone.is_open || zone.is_on_links => HolderKind::Area,
                _ if zone.piles.is_some() => HolderKind::Pile,
                _ if items.iter().any(is_die) => HolderKind::Dice(items.len()),
                Some(count) => HolderKind::Dice(count),
                None if is_pile => HolderKind::Pile,
                None => HolderKind::Row,
            };
            let mut label = self.label(&zone.name);
            if let Some(side) = side
                && zone.starts.iter().any(|start| start.side.is_some())
            {
                label = format!("{label}: {}", self.label(&self.game.sides.names[side]));
            }
            let piece = self.largest(&items).unwrap_or(typical_size);
            let holder = Holder {
                owner,
                shuffled: zone.shuffle && is_mixed(&items),
                refill: zone.refill.map(|from| id(&self.game.zones[from], owner)),
                leaves_top: zone.refill.is_some_and(|from| {
                    let from = &self.game.zones[from];
                    from.seen == Seen::Top && !from.each_player
                }),
                items,
                ..Holder::new(id(zone, owner), label, kind, zone.seen, piece)
            };
            let (holders, columns) = match zone.count {
                None if zone.piles.is_some() => {
                    let stacks = self.stacks(zone, &holder);
                    let columns = stacks
                        .len()
                        .div_ceil(stacks.len().div_ceil(MAX_STACKS_IN_ROW).max(1));
                    (stacks, columns)
                }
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
                None => self.common.push(Cluster::Holders(holders, columns)),
            }
        }
    }

    /// In a game whose zones start with dice, and that has no cards or tokens, the most dice in one.
    fn dice_alone(&self) -> Option<usize> {
        let mut kinds = self.game.components.iter().map(|component| component.kind);
        if kinds.any(|kind| matches!(kind, ComponentKind::Deck | ComponentKind::Token)) {
            return None;
        }
        let of_one_owner = |zone: &Zone| {
            let starts = zone.starts.iter();
            starts.filter(|start| start.seat.unwrap_or(0) == 0).count()
        };
        let most = self.game.zones.iter().map(of_one_owner).max();
        most.filter(|count| *count > 0)
    }

    /// Splits the holder of a zone that has `piles` into one for each value.
    fn stacks(&self, zone: &Zone, whole: &Holder) -> Vec<Holder> {
        let Some(piles) = &zone.piles else {
            return Vec::new();
        };
        let mut stacks = vec![Vec::new(); piles.values.len()];
        for item in &whole.items {
            if let Some(stack) = piles.of_row.get(&(item.id.component, item.id.row)) {
                stacks[*stack].push(*item);
            }
        }
        let mut holders = Vec::new();
        for (value, items) in piles.values.iter().zip(stacks) {
            let id = format!("{}-{}", whole.id, holders.len() + 1);
            holders.push(Holder {
                owner: whole.owner,
                shuffled: zone.shuffle && is_mixed(&items),
                items,
                ..Holder::new(id, self.label(value), whole.kind, whole.seen, whole.piece)
            });
        }
        holders
    }

    /// Each side that has no seat gets a pile of its own, to exchange for a seated one.
    fn unseated_sides(&mut self) {
        let game = self.game;
        for (side, name) in game.sides.names.iter().enumerate() {
            let starts = game.zones.iter().flat_map(|zone| &zone.starts);
            let items: Vec<TablePiece> = starts
                .filter(|start| start.side == Some(side))
                .filter_map(|start| self.unplaced.swap_remove(&start.piece))
                .collect();
            let Some(piece) = self.largest(&items) else {
                continue;
            };
            let id = format!("side-{}", side + 1);
            let holder = Holder {
                shuffled: is_mixed(&items),
                items,
                ..Holder::new(id, self.label(name), HolderKind::Pile, Seen::Nobody, piece)
            };
            self.common.push(Cluster::Holders(vec![holder], 1));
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
            let name = format!("{}-{number}", zone.name);
            if let Some(area) = front.and_then(|front| front.space(&name))
                && let Some((_, spaces)) = &mut board
            {
                let area = [area.x(), area.y(), area.width(), area.height()].map(f64::from);
                spaces.push((holder, area));
            } else {
                elsewhere.push(holder);
            }
        }
        elsewhere
    }

    /// Nobody can reach into another player's hand, so each common pile of hidden cards deals.
    fn let_piles_deal(&mut self) {
        let game = self.game;
        let is_card =
            |item: &TablePiece| game.components[item.id.component].kind == ComponentKind::Deck;
        for cluster in &mut self.common {
            let Cluster::Holders(holders, _) = cluster else {
                continue;
            };
            for holder in holders {
                let is_stock = holder.seen == Seen::Nobody
                    && holder.shuffled
                    && holder.items.iter().all(is_card);
                holder.deals = is_stock && self.hand.is_some();
            }
        }
    }

    /// Gives a place to the pieces that start in no zone. Without zones, each pile gets a discard
    /// pile, and each player a hand.
    fn supplies(&mut self) {
        let words = Words::of(&self.game.lang);
        let mut groups = IndexMap::<(bool, &str), Vec<TablePiece>>::new();
        self.unplaced
            .sort_by_cached_key(|id, item| (item.appearance, id.row, id.copy));
        let is_die = |item: &TablePiece| {
            matches!(
                self.component(item).kind,
                ComponentKind::Die | ComponentKind::Spinner
            )
        };
        let (dice, laid): (Vec<TablePiece>, Vec<TablePiece>) =
            self.unplaced.values().copied().partition(is_die);
        if !dice.is_empty() {
            self.common.push(Cluster::Dice(dice));
        }
        for item in &laid {
            let component = self.component(item);
            let is_pile = component.pile.is_some() || component.kind == ComponentKind::Deck;
            groups
                .entry((
                    is_pile,
                    component.pile.as_deref().unwrap_or(&component.name),
                ))
                .or_default()
                .push(*item);
        }
        for ((is_pile, name), items) in groups {
            let piece = self.largest(&items).unwrap_or(POKER);
            let label = self.label(name);
            if !is_pile {
                let kinds = items.chunk_by(|a, b| a.appearance == b.appearance).count();
                let kind = HolderKind::Tray(kinds.min(4.max(kinds.isqrt())));
                let mut tray = Holder::new(format!("tray-{name}"), label, kind, Seen::All, piece);
                tray.items = items;
                self.common.push(Cluster::Holders(vec![tray], 1));
                continue;
            }
            let new_pile = |id, label, seen| Holder::new(id, label, HolderKind::Pile, seen, piece);
            let mut pile = new_pile(format!("pile-{name}"), label, Seen::All);
            pile.items = items;
            if !self.game.zones.is_empty() {
                // What starts nowhere lies in the box, which all can see.
                self.common.push(Cluster::Holders(vec![pile], 1));
                continue;
            }
            pile.seen = Seen::Nobody;
            pile.shuffled = true;
            let discard = new_pile(format!("discard-{name}"), words.discard.into(), Seen::Top);
            self.common.push(Cluster::Holders(vec![pile, discard], 2));
            self.hand
                .get_or_insert_with(|| Holder::hand(words.hand.into(), piece));
        }
    }
}
