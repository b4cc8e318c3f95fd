//! `gamepress export`: presses a game's faces, and writes one kind of export to a folder of its
//! own.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ValueEnum;
use serde_json::json;

use super::export_folder::{MANIFEST, write_folder};
use super::instructions::ACTUAL_SIZE;
use super::paper_args::PaperArgs;
use super::terminal::{eprint_line, print_line, report};
use super::write::cannot_write;
use crate::diag::{Finding, Location, Result, counted};
use crate::face::Piece;
use crate::face::symbol::Credits;
use crate::game::Game;
use crate::output::export::{self, Export, MAKE_PLAYING_CARDS, PictureLocation, THE_GAME_CRAFTER};
use crate::press::{PressJob, Proof, press};
use crate::units::parse_length;

/// Write a game's pieces for a print shop, a virtual table or a cutting machine, or make its box
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gamepress export build-your-house --to png\n  \
    gamepress export reversi --to tts --base-url https://example.org/reversi\n  \
    gamepress export build-your-house --to box --thickness 0.35mm"
)]
pub struct Args {
    #[command(flatten)]
    game: PaperArgs,
    /// What to make
    #[arg(long, value_name = "KIND")]
    to: Kind,
    /// The folder in which the export gets a folder of its own
    #[arg(short, long, value_name = "DIR", default_value = "out")]
    out: PathBuf,
    /// For box: the thickness of one piece
    #[arg(long, value_name = "LENGTH", default_value = "0.3mm", value_parser = read_thickness)]
    thickness: f64,
    /// For tts: the web address that you will put the pictures under
    #[arg(long, value_name = "URL", value_parser = read_url)]
    base_url: Option<String>,
    /// Export even if the print checks find errors
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    /// Each face as a picture, at its cut size
    Png,
    /// Each face as a drawing that stands alone
    Svg,
    /// One face a page, with bleed
    Pdf,
    /// A saved object for Tabletop Simulator
    Tts,
    /// A game file for VirtualTabletop, to play in a browser with friends far away
    Vtt,
    /// Each sheet's cut lines, for a craft or laser cutter
    Cut,
    /// A tuck box for each deck, and a tray for tokens
    Box,
    /// Cards for The Game Crafter
    Thegamecrafter,
    /// Cards for MakePlayingCards
    Makeplayingcards,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let game = self.game.load()?;
        let Proof {
            pieces, findings, ..
        } = press(&game, PressJob::FACES);
        report(&findings);
        if findings.has_errors() && !self.force {
            eprint_line("Nothing was written. Mend the errors, or export as it is with --force.");
            return Ok(ExitCode::FAILURE);
        }

        let pieces = if self.to == Kind::Tts {
            pieces.iter().map(Piece::on_table).collect()
        } else {
            pieces
        };
        let kind = self
            .to
            .to_possible_value()
            .map(|value| value.get_name().to_owned())
            .unwrap_or_default();
        let folder = self.out.join(format!("{}-{kind}", game.stem()));
        let mut export = self.prepare(&game, &pieces, &folder)?;
        for (name, reason) in export.left_out.iter() {
            eprint_line(format!("Left out `{name}`: {reason}."));
        }
        if export.contents.is_empty() {
            let finding =
                Finding::invalid(format!("the game has no piece that `--to {kind}` can take"));
            return Err(finding
                .at(&Location::file_named(game.source.path.to_string()))
                .hint("`--to png` and `--to pdf` take pieces of any size")
                .into());
        }
        if self.to != Kind::Cut {
            export.files.extend(credits_file(&pieces));
        }
        let left_out: Vec<_> = export
            .left_out
            .iter()
            .map(|(name, reason)| json!({"name": name, "reason": reason}))
            .collect();
        let manifest = json!({
            "format": 1,
            "game": game.stem(),
            "kind": kind,
            "files": export.contents,
            "left_out": left_out,
        });
        write_folder(&folder, &export.files, manifest)?;
        print_line(format!(
            "Wrote {} to {}. {MANIFEST} there says what each holds.",
            counted(export.files.len(), "file"),
            folder.display()
        ));
        if let Some(advice) = self.next_step() {
            print_line(advice);
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Lists the export's files. Their bytes are made later, as they are written.
    fn prepare<'a>(
        &self,
        game: &'a Game,
        pieces: &'a [Piece],
        folder: &Path,
    ) -> Result<Export<'a>> {
        Ok(match self.to {
            Kind::Png => export::png(game, pieces),
            Kind::Svg => export::svg(game, pieces),
            Kind::Pdf => export::pdf(game, pieces),
            Kind::Tts => {
                let address = match &self.base_url {
                    Some(base) => PictureLocation::Web(base.clone()),
                    None => PictureLocation::Folder(
                        std::path::absolute(folder)
                            .map_err(|error| cannot_write(folder, &error))?,
                    ),
                };
                export::tabletop_simulator(game, pieces, address)
            }
            Kind::Vtt => export::virtual_tabletop(game, pieces),
            Kind::Cut => export::cut_files(game, pieces)?,
            Kind::Box => export::boxes(game, pieces, self.thickness),
            Kind::Thegamecrafter => THE_GAME_CRAFTER.export(game, pieces),
            Kind::Makeplayingcards => MAKE_PLAYING_CARDS.export(game, pieces),
        })
    }

    fn next_step(&self) -> Option<String> {
        const COPY: &str = "Copy the file that ends in -object.json into \
                            Tabletop Simulator's folder Saves/Saved Objects.";
        Some(match (self.to, &self.base_url) {
            (Kind::Png | Kind::Svg | Kind::Pdf, _) => return None,
            (Kind::Tts, Some(base)) => format!("Upload the pictures to {base}\n{COPY}"),
            (Kind::Tts, None) => {
                format!(
                    "{COPY}\n\
                 Only this computer will see the pictures; to play online, use --base-url."
                )
            }
            (Kind::Vtt, _) => "Open a room at virtualtabletop.io, add the .vtt file to its games, \
                 and share the room's address."
                .into(),
            (Kind::Cut, _) => "Each file fits the front of the sheet with its number, \
                 built with the same options."
                .into(),
            (Kind::Box, _) => format!("Print the PDF on card, {ACTUAL_SIZE}, on one side."),
            (Kind::Thegamecrafter | Kind::Makeplayingcards, _) => {
                "Look at the shop's own proof before you order.".into()
            }
        })
    }
}

/// The attributions that the icons and emoji on these pieces call for, if any do.
fn credits_file<'a>(pieces: &[Piece]) -> Option<export::ExportFile<'a>> {
    let faces = pieces
        .iter()
        .flat_map(|piece| piece.back.iter().chain([&piece.front]));
    let credits = faces.map(|face| face.credits).collect::<Credits>().lines();
    if credits.is_empty() {
        return None;
    }
    Some(export::ExportFile {
        name: "CREDITS.txt".into(),
        make: Box::new(move || Ok((credits.join("\n\n") + "\n").into_bytes())),
    })
}

fn read_thickness(text: &str) -> std::result::Result<f64, &'static str> {
    parse_length(text)
        .filter(|mm| (0.01..=50.0).contains(mm))
        .ok_or("write a length from 0.01mm to 50mm, such as 0.3mm")
}

fn read_url(text: &str) -> std::result::Result<String, &'static str> {
    let is_web = ["http://", "https://"]
        .iter()
        .any(|scheme| text.len() > scheme.len() && text.starts_with(scheme));
    if is_web {
        Ok(text.into())
    } else {
        Err("write a web address that starts with https://")
    }
}
