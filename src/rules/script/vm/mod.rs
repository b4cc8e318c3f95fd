//! A sandboxed Luau machine, behind a safe interface.
//!
//! It uses mlua's raw binding: a turn crosses the boundary a dozen times, and only the raw binding reaches upvalues
//! and allocations. Every unsafe function here needs a live state with a few free slots, and leaves the stack as it
//! found it unless it says otherwise. A Luau error can arise only inside `Vm::run`, which catches it.
#![allow(unsafe_op_in_unsafe_fn)]

mod chance;
mod copy;
mod host;
mod library;
mod marks;
mod order;
mod position;
mod values;
mod variables;

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ffi::{CStr, c_int, c_void};
use std::rc::Rc;

use mlua::ffi::*;

use crate::files::MEGABYTE;
use crate::game::Field;
use host::{Context, Host};
pub use position::{Argument, Position};
pub use values::Answer;
use values::{KEPT_NAMES, KeptName, bytes_at, entries, push_field, push_text, type_name};
use variables::{ROOT_STATE, Variables};

pub const MEMORY_LIMIT: usize = 256 * MEGABYTE;
/// The function through which every loop over a table goes.
pub const IN_ORDER: &CStr = c"__in_order";
/// What Luau's messages call the script.
const CHUNK: &CStr = c"=script";

// The bottom of the stack, for as long as the machine lives. The script's functions follow.
const ERROR_HANDLER: c_int = 1;
const RNG: c_int = 2;
/// The functions that hold the top-level locals.
const HOLDERS: c_int = 3;
/// The strings behind `Vm::names`.
const PINNED: c_int = 4;
/// The active position's state.
const STATE: c_int = 5;
const MODULE: c_int = 6;

pub struct Program {
    pub bytecode: Vec<u8>,
    /// No local of another name is ever assigned to.
    pub assigned: HashSet<String>,
}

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
    pub const ALL: [Entry; 8] = [
        Entry::Setup,
        Entry::Turn,
        Entry::Actions,
        Entry::Apply,
        Entry::Result,
        Entry::Redeal,
        Entry::Rate,
        Entry::Show,
    ];

    pub fn name(self) -> &'static str {
        ["setup", "turn", "actions", "apply", "result", "redeal", "rate", "show"][self as usize]
    }

    pub fn is_required(self) -> bool {
        self <= Entry::Result
    }

    fn index(self) -> c_int {
        MODULE + 1 + self as c_int
    }
}

pub enum Cause {
    Error(String),
    Steps,
    Depth,
    Memory,
    /// A position is too large to copy.
    Size,
    Uncopyable(&'static str),
}

pub struct Fault {
    pub cause: Cause,
    pub line: Option<usize>,
}

type Outcome<T> = Result<T, Box<Fault>>;

pub struct Vm {
    lua: *mut lua_State,
    /// Behind a pointer, since Luau holds its address.
    host: Rc<Host>,
    variables: Variables,
    /// The position before `setup`, of which every game starts as a copy.
    pristine: (c_int, Context),
    /// The root of the position whose variables the script sees, and whether a call may have changed them.
    active: Cell<c_int>,
    has_run: Cell<bool>,
    names: RefCell<Vec<KeptName>>,
    /// The copier's memory.
    originals: RefCell<Vec<(*const c_void, bool)>>,
    crowded_at: Cell<usize>,
}

impl Vm {
    /// Runs the script's top level.
    pub fn new(program: &Program, game: &Field) -> Outcome<Rc<Vm>> {
        let host = Rc::new(Host::new());
        let (lua, context) = (unsafe { host.open() }, host.context.borrow().clone());
        let mut vm = Vm {
            lua,
            host,
            variables: Variables::default(),
            pristine: (LUA_NOREF, context),
            active: LUA_NOREF.into(),
            has_run: false.into(),
            names: vec![None; KEPT_NAMES].into(),
            originals: RefCell::default(),
            crowded_at: (MEMORY_LIMIT / 2).into(),
        };
        unsafe {
            lua_rawcheckstack(lua, 64);
            library::install(lua);
            lua_pushcfunction(lua, host::note_line);
            chance::push_rng(lua);
            lua_newtable(lua);
            lua_createtable(lua, KEPT_NAMES as c_int, 0);
            lua_pushnil(lua);
            if luau_load(lua, CHUNK.as_ptr(), program.bytecode.as_ptr().cast(), program.bytecode.len(), 0) != 0 {
                return Err(vm.take_fault());
            }
            vm.run(0)?;
            vm.host.printed.take();
            vm.variables = Variables::find(lua, &program.assigned);
            for entry in Entry::ALL {
                push_text(lua, entry.name());
                if lua_istable(lua, MODULE) != 0 {
                    lua_rawget(lua, MODULE);
                } else {
                    lua_pop(lua, 1);
                    lua_pushnil(lua);
                }
            }
            vm.variables.push_root(lua);
            vm.variables.save(lua);
            push_field(&vm, game);
            lua_rawseti_(lua, -2, ROOT_STATE);
            vm.pristine = (luaL_ref(lua, LUA_REGISTRYINDEX), vm.host.context.borrow().clone());
        }
        if vm.has_room() { Ok(Rc::new(vm)) } else { Err(Fault { cause: Cause::Memory, line: None }.into()) }
    }

