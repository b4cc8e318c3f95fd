//! Bounds the text and lists that one rendering handles. Jinja counts steps, but a single step can
//! handle any amount.
//!
//! Each thread has a counter, in bytes, which a rendering starts at zero. Whatever makes or reads a
//! value of unbounded size adds an estimate of that work, before doing it if possible. Reading is
//! charged less than writing.

use std::cell::Cell;
use std::sync::LazyLock;

use minijinja::value::{Rest, ValueKind, from_args};
use minijinja::{Environment, Error, ErrorKind, State, Value, filters};

use super::Scope;
use crate::files::{MEGABYTE, TEXT_LIMIT};

/// The most bytes that one rendering may join or print, counting what it throws away.
const BUDGET: usize = 128 * MEGABYTE;
/// The cost of one item of a list or table, when it is printed and when it is only read.
const PRINTED_ITEM_COST: usize = 32;
const VISITED_ITEM_COST: usize = 8;
/// Reading this many bytes of text costs as much as writing one.
const BYTES_READ_PER_COST: usize = 8;
pub const TOO_MUCH_TEXT: &str = "the template makes more than 32 MB of text or lists";
/// Jinja prints, compares and frees a list by recursion.
const MAX_DEPTH: usize = 64;
pub const TOO_DEEP: &str = "the template nests lists or tables more than 64 deep";
pub const ENDLESS: &str =
    "the template keeps a namespace, loop or macro in a namespace, which could nest without end";

thread_local! {
    static SPENT: Cell<usize> = const { Cell::new(0) };
}

/// Starts a rendering.
pub fn reset() {
    SPENT.set(0);
}

/// Whether this rendering has overrun the budget.
pub fn is_spent() -> bool {
    SPENT.get() > BUDGET
}

/// Adds to the counter, and fails if it is then over the budget.
pub fn spend(bytes: usize) -> Result<(), Error> {
    SPENT.set(SPENT.get().saturating_add(bytes));
    if is_spent() {
        Err(Error::new(ErrorKind::WriteFailure, TOO_MUCH_TEXT))
    } else {
        Ok(())
    }
}

/// Spends what a value would take if it were written out.
pub fn charge(value: &Value) -> Result<(), Error> {
    match value.as_str().map(str::len) {
        Some(length) if length > TEXT_LIMIT => spend(BUDGET + 1),
        Some(length) => spend(length),
        None => walk(value, 0, &|_| {
            spend(PRINTED_ITEM_COST)?;
            Ok(true)
        }),
    }
}

fn charge_all(values: &[Value]) -> Result<(), Error> {
    for value in values {
        charge(value)?;
    }
    Ok(())
}

/// The length of a string. Any other value has none.
pub fn text_len(value: &Value) -> usize {
    value.as_str().map_or(0, str::len)
}

/// Spends the time of one pass along a string, or along a lazy list.
pub fn skim(value: &Value) -> Result<(), Error> {
    let items = if value.kind() == ValueKind::Iterable {
        value.len().unwrap_or(0)
    } else {
        0
    };
    spend(items + text_len(value) / BYTES_READ_PER_COST)
}

/// Spends the time of going through a value. The game's own tables are not gone into: a template
/// cannot enlarge them.
fn charge_search(value: &Value) -> Result<(), Error> {
    if value.as_str().is_some() {
        skim(value)
    } else {
        walk(value, 0, &visit_item)
    }
}

/// Spends the visit of one item, and says whether the template made it, rather than the game.
fn visit_item(value: &Value) -> Result<bool, Error> {
    spend(VISITED_ITEM_COST)?;
    Ok(value.downcast_object_ref::<Scope>().is_none())
}

/// Spends the texts in a value. `enter` sees each part, and says whether to go into it.
fn walk(
    value: &Value,
    depth: usize,
    enter: &dyn Fn(&Value) -> Result<bool, Error>,
) -> Result<(), Error> {
    spend(text_len(value))?;
    let kind = value.kind();
    let is_collection = matches!(kind, ValueKind::Seq | ValueKind::Map | ValueKind::Iterable);
    let is_entered = (depth > 0 || is_collection) && enter(value)?;
    if !is_entered || !is_collection {
        return Ok(());
    }
    if depth == MAX_DEPTH {
        return Err(Error::new(ErrorKind::InvalidOperation, TOO_DEEP));
    }
    for item in value.try_iter().into_iter().flatten() {
        if kind == ValueKind::Map {
            walk(&value.get_item(&item)?, depth + 1, enter)?;
        }
        walk(&item, depth + 1, enter)?;
    }
    Ok(())
}

