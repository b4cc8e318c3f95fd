//! Draws an SVG document as a scene.
//!
//! 1. `survey` indexes the document, checks its size and notes what will be dropped.
//! 2. `lift` replaces each text and picture with a numbered placeholder path, and lays text out.
//! 3. `resolve` has usvg work out the rest, once `count` has found that affordable.
//! 4. `convert` turns usvg's tree into a scene, and puts the text and pictures back.

mod budget;
mod content;
mod convert;
mod count;
mod css;
mod document;
mod filter;
mod frame;
mod gradient;
mod ignored;
mod lift;
mod origin;
mod paint;
mod picture;
mod resolve;
mod spaces;
mod spans;
mod style;
mod survey;
mod text;

use std::sync::Arc;

use roxmltree::{Document, Node as Element};

pub use budget::Budget;
pub use document::natural_size;
pub use origin::{Origin, stamp};
pub use resolve::resolve;

use super::Renderer;
use super::picture::{PictureCost, stretched};
use super::scene::{Group, Node, Rect, Scene, Transform, scale_of, with_bleed};
use crate::diag::{Finding, Findings, Location, Result};
use crate::face::design::filled;
use crate::face::low_ink::{self, Content};
use crate::files::FilePath;
use crate::game::{Ink, Picture, Shape};
use crate::units::Size;
use convert::{Converter, GraphicsState};
use css::Stylesheet;
use document::{view_box, with_document};
use lift::Lifter;
use resolve::resolve_lifted;
use survey::Survey;

/// How and where a document is to be drawn.
pub struct DrawRequest<'a> {
    pub renderer: &'a Renderer,
    pub origin: &'a Origin,
    /// What the `viewBox` is stretched to. With none, the scene keeps the `viewBox`'s units.
    pub size: Option<Size>,
    /// The millimetres in one unit of the scene.
    pub scale: f32,
    /// How many pictures lie around this document.
    pub depth: usize,
    /// Set for a face, whose text must stay inside the cut.
    pub piece: Option<CutShape>,
    /// Whether it is a design's template, and not the game's own.
    pub is_design: bool,
    /// Where else its pictures may lie.
    pub folders: &'a [&'a FilePath],
}

/// A piece's shape, and how far inside it text must stay, in mm.
#[derive(Clone, Copy, Debug)]
pub struct CutShape {
    pub shape: Shape,
    pub safe: f64,
}

/// A drawn document.
#[derive(Debug)]
pub struct Drawing {
    pub scene: Arc<Scene>,
    pub findings: Vec<Finding>,
    pub cost: PictureCost,
    /// Whether it would come out differently at another size.
    pub depends_on_scale: bool,
}

impl<'a> DrawRequest<'a> {
    /// For a document that is neither a face nor within another, in millimetres.
    pub fn new(renderer: &'a Renderer, origin: &'a Origin, size: Option<Size>) -> DrawRequest<'a> {
        DrawRequest {
            renderer,
            origin,
            size,
            scale: 1.0,
            depth: 0,
            piece: None,
            is_design: false,
            folders: &[],
        }
    }

    /// In low ink, what a template holds. `None` in any other ink, and for a picture.
    fn to_lighten(&self, document: &Document) -> Option<Content> {
        if !self.renderer.is_low_ink {
            return None;
        }
        let is_filled = document.input_text().ends_with(filled::TRAILER);
        if self.depth > 0 && !is_filled {
            return None;
        }
        Some(match document.root_element().attribute("data-ink") {
            Some("art") => Content::Art,
            Some("tint") => Content::Tints,
            _ if self.is_design || is_filled => Content::Ornament,
            _ => Content::Art,
        })
    }

    /// The template file and line that an element is stamped with.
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

    /// Adds a finding about `element`. Finding its line takes time, so one drawing gives only so
    /// many of a kind.
    fn report(&self, mut finding: Finding, element: Element, findings: &mut Vec<Finding>) {
        const MAX_PER_CODE: usize = 30;
        let same_kind = findings.iter().filter(|known| known.code == finding.code);
        if same_kind.count() >= MAX_PER_CODE {
            return;
        }
        // A board or a spinner marks what it draws for each of its rows, counting from 1.
        let number = element
            .ancestors()
            .find_map(|around| around.attribute("data-row")?.parse::<usize>().ok());
        finding.listed_row = number.and_then(|number| number.checked_sub(1));
        if finding.at.is_none() {
            finding = finding.at(&self.locate(element));
        }
        findings.push(finding);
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
        let mut folders = Vec::new();
        if !picture.beside_game {
            folders.extend(&included);
            folders.push(&self.origin.folder);
        }
        folders.push(&self.renderer.folder);
        folders.extend(self.folders.iter().copied());
        work(&folders)
    }
}

/// Draws the SVG document `text`.
pub fn draw(text: &str, task: &DrawRequest) -> Result<Drawing> {
    with_document(text, task.origin, |document| {
        draw_document(document, text.len(), task)
    })
}

