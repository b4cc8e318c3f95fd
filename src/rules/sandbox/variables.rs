//! Saves and restores a script's globals and top-level locals.
//!
//! They belong to the position, like its state. So no game leaves a trace in the next, and a bot's
//! look-ahead leaves none in the game. A top-level local lives on as an upvalue of the functions
//! that use it, and is read and written through one of those.

use std::collections::HashSet;

use super::copy::needs_no_copy;
use super::host::{MODULE, STATE};
use super::objects::Sharing;
use super::{Slot, Stack, StackIndex, Type, Value};

// The items of a position's root table.
pub const ROOT_STATE: usize = 1;
const ROOT_GLOBALS: usize = 2;
const ROOT_LOCALS: usize = 3;

/// A top-level local, as an upvalue of a function.
struct Upvalue {
    function: Slot,
    /// From 1.
    number: u8,
    /// Otherwise it always holds the position's copy of one table.
    is_assigned: bool,
}

/// The top-level locals whose values may differ between positions.
pub struct Variables(Vec<Upvalue>);

impl Variables {
    /// To be called just after the script's top level has run. A local is left out if its name is
    /// not among the `assigned` and its value is immutable.
    pub fn find(stack: &mut Stack, assigned: &HashSet<String>) -> Variables {
        let found = stack.push_table(0, 0);
        let walk = ObjectWalk {
            found,
            seen: HashSet::new(),
        };
        let mut variables = Vec::new();
        for place in walk.find_functions(stack) {
            stack.set_top(found);
            stack.push_item(found, place);
            let function = stack.top();
            for number in 1..=u8::MAX {
                let Some(name) = stack.push_upvalue(function, number) else {
                    break;
                };
                // An upvalue with no name is a built-in function's, such as the cursor of `gmatch`.
                let is_assigned =
                    name.is_empty() || assigned.contains(&*String::from_utf8_lossy(name));
                if is_assigned || !needs_no_copy(stack) {
                    stack.push_copy(function);
                    variables.push(Upvalue {
                        function: stack.pop_to_slot(),
                        number,
                        is_assigned,
                    });
                }
            }
        }
        stack.set_top(found - 1);
        Variables(without_shared(stack, variables))
    }

    /// Pushes an empty root table with room for these variables.
    pub fn push_root(&self, stack: &mut Stack) -> StackIndex {
        stack.push_table(ROOT_LOCALS - 1 + self.0.len(), 0)
    }

    /// Writes the values that the script sees into a root.
    pub fn save(&self, stack: &mut Stack, root: Slot) {
        stack.push_slot(root);
        let root = stack.top();
        let globals = stack.push_globals();
        if stack.entries(globals, 0).next().is_some() {
            let clone = stack.push_clone(globals);
            stack.push_nil();
            stack.set_metatable(clone);
        } else {
            stack.push_nil();
        }
        stack.set_item(root, ROOT_GLOBALS);
        for (
            place,
            Upvalue {
                function, number, ..
            },
        ) in (ROOT_LOCALS..).zip(&self.0)
        {
            stack.set_top(root);
            stack.push_slot(*function);
            stack.push_upvalue(root + 1, *number);
            stack.set_item(root, place);
        }
        stack.set_top(root - 1);
    }

    /// Makes the script see the values of a root.
    pub fn restore(&self, stack: &mut Stack, root: Slot) {
        stack.push_slot(root);
        let root = stack.top();
        let globals = stack.push_globals();
        stack.push_item(root, ROOT_STATE);
        stack.set_slot(STATE);
        if stack.entries(globals, 0).next().is_some() {
            stack.clear(globals);
        }
        if stack.push_item(root, ROOT_GLOBALS) == Type::Table {
            stack.each_entry(globals + 1, |stack| stack.raw_set(globals));
        }
        for (
            place,
            Upvalue {
                function, number, ..
            },
        ) in (ROOT_LOCALS..).zip(&self.0)
        {
            stack.set_top(root);
            stack.push_slot(*function);
            stack.push_item(root, place);
            stack.set_upvalue(root + 1, *number);
        }
        stack.set_top(root - 1);
    }

