//! Bounds the text that one rendering handles. Jinja counts steps, but a single step can join or repeat any amount.

use std::cell::Cell;

use minijinja::value::{Rest, ValueKind};
use minijinja::{Environment, Error, ErrorKind, State, Value, filters};

use crate::files::MEGABYTE;

/// The most that one rendering may join or print, counting what it throws away.
const BUDGET: usize = 128 * MEGABYTE;
pub const TOO_MUCH_TEXT: &str = "the template makes more than 32 MB of text";

thread_local! {
    static SPENT: Cell<usize> = const { Cell::new(0) };
}

pub fn reset() {
    SPENT.set(0);
}

pub fn spend(bytes: usize) -> Result<(), Error> {
    SPENT.set(SPENT.get().saturating_add(bytes));
    if SPENT.get() > BUDGET { Err(Error::new(ErrorKind::WriteFailure, TOO_MUCH_TEXT)) } else { Ok(()) }
}

/// Spends what a value would take if it were written out.
pub fn charge(value: &Value) -> Result<(), Error> {
    const ITEM: usize = 64;
    if !matches!(value.kind(), ValueKind::Seq | ValueKind::Map | ValueKind::Iterable) {
        return spend(value.as_str().map_or(0, str::len));
    }
    let mut waiting = vec![value.clone()];
    while let Some(value) = waiting.pop() {
        spend(value.as_str().map_or(0, str::len))?;
        for item in value.try_iter().into_iter().filter(|_| value.as_str().is_none()).flatten() {
            spend(ITEM)?;
            waiting.push(if value.kind() == ValueKind::Map { value.get_item(&item)? } else { item });
        }
    }
    Ok(())
}

/// Replaces the filters whose result can be far larger than what they are given.
pub fn bound_filters(environment: &mut Environment) {
    let items = |count: usize| spend(count.saturating_mul(size_of::<Value>()));
    environment.add_filter("replace", |_: &State, text: String, from: String, to: String| {
        spend(text.matches(&from).count().saturating_mul(to.len()).saturating_add(text.len()))
            .map(|()| text.replace(&from, &to))
    });
    environment.add_filter("join", |items: Value, between: Option<String>| {
        let between = between.unwrap_or_default();
        let part =
            |item| spend(between.len() + size_of::<String>()).and_then(|()| super::printed(&item).map(String::from));
        Ok::<_, Error>(items.try_iter()?.map(part).collect::<Result<Vec<_>, _>>()?.join(&between))
    });
    environment.add_filter("list", move |state: &State, value: Value| {
        items(value.len().unwrap_or(0)).and_then(|()| filters::list(state, value))
    });
    environment.add_filter("batch", move |state: &State, value: Value, count: usize, fill: Option<Value>| {
        items(count).and_then(|()| filters::batch(state, value, count, fill))
    });
    environment.add_filter("slice", move |state: &State, value: Value, count: usize, fill: Option<Value>| {
        items(count).and_then(|()| filters::slice(state, value, count, fill))
    });
    environment.add_filter("format", |state: &State, pattern: &Value, values: Rest<Value>| {
        let fields =
            pattern.as_str().unwrap_or("").split('%').skip(1).filter_map(|rest| rest.split(char::is_alphabetic).next());
        let widths = fields
            .flat_map(|field| field.split(|c: char| !c.is_ascii_digit()))
            .filter_map(|digits| digits.parse::<f64>().ok());
        spend(widths.sum::<f64>() as usize)?;
        values.iter().try_for_each(charge).and_then(|()| filters::format(state, pattern, values))
    });
    environment.add_filter("_spend", |bytes: usize| spend(bytes).map(|()| ""));
    environment.add_filter("_too_long", |_: Value| {
        Err::<(), _>(Error::new(ErrorKind::InvalidOperation, "one tag is too large"))
    });
    ["indent", "pprint"].into_iter().for_each(|name| environment.remove_filter(name));
    environment.remove_global("debug");
}
