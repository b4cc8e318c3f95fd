//! Typesets a game's Markdown rulebook: a title across the page, then two columns.
//!
//! `markdown` parses it into blocks. `blocks` and `lines` turn those into strips, the slices of a
//! column that are never split, and `pages` breaks the strips into columns. A short rulebook is
//! tried at several text sizes, to save a page. `leaflet` is the other way to place the strips.

mod blocks;
mod leaflet;
mod lines;
mod markdown;
mod pages;

use super::pdf::{Document, Duplex, Page};
use crate::diag::{Finding, Findings, Result};
use crate::face::Renderer;
use crate::face::design::dark;
use crate::face::ink::text_colour;
use crate::face::prose::Prose;
use crate::face::scene::{Colour, Node};
use crate::face::text::Align;
use crate::game::{Game, RulebookForm, Sides};
use crate::units::{MM_PER_POINT, POKER, Size};
use leaflet::Leaflet;
use lines::{FontFamilies, ParagraphStyle, Typesetter};
use markdown::{BlockKind, Emphasis, Inline, MarkdownBlock};
use pages::{Strip, paginate, shifted};

/// In points. A smaller one is used only if it saves a page.
const TEXT_SIZES: [f32; 4] = [10.0, 9.6, 9.2, 8.8];
/// In millimetres: the least margin, the gap between columns, and the room for the page number.
const MARGIN: f32 = 13.0;
const GUTTER: f32 = 7.0;
const FOOTER: f32 = 4.0;
/// Narrower paper gets one column.
const TWO_COLUMNS_FROM: f32 = 150.0;
/// Some 200 pages. Setting more would take long.
const MAX_BYTES: usize = 1 << 20;
/// A rulebook of more pages keeps the size of text that it has.
const MAX_PAGES_TO_SHRINK: usize = 4;
/// The most of a page's height that a picture may take, and that the introduction may take if it is
/// to go across the page.
const MAX_PICTURE_SHARE: f32 = 0.42;
const MAX_HEAD_SHARE: f32 = 0.6;
/// The banner's height over its width.
const BANNER_ASPECT: f64 = 0.22;
/// The banner's height in the design's units.
const BANNER_UNITS: f64 = 36.0;
/// In millimetres. A larger leaflet's cover would take much ink, so it has a plain title.
const MAX_COVER_WIDTH: f64 = 90.0;

/// The rulebook's pages, if the game has one and it can be set, and what is wrong with it.
pub fn typeset(game: &Game, renderer: &Renderer) -> (Option<Document>, Findings) {
    let mut findings = Findings::default();
    let Some((path, at)) = &game.rulebook else {
        return (None, findings);
    };
    let document = typeset_document(game, renderer, path, &mut findings)
        .map_err(|findings| findings.or_at(at));
    (findings.keep(document), findings)
}

/// An error is a fault that leaves no rulebook. Lesser ones are added to `findings`.
fn typeset_document(
    game: &Game,
    renderer: &Renderer,
    path: &str,
    findings: &mut Findings,
) -> Result<Document> {
    let prose = Prose::open(game, renderer, path)?;
    if prose.markdown.len() > MAX_BYTES {
        return Err(Finding::limit("the rulebook is longer than 1 MB")
            .hint("shorten it")
            .into());
    }
    let too_deep = |offset| {
        Finding::limit("lists or quotes are nested too deep to print")
            .at(&prose.locate(offset))
            .hint("flatten them")
    };
    let blocks = markdown::parse(&prose.markdown).map_err(too_deep)?;
    let area = TextArea::of(game);
    let look = &game.base_design;
    let is_styled = game.base_design.has_back();
    let leaflets = (game.print.rulebook == RulebookForm::Leaflet).then(|| Leaflet::choices(game));
    // A leaflet's banner is its cover, and is drawn as a card's back is.
    let (banner_size, unit) = match &leaflets {
        Some(choices) => {
            let panel = choices[0].panel;
            (panel, panel.width.min(panel.height) / POKER.width)
        }
        None => {
            let height = f64::from(area.width) * BANNER_ASPECT;
            (Size::new(area.width.into(), height), height / BANNER_UNITS)
        }
    };
    let is_wasteful = leaflets.is_some() && banner_size.width > MAX_COVER_WIDTH;
    let banner = match blocks.first() {
        Some(title) if is_styled && !is_wasteful => banner(game, &prose, title, banner_size, unit),
        _ => None,
    };
    let blocks = if banner.is_some() {
        &blocks[1..]
    } else {
        &blocks[..]
    };
    let fonts = if game.print.fonts.is_empty() {
        FontFamilies {
            text: &look.text_font,
            title: &look.title_font,
            title_weight: look.title_weight,
        }
    } else {
        FontFamilies::DEFAULT
    };
    let accent = if is_styled {
        dark(game.accent)
    } else {
        game.accent
    };
    let mut typesetter = Typesetter {
        fonts,
        prose: &prose,
        em: 0.0,
        accent: text_colour(Colour::opaque(accent), game.print.ink),
        findings: Findings::default(),
        offset: 0,
        picture_height: area.height * MAX_PICTURE_SHARE,
        pictures: Default::default(),
    };
    if let Some(choices) = leaflets {
        typesetter.picture_height = choices[0].text_size().height as f32 * MAX_HEAD_SHARE;
        let cover = banner.and_then(|mut banner| banner.nodes.pop());
        let pages = leaflet::pages(game, &choices, cover, blocks, &mut typesetter);
        findings.extend(typesetter.findings);
        return Ok(Document::of(game, pages));
    }
    let mut best: Vec<Page> = Vec::new();
    for points in TEXT_SIZES {
        typesetter.em = points * MM_PER_POINT as f32;
        let pages = area.pages(game, banner.as_ref(), blocks, &mut typesetter);
        if best.is_empty() || pages.len() < best.len() {
            best = pages;
        }
        if best.len() == 1 || best.len() > MAX_PAGES_TO_SHRINK {
            break;
        }
    }
    findings.extend(typesetter.findings);
    let two_sided =
        best.len() > 1 && matches!(game.print.layout.sides, Sides::LongEdge | Sides::ShortEdge);
    let duplex = if two_sided {
        Duplex::LongEdge
    } else {
        Duplex::OneSided
    };
    Ok(Document {
        duplex,
        ..Document::of(game, best)
    })
}

