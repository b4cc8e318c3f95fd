//! Slots with wordings of their own, such as a kit's `{target}`: the nonterminals of a grammar.
//!
//! A wording is a pattern, which may match no words at all. It gives a value, which is text made
//! from the wording's own slots as an alias's meaning is.

use super::pattern::Pattern;
use super::phrasebook::Segment;

#[derive(Debug)]
pub(super) struct Wording {
    pub pattern: Pattern,
    pub value: Vec<Segment>,
}

/// A part of what a word list gives.
#[derive(Clone, Debug, PartialEq)]
pub enum ValuePart {
    Words(String),
    /// Kept apart, since a script gets it in the language that is printed.
    Cell {
        column: String,
        value: String,
    },
}

impl ValuePart {
    /// In the game's first language.
    pub fn text(&self) -> &str {
        match self {
            ValuePart::Words(text) | ValuePart::Cell { value: text, .. } => text,
        }
    }
}
