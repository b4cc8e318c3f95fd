//! Warns of what a text asks for and does not get.

use roxmltree::Node as Element;

use super::content::Stretch;
use super::survey::unsupported;
use crate::diag::Finding;

/// Properties, the values of each that change nothing or are followed, and what to do instead.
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

pub fn ignored(text: Element, stretches: &[Stretch], in_frame: bool) -> Vec<Finding> {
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
        let is_ignored = |stretch: &Stretch| {
            let is_weight =
                name == "font-variation-settings" && stretch.style.variable_weight().is_some();
            stretch
                .style
                .get(name)
                .is_some_and(|value| !followed.contains(&value) && !is_weight)
        };
        if stretches.iter().any(is_ignored) {
            warn(name, hint);
        }
    }
    if stretches.iter().any(|stretch| {
        stretch
            .style
            .get("text-decoration")
            .is_some_and(|lines| lines.contains("overline"))
    }) {
        warn("overline", "draw the line as a path");
    }
    findings
}
