//! Makes the tables that stand for the game, its players, its zones and its pieces.

use std::ffi::CStr;
use std::rc::Rc;
use std::sync::Arc;

use super::offer::Gatherer;
use super::words::Words;
use super::world::{Handle, Meaning, Name, World};
use super::{Table, calls, choices, notes, reading};
use crate::game::Field;
use crate::rules::sandbox::{CHUNK, Guest, Index, Native, QuickMap, Stack, native};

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
    (c"sum", native!(reading::sum)),
];
const LIST: Methods = &[(c"at", native!(reading::at))];
const PIECE: Methods = &[(c"to", native!(calls::to)), (c"show", native!(calls::show))];
const METAMETHODS: Methods = &[
    (c"__index", native!(notes::get)),
    (c"__newindex", native!(notes::set)),
    (c"__tostring", native!(reading::name)),
];
/// For the notes of the game or a player. Each holds the handle.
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
/// A field of one of these names is reached through `piece.fields`.
pub const PIECE_NAMES: [&str; 4] = ["to", "show", "zone", "fields"];

/// Makes the machine's `World`, and pushes the state that a game starts with: no notes.
pub fn install(stack: &mut Stack, table: &Table) {
    let host = stack.host();
    let layout = &table.layout;
    let top = stack.top();
    let mut world = World {
        layout: layout.clone(),
        spelling: table.spelling.clone(),
        first_handle: host.new_slots(World::handle_count(layout)),
        first_kind: host.new_slots(layout.kinds.len()),
        first_metatable: host.new_slots(2 * (layout.most_players + 1)),
        handles: QuickMap::default(),
        players: host.new_slots(1),
        names: names(stack, table),
        words: Words::new(),
        gatherer: Gatherer::new(layout).into(),
        play: Default::default(),
        strategist: None.into(),
        is_guarded: false.into(),
        mirror: Default::default(),
    };
    let players = stack.push_table(layout.most_players, 0);
    stack.share(players);
    stack.set_slot(world.players);

    stack.load(CHUNK, &table.prelude);
    stack.push_native(native!(choices::pick_together), c"pick_together", 0);
    stack.push_native(native!(choices::needs_function), c"where", 0);
    stack.push_slot(world.players);
    // It fails only if the top level has left no memory, which `Vm::new` goes on to find.
    if host.has_room() && stack.run(3).is_ok() {
        let prelude = stack.top();
        stack.share(prelude);
        let metatable = push_methods(stack, METAMETHODS);
        stack.push_flag(false);
        stack.set_named(metatable, "__metatable");
        let lookup = push_methods(stack, const { &[(c"__index", native!(notes::get_field))] });
        stack.share(lookup);
        let mut maker = Maker {
            stack: &mut *stack,
            world: &world,
            handles: QuickMap::default(),
            prelude,
            metatable,
            lookup,
        };
        maker.pieces();
        maker.zones();
        maker.owners(table);
        world.handles = maker.handles;
    }
    host.guest.get_or_init(|| Guest {
        data: Rc::new(world),
        make_plain: reading::make_plain,
    });
    stack.set_top(top);
    stack.push_table(0, 0);
}

fn names(stack: &mut Stack, table: &Table) -> QuickMap<usize, Name> {
    let mut names = QuickMap::<usize, Name>::default();
    let kept = stack.push_table(0, 0);
    let own = [
        ("score", Meaning::Score),
        ("out", Meaning::Out),
        ("zone", Meaning::Zone),
        ("fields", Meaning::Fields),
    ];
    let columns = table
        .layout
        .columns
        .iter()
        .map(|column| (column.as_str(), true));
    let others = table
        .spelling
        .set
        .iter()
        .map(String::as_str)
        .chain(own.map(|(text, _)| text));
    for (text, is_column) in columns.chain(others.map(|text| (text, false))) {
        stack.push_text(text);
        let meaning = own
            .iter()
            .find(|(own, _)| *own == text)
            .map_or(Meaning::Other, |(_, meaning)| *meaning);
        let name = Name {
            text: Arc::from(text),
            meaning,
            is_column,
            is_set: table.spelling.set.contains(text),
        };
        names
            .entry(stack.last().text_address().unwrap_or_default())
            .or_insert(name);
        stack.push_flag(true);
        stack.set(kept);
    }
    stack.keep();
    names
}

fn push_methods(stack: &mut Stack, methods: Methods) -> Index {
    let table = stack.push_table(0, 8);
    for (name, method) in methods {
        stack.push_native(*method, name, 0);
        stack.share(stack.top());
        stack.set_named(table, &name.to_string_lossy());
    }
    table
}

struct Maker<'a, 'm> {
    stack: &'a mut Stack<'m>,
    world: &'a World,
    handles: QuickMap<usize, Handle>,
    prelude: Index,
    /// The metatable of a handle, and that of a table of fields or options.
    metatable: Index,
    lookup: Index,
}

