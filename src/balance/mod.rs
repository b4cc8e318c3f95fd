//! Measures a game's balance: its cards, its strategies and its lead, and which numbers mend them.
//!
//! It listens to games that `playtest` runs, and changes no engine.

mod agreement;
mod alternatives;
mod assessment;
pub mod breaking;
mod cards;
mod confirm;
mod dial;
mod draws;
mod effect;
mod findings;
mod lead;
mod mend;
mod observer;
pub mod report;
mod restriction;
mod roles;
mod strategies;
mod strength;
mod tune;
mod twins;
mod uses;

pub use assessment::{Assessment, assess};
pub use findings::glaring_cards;
pub use tune::{Parameter, tune};
