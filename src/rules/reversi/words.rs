//! Reversi in words: the names of cells, what happened, and the board.

use super::board::Cells;
use super::{Move, PASS, PASS_WORD, Position, Reversi};
use crate::diag::counted;
use crate::rules::{Diagram, Tint, Viewer};

const CHIPS: [(Tint, &str); 2] = [(Tint::RedChip, " ●"), (Tint::WhiteChip, " ○")];

fn column_name(column: u32) -> char {
    char::from(b'a' + column as u8)
}

pub fn name<C: Cells>(action: Move) -> String {
    match u32::from(action.0) {
        _ if action == PASS => PASS_WORD.into(),
        cell => format!("{}{}", column_name(cell % C::STRIDE), cell / C::STRIDE + 1),
    }
}

pub fn narrate<C: Cells>(game: &Reversi<C>, before: &Position<C>, action: Move) -> String {
    match game.flips(before, action.cell()).count() {
        _ if action == PASS => "has no move, and passes".into(),
        0 => format!("plays {}", name::<C>(action)),
        turned => format!("plays {} and turns {}", name::<C>(action), counted(turned as usize, "chip")),
    }
}

pub fn why_not<C: Cells>(game: &Reversi<C>, position: &Position<C>, name: &str) -> Option<String> {
    if name == PASS_WORD {
        return Some("a player who can move must".into());
    }
    let size = game.options.size;
    let column = name.bytes().next().filter(u8::is_ascii_lowercase).map(|letter| u32::from(letter - b'a'))?;
    let row: u32 = name[1..].parse().ok()?;
    Some(if column >= size || !(1..=size).contains(&row) {
        format!("the board ends at {}{size}", column_name(size - 1))
    } else if (position.mine | position.theirs).has((row - 1) * C::STRIDE + column) {
        "that cell is taken".into()
    } else if game.unfilled_centre(position.mine, position.theirs) != C::NONE {
        "the four centre cells are filled first".into()
    } else {
        "a chip there would turn none".into()
    })
}

pub fn show<C: Cells>(game: &Reversi<C>, position: &Position<C>, viewer: Viewer) -> Diagram {
    let (size, chips) = (game.options.size, position.chips());
    let mut view = Diagram::default();
    view.push(Tint::Faint, (0..size).fold("   ".to_owned(), |line, column| format!("{line} {}", column_name(column))));
    for row in 0..size {
        view.push(Tint::Faint, format!("\n{:>2} ", row + 1));
        for cell in (0..size).map(|column| row * C::STRIDE + column) {
            let is_offered = viewer == Viewer::Seat(position.mover) && position.moves.has(cell);
            let empty = (Tint::Board, if is_offered { " +" } else { " ·" });
            let (tint, text) = chips.iter().position(|chips| chips.has(cell)).map_or(empty, |seat| CHIPS[seat]);
            view.push(tint, text);
        }
        view.push(Tint::Board, " ");
    }
    view.push(Tint::Plain, "\n   ");
    for ((tint, chip), (name, chips)) in CHIPS.into_iter().zip(["Red", "White"].into_iter().zip(chips)) {
        view.push(tint, format!("{chip} {name} {} ", chips.count()));
    }
    view
}
