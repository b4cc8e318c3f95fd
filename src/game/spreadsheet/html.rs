//! Turns the HTML of a flash card, or of a list that came from a web site, into a cell's text.

use pulldown_cmark::{Event, Parser};

/// These are markup in a cell too.
const KEPT_TAGS: [&str; 9] = ["b", "strong", "i", "em", "u", "s", "del", "sub", "sup"];
const BLOCK_TAGS: &str = "br hr p div li tr ul ol table blockquote h1 h2 h3 h4 h5 h6";
const INLINE_TAGS: &str = "a span font img td th tbody thead code pre small big center ruby rt rb \
    audio video source input button label mark abbr cite q kbd section details summary figure";
const MAX_TAG_BYTES: usize = 2000;
const MAX_ENTITY_BYTES: usize = 34;

/// A cell's words, and the file of its first picture.
#[derive(Debug, Default, PartialEq)]
pub struct Stripped {
    pub text: String,
    pub picture: Option<String>,
}

/// The tag that `text` starts with: its name in lower case, and all of it.
fn tag(text: &str) -> Option<(String, &str)> {
    let inside = text.strip_prefix('<')?;
    let end = inside
        .bytes()
        .take(MAX_TAG_BYTES)
        .position(|byte| byte == b'>' || byte == b'<')?;
    let name = inside[..end].trim_start_matches('/');
    let name = name.split([' ', '/', '\n']).next()?.to_lowercase();
    let lists = [BLOCK_TAGS, INLINE_TAGS, "style script"];
    let is_known = lists
        .iter()
        .flat_map(|list| list.split(' '))
        .chain(KEPT_TAGS)
        .any(|known| known == name);
    (is_known && inside.as_bytes()[end] == b'>').then(|| (name, &text[..end + 2]))
}

/// The entity that `text` starts with, as its characters, and its length. Markdown has HTML's.
fn entity(text: &str) -> Option<(String, usize)> {
    let inside = text.strip_prefix('&')?;
    let end = inside
        .bytes()
        .take(MAX_ENTITY_BYTES)
        .position(|byte| byte == b';')?;
    if !inside[..end]
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'#')
    {
        return None;
    }
    let typed = &text[..end + 2];
    let decoded = Parser::new(typed).find_map(|event| match event {
        Event::Text(text) => Some(text.into_string()),
        _ => None,
    });
    decoded
        .filter(|decoded| decoded != typed)
        .map(|decoded| (decoded, typed.len()))
}

/// Whether a text has an entity, or a tag that a cell's own markup lacks.
pub fn is_html(text: &str) -> bool {
    let is_foreign = |rest: &str| {
        let name = tag(rest).map(|(name, _)| name);
        entity(rest).is_some()
            || name.is_some_and(|name| name != "br" && !KEPT_TAGS.contains(&&*name))
    };
    text.match_indices(['<', '&'])
        .any(|(at, _)| is_foreign(&text[at..]))
}

pub fn strip(html: &str) -> Stripped {
    let mut stripped = Stripped::default();
    let text = &mut stripped.text;
    let mut is_hidden = false;
    let mut rest = html;
    while let Some(next) = rest.chars().next() {
        let mut length = next.len_utf8();
        if let Some((name, whole)) = tag(rest) {
            length = whole.len();
            let slash = if whole.starts_with("</") { "/" } else { "" };
            match &*name {
                "style" | "script" | "rt" => is_hidden = slash.is_empty(),
                "img" if stripped.picture.is_none() => stripped.picture = source_of(whole),
                "td" | "th" => text.push(' '),
                "li" if slash.is_empty() => *text += "\n• ",
                _ if KEPT_TAGS.contains(&&*name) => *text += &format!("<{slash}{name}>"),
                _ if BLOCK_TAGS.split(' ').any(|block| block == name) => text.push('\n'),
                _ => {}
            }
        } else if let Some((decoded, typed)) = entity(rest) {
            length = typed;
            // Editors put these wherever the space bar was pressed twice.
            *text += &decoded.replace('\u{a0}', " ");
        } else if !is_hidden {
            text.push(next);
        }
        rest = &rest[length..];
    }
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    stripped.text = lines.collect::<Vec<_>>().join("\n");
    stripped
}

fn source_of(image: &str) -> Option<String> {
    let (_, value) = image.split_once("src=")?;
    let file = match value.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split(['"', '\'']).next(),
        None => value.split([' ', '>']).next(),
    };
    file.filter(|file| !file.is_empty()).map(String::from)
}
