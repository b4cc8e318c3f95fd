//! Placed glyphs, and how they become nodes of a scene.

use std::sync::Arc;

use super::shaping::{Word, WordGlyph, around_both};
use super::{Style, scripts};
use crate::face::fonts::{Font, Wanted, blank};
use crate::face::scene::{Colour, Glyph, GlyphRun, Node, Path, PathBuilder, Rect, Transform};
use crate::face::symbol::{Look, Symbol};
use crate::game::Ink;

const CLEAR: Colour = Colour {
    opacity: 0.0,
    ..Colour::BLACK
};

/// What setting some lines gave. Each part names its span.
#[derive(Default)]
pub struct Placed {
    pub runs: Vec<Run>,
    pub objects: Vec<(usize, Rect)>,
}

/// Where a word goes.
#[derive(Clone, Copy)]
pub(super) struct Pen<'a> {
    pub span: usize,
    pub style: &'a Style,
    pub x: f32,
    pub y: f32,
    pub scale: f32,
    /// Where the line's runs start, and how much of its text is still to come.
    pub first_run: usize,
    pub bytes_left: usize,
}

/// Glyphs of one span, font and line.
#[derive(Clone)]
pub struct Run {
    pub span: usize,
    /// The part of a frame that it keeps to, but for the overhang of a letter such as J.
    pub frame: Option<Rect>,
    glyphs: GlyphRun,
    /// A run that has these has only blank glyphs.
    symbols: Vec<(Symbol, Rect)>,
    /// How symbols print, and the millimetres in one unit.
    printing: (Ink, f32),
    baseline: f32,
    /// Where its first word starts and its last word ends.
    ends: (f32, f32),
    rotate: f32,
    /// Left, top, right and bottom.
    ink: [f32; 4],
    /// A font with no italic of its own is slanted.
    slant: bool,
    /// Underline and line through, in ems below the baseline.
    rules: [Option<f32>; 2],
}

impl Run {
    fn new(at: &Pen, font: &Arc<Font>, glyph: &WordGlyph, start: f32) -> Run {
        let style = at.style;
        let wanted = at.style.fonts.wanted;
        let is_letter = glyph.symbol.is_none();
        let size = style.size * at.scale * glyph.scale;
        Run {
            span: at.span,
            frame: None,
            glyphs: GlyphRun {
                font: font.clone(),
                size,
                colour: Colour::BLACK,
                thicken: if is_letter {
                    thickening(wanted, font.weight) * size
                } else {
                    0.0
                },
                glyphs: Vec::with_capacity(at.bytes_left.min(80)),
                text: String::with_capacity(at.bytes_left.min(80)),
            },
            symbols: Vec::new(),
            printing: (style.ink, style.scale),
            baseline: at.y,
            ends: (start, start),
            rotate: style.rotate,
            ink: [f32::MAX, f32::MAX, f32::MIN, f32::MIN],
            slant: is_letter && wanted.italic && !font.italic,
            rules: [
                style.underline.then_some(0.075),
                style.line_through.then_some(-0.347),
            ],
        }
    }

