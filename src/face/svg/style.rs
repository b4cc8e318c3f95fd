//! The CSS cascade, for the elements that are lifted out before usvg sees them.
//!
//! Only the properties that text and pictures need are kept. Most stay as unparsed strings in short
//! lists, since an element sets few of them.

use roxmltree::Node;
use svgtypes::{FontShorthand, Length, LengthUnit};

use super::css::Stylesheet;
use super::origin::STAMP;
use super::spaces::is_space;
use crate::face::fonts::FontVariant;
use crate::face::scene::{Transform, scale_of};

/// usvg's default.
pub const DEFAULT_FONT_SIZE: f32 = 12.0;

/// Inherited, and passed on to usvg for the text's placeholder.
pub const PAINT_PROPERTIES: &[&str] = &[
    "fill",
    "fill-opacity",
    "stroke",
    "stroke-width",
    "stroke-opacity",
    "stroke-linecap",
    "stroke-linejoin",
    "stroke-miterlimit",
    "stroke-dasharray",
    "stroke-dashoffset",
    "paint-order",
    "color",
    "visibility",
];
/// Not inherited: they apply to an element as a whole.
pub const GROUP_PROPERTIES: &[&str] = &[
    "transform",
    "transform-origin",
    "opacity",
    "clip-path",
    "mask",
    "filter",
    "display",
    "mix-blend-mode",
    "isolation",
];
/// Not inherited: they define a text's frame.
const FRAME_PROPERTIES: &[&str] = &[
    "shape-inside",
    "shape-padding",
    "inline-size",
    "data-valign",
];
/// Inherited, and read in laying out text.
const TEXT_PROPERTIES: &[&str] = &[
    "font-family",
    "text-anchor",
    "text-align",
    "line-height",
    "letter-spacing",
    "word-spacing",
    "direction",
    "white-space",
    "dominant-baseline",
    "text-transform",
    "text-decoration",
    "writing-mode",
    "font-variant-caps",
    "font-kerning",
    "font-stretch",
    "font-size-adjust",
    "font-feature-settings",
    "font-variation-settings",
    "unicode-bidi",
    "text-shadow",
];

/// An element's computed style.
#[derive(Clone, Debug)]
pub struct ComputedStyle<'a> {
    inherited: Vec<(&'a str, &'a str)>,
    own: Vec<(&'a str, &'a str)>,
    /// A Bloom filter of the names in those two, with one [`bit`] each. Most properties that are
    /// asked for are not set.
    named: u64,
    pub font_size: f32,
    pub wanted: FontVariant,
    /// How far `baseline-shift` lowers the text.
    pub drop: f32,
    /// From the element's units to those of the root's `viewBox`.
    pub transform: Transform,
    /// Whether it lies in a clip or marker, where no placeholder can be found again.
    pub baked: bool,
    pub in_clip: bool,
    /// In a pattern, only usvg can tell how large the element comes out.
    pub in_pattern: bool,
    /// Whether it or a group around it has an effect that may be measured by its bounding box.
    pub needs_bounds: bool,
}

