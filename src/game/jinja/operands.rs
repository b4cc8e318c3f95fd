//! Passes each operand in a tag through a filter, since Jinja's operators cannot be replaced.
//!
//! That does two things. A cell such as `007` is text, so that it prints as typed, and becomes a number where an operator
//! needs one. And what operators join, repeat, search or put in lists is counted against the template's budget.

use std::cmp::Reverse;
use std::ops::Range;

use minijinja::value::ValueKind;
use minijinja::{Environment, Error, ErrorKind, Value};

use super::budget::{charge, skim, spend};
use super::scope::Formatted;
use super::tokens::Tokens;
use crate::game::parse_number;

/// Jinja's functions go by other names, so that they and the columns of these names do not hide each other.
pub const FUNCTIONS: &[&str] = &["range", "dict", "namespace"];

pub fn add_filters(environment: &mut Environment) {
    environment.add_filter("_number", number);
    environment.add_filter("_factor", |value: Value| {
        let value = number(value)?;
        match value.kind() {
            ValueKind::Seq | ValueKind::Iterable => Err(Error::new(
                ErrorKind::InvalidOperation,
                "a list cannot be multiplied",
            )),
            // `f(*text)` makes a value of each letter.
            ValueKind::String => {
                spend(value.as_str().map_or(0, str::len) * size_of::<Value>()).map(|()| value)
            }
            _ => Ok(value),
        }
    });
    environment.add_filter("_comparable", |value: Value| {
        charge(&value).map(|()| numeric(value))
    });
    environment.add_filter("_text", as_text);
    environment.add_filter("_joined", |value: Value| defined(value).map(as_text));
    environment.add_filter("_truth", |value: Value| {
        skim(&value).map(|()| numeric(value))
    });
    // Text such as `X` is no more than any number.
    environment.add_filter("_amount", |value: Value| {
        number(value).map(|value| {
            if value.as_str().is_some() {
                0.into()
            } else {
                value
            }
        })
    });
    environment.add_filter("_members", |value: Value| match value.kind() {
        ValueKind::Seq => Ok::<_, Error>(value.try_iter()?.map(numeric).collect()),
        _ => Ok(value),
    });
}

pub fn as_text(value: Value) -> Value {
    if matches!(value.kind(), ValueKind::Number | ValueKind::Plain) {
        super::number_text(&value).into()
    } else {
        value
    }
}

fn defined(value: Value) -> Result<Value, Error> {
    if value.is_undefined() {
        Err(ErrorKind::UndefinedError.into())
    } else {
        charge(&value).map(|()| value)
    }
}

pub fn number(value: Value) -> Result<Value, Error> {
    let value = defined(value)?;
    Ok(
        if value.as_str().is_some_and(|text| text.trim().is_empty()) {
            Value::from(0)
        } else {
            numeric(value)
        },
    )
}

pub fn numeric(value: Value) -> Value {
    let formatted = || {
        value
            .downcast_object_ref::<Formatted>()
            .map(|cell| cell.value)
    };
    value
        .as_str()
        .and_then(parse_number)
        .or_else(formatted)
        .map_or(value, number_value)
}

pub fn number_value(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 9e15 {
        Value::from(number as i64)
    } else {
        Value::from(number)
    }
}

