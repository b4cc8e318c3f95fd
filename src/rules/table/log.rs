//! All that has happened in a game. Writing it down is cheap; who knows what, events and look-ahead are worked out from
//! it only if someone asks.

use super::action::Action;
use super::board::Spot;
use super::layout::Layout;
use crate::rules::Throw;

/// Some of the log's `numbers` or `text`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    start: u32,
    end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    Turn(usize),
    Moved {
        piece: u32,
        from: u32,
        to: u32,
        is_on_top: bool,
    },
    /// It has come to be the top of a zone that shows its top.
    Exposed {
        piece: u32,
    },
    /// To one seat, or to all.
    Shown {
        piece: u32,
        zone: u32,
        seat: Option<usize>,
    },
    /// A quiet shuffle follows.
    Refilled {
        zone: u32,
        from: u32,
    },
    /// `groups` has a number for each piece of the new order, equal for those that look the same, or is empty if all do.
    Shuffled {
        zone: u32,
        order: Span,
        groups: Span,
        is_quiet: bool,
    },
    Chose(Chosen),
    /// A seat was asked, and had nothing to choose.
    Passed(usize),
    /// The index of a die, or a number of sides, and what came up, from 0.
    Threw {
        die: Die,
        side: u32,
    },
    /// The bits behind `math.random`.
    Drew(u64),
    Scored {
        seat: usize,
        score: f64,
    },
    Said(Span),
    DealtShort {
        zone: u32,
        wanted: u32,
        dealt: u32,
        line: Option<u32>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Die {
    Plain(u32),
    /// An index of the layout's dice.
    Printed(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chosen {
    pub action: Action,
    /// How many actions there were.
    pub offered: u32,
    pub is_secret: bool,
    /// The piece, and where it lay.
    pub piece: Option<(u32, Spot)>,
    /// The candidates that an onlooker could take it for, itself included.
    pub among: Span,
    /// In a redeal, it first changed places with this one, so that the choice was made from the true place.
    pub swapped: Option<u32>,
}

#[derive(Default)]
pub struct Log {
    pub entries: Vec<Entry>,
    numbers: Vec<u32>,
    text: String,
}

impl Log {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.numbers.clear();
        self.text.clear();
    }

    /// Roughly its bytes.
    #[inline]
    pub fn size(&self) -> usize {
        self.entries.len() * size_of::<Entry>()
            + self.numbers.len() * size_of::<u32>()
            + self.text.len()
    }

    #[inline]
    pub fn add_numbers(&mut self, numbers: impl IntoIterator<Item = u32>) -> Span {
        let start = self.numbers.len() as u32;
        self.numbers.extend(numbers);
        Span {
            start,
            end: self.numbers.len() as u32,
        }
    }

    #[inline]
    pub fn numbers(&self, span: Span) -> &[u32] {
        &self.numbers[span.start as usize..span.end as usize]
    }

    pub fn add_text(&mut self, text: &str) -> Span {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        Span {
            start,
            end: self.text.len() as u32,
        }
    }

    pub fn text(&self, span: Span) -> &str {
        &self.text[span.start as usize..span.end as usize]
    }
}

impl Die {
    /// How many equal chances it has.
    pub fn sides(self, layout: &Layout) -> u32 {
        match self {
            Die::Plain(sides) => sides,
            Die::Printed(die) => layout.dice[die as usize]
                .1
                .clone()
                .map(|kind| layout.kinds[kind].count)
                .sum(),
        }
    }

    /// The kind that a side of a printed die belongs to.
    pub fn kind(self, side: u32, layout: &Layout) -> Option<u32> {
        let (Die::Printed(die), mut passed) = (self, 0) else {
            return None;
        };
        layout.dice[die as usize].1.clone().find(|kind| {
            passed += layout.kinds[*kind].count;
            side < passed
        })
    }

    pub fn throw(self, side: u32, layout: &Layout) -> Throw {
        let plain = || Throw::Plain {
            sides: self.sides(layout),
            value: side + 1,
        };
        self.kind(side, layout)
            .map_or_else(plain, |kind| Throw::Printed(layout.kinds[kind].id))
    }
}
