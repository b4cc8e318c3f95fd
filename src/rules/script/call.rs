//! One call of one of a script's functions.

use std::cell::RefCell;
use std::rc::Rc;

use crate::rules::sandbox::{
    Attempt, Export, Position, Reply, STATE, Slot, Stack, Value, Vm, chance, native,
};
use crate::rules::{Rng, Stream};

/// How many action names are kept ready.
const KEPT_NAMES: usize = 2048;

/// The functions that a script returns.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Entry {
    Setup,
    Turn,
    Actions,
    Apply,
    Result,
    Redeal,
    Rate,
    Show,
}

impl Entry {
    pub const NAMES: [&str; 8] = [
        "setup", "turn", "actions", "apply", "result", "redeal", "rate", "show",
    ];
    /// How many of them, from the first, every script has.
    pub const REQUIRED: usize = Entry::Result as usize + 1;

    pub fn name(self) -> &'static str {
        Entry::NAMES[self as usize]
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
    pub(super) spare: RefCell<Rng>,
    pub(super) players: usize,
}

pub struct Caller {
    pub functions: [Export; 8],
    rng: Slot,
    pub names: Names,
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
            stack.keep()
        });
        let names = Names {
            first: vm.host().new_slots(KEPT_NAMES),
            kept: vec![None; KEPT_NAMES].into(),
        };
        Caller {
            functions: Entry::NAMES.map(|name| vm.export(name)),
            rng,
            names,
        }
    }

    /// Calls a function with the state, the argument and `rng`, and reads its answer from the top of the stack.
    /// For `setup` the state is `game`, until it returns one.
    #[inline]
    pub fn call<T>(
        &self,
        entry: Entry,
        state: &State,
        argument: Argument,
        mut rng: Option<&mut Rng>,
        read: impl FnOnce(&mut Stack) -> T,
    ) -> Attempt<T> {
        state.position.enter(|stack| {
            stack.push_slot(self.functions[entry as usize].slot);
            let function = stack.top();
            let mut spare = state.spare.borrow_mut();
            stack.push_slot(STATE);
            match argument {
                Argument::None => {}
                Argument::Number(number) => stack.push_number(number as f64),
                Argument::Text(text) => stack.push_text(text),
            }
            if rng.is_some() {
                stack.push_slot(self.rng);
            }
            let stream = rng.as_deref_mut().unwrap_or(&mut spare);
            stack.host().rng.replace(stream.clone());
            let attempt = stack.run(stack.top() - function);
            stream.clone_from(&stack.host().rng.borrow());
            if let Some(rng) = rng {
                *spare = Rng::new(rng.clone().bits(), 0, Stream::Audit);
            }
            attempt?;
            if entry == Entry::Setup {
                state.position.set_state(stack);
            }
            Ok(read(stack))
        })
    }
}

/// A string's address, and its text.
type Name = (usize, Rc<str>);

/// Action names, found by the addresses of their strings, which slots keep alive.
pub struct Names {
    first: Slot,
    kept: RefCell<Vec<Option<Name>>>,
}

impl Names {
    fn place(bytes: &[u8]) -> usize {
        bytes.as_ptr().addr() / 8 % KEPT_NAMES
    }

    #[inline]
    pub fn find(&self, value: Value) -> Option<Rc<str>> {
        let Value::Text(bytes) = value else {
            return None;
        };
        let kept = &self.kept.borrow()[Names::place(bytes)];
        kept.as_ref()
            .filter(|(address, _)| *address == bytes.as_ptr().addr())
            .map(|(_, name)| name.clone())
    }

    /// Pops the value on top, if it is valid UTF-8 that is neither empty nor over `longest` bytes.
    pub fn add(&self, stack: &mut Stack, longest: usize) -> Option<Rc<str>> {
        let Value::Text(bytes) = stack.last() else {
            return None;
        };
        let name: Rc<str> =
            str::from_utf8(Some(bytes).filter(|_| (1..=longest).contains(&bytes.len()))?)
                .ok()?
                .into();
        let place = Names::place(bytes);
        self.kept.borrow_mut()[place] = Some((bytes.as_ptr().addr(), name.clone()));
        stack.set_slot(Slot(self.first.0 + place as i32));
        Some(name)
    }
}

fn require_colon(stack: &mut Stack) {
    let count = stack.top();
    stack.push_own(1);
    if count == 0 || stack.get(1) != stack.last() {
        stack.fail("write a colon after `rng`, as in rng:int(1, 6) and rng:shuffle(list)");
    }
    stack.pop(1);
}

fn int(stack: &mut Stack) -> Reply {
    require_colon(stack);
    let low = stack.number_argument(2);
    let high = stack.number_argument(3);
    chance::push_between(stack, low, high, chance::draw)
}

/// Shuffles in place as `Rng::shuffle` does, and returns the list.
fn shuffle(stack: &mut Stack) -> Reply {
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
    Reply::Values(1)
}
