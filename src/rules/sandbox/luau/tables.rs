//! Tables, read and written with no metamethods. The facts at the head of `stack` hold here too.

use std::ffi::c_int;

use mlua::ffi::*;

use super::{Index, Slot, Stack, Type, Value};

/// A count or a position as Luau takes it. One that is too large finds nothing.
#[inline]
fn whole(number: usize) -> c_int {
    c_int::try_from(number).unwrap_or(c_int::MAX)
}

impl Stack<'_> {
    #[inline]
    #[track_caller]
    fn table(&self, index: Index) -> Index {
        // SAFETY: the index is held.
        assert!(
            unsafe { lua_type(self.lua, self.held(index)) } == LUA_TTABLE,
            "not a table"
        );
        index
    }

    /// Pushes an empty table with room for this many items and named keys, and returns where it is.
    #[inline]
    pub fn push_table(&mut self, items: usize, named: usize) -> Index {
        // SAFETY: neither size is negative.
        unsafe { lua_createtable(self.lua, whole(items), whole(named)) };
        self.top += 1;
        self.top
    }

    /// Pushes a shallow copy that is not frozen, and returns where it is.
    #[inline]
    pub fn push_clone(&mut self, table: Index) -> Index {
        // SAFETY: it is a table.
        unsafe { lua_clonetable(self.lua, self.table(table)) };
        self.top += 1;
        self.top
    }

    pub fn push_globals(&mut self) -> Index {
        // SAFETY: every thread has globals.
        unsafe { lua_pushvalue(self.lua, LUA_GLOBALSINDEX) };
        self.top += 1;
        self.top
    }

    /// Freezes the libraries, and pops the table that is to hold the globals of all that is loaded from now on.
    pub fn set_globals(&mut self) {
        self.table(self.top);
        // SAFETY: a table is on top. A safe environment only lets Luau look the libraries' names up in advance.
        unsafe {
            luaL_sandbox_(self.lua);
            lua_replace(self.lua, LUA_GLOBALSINDEX);
            lua_setreadonly(self.lua, LUA_GLOBALSINDEX, 0);
            lua_setsafeenv(self.lua, LUA_GLOBALSINDEX, 1);
        }
        self.top -= 1;
    }

    pub fn clear(&mut self, table: Index) {
        // SAFETY: it is a table.
        unsafe { lua_cleartable(self.lua, self.table(table)) };
    }

    #[inline]
    pub fn length(&self, table: Index) -> usize {
        // SAFETY: the index is held, and any value has a length here.
        unsafe { lua_objlen(self.lua, self.held(table)) }
    }

    #[inline]
    pub fn is_frozen(&self, table: Index) -> bool {
        // SAFETY: it is a table.
        unsafe { lua_getreadonly(self.lua, self.table(table)) != 0 }
    }

    #[inline]
    pub fn set_frozen(&mut self, table: Index, is_frozen: bool) {
        // SAFETY: it is a table, and the registry is never on a stack.
        unsafe { lua_setreadonly(self.lua, self.table(table), is_frozen.into()) };
    }

    #[inline]
    pub fn push_metatable(&mut self, index: Index) -> bool {
        // SAFETY: the index is held.
        let has_one = unsafe { lua_getmetatable(self.lua, self.held(index)) } != 0;
        self.top += Index::from(has_one);
        has_one
    }

    /// Pops a table or nil.
    #[inline]
    pub fn set_metatable(&mut self, table: Index) {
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
    pub fn look_up(&mut self, table: Index) -> Type {
        // SAFETY: it is a table, so the stack is not empty.
        Type::of(unsafe { lua_rawget(self.lua, self.table(table)) })
    }

    /// Pops a value and the key below it.
    #[inline]
    pub fn set(&mut self, table: Index) {
        self.held(self.top - 1);
        // SAFETY: it is a table, and there are two values to pop.
        unsafe { lua_rawset(self.lua, self.table(table)) };
        self.top -= 2;
    }

    #[inline]
    pub fn push_item(&mut self, table: Index, place: usize) -> Type {
        // SAFETY: it is a table.
        let kind = unsafe { lua_rawgeti_(self.lua, self.table(table), whole(place)) };
        self.top += 1;
        Type::of(kind)
    }

    /// Pops the item.
    #[inline]
    pub fn set_item(&mut self, table: Index, place: usize) {
        // SAFETY: it is a table, so the stack is not empty.
        unsafe { lua_rawseti_(self.lua, self.table(table), whole(place)) };
        self.top -= 1;
    }

    /// Writes the values of slots into a frozen list after the first `kept` of its items, and then nils up to `end`.
    #[inline]
    pub fn rewrite(
        &mut self,
        list: Slot,
        kept: usize,
        items: impl Iterator<Item = Slot>,
        end: usize,
    ) {
        assert!(self.push_slot(list) == Type::Table, "not a table");
        let lua = self.lua;
        let top = self.top;
        let mut place = kept;
        // SAFETY: a table stays at `top`, since `items` cannot reach this stack, and each value pushed is popped.
        unsafe {
            lua_setreadonly(lua, top, 0);
            for item in items {
                place += 1;
                lua_rawgeti_(lua, LUA_REGISTRYINDEX, item.0);
                lua_rawseti_(lua, top, whole(place));
            }
            while place < end {
                place += 1;
                lua_pushnil(lua);
                lua_rawseti_(lua, top, whole(place));
            }
            lua_setreadonly(lua, top, 1);
        }
        self.pop(1);
    }

    /// The items from 1 to the table's length.
    #[inline]
    pub fn items(&self, table: Index) -> impl Iterator<Item = Value<'_>> {
        (1..whole(self.length(self.table(table)) + 1)).map(move |place| {
            // SAFETY: it is a table, and it keeps its strings alive, since nothing changes while `self` is borrowed.
            unsafe {
                let item = self.value(-1, Type::of(lua_rawgeti_(self.lua, table, place)));
                lua_settop(self.lua, self.top);
                item
            }
        })
    }

    /// The keys and values from a cursor on, in Luau's own order, each with the cursor that finds it again.
    /// A list's cursors count from 0.
    #[inline]
    pub fn entries(
        &self,
        table: Index,
        from: usize,
    ) -> impl Iterator<Item = (usize, Value<'_>, Value<'_>)> {
        let table = self.table(table);
        let mut cursor = whole(from);
        std::iter::from_fn(move || {
            // SAFETY: as in `items`. The cursor is never negative, and one that finds an entry pushes two values.
            unsafe {
                cursor = Some(lua_rawiter(self.lua, table, cursor)).filter(|next| *next > 0)?;
                let [key, value] =
                    [-2, -1].map(|index| self.value(index, Type::of(lua_type(self.lua, index))));
                lua_settop(self.lua, self.top);
                Some((cursor as usize - 1, key, value))
            }
        })
    }

    /// Pushes the first key and value from a cursor on, and returns the cursor after them.
    #[inline]
    pub fn push_entry(&mut self, table: Index, from: usize) -> Option<usize> {
        // SAFETY: it is a table, and the cursor is not negative.
        let next =
            usize::try_from(unsafe { lua_rawiter(self.lua, self.table(table), whole(from)) })
                .ok()?;
        self.top += 2;
        Some(next)
    }

    /// `push_entry`, passing over entries in which neither key nor value is an object.
    #[inline]
    pub fn push_entry_with_object(&mut self, table: Index, from: usize) -> Option<usize> {
        let lua = self.lua;
        let length = whole(self.length(self.table(table)));
        let mut cursor = whole(from);
        // SAFETY: it is a table, the cursor is never negative, and what is passed over is popped.
        unsafe {
            while cursor < length && lua_rawgeti_(lua, table, cursor + 1) < LUA_TTABLE {
                lua_settop(lua, self.top);
                cursor += 1;
            }
            loop {
                lua_settop(lua, self.top);
                cursor = Some(lua_rawiter(lua, table, cursor)).filter(|next| *next > 0)?;
                if lua_type(lua, -1) >= LUA_TTABLE || lua_type(lua, -2) >= LUA_TTABLE {
                    self.top += 2;
                    return Some(cursor as usize);
                }
            }
        }
    }
}
