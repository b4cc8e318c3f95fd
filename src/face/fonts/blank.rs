//! A font that prints nothing. It lies over what is drawn some other way, so that a PDF's reader
//! can select and copy it.
//!
//! The font is a minimal TrueType file, generated on first use.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use super::Font;

/// The width of every glyph, in ems. It is an emoji's.
pub const ADVANCE: f32 = 1.25;
/// Its PostScript name.
pub const NAME: &str = "Blank";

const GLYPH_COUNT: u16 = u16::MAX;
const UNITS_PER_EM: u16 = 1000;
const ADVANCE_UNITS: u16 = (ADVANCE * UNITS_PER_EM as f32) as u16;
const ASCENDER: u16 = 950;
const DESCENDER: u16 = 250u16.wrapping_neg();

pub fn font() -> &'static Arc<Font> {
    static FONT: LazyLock<Arc<Font>> = LazyLock::new(|| {
        Font::parse(Arc::new(Cow::Owned(true_type())), 0).expect("the blank font parses")
    });
    &FONT
}

/// A glyph maps to one text in a PDF, so each character has its own, numbered by its code point.
pub fn glyph_of_character(c: char) -> Option<u16> {
    u16::try_from(c)
        .ok()
        .filter(|code| !(0xd800..0xf900).contains(code) && *code < u16::MAX)
}

/// Emoji take the codes of the surrogates and the private area.
pub fn glyph_of_emoji(number: u16) -> u16 {
    0xd800 + number
}

/// The fewest tables that make a font, as 16-bit words.
fn true_type() -> Vec<u8> {
    let (glyf, loca) = outlines();
    let mut hmtx = vec![0; usize::from(GLYPH_COUNT) + 1];
    hmtx[0] = ADVANCE_UNITS;

    // The version and revision, the magic number and the em. Offsets in `loca` are long.
    let mut head = vec![1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 0, UNITS_PER_EM];
    head.resize(25, 0);
    head.extend([1, 0]);

    // The caret is upright, and one advance serves all glyphs.
    let mut hhea = vec![1, 0, ASCENDER, DESCENDER, 0, ADVANCE_UNITS, 0, 0, 0, 1];
    hhea.resize(17, 0);
    hhea.push(1);

    // A glyph has at most two points and one contour.
    let mut maxp = vec![1, 0, GLYPH_COUNT, 2, 1, 0, 0, 2];
    maxp.resize(16, 0);

    // One record: the PostScript name, for Windows, in US English.
    let text: Vec<u16> = NAME.encode_utf16().collect();
    let mut name = vec![0, 1, 18, 3, 1, 0x409, 6, 2 * text.len() as u16, 0];
    name.extend(text);

    assemble([
        (b"glyf", glyf),
        (b"head", head),
        (b"hhea", hhea),
        (b"hmtx", hmtx),
        (b"loca", loca),
        (b"maxp", maxp),
        (b"name", name),
    ])
}

/// The `glyf` and `loca` tables.
fn outlines() -> (Vec<u16>, Vec<u16>) {
    // Chrome copies no text that has no extent, so the glyphs that may stand alone are a diagonal
    // line with no width.
    let header = [1, 0, DESCENDER, ADVANCE_UNITS, ASCENDER];
    // The last point's index, no instructions, two on-curve flags, then the x and y deltas.
    let contour = [1, 0, 0x0101, 0, ADVANCE_UNITS, DESCENDER, 1200];
    let mut glyf = Vec::new();
    let mut loca = Vec::with_capacity(2 * usize::from(GLYPH_COUNT) + 2);
    for glyph in 0..=GLYPH_COUNT {
        let offset = 2 * glyf.len();
        loca.extend([(offset >> 16) as u16, offset as u16]);
        // Complex scripts, and emoji.
        if matches!(glyph, 0x590..0x18b0 | 0xd800..0xe900) {
            glyf.extend(header);
            glyf.extend(contour);
        }
    }
    (glyf, loca)
}

/// Writes the table directory and the tables. Checksums are left at zero.
fn assemble(tables: [(&[u8; 4], Vec<u16>); 7]) -> Vec<u8> {
    // The version, the number of tables, and the binary search parameters for that number.
    let header = [1, 0, tables.len() as u16, 64, 2, 48];
    let mut directory: Vec<u8> = header.into_iter().flat_map(u16::to_be_bytes).collect();
    let start = directory.len() + 16 * tables.len();
    let mut body = Vec::new();
    for (tag, words) in tables {
        directory.extend(tag);
        for field in [0, (start + body.len()) as u32, 2 * words.len() as u32] {
            directory.extend(field.to_be_bytes());
        }
        body.extend(words.into_iter().flat_map(u16::to_be_bytes));
        body.resize(body.len().next_multiple_of(4), 0);
    }
    [directory, body].concat()
}
