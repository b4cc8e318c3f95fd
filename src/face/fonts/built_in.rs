//! The fonts inside the program, which make a game print the same on every machine.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::Font;

/// The default for all text.
pub const TEXT: &str = "Noto Sans";
/// Has symbols such as ♥ ★ → ✓, and Hebrew and Arabic.
pub const SYMBOLS: &str = "DejaVu Sans";
pub const SERIF: &str = "DejaVu Serif";
pub const MONO: &str = "DejaVu Sans Mono";
/// The last four are the designs'.
pub const FAMILIES: [&str; 8] = [
    TEXT,
    SYMBOLS,
    SERIF,
    MONO,
    "Libertinus Serif",
    "PT Sans",
    "Ubuntu",
    "DejaVu Serif Condensed",
];

macro_rules! libertinus {
    ($style:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/libertinus-", $style, ".otf"))
    };
}

/// A built-in face, parsed on first use. `None` if the family is not built in.
pub fn font(family: &str, bold: bool, italic: bool) -> Option<Arc<Font>> {
    use dejavu::{sans, sans_mono, serif, serif_condensed};
    static PARSED: [[OnceLock<Arc<Font>>; 4]; 8] = [const { [const { OnceLock::new() }; 4] }; 8];
    // Regular, bold, italic and both, as far as a family has them. The rest are thickened or
    // slanted.
    let files: [&[&'static [u8]]; 8] = [
        &[
            notosans::REGULAR_TTF,
            notosans::BOLD_TTF,
            notosans::ITALIC_TTF,
            notosans::BOLD_ITALIC_TTF,
        ],
        &[
            sans::regular(),
            sans::bold(),
            sans::oblique(),
            sans::bold_oblique(),
        ],
        &[
            serif::regular(),
            serif::bold(),
            serif::italic(),
            serif::bold_italic(),
        ],
        &[
            sans_mono::regular(),
            sans_mono::bold(),
            sans_mono::oblique(),
            sans_mono::bold_oblique(),
        ],
        &[
            libertinus!(0),
            libertinus!(1),
            libertinus!(2),
            libertinus!(3),
        ],
        &[lb_fonts::PT_SANS_REGULAR, lb_fonts::PT_SANS_BOLD],
        &[epaint_default_fonts::UBUNTU_LIGHT],
        &[serif_condensed::regular(), serif_condensed::bold()],
    ];
    let family = FAMILIES
        .iter()
        .position(|name| name.eq_ignore_ascii_case(family))?;
    let style = (usize::from(bold) + 2 * usize::from(italic)) % files[family].len();
    let parse = || {
        Font::parse(Arc::new(Cow::Borrowed(files[family][style])), 0)
            .expect("a built-in font parses")
    };
    Some(PARSED[family][style].get_or_init(parse).clone())
}
