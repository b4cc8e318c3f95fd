//! Calls into and out of Luau. The facts at the head of `stack` hold here too.

use std::ffi::{CStr, c_int};

use mlua_sys::*;

use super::{ERROR_HANDLER, Stack, StackIndex, Type, Value};

/// Luau trusts its bytecode, so only its compiler makes any.
pub struct Bytecode(Vec<u8>);

impl Bytecode {
    /// With `has_debug_info`, errors have their lines and a function knows the names of the outer
    /// locals that it uses.
    pub fn compile(text: &str, has_debug_info: bool) -> Result<Bytecode, String> {
        // Luau would compile a call of these into its own fast path, past the sandbox's.
        let disabled_builtins = [
            c"vector.create".as_ptr(),
            c"rawget".as_ptr(),
            std::ptr::null(),
        ];
        let mut options = lua_CompileOptions::default();
        options.optimizationLevel = 2;
        options.debugLevel = if has_debug_info { 2 } else { 0 };
        options.disabledBuiltins = disabled_builtins.as_ptr();
        // SAFETY: the options' only pointer is to a list of C strings that ends in null, and
        // outlives the call.
        let output = unsafe { luau_compile(text.as_bytes(), options) };
        // An error comes as version 0, followed by its message.
        match output.strip_prefix(b"\0:") {
            Some(message) => Err(String::from_utf8_lossy(message).into()),
            None => Ok(Bytecode(output)),
        }
    }
}

/// How a `Native` ends.
pub enum NativeReturn {
    /// It returns this many values from the top of its stack.
    Values(StackIndex),
    /// It suspends its thread, and returns what that is resumed with.
    Yield,
}

/// A function as a type, so that each gets a C entry point of its own. `native!` implements it.
pub trait Callback {
    fn call(stack: &mut Stack) -> NativeReturn;
}

/// A Rust function that a script can call. Its stack starts with the arguments.
#[derive(Clone, Copy)]
pub struct Native(lua_CFunction);

impl Native {
    pub const fn of<C: Callback>() -> Native {
        unsafe extern "C-unwind" fn call<C: Callback>(lua: *mut lua_State) -> c_int {
            // SAFETY: Luau passes its running thread, and every other `Stack` is waiting in a call
            // that borrows it.
            let mut stack = unsafe { Stack::new(lua, true) };
            match C::call(&mut stack) {
                NativeReturn::Values(count) => {
                    assert!(count >= 0 && count <= stack.top, "not on the stack");
                    count
                }
                // SAFETY: its result is returned at once, as Luau asks.
                NativeReturn::Yield => unsafe { lua_yield(lua, 0) },
            }
        }
        Native(call::<C>)
    }
}

/// The `Native` of a `fn(&mut Stack) -> NativeReturn`.
macro_rules! native {
    ($function:expr) => {{
        struct Function;
        impl $crate::rules::sandbox::Callback for Function {
            #[inline]
            fn call(
                stack: &mut $crate::rules::sandbox::Stack,
            ) -> $crate::rules::sandbox::NativeReturn {
                $function(stack)
            }
        }
        $crate::rules::sandbox::Native::of::<Function>()
    }};
}
pub(crate) use native;

#[derive(Clone, Copy, PartialEq)]
pub enum Resumed {
    Yielded,
    /// Its first result is on top.
    Returned,
    /// Its error is on top.
    Failed,
}

/// The innermost line of the script among a thread's calls.
///
/// # Safety
/// The thread is alive.
unsafe fn line_in(lua: *mut lua_State) -> Option<usize> {
    // SAFETY: zeros are a valid `lua_Debug`, and asking for a line pushes nothing.
    unsafe {
        let mut frame: lua_Debug = std::mem::zeroed();
        let mut level = 0;
        while lua_getinfo(lua, level, c"l".as_ptr(), &mut frame) != 0 {
            if frame.currentline > 0 {
                return Some(frame.currentline as usize);
            }
            level += 1;
        }
        None
    }
}

