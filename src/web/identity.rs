//! Knows a row from one save to the next, though rows move, share names and are edited.
//!
//! Rows whose cells are unchanged are matched first. The rest are matched greedily, the most
//! similar pair first, and a row that is left over gets a new id.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};

use xxhash_rust::xxh3::xxh3_64;

use crate::diag::Finding;
use crate::game::{Component, Game};

/// Past this many pairs of a changed row and a lost one, the save is a new spreadsheet rather than
/// an edit.
const MAX_PAIRS: usize = 100_000;

/// Each component's name and rows, in the game's order.
#[derive(Clone, Default)]
pub struct Identities(Vec<(String, Vec<RowIdentity>)>);

#[derive(Clone)]
struct RowIdentity {
    id: u64,
    name: String,
    /// A hash of each field that is not blank, with its name.
    cells: Vec<u64>,
}

impl Identities {
    /// Takes the game as it is now. A row keeps the id of the earlier row that it is most like.
    pub fn follow(&mut self, game: &Game) {
        let mut earlier: HashMap<_, _> = self.0.drain(..).collect();
        for component in &game.components {
            let mut rows = row_identities(component);
            let earlier_rows = earlier.remove(&component.name).unwrap_or_default();
            inherit_ids(&mut rows, &earlier_rows);
            self.0.push((component.name.clone(), rows));
        }
    }

    pub fn of(&self, component: usize, row: usize) -> Option<u64> {
        Some(self.0.get(component)?.1.get(row)?.id)
    }

    /// The rows that a finding is about. One that gives only names is about every row of those
    /// names.
    pub fn in_finding(&self, finding: &Finding) -> Vec<u64> {
        let mut rows = finding.rows.clone();
        if rows.is_empty() && !finding.pieces.is_empty() {
            for (component, (_, known)) in self.0.iter().enumerate() {
                let named =
                    (0..known.len()).filter(|row| finding.pieces.contains(&known[*row].name));
                rows.extend(named.map(|row| (component, row)));
            }
        }
        rows.into_iter()
            .filter_map(|(component, row)| self.of(component, row))
            .collect()
    }
}

/// A first id comes from what the row says, so that an open page still knows it after a restart.
fn row_identities(component: &Component) -> Vec<RowIdentity> {
    let known = |row: usize| {
        let fields = component.rows[row]
            .fields
            .iter()
            .filter(|(_, field)| !field.is_blank());
        let cells: Vec<u64> = fields
            .map(|(name, field)| xxh3_64(format!("{name}={field}").as_bytes()))
            .collect();
        let id = cells
            .iter()
            .fold(xxh3_64(component.name.as_bytes()), |id, cell| {
                id.rotate_left(7) ^ cell
            });
        RowIdentity {
            id,
            name: component.row_name(row),
            cells,
        }
    };
    (0..component.rows.len()).map(known).collect()
}

/// For each of `rows`, the index of the earlier row that it comes from, if any.
fn match_rows(rows: &[RowIdentity], earlier: &[RowIdentity]) -> Vec<Option<usize>> {
    let mut by_cells: HashMap<&[u64], VecDeque<usize>> = HashMap::new();
    for (index, old) in earlier.iter().enumerate() {
        by_cells.entry(&old.cells).or_default().push_back(index);
    }
    let mut sources: Vec<Option<usize>> = rows
        .iter()
        .map(|row| by_cells.get_mut(row.cells.as_slice())?.pop_front())
        .collect();

    let changed: Vec<usize> = (0..rows.len())
        .filter(|row| sources[*row].is_none())
        .collect();
    let mut lost: HashSet<usize> = by_cells.into_values().flatten().collect();
    if changed.len() * lost.len() > MAX_PAIRS {
        return sources;
    }
    let mut pairs = Vec::new();
    for &row in &changed {
        for &old in &lost {
            if let Some(similarity) = similarity(&rows[row], &earlier[old]) {
                pairs.push((similarity, row, old));
            }
        }
    }
    // Among equally similar pairs, the row that has moved least wins.
    pairs.sort_by_key(|&(similarity, row, old)| (Reverse(similarity), row.abs_diff(old), row, old));
    for (_, row, old) in pairs {
        if sources[row].is_none() && lost.remove(&old) {
            sources[row] = Some(old);
        }
    }
    sources
}

/// Gives each row the id of the earlier row that it comes from, or else one that is not taken.
fn inherit_ids(rows: &mut [RowIdentity], earlier: &[RowIdentity]) {
    let sources = match_rows(rows, earlier);
    let mut taken: HashSet<u64> = earlier.iter().map(|old| old.id).collect();
    for (index, (row, source)) in rows.iter_mut().zip(sources).enumerate() {
        match source {
            Some(old) => row.id = earlier[old].id,
            None => {
                while !taken.insert(row.id) {
                    row.id = row.id.wrapping_add(index as u64 + 1);
                }
            }
        }
    }
}

/// Whether two rows have the same name, and how many cells they share. `None` if neither could be
/// an edit of the other: they differ in name, and in most of their cells.
fn similarity(row: &RowIdentity, old: &RowIdentity) -> Option<(bool, usize)> {
    let shared = row
        .cells
        .iter()
        .filter(|cell| old.cells.contains(cell))
        .count();
    let has_same_name = row.name == old.name;
    let shares_half = 2 * shared >= row.cells.len().max(old.cells.len());
    (has_same_name || shares_half).then_some((has_same_name, shared))
}
