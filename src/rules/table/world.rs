//! The state that a table script's native calls share, and the upkeep of its handles.
//!
//! The script's `game`, players, zones and pieces are *handles*: frozen tables, made once for all
//! games. Whatever is read most lies in them as plain keys, so that Luau needs no call to read it:
//! a piece's fields, a player's zones, a zone's pieces. They are thus a cache of one game, which
//! the `sync_` functions rewrite when a call changes something, or another game is to be run.

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::board::Board;
use super::interner::Interner;
use super::layout::{IdVec, TableLayout};
use super::offer::OfferBuilder;
use super::options::Options;
use super::play::{Phase, Playthrough};
use super::spelling::SpellChecker;
use super::tuples::TupleBuilder;
use super::words::calls::Bindings;
use crate::rules::Seats;
use crate::rules::sandbox::{Identity, STATE, Slot, Stack, StackIndex, Type, Value};

/// A turn's log may take this many bytes.
const MAX_TURN_BYTES: usize = 16 << 20;

/// What a handle stands for.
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
pub struct KeyInfo {
    pub text: Arc<str>,
    pub built_in: BuiltInKey,
    /// Whether the rows of some component have a field of this name.
    pub is_column: bool,
    /// Whether the script sets it somewhere.
    pub is_set: bool,
    /// Whether the script may mean a note of its own by it, so that it reads as nil until that is
    /// set, even if the engine has a value of that name.
    pub may_be_note: bool,
    /// For a column, what each kind has in it, once a query has asked.
    pub cells: OnceCell<IdVec<Identity>>,
}

/// The keys that the engine answers for.
#[derive(Clone, Copy, PartialEq)]
pub enum BuiltInKey {
    Score,
    Out,
    Zone,
    Fields,
    Play,
    Says,
    Has,
    Rows,
    Turn,
    Spot,
    Value,
    Side,
    Ends,
    Column,
    Row,
    /// An index of `YIELDING_METHODS`.
    Method(usize),
    Other,
}

/// What the handles hold at present, so that only differences are rewritten.
#[derive(Default)]
pub struct HandleCache {
    /// How many pieces each zone's handle lists.
    lengths: IdVec<usize>,
    /// The number of players, and those who are out.
    seating: (usize, Seats),
    /// For each group that `is_mirrored`, the slots of what its handle lists.
    mirrors: FxHashMap<u32, Vec<i32>>,
    /// Those whose zones have changed since.
    stale_groups: Vec<u32>,
    /// The owners whose metatables lead straight to some game's notes.
    links: Vec<Handle>,
}

pub struct World {
    pub layout: Arc<TableLayout>,
    pub spelling: Arc<SpellChecker>,
    /// The slot of handle 0. The pieces come first, then the zones, the players, the groups and the
    /// game.
    pub first_handle: Slot,
    /// The slot of the fields of kind 0.
    pub first_kind: Slot,
    /// The first slot of those of `metatables`.
    pub first_metatable: Slot,
    /// By their addresses.
    pub handles: FxHashMap<usize, Handle>,
    /// `game.players`.
    pub players: Slot,
    /// By the addresses of their strings, which are kept alive.
    pub names: FxHashMap<usize, KeyInfo>,
    pub words: Interner,
    /// `None` if the script has no phrases.
    pub phrases: Option<Bindings>,
    pub options: Options,
    /// `game.has`.
    pub components: Slot,
    /// The slot of the first of `YIELDING_METHODS`.
    pub first_method: Slot,
    /// The metatable of the lists that the engine returns.
    pub list_metatable: Slot,
    /// `game.rows`.
    pub rows: Slot,
    pub builder: RefCell<OfferBuilder>,
    pub tuples: RefCell<TupleBuilder>,
    /// The game whose script is running.
    pub play: RefCell<Box<Playthrough>>,
    /// The seat whose strategy is running, if one is.
    pub strategy_seat: Cell<Option<usize>>,
    /// Whether pieces have lost their plain keys, so that every read of a field can be watched.
    pub is_guarded: Cell<bool>,
    pub cache: RefCell<HandleCache>,
}

