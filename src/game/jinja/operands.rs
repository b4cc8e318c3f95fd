//! Lets a cell such as `007` print as typed and still count as a number.
//!
//! Jinja has no value that is both. So such a cell is text, and each name beside an operator is passed through a filter
//! that turns it into what the operator needs.

use std::ops::Range;

use minijinja::{Environment, Error, ErrorKind, Value};

use super::spend;
use crate::game::parse_number;

pub fn add_filters(environment: &mut Environment) {
    environment.add_filter("_number", |value: Value| match defined(value)? {
        blank if blank.as_str().is_some_and(|text| text.trim().is_empty()) => Ok::<_, Error>(Value::from(0)),
        value => Ok(numeric(value)),
    });
    environment.add_filter("_comparable", numeric);
    environment.add_filter("_text", |value: Value| if value.is_number() { value.to_string().into() } else { value });
    environment.add_filter("_joined", defined);
}

fn defined(value: Value) -> Result<Value, Error> {
    if value.is_undefined() {
        return Err(ErrorKind::UndefinedError.into());
    }
    spend(value.as_str().map(str::len).or_else(|| Some(value.len()? * size_of::<Value>())).unwrap_or(0))?;
    Ok(value)
}

fn numeric(value: Value) -> Value {
    value.as_str().and_then(parse_number).map_or(value, number_value)
}

pub fn number_value(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 9e15 { Value::from(number as i64) } else { Value::from(number) }
}

/// `cost + 1` becomes `(cost|_number) + 1`.
pub fn wrap(expression: &str) -> String {
    const KEYWORDS: &[&str] = &["and", "or", "not", "in", "is", "if", "elif", "else", "true", "false", "none"];
    let spans = tokens(expression);
    let token = |index: usize| spans.get(index).map_or("", |span| &expression[span.clone()]);
    let is_string = |index: usize| token(index).starts_with(['"', '\'']);
    let mut insertions = Vec::new();
    for first in 0..spans.len() {
        let before = first.wrapping_sub(1);
        if !is_name(token(first)) || KEYWORDS.contains(&token(first)) || [".", "|", "is"].contains(&token(before)) {
            continue;
        }
        let Some(after) = end_of_lookup(first, &token).filter(|&after| token(after) != "(") else { continue };
        let filter = if token(after) == "|" {
            ["round", "abs", "int", "float"].contains(&token(after + 1)).then_some("_comparable")
        } else if token(before) == "(" && ["range", "format"].contains(&token(before.wrapping_sub(1))) {
            Some(if token(before - 1) == "range" { "_number" } else { "_comparable" })
        } else {
            let sides = [(token(before), is_string(before.wrapping_sub(1))), (token(after), is_string(after + 1))];
            sides
                .into_iter()
                .filter_map(|(operator, beside_string)| filter_for(operator, beside_string))
                .min()
                .map(|(_, name)| name)
        };
        if let Some(filter) = filter {
            insertions.extend([(spans[first].start, "(".to_owned()), (spans[after - 1].end, format!("|{filter})"))]);
        }
    }
    insertions.sort_by_key(|(at, _)| *at);
    let (mut out, mut copied) = (String::new(), 0);
    for (at, text) in &insertions {
        out.extend([&expression[copied..*at], text]);
        copied = *at;
    }
    out + &expression[copied..]
}

/// The filter that an operator wants, after a rank: of two operators, the one that binds tighter decides.
fn filter_for(operator: &str, beside_string: bool) -> Option<(u8, &'static str)> {
    Some(match operator {
        "*" | "/" | "//" | "%" | "**" => (0, "_number"),
        "~" => (1, "_joined"),
        "+" if beside_string => (2, "_joined"),
        "+" | "-" => (2, "_number"),
        "<" | ">" | "<=" | ">=" | "==" | "!=" if beside_string => (3, "_text"),
        "<" | ">" | "<=" | ">=" => (3, "_number"),
        "==" | "!=" => (3, "_comparable"),
        _ => return None,
    })
}

/// The token after `name.part["key"]`.
fn end_of_lookup<'a>(first: usize, token: &impl Fn(usize) -> &'a str) -> Option<usize> {
    /// Bounds the work on a hostile expression.
    const LONGEST: usize = 200;
    let mut depth = 0;
    (first + 1..first + LONGEST)
        .find(|&index| {
            let inside = depth > 0 || [".", "["].contains(&token(index)) || token(index - 1) == ".";
            depth += i32::from(token(index) == "[") - i32::from(token(index) == "]");
            !inside
        })
        .filter(|&after| !token(after - 1).is_empty())
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

fn tokens(text: &str) -> Vec<Range<usize>> {
    let (mut spans, mut chars) = (Vec::new(), text.char_indices().peekable());
    while let Some((start, first)) = chars.next() {
        match first {
            _ if first.is_whitespace() => continue,
            '"' | '\'' => {
                while let Some((_, c)) = chars.next().filter(|(_, c)| *c != first) {
                    chars.next_if(|_| c == '\\');
                }
            }
            _ if first.is_alphanumeric() || first == '_' => {
                while chars.next_if(|(_, c)| c.is_alphanumeric() || *c == '_').is_some() {}
            }
            '*' | '/' => drop(chars.next_if(|(_, c)| *c == first)),
            '<' | '>' | '=' | '!' => drop(chars.next_if(|(_, c)| *c == '=')),
            _ => {}
        }
        spans.push(start..chars.peek().map_or(text.len(), |(at, _)| *at));
    }
    spans
}
