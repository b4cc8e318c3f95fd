//! A fixed order for a table's keys: numbers rising, strings by their bytes, booleans, then objects as they were made.

use std::cmp::Ordering;
use std::ffi::c_int;

use mlua::ffi::*;

use super::host::{Host, charge};
use super::values::{bytes_at, entries};

#[derive(PartialEq, PartialOrd)]
enum Key<'a> {
    Nil,
    Number(f64),
    Text(&'a [u8]),
    Flag(bool),
    Object(c_int, u32),
}

/// The key must stay alive for as long as the result.
unsafe fn key_at<'a>(lua: *mut lua_State, index: c_int) -> Key<'a> {
    match lua_type(lua, index) {
        LUA_TNIL | LUA_TNONE => Key::Nil,
        LUA_TNUMBER => Key::Number(lua_tonumber(lua, index)),
        LUA_TSTRING => Key::Text(bytes_at(lua, index)),
        LUA_TBOOLEAN => Key::Flag(lua_toboolean(lua, index) != 0),
        kind => Key::Object(kind, Host::of(lua).mark(lua_topointer(lua, index)).serial),
    }
}

/// Whether a table has no keys past its length. Luau's own order is then the fixed one.
#[inline]
pub unsafe fn is_list(lua: *mut lua_State, table: c_int) -> bool {
    let has_more = lua_rawiter(lua, table, lua_objlen_(lua, table)) >= 0;
    if has_more {
        lua_pop(lua, 2);
    }
    !has_more
}

/// Takes what stands between `in` and `do`, and returns what to loop over.
pub unsafe extern "C-unwind" fn in_order(lua: *mut lua_State) -> c_int {
    let mut is_raw = false;
    match lua_type(lua, 1) {
        LUA_TTABLE => {}
        LUA_TFUNCTION if is_next(lua) && lua_istable(lua, 2) != 0 && lua_isnoneornil(lua, 3) != 0 => {
            lua_remove(lua, 1);
            is_raw = true;
        }
        _ => return lua_gettop(lua),
    }
    let has_metatable = !lua_getmetatablepointer(lua, 1).is_null();
    let has = |method: &std::ffi::CStr| luaL_getmetafield_(lua, 1, method.as_ptr()) != 0;
    if has_metatable && !is_raw && (has(c"__iter") || has(c"__call")) {
        lua_pop(lua, 1);
        return lua_gettop(lua);
    }
    lua_settop(lua, 1);
    if has_metatable || !is_list(lua, 1) {
        push_sorted_keys(lua);
        lua_pushinteger_(lua, 0);
        lua_pushcclosure(lua, next_sorted, 3);
    }
    1
}

unsafe fn is_next(lua: *mut lua_State) -> bool {
    lua_tocfunction(lua, 1).is_some_and(|function| std::ptr::fn_addr_eq(function, next as lua_CFunction))
}

unsafe fn push_sorted_keys(lua: *mut lua_State) {
    let mut keys = Vec::new();
    entries(lua, 1, |cursor| keys.push((key_at(lua, -2), cursor)));
    charge(lua, keys.len() as u64 * u64::from(keys.len().max(2).ilog2()));
    keys.sort_unstable_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal));
    lua_createtable(lua, keys.len() as c_int, 0);
    for (place, (_, cursor)) in (1..).zip(keys) {
        lua_rawiter(lua, 1, cursor);
        lua_pop(lua, 1);
        lua_rawseti_(lua, -2, place);
    }
}

/// Holds a table, its sorted keys and how many of them are done. Skips what the loop has removed.
unsafe extern "C-unwind" fn next_sorted(lua: *mut lua_State) -> c_int {
    let [table, keys, done] = [1, 2, 3].map(lua_upvalueindex);
    let mut place = lua_tointeger_(lua, done) + 1;
    while lua_rawgeti_(lua, keys, place) != LUA_TNIL {
        lua_pushvalue(lua, -1);
        if lua_rawget(lua, table) != LUA_TNIL {
            lua_pushinteger_(lua, place);
            lua_replace(lua, done);
            return 2;
        }
        lua_pop(lua, 2);
        place += 1;
    }
    1
}

pub unsafe extern "C-unwind" fn next(lua: *mut lua_State) -> c_int {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    let previous = key_at(lua, 2);
    let cursor = match previous {
        Key::Nil if is_list(lua, 1) => Some(0),
        Key::Number(index) if index >= 0.0 && is_list(lua, 1) => Some(index.min(lua_objlen(lua, 1) as f64) as c_int),
        _ => {
            let (mut least, mut count) = (None::<(Key, c_int)>, 0);
            entries(lua, 1, |cursor| {
                let key = key_at(lua, -2);
                count += 1;
                if key > previous && least.as_ref().is_none_or(|(least, _)| key < *least) {
                    least = Some((key, cursor));
                }
            });
            charge(lua, count);
            least.map(|(_, cursor)| cursor)
        }
    };
    if cursor.is_some_and(|cursor| lua_rawiter(lua, 1, cursor) >= 0) {
        return 2;
    }
    lua_pushnil(lua);
    1
}

/// Holds `next`.
pub unsafe extern "C-unwind" fn pairs(lua: *mut lua_State) -> c_int {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    3
}
