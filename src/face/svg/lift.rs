//! Lifts text and pictures out of a document, leaving a numbered placeholder path for each.
//!
//! usvg then works out the order, transform, clip and paint of those placeholders. This way it
//! reads no file, pictures are shared between faces, and text is shaped here: faster, in frames,
//! and as real text.
//!
//! Within a clip or a marker, a placeholder cannot be found again in usvg's tree. Content there is
//! *baked*: written into the document as plain SVG.

use std::cell::Cell;
use std::fmt::Write;

use roxmltree::Node as Element;
use svgtypes::AspectRatio;

use super::css::Stylesheet;
use super::picture::LiftedPicture;
use super::style::{ComputedStyle, GROUP_PROPERTIES};
use super::survey::{
    ELEMENT_LIMIT, NESTING_LIMIT, SVG, Survey, href, nested_too_deep, too_many_elements,
    unsupported,
};
use super::{DrawRequest, text};
use crate::diag::{Finding, Result};
use crate::face::escape_xml;
use crate::face::picture::{Ground, PictureCost};
use crate::face::scene::{Colour, Rect, Transform, bounds};
use crate::face::text::TextRun;
use crate::face::to_svg::{fragment, path_data};
use crate::game::{Fit, Picture};

/// Starts the id of each placeholder. No XML name starts with it.
pub const PLACEHOLDER_PREFIX: &str = "@";

/// The path of a placeholder whose size affects nothing. Cards that differ only in words and
/// pictures then leave the same SVG.
const UNIT_SQUARE: &str = "M0 0H1V1H0Z";

/// `data-fit="auto"` covers its area if this share of the picture is then seen, and else shows all
/// of it.
const MIN_VISIBLE_TO_COVER: f32 = 0.8;
/// The same for `data-fit="photo"`, and the share of what is cut off a tall photo that goes from
/// its top, where the heads are.
const MIN_VISIBLE_OF_PHOTO: f32 = 0.25;
const TOP_SHARE_OF_CROP: f32 = 0.2;
/// The same for a figure on a bare ground, under `data-photo`. A drawing that was scanned
/// for this very area misses it only by rounding.
const MIN_VISIBLE_OF_FIGURE: f32 = 0.97;

/// The longest that a document may grow, since each `<use>` of text or a picture is written out.
const MAX_BYTES: usize = 96 << 20;
/// Drawing recurses, so this bounds an element's depth, including that of the documents that show
/// its own as a picture.
const MAX_DEPTH: usize = 4 * NESTING_LIMIT;

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

/// Runs `work` one level deeper, or fails at the limit on depth.
pub fn with_depth_check<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let depth = DEPTH.get();
    if depth >= MAX_DEPTH {
        return Err(nested_too_deep().into());
    }
    DEPTH.set(depth + 1);
    let result = work();
    DEPTH.set(depth);
    result
}

/// What one placeholder stands for. Its findings count only if it turns out to be visible.
pub struct LiftedItem<'a, 'input> {
    pub element: Element<'a, 'input>,
    pub runs: Vec<TextRun>,
    pub picture: Option<LiftedPicture>,
    pub findings: Vec<Finding>,
}

