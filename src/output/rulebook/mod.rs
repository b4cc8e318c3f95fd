//! Sets a game's Markdown rulebook: a title across the page, then two columns.

mod blocks;
mod lines;
mod markdown;
mod pages;

use super::pdf::{Document, Duplex, Page};
use crate::diag::{Finding, Findings, Result};
use crate::face::Renderer;
use crate::face::design::dark;
use crate::face::ink::text_colour;
use crate::face::prose::Prose;
use crate::face::scene::Colour;
use crate::face::text::Align;
use crate::game::{Game, Sides};
use crate::units::{MM_PER_POINT, Size};
use lines::{Type, Typesetter};
use markdown::{Block, Inline, Kind, Marks};
use pages::{Strip, paginate, shifted};

/// In points. A smaller one is used only if it saves a page.
const TEXT_SIZES: [f32; 4] = [10.0, 9.6, 9.2, 8.8];
const MARGIN: f32 = 13.0;
const GUTTER: f32 = 7.0;
const FOOTER: f32 = 4.0;
/// Narrower paper gets one column.
const TWO_COLUMNS_FROM: f32 = 150.0;
/// Some 200 pages. Setting more would take long.
const MOST_BYTES: usize = 1 << 20;

/// The rulebook's pages, if the game has one and it can be set, and what is wrong with it.
pub fn set(game: &Game, renderer: &Renderer) -> (Option<Document>, Findings) {
    let mut findings = Findings::default();
    let Some((path, at)) = &game.rulebook else {
        return (None, findings);
    };
    let document =
        set_document(game, renderer, path, &mut findings).map_err(|findings| findings.or_at(at));
    (findings.keep(document), findings)
}

fn set_document(
    game: &Game,
    renderer: &Renderer,
    path: &str,
    findings: &mut Findings,
) -> Result<Document> {
    let prose = Prose::open(game, renderer, path)?;
    if prose.markdown.len() > MOST_BYTES {
        return Err(Finding::limit("the rulebook is longer than 1 MB")
            .hint("shorten it")
            .into());
    }
    let too_deep = |offset| {
        Finding::invalid("lists or quotes are nested too deep to print")
            .at(&prose.locate(offset))
            .hint("flatten them")
    };
    let blocks = markdown::parse(&prose.markdown).map_err(too_deep)?;
    let sheet = Sheet::of(game);
    let look = &game.look;
    let is_styled = game.look.has_back();
    let banner = blocks
        .first()
        .filter(|_| is_styled)
        .and_then(|title| banner(game, &prose, title, sheet.width));
    let blocks = &blocks[usize::from(banner.is_some())..];
    let mut setter = Typesetter {
        fonts: if game.print.fonts.is_empty() {
            (&look.text_font, &look.title_font, look.title_weight)
        } else {
            ("", "", 700)
        },
        prose: &prose,
        em: 0.0,
        accent: text_colour(
            Colour::opaque(if is_styled {
                dark(game.accent)
            } else {
                game.accent
            }),
            game.print.ink,
        ),
        findings: Findings::default(),
        offset: 0,
        picture_height: sheet.height * 0.42,
        pictures: Default::default(),
    };
    let mut best: Vec<Page> = Vec::new();
    for points in TEXT_SIZES {
        setter.em = points * MM_PER_POINT as f32;
        let pages = sheet.pages(game, banner.as_ref(), blocks, &mut setter);
        if best.is_empty() || pages.len() < best.len() {
            best = pages;
        }
        if best.len() == 1 || best.len() > 4 {
            break;
        }
    }
    findings.extend(setter.findings);
    let two_sided =
        best.len() > 1 && matches!(game.print.layout.sides, Sides::LongEdge | Sides::ShortEdge);
    let duplex = if two_sided {
        Duplex::LongEdge
    } else {
        Duplex::OneSided
    };
    Ok(Document {
        title: game.title.clone(),
        lang: game.lang.clone(),
        pages: best,
        duplex,
        note: Vec::new(),
    })
}

