//! `gamepress scan`: finds the drawings in photos of `draw`'s sheets, and saves them into the game.
//!
//! Photos are taken one at a time, and a bad one does not stop the rest. For each, the game's folder
//! is locked and the game read again, and a change that breaks it is undone.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use image::RgbImage;
use serde_json::json;

use super::folder_lock::FolderLock;
use super::game_args::GameArgs;
use super::terminal::{findings_json, print_json, print_line, report};
use super::write::{cannot_write, location_of, write_all};
use crate::diag::{Code, Finding, Findings, Location, Result, counted};
use crate::files::{FilePath, MEGABYTE, extension, is_picture_name};
use crate::game::Game;
use crate::scan::{self, Changes, Saved, Slots};

const MAX_FILE_SIZE: u64 = 512 * MEGABYTE as u64;

/// Put the drawings from photos of `draw`'s sheets into a game
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  gamepress scan our-game IMG_0412.HEIC\n  \
    gamepress scan our-game photos/")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Photos, a scanner's files, or folders of them
    #[arg(required = true, value_name = "PHOTO")]
    photos: Vec<PathBuf>,
    /// Give the name and file of each drawing as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let game = self.game.load()?;
        let FilePath::Disk(folder) = game.folder() else {
            let (copy, command) = copy_command(&game);
            let message = format!(
                "`{}` is built into gamepress, and cannot take drawings",
                game.source.name
            );
            let hint = format!("run `{command}`, and then scan the same photos into `{copy}`");
            return Err(Finding::invalid(message).hint(hint).into());
        };
        let mut saved = Vec::new();
        let mut findings = Findings::default();
        let mut paths = Vec::new();
        for path in &self.photos {
            paths.extend(findings.keep(photos_at(path)).unwrap_or_default());
        }
        for path in paths {
            saved.extend(self.scan_file(&folder, &path, &mut findings));
        }
        report(&findings);
        if self.json {
            let drawing =
                |saved: &Saved| json!({"name": saved.name, "file": display_path(&saved.file)});
            let mut all = findings_json(&findings);
            all["drawings"] = saved.iter().map(drawing).collect();
            print_json(&all);
        } else if !saved.is_empty() {
            print_line(format!(
                "To print them: gamepress build {}{}",
                shell_word(&self.game.game.to_string_lossy()),
                self.game.choices.kit_flag() + &self.game.choices.variant_flags()
            ));
        }
        Ok(if findings.is_empty() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }

    /// Scans each page of a file, and returns the drawings that were saved.
    fn scan_file(&self, folder: &Path, path: &Path, findings: &mut Findings) -> Vec<Saved> {
        let mut saved = Vec::new();
        let Some(bytes) = findings.keep(read(path)) else {
            return saved;
        };
        let file_name = path.display().to_string();
        for (index, page) in scan::pages(&file_name, bytes).enumerate() {
            let name = if index == 0 {
                file_name.clone()
            } else {
                format!("{file_name}, page {}", index + 1)
            };
            let mut faults = Findings::default();
            let taken = page.and_then(|page| self.scan_page(folder, &page, &mut faults));
            let taken = faults.keep(taken).unwrap_or_default();
            if !self.json && (faults.is_empty() || !taken.is_empty()) {
                print_saved(&name, &taken);
            }
            findings.extend(faults.or_at(&Location::file_named(name)));
            saved.extend(taken);
        }
        saved
    }

    /// Saves one photo's drawings into the game in `folder`.
    fn scan_page(
        &self,
        folder: &Path,
        photo: &RgbImage,
        faults: &mut Findings,
    ) -> Result<Vec<Saved>> {
        // Another scan may have changed the game since it was last read.
        let _lock = FolderLock::acquire(folder);
        let game = self.game.load()?;
        let slots = Slots::of(&game)?;
        let drawings: Vec<_> = scan::drawings(photo, &slots)
            .into_iter()
            .filter_map(|found| faults.keep(found))
            .collect();
        let Changes {
            saved,
            files,
            game_file,
        } = scan::attach(&slots, drawings)?;
        // What `attach` replaces, it has kept under another name.
        write_all(&files, |_| true)?;
        if let Some((path, text)) = game_file {
            self.rewrite_game_file(&game, &path, text)?;
        }
        Ok(saved)
    }

    /// Writes the game file and loads it. If that or a variant no longer loads, the file is put back
    /// as it was.
    fn rewrite_game_file(&self, game: &Game, path: &Path, text: String) -> Result<()> {
        let load_variant = |game: &Game, name: &str| {
            game.changed(|selection| selection.variants = vec![name.into()])
                .map(drop)
        };
        let mut variants = game.source.variants();
        variants.retain(|name| load_variant(game, name).is_ok());
        let before = std::fs::read(path).ok();
        replace(path, text.into_bytes())?;
        let loaded = self.game.load().and_then(|game| {
            variants
                .iter()
                .try_for_each(|name| load_variant(&game, name).map_err(|_| would_break(name, path)))
        });
        if loaded.is_err() {
            match before {
                Some(bytes) => replace(path, bytes)?,
                None => std::fs::remove_file(path).map_err(|error| cannot_write(path, &error))?,
            }
        }
        loaded
    }
}

