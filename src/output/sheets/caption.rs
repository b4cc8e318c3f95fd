//! The strip that gives a sheet's number and side, and a ruler to check the scale by.
//!
//! What does not fit the strip is left out: first the credit for emoji, then the ruler.

use std::sync::Arc;

use crate::face;
use crate::face::scene::{Colour, Node, Scene};
use crate::face::symbol::Credits;
use crate::output::draw::{GREY, HAIRLINE, lines, placed, translated};
use crate::output::words::{Words, phrase};
use crate::sheet::{CAPTION_HEIGHT, Caption, Sheet, X, Y};
use crate::units::Size;

const TEXT_SIZE: f32 = 2.4;
const BASELINE: f64 = 2.5;
/// The ruler's length in millimetres.
const RULER: usize = 50;
/// Keeps the strip's ends, and its two parts, clear of each other and of the margins.
const SPACE: f64 = 2.0;

/// Draws the captions of one build.
pub struct Captions {
    words: &'static Words,
    sheets: usize,
    sets: usize,
    /// Shared by all the sheets, so that a PDF stores it once.
    ruler: Arc<Scene>,
}

impl Captions {
    pub fn new(words: &'static Words, sheets: usize, sets: usize) -> Captions {
        Captions {
            words,
            sheets,
            sets,
            ruler: Arc::new(ruler(words)),
        }
    }

    pub fn front(&self, sheet: &Sheet, caption: Caption, credits: Credits) -> Node {
        let side = if sheet.is_folded() {
            self.words.fold
        } else {
            self.words.front
        };
        self.draw(sheet, side, caption, credits)
    }

    pub fn back(&self, sheet: &Sheet, caption: Caption, credits: Credits) -> Node {
        self.draw(sheet, self.words.back, caption, credits)
    }

    /// The caption in its strip. `side` is the word for this side of the sheet.
    fn draw(
        &self,
        sheet: &Sheet,
        side: &str,
        Caption { area, along }: Caption,
        credits: Credits,
    ) -> Node {
        let mut text = format!(
            "{} · {side}",
            phrase(self.words.sheet, sheet.number, self.sheets)
        );
        if let Some(set) = sheet.set {
            text += &format!(" · {}", phrase(self.words.set, set + 1, self.sets));
        }
        if let Some(tile) = sheet.tile {
            text += &format!(
                " · {}",
                phrase(self.words.tile, tile.number(), tile.total())
            );
        }
        let (label, width) = face::label(&text, TEXT_SIZE, GREY);
        let text_end = SPACE + f64::from(width);
        let ruler_start = area.length(along) - SPACE - self.ruler.size.width;
        let mut nodes = Vec::new();
        if text_end <= area.length(along) {
            nodes.push(translated([SPACE, BASELINE], vec![label]));
        }
        if text_end + SPACE <= ruler_start {
            let ruler = Node::Scene(self.ruler.clone());
            nodes.push(translated([ruler_start, 0.0], vec![ruler]));
        }
        if credits.emoji {
            let text = format!(" · {}", Credits::EMOJI_IN_SHORT);
            let (credit, width) = face::label(&text, TEXT_SIZE, GREY);
            if text_end + f64::from(width) + SPACE <= ruler_start {
                nodes.push(translated([text_end, BASELINE], vec![credit]));
            }
        }
        // An upright strip reads from the bottom up.
        let transform = if along == X {
            placed(0, area.start)
        } else {
            placed(3, [area.start[X], area.end[Y]])
        };
        Node::transformed(transform, nodes)
    }
}

/// The label and a scale with a tick every 5 mm.
fn ruler(words: &Words) -> Scene {
    let (label, width) = face::label(words.ruler, TEXT_SIZE, GREY);
    let start = f64::from(width) + SPACE;
    let tick = |mm: usize| {
        let height = if mm.is_multiple_of(10) { 1.8 } else { 0.9 };
        [BASELINE, BASELINE - height].map(|y| [start + mm as f64, y])
    };
    let end = start + RULER as f64;
    let scale = (0..=RULER)
        .step_by(5)
        .map(tick)
        .chain([[[start, BASELINE], [end, BASELINE]]]);
    let mut nodes = vec![translated([0.0, BASELINE], vec![label])];
    nodes.extend(lines(scale, Colour::BLACK, HAIRLINE, &[]));
    Scene::new(Size::new(end, CAPTION_HEIGHT), nodes)
}
