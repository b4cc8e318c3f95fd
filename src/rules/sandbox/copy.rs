//! Deep-copies a table, keeping cycles and shared parts as they are.
//!
//! This works like Cheney's copying collector, with the Luau stack as to-space. Each table is
//! cloned shallowly onto the stack when it is first met, and the clones are then scanned in turn,
//! to redirect their references to clones. So there is no recursion, however deep tables nest.
//! Immutable objects are not copied.

use super::host::STEP_LIMIT;
use super::objects::{ObjectInfo, Sharing};
use super::{Cause, Fault, ScriptResult, Slot, Stack, StackIndex, Type, Value};

/// How deep frozen tables may nest and still be found to need no copy.
const MAX_FROZEN_DEPTH: u32 = 16;
const STEPS_PER_TABLE: u64 = 8;
/// After every so many clones, the stack must still have room for so many more values.
const STACK_CHECK_INTERVAL: u32 = 16;
const STACK_MARGIN: u16 = 100;

/// For the number of a handle, the slot of another that is to take its place in the copy.
pub type HandleMap<'a> = &'a dyn Fn(u32) -> Option<Slot>;

/// For each clone, its original's address and whether that is frozen.
pub type Originals = Vec<(usize, bool)>;

/// Replaces the table on top of the stack with a copy. It has the steps of one call.
pub fn copy_top(
    stack: &mut Stack,
    originals: &mut Originals,
    handle_map: HandleMap,
) -> ScriptResult<()> {
    let first = stack.top() + 1;
    let step_deadline = stack.host().steps.get() + STEP_LIMIT;
    originals.clear();
    let mut copier = Copier {
        stack,
        first,
        step_deadline,
        last_metatable: 0,
        originals,
        handle_map,
    };
    copier.stack.push_copy(first - 1);
    copier.clone_top()?;
    copier.stack.pop(1);
    let mut done = 0;
    while let Some(&(_, is_frozen)) = copier.originals.get(done) {
        let clone = first + done as StackIndex;
        copier.redirect_references(clone)?;
        if is_frozen {
            copier.stack.set_frozen(clone, true);
        }
        done += 1;
    }
    stack.set_top(first);
    stack.replace(first - 1);
    Ok(())
}

/// What stands for an object in the copy.
#[derive(Clone, Copy)]
enum Counterpart {
    Clone(StackIndex),
    Handle(Slot),
}

struct Copier<'a, 'm> {
    stack: &'a mut Stack<'m>,
    /// Where the clones start on the stack. What is being looked at lies above the last.
    first: StackIndex,
    step_deadline: u64,
    /// The address of the metatable last found not to be weak. Most tables share theirs.
    last_metatable: usize,
    originals: &'a mut Originals,
    handle_map: HandleMap<'a>,
}

