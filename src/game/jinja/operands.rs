//! Passes each operand in a tag through a filter, since Jinja's operators cannot be replaced.
//!
//! That does two things. A cell such as `007` is text, so that it prints as typed, and becomes a number where an operator
//! needs one. And text that operators join or repeat is counted against the template's budget.

use std::ops::Range;

use minijinja::value::ValueKind;
use minijinja::{Environment, Error, ErrorKind, Value};

use super::budget::{charge, spend};
use crate::game::parse_number;

const KEYWORDS: &[&str] = &["and", "or", "not", "in", "is", "if", "elif", "else", "for", "set", "with", "recursive"];

pub fn add_filters(environment: &mut Environment) {
    environment.add_filter("_number", number);
    environment.add_filter("_factor", |value: Value| {
        /// What repeating a text is taken to cost, since the other factor is not known here.
        const REPETITION: usize = 1 << 18;
        let value = number(value)?;
        match value.kind() {
            ValueKind::Seq | ValueKind::Iterable => {
                Err(Error::new(ErrorKind::InvalidOperation, "a list cannot be multiplied"))
            }
            ValueKind::String => spend(REPETITION).map(|()| value),
            _ => Ok(value),
        }
    });
    environment.add_filter("_comparable", |value: Value| charge(&value).map(|()| numeric(value)));
    environment.add_filter("_text", |value: Value| match value.kind() {
        ValueKind::Number | ValueKind::Plain => value.to_string().into(),
        _ => value,
    });
    environment.add_filter("_joined", defined);
}

fn defined(value: Value) -> Result<Value, Error> {
    if value.is_undefined() { Err(ErrorKind::UndefinedError.into()) } else { charge(&value).map(|()| value) }
}

fn number(value: Value) -> Result<Value, Error> {
    let value = defined(value)?;
    Ok(if value.as_str().is_some_and(|text| text.trim().is_empty()) { Value::from(0) } else { numeric(value) })
}

fn numeric(value: Value) -> Value {
    value.as_str().and_then(parse_number).map_or(value, number_value)
}

pub fn number_value(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 9e15 { Value::from(number as i64) } else { Value::from(number) }
}

/// `cost + 1` becomes `(cost|_number) + 1`.
pub fn wrap(expression: &str) -> String {
    let tokens = Tokens::of(expression);
    let mut insertions = Vec::new();
    for first in (0..tokens.spans.len()).filter(|&first| tokens.starts_operand(first)) {
        let (before, lookup_end, end) =
            (first.wrapping_sub(1), tokens.end_of(first, false), tokens.end_of(first, true));
        let mut add = |end: usize, filter: &str| {
            insertions
                .extend([(tokens.spans[first].start, "(".into()), (tokens.spans[end - 1].end, format!("|{filter})"))]);
        };
        if tokens.get(lookup_end) == "|" && ["round", "abs", "int", "float"].contains(&tokens.get(lookup_end + 1)) {
            add(lookup_end, "_comparable");
        }
        let sides = [
            (tokens.get(before), tokens.is_string(before.wrapping_sub(1))),
            (tokens.get(end), tokens.is_string(end + 1)),
        ];
        let for_operator =
            sides.into_iter().filter_map(|(operator, beside_string)| filter_for(operator, beside_string)).min();
        let for_call = match (tokens.get(before.wrapping_sub(1)), tokens.get(before)) {
            ("range", "(") => Some("_number"),
            ("format", "(") => Some("_comparable"),
            _ => None,
        };
        // A quoted "3" is meant as text.
        match for_operator.map(|(_, filter)| filter).or(for_call) {
            Some(filter)
                if end > first + 1 || is_name(tokens.get(first)) || filter == "_factor" && tokens.is_string(first) =>
            {
                add(end, filter)
            }
            _ => {}
        }
    }
    insertions.sort_by_key(|(at, text): &(usize, String)| (*at, text == "("));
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
        "*" | "/" | "//" | "%" | "**" => (0, "_factor"),
        "~" => (1, "_joined"),
        "+" if beside_string => (2, "_joined"),
        "+" | "-" => (2, "_number"),
        "<" | ">" | "<=" | ">=" | "==" | "!=" if beside_string => (3, "_text"),
        "<" | ">" | "<=" | ">=" => (3, "_number"),
        "==" | "!=" => (3, "_comparable"),
        _ => return None,
    })
}

struct Tokens<'a> {
    text: &'a str,
    spans: Vec<Range<usize>>,
    /// For each token, the one after it or, for an opening bracket, after its partner.
    next: Vec<usize>,
}

impl Tokens<'_> {
    fn of(text: &str) -> Tokens<'_> {
        let spans = split(text);
        let (mut next, mut open): (Vec<usize>, _) = ((1..=spans.len()).collect(), Vec::new());
        for (index, span) in spans.iter().enumerate() {
            match &text[span.clone()] {
                "(" | "[" | "{" => open.push(index),
                ")" | "]" | "}" => open.pop().into_iter().for_each(|opener| next[opener] = index + 1),
                _ => {}
            }
        }
        Tokens { text, spans, next }
    }

    /// Empty past either end.
    fn get(&self, index: usize) -> &str {
        self.spans.get(index).map_or("", |span| &self.text[span.clone()])
    }

    fn is_string(&self, index: usize) -> bool {
        self.get(index).starts_with(['"', '\''])
    }

    fn is_atom(&self, index: usize) -> bool {
        let token = self.get(index);
        self.is_string(index)
            || token.starts_with(|c: char| c.is_alphanumeric() || c == '_') && !KEYWORDS.contains(&token)
    }

    fn starts_operand(&self, index: usize) -> bool {
        let before = index.wrapping_sub(1);
        let continues = self.is_atom(before) || [".", "|", "is", ")", "]", "}"].contains(&self.get(before));
        let is_test = self.get(before) == "not" && self.get(before.wrapping_sub(1)) == "is";
        (self.is_atom(index) || ["(", "["].contains(&self.get(index)))
            && !continues
            && !is_test
            && !self.is_number(index)
    }

    fn is_number(&self, index: usize) -> bool {
        self.get(index).starts_with(|c: char| c.is_ascii_digit())
    }

    /// The token after `name.part["key"](call)`, or after its filters too.
    fn end_of(&self, first: usize, with_filters: bool) -> usize {
        let mut end = self.next[first];
        loop {
            end = match self.get(end) {
                "(" | "[" => self.next[end],
                "." if self.is_atom(end + 1) => end + 2,
                "|" if with_filters && self.is_atom(end + 1) => end + 2,
                _ => return end,
            };
        }
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

fn split(text: &str) -> Vec<Range<usize>> {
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
