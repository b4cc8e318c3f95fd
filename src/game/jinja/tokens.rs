//! A lexer for the inside of one Jinja tag, which also finds where operands start and end.
//!
//! MiniJinja's own parser is not part of its stable interface, and `operands` needs no full syntax
//! tree. An index before the first token wraps around, far past the end, where the token is
//! empty.

use std::ops::Range;

const KEYWORDS: &[&str] = &["and", "or", "in", "is", "if", "else", "recursive"];

/// The tokens of one tag, by index.
pub struct Tokens<'a> {
    text: &'a str,
    /// Each token's bytes in the text.
    pub spans: Vec<Range<usize>>,
    /// For each token, the one after it or, for an opening bracket, after its partner.
    pub next: Vec<usize>,
    /// Jinja reserves no word, so only its place tells a keyword from a name.
    keywords: Vec<bool>,
    /// Whether a quote or bracket is left open.
    pub is_open: bool,
}

impl Tokens<'_> {
    /// Splits the inside of a tag. A statement is that of `{% %}`, and starts with its keyword.
    pub fn of(text: &str, is_statement: bool) -> Tokens<'_> {
        let (spans, in_quotes) = split(text);
        let mut next: Vec<usize> = (1..=spans.len()).collect();
        let mut open = Vec::new();
        for (index, span) in spans.iter().enumerate() {
            match &text[span.clone()] {
                "(" | "[" | "{" => open.push(index),
                ")" | "]" | "}" => {
                    if let Some(opener) = open.pop() {
                        next[opener] = index + 1;
                    }
                }
                _ => {}
            }
        }
        let mut tokens = Tokens {
            text,
            spans,
            next,
            keywords: Vec::new(),
            is_open: in_quotes || !open.is_empty(),
        };
        for index in 0..tokens.spans.len() {
            let before = index.wrapping_sub(1);
            let is_keyword = match (tokens.get(before), tokens.get(index)) {
                _ if index == 0 && is_statement => true,
                ("." | "|", _) => false,
                (_, "not") => true,
                ("not", "in") => tokens.ends_operand(before.wrapping_sub(1)),
                (_, word) => KEYWORDS.contains(&word) && tokens.ends_operand(before),
            };
            tokens.keywords.push(is_keyword);
        }
        tokens
    }

    /// A token's text. Empty past either end.
    pub fn get(&self, index: usize) -> &str {
        self.spans
            .get(index)
            .map_or("", |span| &self.text[span.clone()])
    }

    /// The first word of a statement.
    pub fn statement(&self) -> &str {
        if self.is_keyword(0) { self.get(0) } else { "" }
    }

    pub fn is_keyword(&self, index: usize) -> bool {
        self.keywords.get(index) == Some(&true)
    }

    pub fn is_string(&self, index: usize) -> bool {
        self.get(index).starts_with(['"', '\''])
    }

    pub fn is_number(&self, index: usize) -> bool {
        self.get(index).starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn is_name(&self, index: usize) -> bool {
        self.get(index).starts_with(is_in_word) && !self.is_number(index) && !self.is_keyword(index)
    }

    /// Whether a token is a literal or a name.
    fn is_atom(&self, index: usize) -> bool {
        self.is_string(index) || self.is_number(index) || self.is_name(index)
    }

    /// Whether an operand may end with this token, so that an operator after it is binary.
    pub fn ends_operand(&self, index: usize) -> bool {
        self.is_atom(index) || [")", "]", "}"].contains(&self.get(index))
    }

    /// Whether a token is the `is` or `is not` before a test's name.
    pub fn is_before_test(&self, index: usize) -> bool {
        let is = |index| self.is_keyword(index) && self.get(index) == "is";
        is(index) || self.get(index) == "not" && is(index.wrapping_sub(1))
    }

    /// Whether a token is the first of an operand, rather than an attribute, a call, a filter or a
    /// test.
    pub fn starts_operand(&self, index: usize) -> bool {
        let before = index.wrapping_sub(1);
        // A test may take its argument without brackets.
        let is_argument = self.is_before_test(before.wrapping_sub(1)) && self.get(index) != "(";
        let continues = self.ends_operand(before) && !is_argument
            || [".", "|"].contains(&self.get(before))
            || self.is_before_test(before);
        (self.is_atom(index) || ["(", "[", "{"].contains(&self.get(index))) && !continues
    }

    /// Where each part of `name.part["key"](call)|filter` after the first starts, and then the
    /// token after them all.
    pub fn parts(&self, first: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.next[first]), |&end| match self.get(end) {
            "(" | "[" => Some(self.next[end]),
            "." | "|" if self.is_atom(end + 1) => Some(end + 2),
            _ => None,
        })
    }

    /// The tokens from `first` to `end` that lie in no bracket.
    pub fn level(&self, first: usize, end: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first), |&at| self.next.get(at).copied())
            .take_while(move |&at| at < end)
    }
}

/// Whether `c` can be part of a name.
fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || !c.is_ascii() && !c.is_whitespace()
}

/// The span of each token, and whether the text ends inside quotes.
fn split(text: &str) -> (Vec<Range<usize>>, bool) {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut chars = text.char_indices().peekable();
    let mut in_quotes = false;
    while let Some((mut start, first)) = chars.next() {
        let last = spans.last().map_or("", |span| &text[span.clone()]);
        match first {
            _ if first.is_whitespace() => continue,
            '"' | '\'' => {
                in_quotes = true;
                while in_quotes && let Some((_, c)) = chars.next() {
                    in_quotes = c != first;
                    if c == '\\' {
                        chars.next();
                    }
                }
                // Strings side by side are one.
                if last.starts_with(['"', '\'']) {
                    start = spans.pop().map_or(start, |span| span.start);
                }
            }
            // A number, with its point and exponent. After a dot it is an index, as in `a.0.1`.
            '0'..='9' if last != "." => {
                let continues_number = |&(at, c): &(usize, char)| {
                    let is_joint =
                        c == '.' || matches!(c, '+' | '-') && text[..at].ends_with(['e', 'E']);
                    is_in_word(c)
                        || is_joint && text[at + 1..].starts_with(|c: char| c.is_ascii_digit())
                };
                while chars.next_if(continues_number).is_some() {}
            }
            _ if is_in_word(first) => while chars.next_if(|(_, c)| is_in_word(*c)).is_some() {},
            // Operators of two characters.
            '*' | '/' => {
                chars.next_if(|(_, c)| *c == first);
            }
            '<' | '>' | '=' | '!' => {
                chars.next_if(|(_, c)| *c == '=');
            }
            _ => {}
        }
        spans.push(start..chars.peek().map_or(text.len(), |(at, _)| *at));
    }
    (spans, in_quotes)
}
