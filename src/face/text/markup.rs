//! The marks that people type in a card's text: stars, simple tags, line breaks and `:icon:`.

use std::ops::Range;

use super::Style;

#[derive(Debug, PartialEq)]
pub struct Part<'a> {
    /// The text, or what may be an icon's name.
    pub text: &'a str,
    pub is_icon: bool,
    /// For each mark, how many times it is open.
    open: [u32; MARKS],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Italic,
    Bold,
    Underline,
    LineThrough,
    Subscript,
    Superscript,
}

const MARKS: usize = Mark::Superscript as usize + 1;
const TAGS: [(&str, Mark); 10] = [
    ("b", Mark::Bold),
    ("strong", Mark::Bold),
    ("i", Mark::Italic),
    ("em", Mark::Italic),
    ("u", Mark::Underline),
    ("s", Mark::LineThrough),
    ("strike", Mark::LineThrough),
    ("del", Mark::LineThrough),
    ("sub", Mark::Subscript),
    ("sup", Mark::Superscript),
];
/// In any case, but for `\n`. `\13\` is nanDECK's.
const BREAKS: [&str; 7] = [
    "\\r\\n", "\\n", "\\13\\", "<br>", "<br/>", "<br />", "</br>",
];

impl Part<'_> {
    pub fn is(&self, mark: Mark) -> bool {
        self.open[mark as usize] > 0
    }

    /// Adds the marks that need no other font.
    pub fn restyle(&self, mut style: Style) -> Style {
        style.underline |= self.is(Mark::Underline);
        style.line_through |= self.is(Mark::LineThrough);
        for (_, drop) in [(Mark::Subscript, 0.18), (Mark::Superscript, -0.36)]
            .iter()
            .filter(|(mark, _)| self.is(*mark))
        {
            style.drop += drop * style.size;
            style.size *= 0.7;
        }
        style
    }
}

/// A mark that pairs with nothing stays as typed, and so do `2*X*3`, `12:30:00` and any other tag. A backslash before a
/// mark keeps it as text. `is_own` knows the game's own icons, whose names may be anything.
pub fn parse<'a>(text: &'a str, is_own: impl Fn(&str) -> bool) -> Vec<Part<'a>> {
    Scanner::new(text).scan(
        |byte| matches!(byte, b':' | b'\\' | b'*' | b'<' | b'\n'),
        true,
        &is_own,
    )
}

/// For text in which only icons are marks.
pub fn parse_icons<'a>(text: &'a str, is_own: impl Fn(&str) -> bool) -> Vec<Part<'a>> {
    Scanner::new(text).scan(|byte| matches!(byte, b':' | b'\\'), false, &is_own)
}

#[derive(Clone, Copy, PartialEq)]
enum Cut {
    Drop,
    Icon,
    Break,
    Open(Mark),
    Close(Mark),
    Unpaired,
}

