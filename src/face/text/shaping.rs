//! Shapes a word into glyphs. Words repeat across a deck, so each thread remembers them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use harfrust::{Buffer, Direction, Feature, Script, ShapeOptions, ShapePlan, ShaperFont, Tag};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::{Style, scripts};
use crate::face::fonts::{Font, FontList, blank};
use crate::face::symbol::{Emoji, Icon, Symbol};
use crate::guard::guarded;

/// The size of a small capital that is made from a capital.
const SMALL_CAPITAL: f32 = 0.76;

/// A word's glyphs from left to right, measured in ems.
#[derive(Default)]
pub struct Word {
    pub glyphs: Vec<WordGlyph>,
    pub fonts: Vec<Arc<Font>>,
    pub width: f32,
    /// The characters that no font has.
    pub missing: Vec<char>,
    /// Whether its glyphs are letters of one font and size, which say its text in order. Most words' are.
    pub is_plain: bool,
    /// The box around its glyphs' ink.
    pub ink: Option<[f32; 4]>,
}

pub struct WordGlyph {
    pub id: u16,
    /// An index into the word's fonts.
    pub font: u16,
    pub x: f32,
    pub y: f32,
    /// The bytes of the word that it stands for. They are empty for a cluster's later glyphs.
    pub text: Range<u32>,
    /// Left, top, right and bottom of its ink, from its own origin.
    pub ink: Option<[f32; 4]>,
    /// Its size, as a share of the text's.
    pub scale: f32,
    /// What is drawn over `ink`, if the glyph is a blank one.
    pub symbol: Option<Symbol>,
}

impl Word {
    fn summed_up(self, text: &str) -> Word {
        let is_letter = |glyph: &WordGlyph| glyph.symbol.is_none() && glyph.scale == 1.0;
        let follows = |at: u32, glyph: &WordGlyph| {
            (glyph.text.start == at && (1..256).contains(&glyph.text.len()))
                .then_some(glyph.text.end)
        };
        let is_plain = self.fonts.len() == 1
            && self.glyphs.iter().all(is_letter)
            && self.glyphs.iter().try_fold(0, follows) == Some(text.len() as u32)
            && !text.contains('\u{ad}');
        let inks = self
            .glyphs
            .iter()
            .filter_map(|&WordGlyph { x, y, ink, .. }| {
                ink.map(|[a, b, c, d]| [x + a, y + b, x + c, y + d])
            });
        Word {
            is_plain,
            ink: inks.reduce(around_both),
            ..self
        }
    }

    pub fn of_icon(icon: Icon) -> Word {
        let mut word = Word::default();
        word.add_symbol(Symbol::Icon(icon), 0..0);
        word
    }

    /// A symbol is centred on the capitals. An icon has a margin of its own.
    fn add_symbol(&mut self, symbol: Symbol, text: Range<usize>) {
        const MIDDLE: f32 = -0.36;
        let (id, advance, side) = match symbol {
            Symbol::Emoji(emoji) => (blank::glyph_of_emoji(emoji.number()), blank::ADVANCE, 1.1),
            Symbol::Icon(_) => (0, 1.16, 1.16),
        };
        if self
            .fonts
            .last()
            .is_none_or(|font| !Arc::ptr_eq(font, blank::font()))
        {
            self.fonts.push(blank::font().clone());
        }
        self.glyphs.push(WordGlyph {
            id,
            font: u16::try_from(self.fonts.len() - 1).unwrap_or(u16::MAX),
            x: self.width,
            y: 0.0,
            text: text.start as u32..text.end as u32,
            ink: Some([
                (advance - side) / 2.0,
                MIDDLE - side / 2.0,
                (advance + side) / 2.0,
                MIDDLE + side / 2.0,
            ]),
            scale: 1.0,
            symbol: Some(symbol),
        });
        self.width += advance;
    }
}

pub fn around_both(a: [f32; 4], b: [f32; 4]) -> [f32; 4] {
    [
        a[0].min(b[0]),
        a[1].min(b[1]),
        a[2].max(b[2]),
        a[3].max(b[3]),
    ]
}

/// For keys that are hashes already.
#[derive(Default)]
struct Unhashed(u64);

impl Hasher for Unhashed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes
            .first_chunk()
            .map_or(0, |first| u64::from_ne_bytes(*first));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// By the list of fonts with the features, the font, the script and the direction.
type Plans = HashMap<(u64, u64, Script, bool), ShapePlan>;

