//! `rng` and `math.random`. Both draw from the stream of the call in progress, in ways that are fixed for good.

use std::ffi::{CStr, c_int};

use mlua::ffi::*;

use super::host::{Host, charge};
use super::library::share_all;

const METHODS: [(&CStr, lua_CFunction); 2] = [(c"int", int), (c"shuffle", shuffle)];
/// Whole numbers are exact up to here.
const EXACT: f64 = (1u64 << 53) as f64;

pub unsafe fn push_rng(lua: *mut lua_State) {
    lua_newtable(lua);
    for (name, method) in METHODS {
        lua_pushvalue(lua, -1);
        lua_pushcclosured(lua, method, name.as_ptr(), 1);
        lua_setfield(lua, -2, name.as_ptr());
    }
    lua_setreadonly(lua, -1, 1);
    share_all(lua, lua_gettop(lua));
}

unsafe fn fail(lua: *mut lua_State, message: &CStr) -> ! {
    lua_pushstring_(lua, message.as_ptr());
    lua_error(lua)
}

unsafe fn require_colon(lua: *mut lua_State) {
    if lua_rawequal(lua, 1, lua_upvalueindex(1)) == 0 {
        fail(lua, c"write a colon after `rng`, as in rng:int(1, 6) and rng:shuffle(list)");
    }
}

unsafe fn push_between(lua: *mut lua_State, low: f64, high: f64) -> c_int {
    let is_whole = |number: f64| number.abs() <= EXACT && number as i64 as f64 == number;
    if !is_whole(low) || !is_whole(high) {
        fail(lua, c"a random number's bounds must be whole numbers");
    }
    if low > high {
        fail(lua, c"no number lies between these bounds, as happens when drawing from an empty list");
    }
    let (low, high) = (low as i64, high as i64);
    let bits = Host::of(lua).context.borrow_mut().rng.bits();
    let offset = (u128::from(bits) * (high - low + 1) as u128) >> 64;
    lua_pushnumber(lua, (low + offset as i64) as f64);
    1
}

unsafe extern "C-unwind" fn int(lua: *mut lua_State) -> c_int {
    require_colon(lua);
    push_between(lua, luaL_checknumber(lua, 2), luaL_checknumber(lua, 3))
}

/// Shuffles in place as `Rng::shuffle` does, and returns the list.
unsafe extern "C-unwind" fn shuffle(lua: *mut lua_State) -> c_int {
    require_colon(lua);
    luaL_checktype(lua, 2, LUA_TTABLE);
    lua_settop(lua, 2);
    let (host, count) = (Host::of(lua), lua_objlen_(lua, 2));
    charge(lua, count as u64);
    for last in (2..=count).rev() {
        let other = host.context.borrow_mut().rng.below(last as usize) as c_int + 1;
        lua_rawgeti_(lua, 2, last);
        lua_rawgeti_(lua, 2, other);
        lua_rawseti_(lua, 2, last);
        lua_rawseti_(lua, 2, other);
    }
    1
}

pub unsafe extern "C-unwind" fn random(lua: *mut lua_State) -> c_int {
    let bound = |index| luaL_checknumber(lua, index).trunc();
    match lua_gettop(lua) {
        0 => {
            let bits = Host::of(lua).context.borrow_mut().rng.bits();
            lua_pushnumber(lua, (bits >> 11) as f64 / EXACT);
            1
        }
        1 => push_between(lua, 1.0, bound(1)),
        _ => push_between(lua, bound(1), bound(2)),
    }
}
