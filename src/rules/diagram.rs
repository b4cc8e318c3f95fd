//! A position as text, with hints of colour that the terminal may use or ignore.
//!
//! An engine may draw its own `Diagram`. Any other gets a `listing` of its `View`.

use super::{Term, Wording};

/// The style of a span.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tint {
    Plain,
    Faint,
    Strong,
    /// One of a few colours that tell kinds of card apart.
    Suit(usize),
    /// This and the next two lie on a board's green.
    Board,
    RedChip,
    WhiteChip,
}

/// Styled spans of text, which hold their own line breaks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagram {
    spans: Vec<(Tint, String)>,
    /// The spans that are words, each with its index and the width that it is padded to.
    terms: Vec<(usize, Term, usize)>,
}

impl Diagram {
    pub fn push(&mut self, tint: Tint, text: impl Into<String>) {
        self.spans.push((tint, text.into()));
    }

    /// Adds a term padded to `width`. It is in English until the diagram is `translated`.
    pub fn push_term(&mut self, tint: Tint, term: Term, width: usize) {
        self.push(tint, format!("{:<width$}", Wording::default().term(&term)));
        self.terms.push((self.spans.len() - 1, term, width));
    }

    pub fn translated(mut self, wording: &Wording) -> Diagram {
        for (index, term, width) in &self.terms {
            self.spans[*index].1 = format!("{:<width$}", wording.term(term));
        }
        self
    }

    pub fn spans(&self) -> impl Iterator<Item = (Tint, &str)> {
        self.spans.iter().map(|(tint, text)| (*tint, text.as_str()))
    }
}
