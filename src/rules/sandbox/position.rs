//! One game as a script sees it: its state, with the script's globals and top-level locals.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use super::copy::{HandleMap, copy_top};
use super::explain::with_note;
use super::library::keep_latest;
use super::variables::ROOT_STATE;
use super::{Cause, STATE, ScriptResult, Slot, Stack, StackIndex, Vm};
use crate::diag::Finding;

pub struct Position {
    vm: Rc<Vm>,
    /// The table that holds it all.
    root: Slot,
    /// The serial number of this game's latest table.
    tables_created: Cell<u32>,
    /// The latest lines that the script printed in this game.
    printed: RefCell<VecDeque<String>>,
}

impl Position {
    pub(super) fn copied_from(
        vm: &Rc<Vm>,
        root: Slot,
        tables_created: u32,
        handle_map: HandleMap,
    ) -> ScriptResult<Position> {
        vm.lua_state.enter(|stack| {
            vm.thaw(stack);
            stack.collect_if_needed();
            if vm.active.get() == Some(root) {
                vm.save(stack);
            }
            stack.push_slot(root);
            copy_top(stack, &mut vm.originals.borrow_mut(), handle_map)?;
            Ok(Position {
                vm: vm.clone(),
                root: stack.pop_to_slot(),
                tables_created: Cell::new(tables_created),
                printed: RefCell::default(),
            })
        })
    }

    pub fn copy(&self) -> ScriptResult<Position> {
        self.copy_with(&|_| None)
    }

    /// A copy in which some handles are replaced by others.
    pub fn copy_with(&self, handle_map: HandleMap) -> ScriptResult<Position> {
        Position::copied_from(&self.vm, self.root, self.tables_created.get(), handle_map)
    }

    /// Lends the stack, with the script seeing this position.
    #[inline]
    pub fn enter<T>(&self, work: impl FnOnce(&mut Stack) -> T) -> T {
        self.vm.lua_state.enter(|stack| {
            self.vm.thaw(stack);
            self.activate(stack);
            self.vm.is_dirty.set(true);
            let result = work(stack);
            self.tables_created.set(stack.host().tables_created.get());
            self.collect_printed();
            result
        })
    }

    /// Like `enter`, for calls that must change nothing. Tables are frozen. Locals cannot be, so
    /// they are compared afterwards, and put back if one has changed.
    pub fn enter_frozen<T>(
        &self,
        work: impl FnOnce(&mut Stack) -> ScriptResult<T>,
    ) -> ScriptResult<T> {
        let vm = &*self.vm;
        vm.lua_state.enter(|stack| {
            if vm.active.get() != Some(self.root) {
                vm.thaw(stack);
            }
            self.activate(stack);
            if !vm.is_frozen.replace(true) {
                vm.save(stack);
                let frozen = vm.freezer.borrow_mut().freeze(stack, self.root);
                if let Err(fault) = frozen {
                    vm.thaw(stack);
                    return Err(fault);
                }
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
    pub fn read<T>(&self, work: impl FnOnce(&mut Stack, StackIndex) -> T) -> T {
        self.vm.lua_state.enter(|stack| {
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

    /// Makes the script see this position's variables, after saving those of the last one.
    #[inline]
    fn activate(&self, stack: &mut Stack) {
        let vm = &*self.vm;
        stack.collect_if_needed();
        if vm.active.get() != Some(self.root) {
            vm.save(stack);
            vm.active.set(Some(self.root));
            vm.variables.restore(stack, self.root);
        }
        stack.host().tables_created.set(self.tables_created.get());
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
        let printed = self.take_printed();
        if printed.is_empty() {
            return finding;
        }
        let lines = printed.join("\n    ");
        with_note(finding, format!("the script last printed:\n    {lines}"))
    }
}

impl Drop for Position {
    fn drop(&mut self) {
        let vm = &*self.vm;
        let host = self.vm.host();
        // A panic inside a call leaves the VM unusable.
        if !vm.lua_state.can_enter() {
            return;
        }
        vm.lua_state.enter(|stack| {
            if vm.active.get() == Some(self.root) {
                vm.active.set(None);
                vm.thaw(stack);
                // The script's variables would keep a runaway game's memory from the next game.
                if host.memory.get() > host.gc_threshold.get() {
                    vm.variables.restore(stack, vm.initial_root);
                }
            }
            stack.push_boolean(false);
            stack.set_slot(self.root);
            host.free_slots.borrow_mut().push(self.root);
        });
    }
}