impl World {
    /// `None` while the script's top level runs.
    #[inline]
    pub fn try_current<'m>(stack: &Stack<'m>) -> Option<&'m World> {
        stack.host().extension.get()?.data.downcast_ref()
    }

    /// For a native that only a handle leads to.
    #[inline]
    pub fn current<'m>(stack: &Stack<'m>) -> &'m World {
        World::try_current(stack).expect("handles are made after the top level has run")
    }

    pub fn handle_count(layout: &TableLayout) -> usize {
        layout.pieces.len() + layout.zones.len() + layout.max_players + layout.groups.len() + 1
    }

    /// A handle's place among all handles, which is also its place in the order of keys.
    #[inline]
    pub fn number(&self, handle: Handle) -> u32 {
        let layout = &*self.layout;
        let zones = layout.pieces.len() as u32;
        let players = (layout.pieces.len() + layout.zones.len()) as u32;
        match handle {
            Handle::Piece(piece) => piece,
            Handle::Zone(zone) => zones + zone,
            Handle::Player(seat) => players + seat as u32,
            Handle::List(group) => players + layout.max_players as u32 + group,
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
    pub fn push(&self, stack: &mut Stack, handle: Handle) -> StackIndex {
        stack.push_slot(self.slot(handle));
        stack.top()
    }

    /// Pushes a kind's field under the key at an index. It leaves another value below that.
    #[inline]
    pub fn push_field_of(&self, stack: &mut Stack, kind: u32, key: StackIndex) -> Type {
        stack.push_slot(self.kind_slot(kind));
        stack.push_copy(key);
        stack.raw_get(stack.top() - 1)
    }

    /// The handle by which the script knows the place where a piece lies. Piles are one zone to it.
    #[inline]
    pub fn handle_of_zone(&self, zone: u32) -> Handle {
        let group = self.layout.zones[zone].group;
        if self.layout.has_mirrors && self.layout.groups[group].is_piles() {
            Handle::List(group)
        } else {
            Handle::Zone(zone)
        }
    }

    #[inline]
    pub fn push_or_nil(&self, stack: &mut Stack, handle: Option<Handle>) {
        match handle {
            Some(handle) => {
                self.push(stack, handle);
            }
            None => stack.push_nil(),
        }
    }

    /// The handle that a value is.
    #[inline]
    pub fn handle(&self, value: Value) -> Option<Handle> {
        self.handles.get(&value.address()?).copied()
    }

    #[inline]
    pub fn handle_at(&self, stack: &Stack, index: StackIndex) -> Option<Handle> {
        self.handles.get(&stack.address(index)).copied()
    }

    #[inline]
    pub fn name(&self, key: Value) -> Option<&KeyInfo> {
        self.names.get(&key.string_address()?)
    }

    /// For a message, as in "it was given a player". It names no piece, which its reader may not
    /// know.
    pub fn describe(&self, value: Value) -> String {
        match self.handle(value) {
            Some(Handle::Game) => "the game".into(),
            Some(Handle::Player(_)) => "a player".into(),
            Some(Handle::Zone(_)) => "a zone".into(),
            Some(Handle::Piece(_)) => "a piece".into(),
            Some(Handle::List(group)) if self.layout.groups[group].is_piles() => {
                "a zone with piles".into()
            }
            Some(Handle::List(_)) => "a list of zones".into(),
            None => value.describe(),
        }
    }

    /// The game, for a call that changes it. It fails in a strategy, and once the game is over.
    /// `operation` is as in "a strategy cannot move a piece".
    #[inline]
    pub fn play_mut(&self, stack: &mut Stack, operation: &str) -> RefMut<'_, Box<Playthrough>> {
        if self.strategy_seat.get().is_some() {
            stack.fail_with_hint(
                format!("a strategy cannot {operation}"),
                "a strategy changes nothing: let it only read, and return a number",
            );
        }
        let play = self.play.borrow_mut();
        if play.phase != Phase::Running {
            stack.halt();
        }
        play
    }

    /// Ends a call that changed the game: the script pays for it, and sees what it did.
    #[inline]
    pub fn commit(&self, stack: &mut Stack, play: &mut Playthrough) {
        self.sync_changes(stack, play);
        self.charge(stack, play);
    }

    /// Charges the script for the engine's work, and limits the log of one turn.
    #[inline]
    pub fn charge(&self, stack: &mut Stack, play: &mut Playthrough) {
        stack.charge(std::mem::take(&mut play.unpaid_steps));
        if play.log.size() - play.turn_start.log_size > MAX_TURN_BYTES {
            stack.fail_limit(
                "too much happens in one turn",
                "look for a loop that never ends",
            );
        }
    }

    /// Rewrites the handles of the zones that have changed.
    #[inline]
    pub fn sync_changes(&self, stack: &mut Stack, play: &mut Playthrough) {
        while let Some(change) = play.changed.pop() {
            self.sync_zone(
                stack,
                change.zone,
                &play.board.zones[change.zone],
                change.index as usize,
            );
        }
        if self.layout.has_mirrors {
            self.sync_groups(stack, &play.board);
        }
    }

    /// Rewrites the handles of the piles and the open grids whose zones have changed.
    fn sync_groups(&self, stack: &mut Stack, board: &Board) {
        let cache = &mut *self.cache.borrow_mut();
        while let Some(number) = cache.stale_groups.pop() {
            let group = &self.layout.groups[number];
            let mut slots = Vec::new();
            for zone in group.zones.clone() {
                let pieces = &board.zones[zone];
                if group.is_piles() {
                    slots.extend(
                        pieces
                            .iter()
                            .map(|piece| self.slot(Handle::Piece(*piece)).0),
                    );
                } else if !pieces.is_empty() {
                    slots.push(self.slot(Handle::Zone(zone)).0);
                }
            }
            // Should memory run out half way, nothing is taken for kept next time.
            let old = cache.mirrors.remove(&number).unwrap_or_default();
            let kept = old.iter().zip(&slots).take_while(|(a, b)| a == b).count();
            let list = self.push(stack, Handle::List(number));
            let length = stack.length(list);
            stack.pop(1);
            let changed = slots[kept..].iter().map(|slot| Slot(*slot));
            stack.rewrite_list(self.slot(Handle::List(number)), kept, changed, length);
            stack
                .host()
                .count((group.zones.len() / 16 + slots.len() / 4) as u64);
            cache.mirrors.insert(number, slots);
        }
    }

    /// Makes the handles hold another game.
    pub fn sync_all(&self, stack: &mut Stack, play: &mut Playthrough) {
        play.changed.clear();
        self.cache
            .borrow_mut()
            .lengths
            .resize(self.layout.zones.len(), 0);
        for (zone, pieces) in (0..).zip(play.board.zones.iter()) {
            self.sync_zone(stack, zone, pieces, 0);
        }
        self.sync_groups(stack, &play.board);
        self.sync_seating(stack, play);
        for owner in (0..play.board.players())
            .map(Handle::Player)
            .chain([Handle::Game])
        {
            self.link_notes(stack, owner);
        }
    }

    /// Repairs the cache after a rewrite was cut short, by measuring and freezing each zone's
    /// handle.
    #[cold]
    pub fn resync_zone_lengths(&self, stack: &mut Stack) {
        for (zone, length) in (0..).zip(self.cache.borrow_mut().lengths.iter_mut()) {
            let list = self.push(stack, Handle::Zone(zone));
            *length = stack
                .entries(list, 0)
                .filter_map(|(_, key, _)| key.number())
                .fold(0.0, f64::max) as usize;
            stack.set_frozen(list, true);
            stack.pop(1);
        }
    }

    /// Rewrites a zone's handle from an index up.
    #[inline]
    fn sync_zone(&self, stack: &mut Stack, zone: u32, pieces: &[u32], from: usize) {
        let old = std::mem::replace(&mut self.cache.borrow_mut().lengths[zone], pieces.len());
        let kept = from.min(old).min(pieces.len());
        if kept < old.max(pieces.len()) {
            let slots = pieces[kept..]
                .iter()
                .map(|piece| Slot(self.first_handle.0 + *piece as i32));
            stack.rewrite_list(self.slot(Handle::Zone(zone)), kept, slots, old);
            if self.layout.has_mirrors {
                self.mark_stale(self.layout.zones[zone].group);
            }
        }
    }

    fn mark_stale(&self, group: u32) {
        let stale = &mut self.cache.borrow_mut().stale_groups;
        if self.layout.groups[group].is_mirrored() && !stale.contains(&group) {
            stale.push(group);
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

    /// Lets Luau read and change the notes that the game or a player has in the running game, with
    /// no call to us.
    pub fn link_notes(&self, stack: &mut Stack, owner: Handle) {
        let Some([own, of_notes]) = self.metatables(owner) else {
            return;
        };
        let top = stack.top();
        let links = &mut self.cache.borrow_mut().links;
        stack.push_slot(STATE);
        self.push(stack, owner);
        let has_notes = stack.raw_get(top + 1) == Type::Table;
        if has_notes || links.contains(&owner) {
            links.retain(|other| *other != owner);
            if has_notes {
                links.push(owner);
            }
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
    pub fn sync_seating(&self, stack: &mut Stack, play: &Playthrough) {
        let board = &play.board;
        let players = play.board.players();
        if self.cache.borrow().seating == (players, board.out) {
            return;
        }
        // Should this run out of memory half way, it is done again for the next game.
        self.cache.borrow_mut().seating = (0, Seats::NONE);
        let seated = (0..players).map(|seat| self.slot(Handle::Player(seat)));
        stack.rewrite_list(self.players, 0, seated, self.layout.max_players);
        for seat in 0..players {
            for (name, other) in [
                ("left", board.left_of(seat)),
                ("right", board.right_of(seat)),
            ] {
                let player = self.push(stack, Handle::Player(seat));
                stack.push_string(name);
                self.push(stack, Handle::Player(other));
                stack.set_frozen(player, false);
                stack.raw_set(player);
                stack.set_frozen(player, true);
                stack.pop(1);
            }
        }
        self.cache.borrow_mut().seating = (players, board.out);
    }
}
