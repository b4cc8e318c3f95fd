//! Tells which game a sheet is of and which piece a frame is for, though the game was edited after
//! it was printed.
//!
//! A frame carries two hashes: a key, from its row's name, and a signature, from the row's other
//! fields or its neighbours. Either is enough if only one row has it, so a row may be renamed or
//! edited, though not both. The hashes are on printed sheets, and must not change.

use std::collections::HashMap;

use super::code::{FrameCode, KEY_BITS, NAME_BITS, SIGNATURE_BITS, SheetCode, hash};
use super::slots::Slots;
use crate::diag::{Finding, Result};
use crate::game::Game;

/// The hashes by which a sheet knows a row or an icon.
#[derive(Clone, Copy, Default)]
pub struct Identity {
    /// The hash of its group and its name.
    pub key: u32,
    /// The hashes of its other fields, without and with its neighbours' names. The one that tells
    /// it apart best comes first, and is printed.
    pub signatures: [u32; 2],
}

/// The slot that a frame is for, as an index, and what has become of it since the printing.
#[derive(Clone, Copy)]
pub enum FrameMatch {
    Unchanged(usize),
    Edited(usize),
    Renamed(usize),
    None,
}

impl FrameMatch {
    pub fn slot(self) -> Option<usize> {
        match self {
            FrameMatch::Unchanged(slot) | FrameMatch::Edited(slot) | FrameMatch::Renamed(slot) => {
                Some(slot)
            }
            FrameMatch::None => None,
        }
    }
}

/// The hashes of a game's title and name.
pub fn of_game(game: &Game) -> [u32; 2] {
    [&game.title, &game.source.name].map(|text| hash([text.as_str()], NAME_BITS))
}

/// The key of the frames for a deck's new cards.
pub fn of_deck(name: &str) -> u32 {
    hash([name], KEY_BITS)
}

/// The identity of each row of a group. A row is given as its name, and all else that it says apart
/// from its picture.
pub fn of_rows(group: &str, rows: &[(String, String)]) -> Vec<Identity> {
    let mut names = HashMap::new();
    let mut contents = HashMap::new();
    let mut repeats = HashMap::new();
    for (name, content) in rows {
        *names.entry(name).or_insert(0) += 1;
        *contents.entry(content).or_insert(0) += 1;
    }
    let name_at = |index: usize| rows.get(index).map_or("", |(name, _)| name);
    let mut identities = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let (name, content) = row;
        let is_shared = names[name] > 1;
        // Rows that are wholly alike are told apart by their order.
        let repeat = repeats
            .entry(row)
            .and_modify(|count| *count += 1)
            .or_insert(0)
            .to_string();
        let previous = name_at(index.wrapping_sub(1));
        let next = name_at(index + 1);
        let by_content = hash([group, content, &repeat], SIGNATURE_BITS);
        let by_place = hash([group, content, previous, next], SIGNATURE_BITS);
        let signatures = if is_shared || contents[content] == 1 {
            [by_content, by_place]
        } else {
            [by_place, by_content]
        };
        // A name that several rows share is never enough, even once only one of them is left.
        let salt = if is_shared { "shared" } else { "" };
        let key = hash([group, name, salt], KEY_BITS);
        identities.push(Identity { key, signatures });
    }
    identities
}

/// What each frame is for. It is an error if the sheet is another game's.
pub fn recognise(sheet: &SheetCode, slots: &Slots) -> Result<Vec<FrameMatch>> {
    let mut matches: Vec<FrameMatch> = sheet
        .frames
        .iter()
        .map(|frame| match_frame(frame, slots))
        .collect();
    // A row that one frame finds by its name is not another's, however like that it has become.
    let by_name = matches
        .iter()
        .filter(|found| !matches!(found, FrameMatch::Renamed(_)));
    let by_name: Vec<usize> = by_name.filter_map(|found| found.slot()).collect();
    for found in &mut matches {
        if matches!(*found, FrameMatch::Renamed(slot) if by_name.contains(&slot)) {
            *found = FrameMatch::None;
        }
    }
    if is_of_game(sheet, &matches, slots.game_hashes) {
        return Ok(matches);
    }
    let message = format!(
        "this sheet is of another game than “{}”, or of pieces that it no longer has",
        slots.game.title
    );
    let hint =
        "scan it into the game that is named at its top, with any --variant that `draw` was given";
    Err(Finding::invalid(message).hint(hint).into())
}

/// The one slot that has both of a frame's hashes, or else its key, or else its signature.
fn match_frame(frame: &FrameCode, slots: &Slots) -> FrameMatch {
    if frame.is_new {
        return FrameMatch::None;
    }
    let has_key = |identity: Identity| identity.key == frame.key;
    let has_signature = |identity: Identity| identity.signatures.contains(&frame.signature);
    if let Some(slot) = only_slot(slots, |own| has_key(own) && has_signature(own)) {
        FrameMatch::Unchanged(slot)
    } else if let Some(slot) = only_slot(slots, has_key) {
        FrameMatch::Edited(slot)
    } else if let Some(slot) = only_slot(slots, has_signature) {
        FrameMatch::Renamed(slot)
    } else {
        FrameMatch::None
    }
}

/// The slot that `fits`, if exactly one does.
fn only_slot(slots: &Slots, fits: impl Fn(Identity) -> bool) -> Option<usize> {
    let mut found = (0..slots.all.len()).filter(|&slot| fits(slots.all[slot].identity));
    let first = found.next()?;
    found.next().is_none().then_some(first)
}

/// Whether a sheet belongs to the game with these hashes. Under the same title, half of its frames
/// must match. Under another, all must be unchanged.
fn is_of_game(sheet: &SheetCode, matches: &[FrameMatch], [title, name]: [u32; 2]) -> bool {
    let known = sheet.frames.iter().filter(|frame| !frame.is_new).count();
    if title == sheet.title {
        let matched = matches.iter().filter_map(|found| found.slot()).count();
        return 2 * matched >= known;
    }
    // The game got another title; or it has none, and its folder got another name.
    let may_be_renamed = name == sheet.name || (title == name && sheet.title == sheet.name);
    let unchanged = matches
        .iter()
        .filter(|found| matches!(found, FrameMatch::Unchanged(_)))
        .count();
    may_be_renamed && known > 0 && unchanged == known
}
