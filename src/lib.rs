//! Print, check and playtest home-made board and card games from one TOML file.
//!
//! The interface is the `gamepress` command; this library only runs it.
#![deny(unsafe_op_in_unsafe_fn, clippy::undocumented_unsafe_blocks)]

mod balance;
mod check;
mod cli;
mod diag;
mod face;
mod files;
mod game;
mod guard;
mod master;
mod output;
mod playtest;
mod press;
mod rules;
mod scan;
mod sheet;
#[cfg(test)]
mod testing;
mod units;
mod web;

pub use cli::run;
