//! Counts what usvg would make of a document, before it makes it.
//!
//! usvg sets no bound of its own on masks, clips, markers, patterns and filters, each of which it
//! works out again for every element that uses it. So this walks the document as usvg would,
//! following references and the cascade, and adds up a cost in elements. The cost of each
//! definition is memoised.

use std::collections::HashMap;
use std::ops::Range;

use roxmltree::{Document, Node, NodeId};
use svgtypes::{FilterValue, FilterValueListParser, FuncIRI, IRI, Paint, PathParser, PathSegment};

use super::css::{Stylesheet, style_texts};
use super::frame::end_of;
use super::survey::{
    ELEMENT_LIMIT, NESTING_LIMIT, SVG, is_known, nested_too_deep, too_many_elements,
};
use crate::diag::Result;

/// The properties that name another element. Those before [`EFFECTS`] are inherited.
const LINKS: [&str; 8] = [
    "fill",
    "stroke",
    "marker-start",
    "marker-mid",
    "marker-end",
    "clip-path",
    "mask",
    "filter",
];
// Indices into `LINKS`.
const FILL: usize = 0;
const STROKE: usize = 1;
const MARKERS: Range<usize> = 2..5;
const EFFECTS: usize = 5;
const XLINK: &str = "http://www.w3.org/1999/xlink";
/// The bytes of attributes that count as one element.
const BYTES_PER_ELEMENT: usize = 128;
/// The limit on depth, where following a reference counts as one level.
const MAX_DEPTH: usize = 3 * NESTING_LIMIT;
/// These are drawn only where something refers to them.
const DEFINITIONS: &[&str] = &[
    "defs",
    "symbol",
    "clipPath",
    "mask",
    "marker",
    "pattern",
    "filter",
    "linearGradient",
    "radialGradient",
];
const SHAPES: &[&str] = &[
    "path", "rect", "circle", "ellipse", "line", "polyline", "polygon",
];

