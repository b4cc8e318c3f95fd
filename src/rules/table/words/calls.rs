//! The native halves of `piece:play` and `piece:says`.
//!
//! A phrase's function may ask a player, and so yield, which a native cannot wait for. So `play` is
//! a loop in the prelude, which asks `first_step` where to begin and `take_step` what to call.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use super::playbook::{Filling, Playbook};
use crate::diag::suggest;
use crate::rules::sandbox::{NativeReturn, Slot, Stack, StackIndex, Type, Value, native, truncate};
use crate::rules::table::calls::{fail_argument, fail_needs_colon};
use crate::rules::table::events::Announcement;
use crate::rules::table::reading::{fail_hidden_read, may_read};
use crate::rules::table::world::{Handle, World};

/// More sentences than this in one step are played, and not announced.
const MAX_ANNOUNCEMENTS: usize = 10_000;
/// What a suggestion costs, so that a script cannot ask for them without end inside `pcall`.
const SUGGESTION_STEPS: u64 = 100_000;

/// A playbook's functions in one VM.
pub struct Bindings {
    pub playbook: Arc<Playbook>,
    pub play: Slot,
    pub says: Slot,
    /// The prelude's function that makes a function of a player from an effect's first step.
    bind_effect: Slot,
    /// Two for each phrase: the function that plays it, and its `check`.
    first_function: Slot,
    /// By the addresses of their strings, which are kept alive.
    phrases: FxHashMap<usize, usize>,
    /// By the addresses of their tables of fields.
    kinds: FxHashMap<usize, u32>,
}

impl Bindings {
    /// The world has its tables of fields, and `prelude` is the table that the prelude returned.
    pub fn new(
        stack: &mut Stack,
        world: &World,
        playbook: &Arc<Playbook>,
        prelude: StackIndex,
    ) -> Bindings {
        let top = stack.top();
        let from_prelude = |stack: &mut Stack, name| {
            stack.push_named(prelude, name);
            stack.pop_to_slot()
        };
        stack.push_native(native!(says), c"says", 0);
        stack.share(stack.top());
        let mut bindings = Bindings {
            playbook: playbook.clone(),
            says: stack.pop_to_slot(),
            play: from_prelude(stack, "play"),
            bind_effect: from_prelude(stack, "bind_effect"),
            first_function: stack.host().new_slots(2 * playbook.phrases.len()),
            phrases: FxHashMap::default(),
            kinds: FxHashMap::default(),
        };

        let anchor = stack.push_table(playbook.phrases.len(), 0);
        stack.push_export("phrases");
        let declared = stack.top();
        for (index, phrase) in playbook.phrases.iter().enumerate() {
            stack.push_string(&phrase.pattern);
            bindings
                .phrases
                .insert(stack.last().string_address().unwrap_or_default(), index);
            stack.set_item(anchor, index + 1);
            // A top level that draws random numbers may declare other phrases on each thread.
            if stack.type_of(declared) != Type::Table {
                continue;
            }
            if stack.push_named(declared, &phrase.pattern) == Type::Table {
                stack.push_named(declared + 1, "check");
                stack.set_slot(bindings.check_slot(index));
                stack.push_named(declared + 1, "play");
            }
            if !phrase.has_function {
                stack.push_named(prelude, "run_effects");
            }
            stack.set_slot(bindings.function_slot(index));
            stack.set_top(declared);
        }
        stack.set_top(anchor);
        stack.pop_to_slot();

        for kind in world.layout.kinds.numbers() {
            stack.push_slot(world.kind_slot(kind));
            bindings.kinds.insert(stack.address(stack.top()), kind);
            stack.set_top(top);
        }
        bindings
    }

    fn function_slot(&self, phrase: usize) -> Slot {
        Slot(self.first_function.0 + 2 * phrase as i32)
    }

    pub fn check_slot(&self, phrase: usize) -> Slot {
        Slot(self.function_slot(phrase).0 + 1)
    }

    /// Whether the table at an index is a row's fields, such as a thrown face.
    pub fn is_row(&self, stack: &Stack, index: StackIndex) -> bool {
        self.kinds.contains_key(&stack.address(index))
    }

    /// Pushes a step's slots, and returns how many. `piece` and `player` are where those lie.
    pub fn push_slots(
        &self,
        stack: &mut Stack,
        step: u32,
        piece: StackIndex,
        player: Option<StackIndex>,
    ) -> StackIndex {
        let slots = &self.playbook.steps[step].slots;
        stack.reserve(slots.len() as u16 + 4);
        for slot in slots {
            match slot {
                Filling::Value(value) => stack.push_field(value),
                Filling::Effect(first) => {
                    stack.push_slot(self.bind_effect);
                    stack.push_copy(piece);
                    match player {
                        Some(player) => stack.push_copy(player),
                        None => stack.push_nil(),
                    }
                    push_step(stack, *first);
                    stack.call(3);
                }
            }
        }
        slots.len() as StackIndex
    }
}

