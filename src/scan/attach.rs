//! Works out the files and the lines of the game file that put drawings into a game.

use std::path::{Path, PathBuf};

use image::imageops::thumbnail;
use image::{DynamicImage, RgbImage};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value};

use super::slots::{Slot, Slots, Target};
use super::{Drawing, Subject};
use crate::diag::{Finding, Location, Result};
use crate::face::to_jpeg;
use crate::files::{FilePath, Files, Kind};
use crate::game::{Choice, Game};
use crate::output::export::slug;

/// Only scans are saved here, so one that is in use may be replaced. A game's own pattern is unlikely to match them.
const FOLDER: &str = "drawn/";
const EARLIER: &str = "earlier";
const NEW_CARD: &str = "new-card-";

#[derive(Default)]
pub struct Changes {
    pub saved: Vec<Saved>,
    /// Drawings, and the earlier ones that they replace under their new names.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// Its new text, if that differs.
    pub game_file: Option<(PathBuf, String)>,
}

pub struct Saved {
    pub name: String,
    pub file: PathBuf,
    pub earlier: Option<PathBuf>,
    /// Whether the sheet has another name for it.
    pub was_renamed: bool,
}

pub fn attach(slots: &Slots, drawings: Vec<Drawing>) -> Result<Changes> {
    let (FilePath::Disk(folder), FilePath::Disk(path)) =
        (slots.game.folder(), slots.game.source.editable())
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
        let is_retaken = |slot: &&Slot, number| {
            let earlier =
                || image::open(folder.join(format!("{}{}", slot.prefix, slot.current))).ok();
            new_card_number(slot) == Some(number)
                && earlier().is_some_and(|earlier| look_alike(&earlier.into_rgb8(), &image))
        };
        let slot = match subject {
            Subject::Known(slot, _) => &slots.all[slot],
            // One blank sheet may be printed many times, so its frame is the same card only if the drawing is.
            Subject::New(key, number) => {
                match slots.all.iter().find(|slot| is_retaken(slot, number)) {
                    Some(slot) => slot,
                    None => &slots.new_card(key, number)?,
                }
            }
        };
        let place = |value: &str| folder.join(format!("{}{value}", slot.prefix));
        let start = match slot.target {
            Target::Icon => format!("{FOLDER}icon-"),
            Target::Row(index, ..) => {
                format!("{FOLDER}{}-", slug(&slots.game.components[index].name))
            }
            Target::New(..) => FOLDER.into(),
        };
        let is_ours = (slot.current.starts_with(&start) || new_card_number(slot).is_some())
            && slot.current.ends_with(".jpg")
            && !slot.current[FOLDER.len()..].contains(['/', '\\'])
            && place(&slot.current).is_file();
        let (value, repeat) = match is_ours {
            true => (slot.current.clone(), 1),
            false => changes.free_name(&format!("{start}{}", slug(&slot.name)), place),
        };
        let file = place(&value);
        let bytes = to_jpeg(&DynamicImage::from(image)).expect("a frame is small enough");
        let earlier = changes.replace(&file, bytes)?;
        let name = match slot.target {
            Target::New(..) if repeat > 1 => format!("{} ({repeat})", slot.name),
            _ => slot.name.clone(),
        };
        if !is_ours {
            write_in(&mut document, slots, slot, &name, &value);
        }
        changes.saved.push(Saved {
            name,
            file,
            earlier,
            was_renamed: matches!(subject, Subject::Known(_, true)),
        });
    }
    let edited = document.to_string().replace("\r\n", "\n");
    let edited = if text.contains("\r\n") {
        edited.replace('\n', "\r\n")
    } else {
        edited
    };
    changes.game_file = (edited != text && !changes.saved.is_empty()).then_some((path, edited));
    Ok(changes)
}

impl Changes {
    /// The first of `stem.jpg`, `stem-2.jpg` and so on that no file has, and its number.
    fn free_name(&self, stem: &str, place: impl Fn(&str) -> PathBuf) -> (String, u32) {
        let named = |number| {
            (
                if number == 1 {
                    format!("{stem}.jpg")
                } else {
                    format!("{stem}-{number}.jpg")
                },
                number,
            )
        };
        let is_free = |path: PathBuf| {
            path.symlink_metadata().is_err() && self.files.iter().all(|(own, _)| *own != path)
        };
        (1..)
            .map(named)
            .find(|(name, _)| is_free(place(name)))
            .expect("a folder holds only so many")
    }

