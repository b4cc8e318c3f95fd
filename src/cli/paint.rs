//! Shows a position in the terminal, in colour where that is wanted.

use super::terminal::{print_raw, sanitize, wants_colour};
use crate::rules::{Diagram, Tint};

pub fn show(diagram: &Diagram) {
    let coloured = wants_colour();
    let mut output = String::new();
    for (tint, text) in diagram.spans() {
        let mut text = sanitize(text);
        if coloured && let Some(style) = style(tint) {
            // With a colour of its own, a white chip can be solid too.
            if tint == Tint::WhiteChip {
                text = text.replace('○', "●");
            }
            text = format!("\x1b[{style}m{text}\x1b[0m");
        }
        output += &text;
    }
    print_raw(&format!("\n{}\n\n", output.trim_end()));
}

/// The parameters of an ANSI SGR sequence. `38;5;N` and `48;5;N` set the text and its background
/// from the 256-colour palette.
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
