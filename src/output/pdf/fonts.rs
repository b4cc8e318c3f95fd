//! Subsets each font to the glyphs that are used, for printpdf to embed.

use std::collections::BTreeMap;

use printpdf::{
    Codepoint, FontId, FontMetrics, Op, ParsedFont, PdfFont, PdfFontHandle, Pt, TextItem,
};
use subsetter::{GlyphRemapper, Tag};
use xxhash_rust::xxh3::xxh3_64;

use super::inventory::UsedFont;
use crate::diag::{Finding, Result};
use crate::face::fonts::Font;
use crate::guard::guarded;

/// A font with only the glyphs that a document uses, numbered anew.
pub struct FontSubset {
    /// Its name among the resources.
    pub name: String,
    /// By the glyph's id in the whole font: its id here, and its width in thousandths of an em.
    pub glyphs: Vec<(u16, u16)>,
    pub font: PdfFont,
    /// printpdf embeds a font, and maps it to Unicode, only for the text that a page's typed
    /// operations show.
    pub specimen: [Op; 2],
}

impl FontSubset {
    /// Subsets the document's font number `index`. It fails on a font that is damaged.
    pub fn new(index: usize, used: &UsedFont) -> Result<FontSubset> {
        let font = used.font;
        let texts = used.glyphs();
        let remapper =
            GlyphRemapper::new_from_glyphs_sorted(&texts.keys().copied().collect::<Vec<_>>());
        let bytes = guarded(|| subset(font, &remapper))
            .flatten()
            .ok_or_else(|| cannot_embed(font))?;
        let mut glyphs = vec![(0, 0); texts.keys().last().map_or(0, |last| usize::from(*last) + 1)];
        let mut widths = BTreeMap::new();
        let mut shown = Vec::new();
        for (&id, &text) in &texts {
            let code = remapper.get(id).unwrap_or(0);
            let width = (font.advance(id) * 1000.0).round() as u16;
            glyphs[usize::from(id)] = (code, width);
            widths.insert(code, width);
            // A reader would copy the number of a glyph with no text, so it gets a zero-width
            // space.
            let text = if text.is_empty() { "\u{200b}" } else { text };
            shown.push(Codepoint {
                gid: code,
                offset: 0.0,
                cid: Some(text.into()),
            });
        }

        let full_name = subset_name(font, &bytes);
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
        Ok(FontSubset {
            name,
            glyphs,
            font: PdfFont::new(parsed),
            specimen,
        })
    }
}

/// The font file with only the remapper's glyphs.
fn subset(font: &Font, remapper: &GlyphRemapper) -> Option<Vec<u8>> {
    if font.variations.is_empty()
        && let Ok(bytes) = subsetter::subset(&font.data, font.index, remapper)
    {
        return Some(bytes);
    }
    // Drawing each glyph anew is slower, but serves for a style of a variable font, and for CFF2.
    let axes: Vec<_> = font
        .variations
        .iter()
        .map(|(tag, value)| (Tag::new(tag), *value))
        .collect();
    subsetter::subset_with_variations(&font.data, font.index, &axes, remapper).ok()
}

fn cannot_embed(font: &Font) -> Finding {
    let name = &font.postscript_name;
    Finding::invalid(format!("the font `{name}` cannot be put in a PDF"))
        .hint("it may be damaged, or hold only pictures: use a plain TrueType or OpenType file")
}

/// Six capitals before its name mark a font as a subset. They come from a hash of its bytes.
fn subset_name(font: &Font, bytes: &[u8]) -> String {
    let tag: String = xxh3_64(bytes).to_le_bytes()[..6]
        .iter()
        .map(|byte| char::from(b'A' + byte % 26))
        .collect();
    let name = font
        .postscript_name
        .replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "");
    format!("{tag}+{name}")
}
