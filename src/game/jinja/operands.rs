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

/// Jinja's functions go by other names, so that they and the columns of these names do not hide each other.
pub const FUNCTIONS: &[&str] = &["range", "dict", "namespace"];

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
    environment.add_filter("_text", as_text);
    environment.add_filter("_joined", |value: Value| defined(value).map(as_text));
    environment.add_filter("_truth", numeric);
    // Text such as `X` is no more than any number.
    environment.add_filter("_amount", |value: Value| {
        number(value).map(|value| if value.as_str().is_some() { 0.into() } else { value })
    });
    environment.add_filter("_members", |value: Value| match value.kind() {
        ValueKind::Seq => Ok::<_, Error>(value.try_iter()?.map(numeric).collect()),
        _ => Ok(value),
    });
}

pub fn as_text(value: Value) -> Value {
    if matches!(value.kind(), ValueKind::Number | ValueKind::Plain) { super::number_text(&value).into() } else { value }
}

fn defined(value: Value) -> Result<Value, Error> {
    if value.is_undefined() { Err(ErrorKind::UndefinedError.into()) } else { charge(&value).map(|()| value) }
}

pub fn number(value: Value) -> Result<Value, Error> {
    let value = defined(value)?;
    Ok(if value.as_str().is_some_and(|text| text.trim().is_empty()) { Value::from(0) } else { numeric(value) })
}

pub fn numeric(value: Value) -> Value {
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
        let (start, end) = (tokens.spans[first].start, tokens.end_of(first));
        // A quoted "3" is meant as text.
        let is_wanted = |filter: &&str| end > first + 1 || !tokens.is_string(first) || *filter == "_factor";
        if let Some(filter) = tokens.filter_for(first, end).filter(is_wanted) {
            insertions.extend([(start, "(".into()), (tokens.spans[end - 1].end, format!("|{filter})"))]);
        }
        if FUNCTIONS.contains(&tokens.get(first)) && tokens.get(first + 1) == "(" {
            insertions.push((start, "_".into()));
        }
    }
    insertions.sort_by_key(|(at, text): &(usize, String)| (*at, !text.starts_with('|')));
    let (mut out, mut copied) = (String::new(), 0);
    for (at, text) in &insertions {
        out.extend([&expression[copied..*at], text]);
        copied = *at;
    }
    out + &expression[copied..]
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

    /// The filter that an operand needs. Of the operators on its two sides, the one that binds tighter decides.
    fn filter_for(&self, first: usize, end: usize) -> Option<&'static str> {
        let back = |steps: usize| first.wrapping_sub(steps);
        // The first `in` of a loop is no test.
        let is_test = |at: usize| self.get(0) != "for" || (0..at).any(|earlier| self.get(earlier) == "in");
        let for_operator = |at: usize, other: usize| match self.get(at) {
            "*" | "/" | "//" | "%" | "**" => Some((0, "_factor")),
            "~" => Some((1, "_joined")),
            "+" if self.is_string(other) => Some((2, "_joined")),
            "+" | "-" => Some((2, "_number")),
            "<" | ">" | "<=" | ">=" | "==" | "!=" if self.is_string(other) => Some((3, "_text")),
            "<" | ">" | "<=" | ">=" => Some((3, if self.is_number(other) { "_amount" } else { "_number" })),
            "==" | "!=" => Some((3, "_comparable")),
            "in" if at < first
                && is_test(at)
                && self.get(first) == "["
                && !self.is_string(other.wrapping_sub(usize::from(self.get(other) == "not"))) =>
            {
                Some((3, "_members"))
            }
            "in" | "not"
                if at > first && is_test(at) && self.get(other + usize::from(self.get(at) == "not")) == "[" =>
            {
                Some((3, "_truth"))
            }
            "if" | "elif" | "not" if at < first && !["is", "in", "not"].contains(&self.get(end)) => Some((4, "_truth")),
            _ => None,
        };
        let for_call = match (self.get(back(2)), self.get(back(1))) {
            ("range", "(") => Some("_number"),
            ("format", "(") => Some("_comparable"),
            _ => None,
        };
        for_operator(back(1), back(2))
            .into_iter()
            .chain(for_operator(end, end + 1))
            .min()
            .map(|(_, filter)| filter)
            .or(for_call)
    }

    /// The token after `name.part["key"](call)|filter`.
    fn end_of(&self, first: usize) -> usize {
        let mut end = self.next[first];
        loop {
            end = match self.get(end) {
                "(" | "[" => self.next[end],
                "." | "|" if self.is_atom(end + 1) => end + 2,
                _ => return end,
            };
        }
    }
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