    /// The name of a local that is not as `save` left it in this root.
    pub fn changed(&self, stack: &mut Stack, root: Slot) -> Option<String> {
        let top = stack.top();
        for (place, upvalue) in (ROOT_LOCALS..).zip(&self.0) {
            if !upvalue.is_assigned {
                continue;
            }
            let Upvalue {
                function, number, ..
            } = upvalue;
            stack.push_slot(root);
            stack.push_slot(*function);
            stack.push_item(top + 1, place);
            stack.push_upvalue(top + 2, *number);
            let is_same = match (stack.get(top + 3), stack.last()) {
                // By bits, so that a NaN equals itself.
                (Value::Number(old), Value::Number(new)) => old.to_bits() == new.to_bits(),
                (old, new) => old == new,
            };
            if !is_same {
                let name = stack.push_upvalue(top + 2, *number).unwrap_or_default();
                let name = String::from_utf8_lossy(name).into_owned();
                stack.set_top(top);
                return Some(name);
            }
            stack.set_top(top);
        }
        None
    }
}

/// Keeps one upvalue for each local, though many functions may share it. Luau does not tell which do,
/// so each local in turn is given a mark, which its other upvalues then show.
fn without_shared(stack: &mut Stack, mut upvalues: Vec<Upvalue>) -> Vec<Upvalue> {
    // It keeps the locals' values meanwhile, and is the mark too.
    let values = stack.push_table(upvalues.len(), 0);
    let mut kept = 0;
    upvalues.retain(|upvalue| {
        stack.set_top(values);
        stack.push_slot(upvalue.function);
        stack.push_upvalue(values + 1, upvalue.number);
        if stack.last() == stack.get(values) {
            return false;
        }
        kept += 1;
        stack.set_item(values, kept);
        stack.push_copy(values);
        stack.set_upvalue(values + 1, upvalue.number);
        true
    });
    for (place, upvalue) in (1..).zip(&upvalues) {
        stack.set_top(values);
        stack.push_slot(upvalue.function);
        stack.push_item(values, place);
        stack.set_upvalue(values + 1, upvalue.number);
    }
    stack.set_top(values - 1);
    upvalues
}

/// A breadth-first search of the objects that the globals and the module reach.
struct ObjectWalk {
    /// The queue: a Luau list of the objects whose addresses are in `seen`.
    found: StackIndex,
    seen: HashSet<usize>,
}

impl ObjectWalk {
    /// Marks each function as shared by all positions, and returns their places in `found`.
    fn find_functions(mut self, stack: &mut Stack) -> Vec<usize> {
        let globals = stack.push_globals();
        self.add_entries(stack, globals);
        stack.push_slot(MODULE);
        self.add(stack, stack.top());

        let mut functions = Vec::new();
        let mut place = 0;
        while place < self.seen.len() {
            place += 1;
            stack.set_top(self.found);
            let kind = stack.push_item(self.found, place);
            let object = stack.top();
            if kind == Type::Table {
                self.add_entries(stack, object);
                if stack.push_metatable(object) {
                    self.add(stack, stack.top());
                }
            } else if kind == Type::Function {
                functions.push(place);
                stack
                    .host()
                    .set_sharing(stack.address(object), Sharing::Constant);
                self.add_upvalues(stack, object);
            }
        }
        functions
    }

    fn add_upvalues(&mut self, stack: &mut Stack, function: StackIndex) {
        for number in 1..=u8::MAX {
            if stack.push_upvalue(function, number).is_none() {
                break;
            }
            self.add(stack, stack.top());
        }
    }
    fn add(&mut self, stack: &mut Stack, index: StackIndex) {
        if let Value::Object(kind, address) = stack.get(index)
            && kind.is_object()
            && !stack.host().object_info(address).is_shared()
            && self.seen.insert(address)
        {
            stack.push_copy(index);
            stack.set_item(self.found, self.seen.len());
        }
    }

    fn add_entries(&mut self, stack: &mut Stack, table: StackIndex) {
        stack.each_entry(table, |stack| {
            self.add(stack, stack.top() - 1);
            self.add(stack, stack.top());
        });
    }
}
