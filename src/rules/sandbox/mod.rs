//! The Luau sandbox in which both kinds of script run.
//!
//! A script is compiled once into a [`Program`]. Each thread runs its top level in a [`Vm`], and
//! each game is a [`Position`] in that VM: a root table that holds the script's state, globals and
//! top-level locals. One position at a time is *active*, which means that the script sees its
//! variables. So positions can be copied and interleaved, and no game affects another.
//!
//! Scripts are deterministic: `library` removes or replaces all that depends on addresses or the
//! clock, and `order` fixes the order of table keys. `host` limits their steps and memory.
#![deny(unsafe_code)]

pub mod chance;
mod compile;
mod copy;
mod explain;
mod freeze;
mod host;
mod lexer;
mod library;
mod luau;
mod objects;
mod options;
mod order;
mod outline;
mod position;
mod run;
mod values;
mod variables;

use std::cell::{Cell, RefCell};
use std::ffi::CStr;
use std::rc::Rc;

pub use compile::Program;
pub use explain::{truncate, with_note};
use freeze::Freezer;
pub use host::{Extension, STATE};
use host::{Host, MODULE};
pub use lexer::tokens;
pub use library::{Replacement, call_original};
use luau::LuaState;
pub(crate) use luau::native;
pub use luau::{
    Bytecode, Callback, Native, NativeReturn, Resumed, Slot, Stack, StackIndex, Type, Value,
};
pub use outline::{Outline, WriteKind};
pub use position::Position;
pub use run::{Cause, Fault, ScriptResult};
pub use values::{Identity, piece_fields};
use variables::{ROOT_STATE, Variables};

/// What Luau's messages call the script.
pub const CHUNK: &CStr = c"=script";

/// Longer names are left out of messages.
const MAX_EXPORT_BYTES: usize = 40;

/// A script whose top level has run. It stays on the thread that made it.
pub struct Vm {
    lua_state: LuaState,
    variables: Variables,
    /// The root of the position before `setup`. Every game starts as a copy of it.
    initial_root: Slot,
    /// How many tables had been created by then.
    initial_tables: u32,
    /// The root of the position whose variables the script sees.
    active: Cell<Option<Slot>>,
    /// Whether the script may have changed those variables since they were saved in that root.
    is_dirty: Cell<bool>,
    /// Whether the active position is read-only.
    is_frozen: Cell<bool>,
    freezer: RefCell<Freezer>,
    /// Scratch space for copying.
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
            slot: stack.pop_to_slot(),
        }
    }
}

impl Stack<'_> {
    /// Pushes the value under `name` in the table that the script returned, or nil.
    pub fn push_export(&mut self, name: &str) {
        let module = self.top() + 1;
        if self.push_slot(MODULE) == Type::Table {
            self.push_named(module, name);
        } else {
            self.push_nil();
        }
        self.replace(module);
    }
}

impl Program {
    /// A VM in which only the top level has run, to see what the script returns.
    pub fn run_top_level(&self) -> crate::diag::Result<Rc<Vm>> {
        self.or_explain(Vm::new(self, &[], |stack| stack.push_nil()))
    }
}

impl Vm {
    /// Runs the script's top level. `push_state` then gives the state that every game starts with.
    pub fn new(
        program: &Program,
        replaced: &[Replacement],
        push_state: impl FnOnce(&mut Stack),
    ) -> ScriptResult<Rc<Vm>> {
        let lua_state = LuaState::new();
        let (variables, initial_root, initial_tables) = lua_state.enter(|stack| {
            library::install(stack, replaced);
            if !stack.load(CHUNK, &program.bytecode) {
                return Err(stack.take_fault());
            }
            stack.run(0)?;
            stack.set_slot(MODULE);
            stack.host().printed.take();

            let variables = Variables::find(stack, &program.outline.assigned_variables);
            let root = variables.push_root(stack);
            push_state(stack);
            stack.set_item(root, ROOT_STATE);
            stack.push_copy(root);
            let root = stack.pop_to_slot();
            variables.save(stack, root);
            Ok((variables, root, stack.host().tables_created.get()))
        })?;
        let freezer = lua_state.enter(Freezer::new);
        if !lua_state.host().has_memory() {
            return Err(Cause::Memory.at(None));
        }
        Ok(Rc::new(Vm {
            lua_state,
            variables,
            initial_root,
            initial_tables,
            active: Cell::new(None),
            is_dirty: Cell::new(false),
            is_frozen: Cell::new(false),
            freezer: RefCell::new(freezer),
            originals: RefCell::default(),
        }))
    }

    #[inline]
    pub fn host(&self) -> &Host {
        self.lua_state.host()
    }

    /// Lends the stack for work that runs none of the script.
    pub fn enter<T>(&self, work: impl FnOnce(&mut Stack) -> T) -> T {
        self.lua_state.enter(work)
    }

    /// A position for `setup` to be called on.
    pub fn start(self: &Rc<Vm>) -> ScriptResult<Position> {
        Position::copied_from(self, self.initial_root, self.initial_tables, &|_| None)
    }

    /// The value under `name` in the table that the script returned, or nil.
    pub fn export(&self, name: &str) -> Export {
        self.enter(|stack| {
            stack.push_export(name);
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
        names.retain(|name| name.len() < MAX_EXPORT_BYTES);
        names.sort();
        names
    }

    /// Writes what the script has changed into the active position's root.
    #[inline]
    fn save(&self, stack: &mut Stack) {
        if self.is_dirty.replace(false)
            && let Some(root) = self.active.get()
        {
            self.variables.save(stack, root);
        }
    }

    /// Makes the active position writable again.
    #[inline]
    fn thaw(&self, stack: &mut Stack) {
        if self.is_frozen.replace(false) {
            self.freezer.borrow_mut().thaw(stack);
        }
    }
}
