//! The standard library as a script sees it. Nothing in it touches a file, a clock or an address.
//!
//! Luau's libraries are opened, some functions are removed or wrapped, and all is frozen. A wrapper
//! either hides something that varies between runs, or charges for work that Luau cannot interrupt.

use std::collections::VecDeque;
use std::ffi::CStr;

use super::host::BYTES_PER_STEP;
use super::{Native, NativeReturn, Stack, Type, Value, chance, native, order};

/// The function through which every loop over a table goes.
pub const IN_ORDER: &str = "__in_order";

/// A library, a function in it, and the native that takes its place and captures the original.
pub type Replacement = (&'static str, &'static CStr, Native);

const REMOVED: [(&str, &str); 5] = [
    ("_G", "gcinfo"),
    ("_G", "getfenv"),
    ("_G", "setfenv"),
    ("_G", "newproxy"),
    ("table", "foreach"),
];

const REPLACED: [Replacement; 12] = [
    ("_G", c"next", native!(order::next)),
    ("_G", c"tostring", native!(without_addresses)),
    (
        "math",
        c"random",
        native!(|stack| chance::random(stack, chance::draw)),
    ),
    ("math", c"randomseed", native!(|_| NativeReturn::Values(0))),
    ("string", c"format", native!(without_addresses)),
    ("string", c"find", native!(search)),
    ("string", c"gmatch", native!(search)),
    ("string", c"gsub", native!(search)),
    ("string", c"match", native!(search)),
    ("string", c"split", native!(search)),
    ("table", c"move", native!(move_items)),
    ("table", c"sort", native!(sort)),
];

/// Globals that capture another global: the name, the name in errors, the captured name, and the
/// function.
const CAPTURING: [(&str, &CStr, &str, Native); 3] = [
    (IN_ORDER, c"for", "next", native!(order::in_order)),
    ("pairs", c"pairs", "next", native!(order::pairs)),
    ("print", c"print", "tostring", native!(print)),
];

const PRINT_STEPS: u64 = 20;
const MAX_PRINTED_LINES: usize = 20;
const MAX_PRINTED_BYTES: usize = 200;

/// Freezes the libraries, and gives the script an empty table of globals in front of them.
pub fn install(stack: &mut Stack, replaced: &[Replacement]) {
    let libraries = stack.push_globals();
    for (library, name) in REMOVED {
        stack.push_named(libraries, library);
        stack.push_nil();
        stack.set_named(libraries + 1, name);
        stack.pop(1);
    }
    for (library, name, function) in REPLACED.iter().chain(replaced) {
        stack.push_named(libraries, library);
        stack.push_named(libraries + 1, &name.to_string_lossy());
        stack.push_native(*function, name, 1);
        stack.set_named(libraries + 1, &name.to_string_lossy());
        stack.pop(1);
    }
    for (global, name, captured, function) in CAPTURING {
        stack.push_named(libraries, captured);
        stack.push_native(function, name, 1);
        stack.set_named(libraries, global);
    }

    // `_G` is the script's own table. `share` reaches it, so it is made writable again.
    let globals = stack.push_table(0, 0);
    stack.push_copy(globals);
    stack.set_named(libraries, "_G");
    stack.share(libraries);
    stack.set_frozen(globals, false);
    let metatable = stack.push_table(0, 2);
    stack.push_copy(libraries);
    stack.set_named(metatable, "__index");
    stack.push_boolean(false);
    stack.set_named(metatable, "__metatable");
    stack.set_metatable(globals);
    stack.set_globals();
    stack.pop(1);
}

/// Inside a replacement, calls the function that it replaced with the arguments on the stack.
pub fn call_original(stack: &mut Stack) -> NativeReturn {
    stack.push_captured(1);
    stack.insert(1);
    stack.call(stack.top() - 1);
    NativeReturn::Values(stack.top())
}

/// Replaces each argument that would print as an address with a name that its game fixes.
fn without_addresses(stack: &mut Stack) -> NativeReturn {
    for index in 1..=stack.top() {
        let Value::Object(kind, address) = stack.get(index) else {
            continue;
        };
        match kind {
            Type::Table if stack.has_metamethod(index, "__tostring") => continue,
            Type::Table => stack.push_string(&format!(
                "table: {}",
                stack.host().object_info(address).serial
            )),
            Type::Function | Type::Thread => stack.push_string(kind.name()),
            _ => continue,
        }
        stack.replace(index);
    }
    call_original(stack)
}

/// Keeps the latest lines for findings and views, since a script never writes to the terminal
/// itself. It captures `tostring`.
fn print(stack: &mut Stack) -> NativeReturn {
    let count = stack.top();
    let mut line = Vec::new();
    stack.charge(PRINT_STEPS + count as u64);
    for index in 1..=count {
        stack.push_captured(1);
        stack.push_copy(index);
        stack.call(1);
        if let Value::String(word) = stack.last() {
            if index > 1 {
                line.push(b' ');
            }
            line.extend(word.iter().take(MAX_PRINTED_BYTES));
            line.truncate(MAX_PRINTED_BYTES);
        }
        stack.set_top(count);
    }
    let mut printed = stack.host().printed.borrow_mut();
    printed.push_back(String::from_utf8_lossy(&line).into());
    keep_latest(&mut printed);
    NativeReturn::Values(0)
}

pub fn keep_latest(printed: &mut VecDeque<String>) {
    printed.drain(..printed.len().saturating_sub(MAX_PRINTED_LINES));
}

fn string_length(value: Value) -> Option<u64> {
    match value {
        Value::String(bytes) => Some(bytes.len() as u64),
        _ => None,
    }
}

// Nothing can stop the next three once they start, so they pay in advance for the most that they
// may do.

fn search(stack: &mut Stack) -> NativeReturn {
    let subject = string_length(stack.get(1)).unwrap_or(1);
    let pattern = string_length(stack.get(2)).unwrap_or(1);
    stack.charge(subject * pattern / BYTES_PER_STEP);
    call_original(stack)
}

fn move_items(stack: &mut Stack) -> NativeReturn {
    // Luau turns a bound that does not fit in 32 bits into an arbitrary number.
    const MAX_BOUND: f64 = 2e9;
    let first = stack.number_argument(2);
    let last = stack.number_argument(3);
    let is_in_range = first.abs() < MAX_BOUND && last.abs() < MAX_BOUND;
    stack.charge(if is_in_range {
        (last - first) as u64
    } else {
        u64::MAX
    });
    call_original(stack)
}

fn sort(stack: &mut Stack) -> NativeReturn {
    stack.require_table(1);
    let count = stack.length(1) as u64;
    let bytes: u64 = stack.items(1).filter_map(string_length).sum();
    stack.charge((count + bytes / BYTES_PER_STEP) * u64::from(count.max(1).ilog2()));
    call_original(stack)
}