#[derive(Default)]
struct Memory {
    words: HashMap<u128, Rc<Word>, BuildHasherDefault<Unhashed>>,
    plans: Plans,
}

thread_local! {
    static MEMORY: RefCell<Memory> = RefCell::default();
}

/// `joining` is the font for letters that join up, which break apart if they come from several.
pub fn shape(text: &str, style: &Style, rtl: bool, joining: Option<&Arc<Font>>) -> Rc<Word> {
    const MOST_WORDS: usize = 20_000;
    let request = Request {
        text,
        style,
        rtl,
        joining,
    };
    let seed = (request.settings() << 1 | u64::from(rtl))
        ^ joining.map_or(0, |font| (font.serial + 1) << 36);
    let key = xxh3_128_with_seed(text.as_bytes(), seed);
    MEMORY.with_borrow_mut(|memory| {
        if let Some(word) = memory.words.get(&key) {
            return word.clone();
        }
        if memory.words.len() >= MOST_WORDS {
            *memory = Memory::default();
        }
        let mut word = Word::default();
        let mut stretches = request.split(&mut word.missing);
        if rtl {
            stretches.reverse();
        }
        for stretch in stretches {
            if let Some(emoji) = stretch.emoji {
                word.add_symbol(Symbol::Emoji(emoji), stretch.range);
            } else if guarded(|| request.shape(&stretch, &mut memory.plans, &mut word))
                .flatten()
                .is_none()
            {
                word.missing.extend(text[stretch.range].chars());
            }
        }
        memory
            .words
            .entry(key)
            .or_insert(Rc::new(word.summed_up(text)))
            .clone()
    })
}

/// Part of a word in one font and one script, or one emoji.
struct Stretch {
    range: Range<usize>,
    font: Arc<Font>,
    script: Script,
    /// Whether it is small letters, to be set as small capitals.
    small: bool,
    emoji: Option<Emoji>,
}

/// The emoji that `text` starts with and its length, unless it is to print as a letter does.
fn emoji_at(text: &str, fonts: &FontList) -> Option<(Emoji, usize)> {
    const AS_TEXT: char = '\u{fe0e}';
    let (emoji, length) = Emoji::starting(text)?;
    let is_text = text[..length].parse().is_ok_and(|c: char| {
        match emoji.is_sign() || text[length..].starts_with(AS_TEXT) {
            true => fonts.listed(&[c]).is_some_and(|font| font.draws(c)),
            false => fonts.draws_emoji(c),
        }
    });
    (!is_text).then_some((emoji, length))
}

/// Spaces, joiners and selectors, which the shaper handles even if the font lacks them.
fn is_unseen(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0020}'..='\u{e007f}')
}

struct Request<'a> {
    text: &'a str,
    style: &'a Style,
    rtl: bool,
    joining: Option<&'a Arc<Font>>,
}

