//! Tells which game a sheet is of and which piece a frame is for, though the game was edited after it was printed.

use std::collections::HashMap;

use super::code::{FrameCode, KEY_BITS, LIKENESS_BITS, NAME_BITS, SheetCode, hash};
use super::slots::Slots;
use crate::diag::{Finding, Result};
use crate::game::Game;

/// The hashes by which a sheet knows a row or an icon.
#[derive(Clone, Copy, Default)]
pub struct Identity {
    pub key: u32,
    /// Of its other fields, and of its neighbours' names. The first is the one to print.
    pub likenesses: [u32; 2],
}

#[derive(Clone, Copy)]
pub enum Match {
    Unchanged(usize),
    Edited(usize),
    Renamed(usize),
    None,
}

impl Match {
    pub fn slot(self) -> Option<usize> {
        match self {
            Match::Unchanged(slot) | Match::Edited(slot) | Match::Renamed(slot) => Some(slot),
            Match::None => None,
        }
    }
}

/// The hashes of a game's title and name.
pub fn of_game(game: &Game) -> [u32; 2] {
    [&game.title, &game.source.name].map(|text| hash([text.as_str()], NAME_BITS))
}

pub fn of_deck(name: &str) -> u32 {
    hash([name], KEY_BITS)
}

/// `rows` has the name of each of a group's rows, and all else that it says but its picture.
pub fn of_rows(group: &str, rows: &[(String, String)]) -> Vec<Identity> {
    let mut names = HashMap::new();
    let mut contents = HashMap::new();
    let mut repeats = HashMap::new();
    for (name, content) in rows {
        *names.entry(name).or_insert(0) += 1;
        *contents.entry(content).or_insert(0) += 1;
    }
    let identity = |(index, row @ (name, content)): (usize, &'_ (String, String))| {
        let is_shared = names[name] > 1;
        let repeat = repeats
            .entry(row.clone())
            .and_modify(|count| *count += 1)
            .or_insert(0)
            .to_string();
        let neighbour = |index: usize| rows.get(index).map_or("", |(name, _)| name);
        let by_content = hash([group, content, &repeat], LIKENESS_BITS);
        let by_place = hash(
            [
                group,
                content,
                neighbour(index.wrapping_sub(1)),
                neighbour(index + 1),
            ],
            LIKENESS_BITS,
        );
        Identity {
            // A name that several rows share is never enough, even once only one of them is left.
            key: hash(
                [group, name, if is_shared { "shared" } else { "" }],
                KEY_BITS,
            ),
            likenesses: if is_shared || contents[content] == 1 {
                [by_content, by_place]
            } else {
                [by_place, by_content]
            },
        }
    };
    rows.iter().enumerate().map(identity).collect()
}

/// What each frame is for. It is an error if the sheet is another game's.
pub fn recognise(sheet: &SheetCode, slots: &Slots) -> Result<Vec<Match>> {
    let find = |frame: &FrameCode| {
        let only = |is_it: &dyn Fn(bool, bool) -> bool| {
            let fits = |slot: &usize| {
                let Identity { key, likenesses } = slots.all[*slot].identity;
                is_it(key == frame.key, likenesses.contains(&frame.likeness))
            };
            let mut found = (0..slots.all.len()).filter(fits);
            found
                .next()
                .filter(|_| found.next().is_none() && !frame.is_new)
        };
        let found = only(&|is_named, is_alike| is_named && is_alike).map(Match::Unchanged);
        let found = found.or_else(|| only(&|is_named, _| is_named).map(Match::Edited));
        found
            .or_else(|| only(&|_, is_alike| is_alike).map(Match::Renamed))
            .unwrap_or(Match::None)
    };
    let matches: Vec<Match> = sheet.frames.iter().map(find).collect();
    let count = |is_it: fn(&&Match) -> bool| matches.iter().filter(is_it).count();
    let known = sheet.frames.iter().filter(|frame| !frame.is_new).count();
    let [title, name] = slots.game_hashes;
    let is_ours = if title == sheet.title {
        2 * count(|found| found.slot().is_some()) >= known
    } else {
        // The game got another title; or it has none, and its folder got another name.
        let may_be = name == sheet.name || title == name && sheet.title == sheet.name;
        may_be && known > 0 && count(|found| matches!(found, Match::Unchanged(_))) == known
    };
    if is_ours {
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
