//! Gets a template's tags ready for Jinja, keeping every line where it was.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::operands;

/// Undoes what an SVG editor does to tags, and lets cells work as numbers in them.
/// `literal` writes each stretch between tags, and is told the line on which it starts.
pub fn prepare(source: &str, mut literal: impl FnMut(&str, usize, &mut String)) -> String {
    let source = decode_percent_tags(source);
    let (mut out, mut rest, mut line) = (String::with_capacity(source.len()), &*source, 1);
    let mut raw = false;
    while let Some((start, end)) = next_tag(rest) {
        let tag = &rest[start..end];
        let keyword = tag.trim_matches(|c: char| "{}%-+".contains(c) || c.is_whitespace());
        literal(&rest[..start], line, &mut out);
        if raw || tag.starts_with("{#") {
            out += tag;
        } else {
            let (tag, spans) = lift_spans(tag);
            let tag = unescape(&tag);
            let inner = tag[2..tag.len() - 2].trim_start_matches(['-', '+']).len();
            let (open, body) = tag.split_at(tag.len() - 2 - inner);
            let (body, close) = body.split_at(body[..inner].trim_end_matches(['-', '+']).len());
            out.extend([open, &operands::wrap(body), close, &spans]);
        }
        raw = tag.starts_with("{%") && keyword == "raw" || raw && keyword != "endraw";
        line += rest[..end].matches('\n').count();
        rest = &rest[end..];
    }
    literal(rest, line, &mut out);
    out
}

fn next_tag(text: &str) -> Option<(usize, usize)> {
    let start = text.match_indices('{').map(|(at, _)| at).find(|&at| text[at + 1..].starts_with(['{', '%', '#']))?;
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
        let has_tag = ["%7B%7B", "%7b%7b", "%7B%25", "%7b%25"].iter().any(|open| part.contains(open));
        if has_tag { percent_decode_str(part).decode_utf8_lossy().into_owned() } else { part.into() }
    };
    source.split('"').map(decode).collect::<Vec<_>>().join("\"").into()
}

/// Inkscape starts a new `<tspan>` wherever a frame's line wraps, even inside a tag. Those go after the tag.
fn lift_spans(tag: &str) -> (String, String) {
    let (mut kept, mut spans, mut rest) = (String::new(), String::new(), tag);
    while let Some(start) = rest
        .match_indices('<')
        .map(|(at, _)| at)
        .find(|&at| rest[at + 1..].trim_start_matches('/').starts_with("tspan"))
    {
        let Some(length) = rest[start..].find('>') else { break };
        let in_string = kept.matches(['"', '\'']).count() + rest[..start].matches(['"', '\'']).count();
        kept += &rest[..start];
        if in_string % 2 == 1 { &mut kept } else { &mut spans }.push_str(&rest[start..=start + length]);
        rest = &rest[start + length + 1..];
    }
    (kept + rest, spans)
}

fn unescape(tag: &str) -> String {
    const ENTITIES: [(&str, &str); 6] =
        [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&#39;", "'"), ("&amp;", "&")];
    ENTITIES
        .iter()
        .fold(tag.into(), |tag, (entity, plain)| if tag.contains(entity) { tag.replace(entity, plain) } else { tag })
}

#[cfg(test)]
mod tests {
    fn prepare(source: &str) -> String {
        super::prepare(source, |text, _, out| out.push_str(text))
    }

    #[test]
    fn tags_survive_an_svg_editor() {
        assert_eq!(prepare("a &lt; {% if 1 &lt; 2 %}{{ &quot;x&quot; }}"), "a &lt; {% if 1 < 2 %}{{ \"x\" }}");
        assert_eq!(prepare(r#"href="art/%7B%7B%20art%20%7D%7D.png" a="%20""#), r#"href="art/{{ art }}.png" a="%20""#);
        assert_eq!(prepare("{{ </tspan><tspan x=\"1\">name }}"), "{{ name }}</tspan><tspan x=\"1\">");
    }

    #[test]
    fn raw_blocks_and_comments_stay_as_written() {
        let source = "{% raw %}{{ a + &lt; }}{% endraw %}{# a + b #}{{--}}{{}}";
        assert_eq!(prepare(source), source);
    }
}
