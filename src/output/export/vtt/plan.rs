//! What lies where on the table, at the largest scale at which it all fits.

use super::looks::Looks;
use super::pack::pack;
use super::planner;
use crate::face::Piece;
use crate::game::{ComponentKind, Game, PieceId, Seen};
use crate::units::Size;

/// In the table's pixels, as are all lengths here.
pub const TABLE: [f64; 2] = [1600.0, 1000.0];
pub const SEAT: [f64; 2] = [150.0, 40.0];
/// Around a piece in its holder.
pub const RIM: f64 = 4.0;
/// The heights of a holder's name above it, and of a button under it.
pub const LABEL: f64 = 20.0;
pub const BUTTON: f64 = 34.0;
/// The side of a die or a spinner.
pub const THROWN: f64 = 90.0;
pub const DICE_ABREAST: usize = 6;
const GAP: f64 = 16.0;
/// The most pixels in a millimetre, at which a poker card is a little larger than VirtualTabletop's own.
const LARGEST_WITH_CARDS: f64 = 2.0;
const LARGEST: f64 = 5.0;

/// One copy of a piece, and the index of its look.
#[derive(Clone, Copy)]
pub struct Item {
    pub id: PieceId,
    pub look: usize,
    pub size: Size,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Pile,
    /// Its pieces lie side by side.
    Row,
    /// One holder, in which each player sees only their own pieces.
    Hand,
    /// Like pieces lie in a heap, and the heaps side by side in so many columns.
    Tray(usize),
}

/// A place for pieces.
#[derive(Clone)]
pub struct Holder {
    pub id: String,
    pub label: String,
    pub kind: Kind,
    pub seen: Seen,
    pub owner: Option<usize>,
    /// From the bottom up.
    pub items: Vec<Item>,
    pub shuffled: bool,
    /// The id of the holder that is shuffled into it.
    pub refill: Option<String>,
    /// The size of one of its pieces, in millimetres.
    pub piece: Size,
}

pub enum Block {
    /// With the holders on its front, each with its left, top, width and height in millimetres.
    Board(Item, Vec<(Holder, [f64; 4])>),
    /// Dice and spinners.
    Thrown(Vec<Item>),
    /// Holders in so many columns.
    Holders(Vec<Holder>, usize),
    /// A seat, and its own holders in a row under it.
    Seat(usize, Vec<Holder>),
}

pub struct Plan {
    /// Pixels in a millimetre.
    pub scale: f64,
    /// Each with its top left corner.
    pub blocks: Vec<(Block, [f64; 2])>,
    /// It lies along the bottom of the table.
    pub hand: Option<Holder>,
    pub seats: usize,
}

impl Holder {
    pub fn new(id: String, label: String, kind: Kind, seen: Seen, piece: Size) -> Holder {
        Holder {
            id,
            label,
            kind,
            seen,
            owner: None,
            items: Vec::new(),
            shuffled: false,
            refill: None,
            piece,
        }
    }

    pub fn has_button(&self) -> bool {
        self.shuffled || self.refill.is_some()
    }

    pub fn size(&self, scale: f64) -> [f64; 2] {
        let [width, height] =
            [self.piece.width, self.piece.height].map(|side| (side * scale).round());
        let [width, height] = match self.kind {
            Kind::Pile => [width, height],
            Kind::Row => [width * if self.owner.is_some() { 2.5 } else { 4.5 }, height],
            Kind::Hand => [TABLE[0] - 2.0 * (GAP + RIM), height],
            Kind::Tray(columns) => {
                let rows = self
                    .items
                    .chunk_by(|a, b| a.look == b.look)
                    .count()
                    .div_ceil(columns);
                [
                    (width + RIM) * columns as f64 - RIM,
                    (height + RIM) * rows as f64 - RIM,
                ]
            }
        };
        [width + 2.0 * RIM, height + 2.0 * RIM]
    }

