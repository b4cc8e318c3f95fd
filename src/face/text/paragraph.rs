//! Breaks shaped text into lines, and puts each line's glyphs in visual order.
//!
//! Text is cut into items at break opportunities (UAX #14) and wherever the span or the
//! bidirectional level (UAX #9) changes. Each item is shaped once; lines are then filled greedily,
//! at any width.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use unicode_bidi::{BidiInfo, Level};
use unicode_linebreak::BreakOpportunity;

use super::run::Pen;
use super::shaping::{CAPITAL_MIDDLE, SOFT_HYPHEN, Word, shape};
use super::{Layout, Span, SpanBody, TextRun, scripts};
use crate::face::fonts::Font;
use crate::face::scene::rect;

/// Stands in the text for an icon or a gap.
const OBJECT: char = '\u{fffc}';

/// Shaped text, ready to be broken into lines. It may hold several paragraphs in Unicode's sense.
pub struct Paragraph<'a> {
    spans: &'a [Span],
    text: String,
    items: Vec<Item>,
    /// The least room that every line has above and below its baseline, for scripts that stack
    /// their letters.
    extents: (f32, f32),
    has_soft_hyphens: bool,
}

/// A word, a space or an object, in one span and one direction.
struct Item {
    span: usize,
    text: Range<usize>,
    /// `None` for an object.
    word: Option<Rc<Word>>,
    width: f32,
    is_space: bool,
    level: Level,
    /// Whether its paragraph runs from right to left.
    base_rtl: bool,
    /// Whether a line may or must end after it.
    after: Option<BreakOpportunity>,
}

/// A range of a paragraph's items, with its size at scale 1.
#[derive(Clone, Debug)]
pub struct TextLine {
    items: Range<usize>,
    pub width: f32,
    /// From the top of the line to its baseline, and from there to its bottom.
    pub above: f32,
    pub below: f32,
    pub rtl: bool,
    /// Whether it ends because the next word did not fit.
    pub wrapped: bool,
}

impl TextLine {
    pub fn height(&self) -> f32 {
        self.above + self.below
    }
}

