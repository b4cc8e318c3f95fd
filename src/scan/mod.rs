//! Drawing sheets: frames for a game's pictures on paper, and the drawings back out of a photo.

mod attach;
mod code;
mod cut_out;
mod guides;
mod identity;
mod layout;
mod light;
mod locate;
mod marks;
mod pages;
mod plane;
mod print;
mod probe;
mod slots;
mod stencil;
mod warp;

use image::RgbImage;
use rayon::prelude::*;

pub use attach::{Changes, Saved, attach};
pub use pages::pages;
pub use print::print;
pub use slots::{Slot, Slots};

use crate::diag::{Finding, Result};
use code::FrameCode;
use cut_out::Dots;
use identity::Match;

/// What one frame of a photographed sheet held.
pub struct Drawing {
    pub image: RgbImage,
    subject: Subject,
}

enum Subject {
    /// An index into the slots, and whether it has another name than on the sheet.
    Known(usize, bool),
    /// The key of its deck, and its number.
    New(u32, u32),
}

/// The drawings on each sheet that a photo shows, or why the sheet or one of its frames is of no use.
pub fn drawings(photo: &RgbImage, slots: &Slots) -> Vec<Result<Drawing>> {
    let read = |sheet: std::result::Result<locate::Sheet, locate::Fault>| {
        let sheet = sheet.map_err(locate::Fault::finding)?;
        let matches = identity::recognise(&sheet.code, slots)?;
        let frame = |(place, (code, found)): (usize, (&FrameCode, Match))| {
            let frame = sheet.code.frame(place);
            let new_card = code
                .is_new
                .then(|| slots.new_card(code.key, code.likeness).ok())
                .flatten();
            let dots = found
                .slot()
                .map(|slot| &slots.all[slot])
                .or(new_card.as_ref())
                .map(|slot| slot.dots(frame));
            let dots = match dots {
                _ if code.guides == 0 => Dots::At(Vec::new()),
                Some(dots) if guides::hash(&dots) == code.guides => Dots::At(dots),
                _ => Dots::Anywhere,
            };
            let image = cut_out::drawing(photo, &sheet, frame, &dots)?;
            Some(match found.slot() {
                _ if code.is_new => Ok(Drawing {
                    image,
                    subject: Subject::New(code.key, code.likeness),
                }),
                Some(slot) => Ok(Drawing {
                    image,
                    subject: Subject::Known(slot, matches!(found, Match::Renamed(_))),
                }),
                None => Err(orphan(place).into()),
            })
        };
        Ok(sheet
            .code
            .frames
            .par_iter()
            .zip(matches)
            .enumerate()
            .filter_map(frame)
            .collect())
    };
    let all = locate::sheets(photo).into_iter().map(read);
    all.flat_map(|sheet: Result<Vec<_>>| sheet.unwrap_or_else(|findings| vec![Err(findings)]))
        .collect()
}

fn orphan(place: usize) -> Finding {
    let which = ["first", "second", "third", "fourth"][place];
    Finding::invalid(format!(
        "the game no longer has the piece that the sheet's {which} frame is for"
    ))
    .hint(
        "give its row the name on the sheet again, and scan once more; the other frames were taken",
    )
}
