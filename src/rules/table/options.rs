//! `game.rules`, which notes each option that a script reads, for the finding `unread-option`.
//!
//! The script gets a table that starts nearly empty. Its `__index` copies an option in on the first
//! read, so every later read is a plain one. A loop over it reads them all.

use std::sync::Arc;

use super::spelling::require_no_typo;
use super::world::World;
use crate::game::{Field, OptionReads};
use crate::rules::sandbox::{NativeReturn, Slot, Stack, StackIndex, Type, native};

pub struct Options {
    pub reads: Arc<OptionReads>,
    /// The table with all the options.
    pub all: Slot,
    /// The address of the table that the script has.
    pub address: usize,
}

impl Options {
    /// Pushes the script's table.
    pub fn push(stack: &mut Stack, values: &Field, reads: &Arc<OptionReads>) -> Options {
        stack.push_field(values);
        let all = stack.top();
        stack.share(all);
        let table = stack.push_table(0, 8);
        // With no key at all, `next` would take it for an empty list.
        stack.push_named(all, "turn_limit");
        stack.set_named(table, "turn_limit");
        let metatable = stack.push_table(0, 1);
        stack.push_native(native!(read), c"__index", 0);
        stack.set_named(metatable, "__index");
        stack.share(metatable);
        stack.set_metatable(table);
        stack.share(table);
        let address = stack.address(table);
        stack.insert(all);
        Options {
            reads: reads.clone(),
            all: stack.pop_to_slot(),
            address,
        }
    }

    /// Replaces the script's table, if it is at this index, with the one that has all options.
    pub fn unwrap(&self, stack: &mut Stack, index: StackIndex) {
        if stack.type_of(index) == Type::Table && stack.address(index) == self.address {
            self.reads.mark_all();
            stack.push_slot(self.all);
            stack.replace(index);
        }
    }
}

/// `__index`, with the script's table at 1 and the key at 2.
fn read(stack: &mut Stack) -> NativeReturn {
    let options = &World::current(stack).options;
    let is_own = stack.type_of(1) == Type::Table && stack.address(1) == options.address;
    stack.set_top(2);
    stack.push_slot(options.all);
    stack.push_copy(2);
    if stack.raw_get(3) == Type::Nil {
        stack.pop(1);
        stack.replace(1);
        if !World::current(stack)
            .name(stack.get(2))
            .is_some_and(|name| name.is_column)
        {
            require_no_typo(stack);
        }
        return NativeReturn::Values(0);
    }
    options.reads.mark(&stack.get(2).text().unwrap_or_default());
    if is_own {
        stack.push_copy(2);
        stack.push_copy(4);
        stack.set_frozen(1, false);
        stack.raw_set(1);
        stack.set_frozen(1, true);
    }
    NativeReturn::Values(1)
}