impl<'a> Paragraph<'a> {
    /// With no `rtl`, each paragraph takes the direction of its first letter.
    pub fn new(spans: &'a [Span], rtl: Option<bool>) -> Paragraph<'a> {
        let mut text = String::new();
        let mut span_ends = Vec::with_capacity(spans.len());
        for span in spans {
            match &span.content {
                SpanBody::Text(words) => text += words,
                SpanBody::Icon(_) | SpanBody::Object { .. } => text.push(OBJECT),
            }
            span_ends.push(text.len());
        }
        let is_simple = text.is_ascii() || !text.contains(scripts::needs_layout_analysis);
        let items = itemise(spans, &span_ends, &text, rtl, is_simple);
        let extents = if is_simple {
            (0.0, 0.0)
        } else {
            stacked_extents(spans, &text, &items)
        };
        Paragraph {
            spans,
            has_soft_hyphens: text.contains(SOFT_HYPHEN),
            text,
            items,
            extents,
        }
    }

    /// The characters that no font has.
    pub fn missing(&self) -> impl Iterator<Item = char> {
        self.items
            .iter()
            .flat_map(|item| &item.word)
            .flat_map(|word| word.missing.iter().copied())
    }

    /// Breaks lines greedily. A word longer than `width` gets a line of its own, which is then too
    /// wide.
    pub fn lines(&self, width: f32) -> Vec<TextLine> {
        let mut lines = Vec::new();
        let mut first = 0;
        let mut next = 0;
        let mut used = 0.0;
        for unbreakable in self.items.split_inclusive(|item| item.after.is_some()) {
            let end = next + unbreakable.len();
            if next > first && used + self.width_of(next..end) > width + 1e-4 {
                lines.push(self.line(first..next, true));
                first = next;
                used = 0.0;
            }
            used += unbreakable.iter().map(|item| item.width).sum::<f32>();
            next = end;
            if self.items[end - 1].after == Some(BreakOpportunity::Mandatory) {
                lines.push(self.line(first..end, false));
                first = end;
                used = 0.0;
            }
        }
        lines
    }

    /// All of the text as one line, trailing spaces included.
    pub fn single_line(&self) -> Option<TextLine> {
        let all = 0..self.items.len();
        let width = self.items.iter().map(|item| item.width).sum();
        (!all.is_empty()).then(|| TextLine {
            items: all.clone(),
            width,
            ..self.line(all, false)
        })
    }

    fn without_trailing_space(&self, items: Range<usize>) -> Range<usize> {
        let spaces = self.items[items.clone()]
            .iter()
            .rev()
            .take_while(|item| item.is_space)
            .count();
        items.start..items.end - spaces
    }

    /// The width of these items if a line ended after them.
    fn width_of(&self, items: Range<usize>) -> f32 {
        let items = &self.items[self.without_trailing_space(items)];
        items.iter().map(|item| item.width).sum::<f32>()
            + items
                .last()
                .and_then(|last| self.hyphen(last))
                .map_or(0.0, |(_, width)| width)
    }

    /// The hyphen to print, and its width, if a line ends after `item`.
    fn hyphen(&self, item: &Item) -> Option<(Rc<Word>, f32)> {
        if !self.has_soft_hyphens || !self.text[item.text.clone()].ends_with(SOFT_HYPHEN) {
            return None;
        }
        let (word, width) = measure(&self.spans[item.span], "-", false, None);
        Some((word?, width))
    }

    /// Measures a line of these items. Its height comes from the styles of its spans.
    fn line(&self, items: Range<usize>, wrapped: bool) -> TextLine {
        let spans = &self.spans[self.items[items.start].span..=self.items[items.end - 1].span];
        let (above, below) = spans
            .iter()
            .map(|span| span.style.extents())
            .fold(self.extents, max_extents);
        let rtl = self.items[items.start].base_rtl;
        TextLine {
            width: self.width_of(items.clone()),
            items: self.without_trailing_space(items),
            above,
            below,
            rtl,
            wrapped,
        }
    }

    /// Sets a line with its left end at `x` on the baseline `y`, at `scale` times its size. `slack`
    /// widens its spaces.
    pub fn place(
        &self,
        line: &TextLine,
        mut x: f32,
        y: f32,
        scale: f32,
        slack: f32,
        out: &mut Layout,
    ) {
        let items = &self.items[line.items.clone()];
        let spaces = items.iter().filter(|item| item.is_space).count().max(1) as f32;
        let order = items.iter().any(|item| item.level.is_rtl()).then(|| {
            BidiInfo::reorder_visual(&items.iter().map(|item| item.level).collect::<Vec<_>>())
        });
        let first_run = out.runs.len();
        for position in 0..items.len() {
            let index = order.as_ref().map_or(position, |order| order[position]);
            let item = &items[index];
            let span = &self.spans[item.span];
            let baseline = y + span.style.baseline_drop * scale;
            if let SpanBody::Object { height, .. } = span.content {
                // An icon is centred on the capitals.
                let top = baseline - (CAPITAL_MIDDLE * span.style.size + height / 2.0) * scale;
                out.objects.push((
                    item.span,
                    rect(
                        x.into(),
                        top.into(),
                        (item.width * scale).into(),
                        (height * scale).into(),
                    ),
                ));
            }
            let bytes_left = items[items.len() - 1].text.end - item.text.start;
            let pen = Pen {
                span: item.span,
                style: &span.style,
                x,
                y: baseline,
                scale,
                first_run,
                bytes_left,
            };
            if let Some(word) = &item.word {
                TextRun::extend(out, &pen, word, &self.text[item.text.clone()]);
            }
            x += item.width * scale + if item.is_space { slack / spaces } else { 0.0 };
            if line.wrapped
                && index + 1 == items.len()
                && let Some((hyphen, width)) = self.hyphen(item)
            {
                TextRun::extend(out, &Pen { x, ..pen }, &hyphen, "-");
                x += width * scale;
            }
        }
    }
}

/// The bidirectional levels of a text. `None` if all of it runs from left to right.
struct Levels<'a>(Option<BidiInfo<'a>>);

impl Levels<'_> {
    fn at(&self, offset: usize) -> Level {
        self.0
            .as_ref()
            .map_or(Level::ltr(), |bidi| bidi.levels[offset])
    }

    fn is_base_rtl(&self, offset: usize) -> bool {
        let Some(bidi) = &self.0 else { return false };
        let index = bidi
            .paragraphs
            .partition_point(|paragraph| paragraph.range.end <= offset);
        bidi.paragraphs[index].level.is_rtl()
    }

    /// The length of the item that starts `rest`, which lies at `start` in the text: all spaces or
    /// none, at one level.
    fn item_length(&self, rest: &str, start: usize, is_space: bool) -> usize {
        let level = self.at(start);
        // ASCII letters need no decoding.
        let skipped = if self.0.is_none() {
            rest.bytes().take_while(u8::is_ascii_graphic).count()
        } else {
            0
        };
        for (at, c) in rest[skipped..].char_indices() {
            if is_break_space(c) != is_space || self.at(start + skipped + at) != level {
                return skipped + at;
            }
        }
        rest.len()
    }
}