struct Scanner<'a> {
    text: &'a str,
    cuts: Vec<(Range<usize>, Cut)>,
    /// The cuts that opened `*` and `**`.
    stars: [Option<usize>; 2],
    /// The cuts that opened each mark's tags.
    tags: [Vec<usize>; MARKS],
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str) -> Scanner<'a> {
        Scanner {
            text,
            cuts: Vec::new(),
            stars: [None; 2],
            tags: Default::default(),
        }
    }

    fn scan(
        mut self,
        is_start: impl Fn(u8) -> bool,
        all: bool,
        is_own: &dyn Fn(&str) -> bool,
    ) -> Vec<Part<'a>> {
        let text = self.text;
        let mut at = 0;
        while let Some(offset) = text.as_bytes()[at..]
            .iter()
            .position(|&byte| is_start(byte))
        {
            at += offset;
            let rest = &text[at..];
            let escaped = rest.strip_prefix('\\').and_then(|after| {
                let mark = || {
                    line_break(after)
                        .or(tag(after).map(|tag| tag.0))
                        .or(after.starts_with('*').then_some(1))
                };
                icon(&text[..at], after, is_own).or_else(|| mark().filter(|_| all))
            });
            at += if let Some(length) = escaped {
                self.cut(at, 1, Cut::Drop) + length
            } else if let Some(length) = icon(&text[..at], rest, is_own) {
                self.cut(at, length, Cut::Icon)
            } else if let Some(length) = line_break(rest).filter(|_| all) {
                // People break the cell's line there too, and set the mark off with spaces.
                let after = rest[length..].trim_start_matches(' ');
                self.cut(
                    at,
                    rest.len() - after.strip_prefix('\n').unwrap_or(after).len(),
                    Cut::Break,
                )
            } else if let Some((length, mark, closes)) = tag(rest) {
                self.tag(at, length, mark, closes)
            } else if rest.starts_with('*') {
                self.stars(at)
            } else {
                self.stars = if rest.starts_with('\n') {
                    [None; 2]
                } else {
                    self.stars
                };
                1
            };
        }
        self.parts()
    }

    fn cut(&mut self, at: usize, length: usize, cut: Cut) -> usize {
        self.cuts.push((at..at + length, cut));
        length
    }

    fn pair(&mut self, opener: usize, at: usize, length: usize, mark: Mark) {
        self.cuts[opener].1 = Cut::Open(mark);
        self.cut(at, length, Cut::Close(mark));
    }

    fn tag(&mut self, at: usize, length: usize, mark: Mark, closes: bool) -> usize {
        if !closes {
            self.tags[mark as usize].push(self.cuts.len());
            self.cut(at, length, Cut::Unpaired);
        } else if let Some(opener) = self.tags[mark as usize].pop() {
            self.pair(opener, at, length, mark);
        }
        length
    }

    fn stars(&mut self, at: usize) -> usize {
        let rest = self.text[at..].trim_start_matches('*');
        let count = self.text.len() - at - rest.len();
        let before = self.text[..at].chars().next_back().unwrap_or(' ');
        let after = rest.chars().next().unwrap_or(' ');
        let follows_icon = self
            .cuts
            .last()
            .is_some_and(|(range, cut)| range.end == at && *cut == Cut::Icon);
        let (opens, closes) = star_roles(count, if follows_icon { PICTURE } else { before }, after);
        let mut start = at;
        for &length in [&[1][..], &[2], &[2, 1]]
            .get(count - 1)
            .copied()
            .unwrap_or(&[])
        {
            match self.stars[length - 1].take_if(|_| closes) {
                Some(opener) => self.pair(
                    opener,
                    start,
                    length,
                    [Mark::Italic, Mark::Bold][length - 1],
                ),
                None if opens => {
                    self.stars[length - 1] = Some(self.cuts.len());
                    self.cut(start, length, Cut::Unpaired);
                }
                None => {}
            }
            start += length;
        }
        count
    }

    fn parts(self) -> Vec<Part<'a>> {
        let text = self.text;
        let mut parts = Vec::new();
        let mut copied = 0;
        let mut open = [0; MARKS];
        let end = (text.len()..text.len(), Cut::Drop);
        for (range, cut) in self
            .cuts
            .into_iter()
            .filter(|(_, cut)| *cut != Cut::Unpaired)
            .chain([end])
        {
            let part = move |text, is_icon| Part {
                text,
                is_icon,
                open,
            };
            parts.extend((copied < range.start).then(|| part(&text[copied..range.start], false)));
            match cut {
                Cut::Icon => parts.push(part(&text[range.start + 1..range.end - 1], true)),
                Cut::Break => parts.push(part("\n", false)),
                Cut::Open(mark) => open[mark as usize] += 1,
                Cut::Close(mark) => open[mark as usize] -= 1,
                Cut::Drop | Cut::Unpaired => {}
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

/// Whether a row of stars between these characters may open emphasis, and whether it may close it.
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

/// The length of the typed line break that `text` starts with.
fn line_break(text: &str) -> Option<usize> {
    let is_start = |mark: &&str| match mark.starts_with('<') {
        true => text
            .get(..mark.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(mark)),
        false => text.starts_with(mark),
    };
    BREAKS.into_iter().find(is_start).map(str::len)
}

/// The length of the tag that `text` starts with, its mark, and whether it closes.
fn tag(text: &str) -> Option<(usize, Mark, bool)> {
    let inside = text.strip_prefix('<')?;
    let inside = &inside[..inside.bytes().take(8).position(|byte| byte == b'>')?];
    let name = inside.strip_prefix('/').unwrap_or(inside);
    let (_, mark) = TAGS
        .iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    Some((inside.len() + 2, *mark, name.len() < inside.len()))
}

/// The length of the `:name:` that `text` starts with. Times, ratios and `Type:Fire:Rare` have none.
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
    use super::Mark::*;

    fn marked(text: &str) -> String {
        let marks = [
            (Bold, "B"),
            (Italic, "I"),
            (Underline, "U"),
            (LineThrough, "S"),
            (Subscript, "v"),
            (Superscript, "^"),
        ];
        let show = |part: &super::Part| {
            let on: String = marks
                .iter()
                .filter(|(mark, _)| part.is(*mark))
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
