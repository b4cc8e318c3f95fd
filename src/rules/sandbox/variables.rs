//! A script's globals and top-level locals belong to the position, like its state. So no game leaves a trace in
//! the next, and a bot's look-ahead leaves none in the game.

use std::collections::HashSet;

use super::copy::needs_no_copy;
use super::host::{MODULE, STATE};
use super::marks::Sharing;
use super::{Index, Slot, Stack, Type, Value};

// The items of a position's root table.
pub const ROOT_STATE: usize = 1;
const ROOT_GLOBALS: usize = 2;
const ROOT_LOCALS: usize = 3;

/// The top-level locals whose values may differ between positions, each as a function and one of its upvalues.
#[derive(Default)]
pub struct Variables(Vec<(Slot, u8)>);

impl Variables {
    /// Looks through the globals and the module, just after the script's top level has run.
    pub fn find(stack: &mut Stack, assigned: &HashSet<String>) -> Variables {
        let mut search = Search {
            found: stack.push_table(0, 0),
            seen: HashSet::new(),
        };
        let found = search.found;
        let object = search.found + 1;
        stack.push_globals();
        search.add_entries(stack, object);
        stack.push_slot(MODULE);
        search.add(stack, stack.top());
        let mut done = 0;
        let mut functions = Vec::new();
        while done < search.seen.len() {
            done += 1;
            stack.set_top(found);
            match stack.push_item(found, done) {
                Type::Table => {
                    search.add_entries(stack, object);
                    if stack.push_metatable(object) {
                        search.add(stack, stack.top());
                    }
                }
                Type::Function => {
                    functions.push(done);
                    stack.host().set_sharing(
                        stack.last().address().unwrap_or_default(),
                        Sharing::Constant,
                    );
                    for number in 1..=u8::MAX {
                        if stack.push_upvalue(object, number).is_none() {
                            break;
                        }
                        search.add(stack, stack.top());
                    }
                }
                _ => {}
            }
        }
        let mut variables = Vec::new();
        for function in functions {
            stack.set_top(found);
            stack.push_item(found, function);
            for number in 1..=u8::MAX {
                let Some(name) = stack.push_upvalue(object, number) else {
                    break;
                };
                if name.is_empty()
                    || assigned.contains(&*String::from_utf8_lossy(name))
                    || !needs_no_copy(stack)
                {
                    stack.push_copy(object);
                    variables.push((stack.keep(), number));
                }
            }
        }
        stack.set_top(found - 1);
        Variables(variables)
    }

    pub fn push_root(&self, stack: &mut Stack) -> Index {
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
        for (place, (function, number)) in (ROOT_LOCALS..).zip(&self.0) {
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
            stack.each_entry(globals + 1, |stack| stack.set(globals));
        }
        for (place, (function, number)) in (ROOT_LOCALS..).zip(&self.0) {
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
        let changed = (ROOT_LOCALS..)
            .zip(&self.0)
            .find_map(|(place, (function, number))| {
                stack.set_top(top);
                stack.push_slot(root);
                stack.push_slot(*function);
                stack.push_item(top + 1, place);
                stack.push_upvalue(top + 2, *number);
                let is_same = match (stack.get(top + 3), stack.last()) {
                    (Value::Number(old), Value::Number(new)) => old.to_bits() == new.to_bits(),
                    (old, new) => old == new,
                };
                (!is_same).then(|| {
                    String::from_utf8_lossy(
                        stack.push_upvalue(top + 2, *number).unwrap_or_default(),
                    )
                    .into()
                })
            });
        stack.set_top(top);
        changed
    }
}

struct Search {
    /// The list of the objects in `seen`.
    found: Index,
    seen: HashSet<usize>,
}

impl Search {
    fn add(&mut self, stack: &mut Stack, index: Index) {
        if let Value::Object(kind, address) = stack.get(index)
            && kind.is_object()
            && !stack.host().mark(address).is_shared()
            && self.seen.insert(address)
        {
            stack.push_copy(index);
            stack.set_item(self.found, self.seen.len());
        }
    }

    fn add_entries(&mut self, stack: &mut Stack, table: Index) {
        stack.each_entry(table, |stack| {
            self.add(stack, stack.top() - 1);
            self.add(stack, stack.top());
        });
    }
}
