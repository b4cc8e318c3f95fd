//! What each viewer may be told, and whom a screen is for when several people share it.
//!
//! The engine decides what a seat knows of a position and of an event. This module decides which
//! seat's knowledge a screen gets.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{AnyMatch, GameMaster, people};
use crate::rules::{Event, LogLine, MessageId, Place, Playable, Searchable, Seats, Seen, Viewer};

/// What one viewer has been told.
pub struct ViewerLog {
    pub viewer: Viewer,
    lines: Vec<Arc<str>>,
    /// Where the lines about the setup begin, and then those about each step.
    starts: Vec<usize>,
}

impl ViewerLog {
    pub(super) fn new(viewer: Viewer) -> ViewerLog {
        ViewerLog {
            viewer,
            lines: Vec::new(),
            starts: Vec::new(),
        }
    }

    pub(super) fn add_step(&mut self, lines: impl Iterator<Item = String>) {
        self.starts.push(self.lines.len());
        self.lines.extend(lines.map(Arc::from));
    }

    /// The lines about the latest step.
    pub fn latest(&self) -> &[Arc<str>] {
        &self.lines[self.starts.last().copied().unwrap_or(0)..]
    }

    /// The whole game.
    pub fn lines(&self) -> &[Arc<str>] {
        &self.lines
    }

    /// The index of the first line about the setup, and then about each step.
    pub fn starts(&self) -> &[usize] {
        &self.starts
    }
}

/// The seats to which the latest step has shown a throw, or a piece that was hidden from them.
pub(super) fn seats_that_learn(current: &AnyMatch, places: &[Place]) -> Seats {
    let learns = |seat: usize, event: &Event| match *event {
        Event::Threw(_) => true,
        Event::Rolled { known, .. } => known.has(seat),
        Event::Shown { zone, known, .. }
        | Event::Moved {
            from: zone, known, ..
        } => {
            let is_own = places[zone].owner == Some(seat);
            let was_hidden = match places[zone].seen {
                Seen::Nobody => places[zone].name != Place::BOX,
                Seen::Owner => !is_own,
                Seen::Others => is_own,
                Seen::Top | Seen::All => false,
            };
            was_hidden && known.has(seat)
        }
        _ => false,
    };
    (0..current.players)
        .filter(|&seat| current.events.iter().any(|event| learns(seat, event)))
        .fold(Seats::NONE, Seats::with)
}

/// The latest step, as far as `viewer` may know it.
pub(super) fn narrate(
    current: &AnyMatch,
    viewer: Viewer,
    hides_action_names: bool,
) -> Vec<LogLine> {
    let chooser = current.events.iter().find_map(|event| match event {
        Event::Chose { seat, .. } => Some(*seat),
        _ => None,
    });
    if hides_action_names
        && let Some(seat) = chooser
        && !viewer.sees_cards_of(seat)
        && current.engine.game_type().has_hidden_information
        && current.places().is_empty()
    {
        return vec![MessageId::ChoosesInSecret.with([current.seat(seat)])];
    }
    current.narrate(viewer)
}

impl GameMaster<'_> {
    /// Whether the mover must have a screen to itself, whatever it holds: the choice is a secret
    /// pick, or the game has zones that only some seats see.
    pub fn is_choice_private(&self) -> bool {
        let current = &self.current;
        let is_secret_pick = current.end.is_none() && current.engine.is_secret(&current.state);
        let mut visibilities = self.places.iter().map(|place| place.seen);
        is_secret_pick || visibilities.any(|seen| matches!(seen, Seen::Owner | Seen::Others))
    }

    /// The lines about the latest step for the referee, the table or a person.
    pub fn news_for(&self, viewer: Viewer) -> &[Arc<str>] {
        let log = self.logs.iter().find(|log| log.viewer == viewer);
        log.map_or(&[], ViewerLog::latest)
    }
}

/// Whose knowledge a shared screen shows. Of the game's `people`, those at `seats_here` play at
/// it, and `revealed` is the one who has taken it over, if any has.
pub fn shared_screen_viewer(
    people: usize,
    seats_here: &[usize],
    revealed: Option<usize>,
) -> Viewer {
    match (people, seats_here, revealed) {
        // Those who only watch bots may see everything.
        (0, ..) => Viewer::Referee,
        (1, [only], _) => Viewer::Seat(*only),
        (_, _, Some(seat)) if seats_here.contains(&seat) => Viewer::Seat(seat),
        _ => Viewer::Table,
    }
}

/// Hot-seat play on a screen that scrolls. Where several people have secrets, the screen is wiped
/// and passed on, so this keeps what each must be told when it comes back.
pub struct Hotseat {
    /// Whom the screen is for.
    viewer: Viewer,
    /// For each person, what happened since they last had the screen. Empty if it is never passed.
    unread: BTreeMap<usize, Vec<String>>,
    /// What everyone may know of that which the screen has shown to one person.
    public: Vec<String>,
}

impl Hotseat {
    pub fn new(master: &GameMaster) -> Hotseat {
        let people: Vec<usize> = people(&master.seats).collect();
        let mut unread = BTreeMap::new();
        if people.len() > 1 && master.current.engine.game_type().has_hidden_information {
            unread.extend(people.iter().map(|&seat| (seat, Vec::new())));
        }
        Hotseat {
            viewer: shared_screen_viewer(people.len(), &people, None),
            unread,
            public: Vec::new(),
        }
    }

    /// Whether the screen must be passed to `seat` before it chooses.
    pub fn must_pass_to(&self, seat: usize) -> bool {
        !self.unread.is_empty() && self.viewer != Viewer::Seat(seat)
    }

    /// Whether the screen may hold what not everyone knows.
    pub fn is_private(&self) -> bool {
        self.viewer != Viewer::Table
    }

    /// Takes what each viewer is told of a step. Returns the lines for the screen, and keeps the
    /// other people's for later.
    pub fn distribute(&mut self, lines_for: impl Fn(Viewer) -> Vec<String>) -> Vec<String> {
        for (&seat, unread) in &mut self.unread {
            if self.viewer == Viewer::Seat(seat) {
                self.public.extend(lines_for(Viewer::Table));
            } else {
                unread.extend(lines_for(Viewer::Seat(seat)));
            }
        }
        lines_for(self.viewer)
    }

    /// Keeps `line`, which tells of an undo, for those who are not looking.
    pub fn note_undo(&mut self, line: &str) {
        self.public.clear();
        self.distribute(|_| vec![line.into()]);
    }

    /// Gives the wiped screen to the whole table. Returns the lines to show on it.
    pub fn hide(&mut self) -> Vec<String> {
        self.viewer = Viewer::Table;
        std::mem::take(&mut self.public)
    }

    /// Gives the wiped screen to one person. Returns the lines to show on it.
    pub fn reveal(&mut self, seat: usize) -> Vec<String> {
        self.viewer = Viewer::Seat(seat);
        self.unread.insert(seat, Vec::new()).unwrap_or_default()
    }
}
