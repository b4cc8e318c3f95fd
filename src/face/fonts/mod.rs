//! Chooses fonts: the game's own first, then the built-in ones, then the system's.
//!
//! A [`FontBook`] resolves a CSS `font-family` to a [`FontList`], which is the fallback chain for
//! each character. System fonts come last, so that a game prints the same on every machine whenever
//! it can.

pub mod blank;
mod built_in;
mod coverage;
mod font;
mod system;
mod web;

use std::collections::HashMap;
use std::sync::{Arc, RwLock};

use svgtypes::FontFamily;

pub use font::Font;

use crate::diag::{Finding, Findings, Result, suggest};
use crate::files::FileKind;
use crate::game::{Game, Ink};

/// Common web fonts. Before a generic family, one of these only means "any plain font", so its
/// absence is not reported.
const WEB_SAFE_FAMILIES: &[&str] = &[
    "Arial",
    "Helvetica",
    "Helvetica Neue",
    "Verdana",
    "Segoe UI",
    "system-ui",
    "Georgia",
    "Times",
    "Times New Roman",
    "Courier",
    "Courier New",
];

/// The weight, from 1 to 1000 as in CSS, and the slant that a text asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FontVariant {
    pub weight: u16,
    pub italic: bool,
}

impl FontVariant {
    pub const REGULAR: FontVariant = FontVariant {
        weight: 400,
        italic: false,
    };

    pub fn is_bold(self) -> bool {
        self.weight >= 600
    }

    /// A sort key for how badly a face matches. Slant matters more than weight.
    fn distance(self, weight: u16, italic: bool) -> (bool, u16) {
        (italic != self.italic, weight.abs_diff(self.weight))
    }
}

/// The fonts to try, in order, for each character of a text.
#[derive(Debug)]
pub struct FontList {
    /// Unique in this process, for caches.
    pub serial: u64,
    pub wanted: FontVariant,
    pub language: Option<harfrust::Language>,
    /// The family that was asked for and not found.
    pub missing: Option<String>,
    /// What emoji print in.
    pub ink: Ink,
    fonts: Vec<Arc<Font>>,
}

impl FontList {
    /// The primary font, whose metrics set the line. A list is never empty.
    pub fn first(&self) -> &Arc<Font> {
        &self.fonts[0]
    }

    pub fn for_character(&self, c: char) -> Option<Arc<Font>> {
        self.for_all(&[c])
    }

    /// The first font that has every one of these characters.
    pub fn for_all(&self, all: &[char]) -> Option<Arc<Font>> {
        self.listed(all)
            .or_else(|| system::by_characters(all, self.wanted))
    }

    /// The same, but never one that only this machine happens to have.
    pub fn listed(&self, all: &[char]) -> Option<Arc<Font>> {
        let has_all = |font: &Arc<Font>| all.iter().all(|c| font.has(*c));
        let plain_symbols = || built_in::font(built_in::SYMBOLS, false, false).filter(has_all);
        self.fonts
            .iter()
            .find(|font| has_all(font))
            .cloned()
            .or_else(plain_symbols)
    }

    /// Whether the game chose a font that has its own drawing of an emoji.
    pub fn draws_emoji(&self, c: char) -> bool {
        let is_built_in = |font: &Font| {
            font.families
                .iter()
                .any(|name| built_in::FAMILIES.contains(&name.as_str()))
        };
        self.listed(&[c])
            .is_some_and(|font| !is_built_in(&font) && font.draws(c))
    }
}

/// A game's fonts, and a cache of the lists made from them.
#[derive(Default)]
pub struct FontBook {
    /// The faces of the files in `print.fonts`.
    own: Vec<Arc<Font>>,
    language: Option<harfrust::Language>,
    ink: Option<Ink>,
    lists: RwLock<HashMap<(String, FontVariant), Arc<FontList>>>,
}

impl FontBook {
    /// Loads the game's own fonts. One that cannot be read is reported, and left out.
    pub fn of(game: &Game, findings: &mut Findings) -> FontBook {
        let mut own = Vec::new();
        for (pattern, at) in &game.print.fonts {
            let loaded = load(game, pattern).map_err(|findings| findings.or_at(at));
            if let Some(fonts) = findings.keep(loaded) {
                own.extend(fonts);
            }
        }
        FontBook {
            own,
            language: game.lang.parse().ok(),
            ink: Some(game.print.ink),
            lists: RwLock::default(),
        }
    }