fn would_break(variant: &str, path: &Path) -> Findings {
    let message = format!(
        "the variant `{variant}` lacks a row that has a drawing, so the game file is unchanged"
    );
    Finding::invalid(message)
        .at(&super::write::location_of(path))
        .hint("the drawings are in `drawn`: name them in the rows' own `art` cells")
        .into()
}

/// Writes through a link, and keeps the file's permissions.
fn replace(path: &Path, bytes: Vec<u8>) -> Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let permissions = path.metadata().map(|metadata| metadata.permissions());
    write_all(&[(path.clone(), bytes)], |_| true)?;
    if let Ok(permissions) = permissions {
        std::fs::set_permissions(&path, permissions)
            .map_err(|error| cannot_write(&path, &error))?;
    }
    Ok(())
}

fn print_saved(photo: &str, saved: &[Saved]) {
    print_line(match saved.len() {
        0 => format!("{photo}: every frame is empty."),
        count => format!("{photo}: {}.", counted(count, "drawing")),
    });
    for Saved {
        name,
        file,
        earlier,
        was_renamed,
    } in saved
    {
        let renamed = if *was_renamed {
            " (changed since the sheet was printed)"
        } else {
            ""
        };
        let kept = earlier
            .as_ref()
            .map(|kept| format!("; the one before is now {}", display_path(kept)));
        print_line(format!(
            "  {name}{renamed}: {}{}",
            display_path(file),
            kept.unwrap_or_default()
        ));
    }
}

fn display_path(path: &Path) -> String {
    FilePath::Disk(path.into()).to_string()
}

/// Expands a pattern such as `*.jpg`, which the shells of Windows do not. A name that exists, or
/// matches nothing, stands for itself.
fn expand_glob(path: &Path) -> Vec<PathBuf> {
    let options = glob::MatchOptions {
        case_sensitive: false,
        require_literal_leading_dot: true,
        ..Default::default()
    };
    if !path.exists()
        && let Some(pattern) = path.to_str()
        && let Ok(found) = glob::glob_with(pattern, options)
    {
        let matches: Vec<PathBuf> = found.flatten().collect();
        if !matches.is_empty() {
            return matches;
        }
    }
    vec![path.into()]
}

/// The files named, or the photos in a folder.
fn photos_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(expand_glob(path));
    }
    let is_photo = |name: &String| match extension(name).as_str() {
        _ if name.starts_with('.') => false,
        "svg" | "svgz" => false,
        ending => ending == "pdf" || is_picture_name(name),
    };
    let photos: Vec<_> = FilePath::Disk(path.into())
        .entries()
        .into_iter()
        .filter(is_photo)
        .map(|name| path.join(name))
        .collect();
    if photos.is_empty() {
        let finding = Finding::new(Code::MissingFile, "this folder has no photos")
            .hint("name the folder that they are in");
        return Err(finding.at(&location_of(path)).into());
    }
    Ok(photos)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || match path.metadata()? {
        metadata if metadata.is_file() && metadata.len() <= MAX_FILE_SIZE => std::fs::read(path),
        _ => Err(std::io::Error::other("it is not a file of at most 512 MB")),
    };
    read().map_err(|error| {
        let finding = Finding::new(
            Code::MissingFile,
            format!("cannot read this photo: {error}"),
        );
        finding.at(&location_of(path)).hint("check its name").into()
    })
}

/// A name for a copy of a bundled game, and the command that makes it.
pub fn copy_command(game: &Game) -> (String, String) {
    let copy = format!("our-{}", game.source.name);
    let command = format!("gamepress new {copy} --from {}", game.source.name);
    (copy, command)
}

/// Quotes a word that a shell would divide, for a command that the user will copy.
pub fn shell_word(word: &str) -> String {
    if word.contains([' ', '(', ')', '\'', '&', ';', '[', '#']) {
        format!("\"{word}\"")
    } else {
        word.into()
    }
}
