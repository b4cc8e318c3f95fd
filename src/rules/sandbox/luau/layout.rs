//! The leading fields of Luau's own structures, from its `lobject.h` and `lstate.h`.
//!
//! Through the C interface, reading one value takes two or three calls, and a game reads thousands.
//! So values are read in place, and lists are rewritten in place. All that allocates or can raise an
//! error still goes through the interface. `Cargo.toml` pins the version that these mirror, and the
//! tests below compare them with the interface.

use std::ffi::{c_int, c_void};

use mlua_sys::*;

use super::{Type, Value};

/// The bits of `Header::marked` that the garbage collector colours an object with.
const WHITE: u8 = 0b011;
const BLACK: u8 = 0b100;

#[repr(C)]
struct Header {
    kind: u8,
    marked: u8,
    category: u8,
}

#[repr(C)]
#[derive(Clone, Copy)]
union Payload {
    object: *mut Header,
    number: f64,
    boolean: c_int,
}

/// Luau's `TValue`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TaggedValue {
    payload: Payload,
    extra: c_int,
    pub tag: c_int,
}

/// Luau's `lua_State`.
#[repr(C)]
pub struct Thread {
    header: Header,
    flags: [u8; 4],
    pub top: *mut TaggedValue,
    pub base: *mut TaggedValue,
    pub global: *const Global,
}

/// Luau's `global_State`.
#[repr(C)]
pub struct Global {
    strings: *const c_void,
    string_counts: [u32; 2],
    allocator: *const c_void,
    /// What `lua_newstate` was given for the allocator.
    pub host: *const c_void,
}

/// Luau's `LuaTable`.
#[repr(C)]
pub struct Table {
    header: Header,
    flags: [u8; 5],
    array_size: c_int,
    boundary: c_int,
    metatable: *const Table,
    array: *mut TaggedValue,
}

/// Luau's `TString`, whose bytes follow it.
#[repr(C)]
struct StringHeader {
    header: Header,
    atom: i16,
    next: *const StringHeader,
    hash: u32,
    length: u32,
}

impl TaggedValue {
    pub const NIL: TaggedValue = TaggedValue {
        payload: Payload { number: 0.0 },
        extra: 0,
        tag: LUA_TNIL,
    };

    /// # Safety
    /// If it is a string, that lives for `'s`.
    #[inline]
    pub unsafe fn read<'s>(self) -> Value<'s> {
        // SAFETY: the tag says which field is set. No library here makes a vector or a userdata.
        unsafe {
            match self.tag {
                LUA_TNIL => Value::Nil,
                LUA_TBOOLEAN => Value::Boolean(self.payload.boolean != 0),
                LUA_TNUMBER => Value::Number(self.payload.number),
                LUA_TSTRING => {
                    let string = self.payload.object.cast::<StringHeader>();
                    let length = (*string).length as usize;
                    Value::String(std::slice::from_raw_parts(string.add(1).cast(), length))
                }
                tag => Value::Object(Type::of(tag), self.address()),
            }
        }
    }

    /// An object's address, or else 0.
    #[inline]
    pub fn address(self) -> usize {
        self.object().map_or(0, <*mut Header>::addr)
    }

    #[inline]
    fn object(self) -> Option<*mut Header> {
        if self.tag < LUA_TSTRING {
            return None;
        }
        // SAFETY: from strings on, every type is an object.
        Some(unsafe { self.payload.object })
    }

    #[inline]
    pub fn table(self) -> Option<*mut Table> {
        let object = self.object().filter(|_| self.tag == LUA_TTABLE)?;
        Some(object.cast())
    }
}

impl Table {
    /// Where an item lies, from 1, if that is in the table's array part.
    ///
    /// # Safety
    /// The table is alive.
    #[inline]
    pub unsafe fn item(table: *const Table, place: usize) -> Option<*mut TaggedValue> {
        let index = place.wrapping_sub(1);
        // SAFETY: the array has that many values.
        unsafe { (index < (*table).array_size as usize).then(|| (*table).array.add(index)) }
    }

    /// Writes an item, frozen or not. Returns false, having done nothing, if the table would have
    /// to grow or the garbage collector would have to be told.
    ///
    /// # Safety
    /// The table and the value are alive, and nothing borrows the old item.
    #[inline]
    pub unsafe fn overwrite(table: *mut Table, place: usize, value: TaggedValue) -> bool {
        // SAFETY: the caller vouches for both. Luau checks a table's length before it trusts it.
        unsafe {
            let needs_barrier = (*table).header.marked & BLACK != 0
                && value.object().is_some_and(|it| (*it).marked & WHITE != 0);
            let item = Table::item(table, place).filter(|_| !needs_barrier);
            item.map(|item| item.write(value)).is_some()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{LuaState, Slot};
    use super::*;

    #[test]
    fn values_read_in_place_are_those_that_were_pushed() {
        let state = LuaState::new();
        state.enter(|stack| {
            assert!(std::ptr::eq(stack.host(), state.host()));
            let first = stack.top() + 1;
            stack.push_boolean(true);
            stack.push_number(-2.5);
            stack.push_string("a string of some length");
            let thread = stack.push_thread();
            let values: Vec<_> = (first..first + 5).map(|at| stack.get(at)).collect();
            let expected = [
                Value::Boolean(true),
                Value::Number(-2.5),
                Value::String(b"a string of some length"),
                Value::Object(Type::Thread, thread),
                Value::Nil,
            ];
            assert_eq!(values, expected);
        });
    }

    #[test]
    fn a_rewritten_list_keeps_its_items_through_collections() {
        LuaState::new().enter(|stack| {
            let list = stack.push_table(0, 0);
            stack.set_frozen(list, true);
            stack.push_copy(list);
            let slot = stack.pop_to_slot();
            let mut old = 0;
            for round in 0..300 {
                let length = round * 7 % 40;
                let name = |place: usize| format!("{round} {place}");
                let mut items: Vec<Slot> = Vec::new();
                for place in 1..=length {
                    stack.push_string(&name(place));
                    items.push(stack.pop_to_slot());
                }
                stack.rewrite_list(slot, 0, items.iter().copied(), old);
                old = length;
                // Only the list holds them now, and garbage keeps the collector going.
                for item in items {
                    stack.push_table(500, 0);
                    stack.pop(1);
                    stack.push_nil();
                    stack.set_slot(item);
                }
                assert!(stack.is_frozen(list));
                let found: Vec<_> = stack.items(list).filter_map(Value::text).collect();
                assert_eq!(found, (1..=length).map(name).collect::<Vec<_>>());
                for place in 1..=length {
                    stack.push_item(list, place);
                    assert_eq!(stack.last().text().unwrap(), name(place));
                    stack.pop(1);
                }
            }
        });
    }
}
