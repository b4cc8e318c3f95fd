//! A key of the game file, declared once: as a field of a serde type, whose own type says how it is
//! read.
//!
//! The list of known keys comes from serde, and the schema from schemars. A `Key` keeps its entry
//! and is read on demand, so that a wrong value spoils no other and one run finds them all.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::value::MapDeserializer;
use serde::de::{Deserialize, DeserializeOwned, Deserializer};
use serde_json::{Value as Json, json};

use super::language::Language;
use super::read::Choice;
use super::tree::Located;
use crate::diag::{Finding, Findings, Location, Result};

/// What a key takes: how it is read, and how the schema says so.
pub trait KeyType {
    type Value;

    fn read(entry: &Located) -> Result<Self::Value>;
    fn schema(generator: &mut SchemaGenerator) -> Json;
}

/// Declares a `KeyType` by its reader and its schema.
macro_rules! key_type {
    ($(#[$doc:meta])* $name:ident: $value:ty = $read:expr, $schema:expr) => {
        $(#[$doc])*
        pub struct $name;

        impl $crate::game::key::KeyType for $name {
            type Value = $value;

            fn read(entry: &$crate::game::tree::Located) -> $crate::diag::Result<$value> {
                $read(entry)
            }

            fn schema(_: &mut schemars::SchemaGenerator) -> serde_json::Value {
                $schema
            }
        }
    };
}
pub(super) use key_type;

/// One key of a table, unread: its entry in the tree, if it is set. `T` is its `KeyType`.
pub struct Key<T>(Option<Located>, PhantomData<T>);

impl<T: KeyType> Key<T> {
    /// Reads the value. A wrong one goes to `findings`, and reads as absent.
    pub fn read(&self, findings: &mut Findings) -> Option<T::Value> {
        findings.keep(self.try_read())?
    }

    pub fn try_read(&self) -> Result<Option<T::Value>> {
        self.0.as_ref().map(T::read).transpose()
    }

    /// The value, and where it is written.
    pub fn located(&self, findings: &mut Findings) -> Option<(T::Value, Location)> {
        self.read(findings).zip(self.at().cloned())
    }
}

impl<T> Key<T> {
    /// The entry as it is written.
    pub fn entry(&self) -> Option<&Located> {
        self.0.as_ref()
    }

    pub fn at(&self) -> Option<&Location> {
        self.0.as_ref().map(|entry| &entry.at)
    }

    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }

    /// Reports an error at this key, if it is set.
    pub fn forbid(&self, message: &str, hint: &str, findings: &mut Findings) {
        if let Some(at) = self.at() {
            findings.push(Finding::invalid(message).at(at).hint(hint));
        }
    }
}

impl<T> Key<Translated<T>> {
    /// The key as it is in the chosen language.
    pub fn pick(&self, language: &Language) -> Key<T> {
        Key(
            self.0.as_ref().map(|entry| language.pick(entry).clone()),
            PhantomData,
        )
    }
}

impl<T> Key<OneOrMany<T>> {
    /// Each item as a key of its own, so that a wrong one spoils no other.
    pub fn items(&self) -> impl Iterator<Item = Key<T>> {
        self.0
            .iter()
            .flat_map(Located::items)
            .map(|item| Key(Some(item.clone()), PhantomData))
    }
}

impl<T> Key<Named<T>> {
    /// Each entry's name, and its value as a key.
    pub fn named(&self) -> impl Iterator<Item = (&str, Key<T>)> {
        self.0
            .iter()
            .flat_map(Located::entries)
            .map(|(name, entry)| (name, Key(Some(entry.clone()), PhantomData)))
    }
}

impl<T: DeserializeOwned + Default> Key<TableOf<T>> {
    /// The keys of the table. None of them is set if the table is absent.
    pub fn keys(&self) -> T {
        self.0.as_ref().map(Located::keys).unwrap_or_default()
    }
}

impl<T> Default for Key<T> {
    fn default() -> Key<T> {
        Key(None, PhantomData)
    }
}

thread_local! {
    /// serde has no way to pass a value with its location, so the entry waits here while its field
    /// is filled.
    static PENDING_ENTRY: Cell<Option<Located>> = const { Cell::new(None) };
}

impl<'de, T> Deserialize<'de> for Key<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Key<T>, D::Error> {
        <()>::deserialize(deserializer)?;
        Ok(Key(PENDING_ENTRY.take(), PhantomData))
    }
}

impl<T: KeyType> JsonSchema for Key<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        std::any::type_name::<T>().into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        T::schema(generator)
            .try_into()
            .expect("a key's schema is an object")
    }
}

impl Located {
    /// This table's keys that `T` declares. `file::check` finds the others.
    pub fn keys<T: DeserializeOwned + Default>(&self) -> T {
        let known = names::<T>();
        // serde pulls one field at a time, so each entry is in place when its `Key` is built.
        let fields =
            self.entries()
                .filter(|(name, _)| known.contains(name))
                .map(|(name, entry)| {
                    PENDING_ENTRY.set(Some(entry.clone()));
                    (name, ())
                });
        T::deserialize(MapDeserializer::<_, KnownFields>::new(fields))
            .expect("every field is an optional `Key`")
    }
}