impl Maker<'_, '_> {
    fn set_number(&mut self, table: Index, name: &str, number: usize) {
        self.stack.push_number(number as f64);
        self.stack.set_named(table, name);
    }

    fn set_from_prelude(&mut self, table: Index, name: &str) {
        self.stack.push_named(self.prelude, name);
        self.stack.set_named(table, name);
    }

    /// Pushes a frozen table that notices a misspelt key.
    fn push_fields(&mut self, fields: &Field) {
        self.stack.push_field(fields);
        self.stack.push_copy(self.lookup);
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
    fn keep(&mut self, handle: Handle) {
        let table = self.stack.top();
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
    fn keep_list(&mut self, handle: Handle) {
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

    fn pieces(&mut self) {
        let world = self.world;
        let host = self.stack.host();
        for kind in world.layout.kinds.numbers() {
            let fields = if host.has_room() {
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
            .take_while(|_| host.has_room())
        {
            self.stack
                .push_slot(world.kind_slot(world.layout.pieces[piece].kind));
            let table = self.stack.push_clone(methods + 1);
            for name in PIECE_NAMES {
                self.stack.push_named(methods, name);
                self.stack.set_named(table, name);
            }
            self.stack.push_copy(methods + 1);
            self.stack.set_named(table, "fields");
            self.keep(Handle::Piece(piece));
            self.stack.pop(1);
        }
    }

    fn zones(&mut self) {
        let world = self.world;
        let methods = push_methods(self.stack, ZONE);
        self.set_from_prelude(methods, "where");
        for (number, zone) in (0..).zip(world.layout.zones.iter()) {
            let named = self.stack.push_clone(methods);
            if let Some(number) = zone.place.number {
                self.set_number(named, "number", number);
                if let Some([columns, _]) = zone.place.grid {
                    self.set_number(named, "column", (number - 1) % columns + 1);
                    self.set_number(named, "row", (number - 1) / columns + 1);
                }
            }
            match zone.space {
                Some(kind) => _ = self.stack.push_slot(world.kind_slot(kind)),
                None if zone.place.on.is_some() => {
                    self.push_fields(&Field::Table(Default::default()))
                }
                None => self.stack.push_nil(),
            }
            self.stack.set_named(named, "fields");
            self.stack.push_table(0, 0);
            self.keep_list(Handle::Zone(number));
        }
        let methods = push_methods(self.stack, LIST);
        self.set_from_prelude(methods, "where");
        for (number, group) in (0..).zip(world.layout.groups.iter()) {
            self.stack.push_clone(methods);
            let list = self.stack.push_table(group.zones.len(), 0);
            for (place, zone) in (1..).zip(group.zones.clone()) {
                world.push(self.stack, Handle::Zone(zone));
                self.stack.set_item(list, place);
            }
            self.keep_list(Handle::List(number));
        }
    }

    /// The players and the game.
    fn owners(&mut self, table: &Table) {
        let layout = &self.world.layout;
        let methods = push_methods(self.stack, PLAYER);
        for seat in 0..layout.most_players {
            let player = self.stack.push_clone(methods);
            for name in ["seat", "left", "right"] {
                self.set_number(player, name, seat + 1);
            }
            self.add_zones(player, Some(seat));
            self.keep(Handle::Player(seat));
        }
        let game = push_methods(self.stack, GAME);
        self.set_from_prelude(game, "pick_together");
        self.add_zones(game, None);
        self.stack.push_slot(self.world.players);
        self.stack.set_named(game, "players");
        self.push_fields(&table.options);
        self.stack.set_named(game, "rules");
        self.keep(Handle::Game);
    }

    fn add_zones(&mut self, table: Index, owner: Option<usize>) {
        let layout = &self.world.layout;
        for (number, group) in (0..).zip(layout.groups.iter()) {
            let place = &layout.zones[group.zones.start].place;
            if place.owner == owner {
                let handle = if group.is_list {
                    Handle::List(number)
                } else {
                    Handle::Zone(group.zones.start)
                };
                self.world.push(self.stack, handle);
                self.stack.set_named(table, &place.name);
            }
        }
    }
}

/// Takes the fields out of every piece for good, so that each read of one comes to the engine.
pub fn guard(stack: &mut Stack, world: &World) {
    if world.is_guarded.replace(true) {
        return;
    }
    for piece in world.layout.pieces.numbers() {
        let table = world.push(stack, Handle::Piece(piece));
        for (name, _) in PIECE {
            stack.push_text(&name.to_string_lossy());
            stack.push_copy(stack.top());
            stack.look_up(table);
        }
        stack.set_frozen(table, false);
        stack.clear(table);
        for _ in PIECE.iter() {
            stack.set(table);
        }
        stack.set_frozen(table, true);
        stack.pop(1);
    }
}
