//! Copies a table and all that it holds, keeping cycles and shared parts as they are.

use std::ffi::{c_int, c_void};

use mlua::ffi::*;

use super::host::Host;
use super::marks::{Mark, SHARED};
use super::values::entries;
use super::{Cause, Fault, Outcome, Vm};

/// How deep frozen tables may nest and still be found to need no copy.
const FROZEN_DEPTH: u32 = 16;

/// Replaces the table on top of the stack with a copy, or removes it on failure.
pub unsafe fn copy_top(vm: &Vm) -> Outcome<()> {
    let (lua, first) = (vm.lua, lua_gettop(vm.lua) + 1);
    let mut originals = vm.originals.borrow_mut();
    originals.clear();
    let mut copier = Copier { vm, first, originals: &mut originals };
    let copied = copier.copy_all();
    if copied.is_ok() {
        lua_settop(lua, first);
        lua_replace(lua, first - 1);
    } else {
        lua_settop(lua, first - 2);
    }
    copied
}

/// Each table is cloned onto the stack when first met, and the clones are then mended in turn to hold clones. So
/// there is no recursion, however deep the tables nest.
struct Copier<'a> {
    vm: &'a Vm,
    /// Where the clones start on the stack.
    first: c_int,
    /// For each clone, its original and whether that is frozen.
    originals: &'a mut Vec<(*const c_void, bool)>,
}

impl Copier<'_> {
    unsafe fn copy_all(&mut self) -> Outcome<()> {
        lua_rawcheckstack(self.vm.lua, 8);
        self.clone_of(self.first - 1)?;
        let mut done = 0;
        while let Some(&(_, is_frozen)) = self.originals.get(done) {
            let clone = self.first + done as c_int;
            self.mend(clone)?;
            if is_frozen {
                lua_setreadonly(self.vm.lua, clone, 1);
            }
            done += 1;
        }
        Ok(())
    }

    #[inline]
    unsafe fn mend(&mut self, table: c_int) -> Outcome<()> {
        let lua = self.vm.lua;
        let mut moved_keys = Vec::new();
        let (length, mut cursor) = (lua_objlen_(lua, table), 0);
        for index in 1..=length {
            let kind = lua_rawgeti_(lua, table, index);
            if let Some(clone) = self.take(kind)? {
                lua_pushvalue(lua, clone);
                lua_rawseti_(lua, table, index);
            }
            cursor = index;
        }
        loop {
            cursor = lua_rawiter(lua, table, cursor);
            if cursor < 0 {
                break;
            }
            if lua_type(lua, -2) < LUA_TTABLE && lua_type(lua, -1) < LUA_TTABLE {
                lua_pop(lua, 2);
                continue;
            }
            lua_remove(lua, -2);
            if let Some(clone) = self.take(lua_type(lua, -1))? {
                push_key(lua, table, cursor);
                lua_pushvalue(lua, clone);
                lua_rawset(lua, table);
            }
            push_key(lua, table, cursor);
            moved_keys.extend(self.take(lua_type(lua, -1))?.map(|clone| (cursor, clone)));
        }
        if !moved_keys.is_empty() {
            move_keys(lua, table, &moved_keys);
        }
        if lua_getmetatable(lua, table) != 0
            && let Some(clone) = self.take(LUA_TTABLE)?
        {
            lua_pushvalue(lua, clone);
            lua_setmetatable(lua, table);
        }
        Ok(())
    }

    /// Pops a value of this kind. Returns where its clone is, unless the value can serve as it is.
    #[inline]
    unsafe fn take(&mut self, kind: c_int) -> Outcome<Option<c_int>> {
        if kind < LUA_TTABLE {
            lua_pop(self.vm.lua, 1);
            return Ok(None);
        }
        self.take_object(kind)
    }

    unsafe fn take_object(&mut self, kind: c_int) -> Outcome<Option<c_int>> {
        let (lua, object) = (self.vm.lua, lua_topointer(self.vm.lua, -1));
        let note = self.vm.host.mark(object).note;
        let known = self.originals.get(note as usize).filter(|(original, _)| *original == object);
        if known.is_some()
            || note == SHARED
            || kind == LUA_TTABLE && lua_getreadonly(lua, -1) != 0 && needs_no_copy(lua)
        {
            lua_pop(lua, 1);
            return Ok(known.map(|_| self.first + note as c_int));
        }
        if kind != LUA_TTABLE {
            let what = if kind == LUA_TTHREAD { "a coroutine" } else { "a function made during the game" };
            return Err(Fault { cause: Cause::Uncopyable(what), line: super::first_line(lua, -1) }.into());
        }
        let clone = self.clone_of(-1)?;
        lua_replace(lua, -2);
        Ok(Some(clone))
    }

    /// Pushes a clone of a table, and returns the place on the stack that it is to have.
    #[inline]
    unsafe fn clone_of(&mut self, table: c_int) -> Outcome<c_int> {
        let (lua, original, note) = (self.vm.lua, lua_topointer(self.vm.lua, table), self.originals.len() as u32);
        if !self.vm.has_room() || note % 16 == 0 && lua_checkstack(lua, 32 + 3 * FROZEN_DEPTH as c_int) == 0 {
            return Err(Fault { cause: Cause::Size, line: None }.into());
        }
        self.originals.push((original, lua_getreadonly(lua, table) != 0));
        lua_clonetable(lua, table);
        let mut marks = self.vm.host.marks.borrow_mut();
        let mark = marks.of(original);
        mark.note = note;
        let serial = mark.serial;
        *marks.of(lua_topointer(lua, -1)) = Mark { serial, note: 0 };
        Ok(self.first + note as c_int)
    }
}

