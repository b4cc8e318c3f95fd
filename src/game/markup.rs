//! The inline markup that people type in a card's text: stars, simple tags, line breaks and
//! `:icon:`.
//!
//! One pass finds the tokens and pairs openers with closers. A second cuts the text at them into
//! parts, each with the formats that are open.

use std::ops::Range;

/// Text in one combination of formats, or one icon.
#[derive(Debug, PartialEq)]
pub struct MarkupPart<'a> {
    /// The text, or what may be an icon's name.
    pub text: &'a str,
    pub is_icon: bool,
    /// For each format, how many times it is open.
    open: [u32; FORMAT_COUNT],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Italic,
    Bold,
    Underline,
    LineThrough,
    Subscript,
    Superscript,
}

const FORMAT_COUNT: usize = Format::Superscript as usize + 1;
const TAGS: [(&str, Format); 10] = [
    ("b", Format::Bold),
    ("strong", Format::Bold),
    ("i", Format::Italic),
    ("em", Format::Italic),
    ("u", Format::Underline),
    ("s", Format::LineThrough),
    ("strike", Format::LineThrough),
    ("del", Format::LineThrough),
    ("sub", Format::Subscript),
    ("sup", Format::Superscript),
];
/// Typed line breaks. Only the tags ignore case. `\13\` is nanDECK's.
const BREAKS: [&str; 7] = [
    "\\r\\n", "\\n", "\\13\\", "<br>", "<br/>", "<br />", "</br>",
];

impl MarkupPart<'_> {
    pub fn is(&self, format: Format) -> bool {
        self.open[format as usize] > 0
    }
}

/// Splits text at its markup. A delimiter that pairs with nothing stays as typed, and so do
/// `2*X*3`, `12:30:00` and any unknown tag. A backslash escapes markup. `is_own` knows the game's
/// own icons, whose names may be anything.
pub fn parse<'a>(text: &'a str, is_own: impl Fn(&str) -> bool) -> Vec<MarkupPart<'a>> {
    Scanner::new(text).scan(
        |byte| matches!(byte, b':' | b'\\' | b'*' | b'<' | b'\n'),
        true,
        &is_own,
    )
}

/// Like [`parse`], for text in which only icons are markup.
pub fn parse_icons<'a>(text: &'a str, is_own: impl Fn(&str) -> bool) -> Vec<MarkupPart<'a>> {
    Scanner::new(text).scan(|byte| matches!(byte, b':' | b'\\'), false, &is_own)
}

/// The runs of underscores that are lines to write on. One or two that touch a letter are not, as
/// in `snake_case` and `c_t`.
pub fn blanks(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    let runs = std::iter::from_fn(move || {
        let start = from + text[from..].find('_')?;
        from = text.len() - text[start..].trim_start_matches('_').len();
        Some(start..from)
    });
    runs.filter(|run| {
        let before = text[..run.start].trim_end_matches("\\n");
        let is_apart = (before.len() < run.start || !before.ends_with(char::is_alphanumeric))
            && !text[run.end..].starts_with(char::is_alphanumeric);
        run.len() > 2 || is_apart
    })
}

/// What a range of the source stands for.
#[derive(Clone, Copy, PartialEq)]
enum Token {
    /// The backslash of an escape.
    Escape,
    Icon,
    Break,
    Open(Format),
    Close(Format),
    /// An opener with no closer so far. It stays as text unless one is found.
    Unpaired,
}

