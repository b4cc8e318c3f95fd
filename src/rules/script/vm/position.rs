//! One game as a script sees it: its state, with the script's globals and top-level locals.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::c_int;
use std::rc::Rc;

use mlua::ffi::*;

use super::copy::copy_top;
use super::host::Context;
use super::library::keep_latest;
use super::values::{Answer, push_text};
use super::variables::ROOT_STATE;
use super::{Entry, Outcome, RNG, STATE, Vm};
use crate::rules::{Rng, Stream};

/// What a function takes after the state.
#[derive(Clone, Copy)]
pub enum Argument<'a> {
    None,
    Number(usize),
    Text(&'a str),
}

pub struct Position {
    vm: Rc<Vm>,
    /// A reference to the table that holds it all.
    root: c_int,
    /// Its stream serves `math.random` in the functions that are given no `rng`.
    context: RefCell<Context>,
    printed: RefCell<VecDeque<String>>,
}

impl Position {
    pub(super) fn copied_from(vm: &Rc<Vm>, root: c_int, context: Context) -> Outcome<Position> {
        unsafe {
            vm.collect_if_crowded();
            lua_rawgeti_(vm.lua, LUA_REGISTRYINDEX, root);
            if vm.active.get() == root && vm.has_run.replace(false) {
                vm.variables.save(vm.lua);
            }
            copy_top(vm)?;
            let root = luaL_ref(vm.lua, LUA_REGISTRYINDEX);
            Ok(Position { vm: vm.clone(), root, context: context.into(), printed: RefCell::default() })
        }
    }

    pub fn copy(&self) -> Outcome<Position> {
        Position::copied_from(&self.vm, self.root, self.context.borrow().clone())
    }

    /// Calls a function with the state, the argument and `rng`. For `setup` the state is `game`, until it returns one.
    #[inline]
    pub fn call<T>(
        &self,
        entry: Entry,
        argument: Argument,
        rng: Option<&mut Rng>,
        read: impl FnOnce(&Answer) -> T,
    ) -> Outcome<T> {
        self.run(entry, argument, rng)?;
        Ok(read(&unsafe { Answer::new(&self.vm, lua_type(self.vm.lua, -1)) }))
    }

    /// Leaves what the function returned on the stack.
    fn run(&self, entry: Entry, argument: Argument, rng: Option<&mut Rng>) -> Outcome<()> {
        let (vm, lua, mut context) = (&*self.vm, self.vm.lua, self.context.borrow_mut());
        unsafe {
            vm.collect_if_crowded();
            if vm.active.get() != self.root {
                self.activate();
            }
            lua_pushvalue(lua, entry.index());
            lua_pushvalue(lua, STATE);
            match argument {
                Argument::None => {}
                Argument::Number(number) => lua_pushnumber(lua, number as f64),
                Argument::Text(text) => push_text(lua, text),
            }
            if let Some(rng) = &rng {
                lua_pushvalue(lua, RNG);
                context.rng.clone_from(rng);
            }
            vm.host.context.borrow_mut().clone_from(&context);
            vm.has_run.set(true);
            let arguments = 1 + c_int::from(!matches!(argument, Argument::None)) + c_int::from(rng.is_some());
            let outcome = vm.run(arguments);
            context.clone_from(&vm.host.context.borrow());
            if let Some(rng) = rng {
                let spare = Rng::new(context.rng.clone().bits(), 0, Stream::Audit);
                *rng = std::mem::replace(&mut context.rng, spare);
            }
            if !vm.host.printed.borrow().is_empty() {
                let mut printed = self.printed.borrow_mut();
                printed.append(&mut vm.host.printed.borrow_mut());
                keep_latest(&mut printed);
            }
            if entry == Entry::Setup && outcome.is_ok() {
                lua_rawgeti_(lua, LUA_REGISTRYINDEX, self.root);
                lua_pushvalue(lua, -2);
                lua_rawseti_(lua, -2, ROOT_STATE);
                lua_pop(lua, 1);
                lua_copy(lua, -1, STATE);
            }
            outcome
        }
    }

    unsafe fn activate(&self) {
        let (vm, lua) = (&self.vm, self.vm.lua);
        let previous = vm.active.replace(self.root);
        if vm.has_run.replace(false) && previous != LUA_NOREF {
            lua_rawgeti_(lua, LUA_REGISTRYINDEX, previous);
            vm.variables.save(lua);
            lua_pop(lua, 1);
        }
        vm.restore(self.root);
    }

    /// The latest lines that the script printed in this position, since this was last asked.
    pub fn take_printed(&self) -> Vec<String> {
        self.printed.take().into()
    }
}

impl Drop for Position {
    fn drop(&mut self) {
        let vm = &self.vm;
        unsafe {
            if vm.active.get() == self.root {
                vm.active.set(LUA_NOREF);
                // The script's variables would keep a runaway game's memory from the next game.
                if vm.host.memory.get() > vm.crowded_at.get() {
                    vm.restore(vm.pristine.0);
                }
            }
            lua_unref(vm.lua, self.root);
        }
    }
}
