//! Reads Markdown into blocks.

use std::iter::Peekable;

use pulldown_cmark::{Alignment, Event, OffsetIter, Options, Parser, Tag};

use crate::face::text::Align;

/// Lists and quotes nested deeper than this would leave no room for words.
const DEEPEST: usize = 8;

pub struct Block {
    /// Where it starts in the Markdown.
    pub offset: usize,
    pub kind: Kind,
}

pub enum Kind {
    Heading(usize, Vec<Inline>),
    Paragraph(Vec<Inline>),
    Figure {
        file: String,
        caption: Vec<Inline>,
    },
    /// A numbered list has its first number.
    List(Option<u64>, Vec<Vec<Block>>),
    Quote(Vec<Block>),
    /// The first row is the head.
    Table(Vec<Align>, Vec<Vec<Vec<Inline>>>),
    Rule,
}

#[derive(Clone)]
pub enum Inline {
    Text(String, Marks),
    Picture { file: String, caption: Vec<Inline> },
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Marks {
    pub bold: bool,
    pub italic: bool,
    pub code: bool,
}

type Events<'a> = Peekable<OffsetIter<'a>>;

/// Fails with the offset of what is nested too deep.
pub fn parse(markdown: &str) -> Result<Vec<Block>, usize> {
    blocks(
        &mut Parser::new_ext(markdown, Options::ENABLE_TABLES)
            .into_offset_iter()
            .peekable(),
        0,
    )
}

/// Reads up to and past the end of the element that is open.
fn blocks(events: &mut Events, depth: usize) -> Result<Vec<Block>, usize> {
    let mut all = Vec::new();
    while let Some((event, range)) = events.peek().cloned() {
        let offset = range.start;
        if depth > DEEPEST {
            return Err(offset);
        }
        if is_inline(&event) {
            all.extend(paragraph(inlines(events)).map(|kind| Block { offset, kind }));
            continue;
        }
        events.next();
        let kind = match event {
            Event::End(_) => break,
            Event::Start(Tag::Heading { level, .. }) => {
                Some(Kind::Heading(level as usize, enclosed(events)))
            }
            Event::Start(Tag::BlockQuote(_)) => Some(Kind::Quote(blocks(events, depth + 1)?)),
            Event::Start(Tag::List(first)) => Some(Kind::List(
                first,
                children(events, |events| blocks(events, depth + 1)).collect::<Result<_, _>>()?,
            )),
            Event::Start(Tag::Table(columns)) => {
                let rows =
                    children(events, |events| children(events, enclosed).collect()).collect();
                Some(Kind::Table(columns.into_iter().map(align).collect(), rows))
            }
            Event::Start(Tag::CodeBlock(_)) => Some(Kind::Paragraph(vec![Inline::Text(
                plain(&enclosed(events)),
                Marks {
                    code: true,
                    ..Marks::default()
                },
            )])),
            Event::Start(_) => paragraph(enclosed(events)),
            _ => Some(Kind::Rule),
        };
        all.extend(kind.map(|kind| Block { offset, kind }));
    }
    Ok(all)
}

/// Reads each child of the element that is open.
fn children<'a, T>(
    events: &mut Events<'a>,
    mut read: impl FnMut(&mut Events<'a>) -> T,
) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || matches!(events.next()?.0, Event::Start(_)).then(|| read(events)))
}

fn paragraph(inlines: Vec<Inline>) -> Option<Kind> {
    match &inlines[..] {
        [] => None,
        [Inline::Picture { file, caption }] => Some(Kind::Figure {
            file: file.clone(),
            caption: caption.clone(),
        }),
        // HTML is shown as typed, but for comments.
        [Inline::Text(text, _)] if text.starts_with("<!--") && text.trim_end().ends_with("-->") => {
            None
        }
        _ => Some(Kind::Paragraph(inlines)),
    }
}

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

fn enclosed(events: &mut Events) -> Vec<Inline> {
    let inlines = inlines(events);
    events.next();
    inlines
}

fn inlines(events: &mut Events) -> Vec<Inline> {
    // For each open tag: the marks outside it, and for a picture, its file and where its caption starts.
    let mut open: Vec<(Marks, Option<(String, usize)>)> = Vec::new();
    let mut all = Vec::new();
    let mut marks = Marks::default();
    let mut sealed = 0;
    while let Some((event, _)) = events.next_if(|(event, _)| !open.is_empty() || is_inline(event)) {
        let (text, marks) = match event {
            Event::Start(tag) => {
                let picture = if let Tag::Image { dest_url, .. } = &tag {
                    Some((dest_url.to_string(), all.len()))
                } else {
                    None
                };
                sealed = picture.as_ref().map_or(sealed, |(_, start)| *start);
                open.push((marks, picture));
                marks = Marks {
                    bold: marks.bold || tag == Tag::Strong,
                    italic: marks.italic || tag == Tag::Emphasis,
                    ..marks
                };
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
                marks = outer;
                continue;
            }
            Event::InlineHtml(html) if html.starts_with("<!--") => continue,
            Event::InlineHtml(html) if html.starts_with("<br") => ("\n".into(), marks),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                (text.replace('\t', " "), marks)
            }
            Event::Code(text) => (
                text.to_string(),
                Marks {
                    code: true,
                    ..marks
                },
            ),
            Event::HardBreak => ("\n".into(), marks),
            _ => (" ".into(), marks),
        };
        match all[sealed..].last_mut() {
            Some(Inline::Text(last, same)) if *same == marks => *last += &text,
            _ => all.push(Inline::Text(text, marks)),
        }
    }
    all
}

pub fn plain(inlines: &[Inline]) -> String {
    inlines
        .iter()
        .map(|inline| {
            if let Inline::Text(text, _) = inline {
                text.as_str()
            } else {
                ""
            }
        })
        .collect()
}

fn align(alignment: Alignment) -> Align {
    match alignment {
        Alignment::None => Align::Start,
        Alignment::Left => Align::Left,
        Alignment::Center => Align::Centre,
        Alignment::Right => Align::Right,
    }
}
