//! Luau's C interface, made safe. This folder holds all of the scripts' unsafe code, and no rule of
//! theirs.
//!
//! mlua's own safe interface reaches neither upvalues nor allocations, which copying a position and
//! ordering its keys need, and a game crosses into Luau hundreds of times.
//!
//! A wrong index or type is a panic. A Luau error unwinds through Rust as a C++ exception up to the
//! nearest `protected_call` or `resume`; with neither it would end the program, so limits hold only
//! inside those two.
#![allow(unsafe_code)]

mod calls;
mod layout;
mod stack;
mod tables;

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::rc::Rc;

use mlua_sys::*;

use super::host::Host;
pub(crate) use calls::native;
pub use calls::{Bytecode, Callback, Native, NativeReturn, Resumed};
pub use stack::{Slot, Stack, StackIndex, Type, Value};

const LIBRARIES: [lua_CFunction; 7] = [
    luaopen_base,
    luaopen_coroutine,
    luaopen_table,
    luaopen_string,
    luaopen_math,
    luaopen_utf8,
    luaopen_bit32,
];
/// Where the main stack keeps the function that notes an error's line.
const ERROR_HANDLER: StackIndex = 1;
const ARRAY_SLOTS: c_int = 512;
/// What `malloc` gives, and Luau expects.
const ALIGNMENT: usize = 16;

/// One Luau state, with the libraries that reach nothing outside it.
pub struct LuaState {
    lua: *mut lua_State,
    /// Behind a pointer, since Luau holds its address.
    host: Rc<Host>,
    /// Whether the main stack is lent out. It stays so after a panic, which may have left Luau
    /// inside a call.
    is_borrowed: Cell<bool>,
}

impl LuaState {
    pub fn new() -> LuaState {
        let host = Rc::new(Host::new());
        let address = Rc::as_ptr(&host).cast_mut().cast();
        // SAFETY: `drop` closes the state while the host is still there, and the callbacks only
        // share the host.
        let lua = unsafe { lua_newstate(allocate, address) };
        assert!(!lua.is_null(), "out of memory");
        // SAFETY: the state is open and nothing else uses it yet. Each function is called with no
        // arguments, as it expects.
        unsafe {
            host.registry.set(lua_topointer(lua, LUA_REGISTRYINDEX));
            let callbacks = &mut *lua_callbacks(lua);
            callbacks.interrupt = Some(on_step);
            callbacks.onallocate = Some(on_allocate);
            for open in LIBRARIES {
                lua_pushcfunction(lua, open);
                lua_call(lua, 0, 0);
            }
        }
        // A table is weak if its metatable holds one particular string object, which Luau made with
        // the text `__mode`. Once that has another text, a script's `__mode` is a new object,
        // however and whenever it is put together. Nor can a script reach the old one by its new
        // text, since it is filed under the hash of the old.
        // SAFETY: the bytes are writable memory from `allocate`, of which nothing holds a
        // reference. Their length stays, and Luau moves and frees a string by the hash that it
        // stored.
        unsafe {
            lua_pushliteral(lua, c"__mode");
            lua_tostring(lua, -1)
                .cast_mut()
                .cast::<[u8; 6]>()
                .write(*b"__MODE");
            lua_pop(lua, 1);
        }
        let lua_state = LuaState {
            lua,
            host,
            is_borrowed: false.into(),
        };
        lua_state.with_stack(|stack| {
            stack.push_native(native!(record_error_line), c"error", 0);
            // Filled in order, the slots come to lie in the registry's array, where they can be
            // read in place.
            let slots = || (1..=ARRAY_SLOTS).map(Slot);
            for slot in slots() {
                stack.push_boolean(false);
                stack.set_slot(slot);
            }
            for slot in slots() {
                stack.push_nil();
                stack.set_slot(slot);
            }
        });
        lua_state
    }

    #[inline]
    pub fn host(&self) -> &Host {
        &self.host
    }

    /// Lends the main stack, and clears it afterwards. Only slots keep values from one visit to the
    /// next.
    #[inline]
    pub fn enter<T>(&self, work: impl FnOnce(&mut Stack) -> T) -> T {
        self.with_stack(|stack| {
            let result = work(stack);
            stack.set_top(ERROR_HANDLER);
            result
        })
    }

