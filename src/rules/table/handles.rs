//! Builds the handles: the tables that stand for the game, its players, its zones and its pieces.
//!
//! A handle holds its methods and its fixed fields as plain keys. Any other key goes through the
//! metamethods in `notes`. A zone is a list, so its named keys lie one step further, in the table
//! that is its `__index`.

use std::ffi::CStr;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::interner::Interner;
use super::offer::OfferBuilder;
use super::options::Options;
use super::tuples::TupleBuilder;
use super::words::calls::Bindings;
use super::world::{BuiltInKey, Handle, KeyInfo, World};
use super::zones::GroupForm;
use super::{TableScript, account, calls, choices, lists, notes, query, reading, several, words};
use crate::game::Field;
use crate::rules::PlaceForm;
use crate::rules::sandbox::{CHUNK, Extension, Native, Slot, Stack, StackIndex, native};

type Methods = &'static [(&'static CStr, Native)];

const GAME: Methods = &[
    (c"roll", native!(calls::roll)),
    (c"finish", native!(calls::finish)),
    (c"say", native!(calls::say)),
];
const PLAYER: Methods = &[
    (c"choose", native!(choices::choose)),
    (c"pick", native!(choices::pick)),
    (c"knows", native!(reading::knows)),
];
const ZONE: Methods = &[
    (c"top", native!(reading::top)),
    (c"deal", native!(calls::deal)),
    (c"shuffle", native!(calls::shuffle)),
    (c"sum", native!(query::sum)),
];
const LIST: Methods = &[
    (c"at", native!(lists::at)),
    (c"frontier", native!(lists::frontier)),
    (c"named", native!(lists::named)),
];
/// Beside those of `ZONE`.
const PILES: Methods = &[
    (c"tops", native!(lists::tops)),
    (c"pile", native!(lists::pile)),
    (c"piles", native!(lists::piles)),
];
/// What the prelude is handed.
const FOR_PRELUDE: Methods = &[
    (c"ask_together", native!(choices::pick_together)),
    (c"needs_function", native!(choices::needs_function)),
    (c"first_step", native!(words::calls::first_step)),
    (c"take_step", native!(words::calls::take_step)),
    (c"matching", native!(query::matching)),
    (c"count_matching", native!(query::count)),
    (c"prepare_some", native!(several::prepare)),
    (c"ask_for_one", native!(several::step)),
    (c"new_list", native!(lists::new_list)),
    (c"fail_search", native!(several::fail_search)),
    (c"copy_list", native!(several::copy_list)),
];

/// What a method is called on.
#[derive(Clone, Copy, PartialEq)]
pub enum Receiver {
    Player,
    Zone,
    Piece,
}

/// The methods that give way to a zone, a column or a note of the same name, so that older scripts
/// keep their meaning. `notes::get` hands them out. One with no native is the prelude's.
pub const YIELDING_METHODS: [(&CStr, Receiver, Option<Native>); 6] = [
    (c"pick_some", Receiver::Player, None),
    (c"earn", Receiver::Player, Some(native!(account::earn))),
    (c"count", Receiver::Zone, None),
    (
        c"neighbours",
        Receiver::Zone,
        Some(native!(lists::neighbours)),
    ),
    (
        c"neighbors",
        Receiver::Zone,
        Some(native!(lists::neighbours)),
    ),
    (c"roll", Receiver::Piece, Some(native!(calls::roll_piece))),
];
const PIECE: Methods = &[(c"to", native!(calls::to)), (c"show", native!(calls::show))];
const METAMETHODS: Methods = &[
    (c"__index", native!(notes::get)),
    (c"__newindex", native!(notes::set)),
    (c"__tostring", native!(reading::name)),
];
/// For the notes of the game or a player. Each captures the owner's handle.
const NOTE_METAMETHODS: Methods = &[
    (
        c"__index",
        native!(|stack| notes::for_owner(stack, notes::get)),
    ),
    (
        c"__newindex",
        native!(|stack| notes::for_owner(stack, notes::set)),
    ),
];
/// For a row's fields.
const FIELD_METAMETHODS: Methods = &[(c"__index", native!(notes::get_field))];

