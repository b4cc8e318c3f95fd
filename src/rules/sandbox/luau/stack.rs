//! The values that one call can reach.
//!
//! Every unsafe block in a `Stack`'s methods rests on the same three facts, besides those that it
//! states: the thread is alive and this is its only usable `Stack`; `top` is how many values the
//! call has; and Luau makes room for a push.

use std::ffi::c_int;
use std::marker::PhantomData;

use mlua_sys::*;

use super::layout::{TaggedValue, Thread};
use crate::rules::sandbox::host::Host;

/// A place on a stack, from 1.
pub type StackIndex = c_int;

/// An index of Luau's registry, which keeps a value alive between calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot(pub c_int);

impl Slot {
    /// It is never handed out, and so always holds nil.
    pub(super) const EMPTY: Slot = Slot(0);
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Type {
    Nil,
    Boolean,
    Number,
    String,
    /// Of a kind that no library here makes.
    Other,
    Table,
    Function,
    Thread,
}

impl Type {
    #[inline]
    pub(super) fn of(kind: c_int) -> Type {
        match kind {
            LUA_TNIL => Type::Nil,
            LUA_TBOOLEAN => Type::Boolean,
            LUA_TNUMBER => Type::Number,
            LUA_TSTRING => Type::String,
            LUA_TTABLE => Type::Table,
            LUA_TFUNCTION => Type::Function,
            LUA_TTHREAD => Type::Thread,
            _ => Type::Other,
        }
    }

    pub fn is_object(self) -> bool {
        self >= Type::Table
    }

    pub fn name(self) -> &'static str {
        [
            "nil", "boolean", "number", "string", "value", "table", "function", "thread",
        ][self as usize]
    }
}

/// A value on a stack. A string borrows the stack, so nothing can be popped or collected while it
/// is held.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'s> {
    Nil,
    Boolean(bool),
    Number(f64),
    String(&'s [u8]),
    /// With its address.
    Object(Type, usize),
}

pub struct Stack<'m> {
    pub(super) lua: *mut lua_State,
    pub(super) top: StackIndex,
    /// Whether a `Native` is running, and not the machine's owner.
    pub(super) is_native: bool,
    host: &'m Host,
    /// Keeps two stacks from being swapped.
    invariant: PhantomData<fn(&'m ()) -> &'m ()>,
}

