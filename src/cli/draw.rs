//! `gamepress draw`: writes sheets with a frame for each picture, which `scan` reads back.

use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;

use super::game_args::GameArgs;
use super::instructions::paper_name;
use super::launch::launch;
use super::scan::{copy_command, shell_word};
use super::terminal::{print_json, print_line};
use super::write::write_pdf;
use crate::diag::{Finding, Location, Result, counted};
use crate::files::FilePath;
use crate::game::Game;
use crate::scan::{self, Slots};
use crate::sheet::{Area, X, Y};
use crate::units::rounded;

/// Write sheets to draw a game's pictures on, for `scan` to read back
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gamepress draw our-game\n  \
    gamepress draw our-game --only Dragon,Troll\n  \
    gamepress draw our-game --blank 4")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Only this component, piece, icon or field=value; commas give several; may be repeated
    #[arg(long, value_name = "WHICH")]
    only: Vec<String>,
    /// Only those that have no picture yet
    #[arg(long)]
    missing: bool,
    /// Frames for this many new cards instead; with --only or --missing, as well
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=200))]
    blank: Option<u32>,
    /// a4, a3, a5, letter, legal, tabloid, or a size such as 210x297mm
    #[arg(long)]
    paper: Option<String>,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
    /// Open the PDF when it is written
    #[arg(long)]
    open: bool,
    /// Give the file and the place of each frame as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(mut self) -> Result<ExitCode> {
        self.game.choices.imply("print.paper", self.paper.as_ref());
        let game = self.game.load()?;
        let slots = Slots::of(&game)?;
        let mut chosen = slots.chosen(&self.only)?;
        let new_cards = slots.new_cards(&chosen, self.blank.unwrap_or(0))?;
        if chosen.is_empty() && new_cards.is_empty() {
            return Err(self.nothing_to_draw(&game).into());
        }
        if self.missing {
            chosen.retain(|slot| !slots.is_filled(slot));
        } else if self.blank.is_some() && self.only.is_empty() {
            chosen.clear();
        }
        chosen.extend(&new_cards);

        let printed = scan::print(&slots, &chosen);
        let path = (!chosen.is_empty()).then(|| self.out.join(format!("{}-draw.pdf", game.stem())));
        if let Some(path) = &path {
            write_pdf(path, &printed.document)?;
            if self.open {
                launch(path);
            }
        }
        if self.json {
            let file = path.map(|path| path.display().to_string());
            let frames = printed.frames.iter().map(frame_json);
            print_json(&json!({"format": 1, "file": file, "frames": frames.collect::<Vec<_>>()}));
        } else if let (Some(path), pages @ [first, ..]) = (path, &printed.document.pages[..]) {
            let frames = counted(chosen.len(), "frame");
            let sheets = counted(pages.len(), "sheet");
            print_line(format!(
                "Wrote {}: {frames} on {sheets} of {}.",
                path.display(),
                paper_name(first.size)
            ));
            self.say_next_steps(&game);
        } else {
            print_line("Every piece has a picture, so there is nothing to draw.");
        }
        Ok(ExitCode::SUCCESS)
    }

    fn nothing_to_draw(&self, game: &Game) -> Finding {
        let which = if self.only.is_empty() {
            "no piece of this game"
        } else {
            "none of these pieces"
        };
        let hint =
            "put <image href=\"{{ art }}\"> in its template, or draw new cards with --blank 4";
        Finding::invalid(format!("{which} shows a picture of its own"))
            .at(&Location::file_named(game.source.path.to_string()))
            .hint(hint)
    }

    fn say_next_steps(&self, game: &Game) {
        print_line("Print on one side, draw, and take a photo of each whole sheet. Then run:");
        let mut name = shell_word(&self.game.game.to_string_lossy());
        // A bundled game cannot take drawings, so it must be copied first.
        if let FilePath::Bundled(_) = game.source.path {
            let (copy, command) = copy_command(game);
            print_line(format!("  {command}"));
            name = copy;
        }
        let flags = self.game.choices.kit_flag() + &self.game.choices.variant_flags();
        print_line(format!("  gamepress scan {name}{flags} PHOTO…"));
    }
}

fn frame_json((slot, page, area): &(&scan::Slot, usize, Area)) -> serde_json::Value {
    json!({
        "name": slot.name,
        "page": page,
        "x_mm": rounded(area.start[X]),
        "y_mm": rounded(area.start[Y]),
        "width_mm": rounded(area.length(X)),
        "height_mm": rounded(area.length(Y)),
    })
}
