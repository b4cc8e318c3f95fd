//! A fixed order for a table's keys: numbers rising, strings by their bytes, booleans, then objects as they were made.

use std::cmp::Ordering;

use super::marks::Sharing;
use super::{Index, Reply, Stack, Type, Value, native};

#[derive(PartialEq, PartialOrd)]
enum Key<'a> {
    Nil,
    Number(f64),
    Text(&'a [u8]),
    Flag(bool),
    Handle(u32),
    Object(Type, u32),
}

fn key_of<'a>(stack: &Stack, value: Value<'a>) -> Key<'a> {
    match value {
        Value::Nil => Key::Nil,
        Value::Number(number) => Key::Number(number),
        Value::Text(bytes) => Key::Text(bytes),
        Value::Flag(flag) => Key::Flag(flag),
        Value::Object(kind, address) => match stack.host().mark(address) {
            mark if mark.sharing == Sharing::Handle => Key::Handle(mark.serial),
            mark => Key::Object(kind, mark.serial),
        },
    }
}

impl Stack<'_> {
    /// The cursors of a table's entries, in the order of their keys.
    pub fn sorted_cursors(&self, table: Index) -> Vec<usize> {
        let mut keys: Vec<_> = self
            .entries(table, 0)
            .map(|(cursor, key, _)| (key_of(self, key), cursor))
            .collect();
        keys.sort_unstable_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal));
        keys.into_iter().map(|(_, cursor)| cursor).collect()
    }

    /// Replaces a handle with the table that it reads as.
    #[inline]
    pub fn make_plain(&mut self, index: Index) {
        if let Some(guest) = self.host().guest.get() {
            (guest.make_plain)(self, index);
        }
    }
}

/// Takes what stands between `in` and `do`, and returns what to loop over. Holds `next`.
pub fn in_order(stack: &mut Stack) -> Reply {
    let count = stack.top();
    let is_raw = match stack.type_of(1) {
        Type::Table => false,
        Type::Function
            if stack.type_of(2) == Type::Table
                && stack.type_of(3) == Type::Nil
                && is_next(stack) =>
        {
            stack.set_top(2);
            stack.replace(1);
            true
        }
        _ => return Reply::Values(count),
    };
    let has_metatable = stack.push_metatable(1) && {
        stack.pop(1);
        stack.make_plain(1);
        stack.push_metatable(1)
    };
    if has_metatable
        && !is_raw
        && (stack.has_metamethod(1, "__iter") || stack.has_metamethod(1, "__call"))
    {
        stack.set_top(count);
        return Reply::Values(count);
    }
    stack.set_top(1);
    if has_metatable || !stack.is_list(1) {
        push_sorted_keys(stack);
        stack.push_number(0.0);
        stack.set_item(2, 0);
        stack.push_native(native!(next_sorted), c"next", 2);
    }
    Reply::Values(1)
}

fn is_next(stack: &mut Stack) -> bool {
    stack.push_own(1);
    let is_same = stack.get(1) == stack.last();
    stack.pop(1);
    is_same
}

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

/// Holds a table and its sorted keys, whose item 0 is how many are done. Skips what the loop has removed.
fn next_sorted(stack: &mut Stack) -> Reply {
    let [table, keys] = [1, 2];
    stack.set_top(0);
    stack.push_own(1);
    stack.push_own(2);
    stack.push_item(keys, 0);
    let mut place = stack.last().number().unwrap_or_default() as usize + 1;
    while stack.push_item(keys, place) != Type::Nil {
        stack.push_copy(stack.top());
        if stack.look_up(table) != Type::Nil {
            stack.push_number(place as f64);
            stack.set_item(keys, 0);
            return Reply::Values(2);
        }
        stack.pop(2);
        place += 1;
    }
    Reply::Values(1)
}

pub fn next(stack: &mut Stack) -> Reply {
    stack.require_table(1);
    stack.set_top(2);
    if !stack.is_list(1) {
        stack.make_plain(1);
    }
    let mut count = 0;
    let cursor = match key_of(stack, stack.get(2)) {
        Key::Nil if stack.is_list(1) => Some(0),
        Key::Number(index) if index >= 0.0 && stack.is_list(1) => {
            Some((index as usize).min(stack.length(1)))
        }
        previous => {
            let keys = stack
                .entries(1, 0)
                .inspect(|_| count += 1)
                .map(|(cursor, key, _)| (key_of(stack, key), cursor));
            let later = keys.filter(|(key, _)| *key > previous);
            later
                .min_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal))
                .map(|(_, cursor)| cursor)
        }
    };
    stack.charge(count);
    if cursor
        .and_then(|cursor| stack.push_entry(1, cursor))
        .is_some()
    {
        return Reply::Values(2);
    }
    stack.push_nil();
    Reply::Values(1)
}

/// Holds `next`.
pub fn pairs(stack: &mut Stack) -> Reply {
    stack.require_table(1);
    stack.push_own(1);
    stack.push_copy(1);
    stack.push_nil();
    Reply::Values(3)
}
