//! The Rust side of a running script: its budgets of steps and memory, its random stream, and what
//! it prints.
//!
//! Luau's callbacks for interrupts and allocations report here. Budgets are counted in steps, so
//! that the same game costs the same on every machine.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::ffi::c_void;
use std::rc::Rc;
use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use cpu_time::ThreadTime;

use super::objects::{ObjectInfo, ObjectMap, Sharing};
use super::{Cause, Slot, Stack, StackIndex, Type};
use crate::files::MEGABYTE;
use crate::rules::Rng;

pub const MEMORY_LIMIT: usize = 256 * MEGABYTE;
/// A step is a call, a return, a pass through a loop, or about as much work inside a built-in
/// function.
pub const STEP_LIMIT: u64 = 30_000_000;
/// Allocating or scanning this many bytes costs one step.
pub const BYTES_PER_STEP: u64 = 32;

/// A watchdog's clock. One step can be slow, as when it compares two huge strings, so time is
/// limited too. A tick only has a running call look at its thread's CPU time, which is dear to read
/// and which a busy machine does not change.
static TICKS: AtomicU64 = AtomicU64::new(0);
const TICK: Duration = Duration::from_millis(100);
/// The CPU time that one call may take, from the first tick that it meets.
const TIME_LIMIT: Duration = Duration::from_millis(1200);

/// Holds the table that the script returned.
pub(super) const MODULE: Slot = Slot(1);
/// Holds the state of the position that the script sees.
pub const STATE: Slot = Slot(2);

/// What an engine adds to its VM, for its native functions to find.
pub struct Extension {
    pub data: Rc<dyn Any>,
    /// Replaces a handle with the plain table that a loop over it visits.
    pub unwrap_handle: fn(&mut Stack, StackIndex),
}

pub struct Host {
    /// The random stream of the call in progress.
    pub rng: RefCell<Rng>,
    pub extension: OnceCell<Extension>,
    /// The serial number of the latest table. Tables are counted apart from other objects, since
    /// Luau may reuse a closure, depending on earlier games.
    pub(super) tables_created: Cell<u32>,
    others_created: Cell<u32>,
    pub(super) objects: RefCell<ObjectMap>,
    /// Limits hold only while the script runs, so that nothing else can raise a Luau error.
    pub(super) is_running: Cell<bool>,
    /// The bytes that Luau has allocated.
    pub(super) memory: Cell<usize>,
    /// Past this much memory, garbage is collected before the next call.
    pub(super) gc_threshold: Cell<usize>,
    /// The steps of all calls so far.
    pub(super) steps: Cell<u64>,
    /// Those of the steps that pay for memory. Earlier games may have spared this one some, as in
    /// growing a stack.
    memory_steps: Cell<u64>,
    /// Those of the steps that are the script's own calls and loops.
    own_steps: Cell<u64>,
    /// The last step that the running call may use.
    step_deadline: Cell<u64>,
    /// The latest tick that it has met, and its thread's clock at the first.
    tick: Cell<u64>,
    first_tick_time: Cell<Option<ThreadTime>>,
    /// Once a limit is passed every step fails, so that `pcall` cannot carry on.
    pub(super) halt: RefCell<Option<Cause>>,
    /// The line of the error that is being raised.
    pub(super) line: Cell<Option<usize>>,
    /// The message and the hint of the latest `fail_with_hint`.
    pub(super) misuse: RefCell<Option<(String, String)>>,
    pub(super) printed: RefCell<VecDeque<String>>,
    /// Luau's table of slots.
    pub(super) registry: Cell<*const c_void>,
    /// The highest registry slot that has been handed out.
    last_slot: Cell<i32>,
    pub(super) free_slots: RefCell<Vec<Slot>>,
}

fn start_watchdog() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        let tick = || {
            loop {
                std::thread::sleep(TICK);
                TICKS.fetch_add(1, Relaxed);
            }
        };
        // Without the thread, the limit on steps still holds.
        std::thread::Builder::new().spawn(tick).ok();
    });
}

impl Host {
    pub(super) fn new() -> Host {
        start_watchdog();
        Host {
            rng: RefCell::default(),
            extension: OnceCell::new(),
            tables_created: 0.into(),
            others_created: 0.into(),
            objects: RefCell::default(),
            is_running: false.into(),
            memory: 0.into(),
            gc_threshold: (MEMORY_LIMIT / 2).into(),
            steps: 0.into(),
            memory_steps: 0.into(),
            own_steps: 0.into(),
            step_deadline: 0.into(),
            tick: 0.into(),
            first_tick_time: None.into(),
            halt: None.into(),
            line: None.into(),
            misuse: None.into(),
            printed: RefCell::default(),
            registry: std::ptr::null::<c_void>().into(),
            last_slot: STATE.0.into(),
            free_slots: RefCell::default(),
        }
    }

