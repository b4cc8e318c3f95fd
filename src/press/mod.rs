//! A game in, pages and findings out. Every command that draws a game goes through `press`.
//!
//! The pieces and the rulebook are drawn in parallel. Copies that an earlier build printed are then
//! taken off, and the rest are laid out on sheets. Nothing is written: the caller turns the `Proof`
//! into files, or only reports its findings.

mod compare;
mod vision;

pub use compare::marked_backs;

use crate::diag::Findings;
use crate::face::{self, Piece, Renderer};
use crate::game::Game;
use crate::output::pdf::Document;
use crate::output::reprint::{self, PrintedCopies};
use crate::output::{rulebook, sheets};
use crate::sheet::Stack;

/// What to make of a game.
pub struct PressJob {
    /// The rows to draw, each as its component and its place there. `None` is all of them.
    pub rows: Option<Vec<(usize, usize)>>,
    /// Whether to typeset the rulebook.
    pub rulebook: bool,
    /// Whether to lay the pieces out on sheets.
    pub sheets: bool,
    /// Copies that were printed before, and so get no place on the sheets.
    pub earlier: Option<PrintedCopies>,
}

impl PressJob {
    /// All that `build` prints.
    pub const EVERYTHING: PressJob = PressJob {
        rows: None,
        rulebook: true,
        sheets: true,
        earlier: None,
    };
    /// The pieces' faces alone, which need no paper.
    pub const FACES: PressJob = PressJob {
        rows: None,
        rulebook: false,
        sheets: false,
        earlier: None,
    };
}

/// A game, drawn. A side that could not be drawn is blank, and has an error among the findings.
pub struct Proof {
    pub pieces: Vec<Piece>,
    /// For each piece, how many of its copies were printed before.
    pub already_printed: Vec<u32>,
    pub stacks: Vec<Stack>,
    pub rulebook: Option<Document>,
    pub findings: Findings,
}

/// Draws the pieces, sets the rulebook and lays out the sheets, with one set of fonts and pictures.
pub fn press(game: &Game, job: PressJob) -> Proof {
    let mut findings = game.warnings.clone();
    let renderer = Renderer::of(game, &mut findings);
    findings.extend(game.files().skipped_warnings());
    let rows = job.rows.unwrap_or_else(|| game.all_rows());
    let draw = || {
        let (pieces, mut findings) = face::draw_pieces(game, &renderer, &rows);
        compare::check(game, &pieces, &mut findings);
        (pieces, findings)
    };
    let typeset = || {
        if job.rulebook {
            rulebook::typeset(game, &renderer)
        } else {
            Default::default()
        }
    };
    let ((pieces, piece_findings), (rulebook, rulebook_findings)) = rayon::join(draw, typeset);
    findings.extend(piece_findings.into_iter().chain(rulebook_findings));

    let wanted = sheets::all_copies(game, &pieces);
    let held = match job.earlier {
        Some(earlier) => earlier.covers(&reprint::piece_hashes(game, &pieces), &wanted),
        None => vec![0; pieces.len()],
    };
    let copies: Vec<u32> = wanted
        .iter()
        .zip(&held)
        .map(|(wanted, held)| wanted - held)
        .collect();
    let (stacks, layout_findings) = if job.sheets {
        sheets::lay_out(game, &pieces, &copies)
    } else {
        Default::default()
    };
    findings.extend(layout_findings);
    Proof {
        pieces,
        already_printed: held,
        stacks,
        rulebook,
        findings,
    }
}