fn push_step(stack: &mut Stack, step: Option<u32>) {
    match step {
        Some(step) => stack.push_number(step.into()),
        None => stack.push_nil(),
    }
}

fn bindings(world: &World) -> &Bindings {
    world
        .phrases
        .as_ref()
        .expect("only a game with phrases has these calls")
}

/// The kind of the piece, space or face at 1, and the piece if it is one.
#[inline]
fn subject(stack: &mut Stack, world: &World, example: &str) -> (u32, Option<u32>) {
    let layout = &*world.layout;
    let kind = match world.handle_at(stack, 1) {
        Some(Handle::Piece(piece)) => return (layout.pieces[piece].kind, Some(piece)),
        Some(Handle::Zone(zone)) => layout.zones[zone].space,
        Some(_) => None,
        None => bindings(world).kinds.get(&stack.address(1)).copied(),
    };
    match kind {
        Some(kind) => (kind, None),
        None => fail_needs_colon(stack, example),
    }
}

/// Takes the arguments of `piece:play(player, on)`, and returns the first step or nil.
pub fn first_step(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "card:play(player)";
    let world = World::current(stack);
    let (kind, _) = subject(stack, world, EXAMPLE);
    if !matches!(world.handle_at(stack, 2), Some(Handle::Player(_))) {
        fail_argument(stack, 2, "`play` needs the player who plays it", EXAMPLE);
    }
    drop(world.play_mut(stack, "play a piece"));
    let on = match stack.get(3) {
        Value::Nil => None,
        Value::String(on) => Some(on),
        _ => fail_argument(
            stack,
            3,
            "after the player, `play` takes a phrase's `on`",
            "card:play(player, \"death\")",
        ),
    };
    let occasions = &bindings(world).playbook.rows[kind].occasions;
    let found = occasions
        .iter()
        .find(|occasion| occasion.on.as_deref().map(str::as_bytes) == on);
    // Reading first keeps threads from passing the cache line to and fro.
    if let Some(occasion) = found
        && !occasion.has_come.load(Relaxed)
    {
        occasion.has_come.store(true, Relaxed);
    }
    push_step(stack, found.and_then(|occasion| occasion.first));
    NativeReturn::Values(1)
}

/// Takes a piece, a player and a step. Returns the next step or nil, then the step's function, then
/// the arguments to call that with.
pub fn take_step(stack: &mut Stack) -> NativeReturn {
    let world = World::current(stack);
    let bindings = bindings(world);
    if !matches!(world.handle_at(stack, 2), Some(Handle::Player(_))) {
        fail_argument(
            stack,
            2,
            "an effect needs the player to whom it happens",
            "effect(player)",
        );
    }
    // Only the prelude calls this, with a number that it was given.
    let number = stack.number_argument(3) as u32;
    let step = &bindings.playbook.steps[number];
    let mut play = world.play_mut(stack, "play a piece");
    if step.is_first && play.announcements.len() < MAX_ANNOUNCEMENTS {
        let announcement = Announcement {
            before_entry: play.log.entries.len(),
            sentence: step.sentence,
            piece: subject(stack, world, "card:play(player)").1,
        };
        play.announcements.push(announcement);
    }
    drop(play);
    push_step(stack, step.next);
    stack.push_slot(bindings.function_slot(step.phrase));
    world.push(stack, Handle::Game);
    stack.push_copy(2);
    stack.push_copy(1);
    NativeReturn::Values(5 + bindings.push_slots(stack, number, 1, Some(2)))
}

/// `piece:says(phrase)`: nil, or the phrase's slots, or true if it has none.
fn says(stack: &mut Stack) -> NativeReturn {
    const EXAMPLE: &str = "card:says(\"Guard\")";
    let world = World::current(stack);
    let bindings = bindings(world);
    let (kind, piece) = subject(stack, world, EXAMPLE);
    let Some(address) = stack.get(2).string_address() else {
        fail_argument(stack, 2, "`says` needs a phrase", EXAMPLE)
    };
    let Some(phrase) = bindings.phrases.get(&address) else {
        fail_unknown_phrase(stack, &bindings.playbook)
    };
    if piece.is_some_and(|piece| !may_read(world, piece)) {
        fail_hidden_read(stack, "the text");
    }
    let said = &bindings.playbook.rows[kind].says;
    match said.iter().find(|(other, _)| other == phrase) {
        None => stack.push_nil(),
        Some((_, step)) => match bindings.push_slots(stack, *step, 1, None) {
            0 => stack.push_boolean(true),
            count => return NativeReturn::Values(count),
        },
    }
    NativeReturn::Values(1)
}

#[cold]
fn fail_unknown_phrase(stack: &mut Stack, playbook: &Playbook) -> ! {
    stack.charge(SUGGESTION_STEPS);
    let asked = truncate(&stack.get(2).text().unwrap_or_default());
    let hint = suggest(
        &asked,
        playbook.phrases.iter().map(|phrase| &phrase.pattern),
    );
    let message =
        format!("`says` needs a phrase as `rules.phrases` declares it, and has \"{asked}\"");
    stack.fail_with_hint(message, hint)
}
