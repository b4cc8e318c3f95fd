//! Rewrites a template's source before Jinja compiles it, keeping every line where it was.
//!
//! Inkscape escapes a tag's characters, percent-encodes it in an `href`, and breaks it with
//! `<tspan>`s where a line wraps. All that is undone. Then each tag's `operands` are wrapped, and
//! long literal text is made to pay its length to the `budget`.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::operands;
use super::tokens::Tokens;

/// Jinja parses an expression by recursion, which a longer one could overflow.
const MAX_TAG_BYTES: usize = 16 << 10;
/// The most bytes in all of a template's tags. Parsed, a tag takes some hundred times its length in
/// memory.
const MAX_TOTAL_TAG_BYTES: usize = 1 << 20;
/// Literal text up to this length is not charged to the budget. The limit on steps bounds it.
const MAX_UNCHARGED_BYTES: usize = 64;
/// What an `elif` adds to the size of the tags, since Jinja follows each by recursion.
const ELIF_COST: usize = 200;
/// What a comment counts as, however long it is.
const COMMENT_COST: usize = 4;

/// Roughly, the text inside each pair of braces. It is enough to tell which names a template
/// mentions.
pub fn tag_bodies(source: &str) -> impl Iterator<Item = &str> {
    source
        .split('{')
        .skip(1)
        .filter_map(|tag| tag.split('}').next())
}

/// Undoes what an SVG editor does to tags, and lets cells work as numbers in them.
/// `literal` writes each stretch between tags, and is told the line on which it starts.
pub fn prepare(source: &str, mut literal: impl FnMut(&str, usize, &mut String)) -> String {
    let mut source = rejoin_delimiters(&decode_percent_tags(source));
    // A `{#` that nothing closes is no comment, but CSS or Markdown.
    let unclosed = source.split_off(source.rfind("#}").map_or(0, |at| at + 2));
    source += &unclosed.replace("{#", "{{ '{' }}#");
    let mut out = String::with_capacity(source.len());
    let mut rest = &*source;
    let mut line = 1;
    // Where in `out` the open `{% raw %}` block starts.
    let mut raw_start = None;
    let mut tag_bytes = 0;
    while let Some((start, mut end)) = next_tag(rest) {
        let tag = &rest[start..end];
        let keyword = tag.trim_matches(|c: char| "{}%-+".contains(c) || c.is_whitespace());
        let is_statement = tag.starts_with("{%");
        if let Some(from) = raw_start {
            literal(&rest[..start], line, &mut out);
            out += tag;
            if is_statement && keyword == "endraw" {
                charge_raw_block(&mut out, from);
                raw_start = None;
            }
        } else {
            let is_stripped = tag[2..].starts_with('-') || strips_next(&out);
            let from = out.len();
            literal(&rest[..start], line, &mut out);
            charge_literal(&mut out, from, is_stripped);
            end = start + write_tag(&rest[start..], tag.len(), &mut out);

            tag_bytes += if tag.starts_with("{#") {
                COMMENT_COST
            } else {
                end - start
            };
            if keyword.starts_with("elif") {
                tag_bytes += ELIF_COST;
            }
            if is_statement && keyword == "raw" {
                raw_start = Some(out.len());
            }
        }
        line += rest[..end].matches('\n').count();
        rest = &rest[end..];
        if tag_bytes > MAX_TOTAL_TAG_BYTES {
            return "\n".repeat(line - 1) + "{{ 'its tags together are'|_too_long }}";
        }
    }
    let is_stripped = strips_next(&out);
    let from = out.len();
    literal(rest, line, &mut out);
    charge_literal(&mut out, from, is_stripped);
    out
}

/// Whether `out` ends in a tag such as `-%}`, which strips the whitespace after it.
fn strips_next(out: &str) -> bool {
    out.trim_end_matches(['}', '%', '#']).ends_with('-')
}

