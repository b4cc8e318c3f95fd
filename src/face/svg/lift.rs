//! Lifts text and pictures out of a document, leaving a numbered path in the place of each.
//!
//! usvg then works out the order, transform, clip and paint of those stand-ins. This way it reads no file, pictures are
//! shared between faces, and text is shaped here: faster, in frames, and as real text.

use std::cell::Cell;
use std::fmt::Write;

use roxmltree::Node as Element;
use svgtypes::AspectRatio;

use super::sheet::Sheet;
use super::shown::LiftedPicture;
use super::style::{Computed, WHOLE};
use super::survey::{
    ELEMENT_LIMIT, NESTING_LIMIT, SVG, Survey, href, nested_too_deep, too_many_elements,
    unsupported,
};
use super::{Task, text};
use crate::diag::{Finding, Result};
use crate::face::markup_safe;
use crate::face::picture::Cost;
use crate::face::scene::{Colour, Rect, Transform, bounds};
use crate::face::text::Run;
use crate::face::to_svg::{fragment, path_data};
use crate::game::Picture;

/// Starts the id of each stand-in. No XML name does.
pub const MARK: &str = "@";

/// A stand-in whose size matters to nothing. Cards that differ only in words and pictures then leave the same SVG.
const ANY_BOX: &str = "M0 0H1V1H0Z";

/// `data-fit="auto"` covers its area if this share of the picture is then seen, and else shows all of it.
const LEAST_KEPT: f32 = 0.8;

/// The longest that a document may grow, since each `<use>` of text or a picture is written out.
const MOST_BYTES: usize = 96 << 20;
/// Drawing recurses, so this bounds the elements around one, counting those of the documents that show its own.
const DEEPEST: usize = 4 * NESTING_LIMIT;

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

/// Does `work` one element further in.
pub fn deeper<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outer = DEPTH.replace(DEPTH.get() + 1);
    let done = if outer < DEEPEST {
        work()
    } else {
        Err(nested_too_deep().into())
    };
    DEPTH.set(outer);
    done
}

/// What one stand-in stands for. Its findings count only if it turns out to be seen.
pub struct Lifted<'a, 'input> {
    pub element: Element<'a, 'input>,
    pub runs: Vec<Run>,
    pub picture: Option<LiftedPicture>,
    pub findings: Vec<Finding>,
}

pub struct Lifter<'a, 'input> {
    pub task: &'a Task<'a>,
    pub survey: &'a Survey<'a, 'input>,
    pub sheet: &'a Sheet<'a>,
    pub view: Rect,
    /// The millimetres in one unit of the `viewBox`.
    pub scale: f32,
    pub out: String,
    pub items: Vec<Lifted<'a, 'input>>,
    /// Those of what is baked, with the element that each is about.
    pub findings: Vec<(Finding, Element<'a, 'input>)>,
    pub cost: Cost,
    pub depends_on_scale: bool,
}

impl<'a, 'input> Lifter<'a, 'input> {
    /// Writes the root with a plain size, so that usvg's units are the `viewBox`'s.
    pub fn root(&mut self, root: Element<'a, 'input>) -> Result<()> {
        let source = root.document().input_text();
        let view = self.view;
        // The prologue may declare entities.
        self.out += &source[..root.range().start];
        self.out += "<svg";
        for namespace in root.namespaces() {
            let _ = write!(
                self.out,
                " xmlns{}=\"{}\"",
                namespace
                    .name()
                    .map_or(String::new(), |name| format!(":{name}")),
                markup_safe(namespace.uri())
            );
        }
        self.attributes(
            root,
            &[
                "width",
                "height",
                "viewBox",
                "preserveAspectRatio",
                "x",
                "y",
            ],
        );
        let width = view.width();
        let height = view.height();
        let _ = write!(
            self.out,
            " width=\"{width}\" height=\"{height}\" viewBox=\"{} {} {width} {height}\">",
            view.x(),
            view.y()
        );
        self.children(root, &Computed::initial().child(root, self.sheet))?;
        self.out += "</svg>";
        Ok(())
    }

