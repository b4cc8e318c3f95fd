//! Reversi in words: the names of cells, what happened, and the board.

use super::board::Cells;
use super::{Move, PASS, PASS_WORD, Position, Reversi};
use crate::rules::{Diagram, Event, Item, LogLine, MessageId, Term, Tint, Viewer};

pub const SEATS: [&str; 2] = ["Red", "White"];
const CHIPS: [(Tint, &str); 2] = [(Tint::RedChip, " ●"), (Tint::WhiteChip, " ○")];

fn column_name(column: u32) -> char {
    char::from(b'a' + column as u8)
}

/// A move in Othello notation, such as `f5`.
pub fn name<C: Cells>(action: Move) -> String {
    if action == PASS {
        return PASS_WORD.into();
    }
    let cell = u32::from(action.0);
    format!("{}{}", column_name(cell % C::STRIDE), cell / C::STRIDE + 1)
}

pub fn narrate<C: Cells>(game: &Reversi<C>, events: &[Event]) -> Option<LogLine> {
    let (mover, option) = events.iter().find_map(|event| match event {
        Event::Chose { seat, choice, .. } => {
            Some((Term::Name(SEATS[*seat].into()), &choice.option))
        }
        _ => None,
    })?;
    let Item::Zone(zone) = option else {
        return Some(MessageId::HasNoMove.with([mover]));
    };
    let cell = Term::Text(name::<C>(game.move_to(*zone)));
    let is_flip = |event: &&Event| matches!(event, Event::Flipped);
    Some(match events.iter().filter(is_flip).count() {
        0 => MessageId::Plays.with([mover, cell]),
        turned => {
            MessageId::PlaysAndTurns.with([mover, cell, Term::Count(turned, MessageId::Chips)])
        }
    })
}

pub fn why_not<C: Cells>(game: &Reversi<C>, position: &Position<C>, name: &str) -> Option<LogLine> {
    if name == PASS_WORD {
        return Some(MessageId::MustMove.with([]));
    }
    let size = game.options.size;
    let column = name
        .bytes()
        .next()
        .filter(u8::is_ascii_lowercase)
        .map(|letter| u32::from(letter - b'a'))?;
    let row: u32 = name[1..].parse().ok()?;
    Some(if column >= size || !(1..=size).contains(&row) {
        MessageId::BoardEnds.with([Term::Text(format!("{}{size}", column_name(size - 1)))])
    } else if (position.mine | position.theirs).has((row - 1) * C::STRIDE + column) {
        MessageId::CellTaken.with([])
    } else if game.unfilled_centre(position.mine, position.theirs) != C::NONE {
        MessageId::CentreFirst.with([])
    } else {
        MessageId::TurnsNone.with([])
    })
}

pub fn show<C: Cells>(game: &Reversi<C>, position: &Position<C>, viewer: Viewer) -> Diagram {
    let size = game.options.size;
    let chips = position.chips();
    let mut diagram = Diagram::default();
    let mut heading = "   ".to_owned();
    for column in 0..size {
        heading.extend([' ', column_name(column)]);
    }
    diagram.push(Tint::Faint, heading);
    for row in 0..size {
        diagram.push(Tint::Faint, format!("\n{:>2} ", row + 1));
        for cell in (0..size).map(|column| row * C::STRIDE + column) {
            let is_offered = viewer == Viewer::Seat(position.mover) && position.moves.has(cell);
            let empty = (Tint::Board, if is_offered { " +" } else { " ·" });
            let (tint, text) = chips
                .iter()
                .position(|chips| chips.has(cell))
                .map_or(empty, |seat| CHIPS[seat]);
            diagram.push(tint, text);
        }
        diagram.push(Tint::Board, " ");
    }
    diagram.push(Tint::Plain, "\n   ");
    for (seat, (tint, chip)) in CHIPS.into_iter().enumerate() {
        diagram.push(tint, format!("{chip} "));
        diagram.push_term(tint, Term::Name(SEATS[seat].into()), 0);
        diagram.push(tint, format!(" {} ", chips[seat].count()));
    }
    diagram
}