/// Pays for a new value. A lazy list keeps its sources alive where they cannot be counted, so it is
/// collected.
fn pay_for_new(mut value: Value) -> Result<Value, Error> {
    match value.kind() {
        ValueKind::String => {
            charge(&value)?;
            return Ok(value);
        }
        ValueKind::Iterable => {
            let mut items = Vec::new();
            for item in value.try_iter()? {
                spend(size_of::<Value>())?;
                items.push(item);
            }
            value = Value::from(items);
        }
        ValueKind::Seq => spend(value.len().unwrap_or(0) * size_of::<Value>())?,
        _ => {}
    }
    charge_search(&value)?;
    Ok(value)
}

/// Checks a value that is put in a namespace. Namespaces, loops and macros are refused: they change
/// after they are made, so they could form a cycle.
fn check_stored(value: Value) -> Result<Value, Error> {
    let is_fixed = |part: &Value| {
        let name = part.as_object().map_or("", |object| object.type_name());
        if ["::Namespace", "::Loop", "::Macro", "::Module"]
            .iter()
            .any(|kind| name.ends_with(kind))
        {
            return Err(Error::new(ErrorKind::InvalidOperation, ENDLESS));
        }
        visit_item(part)
    };
    if value.as_str().is_none() {
        walk(&value, 0, &is_fixed)?;
    }
    Ok(value)
}

/// The filters that [`super::operands::wrap`] and [`super::prepare`] put into tags.
pub fn add_counters(environment: &mut Environment) {
    for name in ["_made", "_product", "_assigned"] {
        environment.add_filter(name, pay_for_new);
    }
    environment.add_filter("_stored", check_stored);
    environment.add_filter("_skimmed", |value: Value| -> Result<Value, Error> {
        skim(&value)?;
        Ok(value)
    });
    environment.add_filter("_searched", |value: Value| -> Result<Value, Error> {
        charge_search(&value)?;
        Ok(value)
    });
    environment.add_filter("_spend", |bytes: usize| -> Result<&str, Error> {
        spend(bytes)?;
        Ok("")
    });
    // These two let `prepare` report a fault at the line where it is.
    environment.add_filter("_too_long", |what: String| {
        Err::<(), _>(Error::new(
            ErrorKind::InvalidOperation,
            format!("{what} too large"),
        ))
    });
    environment.add_filter("_unclosed", |_: Value| {
        Err::<(), _>(Error::new(
            ErrorKind::SyntaxError,
            "a quote or bracket is never closed",
        ))
    });
}

/// An environment with Jinja's own filters and tests, for their replacements to call.
static BUILT_INS: LazyLock<Environment> = LazyLock::new(|| {
    let mut environment = Environment::new();
    // Or else a misspelt name would pass through a filter as nothing.
    environment.set_undefined_behavior(minijinja::UndefinedBehavior::SemiStrict);
    environment
});

/// Makes each of Jinja's own filters and tests that reads or makes much pay for it.
pub fn count_filters(environment: &mut Environment) {
    count_text_filters(environment);
    count_list_filters(environment);
    environment.add_filter("last", |value: Value| {
        skim(&value)?;
        filters::last(value)
    });
    environment.add_filter("attr", |value: &Value, key: &Value| {
        skim(value)?;
        filters::attr(value, key)
    });
    environment.add_filter("count", |value: &Value| {
        skim(value)?;
        filters::length(value)
    });
    for name in [
        "lower",
        "upper",
        "startingwith",
        "endingwith",
        "in",
        "sameas",
    ] {
        let pay = if name.ends_with("with") {
            charge
        } else {
            charge_search
        };
        environment.add_test(name, move |values: Rest<Value>| {
            for value in values.iter() {
                pay(value)?;
            }
            BUILT_INS.empty_state().perform_test(name, &values)
        });
    }
}

