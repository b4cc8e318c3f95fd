//! What a page may ask for, and the other messages that the room takes.

use std::sync::mpsc::Sender;

use serde::Deserialize;

use crate::diag::Result;

/// What an address gives access to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Screen {
    Host,
    Seat(usize),
}

/// What a page posts. A command with a `position` holds only while the table still stands as that
/// page showed it, so sending it twice is harmless.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Command {
    /// A page has opened, or is still there after a new deal.
    Join {
        /// Whether it will send `Proceed`, so that the table may wait for that.
        #[serde(default)]
        proceeds: bool,
    },
    /// The shared screen takes a seat back from its phone.
    Recall {
        seat: usize,
    },
    /// The cards that were shown to this screen have been read.
    Proceed {
        position: u64,
    },
    /// Takes one of the ticks out of the selection in progress.
    Untick {
        position: u64,
        tick: usize,
    },
    Act {
        position: u64,
        choice: usize,
    },
    Throw {
        position: u64,
    },
    /// Lifts the curtain for the person whose turn it is.
    Reveal {
        position: u64,
    },
    Hint {
        position: u64,
    },
    Undo {
        position: u64,
    },
    Vote {
        position: u64,
        agrees: bool,
    },
    Rematch {
        position: u64,
    },
    /// Goes back to the start screen.
    Leave {
        position: u64,
    },
    /// The start screen has chosen other variants or another language.
    Prepare {
        variants: Vec<String>,
        lang: String,
    },
    Start {
        seats: Vec<String>,
    },
    /// Stretches or shortens every wait.
    Pace {
        pace: f64,
    },
    /// Goes to a step of a replay.
    Seek {
        step: usize,
    },
    /// Steps through another game of the file.
    Open {
        game: usize,
    },
}

pub enum Message {
    /// The sender is dropped once the outcome is published.
    Command(Screen, Command, Sender<()>),
    /// A bot's choice, or a hint.
    Chosen {
        position: u64,
        choice: Result<usize>,
    },
    /// The variants that mend a flaw of the game.
    MendingVariants(Vec<String>),
}