/// The part of an element's computed style that affects its cost.
#[derive(Clone, Copy, Default)]
struct CostStyle<'a> {
    /// The value of each of [`LINKS`].
    links: [&'a str; 8],
    /// What `context-fill` and `context-stroke` stand for.
    context: [&'a str; 2],
    /// The length of the longest inherited value, which each shape parses again.
    longest: usize,
}

struct ElementCounter<'a, 'input> {
    sheet: &'a Stylesheet<'a>,
    /// Of elements with one id, `<use>` takes the first and any other reference the last.
    first: HashMap<&'a str, Node<'a, 'input>>,
    last: HashMap<&'a str, Node<'a, 'input>>,
    /// By node id: whether it is being counted. usvg cuts a reference that leads back to such an
    /// element.
    open: Vec<bool>,
    elements: usize,
    /// How many such cycles have been cut.
    cuts: usize,
    /// The greatest depth reached so far.
    deepest: usize,
    /// The elements and the depth of each definition, by its node and its context paints.
    known: HashMap<(NodeId, [&'a str; 2]), (usize, usize)>,
}

/// The elements that a document amounts to, if that is within the limit.
pub fn count(document: &Document) -> Result<usize> {
    let texts = style_texts(document);
    let sheet = Stylesheet::of(&texts)?;
    let first = document
        .descendants()
        .rev()
        .filter_map(|node| Some((node.attribute("id")?, node)))
        .collect();
    let open = vec![false; document.descendants().len()];
    let mut counter = ElementCounter {
        sheet: &sheet,
        first,
        last: HashMap::new(),
        open,
        elements: 0,
        cuts: 0,
        deepest: 0,
        known: HashMap::new(),
    };
    let mut stack = vec![document.root_element()];
    while let Some(node) = stack.pop() {
        if let Some(id) = attribute(node, "id") {
            counter.last.insert(id, node);
        }
        stack.extend(content(node).rev());
    }
    counter.element(document.root_element(), CostStyle::default(), true, 0)?;
    Ok(counter.elements)
}

/// The children that usvg reads.
fn content<'a, 'input>(
    node: Node<'a, 'input>,
) -> impl DoubleEndedIterator<Item = Node<'a, 'input>> {
    let has_content = !matches!(node.tag_name().name(), "use" | "text");
    node.children()
        .filter(move |child| has_content && is_read(*child))
}

fn is_read(node: Node) -> bool {
    let name = node.tag_name();
    matches!(name.namespace(), None | Some(SVG)) && is_known(name.name()) && name.name() != "style"
}

/// An attribute in any of the namespaces that usvg reads.
fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    const READ: [&str; 3] = [SVG, XLINK, roxmltree::NS_XML_URI];
    let mut named = node
        .attributes()
        .filter(|attribute| attribute.name() == name);
    named
        .find(|attribute| {
            attribute
                .namespace()
                .is_none_or(|space| READ.contains(&space))
        })
        .map(|found| found.value())
}

fn linked_id<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let href = node
        .attribute("href")
        .or_else(|| node.attribute((XLINK, "href")))?;
    IRI::from_str(href).ok().map(|iri| iri.0)
}

impl<'a, 'input> ElementCounter<'a, 'input> {
    fn add(&mut self, elements: usize) -> Result<()> {
        self.elements = self.elements.saturating_add(elements);
        if self.elements > ELEMENT_LIMIT {
            return Err(too_many_elements().into());
        }
        self.sheet.check()
    }

    /// Applies the cascade: attributes, then CSS, where the first important declaration is final.
    fn style(&self, node: Node<'a, 'input>, parent: CostStyle<'a>) -> CostStyle<'a> {
        let mut style = parent;
        for (index, name) in LINKS.iter().enumerate() {
            let unset = if index < EFFECTS {
                parent.links[index]
            } else {
                ""
            };
            style.links[index] = attribute(node, name).unwrap_or(unset);
        }
        let declared = self.sheet.declarations(node);
        let mut is_final = [false; 8];
        for declaration in &declared {
            let is_set = |name: &str| {
                name == declaration.name
                    || declaration.name == "marker" && name.starts_with("marker")
            };
            for (index, name) in LINKS.iter().enumerate() {
                if is_set(name) && !is_final[index] {
                    style.links[index] = declaration.value;
                    is_final[index] = declaration.important;
                }
            }
        }
        for (index, value) in style.links.iter_mut().enumerate() {
            *value = match value.trim() {
                "inherit" => parent.links[index],
                "context-fill" => parent.context[FILL],
                "context-stroke" => parent.context[STROKE],
                _ => *value,
            };
        }
        let attributes = node
            .attributes()
            .filter(|known| known.namespace().is_none());
        let values = attributes.map(|known| (known.name(), known.value()));
        let values = values.chain(
            declared
                .iter()
                .map(|declaration| (declaration.name, declaration.value)),
        );
        let is_inherited = |name: &str| {
            ["stroke", "fill", "color", "marker", "font", "paint"]
                .iter()
                .any(|start| name.starts_with(start))
        };
        style.longest = values
            .filter(|(name, _)| is_inherited(name))
            .fold(parent.longest, |most, (_, value)| most.max(value.len()));
        style
    }

    /// An element that is not `drawn` is only read: it lies among definitions.
    fn element(
        &mut self,
        node: Node<'a, 'input>,
        parent: CostStyle<'a>,
        drawn: bool,
        depth: usize,
    ) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(nested_too_deep().into());
        }
        let index = node.id().get_usize();
        if self.open[index] {
            self.cuts += 1;
            return self.add(1);
        }
        self.open[index] = true;
        self.deepest = self.deepest.max(depth);

        let name = node.tag_name().name();
        let mut style = self.style(node, parent);
        let bytes: usize = node
            .attributes()
            .map(|attribute| 4 + attribute.value().len())
            .sum();
        // Each element looks through all of its ancestors for what it inherits.
        let own = 1
            + (bytes + node.children().count()) / BYTES_PER_ELEMENT
            + depth.saturating_sub(64) / 16;
        self.add(
            own + if drawn {
                style.longest / BYTES_PER_ELEMENT
            } else {
                0
            },
        )?;
        if drawn {
            self.geometry_and_links(node, style, depth)?;
        }

        if name == "use" {
            style.context = [style.links[FILL], style.links[STROKE]];
            if let Some(id) = linked_id(node)
                && let Some(&used) = self.first.get(id)
                && is_read(used)
            {
                self.element(used, style, drawn, depth + 1)?;
            }
        } else if drawn
            && let Some(id) = linked_id(node)
            && let Some(&template) = self.last.get(id)
        {
            self.definition(template, style, depth)?;
        }
        // These make a clip, and usvg compares each clip with all the others.
        let makes_clip = drawn && matches!(name, "svg" | "symbol");
        self.add(if makes_clip { 3 } else { 0 })?;

        for child in content(node) {
            let is_drawn = drawn && !DEFINITIONS.contains(&child.tag_name().name());
            self.element(child, style, is_drawn, depth + 1)?;
        }
        self.open[index] = false;
        Ok(())
    }

    /// Counts a drawn element's points, and what its properties refer to.
    fn geometry_and_links(
        &mut self,
        node: Node<'a, 'input>,
        style: CostStyle<'a>,
        depth: usize,
    ) -> Result<()> {
        let name = node.tag_name().name();
        let is_shape = SHAPES.contains(&name);
        let has_markers = style.links[MARKERS].iter().any(|value| !value.is_empty());
        let vertices = if is_shape {
            vertices(node, has_markers)
        } else {
            0
        };
        self.add(vertices / 32)?;
        for (property, value) in LINKS.into_iter().zip(style.links) {
            if !value.contains('(') {
                continue;
            }
            let times = match property {
                "fill" | "stroke" => usize::from(is_shape || name == "use"),
                "marker-mid" => vertices,
                "marker-start" | "marker-end" => usize::from(is_shape),
                _ => 1,
            };
            self.link(property, value, times, style, depth)?;
        }
        Ok(())
    }

    /// Counts what one of the [`LINKS`] refers to, so many times.
    fn link(
        &mut self,
        property: &str,
        value: &'a str,
        times: usize,
        user: CostStyle<'a>,
        depth: usize,
    ) -> Result<()> {
        // `None` stands for a filter function, or a value that is no reference.
        let ids: Vec<Option<&str>> = match property {
            _ if times == 0 => Vec::new(),
            "fill" | "stroke" => match Paint::from_str(value) {
                Ok(Paint::FuncIRI(id, _)) => vec![Some(id)],
                _ => Vec::new(),
            },
            "filter" => FilterValueListParser::from(value)
                .map_while(|filter| filter.ok())
                .map(|filter| match filter {
                    FilterValue::Url(id) => Some(id),
                    _ => None,
                })
                .collect(),
            _ => vec![FuncIRI::from_str(value).ok().map(|iri| iri.0)],
        };
        let before = self.elements;
        for id in ids {
            // usvg compares each definition that it makes with all the others.
            self.add(2)?;
            if let Some(id) = id
                && let Some(&target) = self.last.get(id)
            {
                self.definition(target, user, depth)?;
            }
        }
        self.add((self.elements - before).saturating_mul(times.saturating_sub(1)))
    }

    /// A definition inherits from where it is written, not from its user.
    fn definition(
        &mut self,
        node: Node<'a, 'input>,
        user: CostStyle<'a>,
        depth: usize,
    ) -> Result<()> {
        let context = if node.has_tag_name("marker") {
            [user.links[FILL], user.links[STROKE]]
        } else {
            user.context
        };
        let known = self
            .known
            .get(&(node.id(), context))
            .filter(|(_, own)| depth + own <= MAX_DEPTH);
        if let Some(&(elements, own)) = known {
            self.deepest = self.deepest.max(depth + own);
            return self.add(elements);
        }
        let elements = self.elements;
        let cuts = self.cuts;
        let deepest = std::mem::replace(&mut self.deepest, depth);
        let ancestors: Vec<_> = node.ancestors().skip(1).filter(Node::is_element).collect();
        let bytes: usize = ancestors
            .iter()
            .map(|outer| 16 + outer.attribute("style").map_or(0, str::len))
            .sum();
        self.add(bytes / (4 * BYTES_PER_ELEMENT))?;
        let outermost = CostStyle {
            context,
            ..CostStyle::default()
        };
        let parent = ancestors
            .into_iter()
            .rev()
            .fold(outermost, |parent, outer| self.style(outer, parent));
        self.element(node, parent, true, depth + 1)?;
        // A count that was cut short depends on where it was started from.
        if self.cuts == cuts {
            self.known.insert(
                (node.id(), context),
                (self.elements - elements, self.deepest - depth),
            );
        }
        self.deepest = self.deepest.max(deepest);
        Ok(())
    }
}

