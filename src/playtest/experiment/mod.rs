//! The one way in which `simulate`, `check` and `balance` spend games.
//!
//! A [`Budget`] bounds the work. An [`Experiment`] plays in doubling rounds until its question is
//! settled or its budget is spent. A [`Race`] shares a budget among candidates, each of which is an
//! experiment on a changed game. The commands differ in their questions, and in their [`presets`].
//!
//! Whatever is compared plays the same deals: an experiment numbers its games from a fixed start,
//! and a deal depends only on the seed and that number (common random numbers).

mod budget;
mod duel;
pub mod presets;
mod race;
mod sample;
mod sequential;

pub use budget::Budget;
pub use duel::{Contest, Duel};
pub use race::{Race, Verdict};
pub use sample::{Run, Sample};
pub use sequential::Experiment;
