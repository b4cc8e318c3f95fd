//! Draws an SVG document as a scene: survey it, lift out its text and pictures, let usvg resolve the rest, convert.

mod content;
mod convert;
mod count;
mod drawn;
mod filter;
mod frame;
mod gradient;
mod ignored;
mod lift;
mod origin;
mod paint;
mod resolve;
mod sheet;
mod shown;
mod spaces;
mod spans;
mod style;
mod survey;
mod text;

use std::sync::Arc;

use roxmltree::{Document, Node as Element, ParsingOptions};

pub use drawn::Drawn;
pub use origin::{Origin, stamp};
pub use resolve::resolve;

use super::Renderer;
use super::picture::{Cost, stretched};
use super::scene::{Group, Rect, Scene, Transform, bled, scale_of};
use crate::diag::{Finding, Findings, Location, Result};
use crate::files::{FilePath, TEXT_LIMIT};
use crate::game::{Ink, Picture, Shape};
use crate::units::Size;
use convert::{Converter, Space};
use lift::Lifter;
use resolve::{Resolved, resolve_lifted};
use sheet::Sheet;
use survey::{ELEMENT_LIMIT, SVG, Survey};

pub struct Task<'a> {
    pub renderer: &'a Renderer,
    pub origin: &'a Origin,
    /// What the `viewBox` is stretched to. With none, the scene keeps the `viewBox`'s units.
    pub size: Option<Size>,
    /// The millimetres in one unit of the scene.
    pub scale: f32,
    /// How many pictures lie around this document.
    pub depth: usize,
    /// Set for a face, whose text must stay inside the cut.
    pub piece: Option<Cut>,
    /// Where else its pictures may lie.
    pub folders: &'a [&'a FilePath],
}

#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub shape: Shape,
    pub safe: f64,
}

#[derive(Debug)]
pub struct Drawing {
    pub scene: Arc<Scene>,
    pub findings: Vec<Finding>,
    pub cost: Cost,
    /// Whether it would come out differently at another size.
    pub depends_on_scale: bool,
}

impl Task<'_> {
    fn stamped_origin(&self, element: Element) -> Option<(Origin, usize)> {
        let (file, line) = element.attribute(origin::STAMP)?.split_once(':')?;
        Some((
            self.renderer.templates.origin(file.parse().ok()?)?,
            line.parse().ok()?,
        ))
    }

    fn locate(&self, element: Element) -> Location {
        match self.stamped_origin(element) {
            Some((origin, line)) => origin.source.line(line),
            None => self
                .origin
                .locate(element.document().input_text(), element.range().start),
        }
    }

    /// Adds a finding about `element`. Finding its line takes time, so one drawing gives only so many of a kind.
    fn report(&self, mut finding: Finding, element: Element, findings: &mut Vec<Finding>) {
        const MOST_OF_A_KIND: usize = 30;
        if findings
            .iter()
            .filter(|known| known.code == finding.code)
            .count()
            < MOST_OF_A_KIND
        {
            let number = element
                .ancestors()
                .find_map(|around| around.attribute("data-row")?.parse::<usize>().ok());
            finding.listed_row = number.and_then(|number| number.checked_sub(1));
            findings.push(if finding.at.is_some() {
                finding
            } else {
                finding.at(&self.locate(element))
            });
        }
    }

    /// Calls `work` with the folders in which to look for a picture that `element` names.
    fn with_folders<T>(
        &self,
        element: Element,
        picture: &Picture,
        work: impl FnOnce(&[&FilePath]) -> T,
    ) -> T {
        let included = self
            .stamped_origin(element)
            .map(|(origin, _)| origin.folder)
            .filter(|folder| *folder != self.origin.folder);
        let beside_template = included
            .iter()
            .chain([&self.origin.folder])
            .filter(|_| !picture.beside_game);
        work(
            &beside_template
                .chain([&self.renderer.folder])
                .chain(self.folders.iter().copied())
                .collect::<Vec<_>>(),
        )
    }
}