struct Scanner<'a> {
    text: &'a str,
    tokens: Vec<(Range<usize>, Token)>,
    /// The indices of the tokens of an open `*` and an open `**`.
    stars: [Option<usize>; 2],
    /// For each format, a stack of the tokens of its open tags.
    tags: [Vec<usize>; FORMAT_COUNT],
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str) -> Scanner<'a> {
        Scanner {
            text,
            tokens: Vec::new(),
            stars: [None; 2],
            tags: Default::default(),
        }
    }

    /// `is_start` finds the bytes at which markup may start. Without `all_markup`, only icons
    /// count.
    fn scan(
        mut self,
        is_start: impl Fn(u8) -> bool,
        all_markup: bool,
        is_own: &dyn Fn(&str) -> bool,
    ) -> Vec<MarkupPart<'a>> {
        let text = self.text;
        let mut at = 0;
        while let Some(offset) = text.as_bytes()[at..]
            .iter()
            .position(|&byte| is_start(byte))
        {
            at += offset;
            at += self.scan_token(at, all_markup, is_own);
        }
        self.parts()
    }

    /// Records the token at `at`, if there is one, and returns how many bytes to skip.
    fn scan_token(&mut self, at: usize, all_markup: bool, is_own: &dyn Fn(&str) -> bool) -> usize {
        let (before, rest) = self.text.split_at(at);
        if let Some(after) = rest.strip_prefix('\\')
            && let Some(length) = escaped_length(before, after, all_markup, is_own)
        {
            return self.token(at, 1, Token::Escape) + length;
        }
        if let Some(length) = icon(before, rest, is_own) {
            return self.token(at, length, Token::Icon);
        }
        if all_markup && let Some(length) = line_break(rest) {
            // People break the cell's line there too, and set the break off with spaces.
            let after = rest[length..].trim_start_matches(' ');
            let after = after.strip_prefix('\n').unwrap_or(after);
            return self.token(at, rest.len() - after.len(), Token::Break);
        }
        if let Some((length, format, closes)) = tag(rest) {
            return self.tag(at, length, format, closes);
        }
        if rest.starts_with('*') {
            return self.stars(at);
        }
        // Stars do not pair across lines.
        if rest.starts_with('\n') {
            self.stars = [None; 2];
        }
        1
    }

    fn token(&mut self, at: usize, length: usize, token: Token) -> usize {
        self.tokens.push((at..at + length, token));
        length
    }

    fn pair(&mut self, opener: usize, at: usize, length: usize, format: Format) {
        self.tokens[opener].1 = Token::Open(format);
        self.token(at, length, Token::Close(format));
    }

    fn tag(&mut self, at: usize, length: usize, format: Format, closes: bool) -> usize {
        if !closes {
            self.tags[format as usize].push(self.tokens.len());
            self.token(at, length, Token::Unpaired);
        } else if let Some(opener) = self.tags[format as usize].pop() {
            self.pair(opener, at, length, format);
        }
        length
    }

    /// Handles the run of stars at `at`, and returns its length.
    fn stars(&mut self, at: usize) -> usize {
        let rest = self.text[at..].trim_start_matches('*');
        let count = self.text.len() - at - rest.len();
        let before = self.text[..at].chars().next_back().unwrap_or(' ');
        let after = rest.chars().next().unwrap_or(' ');
        let before = match self.tokens.last().filter(|(range, _)| range.end == at) {
            Some((_, Token::Icon)) => PICTURE,
            Some((_, Token::Break)) => '\n',
            _ => before,
        };
        let (opens, closes) = star_roles(count, before, after);
        let mut start = at;
        let delimiters: &[(usize, Format)] = match count {
            1 => &[(1, Format::Italic)],
            2 => &[(2, Format::Bold)],
            3 => &[(2, Format::Bold), (1, Format::Italic)],
            _ => &[],
        };
        for &(length, format) in delimiters {
            if closes && let Some(opener) = self.stars[length - 1].take() {
                self.pair(opener, start, length, format);
            } else if opens {
                self.stars[length - 1] = Some(self.tokens.len());
                self.token(start, length, Token::Unpaired);
            }
            start += length;
        }
        count
    }

    fn parts(self) -> Vec<MarkupPart<'a>> {
        let text = self.text;
        let mut parts = Vec::new();
        let mut copied = 0;
        let mut open = [0; FORMAT_COUNT];
        let end = (text.len()..text.len(), Token::Escape);
        for (range, token) in self
            .tokens
            .into_iter()
            .filter(|(_, token)| *token != Token::Unpaired)
            .chain([end])
        {
            let part = move |text, is_icon| MarkupPart {
                text,
                is_icon,
                open,
            };
            if copied < range.start {
                parts.push(part(&text[copied..range.start], false));
            }
            match token {
                Token::Icon => parts.push(part(&text[range.start + 1..range.end - 1], true)),
                Token::Break => parts.push(part("\n", false)),
                Token::Open(format) => open[format as usize] += 1,
                Token::Close(format) => open[format as usize] -= 1,
                Token::Escape | Token::Unpaired => {}
            }
            copied = range.end;
        }
        parts
    }
}

