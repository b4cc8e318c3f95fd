//! A first pass over a document: its ids, its size once `<use>` is expanded, and what would be
//! dropped.
//!
//! Each element's summary is memoised, so nested `<use>`s that would expand exponentially are
//! counted in linear time.

use std::collections::HashMap;

use roxmltree::{Document, Node, NodeId};

use super::DrawRequest;
use crate::diag::{Code, Finding, Result};

pub const SVG: &str = "http://www.w3.org/2000/svg";
pub const NESTING_LIMIT: usize = 1024;
/// The most elements that one face may draw, counting each use of a shared one.
pub const ELEMENT_LIMIT: usize = 500_000;
/// The most characters of a value that a message quotes.
pub const MAX_QUOTED: usize = 60;

/// The supported elements, apart from filter primitives and flowed text.
const DRAWN: &[&str] = &[
    "path",
    "g",
    "rect",
    "circle",
    "text",
    "tspan",
    "image",
    "ellipse",
    "line",
    "polygon",
    "polyline",
    "svg",
    "defs",
    "use",
    "symbol",
    "a",
    "switch",
    "clipPath",
    "mask",
    "marker",
    "pattern",
    "linearGradient",
    "radialGradient",
    "stop",
    "filter",
    "style",
];
const FILTER_PRIMITIVES: &[&str] = &[
    "feBlend",
    "feColorMatrix",
    "feComponentTransfer",
    "feComposite",
    "feConvolveMatrix",
    "feDiffuseLighting",
    "feDisplacementMap",
    "feDistantLight",
    "feDropShadow",
    "feFlood",
    "feFuncA",
    "feFuncB",
    "feFuncG",
    "feFuncR",
    "feGaussianBlur",
    "feImage",
    "feMerge",
    "feMergeNode",
    "feMorphology",
    "feOffset",
    "fePointLight",
    "feSpecularLighting",
    "feSpotLight",
    "feTile",
    "feTurbulence",
];
/// Inkscape's frames, before its version 1.0.
const FLOWED: &[&str] = &[
    "flowRoot",
    "flowRegion",
    "flowPara",
    "flowDiv",
    "flowSpan",
    "flowLine",
];
/// Elements that draw nothing, and need no warning.
const METADATA: &[&str] = &["title", "desc", "metadata", "view"];

pub struct Survey<'a, 'input> {
    ids: HashMap<&'a str, Node<'a, 'input>>,
    /// By node id.
    summaries: Vec<Option<Summary>>,
    /// The document's elements, counting each use of one.
    pub elements: usize,
    pub findings: Vec<Finding>,
}

/// An element with its descendants and all that they use.
#[derive(Clone, Copy)]
struct Summary {
    elements: usize,
    depth: usize,
    needs_lifting: bool,
}

impl<'a, 'input> Survey<'a, 'input> {
    pub fn of(document: &'a Document<'input>, task: &DrawRequest) -> Result<Self> {
        // Of two elements with one id, the first counts.
        let ids = document
            .descendants()
            .rev()
            .filter_map(|node| Some((node.attribute("id")?, node)))
            .collect();
        let mut survey = Survey {
            ids,
            summaries: vec![None; document.descendants().len()],
            elements: 0,
            findings: Vec::new(),
        };
        survey.elements = survey.visit(document.root_element(), 1, task)?.elements;
        Ok(survey)
    }

    /// The element that `#id` or `url(#id)` names.
    pub fn target(&self, reference: &str) -> Option<Node<'a, 'input>> {
        let (before, after) = reference.split_once('#')?;
        // Anything else before the `#` names another file.
        let file = before
            .trim_matches(['\'', '"', ' '])
            .trim_end_matches("url(");
        if !file.is_empty() {
            return None;
        }
        let id = after.split([')', '\'', '"']).next()?.trim();
        self.ids.get(id).copied()
    }

    /// Whether an element is or holds text or a picture, itself or through `<use>`.
    pub fn needs_lifting(&self, node: NodeId) -> bool {
        self.summaries[node.get_usize()].is_some_and(|summary| summary.needs_lifting)
    }