    fn attributes(&mut self, element: Element, except: &[&str]) {
        for attribute in element.attributes().filter(|attribute| {
            attribute.namespace().is_none() && !except.contains(&attribute.name())
        }) {
            let _ = write!(
                self.out,
                " {}=\"{}\"",
                attribute.name(),
                markup_safe(attribute.value())
            );
        }
    }

    pub fn check_size(&self, element: Element) -> Result<()> {
        if self.out.len() > MOST_BYTES || self.cost.elements > ELEMENT_LIMIT {
            return Err(too_many_elements().at(&self.task.locate(element)).into());
        }
        self.sheet.check()
    }

    fn children(&mut self, parent: Element<'a, 'input>, style: &Computed<'a>) -> Result<()> {
        parent
            .children()
            .filter(Element::is_element)
            .try_for_each(|child| deeper(|| self.element(child, style)))
    }

    fn element(&mut self, element: Element<'a, 'input>, parent: &Computed<'a>) -> Result<()> {
        self.check_size(element)?;
        if !self.survey.needs_lifting(element.id()) {
            self.copy(element);
            return Ok(());
        }
        let mut style = parent.child(element, self.sheet);
        match element.tag_name().name() {
            "text" | "flowRoot" => text::lift(self, element, &style),
            "image" => self.image(element, &style),
            "use" => self.expand_use(element, &style),
            // Only a part of this document may be a filter's picture.
            "feImage" if !href(element).is_some_and(|href| href.starts_with('#')) => Ok(()),
            name => {
                if name == "svg" {
                    style.transform = style
                        .transform
                        .pre_concat(self.viewport(element, element, &style));
                }
                let _ = write!(self.out, "<{name} xmlns=\"{SVG}\"");
                self.attributes(element, &["href"]);
                let _ =
                    href(element).map(|href| write!(self.out, " href=\"{}\"", markup_safe(href)));
                self.out += ">";
                self.children(element, &style)?;
                let _ = write!(self.out, "</{name}>");
                Ok(())
            }
        }
    }

    /// Copies an element as written, with any prefixes that a rewritten group around it declared.
    fn copy(&mut self, element: Element) {
        let text = &element.document().input_text()[element.range()];
        let name_end = text.find([' ', '\t', '\r', '\n', '/', '>']).unwrap_or(0);
        self.out += &text[..name_end];
        let root = element.document().root_element();
        let parent = element.parent_element().unwrap_or(element);
        if parent.namespaces().len() != root.namespaces().len() {
            let start_tag = text.split('>').next().unwrap_or(text);
            for (prefix, uri) in parent
                .namespaces()
                .filter_map(|namespace| Some((namespace.name()?, namespace.uri())))
            {
                if !start_tag.contains(&format!("xmlns:{prefix}=")) {
                    let _ = write!(self.out, " xmlns:{prefix}=\"{}\"", markup_safe(uri));
                }
            }
        }
        self.out += &text[name_end..];
    }

    /// usvg would do this, but drop the stand-ins' ids.
    fn expand_use(&mut self, element: Element<'a, 'input>, style: &Computed<'a>) -> Result<()> {
        let Some(target) = href(element).and_then(|href| self.survey.target(href)) else {
            return Ok(());
        };
        if style.in_clip {
            return self.element(target, style);
        } else if target.document().input_text()[target.range()].contains("context-") {
            let message = "`context-fill` and `context-stroke` are ignored where a <use> shows text or a picture";
            self.findings.push((
                unsupported(
                    message,
                    "set `fill` on the <use>, and let its parts inherit it",
                ),
                element,
            ));
        }
        let [x, y, width, height] = self.geometry(element, style);
        let x = x.unwrap_or(0.0);
        let y = y.unwrap_or(0.0);
        let mut style = style.clone();
        style.transform = style.transform.pre_translate(x, y);
        let _ = write!(self.out, "<g xmlns=\"{SVG}\"");
        self.attributes(element, &["href"]);
        let _ = write!(self.out, "><g transform=\"translate({x} {y})\">");
        if target.has_tag_name("symbol") {
            let mut style = style.child(target, self.sheet);
            style.transform = style
                .transform
                .pre_concat(self.viewport(target, element, &style));
            self.out += "<svg";
            self.attributes(target, &["id", "width", "height"]);
            let own = |name| {
                target
                    .attribute(name)
                    .and_then(|text| style.length(text, 0.0))
            };
            for (name, length) in [
                ("width", width.or(own("width"))),
                ("height", height.or(own("height"))),
            ] {
                let _ = length.map(|length| write!(self.out, " {name}=\"{length}\""));
            }
            self.out += ">";
            self.children(target, &style)?;
            self.out += "</svg>";
        } else {
            self.element(target, &style)?;
        }
        self.out += "</g></g>";
        Ok(())
    }

