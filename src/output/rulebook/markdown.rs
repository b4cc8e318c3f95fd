//! Parses Markdown into a tree of blocks, by recursive descent over pulldown-cmark's events.

use std::iter::Peekable;

use pulldown_cmark::{Alignment, Event, OffsetIter, Options, Parser, Tag};

use crate::face::text::Align;

/// Lists and quotes nested deeper than this would leave no room for words.
const MAX_DEPTH: usize = 8;

pub struct MarkdownBlock {
    /// The byte at which it starts in the Markdown.
    pub offset: usize,
    pub kind: BlockKind,
}

impl MarkdownBlock {
    pub fn is_heading(&self, level: usize) -> bool {
        matches!(self.kind, BlockKind::Heading(own, _) if own == level)
    }
}

pub enum BlockKind {
    /// With its level, from 1.
    Heading(usize, Vec<Inline>),
    Paragraph(Vec<Inline>),
    /// A picture that is a paragraph of its own.
    Figure {
        file: String,
        caption: Vec<Inline>,
    },
    /// A numbered list has its first number.
    List(Option<u64>, Vec<Vec<MarkdownBlock>>),
    Quote(Vec<MarkdownBlock>),
    /// Each column's alignment, and the rows of cells. The first row is the head.
    Table(Vec<Align>, Vec<Vec<Vec<Inline>>>),
    Rule,
}

/// A part of a paragraph. A link is only its text.
#[derive(Clone)]
pub enum Inline {
    Text(String, Emphasis),
    Picture { file: String, caption: Vec<Inline> },
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Emphasis {
    pub bold: bool,
    pub italic: bool,
    pub code: bool,
}

type Events<'a> = Peekable<OffsetIter<'a>>;

/// Fails with the offset of what is nested too deep.
pub fn parse(markdown: &str) -> Result<Vec<MarkdownBlock>, usize> {
    let parser = Parser::new_ext(markdown, Options::ENABLE_TABLES);
    blocks(&mut parser.into_offset_iter().peekable(), 0)
}

/// Reads up to and past the end of the element that is open.
fn blocks(events: &mut Events, depth: usize) -> Result<Vec<MarkdownBlock>, usize> {
    let mut all = Vec::new();
    while let Some((event, range)) = events.peek().cloned() {
        let offset = range.start;
        if depth > MAX_DEPTH {
            return Err(offset);
        }
        if is_inline(&event) {
            all.extend(paragraph(inlines(events)).map(|kind| MarkdownBlock { offset, kind }));
            continue;
        }
        events.next();
        let kind = match event {
            Event::End(_) => break,
            Event::Start(tag) => container(tag, events, depth)?,
            _ => Some(BlockKind::Rule),
        };
        all.extend(kind.map(|kind| MarkdownBlock { offset, kind }));
    }
    Ok(all)
}

/// Reads the element that `tag` opens. `None` if it shows nothing.
fn container(tag: Tag, events: &mut Events, depth: usize) -> Result<Option<BlockKind>, usize> {
    let kind = match tag {
        Tag::Heading { level, .. } => BlockKind::Heading(level as usize, enclosed(events)),
        Tag::BlockQuote(_) => BlockKind::Quote(blocks(events, depth + 1)?),
        Tag::List(first) => {
            let items = children(events, |events| blocks(events, depth + 1));
            BlockKind::List(first, items.collect::<Result<_, _>>()?)
        }
        Tag::Table(columns) => {
            let rows = children(events, |events| children(events, enclosed).collect()).collect();
            BlockKind::Table(columns.into_iter().map(align).collect(), rows)
        }
        Tag::CodeBlock(_) => {
            let text = plain_text(&enclosed(events));
            let emphasis = Emphasis {
                code: true,
                ..Emphasis::default()
            };
            BlockKind::Paragraph(vec![Inline::Text(text, emphasis)])
        }
        _ => return Ok(paragraph(enclosed(events))),
    };
    Ok(Some(kind))
}

/// Reads each child of the element that is open.
fn children<'a, T>(
    events: &mut Events<'a>,
    mut read: impl FnMut(&mut Events<'a>) -> T,
) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || matches!(events.next()?.0, Event::Start(_)).then(|| read(events)))
}

