//! Breaks shaped text into lines by Unicode's rules, and puts each line's glyphs in reading order.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use unicode_bidi::{BidiInfo, Level};
use unicode_linebreak::BreakOpportunity;

use super::run::Pen;
use super::shaping::{Word, shape};
use super::{Placed, Run, Span, SpanBody, scripts};
use crate::face::fonts::Font;
use crate::face::scene::rect;

/// Stands in the text for an icon or a gap.
const OBJECT: char = '\u{fffc}';
const SOFT_HYPHEN: char = '\u{ad}';

pub struct Paragraph<'a> {
    spans: &'a [Span],
    text: String,
    items: Vec<Item>,
    /// The least room that every line has above and below its baseline, for scripts that stack their letters.
    reach: (f32, f32),
    has_soft_hyphens: bool,
}

/// A word, a space or an object, in one span and one direction.
struct Item {
    span: usize,
    text: Range<usize>,
    word: Option<Rc<Word>>,
    width: f32,
    is_space: bool,
    level: Level,
    /// Whether its paragraph runs from right to left.
    base_rtl: bool,
    after: Option<BreakOpportunity>,
}

#[derive(Clone, Debug)]
pub struct Line {
    items: Range<usize>,
    pub width: f32,
    /// From the top of the line to its baseline, and from there to its bottom.
    pub above: f32,
    pub below: f32,
    pub rtl: bool,
    /// Whether it ends because the next word did not fit.
    pub wrapped: bool,
}