/// The most points that a shape has. Unless it `has_markers`, only the curves of its arcs matter
/// here.
fn vertices(shape: Node, has_markers: bool) -> usize {
    // The larger an arc is, the more curves stand for it.
    let curves = |radius: f64| (11.2 * radius.abs()).powf(1.0 / 6.0).max(4.0) as usize;
    let text = |name| attribute(shape, name).unwrap_or("");
    match shape.tag_name().name() {
        "path" if !has_markers && !text("d").contains(['a', 'A']) => 0,
        "path" => {
            let mut total = 0usize;
            let mut farthest = 0.0f64;
            for segment in PathParser::from(text("d")).map_while(|segment| segment.ok()) {
                let [x, y] = end_of(segment).map(|stated| stated.unwrap_or(0.0));
                farthest += x.hypot(y);
                total = total.saturating_add(match segment {
                    // Radii that are too small for the arc are enlarged.
                    PathSegment::EllipticalArc { rx, ry, .. } => {
                        let long = rx.abs().max(ry.abs());
                        let short = rx.abs().min(ry.abs()).max(1e-5);
                        curves(long * (farthest / short).max(1.0))
                    }
                    _ => 1,
                });
            }
            total
        }
        "polyline" | "polygon" if has_markers => {
            svgtypes::PointsParser::from(text("points")).count()
        }
        _ => {
            let radii = ["r", "rx", "ry"].map(|name| {
                text(name)
                    .parse::<svgtypes::Length>()
                    .map_or(0.0, |r| r.number)
            });
            curves(radii.into_iter().fold(0.0, f64::max)).saturating_add(4)
        }
    }
}
