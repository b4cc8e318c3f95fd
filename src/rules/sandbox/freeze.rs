//! Makes a position read-only for a while, which costs less than a copy and lasts for many calls.
//!
//! A breadth-first search lists the mutable tables that the position reaches, and they are frozen
//! until `thaw`.

use rustc_hash::FxHashSet;

use super::copy::{needs_no_copy, uncopyable};
use super::{ScriptResult, Slot, Stack, StackIndex, Type, Value};

pub struct Freezer {
    /// A list of the tables that the position holds.
    tables: Slot,
    /// For each, whether the script had frozen it.
    were_frozen: Vec<bool>,
    /// Their addresses.
    seen: FxHashSet<usize>,
}

impl Freezer {
    pub fn new(stack: &mut Stack) -> Freezer {
        stack.push_table(0, 0);
        Freezer {
            tables: stack.pop_to_slot(),
            were_frozen: Vec::new(),
            seen: FxHashSet::default(),
        }
    }

    /// Freezes the globals and all that a root holds, the root included.
    pub fn freeze(&mut self, stack: &mut Stack, root: Slot) -> ScriptResult<()> {
        stack.push_slot(self.tables);
        let tables = stack.top();
        let globals = stack.push_globals();
        stack.set_frozen(globals, true);
        stack.push_slot(root);
        self.enqueue(stack, tables)?;
        let mut done = 0;
        while done < self.were_frozen.len() {
            done += 1;
            stack.set_top(tables);
            stack.push_item(tables, done);
            stack.host().count(2 + stack.length(tables + 1) as u64 / 2);
            let mut cursor = 0;
            while let Some(next) = stack.push_entry_with_object(tables + 1, cursor) {
                // The value, and then the key.
                self.enqueue(stack, tables)?;
                self.enqueue(stack, tables)?;
                cursor = next;
            }
            if stack.push_metatable(tables + 1) {
                self.enqueue(stack, tables)?;
            }
        }
        // Freezing comes last, or `needs_no_copy` would take a frozen table for a constant.
        for place in 1..=done {
            stack.push_item(tables, place);
            stack.set_frozen(stack.top(), true);
            stack.pop(1);
        }
        stack.set_top(tables - 1);
        Ok(())
    }

    /// Pops a value, and lists it if it is a table that may change.
    fn enqueue(&mut self, stack: &mut Stack, tables: StackIndex) -> ScriptResult<()> {
        if let Value::Object(kind, address) = stack.last()
            && !stack.host().object_info(address).is_shared()
            && !needs_no_copy(stack)
            && self.seen.insert(address)
        {
            if kind != Type::Table {
                return Err(uncopyable(stack));
            }
            self.were_frozen.push(stack.is_frozen(stack.top()));
            stack.set_item(tables, self.were_frozen.len());
        } else {
            stack.pop(1);
        }
        Ok(())
    }

    pub fn thaw(&mut self, stack: &mut Stack) {
        stack.push_slot(self.tables);
        let tables = stack.top();
        let globals = stack.push_globals();
        stack.set_frozen(globals, false);
        for (place, was_frozen) in (1..).zip(self.were_frozen.drain(..)) {
            stack.push_item(tables, place);
            stack.set_frozen(stack.top(), was_frozen);
            stack.pop(1);
        }
        stack.clear(tables);
        stack.set_top(tables - 1);
        self.seen.clear();
    }
}