/// The block for a run of inlines: a figure if it is one picture, and none if it shows nothing.
fn paragraph(inlines: Vec<Inline>) -> Option<BlockKind> {
    match &inlines[..] {
        [] => None,
        [Inline::Picture { file, caption }] => Some(BlockKind::Figure {
            file: file.clone(),
            caption: caption.clone(),
        }),
        // HTML is shown as typed, but for comments.
        [Inline::Text(text, emphasis)] if text.starts_with("<!--") => {
            let shown = without_comments(text);
            let is_shown = !shown.trim().is_empty();
            is_shown
                .then(|| BlockKind::Paragraph(vec![Inline::Text(shown.trim().into(), *emphasis)]))
        }
        _ => Some(BlockKind::Paragraph(inlines)),
    }
}

fn without_comments(mut html: &str) -> String {
    let mut shown = String::new();
    while let Some((before, rest)) = html.split_once("<!--")
        && let Some((_, after)) = rest.split_once("-->")
    {
        shown.push_str(before);
        html = after;
    }
    shown + html
}

/// Whether an event belongs within a paragraph. The items of a tight list have such events with no
/// paragraph around them.
fn is_inline(event: &Event) -> bool {
    match event {
        Event::Start(tag) => matches!(
            tag,
            Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. }
        ),
        Event::End(_) | Event::Rule => false,
        _ => true,
    }
}

/// Reads the inlines of the element that is open, and its end.
fn enclosed(events: &mut Events) -> Vec<Inline> {
    let inlines = inlines(events);
    events.next();
    inlines
}

/// Reads inlines up to the next block event. Neighbouring texts with one emphasis are merged.
fn inlines(events: &mut Events) -> Vec<Inline> {
    // For each open tag: the emphasis outside it, and for a picture, its file and where its caption
    // starts.
    let mut open: Vec<(Emphasis, Option<(String, usize)>)> = Vec::new();
    let mut all = Vec::new();
    let mut emphasis = Emphasis::default();
    // A caption must not merge with the text before its picture.
    let mut merge_from = 0;
    while let Some((event, _)) = events.next_if(|(event, _)| !open.is_empty() || is_inline(event)) {
        let (text, emphasis) = match event {
            Event::Start(tag) => {
                let mut picture = None;
                if let Tag::Image { dest_url, .. } = &tag {
                    merge_from = all.len();
                    picture = Some((dest_url.to_string(), all.len()));
                }
                open.push((emphasis, picture));
                emphasis.bold |= tag == Tag::Strong;
                emphasis.italic |= tag == Tag::Emphasis;
                continue;
            }
            Event::End(_) => {
                let (outer, picture) = open.pop().unwrap_or_default();
                if let Some((file, start)) = picture {
                    let caption = all
                        .drain(start..)
                        .filter(|inline| matches!(inline, Inline::Text(..)))
                        .collect();
                    all.push(Inline::Picture { file, caption });
                }
                emphasis = outer;
                continue;
            }
            Event::InlineHtml(html) if html.starts_with("<!--") => continue,
            Event::InlineHtml(html) if html.starts_with("<br") => ("\n".into(), emphasis),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                (text.replace('\t', " "), emphasis)
            }
            Event::Code(text) => (
                text.to_string(),
                Emphasis {
                    code: true,
                    ..emphasis
                },
            ),
            Event::HardBreak => ("\n".into(), emphasis),
            _ => (" ".into(), emphasis),
        };
        match all[merge_from..].last_mut() {
            Some(Inline::Text(last, same)) if *same == emphasis => *last += &text,
            _ => all.push(Inline::Text(text, emphasis)),
        }
    }
    all
}

/// The words of inlines, without their pictures.
pub fn plain_text(inlines: &[Inline]) -> String {
    let mut words = String::new();
    for inline in inlines {
        if let Inline::Text(text, _) = inline {
            words += text;
        }
    }
    words
}

fn align(alignment: Alignment) -> Align {
    match alignment {
        Alignment::None => Align::Start,
        Alignment::Left => Align::Left,
        Alignment::Center => Align::Centre,
        Alignment::Right => Align::Right,
    }
}