    /// Gives the new place of the drawing that was there, unless there was none or it is the same.
    fn replace(&mut self, file: &Path, bytes: Vec<u8>) -> Result<Option<PathBuf>> {
        let before = match self.files.iter().position(|(own, _)| own == file) {
            Some(pending) => Some(self.files.remove(pending).1),
            None if file.exists() => Some(
                Files::default()
                    .read(&FilePath::Disk(file.into()), Kind::Picture)?
                    .into_owned(),
            ),
            None => None,
        };
        let kept = before.filter(|before| *before != bytes).map(|before| {
            let place = |name: &str| file.with_file_name(EARLIER).join(name);
            let kept = place(
                &self
                    .free_name(
                        &file.file_stem().unwrap_or_default().to_string_lossy(),
                        place,
                    )
                    .0,
            );
            self.files.push((kept.clone(), before));
            kept
        });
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

/// Whether one drawing is the other, perhaps coloured in further: most of its ink is in the same places.
fn look_alike(earlier: &RgbImage, later: &RgbImage) -> bool {
    let [earlier, later] = [earlier, later].map(|image| thumbnail(image, 48, 48));
    let ink = |pixel: &image::Rgb<u8>| 255 - pixel.0.into_iter().min().unwrap_or(255);
    let inked = || {
        earlier
            .pixels()
            .zip(later.pixels())
            .filter(|(before, _)| ink(before) > 12)
    };
    let is_kept = |(before, after): &(&image::Rgb<u8>, &image::Rgb<u8>)| {
        ink(after) > ink(before) / 2
            && (ink(before) < 100 || (0..3).all(|at| after[at] < before[at].saturating_add(70)))
    };
    inked().filter(is_kept).count() * 10 >= inked().count() * 8
}

fn game_text(game: &Game) -> Result<String> {
    match game.source.editable() {
        path if path.exists() => Ok(game.files().read_text(&path, Kind::Game)?.text.clone()),
        // The game is a folder of pictures, and stays one.
        path if path == game.source.path => Ok("[deck.cards]\nimages = \"*\"\n".into()),
        _ => Ok(String::new()),
    }
}

/// The rows that the game file itself lists for a deck.
pub fn listed_cards(game: &Game, deck: &str) -> Array {
    let listed = || {
        let document: DocumentMut = game_text(game).ok()?.parse().ok()?;
        document
            .get("deck")?
            .get(deck)?
            .get("cards")?
            .clone()
            .into_value()
            .ok()
    };
    listed().map(as_list).unwrap_or_default()
}

/// A single row may stand for a list of one.
fn as_list(value: Value) -> Array {
    match value {
        Value::Array(rows) => rows,
        row => Array::from_iter([row]),
    }
}

fn write_in(document: &mut DocumentMut, slots: &Slots, slot: &Slot, name: &str, file: &str) {
    let root = document.as_item_mut();
    match &slot.target {
        Target::Icon => set(child(root, "icons"), &[name], file),
        Target::Row(index, row, field) => {
            let component = &slots.plain.components[*index];
            let rows = [component.kind.name(), &component.name, "row"]
                .into_iter()
                .fold(root, child);
            set(rows, &[&component.listed_rows()[*row].key, field], file);
        }
        Target::New(deck, row, field) => {
            let mut row = row.clone();
            for (_, title) in row.iter_mut().take(1) {
                *title = name.into();
            }
            row.insert(field, file.into());
            let table = child(child(root, "deck"), deck)
                .as_table_like_mut()
                .expect("`child` gives tables");
            match table
                .entry("cards")
                .or_insert(Item::Value(Array::new().into()))
            {
                Item::ArrayOfTables(rows) => rows.push(row.into_table()),
                other => {
                    let mut rows = std::mem::take(other)
                        .into_value()
                        .map(as_list)
                        .unwrap_or_default();
                    // What follows the last row, a comment perhaps, stays with it.
                    let mut before = rows
                        .trailing()
                        .as_str()
                        .unwrap_or_default()
                        .trim_end()
                        .to_owned();
                    if let Some(decor) = rows.iter_mut().last().map(Value::decor_mut) {
                        before.insert_str(
                            0,
                            decor
                                .suffix()
                                .and_then(|text| text.as_str())
                                .unwrap_or_default()
                                .trim_end(),
                        );
                        decor.set_suffix("");
                    }
                    rows.push_formatted(Value::from(row).decorated(format!("{before}\n  "), ""));
                    rows.set_trailing_comma(true);
                    rows.set_trailing("\n");
                    *other = Item::Value(rows.into());
                }
            }
        }
    }
}

/// The table under a key, which is made if it is missing.
fn child<'a>(parent: &'a mut Item, key: &str) -> &'a mut Item {
    let mut table = Table::new();
    table.set_implicit(true);
    table.set_dotted(parent.as_table().is_some_and(Table::is_dotted));
    let empty = if parent.is_value() {
        Item::Value(InlineTable::new().into())
    } else {
        table.into()
    };
    parent
        .as_table_like_mut()
        .expect("the game was read, so this is a table")
        .entry(key)
        .or_insert(empty)
}

/// Sets a key or a dotted pair of them, and keeps the comments around it.
fn set(table: &mut Item, keys: &[&str], text: &str) {
    let [first, rest @ ..] = keys else { return };
    let is_new = table.get(first).is_none();
    // The space before a closing brace would come to stand before a comma.
    if let Some((_, last)) = table
        .as_inline_table_mut()
        .filter(|_| is_new)
        .and_then(|table| table.iter_mut().last())
        && last.decor().suffix().and_then(|suffix| suffix.as_str()) == Some(" ")
    {
        last.decor_mut().set_suffix("");
    }
    let item = child(table, first);
    if rest.is_empty() {
        let mut value = Value::from(text);
        *value.decor_mut() = item
            .as_value()
            .map(Value::decor)
            .cloned()
            .unwrap_or_default();
        *item = value.into();
    } else {
        for table in item.as_table_like_mut().into_iter().filter(|_| is_new) {
            table.set_dotted(true);
        }
        set(item, rest, text);
    }
}
