//! Shapes a word into glyphs with harfrust, a port of HarfBuzz.
//!
//! A word is first itemised into segments of one font and script, and each is shaped alone. Words
//! repeat across a deck, so each thread caches them, in ems, for use at any size.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use harfrust::{Buffer, Direction, Feature, Script, ShapeOptions, ShapePlan, ShaperFont, Tag};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::{TextStyle, scripts};
use crate::face::fonts::{Font, FontList, blank};
use crate::face::symbol::{Emoji, Icon, Symbol};
use crate::guard::guarded;

/// The scale of a capital that stands in for a missing small capital.
const SMALL_CAPITAL: f32 = 0.76;
/// A longer cluster is drawn, but its text cannot be copied.
pub const MAX_CLUSTER_BYTES: usize = 255;
pub const SOFT_HYPHEN: char = '\u{ad}';
/// How far above the baseline the middle of a capital lies, in ems.
pub const CAPITAL_MIDDLE: f32 = 0.36;

/// A word's glyphs from left to right, measured in ems.
#[derive(Default)]
pub struct Word {
    pub glyphs: Vec<WordGlyph>,
    pub fonts: Vec<Arc<Font>>,
    pub width: f32,
    /// The characters that no font has.
    pub missing: Vec<char>,
    /// Whether its glyphs are letters of one font and size that map to its text in order. Most
    /// words are, and take a fast path.
    pub is_plain: bool,
    /// The left, top, right and bottom of its glyphs' outlines.
    pub bounds: Option<[f32; 4]>,
}

pub struct WordGlyph {
    pub id: u16,
    /// An index into the word's fonts.
    pub font: u16,
    pub x: f32,
    pub y: f32,
    /// The bytes of the word that it stands for. They are empty for a cluster's later glyphs.
    pub text: Range<u32>,
    /// The left, top, right and bottom of its outline, from its own origin.
    pub bounds: Option<[f32; 4]>,
    /// Its size, as a share of the text's.
    pub scale: f32,
    /// What is drawn over `bounds`, if the glyph is a blank one.
    pub symbol: Option<Symbol>,
}

impl WordGlyph {
    fn bounds_in_word(&self) -> Option<[f32; 4]> {
        let [left, top, right, bottom] = self.bounds?;
        Some([self.x + left, self.y + top, self.x + right, self.y + bottom])
    }
}

impl Word {
    /// Computes `is_plain` and `bounds`, once all glyphs are added.
    fn finish(mut self, text: &str) -> Word {
        let is_letter = |glyph: &WordGlyph| glyph.symbol.is_none() && glyph.scale == 1.0;
        self.is_plain = self.fonts.len() == 1
            && self.glyphs.iter().all(is_letter)
            && self.covers_in_order(text)
            && !text.contains(SOFT_HYPHEN);
        self.bounds = self
            .glyphs
            .iter()
            .filter_map(WordGlyph::bounds_in_word)
            .reduce(union_bounds);
        self
    }

    /// Whether each glyph stands for the next few bytes of `text`, and none are left over.
    fn covers_in_order(&self, text: &str) -> bool {
        let mut end = 0;
        for glyph in &self.glyphs {
            if glyph.text.start != end || !(1..=MAX_CLUSTER_BYTES).contains(&glyph.text.len()) {
                return false;
            }
            end = glyph.text.end;
        }
        end == text.len() as u32
    }

    pub fn of_icon(icon: Icon) -> Word {
        let mut word = Word::default();
        word.add_symbol(Symbol::Icon(icon), 0..0);
        word
    }

