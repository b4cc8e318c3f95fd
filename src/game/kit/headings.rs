//! Finds a kit's columns under the headings that people type, and gives them the kit's names.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::{Kit, KitColumn};
use crate::diag::Location;
use crate::game::ComponentKind;
use crate::game::field::{Field, Fields, same_name};
use crate::game::language::is_code;
use crate::game::rows::is_count_name;
use crate::game::spreadsheet::is_word_or_plural;

/// The column that places a row on a board.
const SPACE: &str = "space";

/// Each heading that is read under another name, with that name.
#[derive(Clone, Debug, Default)]
pub struct Renames(Vec<(String, String)>);

impl KitColumn {
    /// Its own name, and then its others.
    fn headings(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.also)
    }
}

impl Kit {
    /// Whether `word` may head one of its columns.
    pub(in crate::game) fn is_heading(&self, word: &str) -> bool {
        let mut known = self
            .columns
            .iter()
            .flat_map(|column| column.headings().chain(&column.instead));
        known.any(|known| is_spelling_of(word, known))
    }

    /// How to read the `headings` of a component with these `rows`. The kit's other decks take the
    /// same headings as its main component.
    pub(in crate::game) fn renames(
        &self,
        name: &str,
        headings: &IndexSet<String>,
        rows: &[(Fields, Location)],
    ) -> Renames {
        let is_read = name == self.main.name || self.position(ComponentKind::Deck, name).is_some();
        if !is_read {
            return Renames::default();
        }
        let has_spaces = name == self.main.name && self.main.kind == ComponentKind::Board;
        let mut free: IndexSet<&str> = headings.iter().map(|own| untranslated(own)).collect();
        let mut found: Vec<(&str, &str)> = Vec::new();
        // A column that has the kit's own name is never taken for another.
        // A translation alone, as `text.ru` is beside `Effect`, is taken last.
        let is_original =
            |own: &str| headings.contains(own) || headings.contains(&format!("{own}.en"));
        for (takes_others, takes_translations) in [(false, false), (true, false), (true, true)] {
            for column in &self.columns {
                let is_space = column.name == SPACE;
                if found.iter().any(|(_, to)| *to == column.name) || is_space && !has_spaces {
                    continue;
                }
                let suits = |heading: &str| !is_space || holds_numbers(heading, rows);
                let count = if takes_others { usize::MAX } else { 1 };
                let heading = column.headings().take(count).find_map(|known| {
                    let mut free = free.iter().copied();
                    free.find(|own| {
                        is_spelling_of(own, known)
                            && suits(own)
                            && (takes_translations || is_original(own))
                    })
                });
                if let Some(heading) = heading {
                    free.shift_remove(heading);
                    found.push((heading, &column.name));
                }
            }
        }
        // Read in order, a list with gaps in its numbers would make another board.
        if has_spaces
            && !found.iter().any(|(_, to)| *to == SPACE)
            && let Some(first) = headings.first()
            && free.contains(first.as_str())
            && numbers_its_rows(first, rows)
        {
            found.push((first, SPACE));
        }
        found.retain(|(from, to)| from != to);
        let owned = found.into_iter().map(|(from, to)| (from.into(), to.into()));
        Renames(owned.collect())
    }
}

impl Renames {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The name under which a heading is read. A translation such as `Effect.ru` follows its
    /// column.
    pub fn name(&self, heading: &str) -> String {
        let column = untranslated(heading);
        match self.0.iter().find(|(from, _)| same_name(from, column)) {
            Some((_, to)) => format!("{to}{}", &heading[column.len()..]),
            None => heading.into(),
        }
    }

    /// Renames a row's fields, keeping their order.
    pub fn apply(&self, fields: &mut Fields) {
        if self.is_empty() {
            return;
        }
        let mut renamed = Fields::default();
        for (heading, field) in fields.iter() {
            let name = self.name(heading);
            // `text.ru` beside `Effect` has been folded into a `text` of its own, which wins.
            let wins = name == heading && !field.is_blank();
            if wins || renamed.get(&name).is_none_or(Field::is_blank) {
                renamed.insert(name, field.clone());
            }
        }
        *fields = renamed;
    }
}

/// A rank such as `+2` is a sign, and must not reach a kit's script as the number 2.
pub(in crate::game) fn keep_signed_rank(fields: &mut Fields) {
    if let Some(Field::Cell(rank)) = fields.get("rank")
        && rank.trim_start().starts_with('+')
    {
        let rank = Field::Text(rank.trim().into());
        fields.insert("rank", rank);
    }
}

/// `text` for `text.ru`.
pub(super) fn untranslated(heading: &str) -> &str {
    match heading.rsplit_once('.') {
        Some((column, code)) if is_code(code.trim()) => column,
        _ => heading,
    }
}

/// Whether `heading` is `known`, perhaps in the plural, or with a stop as in `No.`.
fn is_spelling_of(heading: &str, known: &str) -> bool {
    let [heading, known] = [heading, known].map(|name| name.trim_end_matches(['.', ':', '?', ' ']));
    is_word_or_plural(heading, known)
}

fn filled_cells<'a>(
    heading: &'a str,
    rows: &'a [(Fields, Location)],
) -> impl Iterator<Item = &'a Field> {
    let cells = rows.iter().filter_map(|(fields, _)| fields.get(heading));
    cells.filter(|cell| !cell.is_blank())
}

/// Whether any cell starts with a digit, or none is filled, as when `each` gives them. A column
/// headed `Space` may hold the spaces' names.
fn holds_numbers(heading: &str, rows: &[(Fields, Location)]) -> bool {
    let is_numbered = |cell: &Field| {
        let text = cell.to_string();
        text.trim_start().starts_with(|c: char| c.is_ascii_digit())
    };
    let mut cells = filled_cells(heading, rows).peekable();
    cells.peek().is_none() || cells.any(is_numbered)
}

/// Whether each row has a whole number of its own in this column.
fn numbers_its_rows(heading: &str, rows: &[(Fields, Location)]) -> bool {
    let numbers: HashSet<u64> = filled_cells(heading, rows)
        .filter_map(Field::coerce_number)
        .filter(|number| number.fract() == 0.0)
        .map(|number| number as u64)
        .collect();
    numbers.len() == rows.len() && !is_count_name(heading)
}