impl<'a> ComputedStyle<'a> {
    /// The style of the root's parent.
    pub fn initial() -> ComputedStyle<'a> {
        ComputedStyle {
            inherited: Vec::new(),
            own: Vec::new(),
            named: 0,
            font_size: DEFAULT_FONT_SIZE,
            wanted: FontVariant::REGULAR,
            drop: 0.0,
            transform: Transform::identity(),
            baked: false,
            in_clip: false,
            in_pattern: false,
            needs_bounds: false,
        }
    }

    /// The style of `node`, whose parent has this one.
    pub fn child(&self, node: Node<'a, '_>, sheet: &Stylesheet<'a>) -> ComputedStyle<'a> {
        let mut style = ComputedStyle {
            inherited: Vec::with_capacity(self.inherited.len() + 4),
            own: Vec::new(),
            ..*self
        };
        style.inherited.extend(&self.inherited);
        let declared = sheet.declarations(node);
        for attribute in node.attributes() {
            style.declare(attribute.name(), attribute.value().trim(), self);
        }
        for declaration in &declared {
            style.declare(declaration.name, declaration.value.trim(), self);
        }
        style.named = style
            .inherited
            .iter()
            .chain(&style.own)
            .fold(0, |bits, (name, _)| bits | bit(name));
        if let Some(Ok(own)) = style
            .get("transform")
            .map(str::parse::<svgtypes::Transform>)
        {
            let own = Transform::from_row(
                own.a as f32,
                own.b as f32,
                own.c as f32,
                own.d as f32,
                own.e as f32,
                own.f as f32,
            );
            style.transform = style.transform.pre_concat(own);
        }
        style.wanted.weight = style.variable_weight().unwrap_or(style.wanted.weight);
        // Only a part of a text can be shifted from its baseline.
        if !matches!(node.tag_name().name(), "tspan" | "flowSpan" | "a") {
            style.drop = 0.0;
        }
        style.in_clip |= node.has_tag_name("clipPath");
        style.needs_bounds |= style
            .own
            .iter()
            .any(|(name, _)| ["clip-path", "mask", "filter", "transform-origin"].contains(name));
        style.needs_bounds |= node.attribute("id").is_some_and(is_space);
        style.baked |= style.in_clip || node.has_tag_name("marker");
        style.in_pattern |= node.has_tag_name("pattern");
        style
    }

    /// Applies one declaration. Shorthands and older names become the properties that are read.
    fn declare(&mut self, name: &'a str, value: &'a str, parent: &ComputedStyle) {
        let of_parent = |text: &str| length(text, parent.font_size, parent.font_size);
        match (name, value) {
            (_, "inherit" | "") | ("x" | "y" | "width" | "height" | "href" | "id" | STAMP, _) => {}
            ("font", _) => {
                let Ok(font) = FontShorthand::from_str(value) else {
                    return;
                };
                let parts = [
                    ("font-style", font.font_style.unwrap_or("normal")),
                    ("font-weight", font.font_weight.unwrap_or("normal")),
                    ("font-variant", font.font_variant.unwrap_or("normal")),
                    ("font-stretch", font.font_stretch.unwrap_or("normal")),
                    ("font-size", font.font_size),
                    ("font-family", font.font_family),
                ];
                for (name, value) in parts {
                    self.declare(name, value, parent);
                }
            }
            ("font-size", _) => {
                self.font_size = named_size(value, parent.font_size)
                    .or_else(|| of_parent(value))
                    .unwrap_or(self.font_size)
            }
            ("font-style", _) => self.wanted.italic = value != "normal",
            ("font-variant", _) => set(&mut self.inherited, "font-variant-caps", value),
            ("kerning", _) if value != "auto" => set(&mut self.inherited, "font-kerning", "none"),
            ("font-weight", _) => self.wanted.weight = font_weight(value, parent.wanted.weight),
            ("baseline-shift", "super") => self.drop = parent.drop - 0.4 * parent.font_size,
            ("baseline-shift", "sub") => self.drop = parent.drop + 0.2 * parent.font_size,
            ("baseline-shift", _) => self.drop = parent.drop - of_parent(value).unwrap_or(0.0),
            ("space", "default") => set(&mut self.inherited, "white-space", "normal"),
            ("space", "preserve") => set(&mut self.inherited, "white-space", "pre"),
            ("alignment-baseline", "auto" | "baseline") | ("dominant-baseline", "no-change") => {}
            ("alignment-baseline", _) => set(&mut self.inherited, "dominant-baseline", value),
            ("text-decoration-line", _) => set(&mut self.inherited, "text-decoration", value),
            _ if PAINT_PROPERTIES.contains(&name) || TEXT_PROPERTIES.contains(&name) => {
                set(&mut self.inherited, name, value)
            }
            _ if GROUP_PROPERTIES.contains(&name) || FRAME_PROPERTIES.contains(&name) => {
                set(&mut self.own, name, value)
            }
            _ => {}
        }
    }

    /// A property's value, if it is set or inherited.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&'a str> {
        if self.named & bit(name) == 0 {
            None
        } else {
            self.find(name)
        }
    }

    fn find(&self, name: &str) -> Option<&'a str> {
        self.inherited
            .iter()
            .chain(&self.own)
            .rfind(|(known, _)| *known == name)
            .map(|(_, value)| *value)
    }

    /// A length in the element's units. A percentage is of `whole`.
    pub fn length(&self, text: &str, whole: f32) -> Option<f32> {
        length(text, self.font_size, whole)
    }

    /// The properties among `names` that are set, as the text of a `style` attribute.
    pub fn css(&self, names: &[&str]) -> String {
        let mut css = String::new();
        for (name, value) in names
            .iter()
            .filter_map(|name| Some((name, self.get(name)?)))
        {
            css.reserve(name.len() + value.len() + 2);
            css.extend([name, ":", &crate::face::escape_xml(value), ";"]);
        }
        css
    }

    /// Whether text in the two styles looks the same, and so can be shaped together.
    pub fn same_text_style(&self, other: &ComputedStyle) -> bool {
        (self.font_size, self.wanted, self.drop) == (other.font_size, other.wanted, other.drop)
            && PAINT_PROPERTIES
                .iter()
                .chain(TEXT_PROPERTIES)
                .all(|name| self.get(name) == other.get(name))
    }

    /// The weight that `font-variation-settings` asks for, if it asks for nothing else. Inkscape
    /// sets it this way.
    pub fn variable_weight(&self) -> Option<u16> {
        let weight = self.get("font-variation-settings")?.replace('\'', "\"");
        weight
            .strip_prefix("\"wght\"")?
            .trim()
            .parse::<f32>()
            .ok()
            .map(|weight| weight.clamp(1.0, 1000.0) as u16)
    }

    /// The root's units in one of the element's.
    pub fn scale(&self) -> f32 {
        scale_of(self.transform)
    }
}