    /// The scaling of a nested `viewBox`, which is all that shrinking text and scaling down pictures need of it.
    fn viewport(&self, element: Element, sized: Element, style: &Computed) -> Transform {
        let [_, _, width, height] = self.geometry(sized, style);
        let Some(Ok(view)) = element
            .attribute("viewBox")
            .map(str::parse::<svgtypes::ViewBox>)
        else {
            return Transform::identity();
        };
        let scale = (width.unwrap_or(self.view.width()) / view.w as f32)
            .min(height.unwrap_or(self.view.height()) / view.h as f32);
        Transform::from_scale(scale, scale)
    }

    /// An element's x, y, width and height.
    pub fn geometry(&self, element: Element, style: &Computed) -> [Option<f32>; 4] {
        let across = self.view.width();
        let down = self.view.height();
        [
            ("x", across),
            ("y", down),
            ("width", across),
            ("height", down),
        ]
        .map(|(name, whole)| style.length(element.attribute(name)?, whole))
    }

    fn image(&mut self, element: Element<'a, 'input>, style: &Computed<'a>) -> Result<()> {
        // A blank cell means that this piece has no picture.
        let Some(picture) = href(element)
            .map(Picture::from_reference)
            .filter(|picture| !picture.file.is_empty() && !style.in_clip)
        else {
            return Ok(());
        };
        let [x, y, width, height] = self.geometry(element, style);
        let own_size = || {
            self.task
                .with_folders(element, &picture, |folders| {
                    self.task.renderer.shown_size(&picture, folders)
                })
                .unwrap_or((1.0, 1.0))
        };
        let (width, height) = match (width, height) {
            (Some(width), Some(height)) => (width, height),
            (Some(width), None) => (width, width * own_size().1 / own_size().0),
            (None, Some(height)) => (height * own_size().0 / own_size().1, height),
            (None, None) => own_size(),
        };
        let Some(area) = Rect::from_xywh(x.unwrap_or(0.0), y.unwrap_or(0.0), width, height)
            .filter(|_| width > 0.0 && height > 0.0)
        else {
            return Ok(());
        };
        let mut aspect: AspectRatio = element
            .attribute("preserveAspectRatio")
            .and_then(|text| text.parse().ok())
            .unwrap_or_default();
        if element.attribute("data-fit") == Some("auto") {
            let (own_width, own_height) = own_size();
            let ratio = own_width / own_height * height / width;
            aspect.slice = ratio.min(1.0 / ratio) >= LEAST_KEPT;
        }
        self.open_group(element, style);
        self.picture(element, &picture, area, aspect, style)?;
        self.close_group(style);
        Ok(())
    }

    pub fn open_group(&mut self, element: Element, style: &Computed) {
        if !style.in_clip {
            let _ = write!(
                self.out,
                "<g xmlns=\"{SVG}\" style=\"{}\"",
                style.css(WHOLE)
            );
            // A filter may show the element by its id, and a <switch> may pass over it.
            for name in [
                "id",
                "systemLanguage",
                "requiredExtensions",
                "requiredFeatures",
            ] {
                let _ = element
                    .attribute(name)
                    .map(|value| write!(self.out, " {name}=\"{}\"", markup_safe(value)));
            }
            self.out += ">";
        }
    }

    pub fn close_group(&mut self, style: &Computed) {
        self.out += if style.in_clip { "" } else { "</g>" };
    }

