//! Versions of Jinja's filters, tests and methods that take a spreadsheet's cells as people mean them: `+1` is a number,
//! `1984` is also text, and a blank is missing.

use std::cmp::Ordering;

use minijinja::value::{Kwargs, Rest, ValueKind};
use minijinja::{Environment, Error, ErrorKind, State, Value};

use super::budget::{charge, skim, spend};
use super::operands::{as_text, number, numeric};

pub fn add(environment: &mut Environment) {
    add_blanks(environment);
    add_numbers(environment);
    environment.add_filter("length", |value: Value| {
        skim(&value).and_then(|()| minijinja::filters::length(&as_text(value)))
    });
    environment.set_unknown_method_callback(method);
}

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

fn add_numbers(environment: &mut Environment) {
    use minijinja::{filters, tests};
    /// As in Jinja, what is no number gives the fallback.
    fn number_or(value: Value, fallback: Option<Value>) -> Result<Value, Error> {
        skim(&value)?;
        let is_text = numeric(value.clone()).as_str().is_some();
        if is_text {
            Ok(fallback.unwrap_or(0.into()))
        } else {
            number(value)
        }
    }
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
    environment.add_filter("sum", |state: &State, items: Value, options: Kwargs| {
        filters::sum(
            state,
            keyed(&items, &options)?
                .into_iter()
                .map(|(key, _)| key)
                .collect(),
        )
    });
    for (name, wanted) in [("min", Ordering::Less), ("max", Ordering::Greater)] {
        environment.add_filter(name, move |items: Value, options: Kwargs| {
            let best = keyed(&items, &options)?.into_iter().reduce(|best, next| {
                if next.0.cmp(&best.0) == wanted {
                    next
                } else {
                    best
                }
            });
            Ok::<_, Error>(best.map_or(Value::UNDEFINED, |(_, item)| {
                if options.has("attribute") {
                    item
                } else {
                    numeric(item)
                }
            }))
        });
    }
    environment.add_filter("sort", |items: Value, options: Kwargs| {
        let reverse = options.get::<Option<bool>>("reverse")? == Some(true);
        let mut items = keyed(&items, &options)?;
        items.sort_by(|a, b| {
            if reverse {
                b.0.cmp(&a.0)
            } else {
                a.0.cmp(&b.0)
            }
        });
        Ok::<Value, Error>(items.into_iter().map(|(_, item)| item).collect())
    });
    environment.add_test("odd", |value: Value| number(value).map(tests::is_odd));
    environment.add_test("even", |value: Value| number(value).map(tests::is_even));
    let orders = [
        (&["lt", "lessthan", "<"][..], Ordering::is_lt as fn(_) -> _),
        (&["le", "<="], Ordering::is_le),
        (&["gt", "greaterthan", ">"], Ordering::is_gt),
        (&["ge", ">="], Ordering::is_ge),
    ];
    for (name, holds) in orders
        .into_iter()
        .flat_map(|(names, holds)| names.iter().map(move |name| (*name, holds)))
    {
        environment.add_test(name, move |a: Value, b: Value| {
            Ok::<_, Error>(holds(if b.is_number() {
                number_or(a, None)?.cmp(&b)
            } else {
                number(a)?.cmp(&number(b)?)
            }))
        });
    }
    for (name, equal) in [
        ("eq", true),
        ("equalto", true),
        ("==", true),
        ("ne", false),
        ("!=", false),
    ] {
        environment.add_test(name, move |a: Value, b: Value| {
            charge(&a)
                .and(charge(&b))
                .map(|()| (numeric(a) == numeric(b)) == equal)
        });
    }
}

/// Each item after what it is ordered by: itself or its `attribute`, as a number or else as text in lower case.
fn keyed(items: &Value, options: &Kwargs) -> Result<Vec<(Value, Value)>, Error> {
    let attribute: Option<&str> = options.get("attribute")?;
    options.assert_all_used()?;
    let pair = |item: Value| {
        let key = number(attribute.map_or(Ok(item.clone()), |name| item.get_attr(name))?)?;
        spend(2 * size_of::<Value>())?;
        Ok((
            key.as_str().map(str::to_lowercase).map_or(key, Value::from),
            item,
        ))
    };
    items.try_iter()?.map(pair).collect()
}

/// The Python methods that templates commonly call, by way of the filters that do the same.
fn method(state: &State, value: &Value, name: &str, arguments: &[Value]) -> Result<Value, Error> {
    let all: Vec<Value> = [as_text(value.clone())]
        .into_iter()
        .chain(arguments.iter().cloned())
        .collect();
    match (name, arguments) {
        ("upper" | "lower" | "title" | "capitalize" | "split" | "replace" | "items", _) => {
            state.apply_filter(name, &all)
        }
        ("strip", _) => state.apply_filter("trim", &all),
        ("startswith", _) => state.perform_test("startingwith", &all).map(Value::from),
        ("endswith", _) => state.perform_test("endingwith", &all).map(Value::from),
        ("get", [key, rest @ ..]) if value.kind() == ValueKind::Map => {
            Ok(Some(value.get_item(key)?)
                .filter(|found| !found.is_undefined())
                .or(rest.first().cloned())
                .unwrap_or(().into()))
        }
        _ => Err(ErrorKind::UnknownMethod.into()),
    }
}
