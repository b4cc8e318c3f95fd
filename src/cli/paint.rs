//! Shows a position in the terminal, in colour where that is wanted.

use super::terminal::{harmless, put, wants_colour};
use crate::rules::{Diagram, Tint};

pub fn show(view: &Diagram) {
    let coloured = wants_colour();
    let paint = |(tint, text): (Tint, &str)| match style(tint).filter(|_| coloured) {
        // With a colour of its own, a white chip can be solid too.
        Some(style) if tint == Tint::WhiteChip => {
            format!("\x1b[{style}m{}\x1b[0m", harmless(text).replace('○', "●"))
        }
        Some(style) => format!("\x1b[{style}m{}\x1b[0m", harmless(text)),
        None => harmless(text),
    };
    put(&format!(
        "\n{}\n\n",
        view.spans().map(paint).collect::<String>().trim_end()
    ));
}

fn style(tint: Tint) -> Option<&'static str> {
    const SUITS: [&str; 6] = ["36", "35", "33", "32", "34", "31"];
    match tint {
        Tint::Plain => None,
        Tint::Faint => Some("2"),
        Tint::Strong => Some("1"),
        Tint::Suit(suit) => Some(SUITS[suit % SUITS.len()]),
        Tint::Board => Some("38;5;16;48;5;71"),
        Tint::RedChip => Some("38;5;124;48;5;71"),
        Tint::WhiteChip => Some("38;5;231;48;5;71"),
    }
}