    /// A position for `setup` to be called on.
    pub fn start(self: &Rc<Vm>) -> Outcome<Position> {
        Position::copied_from(self, self.pristine.0, self.pristine.1.clone())
    }

    #[inline]
    pub fn has(&self, entry: Entry) -> bool {
        unsafe { lua_isfunction(self.lua, entry.index()) != 0 }
    }

    pub fn type_of(&self, entry: Entry) -> &'static str {
        unsafe { type_name(self.lua, entry.index()) }
    }

    pub fn first_line(&self, entry: Entry) -> Option<usize> {
        unsafe { first_line(self.lua, entry.index()) }
    }

    /// The short names in the table that the script returned, sorted.
    pub fn exports(&self) -> Vec<String> {
        let (lua, mut names) = (self.lua, Vec::new());
        unsafe {
            if lua_istable(lua, MODULE) != 0 {
                entries(lua, MODULE, |_| {
                    if lua_type(lua, -2) == LUA_TSTRING && lua_objlen(lua, -2) < 40 {
                        names.push(String::from_utf8_lossy(bytes_at(lua, -2)).into_owned());
                    }
                });
            }
        }
        names.sort();
        names
    }

    pub fn steps_taken(&self) -> u64 {
        self.host.steps.get()
    }

    #[inline]
    fn has_room(&self) -> bool {
        self.host.memory.get() <= MEMORY_LIMIT
    }

    unsafe fn restore(&self, root: c_int) {
        lua_rawgeti_(self.lua, LUA_REGISTRYINDEX, root);
        self.variables.restore(self.lua);
        lua_pop(self.lua, 1);
    }

    /// Luau collects at its own pace, and the garbage of one call must not count against the next.
    #[inline]
    unsafe fn collect_if_crowded(&self) {
        if self.host.memory.get() > self.crowded_at.get() {
            lua_gc(self.lua, LUA_GCCOLLECT, 0);
            self.crowded_at.set(self.host.memory.get().midpoint(MEMORY_LIMIT));
        }
    }

    /// Calls the function below its arguments, within the limits. On success, its first result takes their place.
    #[inline]
    unsafe fn run(&self, arguments: c_int) -> Outcome<()> {
        self.host.begin();
        let status = lua_pcall(self.lua, arguments, 1, ERROR_HANDLER);
        self.host.is_running.set(false);
        if status == LUA_OK && self.host.halt.borrow().is_none() { Ok(()) } else { Err(self.take_fault()) }
    }

    /// Pops an error.
    #[cold]
    unsafe fn take_fault(&self) -> Box<Fault> {
        let (halt, line) = (self.host.halt.take(), self.host.line.take());
        let error = Answer::new(self, lua_type(self.lua, -1));
        let text = error.text().map(String::from).or(error.number().map(|number| number.to_string()));
        let text =
            text.unwrap_or_else(|| format!("it raised an error that is a {}, with no message", error.type_name()));
        let located = text.strip_prefix("script:").and_then(|rest| rest.split_once(": "));
        let located = located.and_then(|(line, message)| Some((line.parse().ok().filter(|line| *line > 0)?, message)));
        let (named_line, message) = located.map_or((None, &*text), |(line, message)| (Some(line), message));
        self.crowded_at.set(MEMORY_LIMIT / 8);
        Box::new(match halt {
            Some(cause) => Fault { cause, line },
            None if message.contains("stack overflow") => Fault { cause: Cause::Depth, line: named_line.or(line) },
            None => Fault { cause: Cause::Error(message.into()), line: named_line.or(line) },
        })
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        unsafe { lua_close(self.lua) }
    }
}

/// Where a function of the script starts.
unsafe fn first_line(lua: *mut lua_State, index: c_int) -> Option<usize> {
    let mut about: lua_Debug = std::mem::zeroed();
    lua_pushvalue(lua, index);
    let is_known = lua_isfunction(lua, -1) != 0 && lua_getinfo(lua, -1, c"s".as_ptr(), &mut about) != 0;
    lua_pop(lua, 1);
    usize::try_from(about.linedefined).ok().filter(|line| is_known && *line > 0)
}