    /// The run that `glyph` goes on: the line's last, or a new one that starts at `start`.
    fn to_continue<'a>(
        out: &'a mut Placed,
        at: &Pen,
        font: &Arc<Font>,
        glyph: &WordGlyph,
        start: f32,
    ) -> &'a mut Run {
        let own = (at.span, font.serial, at.style.size * at.scale * glyph.scale);
        let last = out.runs[at.first_run..].last_mut();
        if last
            .as_ref()
            .is_none_or(|run| (run.span, run.glyphs.font.serial, run.glyphs.size) != own)
        {
            for last in last {
                last.ends.1 = last.ends.1.min(start);
            }
            out.runs.push(Run::new(at, font, glyph, start));
        }
        out.runs
            .last_mut()
            .expect("there is one, or it was just added")
    }

    /// Adds a word to the runs of a line.
    pub(super) fn extend(out: &mut Placed, at: &Pen, word: &Word, text: &str) {
        let Pen { x, y, scale, .. } = *at;
        let size = at.style.size * at.scale;
        let spacing = at.style.letter_spacing;
        let end = x + word.width * size;
        let place = |glyph: &WordGlyph, letters: f32| {
            (
                x + glyph.x * size + letters * spacing * scale,
                y + glyph.y * size,
            )
        };
        // A space stays with a complex script's run, so that a reader copies the line in one piece.
        if text == " "
            && let Some(run) = out.runs[at.first_run..].last_mut()
            && run.span == at.span
            && run.glyphs.text.ends_with(scripts::is_complex)
            && let Some(id) = run.glyphs.font.glyph(' ')
        {
            run.glyphs.glyphs.push(Glyph {
                id,
                text_len: 1,
                x,
                y,
            });
            run.glyphs.text.push(' ');
            run.ends.1 = end;
            return;
        }
        if let Some(first) = word
            .glyphs
            .first()
            .filter(|_| word.is_plain && spacing == 0.0)
        {
            let run = Run::to_continue(out, at, &word.fonts[0], first, x);
            run.glyphs.glyphs.extend(word.glyphs.iter().map(|glyph| {
                let (x, y) = place(glyph, 0.0);
                Glyph {
                    id: glyph.id,
                    text_len: glyph.text.len() as u16,
                    x,
                    y,
                }
            }));
            // A line break has no glyph.
            run.glyphs.text += &text[..word.glyphs[word.glyphs.len() - 1].text.end as usize];
            run.ink = word.ink.map_or(run.ink, |ink| {
                around_both(run.ink, placed(ink, (x, y), size))
            });
            run.ends.1 = end;
            return;
        }
        let mut letters = -1.0;
        for glyph in &word.glyphs {
            let Some(font) = word.fonts.get(usize::from(glyph.font)) else {
                continue;
            };
            let run = Run::to_continue(
                out,
                at,
                font,
                glyph,
                if letters < 0.0 { x } else { x + glyph.x * size },
            );
            let says = text.get(glyph.text.start as usize..glyph.text.end as usize);
            let says = says.filter(|says| says.len() < 256).unwrap_or("");
            letters += f32::from(!says.is_empty());
            let (x, y) = place(glyph, letters);
            // A soft hyphen that is not at a line's end is neither seen nor copied.
            if says == "\u{ad}" {
                continue;
            }
            if glyph.symbol.is_none() || !says.is_empty() {
                run.glyphs.glyphs.push(Glyph {
                    id: glyph.id,
                    text_len: says.len() as u16,
                    x,
                    y,
                });
                run.glyphs.text += says;
            }
            run.ends.1 = end;
            if let Some(ink @ [left, top, right, bottom]) =
                glyph.ink.map(|ink| placed(ink, (x, y), size))
            {
                run.ink = around_both(run.ink, ink);
                run.symbols.extend(
                    glyph.symbol.and_then(|symbol| {
                        Some((symbol, Rect::from_ltrb(left, top, right, bottom)?))
                    }),
                );
            }
        }
    }

    /// The box around what is printed; none for spaces.
    pub fn ink(&self) -> Option<Rect> {
        self.unturned_ink()?.transform(self.turning())
    }

    /// The box of its glyphs' cells, by which SVG measures text.
    pub fn cells(&self) -> Option<Rect> {
        let font = &self.glyphs.font;
        let size = self.glyphs.size;
        let top = self.baseline - font.ascent * size;
        let bottom = self.baseline + font.descent * size;
        Rect::from_ltrb(self.ends.0, top, self.ends.1, bottom)?.transform(self.turning())
    }

    fn unturned_ink(&self) -> Option<Rect> {
        Rect::from_ltrb(self.ink[0], self.ink[1], self.ink[2], self.ink[3])
    }

    fn turning(&self) -> Transform {
        match self.rotate {
            0.0 => Transform::identity(),
            degrees => Transform::from_rotate_at(degrees, self.ends.0, self.baseline),
        }
    }

    fn slanting(&self) -> Transform {
        let lean = if self.slant { 0.2 } else { 0.0 };
        Transform::from_row(1.0, 0.0, -lean, 1.0, lean * self.baseline, 0.0)
    }

    /// The glyphs and icons as one path, for strokes, gradients and clips.
    pub fn outline(&self) -> Option<Path> {
        let mut all = PathBuilder::new();
        self.unturned_outline()
            .inspect(|outline| all.push_path(outline));
        for rule in self.rules() {
            all.push_rect(rule);
        }
        all.finish()?.transform(self.turning())
    }

    fn rules(&self) -> impl Iterator<Item = Rect> {
        let size = self.glyphs.size;
        let (start, end) = self.ends;
        let rule = move |drop: f32| {
            Rect::from_xywh(start, self.baseline + drop * size, end - start, size * 0.05)
        };
        self.rules.into_iter().flatten().filter_map(rule)
    }

    fn unturned_outline(&self) -> Option<Path> {
        if self.symbols.is_empty() {
            return self.glyphs.outline()?.transform(self.slanting());
        }
        let mut all = PathBuilder::new();
        for (symbol, area) in &self.symbols {
            if let Symbol::Icon(icon) = symbol {
                icon.outline(*area)
                    .inspect(|outline| all.push_path(outline));
            }
        }
        all.finish()
    }

    /// What `outline` leaves out.
    pub fn emoji(&self) -> Option<Node> {
        let nodes: Vec<Node> = self.symbols(CLEAR).collect();
        (!nodes.is_empty()).then(|| Node::moved(self.turning(), nodes))
    }

    fn symbols(&self, colour: Colour) -> impl Iterator<Item = Node> {
        let (ink, scale) = self.printing;
        let is_clear = colour.opacity == 0.0;
        self.symbols
            .iter()
            .filter_map(move |&(symbol, area)| match symbol {
                Symbol::Emoji(_) => Some(symbol.draw(
                    area,
                    scale,
                    Look {
                        colour: if is_clear { Colour::BLACK } else { colour },
                        ink,
                    },
                )),
                // The colour already suits the ink.
                Symbol::Icon(_) => (!is_clear).then(|| {
                    symbol.draw(
                        area,
                        scale,
                        Look {
                            colour,
                            ..Look::PLAIN
                        },
                    )
                }),
            })
    }

    /// Adds the run as real text. A clear colour makes text that can be selected but not seen, but for its emoji.
    pub fn draw(&self, colour: Colour, nodes: &mut Vec<Node>) {
        let first = nodes.len();
        let mut glyphs = GlyphRun {
            colour: if self.symbols.is_empty() {
                colour
            } else {
                CLEAR
            },
            ..self.glyphs.clone()
        };
        if let Some(letters) = self.letters() {
            glyphs.text.clear();
            for glyph in glyphs.glyphs.iter_mut() {
                glyph.text_len = 0;
            }
            nodes.push(letters);
        }
        if !glyphs.glyphs.is_empty() || self.symbols.is_empty() {
            let text = Node::Text(Box::new(glyphs));
            nodes.push(if self.slant {
                Node::moved(self.slanting(), vec![text])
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
            nodes.push(Node::moved(self.turning(), turned));
        }
    }

    /// Where glyphs do not answer to characters one for one, what a reader copies is this: an unseen glyph for each
    /// character, from left to right along the baseline.
    fn letters(&self) -> Option<Node> {
        let GlyphRun { text, size, .. } = &self.glyphs;
        if text.is_ascii() || !text.contains(scripts::is_complex) {
            return None;
        }
        let mut in_order = String::new();
        let mut rest = text.as_str();
        for glyph in &self.glyphs.glyphs {
            let cluster;
            (cluster, rest) = rest.split_at(glyph.text_len.into());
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
        let squeeze = ((self.ends.1 - self.ends.0) / (glyphs.len() as f32 * step)).max(0.01);
        let run = GlyphRun {
            font: blank::font().clone(),
            size: *size,
            colour: CLEAR,
            thicken: 0.0,
            glyphs,
            text: in_order,
        };
        Some(Node::moved(
            Transform::from_row(squeeze, 0.0, 0.0, 1.0, self.ends.0, self.baseline),
            vec![Node::Text(Box::new(run))],
        ))
    }
}

/// The line, in ems, that stands in for a bold that a font lacks. A light font needs more.
fn thickening(wanted: Wanted, weight: u16) -> f32 {
    const REGULAR_TO_BOLD: f32 = 0.035;
    match weight {
        _ if !wanted.is_bold() => 0.0,
        ..400 => REGULAR_TO_BOLD * f32::from(wanted.weight.min(1000) - weight) / 300.0,
        400..600 => REGULAR_TO_BOLD,
        _ => 0.0,
    }
}

/// A box in ems from an origin, in the line's units.
fn placed([left, top, right, bottom]: [f32; 4], (x, y): (f32, f32), size: f32) -> [f32; 4] {
    [
        x + left * size,
        y + top * size,
        x + right * size,
        y + bottom * size,
    ]
}