/// Cuts `text` into items and shapes them. `span_ends` has the offset at which each span ends.
fn itemise(
    spans: &[Span],
    span_ends: &[usize],
    text: &str,
    rtl: Option<bool>,
    is_simple: bool,
) -> Vec<Item> {
    let joined = if is_simple {
        Vec::new()
    } else {
        scripts::cursive_letters(text)
    };
    let mut joining_fonts = HashMap::new();
    let base_level = rtl.map(|rtl| if rtl { Level::rtl() } else { Level::ltr() });
    let may_reverse = rtl == Some(true) || !is_simple;
    let levels = Levels(may_reverse.then(|| BidiInfo::new(text, base_level)));

    // A word and its space take about five bytes.
    let mut items = Vec::<Item>::with_capacity(text.len() * 2 / 5 + 2);
    let mut start = 0;
    let mut span = 0;
    for (stop, opportunity) in scripts::line_breaks(text, is_simple) {
        while start < stop {
            while span_ends[span] <= start {
                span += 1;
            }
            let rest = &text[start..stop.min(span_ends[span])];
            let is_space = rest.starts_with(is_break_space);
            let level = levels.at(start);
            let end = start + levels.item_length(rest, start, is_space);
            let fonts = &spans[span].style.fonts;
            let joining = if joined.is_empty() {
                None
            } else {
                joining_fonts
                    .entry(fonts.serial)
                    .or_insert_with(|| fonts.for_all(&joined))
                    .as_ref()
            };
            // Half of all items are a space like the one before, which saves a cache lookup.
            let is_one_space = |range: Range<usize>| &text.as_bytes()[range] == b" ";
            let (word, width) = if let [.., earlier, _] = &items[..]
                && earlier.span == span
                && earlier.level == level
                && is_one_space(start..end)
                && is_one_space(earlier.text.clone())
            {
                (earlier.word.clone(), earlier.width)
            } else {
                measure(&spans[span], &text[start..end], level.is_rtl(), joining)
            };
            items.push(Item {
                span,
                text: start..end,
                word,
                width,
                is_space,
                level,
                base_rtl: levels.is_base_rtl(start),
                after: (end == stop).then_some(opportunity),
            });
            start = end;
        }
    }
    items
}

/// How far the glyphs of complex scripts extend above and below the baseline.
fn stacked_extents(spans: &[Span], text: &str, items: &[Item]) -> (f32, f32) {
    let mut extents = (0.0, 0.0);
    for item in items {
        let Some(word) = &item.word else { continue };
        if !text[item.text.clone()].contains(scripts::is_complex) {
            continue;
        }
        let size = spans[item.span].style.size;
        for glyph in &word.glyphs {
            if let Some([_, top, _, bottom]) = glyph.bounds {
                extents = max_extents(
                    extents,
                    (-(glyph.y + top) * size, (glyph.y + bottom) * size),
                );
            }
        }
    }
    extents
}

fn max_extents(a: (f32, f32), b: (f32, f32)) -> (f32, f32) {
    (a.0.max(b.0), a.1.max(b.1))
}

/// White space, but not the no-break spaces.
fn is_break_space(c: char) -> bool {
    c.is_whitespace() && !matches!(c, '\u{a0}' | '\u{202f}' | '\u{2007}')
}

/// Shapes one item, and gives its width with letter and word spacing.
fn measure(
    span: &Span,
    text: &str,
    rtl: bool,
    joining: Option<&Arc<Font>>,
) -> (Option<Rc<Word>>, f32) {
    let style = &span.style;
    let word = match span.content {
        SpanBody::Text(_) => shape(text.trim_end_matches('\n'), style, rtl, joining),
        SpanBody::Icon(icon) => Rc::new(Word::of_icon(icon)),
        SpanBody::Object { width, .. } => return (None, width),
    };
    let letters = if style.letter_spacing == 0.0 {
        0
    } else {
        word.glyphs
            .iter()
            .filter(|glyph| !glyph.text.is_empty())
            .count()
    };
    let word_spacing = if text.starts_with(' ') {
        style.word_spacing
    } else {
        0.0
    };
    let width = word.width * style.size + letters as f32 * style.letter_spacing + word_spacing;
    (Some(word), width)
}