const BUILT_IN_KEYS: [(&str, BuiltInKey); 15] = [
    ("score", BuiltInKey::Score),
    ("out", BuiltInKey::Out),
    ("zone", BuiltInKey::Zone),
    ("fields", BuiltInKey::Fields),
    ("play", BuiltInKey::Play),
    ("says", BuiltInKey::Says),
    ("has", BuiltInKey::Has),
    ("rows", BuiltInKey::Rows),
    ("turn", BuiltInKey::Turn),
    ("spot", BuiltInKey::Spot),
    ("value", BuiltInKey::Value),
    ("side", BuiltInKey::Side),
    ("ends", BuiltInKey::Ends),
    ("column", BuiltInKey::Column),
    ("row", BuiltInKey::Row),
];

/// A field of one of these names is reached through `piece.fields`.
pub const PIECE_NAMES: [&str; 4] = ["to", "show", "zone", "fields"];

/// Makes the VM's `World`, and pushes the state that a game starts with: no notes.
pub fn install(stack: &mut Stack, table: &TableScript) {
    let host = stack.host();
    let layout = &table.layout;
    let top = stack.top();
    stack.push_field(&table.components);
    stack.share(stack.top());
    let components = stack.pop_to_slot();
    let options = Options::push(stack, &table.options, &table.option_reads);
    let rules = stack.top();
    let mut world = World {
        options,
        components,
        phrases: None,
        layout: layout.clone(),
        spelling: table.spelling.clone(),
        first_handle: host.new_slots(World::handle_count(layout)),
        first_kind: host.new_slots(layout.kinds.len()),
        first_metatable: host.new_slots(2 * (layout.max_players + 1)),
        handles: FxHashMap::default(),
        players: host.new_slots(1),
        names: known_keys(stack, table),
        words: Interner::new(),
        first_method: host.new_slots(YIELDING_METHODS.len()),
        list_metatable: host.new_slots(1),
        rows: host.new_slots(1),
        builder: OfferBuilder::new(layout).into(),
        tuples: TupleBuilder::new(layout).into(),
        play: Default::default(),
        strategy_seat: None.into(),
        is_guarded: false.into(),
        cache: Default::default(),
    };
    let players = stack.push_table(layout.max_players, 0);
    stack.share(players);
    stack.set_slot(world.players);

    stack.load(CHUNK, &table.prelude);
    push_methods(stack, FOR_PRELUDE);
    stack.push_slot(world.players);
    // It fails only if the top level has left no memory, which `Vm::new` goes on to find.
    if host.has_memory() && stack.run(2).is_ok() {
        let prelude = stack.top();
        stack.share(prelude);
        world.handles = build_handles(stack, &world, rules, prelude);
        if let Some(playbook) = &table.playbook
            && host.has_memory()
        {
            world.phrases = Some(Bindings::new(stack, &world, playbook, prelude));
        }
    }
    host.extension.get_or_init(|| Extension {
        data: Rc::new(world),
        unwrap_handle: reading::unwrap_handle,
    });
    stack.set_top(top);
    stack.push_table(0, 0);
}

/// Makes all handles, and returns them by their addresses.
fn build_handles(
    stack: &mut Stack,
    world: &World,
    rules: StackIndex,
    prelude: StackIndex,
) -> FxHashMap<usize, Handle> {
    stack.reserve(24);
    let metatable = push_methods(stack, METAMETHODS);
    stack.push_boolean(false);
    stack.set_named(metatable, "__metatable");
    let fields_metatable = push_methods(stack, FIELD_METAMETHODS);
    stack.share(fields_metatable);
    let mut builder = HandleBuilder {
        stack,
        world,
        handles: FxHashMap::default(),
        prelude,
        metatable,
        fields_metatable,
    };
    builder.yielding_methods();
    builder.pieces();
    builder.list_methods();
    builder.rows();
    builder.zones();
    builder.owners(rules);
    builder.handles
}