impl Line {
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
        let is_simple = text.is_ascii() || !text.contains(scripts::needs_care);
        let joined = if is_simple {
            Vec::new()
        } else {
            scripts::joined_letters(&text)
        };
        let mut joining_fonts = HashMap::new();
        let may_reverse = rtl == Some(true) || !is_simple;
        let bidi = may_reverse.then(|| {
            BidiInfo::new(
                &text,
                rtl.map(|rtl| if rtl { Level::rtl() } else { Level::ltr() }),
            )
        });
        let level_at = |at: usize| bidi.as_ref().map_or(Level::ltr(), |bidi| bidi.levels[at]);
        let base_rtl_at = |at: usize| {
            bidi.as_ref().is_some_and(|bidi| {
                bidi.paragraphs[bidi.paragraphs.partition_point(|each| each.range.end <= at)]
                    .level
                    .is_rtl()
            })
        };
        let mut items = Vec::<Item>::with_capacity(text.len() * 2 / 5 + 2);
        let mut start = 0;
        let mut span = 0;
        for (stop, opportunity) in scripts::line_breaks(&text, is_simple) {
            while start < stop {
                span += span_ends[span..]
                    .iter()
                    .take_while(|&&end| end <= start)
                    .count();
                let rest = &text[start..stop.min(span_ends[span])];
                let is_space = rest.starts_with(is_break_space);
                let level = level_at(start);
                let differs = |(at, c): &(usize, char)| {
                    is_break_space(*c) != is_space || level_at(start + at) != level
                };
                let letters = if bidi.is_none() {
                    rest.bytes().take_while(u8::is_ascii_graphic).count()
                } else {
                    0
                };
                let mut others = rest[letters..]
                    .char_indices()
                    .map(|(at, c)| (letters + at, c));
                let end = start + others.find(differs).map_or(rest.len(), |(at, _)| at);
                let fonts = &spans[span].style.fonts;
                let joining = match joined.is_empty() {
                    true => None,
                    false => joining_fonts
                        .entry(fonts.serial)
                        .or_insert_with(|| fonts.for_all(&joined))
                        .as_ref(),
                };
                // Half of all items are a space like the one before.
                let earlier = items
                    .len()
                    .checked_sub(2)
                    .map(|index| &items[index])
                    .filter(|earlier| {
                        (earlier.span, earlier.level) == (span, level)
                            && matches!(
                                [earlier.text.clone(), start..end].map(|at| &text.as_bytes()[at]),
                                [b" ", b" "]
                            )
                    });
                let (word, width) = match earlier {
                    Some(space) => (space.word.clone(), space.width),
                    None => measure(&spans[span], &text[start..end], level.is_rtl(), joining),
                };
                let base_rtl = base_rtl_at(start);
                let after = (end == stop).then_some(opportunity);
                items.push(Item {
                    span,
                    text: start..end,
                    word,
                    width,
                    is_space,
                    level,
                    base_rtl,
                    after,
                });
                start = end;
            }
        }
        let stacked = items
            .iter()
            .filter(|item| !is_simple && text[item.text.clone()].contains(scripts::is_complex));
        let inks = stacked.flat_map(|item: &Item| {
            let glyphs = item.word.iter().flat_map(|word| &word.glyphs);
            let size = spans[item.span].style.size;
            glyphs.filter_map(move |glyph| {
                glyph
                    .ink
                    .map(|ink| (-(glyph.y + ink[1]) * size, (glyph.y + ink[3]) * size))
            })
        });
        let reach = inks.fold((0.0, 0.0), furthest);
        Paragraph {
            spans,
            has_soft_hyphens: text.contains(SOFT_HYPHEN),
            text,
            items,
            reach,
        }
    }

    /// The characters that no font has.
    pub fn missing(&self) -> impl Iterator<Item = char> {
        self.items
            .iter()
            .flat_map(|item| &item.word)
            .flat_map(|word| word.missing.iter().copied())
    }

    /// A word longer than `width` gets a line of its own, which is then too wide.
    pub fn lines(&self, width: f32) -> Vec<Line> {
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
    pub fn single_line(&self) -> Option<Line> {
        let all = 0..self.items.len();
        let width = self.items.iter().map(|item| item.width).sum();
        (!all.is_empty()).then(|| Line {
            items: all.clone(),
            width,
            ..self.line(all, false)
        })
    }

    fn without_trailing_space(&self, items: Range<usize>) -> Range<usize> {
        items.start
            ..items.end
                - self.items[items]
                    .iter()
                    .rev()
                    .take_while(|item| item.is_space)
                    .count()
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

    fn hyphen(&self, item: &Item) -> Option<(Rc<Word>, f32)> {
        let (word, width) = (self.has_soft_hyphens
            && self.text[item.text.clone()].ends_with(SOFT_HYPHEN))
        .then(|| measure(&self.spans[item.span], "-", false, None))?;
        Some((word?, width))
    }

    fn line(&self, items: Range<usize>, wrapped: bool) -> Line {
        let spans = &self.spans[self.items[items.start].span..=self.items[items.end - 1].span];
        let (above, below) = spans
            .iter()
            .map(|span| span.style.reach())
            .fold(self.reach, furthest);
        let rtl = self.items[items.start].base_rtl;
        Line {
            width: self.width_of(items.clone()),
            items: self.without_trailing_space(items),
            above,
            below,
            rtl,
            wrapped,
        }
    }

    /// Sets a line with its left end at `x` on the baseline `y`, at `scale` times its size. `slack` widens its spaces.
    pub fn place(&self, line: &Line, mut x: f32, y: f32, scale: f32, slack: f32, out: &mut Placed) {
        let items = &self.items[line.items.clone()];
        let spaces = items.iter().filter(|item| item.is_space).count().max(1) as f32;
        let order = items.iter().any(|item| item.level.is_rtl()).then(|| {
            BidiInfo::reorder_visual(&items.iter().map(|item| item.level).collect::<Vec<_>>())
        });
        let first_run = out.runs.len();
        for position in 0..items.len() {
            let index = order.as_ref().map_or(position, |order| order[position]);
            let item = &items[index];
            let span = &self.spans[items[index].span];
            let baseline = y + span.style.drop * scale;
            if let SpanBody::Object { height, .. } = span.content {
                // An icon is centred on the capitals.
                let top = baseline - (0.36 * span.style.size + height / 2.0) * scale;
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
            for word in item.word.iter() {
                Run::extend(out, &pen, word, &self.text[item.text.clone()]);
            }
            x += item.width * scale + if item.is_space { slack / spaces } else { 0.0 };
            if let Some((hyphen, width)) = (line.wrapped && index + 1 == items.len())
                .then(|| self.hyphen(item))
                .flatten()
            {
                Run::extend(out, &Pen { x, ..pen }, &hyphen, "-");
                x += width * scale;
            }
        }
    }
}

fn furthest(a: (f32, f32), b: (f32, f32)) -> (f32, f32) {
    (a.0.max(b.0), a.1.max(b.1))
}

fn is_break_space(c: char) -> bool {
    c.is_whitespace() && !matches!(c, '\u{a0}' | '\u{202f}' | '\u{2007}')
}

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
    let width = word.width * style.size
        + letters as f32 * style.letter_spacing
        + if text.starts_with(' ') {
            style.word_spacing
        } else {
            0.0
        };
    (Some(word), width)
}
