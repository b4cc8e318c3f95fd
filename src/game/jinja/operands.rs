//! Passes each operand in a tag through a filter, since Jinja's operators cannot be replaced.
//!
//! That does two things. A cell such as `007` is text, so that it prints as typed, and becomes a
//! number where an operator needs one. And what operators join, repeat, search or put in lists is
//! counted against the template's budget.

use std::cmp::Reverse;
use std::ops::Range;

use minijinja::value::ValueKind;
use minijinja::{Environment, Error, ErrorKind, Value};

use super::budget::{charge, skim, spend, text_len};
use super::filters::require_defined;
use super::scope::Formatted;
use super::tokens::Tokens;
use crate::game::parse_number;

/// Jinja's functions go by other names, so that they and the columns of these names do not hide
/// each other.
pub const FUNCTIONS: &[&str] = &["range", "dict", "namespace"];

/// Adds the filters that `filter_for` chooses from.
pub fn add_filters(environment: &mut Environment) {
    environment.add_filter("_number", number);
    environment.add_filter("_factor", factor);
    environment.add_filter("_comparable", comparable);
    environment.add_filter("_text", as_text);
    environment.add_filter("_joined", |value: Value| defined(value).map(as_text));
    environment.add_filter("_truth", condition);
    environment.add_filter("_amount", amount);
    environment.add_filter("_members", members);
}

/// An operand of `*`, `/` and the like.
fn factor(value: Value) -> Result<Value, Error> {
    let value = number(value)?;
    match value.kind() {
        ValueKind::Seq | ValueKind::Iterable => {
            let detail = "a list cannot be multiplied";
            return Err(Error::new(ErrorKind::InvalidOperation, detail));
        }
        // `f(*text)` makes a value of each letter.
        ValueKind::String => spend(text_len(&value) * size_of::<Value>())?,
        _ => {}
    }
    Ok(value)
}

/// An operand of `==` or `!=`.
fn comparable(value: Value) -> Result<Value, Error> {
    charge(&value)?;
    Ok(numeric(value))
}

/// The operand of `if` or `not`, where a cell such as `0.0` is false.
fn condition(value: Value) -> Result<Value, Error> {
    skim(&value)?;
    Ok(numeric(value))
}

/// What is ordered against a literal number. Text such as `X` counts as 0.
fn amount(value: Value) -> Result<Value, Error> {
    let value = number(value)?;
    if value.as_str().is_some() {
        return Ok(0.into());
    }
    Ok(value)
}

/// The list after `in`, with its cells as numbers.
fn members(value: Value) -> Result<Value, Error> {
    match value.kind() {
        ValueKind::Seq => Ok(value.try_iter()?.map(numeric).collect()),
        _ => Ok(value),
    }
}

/// A number or a checkbox as the text that it prints as. Any other value is unchanged.
pub fn as_text(value: Value) -> Value {
    if matches!(value.kind(), ValueKind::Number | ValueKind::Plain) {
        super::number_text(&value).into()
    } else {
        value
    }
}

/// Fails for an undefined value, and pays for any other.
fn defined(value: Value) -> Result<Value, Error> {
    charge(require_defined(&value)?)?;
    Ok(value)
}

/// Like `numeric`, but a blank is 0 and an undefined value fails.
pub fn number(value: Value) -> Result<Value, Error> {
    let value = defined(value)?;
    if value.as_str().is_some_and(|text| text.trim().is_empty()) {
        return Ok(Value::from(0));
    }
    Ok(numeric(value))
}

/// A cell as its number, if it has one. Any other value is unchanged.
pub fn numeric(value: Value) -> Value {
    let number = match value.as_str() {
        Some(text) => parse_number(text),
        None => value
            .downcast_object_ref::<Formatted>()
            .map(|cell| cell.value),
    };
    number.map_or(value, number_value)
}

/// A whole number as an integer, as far as a float holds those exactly, so that it prints without
/// `.0`.
pub fn number_value(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 9e15 {
        Value::from(number as i64)
    } else {
        Value::from(number)
    }
}

/// Some tokens, and the filter that their value goes through.
type Wrapping = (Range<usize>, &'static str);

/// Text to put into an expression.
struct Insertion {
    offset: usize,
    kind: InsertionKind,
    text: String,
}

/// In the order in which insertions at one offset are written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum InsertionKind {
    /// With the offset of its opening bracket. The one that opened last closes first.
    Close(Reverse<usize>),
    Open,
    /// The underscore before one of `FUNCTIONS`.
    Prefix,
}