    pub fn picture(
        &mut self,
        element: Element<'a, 'input>,
        picture: &Picture,
        area: Rect,
        aspect: AspectRatio,
        style: &Computed,
    ) -> Result<()> {
        let mut lifted = LiftedPicture {
            picture: picture.clone(),
            area,
            aspect,
            colour: icon_colour(style),
            fitted: None,
        };
        // Only what usvg itself must measure or draw is fitted before its true scale is known.
        let is_needed = style.baked || style.measured && !style.in_pattern;
        let early = is_needed
            .then(|| lifted.at_scale(self.task, element, self.scale * style.scale()))
            .transpose()?;
        let (fitted, findings) = early.unwrap_or_default();
        let nodes: Vec<_> = fitted.iter().map(|fitted| fitted.node.clone()).collect();
        if let Some(fitted) = fitted {
            self.cost.depth = self.cost.depth.max(fitted.cost.depth);
            self.cost.elements += fitted.cost.elements;
            self.depends_on_scale |= fitted.depends_on_scale;
        }
        self.check_size(element)?;
        // A marker's stand-in is never found again.
        self.findings.extend(
            findings
                .into_iter()
                .filter(|_| style.baked)
                .map(|finding| (finding, element)),
        );
        if style.baked {
            self.out += &fragment(&nodes, &format!("baked{}-", self.items.len()));
        }
        let paint = format!(
            "fill:#000;fill-opacity:0;stroke:none;{}",
            style.css(&["visibility"])
        );
        let data = if style.measured {
            outline_of(bounds(&nodes).unwrap_or(area))
        } else {
            ANY_BOX.into()
        };
        self.stand_in(
            &data,
            &paint,
            Lifted {
                element,
                runs: Vec::new(),
                picture: Some(lifted),
                findings: Vec::new(),
            },
        );
        Ok(())
    }

    /// Stands in for text of one paint. Where it is baked, the stand-in is the text's own outline.
    /// `whole` is the box of the element's text in all its paints.
    pub fn text(
        &mut self,
        mut lifted: Lifted<'a, 'input>,
        paint: &str,
        style: &Computed,
        whole: Option<Rect>,
    ) {
        let data = if style.baked {
            self.findings.extend(
                lifted
                    .findings
                    .drain(..)
                    .map(|finding| (finding, lifted.element)),
            );
            lifted
                .runs
                .iter()
                .filter_map(Run::outline)
                .map(|outline| path_data(&outline))
                .collect()
        } else if style.measured || paint.contains("url(") {
            outline_of(whole.unwrap_or(self.view))
        } else {
            ANY_BOX.into()
        };
        let whole = if style.in_clip {
            style.css(WHOLE)
        } else {
            String::new()
        };
        self.stand_in(
            &data,
            &format!("fill:#000;stroke:none;fill-rule:nonzero;{paint}{whole}"),
            lifted,
        );
    }

    fn stand_in(&mut self, data: &str, css: &str, lifted: Lifted<'a, 'input>) {
        let _ = write!(
            self.out,
            "<path xmlns=\"{SVG}\" id=\"{MARK}{}\" d=\"{data}\" style=\"marker:none;{css}\"/>",
            self.items.len()
        );
        self.items.push(lifted);
    }
}

/// An icon takes the colour that text would have in its place.
fn icon_colour(style: &Computed) -> Colour {
    let named = ["fill", "color"]
        .into_iter()
        .find_map(|name| style.get(name)?.parse::<svgtypes::Color>().ok());
    let own = named.unwrap_or_else(svgtypes::Color::black);
    let opacity = style
        .get("fill-opacity")
        .and_then(|text| text.parse::<f32>().ok())
        .unwrap_or(1.0);
    Colour {
        rgb: [own.red, own.green, own.blue],
        opacity: f32::from(own.alpha) / 255.0 * opacity.clamp(0.0, 1.0),
    }
}

fn outline_of(area: Rect) -> String {
    format!(
        "M{} {}H{}V{}H{}Z",
        area.left(),
        area.top(),
        area.right(),
        area.bottom(),
        area.left()
    )
}