impl Request<'_> {
    /// The features that are not as the font has them.
    fn features(&self) -> [(bool, &'static [u8; 4], u32); 3] {
        let style = self.style;
        [
            (style.letter_spacing != 0.0, b"liga", 0),
            (!style.kerning, b"kern", 0),
            (style.small_caps, b"smcp", 1),
        ]
    }

    /// A number for the fonts and the features.
    fn settings(&self) -> u64 {
        self.features()
            .iter()
            .fold(self.style.fonts.serial, |bits, (is_set, ..)| {
                bits << 1 | u64::from(*is_set)
            })
    }

    fn split(&self, missing: &mut Vec<char>) -> Vec<Stretch> {
        let fonts = &*self.style.fonts;
        let mut stretches = Vec::<Stretch>::new();
        for (at, c) in self.text.char_indices() {
            if stretches.last().is_some_and(|last| at < last.range.end) {
                continue;
            }
            let script = harfrust::unicode::script(c as u32);
            if let Some((emoji, length)) = emoji_at(&self.text[at..], fonts) {
                let font = blank::font().clone();
                stretches.push(Stretch {
                    range: at..at + length,
                    font,
                    script,
                    small: false,
                    emoji: Some(emoji),
                });
                continue;
            }
            let last = stretches.last().filter(|last| last.emoji.is_none());
            let is_attached = is_unseen(c)
                || script == Script::INHERITED && last.is_some_and(|last| last.font.has(c));
            let font = if is_attached {
                Some(last.map_or(fonts.first(), |last| &last.font).clone())
            } else {
                self.joining
                    .filter(|_| scripts::is_joined_up(c))
                    .cloned()
                    .or_else(|| fonts.for_character(c))
            };
            let font = font.unwrap_or_else(|| {
                missing.push(c);
                fonts.first().clone()
            });
            let small = if is_attached {
                last.is_some_and(|last| last.small)
            } else {
                self.style.small_caps && c.is_lowercase()
            };
            let neutral =
                |script| [Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(&script);
            match stretches.last_mut() {
                Some(last)
                    if (last.font.serial, last.small) == (font.serial, small)
                        && (neutral(script) || neutral(last.script) || script == last.script) =>
                {
                    last.range.end = at + c.len_utf8();
                    last.script = if neutral(script) { last.script } else { script };
                }
                _ => stretches.push(Stretch {
                    range: at..at + c.len_utf8(),
                    font,
                    script,
                    small,
                    emoji: None,
                }),
            }
        }
        stretches
    }

    fn glyphs(&self, stretch: &Stretch, capitals: bool, plans: &mut Plans) -> Option<Buffer> {
        let Stretch {
            range,
            font,
            script,
            ..
        } = stretch;
        let direction = if self.rtl {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        };
        let set = self.features().into_iter().filter(|(is_set, ..)| *is_set);
        let features: Vec<Feature> = set
            .map(|(_, tag, value)| Feature::new(Tag::new(tag), value, ..))
            .collect();
        let language = self.style.fonts.language.as_ref();
        let plan = plans
            .entry((self.settings(), font.serial, *script, self.rtl))
            .or_insert_with(|| {
                ShapePlan::new(&font.shaping, direction, Some(*script), language, &features)
            });
        let mut buffer = Buffer::new();
        let text = &self.text[range.clone()];
        if capitals {
            for (at, c) in text.char_indices() {
                for c in c.to_uppercase() {
                    buffer.push(c.into(), at as u32);
                }
            }
        } else {
            buffer.push_str(text);
        }
        buffer.set_direction(direction);
        buffer.set_script(Some(*script));
        buffer.set_language(language.cloned());
        let options = ShapeOptions::new().plan(Some(plan)).features(&features);
        harfrust::shape(&ShaperFont::new(&font.shaping), &mut buffer, options).ok()?;
        Some(buffer)
    }

    fn shape(&self, stretch: &Stretch, plans: &mut Plans, word: &mut Word) -> Option<()> {
        let Stretch { range, font, .. } = stretch;
        let mut buffer = self.glyphs(stretch, false, plans)?;
        let mut scale = 1.0;
        // A font with no small capitals leaves a letter as it is.
        let is_unchanged = |info: &harfrust::GlyphInfo| {
            let letter = self
                .text
                .get(range.start + info.cluster as usize..)
                .and_then(|rest| rest.chars().next());
            letter.is_some_and(|c| c.is_lowercase() && font.glyph(c) == Some(info.glyph_id as u16))
        };
        if stretch.small && buffer.glyph_infos().iter().any(is_unchanged) {
            buffer = self.glyphs(stretch, true, plans)?;
            scale = SMALL_CAPITAL;
        }
        let shaper = ShaperFont::new(&font.shaping);
        let mut starts: Vec<u32> = buffer
            .glyph_infos()
            .iter()
            .map(|info| info.cluster)
            .collect();
        starts.sort_unstable();
        let em = |units: i32| units as f32 / font.units_per_em() * scale;
        let mut last_cluster = None;
        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let next = starts
                .get(starts.partition_point(|&start| start <= info.cluster))
                .copied();
            let end = if last_cluster.replace(info.cluster) == Some(info.cluster) {
                info.cluster
            } else {
                next.unwrap_or(range.len() as u32)
            };
            let ink = shaper
                .glyph_extents(info.glyph_id.into())
                .filter(|extents| extents.width != 0);
            word.glyphs.push(WordGlyph {
                id: info.glyph_id as u16,
                font: u16::try_from(word.fonts.len()).ok()?,
                x: word.width + em(position.x_offset),
                y: -em(position.y_offset),
                text: range.start as u32 + info.cluster..range.start as u32 + end,
                ink: ink.map(|ink| {
                    [
                        em(ink.x_bearing),
                        -em(ink.y_bearing),
                        em(ink.x_bearing) + em(ink.width),
                        -em(ink.y_bearing) - em(ink.height),
                    ]
                }),
                scale,
                symbol: None,
            });
            word.width += em(position.x_advance);
        }
        word.fonts.push(font.clone());
        Some(())
    }
}
