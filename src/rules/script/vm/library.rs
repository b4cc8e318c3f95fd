//! All that a script can reach. Nothing here touches a file, a clock or an address.

use std::ffi::{CStr, c_int};
use std::ptr::null_mut;

use mlua::ffi::*;

use super::host::{BYTES_PER_STEP, Host, charge};
use super::values::{bytes_at, entries, push_text, type_name};
use super::{IN_ORDER, chance, order};

const OPENED: [lua_CFunction; 7] =
    [luaopen_base, luaopen_coroutine, luaopen_table, luaopen_string, luaopen_math, luaopen_utf8, luaopen_bit32];

const REMOVED: [(&CStr, &CStr); 5] =
    [(c"_G", c"gcinfo"), (c"_G", c"getfenv"), (c"_G", c"setfenv"), (c"_G", c"newproxy"), (c"table", c"foreach")];

/// Each holds the function that it replaces.
const REPLACED: [(&CStr, &CStr, lua_CFunction); 14] = [
    (c"_G", IN_ORDER, order::in_order),
    (c"_G", c"next", order::next),
    (c"_G", c"print", print),
    (c"_G", c"tostring", without_addresses),
    (c"math", c"random", chance::random),
    (c"math", c"randomseed", ignore),
    (c"string", c"format", without_addresses),
    (c"string", c"find", search),
    (c"string", c"gmatch", search),
    (c"string", c"gsub", search),
    (c"string", c"match", search),
    (c"string", c"split", search),
    (c"table", c"move", move_items),
    (c"table", c"sort", sort),
];

const PRINTED_LINES: usize = 20;
const PRINTED_BYTES: usize = 200;

/// Freezes the libraries, and gives the script an empty table of globals in front of them. Leaves the stack as it is.
pub unsafe fn install(lua: *mut lua_State) {
    let top = lua_gettop(lua);
    for open in OPENED {
        lua_pushcfunction(lua, open);
        lua_call(lua, 0, 0);
    }
    for (library, name) in REMOVED {
        lua_getglobal(lua, library.as_ptr());
        lua_pushnil(lua);
        lua_setfield(lua, -2, name.as_ptr());
        lua_pop(lua, 1);
    }
    for (library, name, function) in REPLACED {
        lua_getglobal(lua, library.as_ptr());
        lua_getfield(lua, -1, name.as_ptr());
        lua_pushcclosured(lua, function, name.as_ptr(), 1);
        lua_setfield(lua, -2, name.as_ptr());
        lua_pop(lua, 1);
    }
    lua_getglobal(lua, c"next".as_ptr());
    lua_pushcclosured(lua, order::pairs, c"pairs".as_ptr(), 1);
    lua_setglobal(lua, c"pairs".as_ptr());

    lua_newtable(lua);
    let own_globals = lua_gettop(lua);
    lua_pushvalue(lua, own_globals);
    lua_setglobal(lua, c"_G".as_ptr());
    luaL_sandbox_(lua);
    share_all(lua, LUA_GLOBALSINDEX);
    lua_setreadonly(lua, own_globals, 0);
    lua_newtable(lua);
    lua_pushvalue(lua, LUA_GLOBALSINDEX);
    lua_setfield(lua, -2, c"__index".as_ptr());
    lua_pushboolean(lua, 0);
    lua_setfield(lua, -2, c"__metatable".as_ptr());
    lua_setmetatable(lua, own_globals);
    lua_replace(lua, LUA_GLOBALSINDEX);
    lua_setsafeenv(lua, LUA_GLOBALSINDEX, 1);
    lua_settop(lua, top);
}

/// Marks a table without cycles, and all in it, as the same for every position.
pub unsafe fn share_all(lua: *mut lua_State, table: c_int) {
    Host::of(lua).share(lua_topointer(lua, table));
    entries(lua, table, |_| match lua_type(lua, -1) {
        LUA_TTABLE => share_all(lua, lua_gettop(lua)),
        LUA_TFUNCTION => Host::of(lua).share(lua_topointer(lua, -1)),
        _ => {}
    });
}

/// Goes on as the replaced function, with the arguments as they now are.
unsafe fn carry_on(lua: *mut lua_State) -> c_int {
    lua_tocfunction(lua, lua_upvalueindex(1)).map_or(0, |replaced| replaced(lua))
}

unsafe extern "C-unwind" fn ignore(_: *mut lua_State) -> c_int {
    0
}

/// Replaces each argument that would print as an address with a name that its game fixes.
unsafe fn name_objects(lua: *mut lua_State) {
    for index in 1..=lua_gettop(lua) {
        let name = match lua_type(lua, index) {
            LUA_TTABLE if luaL_getmetafield_(lua, index, c"__tostring".as_ptr()) != 0 => {
                lua_pop(lua, 1);
                continue;
            }
            LUA_TTABLE => format!("table: {}", Host::of(lua).mark(lua_topointer(lua, index)).serial),
            LUA_TFUNCTION | LUA_TTHREAD => type_name(lua, index).into(),
            _ => continue,
        };
        push_text(lua, &name);
        lua_replace(lua, index);
    }
}

unsafe extern "C-unwind" fn without_addresses(lua: *mut lua_State) -> c_int {
    name_objects(lua);
    carry_on(lua)
}

/// Keeps the latest lines for findings and views. A script never writes to the terminal itself.
unsafe extern "C-unwind" fn print(lua: *mut lua_State) -> c_int {
    charge(lua, 20);
    name_objects(lua);
    let mut line = Vec::new();
    for index in 1..=lua_gettop(lua) {
        luaL_tolstring_(lua, index, null_mut());
        let word = (index > 1).then_some(&b' ').into_iter().chain(bytes_at(lua, -1));
        line.extend(word.take(PRINTED_BYTES - line.len()));
        lua_pop(lua, 1);
    }
    let mut printed = Host::of(lua).printed.borrow_mut();
    printed.push_back(String::from_utf8_lossy(&line).into());
    keep_latest(&mut printed);
    0
}

pub fn keep_latest(printed: &mut std::collections::VecDeque<String>) {
    printed.drain(..printed.len().saturating_sub(PRINTED_LINES));
}

// Nothing can stop the next three once they start, so they pay in advance for the most that they may do.

unsafe extern "C-unwind" fn search(lua: *mut lua_State) -> c_int {
    let length = |index| if lua_type(lua, index) == LUA_TSTRING { lua_objlen(lua, index) as u64 } else { 1 };
    charge(lua, length(1) * length(2) / BYTES_PER_STEP);
    carry_on(lua)
}

unsafe extern "C-unwind" fn move_items(lua: *mut lua_State) -> c_int {
    let (first, last) = (luaL_checkinteger_(lua, 2), luaL_checkinteger_(lua, 3));
    charge(lua, u64::try_from(i64::from(last) - i64::from(first)).unwrap_or(0));
    carry_on(lua)
}

unsafe extern "C-unwind" fn sort(lua: *mut lua_State) -> c_int {
    luaL_checktype(lua, 1, LUA_TTABLE);
    let count = lua_objlen_(lua, 1);
    let mut bytes = 0;
    for index in 1..=count {
        if lua_rawgeti_(lua, 1, index) == LUA_TSTRING {
            bytes += lua_objlen(lua, -1) as u64;
        }
        lua_pop(lua, 1);
    }
    charge(lua, (count as u64 + bytes / BYTES_PER_STEP) * u64::from(count.max(1).ilog2()));
    carry_on(lua)
}
