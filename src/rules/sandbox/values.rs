//! Converts values on their way into and out of a script, and adds conveniences to `Stack` that
//! need no unsafe code.

use std::borrow::Cow;

use super::explain::truncate;
use super::objects::Sharing;
use super::{Slot, Stack, StackIndex, Type, Value};
use crate::files::MEGABYTE;
use crate::game::{Field, Fields, plain_name};

/// A value that borrows nothing, to be compared while it is alive. A string goes by its address.
#[derive(Clone, Copy, PartialEq)]
pub enum Identity {
    Nil,
    Boolean(bool),
    Number(f64),
    Address(usize),
}

impl<'s> Value<'s> {
    #[inline]
    pub fn identity(self) -> Identity {
        match self {
            Value::Nil => Identity::Nil,
            Value::Boolean(flag) => Identity::Boolean(flag),
            Value::Number(number) => Identity::Number(number),
            Value::String(bytes) => Identity::Address(bytes.as_ptr().addr()),
            Value::Object(_, address) => Identity::Address(address),
        }
    }

    #[inline]
    pub fn is_truthy(self) -> bool {
        !matches!(self, Value::Nil | Value::Boolean(false))
    }

    #[inline]
    pub fn number(self) -> Option<f64> {
        if let Value::Number(number) = self {
            Some(number)
        } else {
            None
        }
    }

    /// A string's first megabyte.
    pub fn text(self) -> Option<Cow<'s, str>> {
        let Value::String(bytes) = self else {
            return None;
        };
        Some(String::from_utf8_lossy(&bytes[..bytes.len().min(MEGABYTE)]))
    }

    #[inline]
    pub fn address(self) -> Option<usize> {
        if let Value::Object(_, address) = self {
            Some(address)
        } else {
            None
        }
    }

    /// Luau interns strings, so the address identifies a string for as long as it lives.
    #[inline]
    pub fn string_address(self) -> Option<usize> {
        if let Value::String(bytes) = self {
            Some(bytes.as_ptr().addr())
        } else {
            None
        }
    }

    pub fn type_name(self) -> &'static str {
        let kind = match self {
            Value::Nil => Type::Nil,
            Value::Boolean(_) => Type::Boolean,
            Value::Number(_) => Type::Number,
            Value::String(_) => Type::String,
            Value::Object(kind, _) => kind,
        };
        kind.name()
    }

    /// For a message, as in "it returned a table".
    pub fn describe(self) -> String {
        match self {
            Value::Nil => "nil".into(),
            Value::Number(number) => number.to_string(),
            Value::String(_) => format!("\"{}\"", truncate(&self.text().unwrap_or_default())),
            other => format!("a {}", other.type_name()),
        }
    }
}

/// A row's fields as a script sees them. As in a template, the column `Card Name` is also
/// `card_name`.
pub fn piece_fields(fields: &Fields) -> Fields {
    let mut named: indexmap::IndexMap<_, _> = fields
        .iter()
        .map(|(name, field)| (name.to_owned(), field.clone()))
        .collect();
    for (name, field) in fields.iter() {
        named
            .entry(plain_name(name).collect())
            .or_insert_with(|| field.clone());
    }
    named.into_iter().collect()
}

impl Stack<'_> {
    #[inline]
    pub fn last(&self) -> Value<'_> {
        self.get(self.top())
    }

    /// Pushes `table[name]`, without metamethods.
    pub fn push_named(&mut self, table: StackIndex, name: &str) -> Type {
        self.push_string(name);
        self.raw_get(table)
    }

    /// Pops a value into `table[name]`, without metamethods.
    pub fn set_named(&mut self, table: StackIndex, name: &str) {
        self.push_string(name);
        self.insert(self.top() - 1);
        self.raw_set(table);
    }

    /// Pops a value into a new slot.
    pub fn pop_to_slot(&mut self) -> Slot {
        let slot = self.host().new_slot();
        self.set_slot(slot);
        slot
    }

    /// Whether a value has a metatable with this key.
    pub fn has_metamethod(&mut self, index: StackIndex, name: &str) -> bool {
        let top = self.top();
        let has = self.push_metatable(index) && self.push_named(top + 1, name) != Type::Nil;
        self.set_top(top);
        has
    }

    /// Whether a table has no keys past its length. Luau's own order is then the fixed one.
    #[inline]
    pub fn is_list(&self, table: StackIndex) -> bool {
        self.entries(table, self.length(table)).next().is_none()
    }

    /// Visits a table with each key and value on top of the stack.
    #[inline]
    pub fn each_entry(&mut self, table: StackIndex, mut visit: impl FnMut(&mut Self)) {
        let top = self.top();
        let mut cursor = 0;
        while let Some(next) = self.push_entry(table, cursor) {
            visit(self);
            self.set_top(top);
            cursor = next;
        }
    }

    /// Pushes a value of the game file. Once memory has run out, tables are left unfinished.
    pub fn push_field(&mut self, field: &Field) {
        let host = self.host();
        match field {
            Field::Bool(flag) => self.push_boolean(*flag),
            Field::Cell(_) if field.is_blank() => self.push_nil(),
            Field::Cell(_) if field.matches("true") || field.matches("false") => {
                self.push_boolean(field.matches("true"))
            }
            Field::List(items) => {
                let list = self.push_table(items.len(), 0);
                for (place, item) in (1..).zip(items).take_while(|_| host.has_memory()) {
                    self.push_field(item);
                    self.set_item(list, place);
                }
            }
            Field::Table(fields) => {
                let table = self.push_table(0, fields.iter().count());
                for (name, field) in fields.iter().take_while(|_| host.has_memory()) {
                    self.push_field(field);
                    self.set_named(table, name);
                }
            }
            _ => match field.number() {
                Some(number) => self.push_number(number),
                None => self.push_string(&field.to_string()),
            },
        }
    }

    /// Freezes a value that the engine made, and all in it, and marks them as the same for every
    /// position.
    pub fn share(&mut self, index: StackIndex) {
        let Value::Object(kind, address) = self.get(index) else {
            return;
        };
        if self.host().object_info(address).is_shared() {
            return;
        }
        self.host().set_sharing(address, Sharing::Constant);
        if kind == Type::Table {
            self.set_frozen(index, true);
            self.each_entry(index, |stack| stack.share(stack.top()));
        }
    }
}
