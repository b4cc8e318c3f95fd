//! A script's globals and top-level locals belong to the position, like its state. So no game leaves a trace in
//! the next, and a bot's look-ahead leaves none in the game.

use std::collections::HashSet;
use std::ffi::{CStr, c_int};

use mlua::ffi::*;

use super::copy::needs_no_copy;
use super::host::Host;
use super::marks::SHARED;
use super::values::entries;
use super::{HOLDERS, STATE};

// The items of a position's root table.
pub const ROOT_STATE: c_int = 1;
const ROOT_GLOBALS: c_int = 2;
const ROOT_LOCALS: c_int = 3;

/// The top-level locals whose values may differ between positions. Each is an upvalue of a function in `HOLDERS`.
#[derive(Default)]
pub struct Variables(Vec<c_int>);

impl Variables {
    /// Looks through the globals and the value on top of the stack, just after the script's top level has run.
    pub unsafe fn find(lua: *mut lua_State, assigned: &HashSet<String>) -> Variables {
        let mut search = Search::new(lua);
        search.add(-2);
        entries(lua, LUA_GLOBALSINDEX, |_| [-2, -1].into_iter().for_each(|index| search.add(index)));
        let (mut done, mut functions) = (0, Vec::new());
        while done < search.seen.len() as c_int {
            done += 1;
            match lua_rawgeti_(lua, search.found, done) {
                LUA_TTABLE => {
                    entries(lua, search.found + 1, |_| [-2, -1].into_iter().for_each(|index| search.add(index)));
                    if lua_getmetatable(lua, -1) != 0 {
                        search.add(-1);
                    }
                }
                LUA_TFUNCTION => {
                    functions.push(done);
                    Host::of(lua).share(lua_topointer(lua, -1));
                    upvalues(lua, |_, _| search.add(-1));
                }
                _ => {}
            }
            lua_settop(lua, search.found);
        }
        let mut variables = Vec::new();
        for function in functions {
            lua_rawgeti_(lua, search.found, function);
            upvalues(lua, |number, name| {
                // A built-in function's upvalues have no names.
                if name.is_empty() || assigned.contains(name) || !needs_no_copy(lua) {
                    variables.push(number);
                    lua_pushvalue(lua, -2);
                    lua_rawseti_(lua, HOLDERS, variables.len() as c_int);
                }
            });
            lua_pop(lua, 1);
        }
        lua_pop(lua, 1);
        Variables(variables)
    }

    pub unsafe fn push_root(&self, lua: *mut lua_State) {
        lua_createtable(lua, ROOT_LOCALS - 1 + self.0.len() as c_int, 0);
    }

    /// Writes the values that the script sees into the root on top of the stack.
    pub unsafe fn save(&self, lua: *mut lua_State) {
        if has_globals(lua) {
            lua_clonetable(lua, LUA_GLOBALSINDEX);
            lua_pushnil(lua);
            lua_setmetatable(lua, -2);
        } else {
            lua_pushnil(lua);
        }
        lua_rawseti_(lua, -2, ROOT_GLOBALS);
        for (index, upvalue) in (0..).zip(&self.0) {
            lua_rawgeti_(lua, HOLDERS, index + 1);
            lua_getupvalue(lua, -1, *upvalue);
            lua_rawseti_(lua, -3, ROOT_LOCALS + index);
            lua_pop(lua, 1);
        }
    }

    /// Makes the script see the values of the root on top of the stack.
    pub unsafe fn restore(&self, lua: *mut lua_State) {
        lua_rawgeti_(lua, -1, ROOT_STATE);
        lua_replace(lua, STATE);
        if has_globals(lua) {
            lua_cleartable(lua, LUA_GLOBALSINDEX);
        }
        if lua_rawgeti_(lua, -1, ROOT_GLOBALS) == LUA_TTABLE {
            entries(lua, lua_gettop(lua), |_| {
                lua_pushvalue(lua, -2);
                lua_pushvalue(lua, -2);
                lua_rawset(lua, LUA_GLOBALSINDEX);
            });
        }
        lua_pop(lua, 1);
        for (index, upvalue) in (0..).zip(&self.0) {
            lua_rawgeti_(lua, HOLDERS, index + 1);
            lua_rawgeti_(lua, -2, ROOT_LOCALS + index);
            lua_setupvalue(lua, -2, *upvalue);
            lua_pop(lua, 1);
        }
    }
}

unsafe fn has_globals(lua: *mut lua_State) -> bool {
    let has_any = lua_rawiter(lua, LUA_GLOBALSINDEX, 0) >= 0;
    if has_any {
        lua_pop(lua, 2);
    }
    has_any
}

/// Visits the upvalues of the function on top of the stack, with each pushed in turn.
unsafe fn upvalues(lua: *mut lua_State, mut visit: impl FnMut(c_int, &str)) {
    for number in 1.. {
        let name = lua_getupvalue(lua, -1, number);
        if name.is_null() {
            break;
        }
        visit(number, &CStr::from_ptr(name).to_string_lossy());
        lua_pop(lua, 1);
    }
}

struct Search {
    lua: *mut lua_State,
    /// Where on the stack the list of objects is.
    found: c_int,
    seen: HashSet<usize>,
}

impl Search {
    unsafe fn new(lua: *mut lua_State) -> Search {
        lua_newtable(lua);
        Search { lua, found: lua_gettop(lua), seen: HashSet::new() }
    }

    unsafe fn add(&mut self, index: c_int) {
        let (lua, object) = (self.lua, lua_topointer(self.lua, index));
        if lua_type(lua, index) >= LUA_TTABLE
            && Host::of(lua).mark(object).note != SHARED
            && self.seen.insert(object.addr())
        {
            lua_pushvalue(lua, index);
            lua_rawseti_(lua, self.found, self.seen.len() as c_int);
        }
    }
}