/// Wraps each operand in the filter that it needs: `cost + 1` becomes `(cost|_number) + 1`.
pub fn wrap(expression: &str, tokens: &Tokens) -> String {
    let mut wrappings = Vec::new();
    let mut insertions = Vec::new();
    let targets = targets(tokens);
    let loop_in =
        (0..tokens.spans.len()).find(|&at| tokens.statement() == "for" && tokens.get(at) == "in");
    let operands =
        (0..tokens.spans.len()).filter(|&first| tokens.starts_operand(first) && !targets[first]);
    for first in operands {
        let end = tokens.parts(first).last().unwrap_or(first + 1);
        wrap_collections(tokens, first, &mut wrappings);
        if let Some(filter) = filter_for(tokens, first, end, loop_in) {
            // A quoted "3" is meant as text.
            let is_literal =
                tokens.is_number(first) || tokens.is_string(first) && filter != "_factor";
            if end > first + 1 || !is_literal {
                wrappings.push((first..end, filter));
            }
        }
        if FUNCTIONS.contains(&tokens.get(first)) && tokens.get(first + 1) == "(" {
            insertions.push(Insertion {
                offset: tokens.spans[first].start,
                kind: InsertionKind::Prefix,
                text: "_".into(),
            });
        }
    }
    wrap_products(tokens, &mut wrappings);
    wrappings.extend(assignment(tokens));

    for (range, filter) in wrappings {
        let start = tokens.spans[range.start].start;
        let end = tokens.spans[range.end - 1].end;
        // A filter binds tighter than any operator, so an expression needs brackets of its own.
        let (open, close) = match filter {
            "_product" | "_assigned" | "_stored" => ("((", format!(")|{filter})")),
            _ => ("(", format!("|{filter})")),
        };
        insertions.push(Insertion {
            offset: start,
            kind: InsertionKind::Open,
            text: open.into(),
        });
        insertions.push(Insertion {
            offset: end,
            kind: InsertionKind::Close(Reverse(start)),
            text: close,
        });
    }
    insertions.sort_by_key(|insertion| (insertion.offset, insertion.kind));

    let mut out = String::new();
    let mut copied = 0;
    for insertion in &insertions {
        out += &expression[copied..insertion.offset];
        out += &insertion.text;
        copied = insertion.offset;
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
fn wrap_collections(tokens: &Tokens, first: usize, out: &mut Vec<Wrapping>) {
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
fn wrap_products(tokens: &Tokens, out: &mut Vec<Wrapping>) {
    // For each open bracket: where its run of factors starts, and whether a `*` awaits the end of
    // its right side.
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
            if *multiplying && is_binary {
                out.push((*start..at, "_product"));
            }
            *multiplying = is_binary && token == "*";
        }
        if ends_run {
            *start = at + 1;
        }
        match token {
            "(" | "[" | "{" => levels.push((at + 1, false)),
            ")" | "]" | "}" => {
                levels.pop();
            }
            _ => {}
        }
    }
}

/// What `set` keeps in a namespace, or makes a list of by a bare comma.
fn assignment(tokens: &Tokens) -> Option<Wrapping> {
    let count = tokens.spans.len();
    if tokens.statement() != "set" {
        return None;
    }
    let equals = tokens.level(0, count).find(|&at| tokens.get(at) == "=")?;
    let value = equals + 1..count;
    if value.is_empty() {
        return None;
    }
    if (0..equals).any(|at| tokens.get(at) == ".") {
        return Some((value, "_stored"));
    }
    let is_list = tokens.level(equals, count).any(|at| tokens.get(at) == ",");
    is_list.then_some((value, "_assigned"))
}

/// Jinja's operators, from the one that binds tightest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Product,
    Concatenation,
    Sum,
    Comparison,
    Condition,
}

/// The filter for the operand in `first..end`. Of the operators on its two sides, the one that
/// binds tighter decides.
///
/// `loop_in` is the `in` of a `for`, which is no operator.
fn filter_for(
    tokens: &Tokens,
    first: usize,
    end: usize,
    loop_in: Option<usize>,
) -> Option<&'static str> {
    use Precedence::{Comparison, Condition};

    let before = first.wrapping_sub(1);
    let far_left = first.wrapping_sub(2);
    let left = match tokens.get(before) {
        "in" if Some(before) == loop_in => None,
        "in" => {
            let needle = far_left.wrapping_sub(usize::from(tokens.get(far_left) == "not"));
            let seeks_number = tokens.get(first) == "[" && !tokens.is_string(needle);
            Some((
                Comparison,
                if seeks_number {
                    "_members"
                } else {
                    "_searched"
                },
            ))
        }
        "if" | "elif" | "not" if !["is", "in", "not"].contains(&tokens.get(end)) => {
            Some((Condition, "_truth"))
        }
        _ => binary_filter(tokens, before, far_left),
    };
    let right = match tokens.get(end) {
        "in" if Some(end) == loop_in => None,
        operator @ ("in" | "not") => {
            let haystack = end + 1 + usize::from(operator == "not");
            let is_list = tokens.get(haystack) == "[";
            Some((Comparison, if is_list { "_truth" } else { "_searched" }))
        }
        _ => binary_filter(tokens, end, end + 1),
    };
    if let Some((_, filter)) = left.into_iter().chain(right).min() {
        return Some(filter);
    }
    match (tokens.get(far_left), tokens.get(before)) {
        ("range", "(") => Some("_number"),
        ("format", "(") => Some("_comparable"),
        _ => None,
    }
}

/// The filter for an operand of an arithmetic or comparison `operator`. `other` is the nearest
/// token of the other operand.
fn binary_filter(
    tokens: &Tokens,
    operator: usize,
    other: usize,
) -> Option<(Precedence, &'static str)> {
    use Precedence::{Comparison, Concatenation, Product, Sum};

    Some(match tokens.get(operator) {
        "*" | "/" | "//" | "%" | "**" => (Product, "_factor"),
        "~" => (Concatenation, "_joined"),
        "+" if tokens.is_string(other) => (Sum, "_joined"),
        "+" | "-" => (Sum, "_number"),
        "<" | ">" | "<=" | ">=" | "==" | "!=" if tokens.is_string(other) => (Comparison, "_text"),
        "<" | ">" | "<=" | ">=" if tokens.is_number(other) => (Comparison, "_amount"),
        "<" | ">" | "<=" | ">=" => (Comparison, "_number"),
        "==" | "!=" => (Comparison, "_comparable"),
        _ => return None,
    })
}
