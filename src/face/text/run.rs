//! Placed glyphs, and how they become nodes of a scene.

use super::Style;
use super::shaping::Word;
use crate::face::scene::{Colour, Glyph, GlyphRun, Node, Path, PathBuilder, Rect, Transform};

/// What setting some lines gave. Each part names its span.
#[derive(Default)]
pub struct Placed {
    pub runs: Vec<Run>,
    pub objects: Vec<(usize, Rect)>,
}

/// Glyphs of one span, font and line.
#[derive(Clone)]
pub struct Run {
    pub span: usize,
    /// The part of a frame that it keeps to, but for the overhang of a letter such as J.
    pub frame: Option<Rect>,
    glyphs: GlyphRun,
    baseline: f32,
    /// Left, top, right and bottom.
    ink: [f32; 4],
    /// A font with no bold or italic of its own is thickened or slanted.
    thicken: bool,
    slant: bool,
    /// Underline and line through, in ems below the baseline.
    rules: [Option<f32>; 2],
}

impl Run {
    /// Adds a word to the runs of a line, which start at `first_run`.
    pub(super) fn extend(
        out: &mut Placed,
        first_run: usize,
        (span, style): (usize, &Style),
        word: &Word,
        text: &str,
        (x, y): (f32, f32),
        scale: f32,
    ) {
        let (size, wanted) = (style.size * scale, style.fonts.wanted);
        let mut letters = -1.0;
        for glyph in &word.glyphs {
            let Some(font) = word.fonts.get(usize::from(glyph.font)) else { continue };
            if !out.runs[first_run..]
                .last()
                .is_some_and(|run| run.span == span && run.glyphs.font.serial == font.serial)
            {
                out.runs.push(Run {
                    span,
                    frame: None,
                    glyphs: GlyphRun {
                        font: font.clone(),
                        size,
                        colour: Colour::BLACK,
                        glyphs: Vec::with_capacity(32),
                        text: String::with_capacity(32),
                    },
                    baseline: y,
                    ink: [f32::MAX, f32::MAX, f32::MIN, f32::MIN],
                    thicken: wanted.is_bold() && font.weight < 600,
                    slant: wanted.italic && !font.italic,
                    rules: [style.underline.then_some(0.12), style.line_through.then_some(-0.28)],
                });
            }
            let run = out.runs.last_mut().expect("there is one, or it was just added");
            let says = text
                .get(glyph.text.start as usize..glyph.text.end as usize)
                .filter(|says| says.len() < 256)
                .unwrap_or("");
            letters += f32::from(!says.is_empty());
            let (x, y) = (x + glyph.x * size + letters * style.letter_spacing * scale, y + glyph.y * size);
            // A soft hyphen that is not at a line's end is neither seen nor copied.
            if says == "\u{ad}" {
                continue;
            }
            run.glyphs.glyphs.push(Glyph { id: glyph.id, text_len: says.len() as u16, x, y });
            run.glyphs.text += says;
            if let Some([left, top, right, bottom]) = glyph.ink {
                let [a, b, c, d] = run.ink;
                run.ink =
                    [a.min(x + left * size), b.min(y + top * size), c.max(x + right * size), d.max(y + bottom * size)];
            }
        }
    }

    /// The box around what is printed; none for spaces.
    pub fn ink(&self) -> Option<Rect> {
        Rect::from_ltrb(self.ink[0], self.ink[1], self.ink[2], self.ink[3])
    }

    fn slanting(&self) -> Transform {
        let lean = if self.slant { 0.2 } else { 0.0 };
        Transform::from_row(1.0, 0.0, -lean, 1.0, lean * self.baseline, 0.0)
    }

    /// The glyphs as one path, for strokes, gradients and clips.
    pub fn outline(&self) -> Option<Path> {
        self.glyphs.outline()?.transform(self.slanting())
    }

    /// Adds the run as real text. A clear colour makes text that can be selected but not seen.
    pub fn draw(&self, colour: Colour, nodes: &mut Vec<Node>) {
        let size = self.glyphs.size;
        let text = Node::Text(Box::new(GlyphRun { colour, ..self.glyphs.clone() }));
        nodes.push(if self.slant { Node::moved(self.slanting(), vec![text]) } else { text });
        if self.thicken {
            nodes.extend(self.outline().map(|outline| Node::stroked(outline, colour, size * 0.035, &[])));
        }
        for drop in self.rules.into_iter().flatten() {
            let rule = self
                .ink()
                .and_then(|ink| Rect::from_xywh(ink.left(), self.baseline + drop * size, ink.width(), size * 0.06));
            nodes.extend(rule.map(|rule| Node::filled(PathBuilder::from_rect(rule), colour)));
        }
    }
}
