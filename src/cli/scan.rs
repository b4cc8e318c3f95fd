//! `gamepress scan`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use image::RgbImage;
use serde_json::json;

use super::game_args::GameArgs;
use super::terminal::{findings_json, report, say, say_json};
use super::write::{cannot_write, write_all};
use crate::diag::{Code, Finding, Findings, Location, Result, counted};
use crate::files::{FilePath, MEGABYTE, extension, names_picture};
use crate::game::Game;
use crate::scan::{self, Changes, Saved, Slots};

const LARGEST_FILE: u64 = 512 * MEGABYTE as u64;

/// Put the drawings from photos of `draw`'s sheets into a game
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  gamepress scan our-game IMG_0412.HEIC\n  gamepress scan our-game photos/"
)]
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
        let mut game = self.game.load()?;
        if let FilePath::Bundled(_) = game.source.path {
            let (copy, command) = copy_command(&game);
            let message = format!(
                "`{}` is built into gamepress, and cannot take drawings",
                game.source.name
            );
            let hint = format!("run `{command}`, and then scan the same photos into `{copy}`");
            return Err(Finding::invalid(message).hint(hint).into());
        }
        let mut saved = Vec::new();
        let mut findings = Findings::default();
        let paths: Vec<PathBuf> = self
            .photos
            .iter()
            .filter_map(|path| findings.keep(photos_at(path)))
            .flatten()
            .collect();
        for path in paths {
            let name = path.display().to_string();
            let Some(bytes) = findings.keep(read(&path)) else {
                continue;
            };
            for (index, page) in scan::pages(&name, bytes).enumerate() {
                let name = if index == 0 {
                    name.clone()
                } else {
                    format!("{name}, page {}", index + 1)
                };
                let mut faults = Findings::default();
                let taken = page.and_then(|page| self.take(&mut game, &page, &mut faults));
                let taken = faults.keep(taken).unwrap_or_default();
                if !self.json && (faults.is_empty() || !taken.is_empty()) {
                    tell_of(&name, &taken);
                }
                findings.extend(faults.or_at(&Location::file_named(name)));
                saved.extend(taken);
            }
        }
        report(&findings);
        if self.json {
            let drawing = |saved: &Saved| json!({"name": saved.name, "file": shown(&saved.file)});
            let mut all = findings_json(&findings);
            all["drawings"] = saved.iter().map(drawing).collect();
            say_json(&all);
        } else if !saved.is_empty() {
            say(format!(
                "To print them: gamepress build {}",
                shell_word(&self.game.game.to_string_lossy())
            ));
        }
        Ok(if findings.is_empty() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }

    /// Saves one photo's drawings, and reads the game again.
    fn take(&self, game: &mut Game, photo: &RgbImage, faults: &mut Findings) -> Result<Vec<Saved>> {
        let slots = Slots::of(game)?;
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
            let before = std::fs::read(&path).ok();
            replace(&path, text.into_bytes())?;
            *game = self.game.load().or_else(|findings| {
                before.map_or_else(
                    || std::fs::remove_file(&path).map_err(|error| cannot_write(&path, &error)),
                    |bytes| replace(&path, bytes),
                )?;
                Err(findings)
            })?;
        }
        Ok(saved)
    }
}

/// Writes through a link, and keeps the file's permissions.
fn replace(path: &Path, bytes: Vec<u8>) -> Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let permissions = path.metadata().map(|metadata| metadata.permissions());
    write_all(&[(path.clone(), bytes)], |_| true)?;
    permissions
        .map_or(Ok(()), |kept| std::fs::set_permissions(&path, kept))
        .map_err(|error| cannot_write(&path, &error))
}

fn tell_of(photo: &str, saved: &[Saved]) {
    say(match saved.len() {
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
            .map(|kept| format!("; the one before is now {}", shown(kept)));
        say(format!(
            "  {name}{renamed}: {}{}",
            shown(file),
            kept.unwrap_or_default()
        ));
    }
}

fn shown(path: &Path) -> String {
    FilePath::Disk(path.into()).to_string()
}

/// The files that a name such as `*.jpg` stands for, since no shell of Windows says. Any other name stands for itself.
fn expanded(path: &Path) -> Vec<PathBuf> {
    let options = glob::MatchOptions {
        case_sensitive: false,
        require_literal_leading_dot: true,
        ..Default::default()
    };
    let pattern = path
        .to_str()
        .filter(|_| !path.exists())
        .and_then(|name| glob::glob_with(name, options).ok());
    let matches: Vec<PathBuf> = pattern.into_iter().flatten().flatten().collect();
    if matches.is_empty() {
        vec![path.into()]
    } else {
        matches
    }
}

/// The files named, or the photos in a folder.
fn photos_at(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(expanded(path));
    }
    let is_photo = |name: &String| match extension(name).as_str() {
        _ if name.starts_with('.') => false,
        "svg" | "svgz" => false,
        ending => ending == "pdf" || names_picture(name),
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
        return Err(finding
            .at(&Location::file_named(path.display().to_string()))
            .into());
    }
    Ok(photos)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || match path.metadata()? {
        metadata if metadata.is_file() && metadata.len() <= LARGEST_FILE => std::fs::read(path),
        _ => Err(std::io::Error::other("it is not a file of at most 512 MB")),
    };
    read().map_err(|error| {
        let finding = Finding::new(
            Code::MissingFile,
            format!("cannot read this photo: {error}"),
        );
        finding
            .at(&Location::file_named(path.display().to_string()))
            .hint("check its name")
            .into()
    })
}

/// A name for a copy of a bundled game, and the command that makes it.
pub fn copy_command(game: &Game) -> (String, String) {
    let copy = format!("our-{}", game.source.name);
    let command = format!("gamepress new {copy} --from {}", game.source.name);
    (copy, command)
}

pub fn shell_word(word: &str) -> String {
    if word.contains(' ') {
        format!("\"{word}\"")
    } else {
        word.into()
    }
}
