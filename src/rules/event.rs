//! What happens in a game, for whoever listens: checks, measurements and narration.
//!
//! Engines make events only on request, so a game with no listener pays nothing for them.

use super::{Choice, Reason, Seats, Throw};
use crate::diag::Location;
use crate::game::PieceId;

/// An event holds the whole truth, and its `known` says which seats may hear all of it. Zones are
/// indexes into `Viewable::places`.
#[derive(Clone, Debug)]
pub enum Event {
    /// A turn of this seat begins. All before the first of these is the setup.
    Turn(usize),
    /// Follows the `Turn` of a seat that is out.
    TurnWhileOut(usize),
    /// One for each action of a choice, just before `Chose`. The match adds these, and not the
    /// engine.
    Offered {
        choice: Choice,
    },
    /// Everyone hears the verb, and only `known` the rest. A piece among the targets is named only
    /// if every seat knows it.
    Chose {
        seat: usize,
        choice: Choice,
        known: Seats,
    },
    /// A secret pick that is no piece, once everyone has picked.
    Revealed {
        seat: usize,
        choice: Choice,
    },
    /// `known` are those who know the piece as it leaves or as it arrives.
    Moved {
        piece: PieceId,
        from: usize,
        to: usize,
        known: Seats,
    },
    /// A piece is shown to `known`, where it lies.
    Shown {
        piece: PieceId,
        zone: usize,
        known: Seats,
    },
    /// A piece is turned to its other side, where it lies.
    Flipped,
    Shuffled {
        zone: usize,
    },
    /// The pieces of `from` are shuffled into `zone`, with no `Moved` for each.
    Refilled {
        zone: usize,
        from: usize,
    },
    /// A deal with a stated count ran out of pieces, at this line of the rules.
    DealtShort {
        zone: usize,
        wanted: usize,
        dealt: usize,
        at: Option<Box<Location>>,
    },
    Threw(Throw),
    /// A die that is a piece is thrown where it lies, and `known` see its face.
    Rolled {
        piece: PieceId,
        zone: usize,
        face: PieceId,
        known: Seats,
    },
    /// Only `known` hear the reason. `Scored` follows. An account that is worked out afresh has none
    /// of these.
    Earned {
        seat: usize,
        points: f64,
        reason: Reason,
        known: Seats,
    },
    /// A seat's score is now this.
    Scored {
        seat: usize,
        score: f64,
    },
    /// A line that the script adds to the log.
    Said(String),
    /// A printed sentence is played. `piece` is `None` for a space or a thrown face.
    Played {
        piece: Option<PieceId>,
        /// The sentence, after the name of what says it.
        text: String,
        known: Seats,
    },
}
