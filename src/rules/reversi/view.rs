//! Reversi as zones, pieces and events: a zone for each cell, row by row, then the box.

use super::board::Cells;
use super::{Move, PASS, Position, Reversi, check};
use crate::game::{Component, Game, PieceId};
use crate::rules::{BoardSpot, Choice, Event, Item, PieceView, Place, Playable, Seats, Seen, View};

/// The printed pieces that the game is shown with.
pub struct Pieces {
    board: Option<PieceId>,
    /// A cell's side, as shares of the board's width and height. The grid lies in the board's
    /// middle.
    cell: [f64; 2],
    /// The chip for each cell.
    chips: Vec<PieceId>,
}

impl Pieces {
    /// `None` for a game that prints no chips.
    pub fn of(game: &Game, size: u32) -> Option<Pieces> {
        let board = check::board(game);
        let chips = check::chips(game);
        let piece = |component: &Component, copy: u32| {
            let index = game
                .components
                .iter()
                .position(|other| std::ptr::eq(other, component))?;
            Some(PieceId {
                component: index,
                row: 0,
                copy: copy % component.rows.first()?.count,
            })
        };
        let shares = |board: &Component| {
            check::cell_side(board, size)
                .map(|side| [side / board.size.width, side / board.size.height])
        };
        Some(Pieces {
            board: board.and_then(|board| piece(board, 0)),
            cell: board.and_then(shares).unwrap_or([1.0 / f64::from(size); 2]),
            chips: (0..size * size)
                .map(|cell| piece(chips?, cell))
                .collect::<Option<_>>()?,
        })
    }

    /// Where a cell lies on the printed board.
    fn spot(&self, zone: usize, size: usize) -> Option<BoardSpot> {
        let [width, height] = self.cell;
        let from_middle = |line: usize, side: f64| 0.5 + (line as f64 - size as f64 / 2.0) * side;
        let left = from_middle(zone % size, width);
        let top = from_middle(zone / size, height);
        Some(BoardSpot {
            board: self.board?,
            area: Some([left, top, width, height]),
            turns: 0,
        })
    }
}

impl<C: Cells> Reversi<C> {
    /// Each cell's bit, in the order of the zones.
    fn cells(&self) -> impl Iterator<Item = u32> {
        let size = self.options.size;
        (0..size * size).map(move |zone| zone / size * C::STRIDE + zone % size)
    }

    pub(super) fn move_to(&self, zone: usize) -> Move {
        Move(self.cells().nth(zone).unwrap_or_default() as u8)
    }

    fn zone_of(&self, action: Move) -> usize {
        let cell = u32::from(action.0);
        (cell / C::STRIDE * self.options.size + cell % C::STRIDE) as usize
    }
}

pub fn places<C: Cells>(game: &Reversi<C>) -> Vec<Place> {
    let size = game.options.size as usize;
    let cell = |zone: usize| {
        let pieces = game.pieces.as_ref();
        let on = pieces.and_then(|pieces| pieces.spot(zone, size));
        Place {
            number: Some(zone + 1),
            grid: Some([size; 2]),
            on,
            ..Place::new("cell", None, Seen::All)
        }
    };
    (0..size * size)
        .map(cell)
        .chain([Place::new(Place::BOX, None, Seen::All)])
        .collect()
}

/// A red chip shows its face, and a white one its back. The chips of empty cells lie in the box.
pub fn view<C: Cells>(game: &Reversi<C>, pieces: &Pieces, position: &Position<C>, view: &mut View) {
    let [red, white] = position.chips();
    let chips = || game.cells().zip(pieces.chips.iter().copied());
    for (cell, chip) in chips() {
        let side = if red.has(cell) {
            PieceView::Seen(chip)
        } else {
            PieceView::Turned(chip)
        };
        view.add_zone((red | white).has(cell).then_some(side));
    }
    view.add_zone(
        chips()
            .filter(|(cell, _)| !(red | white).has(*cell))
            .map(|(_, chip)| PieceView::Seen(chip)),
    );
}

pub fn choice<C: Cells>(game: &Reversi<C>, action: Move) -> Choice {
    let option = if action == PASS {
        Item::Nothing
    } else {
        Item::Zone(game.zone_of(action))
    };
    Choice::new(game.kind(&action), option)
}

pub fn events<C: Cells>(
    game: &Reversi<C>,
    before: &Position<C>,
    action: Move,
    events: &mut Vec<Event>,
) {
    let seat = before.mover;
    let known = Seats::ALL;
    events.push(Event::Turn(seat));
    events.push(Event::Chose {
        seat,
        choice: choice(game, action),
        known,
    });
    if action == PASS {
        return;
    }
    if let Some(Pieces { chips, .. }) = &game.pieces {
        let to = game.zone_of(action);
        // The box is the zone after the last cell.
        events.push(Event::Moved {
            piece: chips[to],
            from: chips.len(),
            to,
            known,
        });
    }
    for _ in 0..game.flips(before, action.cell()).count() {
        events.push(Event::Flipped);
    }
}
