//! Versions of Jinja's filters, tests and methods that take a spreadsheet's cells as people mean
//! them: `+1` is a number, `1984` is also text, and a blank is missing.

use std::cmp::Ordering;

use minijinja::value::{Kwargs, Rest, ValueKind};
use minijinja::{Environment, Error, ErrorKind, State, Value, filters, tests};

use super::budget::{charge, skim, spend};
use super::operands::{as_text, number, numeric};

/// Replaces Jinja's own filters and tests of the same names.
pub fn add(environment: &mut Environment) {
    add_blanks(environment);
    add_numbers(environment);
    add_aggregates(environment);
    add_comparisons(environment);
    environment.add_filter("length", |value: Value| {
        skim(&value)?;
        filters::length(&as_text(value))
    });
    environment.set_unknown_method_callback(method);
}

/// `defined`, `undefined` and `default`, which take a blank cell as missing.
fn add_blanks(environment: &mut Environment) {
    let is_missing =
        |value: &Value| value.is_undefined() || value.is_none() || value.as_str() == Some("");
    environment.add_test("defined", move |value: Value| !is_missing(&value));
    environment.add_test("undefined", move |value: Value| is_missing(&value));
    for name in ["default", "d"] {
        environment.add_filter(name, move |value: Value, rest: Rest<Value>| {
            let replace =
                is_missing(&value) || rest.get(1).is_some_and(Value::is_true) && !value.is_true();
            if replace {
                rest.first().cloned().unwrap_or_else(|| "".into())
            } else {
                value
            }
        });
    }
}

/// As in Jinja, what is no number gives the fallback, or else 0.
fn number_or(value: Value, fallback: Option<Value>) -> Result<Value, Error> {
    skim(&value)?;
    let is_text = numeric(value.clone()).as_str().is_some();
    if is_text {
        Ok(fallback.unwrap_or(0.into()))
    } else {
        number(value)
    }
}

/// The filters and tests of one number.
fn add_numbers(environment: &mut Environment) {
    environment.add_filter(
        "int",
        |state: &State, value: Value, fallback: Option<Value>| {
            filters::int(state, &number_or(value, fallback)?)
        },
    );
    environment.add_filter(
        "float",
        |state: &State, value: Value, fallback: Option<Value>| {
            filters::float(state, &number_or(value, fallback)?)
        },
    );
    environment.add_filter("round", |value: Value, digits: Option<i32>| {
        filters::round(number(value)?, digits)
    });
    environment.add_filter("abs", |value: Value| filters::abs(number(value)?));
    environment.add_test("odd", |value: Value| number(value).map(tests::is_odd));
    environment.add_test("even", |value: Value| number(value).map(tests::is_even));
}

/// The filters that add up or order a list.
fn add_aggregates(environment: &mut Environment) {
    environment.add_filter("sum", |state: &State, items: Value, options: Kwargs| {
        let keys = keyed(&items, &options)?.into_iter().map(|(key, _)| key);
        filters::sum(state, keys.collect())
    });
    for (name, wanted) in [("min", Ordering::Less), ("max", Ordering::Greater)] {
        environment.add_filter(name, move |items: Value, options: Kwargs| {
            extreme(&items, &options, wanted)
        });
    }
    environment.add_filter("sort", sort);
}

/// The first of the least or greatest items.
fn extreme(items: &Value, options: &Kwargs, wanted: Ordering) -> Result<Value, Error> {
    let best = keyed(items, options)?.into_iter().reduce(|best, next| {
        if next.0.cmp(&best.0) == wanted {
            next
        } else {
            best
        }
    });
    Ok(match best {
        None => Value::UNDEFINED,
        Some((_, item)) if options.has("attribute") => item,
        Some((_, item)) => numeric(item),
    })
}

fn sort(items: Value, options: Kwargs) -> Result<Value, Error> {
    let reverse = options.get::<Option<bool>>("reverse")? == Some(true);
    let mut items = keyed(&items, &options)?;
    items.sort_by(|(a, _), (b, _)| if reverse { b.cmp(a) } else { a.cmp(b) });
    Ok(items.into_iter().map(|(_, item)| item).collect())
}

/// The tests that compare two values, under each of their names.
fn add_comparisons(environment: &mut Environment) {
    let mut add_order = |names: &[&'static str], holds: fn(Ordering) -> bool| {
        for name in names {
            environment.add_test(*name, move |a: Value, b: Value| compare(a, b).map(holds));
        }
    };
    add_order(&["lt", "lessthan", "<"], Ordering::is_lt);
    add_order(&["le", "<="], Ordering::is_le);
    add_order(&["gt", "greaterthan", ">"], Ordering::is_gt);
    add_order(&["ge", ">="], Ordering::is_ge);
    for name in ["eq", "equalto", "=="] {
        environment.add_test(name, are_equal);
    }
    for name in ["ne", "!="] {
        environment.add_test(name, |a: Value, b: Value| {
            are_equal(a, b).map(|equal| !equal)
        });
    }
}

/// Against a number, text that is none counts as 0.
fn compare(a: Value, b: Value) -> Result<Ordering, Error> {
    if b.is_number() {
        return Ok(number_or(a, None)?.cmp(&b));
    }
    Ok(number(a)?.cmp(&number(b)?))
}

fn are_equal(a: Value, b: Value) -> Result<bool, Error> {
    charge(&a)?;
    charge(&b)?;
    Ok(numeric(a) == numeric(b))
}

/// Pairs each item with its sort key: itself or its `attribute`, as a number or else as text in
/// lower case.
fn keyed(items: &Value, options: &Kwargs) -> Result<Vec<(Value, Value)>, Error> {
    let attribute: Option<&str> = options.get("attribute")?;
    options.assert_all_used()?;
    let mut pairs = Vec::new();
    for item in items.try_iter()? {
        let key = match attribute {
            Some(name) => number(item.get_attr(name)?)?,
            None => number(item.clone())?,
        };
        spend(2 * size_of::<Value>())?;
        let key = key.as_str().map(str::to_lowercase).map_or(key, Value::from);
        pairs.push((key, item));
    }
    Ok(pairs)
}

/// The Python methods that templates commonly call, by way of the filters that do the same.
fn method(state: &State, value: &Value, name: &str, arguments: &[Value]) -> Result<Value, Error> {
    let mut all = vec![as_text(value.clone())];
    all.extend_from_slice(arguments);
    match (name, arguments) {
        ("upper" | "lower" | "title" | "capitalize" | "split" | "replace" | "items", _) => {
            state.apply_filter(name, &all)
        }
        ("strip", _) => state.apply_filter("trim", &all),
        ("startswith", _) => state.perform_test("startingwith", &all).map(Value::from),
        ("endswith", _) => state.perform_test("endingwith", &all).map(Value::from),
        ("get", [key, rest @ ..]) if value.kind() == ValueKind::Map => {
            let found = value.get_item(key)?;
            if found.is_undefined() {
                return Ok(rest.first().cloned().unwrap_or(().into()));
            }
            Ok(found)
        }
        _ => Err(ErrorKind::UnknownMethod.into()),
    }
}
