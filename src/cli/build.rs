//! `gamepress build`: presses a game, and writes its sheets and rulebook as PDFs.
//!
//! Each PDF of sheets carries a note of the pieces printed so far, against which a later
//! `--changed-since` compares.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rayon::prelude::*;

use super::earlier_kit::EarlierKit;
use super::instructions;
use super::launch::launch;
use super::paper_args::PaperArgs;
use super::terminal::{eprint_line, print_line, report};
use super::write::{location_of, write_all};
use crate::check::unmatched_sentences;
use crate::diag::{Code, Finding, Findings, Location, Result};
use crate::face::Piece;
use crate::game::Game;
use crate::output::pdf::{self, Document};
use crate::output::reprint::{self, PrintedCopies};
use crate::output::sheets::{BACKS, FRONTS, SheetPainter, TOGETHER};
use crate::press::{PressJob, Proof, press};
use crate::sheet::Stack;

/// Endings of file names.
const RULES: &str = "-rules";
const CHANGES: &str = "-changes";

/// Write a game's sheets and rulebook as PDF files, ready to print
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gamepress build build-your-house --open\n  \
    gamepress build reversi --paper letter --sides fold\n  \
    gamepress build cards.xlsx --changed-since out/cards.pdf"
)]
pub struct Args {
    #[command(flatten)]
    game: PaperArgs,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
    /// Print only this component, this piece, or the pieces with field=a,b; may be repeated
    #[arg(long, value_name = "NAME|FIELD=VALUES")]
    only: Vec<String>,
    /// Print only the pieces that are new or look different since this earlier build
    #[arg(long, value_name = "FILE.pdf")]
    changed_since: Option<PathBuf>,
    /// Write the PDF even if the print checks find errors
    #[arg(long)]
    force: bool,
    /// Open the PDFs when they are written
    #[arg(long)]
    open: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let game = self.game.load()?;
        let earlier = self
            .changed_since
            .as_deref()
            .map(read_printed_copies)
            .transpose()?;
        let rows = Some(reprint::chosen(&game, &self.only)?);
        let job = PressJob {
            rows,
            earlier,
            ..PressJob::EVERYTHING
        };
        let (proof, unplayed) = rayon::join(|| press(&game, job), || unmatched_sentences(&game));
        let Proof {
            pieces,
            mut already_printed,
            stacks,
            rulebook,
            mut findings,
        } = proof;
        findings.extend(unplayed);
        report(&findings);
        if findings.has_errors() && stacks.is_empty() {
            eprint_line("Nothing was written.");
            return Ok(ExitCode::FAILURE);
        }
        if findings.has_errors() && !self.force {
            eprint_line("Nothing was written. Mend the errors, or print as it is with --force.");
            return Ok(ExitCode::FAILURE);
        }
        if stacks.is_empty() {
            if let Some(rules) = &rulebook
                && self.renew_rulebook(&game, rules)?
            {
                return Ok(ExitCode::SUCCESS);
            }
            return self.nothing_to_print(&game);
        }

