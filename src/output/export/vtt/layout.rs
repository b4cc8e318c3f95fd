//! What lies where on the table, at the largest scale at which it all fits.
//!
//! Holders are grouped in clusters, which are packed as rectangles. The scale starts large, and
//! shrinks step by step until they fit.

use super::appearance::Appearances;
use super::arrange::arrange;
use super::pack::pack;
use crate::face::Piece;
use crate::game::{ComponentKind, Game, PieceId, Seen};
use crate::units::Size;

/// In the table's pixels, as are all lengths here.
pub const TABLE_SIZE: [f64; 2] = [1600.0, 1000.0];
pub const SEAT_SIZE: [f64; 2] = [150.0, 40.0];
/// Around a piece in its holder.
pub const PADDING: f64 = 4.0;
/// The heights of a holder's name above it, and of a button under it.
pub const LABEL_HEIGHT: f64 = 20.0;
pub const BUTTON_HEIGHT: f64 = 34.0;
/// The side of a die or a spinner.
pub const DIE_SIDE: f64 = 90.0;
pub const DICE_PER_ROW: usize = 6;
/// The columns and rows of tiles that an open grid has room for.
const AREA_CELLS: [f64; 2] = [11.0, 9.0];
/// The longest row, in the widths of its pieces.
const MAX_ROW_WIDTHS: f64 = 6.0;
/// Between clusters, and around the table's edge.
const GAP: f64 = 16.0;
/// The most pixels in a millimetre, at which a poker card is a little larger than VirtualTabletop's
/// own.
const MAX_SCALE_WITH_CARDS: f64 = 2.0;
const MAX_SCALE: f64 = 5.0;
/// At this scale the search gives up, and lets the table overflow.
const MIN_SCALE: f64 = 0.05;
const SHRINK_FACTOR: f64 = 0.96;

/// One copy of a piece, and the index of its appearance.
#[derive(Clone, Copy)]
pub struct TablePiece {
    pub id: PieceId,
    pub appearance: usize,
    pub size: Size,
}

/// How the pieces lie in a holder.
#[derive(Clone, Copy, PartialEq)]
pub enum HolderKind {
    Pile,
    /// Its pieces lie side by side.
    Row,
    /// One holder, in which each player sees only their own pieces.
    Hand,
    /// Like pieces lie in a heap, and the heaps side by side in so many columns.
    Tray(usize),
    /// Pieces stay where they are dropped, as on an open grid or along a route.
    Area,
    /// So many dice side by side, each at its full size.
    Dice(usize),
}

/// A place for pieces.
#[derive(Clone)]
pub struct Holder {
    pub id: String,
    pub label: String,
    pub kind: HolderKind,
    pub seen: Seen,
    pub owner: Option<usize>,
    /// From the bottom up.
    pub items: Vec<TablePiece>,
    pub shuffled: bool,
    /// The id of the holder that is shuffled into it.
    pub refill: Option<String>,
    /// Whether the top piece of that holder stays there.
    pub leaves_top: bool,
    /// Whether it has a button that deals a card to each seat.
    pub deals: bool,
    /// The size of one of its pieces, in millimetres.
    pub piece: Size,
}

/// Things that are placed on the table together.
pub enum Cluster {
    /// With the holders on its front, each with its left, top, width and height in millimetres.
    Board(TablePiece, Vec<(Holder, [f64; 4])>),
    /// Dice and spinners.
    Dice(Vec<TablePiece>),
    /// Holders in so many columns.
    Holders(Vec<Holder>, usize),
    /// A seat, and its own holders in a row under it.
    Seat(usize, Vec<Holder>),
}

/// Where everything lies on the table.
pub struct TableLayout {
    /// Pixels in a millimetre.
    pub scale: f64,
    /// Each with its top left corner.
    pub clusters: Vec<(Cluster, [f64; 2])>,
    /// It lies along the bottom of the table.
    pub hand: Option<Holder>,
    pub seats: usize,
}

impl Holder {
    pub fn new(id: String, label: String, kind: HolderKind, seen: Seen, piece: Size) -> Holder {
        Holder {
            id,
            label,
            kind,
            seen,
            owner: None,
            items: Vec::new(),
            shuffled: false,
            refill: None,
            leaves_top: false,
            deals: false,
            piece,
        }
    }

    pub fn hand(label: String, piece: Size) -> Holder {
        Holder::new("hand".into(), label, HolderKind::Hand, Seen::All, piece)
    }

    /// Whether it gets a button to shuffle or refill it.
    pub fn has_button(&self) -> bool {
        self.shuffled || self.refill.is_some()
    }

    /// Its width and height. `scale` is pixels in a millimetre.
    pub fn size(&self, scale: f64) -> [f64; 2] {
        let [width, height] =
            [self.piece.width, self.piece.height].map(|side| (side * scale).round());
        let [width, height] = match self.kind {
            HolderKind::Pile => [width, height],
            HolderKind::Row => {
                // Each card of a large hand shows its corner.
                let fanned = (1.0 + self.items.len() as f64 / 6.0).min(MAX_ROW_WIDTHS);
                let usual = if self.owner.is_some() { 2.5 } else { 4.5 };
                [width * fanned.max(usual), height]
            }
            HolderKind::Hand => [TABLE_SIZE[0] - 2.0 * (GAP + PADDING), height],
            HolderKind::Area => [width * AREA_CELLS[0], height * AREA_CELLS[1]],
            HolderKind::Dice(count) => [count.min(DICE_PER_ROW), count.div_ceil(DICE_PER_ROW)]
                .map(|dice| (DIE_SIDE + PADDING) * dice as f64 - PADDING),
            HolderKind::Tray(columns) => {
                let rows = self
                    .items
                    .chunk_by(|a, b| a.appearance == b.appearance)
                    .count()
                    .div_ceil(columns);
                [
                    (width + PADDING) * columns as f64 - PADDING,
                    (height + PADDING) * rows as f64 - PADDING,
                ]
            }
        };
        [width + 2.0 * PADDING, height + 2.0 * PADDING]
    }