    /// Summarises an element that lies at `depth`. A cycle of `<use>`s ends at the limit on
    /// nesting.
    fn visit(
        &mut self,
        node: Node<'a, 'input>,
        depth: usize,
        task: &DrawRequest,
    ) -> Result<Summary> {
        let known = self.summaries[node.id().get_usize()];
        if depth - 1 + known.map_or(1, |known| known.depth) > NESTING_LIMIT {
            return Err(nested_too_deep().at(&task.locate(node)).into());
        }
        if let Some(known) = known {
            return Ok(known);
        }
        let name = node.tag_name().name();
        let mut summary = Summary {
            elements: weight(node),
            depth: 1,
            needs_lifting: matches!(name, "text" | "flowRoot" | "image" | "feImage"),
        };
        let is_svg = node.tag_name().namespace() == Some(SVG);
        if is_svg && !METADATA.contains(&name) {
            let used = if name == "use" {
                href(node).and_then(|href| self.target(href))
            } else {
                None
            };
            let dropped = self.dropped(node);
            let skip = dropped.is_some() && !DRAWN.contains(&name) && !FLOWED.contains(&name);
            if let Some(finding) = dropped {
                task.report(finding, node, &mut self.findings);
            }
            for child in node
                .children()
                .filter(|child| child.is_element() && !skip)
                .chain(used)
            {
                let inner = self.visit(child, depth + 1, task)?;
                summary.elements += inner.elements;
                summary.depth = summary.depth.max(inner.depth + 1);
                summary.needs_lifting |= inner.needs_lifting;
            }
        }
        if summary.elements > ELEMENT_LIMIT {
            return Err(too_many_elements().at(&task.locate(node)).into());
        }
        summary.needs_lifting &= is_svg;
        self.summaries[node.id().get_usize()] = Some(summary);
        Ok(summary)
    }

    /// The warning, if any, for an element that is not supported or refers to nothing.
    fn dropped(&self, node: Node) -> Option<Finding> {
        let name = node.tag_name().name();
        let dangling = |reference: &str| self.dangling(reference);
        match name {
            "textPath" => Some(unsupported(
                "text on a path is not drawn",
                "use straight text, or in Inkscape choose Path > Object to Path",
            )),
            "style"
                if node
                    .text()
                    .is_some_and(|css| css.contains("@import") || css.contains("@font-face")) =>
            {
                Some(unsupported(
                    "@import and @font-face are ignored",
                    "put the styles here, and name font files in `fonts` under [print]",
                ))
            }
            "use" | "feImage" => href(node).and_then(dangling),
            _ if ![DRAWN, FILTER_PRIMITIVES, FLOWED]
                .iter()
                .any(|known| known.contains(&name)) =>
            {
                Some(unsupported(
                    format!("<{name}> is not drawn"),
                    "remove it, or draw it with paths, text and pictures",
                ))
            }
            _ => {
                let values = node
                    .attributes()
                    .filter(|attribute| attribute.name() != "href" && attribute.name() != "d")
                    .map(|attribute| attribute.value())
                    .filter(|value| value.contains('('));
                let mut references = values.flat_map(|value| {
                    value
                        .match_indices("url(")
                        .map(move |(at, _)| value[at..].split_inclusive(')').next())
                });
                references.find_map(|reference| dangling(reference?))
            }
        }
    }

    fn dangling(&self, reference: &str) -> Option<Finding> {
        if self.target(reference).is_some() {
            return None;
        }
        let reference: String = reference.chars().take(MAX_QUOTED).collect();
        let message =
            format!("`{reference}` names nothing in this file, so what needs it is dropped");
        Some(unsupported(
            message,
            "mend the id; for another file, use <image>",
        ))
    }
}

/// Whether usvg reads an element of this name.
pub fn is_known(name: &str) -> bool {
    DRAWN.contains(&name)
        || FILTER_PRIMITIVES.contains(&name)
        || name == "textPath"
        || name == "tref"
}

/// A long path or text counts as several elements, since each use of it is worked out anew.
fn weight(node: Node) -> usize {
    let name = node.tag_name().name();
    let is_text = matches!(name, "text" | "tspan" | "a") || FLOWED.contains(&name);
    let words = node.children().filter(|child| is_text && child.is_text());
    let attributes: usize = node
        .attributes()
        .map(|attribute| attribute.value().len())
        .sum();
    let text_bytes: usize = words.filter_map(|child| child.text()).map(str::len).sum();
    1 + attributes / 256 + text_bytes / 8
}

/// An element's `href`, or else its `xlink:href`.
pub fn href<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    node.attributes()
        .filter(|attribute| attribute.name() == "href")
        .min_by_key(|attribute| attribute.namespace())
        .map(|attribute| attribute.value().trim())
}

pub fn unsupported(message: impl Into<String>, hint: &str) -> Finding {
    Finding::new(Code::UnsupportedSvg, message).hint(hint)
}

pub fn nested_too_deep() -> Finding {
    Finding::limit(format!(
        "SVG elements are nested more than {NESTING_LIMIT} deep"
    ))
    .hint("ungroup them, and see whether a <use>, mask or clip points at a group around it")
}

pub fn too_many_elements() -> Finding {
    Finding::limit(format!(
        "the drawing has more than {ELEMENT_LIMIT} elements, counting each use"
    ))
    .hint("simplify it, or export it as a PNG")
}
