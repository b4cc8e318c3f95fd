//! Measures a game's balance: its cards, its strategies and its lead, and which numbers mend them.
//!
//! It listens to games that `playtest` runs, and changes no engine.

mod assessment;
mod draws;
mod effect;
mod experiment;
mod findings;
mod lead;
mod mend;
mod observer;
pub mod report;
mod strategies;
mod tune;

pub use assessment::{Assessment, assess};
pub use findings::glaring_cards;
pub use tune::{Dial, tune};

/// Budgets are in `Tally::work`, not in time, so that a seed gives the same answers on every machine.
/// This is about a second on two cores.
const SECOND: u64 = 30_000_000;
