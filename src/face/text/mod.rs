//! Sets styled text in lines and frames.

pub mod markup;
mod paragraph;
mod run;
mod scripts;
mod shaping;

use std::sync::Arc;

pub use paragraph::{Line, Paragraph};
pub use run::{Placed, Run};
pub use scripts::is_joined_up;

use super::fonts::FontList;
use super::symbol::{Icon, Symbol};
use crate::diag::{Code, Finding};
use crate::game::Ink;

#[derive(Clone, Debug)]
pub struct Style {
    pub fonts: Arc<FontList>,
    pub size: f32,
    pub line_height: f32,
    pub letter_spacing: f32,
    pub word_spacing: f32,
    /// How far below the line's baseline the text sits.
    pub drop: f32,
    pub underline: bool,
    pub line_through: bool,
    pub kerning: bool,
    /// The font's own if it has them, or else its capitals made smaller.
    pub small_caps: bool,
    /// Degrees clockwise about the span's start. The text after it is not moved.
    pub rotate: f32,
    /// What emoji print in, and the millimetres in one unit.
    pub ink: Ink,
    pub scale: f32,
}

impl Style {
    pub fn new(fonts: Arc<FontList>, size: f32) -> Style {
        Style {
            ink: fonts.ink,
            fonts,
            size,
            line_height: size * 1.2,
            letter_spacing: 0.0,
            word_spacing: 0.0,
            drop: 0.0,
            underline: false,
            line_through: false,
            kerning: true,
            small_caps: false,
            rotate: 0.0,
            scale: 1.0,
        }
    }

    /// The room that a line needs above and below its baseline, shared out as CSS does.
    fn reach(&self) -> (f32, f32) {
        let font = self.fonts.first();
        let above = (self.line_height + (font.ascent - font.descent) * self.size) / 2.0;
        (above, self.line_height - above)
    }
}

#[derive(Clone, Debug)]
pub struct Span {
    pub content: SpanBody,
    pub style: Style,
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
    /// The share of a line's spare room that lies to its left.
    pub fn share(self, rtl: bool) -> f32 {
        match (self, rtl) {
            (Align::Centre, _) => 0.5,
            (Align::Right, _) | (Align::End, false) | (Align::Start | Align::Justify, true) => 1.0,
            _ => 0.0,
        }
    }
}

/// Lines at the largest scale, from `smallest` to 1, at which they fit their frame.
pub struct Fitted {
    pub lines: Vec<Line>,
    pub scale: f32,
    /// False if they overflow even at the smallest scale.
    pub fits: bool,
}

impl Fitted {
    pub fn new(paragraph: &Paragraph, width: f32, height: f32, smallest: f32) -> Fitted {
        let at = |scale: f32| {
            let lines = paragraph.lines(width / scale);
            let narrow = lines
                .iter()
                .all(|line| line.width * scale <= width * 1.0001);
            let fitted = Fitted {
                lines,
                scale,
                fits: false,
            };
            Fitted {
                fits: narrow && fitted.height() <= height * 1.0001,
                ..fitted
            }
        };
        let full = at(1.0);
        if full.fits || smallest >= 1.0 {
            return full;
        }
        let mut best = at(smallest);
        let mut too_large = 1.0;
        while best.fits && too_large - best.scale > 0.004 {
            match at((best.scale + too_large) / 2.0) {
                larger if larger.fits => best = larger,
                larger => too_large = larger.scale,
            }
        }
        best
    }

    pub fn height(&self) -> f32 {
        self.lines.iter().map(Line::height).sum::<f32>() * self.scale
    }

    pub fn place(
        &self,
        paragraph: &Paragraph,
        (left, mut top): (f32, f32),
        width: f32,
        align: Align,
    ) -> Placed {
        let mut placed = Placed::default();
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
    let missing: indexmap::IndexSet<char> = paragraph.missing().collect();
    missing.into_iter().take(30).map(|c| {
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