/// Stands for an icon, which counts as an emoji does.
const PICTURE: char = '🖼';

/// A letter or digit of a script that puts spaces between words.
fn is_in_word(c: char) -> bool {
    c < '\u{590}' && c.is_alphanumeric()
}

/// Whether a run of stars between these characters may open emphasis, and whether it may close it.
/// This is like CommonMark's flanking rule, with exceptions for arithmetic.
fn star_roles(count: usize, before: char, after: char) -> (bool, bool) {
    let is_picture = before >= '\u{2600}'
        && !before.is_alphabetic()
        && !('\u{3000}'..='\u{ffff}').contains(&before);
    let ends_a_term = is_in_word(before) || matches!(before, ')' | ']' | '%');
    let multiplies = match count {
        1 => {
            ends_a_term && (is_in_word(after) || matches!(after, '(' | '['))
                || is_picture && after.is_ascii_digit()
        }
        _ => ends_a_term && after.is_ascii_digit(),
    };
    // As in `*Orc*s` and `**Gain**2`.
    let ends_a_word = before.is_alphabetic() && (count > 1 || after.is_lowercase());
    // In `1+*/1+*` and `(*)`, a star stands for a number.
    let opens = !after.is_whitespace() && !matches!(after, '/' | ')') && !multiplies;
    let closes =
        !before.is_whitespace() && !matches!(before, '/' | '(') && (!multiplies || ends_a_word);
    (opens, closes)
}

/// The length of the markup that `text`, which follows a backslash, starts with.
fn escaped_length(
    before: &str,
    text: &str,
    all_markup: bool,
    is_own: &dyn Fn(&str) -> bool,
) -> Option<usize> {
    let icon = icon(before, text, is_own);
    if icon.is_some() || !all_markup {
        return icon;
    }
    if text.starts_with('*') {
        return Some(1);
    }
    line_break(text).or_else(|| tag(text).map(|(length, ..)| length))
}

/// The length of the typed line break that `text` starts with.
fn line_break(text: &str) -> Option<usize> {
    let is_start = |typed: &&str| {
        if typed.starts_with('<') {
            text.get(..typed.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(typed))
        } else {
            text.starts_with(typed)
        }
    };
    BREAKS.into_iter().find(is_start).map(str::len)
}

/// The length of the tag that `text` starts with, its format, and whether it closes.
fn tag(text: &str) -> Option<(usize, Format, bool)> {
    let inside = text.strip_prefix('<')?;
    let inside = &inside[..inside.bytes().take(8).position(|byte| byte == b'>')?];
    let name = inside.strip_prefix('/').unwrap_or(inside);
    let (_, format) = TAGS
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    Some((inside.len() + 2, *format, name.len() < inside.len()))
}

/// The length of the `:name:` that `text` starts with. Times, ratios and `Type:Fire:Rare` have
/// none.
fn icon(before: &str, text: &str, is_own: &dyn Fn(&str) -> bool) -> Option<usize> {
    let rest = text.strip_prefix(':')?;
    let (name, after) = rest.split_at(rest.find(|c: char| c == ':' || c.is_whitespace())?);
    let after = after.strip_prefix(':')?;
    let is_name = (2..=60).contains(&name.len())
        && name.starts_with(char::is_alphabetic)
        && name
            .chars()
            .all(|c| is_in_word(c) || matches!(c, '-' | '_'));
    let is_list = before
        .ends_with(|c: char| is_in_word(c) && c.is_alphabetic() || c == ':' && name.len() < 3)
        && (after.starts_with(is_in_word) || name.starts_with(char::is_uppercase));
    (is_name && !is_list || is_own(name)).then_some(name.len() + 2)
}

