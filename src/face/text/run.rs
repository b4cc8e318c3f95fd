//! Placed glyphs, and how they become nodes of a scene.
//!
//! Consecutive words of one span, font and size join into one run, which a PDF writes as one piece
//! of text. Bold and italic are synthesised here for fonts that lack them.

use std::sync::Arc;

use super::shaping::{MAX_CLUSTER_BYTES, SOFT_HYPHEN, Word, WordGlyph, union_bounds};
use super::{TextStyle, scripts};
use crate::face::fonts::{Font, FontVariant, blank};
use crate::face::scene::{Colour, Glyph, GlyphRun, Node, Path, PathBuilder, Rect, Transform};
use crate::face::symbol::{Symbol, SymbolStyle};
use crate::game::Ink;

/// In ems below the baseline.
const UNDERLINE_OFFSET: f32 = 0.075;
const LINE_THROUGH_OFFSET: f32 = -0.347;
/// In ems.
const RULE_THICKNESS: f32 = 0.05;
/// The skew of a synthetic italic.
const SLANT: f32 = 0.2;
/// The most glyphs that a new run reserves room for.
const MAX_RESERVED: usize = 80;

/// The result of placing lines.
#[derive(Default)]
pub struct Layout {
    pub runs: Vec<TextRun>,
    /// The span index and the box of each inline object.
    pub objects: Vec<(usize, Rect)>,
}

/// Where a word goes.
#[derive(Clone, Copy)]
pub(super) struct Pen<'a> {
    pub span: usize,
    pub style: &'a TextStyle,
    pub x: f32,
    pub y: f32,
    pub scale: f32,
    /// The index of the line's first run.
    pub first_run: usize,
    /// How much of the line's text is still to come, as a capacity hint.
    pub bytes_left: usize,
}

impl Pen<'_> {
    fn size(&self) -> f32 {
        self.style.size * self.scale
    }

    fn end_of(&self, word: &Word) -> f32 {
        self.x + word.width * self.size()
    }

    /// Where a glyph goes, after `letters` steps of letter spacing.
    fn origin_of(&self, glyph: &WordGlyph, letters: f32) -> (f32, f32) {
        let spacing = letters * self.style.letter_spacing * self.scale;
        (
            self.x + glyph.x * self.size() + spacing,
            self.y + glyph.y * self.size(),
        )
    }
}

/// Glyphs of one span, font and line.
#[derive(Clone)]
pub struct TextRun {
    /// An index into the paragraph's spans.
    pub span: usize,
    /// The part of a frame that its text fills. Only the overhang of a letter such as J lies
    /// outside it.
    pub frame: Option<Rect>,
    glyphs: GlyphRun,
    /// A run that has these has only blank glyphs.
    symbols: Vec<(Symbol, Rect)>,
    /// The ink for symbols.
    symbol_ink: Ink,
    /// The millimetres in one unit.
    scale: f32,
    baseline: f32,
    /// Where its first word starts and its last word ends.
    start: f32,
    end: f32,
    rotate: f32,
    /// The left, top, right and bottom of its outlines, before rotation.
    bounds: [f32; 4],
    /// A font with no italic of its own is slanted.
    slant: bool,
    /// Underline and line through, in ems below the baseline.
    rules: [Option<f32>; 2],
}

impl TextRun {
    fn new(pen: &Pen, font: &Arc<Font>, glyph: &WordGlyph, start: f32) -> TextRun {
        let style = pen.style;
        let wanted = pen.style.fonts.wanted;
        let is_letter = glyph.symbol.is_none();
        let size = style.size * pen.scale * glyph.scale;
        TextRun {
            span: pen.span,
            frame: None,
            glyphs: GlyphRun {
                font: font.clone(),
                size,
                colour: Colour::BLACK,
                embolden: if is_letter {
                    synthetic_bold(wanted, font.weight) * size
                } else {
                    0.0
                },
                glyphs: Vec::with_capacity(pen.bytes_left.min(MAX_RESERVED)),
                text: String::with_capacity(pen.bytes_left.min(MAX_RESERVED)),
            },
            symbols: Vec::new(),
            symbol_ink: style.ink,
            scale: style.scale,
            baseline: pen.y,
            start,
            end: start,
            rotate: style.rotate,
            bounds: [f32::MAX, f32::MAX, f32::MIN, f32::MIN],
            slant: is_letter && wanted.italic && !font.italic,
            rules: [
                style.underline.then_some(UNDERLINE_OFFSET),
                style.line_through.then_some(LINE_THROUGH_OFFSET),
            ],
        }
    }