    /// Its size with its label and its button.
    pub fn room(&self, scale: f64) -> [f64; 2] {
        let [width, height] = self.size(scale);
        let is_plain = self.label.is_empty();
        let buttons = u8::from(self.has_button()) + u8::from(self.deals);
        let below = f64::from(buttons) * (BUTTON_HEIGHT + PADDING);
        if is_plain {
            [width, height + below]
        } else {
            [width.max(90.0), LABEL_HEIGHT + height + below]
        }
    }
}

impl Cluster {
    /// Each holder that is not on a board, with the corner of its room from the cluster's own.
    pub fn holders(&self, scale: f64) -> Vec<(&Holder, [f64; 2])> {
        let (holders, columns, mut top) = match self {
            Cluster::Board(..) | Cluster::Dice(_) => return Vec::new(),
            Cluster::Holders(holders, columns) => (holders, *columns, 0.0),
            Cluster::Seat(_, holders) => {
                (holders, holders.len().clamp(1, 8), SEAT_SIZE[1] + PADDING)
            }
        };
        let mut placed = Vec::new();
        for row in holders.chunks(columns) {
            let mut left = 0.0;
            let mut height = 0.0f64;
            for holder in row {
                placed.push((holder, [left, top]));
                left = left + holder.room(scale)[0] + PADDING;
                height = height.max(holder.room(scale)[1]);
            }
            top += height + PADDING;
        }
        placed
    }

    /// The box around the cluster and all its holders.
    fn size(&self, scale: f64) -> [f64; 2] {
        let own = match self {
            Cluster::Board(item, _) => [item.size.width * scale, item.size.height * scale],
            Cluster::Dice(items) => [
                (DIE_SIDE + PADDING) * items.len().min(DICE_PER_ROW) as f64,
                (DIE_SIDE + PADDING) * items.len().div_ceil(DICE_PER_ROW) as f64,
            ],
            Cluster::Holders(..) => [0.0; 2],
            Cluster::Seat(..) => SEAT_SIZE,
        };
        let far = |all: [f64; 2], (holder, corner): (&Holder, [f64; 2])| {
            [0, 1].map(|axis| all[axis].max(corner[axis] + holder.room(scale)[axis]))
        };
        self.holders(scale).into_iter().fold(own, far)
    }
}

impl TableLayout {
    pub fn new(game: &Game, pieces: &[Piece], appearances: &Appearances) -> TableLayout {
        let (clusters, hand, seats) = arrange(game, pieces, appearances);

        let has_cards = game
            .components
            .iter()
            .any(|component| component.kind == ComponentKind::Deck);
        let mut scale = if has_cards {
            MAX_SCALE_WITH_CARDS
        } else {
            MAX_SCALE
        };
        loop {
            let below = hand.as_ref().map_or(0.0, |hand| hand.room(scale)[1] + GAP);
            let room = [TABLE_SIZE[0] - 2.0 * GAP, TABLE_SIZE[1] - 2.0 * GAP - below];
            let sizes: Vec<_> = clusters.iter().map(|cluster| cluster.size(scale)).collect();
            let (corners, taken) = pack_seats_together(&sizes, seats, room);
            let fits = taken[0] <= room[0] && taken[1] <= room[1];
            if fits || scale < MIN_SCALE {
                let centred = |corner: [f64; 2]| {
                    [0, 1].map(|axis| {
                        (GAP + corner[axis] + (room[axis] - taken[axis]).max(0.0) / 2.0).round()
                    })
                };
                return TableLayout {
                    scale,
                    clusters: clusters
                        .into_iter()
                        .zip(corners.into_iter().map(centred))
                        .collect(),
                    hand,
                    seats,
                };
            }
            scale *= SHRINK_FACTOR;
        }
    }

    /// The top left corner of the hand's room.
    pub fn hand_corner(&self, hand: &Holder) -> [f64; 2] {
        [GAP, TABLE_SIZE[1] - GAP - hand.room(self.scale)[1]]
    }
}

/// The last `seats` of the boxes keep together, in as many columns as fits best.
fn pack_seats_together(
    sizes: &[[f64; 2]],
    seats: usize,
    room: [f64; 2],
) -> (Vec<[f64; 2]>, [f64; 2]) {
    let (common, own) = sizes.split_at(sizes.len() - seats);
    let widest = own.iter().fold(0.0, |widest, size| size[0].max(widest));
    let in_columns = |columns: usize| {
        let (within, together) = pack(own, columns as f64 * (widest + GAP) - GAP + 0.5, GAP);
        let (mut corners, taken) = pack(&[common, &[together]].concat(), room[0], GAP);
        let [left, top] = corners.pop().unwrap_or_default();
        corners.extend(within.into_iter().map(|[x, y]| [left + x, top + y]));
        (corners, taken)
    };
    // How far it overflows the room, and among those that fit, how tall it is.
    let fullness = |(_, taken): &(_, [f64; 2])| {
        (taken[0] / room[0]).max(1.0).max(taken[1] / room[1]) + 1e-3 * taken[1] / room[1]
    };
    (1..=seats.max(1))
        .map(in_columns)
        .min_by(|a, b| fullness(a).total_cmp(&fullness(b)))
        .unwrap_or_default()
}