/// The filters of strings, which pay for what they are given.
fn count_text_filters(environment: &mut Environment) {
    // A long text could split into so many parts that they would not fit in memory.
    const MAX_FREE_SPLIT: usize = MEGABYTE / 16;
    const SPLIT_COST_PER_BYTE: usize = 24;

    for name in [
        "safe",
        "lower",
        "upper",
        "title",
        "capitalize",
        "trim",
        "string",
        "split",
        "lines",
    ] {
        environment.add_filter(name, move |values: Rest<Value>| {
            charge_all(&values)?;
            let length = values.first().map_or(0, text_len);
            let is_long_split = matches!(name, "split" | "lines") && length > MAX_FREE_SPLIT;
            spend(if is_long_split {
                length * SPLIT_COST_PER_BYTE
            } else {
                0
            })?;
            let result = BUILT_INS.empty_state().apply_filter(name, &values)?;
            if result.as_str().is_some() {
                Ok(result)
            } else {
                pay_for_new(result)
            }
        });
    }
}

/// The filters of lists, which pay for what they read and what they make.
fn count_list_filters(environment: &mut Environment) {
    let list_filters = [
        ("dictsort", Value::from_function(filters::dictsort)),
        ("items", Value::from_function(filters::items)),
        ("reverse", Value::from_function(filters::reverse)),
        ("select", Value::from_function(filters::select)),
        ("reject", Value::from_function(filters::reject)),
        ("selectattr", Value::from_function(filters::selectattr)),
        ("rejectattr", Value::from_function(filters::rejectattr)),
        ("map", Value::from_function(filters::map)),
        ("groupby", Value::from_function(filters::groupby)),
        ("unique", Value::from_function(filters::unique)),
        ("chain", Value::from_function(filters::chain)),
        ("zip", Value::from_function(filters::zip)),
        ("list", Value::from_function(filters::list)),
        ("batch", Value::from_function(filters::batch)),
        ("slice", Value::from_function(filters::slice)),
    ];
    for (name, filter) in list_filters {
        environment.add_filter(name, move |state: &State, values: Rest<Value>| {
            // These two allocate as many items as they are asked for, and a string becomes an item
            // for each character.
            let requested = match name {
                "batch" | "slice" => values.get(1).and_then(Value::as_usize).unwrap_or(0),
                _ => 0,
            };
            let items = requested.saturating_add(values.first().map_or(0, text_len));
            spend(items.saturating_mul(4 * size_of::<Value>()))?;
            for value in values.iter() {
                charge_search(value)?;
            }
            pay_for_new(filter.call(state, &values)?)
        });
    }
}

/// Replaces the filters whose result can be far larger than what they are given.
pub fn bound_filters(environment: &mut Environment) {
    environment.add_filter("replace", replace);
    environment.add_filter("join", join);
    environment.add_filter("format", format);
    for name in ["indent", "pprint"] {
        environment.remove_filter(name);
    }
    environment.remove_global("debug");
}

fn replace(values: Rest<Value>) -> Result<String, Error> {
    charge_all(&values)?;
    let (text, from, to): (String, String, String) = from_args(&values)?;
    let inserted = text.matches(&from).count().saturating_mul(to.len());
    spend(inserted.saturating_add(text.len()))?;
    Ok(text.replace(&from, &to))
}

fn join(items: Value, separator: Option<Value>) -> Result<String, Error> {
    let separator = match &separator {
        Some(separator) => super::printed(separator)?,
        None => "".into(),
    };
    let mut parts = Vec::new();
    for item in items.try_iter()? {
        spend(separator.len() + size_of::<String>())?;
        parts.push(super::printed(&item)?.into_owned());
    }
    Ok(parts.join(&separator))
}

/// Jinja's printf-style `format`, which first pays for the longest text that it could make.
fn format(state: &State, pattern: &Value, values: Rest<Value>) -> Result<Value, Error> {
    let text = pattern.as_str().unwrap_or("");
    // Any number between a `%` and its letter may be a width to pad to.
    let padding: f64 = text
        .split('%')
        .skip(1)
        .filter_map(|rest| rest.split(char::is_alphabetic).next())
        .flat_map(|field| field.split(|c: char| !c.is_ascii_digit()))
        .filter_map(|digits| digits.parse::<f64>().ok())
        .sum();
    spend(padding as usize)?;
    charge(pattern)?;
    // A field may name its value, and so print it many times.
    for _ in 0..=text.matches("%(").count() {
        charge_all(&values)?;
    }
    filters::format(state, pattern, values)
}
