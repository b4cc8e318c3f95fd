//! Chooses some of a game's pieces to print: by name, or because they changed since an earlier build.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::diag::{Finding, Findings, Location, Result, suggest};
use crate::face::scene::Scene;
use crate::face::{self, Piece};
use crate::game::{Choice, Component, Game, Sides, same_name};

/// Starts a note, and names its format: then, for each look, eight bytes of hash and two of count.
const NOTE_HEADER: &[u8] = b"pieces 1\n";
const ENTRY_LENGTH: usize = 10;

/// How many copies of each look someone has printed. A look is a hash of a piece's shape and both its sides,
/// so that it stays the same when rows are renamed, moved or split.
#[derive(Debug, Default, PartialEq)]
pub struct PrintedCopies(IndexMap<u64, u32>);

impl PrintedCopies {
    pub fn of(looks: &[u64], copies: impl IntoIterator<Item = u32>) -> PrintedCopies {
        let mut printed = PrintedCopies::default();
        for (look, copies) in looks.iter().zip(copies).filter(|(_, copies)| *copies > 0) {
            *printed.0.entry(*look).or_default() += copies;
        }
        printed
    }

    /// Shares the printed copies out among the pieces: how many of each one's `wanted` copies are already there.
    pub fn covers(mut self, looks: &[u64], wanted: &[u32]) -> Vec<u32> {
        let take = |(look, wanted): (&u64, &u32)| {
            let Some(left) = self.0.get_mut(look) else {
                return 0;
            };
            let taken = (*left).min(*wanted);
            *left -= taken;
            taken
        };
        looks.iter().zip(wanted).map(take).collect()
    }

    pub fn to_note(&self) -> Vec<u8> {
        let mut note = NOTE_HEADER.to_vec();
        for (look, copies) in &self.0 {
            note.extend(look.to_le_bytes());
            // A game has at most 50,000 pieces.
            note.extend(u16::try_from(*copies).unwrap_or(u16::MAX).to_le_bytes());
        }
        note
    }

    pub fn from_note(note: &[u8]) -> Option<PrintedCopies> {
        let (entries, rest) = note.strip_prefix(NOTE_HEADER)?.as_chunks::<ENTRY_LENGTH>();
        let read = |[look @ .., low, high]: &[u8; ENTRY_LENGTH]| {
            (
                u64::from_le_bytes(*look),
                u16::from_le_bytes([*low, *high]).into(),
            )
        };
        rest.is_empty()
            .then(|| PrintedCopies(entries.iter().map(read).collect()))
    }
}

/// Hashes of how each piece's front and back look as cut.
pub fn side_hashes(pieces: &[Piece]) -> Vec<(u64, Option<u64>)> {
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
            mixed([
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

/// Each piece's look. A back that is not printed is no part of it.
pub fn looks(game: &Game, pieces: &[Piece]) -> Vec<u64> {
    let look = |(piece, (front, back)): (&Piece, (u64, Option<u64>))| {
        let is_printed = game.components[piece.component].layout.sides != Sides::FrontOnly;
        mixed([front, back.filter(|_| is_printed).unwrap_or_default()])
    };
    pieces.iter().zip(side_hashes(pieces)).map(look).collect()
}

fn mixed<const N: usize>(parts: [u64; N]) -> u64 {
    xxh3_64(parts.map(u64::to_le_bytes).as_flattened())
}

/// The rows that are named by any of `choices`: a component, a piece, or `field=value`, with commas for several.
pub fn chosen(game: &Game, choices: &[String]) -> Result<Vec<(usize, usize)>> {
    let rows = game.all_rows();
    let mut chosen = vec![choices.is_empty(); rows.len()];
    let mut findings = Findings::default();
    for choice in choices {
        let (field, values) = match choice.split_once('=') {
            Some((field, values)) => (Some(field.trim()), values),
            None => (None, choice.as_str()),
        };
        let mut choose = |value: &str| {
            let matching = rows
                .iter()
                .zip(&mut chosen)
                .filter(|(row, _)| matches(game, **row, field, value));
            matching.map(|(_, chosen)| *chosen = true).count() > 0
        };
        // A name may have a comma of its own.
        if !choose(values) {
            let unmatched = values
                .split(',')
                .map(str::trim)
                .filter(|value| !choose(value));
            let at = Location::file_named(format!("--only {choice}"));
            findings.extend(unmatched.map(|value| no_match(game, field, value).at(&at)));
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

fn matches(
    game: &Game,
    (component, row): (usize, usize),
    field: Option<&str>,
    value: &str,
) -> bool {
    let component = &game.components[component];
    match field {
        Some(field) => component.rows[row]
            .fields
            .get(field)
            .is_some_and(|found| found.matches(value)),
        None if game
            .components
            .iter()
            .any(|component| same_name(&component.name, value)) =>
        {
            same_name(&component.name, value)
        }
        None => same_name(&component.row_name(row), value),
    }
}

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
