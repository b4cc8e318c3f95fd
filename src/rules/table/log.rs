//! All that has happened in a game, as an append-only list of small entries.
//!
//! Appending is cheap. Knowledge, events and determinizations are derived from the log only if
//! someone asks, so random play pays for none of them.

use super::account::EarnedFor;
use super::action::Action;
use super::board::PieceLocation;
use super::layout::TableLayout;
use crate::rules::Throw;

/// A range of the log's `numbers` or `text`, where entries keep their data of variable length.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LogSpan {
    start: u32,
    end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LogEntry {
    /// This seat's turn begins.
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
    /// `groups` has a number for each piece of the new order, equal for those that look the same,
    /// or is empty if all do.
    Shuffled {
        zone: u32,
        order: LogSpan,
        groups: LogSpan,
        is_quiet: bool,
    },
    Chose(Chosen),
    /// One piece of a tuple, whose `Chose` follows. The action's option is the piece's own.
    ChosePart(Chosen),
    /// A die that is a piece is thrown where it lies. `side` counts from 0.
    Rolled {
        piece: u32,
        zone: u32,
        is_on_top: bool,
        side: u32,
    },
    Earned {
        seat: usize,
        points: f64,
        reason: EarnedFor,
    },
    /// A seat was asked, and had nothing to choose.
    Passed(usize),
    /// `side` is what came up, from 0.
    Threw {
        die: DieKind,
        side: u32,
    },
    /// The bits behind `math.random`.
    Drew(u64),
    Scored {
        seat: usize,
        score: f64,
    },
    Said(LogSpan),
    /// A `deal` on this line of the script ran out of pieces.
    DealtShort {
        zone: u32,
        wanted: u32,
        dealt: u32,
        line: Option<u32>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DieKind {
    /// With its number of sides.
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
    pub piece: Option<(u32, PieceLocation)>,
    /// The candidates that an onlooker could take it for, itself included.
    pub among: LogSpan,
    /// In a determinization, the piece with which it first changed places, so that the choice was
    /// made from the true place.
    pub swapped: Option<u32>,
}

#[derive(Default)]
pub struct Log {
    pub entries: Vec<LogEntry>,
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
        self.entries.len() * size_of::<LogEntry>()
            + self.numbers.len() * size_of::<u32>()
            + self.text.len()
    }

    #[inline]
    pub fn add_numbers(&mut self, numbers: impl IntoIterator<Item = u32>) -> LogSpan {
        let start = self.numbers.len() as u32;
        self.numbers.extend(numbers);
        LogSpan {
            start,
            end: self.numbers.len() as u32,
        }
    }

    #[inline]
    pub fn numbers(&self, span: LogSpan) -> &[u32] {
        &self.numbers[span.start as usize..span.end as usize]
    }

    pub fn add_text(&mut self, text: &str) -> LogSpan {
        let start = self.text.len() as u32;
        self.text.push_str(text);
        LogSpan {
            start,
            end: self.text.len() as u32,
        }
    }

    pub fn text(&self, span: LogSpan) -> &str {
        &self.text[span.start as usize..span.end as usize]
    }
}

impl DieKind {
    /// How many equal chances it has.
    pub fn sides(self, layout: &TableLayout) -> u32 {
        match self {
            DieKind::Plain(sides) => sides,
            DieKind::Printed(die) => {
                let faces = layout.dice[die as usize].faces.clone();
                faces.map(|kind| layout.kinds[kind].count).sum()
            }
        }
    }

    /// The kind that a side of a printed die belongs to.
    pub fn kind(self, side: u32, layout: &TableLayout) -> Option<u32> {
        let DieKind::Printed(die) = self else {
            return None;
        };
        let mut passed = 0;
        for kind in layout.dice[die as usize].faces.clone() {
            passed += layout.kinds[kind].count;
            if side < passed {
                return Some(kind);
            }
        }
        None
    }

    pub fn throw(self, side: u32, layout: &TableLayout) -> Throw {
        match self.kind(side, layout) {
            Some(kind) => Throw::Printed(layout.kinds[kind].id),
            None => Throw::Plain {
                sides: self.sides(layout),
                value: side + 1,
            },
        }
    }
}
