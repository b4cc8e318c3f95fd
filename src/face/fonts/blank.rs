//! A font that prints nothing. It lies over what is drawn some other way, so that a PDF's reader can select and copy it.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use super::Font;

/// The width of every glyph, in ems. It is an emoji's.
pub const ADVANCE: f32 = 1.25;
pub const NAME: &str = "Blank";

pub fn font() -> &'static Arc<Font> {
    static FONT: LazyLock<Arc<Font>> = LazyLock::new(|| {
        Font::parse(Arc::new(Cow::Owned(true_type())), 0).expect("the blank font parses")
    });
    &FONT
}

/// A glyph has one meaning in a PDF, so each character has its own: its code.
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
    const GLYPHS: u16 = u16::MAX;
    let advance = (ADVANCE * 1000.0) as u16;
    let count = usize::from(GLYPHS);
    let padded = |start: &[u16], filler: u16, length: usize| {
        [start, &vec![filler; length - start.len()]].concat()
    };
    let name: Vec<u16> = NAME.encode_utf16().collect();
    // Chrome copies no text that has no extent, so the glyphs that may stand alone are a line with no width.
    let line = [
        1,
        0,
        250u16.wrapping_neg(),
        advance,
        950,
        1,
        0,
        0x0101,
        0,
        advance,
        250u16.wrapping_neg(),
        1200,
    ];
    let mut outlines = Vec::new();
    let mut starts = Vec::with_capacity(2 * count + 2);
    for glyph in 0..=GLYPHS {
        let start = 2 * outlines.len();
        starts.extend([(start >> 16) as u16, start as u16]);
        if matches!(glyph, 0x590..0x18b0 | 0xd800..0xe900) {
            outlines.extend(line);
        }
    }
    let tables: [(&[u8; 4], Vec<u16>); 7] = [
        (b"glyf", outlines),
        (
            b"head",
            [
                padded(&[1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 0, 1000], 0, 25),
                vec![1, 0],
            ]
            .concat(),
        ),
        (
            b"hhea",
            vec![
                1,
                0,
                950,
                250u16.wrapping_neg(),
                0,
                advance,
                0,
                0,
                0,
                1,
                0,
                0,
                0,
                0,
                0,
                0,
                0,
                1,
            ],
        ),
        (b"hmtx", padded(&[advance], 0, count + 1)),
        (b"loca", starts),
        (b"maxp", padded(&[1, 0, GLYPHS, 2, 1, 0, 0, 2], 0, 16)),
        (
            b"name",
            [
                &[0, 1, 18, 3, 1, 0x409, 6, 2 * name.len() as u16, 0],
                &name[..],
            ]
            .concat(),
        ),
    ];
    let mut directory: Vec<u8> = [1, 0, tables.len() as u16, 64, 2, 48]
        .into_iter()
        .flat_map(u16::to_be_bytes)
        .collect();
    let start = directory.len() + 16 * tables.len();
    let mut body = Vec::new();
    for (tag, words) in tables {
        directory.extend(tag);
        directory.extend(
            [0, (start + body.len()) as u32, 2 * words.len() as u32]
                .into_iter()
                .flat_map(u32::to_be_bytes),
        );
        body.extend(words.into_iter().flat_map(u16::to_be_bytes));
        body.resize(body.len().next_multiple_of(4), 0);
    }
    [directory, body].concat()
}
