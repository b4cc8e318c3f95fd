//! The table in a browser, for any rules. One thread owns the `room` and takes every command in turn. After each it
//! publishes what each screen may know, and the server hands out nothing else.

mod art;
mod command;
mod edition;
mod invitation;
mod motion;
mod obey;
mod play;
mod position;
mod room;
mod screen;
mod site;
mod step;
mod worker;

use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

pub use invitation::{lan_address, qr_for_terminal};
pub use room::run;

use crate::diag::{Findings, Result};
use crate::game::Selection;
use crate::playtest::{Bot, Record};

/// Who takes a seat: a bot, or else a person.
pub type Occupant = Option<Bot>;

/// A person, in `--bots` and in records.
pub const HUMAN: &str = "human";

pub struct Options {
    pub game: PathBuf,
    pub selection: Selection,
    pub purpose: Purpose,
    /// The address by which phones reach this computer, if they may.
    pub lan: Option<IpAddr>,
}

pub enum Purpose {
    /// Unless it starts at once, `seats` is only what the start screen proposes.
    Play {
        seats: Vec<Occupant>,
        at_once: bool,
        seed: Option<u64>,
    },
    Replay(Vec<Recorded>),
}

/// A game to step through.
pub struct Recorded {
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
    pub keep: &'a dyn Fn(&[Record]) -> Result<()>,
    /// Closes the table.
    pub stop: &'a AtomicBool,
}
