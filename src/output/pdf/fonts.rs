//! Cuts each font down to the glyphs that are used, for printpdf to embed.

use std::collections::BTreeMap;

use printpdf::{
    Codepoint, FontId, FontMetrics, Op, ParsedFont, PdfFont, PdfFontHandle, Pt, TextItem,
};
use subsetter::{GlyphRemapper, Tag};
use xxhash_rust::xxh3::xxh3_64;

use super::inventory::UsedFont;
use crate::diag::{Finding, Result};
use crate::guard::guarded;

pub struct Subset {
    pub name: String,
    /// By the glyph's id in the whole font: its id here, and its width in thousandths of an em.
    pub glyphs: Vec<(u16, u16)>,
    pub font: PdfFont,
    /// printpdf embeds a font, and maps it to Unicode, only for the text that a page's typed operations show.
    pub specimen: [Op; 2],
}

impl Subset {
    pub fn new(index: usize, used: &UsedFont) -> Result<Subset> {
        let font = used.font;
        let says = used.glyphs();
        let remapper =
            GlyphRemapper::new_from_glyphs_sorted(&says.keys().copied().collect::<Vec<_>>());
        let axes: Vec<_> = font
            .variations
            .iter()
            .map(|(tag, value)| (Tag::new(tag), *value))
            .collect();
        // Drawing each glyph anew is slower, but serves for a style of a variable font, and for CFF2.
        let cut = || {
            let copied = axes
                .is_empty()
                .then(|| subsetter::subset(&font.data, font.index, &remapper).ok())
                .flatten();
            copied.or_else(|| {
                subsetter::subset_with_variations(&font.data, font.index, &axes, &remapper).ok()
            })
        };
        let bytes = guarded(cut).flatten().ok_or_else(|| {
            Finding::invalid(format!(
                "the font `{}` cannot be put in a PDF",
                font.postscript_name
            ))
            .hint("it may be damaged, or hold only pictures: use a plain TrueType or OpenType file")
        })?;
        let mut glyphs = vec![(0, 0); says.keys().last().map_or(0, |last| usize::from(*last) + 1)];
        let mut widths = BTreeMap::new();
        let mut shown = Vec::new();
        for (&id, &text) in &says {
            let code = remapper.get(id).unwrap_or(0);
            let width = (font.advance(id) * 1000.0).round() as u16;
            glyphs[usize::from(id)] = (code, width);
            widths.insert(code, width);
            // Of a glyph with no meaning, readers copy its number.
            let text = if text.is_empty() { "\u{200b}" } else { text };
            shown.push(Codepoint {
                gid: code,
                offset: 0.0,
                cid: Some(text.into()),
            });
        }
        // Six capitals before its name mark a font as a subset.
        let tag: String = xxh3_64(&bytes).to_le_bytes()[..6]
            .iter()
            .map(|byte| char::from(b'A' + byte % 26))
            .collect();
        let full_name = format!(
            "{tag}+{}",
            font.postscript_name
                .replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "")
        );
        let metrics = FontMetrics {
            ascent: (font.ascent * 1000.0) as i16,
            descent: (font.descent * -1000.0) as i16,
        };
        let parsed = ParsedFont::with_glyph_data(
            bytes,
            0,
            Some(full_name),
            BTreeMap::new(),
            widths,
            1000,
            metrics,
        );
        let name = format!("F{index}");
        let specimen = [
            Op::SetFont {
                font: PdfFontHandle::External(FontId(name.clone())),
                size: Pt(1.0),
            },
            Op::ShowText {
                items: vec![TextItem::GlyphIds(shown)],
            },
        ];
        Ok(Subset {
            name,
            glyphs,
            font: PdfFont::new(parsed),
            specimen,
        })
    }
}
