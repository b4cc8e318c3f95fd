//! Warns of the text attributes and properties that are not supported.

use roxmltree::Node as Element;

use super::content::Chunk;
use super::survey::unsupported;
use crate::diag::Finding;

/// Each property, its values that are supported or change nothing, and what to do instead.
const PROPERTIES: [(&str, &[&str], &str); 7] = [
    (
        "font-stretch",
        &["normal", "100%"],
        "name the narrow or wide font in `font-family`, or scale the text",
    ),
    ("font-size-adjust", &["none"], "change `font-size` instead"),
    (
        "font-variant-caps",
        &["normal", "none", "small-caps", "all-small-caps"],
        "use `small-caps`",
    ),
    (
        "font-feature-settings",
        &["normal", "'smcp'", "\"smcp\"", "'kern'", "\"kern\""],
        "remove it",
    ),
    (
        "font-variation-settings",
        &["normal"],
        "use `font-weight`, or a font file of that one style",
    ),
    (
        "unicode-bidi",
        &["normal", "embed", "isolate", "plaintext"],
        "write the letters in the order they are read",
    ),
    ("text-shadow", &["none"], "use `filter: drop-shadow(…)`"),
];

/// One warning for each unsupported feature that `text` uses.
pub fn ignored(text: Element, chunks: &[Chunk], in_frame: bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut warn =
        |what: &str, hint| findings.push(unsupported(format!("`{what}` on text is ignored"), hint));
    let has = |name| {
        text.descendants()
            .any(|part| part.has_attribute(name) && !part.has_tag_name("rect"))
    };
    if has("textLength") {
        warn("textLength", "use a frame, in which text shrinks to fit");
    }
    if in_frame && has("rotate") {
        warn(
            "rotate",
            "it works outside frames; turn a frame with a transform",
        );
    }
    for (name, followed, hint) in PROPERTIES {
        let is_ignored = |chunk: &Chunk| {
            let is_weight =
                name == "font-variation-settings" && chunk.style.variable_weight().is_some();
            chunk
                .style
                .get(name)
                .is_some_and(|value| !followed.contains(&value) && !is_weight)
        };
        if chunks.iter().any(is_ignored) {
            warn(name, hint);
        }
    }
    if chunks.iter().any(|chunk| {
        chunk
            .style
            .get("text-decoration")
            .is_some_and(|lines| lines.contains("overline"))
    }) {
        warn("overline", "draw the line as a path");
    }
    findings
}
