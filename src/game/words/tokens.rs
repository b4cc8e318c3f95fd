//! Splits a sentence into tokens, so that letter case and spacing make no difference.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Word,
    Digits,
    /// `:coin:`.
    Icon,
    /// A minus sign directly before digits.
    Minus,
    /// A comma, colon, quote, dash or the like.
    Punctuation,
    /// Any other character, such as `+` or an emoji.
    Symbol,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token<'a> {
    /// The same for all spellings that count as one.
    pub folded: Cow<'a, str>,
    pub kind: TokenKind,
    /// Its bytes in the text.
    pub range: Range<usize>,
}

pub fn tokenize(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::with_capacity(8);
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        if is_blank(first) {
            start += first.len_utf8();
            continue;
        }
        let (kind, length) = first_token(rest, first);
        let folded = match kind {
            TokenKind::Word => fold_case(&rest[..length]),
            // As on paper, hyphens and underscores in an icon's name make no difference.
            TokenKind::Icon => fold_case(&rest[..length]).replace(['-', '_'], "").into(),
            _ => fold_sign(&rest[..length]).into(),
        };
        let range = start..start + length;
        start = range.end;
        tokens.push(Token {
            folded,
            kind,
            range,
        });
    }
    tokens
}

/// Whether `words` stand in `sentence`, whole and in a row.
pub fn holds_words(sentence: &str, words: &str) -> bool {
    let sentence = tokenize(sentence);
    let words = tokenize(words.trim_end_matches(['.', '!', ';', ' ']));
    let is_alike = |window: &[Token]| window.iter().zip(&words).all(|(a, b)| a.folded == b.folded);
    !words.is_empty() && sentence.windows(words.len()).any(is_alike)
}

/// Lower case, with accents composed. Russian is typed both with and without the dots of `ё`.
pub fn fold_case(word: &str) -> Cow<'_, str> {
    if !word.is_ascii() {
        let composed: String = word.nfc().filter(|c| *c != SOFT_HYPHEN).collect();
        return composed.to_lowercase().replace('ё', "е").into();
    }
    if word.bytes().any(|byte| byte.is_ascii_uppercase()) {
        return word.to_ascii_lowercase().into();
    }
    word.into()
}

const SOFT_HYPHEN: char = '\u{ad}';

/// Spaces, and the invisible characters that come with pasted text and emoji.
fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            '\u{200b}'..='\u{200f}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}'
        )
}

/// The kind and the length in bytes of the token that `text` starts with.
fn first_token(text: &str, first: char) -> (TokenKind, usize) {
    let run = |belongs: fn(char) -> bool| text.find(|c| !belongs(c)).unwrap_or(text.len());
    if first.is_ascii_digit() {
        return (TokenKind::Digits, run(|c| c.is_ascii_digit()));
    }
    if first.is_alphabetic() {
        let is_letter = |c: char| {
            c.is_alphabetic()
                || !c.is_ascii() && (c == SOFT_HYPHEN || is_combining_mark(c) && !is_blank(c))
        };
        return (TokenKind::Word, run(is_letter));
    }
    if let Some(length) = icon_length(text) {
        return (TokenKind::Icon, length);
    }
    let length = first.len_utf8();
    let kind = match fold_sign(&text[..length]) {
        "-" if text[length..].starts_with(|c: char| c.is_ascii_digit()) => TokenKind::Minus,
        "-" | "," | ":" | "." | "?" | "'" | "\"" | "/" => TokenKind::Punctuation,
        _ => TokenKind::Symbol,
    };
    (kind, length)
}

fn icon_length(text: &str) -> Option<usize> {
    let rest = text.strip_prefix(':')?;
    let name = rest.find(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_'))?;
    let is_icon = rest.starts_with(char::is_alphabetic) && rest[name..].starts_with(':');
    is_icon.then_some(name + 2)
}

/// Spreadsheets and phones curl quotes and lengthen dashes as people type.
fn fold_sign(sign: &str) -> &str {
    match sign {
        "‘" | "’" | "ʼ" => "'",
        "“" | "”" | "„" | "«" | "»" => "\"",
        "−" | "–" | "—" | "‐" | "‑" => "-",
        other => other,
    }
}
