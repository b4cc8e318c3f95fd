//! Writes a run of shaped glyphs as a text object, so that it can be searched and copied.

use usvg::tiny_skia_path::LineJoin;

use super::{ContentWriter, Resource};
use crate::face::scene::{GlyphRun, Stroke};
use crate::output::pdf::fonts::FontSubset;

/// In thousandths of an em. A smaller adjustment is only the rounding of widths, and is carried
/// over to a later glyph.
const MIN_ADJUSTMENT: f32 = 2.5;

impl ContentWriter<'_> {
    /// Draws a run. One with no opacity is written as invisible text, which can still be searched.
    pub(super) fn text(&mut self, run: &GlyphRun) {
        let index = self
            .inventory
            .fonts
            .get_index_of(&run.font.serial)
            .expect("it is listed");
        let font = &self.fonts[index];
        let is_invisible = run.colour.opacity == 0.0;
        let is_emboldened = run.embolden > 0.0 && !is_invisible;
        let opacity = if is_invisible {
            1.0
        } else {
            run.colour.opacity
        };
        self.opacity(opacity, if is_emboldened { opacity } else { 1.0 });
        if is_emboldened {
            let stroke = Stroke {
                width: run.embolden,
                line_join: LineJoin::Round,
                ..Stroke::default()
            };
            self.set_stroke(run.colour, &stroke, None);
        }
        self.fill_colour(run.colour.rgb);

        // Glyphs without text have it in another run, and must not be copied twice.
        let has_no_text = run.text.is_empty() && !run.glyphs.is_empty();
        if has_no_text {
            self.out.op(&[], "/Span<</ActualText()>>BDC");
        }
        // Rendering mode 3 paints nothing, and mode 2 both fills and strokes.
        let (begin, end) = if is_invisible {
            ("BT 3 Tr", "0 Tr ET")
        } else if is_emboldened {
            ("BT 2 Tr", "0 Tr ET")
        } else {
            ("BT", "ET")
        };
        self.out.op(&[], begin);
        if self.state.font.replace((index, run.size)) != Some((index, run.size)) {
            self.out.name(&font.name);
            self.out.op(&[run.size], "Tf");
            if !self.resources.contains_key(&font.name) {
                self.resources.insert(font.name.clone(), Resource::Font);
            }
        }
        self.glyphs(run, font);
        self.out.op(&[], end);
        if has_no_text {
            self.out.op(&[], "EMC");
        }
    }

    /// One `TJ` for each baseline, with an adjustment wherever shaping has put a glyph elsewhere
    /// than the font's advance would.
    fn glyphs(&mut self, run: &GlyphRun, font: &FontSubset) {
        for line in run.glyphs.chunk_by(|a, b| a.y == b.y) {
            let mut pen = line[0].x;
            self.out.op(&[1.0, 0.0, 0.0, -1.0, pen, line[0].y], "Tm");
            self.out.0.extend(b"[(");
            for glyph in line {
                let (code, width) = font.glyphs[usize::from(glyph.id)];
                let adjustment = (pen - glyph.x) / run.size * 1000.0;
                if adjustment.abs() >= MIN_ADJUSTMENT {
                    let adjustment = adjustment.round();
                    self.out.0.push(b')');
                    self.out.number(adjustment);
                    self.out.0.push(b'(');
                    pen -= adjustment * run.size / 1000.0;
                }
                self.out.glyph(code);
                pen += f32::from(width) * run.size / 1000.0;
            }
            self.out.op(&[], ")]TJ");
        }
    }
}
