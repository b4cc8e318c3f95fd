//! A document's CSS rules, matched with simplecss.
//!
//! Matching selectors can take time far out of proportion to a document's size, so each step is
//! counted against a budget.

use std::cell::Cell;

use roxmltree::{Document, Node};
use simplecss::{AttributeOperator, Declaration, DeclarationTokenizer, PseudoClass, StyleSheet};

use crate::diag::{Finding, Result};

/// A step is about one rule tried, or one move through the tree.
const MAX_STEPS: usize = 50_000_000;
/// Each selector of a rule gets its own copy of the rule's declarations.
const MAX_DECLARATIONS: usize = 1_000_000;

/// All of a document's `<style>` elements, with the steps spent on them so far.
pub struct Stylesheet<'a> {
    rules: StyleSheet<'a>,
    steps: Cell<usize>,
}

/// The text of each `<style>`. A comment or CDATA section may cut it in parts.
pub fn style_texts(document: &Document) -> Vec<String> {
    let is_css = |node: &Node| {
        node.has_tag_name("style")
            && node
                .attribute("type")
                .is_none_or(|kind| kind.is_empty() || kind.eq_ignore_ascii_case("text/css"))
    };
    let text = |node: Node| {
        node.children()
            .filter(Node::is_text)
            .filter_map(|part| part.text())
            .collect()
    };
    document.descendants().filter(is_css).map(text).collect()
}

impl<'a> Stylesheet<'a> {
    pub fn of(texts: &'a [String]) -> Result<Stylesheet<'a>> {
        let mut sheet = Stylesheet {
            rules: StyleSheet::new(),
            steps: Cell::new(0),
        };
        let mut declarations = 0;
        for text in texts {
            declarations += max_declarations(text);
            if declarations > MAX_DECLARATIONS {
                return Err(too_much_css().into());
            }
            sheet.rules.parse_more(text);
            // All the rules so far are sorted again.
            sheet.spend(10 * sheet.rules.rules.len());
            sheet.check()?;
        }
        Ok(sheet)
    }

    /// Fails once the steps have run out. From then on no rule matches.
    pub fn check(&self) -> Result<()> {
        if self.steps.get() > MAX_STEPS {
            return Err(too_much_css().into());
        }
        Ok(())
    }

    /// Counts steps, and returns whether they are still within the budget.
    fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get().saturating_add(steps));
        self.steps.get() <= MAX_STEPS
    }

    /// An element's declarations, from the rules and then its `style`, with the important ones
    /// last. Later entries win.
    pub fn declarations(&self, node: Node<'a, '_>) -> Vec<Declaration<'a>> {
        let mut declared = Vec::new();
        for rule in &self.rules.rules {
            if !self.spend(1) {
                break;
            }
            if !rule.selector.matches(&Element { node, sheet: self }) {
                continue;
            }
            for declaration in &rule.declarations {
                if self.spend(8 + declaration.value.len()) {
                    declared.push(*declaration);
                }
            }
        }
        declared.extend(DeclarationTokenizer::from(
            node.attribute("style").unwrap_or(""),
        ));
        declared.sort_by_key(|declaration| declaration.important);
        declared
    }
}

/// An upper bound on selectors times declarations, summed over the rules, found without parsing
/// them.
fn max_declarations(css: &str) -> usize {
    let product =
        |part: &str| (part.matches(',').count() + 1).saturating_mul(part.matches(':').count());
    // A brace in quotes or in a comment does not end its rule, so what is around either is counted
    // as one.
    let mut total = 0usize;
    let mut start = 0;
    let mut closer = "";
    let mut rest = css;
    while let Some(next) = rest.chars().next() {
        let mut step = next.len_utf8();
        match (closer, next) {
            ("", '"') => closer = "\"",
            ("", '\'') => closer = "'",
            ("", '(') => closer = ")",
            ("", '/') if rest.starts_with("/*") => {
                closer = "*/";
                step = 2;
            }
            ("", '}') => {
                let end = css.len() - rest.len();
                total = total.saturating_add(product(&css[start..end]));
                start = end;
            }
            _ if !closer.is_empty() && rest.starts_with(closer) => {
                step = closer.len();
                closer = "";
            }
            _ => {}
        }
        rest = &rest[step..];
    }
    total
        .saturating_add(product(&css[start..]))
        .min(MAX_DECLARATIONS + 1)
}

fn too_much_css() -> Finding {
    Finding::limit("the drawing's CSS rules take too long to apply")
        .hint("use fewer rules, and simpler selectors")
}

/// An element as simplecss sees it. Each move through the tree is counted.
struct Element<'s, 'a, 'input> {
    node: Node<'a, 'input>,
    sheet: &'s Stylesheet<'s>,
}

impl simplecss::Element for Element<'_, '_, '_> {
    fn parent_element(&self) -> Option<Self> {
        let node = self.node.parent_element()?;
        if !self.sheet.spend(1) {
            return None;
        }
        Some(Element { node, ..*self })
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        for node in self.node.prev_siblings().skip(1) {
            if !self.sheet.spend(1) {
                break;
            }
            if node.is_element() {
                return Some(Element { node, ..*self });
            }
        }
        None
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.node.has_tag_name(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.node
            .attribute(name)
            .is_some_and(|value| self.sheet.spend(1 + value.len() / 16) && operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.prev_sibling_element().is_none()
    }
}
