//! `print.rulebook = "leaflet"`: the rulebook as panels of the cards' size, printed on one side.
//!
//! A leaflet is a row of panels, which folds like a concertina. A longer one has a second row above
//! it, upside down, which is first folded behind. Turned over from left to right, that row then
//! reads on from the first.

use super::lines::{ParagraphStyle, Typesetter};
use super::markdown::MarkdownBlock;
use super::pages::{Strip, paginate_greedily, shifted};
use crate::diag::{Code, Finding};
use crate::face::scene::{Colour, Node, rect};
use crate::game::{ComponentKind, Game};
use crate::output::draw::{GREY, HAIRLINE, box_path, centred_text, lines, placed, translated};
use crate::output::pdf::Page;
use crate::output::sheets::badge;
use crate::output::words::Words;
use crate::sheet::Area;
use crate::units::{MM_PER_POINT, POKER, Size};

/// In points. The largest is used that takes no more leaflets than the smallest.
const TEXT_SIZES: [f32; 5] = [10.0, 9.0, 8.2, 7.5, 7.0];
/// In millimetres: the narrowest panel that holds lines of text, and its margins.
const MIN_PANEL_SIDE: f64 = 40.0;
const PADDING: f64 = 4.0;
/// The room under a leaflet for how to fold it.
const CAPTION: f64 = 7.0;
const FOLD_DASHES: [f32; 2] = [1.5, 1.5];

/// How panels lie on the paper.
pub struct Leaflet {
    pub panel: Size,
    /// The paper, turned if the leaflet lies along it.
    room: Size,
    is_turned: bool,
    columns: usize,
    rows: usize,
}

impl Leaflet {
    /// The ways to lay out panels of the size of the game's largest deck, upright paper first.
    pub fn choices(game: &Game) -> Vec<Leaflet> {
        let decks = game.components.iter();
        let decks = decks.filter(|component| component.kind == ComponentKind::Deck);
        let sizes = decks.map(|deck| deck.size);
        let largest = sizes.max_by(|a, b| (a.width * a.height).total_cmp(&(b.width * b.height)));
        let card = largest
            .map(Size::portrait)
            .filter(|size| size.width >= MIN_PANEL_SIDE)
            .unwrap_or(POKER);
        let margin = game.print.margin.into_iter().fold(0.0, f64::max);
        let choice = |is_turned: bool| {
            let paper = game.print.paper;
            let room = if is_turned { paper.rotated() } else { paper };
            let width = (room.width - 2.0 * margin).max(1.0);
            let height = (room.height - 2.0 * margin - CAPTION).max(1.0);
            let panel = Size::new(card.width.min(width), card.height.min(height));
            Leaflet {
                panel,
                room,
                is_turned,
                columns: (width / panel.width) as usize,
                rows: ((height / panel.height) as usize).min(2),
            }
        };
        let mut choices = vec![choice(false), choice(true)];
        // A panel that had to be cut down is the last resort.
        choices.sort_by_key(|choice| !choice.panel.matches(card));
        let panel = choices[0].panel;
        choices.retain(|choice| choice.panel.matches(panel));
        choices
    }

    fn capacity(&self) -> usize {
        self.columns * self.rows
    }

    /// The part of a panel that holds text.
    pub fn text_size(&self) -> Size {
        Size::new(
            (self.panel.width - 2.0 * PADDING).max(1.0),
            (self.panel.height - 2.0 * PADDING).max(1.0),
        )
    }

    /// One leaflet with these panels, from its top left corner, and its size.
    fn draw(&self, game: &Game, panels: &[Strip], set: Option<usize>) -> (Vec<Node>, Size) {
        let Size { width, height } = self.panel;
        let rows = panels.len().div_ceil(self.columns);
        let columns = panels.len().div_ceil(rows);
        let whole = Size::new(width * columns as f64, height * rows as f64);
        let mut nodes = Vec::new();
        for (index, panel) in panels.iter().enumerate() {
            let place = match index.checked_sub(columns) {
                None => placed(0, [width * index as f64, whole.height - height]),
                Some(behind) => placed(2, [whole.width - width * behind as f64, height]),
            };
            let mut content = panel.nodes.clone();
            if index == 0
                && let Some(set) = set
            {
                let area = rect(width - 8.0, height - 8.0, 7.0, 7.0);
                content.extend(badge(area, set, game.print.ink));
            }
            nodes.push(Node::transformed(place, content));
        }
        let across = (1..columns).map(|column| {
            let x = width * column as f64;
            [[x, 0.0], [x, whole.height]]
        });
        let along = (1..rows).map(|_| [[0.0, height], [whole.width, height]]);
        nodes.extend(lines(across.chain(along), GREY, HAIRLINE, &FOLD_DASHES));
        let cut = box_path(Area {
            start: [0.0; 2],
            end: [whole.width, whole.height],
        });
        nodes.push(Node::stroked(cut, Colour::BLACK, HAIRLINE, &[]));

        let words = &Words::of(&game.lang).leaflet;
        let advice = match (rows, columns) {
            (1, 1) => words[0].to_owned(),
            (1, _) => [words[0], words[2]].join(" "),
            (_, 1) => [words[0], words[1]].join(" "),
            _ => words.join(" "),
        };
        let below = [whole.width / 2.0, whole.height + CAPTION / 2.0];
        let longest = self.room.width - 2.0 * CAPTION;
        nodes.push(centred_text(&advice, 2.8, GREY, below, 0, longest));
        (nodes, Size::new(whole.width, whole.height + CAPTION))
    }

