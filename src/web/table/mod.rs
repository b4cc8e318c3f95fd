//! The table in a browser, for any rules.
//!
//! One thread owns the `room` and takes every command in turn. It drives a `GameMaster`, and after
//! each command publishes what each screen may know. The server hands out nothing else.

mod art;
mod command;
mod dispatch;
mod edition;
mod game;
mod invitation;
mod motion;
mod peeks;
mod phones;
mod reprint;
mod room;
mod screen;
mod serializer;
mod site;
mod step;
mod variants;
mod worker;

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

pub use invitation::{lan_address, qr_for_terminal};
pub use room::run;

use crate::diag::{Findings, Result};
use crate::game::Selection;
use crate::master::{Occupant, SavedGame};
use crate::playtest::Record;

pub struct TableOptions {
    pub game: PathBuf,
    pub selection: Selection,
    pub mode: TableMode,
    /// For the games that the table deals. Without one, it picks one that nobody can guess.
    pub seed: Option<u64>,
    /// The address by which phones reach this computer, if they may.
    pub lan: Option<IpAddr>,
}

pub enum TableMode {
    /// Unless it starts at once, `seats` is only what the start screen proposes.
    Play {
        seats: Vec<Occupant>,
        starts_at_once: bool,
    },
    /// Goes on with this game, and then as `Play`.
    Resume(Box<SavedGame>),
    Replay(Vec<RecordedGame>),
}

/// A game to step through.
pub struct RecordedGame {
    /// Its place in the file, from 1.
    pub number: usize,
    pub selection: Selection,
    pub record: Record,
    /// The index of each step's action.
    pub steps: Vec<usize>,
    /// What is wrong where it stops.
    pub fault: Option<String>,
}

/// Each holds a secret.
pub struct Addresses {
    /// The start screen, and the seats that share a screen.
    pub host: String,
    /// For each person, once a game has started.
    pub seats: Vec<(usize, String)>,
}

/// What the table needs of the program around it.
pub struct Hooks<'a> {
    /// Called once, when there is something to see.
    pub ready: &'a dyn Fn(&Addresses) -> Result<()>,
    /// Faults go here and never to a page, since their words may name a hidden piece.
    pub report: &'a dyn Fn(&Findings),
    /// Takes all the games so far, after every move.
    pub save: &'a mut dyn FnMut(&[Record]) -> Result<()>,
    /// Closes the table.
    pub stop: &'a AtomicBool,
}
