//! Plays games: bots, many games at once, their statistics, records and the report.

mod agent;
mod bots;
mod census;
mod coverage;
pub mod experiment;
mod figures;
mod greedy;
mod guided;
pub mod league;
mod learnt;
mod math;
mod mcts;
mod minutes;
mod plan;
mod questions;
mod record;
mod record_file;
mod replay;
pub mod report;
mod roster;
mod runner;
mod sides;
mod study;
mod tally;
#[cfg(test)]
mod tests;
mod unread_keys;
mod vary;
mod verdict;
mod without;
mod worker;

pub use agent::{Agent, AgentScratch};
pub use bots::{Bot, Lineup};
pub use census::{Census, RowId};
pub use coverage::{
    Coverage, PassedOver, identity, locate_option, play_at_random, unread_option_hint,
};
pub use figures::{Estimate, Z_95, normal_quantile, percent, tenths, thousands};
pub use learnt::{MEMBERS, member_of};
pub use plan::{Move, Object, Plan, Want};
pub use record::{Record, settings_json, toml_text};
pub use record_file::{UTF8_BOM, read_entries};
pub use replay::{ReplayEvent, Replayed, recorded_selection, recorded_steps, replay};
pub use roster::Roster;
pub use runner::{Series, Watch};
pub use study::{Setup, Study, StudyOptions, require_players};
pub use tally::{Moment, Tally};
pub use unread_keys::{ChangedKeys, UnreadKey};
pub use vary::{Axis, combinations, lines, variant_block};
pub use verdict::{Concern, Flaw, judge, unsettled};
pub use without::Without;
pub use worker::{Ending, Listener};

pub use crate::rules::{join_with_and, player_counts};
