//! The fonts inside the program, which make a game print the same on every machine.

use std::borrow::Cow;
use std::io::Read;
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

#[derive(Clone, Copy)]
enum FontFile {
    Plain(&'static [u8]),
    /// By `build/fonts.rs`.
    Deflated(&'static [u8]),
}

impl FontFile {
    fn bytes(self) -> Cow<'static, [u8]> {
        match self {
            FontFile::Plain(bytes) => bytes.into(),
            FontFile::Deflated(packed) => {
                let mut bytes = Vec::new();
                flate2::bufread::DeflateDecoder::new(packed)
                    .read_to_end(&mut bytes)
                    .expect("the build script packed it");
                bytes.into()
            }
        }
    }
}

macro_rules! packed {
    ($name:literal) => {
        FontFile::Deflated(include_bytes!(concat!(
            env!("OUT_DIR"),
            "/",
            $name,
            ".deflate"
        )))
    };
}

/// A built-in face, parsed on first use. `None` if the family is not built in.
pub fn font(family: &str, bold: bool, italic: bool) -> Option<Arc<Font>> {
    use FontFile::Plain;
    use dejavu::sans;
    static PARSED: [[OnceLock<Arc<Font>>; 4]; 8] = [const { [const { OnceLock::new() }; 4] }; 8];
    // Regular, bold, italic and both, as far as a family has them. The rest are thickened or
    // slanted.
    let files: [&[FontFile]; 8] = [
        &[
            Plain(notosans::REGULAR_TTF),
            Plain(notosans::BOLD_TTF),
            Plain(notosans::ITALIC_TTF),
            Plain(notosans::BOLD_ITALIC_TTF),
        ],
        &[
            Plain(sans::regular()),
            Plain(sans::bold()),
            packed!("sans-2"),
            packed!("sans-3"),
        ],
        &[
            packed!("serif-0"),
            packed!("serif-1"),
            packed!("serif-2"),
            packed!("serif-3"),
        ],
        &[
            packed!("mono-0"),
            packed!("mono-1"),
            packed!("mono-2"),
            packed!("mono-3"),
        ],
        &[
            packed!("libertinus-0"),
            packed!("libertinus-1"),
            packed!("libertinus-2"),
            packed!("libertinus-3"),
        ],
        &[packed!("pt-sans-0"), packed!("pt-sans-1")],
        &[packed!("ubuntu-0")],
        &[packed!("condensed-0"), packed!("condensed-1")],
    ];
    let family = FAMILIES
        .iter()
        .position(|name| name.eq_ignore_ascii_case(family))?;
    let style = (usize::from(bold) + 2 * usize::from(italic)) % files[family].len();
    let parse =
        || Font::parse(Arc::new(files[family][style].bytes()), 0).expect("a built-in font parses");
    Some(PARSED[family][style].get_or_init(parse).clone())
}
