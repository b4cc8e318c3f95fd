//! Works out the files and the lines of the game file that put drawings into a game.
//!
//! Nothing is written here: the caller gets `Changes` to apply. No drawing is ever lost, since one
//! that is replaced moves to a folder of earlier ones.

use std::path::{Path, PathBuf};

use image::imageops::thumbnail;
use image::{DynamicImage, Rgb, RgbImage};
use toml_edit::DocumentMut;

use super::edit::{game_text, set_picture};
use super::slots::{Slot, Slots, Target};
use super::{Drawing, Subject};
use crate::diag::{Finding, Location, Result};
use crate::face::to_jpeg;
use crate::files::{FileKind, FilePath, Files};
use crate::output::export::slug;

/// Only scans are saved here, so one that is in use may be replaced. A game's own pattern is
/// unlikely to match them.
const FOLDER: &str = "drawn/";
/// The subfolder that replaced drawings move to.
const EARLIER: &str = "earlier";
/// Starts the file name of a new card's drawing. The number of its frame follows.
const NEW_CARD: &str = "new-card-";

/// What a scan changes on the disk.
#[derive(Default)]
pub struct Changes {
    pub saved: Vec<Saved>,
    /// Drawings, and the earlier ones that they replace under their new names.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// The game file and its new text, if that differs.
    pub game_file: Option<(PathBuf, String)>,
}

/// One drawing that was put into the game.
pub struct Saved {
    pub name: String,
    pub file: PathBuf,
    /// Where the drawing that it replaces is kept.
    pub earlier: Option<PathBuf>,
    /// Whether the sheet has another name for it.
    pub was_renamed: bool,
}

/// Gives each drawing a file, and edits the game file to use those.
pub fn attach(slots: &Slots, drawings: Vec<Drawing>) -> Result<Changes> {
    let (FilePath::Disk(folder), FilePath::Disk(path)) =
        (slots.game.folder(), slots.game.source.editable_path())
    else {
        return Err(Finding::invalid("a bundled game cannot be changed").into());
    };
    let text = game_text(slots.game)?;
    let mut document: DocumentMut = text.parse().map_err(|error| {
        Finding::invalid(format!("this cannot be edited: {error}"))
            .at(&Location::file_named(path.display().to_string()))
    })?;
    let mut changes = Changes::default();
    for Drawing { image, subject } in drawings {
        let slot = match subject {
            Subject::Known { slot, .. } => &slots.all[slot],
            Subject::New { deck_key, number } => {
                match rescanned_card(slots, &folder, number, &image) {
                    Some(slot) => slot,
                    None => &slots.new_card(deck_key, number)?,
                }
            }
        };
        let path_of = |value: &str| folder.join(format!("{}{value}", slot.prefix));
        let start = file_prefix(slots, slot);
        let has_scan = names_a_scan(slot, &start) && path_of(&slot.current).is_file();
        let (value, repeat) = if has_scan {
            (slot.current.clone(), 1)
        } else {
            changes.free_name(&format!("{start}{}", slug(&slot.name)), path_of)
        };
        let file = path_of(&value);
        let bytes = to_jpeg(&DynamicImage::from(image)).expect("a frame is small enough");
        let earlier = changes.replace(&file, bytes)?;
        let name = match slot.target {
            Target::New(..) if repeat > 1 => format!("{} ({repeat})", slot.name),
            _ => slot.name.clone(),
        };
        if !has_scan {
            set_picture(&mut document, slots, slot, &name, &value);
        }
        let was_renamed = matches!(
            subject,
            Subject::Known {
                was_renamed: true,
                ..
            }
        );
        changes.saved.push(Saved {
            name,
            file,
            earlier,
            was_renamed,
        });
    }

    // Keep the file's line endings.
    let mut edited = document.to_string().replace("\r\n", "\n");
    if text.contains("\r\n") {
        edited = edited.replace('\n', "\r\n");
    }
    if edited != text && !changes.saved.is_empty() {
        changes.game_file = Some((path, edited));
    }
    Ok(changes)
}

/// The card that an earlier scan of this blank frame added. One blank sheet may be printed many
/// times, so a frame is the same card only if the drawing is the same.
fn rescanned_card<'a>(
    slots: &'a Slots,
    folder: &Path,
    number: u32,
    image: &RgbImage,
) -> Option<&'a Slot> {
    slots.all.iter().find(|slot| {
        let file = folder.join(format!("{}{}", slot.prefix, slot.current));
        new_card_number(slot) == Some(number)
            && read_image(&file).is_some_and(|earlier| is_same_drawing(&earlier, image))
    })
}

