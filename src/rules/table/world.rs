//! What the calls of a table script work on.
//!
//! The script's `game`, players, zones and pieces are *handles*: frozen tables, made once for all games. Whatever is
//! read most lies in them as plain keys, so that Luau needs no help to read it: a piece's fields, a player's zones, a
//! zone's pieces. The engine rewrites them when a call changes something, or another game is to be run.

use std::cell::{Cell, RefCell, RefMut};
use std::sync::Arc;

use super::layout::{Each, Layout};
use super::offer::Gatherer;
use super::play::{Play, Step};
use super::spelling::Spelling;
use super::words::Words;
use crate::rules::Seats;
use crate::rules::sandbox::{Index, QuickMap, STATE, Slot, Stack, Type, Value};

/// A turn's log may take this many bytes.
const LARGEST_TURN: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord, Hash)]
pub enum Handle {
    Game,
    Player(usize),
    Zone(u32),
    Piece(u32),
    /// A group that is a list of zones.
    List(u32),
}

/// What is known in advance about a key that a script may use.
#[derive(Clone)]
pub struct Name {
    pub text: Arc<str>,
    pub meaning: Meaning,
    pub is_column: bool,
    /// Whether the script sets it somewhere.
    pub is_set: bool,
}

/// The keys that the engine answers for.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Score,
    Out,
    Zone,
    Fields,
    Other,
}

/// What the handles hold.
#[derive(Default)]
pub struct Mirror {
    lengths: Each<usize>,
    seating: (usize, Seats),
    /// Those whose metatables lead to some game's notes.
    links: Vec<Handle>,
}

pub struct World {
    pub layout: Arc<Layout>,
    pub spelling: Arc<Spelling>,
    /// The slot of handle 0. The pieces come first, then the zones, the players, the groups and the game.
    pub first_handle: Slot,
    /// The slot of the fields of kind 0.
    pub first_kind: Slot,
    /// The first slot of those of `metatables`.
    pub first_metatable: Slot,
    /// By their addresses.
    pub handles: QuickMap<usize, Handle>,
    /// `game.players`.
    pub players: Slot,
    /// By the addresses of their strings, which are kept alive.
    pub names: QuickMap<usize, Name>,
    pub words: Words,
    pub gatherer: RefCell<Gatherer>,
    /// The game whose script is running.
    pub play: RefCell<Box<Play>>,
    /// The seat whose strategy is running, if one is.
    pub strategist: Cell<Option<usize>>,
    /// Whether pieces have lost their plain keys, so that every read of a field can be watched.
    pub is_guarded: Cell<bool>,
    pub mirror: RefCell<Mirror>,
}

