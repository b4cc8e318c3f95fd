//! Bounds the text and lists that one rendering handles. Jinja counts steps, but a single step can handle any amount.

use std::cell::Cell;
use std::sync::LazyLock;

use minijinja::value::{Rest, ValueKind, from_args};
use minijinja::{Environment, Error, ErrorKind, State, Value, filters};

use super::Scope;
use crate::files::{MEGABYTE, TEXT_LIMIT};

/// The most that one rendering may join or print, counting what it throws away.
const BUDGET: usize = 128 * MEGABYTE;
pub const TOO_MUCH_TEXT: &str = "the template makes more than 32 MB of text or lists";
/// Jinja prints, compares and frees a list by recursion.
const DEEPEST: usize = 64;
pub const TOO_DEEP: &str = "the template nests lists or tables more than 64 deep";
pub const ENDLESS: &str =
    "the template keeps a namespace, loop or macro in a namespace, which could nest without end";

thread_local! {
    static SPENT: Cell<usize> = const { Cell::new(0) };
}

pub fn reset() {
    SPENT.set(0);
}

/// Whether nothing is left.
pub fn is_spent() -> bool {
    SPENT.get() > BUDGET
}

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
        Some(length) => spend(if length > TEXT_LIMIT {
            BUDGET + 1
        } else {
            length
        }),
        None => walk(value, 0, &|_| spend(32).map(|()| true)),
    }
}

/// Spends the time of reading along a text, or along a list that is worked out as it is read.
pub fn skim(value: &Value) -> Result<(), Error> {
    let items = if value.kind() == ValueKind::Iterable {
        value.len().unwrap_or(0)
    } else {
        0
    };
    spend(items + value.as_str().map_or(0, str::len) / 8)
}

/// Spends the time of going through a value. The game's own tables are not gone into: a template cannot enlarge them.
fn search(value: &Value) -> Result<(), Error> {
    if value.as_str().is_some() {
        skim(value)
    } else {
        walk(value, 0, &is_templates_own)
    }
}

fn is_templates_own(value: &Value) -> Result<bool, Error> {
    spend(8).map(|()| value.downcast_object_ref::<Scope>().is_none())
}