/// `bytes` is the length of the document as it was given.
fn draw_document(document: &Document, bytes: usize, task: &DrawRequest) -> Result<Drawing> {
    let root = document.root_element();
    let view = view_box(root, task.size, task.origin)?;
    let size = task
        .size
        .unwrap_or(Size::new(view.width().into(), view.height().into()));
    let stretch = Transform::from_scale(
        size.width as f32 / view.width(),
        size.height as f32 / view.height(),
    );
    let in_file = |findings: Findings| findings.or_at(&task.origin.source.whole());

    let survey = Survey::of(document, task)?;
    let style_texts = css::style_texts(document);
    let sheet = Stylesheet::of(&style_texts).map_err(in_file)?;
    let mut lifter = Lifter {
        task,
        survey: &survey,
        sheet: &sheet,
        view,
        scale: task.scale * scale_of(stretch),
        out: String::with_capacity(bytes + 512),
        items: Vec::new(),
        findings: Vec::new(),
        cost: PictureCost::default(),
        depends_on_scale: false,
    };
    lifter.root(root).map_err(in_file)?;
    let resolved = resolve_lifted(&lifter.out).map_err(in_file)?;

    let mut findings = survey.findings.clone();
    if task.piece.is_some() {
        findings.extend(stretch_warning(root, view, size, task));
    }
    for (finding, element) in lifter.findings {
        task.report(finding, element, &mut findings);
    }
    for warning in &resolved.parse_warnings {
        // A blank cell leaves a value unset.
        if !warning.contains("''") {
            findings.push(unreadable_value(
                warning,
                document.input_text(),
                task.origin,
            ));
        }
    }

    let ink = task.renderer.ink;
    let to_lighten = task.to_lighten(document);
    let mut converter = Converter {
        task,
        items: lifter.items,
        findings,
        depends_on_scale: lifter.depends_on_scale || ink == Ink::Outline || to_lighten.is_some(),
        cost: PictureCost::default(),
        shared: 0,
        blends: 0,
    };
    let state = GraphicsState {
        transform: stretch.post_scale(task.scale, task.scale),
        visible: Some(with_bleed(size, 0.0).outset(1.0, 1.0).unwrap_or(view)),
        ink,
    };
    let nodes = converter
        .children(resolved.tree.root(), state)
        .map_err(in_file)?;
    let own_elements = converter.cost.elements - converter.shared;
    task.renderer
        .budget
        .charge_elements(own_elements)
        .map_err(in_file)?;
    // A drawing blends with itself, and not with the paper or what it is placed on.
    let mut nodes = root_nodes(nodes, stretch, converter.blends > 0);
    if let Some(content) = to_lighten {
        low_ink::lighten(&mut nodes, size, task.scale, content);
    }

    let mut elements = converter
        .cost
        .elements
        .max(resolved.elements)
        .max(lifter.cost.elements);
    if converter.depends_on_scale {
        // A picture that is shown at many sizes is parsed again for each.
        elements = elements.max(bytes / 4096 + survey.elements);
    }
    let scene = Scene {
        spaces: resolved.spaces.clone(),
        stretch,
        ..Scene::new(size, nodes)
    };
    Ok(Drawing {
        scene: Arc::new(scene),
        findings: converter.findings,
        cost: PictureCost {
            depth: lifter.cost.depth.max(converter.cost.depth),
            elements,
        },
        depends_on_scale: converter.depends_on_scale,
    })
}

/// Puts a document's nodes in a group, if they need one.
fn root_nodes(mut nodes: Vec<Node>, stretch: Transform, isolated: bool) -> Vec<Node> {
    nodes.shrink_to_fit();
    if stretch.is_identity() && !isolated {
        return nodes;
    }
    let group = Group {
        isolated,
        ..Group::new(stretch, nodes)
    };
    vec![group.into()]
}

/// The warning for a face whose `viewBox` has another aspect ratio than its piece.
fn stretch_warning(root: Element, view: Rect, size: Size, task: &DrawRequest) -> Option<Finding> {
    let warning = stretched(
        format_args!("`{}`", task.origin.source.name),
        (view.width(), view.height()),
        (size.width as f32, size.height as f32),
        format_args!("give its viewBox the shape of {size}"),
    )?;
    Some(warning.at(&task.locate(root)))
}

/// Turns usvg's log message about a value, as in `fill value: 'x'`, into a finding at that value's
/// line.
fn unreadable_value(warning: &str, text: &str, origin: &Origin) -> Finding {
    let value = warning.split('\'').nth(1).unwrap_or("");
    let name = warning.split(' ').next().unwrap_or("");
    let offset = text
        .find(&format!("{name}=\"{value}\""))
        .or_else(|| text.find(value))
        .unwrap_or(0);
    let shown: String = value.chars().take(survey::MAX_QUOTED).collect();
    survey::unsupported(
        format!("`{shown}` is not understood as a value of `{name}`, and is ignored"),
        "mend the value",
    )
    .at(&origin.locate(text, offset))
}