        // The note lists all that its reader will then hold of these rows, so a reprint can be the
        // next baseline.
        for piece in instructions::printed(&stacks) {
            already_printed[piece] += 1;
        }
        let printed = PrintedCopies::of(&reprint::piece_hashes(&game, &pieces), already_printed);
        self.write(&game, &pieces, stacks, rulebook, &printed)?;
        // Freeing thousands of scenes one by one would only delay the exit.
        std::mem::forget((game, pieces));
        Ok(ExitCode::SUCCESS)
    }

    /// In a reprint of no pieces, replaces the earlier rulebook if it differs. Returns whether it did.
    fn renew_rulebook(&self, game: &Game, rules: &Document) -> Result<bool> {
        if self.changed_since.is_none() {
            return Ok(false);
        }
        let path = self.path(&game.stem(), RULES);
        let bytes = rules.to_bytes()?;
        if !std::fs::read(&path).is_ok_and(|earlier| earlier != bytes) {
            return Ok(false);
        }
        write_all(&[(path.clone(), bytes)], pdf::is_ours)?;
        print_line("No piece has changed, but the rulebook differs from the earlier one.");
        print_line(instructions::for_rulebook(game, &path, rules.pages.len()));
        if self.open {
            launch(&path);
        }
        Ok(true)
    }

    /// An empty build is an error, unless it is a reprint and nothing has changed.
    fn nothing_to_print(&self, game: &Game) -> Result<ExitCode> {
        let Some(earlier) = &self.changed_since else {
            let finding = Finding::invalid("the game has no pieces to print")
                .at(&Location::file_named(game.source.path.to_string()))
                .hint("give a component a `count` above 0");
            return Err(finding.into());
        };
        let what = if self.only.is_empty() {
            "Nothing"
        } else {
            "Nothing that --only names"
        };
        print_line(format!(
            "{what} has changed since {}, so there is nothing to print.",
            earlier.display()
        ));
        Ok(ExitCode::SUCCESS)
    }

    /// Writes the PDFs, and says how to print them.
    fn write(
        &self,
        game: &Game,
        pieces: &[Piece],
        stacks: Vec<Stack>,
        rules: Option<Document>,
        printed: &PrintedCopies,
    ) -> Result<()> {
        let stem = self.sheets_stem(&game.stem());
        let painter = SheetPainter::new(game, pieces, &stacks);
        let mut documents: Vec<(PathBuf, Document)> = Vec::new();
        let mut summary = instructions::for_columns(game);
        let rules_stem = game.stem();
        let names = [TOGETHER, FRONTS, BACKS].map(|ending| (stem.as_str(), ending));
        let names = [&names[..], &[(rules_stem.as_str(), RULES)]].concat();
        let earlier = EarlierKit::find(game, &self.out, &names);
        summary.extend(earlier.as_ref().map(instructions::for_earlier_kit));
        let remarks = summary.len();
        let mut settings = Vec::new();
        for stack in stacks {
            let mut files = Vec::new();
            for (ending, mut document) in painter.documents(&stack) {
                document.note = printed.to_note();
                files.push((self.path(&stem, ending), document));
            }
            let paths: Vec<&Path> = files.iter().map(|(path, _)| path.as_path()).collect();
            summary.push(instructions::for_stack(game, pieces, &stack, &paths));
            settings.extend(paths.first().map(|path| (path.to_path_buf(), stack.sides)));
            documents.extend(files);
        }
        let is_left_over = |path: &PathBuf| {
            documents.iter().all(|(written, _)| written != path)
                && path.is_file()
                && std::fs::read(path).is_ok_and(|bytes| pdf::is_ours(&bytes))
        };
        for path in self.sheet_paths(&stem) {
            if is_left_over(&path) {
                summary.push(instructions::for_left_over(&path));
            }
        }
        summary.push(instructions::for_dialogue(game, &settings));
        if let Some(rules) = rules {
            let path = self.path(&rules_stem, RULES);
            summary.insert(
                remarks,
                instructions::for_rulebook(game, &path, rules.pages.len()),
            );
            if let Some(advice) = instructions::for_kits_language(game) {
                summary.insert(remarks + 1, advice.into());
            }
            documents.push((path, rules));
        }
        let files: Vec<Result<_>> = documents
            .par_iter()
            .map(|(path, document)| Ok((path.clone(), document.to_bytes()?)))
            .collect();
        let kept = earlier.into_iter().flat_map(|earlier| earlier.files);
        let files = kept.map(Ok).chain(files).collect::<Result<Vec<_>>>()?;
        write_all(&files, pdf::is_ours)?;
        print_line(summary.join("\n"));
        if self.open {
            // The sheets last, so that they lie on top.
            for (path, _) in documents.iter().rev() {
                launch(path);
            }
        }
        std::mem::forget(documents);
        Ok(())
    }

    fn path(&self, stem: &str, ending: &str) -> PathBuf {
        self.out.join(format!("{stem}{ending}.pdf"))
    }

    /// Every path that sheets may be written to.
    fn sheet_paths(&self, stem: &str) -> [PathBuf; 3] {
        [TOGETHER, FRONTS, BACKS].map(|ending| self.path(stem, ending))
    }

    /// A reprint beside the build that it was compared with gets a name of its own, so that the
    /// full set survives.
    fn sheets_stem(&self, stem: &str) -> String {
        let changes = format!("{stem}{CHANGES}");
        let Some(earlier) = self
            .changed_since
            .as_ref()
            .and_then(|path| path.canonicalize().ok())
        else {
            return stem.into();
        };
        let mut ours = [stem, &changes]
            .into_iter()
            .flat_map(|stem| self.sheet_paths(stem));
        if ours.any(|path| path.canonicalize().is_ok_and(|path| path == earlier)) {
            changes.clone()
        } else {
            stem.into()
        }
    }
}

/// Reads the note that an earlier build left in its PDF.
fn read_printed_copies(path: &Path) -> Result<PrintedCopies> {
    let fault = |finding: Finding| {
        let hint = "name the PDF of the sheets that an earlier `gamepress build` wrote";
        Findings::from(finding.at(&location_of(path)).hint(hint))
    };
    if !path.is_file() {
        return Err(fault(Finding::new(
            Code::MissingFile,
            "there is no such file to compare with",
        )));
    }
    let bytes = std::fs::read(path)
        .map_err(|error| fault(Finding::invalid(format!("cannot read this: {error}"))))?;
    let printed = pdf::read_note(&bytes).and_then(|note| PrintedCopies::from_note(&note));
    printed.ok_or_else(|| {
        fault(Finding::invalid(
            "this file does not say which pieces it holds",
        ))
    })
}
