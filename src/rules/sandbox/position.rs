//! One game as a script sees it: its state, with the script's globals and top-level locals.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use super::copy::{Exchange, copy_top};
use super::fault::with_note;
use super::library::keep_latest;
use super::variables::ROOT_STATE;
use super::{Attempt, Cause, Index, STATE, Slot, Stack, Vm};
use crate::diag::Finding;

pub struct Position {
    vm: Rc<Vm>,
    /// The table that holds it all.
    root: Slot,
    tables_made: Cell<u32>,
    printed: RefCell<VecDeque<String>>,
}

impl Position {
    pub(super) fn copied_from(
        vm: &Rc<Vm>,
        root: Slot,
        tables_made: u32,
        exchange: Exchange,
    ) -> Attempt<Position> {
        vm.machine.enter(|stack| {
            vm.thaw(stack);
            stack.collect_if_crowded();
            if vm.active.get() == Some(root) {
                vm.save(stack);
            }
            stack.push_slot(root);
            copy_top(stack, &mut vm.originals.borrow_mut(), exchange)?;
            let root = stack.keep();
            let tables_made = tables_made.into();
            Ok(Position {
                vm: vm.clone(),
                root,
                tables_made,
                printed: RefCell::default(),
            })
        })
    }

    pub fn copy(&self) -> Attempt<Position> {
        self.copy_with(&|_| None)
    }

    /// A copy in which some handles stand in for others.
    pub fn copy_with(&self, exchange: Exchange) -> Attempt<Position> {
        Position::copied_from(&self.vm, self.root, self.tables_made.get(), exchange)
    }

    /// Lends the stack, with the script seeing this position.
    #[inline]
    pub fn enter<T>(&self, work: impl FnOnce(&mut Stack) -> T) -> T {
        self.vm.machine.enter(|stack| {
            self.vm.thaw(stack);
            self.activate(stack);
            self.vm.has_run.set(true);
            let result = work(stack);
            self.tables_made.set(stack.host().tables_made.get());
            self.collect_printed();
            result
        })
    }

    /// `enter`, for calls that may change nothing.
    pub fn enter_frozen<T>(&self, work: impl FnOnce(&mut Stack) -> Attempt<T>) -> Attempt<T> {
        let vm = &*self.vm;
        vm.machine.enter(|stack| {
            if vm.active.get() != Some(self.root) {
                vm.thaw(stack);
            }
            self.activate(stack);
            if !vm.is_frozen.replace(true) {
                vm.save(stack);
                vm.freezer
                    .borrow_mut()
                    .freeze(stack, self.root)
                    .inspect_err(|_| vm.thaw(stack))?;
            }
            let result = work(stack);
            self.collect_printed();
            let Some(name) = vm.variables.changed(stack, self.root) else {
                return result;
            };
            vm.thaw(stack);
            vm.variables.restore(stack, self.root);
            result.and(Err(Cause::Changed(name).at(None)))
        })
    }

    /// Lends the stack with the state on it, to be read and not run.
    #[inline]
    pub fn read<T>(&self, work: impl FnOnce(&mut Stack, Index) -> T) -> T {
        self.vm.machine.enter(|stack| {
            stack.push_slot(self.root);
            stack.push_item(stack.top(), ROOT_STATE);
            work(stack, stack.top())
        })
    }

    /// Inside `enter`, makes the value on top the state.
    pub fn set_state(&self, stack: &mut Stack) {
        let state = stack.top();
        stack.push_slot(self.root);
        stack.push_copy(state);
        stack.set_item(state + 1, ROOT_STATE);
        stack.push_copy(state);
        stack.set_slot(STATE);
        stack.set_top(state);
    }

    #[inline]
    fn activate(&self, stack: &mut Stack) {
        let vm = &*self.vm;
        stack.collect_if_crowded();
        if vm.active.get() != Some(self.root) {
            vm.save(stack);
            vm.active.set(Some(self.root));
            vm.variables.restore(stack, self.root);
        }
        stack.host().tables_made.set(self.tables_made.get());
    }

    #[inline]
    fn collect_printed(&self) {
        let fresh = &self.vm.host().printed;
        if !fresh.borrow().is_empty() {
            let mut printed = self.printed.borrow_mut();
            printed.append(&mut fresh.borrow_mut());
            keep_latest(&mut printed);
        }
    }

    /// The latest lines that the script printed in this position, since this was last asked.
    pub fn take_printed(&self) -> Vec<String> {
        self.printed.take().into()
    }

    /// Adds those lines to a finding's hint.
    pub fn with_printed(&self, finding: Finding) -> Finding {
        match self.take_printed() {
            printed if printed.is_empty() => finding,
            printed => with_note(
                finding,
                format!("the script last printed:\n    {}", printed.join("\n    ")),
            ),
        }
    }
}

impl Drop for Position {
    fn drop(&mut self) {
        let vm = &*self.vm;
        let host = self.vm.host();
        if !vm.machine.can_enter() {
            return;
        }
        vm.machine.enter(|stack| {
            if vm.active.get() == Some(self.root) {
                vm.active.set(None);
                vm.thaw(stack);
                // The script's variables would keep a runaway game's memory from the next game.
                if host.memory.get() > host.crowded_at.get() {
                    vm.variables.restore(stack, vm.pristine.0);
                }
            }
            stack.push_flag(false);
            stack.set_slot(self.root);
            host.free_slots.borrow_mut().push(self.root);
        });
    }
}