impl World {
    /// `None` while the script's top level runs.
    #[inline]
    pub fn of<'m>(stack: &Stack<'m>) -> Option<&'m World> {
        stack.host().guest.get()?.data.downcast_ref()
    }

    /// For a native that only a handle leads to.
    #[inline]
    pub fn around<'m>(stack: &Stack<'m>) -> &'m World {
        World::of(stack).expect("handles are made after the top level has run")
    }

    pub fn handle_count(layout: &Layout) -> usize {
        layout.pieces.len() + layout.zones.len() + layout.most_players + layout.groups.len() + 1
    }

    #[inline]
    pub fn number(&self, handle: Handle) -> u32 {
        let layout = &*self.layout;
        let zones = layout.pieces.len() as u32;
        let players = (layout.pieces.len() + layout.zones.len()) as u32;
        match handle {
            Handle::Piece(piece) => piece,
            Handle::Zone(zone) => zones + zone,
            Handle::Player(seat) => players + seat as u32,
            Handle::List(group) => players + layout.most_players as u32 + group,
            Handle::Game => World::handle_count(layout) as u32 - 1,
        }
    }

    #[inline]
    pub fn slot(&self, handle: Handle) -> Slot {
        Slot(self.first_handle.0 + self.number(handle) as i32)
    }

    #[inline]
    pub fn kind_slot(&self, kind: u32) -> Slot {
        Slot(self.first_kind.0 + kind as i32)
    }

    #[inline]
    pub fn push(&self, stack: &mut Stack, handle: Handle) -> Index {
        stack.push_slot(self.slot(handle));
        stack.top()
    }

    /// The handle that a value is.
    #[inline]
    pub fn handle(&self, value: Value) -> Option<Handle> {
        self.handles.get(&value.address()?).copied()
    }

    #[inline]
    pub fn handle_at(&self, stack: &Stack, index: Index) -> Option<Handle> {
        self.handles.get(&stack.address(index)).copied()
    }

    #[inline]
    pub fn name(&self, key: Value) -> Option<&Name> {
        self.names.get(&key.text_address()?)
    }

    /// For a message, as in "it was given a player". It names no piece, which its reader may not know.
    pub fn described(&self, value: Value) -> String {
        match self.handle(value) {
            Some(Handle::Game) => "the game".into(),
            Some(Handle::Player(_)) => "a player".into(),
            Some(Handle::Zone(_)) => "a zone".into(),
            Some(Handle::Piece(_)) => "a piece".into(),
            Some(Handle::List(_)) => "a list of zones".into(),
            None => value.described(),
        }
    }

    /// The game, for a call that changes it. `deed` is as in "a strategy cannot move a piece".
    #[inline]
    pub fn play_to(&self, stack: &mut Stack, deed: &str) -> RefMut<'_, Box<Play>> {
        if self.strategist.get().is_some() {
            stack.refuse(
                format!("a strategy cannot {deed}"),
                "a strategy changes nothing: let it only read, and return a number",
            );
        }
        let play = self.play.borrow_mut();
        if play.step != Step::Running {
            stack.halt();
        }
        play
    }

    /// Ends a call that changed the game: the script pays for it, and sees what it did.
    #[inline]
    pub fn settle(&self, stack: &mut Stack, play: &mut Play) {
        self.show_changes(stack, play);
        self.charge(stack, play);
    }

    #[inline]
    pub fn charge(&self, stack: &mut Stack, play: &mut Play) {
        stack.charge(std::mem::take(&mut play.effort));
        if play.log.size() - play.turn_start.1 > LARGEST_TURN {
            stack.exceed(
                "too much happens in one turn",
                "look for a loop that never ends",
            );
        }
    }

    #[inline]
    pub fn show_changes(&self, stack: &mut Stack, play: &mut Play) {
        while let Some(change) = play.changed.pop() {
            self.show_zone(
                stack,
                change.zone,
                &play.board.zones[change.zone],
                change.index as usize,
            );
        }
    }

    /// Makes the handles hold another game.
    pub fn show_all(&self, stack: &mut Stack, play: &mut Play) {
        play.changed.clear();
        self.mirror
            .borrow_mut()
            .lengths
            .resize(self.layout.zones.len(), 0);
        for (zone, pieces) in (0..).zip(play.board.zones.iter()) {
            self.show_zone(stack, zone, pieces, 0);
        }
        self.show_seating(stack, play);
        for owner in (0..play.board.players())
            .map(Handle::Player)
            .chain([Handle::Game])
        {
            self.link_notes(stack, owner);
        }
    }

    /// Finds out again how far each zone's handle is filled.
    #[cold]
    pub fn doubt_mirror(&self, stack: &mut Stack) {
        for (zone, length) in (0..).zip(self.mirror.borrow_mut().lengths.iter_mut()) {
            let list = self.push(stack, Handle::Zone(zone));
            *length = stack
                .entries(list, 0)
                .filter_map(|(_, key, _)| key.number())
                .fold(0.0, f64::max) as usize;
            stack.set_frozen(list, true);
            stack.pop(1);
        }
    }

    #[inline]
    fn show_zone(&self, stack: &mut Stack, zone: u32, pieces: &[u32], from: usize) {
        let old = std::mem::replace(&mut self.mirror.borrow_mut().lengths[zone], pieces.len());
        let kept = from.min(old).min(pieces.len());
        if kept < old.max(pieces.len()) {
            let slots = pieces[kept..]
                .iter()
                .map(|piece| Slot(self.first_handle.0 + *piece as i32));
            stack.rewrite(self.slot(Handle::Zone(zone)), kept, slots, old);
        }
    }

    /// The slots of the metatable of the game or a player, and of that of its notes.
    pub fn metatables(&self, owner: Handle) -> Option<[Slot; 2]> {
        let index = match owner {
            Handle::Game => 0,
            Handle::Player(seat) => seat as i32 + 1,
            _ => return None,
        };
        Some([0, 1].map(|which| Slot(self.first_metatable.0 + 2 * index + which)))
    }

    /// Lets Luau read and change the notes that the game or a player has in the running game, with no call to us.
    pub fn link_notes(&self, stack: &mut Stack, owner: Handle) {
        let Some([own, of_notes]) = self.metatables(owner) else {
            return;
        };
        let top = stack.top();
        let links = &mut self.mirror.borrow_mut().links;
        stack.push_slot(STATE);
        self.push(stack, owner);
        let has_notes = stack.look_up(top + 1) == Type::Table;
        if has_notes || links.contains(&owner) {
            links.retain(|other| *other != owner);
            links.extend(has_notes.then_some(owner));
            stack.push_slot(own);
            stack.push_slot(of_notes);
            for name in ["__index", "__newindex"] {
                if has_notes {
                    stack.push_copy(top + 2);
                } else {
                    stack.push_named(top + 4, name);
                }
                stack.set_named(top + 3, name);
            }
        }
        stack.set_top(top);
    }

    /// Brings `game.players`, `left` and `right` up to date.
    pub fn show_seating(&self, stack: &mut Stack, play: &Play) {
        let board = &play.board;
        let players = play.board.players();
        if self.mirror.borrow().seating == (players, board.out) {
            return;
        }
        // Should this run out of memory half way, it is done again for the next game.
        self.mirror.borrow_mut().seating = Default::default();
        let seated = (0..players).map(|seat| self.slot(Handle::Player(seat)));
        stack.rewrite(self.players, 0, seated, self.layout.most_players);
        for seat in 0..players {
            for (name, other) in [
                ("left", board.left_of(seat)),
                ("right", board.right_of(seat)),
            ] {
                let player = self.push(stack, Handle::Player(seat));
                stack.push_text(name);
                self.push(stack, Handle::Player(other));
                stack.set_frozen(player, false);
                stack.set(player);
                stack.set_frozen(player, true);
                stack.pop(1);
            }
        }
        self.mirror.borrow_mut().seating = (players, board.out);
    }
}
