//! The fonts inside the program, which make a game print the same on every machine.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use super::Font;

pub const TEXT: &str = "Noto Sans";
/// Has symbols such as ♥ ★ → ✓, and Hebrew and Arabic.
pub const SYMBOLS: &str = "DejaVu Sans";
pub const SERIF: &str = "DejaVu Serif";
pub const MONO: &str = "DejaVu Sans Mono";
pub const FAMILIES: [&str; 4] = [TEXT, SYMBOLS, SERIF, MONO];

pub fn font(family: &str, bold: bool, italic: bool) -> Option<Arc<Font>> {
    use dejavu::{sans, sans_mono, serif};
    static PARSED: [[OnceLock<Arc<Font>>; 4]; 4] = [const { [const { OnceLock::new() }; 4] }; 4];
    let files = [
        [notosans::REGULAR_TTF, notosans::BOLD_TTF, notosans::ITALIC_TTF, notosans::BOLD_ITALIC_TTF],
        [sans::regular(), sans::bold(), sans::oblique(), sans::bold_oblique()],
        [serif::regular(), serif::bold(), serif::italic(), serif::bold_italic()],
        [sans_mono::regular(), sans_mono::bold(), sans_mono::oblique(), sans_mono::bold_oblique()],
    ];
    let family = FAMILIES.iter().position(|name| name.eq_ignore_ascii_case(family))?;
    let style = usize::from(bold) + 2 * usize::from(italic);
    let parse = || Font::parse(Arc::new(Cow::Borrowed(files[family][style])), 0).expect("a built-in font parses");
    Some(PARSED[family][style].get_or_init(parse).clone())
}