pub fn draw(text: &str, task: &Task) -> Result<Drawing> {
    with_document(text, task.origin, |document| {
        let root = document.root_element();
        let view = view_of(root, task.size).ok_or_else(|| no_size(task.origin, root))?;
        let size = task
            .size
            .unwrap_or(Size::new(view.width().into(), view.height().into()));
        let stretch = Transform::from_scale(
            size.width as f32 / view.width(),
            size.height as f32 / view.height(),
        );
        let whole = |findings: Findings| findings.or_at(&task.origin.source.whole());
        let survey = Survey::of(document, task)?;
        let css = sheet::style_texts(document);
        let scale = task.scale * scale_of(stretch);
        let sheet = Sheet::of(&css).map_err(whole)?;
        let out = String::with_capacity(text.len() + 512);
        let mut lifter = Lifter {
            task,
            survey: &survey,
            sheet: &sheet,
            view,
            scale,
            out,
            items: Vec::new(),
            findings: Vec::new(),
            cost: Cost::default(),
            depends_on_scale: false,
        };
        lifter.root(root).map_err(whole)?;
        let resolved = resolve_lifted(&lifter.out).map_err(whole)?;
        let Resolved {
            tree,
            elements: resolving,
            spaces,
            complaints,
        } = &*resolved;

        let mut findings = survey.findings.clone();
        if task.piece.is_some() {
            let warning = stretched(
                format_args!("`{}`", task.origin.source.name),
                (view.width(), view.height()),
                (size.width as f32, size.height as f32),
                format_args!("give its viewBox the shape of {size}"),
            );
            findings.extend(warning.map(|warning| warning.at(&task.locate(root))));
        }
        for (finding, element) in lifter.findings {
            task.report(finding, element, &mut findings);
        }
        // A blank cell leaves a value unset.
        let complaints = complaints
            .iter()
            .filter(|complaint| !complaint.contains("''"));
        findings.extend(
            complaints
                .map(|complaint| unreadable_value(complaint, document.input_text(), task.origin)),
        );
        let ink = task.renderer.ink;
        let depends_on_scale = lifter.depends_on_scale || ink == Ink::Outline;
        let mut converter = Converter {
            task,
            items: lifter.items,
            findings,
            depends_on_scale,
            cost: Cost::default(),
            shared: 0,
            blends: 0,
        };
        let space = Space {
            transform: stretch.post_scale(task.scale, task.scale),
            seen: Some(bled(size, 0.0).outset(1.0, 1.0).unwrap_or(view)),
            ink,
        };
        let mut nodes = converter.children(tree.root(), space).map_err(whole)?;
        nodes.shrink_to_fit();
        task.renderer
            .drawn
            .keep_elements(converter.cost.elements - converter.shared)
            .map_err(whole)?;
        // A drawing blends with itself, and not with the paper or what it is placed on.
        let whole = Group {
            isolated: converter.blends > 0,
            ..Group::new(stretch, nodes)
        };
        let nodes = if stretch.is_identity() && !whole.isolated {
            whole.nodes
        } else {
            vec![whole.into()]
        };
        // A picture that is shown at many sizes is read again for each.
        let reading = if converter.depends_on_scale {
            text.len() / 4096 + survey.elements
        } else {
            0
        };
        let elements = converter
            .cost
            .elements
            .max(*resolving)
            .max(reading)
            .max(lifter.cost.elements);
        let cost = Cost {
            depth: lifter.cost.depth.max(converter.cost.depth),
            elements,
        };
        Ok(Drawing {
            scene: Arc::new(Scene {
                spaces: spaces.clone(),
                stretch,
                ..Scene::new(size, nodes)
            }),
            findings: converter.findings,
            cost,
            depends_on_scale: converter.depends_on_scale,
        })
    })
}

/// The size of a picture's `viewBox`.
pub fn natural_size(text: &str, origin: &Origin) -> Result<Size> {
    with_document(text, origin, |document| {
        let view = view_of(document.root_element(), None)
            .ok_or_else(|| no_size(origin, document.root_element()))?;
        Ok(Size::new(view.width().into(), view.height().into()))
    })
}

fn with_document<T>(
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
        .map_err(|error| broken_xml(&error, text, start, origin))?;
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

fn check_entities(text: &str) -> Result<()> {
    if text.contains("<!ENTITY") && most_expanded(text) > TEXT_LIMIT {
        return Err(
            Finding::limit("this SVG's entities could expand to more than 32 MB")
                .hint("save it as plain SVG")
                .into(),
        );
    }
    Ok(())
}

/// The most text that a document's own entities can add to it.
fn most_expanded(text: &str) -> usize {
    /// roxmltree follows at most this many entities within one.
    const MOST_NESTED: usize = 256;
    let value = |declaration: &'_ str| {
        let rest = &declaration[declaration.find(['"', '\''])?..];
        let value = rest[1..].split(&rest[..1]).next()?;
        Some((value.len(), value.contains('&')))
    };
    let (longest, nested) = text
        .split("<!ENTITY")
        .skip(1)
        .filter_map(value)
        .fold((0, false), |all, one| (all.0.max(one.0), all.1 || one.1));
    if longest == 0 {
        0
    } else {
        longest
            .saturating_mul(text.matches('&').count())
            .saturating_mul(if nested { MOST_NESTED } else { 1 })
    }
}

fn broken_xml(error: &roxmltree::Error, text: &str, start: usize, origin: &Origin) -> Findings {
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

fn unreadable_value(complaint: &str, text: &str, origin: &Origin) -> Finding {
    let value = complaint.split('\'').nth(1).unwrap_or("");
    let name = complaint.split(' ').next().unwrap_or("");
    let offset = text
        .find(&format!("{name}=\"{value}\""))
        .or_else(|| text.find(value))
        .unwrap_or(0);
    let shown: String = value.chars().take(60).collect();
    survey::unsupported(
        format!("`{shown}` is not understood as a value of `{name}`, and is ignored"),
        "mend the value",
    )
    .at(&origin.locate(text, offset))
}

/// The `viewBox`, or else the width and height, or else the piece itself in millimetres.
fn view_of(root: Element, piece: Option<Size>) -> Option<Rect> {
    let side = |name| style::length(root.attribute(name)?, 12.0, f32::NAN);
    let view = match root.attribute("viewBox") {
        Some(text) => text.parse::<svgtypes::ViewBox>().ok().and_then(|view| {
            Rect::from_xywh(view.x as f32, view.y as f32, view.w as f32, view.h as f32)
        }),
        None => side("width")
            .zip(side("height"))
            .and_then(|(width, height)| Rect::from_xywh(0.0, 0.0, width, height))
            .or(piece.map(|size| bled(size, 0.0))),
    };
    view.filter(|view| view.width() > 1e-4 && view.height() > 1e-4)
}

fn no_size(origin: &Origin, root: Element) -> Finding {
    let at = origin.locate(root.document().input_text(), root.range().start);
    Finding::invalid("this SVG has no size")
        .at(&at)
        .hint("give <svg> a viewBox, such as viewBox=\"0 0 63.5 88.9\"")
}
