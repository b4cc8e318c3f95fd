//! Draws planned sheets as pages, and binds them into the files that `build` writes.
//!
//! Sheets are drawn in parallel. With duplex printing, fronts and backs alternate in one file. Fed
//! by hand, they go into two.

mod caption;
mod page;
mod seams;
mod sets;

use rayon::prelude::*;

pub use page::{SheetPainter, face_to_page};
pub use sets::badge;

use super::pdf::{Document, Duplex, Page};
use super::words::{Words, phrase};
use crate::diag::Findings;
use crate::face::Piece;
use crate::game::{BackOrder, Game, Sides};
use crate::sheet::{self, PrintOrder, Sheet, Stack};

/// What a file's name has after the game's stem.
pub const TOGETHER: &str = "";
pub const FRONTS: &str = "-fronts";
pub const BACKS: &str = "-backs";

/// Every copy of every piece.
pub fn all_copies(game: &Game, pieces: &[Piece]) -> Vec<u32> {
    pieces
        .iter()
        .map(|piece| game.components[piece.component].rows[piece.row].count)
        .collect()
}

/// Lays out so many copies of each piece.
pub fn lay_out(game: &Game, pieces: &[Piece], copies: &[u32]) -> (Vec<Stack>, Findings) {
    let order = |(piece, copies): (&Piece, &u32)| PrintOrder {
        component: piece.component,
        row: piece.row,
        copies: *copies,
        has_back: piece.back.is_some(),
    };
    sheet::plan_orders(
        game,
        &pieces.iter().zip(copies).map(order).collect::<Vec<_>>(),
    )
}

impl SheetPainter<'_> {
    /// The stack's one or two documents, each with the ending of its name.
    pub fn documents(&self, stack: &Stack) -> Vec<(&'static str, Document)> {
        let draw = |sheet| (self.front(sheet), self.back(sheet));
        let (mut fronts, mut backs): (Vec<Page>, Vec<Option<Page>>) =
            stack.sheets.par_iter().map(draw).unzip();
        for (index, name) in self.bookmarks(&stack.sheets) {
            if stack.sides == Sides::Separate
                && let Some(back) = &mut backs[index]
            {
                back.bookmark = Some(name.clone());
            }
            fronts[index].bookmark = Some(name);
        }
        let document = |pages, duplex| Document {
            duplex,
            ..Document::of(self.game, pages)
        };
        match stack.sides {
            Sides::LongEdge | Sides::ShortEdge => {
                // A sheet with no back gets a blank page, to keep the rest in step.
                let mut pages = Vec::with_capacity(2 * fronts.len());
                for (front, back) in fronts.into_iter().zip(backs) {
                    pages.push(front);
                    pages.push(back.unwrap_or_else(|| self.page(Vec::new())));
                }
                let duplex = if stack.sides == Sides::LongEdge {
                    Duplex::LongEdge
                } else {
                    Duplex::ShortEdge
                };
                vec![(TOGETHER, document(pages, duplex))]
            }
            Sides::Separate => {
                let mut backs: Vec<Page> = backs.into_iter().flatten().collect();
                if self.game.print.back_order == BackOrder::Reverse {
                    backs.reverse();
                }
                let files = [(FRONTS, fronts), (BACKS, backs)]
                    .into_iter()
                    .filter(|(_, pages)| !pages.is_empty());
                files
                    .map(|(ending, pages)| (ending, document(pages, Duplex::OneSided)))
                    .collect()
            }
            Sides::Fold | Sides::FrontOnly => vec![(TOGETHER, document(fronts, Duplex::OneSided))],
        }
    }

    /// The sheets on which components or sets begin, with their names.
    fn bookmarks(&self, sheets: &[Sheet]) -> Vec<(usize, String)> {
        let mut seen = vec![false; self.game.components.len()];
        let mut bookmarks = Vec::new();
        for (index, sheet) in sheets.iter().enumerate() {
            if let Some(set) = sheet.set {
                if index == 0 || sheets[index - 1].set != sheet.set {
                    let pattern = Words::of(&self.game.lang).set;
                    bookmarks.push((index, phrase(pattern, set + 1, self.game.print.sets)));
                }
                continue;
            }
            let mut names = Vec::new();
            for front in &sheet.fronts {
                let component = self.pieces[front.piece].component;
                if !seen[component] {
                    seen[component] = true;
                    names.push(self.game.components[component].name.as_str());
                }
            }
            if !names.is_empty() {
                bookmarks.push((index, names.join(", ")));
            }
        }
        bookmarks
    }
}