/// A cheap hash of a property's name, which is constant when the name is.
#[inline]
fn bit(name: &str) -> u64 {
    1 << ((name.len() * 7 + usize::from(name.bytes().next().unwrap_or(0))) % 64)
}

fn set<'a>(properties: &mut Vec<(&'a str, &'a str)>, name: &'a str, value: &'a str) {
    match properties.iter_mut().find(|(known, _)| *known == name) {
        Some(known) => known.1 = value,
        None => properties.push((name, value)),
    }
}

/// The value of `font-weight`. `bolder` and `lighter` step from the parent's, as in CSS.
fn font_weight(value: &str, parent: u16) -> u16 {
    match (value, parent) {
        ("bold", _) => 700,
        ("bolder", ..350) => 400,
        ("bolder", 350..550) => 700,
        ("bolder", _) => 900,
        ("lighter", ..550) => 100,
        ("lighter", 550..750) => 400,
        ("lighter", _) => 700,
        _ => value
            .parse()
            .ok()
            .filter(|weight| (1..=1000).contains(weight))
            .unwrap_or(400),
    }
}

/// A keyword font size, in steps of 1.2 from the parent's.
fn named_size(name: &str, parent: f32) -> Option<f32> {
    const STEPS: [(&str, i32); 9] = [
        ("xx-small", -3),
        ("x-small", -2),
        ("small", -1),
        ("smaller", -1),
        ("medium", 0),
        ("large", 1),
        ("larger", 1),
        ("x-large", 2),
        ("xx-large", 3),
    ];
    STEPS
        .iter()
        .find(|(known, _)| *known == name)
        .map(|(_, step)| parent * 1.2f32.powi(*step))
}

pub fn length(text: &str, font_size: f32, whole: f32) -> Option<f32> {
    let length = in_units(text.trim().parse().ok()?, font_size, whole);
    length.is_finite().then_some(length)
}

/// SVG has 96 units to the inch, whatever the `viewBox` makes of them.
pub fn in_units(length: Length, font_size: f32, whole: f32) -> f32 {
    length.number as f32
        * match length.unit {
            LengthUnit::Em => font_size,
            LengthUnit::Ex => font_size / 2.0,
            LengthUnit::In => 96.0,
            LengthUnit::Cm => 96.0 / 2.54,
            LengthUnit::Mm => 96.0 / 25.4,
            LengthUnit::Pt => 96.0 / 72.0,
            LengthUnit::Pc => 16.0,
            LengthUnit::Percent => whole / 100.0,
            _ => 1.0,
        }
}