/// Pushes the key that `lua_rawiter` gave along with this cursor.
unsafe fn push_key(lua: *mut lua_State, table: c_int, cursor: c_int) {
    lua_rawiter(lua, table, cursor - 1);
    lua_pop(lua, 1);
}

/// Takes the old keys out before putting their clones in, since a new key may move every entry.
#[cold]
unsafe fn move_keys(lua: *mut lua_State, table: c_int, keys: &[(c_int, c_int)]) {
    lua_createtable(lua, keys.len() as c_int, 0);
    for (index, (cursor, _)) in (1..).zip(keys) {
        lua_rawiter(lua, table, cursor - 1);
        lua_rawseti_(lua, -3, index);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
    for (index, (_, clone)) in (1..).zip(keys) {
        lua_pushvalue(lua, *clone);
        lua_rawgeti_(lua, -2, index);
        lua_rawset(lua, table);
    }
    lua_pop(lua, 1);
}

/// Whether the value on top can never change, down to `depth` tables. If so, it is marked as shared.
unsafe fn is_constant(lua: *mut lua_State, depth: u32) -> bool {
    let kind = lua_type(lua, -1);
    if kind < LUA_TTABLE {
        return true;
    }
    let (host, object) = (Host::of(lua), lua_topointer(lua, -1));
    if kind != LUA_TTABLE || lua_getreadonly(lua, -1) == 0 || depth == 0 || host.mark(object).note == SHARED {
        return host.mark(object).note == SHARED;
    }
    let (table, mut is_fixed) = (lua_gettop(lua), true);
    let mut inspect = |index| {
        lua_pushvalue(lua, index);
        is_fixed = is_fixed && (lua_rawequal(lua, -1, table) != 0 || is_constant(lua, depth - 1));
        lua_pop(lua, 1);
    };
    lua_rawcheckstack(lua, 4);
    entries(lua, table, |_| [-2, -1].into_iter().for_each(&mut inspect));
    if lua_getmetatable(lua, table) != 0 {
        inspect(-1);
        lua_pop(lua, 1);
    }
    if is_fixed {
        host.share(object);
    }
    is_fixed
}

/// `is_constant` to the usual depth.
pub unsafe fn needs_no_copy(lua: *mut lua_State) -> bool {
    is_constant(lua, FROZEN_DEPTH)
}