    /// A leaflet for each set, or several for a long rulebook, as many to a sheet as fit.
    fn pages(&self, game: &Game, panels: &[Strip]) -> Vec<Page> {
        let margin = game.print.margin.into_iter().fold(0.0, f64::max);
        let sets = game.print.sets;
        let mut sheets: Vec<Vec<Node>> = Vec::new();
        let mut top = f64::INFINITY;
        for set in 0..sets {
            for part in panels.chunks(self.capacity()) {
                let (nodes, size) = self.draw(game, part, (sets > 1).then_some(set));
                if top + size.height > self.room.height - margin {
                    sheets.push(Vec::new());
                    top = margin;
                }
                let left = (self.room.width - size.width) / 2.0;
                let sheet = sheets.last_mut().expect("one was added");
                sheet.push(translated([left, top], nodes));
                top += size.height;
            }
        }
        let paper = game.print.paper;
        let page = |mut nodes: Vec<Node>| {
            if self.is_turned {
                nodes = vec![Node::transformed(placed(1, [paper.width, 0.0]), nodes)];
            }
            Page::new(paper, nodes)
        };
        sheets.into_iter().map(page).collect()
    }
}

/// Sets the rulebook. All of `choices` have one size of panel, and `cover` fills one.
pub fn pages(
    game: &Game,
    choices: &[Leaflet],
    cover: Option<Node>,
    blocks: &[MarkdownBlock],
    typesetter: &mut Typesetter,
) -> Vec<Page> {
    /// In millimetres.
    const ROUNDING: f32 = 0.01;
    let room = choices[0].text_size();
    let capacity = choices.iter().map(Leaflet::capacity).max().unwrap_or(1);
    let mut findings = std::mem::take(&mut typesetter.findings);
    // Each size has findings of its own, and only those of the chosen one count.
    let mut set_at = |points: f32| {
        typesetter.pictures.clear();
        typesetter.em = points * MM_PER_POINT as f32;
        let strips = typesetter.blocks(blocks, ParagraphStyle::BODY, room.width as f32);
        let mut findings = std::mem::take(&mut typesetter.findings);
        if strips
            .iter()
            .any(|strip| strip.height > room.height as f32 + ROUNDING)
        {
            let message = "a row of a table, or a figure, is too tall for the leaflet";
            let finding = Finding::new(Code::TextOverflow, message)
                .hint("shorten it, or set print.rulebook = \"pages\"");
            findings.push(finding.at(&typesetter.prose.locate(0)));
        }
        let pad = |text: Strip| {
            let nodes = shifted(PADDING as f32, PADDING as f32, text.nodes);
            Strip::new(nodes, text.height)
        };
        let cover = cover.iter().map(|node| Strip::new(vec![node.clone()], 0.0));
        let texts = paginate_greedily(&strips, room.height as f32).into_iter();
        let panels: Vec<Strip> = cover.chain(texts.map(pad)).collect();
        (panels, findings)
    };
    let [larger @ .., smallest] = TEXT_SIZES;
    let tightest = set_at(smallest);
    let leaflets = tightest.0.len().div_ceil(capacity);
    // Large type would leave a narrow panel few words to a line.
    let suits_panel = |points: &f32| f64::from(*points) * 5.6 <= room.width;
    let roomier = larger.into_iter().filter(suits_panel).map(set_at);
    let mut fitting = roomier.filter(|(panels, findings)| {
        panels.len().div_ceil(capacity) == leaflets && !findings.has_errors()
    });
    let (mut panels, of_size) = fitting.next().unwrap_or(tightest);
    findings.extend(of_size);
    typesetter.findings = findings;
    if panels.is_empty() {
        panels.push(Strip::default());
    }
    let fewest = |choice: &&Leaflet| panels.len().div_ceil(choice.capacity());
    let best = choices
        .iter()
        .min_by_key(fewest)
        .expect("there is a choice");
    best.pages(game, &panels)
}