/// A title of plain words, on the design's back.
fn banner(game: &Game, prose: &Prose, title: &Block, width: f32) -> Option<Strip> {
    let Kind::Heading(1, inlines) = &title.kind else {
        return None;
    };
    let words = markdown::plain(inlines);
    let is_plain = inlines
        .iter()
        .all(|inline| matches!(inline, Inline::Text(..)))
        && !words.contains('*');
    let size = Size::new(width.into(), f64::from(width) * 0.22);
    let node = is_plain.then(|| prose.cover(game, &words, size))??;
    Some(Strip {
        heading: Some(words),
        ..Strip::new(vec![node], size.height as f32)
    })
}

/// The part of the paper that holds text.
struct Sheet {
    left: f32,
    top: f32,
    width: f32,
    height: f32,
}

impl Sheet {
    fn of(game: &Game) -> Sheet {
        let width = game.print.paper.width as f32;
        let height = game.print.paper.height as f32;
        let [top, right, bottom, left] = game
            .print
            .margin
            .map(|margin| (margin as f32).max(MARGIN.min(width / 12.0)));
        Sheet {
            left,
            top,
            width: (width - left - right).max(1.0),
            height: (height - top - bottom - FOOTER).max(1.0),
        }
    }

    fn pages(
        &self,
        game: &Game,
        banner: Option<&Strip>,
        blocks: &[Block],
        setter: &mut Typesetter,
    ) -> Vec<Page> {
        // What stands before the first section goes across the page, unless it is long.
        let sections = blocks
            .iter()
            .position(|block| matches!(block.kind, Kind::Heading(2, _)));
        let title = blocks
            .iter()
            .take(1)
            .filter(|block| matches!(block.kind, Kind::Heading(1, _)))
            .count();
        let mut across = |count| {
            Strip::joined(setter.blocks(
                &blocks[..count],
                Type {
                    size: 1.12,
                    align: Align::Centre,
                    ..Type::BODY
                },
                self.width,
            ))
        };
        let long = sections
            .map(|count| (count, across(count)))
            .filter(|(_, head)| head.height < self.height * 0.6);
        let (count, head) = long.unwrap_or_else(|| (title, across(title)));
        let head = Strip::joined(
            banner
                .cloned()
                .into_iter()
                .chain([Strip {
                    gap: setter.em,
                    ..head
                }])
                .collect(),
        );
        let below_head = if count == 0 && banner.is_none() {
            0.0
        } else {
            head.height + 1.4 * setter.em
        };

        let columns = if self.width >= TWO_COLUMNS_FROM { 2 } else { 1 };
        let column_width = (self.width + GUTTER) / columns as f32 - GUTTER;
        let strips = setter.blocks(&blocks[count..], Type::BODY, column_width);
        let mut pages = paginate(&strips, columns, self.height - below_head, self.height);
        pages.resize_with(pages.len().max(1), Vec::new);
        let total = pages.len();
        let mut head = Some(head);
        let page = |(index, columns): (usize, Vec<Strip>)| {
            let (
                Strip {
                    mut nodes,
                    heading: mut bookmark,
                    ..
                },
                top,
            ) = head
                .take()
                .map_or((Strip::default(), 0.0), |head| (head, below_head));
            for (position, column) in columns.into_iter().enumerate() {
                nodes.extend(shifted(
                    position as f32 * (column_width + GUTTER),
                    top,
                    column.nodes,
                ));
                bookmark = bookmark.or(column.heading);
            }
            if total > 1 {
                let folio = [Inline::Text(
                    format!("{} / {total}", index + 1),
                    Marks::default(),
                )];
                let kind = Type {
                    size: 0.75,
                    leading: 1.0,
                    colour: setter.accent,
                    align: Align::Centre,
                    ..Type::BODY
                };
                nodes.extend(shifted(
                    0.0,
                    self.height + FOOTER - 0.75 * setter.em,
                    Strip::joined(setter.lines(&folio, kind, self.width)).nodes,
                ));
            }
            Page {
                size: game.print.paper,
                nodes: shifted(self.left, self.top, nodes),
                bookmark,
                bleed: 0.0,
            }
        };
        pages.into_iter().enumerate().map(page).collect()
    }
}