    /// Gives one call its budget.
    #[inline]
    pub(super) fn begin(&self, steps: u64) {
        self.step_deadline.set(self.steps.get() + steps);
        self.tick.set(TICKS.load(Relaxed));
        self.first_tick_time.set(None);
        self.is_running.set(true);
    }

    /// Counts steps, and says whether the call may go on.
    #[inline]
    pub(super) fn spend(&self, steps: u64) -> bool {
        self.count(steps.min(STEP_LIMIT + 1));
        self.steps.get() <= self.step_deadline.get()
            && (TICKS.load(Relaxed) == self.tick.get() || self.has_time())
    }

    #[cold]
    fn has_time(&self) -> bool {
        // Without the clock, the limit on steps still holds.
        let Ok(now) = ThreadTime::try_now() else {
            return true;
        };
        let first = self.first_tick_time.get().unwrap_or(now);
        self.first_tick_time.set(Some(first));
        let has_time = now.duration_since(first) <= TIME_LIMIT;
        if has_time {
            self.tick.set(TICKS.load(Relaxed));
        }
        has_time
    }

    /// `spend`, for one call or one pass through a loop.
    #[inline]
    pub(super) fn take_step(&self) -> bool {
        self.count_as_own_step();
        self.spend(1)
    }

    /// Adds to `own_steps` what takes as long as one, and uses none of the call's budget.
    #[inline]
    pub fn count_as_own_step(&self) {
        self.own_steps.set(self.own_steps.get() + 1);
    }

    /// Counts work that cannot be stopped half way.
    #[inline]
    pub fn count(&self, steps: u64) {
        self.steps.set(self.steps.get() + steps);
    }

    /// The steps so far that the games alone decide.
    pub fn work(&self) -> u64 {
        self.steps.get() - self.memory_steps.get()
    }

    /// The calls and loops that the interpreter has run, and what was counted as one.
    pub fn own_steps(&self) -> u64 {
        self.own_steps.get()
    }

    /// Makes every further step of the call fail. The first cause is the one that is reported.
    pub(super) fn stop(&self, cause: Cause) {
        self.halt.borrow_mut().get_or_insert(cause);
        self.step_deadline.set(0);
    }

    /// Notes the line of a fault, unless an earlier one is noted.
    pub(super) fn record_error_line(&self, line: Option<usize>) {
        self.line.set(self.line.get().or(line));
    }

    #[inline]
    pub fn has_memory(&self) -> bool {
        self.memory.get() <= MEMORY_LIMIT
    }

    /// Whether Luau may resize a block. If not, the call is stopped.
    pub(super) fn may_grow(&self, old_size: usize, size: usize) -> bool {
        if size <= old_size || !self.is_running.get() {
            return true;
        }
        let is_full = (self.memory.get() - old_size).saturating_add(size) > MEMORY_LIMIT;
        // A built-in function may allocate again and again without a step between.
        let is_late = size > MEGABYTE && !self.spend(0);
        if is_full || is_late {
            self.stop(if is_full { Cause::Memory } else { Cause::Steps });
        }
        !is_full && !is_late
    }

    /// Charges for an allocation, and gives a new object its serial number.
    #[inline]
    pub(super) fn record_allocation(&self, address: usize, size: usize, kind: Type) {
        let steps = 1 + size as u64 / BYTES_PER_STEP;
        self.count(steps);
        self.memory_steps.set(self.memory_steps.get() + steps);
        let counter = match kind {
            Type::Table => &self.tables_created,
            Type::Function | Type::Thread => &self.others_created,
            _ => return,
        };
        counter.set(counter.get().wrapping_add(1));
        *self.objects.borrow_mut().entry(address) = ObjectInfo {
            serial: counter.get(),
            ..ObjectInfo::default()
        };
    }

    #[inline]
    pub(super) fn object_info(&self, address: usize) -> ObjectInfo {
        *self.objects.borrow_mut().entry(address)
    }

    pub(super) fn set_sharing(&self, address: usize, sharing: Sharing) {
        self.objects.borrow_mut().entry(address).sharing = sharing;
    }

    /// Lets the table at an address stand for the engine's object of this number, in every
    /// position.
    pub fn make_handle(&self, address: usize, number: u32) {
        *self.objects.borrow_mut().entry(address) = ObjectInfo {
            serial: number,
            clone: 0,
            sharing: Sharing::Handle,
        };
    }

    /// Reserves consecutive registry slots, and returns the first.
    pub fn new_slots(&self, count: usize) -> Slot {
        Slot(self.last_slot.replace(self.last_slot.get() + count as i32) + 1)
    }

    pub fn new_slot(&self) -> Slot {
        self.free_slots
            .borrow_mut()
            .pop()
            .unwrap_or_else(|| self.new_slots(1))
    }
}
