//! Calls one of a script's functions in a position, and gives it `rng`.

use std::cell::RefCell;
use std::rc::Rc;

use crate::rules::sandbox::{
    Export, NativeReturn, Position, STATE, ScriptResult, Slot, Stack, Value, Vm, chance, native,
};
use crate::rules::{Rng, Stream};

/// How many action names are cached.
const CACHE_SIZE: usize = 2048;

/// The functions that a script returns.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum EntryPoint {
    Setup,
    Turn,
    Actions,
    Apply,
    Result,
    Redeal,
    Rate,
    Show,
}

impl EntryPoint {
    pub const NAMES: [&str; 8] = [
        "setup", "turn", "actions", "apply", "result", "redeal", "rate", "show",
    ];
    /// How many of them, from the first, every script has.
    pub const REQUIRED: usize = EntryPoint::Result as usize + 1;

    pub fn name(self) -> &'static str {
        EntryPoint::NAMES[self as usize]
    }
}

/// What a function takes after the state.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    None,
    Number(usize),
    Text(&'a str),
}

pub struct State {
    pub(super) position: Position,
    /// It serves `math.random` in the functions that are given no `rng`.
    pub(super) fallback_rng: RefCell<Rng>,
    pub(super) players: usize,
}

/// What one VM needs in order to call its script.
pub struct Caller {
    /// In the order of `EntryPoint`.
    pub functions: [Export; 8],
    /// The `rng` object that the script is given.
    rng: Slot,
    pub names: ActionNames,
}

impl Caller {
    pub fn new(vm: &Vm) -> Caller {
        let rng = vm.enter(|stack| {
            let rng = stack.push_table(0, 2);
            for (name, method) in [(c"int", native!(int)), (c"shuffle", native!(shuffle))] {
                stack.push_copy(rng);
                stack.push_native(method, name, 1);
                stack.set_named(rng, &name.to_string_lossy());
            }
            stack.share(rng);
            stack.pop_to_slot()
        });
        let names = ActionNames {
            first: vm.host().new_slots(CACHE_SIZE),
            cache: vec![None; CACHE_SIZE].into(),
        };
        Caller {
            functions: EntryPoint::NAMES.map(|name| vm.export(name)),
            rng,
            names,
        }
    }

    /// Calls a function with the state, the argument and `rng`, and reads its answer from the top
    /// of the stack. For `setup` the state is `game`, until it returns one.
    #[inline]
    pub fn call<T>(
        &self,
        entry: EntryPoint,
        state: &State,
        argument: Argument,
        mut rng: Option<&mut Rng>,
        read: impl FnOnce(&mut Stack) -> T,
    ) -> ScriptResult<T> {
        state.position.enter(|stack| {
            stack.push_slot(self.functions[entry as usize].slot);
            let function = stack.top();
            let mut fallback_rng = state.fallback_rng.borrow_mut();
            stack.push_slot(STATE);
            match argument {
                Argument::None => {}
                Argument::Number(number) => stack.push_number(number as f64),
                Argument::Text(text) => stack.push_string(text),
            }
            if rng.is_some() {
                stack.push_slot(self.rng);
            }
            let stream = rng.as_deref_mut().unwrap_or(&mut fallback_rng);
            stack.host().rng.replace(stream.clone());
            let attempt = stack.run(stack.top() - function);
            stream.clone_from(&stack.host().rng.borrow());
            // Reseeded from a clone, so that calls which only read never advance the game's stream.
            if let Some(rng) = rng {
                *fallback_rng = Rng::new(rng.clone().next_u64(), 0, Stream::Audit);
            }
            attempt?;
            if entry == EntryPoint::Setup {
                state.position.set_state(stack);
            }
            Ok(read(stack))
        })
    }
}

/// A string's address, and its text.
type Name = (usize, Rc<str>);

/// A direct-mapped cache from Luau strings to action names, which spares validating and allocating
/// them at every step. It is keyed by address, and a slot for each entry keeps the string alive.
pub struct ActionNames {
    first: Slot,
    cache: RefCell<Vec<Option<Name>>>,
}

impl ActionNames {
    fn place(bytes: &[u8]) -> usize {
        bytes.as_ptr().addr() / 8 % CACHE_SIZE
    }

    #[inline]
    pub fn find(&self, value: Value) -> Option<Rc<str>> {
        let Value::String(bytes) = value else {
            return None;
        };
        match &self.cache.borrow()[ActionNames::place(bytes)] {
            Some((address, name)) if *address == bytes.as_ptr().addr() => Some(name.clone()),
            _ => None,
        }
    }

    /// Pops the value on top, if it is valid UTF-8 that is neither empty nor over `max_bytes`
    /// bytes.
    pub fn add(&self, stack: &mut Stack, max_bytes: usize) -> Option<Rc<str>> {
        let Value::String(bytes) = stack.last() else {
            return None;
        };
        if !(1..=max_bytes).contains(&bytes.len()) {
            return None;
        }
        let name: Rc<str> = str::from_utf8(bytes).ok()?.into();
        let place = ActionNames::place(bytes);
        self.cache.borrow_mut()[place] = Some((bytes.as_ptr().addr(), name.clone()));
        stack.set_slot(Slot(self.first.0 + place as i32));
        Some(name)
    }
}

/// Fails unless the first argument is the `rng` that the method has captured.
fn require_colon(stack: &mut Stack) {
    let count = stack.top();
    stack.push_captured(1);
    if count == 0 || stack.get(1) != stack.last() {
        stack.fail("write a colon after `rng`, as in rng:int(1, 6) and rng:shuffle(list)");
    }
    stack.pop(1);
}

/// `rng:int(low, high)`.
fn int(stack: &mut Stack) -> NativeReturn {
    require_colon(stack);
    let low = stack.number_argument(2);
    let high = stack.number_argument(3);
    chance::push_between(stack, low, high, chance::draw)
}

/// `rng:shuffle(list)`: the Fisher–Yates shuffle, with the same draws as `Rng::shuffle`. It works
/// in place, and returns the list.
fn shuffle(stack: &mut Stack) -> NativeReturn {
    require_colon(stack);
    stack.require_table(2);
    stack.set_top(2);
    let count = stack.length(2);
    stack.charge(count as u64);
    for last in (2..=count).rev() {
        let other = stack.host().rng.borrow_mut().below(last) + 1;
        stack.push_item(2, last);
        stack.push_item(2, other);
        stack.set_item(2, last);
        stack.set_item(2, other);
    }
    NativeReturn::Values(1)
}
