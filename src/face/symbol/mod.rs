//! The built-in pictures: emoji in colour, and icons that take the text's.
//!
//! Emoji are Twemoji, and icons are Material Design Icons. `build/` packs both into the program,
//! with sorted tables of their names (`catalogue`).

mod catalogue;
mod credits;
mod drawing;
mod picture;
mod qr;

pub use credits::Credits;
pub use drawing::SymbolStyle;
pub use picture::PictureSource;

use crate::diag::{Code, Finding};
use crate::game::{Field, Fields, Picture};
use catalogue::{EMOJI, Entry, ICONS, SHORTCODES, column};

/// Variation selector 16, which asks for emoji presentation of the character before it.
const AS_EMOJI: char = '\u{fe0f}';
/// The combining enclosing keycap, as in 1️⃣.
const KEYCAP: char = '\u{20e3}';

/// A built-in picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Symbol {
    Emoji(Emoji),
    Icon(Icon),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Emoji(Entry);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Icon(Entry);

impl Emoji {
    /// The longest emoji that `text` starts with, and its length there.
    pub fn starting(text: &str) -> Option<(Emoji, usize)> {
        // Most characters start no emoji, and need no search.
        match text.chars().next()? {
            '0'..='9' | '#' | '*' if text[1..].starts_with([AS_EMOJI, KEYCAP]) => {}
            '©' | '®' | '\u{203c}'..='\u{3299}' | '\u{1f000}'.. => {}
            _ => return None,
        }
        let mut key = String::new();
        let mut longest = None;
        for (at, c) in text.char_indices() {
            let end = at + c.len_utf8();
            if c == AS_EMOJI {
                // Keys have no selectors, but one that follows a match belongs to it.
                if let Some((_, length)) = &mut longest
                    && *length == at
                {
                    *length = end;
                }
                continue;
            }
            key.push(c);
            match EMOJI.starting_with(&key).next() {
                Some(entry) if entry.key() == key => longest = Some((Emoji(entry), end)),
                Some(_) => {}
                None => break,
            }
        }
        longest
    }

    /// Its index among all emoji.
    pub fn number(self) -> u16 {
        self.0.field(column::EMOJI_NUMBER).parse().unwrap_or(0)
    }

    /// The characters that always print as this emoji.
    pub fn text(self) -> &'static str {
        self.0.field(column::EMOJI_TEXT)
    }

    /// Whether its default presentation is text, so that it is an emoji only if U+FE0F follows, as
    /// with ♥.
    pub fn is_sign(self) -> bool {
        self.text().ends_with(AS_EMOJI)
    }
}

impl Symbol {
    /// The icon of this name, or else the emoji. Case, hyphens and underscores make no difference.
    pub fn named(name: &str) -> Option<Symbol> {
        let name = normalise(name);
        ICONS
            .get(&name)
            .map(|entry| Symbol::Icon(Icon(entry)))
            .or_else(|| by_shortcode(SHORTCODES.get(&name)?))
    }

    /// What `reference` means if it is one emoji, or a built-in `:name:`.
    pub fn of(reference: &str) -> Option<Symbol> {
        let reference = reference.trim();
        if let Some(name) = between_colons(reference) {
            return Symbol::named(name);
        }
        let (emoji, length) = Emoji::starting(reference)?;
        (length == reference.len()).then_some(Symbol::Emoji(emoji))
    }

    /// Each name that has all of `words` in it or in its emoji's description, the likeliest first.
    pub fn search(words: &[String]) -> Vec<(&'static str, Symbol)> {
        let icons = ICONS
            .starting_with("")
            .map(|entry| (entry.field(column::ICON_NAME), Symbol::Icon(Icon(entry))));
        let emoji = SHORTCODES
            .starting_with("")
            .filter_map(|entry| Some((entry.field(column::SHORTCODE_NAME), by_shortcode(entry)?)));
        let words: Vec<String> = words
            .iter()
            .flat_map(|words| words.split_whitespace())
            .map(normalise)
            .collect();
        let whole = words.concat();
        let rank = |(name, symbol): (&'static str, Symbol)| {
            let about = if let Symbol::Emoji(emoji) = symbol {
                emoji.0.field(column::EMOJI_DESCRIPTION).to_lowercase()
            } else {
                String::new()
            };
            let is_word = |word: &String| {
                name.split('-')
                    .chain(about.split([' ', ':', ',']))
                    .any(|own| own == word)
            };
            let is_part = |word: &String| normalise(name).contains(word) || about.contains(word);
            // Exact names come first, then whole words, then short names.
            let rank = (
                normalise(name) != whole,
                !words.iter().all(is_word),
                name.matches('-').count(),
            );
            words.iter().all(is_part).then_some((rank, name, symbol))
        };
        let mut found: Vec<_> = icons.chain(emoji).filter_map(rank).collect();
        found.sort_by_key(|(rank, name, _)| (*rank, *name));
        found
            .into_iter()
            .map(|(_, name, symbol)| (name, symbol))
            .collect()
    }
}