#[cfg(test)]
mod tests {
    use super::Format::*;

    fn marked(text: &str) -> String {
        let formats = [
            (Bold, "B"),
            (Italic, "I"),
            (Underline, "U"),
            (LineThrough, "S"),
            (Subscript, "v"),
            (Superscript, "^"),
        ];
        let show = |part: &super::MarkupPart| {
            let on: String = formats
                .iter()
                .filter(|(format, _)| part.is(*format))
                .map(|(_, sign)| *sign)
                .collect();
            match (part.is_icon, on.is_empty()) {
                (true, _) => format!("{{{}}}", part.text),
                (_, true) => part.text.into(),
                _ => format!("{on}[{}]", part.text),
            }
        };
        super::parse(text, |name| name == "+1")
            .iter()
            .map(show)
            .collect()
    }

    #[test]
    fn marks_pair_up() {
        for (text, expected) in [
            (
                "**Pay** 2:coin::coin: *now*, ***twice***",
                "B[Pay] 2{coin}{coin} I[now], BI[twice]",
            ),
            ("**a *b* c**", "B[a ]BI[b]B[ c]"),
            (
                "*Orc*s, **B**old, **Gain**2, 中*文*字",
                "I[Orc]s, B[B]old, B[Gain]2, 中I[文]字",
            ),
            (r"Draw.\n*Shh.*", "Draw.\nI[Shh.]"),
            ("*Deal 2*X damage*", "I[Deal 2*X damage]"),
            (
                "<B>a <em>b</EM></b> <u>c</u><s>d</s>H<sub>2</sub>x<sup>2</sup>",
                "B[a ]BI[b] U[c]S[d]Hv[2]x^[2]",
            ),
            ("<b>a<br>b</b>", "B[a]B[\n]B[b]"),
            (
                "Gain:coin: a:+1:b 2:coin:3:wood:",
                "Gain{coin} a{+1}b 2{coin}3{wood}",
            ),
        ] {
            assert_eq!(marked(text), expected);
        }
    }

    #[test]
    fn a_typed_break_is_one_line_break() {
        for text in [
            r"a\nb",
            r"a\r\nb",
            r"a\13\b",
            "a<br>b",
            "a<BR/> b",
            "a<br />\nb",
        ] {
            assert_eq!(marked(text), "a\nb");
        }
        assert_eq!(marked(r"a\n\nb"), "a\n\nb");
    }

    #[test]
    fn the_rest_stays_as_typed() {
        let stars = [
            "2 * 3 * 4",
            "2*3*4",
            "2*X*3",
            "X*2 + Y*3",
            "(a+b)*c*(d+1)",
            "a*b*c",
            "x**2 + y**2",
            "🪙*2 + 💎*3",
        ];
        let more = [
            "*/*",
            "1+*/1+*",
            "(*) and (*)",
            "*a\nb*",
            "5* and **",
            "****",
            "ATK*2 for a 5*",
        ];
        let colons = [
            "12:30:00",
            "1:30:00pm",
            "hh:mm:ss",
            "Type:Fire: hot",
            "a :-) b :-(",
            "http://a.b:80/c:d",
        ];
        let tags = [
            "<Enter>",
            "1 < 2 > 0",
            "<B><B>",
            "</i>",
            "<b c>d</b>",
            "<script>x</script>",
            r"a\b\N",
        ];
        for text in [&stars[..], &more, &colons, &tags].concat() {
            assert_eq!(marked(text), text);
        }
        assert_eq!(marked(":coin:*2 + :gem:*3"), "{coin}*2 + {gem}*3");
        assert_eq!(
            marked(r"\*a\* \\n \<b>c\</b> \:coin:"),
            r"*a* \n <b>c</b> :coin:"
        );
    }
}
