//! Drawing sheets: prints frames for a game's pictures, and reads the drawings back from a photo.
//!
//! Printing: `slots` lists the pictures that a game can take, and `print` puts a frame for each on
//! the fixed `layout`, with a `code` that says what the frames are for.
//!
//! Scanning:
//! 1. `pages` decodes the photo.
//! 2. `locate` finds the fiducial `markers`, fits a `warp` from sheet to photo, and reads the code.
//! 3. `identity` matches the frames to the game's slots.
//! 4. `extract` rectifies each frame and divides out the `illumination`.
//! 5. `attach` works out the files to write and the edits to the game file.

mod attach;
mod code;
mod edit;
mod extract;
mod guides;
mod identity;
mod illumination;
mod layout;
mod locate;
mod markers;
mod pages;
mod pattern;
mod plane;
mod poisson;
mod print;
mod probe;
mod slots;
mod warp;

use image::RgbImage;
use rayon::prelude::*;

pub use attach::{Changes, Saved, attach};
pub use pages::pages;
pub use print::print;
pub use slots::{Slot, Slots};

use crate::diag::{Finding, Result};
use crate::sheet::Area;
use code::FrameCode;
use extract::Dots;
use identity::FrameMatch;
use locate::LocatedSheet;

/// What one frame of a photographed sheet held.
pub struct Drawing {
    pub image: RgbImage,
    subject: Subject,
}

/// What a drawing is for.
enum Subject {
    /// An existing row or icon: an index into `Slots::all`, and whether its name has changed since
    /// the sheet was printed.
    Known { slot: usize, was_renamed: bool },
    /// A card to add: the hash of its deck's name, and the number of its blank frame.
    New { deck_key: u32, number: u32 },
}

/// The drawings on each sheet that a photo shows, or why the sheet or one of its frames is of no
/// use.
pub fn drawings(photo: &RgbImage, slots: &Slots) -> Vec<Result<Drawing>> {
    let mut drawings = Vec::new();
    for sheet in locate::sheets(photo) {
        match sheet {
            Ok(sheet) => drawings.extend(read_sheet(photo, &sheet, slots)),
            Err(error) => drawings.push(Err(error.finding().into())),
        }
    }
    drawings
}

/// A result for each frame that is not blank, or one error if the sheet is another game's.
fn read_sheet(photo: &RgbImage, sheet: &LocatedSheet, slots: &Slots) -> Vec<Result<Drawing>> {
    let matches = match identity::recognise(&sheet.code, slots) {
        Ok(matches) => matches,
        Err(findings) => return vec![Err(findings)],
    };
    matches
        .into_par_iter()
        .enumerate()
        .filter_map(|(place, found)| read_frame(photo, sheet, place, found, slots))
        .collect()
}

/// The drawing in frame number `place`, or `None` if that is blank.
fn read_frame(
    photo: &RgbImage,
    sheet: &LocatedSheet,
    place: usize,
    found: FrameMatch,
    slots: &Slots,
) -> Option<Result<Drawing>> {
    let code = &sheet.code.frames[place];
    let frame = sheet.code.frame(place);
    let dots = printed_dots(code, frame, found, slots);
    let image = extract::drawing(photo, sheet, frame, &dots)?;
    let subject = if code.is_new {
        Subject::New {
            deck_key: code.key,
            number: code.signature,
        }
    } else if let Some(slot) = found.slot() {
        let was_renamed = matches!(found, FrameMatch::Renamed(_));
        Subject::Known { slot, was_renamed }
    } else {
        return Some(Err(orphan(place).into()));
    };
    Some(Ok(Drawing { image, subject }))
}

/// Where a frame's guide dots were printed. They are worked out again from the game, and trusted if
/// their hash is the one on the sheet.
fn printed_dots(code: &FrameCode, frame: Area, found: FrameMatch, slots: &Slots) -> Dots {
    if code.guides == 0 {
        return Dots::At(Vec::new());
    }
    let dots = if code.is_new {
        let card = slots.new_card(code.key, code.signature).ok();
        card.map(|slot| slot.dots(frame))
    } else {
        found.slot().map(|slot| slots.all[slot].dots(frame))
    };
    match dots {
        Some(dots) if guides::hash(&dots) == code.guides => Dots::At(dots),
        _ => Dots::Anywhere,
    }
}

/// The error for a drawing whose piece is gone from the game.
fn orphan(place: usize) -> Finding {
    let which = ["first", "second", "third", "fourth"][place];
    let message = format!("the game no longer has the piece that the sheet's {which} frame is for");
    let hint = "give its row the name on the sheet again, and scan once more; \
                the other frames were taken";
    Finding::invalid(message).hint(hint)
}