    /// `families` is a CSS `font-family`, or empty for the default.
    pub fn list(&self, families: &str, wanted: FontVariant) -> Arc<FontList> {
        let key = (families.to_owned(), wanted);
        if let Some(list) = self.lists.read().expect("no holder panics").get(&key) {
            return list.clone();
        }
        let list = Arc::new(self.choose(families, wanted));
        self.lists
            .write()
            .expect("no holder panics")
            .entry(key)
            .or_insert(list)
            .clone()
    }

    /// The hint for a family that was not found, which suggests a similar name.
    pub fn hint_for_missing(&self, family: &str) -> String {
        let own = self
            .own
            .iter()
            .flat_map(|font| font.families.first())
            .map(String::as_str);
        let known: indexmap::IndexSet<&str> = own.chain(built_in::FAMILIES).collect();
        format!(
            "add its file to `fonts` under [print]; or {}",
            suggest(family, known)
        )
    }

    /// Builds a fallback chain: the families named, then the game's own fonts, then the built-in
    /// defaults.
    fn choose(&self, families: &str, wanted: FontVariant) -> FontList {
        let built_in = |family: &str| built_in::font(family, wanted.is_bold(), wanted.italic);
        let unparsed = |_| {
            vec![FontFamily::Named(
                families.trim_matches(['\'', '"', ' ']).into(),
            )]
        };
        let mut fonts = Vec::new();
        let mut missing = None;
        let mut found = false;
        let families = svgtypes::parse_font_families(families).unwrap_or_else(unparsed);
        let has_fallback = families
            .iter()
            .any(|family| !matches!(family, FontFamily::Named(_)));
        for family in families {
            match family {
                FontFamily::Serif => fonts.extend(built_in(built_in::SERIF)),
                FontFamily::Monospace => fonts.extend(built_in(built_in::MONO)),
                // `Sans` is Inkscape's word for the default.
                FontFamily::Named(name)
                    if !name.is_empty() && !name.eq_ignore_ascii_case("sans") =>
                {
                    let mut font = self.own_family(&name, wanted).or_else(|| built_in(&name));
                    // Scanning the system is slow, so it is not done for a mere fallback.
                    if font.is_none() && !found {
                        font = system::by_family(&name, wanted);
                    }
                    let is_web_safe = WEB_SAFE_FAMILIES
                        .iter()
                        .any(|stock| stock.eq_ignore_ascii_case(&name));
                    if let Some(font) = font {
                        fonts.push(font);
                        found = true;
                    } else if !(has_fallback && is_web_safe) {
                        missing.get_or_insert(name);
                    }
                }
                _ => break,
            }
        }
        for font in &self.own {
            let nearest = font
                .families
                .first()
                .and_then(|name| self.own_family(name, wanted));
            fonts.push(nearest.unwrap_or_else(|| font.styled(wanted)));
        }
        fonts.extend(
            [built_in::TEXT, built_in::SYMBOLS]
                .into_iter()
                .filter_map(built_in),
        );
        if found {
            missing = None;
        }
        let language = self.language.clone();
        let ink = self.ink.unwrap_or(Ink::Colour);
        FontList {
            serial: font::next_serial(),
            wanted,
            language,
            missing,
            ink,
            fonts,
        }
    }

    /// The nearest face among the game's own fonts with this family or PostScript name.
    fn own_family(&self, family: &str, wanted: FontVariant) -> Option<Arc<Font>> {
        let named = |font: &&Arc<Font>| {
            font.families
                .iter()
                .chain([&font.postscript_name])
                .any(|name| name.eq_ignore_ascii_case(family))
        };
        let styles = self
            .own
            .iter()
            .filter(named)
            .map(|font| font.styled(wanted));
        styles.min_by_key(|font| wanted.distance(font.weight, font.italic))
    }
}

/// Reads every face of every file that matches a glob pattern.
fn load(game: &Game, pattern: &str) -> Result<Vec<Arc<Font>>> {
    /// More faces than any real collection has.
    const MAX_FACES: u32 = 64;
    let files = game.files();
    let folder = game.folder();
    let mut fonts = Vec::new();
    for name in files.glob(pattern, &folder, FileKind::Font)? {
        let file = files.read(
            &files.find(&name, &[&folder], FileKind::Font)?,
            FileKind::Font,
        )?;
        let data = Arc::new(web::decompress(file).unwrap_or_default());
        let faces = if data.starts_with(b"ttcf") {
            MAX_FACES
        } else {
            1
        };
        let before = fonts.len();
        fonts.extend((0..faces).map_while(|index| Font::parse(data.clone(), index)));
        if fonts.len() == before {
            let hint =
                "use a TrueType, OpenType or WOFF file; download it again if it may be damaged";
            return Err(
                Finding::invalid(format!("`{name}` is not a font that can be read"))
                    .hint(hint)
                    .into(),
            );
        }
    }
    Ok(fonts)
}
