//! Counts what usvg would make of a document before it makes it. It sets no bound of its own on masks, clips, markers,
//! patterns and filters, each of which is worked out anew for every element that uses it.

use std::collections::HashMap;

use roxmltree::{Document, Node, NodeId};
use svgtypes::{FilterValue, FilterValueListParser, FuncIRI, IRI, Paint, PathParser, PathSegment};

use super::frame::end_of;
use super::sheet::{Sheet, style_texts};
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
const EFFECTS: usize = 5;
/// The bytes of attributes that count as one element.
const BYTES: usize = 128;
/// Counting the steps from an element to a definition.
const DEEPEST: usize = 3 * NESTING_LIMIT;
/// Only what names one of these draws its content.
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

#[derive(Clone, Copy, Default)]
struct Style<'a> {
    links: [&'a str; 8],
    /// What `context-fill` and `context-stroke` stand for.
    context: [&'a str; 2],
    /// The length of the longest value handed down, which each shape reads anew.
    longest: usize,
}

struct Counter<'a, 'input> {
    sheet: &'a Sheet<'a>,
    /// Of elements with one id, `<use>` takes the first and all else the last.
    first: HashMap<&'a str, Node<'a, 'input>>,
    last: HashMap<&'a str, Node<'a, 'input>>,
    /// Which elements are being counted. usvg cuts a reference that leads back to one.
    open: Vec<bool>,
    elements: usize,
    /// How many such references there have been, and the greatest depth so far.
    cuts: usize,
    deepest: usize,
    /// The elements and the depth of each definition, by what its context paints are.
    known: HashMap<(NodeId, [&'a str; 2]), (usize, usize)>,
}

/// The elements that a document amounts to, if that is within the limit.
pub fn count(document: &Document) -> Result<usize> {
    let texts = style_texts(document);
    let sheet = Sheet::of(&texts)?;
    let first = document
        .descendants()
        .rev()
        .filter_map(|node| Some((node.attribute("id")?, node)))
        .collect();
    let open = vec![false; document.descendants().len()];
    let mut counter = Counter {
        sheet: &sheet,
        first,
        last: HashMap::new(),
        open,
        elements: 0,
        cuts: 0,
        deepest: 0,
        known: HashMap::new(),
    };
    let mut waiting = vec![document.root_element()];
    while let Some(node) = waiting.pop() {
        counter
            .last
            .extend(attribute(node, "id").map(|id| (id, node)));
        waiting.extend(content(node).rev());
    }
    counter.element(document.root_element(), Style::default(), true, 0)?;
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

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    const READ: [&str; 3] = [SVG, "http://www.w3.org/1999/xlink", roxmltree::NS_XML_URI];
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
        .or_else(|| node.attribute(("http://www.w3.org/1999/xlink", "href")))?;
    IRI::from_str(href).ok().map(|iri| iri.0)
}

impl<'a, 'input> Counter<'a, 'input> {
    fn add(&mut self, elements: usize) -> Result<()> {
        self.elements = self.elements.saturating_add(elements);
        if self.elements > ELEMENT_LIMIT {
            Err(too_many_elements().into())
        } else {
            self.sheet.check()
        }
    }

    fn style(&self, node: Node<'a, 'input>, parent: Style<'a>) -> Style<'a> {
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
            for index in (0..LINKS.len()).filter(|index| is_set(LINKS[*index])) {
                if !is_final[index] {
                    style.links[index] = declaration.value;
                    is_final[index] = declaration.important;
                }
            }
        }
        for (index, value) in style.links.iter_mut().enumerate() {
            *value = match value.trim() {
                "inherit" => parent.links[index],
                "context-fill" => parent.context[0],
                "context-stroke" => parent.context[1],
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
        let is_handed_down = |name: &str| {
            ["stroke", "fill", "color", "marker", "font", "paint"]
                .iter()
                .any(|start| name.starts_with(start))
        };
        style.longest = values
            .filter(|(name, _)| is_handed_down(name))
            .fold(parent.longest, |most, (_, value)| most.max(value.len()));
        style
    }

    /// An element that is not `drawn` is only read: it lies among definitions.
    fn element(
        &mut self,
        node: Node<'a, 'input>,
        parent: Style<'a>,
        drawn: bool,
        depth: usize,
    ) -> Result<()> {
        if depth > DEEPEST {
            return Err(nested_too_deep().into());
        } else if std::mem::replace(&mut self.open[node.id().get_usize()], true) {
            self.cuts += 1;
            return self.add(1);
        }
        self.deepest = self.deepest.max(depth);
        let name = node.tag_name().name();
        let mut style = self.style(node, parent);
        let bytes: usize = node
            .attributes()
            .map(|attribute| 4 + attribute.value().len())
            .sum();
        // Each element looks through all those around it for what it inherits.
        let own = 1 + (bytes + node.children().count()) / BYTES + depth.saturating_sub(64) / 16;
        self.add(own + if drawn { style.longest / BYTES } else { 0 })?;
        let is_shape = SHAPES.contains(&name);
        if drawn {
            let vertices = if is_shape {
                vertices(node, !style.links[2..EFFECTS].concat().is_empty())
            } else {
                0
            };
            self.add(vertices / 32)?;
            for (index, value) in style
                .links
                .into_iter()
                .enumerate()
                .filter(|(_, value)| value.contains("("))
            {
                let times = match LINKS[index] {
                    "fill" | "stroke" => usize::from(is_shape || name == "use"),
                    "marker-mid" => vertices,
                    "marker-start" | "marker-end" => usize::from(is_shape),
                    _ => 1,
                };
                self.link(index, value, times, style, depth)?;
            }
        }
        if name == "use" {
            style.context = [style.links[0], style.links[1]];
            let used = linked_id(node)
                .and_then(|id| self.first.get(id).copied())
                .filter(|used| is_read(*used));
            used.into_iter()
                .try_for_each(|used| self.element(used, style, drawn, depth + 1))?;
        } else if let Some(template) = linked_id(node)
            .and_then(|id| self.last.get(id).copied())
            .filter(|_| drawn)
        {
            self.definition(template, style, depth)?;
        }
        // usvg compares each clip, which these have too, with all the others.
        self.add(if drawn && matches!(name, "svg" | "symbol") {
            3
        } else {
            0
        })?;
        for child in content(node) {
            self.element(
                child,
                style,
                drawn && !DEFINITIONS.contains(&child.tag_name().name()),
                depth + 1,
            )?;
        }
        self.open[node.id().get_usize()] = false;
        Ok(())
    }

    /// Counts what the property [`LINKS`]`[index]` names, so many times.
    fn link(
        &mut self,
        index: usize,
        value: &'a str,
        times: usize,
        user: Style<'a>,
        depth: usize,
    ) -> Result<()> {
        let ids: Vec<Option<&str>> = match LINKS[index] {
            _ if times == 0 => Vec::new(),
            "fill" | "stroke" => match Paint::from_str(value) {
                Ok(Paint::FuncIRI(id, _)) => vec![Some(id)],
                _ => Vec::new(),
            },
            "filter" => FilterValueListParser::from(value)
                .map_while(|filter| filter.ok())
                .map(|filter| {
                    if let FilterValue::Url(id) = filter {
                        Some(id)
                    } else {
                        None
                    }
                })
                .collect(),
            _ => vec![FuncIRI::from_str(value).ok().map(|iri| iri.0)],
        };
        let before = self.elements;
        for id in ids {
            // As above, usvg compares each with all the others.
            self.add(2)?;
            let target = id.and_then(|id| self.last.get(id).copied());
            target
                .into_iter()
                .try_for_each(|target| self.definition(target, user, depth))?;
        }
        self.add((self.elements - before).saturating_mul(times.saturating_sub(1)))
    }

    /// A definition inherits from where it is written, not from its user.
    fn definition(&mut self, node: Node<'a, 'input>, user: Style<'a>, depth: usize) -> Result<()> {
        let context = if node.has_tag_name("marker") {
            [user.links[0], user.links[1]]
        } else {
            user.context
        };
        let known = self
            .known
            .get(&(node.id(), context))
            .filter(|(_, own)| depth + own <= DEEPEST);
        if let Some(&(elements, own)) = known {
            self.deepest = self.deepest.max(depth + own);
            return self.add(elements);
        }
        let elements = self.elements;
        let cuts = self.cuts;
        let deepest = std::mem::replace(&mut self.deepest, depth);
        let around: Vec<_> = node.ancestors().skip(1).filter(Node::is_element).collect();
        let bytes: usize = around
            .iter()
            .map(|outer| 16 + outer.attribute("style").map_or(0, str::len))
            .sum();
        self.add(bytes / (4 * BYTES))?;
        let outermost = Style {
            context,
            ..Style::default()
        };
        let parent = around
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

/// The most points that a shape has. Unless it `has_markers`, only the curves of its arcs matter here.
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