/// Spends the texts in a value. `enter` sees each part, and says whether to go into it.
fn walk(
    value: &Value,
    depth: usize,
    enter: &dyn Fn(&Value) -> Result<bool, Error>,
) -> Result<(), Error> {
    spend(value.as_str().map_or(0, str::len))?;
    let kind = value.kind();
    let is_collection = matches!(kind, ValueKind::Seq | ValueKind::Map | ValueKind::Iterable);
    let is_entered = (depth > 0 || is_collection) && enter(value)?;
    if !is_entered || !is_collection {
        return Ok(());
    } else if depth == DEEPEST {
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

/// Pays for a new value. A list that is worked out as it is read holds on to its sources unseen, so it is written out.
fn made(value: Value) -> Result<Value, Error> {
    let value = match value.kind() {
        ValueKind::String => return charge(&value).map(|()| value),
        ValueKind::Iterable => value
            .try_iter()?
            .map(|item| spend(size_of::<Value>()).map(|()| item))
            .collect::<Result<Value, _>>()?,
        ValueKind::Seq => spend(value.len().unwrap_or(0) * size_of::<Value>()).map(|()| value)?,
        _ => value,
    };
    search(&value).map(|()| value)
}

/// Namespaces, loops and macros change after they are made. Kept in a namespace, they could form a chain without end.
fn stored(value: Value) -> Result<Value, Error> {
    let is_fixed = |part: &Value| {
        let name = part.as_object().map_or("", |object| object.type_name());
        if ["::Namespace", "::Loop", "::Macro", "::Module"]
            .iter()
            .any(|kind| name.ends_with(kind))
        {
            return Err(Error::new(ErrorKind::InvalidOperation, ENDLESS));
        }
        is_templates_own(part)
    };
    if value.as_str().is_some() {
        Ok(value)
    } else {
        walk(&value, 0, &is_fixed).map(|()| value)
    }
}

/// The filters that [`super::operands::wrap`] and [`super::prepare`] put into tags.
pub fn add_counters(environment: &mut Environment) {
    for name in ["_made", "_product", "_assigned"] {
        environment.add_filter(name, made);
    }
    environment.add_filter("_stored", stored);
    environment.add_filter("_skimmed", |value: Value| skim(&value).map(|()| value));
    environment.add_filter("_searched", |value: Value| search(&value).map(|()| value));
    environment.add_filter("_spend", |bytes: usize| spend(bytes).map(|()| ""));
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

/// Makes each of Jinja's own filters and tests that reads or makes much pay for it.
pub fn count_filters(environment: &mut Environment) {
    static PLAIN: LazyLock<Environment> = LazyLock::new(|| {
        let mut plain = Environment::new();
        // Or else a misspelt name would pass through a filter as nothing.
        plain.set_undefined_behavior(minijinja::UndefinedBehavior::SemiStrict);
        plain
    });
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
            values.iter().try_for_each(charge)?;
            // A long text could fall into so many parts that they would not fit in memory.
            let is_cut_up =
                |length: &usize| *length > MEGABYTE / 16 && matches!(name, "split" | "lines");
            spend(
                values
                    .first()
                    .and_then(Value::as_str)
                    .map(str::len)
                    .filter(is_cut_up)
                    .unwrap_or(0)
                    * 24,
            )?;
            let result = PLAIN.empty_state().apply_filter(name, &values)?;
            if result.as_str().is_some() {
                Ok(result)
            } else {
                made(result)
            }
        });
    }
    let on_lists = [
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
    for (name, filter) in on_lists {
        environment.add_filter(name, move |state: &State, values: Rest<Value>| {
            let count = values
                .get(1)
                .filter(|_| matches!(name, "batch" | "slice"))
                .and_then(Value::as_usize);
            let letters = values.first().and_then(Value::as_str).map_or(0, str::len);
            spend(
                count
                    .unwrap_or(0)
                    .saturating_add(letters)
                    .saturating_mul(4 * size_of::<Value>()),
            )?;
            values.iter().try_for_each(search)?;
            made(filter.call(state, &values)?)
        });
    }
    environment.add_filter("last", |value: Value| {
        skim(&value).and_then(|()| filters::last(value))
    });
    environment.add_filter("attr", |value: &Value, key: &Value| {
        skim(value).and_then(|()| filters::attr(value, key))
    });
    environment.add_filter("count", |value: &Value| {
        skim(value).and_then(|()| filters::length(value))
    });
    for name in [
        "lower",
        "upper",
        "startingwith",
        "endingwith",
        "in",
        "sameas",
    ] {
        environment.add_test(name, move |values: Rest<Value>| {
            values.iter().try_for_each(if name.ends_with("with") {
                charge
            } else {
                search
            })?;
            PLAIN.empty_state().perform_test(name, &values)
        });
    }
}

/// Replaces the filters whose result can be far larger than what they are given.
pub fn bound_filters(environment: &mut Environment) {
    environment.add_filter("replace", |values: Rest<Value>| {
        values.iter().try_for_each(charge)?;
        let (text, from, to): (String, String, String) = from_args(&values)?;
        spend(
            text.matches(&from)
                .count()
                .saturating_mul(to.len())
                .saturating_add(text.len()),
        )
        .map(|()| text.replace(&from, &to))
    });
    environment.add_filter("join", |items: Value, between: Option<Value>| {
        let between = between.map_or(Ok(String::new()), |between| {
            super::printed(&between).map(String::from)
        })?;
        let part = |item| {
            spend(between.len() + size_of::<String>())
                .and_then(|()| super::printed(&item).map(String::from))
        };
        Ok::<_, Error>(
            items
                .try_iter()?
                .map(part)
                .collect::<Result<Vec<_>, _>>()?
                .join(&between),
        )
    });
    environment.add_filter(
        "format",
        |state: &State, pattern: &Value, values: Rest<Value>| {
            let fields = pattern
                .as_str()
                .unwrap_or("")
                .split('%')
                .skip(1)
                .filter_map(|rest| rest.split(char::is_alphabetic).next());
            let widths = fields
                .flat_map(|field| field.split(|c: char| !c.is_ascii_digit()))
                .filter_map(|digits| digits.parse::<f64>().ok());
            // A field may name its value, and so print it many times.
            let named = pattern
                .as_str()
                .map_or(0, |pattern| pattern.matches("%(").count());
            spend(widths.sum::<f64>() as usize).and_then(|()| charge(pattern))?;
            (0..named).try_for_each(|_| values.iter().try_for_each(charge))?;
            values
                .iter()
                .try_for_each(charge)
                .and_then(|()| filters::format(state, pattern, values))
        },
    );
    for name in ["indent", "pprint"] {
        environment.remove_filter(name);
    }
    environment.remove_global("debug");
}
