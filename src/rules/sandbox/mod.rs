//! Luau as both kinds of script get it: its library, its limits, and positions that can be copied.
#![deny(unsafe_code)]

pub mod chance;
mod compile;
mod copy;
mod fault;
mod freeze;
mod host;
mod library;
mod luau;
mod marks;
mod options;
mod order;
mod position;
mod run;
mod tokens;
mod values;
mod variables;

use std::cell::{Cell, RefCell};
use std::ffi::CStr;
use std::rc::Rc;

pub use compile::Program;
pub use fault::{shortened, with_note};
use freeze::Freezer;
pub use host::{Guest, STATE};
use host::{Host, MODULE};
pub use library::{Replacement, carry_on};
use luau::Machine;
pub(crate) use luau::native;
pub use luau::{Bytecode, Callback, Index, Native, Reply, Resumed, Slot, Stack, Type, Value};
pub use marks::{QuickHasher, QuickMap};
pub use position::Position;
pub use run::{Attempt, Cause, Fault};
pub use tokens::{Token, tokens};
pub use values::piece_fields;
use variables::{ROOT_STATE, Variables};

/// What Luau's messages call the script.
pub const CHUNK: &CStr = c"=script";

/// A script whose top level has run. It stays on the thread that made it.
pub struct Vm {
    machine: Machine,
    variables: Variables,
    /// The root of the position before `setup`, of which every game starts as a copy, and the tables made by then.
    pristine: (Slot, u32),
    /// The root of the position whose variables the script sees, and whether a call may have changed them.
    active: Cell<Option<Slot>>,
    has_run: Cell<bool>,
    is_frozen: Cell<bool>,
    freezer: RefCell<Freezer>,
    originals: RefCell<copy::Originals>,
}

/// A value in the table that the script returned.
#[derive(Clone, Copy)]
pub struct Export {
    pub slot: Slot,
    pub kind: Type,
    /// Where it starts, if it is a function.
    pub line: Option<usize>,
}

impl Export {
    /// Pops the value.
    pub fn take(stack: &mut Stack) -> Export {
        Export {
            kind: stack.type_of(stack.top()),
            line: stack.first_line(stack.top()),
            slot: stack.keep(),
        }
    }
}

impl Vm {
    /// Runs the script's top level. `push_state` then gives the state that every game starts with.
    pub fn new(
        program: &Program,
        replaced: &[Replacement],
        push_state: impl FnOnce(&mut Stack),
    ) -> Attempt<Rc<Vm>> {
        let machine = Machine::new();
        let (variables, pristine, freezer) = machine.enter(|stack| {
            library::install(stack, replaced);
            if !stack.load(CHUNK, &program.bytecode) {
                return Err(stack.take_fault());
            }
            stack.run(0)?;
            stack.set_slot(MODULE);
            stack.host().printed.take();
            let variables = Variables::find(stack, &program.assigned);
            let root = variables.push_root(stack);
            push_state(stack);
            stack.set_item(root, ROOT_STATE);
            stack.push_copy(root);
            let root = stack.keep();
            variables.save(stack, root);
            Ok((
                variables,
                (root, stack.host().tables_made.get()),
                Freezer::new(stack),
            ))
        })?;
        if !machine.host().has_room() {
            return Err(Cause::Memory.at(None));
        }
        let (active, has_run, is_frozen, originals) = Default::default();
        Ok(Rc::new(Vm {
            machine,
            variables,
            pristine,
            active,
            has_run,
            is_frozen,
            freezer: freezer.into(),
            originals,
        }))
    }

    #[inline]
    pub fn host(&self) -> &Host {
        self.machine.host()
    }

    /// Lends the stack for work that runs none of the script.
    pub fn enter<T>(&self, work: impl FnOnce(&mut Stack) -> T) -> T {
        self.machine.enter(work)
    }

    /// A position for `setup` to be called on.
    pub fn start(self: &Rc<Vm>) -> Attempt<Position> {
        Position::copied_from(self, self.pristine.0, self.pristine.1, &|_| None)
    }

    pub fn export(&self, name: &str) -> Export {
        self.enter(|stack| {
            if stack.push_slot(MODULE) == Type::Table {
                stack.push_named(stack.top(), name);
            } else {
                stack.push_nil();
            }
            Export::take(stack)
        })
    }

    /// The short names in the table that the script returned, sorted.
    pub fn exports(&self) -> Vec<String> {
        let mut names: Vec<String> = self.enter(|stack| match stack.push_slot(MODULE) {
            Type::Table => stack
                .entries(stack.top(), 0)
                .filter_map(|(_, key, _)| key.text().map(Into::into))
                .collect(),
            _ => Vec::new(),
        });
        names.retain(|name| name.len() < 40);
        names.sort();
        names
    }

    /// Writes what the script has changed into the active position's root.
    #[inline]
    fn save(&self, stack: &mut Stack) {
        if let (true, Some(root)) = (self.has_run.replace(false), self.active.get()) {
            self.variables.save(stack, root);
        }
    }

    #[inline]
    fn thaw(&self, stack: &mut Stack) {
        if self.is_frozen.replace(false) {
            self.freezer.borrow_mut().thaw(stack);
        }
    }
}
