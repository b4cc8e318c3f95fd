//! A document's CSS rules. Matching a selector can take any time, so its steps are counted.

use std::cell::Cell;

use roxmltree::{Document, Node};
use simplecss::{AttributeOperator, Declaration, DeclarationTokenizer, PseudoClass, StyleSheet};

use crate::diag::{Finding, Result};

const MOST_STEPS: usize = 50_000_000;
/// Each selector of a rule gets its own copy of the rule's declarations.
const MOST_DECLARATIONS: usize = 1_000_000;

pub struct Sheet<'a> {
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

impl<'a> Sheet<'a> {
    pub fn of(texts: &'a [String]) -> Result<Sheet<'a>> {
        let mut sheet = Sheet {
            rules: StyleSheet::new(),
            steps: Cell::new(0),
        };
        let mut declarations = 0;
        for text in texts {
            declarations += most_declarations(text);
            if declarations > MOST_DECLARATIONS {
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
        if self.steps.get() > MOST_STEPS {
            Err(too_much_css().into())
        } else {
            Ok(())
        }
    }

    /// Whether there were steps left.
    fn spend(&self, steps: usize) -> bool {
        self.steps.set(self.steps.get().saturating_add(steps));
        self.steps.get() <= MOST_STEPS
    }

    /// What the rules and then its `style` say of an element. Later entries win.
    pub fn declarations(&self, node: Node<'a, '_>) -> Vec<Declaration<'a>> {
        let matching = self.rules.rules.iter().take_while(|_| self.spend(1));
        let matching = matching.filter(|rule| rule.selector.matches(&Element(node, self)));
        let of_rules = matching
            .flat_map(|rule| &rule.declarations)
            .filter(|known| self.spend(8 + known.value.len()));
        let own = DeclarationTokenizer::from(node.attribute("style").unwrap_or(""));
        let mut declared: Vec<_> = of_rules.copied().chain(own).collect();
        declared.sort_by_key(|declaration| declaration.important);
        declared
    }
}

/// Selectors times declarations, summed over the rules.
fn most_declarations(css: &str) -> usize {
    let product =
        |part: &str| (part.matches(',').count() + 1).saturating_mul(part.matches(':').count());
    // A brace in quotes or in a comment does not end its rule, so what is around either is counted as one.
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
            ("", '/') if rest.starts_with("/*") => (closer, step) = ("*/", 2),
            ("", '}') => {
                let end = css.len() - rest.len();
                total =
                    total.saturating_add(product(&css[std::mem::replace(&mut start, end)..end]));
            }
            _ if !closer.is_empty() && rest.starts_with(closer) => {
                step = std::mem::take(&mut closer).len()
            }
            _ => {}
        }
        rest = &rest[step..];
    }
    total
        .saturating_add(product(&css[start..]))
        .min(MOST_DECLARATIONS + 1)
}

fn too_much_css() -> Finding {
    Finding::limit("the drawing's CSS rules take too long to apply")
        .hint("use fewer rules, and simpler selectors")
}

struct Element<'s, 'a, 'input>(Node<'a, 'input>, &'s Sheet<'s>);

impl simplecss::Element for Element<'_, '_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0
            .parent_element()
            .filter(|_| self.1.spend(1))
            .map(|node| Element(node, self.1))
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        let node = self
            .0
            .prev_siblings()
            .skip(1)
            .take_while(|_| self.1.spend(1))
            .find(Node::is_element)?;
        Some(Element(node, self.1))
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.has_tag_name(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.0
            .attribute(name)
            .is_some_and(|value| self.1.spend(1 + value.len() / 16) && operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.prev_sibling_element().is_none()
    }
}
