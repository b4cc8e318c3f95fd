//! The marks that a frame's text may hold: `**bold**`, `*italic*` and `:icon:`.

#[derive(Debug, PartialEq)]
pub struct Part<'a> {
    /// The text, or an icon's name.
    pub text: &'a str,
    pub is_icon: bool,
    pub bold: bool,
    pub italic: bool,
}

/// A mark that pairs with nothing, as in `2 * 3` or `12:30:00`, stays as typed. So does `\*`, less its backslash.
pub fn parse<'a>(text: &'a str, is_icon: impl Fn(&str) -> bool) -> Vec<Part<'a>> {
    let mut cuts: Vec<(usize, usize, Cut)> = Vec::new();
    // Where `*` and `**` were opened, and in which cut.
    let mut open: [Option<usize>; 2] = [None; 2];
    let mut at = 0;
    while let Some(offset) = text[at..].find(['*', ':', '\\', '\n']) {
        at += offset;
        let rest = &text[at..];
        at += if rest.starts_with("\\*") {
            cuts.push((at, 1, Cut::Drop));
            2
        } else if let Some(name) = icon_name(rest).filter(|name| is_icon(name)) {
            cuts.push((at, name.len() + 2, Cut::Icon));
            name.len() + 2
        } else if rest.starts_with('*') {
            let stars = rest.len() - rest.trim_start_matches('*').len();
            let (before, after) = (text[..at].chars().next_back(), rest[stars..].chars().next());
            let touches = |c: Option<char>| c.is_some_and(|c| !c.is_whitespace());
            let is_product = [before, after].iter().all(|c| c.is_some_and(|c| c.is_ascii_digit()));
            let lengths: &[usize] =
                if is_product { &[] } else { [&[1][..], &[2], &[2, 1]].get(stars - 1).copied().unwrap_or(&[]) };
            let mut start = at;
            for &length in lengths {
                match open[length - 1].filter(|_| touches(before)) {
                    Some(opener) => {
                        cuts[opener].2 = Cut::Toggle;
                        cuts.push((start, length, Cut::Toggle));
                        open[length - 1] = None;
                    }
                    None if touches(after) => {
                        open[length - 1] = Some(cuts.len());
                        cuts.push((start, length, Cut::Unpaired));
                    }
                    None => {}
                }
                start += length;
            }
            stars
        } else {
            open = if rest.starts_with('\n') { [None; 2] } else { open };
            1
        };
    }
    let (mut parts, mut copied, mut on) = (Vec::new(), 0, [false; 2]);
    for (start, length, cut) in
        cuts.into_iter().filter(|(_, _, cut)| *cut != Cut::Unpaired).chain([(text.len(), 0, Cut::Drop)])
    {
        let part = |text, is_icon| Part { text, is_icon, bold: on[1], italic: on[0] };
        parts.extend((copied < start).then(|| part(&text[copied..start], false)));
        match cut {
            Cut::Icon => parts.push(part(&text[start + 1..start + length - 1], true)),
            Cut::Toggle => on[length - 1] ^= true,
            _ => {}
        }
        copied = start + length;
    }
    parts
}

#[derive(PartialEq)]
enum Cut {
    Drop,
    Icon,
    Toggle,
    Unpaired,
}

fn icon_name(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(':')?;
    let end = rest.find(|c: char| c == ':' || c.is_whitespace())?;
    rest[end..].starts_with(':').then(|| &rest[..end])
}

#[cfg(test)]
mod tests {
    fn marked(text: &str) -> String {
        let show = |part: &super::Part| match (part.is_icon, part.bold, part.italic) {
            (true, ..) => format!("<{}>", part.text),
            (_, false, false) => part.text.into(),
            (_, bold, italic) => {
                format!("{}{}[{}]", if bold { "B" } else { "" }, if italic { "I" } else { "" }, part.text)
            }
        };
        super::parse(text, |name| name == "coin").iter().map(show).collect()
    }

    #[test]
    fn marks_pair_up() {
        assert_eq!(marked("**Pay** 2:coin::coin: *now*, ***twice***"), "B[Pay] 2<coin><coin> I[now], BI[twice]");
        assert_eq!(marked("**a *b* c**"), "B[a ]BI[b]B[ c]");
    }

    #[test]
    fn other_stars_and_colons_stay() {
        for text in ["2 * 3 * 4", "2*3*4", "12:30:00 :gem:", "*a\nb*", "5* and **", "****"] {
            assert_eq!(marked(text), text);
        }
        assert_eq!(marked(r"\*a\*"), "*a*");
    }
}
