//! Copies a table and all that it holds, keeping cycles and shared parts as they are.

use super::host::STEP_LIMIT;
use super::marks::{Mark, Sharing};
use super::{Attempt, Cause, Fault, Index, Slot, Stack, Type, Value};

/// How deep frozen tables may nest and still be found to need no copy.
const FROZEN_DEPTH: u32 = 16;
const STEPS_OF_A_TABLE: u64 = 8;

/// For the number of a handle, the slot of another that is to take its place in the copy.
pub type Exchange<'a> = &'a dyn Fn(u32) -> Option<Slot>;

/// For each clone, its original's address and whether that is frozen.
pub type Originals = Vec<(usize, bool)>;

/// Replaces the table on top of the stack with a copy. It has the steps of one call.
pub fn copy_top(stack: &mut Stack, originals: &mut Originals, exchange: Exchange) -> Attempt<()> {
    let first = stack.top() + 1;
    let last_step = stack.host().steps.get() + STEP_LIMIT;
    originals.clear();
    let mut copier = Copier {
        stack,
        first,
        last_step,
        last_metatable: 0,
        originals,
        exchange,
    };
    copier.stack.push_copy(first - 1);
    copier.clone_top()?;
    copier.stack.pop(1);
    let mut done = 0;
    while let Some(&(_, is_frozen)) = copier.originals.get(done) {
        let clone = first + done as Index;
        copier.mend(clone)?;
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
    Clone(Index),
    Handle(Slot),
}

/// Each table is cloned onto the stack when first met, and the clones are then mended in turn to hold clones. So
/// there is no recursion, however deep the tables nest.
struct Copier<'a, 'm> {
    stack: &'a mut Stack<'m>,
    /// Where the clones start on the stack. What is being looked at lies above the last.
    first: Index,
    last_step: u64,
    last_metatable: usize,
    originals: &'a mut Originals,
    exchange: Exchange<'a>,
}

impl Copier<'_, '_> {
    #[inline]
    fn mend(&mut self, table: Index) -> Attempt<()> {
        let mut moved_keys = Vec::new();
        let mut cursor = 0;
        while let Some(next) = self.stack.push_entry_with_object(table, cursor) {
            cursor = next;
            if let Some(value) = self.take()? {
                self.stack.push_copy(self.stack.top());
                self.push(value);
                self.stack.set(table);
            }
            moved_keys.extend(self.take()?.map(|key| (next - 1, key)));
            self.stack.host().count(1);
        }
        if !moved_keys.is_empty() {
            self.move_keys(table, &moved_keys);
        }
        if !self.stack.push_metatable(table) {
            return Ok(());
        }
        // A table that was meant to be weak keeps everything, so each copy would take longer than the last.
        let address = self.stack.address(self.stack.top());
        if std::mem::replace(&mut self.last_metatable, address) != address
            && self.stack.has_metamethod(table, "__mode")
        {
            return Err(Cause::Weak.at(None));
        }
        if let Some(metatable) = self.take()? {
            self.push(metatable);
            self.stack.set_metatable(table);
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, counterpart: Counterpart) {
        match counterpart {
            Counterpart::Clone(index) => self.stack.push_copy(index),
            Counterpart::Handle(slot) => _ = self.stack.push_slot(slot),
        }
    }

    /// Pops a value. Returns its counterpart, unless the value can serve as it is.
    #[inline]
    fn take(&mut self) -> Attempt<Option<Counterpart>> {
        let counterpart = match self.stack.last() {
            Value::Object(kind, address) if kind.is_object() => self.counterpart(kind, address)?,
            _ => None,
        };
        self.stack.pop(1);
        Ok(counterpart)
    }

    fn counterpart(&mut self, kind: Type, address: usize) -> Attempt<Option<Counterpart>> {
        let mark = self.stack.host().mark(address);
        Ok(match mark.sharing {
            Sharing::Constant => None,
            Sharing::Handle => (self.exchange)(mark.serial).map(Counterpart::Handle),
            _ if self
                .originals
                .get(mark.clone as usize)
                .is_some_and(|(original, _)| *original == address) =>
            {
                Some(Counterpart::Clone(self.first + mark.clone as Index))
            }
            _ if kind != Type::Table => return Err(uncopyable(self.stack)),
            _ if self.stack.is_frozen(self.stack.top()) && needs_no_copy(self.stack) => None,
            _ => Some(Counterpart::Clone(self.clone_top()?)),
        })
    }

    /// Adds a clone of the table on top to the others, and returns its place.
    #[inline]
    fn clone_top(&mut self) -> Attempt<Index> {
        let stack = &mut *self.stack;
        let number = self.originals.len() as u32;
        let host = stack.host();
        let original = stack.top();
        host.count(STEPS_OF_A_TABLE + stack.length(original) as u64 / 2);
        if !host.has_room()
            || host.steps.get() > self.last_step
            || number % 16 == 0 && !stack.has_room_for(100)
        {
            return Err(Cause::Size.at(None));
        }
        let address = stack.last().address().unwrap_or_default();
        self.originals.push((address, stack.is_frozen(original)));
        stack.push_clone(original);
        let mut marks = host.marks.borrow_mut();
        let mark = marks.of(address);
        mark.clone = number;
        let mark = Mark { clone: 0, ..*mark };
        *marks.of(stack.last().address().unwrap_or_default()) = mark;
        stack.insert(self.first + number as Index);
        Ok(self.first + number as Index)
    }

    /// Takes the old keys out before putting their counterparts in, since a new key may move every entry.
    #[cold]
    fn move_keys(&mut self, table: Index, keys: &[(usize, Counterpart)]) {
        let values = self.stack.push_table(keys.len(), 0);
        for (place, (cursor, _)) in (1..).zip(keys) {
            self.stack.push_entry(table, *cursor);
            self.stack.set_item(values, place);
            self.stack.push_nil();
            self.stack.set(table);
        }
        for (place, (_, key)) in (1..).zip(keys) {
            self.push(*key);
            self.stack.push_item(values, place);
            self.stack.set(table);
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
    is_constant(stack, stack.top(), FROZEN_DEPTH)
}

/// Looks down to `depth` tables. The answer is marked either way, so that no table is looked through twice.
fn is_constant(stack: &mut Stack, index: Index, depth: u32) -> bool {
    let Value::Object(kind, address) = stack.get(index) else {
        return true;
    };
    let host = stack.host();
    let top = stack.top();
    let sharing = host.mark(address).sharing;
    if sharing != Sharing::Untested || kind != Type::Table || depth == 0 || !stack.is_frozen(index)
    {
        return sharing == Sharing::Constant || !kind.is_object();
    }
    // A longer cycle that comes back here finds this mark.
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
