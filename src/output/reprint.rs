//! Chooses some of a game's pieces to print: by name, or because they changed since an earlier
//! build.
//!
//! A built PDF carries a note of what it printed, as a count for each piece's hash.
//! `--changed-since` reads the note, and prints only the copies that it does not cover.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::diag::{Finding, Findings, Location, Result, suggest};
use crate::face::scene::Scene;
use crate::face::{self, Piece};
use crate::game::{Choice, Component, Game, Sides, same_name};

/// Starts a note, and names its format: then, for each distinct piece, eight bytes of hash and two
/// of count.
const NOTE_HEADER: &[u8] = b"pieces 1\n";
const ENTRY_LENGTH: usize = 10;

/// How many copies of each distinct piece have been printed. Pieces go by a hash of their shape and
/// both sides, which stays the same when rows are renamed, moved or split.
#[derive(Debug, Default, PartialEq)]
pub struct PrintedCopies(IndexMap<u64, u32>);

impl PrintedCopies {
    /// Adds up the copies of pieces that have the same hash.
    pub fn of(hashes: &[u64], copies: impl IntoIterator<Item = u32>) -> PrintedCopies {
        let mut printed = PrintedCopies::default();
        for (hash, copies) in hashes.iter().zip(copies).filter(|(_, copies)| *copies > 0) {
            *printed.0.entry(*hash).or_default() += copies;
        }
        printed
    }

    /// Shares the printed copies out among the pieces: how many of each one's `wanted` copies are
    /// already there.
    pub fn covers(mut self, hashes: &[u64], wanted: &[u32]) -> Vec<u32> {
        let take = |(hash, wanted): (&u64, &u32)| {
            let Some(left) = self.0.get_mut(hash) else {
                return 0;
            };
            let taken = (*left).min(*wanted);
            *left -= taken;
            taken
        };
        hashes.iter().zip(wanted).map(take).collect()
    }

    /// The bytes that a PDF carries.
    pub fn to_note(&self) -> Vec<u8> {
        let mut note = NOTE_HEADER.to_vec();
        for (hash, copies) in &self.0 {
            note.extend(hash.to_le_bytes());
            // A game has at most 50,000 pieces.
            note.extend(u16::try_from(*copies).unwrap_or(u16::MAX).to_le_bytes());
        }
        note
    }

    /// `None` unless the bytes are a whole note in this format.
    pub fn from_note(note: &[u8]) -> Option<PrintedCopies> {
        let (entries, rest) = note.strip_prefix(NOTE_HEADER)?.as_chunks::<ENTRY_LENGTH>();
        let read = |[hash @ .., low, high]: &[u8; ENTRY_LENGTH]| {
            (
                u64::from_le_bytes(*hash),
                u16::from_le_bytes([*low, *high]).into(),
            )
        };
        rest.is_empty()
            .then(|| PrintedCopies(entries.iter().map(read).collect()))
    }
}

/// Hashes of how each piece's front and back look as cut.
pub fn side_hashes(pieces: &[Piece]) -> Vec<(u64, Option<u64>)> {
    // Many pieces share one back, which is hashed once.
    let address = |scene: &Arc<Scene>| Arc::as_ptr(scene).addr();
    let backs: HashMap<_, _> = pieces
        .iter()
        .flat_map(|piece| &piece.back)
        .map(|back| (address(back), back))
        .collect();
    let backs: HashMap<_, _> = backs
        .into_par_iter()
        .map(|(address, back)| (address, face::fingerprint(back)))
        .collect();
    let sides = |piece: &Piece| {
        let Component { shape, size, .. } = &*piece.as_cut;
        let as_cut = |art| {
            combine([
                art,
                xxh3_64(shape.name().as_bytes()),
                size.width.to_bits(),
                size.height.to_bits(),
            ])
        };
        (
            as_cut(face::fingerprint(&piece.front)),
            piece
                .back
                .as_ref()
                .map(|back| as_cut(backs[&address(back)])),
        )
    };
    pieces.par_iter().map(sides).collect()
}