/// The columns, the script's notes and the built-in keys, by the addresses of their strings.
fn known_keys(stack: &mut Stack, table: &TableScript) -> FxHashMap<usize, KeyInfo> {
    let columns = &table.layout.columns;
    let notes = &table.spelling.set;
    let methods = YIELDING_METHODS
        .iter()
        .enumerate()
        .map(|(index, (name, ..))| {
            (
                name.to_str().expect("it is ASCII"),
                BuiltInKey::Method(index),
            )
        });
    let built_ins: Vec<_> = BUILT_IN_KEYS.into_iter().chain(methods).collect();
    let texts = columns
        .iter()
        .chain(notes)
        .map(String::as_str)
        .chain(built_ins.iter().map(|(text, _)| *text));

    let mut keys = FxHashMap::default();
    // This table keeps the strings alive, and so keeps their addresses valid.
    let anchor = stack.push_table(0, 0);
    for (index, text) in texts.enumerate() {
        stack.push_string(text);
        let built_in = built_ins.iter().find(|(name, _)| *name == text);
        let address = stack.last().string_address().unwrap_or_default();
        keys.entry(address).or_insert(KeyInfo {
            text: Arc::from(text),
            built_in: built_in.map_or(BuiltInKey::Other, |(_, key)| *key),
            is_column: index < columns.len(),
            is_set: notes.contains(text),
            may_be_note: table.spelling.may_be_note(text),
            cells: Default::default(),
        });
        stack.push_boolean(true);
        stack.raw_set(anchor);
    }
    stack.pop_to_slot();
    keys
}

