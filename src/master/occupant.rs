//! Who takes a seat.

use std::fmt;
use std::str::FromStr;

use crate::playtest::Bot;

/// A person, in `--bots` and in records.
pub const HUMAN: &str = "human";

#[derive(Clone, Debug, PartialEq)]
pub enum Occupant {
    Human,
    Bot(Bot),
}

impl Occupant {
    pub fn bot(&self) -> Option<&Bot> {
        match self {
            Occupant::Human => None,
            Occupant::Bot(bot) => Some(bot),
        }
    }

    /// The names of `seats`, as a record has them.
    pub fn names(seats: &[Occupant]) -> Vec<String> {
        seats.iter().map(Occupant::to_string).collect()
    }

    /// The inverse of `names`.
    pub fn parse_all(names: &[String]) -> Result<Vec<Occupant>, String> {
        names.iter().map(|name| name.parse()).collect()
    }
}

impl FromStr for Occupant {
    type Err = String;

    fn from_str(text: &str) -> Result<Occupant, String> {
        if text.trim().eq_ignore_ascii_case(HUMAN) {
            return Ok(Occupant::Human);
        }
        text.parse().map(Occupant::Bot)
    }
}

impl fmt::Display for Occupant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Occupant::Human => f.write_str(HUMAN),
            Occupant::Bot(bot) => bot.fmt(f),
        }
    }
}

/// The seats that people take.
pub fn people(seats: &[Occupant]) -> impl Iterator<Item = usize> {
    (0..seats.len()).filter(|&seat| seats[seat] == Occupant::Human)
}
