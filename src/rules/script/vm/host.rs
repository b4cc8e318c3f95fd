//! Our side of a running script: its budgets of steps and memory, its chance and what it prints.

use std::alloc::{self, Layout};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use mlua::ffi::*;

use super::marks::{Mark, Marks, SHARED};
use super::{Cause, MEMORY_LIMIT};
use crate::files::MEGABYTE;
use crate::rules::{Rng, Stream};

/// A step is a call, a return, a pass through a loop, or about as much work inside a built-in function.
const STEP_LIMIT: u64 = 30_000_000;
pub const BYTES_PER_STEP: u64 = 32;

/// One step can be slow, as when it compares two huge strings, so a clock stands behind the count. It is a count of
/// naps, which stands still while the program is suspended.
static TICKS: AtomicU64 = AtomicU64::new(0);
const TICK: Duration = Duration::from_millis(100);
const TICK_LIMIT: u64 = 12;

/// What a position carries besides its tables.
#[derive(Clone)]
pub struct Context {
    pub rng: Rng,
    /// Counted apart from the rest, since Luau may use one closure twice, depending on earlier games.
    pub tables_made: u32,
}

pub struct Host {
    pub context: RefCell<Context>,
    pub marks: RefCell<Marks>,
    /// Limits hold only while the script runs, so that nothing else can raise a Luau error.
    pub is_running: Cell<bool>,
    pub memory: Cell<usize>,
    pub steps: Cell<u64>,
    last_step: Cell<u64>,
    last_tick: Cell<u64>,
    others_made: Cell<u32>,
    /// Once a limit is passed every step fails, so that `pcall` cannot carry on.
    pub halt: RefCell<Option<Cause>>,
    pub line: Cell<Option<usize>>,
    pub printed: RefCell<VecDeque<String>>,
}

impl Host {
    pub fn new() -> Host {
        static CLOCK: Once = Once::new();
        CLOCK.call_once(|| {
            let tick = || {
                loop {
                    std::thread::sleep(TICK);
                    TICKS.fetch_add(1, Relaxed);
                }
            };
            // Without the thread, the count of steps still holds.
            std::thread::Builder::new().spawn(tick).ok();
        });
        Host {
            context: Context { rng: Rng::new(0, 0, Stream::Chance), tables_made: 0 }.into(),
            marks: RefCell::default(),
            is_running: false.into(),
            memory: 0.into(),
            steps: 0.into(),
            last_step: 0.into(),
            last_tick: 0.into(),
            others_made: 0.into(),
            halt: None.into(),
            line: None.into(),
            printed: RefCell::default(),
        }
    }

    /// A new Luau state, which must be closed before this host moves or is dropped.
    pub unsafe fn open(&self) -> *mut lua_State {
        let host = std::ptr::from_ref(self).cast_mut().cast();
        let lua = lua_newstate(allocate, host);
        assert!(!lua.is_null(), "out of memory");
        let callbacks = &mut *lua_callbacks(lua);
        callbacks.userdata = host;
        callbacks.interrupt = Some(on_step);
        callbacks.onallocate = Some(on_allocate);
        lua
    }

    #[inline]
    pub unsafe fn of<'a>(lua: *mut lua_State) -> &'a Host {
        &*(*lua_callbacks(lua)).userdata.cast()
    }

    /// Gives one call its budget.
    #[inline]
    pub fn begin(&self) {
        self.last_step.set(self.steps.get() + STEP_LIMIT);
        self.last_tick.set(TICKS.load(Relaxed) + TICK_LIMIT);
        self.is_running.set(true);
    }

    #[inline]
    fn is_spent(&self) -> bool {
        self.steps.get() > self.last_step.get() || TICKS.load(Relaxed) > self.last_tick.get()
    }

    fn stop(&self, cause: Cause) {
        self.halt.borrow_mut().get_or_insert(cause);
        self.last_step.set(0);
    }

    #[inline]
    pub fn mark(&self, object: *const c_void) -> Mark {
        *self.marks.borrow_mut().of(object)
    }

    pub fn share(&self, object: *const c_void) {
        self.marks.borrow_mut().of(object).note = SHARED;
    }
}

/// Counts steps, and raises an error if the call has no more.
#[inline]
pub unsafe fn charge(lua: *mut lua_State, steps: u64) {
    let host = Host::of(lua);
    host.steps.set(host.steps.get() + steps.min(STEP_LIMIT + 1));
    if host.is_spent() {
        halt(lua, host);
    }
}

#[cold]
unsafe fn halt(lua: *mut lua_State, host: &Host) -> ! {
    host.stop(Cause::Steps);
    note_line(lua);
    lua_rawcheckstack(lua, 1);
    lua_pushliteral(lua, c"a limit was passed");
    lua_error(lua)
}

/// Notes the script's innermost line, unless an earlier one is noted. As an error handler, it passes the error on.
pub unsafe extern "C-unwind" fn note_line(lua: *mut lua_State) -> c_int {
    let mut frame: lua_Debug = std::mem::zeroed();
    let line_at = |level| (lua_getinfo(lua, level, c"l".as_ptr(), &mut frame) != 0).then_some(frame.currentline);
    let line = (0..).map_while(line_at).find(|line| *line > 0);
    let noted = &Host::of(lua).line;
    noted.set(noted.get().or(line.map(|line| line as usize)));
    1
}

unsafe extern "C-unwind" fn on_step(lua: *mut lua_State, collector_state: c_int) {
    if collector_state < 0 {
        charge(lua, 1);
    }
}

unsafe extern "C-unwind" fn on_allocate(
    lua: *mut lua_State,
    object: *mut c_void,
    _old_size: usize,
    size: usize,
    _category: u8,
    kind: c_int,
    _tag: c_int,
) {
    let host = Host::of(lua);
    host.steps.set(host.steps.get() + 1 + size as u64 / BYTES_PER_STEP);
    let serial = match kind {
        LUA_TTABLE => {
            let made = &mut host.context.borrow_mut().tables_made;
            *made = made.wrapping_add(1);
            *made
        }
        LUA_TFUNCTION | LUA_TTHREAD => host.others_made.replace(host.others_made.get().wrapping_add(1)),
        _ => return,
    };
    *host.marks.borrow_mut().of(object) = Mark { serial, note: 0 };
}

unsafe extern "C" fn allocate(host: *mut c_void, block: *mut c_void, old_size: usize, size: usize) -> *mut c_void {
    const ALIGNMENT: usize = 16;
    let host: &Host = &*host.cast();
    let old_size = if block.is_null() { 0 } else { old_size };
    let memory = (host.memory.get() - old_size).saturating_add(size);
    if size > old_size && host.is_running.get() {
        // A built-in function may allocate again and again without a step between.
        let is_late = size > MEGABYTE && host.is_spent();
        if memory > MEMORY_LIMIT || is_late {
            host.stop(if memory > MEMORY_LIMIT { Cause::Memory } else { Cause::Steps });
            return null_mut();
        }
    }
    let layout = |size| Layout::from_size_align_unchecked(size, ALIGNMENT);
    let moved = match (block.is_null(), size) {
        (true, 0) => null_mut(),
        (true, _) => alloc::alloc(layout(size)),
        (false, 0) => {
            alloc::dealloc(block.cast(), layout(old_size));
            null_mut()
        }
        (false, _) => alloc::realloc(block.cast(), layout(old_size), size),
    };
    if size == 0 || !moved.is_null() {
        host.memory.set(memory);
    }
    moved.cast()
}