fn push_methods(stack: &mut Stack, methods: &[(&'static CStr, Native)]) -> StackIndex {
    let table = stack.push_table(0, 8);
    for (name, method) in methods {
        stack.push_native(*method, name, 0);
        stack.share(stack.top());
        stack.set_named(table, &name.to_string_lossy());
    }
    table
}

struct HandleBuilder<'a, 'm> {
    stack: &'a mut Stack<'m>,
    world: &'a World,
    handles: FxHashMap<usize, Handle>,
    /// The table that the prelude returned.
    prelude: StackIndex,
    /// The metatable of a handle.
    metatable: StackIndex,
    /// The metatable of a table of fields.
    fields_metatable: StackIndex,
}

impl HandleBuilder<'_, '_> {
    fn set_number(&mut self, table: StackIndex, name: &str, number: usize) {
        self.stack.push_number(number as f64);
        self.stack.set_named(table, name);
    }

    fn set_from_prelude(&mut self, table: StackIndex, name: &str) {
        self.stack.push_named(self.prelude, name);
        self.stack.set_named(table, name);
    }

    /// Pushes a frozen table that notices a misspelt key.
    fn push_fields(&mut self, fields: &Field) {
        self.stack.push_field(fields);
        self.stack.push_copy(self.fields_metatable);
        self.stack.set_metatable(self.stack.top() - 1);
        self.stack.share(self.stack.top());
    }

    /// Pops a metatable, and makes the table below it a handle.
    fn seal(&mut self, handle: Handle) {
        let table = self.stack.top() - 1;
        self.stack.set_metatable(table);
        self.stack.set_frozen(table, true);
        self.stack
            .host()
            .make_handle(self.stack.address(table), self.world.number(handle));
        self.handles.insert(self.stack.address(table), handle);
    }

    /// Pops a table with named keys, and keeps it as a handle.
    fn register(&mut self, handle: Handle) {
        let table = self.stack.top();
        // The game and the players have a metatable each, for `World::link_notes` to change.
        if let Some([own, of_notes]) = self.world.metatables(handle) {
            self.stack.push_table(0, 2);
            for (name, method) in NOTE_METAMETHODS {
                self.stack.push_copy(table);
                self.stack.push_native(*method, name, 1);
                self.stack.set_named(table + 1, &name.to_string_lossy());
            }
            self.stack.share(table + 1);
            self.stack.set_slot(of_notes);
            self.stack.push_clone(self.metatable);
            self.stack.push_copy(table + 1);
            self.stack.set_slot(own);
        } else {
            self.stack.push_copy(self.metatable);
        }
        self.seal(handle);
        self.stack.set_slot(self.world.slot(handle));
    }

    /// Pops a list and, below it, its named keys, which a loop over the list must not meet.
    fn register_list(&mut self, handle: Handle) {
        let list = self.stack.top();
        let own = self.stack.push_clone(self.metatable);
        self.stack.push_copy(list - 1);
        self.stack.push_copy(self.metatable);
        self.seal(handle);
        self.stack.set_named(own, "__index");
        self.seal(handle);
        self.stack.set_slot(self.world.slot(handle));
        self.stack.pop(1);
    }

    fn yielding_methods(&mut self) {
        for (slot, (name, _, native)) in (self.world.first_method.0..).zip(YIELDING_METHODS) {
            match native {
                Some(native) => self.stack.push_native(native, name, 0),
                None => {
                    self.stack.push_named(self.prelude, &name.to_string_lossy());
                }
            }
            self.stack.share(self.stack.top());
            self.stack.set_slot(Slot(slot));
        }
    }

    fn pieces(&mut self) {
        let world = self.world;
        let host = self.stack.host();
        for kind in world.layout.kinds.numbers() {
            let fields = if host.has_memory() {
                world.layout.kinds[kind].fields.clone()
            } else {
                Default::default()
            };
            self.push_fields(&Field::Table(fields));
            self.stack.set_slot(world.kind_slot(kind));
        }
        let methods = push_methods(self.stack, PIECE);
        for piece in world
            .layout
            .pieces
            .numbers()
            .take_while(|_| host.has_memory())
        {
            self.stack
                .push_slot(world.kind_slot(world.layout.pieces[piece].kind));
            let fields = self.stack.top();
            let table = self.stack.push_clone(fields);
            for name in PIECE_NAMES {
                self.stack.push_named(methods, name);
                self.stack.set_named(table, name);
            }
            self.stack.push_copy(fields);
            self.stack.set_named(table, "fields");
            self.register(Handle::Piece(piece));
            self.stack.pop(1);
        }
    }

    /// Makes the metatable of the engine's plain lists, of which `game.players` is one.
    fn list_methods(&mut self) {
        let metatable = self.stack.push_table(0, 1);
        let methods = push_methods(self.stack, &[(c"sum", native!(query::sum))]);
        self.set_from_prelude(methods, "where");
        self.set_from_prelude(methods, "count");
        for name in ["sum", "where", "count"] {
            if self.world.spelling.may_be_note(name) {
                self.stack.push_nil();
                self.stack.set_named(methods, name);
            }
        }
        self.stack.set_named(metatable, "__index");
        self.stack.share(metatable);
        self.stack.set_slot(self.world.list_metatable);

        self.stack.push_slot(self.world.players);
        let players = self.stack.top();
        self.stack.set_frozen(players, false);
        self.stack.push_slot(self.world.list_metatable);
        self.stack.set_metatable(players);
        self.stack.set_frozen(players, true);
        self.stack.pop(1);
    }

    /// Makes `game.rows`: for each component, the fields of the rows as they are listed.
    fn rows(&mut self) {
        let world = self.world;
        let all = self.stack.push_table(0, 0);
        for (name, kinds) in &world.layout.listed {
            let list = self.stack.push_table(kinds.len(), 0);
            for (place, kind) in (1..).zip(kinds.clone()) {
                self.stack.push_slot(world.kind_slot(kind));
                self.stack.set_item(list, place);
            }
            self.stack.set_named(all, name);
        }
        self.stack.share(all);
        self.stack.set_slot(world.rows);
    }

    fn zones(&mut self) {
        let world = self.world;
        let methods = push_methods(self.stack, ZONE);
        self.set_from_prelude(methods, "where");
        for (number, zone) in (0..).zip(world.layout.zones.iter()) {
            let named = self.stack.push_clone(methods);
            if let Some(number) = zone.place.number {
                self.set_number(named, "number", number);
                if let PlaceForm::OpenCell(cell) = zone.place.form {
                    for (name, coordinate) in ["column", "row"].into_iter().zip(cell) {
                        self.stack.push_number(coordinate.into());
                        self.stack.set_named(named, name);
                    }
                } else if let Some([columns, _]) = zone.place.grid {
                    self.set_number(named, "column", (number - 1) % columns + 1);
                    self.set_number(named, "row", (number - 1) / columns + 1);
                }
            }
            match zone.space {
                Some(kind) => {
                    self.stack.push_slot(world.kind_slot(kind));
                }
                None if zone.place.on.is_some() => {
                    self.push_fields(&Field::Table(Default::default()))
                }
                None => self.stack.push_nil(),
            }
            self.stack.set_named(named, "fields");
            self.stack.push_table(0, 0);
            self.register_list(Handle::Zone(number));
        }
        let of_lists = push_methods(self.stack, LIST);
        let of_piles = push_methods(self.stack, &[ZONE, PILES].concat());
        for methods in [of_lists, of_piles] {
            self.set_from_prelude(methods, "where");
            self.set_from_prelude(methods, "count");
        }
        for (number, group) in (0..).zip(world.layout.groups.iter()) {
            self.stack
                .push_clone(if group.is_piles() { of_piles } else { of_lists });
            // `World::sync_groups` fills in one that is mirrored.
            let zones = if group.is_mirrored() {
                0..0
            } else {
                group.zones.clone()
            };
            let list = self.stack.push_table(zones.len(), 0);
            for (place, zone) in (1..).zip(zones) {
                world.push(self.stack, Handle::Zone(zone));
                self.stack.set_item(list, place);
            }
            self.register_list(Handle::List(number));
        }
    }

    /// The players and the game. `rules` is the table of options.
    fn owners(&mut self, rules: StackIndex) {
        let layout = &self.world.layout;
        let methods = push_methods(self.stack, PLAYER);
        for seat in 0..layout.max_players {
            let player = self.stack.push_clone(methods);
            // `left` and `right` only reserve their keys. `World::sync_seating` fills them in.
            for name in ["seat", "left", "right"] {
                self.set_number(player, name, seat + 1);
            }
            self.add_zones(player, Some(seat));
            self.register(Handle::Player(seat));
        }
        let game = push_methods(self.stack, GAME);
        self.set_from_prelude(game, "pick_together");
        self.add_zones(game, None);
        self.stack.push_slot(self.world.players);
        self.stack.set_named(game, "players");
        self.stack.push_copy(rules);
        self.stack.set_named(game, "rules");
        self.register(Handle::Game);
    }

    fn add_zones(&mut self, table: StackIndex, owner: Option<usize>) {
        let layout = &self.world.layout;
        for (number, group) in (0..).zip(layout.groups.iter()) {
            let place = layout.group_place(number);
            if place.owner == owner {
                let handle = match group.form {
                    GroupForm::Single => Handle::Zone(group.zones.start),
                    _ => Handle::List(number),
                };
                self.world.push(self.stack, handle);
                self.stack.set_named(table, &place.name);
            }
        }
    }
}

/// Takes the fields out of every piece's handle for good, so that each read of one comes to the
/// engine. It is done before the first strategy runs, so games without one keep the faster reads.
pub fn guard_piece_fields(stack: &mut Stack, world: &World) {
    if world.is_guarded.replace(true) {
        return;
    }
    for piece in world.layout.pieces.numbers() {
        let table = world.push(stack, Handle::Piece(piece));
        // The methods wait on the stack while the table is cleared.
        for (name, _) in PIECE {
            stack.push_string(&name.to_string_lossy());
            stack.push_copy(stack.top());
            stack.raw_get(table);
        }
        stack.set_frozen(table, false);
        stack.clear(table);
        for _ in PIECE {
            stack.raw_set(table);
        }
        stack.set_frozen(table, true);
        stack.pop(1);
    }
}