    /// A symbol is centred on the capitals. An icon has a margin of its own.
    fn add_symbol(&mut self, symbol: Symbol, text: Range<usize>) {
        const MIDDLE: f32 = -CAPITAL_MIDDLE;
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
            bounds: Some([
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

/// The union of two boxes, each as left, top, right and bottom.
pub fn union_bounds(a: [f32; 4], b: [f32; 4]) -> [f32; 4] {
    [
        a[0].min(b[0]),
        a[1].min(b[1]),
        a[2].max(b[2]),
        a[3].max(b[3]),
    ]
}

/// Shape plans, by `ShapeRequest::settings`, font serial, script and whether it is right to left.
type Plans = HashMap<(u64, u64, Script, bool), ShapePlan>;

#[derive(Default)]
struct Cache {
    /// By a hash of the text and of all else that affects its shaping.
    words: FxHashMap<u128, Rc<Word>>,
    plans: Plans,
}

thread_local! {
    static CACHE: RefCell<Cache> = RefCell::default();
}

/// Shapes one word, or takes it from the cache. `joining` is the one font for all cursive letters,
/// which would not connect if they came from several.
pub fn shape(text: &str, style: &TextStyle, rtl: bool, joining: Option<&Arc<Font>>) -> Rc<Word> {
    const MAX_CACHED_WORDS: usize = 20_000;
    let request = ShapeRequest {
        text,
        style,
        rtl,
        joining,
    };
    let seed = (request.settings() << 1 | u64::from(rtl))
        ^ joining.map_or(0, |font| (font.serial + 1) << 36);
    let key = xxh3_128_with_seed(text.as_bytes(), seed);
    CACHE.with_borrow_mut(|cache| {
        if let Some(word) = cache.words.get(&key) {
            return word.clone();
        }
        if cache.words.len() >= MAX_CACHED_WORDS {
            *cache = Cache::default();
        }
        let word = Rc::new(request.shape_word(&mut cache.plans));
        cache.words.insert(key, word.clone());
        word
    })
}

/// Part of a word in one font and one script, or one emoji.
struct Segment {
    range: Range<usize>,
    font: Arc<Font>,
    script: Script,
    /// Whether it is small letters, to be set as small capitals.
    small: bool,
    emoji: Option<Emoji>,
}

/// The emoji that `text` starts with and its length, unless a font is to draw it as a glyph.
fn emoji_at(text: &str, fonts: &FontList) -> Option<(Emoji, usize)> {
    const AS_TEXT: char = '\u{fe0e}';
    let (emoji, length) = Emoji::starting(text)?;
    if let Ok(c) = text[..length].parse::<char>() {
        let is_text = if emoji.is_sign() || text[length..].starts_with(AS_TEXT) {
            fonts.listed(&[c]).is_some_and(|font| font.draws(c))
        } else {
            fonts.draws_emoji(c)
        };
        if is_text {
            return None;
        }
    }
    Some((emoji, length))
}

/// Spaces, joiners and selectors, which the shaper handles even if the font lacks them.
fn is_invisible(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            SOFT_HYPHEN
                | '\u{200b}'..='\u{200f}'
                | '\u{202a}'..='\u{202e}'
                | '\u{2060}'..='\u{206f}'
                | '\u{fe00}'..='\u{fe0f}'
                | '\u{feff}'
                | '\u{e0020}'..='\u{e007f}'
        )
}

/// A word to shape, with all that affects the result.
struct ShapeRequest<'a> {
    text: &'a str,
    style: &'a TextStyle,
    rtl: bool,
    joining: Option<&'a Arc<Font>>,
}

impl ShapeRequest<'_> {
    fn shape_word(&self, plans: &mut Plans) -> Word {
        let mut word = Word::default();
        let mut segments = self.itemise(&mut word.missing);
        if self.rtl {
            segments.reverse();
        }
        for segment in segments {
            if let Some(emoji) = segment.emoji {
                word.add_symbol(Symbol::Emoji(emoji), segment.range);
                continue;
            }
            // A damaged font may fail, or panic.
            let shaped = guarded(|| self.shape_segment(&segment, plans, &mut word));
            if shaped.flatten().is_none() {
                word.missing.extend(self.text[segment.range].chars());
            }
        }
        word.finish(self.text)
    }

    /// The OpenType features that a style can override: whether it does, the tag and the value.
    fn features(&self) -> [(bool, &'static [u8; 4], u32); 3] {
        let style = self.style;
        [
            (style.letter_spacing != 0.0, b"liga", 0),
            (!style.kerning, b"kern", 0),
            (style.small_caps, b"smcp", 1),
        ]
    }

    /// The font list and the features, packed into a cache key.
    fn settings(&self) -> u64 {
        self.features()
            .iter()
            .fold(self.style.fonts.serial, |bits, (is_set, ..)| {
                bits << 1 | u64::from(*is_set)
            })
    }

    /// Splits the word wherever its font, script or case changes. Characters that no font has go
    /// into `missing`.
    fn itemise(&self, missing: &mut Vec<char>) -> Vec<Segment> {
        let fonts = &*self.style.fonts;
        let mut segments = Vec::<Segment>::new();
        for (at, c) in self.text.char_indices() {
            // The later characters of an emoji sequence are taken already.
            if segments.last().is_some_and(|last| at < last.range.end) {
                continue;
            }
            let script = harfrust::unicode::script(c as u32);
            if let Some((emoji, length)) = emoji_at(&self.text[at..], fonts) {
                let font = blank::font().clone();
                segments.push(Segment {
                    range: at..at + length,
                    font,
                    script,
                    small: false,
                    emoji: Some(emoji),
                });
                continue;
            }
            let last = segments.last().filter(|last| last.emoji.is_none());
            let is_attached = is_invisible(c)
                || script == Script::INHERITED && last.is_some_and(|last| last.font.has(c));
            let font = if is_attached {
                last.map_or(fonts.first(), |last| &last.font).clone()
            } else if let Some(font) = self.joining
                && scripts::is_cursive(c)
            {
                font.clone()
            } else if let Some(font) = fonts.for_character(c) {
                font
            } else {
                missing.push(c);
                fonts.first().clone()
            };
            let small = if is_attached {
                last.is_some_and(|last| last.small)
            } else {
                self.style.small_caps && c.is_lowercase()
            };
            let neutral =
                |script| [Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(&script);
            match segments.last_mut() {
                Some(last)
                    if (last.font.serial, last.small) == (font.serial, small)
                        && (neutral(script) || neutral(last.script) || script == last.script) =>
                {
                    last.range.end = at + c.len_utf8();
                    if !neutral(script) {
                        last.script = script;
                    }
                }
                _ => segments.push(Segment {
                    range: at..at + c.len_utf8(),
                    font,
                    script,
                    small,
                    emoji: None,
                }),
            }
        }
        segments
    }

    /// Runs the shaper on one segment, in upper case if `capitals` is set.
    fn run_shaper(&self, segment: &Segment, capitals: bool, plans: &mut Plans) -> Option<Buffer> {
        let Segment {
            range,
            font,
            script,
            ..
        } = segment;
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

    /// Appends a segment's glyphs to `word`.
    fn shape_segment(&self, segment: &Segment, plans: &mut Plans, word: &mut Word) -> Option<()> {
        let Segment { range, font, .. } = segment;
        let mut buffer = self.run_shaper(segment, false, plans)?;
        let mut scale = 1.0;
        // A font with no small capitals leaves a letter as it is.
        let is_unchanged = |info: &harfrust::GlyphInfo| {
            let letter = self
                .text
                .get(range.start + info.cluster as usize..)
                .and_then(|rest| rest.chars().next());
            letter.is_some_and(|c| c.is_lowercase() && font.glyph(c) == Some(info.glyph_id as u16))
        };
        if segment.small && buffer.glyph_infos().iter().any(is_unchanged) {
            buffer = self.run_shaper(segment, true, plans)?;
            scale = SMALL_CAPITAL;
        }
        let shaper = ShaperFont::new(&font.shaping);
        // A cluster ends where the next one in the text starts.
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
            let end = if last_cluster == Some(info.cluster) {
                info.cluster
            } else {
                next.unwrap_or(range.len() as u32)
            };
            last_cluster = Some(info.cluster);
            let ink = shaper
                .glyph_extents(info.glyph_id.into())
                .filter(|extents| extents.width != 0);
            word.glyphs.push(WordGlyph {
                id: info.glyph_id as u16,
                font: u16::try_from(word.fonts.len()).ok()?,
                x: word.width + em(position.x_offset),
                y: -em(position.y_offset),
                text: range.start as u32 + info.cluster..range.start as u32 + end,
                bounds: ink.map(|ink| {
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
