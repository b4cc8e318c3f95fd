//! Iteration over tables in a fixed order: `next`, `pairs` and the function that wraps each loop.
//!
//! Luau's own order follows addresses, and would differ from run to run. Ours is numbers rising,
//! strings by their bytes, booleans, handles by their numbers, and then other objects in the order
//! of their creation. A list is in that order already, and keeps Luau's fast loop.

use std::cmp::Ordering;

use super::objects::Sharing;
use super::{NativeReturn, Stack, StackIndex, Type, Value, native};

/// The item of a list of sorted keys that counts those visited.
const KEYS_DONE: usize = 0;

/// A table key, with the variants in the order of iteration.
#[derive(PartialEq, PartialOrd)]
enum Key<'a> {
    Nil,
    Number(f64),
    String(&'a [u8]),
    Boolean(bool),
    Handle(u32),
    Object(Type, u32),
}

/// A total order, since NaN cannot be a key.
fn compare(a: &Key, b: &Key) -> Ordering {
    a.partial_cmp(b).unwrap_or(Ordering::Equal)
}

fn key_of<'a>(stack: &Stack, value: Value<'a>) -> Key<'a> {
    match value {
        Value::Nil => Key::Nil,
        Value::Number(number) => Key::Number(number),
        Value::String(bytes) => Key::String(bytes),
        Value::Boolean(flag) => Key::Boolean(flag),
        Value::Object(kind, address) => match stack.host().object_info(address) {
            info if info.sharing == Sharing::Handle => Key::Handle(info.serial),
            info => Key::Object(kind, info.serial),
        },
    }
}

impl Stack<'_> {
    /// The cursors of a table's entries, in the order of their keys.
    pub fn sorted_cursors(&self, table: StackIndex) -> Vec<usize> {
        let mut keys: Vec<_> = self
            .entries(table, 0)
            .map(|(cursor, key, _)| (key_of(self, key), cursor))
            .collect();
        keys.sort_unstable_by(|a, b| compare(&a.0, &b.0));
        keys.into_iter().map(|(_, cursor)| cursor).collect()
    }

    /// Replaces a handle with the table that it reads as.
    #[inline]
    pub fn unwrap_handle(&mut self, index: StackIndex) {
        if let Some(extension) = self.host().extension.get() {
            (extension.unwrap_handle)(self, index);
        }
    }
}

/// Takes what stands between `in` and `do`, and returns what to loop over. It captures `next`.
pub fn in_order(stack: &mut Stack) -> NativeReturn {
    let count = stack.top();
    // `pairs(t)` and `next, t` take no notice of metamethods.
    let is_raw = stack.type_of(1) == Type::Function
        && stack.type_of(2) == Type::Table
        && stack.type_of(3) == Type::Nil
        && is_next(stack);
    if is_raw {
        stack.set_top(2);
        stack.replace(1);
    } else if stack.type_of(1) != Type::Table {
        return NativeReturn::Values(count);
    }

    // Only a table with a metatable can be a handle.
    let mut has_metatable = stack.push_metatable(1);
    if has_metatable {
        stack.pop(1);
        stack.unwrap_handle(1);
        has_metatable = stack.push_metatable(1);
    }
    let has_loop_metamethod =
        has_metatable && (stack.has_metamethod(1, "__iter") || stack.has_metamethod(1, "__call"));
    if has_loop_metamethod && !is_raw {
        stack.set_top(count);
        return NativeReturn::Values(count);
    }
    stack.set_top(1);
    // Luau's own loop would call the metamethods that `pairs` passes over.
    if has_loop_metamethod || !stack.is_list(1) {
        push_sorted_keys(stack);
        stack.push_number(0.0);
        stack.set_item(2, KEYS_DONE);
        stack.push_native(native!(next_sorted), c"next", 2);
    }
    NativeReturn::Values(1)
}

fn is_next(stack: &mut Stack) -> bool {
    stack.push_captured(1);
    let is_same = stack.get(1) == stack.last();
    stack.pop(1);
    is_same
}

/// Pushes a list of the keys of the first argument.
fn push_sorted_keys(stack: &mut Stack) {
    let count = stack.entries(1, 0).count();
    stack.charge(count as u64 * u64::from(count.max(2).ilog2()));
    let cursors = stack.sorted_cursors(1);
    let keys = stack.push_table(count, 1);
    for (place, cursor) in (1..).zip(cursors) {
        stack.push_entry(1, cursor);
        stack.pop(1);
        stack.set_item(keys, place);
    }
}

/// The iterator of one loop. It captures a table and its sorted keys, and skips those that the loop
/// has removed.
fn next_sorted(stack: &mut Stack) -> NativeReturn {
    let table = 1;
    let keys = 2;
    stack.set_top(0);
    stack.push_captured(1);
    stack.push_captured(2);
    stack.push_item(keys, KEYS_DONE);
    let mut place = stack.last().number().unwrap_or_default() as usize + 1;
    while stack.push_item(keys, place) != Type::Nil {
        stack.push_copy(stack.top());
        if stack.raw_get(table) != Type::Nil {
            stack.push_number(place as f64);
            stack.set_item(keys, KEYS_DONE);
            return NativeReturn::Values(2);
        }
        stack.pop(2);
        place += 1;
    }
    NativeReturn::Values(1)
}

/// `next`. Unless the table is a list, each call scans it for the least key after the given one.
pub fn next(stack: &mut Stack) -> NativeReturn {
    stack.require_table(1);
    stack.set_top(2);
    if !stack.is_list(1) {
        stack.unwrap_handle(1);
    }
    let (cursor, scanned) = match key_of(stack, stack.get(2)) {
        Key::Nil if stack.is_list(1) => (Some(0), 0),
        Key::Number(index) if index >= 0.0 && stack.is_list(1) => {
            (Some((index as usize).min(stack.length(1))), 0)
        }
        previous => find_successor(stack, &previous),
    };
    stack.charge(scanned);
    if let Some(cursor) = cursor
        && stack.push_entry(1, cursor).is_some()
    {
        return NativeReturn::Values(2);
    }
    stack.push_nil();
    NativeReturn::Values(1)
}

/// The cursor of the first argument's least key after `previous`, and the number of its keys.
fn find_successor(stack: &Stack, previous: &Key) -> (Option<usize>, u64) {
    let mut count = 0;
    let mut least: Option<(Key, usize)> = None;
    for (cursor, key, _) in stack.entries(1, 0) {
        count += 1;
        let key = key_of(stack, key);
        if key > *previous && least.as_ref().is_none_or(|(least, _)| key < *least) {
            least = Some((key, cursor));
        }
    }
    (least.map(|(_, cursor)| cursor), count)
}

/// `pairs`. It captures `next`.
pub fn pairs(stack: &mut Stack) -> NativeReturn {
    stack.require_table(1);
    stack.push_captured(1);
    stack.push_copy(1);
    stack.push_nil();
    NativeReturn::Values(3)
}
