//! Values on their way into and out of a script.

use std::borrow::Cow;

use super::fault::shortened;
use super::marks::Sharing;
use super::{Index, Slot, Stack, Type, Value};
use crate::files::MEGABYTE;
use crate::game::{Field, Fields, plain_name};

impl<'s> Value<'s> {
    #[inline]
    pub fn is_true(self) -> bool {
        !matches!(self, Value::Nil | Value::Flag(false))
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
        let Value::Text(bytes) = self else {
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

    /// Luau keeps each string once, so this stands for it while it lives.
    #[inline]
    pub fn text_address(self) -> Option<usize> {
        if let Value::Text(bytes) = self {
            Some(bytes.as_ptr().addr())
        } else {
            None
        }
    }

    pub fn type_name(self) -> &'static str {
        match self {
            Value::Nil => Type::Nil,
            Value::Flag(_) => Type::Flag,
            Value::Number(_) => Type::Number,
            Value::Text(_) => Type::Text,
            Value::Object(kind, _) => kind,
        }
        .name()
    }

    /// For a message, as in "it returned a table".
    pub fn described(self) -> String {
        match self {
            Value::Nil => "nil".into(),
            Value::Number(number) => number.to_string(),
            Value::Text(_) => format!("\"{}\"", shortened(&self.text().unwrap_or_default())),
            other => format!("a {}", other.type_name()),
        }
    }
}

/// As in a template, the column `Card Name` is also `card_name`.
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

    pub fn push_named(&mut self, table: Index, name: &str) -> Type {
        self.push_text(name);
        self.look_up(table)
    }

    /// Pops the value.
    pub fn set_named(&mut self, table: Index, name: &str) {
        self.push_text(name);
        self.insert(self.top() - 1);
        self.set(table);
    }

    /// Pops a value into a new slot.
    pub fn keep(&mut self) -> Slot {
        let slot = self.host().new_slot();
        self.set_slot(slot);
        slot
    }

    /// Whether a value has a metatable with this key.
    pub fn has_metamethod(&mut self, index: Index, name: &str) -> bool {
        let top = self.top();
        let has = self.push_metatable(index) && self.push_named(top + 1, name) != Type::Nil;
        self.set_top(top);
        has
    }

    /// Whether a table has no keys past its length. Luau's own order is then the fixed one.
    #[inline]
    pub fn is_list(&self, table: Index) -> bool {
        self.entries(table, self.length(table)).next().is_none()
    }

    /// Visits a table with each key and value on top of the stack.
    #[inline]
    pub fn each_entry(&mut self, table: Index, mut visit: impl FnMut(&mut Self)) {
        let top = self.top();
        let mut cursor = 0;
        while let Some(next) = self.push_entry(table, cursor) {
            visit(self);
            self.set_top(top);
            cursor = next;
        }
    }

    /// Pushes a field, but leaves tables unfinished once memory has run out.
    pub fn push_field(&mut self, field: &Field) {
        let host = self.host();
        match field {
            Field::Bool(flag) => self.push_flag(*flag),
            Field::Cell(_) if field.is_blank() => self.push_nil(),
            Field::Cell(_) if field.matches("true") || field.matches("false") => {
                self.push_flag(field.matches("true"))
            }
            Field::List(items) => {
                let list = self.push_table(items.len(), 0);
                for (place, item) in (1..).zip(items).take_while(|_| host.has_room()) {
                    self.push_field(item);
                    self.set_item(list, place);
                }
            }
            Field::Table(fields) => {
                let table = self.push_table(0, fields.iter().count());
                for (name, field) in fields.iter().take_while(|_| host.has_room()) {
                    self.push_field(field);
                    self.set_named(table, name);
                }
            }
            _ => match field.number() {
                Some(number) => self.push_number(number),
                None => self.push_text(&field.to_string()),
            },
        }
    }

    /// Freezes a value that the engine made, and all in it, and marks them as the same for every position.
    pub fn share(&mut self, index: Index) {
        let Value::Object(kind, address) = self.get(index) else {
            return;
        };
        if self.host().mark(address).is_shared() {
            return;
        }
        self.host().set_sharing(address, Sharing::Constant);
        if kind == Type::Table {
            self.set_frozen(index, true);
            self.each_entry(index, |stack| stack.share(stack.top()));
        }
    }
}
