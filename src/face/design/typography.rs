//! Sets typed text as a printer would: curled quotes, and blanks of one length.

use crate::game::markup::blanks;

/// What any blank within a line becomes, so that its length does not shrink the words.
const BLANK: &str = "________";

/// A language's opening and closing quotation marks.
pub fn quotes_of(lang: &str) -> [char; 2] {
    match lang.to_lowercase().split(['-', '_']).next() {
        Some("de" | "bg" | "cs" | "sk" | "sl" | "lt") => ['„', '“'],
        Some("pl" | "hu" | "ro" | "hr") => ['„', '”'],
        Some("ru" | "uk" | "be" | "fr" | "es" | "it" | "el" | "no" | "nb") => ['«', '»'],
        Some("sv" | "fi") => ['”', '”'],
        _ => ['“', '”'],
    }
}

pub fn typeset(text: String, quotes: [char; 2]) -> String {
    if !text.contains(['"', '\'', '_']) {
        return text;
    }
    curl_quotes(&even_blanks(&text), quotes)
}

/// A blank that fills the rest of its line, as after `Name:`, keeps its length.
fn even_blanks(text: &str) -> String {
    let mut even = String::new();
    let mut copied = 0;
    for blank in blanks(text) {
        let is_after_label = text[..blank.start].trim_end().ends_with(':');
        if !is_after_label || blank.len() < BLANK.len() {
            even += &text[copied..blank.start];
            even += BLANK;
            copied = blank.end;
        }
    }
    even + &text[copied..]
}

/// Marks of feet and inches stay straight, and so do the quotes within a tag.
fn curl_quotes(text: &str, [open, close]: [char; 2]) -> String {
    let mut curled = String::with_capacity(text.len() + 8);
    let mut is_quoting = [false; 2];
    let mut is_in_tag = false;
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        is_in_tag = c == '<' && after.starts_with(char::is_alphabetic) && after.contains('>')
            || is_in_tag && c != '>';
        if !matches!(c, '"' | '\'') || is_in_tag {
            curled.push(c);
            continue;
        }
        let kind = usize::from(c == '\'');
        let before = before.trim_end_matches('*');
        let is_at_start = before.is_empty()
            || before.ends_with("\\n")
            || before.ends_with(|c: char| c.is_whitespace() || "([{—–-/".contains(c))
            || curled.ends_with([open, '‘'])
            || before.ends_with('>') && !is_quoting[kind];
        let opens = is_at_start && after.starts_with(|c: char| !c.is_whitespace());
        let is_measure = before.ends_with(|c: char| c.is_ascii_digit()) && !after.starts_with('s');
        curled.push(match c {
            _ if is_measure && !is_quoting[kind] => c,
            '"' if opens => open,
            '"' => close,
            // In 'tis and '90s, nothing closes it.
            _ if opens && after.contains('\'') => '‘',
            _ => '’',
        });
        if opens || !after.starts_with(char::is_alphabetic) {
            is_quoting[kind] = opens;
        }
    }
    curled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_curl_and_blanks_are_alike() {
        for (typed, set) in [
            (
                r#""Don't," she said ("it's 'odd'")."#,
                "“Don’t,” she said (“it’s ‘odd’”).",
            ),
            (
                r#"*"Run!"* Move 6" or 5'10", as in the '90s"#,
                "*“Run!”* Move 6\" or 5'10\", as in the ’90s",
            ),
            (r#"Say "7"\n"8""#, r"Say “7”\n“8”"),
            ("A _ or __________________.", "A ________ or ________."),
            (
                "Name: ____________ snake_case c_t",
                "Name: ____________ snake_case c_t",
            ),
        ] {
            assert_eq!(typeset(typed.into(), quotes_of("en")), set);
        }
        assert_eq!(typeset("\"Да\"".into(), quotes_of("bg")), "„Да“");
    }
}