/// A title of plain words, on the design's back.
fn banner(
    game: &Game,
    prose: &Prose,
    title: &MarkdownBlock,
    size: Size,
    unit: f64,
) -> Option<Strip> {
    let BlockKind::Heading(1, inlines) = &title.kind else {
        return None;
    };
    let words = markdown::plain_text(inlines);
    let is_plain = inlines
        .iter()
        .all(|inline| matches!(inline, Inline::Text(..)))
        && !words.contains('*');
    if !is_plain {
        return None;
    }
    let node = prose.cover(game, &words, size, unit)?;
    Some(Strip {
        heading: Some(words),
        ..Strip::new(vec![node], size.height as f32)
    })
}

/// The part of the paper that holds text.
struct TextArea {
    left: f32,
    top: f32,
    width: f32,
    height: f32,
}

impl TextArea {
    /// The paper inside the game's margins, widened to those of a book, and above the footer.
    fn of(game: &Game) -> TextArea {
        let width = game.print.paper.width as f32;
        let height = game.print.paper.height as f32;
        let [top, right, bottom, left] = game
            .print
            .margin
            .map(|margin| (margin as f32).max(MARGIN.min(width / 12.0)));
        TextArea {
            left,
            top,
            width: (width - left - right).max(1.0),
            height: (height - top - bottom - FOOTER).max(1.0),
        }
    }

    /// Sets the whole rulebook at the typesetter's size of text.
    fn pages(
        &self,
        game: &Game,
        banner: Option<&Strip>,
        blocks: &[MarkdownBlock],
        typesetter: &mut Typesetter,
    ) -> Vec<Page> {
        let (head_blocks, mut head) = self.head(blocks, typesetter);
        head.gap = typesetter.em;
        let head = Strip::stacked(banner.cloned().into_iter().chain([head]).collect());
        let below_head = if head_blocks == 0 && banner.is_none() {
            0.0
        } else {
            head.height + 1.4 * typesetter.em
        };

        let columns = if self.width >= TWO_COLUMNS_FROM { 2 } else { 1 };
        let column_width = (self.width + GUTTER) / columns as f32 - GUTTER;
        let strips = typesetter.blocks(&blocks[head_blocks..], ParagraphStyle::BODY, column_width);
        let mut bodies = paginate(&strips, columns, self.height - below_head, self.height);
        if bodies.is_empty() {
            bodies.push(Vec::new());
        }

        let total = bodies.len();
        let mut head = Some(head);
        let mut pages = Vec::new();
        for (index, columns) in bodies.into_iter().enumerate() {
            let top = if index == 0 { below_head } else { 0.0 };
            let Strip {
                mut nodes,
                mut heading,
                ..
            } = head.take().unwrap_or_default();
            for (position, column) in columns.into_iter().enumerate() {
                let left = position as f32 * (column_width + GUTTER);
                nodes.extend(shifted(left, top, column.nodes));
                heading = heading.or(column.heading);
            }
            if total > 1 {
                nodes.extend(self.page_number(index + 1, total, typesetter));
            }
            let mut page = Page::new(game.print.paper, shifted(self.left, self.top, nodes));
            page.bookmark = heading;
            pages.push(page);
        }
        pages
    }

    /// What goes across the first page, and how many blocks that is: all before the first section
    /// or, if that is long, only the title.
    fn head(&self, blocks: &[MarkdownBlock], typesetter: &mut Typesetter) -> (usize, Strip) {
        let style = ParagraphStyle {
            size: 1.12,
            align: Align::Centre,
            ..ParagraphStyle::BODY
        };
        let mut across =
            |count| Strip::stacked(typesetter.blocks(&blocks[..count], style, self.width));
        if let Some(count) = blocks.iter().position(|block| block.is_heading(2)) {
            let head = across(count);
            if head.height < self.height * MAX_HEAD_SHARE {
                return (count, head);
            }
        }
        let has_title = blocks.first().is_some_and(|block| block.is_heading(1));
        let count = usize::from(has_title);
        (count, across(count))
    }

    fn page_number(&self, number: usize, total: usize, typesetter: &mut Typesetter) -> Vec<Node> {
        let text = [Inline::Text(
            format!("{number} / {total}"),
            Emphasis::default(),
        )];
        let style = ParagraphStyle {
            size: 0.75,
            leading: 1.0,
            colour: typesetter.accent,
            align: Align::Centre,
            ..ParagraphStyle::BODY
        };
        let line = Strip::stacked(typesetter.lines(&text, style, self.width));
        let top = self.height + FOOTER - style.size * typesetter.em;
        shifted(0.0, top, line.nodes)
    }
}
