//! Shapes a word into glyphs. Words repeat across a deck, so each thread remembers them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use harfrust::{Buffer, Direction, Script, ShapeOptions, ShapePlan, ShaperFont};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use crate::face::fonts::{Font, FontList};
use crate::guard::guarded;

/// A word's glyphs from left to right, measured in ems.
#[derive(Default)]
pub struct Word {
    pub glyphs: Vec<WordGlyph>,
    pub fonts: Vec<Arc<Font>>,
    pub width: f32,
    /// The characters that no font has.
    pub missing: Vec<char>,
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
}

#[derive(Default)]
struct Memory {
    words: HashMap<u128, Rc<Word>>,
    plans: HashMap<(u64, u64, Script, bool), ShapePlan>,
}

thread_local! {
    static MEMORY: RefCell<Memory> = RefCell::default();
}

pub fn shape(text: &str, fonts: &FontList, rtl: bool, ligatures: bool) -> Rc<Word> {
    const MOST_WORDS: usize = 20_000;
    let key = xxh3_128_with_seed(text.as_bytes(), fonts.serial << 2 | u64::from(rtl) << 1 | u64::from(ligatures));
    MEMORY.with_borrow_mut(|memory| {
        if let Some(word) = memory.words.get(&key) {
            return word.clone();
        }
        if memory.words.len() >= MOST_WORDS {
            *memory = Memory::default();
        }
        let mut word = Word::default();
        let mut stretches = split(text, fonts, &mut word.missing);
        if rtl {
            stretches.reverse();
        }
        for stretch in stretches {
            let request = Request { text, stretch: &stretch, fonts, rtl, ligatures };
            if guarded(|| request.shape(&mut memory.plans, &mut word)).flatten().is_none() {
                word.missing.extend(text[stretch.range].chars());
            }
        }
        memory.words.entry(key).or_insert(Rc::new(word)).clone()
    })
}

/// Part of a word in one font and one script.
struct Stretch {
    range: Range<usize>,
    font: Arc<Font>,
    script: Script,
}

fn split(text: &str, fonts: &FontList, missing: &mut Vec<char>) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = Vec::new();
    for (at, c) in text.char_indices() {
        let script = harfrust::unicode::script(c as u32);
        let last_font = stretches.last().map(|last| &last.font);
        let font = if is_unseen(c) || script == Script::INHERITED && last_font.is_some_and(|font| font.has(c)) {
            Some(last_font.unwrap_or(fonts.first()).clone())
        } else {
            fonts.for_character(c)
        };
        let font = font.unwrap_or_else(|| {
            missing.push(c);
            fonts.first().clone()
        });
        let neutral = |script| [Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(&script);
        match stretches.last_mut() {
            Some(last)
                if last.font.serial == font.serial
                    && (neutral(script) || neutral(last.script) || script == last.script) =>
            {
                last.range.end = at + c.len_utf8();
                last.script = if neutral(script) { last.script } else { script };
            }
            _ => stretches.push(Stretch { range: at..at + c.len_utf8(), font, script }),
        }
    }
    stretches
}

/// Spaces, joiners and selectors, which the shaper handles even if the font lacks them.
fn is_unseen(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

struct Request<'a> {
    text: &'a str,
    stretch: &'a Stretch,
    fonts: &'a FontList,
    rtl: bool,
    ligatures: bool,
}

impl Request<'_> {
    fn shape(&self, plans: &mut HashMap<(u64, u64, Script, bool), ShapePlan>, word: &mut Word) -> Option<()> {
        let Stretch { range, font, script } = self.stretch;
        let direction = if self.rtl { Direction::RightToLeft } else { Direction::LeftToRight };
        let no_ligatures = [harfrust::Feature::new(harfrust::Tag::new(b"liga"), 0, ..)];
        let features = if self.ligatures { &[][..] } else { &no_ligatures };
        let language = self.fonts.language.as_ref();
        let plan = plans
            .entry((self.fonts.serial << 1 | u64::from(self.ligatures), font.serial, *script, self.rtl))
            .or_insert_with(|| ShapePlan::new(&font.shaping, direction, Some(*script), language, features));
        let mut buffer = Buffer::new();
        buffer.push_str(&self.text[range.clone()]);
        buffer.set_direction(direction);
        buffer.set_script(Some(*script));
        buffer.set_language(language.cloned());
        let shaper = ShaperFont::new(&font.shaping);
        harfrust::shape(&shaper, &mut buffer, ShapeOptions::new().plan(Some(plan)).features(features)).ok()?;

        let mut starts: Vec<u32> = buffer.glyph_infos().iter().map(|info| info.cluster).collect();
        starts.sort_unstable();
        let em = |units: i32| units as f32 / font.units_per_em();
        let mut last_cluster = None;
        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let next = starts.get(starts.partition_point(|&start| start <= info.cluster)).copied();
            let end = if last_cluster.replace(info.cluster) == Some(info.cluster) {
                info.cluster
            } else {
                next.unwrap_or(range.len() as u32)
            };
            let ink = shaper.glyph_extents(info.glyph_id.into()).filter(|extents| extents.width != 0);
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
            });
            word.width += em(position.x_advance);
        }
        word.fonts.push(font.clone());
        Some(())
    }
}
