//! Values on their way into and out of a script.

use std::borrow::Cow;
use std::ffi::{CStr, c_int};
use std::rc::Rc;

use mlua::ffi::*;

use super::{PINNED, Vm, order};
use crate::game::Field;

/// How many action names are kept ready. Luau keeps each string once, so its address finds the name.
pub const KEPT_NAMES: usize = 2048;

pub type KeptName = Option<(*const u8, Rc<str>)>;

/// The bytes of a string, which must stay alive for as long as the result. A number becomes a string in place.
#[inline]
pub unsafe fn bytes_at<'a>(lua: *mut lua_State, index: c_int) -> &'a [u8] {
    let mut length = 0;
    let start = lua_tolstring(lua, index, &mut length);
    if start.is_null() { &[] } else { std::slice::from_raw_parts(start.cast(), length) }
}

pub unsafe fn type_name(lua: *mut lua_State, index: c_int) -> &'static str {
    CStr::from_ptr(lua_typename(lua, lua_type(lua, index))).to_str().unwrap_or_default()
}

#[inline]
pub unsafe fn push_text(lua: *mut lua_State, text: &str) {
    lua_pushlstring_(lua, text.as_ptr().cast(), text.len());
}

/// Visits a table with each key and value on top of the stack. `lua_rawiter` finds them again from the cursor.
#[inline]
pub unsafe fn entries(lua: *mut lua_State, table: c_int, mut visit: impl FnMut(c_int)) {
    let mut cursor = lua_rawiter(lua, table, 0);
    while cursor >= 0 {
        visit(cursor - 1);
        lua_pop(lua, 2);
        cursor = lua_rawiter(lua, table, cursor);
    }
}

/// Pushes a field, but leaves tables unfinished once memory has run out.
pub unsafe fn push_field(vm: &Vm, field: &Field) {
    let lua = vm.lua;
    lua_rawcheckstack(lua, 4);
    match field {
        Field::Bool(flag) => lua_pushboolean(lua, (*flag).into()),
        Field::Cell(_) if field.is_blank() => lua_pushnil(lua),
        Field::Cell(_) if field.matches("true") || field.matches("false") => {
            lua_pushboolean(lua, field.matches("true").into())
        }
        Field::List(items) => {
            lua_createtable(lua, items.len() as c_int, 0);
            for (index, item) in (1..).zip(items).take_while(|_| vm.has_room()) {
                push_field(vm, item);
                lua_rawseti_(lua, -2, index);
            }
        }
        Field::Table(fields) => {
            lua_createtable(lua, 0, fields.iter().count() as c_int);
            for (name, field) in fields.iter().take_while(|_| vm.has_room()) {
                push_text(lua, name);
                push_field(vm, field);
                lua_rawset(lua, -3);
            }
        }
        _ => match field.number() {
            Some(number) => lua_pushnumber(lua, number),
            None => push_text(lua, &field.to_string()),
        },
    }
}

/// A value that a function returned, or a part of one. Reading it runs none of the script.
pub struct Answer<'a> {
    vm: &'a Vm,
    index: c_int,
    kind: c_int,
}

impl<'a> Answer<'a> {
    /// Takes over the top of the stack, which is of this kind. Answers must be dropped newest first.
    #[inline]
    pub(super) unsafe fn new(vm: &'a Vm, kind: c_int) -> Answer<'a> {
        Answer { vm, index: lua_gettop(vm.lua), kind }
    }

    pub fn type_name(&self) -> &'static str {
        unsafe { type_name(self.vm.lua, self.index) }
    }

    #[inline]
    pub fn is_true(&self) -> bool {
        self.kind != LUA_TNIL && unsafe { lua_toboolean(self.vm.lua, self.index) != 0 }
    }

    #[inline]
    pub fn number(&self) -> Option<f64> {
        (self.kind == LUA_TNUMBER).then(|| unsafe { lua_tonumber(self.vm.lua, self.index) })
    }

    #[inline]
    fn bytes(&self) -> Option<&[u8]> {
        (self.kind == LUA_TSTRING).then(|| unsafe { bytes_at(self.vm.lua, self.index) })
    }

    pub fn text(&self) -> Option<Cow<'_, str>> {
        self.bytes().map(|bytes| String::from_utf8_lossy(&bytes[..bytes.len().min(crate::files::MEGABYTE)]))
    }

    /// A string of valid UTF-8 that is neither empty nor over `longest` bytes.
    #[inline]
    pub fn name(&self, longest: usize) -> Option<Rc<str>> {
        let bytes = self.bytes().filter(|bytes| (1..=longest).contains(&bytes.len()))?;
        let place = bytes.as_ptr().addr() / 8 % KEPT_NAMES;
        match &mut self.vm.names.borrow_mut()[place] {
            Some((address, name)) if *address == bytes.as_ptr() => Some(name.clone()),
            kept => {
                let name: Rc<str> = str::from_utf8(bytes).ok()?.into();
                unsafe {
                    lua_pushvalue(self.vm.lua, self.index);
                    lua_rawseti_(self.vm.lua, PINNED, place as c_int + 1);
                }
                *kept = Some((bytes.as_ptr(), name.clone()));
                Some(name)
            }
        }
    }

    /// `None` for anything but a table.
    #[inline]
    pub fn length(&self) -> Option<usize> {
        (self.kind == LUA_TTABLE).then(|| unsafe { lua_objlen(self.vm.lua, self.index) })
    }

    #[inline]
    pub fn is_list(&self) -> bool {
        self.kind == LUA_TTABLE && unsafe { order::is_list(self.vm.lua, self.index) }
    }

    #[inline]
    pub fn item(&self, index: usize) -> Answer<'_> {
        assert!(self.kind == LUA_TTABLE);
        unsafe { Answer::new(self.vm, lua_rawgeti_(self.vm.lua, self.index, index as c_int)) }
    }

    pub fn field(&self, name: &CStr) -> Answer<'_> {
        assert!(self.kind == LUA_TTABLE);
        unsafe { Answer::new(self.vm, lua_rawgetfield(self.vm.lua, self.index, name.as_ptr())) }
    }
}

impl Drop for Answer<'_> {
    #[inline]
    fn drop(&mut self) {
        unsafe { lua_settop(self.vm.lua, self.index - 1) }
    }
}