/// The keys that `T` declares, which serde lists when it meets one that is not.
pub fn names<T: DeserializeOwned>() -> &'static [&'static str] {
    let unknown_key = MapDeserializer::<_, KnownFields>::new(std::iter::once(("", ())));
    match T::deserialize(unknown_key) {
        Err(KnownFields(names)) => names,
        Ok(_) => unreachable!("a table's type denies unknown fields"),
    }
}

/// A serde error that keeps only the list of known fields.
#[derive(Debug)]
struct KnownFields(&'static [&'static str]);

impl serde::de::Error for KnownFields {
    fn custom<T: fmt::Display>(_: T) -> KnownFields {
        KnownFields(&[])
    }

    fn unknown_field(_: &str, expected: &'static [&'static str]) -> KnownFields {
        KnownFields(expected)
    }
}

impl std::error::Error for KnownFields {}

impl fmt::Display for KnownFields {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "expected one of {:?}", self.0)
    }
}

key_type!(Text: String = Located::text, json!({"type": "string"}));
key_type!(
    /// Text that may be written as a number.
    Name: String = Located::text, json!({"type": ["string", "integer"]})
);
key_type!(Flag: bool = Located::flag, json!({"type": "boolean"}));
key_type!(Length: f64 = Located::length, length_schema());
key_type!(
    /// A number from 0 to 1.
    Fraction: f64 = |entry: &Located| entry.number(0.0..=1.0), number_schema(0.0..=1.0)
);
key_type!(
    /// A table with keys of the user's own.
    AnyTable: Located = |entry: &Located| entry.table().cloned(), json!({"type": "object"})
);

/// An integer from `MIN` to `MAX`.
pub struct Integer<const MIN: u32, const MAX: u32>;

impl<const MIN: u32, const MAX: u32> KeyType for Integer<MIN, MAX> {
    type Value = u32;

    fn read(entry: &Located) -> Result<u32> {
        entry.integer(MIN..=MAX)
    }

    fn schema(_: &mut SchemaGenerator) -> Json {
        integer_schema(MIN..=MAX)
    }
}

impl<T: Choice> KeyType for T {
    type Value = T;

    fn read(entry: &Located) -> Result<T> {
        entry.choice()
    }

    fn schema(_: &mut SchemaGenerator) -> Json {
        json!({"enum": T::ALL.iter().map(|(word, _)| *word).collect::<Json>()})
    }
}

/// A list, or one value alone.
pub struct OneOrMany<T>(PhantomData<T>);

impl<T: KeyType> KeyType for OneOrMany<T> {
    type Value = Vec<T::Value>;

    fn read(entry: &Located) -> Result<Self::Value> {
        entry.items().iter().map(T::read).collect()
    }

    fn schema(generator: &mut SchemaGenerator) -> Json {
        let item = T::schema(generator);
        json!({"anyOf": [item, {"type": "array", "items": item}]})
    }
}

/// A value, or a table of such values by language: see `Key::pick`.
pub struct Translated<T>(PhantomData<T>);

impl<T: KeyType> KeyType for Translated<T> {
    type Value = Located;

    fn read(entry: &Located) -> Result<Located> {
        Ok(entry.clone())
    }

    fn schema(generator: &mut SchemaGenerator) -> Json {
        let value = T::schema(generator);
        let by_code = json!({"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{0,8})?$": value});
        let by_language =
            json!({"type": "object", "patternProperties": by_code, "additionalProperties": false});
        json!({"anyOf": [value, by_language]})
    }
}

/// A table of values by names of the user's own: see `Key::named`.
pub struct Named<T>(PhantomData<T>);

impl<T: KeyType> KeyType for Named<T> {
    type Value = Located;

    fn read(entry: &Located) -> Result<Located> {
        entry.table().cloned()
    }

    fn schema(generator: &mut SchemaGenerator) -> Json {
        json!({"type": "object", "additionalProperties": T::schema(generator)})
    }
}

/// A table with the keys that `T` declares.
pub struct TableOf<T>(PhantomData<T>);

impl<T: DeserializeOwned + Default + JsonSchema> KeyType for TableOf<T> {
    type Value = T;

    fn read(entry: &Located) -> Result<T> {
        entry.table().map(Located::keys)
    }

    fn schema(generator: &mut SchemaGenerator) -> Json {
        generator.subschema_for::<T>().to_value()
    }
}

pub fn length_schema() -> Json {
    json!({"type": ["string", "number"]})
}

pub fn integer_schema(range: RangeInclusive<u32>) -> Json {
    json!({"type": "integer", "minimum": range.start(), "maximum": range.end()})
}

pub fn number_schema(range: RangeInclusive<f64>) -> Json {
    json!({"type": "number", "minimum": range.start(), "maximum": range.end()})
}

pub fn list_schema(item: Json, length: RangeInclusive<usize>) -> Json {
    json!({"type": "array", "items": item, "minItems": length.start(), "maxItems": length.end()})
}

/// One `item` alone, or a list of them.
pub fn one_or_list_schema(item: Json, length: RangeInclusive<usize>) -> Json {
    json!({"anyOf": [item.clone(), list_schema(item, length)]})
}

/// A size: one of the `named` ones, one length, or two.
pub fn size_schema(named: &[(&str, crate::units::Size)]) -> Json {
    let names: Json = named.iter().map(|(name, _)| *name).collect();
    json!({"anyOf": [{"enum": names}, length_schema(), list_schema(length_schema(), 2..=2)]})
}
