//! All that a script can reach. Nothing here touches a file, a clock or an address.

use std::collections::VecDeque;
use std::ffi::CStr;

use super::host::BYTES_PER_STEP;
use super::{Native, Reply, Stack, Type, Value, chance, native, order};

/// The function through which every loop over a table goes.
pub const IN_ORDER: &str = "__in_order";

/// A library, a function in it, and what takes its place. That holds the function that it replaces.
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
    ("math", c"randomseed", native!(|_| Reply::Values(0))),
    ("string", c"format", native!(without_addresses)),
    ("string", c"find", native!(search)),
    ("string", c"gmatch", native!(search)),
    ("string", c"gsub", native!(search)),
    ("string", c"match", native!(search)),
    ("string", c"split", native!(search)),
    ("table", c"move", native!(move_items)),
    ("table", c"sort", native!(sort)),
];

/// A global, the one that it holds, and what it is.
const HOLDING: [(&str, &CStr, &str, Native); 3] = [
    (IN_ORDER, c"for", "next", native!(order::in_order)),
    ("pairs", c"pairs", "next", native!(order::pairs)),
    ("print", c"print", "tostring", native!(print)),
];

const PRINTED_LINES: usize = 20;
const PRINTED_BYTES: usize = 200;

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
    for (global, name, held, function) in HOLDING {
        stack.push_named(libraries, held);
        stack.push_native(function, name, 1);
        stack.set_named(libraries, global);
    }
    let own = stack.push_table(0, 0);
    stack.push_copy(own);
    stack.set_named(libraries, "_G");
    stack.share(libraries);
    stack.set_frozen(own, false);
    let metatable = stack.push_table(0, 2);
    stack.push_copy(libraries);
    stack.set_named(metatable, "__index");
    stack.push_flag(false);
    stack.set_named(metatable, "__metatable");
    stack.set_metatable(own);
    stack.set_globals();
    stack.pop(1);
}

/// Goes on as the replaced function, with the arguments as they now are.
pub fn carry_on(stack: &mut Stack) -> Reply {
    stack.push_own(1);
    stack.insert(1);
    stack.call(stack.top() - 1);
    Reply::Values(stack.top())
}

/// Replaces each argument that would print as an address with a name that its game fixes.
fn without_addresses(stack: &mut Stack) -> Reply {
    for index in 1..=stack.top() {
        let Value::Object(kind, address) = stack.get(index) else {
            continue;
        };
        match kind {
            Type::Table if stack.has_metamethod(index, "__tostring") => continue,
            Type::Table => {
                stack.push_text(&format!("table: {}", stack.host().mark(address).serial))
            }
            Type::Function | Type::Thread => stack.push_text(kind.name()),
            _ => continue,
        }
        stack.replace(index);
    }
    carry_on(stack)
}

/// Keeps the latest lines for findings and views. A script never writes to the terminal itself. Holds `tostring`.
fn print(stack: &mut Stack) -> Reply {
    let count = stack.top();
    let mut line = Vec::new();
    stack.charge(20 + count as u64);
    for index in 1..=count {
        stack.push_own(1);
        stack.push_copy(index);
        stack.call(1);
        if let Value::Text(word) = stack.last() {
            line.extend(
                (index > 1)
                    .then_some(&b' ')
                    .into_iter()
                    .chain(word)
                    .take(PRINTED_BYTES - line.len()),
            );
        }
        stack.set_top(count);
    }
    let mut printed = stack.host().printed.borrow_mut();
    printed.push_back(String::from_utf8_lossy(&line).into());
    keep_latest(&mut printed);
    Reply::Values(0)
}

pub fn keep_latest(printed: &mut VecDeque<String>) {
    printed.drain(..printed.len().saturating_sub(PRINTED_LINES));
}

// Nothing can stop the next three once they start, so they pay in advance for the most that they may do.

fn search(stack: &mut Stack) -> Reply {
    let length = |index| {
        if let Value::Text(bytes) = stack.get(index) {
            bytes.len() as u64
        } else {
            1
        }
    };
    stack.charge(length(1) * length(2) / BYTES_PER_STEP);
    carry_on(stack)
}

fn move_items(stack: &mut Stack) -> Reply {
    // Luau turns a bound that is out of range into any number.
    let [first, last] =
        [2, 3].map(|index| Some(stack.number_argument(index)).filter(|bound| bound.abs() < 2e9));
    stack.charge(
        first
            .zip(last)
            .map_or(u64::MAX, |(first, last)| (last - first) as u64),
    );
    carry_on(stack)
}

fn sort(stack: &mut Stack) -> Reply {
    stack.require_table(1);
    let count = stack.length(1) as u64;
    let bytes: u64 = stack
        .items(1)
        .map(|item| {
            if let Value::Text(text) = item {
                text.len() as u64
            } else {
                0
            }
        })
        .sum();
    stack.charge((count + bytes / BYTES_PER_STEP) * u64::from(count.max(1).ilog2()));
    carry_on(stack)
}