/// Rewrites one document for usvg.
pub struct Lifter<'a, 'input> {
    pub task: &'a DrawRequest<'a>,
    pub survey: &'a Survey<'a, 'input>,
    pub sheet: &'a Stylesheet<'a>,
    /// The root's `viewBox`.
    pub view: Rect,
    /// The millimetres in one unit of the `viewBox`.
    pub scale: f32,
    /// The rewritten document.
    pub out: String,
    pub items: Vec<LiftedItem<'a, 'input>>,
    /// The findings of baked content, each with its element.
    pub findings: Vec<(Finding, Element<'a, 'input>)>,
    pub cost: PictureCost,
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
            match namespace.name() {
                Some(prefix) => self.attribute(&format!("xmlns:{prefix}"), namespace.uri()),
                None => self.attribute("xmlns", namespace.uri()),
            }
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
        self.children(root, &ComputedStyle::initial().child(root, self.sheet))?;
        self.out += "</svg>";
        Ok(())
    }

    fn attribute(&mut self, name: &str, value: &str) {
        let _ = write!(self.out, " {name}=\"{}\"", escape_xml(value));
    }

    /// Copies an element's attributes that have no namespace.
    fn attributes(&mut self, element: Element, except: &[&str]) {
        for attribute in element.attributes() {
            if attribute.namespace().is_none() && !except.contains(&attribute.name()) {
                self.attribute(attribute.name(), attribute.value());
            }
        }
    }

    /// Fails at `element` if the output, the elements or the CSS steps are over their limit.
    pub fn check_size(&self, element: Element) -> Result<()> {
        if self.out.len() > MAX_BYTES || self.cost.elements > ELEMENT_LIMIT {
            return Err(too_many_elements().at(&self.task.locate(element)).into());
        }
        self.sheet.check()
    }

    fn children(&mut self, parent: Element<'a, 'input>, style: &ComputedStyle<'a>) -> Result<()> {
        for child in parent.children().filter(Element::is_element) {
            with_depth_check(|| self.element(child, style))?;
        }
        Ok(())
    }

    /// Writes one element: copied if it holds no text or picture, and otherwise rewritten.
    fn element(&mut self, element: Element<'a, 'input>, parent: &ComputedStyle<'a>) -> Result<()> {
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
                if let Some(href) = href(element) {
                    self.attribute("href", href);
                }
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
            for namespace in parent.namespaces() {
                if let Some(prefix) = namespace.name()
                    && !start_tag.contains(&format!("xmlns:{prefix}="))
                {
                    self.attribute(&format!("xmlns:{prefix}"), namespace.uri());
                }
            }
        }
        self.out += &text[name_end..];
    }

    /// Writes out what a `<use>` shows. usvg would do this, but drop the placeholders' ids.
    fn expand_use(
        &mut self,
        element: Element<'a, 'input>,
        style: &ComputedStyle<'a>,
    ) -> Result<()> {
        let Some(target) = href(element).and_then(|href| self.survey.target(href)) else {
            return Ok(());
        };
        if style.in_clip {
            return self.element(target, style);
        }
        if target.document().input_text()[target.range()].contains("context-") {
            let message = "`context-fill` and `context-stroke` are ignored where a <use> shows \
                text or a picture";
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
                if let Some(length) = length {
                    self.attribute(name, &length.to_string());
                }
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

    /// The scaling of a nested `viewBox`, which is all that shrinking text and scaling down
    /// pictures need of it.
    fn viewport(&self, element: Element, sized: Element, style: &ComputedStyle) -> Transform {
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
    pub fn geometry(&self, element: Element, style: &ComputedStyle) -> [Option<f32>; 4] {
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

    /// Lifts an `<image>`. A missing width or height follows from the picture's own size.
    fn image(&mut self, element: Element<'a, 'input>, style: &ComputedStyle<'a>) -> Result<()> {
        let Some(picture) = href(element).map(Picture::from_reference) else {
            return Ok(());
        };
        // A blank cell means that this piece has no picture, and a picture adds nothing to a clip.
        if picture.file.is_empty() || style.in_clip {
            return Ok(());
        }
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
        let has_area = width > 0.0 && height > 0.0;
        let area = match Rect::from_xywh(x.unwrap_or(0.0), y.unwrap_or(0.0), width, height) {
            Some(area) if has_area => area,
            _ => return Ok(()),
        };
        let mut aspect: AspectRatio = element
            .attribute("preserveAspectRatio")
            .and_then(|text| text.parse().ok())
            .unwrap_or_default();
        // The picture's aspect ratio, as a multiple of its area's.
        let ratio = || {
            let (own_width, own_height) = own_size();
            own_width / own_height * height / width
        };
        let is_seen = |share: f32| (share..=1.0 / share).contains(&ratio());
        let if_photo = element.attribute("data-photo");
        let ground = if_photo.and_then(|_| self.ground(element, &picture));
        // A pair of elements can give a photo a larger place than other art.
        let is_photo = ground == Some(Ground::Filled) && picture.fit != Some(Fit::Contain);
        if if_photo == Some(if is_photo { "skip" } else { "only" }) {
            return Ok(());
        }
        let mut cropped = None;
        match (ground, element.attribute("data-fit")) {
            (Some(Ground::Bare), _) => aspect.slice = is_seen(MIN_VISIBLE_OF_FIGURE),
            (Some(Ground::Filled), _) | (None, Some("photo")) => {
                cropped = filling(&picture, ratio());
            }
            (None, Some("auto")) => aspect.slice = is_seen(MIN_VISIBLE_TO_COVER),
            (None, _) => {}
        }
        self.open_group(element, style);
        let picture = cropped.as_ref().unwrap_or(&picture);
        self.picture(element, picture, area, aspect, style)?;
        self.close_group(style);
        Ok(())
    }

    fn ground(&self, element: Element, picture: &Picture) -> Option<Ground> {
        let renderer = self.task.renderer;
        self.task.with_folders(element, picture, |folders| {
            renderer.picture_ground(picture, folders)
        })
    }

    /// Opens a group with the properties that apply to a text or picture as a whole. A clip can
    /// hold no groups, so there the placeholder takes them.
    pub fn open_group(&mut self, element: Element, style: &ComputedStyle) {
        // A filter may show the element by its id, and a <switch> may pass over it.
        const COPIED: [&str; 4] = [
            "id",
            "systemLanguage",
            "requiredExtensions",
            "requiredFeatures",
        ];
        if style.in_clip {
            return;
        }
        let _ = write!(
            self.out,
            "<g xmlns=\"{SVG}\" style=\"{}\"",
            style.css(GROUP_PROPERTIES)
        );
        for name in COPIED {
            if let Some(value) = element.attribute(name) {
                self.attribute(name, value);
            }
        }
        self.out += ">";
    }

    pub fn close_group(&mut self, style: &ComputedStyle) {
        if !style.in_clip {
            self.out += "</g>";
        }
    }

    /// Writes the placeholder for a picture that fills `area`.
    pub fn picture(
        &mut self,
        element: Element<'a, 'input>,
        picture: &Picture,
        area: Rect,
        aspect: AspectRatio,
        style: &ComputedStyle,
    ) -> Result<()> {
        let mut lifted = LiftedPicture {
            picture: picture.clone(),
            area,
            aspect,
            colour: icon_colour(style),
            fitted: None,
        };
        // Only what usvg itself must measure or draw is fitted before its true scale is known.
        let is_needed = style.baked || style.needs_bounds && !style.in_pattern;
        let (fitted, findings) = if is_needed {
            lifted.at_scale(self.task, element, self.scale * style.scale())?
        } else {
            (None, Vec::new())
        };
        let nodes: Vec<_> = fitted.iter().map(|fitted| fitted.node.clone()).collect();
        if let Some(fitted) = fitted {
            self.cost.depth = self.cost.depth.max(fitted.cost.depth);
            self.cost.elements += fitted.cost.elements;
            self.depends_on_scale |= fitted.depends_on_scale;
        }
        self.check_size(element)?;
        if style.baked {
            self.findings
                .extend(findings.into_iter().map(|finding| (finding, element)));
            self.out += &fragment(&nodes, &format!("baked{}-", self.items.len()));
        }
        let paint = format!(
            "fill:#000;fill-opacity:0;stroke:none;{}",
            style.css(&["visibility"])
        );
        let data = if style.needs_bounds {
            rect_path_data(bounds(&nodes).unwrap_or(area))
        } else {
            UNIT_SQUARE.into()
        };
        self.placeholder(
            &data,
            &paint,
            LiftedItem {
                element,
                runs: Vec::new(),
                picture: Some(lifted),
                findings: Vec::new(),
            },
        );
        Ok(())
    }

    /// Writes the placeholder for text of one paint. Where it is baked, that is the text's own
    /// outline. `whole` is the box of the element's text in all its paints.
    pub fn text(
        &mut self,
        mut lifted: LiftedItem<'a, 'input>,
        paint: &str,
        style: &ComputedStyle,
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
                .filter_map(TextRun::outline)
                .map(|outline| path_data(&outline))
                .collect()
        } else if style.needs_bounds || paint.contains("url(") {
            rect_path_data(whole.unwrap_or(self.view))
        } else {
            UNIT_SQUARE.into()
        };
        let whole = if style.in_clip {
            style.css(GROUP_PROPERTIES)
        } else {
            String::new()
        };
        self.placeholder(
            &data,
            &format!("fill:#000;stroke:none;fill-rule:nonzero;{paint}{whole}"),
            lifted,
        );
    }

    fn placeholder(&mut self, data: &str, css: &str, lifted: LiftedItem<'a, 'input>) {
        let _ = write!(
            self.out,
            "<path xmlns=\"{SVG}\" id=\"{PLACEHOLDER_PREFIX}{}\" d=\"{data}\" \
             style=\"marker:none;{css}\"/>",
            self.items.len()
        );
        self.items.push(lifted);
    }
}

/// An icon takes the colour that text would have in its place.
fn icon_colour(style: &ComputedStyle) -> Colour {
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

/// A rectangle as path data.
fn rect_path_data(area: Rect) -> String {
    format!(
        "M{} {}H{}V{}H{}Z",
        area.left(),
        area.top(),
        area.right(),
        area.bottom(),
        area.left()
    )
}

/// A photo cropped to fill a place, if its aspect ratio is `ratio` times the place's. `None` if
/// the game says how to fit it, or too little would be left.
fn filling(picture: &Picture, ratio: f32) -> Option<Picture> {
    let visible = ratio.min(1.0 / ratio);
    if picture.fit.is_some() || visible < MIN_VISIBLE_OF_PHOTO {
        return None;
    }
    let mut filled = Picture {
        fit: Some(Fit::Cover),
        ..picture.clone()
    };
    // What remains to be cut is taken equally from both ends.
    if ratio < 1.0 && picture.crop == [0.0; 4] {
        filled.crop[3] = f64::from((1.0 - visible) * (1.0 - 2.0 * TOP_SHARE_OF_CROP) * 100.0);
    }
    Some(filled)
}
