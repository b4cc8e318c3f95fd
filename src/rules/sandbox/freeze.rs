//! Makes a position read-only for a while, which costs less than a copy and lasts for many calls.

use super::copy::{needs_no_copy, uncopyable};
use super::marks::QuickMap;
use super::{Attempt, Index, Slot, Stack, Type, Value};

pub struct Freezer {
    /// A list of the tables that the position holds.
    tables: Slot,
    /// For each, whether the script had frozen it.
    were_frozen: Vec<bool>,
    seen: QuickMap<usize, ()>,
}

impl Freezer {
    pub fn new(stack: &mut Stack) -> Freezer {
        stack.push_table(0, 0);
        Freezer {
            tables: stack.keep(),
            were_frozen: Vec::new(),
            seen: QuickMap::default(),
        }
    }

    /// Freezes the globals and all that a root holds, the root included.
    pub fn freeze(&mut self, stack: &mut Stack, root: Slot) -> Attempt<()> {
        stack.push_slot(self.tables);
        let tables = stack.top();
        let globals = stack.push_globals();
        stack.set_frozen(globals, true);
        stack.push_slot(root);
        self.take(stack, tables)?;
        let mut done = 0;
        while done < self.were_frozen.len() {
            done += 1;
            stack.set_top(tables);
            stack.push_item(tables, done);
            stack.host().count(2 + stack.length(tables + 1) as u64 / 2);
            let mut cursor = 0;
            while let Some(next) = stack.push_entry_with_object(tables + 1, cursor) {
                self.take(stack, tables)?;
                self.take(stack, tables)?;
                cursor = next;
            }
            if stack.push_metatable(tables + 1) {
                self.take(stack, tables)?;
            }
        }
        // Only now, or a table that holds nothing else would pass for a constant.
        for place in 1..=done {
            stack.push_item(tables, place);
            stack.set_frozen(stack.top(), true);
            stack.pop(1);
        }
        stack.set_top(tables - 1);
        Ok(())
    }

    /// Pops a value, and lists it if it is a table that may change.
    fn take(&mut self, stack: &mut Stack, tables: Index) -> Attempt<()> {
        if let Value::Object(kind, address) = stack.last()
            && !stack.host().mark(address).is_shared()
            && !needs_no_copy(stack)
            && self.seen.insert(address, ()).is_none()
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