/// Makes the literal text in `out[from..]` spend its own length, if it is long. Jinja does not
/// report the text that a macro or block collects.
fn charge_literal(out: &mut String, from: usize, is_stripped: bool) {
    let length = out.len() - from;
    let trimmed = out[from..].trim_start().len();
    if length > MAX_UNCHARGED_BYTES && !(trimmed == 0 && is_stripped) {
        // Space at the start stays there, for a `-%}` to strip.
        out.insert_str(out.len() - trimmed, &format!("{{{{ {length}|_spend }}}}"));
    }
}

/// No tag works inside a raw block, so all of `out[from..]` is charged after its end.
fn charge_raw_block(out: &mut String, from: usize) {
    let length = out.len() - from;
    if length > MAX_UNCHARGED_BYTES {
        let strip = if out.ends_with("-%}") { "-" } else { "" };
        *out += &format!("{{{{ {length}|_spend {strip}}}}}");
    }
}

/// Writes the tag that `text` starts with, rewritten, and returns its length in `text`.
///
/// `length` reaches to the first closing delimiter. If that lies in quotes or brackets, the next
/// one is tried. A tag that is too long or never closed becomes one that fails on the same line.
fn write_tag(text: &str, mut length: usize, out: &mut String) -> usize {
    const MAX_FALSE_ENDS: usize = 16;
    let shortest = length;
    let close = &text[length - 2..length];
    if close == "#}" {
        *out += &text[..length];
        return length;
    }
    for _ in 0..MAX_FALSE_ENDS {
        if length > MAX_TAG_BYTES {
            break;
        }
        let (tag, spans) = lift_spans(&text[..length]);
        let tag = plain_spaces(&unescape(&tag));
        let inner = tag[2..tag.len() - 2].trim_start_matches(['-', '+']).len();
        let (open, body) = tag.split_at(tag.len() - 2 - inner);
        let (body, end) = body.split_at(body[..inner].trim_end_matches(['-', '+']).len());
        let tokens = Tokens::of(body, close == "%}");
        if !tokens.is_open {
            out.extend([open, &operands::wrap(body, &tokens), end, &spans]);
            return length;
        }
        let near = &text[length - 1..text.floor_char_boundary(MAX_TAG_BYTES + 2).max(length)];
        let Some(next) = near.find(close) else { break };
        length += next + 1;
    }
    *out += if shortest > MAX_TAG_BYTES {
        "{{ 'one tag is'|_too_long }}"
    } else {
        "{{ 0|_unclosed }}"
    };
    *out += &"\n".repeat(text[..shortest].matches('\n').count());
    shortest
}

/// Where the next tag starts, and where its first closing delimiter ends.
fn next_tag(text: &str) -> Option<(usize, usize)> {
    let start = text
        .match_indices('{')
        .map(|(at, _)| at)
        .find(|&at| text[at + 1..].starts_with(['{', '%', '#']))?;
    let close = match text.as_bytes()[start + 1] {
        b'{' => "}}",
        b'%' => "%}",
        _ => "#}",
    };
    Some((start, start + 2 + text[start + 2..].find(close)? + 2))
}

/// Inkscape writes a tag in an `href` as `%7B%7B%20art%20%7D%7D`.
fn decode_percent_tags(source: &str) -> Cow<'_, str> {
    if !source.contains("%7B") && !source.contains("%7b") {
        return source.into();
    }
    let decode = |part: &str| {
        let has_tag = ["%7B%7B", "%7b%7b", "%7B%25", "%7b%25"]
            .iter()
            .any(|open| part.contains(open));
        if has_tag {
            percent_decode_str(part).decode_utf8_lossy().into_owned()
        } else {
            part.into()
        }
    };
    source
        .split('"')
        .map(decode)
        .collect::<Vec<_>>()
        .join("\"")
        .into()
}

/// The length of the `<tspan>` or `</tspan>` that `text` starts with.
fn span_markup(text: &str) -> Option<usize> {
    let is_span = text
        .strip_prefix('<')?
        .trim_start_matches('/')
        .starts_with("tspan");
    if is_span {
        Some(text.find('>')? + 1)
    } else {
        None
    }
}