/// `image::open` would compile every decoder once more, for its own type of reader.
fn read_image(file: &Path) -> Option<RgbImage> {
    let bytes = std::fs::read(file).ok()?;
    Some(image::load_from_memory(&bytes).ok()?.into_rgb8())
}

/// How the file name of a scan for this slot starts.
fn file_prefix(slots: &Slots, slot: &Slot) -> String {
    match slot.target {
        Target::Icon => format!("{FOLDER}icon-"),
        Target::Row(index, ..) => format!("{FOLDER}{}-", slug(&slots.game.components[index].name)),
        Target::New(..) => FOLDER.into(),
    }
}

/// Whether the slot's picture is named as a scan is, and so may be replaced.
fn names_a_scan(slot: &Slot, prefix: &str) -> bool {
    (slot.current.starts_with(prefix) || new_card_number(slot).is_some())
        && slot.current.ends_with(".jpg")
        && !slot.current[FOLDER.len()..].contains(['/', '\\'])
}

impl Changes {
    /// The first of `stem.jpg`, `stem-2.jpg` and so on that no file has, and its number.
    fn free_name(&self, stem: &str, path_of: impl Fn(&str) -> PathBuf) -> (String, u32) {
        let is_taken = |path: PathBuf| {
            path.symlink_metadata().is_ok() || self.files.iter().any(|(own, _)| *own == path)
        };
        let mut name = format!("{stem}.jpg");
        let mut number = 1;
        while is_taken(path_of(&name)) {
            number += 1;
            name = format!("{stem}-{number}.jpg");
        }
        (name, number)
    }

    /// Adds a file to write. Returns where the drawing that was there is kept, unless there was
    /// none or it is the same.
    fn replace(&mut self, file: &Path, bytes: Vec<u8>) -> Result<Option<PathBuf>> {
        let before = match self.files.iter().position(|(own, _)| own == file) {
            Some(pending) => Some(self.files.remove(pending).1),
            None if file.exists() => Some(
                Files::default()
                    .read(&FilePath::Disk(file.into()), FileKind::Picture)?
                    .into_owned(),
            ),
            None => None,
        };
        let mut kept = None;
        if let Some(before) = before
            && before != bytes
        {
            let path_of = |name: &str| file.with_file_name(EARLIER).join(name);
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            let (name, _) = self.free_name(&stem, path_of);
            self.files.push((path_of(&name), before));
            kept = Some(path_of(&name));
        }
        self.files.push((file.into(), bytes));
        Ok(kept)
    }
}

/// The number of the blank frame that a slot's picture came from.
pub fn new_card_number(slot: &Slot) -> Option<u32> {
    slot.current
        .strip_prefix(FOLDER)?
        .strip_prefix(NEW_CARD)?
        .split(['-', '.'])
        .next()?
        .parse()
        .ok()
}

/// Whether one drawing is the other, perhaps coloured in further: most of its ink is in the same
/// places.
fn is_same_drawing(earlier: &RgbImage, later: &RgbImage) -> bool {
    const THUMBNAIL_SIDE: u32 = 48;
    /// Ink up to this level is bare paper.
    const PAPER_INK: u8 = 12;
    /// From this level on, ink has a clear colour, and no channel may lighten by `MAX_FADE`.
    const STRONG_INK: u8 = 100;
    const MAX_FADE: u8 = 70;
    const MIN_KEPT_PERCENT: usize = 80;

    let earlier = thumbnail(earlier, THUMBNAIL_SIDE, THUMBNAIL_SIDE);
    let later = thumbnail(later, THUMBNAIL_SIDE, THUMBNAIL_SIDE);
    let ink = |pixel: &Rgb<u8>| 255 - pixel.0.into_iter().min().unwrap_or(255);
    let mut inked = 0;
    let mut kept = 0;
    for (before, after) in earlier.pixels().zip(later.pixels()) {
        if ink(before) <= PAPER_INK {
            continue;
        }
        inked += 1;
        let keeps_colour = ink(before) < STRONG_INK
            || (0..3).all(|channel| after[channel] < before[channel].saturating_add(MAX_FADE));
        if ink(after) > ink(before) / 2 && keeps_colour {
            kept += 1;
        }
    }
    kept * 100 >= inked * MIN_KEPT_PERCENT
}
