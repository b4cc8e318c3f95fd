//! Splits Luau source into tokens, by the rules of Luau's own lexer.
//!
//! It accepts any text. Whether the tokens make a program is for the compiler to say.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word,
    Number,
    /// With its quotes or long brackets.
    String,
    /// A literal part of an interpolated string, with the backticks or braces at its ends.
    Interpolated,
    Symbol,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token<'a> {
    pub kind: TokenKind,
    /// Its byte offset in the source.
    pub at: usize,
    pub text: &'a str,
}

impl<'a> Token<'a> {
    pub fn span(self) -> Range<usize> {
        self.at..self.at + self.text.len()
    }

    /// What stands between the quotes of a quoted string. Escapes are left as they are.
    pub fn unquoted(self) -> Option<&'a str> {
        ['"', '\'']
            .into_iter()
            .find_map(|quote| self.text.strip_prefix(quote)?.strip_suffix(quote))
    }

    /// Whether it is this name, as an identifier or as a quoted string.
    pub fn spells(self, name: &str) -> bool {
        self.unquoted().unwrap_or(self.text) == name
    }
}

/// The symbols of more than one character. Each comes before any that is its prefix.
const LONG_SYMBOLS: [&str; 17] = [
    "...", "..=", "//=", "..", "//", "::", "->", "==", "~=", "<=", ">=", "+=", "-=", "*=", "/=",
    "%=", "^=",
];

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn tokens(source: &str) -> impl Iterator<Item = Token<'_>> {
    // Luau takes a NUL for the end of the text.
    let end = source.find('\0').unwrap_or(source.len());
    Lexer {
        source: &source[..end],
        at: 0,
        open_braces: Vec::new(),
    }
}

#[derive(PartialEq)]
enum Brace {
    Table,
    /// It opens an expression inside an interpolated string.
    Interpolation,
}

struct Lexer<'a> {
    source: &'a str,
    at: usize,
    open_braces: Vec<Brace>,
}

impl Lexer<'_> {
    fn skip_space_and_comments(&mut self) {
        loop {
            let rest = self.source[self.at..].trim_start();
            self.at = self.source.len() - rest.len();
            let Some(comment) = rest.strip_prefix("--") else {
                return;
            };
            let length = long_string_length(comment)
                .or_else(|| comment.find(['\n', '\r']))
                .unwrap_or(comment.len());
            self.at += "--".len() + length;
        }
    }

    /// The kind and length of the token that starts `rest`.
    fn scan(&mut self, rest: &str) -> Option<(TokenKind, usize)> {
        if let Some(length) = long_string_length(rest) {
            return Some((TokenKind::String, length));
        }
        let is_number = rest
            .strip_prefix('.')
            .unwrap_or(rest)
            .starts_with(|c: char| c.is_ascii_digit());
        Some(match rest.chars().next()? {
            '"' => (TokenKind::String, quoted_length(rest, b"\"")),
            '\'' => (TokenKind::String, quoted_length(rest, b"'")),
            '`' => self.scan_interpolated(rest),
            '{' => {
                self.open_braces.push(Brace::Table);
                (TokenKind::Symbol, 1)
            }
            '}' => match self.open_braces.pop() {
                Some(Brace::Interpolation) => self.scan_interpolated(rest),
                _ => (TokenKind::Symbol, 1),
            },
            _ if is_number => (TokenKind::Number, number_length(rest)),
            first if is_in_word(first) => {
                let length = rest.len() - rest.trim_start_matches(is_in_word).len();
                (TokenKind::Word, length)
            }
            first => {
                let long = LONG_SYMBOLS
                    .into_iter()
                    .find(|symbol| rest.starts_with(symbol));
                (TokenKind::Symbol, long.map_or(first.len_utf8(), str::len))
            }
        })
    }

    fn scan_interpolated(&mut self, rest: &str) -> (TokenKind, usize) {
        let length = quoted_length(rest, b"`{");
        if rest[..length].ends_with('{') {
            self.open_braces.push(Brace::Interpolation);
        }
        (TokenKind::Interpolated, length)
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.skip_space_and_comments();
        let at = self.at;
        let rest = &self.source[at..];
        let (kind, length) = self.scan(rest)?;
        self.at += length;
        Some(Token {
            kind,
            at,
            text: &rest[..length],
        })
    }
}

/// Digits and dots, then the sign of an exponent, then any letters and digits, as in `0xff`.
fn number_length(text: &str) -> usize {
    let mut rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '_');
    if let Some(exponent) = rest.strip_prefix(['e', 'E']) {
        rest = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    }
    text.len() - rest.trim_start_matches(is_in_word).len()
}

/// The length of a string up to and including the first of `ends` that is not escaped.
fn quoted_length(text: &str, ends: &[u8]) -> usize {
    let bytes = text.as_bytes();
    let mut at = 1;
    while at < bytes.len() && !ends.contains(&bytes[at]) {
        at += match &bytes[at..] {
            [b'\\', b'u', b'{', ..] => 3,
            [b'\\', ..] => 2,
            _ => 1,
        };
    }
    bytes.len().min(at + 1)
}

/// The length of the `[==[ … ]==]` that starts `text`, if one does.
fn long_string_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('[')?;
    let level = inside.bytes().take_while(|byte| *byte == b'=').count();
    let body = inside[level..].strip_prefix('[')?;
    let end = format!("]{}]", &inside[..level]);
    Some(
        body.find(&end)
            .map_or(text.len(), |found| found + 2 * end.len()),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> Vec<&str> {
        tokens(source).map(|token| token.text).collect()
    }

    #[test]
    fn comments_and_strings_hide_their_words() {
        assert_eq!(
            texts("a -- in\n--[=[ do ]] ]=] b[1]"),
            ["a", "b", "[", "1", "]"]
        );
        assert_eq!(
            texts(r#"'it\'s' "do" [[in]]"#),
            [r"'it\'s'", "\"do\"", "[[in]]"]
        );
        assert_eq!(
            texts(r"`in {f{x}} \{ \u{41} do` y"),
            ["`in {", "f", "{", "x", "}", r"} \{ \u{41} do`", "y"]
        );
    }

    #[test]
    fn numbers_and_long_symbols_are_single_tokens() {
        assert_eq!(
            texts("a..=.5e-3//0xe-1 ...::b"),
            ["a", "..=", ".5e-3", "//", "0xe", "-", "1", "...", "::", "b"]
        );
    }

    #[test]
    fn unfinished_text_has_an_end() {
        for source in ["'é\\", "[==[é", "--[[é", "`{é", "}", "\"\\é"] {
            assert!(texts(source).len() <= 2, "{source}");
        }
    }
}
