//! Packs the fonts that `face::fonts::built_in` does not link straight from their crates.
//!
//! A game uses one or two of these, and each takes about a millisecond to unpack.

use std::io;
use std::path::Path;

use dejavu::{sans, sans_mono, serif, serif_condensed};

/// Each file is named by its family and its style: 0 for regular, then bold, italic and both.
pub fn pack(folder: &Path) -> io::Result<()> {
    // The crate's first four fonts are Libertinus Serif. The other 8 MB are not wanted.
    let libertinus: Vec<&[u8]> = typst_assets::fonts().take(4).collect();
    let families: [(&str, usize, &[&[u8]]); 7] = [
        ("sans", 2, &[sans::oblique(), sans::bold_oblique()]),
        (
            "serif",
            0,
            &[
                serif::regular(),
                serif::bold(),
                serif::italic(),
                serif::bold_italic(),
            ],
        ),
        (
            "mono",
            0,
            &[
                sans_mono::regular(),
                sans_mono::bold(),
                sans_mono::oblique(),
                sans_mono::bold_oblique(),
            ],
        ),
        ("libertinus", 0, &libertinus),
        (
            "pt-sans",
            0,
            &[lb_fonts::PT_SANS_REGULAR, lb_fonts::PT_SANS_BOLD],
        ),
        ("ubuntu", 0, &[epaint_default_fonts::UBUNTU_LIGHT]),
        (
            "condensed",
            0,
            &[serif_condensed::regular(), serif_condensed::bold()],
        ),
    ];
    for (family, first_style, fonts) in families {
        for (style, font) in (first_style..).zip(fonts) {
            let packed = miniz_oxide::deflate::compress_to_vec(font, 4);
            std::fs::write(folder.join(format!("{family}-{style}.deflate")), packed)?;
        }
    }
    Ok(())
}