impl Stack<'_> {
    /// Pushes the function that runs a program, or else an error.
    pub fn load(&mut self, name: &CStr, code: &Bytecode) -> bool {
        // SAFETY: the bytecode is the compiler's.
        let status = unsafe {
            luau_load(
                self.lua,
                name.as_ptr(),
                code.0.as_ptr().cast(),
                code.0.len(),
                0,
            )
        };
        self.top += 1;
        status == LUA_OK
    }

    /// Replaces the top `captured` values with a function that has them as its upvalues.
    pub fn push_native(&mut self, native: Native, name: &'static CStr, captured: u8) {
        assert!(StackIndex::from(captured) <= self.top, "not on the stack");
        // SAFETY: the values are there, and a `Native` is sound with any.
        unsafe { lua_pushcclosured(self.lua, native.0, name.as_ptr(), captured.into()) };
        self.top += 1 - StackIndex::from(captured);
    }

    /// Pushes one of the running native's upvalues, from 1.
    #[inline]
    pub fn push_captured(&mut self, number: u8) {
        assert!(self.is_native && number > 0, "no such value");
        // SAFETY: a native is running, and a number past its last value gives nil.
        unsafe { lua_pushvalue(self.lua, lua_upvalueindex(number.into())) };
        self.top += 1;
    }

    /// Pushes a function's upvalue, from 1, and returns its name. A built-in function's have none.
    pub fn push_upvalue(&mut self, function: StackIndex, number: u8) -> Option<&[u8]> {
        // SAFETY: the index is held. A name lives as long as its function, which is on the borrowed
        // stack.
        unsafe {
            let name = lua_getupvalue(self.lua, self.checked(function), number.into());
            if name.is_null() {
                return None;
            }
            self.top += 1;
            Some(CStr::from_ptr(name).to_bytes())
        }
    }

    /// Pops a value into a function's upvalue. A built-in function takes only a count or a table in
    /// place of another.
    pub fn set_upvalue(&mut self, function: StackIndex, number: u8) {
        let value = self.checked(self.top);
        // SAFETY: the index is held.
        let is_built_in = unsafe { lua_iscfunction(self.lua, self.checked(function)) } != 0;
        let fits = !is_built_in || self.fits_built_in_upvalue(function, number);
        self.set_top(value);
        if fits {
            // SAFETY: there is a value to pop, and the function can use it. `set_top` then leaves
            // the same values whether or not it was popped.
            unsafe { lua_setupvalue(self.lua, function, number.into()) };
        }
        self.set_top(value - 1);
    }

    /// Whether the value on top can replace a C function's upvalue, whose type that trusts. It may
    /// leave the old value on the stack.
    fn fits_built_in_upvalue(&mut self, function: StackIndex, number: u8) -> bool {
        const MAX_COUNT: f64 = 1e9;
        let value = self.top;
        if self.push_upvalue(function, number).is_none() {
            return false;
        }
        match (self.get(value), self.type_of(value + 1)) {
            (Value::Number(count), Type::Number) => (0.0..MAX_COUNT).contains(&count),
            (Value::Object(Type::Table, _), Type::Table) => true,
            _ => false,
        }
    }

    /// Replaces a function and its arguments with all its results. Only a native may, since an
    /// error passes through.
    pub fn call(&mut self, arguments: StackIndex) {
        assert!(
            self.is_native && (0..self.top).contains(&arguments),
            "not on the stack"
        );
        // SAFETY: the function and its arguments are there.
        unsafe {
            lua_call(self.lua, arguments, LUA_MULTRET);
            self.top = lua_gettop(self.lua);
        }
    }

    /// Replaces a function and its arguments with its first result, or else with its error.
    #[inline]
    pub fn protected_call(&mut self, arguments: StackIndex) -> bool {
        assert!(
            !self.is_native && (0..self.top - ERROR_HANDLER).contains(&arguments),
            "not on the stack"
        );
        // Should a native panic, nothing on this stack is held any more.
        let top = std::mem::take(&mut self.top);
        // SAFETY: the function and its arguments are there, above the handler.
        let status = unsafe { lua_pcall(self.lua, arguments, 1, ERROR_HANDLER) };
        self.top = top - arguments;
        status == LUA_OK
    }

    /// Raises the value on top as an error.
    pub fn raise(&mut self) -> ! {
        self.checked(self.top);
        // SAFETY: there is a value, and this stack's frame is left for good.
        unsafe { lua_error(self.lua) }
    }

    /// An argument as a number, or else Luau's usual error.
    #[inline]
    pub fn number_argument(&mut self, index: StackIndex) -> f64 {
        self.set_top(self.top.max(index));
        // SAFETY: the index is held.
        unsafe { luaL_checknumber(self.lua, self.checked(index)) }
    }

    /// Raises Luau's usual error unless the argument is a table.
    #[inline]
    pub fn require_table(&mut self, index: StackIndex) {
        self.set_top(self.top.max(index));
        // SAFETY: the index is held.
        unsafe { luaL_checktype(self.lua, self.checked(index), LUA_TTABLE) };
    }

    /// The innermost line of the script that is running.
    pub fn line(&self) -> Option<usize> {
        // SAFETY: the thread is alive.
        unsafe { line_in(self.lua) }
    }

    /// Where a function of the script starts.
    pub fn first_line(&self, function: StackIndex) -> Option<usize> {
        if self.type_of(function) != Type::Function {
            return None;
        }
        // SAFETY: zeros are a valid `lua_Debug`, a negative level is a function on the stack, and
        // nothing is pushed.
        unsafe {
            let mut about: lua_Debug = std::mem::zeroed();
            lua_getinfo(self.lua, function - self.top - 1, c"s".as_ptr(), &mut about);
            usize::try_from(about.linedefined)
                .ok()
                .filter(|line| *line > 0)
        }
    }

    /// Pushes a coroutine, and returns its address.
    pub fn push_thread(&mut self) -> usize {
        // SAFETY: it only pushes.
        let thread = unsafe { lua_newthread(self.lua) };
        self.top += 1;
        thread.addr()
    }

    /// The address of the running thread, if it can yield from here.
    #[inline]
    pub fn yieldable_thread(&self) -> Option<usize> {
        // SAFETY: it only reads.
        (unsafe { lua_isyieldable(self.lua) } != 0).then_some(self.lua.addr())
    }

    /// A coroutine, which is not running, since only the machine's owner is.
    #[inline]
    fn idle_thread(&self, index: StackIndex) -> *mut lua_State {
        // SAFETY: the index is held, and any other value gives null.
        let thread = unsafe { lua_tothread(self.lua, self.checked(index)) };
        assert!(
            !self.is_native && !thread.is_null() && thread != self.lua,
            "not an idle thread"
        );
        thread
    }

    /// Runs a coroutine with all the values above it, which it pops. To start it, the first of them
    /// is a function.
    #[inline]
    pub fn resume(&mut self, index: StackIndex) -> Resumed {
        let thread = self.idle_thread(index);
        let count = self.top - index;
        // SAFETY: the thread is idle, `index` keeps it alive, and only values that are there are
        // moved. A thread that failed holds its error, and its calls as they were.
        unsafe {
            lua_xmove(self.lua, thread, count);
            self.top = index;
            let arguments = if lua_status(thread) == LUA_YIELD {
                count
            } else {
                (count - 1).max(0)
            };
            let resumed = match lua_resume_(thread, self.lua, arguments) {
                LUA_YIELD => return Resumed::Yielded,
                LUA_OK => {
                    lua_settop(thread, 1);
                    Resumed::Returned
                }
                _ => {
                    self.host().record_error_line(line_in(thread));
                    Resumed::Failed
                }
            };
            lua_xmove(thread, self.lua, 1);
            self.top += 1;
            resumed
        }
    }

    /// Makes a coroutine as new.
    pub fn reset_thread(&mut self, index: StackIndex) {
        // SAFETY: the thread is idle.
        unsafe { lua_resetthread(self.idle_thread(index)) };
    }
}