    pub fn can_enter(&self) -> bool {
        !self.is_borrowed.get()
    }

    #[inline]
    fn with_stack<T>(&self, work: impl FnOnce(&mut Stack) -> T) -> T {
        assert!(!self.is_borrowed.replace(true), "the machine is in use");
        // SAFETY: the state is open, and as it was not lent, no call runs in it and no other
        // `Stack` exists.
        let result = work(&mut unsafe { Stack::new(self.lua, false) });
        self.is_borrowed.set(false);
        result
    }
}

impl Drop for LuaState {
    fn drop(&mut self) {
        // SAFETY: the state is open, and every `Stack` borrowed this machine.
        unsafe { lua_close(self.lua) }
    }
}

/// The error handler of `protected_call`. It notes the line, and passes the error on.
fn record_error_line(stack: &mut Stack) -> NativeReturn {
    stack.host().record_error_line(stack.line());
    NativeReturn::Values(stack.top().min(1))
}

/// # Safety
/// `lua` is a thread of a machine that outlives `'a`.
#[inline]
unsafe fn host_of<'a>(lua: *mut lua_State) -> &'a Host {
    // SAFETY: `LuaState::new` gave Luau the address of the machine's host.
    unsafe { &*(*(*lua.cast::<layout::Thread>()).global).host.cast() }
}

/// Luau's interrupt, at each call, return and round of a loop. The state is negative unless the
/// garbage collector is the caller.
unsafe extern "C-unwind" fn on_step(lua: *mut lua_State, collector_state: c_int) {
    // SAFETY: Luau passes a thread of the machine that set this callback.
    if collector_state < 0 && !unsafe { host_of(lua) }.take_step() {
        // SAFETY: outside the collector, Luau lets this callback push a value and raise it, which
        // is all that `halt` does.
        unsafe { Stack::new(lua, false) }.halt();
    }
}

unsafe extern "C-unwind" fn on_allocate(
    lua: *mut lua_State,
    object: *mut c_void,
    _old_size: usize,
    size: usize,
    _category: u8,
    kind: c_int,
    _tag: c_int,
) {
    // SAFETY: Luau passes a thread of the machine that set this callback.
    unsafe { host_of(lua) }.record_allocation(object.addr(), size, Type::of(kind));
}

/// Luau's allocator, which enforces the memory limit.
unsafe extern "C" fn allocate(
    host: *mut c_void,
    block: *mut c_void,
    old_size: usize,
    size: usize,
) -> *mut c_void {
    // SAFETY: Luau passes the address that `LuaState::new` gave it.
    let host: &Host = unsafe { &*host.cast() };
    let old_size = if block.is_null() { 0 } else { old_size };
    let (Ok(old), Ok(new)) = (
        Layout::from_size_align(old_size, ALIGNMENT),
        Layout::from_size_align(size, ALIGNMENT),
    ) else {
        return null_mut();
    };
    if !host.may_grow(old_size, size) {
        return null_mut();
    }
    // SAFETY: Luau passes a block from this function with the size that it has, and no size of 0 is
    // allocated.
    let moved = unsafe {
        match (block.is_null(), size) {
            (true, 0) => null_mut(),
            (true, _) => alloc::alloc(new),
            (false, 0) => {
                alloc::dealloc(block.cast(), old);
                null_mut()
            }
            (false, _) => alloc::realloc(block.cast(), old, size),
        }
    };
    if size == 0 || !moved.is_null() {
        host.memory.set(host.memory.get() - old_size + size);
    }
    moved.cast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn luau_grows_its_stack_by_itself() {
        LuaState::new().enter(|stack| {
            for number in 0..100_000 {
                stack.push_number(number.into());
            }
            assert_eq!(stack.get(stack.top()), Value::Number(99_999.0));
            assert_eq!(stack.get(stack.top() + 1), Value::Nil);
        });
    }

    #[test]
    #[should_panic(expected = "not a table")]
    fn a_wrong_type_is_a_panic() {
        LuaState::new().enter(|stack| {
            stack.push_string("text");
            stack.push_item(stack.top(), 1);
        });
    }
}