/// A hash of each piece as it is printed. A back that is not printed is no part of it.
pub fn piece_hashes(game: &Game, pieces: &[Piece]) -> Vec<u64> {
    let hash = |(piece, (front, back)): (&Piece, (u64, Option<u64>))| {
        let is_printed = game.components[piece.component].layout.sides != Sides::FrontOnly;
        let back = if is_printed { back } else { None };
        combine([front, back.unwrap_or_default()])
    };
    pieces.iter().zip(side_hashes(pieces)).map(hash).collect()
}

/// One hash of several. Notes in built PDFs hold its results, so it must not change.
fn combine<const N: usize>(parts: [u64; N]) -> u64 {
    xxh3_64(parts.map(u64::to_le_bytes).as_flattened())
}

/// The rows that are named by any of `choices`: a component, a piece, or `field=value`, with commas
/// for several.
pub fn chosen(game: &Game, choices: &[String]) -> Result<Vec<(usize, usize)>> {
    let rows = game.all_rows();
    let mut chosen = vec![choices.is_empty(); rows.len()];
    let mut findings = Findings::default();
    for choice in choices {
        let (field, values) = match choice.split_once('=') {
            Some((field, values)) => (Some(field.trim()), values),
            None => (None, choice.as_str()),
        };
        // Chooses the rows that match a value, and says whether there were any.
        let mut choose = |value: &str| {
            let mut any = false;
            for (row, is_chosen) in rows.iter().zip(&mut chosen) {
                if matches(game, *row, field, value) {
                    *is_chosen = true;
                    any = true;
                }
            }
            any
        };
        // A name may have a comma of its own.
        if choose(values) {
            continue;
        }
        let at = Location::file_named(format!("--only {choice}"));
        for value in values.split(',').map(str::trim) {
            if !choose(value) {
                findings.push(no_match(game, field, value).at(&at));
            }
        }
    }
    findings.into_result(
        rows.into_iter()
            .zip(chosen)
            .filter(|(_, chosen)| *chosen)
            .map(|(row, _)| row)
            .collect(),
    )
}

/// Whether a row has `value` in `field` or, with no field, as its name or its component's.
fn matches(
    game: &Game,
    (component, row): (usize, usize),
    field: Option<&str>,
    value: &str,
) -> bool {
    let component = &game.components[component];
    if let Some(field) = field {
        let found = component.rows[row].fields.get(field);
        return found.is_some_and(|found| found.matches(value));
    }
    // A component's name wins over a piece's.
    let names_component = game
        .components
        .iter()
        .any(|other| same_name(&other.name, value));
    if names_component {
        same_name(&component.name, value)
    } else {
        same_name(&component.row_name(row), value)
    }
}

/// The error for a choice that names nothing, with the nearest name that would.
fn no_match(game: &Game, field: Option<&str>, value: &str) -> Finding {
    let Some(field) = field else {
        let rows = game
            .all_rows()
            .into_iter()
            .map(|(component, row)| game.components[component].row_name(row));
        let names: IndexSet<String> = game
            .components
            .iter()
            .map(|component| component.name.clone())
            .chain(rows)
            .collect();
        return Finding::invalid(format!("no component or piece is called `{value}`"))
            .hint(suggest(value, names));
    };
    let rows = game
        .components
        .iter()
        .flat_map(|component| component.rows.iter());
    let values: IndexSet<String> = rows
        .filter_map(|row| Some(row.fields.get(field)?.to_string()))
        .collect();
    if values.is_empty() {
        let fields: IndexSet<&String> = game
            .components
            .iter()
            .flat_map(|component| &*component.field_names)
            .collect();
        return Finding::invalid(format!("no piece has a field `{field}`"))
            .hint(suggest(field, fields));
    }
    Finding::invalid(format!("no piece has `{value}` as its `{field}`"))
        .hint(suggest(value, values))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stock_survives_its_note_and_is_shared_among_pieces_that_look_alike() {
        let note = PrintedCopies::of(&[7, 8, 7], [2, 1, 1]).to_note();
        assert_eq!(
            PrintedCopies::from_note(&note)
                .unwrap()
                .covers(&[9, 7, 8, 7], &[1, 2, 5, 2]),
            [0, 2, 1, 1]
        );
        assert_eq!(PrintedCopies::from_note(&note[..note.len() - 1]), None);
        assert_eq!(PrintedCopies::from_note(b""), None);
    }
}