/// What a name stands for. A game's own `[icons]` win, and may themselves name a symbol.
pub fn find<'a>(name: &str, own: &'a Fields) -> Option<PictureSource<'a>> {
    match own.get(name) {
        Some(Field::Picture(picture)) => Some(PictureSource::of(picture)),
        _ => Symbol::named(name).map(PictureSource::Symbol),
    }
}

/// Whether a cell holds just an emoji or a known `:name:`, and so can be shown as a picture.
pub fn is_symbol(cell: &str, own: &Fields) -> bool {
    match between_colons(cell.trim()) {
        Some(name) => find(name, own).is_some(),
        None => Symbol::of(cell).is_some(),
    }
}

/// Whether a picture is built in, and so has no file.
pub fn is_built_in(picture: &Picture) -> bool {
    matches!(PictureSource::of(picture), PictureSource::Symbol(_))
}

/// The warning for a `:name:` in text that names no icon.
pub fn unknown(name: &str, own: &Fields) -> Finding {
    Finding::new(
        Code::UnknownIcon,
        format!("`:{name}:` is not an icon, so it prints as typed"),
    )
    .hint(format!("{}; `\\:{name}:` is plain text", hint(name, own)))
}

/// The known name of which `name` is most likely a typo, by optimal string alignment distance. Only
/// built-in names with the same initial are tried.
pub fn nearest<'a>(name: &str, own: &'a Fields) -> Option<&'a str> {
    let key = normalise(name);
    let initial: String = key.chars().take(1).collect();
    let icons = ICONS
        .starting_with(&initial)
        .map(|entry| entry.field(column::ICON_NAME));
    let built_in = icons.chain(
        SHORTCODES
            .starting_with(&initial)
            .map(|entry| entry.field(column::SHORTCODE_NAME)),
    );
    let known = own
        .iter()
        .map(|(name, _)| name)
        .chain(built_in.map(|name| name as &str));
    let near = known.filter(|known| known.len().abs_diff(name.len()) <= 2);
    let nearest = near
        .map(|known| (strsim::osa_distance(&key, &normalise(known)), known))
        .min_by_key(|pair| pair.0);
    nearest
        .filter(|(distance, _)| *distance <= 1 + key.len() / 6)
        .map(|(_, known)| known)
}

fn hint(name: &str, own: &Fields) -> String {
    let guess =
        nearest(name, own).map_or(String::new(), |known| format!("did you mean `:{known}:`? "));
    format!("{guess}`gamepress icons WORD` finds an icon, and [icons] adds your own")
}

fn by_shortcode(shortcode: Entry) -> Option<Symbol> {
    EMOJI
        .get(shortcode.field(column::SHORTCODE_EMOJI))
        .map(|entry| Symbol::Emoji(Emoji(entry)))
}

fn between_colons(text: &str) -> Option<&str> {
    text.strip_prefix(':')?.strip_suffix(':')
}

/// A name as a lookup key: in lower case, without separators.
fn normalise(name: &str) -> String {
    name.chars()
        .filter(|c| !matches!(c, '-' | '_' | ':'))
        .flat_map(char::to_lowercase)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sequence_is_one_emoji() {
        for text in [
            "🐉",
            "🇧🇬",
            "👍🏽",
            "1️⃣",
            "1⃣",
            "👨‍👩‍👧‍👦",
            "❤️‍🔥",
            "❤‍🔥",
            "🏴󠁧󠁢󠁷󠁬󠁳󠁿",
            "♥️",
            "👩🏿‍🤝‍👨🏻",
            "👁️‍🗨️",
        ] {
            assert_eq!(
                Emoji::starting(&format!("{text}🐉")).map(|(_, length)| length),
                Some(text.len()),
                "{text}"
            );
        }
        assert!(
            ["1", "#1", "★", "a", "中", ""]
                .iter()
                .all(|text| Emoji::starting(text).is_none())
        );
    }

    #[test]
    fn every_symbol_is_found_and_drawn() {
        let emoji = EMOJI.starting_with("").map(|entry| {
            (
                entry.field(column::EMOJI_TEXT).to_owned(),
                Symbol::Emoji(Emoji(entry)),
            )
        });
        let icons = ICONS.starting_with("").map(|entry| {
            (
                format!(":{}:", entry.field(column::ICON_NAME)),
                Symbol::Icon(Icon(entry)),
            )
        });
        let all: Vec<_> = emoji.chain(icons).collect();
        assert!(all.len() > 7000);
        for (reference, symbol) in all {
            assert_eq!(Symbol::of(&reference), Some(symbol));
            assert!(
                !symbol.scene(SymbolStyle::PLAIN, 20.0).nodes.is_empty(),
                "{reference}"
            );
        }
    }
}