impl Copier<'_, '_> {
    /// Makes a clone's keys, values and metatable refer to their counterparts.
    #[inline]
    fn redirect_references(&mut self, table: StackIndex) -> ScriptResult<()> {
        let mut moved_keys = Vec::new();
        let mut cursor = 0;
        while let Some(next) = self.stack.push_entry_with_object(table, cursor) {
            cursor = next;
            if let Some(value) = self.pop_counterpart()? {
                self.stack.push_copy(self.stack.top());
                self.push(value);
                self.stack.raw_set(table);
            }
            if let Some(key) = self.pop_counterpart()? {
                moved_keys.push((next - 1, key));
            }
            self.stack.host().count(1);
        }
        if !moved_keys.is_empty() {
            self.move_keys(table, &moved_keys);
        }
        if !self.stack.push_metatable(table) {
            return Ok(());
        }
        // A table that was meant to be weak keeps everything, so each copy would take longer than
        // the last.
        let address = self.stack.address(self.stack.top());
        if std::mem::replace(&mut self.last_metatable, address) != address
            && self.stack.has_metamethod(table, "__mode")
        {
            return Err(Cause::Weak.at(None));
        }
        if let Some(metatable) = self.pop_counterpart()? {
            self.push(metatable);
            self.stack.set_metatable(table);
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, counterpart: Counterpart) {
        match counterpart {
            Counterpart::Clone(index) => self.stack.push_copy(index),
            Counterpart::Handle(slot) => {
                self.stack.push_slot(slot);
            }
        }
    }

    /// Pops a value. Returns its counterpart, unless the value can serve as it is.
    #[inline]
    fn pop_counterpart(&mut self) -> ScriptResult<Option<Counterpart>> {
        let counterpart = match self.stack.last() {
            Value::Object(kind, address) if kind.is_object() => self.counterpart(kind, address)?,
            _ => None,
        };
        self.stack.pop(1);
        Ok(counterpart)
    }

    fn counterpart(&mut self, kind: Type, address: usize) -> ScriptResult<Option<Counterpart>> {
        let info = self.stack.host().object_info(address);
        match info.sharing {
            Sharing::Constant => return Ok(None),
            Sharing::Handle => return Ok((self.handle_map)(info.serial).map(Counterpart::Handle)),
            Sharing::Untested | Sharing::Varies => {}
        }
        // `info.clone` may be left from an earlier copy, so it is checked and never cleared.
        let cloned = self.originals.get(info.clone as usize);
        if cloned.is_some_and(|(original, _)| *original == address) {
            return Ok(Some(Counterpart::Clone(
                self.first + info.clone as StackIndex,
            )));
        }
        if kind != Type::Table {
            return Err(uncopyable(self.stack));
        }
        if self.stack.is_frozen(self.stack.top()) && needs_no_copy(self.stack) {
            return Ok(None);
        }
        Ok(Some(Counterpart::Clone(self.clone_top()?)))
    }

    /// Adds a clone of the table on top to the others, and returns its place.
    #[inline]
    fn clone_top(&mut self) -> ScriptResult<StackIndex> {
        let stack = &mut *self.stack;
        let number = self.originals.len() as u32;
        let host = stack.host();
        let original = stack.top();
        host.count(STEPS_PER_TABLE + stack.length(original) as u64 / 2);
        if !host.has_memory()
            || host.steps.get() > self.step_deadline
            || number.is_multiple_of(STACK_CHECK_INTERVAL) && !stack.reserve(STACK_MARGIN)
        {
            return Err(Cause::Size.at(None));
        }
        let address = stack.last().address().unwrap_or_default();
        self.originals.push((address, stack.is_frozen(original)));
        stack.push_clone(original);
        let mut objects = host.objects.borrow_mut();
        let info = objects.entry(address);
        info.clone = number;
        let info = ObjectInfo { clone: 0, ..*info };
        *objects.entry(stack.last().address().unwrap_or_default()) = info;
        stack.insert(self.first + number as StackIndex);
        Ok(self.first + number as StackIndex)
    }

    /// Takes the old keys out before putting their counterparts in, since a new key may move every
    /// entry.
    #[cold]
    fn move_keys(&mut self, table: StackIndex, keys: &[(usize, Counterpart)]) {
        let values = self.stack.push_table(keys.len(), 0);
        for (place, (cursor, _)) in (1..).zip(keys) {
            self.stack.push_entry(table, *cursor);
            self.stack.set_item(values, place);
            self.stack.push_nil();
            self.stack.raw_set(table);
        }
        for (place, (_, key)) in (1..).zip(keys) {
            self.push(*key);
            self.stack.push_item(values, place);
            self.stack.raw_set(table);
        }
        self.stack.pop(1);
    }
}

/// The fault of keeping the function or coroutine on top.
pub fn uncopyable(stack: &Stack) -> Box<Fault> {
    let is_thread = stack.type_of(stack.top()) == Type::Thread;
    let what = if is_thread {
        "a coroutine"
    } else {
        "a function made during the game"
    };
    Cause::Uncopyable(what).at(stack.first_line(stack.top()))
}

/// Whether the value on top can never change.
pub fn needs_no_copy(stack: &mut Stack) -> bool {
    is_constant(stack, stack.top(), MAX_FROZEN_DEPTH)
}

/// Whether a value is deeply frozen, looking through at most `depth` levels of tables. The answer
/// is cached either way, so that no table is searched twice.
fn is_constant(stack: &mut Stack, index: StackIndex, depth: u32) -> bool {
    let Value::Object(kind, address) = stack.get(index) else {
        return true;
    };
    let host = stack.host();
    let top = stack.top();
    let sharing = host.object_info(address).sharing;
    if sharing != Sharing::Untested || kind != Type::Table || depth == 0 || !stack.is_frozen(index)
    {
        return sharing == Sharing::Constant || !kind.is_object();
    }
    // A longer cycle that comes back here finds this answer.
    host.set_sharing(address, Sharing::Varies);
    let is_fixed = |stack: &mut Stack, part| {
        stack.get(part).address() == Some(address) || is_constant(stack, part, depth - 1)
    };
    let mut is_all_fixed = !stack.push_metatable(index) || is_fixed(stack, top + 1);
    let mut cursor = 0;
    stack.set_top(top);
    while is_all_fixed && let Some(next) = stack.push_entry_with_object(index, cursor) {
        is_all_fixed = is_fixed(stack, top + 1) && is_fixed(stack, top + 2);
        stack.set_top(top);
        cursor = next;
    }
    if is_all_fixed {
        host.set_sharing(address, Sharing::Constant);
    }
    is_all_fixed
}
