//! Just enough of Luau's grammar to tell code from comments and strings.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token<'a> {
    /// Where it starts in the source.
    pub at: usize,
    /// A word, a number, one sign, or a string with its quotes. An interpolated string comes in its literal parts.
    pub text: &'a str,
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The tokens of any text. Whether they make a program is for the compiler to say.
pub fn tokens(source: &str) -> impl Iterator<Item = Token<'_>> {
    let mut at = 0;
    // For each open brace, whether it is a gap in an interpolated string.
    let mut braces = Vec::new();
    std::iter::from_fn(move || {
        loop {
            let rest = source[at..].trim_start();
            at = source.len() - rest.len();
            if let Some(comment) = rest.strip_prefix("--") {
                at += 2 + long_string(comment)
                    .or_else(|| comment.find(['\n', '\r']))
                    .unwrap_or(comment.len());
                continue;
            }
            let length = match rest.chars().next()? {
                '"' => quoted(rest, b"\""),
                '\'' => quoted(rest, b"'"),
                '[' => long_string(rest).unwrap_or(1),
                '{' => {
                    braces.push(false);
                    1
                }
                '}' if braces.pop() != Some(true) => 1,
                '`' | '}' => {
                    let length = quoted(rest, b"`{");
                    braces.extend(rest[..length].ends_with('{').then_some(true));
                    length
                }
                c if is_in_word(c) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
                c => c.len_utf8(),
            };
            let token = Token {
                at,
                text: &rest[..length],
            };
            at += length;
            return Some(token);
        }
    })
}

/// The length of a string up to and including the first of `ends` that is not escaped.
fn quoted(text: &str, ends: &[u8]) -> usize {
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
fn long_string(text: &str) -> Option<usize> {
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
    fn unfinished_text_has_an_end() {
        for source in ["'é\\", "[==[é", "--[[é", "`{é", "}", "\"\\é"] {
            assert!(texts(source).len() <= 2, "{source}");
        }
    }
}