/// Joins the two characters of a `{{` or `%}` that a wrapped line has split with `<tspan>`s.
fn rejoin_delimiters(source: &str) -> String {
    let mut out = String::with_capacity(source.len());
    let mut rest = source;
    while let Some(start) = rest.find("</tspan") {
        let mut end = start;
        while let Some(length) = span_markup(&rest[end..]) {
            end += length;
        }
        if end == start {
            break;
        }
        out += &rest[..start];
        let pair = (out.chars().next_back(), rest[end..].chars().next());
        let is_split = matches!(
            pair,
            (Some('{'), Some('{' | '%' | '#')) | (Some('}' | '%' | '#'), Some('}'))
        );
        let moved = end + usize::from(is_split);
        out.extend([&rest[end..moved], &rest[start..end]]);
        rest = &rest[moved..];
    }
    out + rest
}

/// Splits a tag into its code and the `<tspan>`s that Inkscape put inside it where a line wraps.
fn lift_spans(tag: &str) -> (String, String) {
    let mut kept = String::new();
    let mut spans = String::new();
    let mut rest = tag;
    // A tag that prints markup of its own was not written by Inkscape.
    let prints_markup =
        tag.contains("safe") && tag.contains("<tspan") && !tag.contains("</tspan><tspan");
    let next_span = |rest: &str| {
        rest.match_indices('<')
            .find_map(|(at, _)| Some((at, at + span_markup(&rest[at..])?)))
    };
    while !prints_markup && let Some((start, end)) = next_span(rest) {
        kept += &rest[..start];
        spans += &rest[start..end];
        rest = &rest[end..];
    }
    (kept + rest, spans)
}

/// Replaces the no-break spaces outside quotes, which come along when a tag is copied from a web
/// page.
fn plain_spaces(tag: &str) -> String {
    let mut quote = None;
    let mut out = String::with_capacity(tag.len());
    for c in tag.chars() {
        match quote {
            None if matches!(c, '"' | '\'') => quote = Some(c),
            Some(open) if open == c => quote = None,
            _ => {}
        }
        let is_stray = c == '\u{a0}' && quote.is_none();
        out.push(if is_stray { ' ' } else { c });
    }
    out
}

/// Decodes the XML entities that an editor writes for a tag's operators and quotes.
fn unescape(tag: &str) -> String {
    const ENTITIES: [(&str, &str); 6] = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&apos;", "'"),
        ("&#39;", "'"),
        ("&amp;", "&"),
    ];
    let mut tag = tag.to_owned();
    for (entity, plain) in ENTITIES {
        if tag.contains(entity) {
            tag = tag.replace(entity, plain);
        }
    }
    tag
}

#[cfg(test)]
mod tests {
    fn prepare(source: &str) -> String {
        super::prepare(source, |text, _, out| out.push_str(text))
    }

    #[test]
    fn tags_survive_an_svg_editor() {
        assert_eq!(
            prepare("a &lt; {% if 1 &lt; 2 %}{{ &quot;x&quot; }}"),
            "a &lt; {% if 1 < 2 %}{{ \"x\" }}"
        );
        assert_eq!(
            prepare(r#"href="art/%7B%7B%20art%20%7D%7D.png" a="%20""#),
            r#"href="art/{{ art }}.png" a="%20""#
        );
        assert_eq!(
            prepare("{{ </tspan><tspan x=\"1\">name }}"),
            "{{ name }}</tspan><tspan x=\"1\">"
        );
    }

    #[test]
    fn a_line_may_wrap_anywhere_in_a_tag() {
        let tag = "{% do a %}{{ b | default(\"c d\") }}";
        let wrap = "</tspan></tspan><tspan x=\"1\"><tspan>";
        for at in 0..tag.len() {
            let prepared = prepare(&format!("{}{wrap}{}", &tag[..at], &tag[at..]));
            assert!(
                [0, 10, tag.len()]
                    .iter()
                    .any(|&end| prepared == format!("{}{wrap}{}", &tag[..end], &tag[end..])),
                "{prepared}"
            );
        }
    }

    #[test]
    fn raw_blocks_and_comments_stay_as_written() {
        let source = "{% raw %}{{ a + &lt; }}{% endraw %}{# a + b #}{{--}}{{}}";
        assert_eq!(prepare(source), source);
    }
}
