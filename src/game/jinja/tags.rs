//! Gets a template's tags ready for Jinja, keeping every line where it was.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::operands;
use super::tokens::Tokens;

/// Jinja parses an expression by recursion, which a longer one could overflow.
const LONGEST_TAG: usize = 16 << 10;
/// Parsed, a tag takes some hundred times its length in memory.
const ALL_TAGS: usize = 1 << 20;
const LONGEST_UNCOUNTED: usize = 64;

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
    let mut raw = None;
    let mut code = 0;
    // Jinja does not tell of the text that a macro or block collects, so a long stretch spends its own length.
    let count = |from: usize, is_stripped: bool, out: &mut String| {
        let length = out.len() - from;
        let words = out[from..].trim_start().len();
        if length > LONGEST_UNCOUNTED && !(words == 0 && is_stripped) {
            // Space at the start stays there, for a `-%}` to strip.
            out.insert_str(out.len() - words, &format!("{{{{ {length}|_spend }}}}"));
        }
    };
    while let Some((start, mut end)) = next_tag(rest) {
        let keyword =
            rest[start..end].trim_matches(|c: char| "{}%-+".contains(c) || c.is_whitespace());
        let is_statement = rest[start..].starts_with("{%");
        if let Some(from) = raw {
            // Nothing can be counted inside a raw block, so all of it is counted at its end.
            literal(&rest[..start], line, &mut out);
            out += &rest[start..end];
            if is_statement && keyword == "endraw" {
                let length = out.len() - from;
                let strip = if out.ends_with("-%}") { "-" } else { "" };
                out += &if length > LONGEST_UNCOUNTED {
                    format!("{{{{ {length}|_spend {strip}}}}}")
                } else {
                    String::new()
                };
                raw = None;
            }
        } else {
            let is_stripped = rest[start + 2..].starts_with('-')
                || out.trim_end_matches(['}', '%', '#']).ends_with('-');
            let from = out.len();
            literal(&rest[..start], line, &mut out);
            count(from, is_stripped, &mut out);
            end = start + write_tag(&rest[start..], end - start, &mut out);
            // Jinja follows each `elif` by recursion.
            code += if keyword.starts_with("elif") { 200 } else { 0 };
            code += if rest[start..].starts_with("{#") {
                4
            } else {
                end - start
            };
            raw = (is_statement && keyword == "raw").then_some(out.len());
        }
        line += rest[..end].matches('\n').count();
        rest = &rest[end..];
        if code > ALL_TAGS {
            return "\n".repeat(line - 1) + "{{ 'its tags together are'|_too_long }}";
        }
    }
    let from = out.len();
    literal(rest, line, &mut out);
    count(
        from,
        out[..from].trim_end_matches(['}', '%', '#']).ends_with('-'),
        &mut out,
    );
    out
}

/// Writes the tag that `text` starts with, and returns its length: more than `length`, if that is in quotes or brackets.
fn write_tag(text: &str, mut length: usize, out: &mut String) -> usize {
    const MOST_FALSE_ENDS: usize = 16;
    let shortest = length;
    let close = &text[length - 2..length];
    if close == "#}" {
        *out += &text[..length];
        return length;
    }
    for _ in 0..MOST_FALSE_ENDS {
        if length > LONGEST_TAG {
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
        let near = &text[length - 1..text.floor_char_boundary(LONGEST_TAG + 2).max(length)];
        let Some(next) = near.find(close) else { break };
        length += next + 1;
    }
    *out += if shortest > LONGEST_TAG {
        "{{ 'one tag is'|_too_long }}"
    } else {
        "{{ 0|_unclosed }}"
    };
    *out += &"\n".repeat(text[..shortest].matches('\n').count());
    shortest
}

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

/// A line may even wrap between the two characters of a `{{` or `%}`.
fn rejoin_delimiters(source: &str) -> String {
    let mut out = String::with_capacity(source.len());
    let mut rest = source;
    while let Some(start) = rest.find("</tspan") {
        let Some(end) =
            std::iter::successors(Some(start), |at| Some(at + span_markup(&rest[*at..])?))
                .skip(1)
                .last()
        else {
            break;
        };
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

/// Inkscape starts a new `<tspan>` wherever a frame's line wraps, even inside a tag. Those go after the tag.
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
    while let Some((start, end)) = next_span(rest).filter(|_| !prints_markup) {
        kept += &rest[..start];
        spans += &rest[start..end];
        rest = &rest[end..];
    }
    (kept + rest, spans)
}

/// A no-break space comes along when a tag is copied from a web page. In quotes it is meant.
fn plain_spaces(tag: &str) -> String {
    let mut quote = None;
    let plain = |c: char| {
        match (quote, c) {
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            _ => {}
        }
        if c == '\u{a0}' && quote.is_none() {
            ' '
        } else {
            c
        }
    };
    tag.chars().map(plain).collect()
}

fn unescape(tag: &str) -> String {
    const ENTITIES: [(&str, &str); 6] = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&apos;", "'"),
        ("&#39;", "'"),
        ("&amp;", "&"),
    ];
    ENTITIES.iter().fold(tag.into(), |tag, (entity, plain)| {
        if tag.contains(entity) {
            tag.replace(entity, plain)
        } else {
            tag
        }
    })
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
