//! Our side of a running script: its budgets of steps and memory, its chance and what it prints.

use std::any::Any;
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::marks::{Mark, Marks, Sharing};
use super::{Cause, Index, Slot, Stack, Type};
use crate::files::MEGABYTE;
use crate::rules::Rng;

pub const MEMORY_LIMIT: usize = 256 * MEGABYTE;
/// A step is a call, a return, a pass through a loop, or about as much work inside a built-in function.
pub const STEP_LIMIT: u64 = 30_000_000;
pub const BYTES_PER_STEP: u64 = 32;

/// One step can be slow, as when it compares two huge strings, so a clock stands behind the count. It is a count of
/// naps, which stands still while the program is suspended.
static TICKS: AtomicU64 = AtomicU64::new(0);
const TICK: Duration = Duration::from_millis(100);
const TICK_LIMIT: u64 = 12;

/// Holds the table that the script returned.
pub(super) const MODULE: Slot = Slot(1);
/// Holds the state of the position that the script sees.
pub const STATE: Slot = Slot(2);

/// What an engine adds to its machine, for its natives to find.
pub struct Guest {
    pub data: Rc<dyn Any>,
    /// Replaces a handle with the plain table that a loop over it visits.
    pub make_plain: fn(&mut Stack, Index),
}

pub struct Host {
    pub rng: RefCell<Rng>,
    pub guest: OnceCell<Guest>,
    /// Counted apart from the rest, since Luau may use one closure twice, depending on earlier games.
    pub(super) tables_made: Cell<u32>,
    others_made: Cell<u32>,
    pub(super) marks: RefCell<Marks>,
    /// Limits hold only while the script runs, so that nothing else can raise a Luau error.
    pub(super) is_running: Cell<bool>,
    pub(super) memory: Cell<usize>,
    /// Past this much memory, garbage is collected before the next call.
    pub(super) crowded_at: Cell<usize>,
    pub(super) steps: Cell<u64>,
    /// Those of the steps that pay for memory. Earlier games may have spared this one some, as in growing a stack.
    memory_steps: Cell<u64>,
    last_step: Cell<u64>,
    last_tick: Cell<u64>,
    /// Once a limit is passed every step fails, so that `pcall` cannot carry on.
    pub(super) halt: RefCell<Option<Cause>>,
    pub(super) line: Cell<Option<usize>>,
    /// The message and the hint of the latest `refuse`.
    pub(super) refusal: RefCell<Option<(String, String)>>,
    pub(super) printed: RefCell<VecDeque<String>>,
    last_slot: Cell<i32>,
    pub(super) free_slots: RefCell<Vec<Slot>>,
}

impl Host {
    pub(super) fn new() -> Host {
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
            rng: RefCell::default(),
            guest: OnceCell::new(),
            tables_made: 0.into(),
            others_made: 0.into(),
            marks: RefCell::default(),
            is_running: false.into(),
            memory: 0.into(),
            crowded_at: (MEMORY_LIMIT / 2).into(),
            steps: 0.into(),
            memory_steps: 0.into(),
            last_step: 0.into(),
            last_tick: 0.into(),
            halt: None.into(),
            line: None.into(),
            refusal: None.into(),
            printed: RefCell::default(),
            last_slot: STATE.0.into(),
            free_slots: RefCell::default(),
        }
    }

    /// Gives one call its budget.
    #[inline]
    pub(super) fn begin(&self, steps: u64) {
        self.last_step.set(self.steps.get() + steps);
        self.last_tick.set(TICKS.load(Relaxed) + TICK_LIMIT);
        self.is_running.set(true);
    }

    /// Counts steps, and says whether the call may go on.
    #[inline]
    pub(super) fn spend(&self, steps: u64) -> bool {
        self.count(steps.min(STEP_LIMIT + 1));
        self.steps.get() <= self.last_step.get() && TICKS.load(Relaxed) <= self.last_tick.get()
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

    pub(super) fn stop(&self, cause: Cause) {
        self.halt.borrow_mut().get_or_insert(cause);
        self.last_step.set(0);
    }

    /// Notes the line of a fault, unless an earlier one is noted.
    pub(super) fn note_line(&self, line: Option<usize>) {
        self.line.set(self.line.get().or(line));
    }

    #[inline]
    pub fn has_room(&self) -> bool {
        self.memory.get() <= MEMORY_LIMIT
    }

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

    #[inline]
    pub(super) fn note_made(&self, address: usize, size: usize, kind: Type) {
        let steps = 1 + size as u64 / BYTES_PER_STEP;
        self.count(steps);
        self.memory_steps.set(self.memory_steps.get() + steps);
        let made = match kind {
            Type::Table => &self.tables_made,
            Type::Function | Type::Thread => &self.others_made,
            _ => return,
        };
        made.set(made.get().wrapping_add(1));
        *self.marks.borrow_mut().of(address) = Mark {
            serial: made.get(),
            ..Mark::default()
        };
    }

    #[inline]
    pub(super) fn mark(&self, address: usize) -> Mark {
        *self.marks.borrow_mut().of(address)
    }

    pub(super) fn set_sharing(&self, address: usize, sharing: Sharing) {
        self.marks.borrow_mut().of(address).sharing = sharing;
    }

    /// Lets the table at an address stand for the engine's object of this number, in every position.
    pub fn make_handle(&self, address: usize, number: u32) {
        *self.marks.borrow_mut().of(address) = Mark {
            serial: number,
            clone: 0,
            sharing: Sharing::Handle,
        };
    }

    /// The first of so many slots in a row.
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
