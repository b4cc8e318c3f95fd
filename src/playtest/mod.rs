//! Plays games: bots, many games at once, their statistics, records and the report.

mod bots;
mod figures;
mod record;
mod replay;
pub mod report;
mod runner;
mod search;
mod study;
mod tally;
#[cfg(test)]
mod tests;
mod transcript;
mod vary;
mod verdict;

pub use bots::{Bot, Lineup, Scratch};
pub use figures::{listed, player_counts, thousands};
pub use record::Record;
pub use replay::{Event, Replayed, read_entries, replay};
pub use runner::{Series, Watch};
pub use study::{Plan, require_players};

pub use vary::Axis;
pub use verdict::{Concern, Flaw, judge};