/// Some tokens, and the filter that their value goes through.
type Wrapping = (Range<usize>, &'static str);

/// `cost + 1` becomes `(cost|_number) + 1`.
pub fn wrap(expression: &str, tokens: &Tokens) -> String {
    let mut wrappings = Vec::new();
    let mut insertions = Vec::new();
    let targets = targets(tokens);
    let loop_in =
        (0..tokens.spans.len()).find(|&at| tokens.statement() == "for" && tokens.get(at) == "in");
    for first in
        (0..tokens.spans.len()).filter(|&first| tokens.starts_operand(first) && !targets[first])
    {
        let end = tokens.parts(first).last().unwrap_or(first + 1);
        collections(tokens, first, &mut wrappings);
        // A quoted "3" is meant as text.
        let is_literal =
            |filter| tokens.is_number(first) || tokens.is_string(first) && filter != "_factor";
        let filter = filter_for(tokens, first, end, loop_in)
            .filter(|filter| end > first + 1 || !is_literal(*filter));
        wrappings.extend(filter.map(|filter| (first..end, filter)));
        if FUNCTIONS.contains(&tokens.get(first)) && tokens.get(first + 1) == "(" {
            insertions.push((tokens.spans[first].start, 2, Reverse(0), "_".to_owned()));
        }
    }
    products(tokens, &mut wrappings);
    wrappings.extend(assignment(tokens));
    for (range, filter) in wrappings {
        let start = tokens.spans[range.start].start;
        let end = tokens.spans[range.end - 1].end;
        let is_whole = ["_product", "_assigned", "_stored"].contains(&filter);
        insertions.push((
            start,
            1,
            Reverse(0),
            if is_whole { "((" } else { "(" }.to_owned(),
        ));
        insertions.push((
            end,
            0,
            Reverse(start),
            format!("{}|{filter})", if is_whole { ")" } else { "" }),
        ));
    }
    // Of brackets that close at one place, the one that opened last closes first.
    insertions.sort_by_key(|(at, order, opened, _)| (*at, *order, *opened));
    let mut out = String::new();
    let mut copied = 0;
    for (at, .., text) in &insertions {
        out.extend([&expression[copied..*at], text]);
        copied = *at;
    }
    out + &expression[copied..]
}

/// Which tokens are names being given a value, as in `for (a, b) in`.
fn targets(tokens: &Tokens) -> Vec<bool> {
    let count = tokens.spans.len();
    let before = |word| {
        tokens
            .level(0, count)
            .find(|&at| tokens.get(at) == word)
            .unwrap_or(0)
    };
    let mut targets = vec![false; count];
    match tokens.statement() {
        "for" => targets[..before("in")].fill(true),
        "set" => targets[..before("=")].fill(true),
        "call" if tokens.get(1) == "(" => targets[1] = true,
        "with" => {
            let names = tokens
                .level(0, count)
                .filter(|&at| tokens.get(tokens.next[at]) == "=");
            for at in names {
                targets[at..tokens.next[at]].fill(true);
            }
        }
        _ => {}
    }
    targets
}

/// The lists and tables that an operand makes, slices or looks into.
fn collections(tokens: &Tokens, first: usize, out: &mut Vec<Wrapping>) {
    let holds = |opener: usize, mark| {
        tokens
            .level(opener + 1, tokens.next[opener])
            .any(|at| tokens.get(at) == mark)
    };
    let is_written_out =
        matches!(tokens.get(first), "[" | "{") || tokens.get(first) == "(" && holds(first, ",");
    if is_written_out && (first..tokens.next[first]).any(|at| tokens.is_name(at)) {
        out.push((first..tokens.next[first], "_made"));
    } else if matches!(tokens.get(first), "dict" | "namespace") && tokens.get(first + 1) == "(" {
        out.push((first..tokens.next[first + 1], "_made"));
    }
    for opener in tokens.parts(first).filter(|&at| tokens.get(at) == "[") {
        if !(tokens.is_string(opener + 1) && tokens.get(opener + 2) == "]") {
            out.push((first..opener, "_skimmed"));
        }
        if holds(opener, ":") {
            out.push((first..tokens.next[opener], "_made"));
        }
    }
}

/// Each `a * b`, which may be a text repeated.
fn products(tokens: &Tokens, out: &mut Vec<Wrapping>) {
    // For each open bracket: where its run of factors starts, and whether a `*` awaits the end of its right side.
    let mut levels = vec![(0, false)];
    for at in 0..=tokens.spans.len() {
        let token = tokens.get(at);
        let is_binary = tokens.ends_operand(at.wrapping_sub(1));
        let Some((start, multiplying)) = levels.last_mut() else {
            return;
        };
        let is_factor_next = is_binary && matches!(token, "*" | "/" | "//" | "%");
        let ends_run = match token {
            "-" => is_binary,
            "*" | "**" => !is_binary,
            "" | "+" | "~" | "," | ":" | "=" | "==" | "!=" | "<" | ">" | "<=" | ">=" | ")"
            | "]" | "}" => true,
            _ => tokens.is_keyword(at) && !tokens.is_before_test(at),
        };
        if is_factor_next || ends_run {
            out.extend((*multiplying && is_binary).then_some((*start..at, "_product")));
            *multiplying = is_binary && token == "*";
        }
        if ends_run {
            *start = at + 1;
        }
        match token {
            "(" | "[" | "{" => levels.push((at + 1, false)),
            ")" | "]" | "}" => drop(levels.pop()),
            _ => {}
        }
    }
}

/// What `set` keeps in a namespace, or makes a list of by a bare comma.
fn assignment(tokens: &Tokens) -> Option<Wrapping> {
    let count = tokens.spans.len();
    let equals = tokens
        .level(0, count)
        .find(|&at| tokens.statement() == "set" && tokens.get(at) == "=")?;
    let is_stored = (0..equals).any(|at| tokens.get(at) == ".");
    let is_list = tokens.level(equals, count).any(|at| tokens.get(at) == ",");
    (equals + 1 < count && (is_stored || is_list)).then_some((
        equals + 1..count,
        if is_stored { "_stored" } else { "_assigned" },
    ))
}

/// The filter that an operand needs. Of the operators on its two sides, the one that binds tighter decides.
fn filter_for(
    tokens: &Tokens,
    first: usize,
    end: usize,
    loop_in: Option<usize>,
) -> Option<&'static str> {
    let back = |steps: usize| first.wrapping_sub(steps);
    let for_operator = |at: usize, other: usize| match tokens.get(at) {
        "*" | "/" | "//" | "%" | "**" => Some((0, "_factor")),
        "~" => Some((1, "_joined")),
        "+" if tokens.is_string(other) => Some((2, "_joined")),
        "+" | "-" => Some((2, "_number")),
        "<" | ">" | "<=" | ">=" | "==" | "!=" if tokens.is_string(other) => Some((3, "_text")),
        "<" | ">" | "<=" | ">=" => Some((
            3,
            if tokens.is_number(other) {
                "_amount"
            } else {
                "_number"
            },
        )),
        "==" | "!=" => Some((3, "_comparable")),
        // The `in` of a loop is no test.
        "in" if Some(at) == loop_in => None,
        "in" if at < first
            && tokens.get(first) == "["
            && !tokens.is_string(other.wrapping_sub(usize::from(tokens.get(other) == "not"))) =>
        {
            Some((3, "_members"))
        }
        "in" if at < first => Some((3, "_searched")),
        "in" | "not"
            if at > first && tokens.get(other + usize::from(tokens.get(at) == "not")) == "[" =>
        {
            Some((3, "_truth"))
        }
        "in" | "not" if at > first => Some((3, "_searched")),
        "if" | "elif" | "not" if at < first && !["is", "in", "not"].contains(&tokens.get(end)) => {
            Some((4, "_truth"))
        }
        _ => None,
    };
    let for_call = match (tokens.get(back(2)), tokens.get(back(1))) {
        ("range", "(") => Some("_number"),
        ("format", "(") => Some("_comparable"),
        _ => None,
    };
    let sides = for_operator(back(1), back(2))
        .into_iter()
        .chain(for_operator(end, end + 1));
    sides.min().map(|(_, filter)| filter).or(for_call)
}
