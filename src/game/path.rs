//! Dotted paths such as `deck.cards.row."Old Mill".cost`, as `--set` and `--vary` take them.

/// The keys of a path. One in quotes may hold dots and `=`. An apostrophe within a key is only an
/// apostrophe.
pub fn path_keys(path: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(path);
    std::iter::from_fn(move || {
        let text = rest?;
        let (key, end) = first_key(text, &['.']);
        rest = text.get(end + 1..);
        Some(key)
    })
}

/// `path=value` as its two halves.
pub fn split_setting(text: &str) -> Option<(&str, &str)> {
    let mut start = 0;
    loop {
        let end = start + first_key(&text[start..], &['.', '=']).1;
        if text[end..].chars().next()? == '=' {
            return Some((&text[..end], &text[end + 1..]));
        }
        start = end + 1;
    }
}

/// The key that `text` starts with, and where the next of `stops` is, or else the text's end.
fn first_key<'a>(text: &'a str, stops: &[char]) -> (&'a str, usize) {
    let trimmed = text.trim_start();
    for quote in ['"', '\''] {
        if let Some(quoted) = trimmed.strip_prefix(quote)
            && let Some((key, after)) = quoted.split_once(quote)
        {
            let after = after.trim_start();
            if after.is_empty() || after.starts_with(stops) {
                return (key, text.len() - after.len());
            }
        }
    }
    let end = text.find(stops).unwrap_or(text.len());
    (text[..end].trim(), end)
}

/// A key as a path, or a game file, would spell it. It must not hold both sorts of quote.
pub fn quote_key(key: &str) -> String {
    let is_bare = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    if !key.is_empty() && key.chars().all(is_bare) {
        key.into()
    } else if key.contains(['"', '\\']) {
        format!("'{key}'")
    } else {
        format!("\"{key}\"")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_keep_a_key_whole() {
        for name in ["Dragon", "St. Mary's", "a=b", "say \"hi\"", "Дом.1"] {
            let text = format!("row.{}.cost=\"a=b\"", quote_key(name));
            let (path, value) = split_setting(&text).unwrap();
            assert_eq!(
                (path_keys(path).collect::<Vec<_>>(), value),
                (vec!["row", name, "cost"], "\"a=b\"")
            );
        }
        assert_eq!(
            path_keys("row. King's Road .'Tis").collect::<Vec<_>>(),
            ["row", "King's Road", "'Tis"]
        );
        assert_eq!(split_setting("a.b"), None);
    }
}