impl<'m> Stack<'m> {
    /// # Safety
    /// `lua` is a machine's running thread, and no other `Stack` is used until this one is dropped.
    #[inline]
    pub(super) unsafe fn new(lua: *mut lua_State, is_native: bool) -> Stack<'m> {
        // SAFETY: the caller vouches for the thread.
        unsafe {
            let thread = lua.cast::<Thread>();
            Stack {
                lua,
                top: (*thread).top.offset_from((*thread).base) as StackIndex,
                is_native,
                host: super::host_of(lua),
                invariant: PhantomData,
            }
        }
    }

    #[inline]
    pub fn host(&self) -> &'m Host {
        self.host
    }

    #[inline]
    pub fn top(&self) -> StackIndex {
        self.top
    }

    #[inline]
    fn contains(&self, index: StackIndex) -> bool {
        index > 0 && index <= self.top
    }

    /// Returns the index, and panics unless the stack has a value there.
    #[inline]
    #[track_caller]
    pub(super) fn checked(&self, index: StackIndex) -> StackIndex {
        assert!(self.contains(index), "not on the stack");
        index
    }

    /// Nil past the top.
    #[inline]
    pub(super) fn tagged(&self, index: StackIndex) -> TaggedValue {
        if self.contains(index) {
            // SAFETY: the index is held.
            unsafe { *(*self.lua.cast::<Thread>()).base.add(index as usize - 1) }
        } else {
            TaggedValue::NIL
        }
    }

    /// `Nil` past the top.
    #[inline]
    pub fn type_of(&self, index: StackIndex) -> Type {
        Type::of(self.tagged(index).tag)
    }

    /// `Nil` past the top.
    #[inline]
    pub fn get(&self, index: StackIndex) -> Value<'_> {
        // SAFETY: the stack keeps a string alive while `self` is borrowed.
        unsafe { self.tagged(index).read() }
    }

    /// An object's address, at less cost than by `get`. No other value gives the address of an
    /// object that is alive.
    #[inline]
    pub fn address(&self, index: StackIndex) -> usize {
        self.tagged(index).address()
    }

    /// Pops a value that a call of the interface has pushed above `top`.
    ///
    /// # Safety
    /// There is one.
    #[inline]
    pub(super) unsafe fn take_pushed(&self) -> TaggedValue {
        // SAFETY: popping only lowers the top.
        unsafe {
            let thread = self.lua.cast::<Thread>();
            (*thread).top = (*thread).top.sub(1);
            *(*thread).top
        }
    }

    /// Pops values, or adds nils.
    #[inline]
    pub fn set_top(&mut self, top: StackIndex) {
        assert!(top >= 0, "not on the stack");
        // SAFETY: the index is not negative, and popping only lowers the top.
        unsafe {
            let thread = self.lua.cast::<Thread>();
            if top <= self.top {
                (*thread).top = (*thread).base.add(top as usize);
            } else {
                lua_settop(self.lua, top);
            }
        }
        self.top = top;
    }

    #[inline]
    pub fn pop(&mut self, count: StackIndex) {
        self.set_top(self.top - count);
    }

    /// Whether this many more values fit.
    pub fn reserve(&mut self, count: u16) -> bool {
        // SAFETY: the count is not negative.
        unsafe { lua_checkstack(self.lua, count.into()) != 0 }
    }

    #[inline]
    pub fn push_nil(&mut self) {
        self.set_top(self.top + 1);
    }

    #[inline]
    pub fn push_boolean(&mut self, flag: bool) {
        // SAFETY: it only pushes.
        unsafe { lua_pushboolean(self.lua, flag.into()) };
        self.top += 1;
    }

    #[inline]
    pub fn push_number(&mut self, number: f64) {
        // SAFETY: it only pushes.
        unsafe { lua_pushnumber(self.lua, number) };
        self.top += 1;
    }

    #[inline]
    pub fn push_string(&mut self, text: &str) {
        // SAFETY: Luau copies that many bytes.
        unsafe { lua_pushlstring_(self.lua, text.as_ptr().cast(), text.len()) };
        self.top += 1;
    }

    #[inline]
    pub fn push_copy(&mut self, index: StackIndex) {
        // SAFETY: the index is held.
        unsafe { lua_pushvalue(self.lua, self.checked(index)) };
        self.top += 1;
    }

    #[inline]
    pub fn push_slot(&mut self, slot: Slot) -> Type {
        // SAFETY: the registry is a table, and Luau itself keeps nothing under its numbers.
        let kind = unsafe { lua_rawgeti_(self.lua, LUA_REGISTRYINDEX, slot.0) };
        self.top += 1;
        Type::of(kind)
    }

    /// Pops a value into a slot.
    #[inline]
    pub fn set_slot(&mut self, slot: Slot) {
        self.checked(self.top);
        // SAFETY: there is a value to pop, and the registry is as in `push_slot`.
        unsafe { lua_rawseti_(self.lua, LUA_REGISTRYINDEX, slot.0) };
        self.top -= 1;
    }

    /// Pops a value into a place below it.
    #[inline]
    pub fn replace(&mut self, index: StackIndex) {
        // SAFETY: the index is held, so there is a value to pop.
        unsafe { lua_replace(self.lua, self.checked(index)) };
        self.top -= 1;
    }

    /// Moves the top value down to `index`, and those from there on up by one.
    #[inline]
    pub fn insert(&mut self, index: StackIndex) {
        // SAFETY: the index is held.
        unsafe { lua_insert(self.lua, self.checked(index)) };
    }

    pub fn collect_garbage(&mut self) {
        // SAFETY: no text is borrowed, and a collection runs none of the script.
        unsafe { lua_gc(self.lua, LUA_GCCOLLECT, 0) };
    }
}
