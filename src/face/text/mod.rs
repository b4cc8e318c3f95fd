//! Lays out styled text in lines and frames.
//!
//! A [`Paragraph`] shapes its spans word by word and breaks them into lines, and it can be shrunk
//! to fit a frame. Placing the lines gives runs of glyphs, which become nodes of a scene.

mod paragraph;
mod run;
mod scripts;
mod shaping;

use crate::game::markup::{Format, MarkupPart};
use std::sync::Arc;

pub use paragraph::{Paragraph, TextLine};
pub use run::{Layout, TextRun};
pub use scripts::is_cursive;

use super::fonts::FontList;
use super::symbol::{Icon, Symbol};
use crate::diag::{Code, Finding};
use crate::game::Ink;

/// How a span is set. Lengths are in the units of the drawing.
#[derive(Clone, Debug)]
pub struct TextStyle {
    pub fonts: Arc<FontList>,
    pub size: f32,
    pub line_height: f32,
    pub letter_spacing: f32,
    pub word_spacing: f32,
    /// How far below the line's baseline the text sits.
    pub baseline_drop: f32,
    pub underline: bool,
    pub line_through: bool,
    pub kerning: bool,
    /// Uses the font's own small capitals, or else synthesises them from its capitals.
    pub small_caps: bool,
    /// Degrees clockwise about the span's start. The text after it is not moved.
    pub rotate: f32,
    /// The ink for emoji.
    pub ink: Ink,
    /// The millimetres in one unit.
    pub scale: f32,
}

impl TextStyle {
    pub fn new(fonts: Arc<FontList>, size: f32) -> TextStyle {
        TextStyle {
            ink: fonts.ink,
            fonts,
            size,
            line_height: size * 1.2,
            letter_spacing: 0.0,
            word_spacing: 0.0,
            baseline_drop: 0.0,
            underline: false,
            line_through: false,
            kerning: true,
            small_caps: false,
            rotate: 0.0,
            scale: 1.0,
        }
    }

    /// The height of a line above and below its baseline. As in CSS, half of the leading goes on
    /// each side.
    fn extents(&self) -> (f32, f32) {
        let font = self.fonts.first();
        let above = (self.line_height + (font.ascent - font.descent) * self.size) / 2.0;
        (above, self.line_height - above)
    }
}

/// Inline content in one style.
#[derive(Clone, Debug)]
pub struct Span {
    pub content: SpanBody,
    pub style: TextStyle,
}

#[derive(Clone, Debug)]
pub enum SpanBody {
    /// `\n` breaks the line.
    Text(String),
    /// A built-in icon, in the text's colour.
    Icon(Icon),
    /// Room for a picture.
    Object { width: f32, height: f32 },
}

impl From<Symbol> for SpanBody {
    fn from(symbol: Symbol) -> SpanBody {
        match symbol {
            Symbol::Emoji(emoji) => SpanBody::Text(emoji.text().into()),
            Symbol::Icon(icon) => SpanBody::Icon(icon),
        }
    }
}

/// How lines are aligned in their frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    /// The side on which the text's own direction starts.
    Start,
    End,
    Left,
    Right,
    Centre,
    Justify,
}

impl Align {
    /// The fraction of a line's spare width that lies to its left.
    pub fn share(self, rtl: bool) -> f32 {
        match (self, rtl) {
            (Align::Centre, _) => 0.5,
            (Align::Right, _) | (Align::End, false) | (Align::Start | Align::Justify, true) => 1.0,
            _ => 0.0,
        }
    }
}

/// Lines at the largest scale, from `min_scale` to 1, at which they fit their frame.
pub struct FittedText {
    pub lines: Vec<TextLine>,
    pub scale: f32,
    /// False if they overflow even at the smallest scale.
    pub fits: bool,
}

impl FittedText {
    /// Finds the scale by bisection, since line breaks change with it.
    pub fn new(paragraph: &Paragraph, width: f32, height: f32, min_scale: f32) -> FittedText {
        const SCALE_PRECISION: f32 = 0.004;
        let at = |scale| FittedText::at_scale(paragraph, width, height, scale);
        let full = at(1.0);
        if full.fits || min_scale >= 1.0 {
            return full;
        }
        let mut best = at(min_scale);
        let mut too_large = 1.0;
        while best.fits && too_large - best.scale > SCALE_PRECISION {
            let middle = at((best.scale + too_large) / 2.0);
            if middle.fits {
                best = middle;
            } else {
                too_large = middle.scale;
            }
        }
        best
    }

    fn at_scale(paragraph: &Paragraph, width: f32, height: f32, scale: f32) -> FittedText {
        /// Allows for rounding, so that text of exactly the frame's size fits.
        const TOLERANCE: f32 = 1.0001;
        let lines = paragraph.lines(width / scale);
        let fits_width = lines
            .iter()
            .all(|line| line.width * scale <= width * TOLERANCE);
        let mut fitted = FittedText {
            lines,
            scale,
            fits: false,
        };
        fitted.fits = fits_width && fitted.height() <= height * TOLERANCE;
        fitted
    }

    pub fn height(&self) -> f32 {
        self.lines.iter().map(TextLine::height).sum::<f32>() * self.scale
    }

    /// Places the lines in a frame of this `width`, from its top left corner down.
    pub fn place(
        &self,
        paragraph: &Paragraph,
        (left, mut top): (f32, f32),
        width: f32,
        align: Align,
    ) -> Layout {
        let mut placed = Layout::default();
        for line in &self.lines {
            let spare = width - line.width * self.scale;
            let slack = if align == Align::Justify && line.wrapped {
                spare.max(0.0)
            } else {
                0.0
            };
            let x = left + (spare - slack) * align.share(line.rtl);
            paragraph.place(
                line,
                x,
                top + line.above * self.scale,
                self.scale,
                slack,
                &mut placed,
            );
            top += line.height() * self.scale;
        }
        placed
    }
}

/// One finding for each of the first few characters that would print as empty boxes.
pub fn missing_glyphs(paragraph: &Paragraph) -> impl Iterator<Item = Finding> + use<> {
    const MAX_REPORTED: usize = 30;
    let missing: indexmap::IndexSet<char> = paragraph.missing().collect();
    missing.into_iter().take(MAX_REPORTED).map(|c| {
        Finding::new(
            Code::MissingGlyph,
            format!(
                "no font has `{c}` (U+{:04X}), so it would print as an empty box",
                c as u32
            ),
        )
        .hint("add a font that has it to `fonts` under [print], or use a picture from [icons]")
    })
}

impl TextStyle {
    /// Applies those of a part's formats that need no other font.
    pub fn marked_up(mut self, part: &MarkupPart) -> TextStyle {
        /// The scale of subscripts and superscripts.
        const SCRIPT_SCALE: f32 = 0.7;
        self.underline |= part.is(Format::Underline);
        self.line_through |= part.is(Format::LineThrough);
        for (format, drop) in [(Format::Subscript, 0.18), (Format::Superscript, -0.36)] {
            if part.is(format) {
                self.baseline_drop += drop * self.size;
                self.size *= SCRIPT_SCALE;
            }
        }
        self
    }
}