    /// The run that `glyph` goes on: the line's last, or a new one that starts at `start`.
    fn to_continue<'a>(
        out: &'a mut Layout,
        pen: &Pen,
        font: &Arc<Font>,
        glyph: &WordGlyph,
        start: f32,
    ) -> &'a mut TextRun {
        let own = (
            pen.span,
            font.serial,
            pen.style.size * pen.scale * glyph.scale,
        );
        let last = out.runs[pen.first_run..].last_mut();
        if last
            .as_ref()
            .is_none_or(|run| (run.span, run.glyphs.font.serial, run.glyphs.size) != own)
        {
            if let Some(last) = last {
                last.end = last.end.min(start);
            }
            out.runs.push(TextRun::new(pen, font, glyph, start));
        }
        out.runs
            .last_mut()
            .expect("there is one, or it was just added")
    }

    /// Adds a word to the runs of a line.
    pub(super) fn extend(out: &mut Layout, pen: &Pen, word: &Word, text: &str) {
        if text == " " && TextRun::append_space(out, pen, word) {
            return;
        }
        if word.is_plain && pen.style.letter_spacing == 0.0 && !word.glyphs.is_empty() {
            TextRun::append_plain(out, pen, word, text);
        } else {
            TextRun::append_glyphs(out, pen, word, text);
        }
    }

    /// Keeps a space in a complex script's run, so that a reader copies the line in one piece.
    /// Returns whether it did.
    fn append_space(out: &mut Layout, pen: &Pen, space: &Word) -> bool {
        let Some(run) = out.runs[pen.first_run..].last_mut() else {
            return false;
        };
        if run.span != pen.span || !run.glyphs.text.ends_with(scripts::is_complex) {
            return false;
        }
        let Some(id) = run.glyphs.font.glyph(' ') else {
            return false;
        };
        run.glyphs.glyphs.push(Glyph {
            id,
            text_len: 1,
            x: pen.x,
            y: pen.y,
        });
        run.glyphs.text.push(' ');
        run.end = pen.end_of(space);
        true
    }

    /// The fast path: the whole word goes on one run.
    fn append_plain(out: &mut Layout, pen: &Pen, word: &Word, text: &str) {
        let run = TextRun::to_continue(out, pen, &word.fonts[0], &word.glyphs[0], pen.x);
        run.glyphs.glyphs.extend(word.glyphs.iter().map(|glyph| {
            let (x, y) = pen.origin_of(glyph, 0.0);
            Glyph {
                id: glyph.id,
                text_len: glyph.text.len() as u16,
                x,
                y,
            }
        }));
        // A line break has no glyph.
        run.glyphs.text += &text[..word.glyphs[word.glyphs.len() - 1].text.end as usize];
        if let Some(ink) = word.bounds {
            run.bounds = union_bounds(run.bounds, scaled_bounds(ink, (pen.x, pen.y), pen.size()));
        }
        run.end = pen.end_of(word);
    }

    /// The general path, glyph by glyph: for mixed fonts, symbols, clusters and letter spacing.
    fn append_glyphs(out: &mut Layout, pen: &Pen, word: &Word, text: &str) {
        let size = pen.size();
        // The index of the current cluster, which multiplies the letter spacing.
        let mut letters = -1.0;
        for glyph in &word.glyphs {
            let Some(font) = word.fonts.get(usize::from(glyph.font)) else {
                continue;
            };
            let start = if letters < 0.0 {
                pen.x
            } else {
                pen.x + glyph.x * size
            };
            let run = TextRun::to_continue(out, pen, font, glyph, start);
            let cluster = text
                .get(glyph.text.start as usize..glyph.text.end as usize)
                .filter(|cluster| cluster.len() <= MAX_CLUSTER_BYTES)
                .unwrap_or("");
            if !cluster.is_empty() {
                letters += 1.0;
            }
            // A soft hyphen that is not at a line's end is neither seen nor copied.
            if cluster.strip_prefix(SOFT_HYPHEN) == Some("") {
                continue;
            }
            let (x, y) = pen.origin_of(glyph, letters);
            if glyph.symbol.is_none() || !cluster.is_empty() {
                run.glyphs.glyphs.push(Glyph {
                    id: glyph.id,
                    text_len: cluster.len() as u16,
                    x,
                    y,
                });
                run.glyphs.text += cluster;
            }
            run.end = pen.end_of(word);
            let Some(ink) = glyph.bounds else { continue };
            let ink @ [left, top, right, bottom] = scaled_bounds(ink, (x, y), size);
            run.bounds = union_bounds(run.bounds, ink);
            if let Some(symbol) = glyph.symbol
                && let Some(area) = Rect::from_ltrb(left, top, right, bottom)
            {
                run.symbols.push((symbol, area));
            }
        }
    }

    /// The box around what is printed. `None` for a run of spaces.
    pub fn bounds(&self) -> Option<Rect> {
        self.unrotated_bounds()?.transform(self.rotation())
    }

    /// The box from ascent to descent along its advance, by which SVG measures text.
    pub fn layout_bounds(&self) -> Option<Rect> {
        let font = &self.glyphs.font;
        let size = self.glyphs.size;
        let top = self.baseline - font.ascent * size;
        let bottom = self.baseline + font.descent * size;
        Rect::from_ltrb(self.start, top, self.end, bottom)?.transform(self.rotation())
    }

    fn unrotated_bounds(&self) -> Option<Rect> {
        Rect::from_ltrb(
            self.bounds[0],
            self.bounds[1],
            self.bounds[2],
            self.bounds[3],
        )
    }

    fn rotation(&self) -> Transform {
        match self.rotate {
            0.0 => Transform::identity(),
            degrees => Transform::from_rotate_at(degrees, self.start, self.baseline),
        }
    }

    fn slant_transform(&self) -> Transform {
        let lean = if self.slant { SLANT } else { 0.0 };
        Transform::from_row(1.0, 0.0, -lean, 1.0, lean * self.baseline, 0.0)
    }

    /// The glyphs and icons as one path, for strokes, gradients and clips.
    pub fn outline(&self) -> Option<Path> {
        let mut all = PathBuilder::new();
        if let Some(outline) = self.unrotated_outline() {
            all.push_path(&outline);
        }
        for rule in self.rules() {
            all.push_rect(rule);
        }
        all.finish()?.transform(self.rotation())
    }

    fn rules(&self) -> impl Iterator<Item = Rect> {
        let size = self.glyphs.size;
        let TextRun { start, end, .. } = *self;
        let rule = move |drop: f32| {
            Rect::from_xywh(
                start,
                self.baseline + drop * size,
                end - start,
                size * RULE_THICKNESS,
            )
        };
        self.rules.into_iter().flatten().filter_map(rule)
    }

    fn unrotated_outline(&self) -> Option<Path> {
        if self.symbols.is_empty() {
            return self.glyphs.outline()?.transform(self.slant_transform());
        }
        let mut all = PathBuilder::new();
        for (symbol, area) in &self.symbols {
            if let Symbol::Icon(icon) = symbol
                && let Some(outline) = icon.outline(*area)
            {
                all.push_path(&outline);
            }
        }
        all.finish()
    }

    /// The run's emoji, which `outline` leaves out.
    pub fn emoji(&self) -> Option<Node> {
        let nodes: Vec<Node> = self.symbols(Colour::TRANSPARENT).collect();
        (!nodes.is_empty()).then(|| Node::transformed(self.rotation(), nodes))
    }

    /// Draws the run's symbols. A transparent colour hides icons, but not emoji.
    fn symbols(&self, colour: Colour) -> impl Iterator<Item = Node> {
        let is_hidden = colour.opacity == 0.0;
        self.symbols.iter().filter_map(move |&(symbol, area)| {
            let style = match symbol {
                Symbol::Emoji(_) => SymbolStyle {
                    colour: if is_hidden { Colour::BLACK } else { colour },
                    ink: self.symbol_ink,
                },
                Symbol::Icon(_) if is_hidden => return None,
                // The colour already suits the ink.
                Symbol::Icon(_) => SymbolStyle {
                    colour,
                    ..SymbolStyle::PLAIN
                },
            };
            Some(symbol.draw(area, self.scale, style))
        })
    }

    /// Adds the run as real text. A transparent colour makes text that can be selected but not
    /// seen, apart from its emoji.
    pub fn draw(&self, colour: Colour, nodes: &mut Vec<Node>) {
        let first = nodes.len();
        let mut glyphs = GlyphRun {
            colour: if self.symbols.is_empty() {
                colour
            } else {
                Colour::TRANSPARENT
            },
            ..self.glyphs.clone()
        };
        if let Some(letters) = self.copyable_text() {
            glyphs.text.clear();
            for glyph in glyphs.glyphs.iter_mut() {
                glyph.text_len = 0;
            }
            nodes.push(letters);
        }
        if !glyphs.glyphs.is_empty() || self.symbols.is_empty() {
            let text = Node::Text(Box::new(glyphs));
            nodes.push(if self.slant {
                Node::transformed(self.slant_transform(), vec![text])
            } else {
                text
            });
        }
        nodes.extend(self.symbols(colour));
        nodes.extend(
            self.rules()
                .map(|rule| Node::filled(PathBuilder::from_rect(rule), colour)),
        );
        if self.rotate != 0.0 {
            let turned = nodes.split_off(first);
            nodes.push(Node::transformed(self.rotation(), turned));
        }
    }

    /// Invisible text for a reader to copy, where glyphs do not map one to one to characters. It
    /// has a blank glyph for each character, in visual order, squeezed to the run's width.
    fn copyable_text(&self) -> Option<Node> {
        let GlyphRun { text, size, .. } = &self.glyphs;
        if text.is_ascii() || !text.contains(scripts::is_complex) {
            return None;
        }
        let mut in_order = String::new();
        let mut rest = text.as_str();
        for glyph in &self.glyphs.glyphs {
            let (cluster, after) = rest.split_at(glyph.text_len.into());
            rest = after;
            if cluster.starts_with(scripts::is_right_to_left) {
                in_order.extend(cluster.chars().rev())
            } else {
                in_order += cluster
            }
        }
        let step = blank::ADVANCE * size;
        let glyph = |(index, c): (usize, char)| {
            Some(Glyph {
                id: blank::glyph_of_character(c)?,
                text_len: c.len_utf8() as u16,
                x: index as f32 * step,
                y: 0.0,
            })
        };
        let glyphs: Vec<Glyph> = in_order
            .chars()
            .enumerate()
            .map(glyph)
            .collect::<Option<_>>()?;
        let squeeze = ((self.end - self.start) / (glyphs.len() as f32 * step)).max(0.01);
        let run = GlyphRun {
            font: blank::font().clone(),
            size: *size,
            colour: Colour::TRANSPARENT,
            embolden: 0.0,
            glyphs,
            text: in_order,
        };
        Some(Node::transformed(
            Transform::from_row(squeeze, 0.0, 0.0, 1.0, self.start, self.baseline),
            vec![Node::Text(Box::new(run))],
        ))
    }
}

/// The stroke width, in ems, of a synthetic bold. A light font needs more.
fn synthetic_bold(wanted: FontVariant, weight: u16) -> f32 {
    const REGULAR_TO_BOLD: f32 = 0.035;
    match weight {
        _ if !wanted.is_bold() => 0.0,
        ..400 => REGULAR_TO_BOLD * f32::from(wanted.weight.min(1000) - weight) / 300.0,
        400..600 => REGULAR_TO_BOLD,
        _ => 0.0,
    }
}

/// Converts a box in ems from an origin to the line's units.
fn scaled_bounds([left, top, right, bottom]: [f32; 4], (x, y): (f32, f32), size: f32) -> [f32; 4] {
    [
        x + left * size,
        y + top * size,
        x + right * size,
        y + bottom * size,
    ]
}
