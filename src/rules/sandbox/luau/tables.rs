//! Tables, read and written with no metamethods. The facts at the head of `stack` hold here too.

use std::ffi::c_int;

use mlua_sys::*;

use super::layout::{Table, TaggedValue};
use super::{Slot, Stack, StackIndex, Type, Value};

/// A count or a position as Luau takes it. One that is too large finds nothing.
#[inline]
fn to_c_int(number: usize) -> c_int {
    c_int::try_from(number).unwrap_or(c_int::MAX)
}

impl Stack<'_> {
    /// Returns the index, and panics unless a table is there.
    #[inline]
    #[track_caller]
    fn table(&self, index: StackIndex) -> StackIndex {
        assert!(self.tagged(index).tag == LUA_TTABLE, "not a table");
        index
    }

    /// An item of the table at `index`, which is `table`. It is read in place if it can be.
    ///
    /// # Safety
    /// The table is alive, and `index` leads to it.
    #[inline]
    unsafe fn item(&self, table: *const Table, index: StackIndex, place: usize) -> TaggedValue {
        // SAFETY: the caller vouches for the table, and what is pushed is popped.
        unsafe {
            if let Some(item) = Table::item(table, place) {
                return *item;
            }
            lua_rawgeti_(self.lua, index, to_c_int(place));
            self.take_pushed()
        }
    }

    /// Pushes an empty table with room for this many items and named keys, and returns where it is.
    #[inline]
    pub fn push_table(&mut self, items: usize, named: usize) -> StackIndex {
        // SAFETY: neither size is negative.
        unsafe { lua_createtable(self.lua, to_c_int(items), to_c_int(named)) };
        self.top += 1;
        self.top
    }

    /// Pushes a shallow copy that is not frozen, and returns where it is.
    #[inline]
    pub fn push_clone(&mut self, table: StackIndex) -> StackIndex {
        // SAFETY: it is a table.
        unsafe { lua_clonetable(self.lua, self.table(table)) };
        self.top += 1;
        self.top
    }

    pub fn push_globals(&mut self) -> StackIndex {
        // SAFETY: every thread has globals.
        unsafe { lua_pushvalue(self.lua, LUA_GLOBALSINDEX) };
        self.top += 1;
        self.top
    }

    /// Freezes the libraries, and pops the table that is to hold the globals of all that is loaded
    /// from now on.
    pub fn set_globals(&mut self) {
        self.table(self.top);
        // SAFETY: a table is on top. A safe environment only lets Luau look the libraries' names up
        // in advance.
        unsafe {
            luaL_sandbox_(self.lua);
            lua_replace(self.lua, LUA_GLOBALSINDEX);
            lua_setreadonly(self.lua, LUA_GLOBALSINDEX, 0);
            lua_setsafeenv(self.lua, LUA_GLOBALSINDEX, 1);
        }
        self.top -= 1;
    }

    pub fn clear(&mut self, table: StackIndex) {
        // SAFETY: it is a table.
        unsafe { lua_cleartable(self.lua, self.table(table)) };
    }

    #[inline]
    pub fn length(&self, table: StackIndex) -> usize {
        // SAFETY: the index is held, and any value has a length here.
        unsafe { lua_objlen(self.lua, self.checked(table)) }
    }

    #[inline]
    pub fn is_frozen(&self, table: StackIndex) -> bool {
        // SAFETY: it is a table.
        unsafe { lua_getreadonly(self.lua, self.table(table)) != 0 }
    }

    #[inline]
    pub fn set_frozen(&mut self, table: StackIndex, is_frozen: bool) {
        // SAFETY: it is a table, and the registry is never on a stack.
        unsafe { lua_setreadonly(self.lua, self.table(table), is_frozen.into()) };
    }

    #[inline]
    pub fn push_metatable(&mut self, index: StackIndex) -> bool {
        // SAFETY: the index is held.
        let has_one = unsafe { lua_getmetatable(self.lua, self.checked(index)) } != 0;
        self.top += StackIndex::from(has_one);
        has_one
    }

    /// Pops a table or nil.
    #[inline]
    pub fn set_metatable(&mut self, table: StackIndex) {
        assert!(
            matches!(self.type_of(self.top), Type::Nil | Type::Table),
            "not a table"
        );
        // SAFETY: both have the types that it needs.
        unsafe { lua_setmetatable(self.lua, self.table(table)) };
        self.top -= 1;
    }

    /// Replaces the key on top with its value.
    #[inline]
    pub fn raw_get(&mut self, table: StackIndex) -> Type {
        // SAFETY: it is a table, so the stack is not empty.
        Type::of(unsafe { lua_rawget(self.lua, self.table(table)) })
    }

    /// Pops a value and the key below it.
    #[inline]
    pub fn raw_set(&mut self, table: StackIndex) {
        self.checked(self.top - 1);
        // SAFETY: it is a table, and there are two values to pop.
        unsafe { lua_rawset(self.lua, self.table(table)) };
        self.top -= 2;
    }

    #[inline]
    pub fn push_item(&mut self, table: StackIndex, place: usize) -> Type {
        // SAFETY: it is a table.
        let kind = unsafe { lua_rawgeti_(self.lua, self.table(table), to_c_int(place)) };
        self.top += 1;
        Type::of(kind)
    }

    /// Pops the item.
    #[inline]
    pub fn set_item(&mut self, table: StackIndex, place: usize) {
        // SAFETY: it is a table, so the stack is not empty.
        unsafe { lua_rawseti_(self.lua, self.table(table), to_c_int(place)) };
        self.top -= 1;
    }

    /// Writes the values of slots into a frozen list after the first `kept` of its items, and then
    /// nils up to `end`.
    #[inline]
    pub fn rewrite_list(
        &mut self,
        list: Slot,
        kept: usize,
        items: impl Iterator<Item = Slot>,
        end: usize,
    ) {
        let table = self.slot_value(list).table().expect("not a table");
        let mut place = kept;
        for item in items {
            place += 1;
            // SAFETY: their slots keep both alive, and nothing borrows this stack.
            if !unsafe { Table::overwrite(table, place, self.slot_value(item)) } {
                self.set_item_of_frozen(list, place, item);
            }
        }
        for place in place + 1..=end {
            // SAFETY: as above.
            if !unsafe { Table::overwrite(table, place, TaggedValue::NIL) } {
                self.set_item_of_frozen(list, place, Slot::EMPTY);
            }
        }
    }

    #[cold]
    fn set_item_of_frozen(&mut self, list: Slot, place: usize, item: Slot) {
        self.push_slot(list);
        let table = self.top;
        self.set_frozen(table, false);
        self.push_slot(item);
        self.set_item(table, place);
        self.set_frozen(table, true);
        self.pop(1);
    }

    /// Pushes a new list of the values of slots.
    #[inline]
    pub fn push_list(&mut self, items: impl ExactSizeIterator<Item = Slot>) {
        let list = self.push_table(items.len(), 0);
        let table = self.tagged(list).table().expect("it was just pushed");
        for (place, item) in (1..).zip(items) {
            // SAFETY: the stack and the slot keep both alive, and the list is new.
            if !unsafe { Table::overwrite(table, place, self.slot_value(item)) } {
                self.push_slot(item);
                self.set_item(list, place);
            }
        }
    }

    #[inline]
    fn slot_value(&self, slot: Slot) -> TaggedValue {
        let registry = self.host().registry.get().cast();
        // SAFETY: the registry is a table, which lives as long as the machine.
        unsafe { self.item(registry, LUA_REGISTRYINDEX, slot.0 as usize) }
    }

    /// The items from 1 to the table's length.
    #[inline]
    pub fn items(&self, index: StackIndex) -> impl Iterator<Item = Value<'_>> {
        let table = self.tagged(index).table().expect("not a table");
        // SAFETY: the stack keeps the table alive, and that its strings, since nothing changes
        // while `self` is borrowed.
        (1..self.length(index) + 1)
            .map(move |place| unsafe { self.item(table, index, place).read() })
    }

    /// The keys and values from a cursor on, in Luau's own order, each with the cursor that finds
    /// it again. A list's cursors count from 0.
    #[inline]
    pub fn entries(
        &self,
        table: StackIndex,
        from: usize,
    ) -> impl Iterator<Item = (usize, Value<'_>, Value<'_>)> {
        let table = self.table(table);
        let mut cursor = to_c_int(from);
        std::iter::from_fn(move || {
            // SAFETY: as in `items`. The cursor is never negative, and one that finds an entry
            // pushes two values.
            unsafe {
                let next = lua_rawiter(self.lua, table, cursor);
                if next <= 0 {
                    return None;
                }
                cursor = next;
                let value = self.take_pushed().read();
                let key = self.take_pushed().read();
                Some((cursor as usize - 1, key, value))
            }
        })
    }

    /// Pushes the first key and value from a cursor on, and returns the cursor after them.
    #[inline]
    pub fn push_entry(&mut self, table: StackIndex, from: usize) -> Option<usize> {
        // SAFETY: it is a table, and the cursor is not negative.
        let next =
            usize::try_from(unsafe { lua_rawiter(self.lua, self.table(table), to_c_int(from)) })
                .ok()?;
        self.top += 2;
        Some(next)
    }

    /// `push_entry`, passing over entries in which neither key nor value is an object.
    #[inline]
    pub fn push_entry_with_object(&mut self, table: StackIndex, from: usize) -> Option<usize> {
        let lua = self.lua;
        let length = to_c_int(self.length(self.table(table)));
        let mut cursor = to_c_int(from);
        // SAFETY: it is a table, the cursor is never negative, and what is passed over is popped.
        unsafe {
            // In the array part keys are numbers, and reading only values is faster.
            while cursor < length && lua_rawgeti_(lua, table, cursor + 1) < LUA_TTABLE {
                lua_settop(lua, self.top);
                cursor += 1;
            }
            loop {
                lua_settop(lua, self.top);
                cursor = lua_rawiter(lua, table, cursor);
                if cursor <= 0 {
                    return None;
                }
                if lua_type(lua, -1) >= LUA_TTABLE || lua_type(lua, -2) >= LUA_TTABLE {
                    self.top += 2;
                    return Some(cursor as usize);
                }
            }
        }
    }
}
