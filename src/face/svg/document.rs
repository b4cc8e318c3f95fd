//! Parses an SVG file's XML within limits, and reads its size.

use roxmltree::{Document, Node as Element, ParsingOptions};

use super::survey::{self, ELEMENT_LIMIT, SVG};
use super::{Origin, style};
use crate::diag::{Finding, Findings, Location, Result};
use crate::face::scene::{Rect, with_bleed};
use crate::files::TEXT_LIMIT;
use crate::units::Size;

/// The size of a picture's `viewBox`.
pub fn natural_size(text: &str, origin: &Origin) -> Result<Size> {
    with_document(text, origin, |document| {
        let view = view_box(document.root_element(), None, origin)?;
        Ok(Size::new(view.width().into(), view.height().into()))
    })
}

/// Parses `text` and calls `work` with it. The document may borrow a repaired copy of the text, so
/// it cannot be returned.
pub fn with_document<T>(
    text: &str,
    origin: &Origin,
    work: impl FnOnce(&Document) -> Result<T>,
) -> Result<T> {
    let options = ParsingOptions {
        allow_dtd: true,
        nodes_limit: 3 * ELEMENT_LIMIT as u32,
        ..Default::default()
    };
    check_entities(text).map_err(|findings| findings.or_at(&origin.source.whole()))?;
    // Editors forgive blank lines before `<?xml`.
    let start = if text.trim_start().starts_with("<?xml") {
        text.len() - text.trim_start().len()
    } else {
        0
    };
    let document = Document::parse_with_options(&text[start..], options)
        .map_err(|error| xml_error(&error, text, start, origin))?;
    let root = document.root_element();
    match (root.tag_name().name(), root.tag_name().namespace()) {
        ("svg", Some(SVG)) => work(&document),
        // People leave the namespace out when they write SVG by hand.
        ("svg", None) if !text.contains("xmlns=") => {
            let (before, after) = text.split_at(start + root.range().start + "<svg".len());
            with_document(&format!("{before} xmlns=\"{SVG}\"{after}"), origin, work)
        }
        _ => {
            let hint =
                format!("it must start with <svg xmlns=\"{SVG}\" viewBox=\"0 0 63.5 88.9\">");
            Err(Finding::invalid("this file is not an SVG drawing")
                .at(&origin.source.whole())
                .hint(hint)
                .into())
        }
    }
}

/// Guards against entity expansion, as in the "billion laughs" attack.
pub fn check_entities(text: &str) -> Result<()> {
    if text.contains("<!ENTITY") && max_expansion(text) > TEXT_LIMIT {
        return Err(
            Finding::limit("this SVG's entities could expand to more than 32 MB")
                .hint("save it as plain SVG")
                .into(),
        );
    }
    Ok(())
}

/// The most text that a document's own entities can add to it.
fn max_expansion(text: &str) -> usize {
    /// roxmltree follows at most this many entities within one.
    const MAX_NESTED: usize = 256;
    let value = |declaration: &'_ str| {
        let rest = &declaration[declaration.find(['"', '\''])?..];
        let value = rest[1..].split(&rest[..1]).next()?;
        Some((value.len(), value.contains('&')))
    };
    let mut longest: usize = 0;
    let mut is_nested = false;
    for (length, has_references) in text.split("<!ENTITY").skip(1).filter_map(value) {
        longest = longest.max(length);
        is_nested |= has_references;
    }
    let references = text.matches('&').count();
    longest
        .saturating_mul(references)
        .saturating_mul(if is_nested { MAX_NESTED } else { 1 })
}

/// The finding for an XML error. Parsing began at the offset `start` in `text`.
fn xml_error(error: &roxmltree::Error, text: &str, start: usize, origin: &Origin) -> Findings {
    use roxmltree::Error::*;
    let lines_before = error.pos().row as usize - 1;
    let offset = match error {
        NodesLimitReached => {
            return survey::too_many_elements()
                .at(&origin.source.whole())
                .into();
        }
        UnclosedRootNode | UnexpectedEndOfStream => text.trim_end().len(),
        _ => {
            start
                + text[start..]
                    .split_inclusive('\n')
                    .take(lines_before)
                    .map(str::len)
                    .sum::<usize>()
        }
    };
    let offset = match error {
        UnexpectedCloseTag(open, ..) => {
            unclosed_element(&text[..offset], &text[offset..], open).unwrap_or(offset)
        }
        _ => offset,
    };
    let hint = match error {
        MalformedEntityReference(_) | UnknownEntityReference(..) => {
            "write & as &amp;, and other characters as themselves"
        }
        UnknownNamespace(..) => "declare the prefix on <svg>, or write plain `href`",
        _ => "close every tag and quote, and write < in text as &lt;",
    };
    // The position that it gives is in the rendered text.
    let what = error
        .to_string()
        .replace(&format!(" at {}", error.pos()), "");
    // Not even a line is shown of a file that is something else.
    let at = if text.contains("<svg") {
        origin.locate(text, offset)
    } else {
        Location::file_named(&origin.source.name)
    };
    Finding::invalid(format!("this is not valid SVG: {what}"))
        .at(&at)
        .hint(hint)
        .into()
}

/// The offset of the last `<name>` in `before` that nothing closes. The parser notices only when an
/// element around it ends, which may be many lines on. `rest` starts with the line of that end.
fn unclosed_element(before: &str, rest: &str, name: &str) -> Option<usize> {
    if rest.lines().next()?.contains(&format!("<{name}")) {
        return None;
    }
    let mut open = Vec::new();
    for (offset, _) in before.match_indices('<') {
        let tag = before[offset + 1..].split(['<', '>']).next()?;
        match tag.split_whitespace().next() {
            Some(first) if first == name && !tag.ends_with('/') => open.push(offset),
            Some(first) if first.strip_prefix('/') == Some(name) => drop(open.pop()),
            _ => {}
        }
    }
    open.pop()
}

/// The `viewBox`, or else the width and height, or else the piece itself in millimetres.
pub fn view_box(root: Element, piece: Option<Size>, origin: &Origin) -> Result<Rect> {
    let side = |name| style::length(root.attribute(name)?, style::DEFAULT_FONT_SIZE, f32::NAN);
    let view = match root.attribute("viewBox") {
        Some(text) => parse_rect(text),
        None => side("width")
            .zip(side("height"))
            .and_then(|(width, height)| Rect::from_xywh(0.0, 0.0, width, height))
            .or(piece.map(|size| with_bleed(size, 0.0))),
    };
    if let Some(view) = view
        && view.width() > 1e-4
        && view.height() > 1e-4
    {
        return Ok(view);
    }
    let at = origin.locate(root.document().input_text(), root.range().start);
    let hint = "give <svg> a viewBox, such as viewBox=\"0 0 63.5 88.9\"";
    Err(Finding::invalid("this SVG has no size")
        .at(&at)
        .hint(hint)
        .into())
}

/// Reads `x y width height`, as in a `viewBox`.
pub fn parse_rect(text: &str) -> Option<Rect> {
    let svgtypes::ViewBox { x, y, w, h } = text.parse().ok()?;
    Rect::from_xywh(x as f32, y as f32, w as f32, h as f32)
}
