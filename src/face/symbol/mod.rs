//! The built-in pictures: emoji in colour, and icons that take the text's.

mod catalogue;
mod credits;
mod drawing;
mod picture;
mod qr;

pub use credits::Credits;
pub use drawing::Look;
pub use picture::Shown;

use crate::diag::{Code, Finding};
use crate::game::{Field, Fields, Picture};
use catalogue::{EMOJI, Entry, ICONS, SHORTCODES};

/// Asks for the character before it as an emoji.
const AS_EMOJI: char = '\u{fe0f}';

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
        match text.chars().next()? {
            '0'..='9' | '#' | '*' if text[1..].starts_with([AS_EMOJI, '\u{20e3}']) => {}
            '©' | '®' | '\u{203c}'..='\u{3299}' | '\u{1f000}'.. => {}
            _ => return None,
        }
        let mut key = String::new();
        let mut longest = None;
        for (at, c) in text.char_indices() {
            let end = at + c.len_utf8();
            if c == AS_EMOJI {
                longest =
                    longest.map(|(emoji, length)| (emoji, if length == at { end } else { length }));
                continue;
            }
            key.push(c);
            match EMOJI.starting_with(&key).next() {
                Some(entry) if entry.field(0) == key => longest = Some((Emoji(entry), end)),
                Some(_) => {}
                None => break,
            }
        }
        longest
    }

    /// Counts from 0 with no gaps.
    pub fn number(self) -> u16 {
        self.0.field(2).parse().unwrap_or(0)
    }

    /// The characters that always print as this emoji.
    pub fn text(self) -> &'static str {
        self.0.field(3)
    }

    /// Whether Unicode has it print as text unless U+FE0F follows, as ♥ does.
    pub fn is_sign(self) -> bool {
        self.text().ends_with(AS_EMOJI)
    }
}

impl Symbol {
    /// The icon of this name, or else the emoji. Case, hyphens and underscores make no difference.
    pub fn named(name: &str) -> Option<Symbol> {
        let name = plain(name);
        ICONS
            .get(&name)
            .map(|entry| Symbol::Icon(Icon(entry)))
            .or_else(|| by_shortcode(SHORTCODES.get(&name)?))
    }

    /// What `reference` means if it is one emoji, or a built-in `:name:`.
    pub fn of(reference: &str) -> Option<Symbol> {
        let reference = reference.trim();
        let emoji = || Emoji::starting(reference).filter(|(_, length)| *length == reference.len());
        between_colons(reference).map_or_else(
            || emoji().map(|(emoji, _)| Symbol::Emoji(emoji)),
            Symbol::named,
        )
    }

    /// Each name that has all of `words` in it or in its emoji's description, the likeliest first.
    pub fn search(words: &[String]) -> Vec<(&'static str, Symbol)> {
        let icons = ICONS
            .starting_with("")
            .map(|entry| (entry.field(2), Symbol::Icon(Icon(entry))));
        let emoji = SHORTCODES
            .starting_with("")
            .filter_map(|entry| Some((entry.field(1), by_shortcode(entry)?)));
        let words: Vec<String> = words
            .iter()
            .flat_map(|words| words.split_whitespace())
            .map(plain)
            .collect();
        let whole = words.concat();
        let rank = |(name, symbol): (&'static str, Symbol)| {
            let about = if let Symbol::Emoji(emoji) = symbol {
                emoji.0.field(4).to_lowercase()
            } else {
                String::new()
            };
            let is_word = |word: &String| {
                name.split('-')
                    .chain(about.split([' ', ':', ',']))
                    .any(|own| own == word)
            };
            let is_part = |word: &String| plain(name).contains(word) || about.contains(word);
            let rank = (
                plain(name) != whole,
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
pub fn find<'a>(name: &str, own: &'a Fields) -> Option<Shown<'a>> {
    match own.get(name) {
        Some(Field::Picture(picture)) => Some(Shown::of(picture)),
        _ => Symbol::named(name).map(Shown::Symbol),
    }
}

/// Whether a cell holds just an emoji or a known `:name:`, and so can be shown as a picture.
pub fn is_symbol(cell: &str, own: &Fields) -> bool {
    between_colons(cell.trim()).map_or_else(
        || Symbol::of(cell).is_some(),
        |name| find(name, own).is_some(),
    )
}

/// Whether a picture is built in, and so has no file.
pub fn is_built_in(picture: &Picture) -> bool {
    matches!(Shown::of(picture), Shown::Symbol(_))
}

/// For a `:name:` in text that stands for nothing.
pub fn unknown(name: &str, own: &Fields) -> Finding {
    Finding::new(
        Code::UnknownIcon,
        format!("`:{name}:` is not an icon, so it prints as typed"),
    )
    .hint(format!("{}; `\\:{name}:` is plain text", hint(name, own)))
}

/// The name that a slip of the finger would have turned into this one.
pub fn nearest<'a>(name: &str, own: &'a Fields) -> Option<&'a str> {
    let plain = plain(name);
    let initial: String = plain.chars().take(1).collect();
    let icons = ICONS.starting_with(&initial).map(|entry| entry.field(2));
    let built_in = icons.chain(
        SHORTCODES
            .starting_with(&initial)
            .map(|entry| entry.field(1)),
    );
    let known = own
        .iter()
        .map(|(name, _)| name)
        .chain(built_in.map(|name| name as &str));
    let near = known.filter(|known| known.len().abs_diff(name.len()) <= 2);
    let nearest = near
        .map(|known| (strsim::osa_distance(&plain, &self::plain(known)), known))
        .min_by_key(|pair| pair.0);
    nearest
        .filter(|(slips, _)| *slips <= 1 + plain.len() / 6)
        .map(|(_, known)| known)
}

fn hint(name: &str, own: &Fields) -> String {
    let guess =
        nearest(name, own).map_or(String::new(), |known| format!("did you mean `:{known}:`? "));
    format!("{guess}`gamepress icons WORD` finds an icon, and [icons] adds your own")
}

fn by_shortcode(shortcode: Entry) -> Option<Symbol> {
    EMOJI
        .get(shortcode.field(2))
        .map(|entry| Symbol::Emoji(Emoji(entry)))
}

fn between_colons(text: &str) -> Option<&str> {
    text.strip_prefix(':')?.strip_suffix(':')
}

fn plain(name: &str) -> String {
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
        let emoji = EMOJI
            .starting_with("")
            .map(|entry| (entry.field(3).to_owned(), Symbol::Emoji(Emoji(entry))));
        let icons = ICONS
            .starting_with("")
            .map(|entry| (format!(":{}:", entry.field(2)), Symbol::Icon(Icon(entry))));
        let all: Vec<_> = emoji.chain(icons).collect();
        assert!(all.len() > 7000);
        for (reference, symbol) in all {
            assert_eq!(Symbol::of(&reference), Some(symbol));
            assert!(
                !symbol.scene(Look::PLAIN, 20.0).nodes.is_empty(),
                "{reference}"
            );
        }
    }
}