    /// With its name and its button.
    pub fn room(&self, scale: f64) -> [f64; 2] {
        let [width, height] = self.size(scale);
        let is_plain = self.label.is_empty();
        let below = if self.has_button() { BUTTON + RIM } else { 0.0 };
        if is_plain {
            [width, height + below]
        } else {
            [width.max(90.0), LABEL + height + below]
        }
    }
}

impl Block {
    /// Each holder that is not on a board, with the corner of its room from the block's own.
    pub fn holders(&self, scale: f64) -> Vec<(&Holder, [f64; 2])> {
        let (holders, columns, mut top) = match self {
            Block::Board(..) | Block::Thrown(_) => return Vec::new(),
            Block::Holders(holders, columns) => (holders, *columns, 0.0),
            Block::Seat(_, holders) => (holders, holders.len().clamp(1, 8), SEAT[1] + RIM),
        };
        let mut placed = Vec::new();
        for row in holders.chunks(columns) {
            let mut left = 0.0;
            let mut height = 0.0f64;
            for holder in row {
                placed.push((holder, [left, top]));
                left = left + holder.room(scale)[0] + RIM;
                height = height.max(holder.room(scale)[1]);
            }
            top += height + RIM;
        }
        placed
    }

    fn size(&self, scale: f64) -> [f64; 2] {
        let own = match self {
            Block::Board(item, _) => [item.size.width * scale, item.size.height * scale],
            Block::Thrown(items) => [
                (THROWN + RIM) * items.len().min(DICE_ABREAST) as f64,
                (THROWN + RIM) * items.len().div_ceil(DICE_ABREAST) as f64,
            ],
            Block::Holders(..) => [0.0; 2],
            Block::Seat(..) => SEAT,
        };
        let far = |all: [f64; 2], (holder, corner): (&Holder, [f64; 2])| {
            [0, 1].map(|axis| all[axis].max(corner[axis] + holder.room(scale)[axis]))
        };
        self.holders(scale).into_iter().fold(own, far)
    }
}

impl Plan {
    pub fn new(game: &Game, pieces: &[Piece], looks: &Looks) -> Plan {
        let (blocks, hand, seats) = planner::arrange(game, pieces, looks);

        let has_cards = game
            .components
            .iter()
            .any(|component| component.kind == ComponentKind::Deck);
        let mut scale = if has_cards {
            LARGEST_WITH_CARDS
        } else {
            LARGEST
        };
        loop {
            let below = hand.as_ref().map_or(0.0, |hand| hand.room(scale)[1] + GAP);
            let room = [TABLE[0] - 2.0 * GAP, TABLE[1] - 2.0 * GAP - below];
            let sizes: Vec<_> = blocks.iter().map(|block| block.size(scale)).collect();
            let (corners, taken) = pack_seats_together(&sizes, seats, room);
            if taken[0] <= room[0] && taken[1] <= room[1] || scale < 0.05 {
                let centred = |corner: [f64; 2]| {
                    [0, 1].map(|axis| {
                        (GAP + corner[axis] + (room[axis] - taken[axis]).max(0.0) / 2.0).round()
                    })
                };
                return Plan {
                    scale,
                    blocks: blocks
                        .into_iter()
                        .zip(corners.into_iter().map(centred))
                        .collect(),
                    hand,
                    seats,
                };
            }
            scale *= 0.96;
        }
    }

    pub fn hand_corner(&self, hand: &Holder) -> [f64; 2] {
        [GAP, TABLE[1] - GAP - hand.room(self.scale)[1]]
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
    let fullness = |(_, taken): &(_, [f64; 2])| {
        (taken[0] / room[0]).max(1.0).max(taken[1] / room[1]) + 1e-3 * taken[1] / room[1]
    };
    (1..=seats.max(1))
        .map(in_columns)
        .min_by(|a, b| fullness(a).total_cmp(&fullness(b)))
        .unwrap_or_default()
}
