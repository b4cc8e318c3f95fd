//! Crosses a component's listed rows with `each` and `fields`, and keeps those that `where` wants.

use indexmap::IndexSet;

use super::filter::RowFilter;
use super::{PIECE_LIMIT, RowContext, RowRequest, listed_rows, shared_fields, too_many};
use crate::diag::{Location, Result};
use crate::files::FilePath;
use crate::game::changes::RowLabel;
use crate::game::component::ComponentKeys;
use crate::game::field::{Field, Fields};
use crate::game::kit::{Renames, keep_signed_rank};
use crate::game::language::Language;
use crate::game::spreadsheet::HeadingRow;

/// The most rows to look through, of which `where` and counts of 0 may leave few.
const CANDIDATE_LIMIT: usize = 20 * PIECE_LIMIT;

/// A row that `where` keeps.
pub struct Candidate<'c> {
    pub fields: Fields,
    /// The same in the game's first language, if `where` and `count` are to read that instead.
    pub original: Option<Fields>,
    pub at: &'c Location,
}

/// Every listed row with every combination, before `where` and `count`.
pub struct Candidates<'a> {
    has_kit: bool,
    listed: Vec<(Fields, Location)>,
    combinations: Vec<Fields>,
    shared: Fields,
    filter: RowFilter,
    language: &'a Language,
    original: Option<Box<Candidates<'a>>>,
    pub field_names: IndexSet<String>,
    pub data: Option<(FilePath, HeadingRow)>,
    pub renames: Renames,
}

impl<'a> Candidates<'a> {
    pub fn read(
        keys: &ComponentKeys,
        request: &RowRequest,
        language: &'a Language,
        context: &mut RowContext,
    ) -> Result<Candidates<'a>> {
        let mut data = None;
        let listed = listed_rows(keys, request, language, context, &mut data)?;
        let combinations = combinations(keys, language)?;
        let shared = shared_fields(keys, language)?;
        let mut field_names = IndexSet::new();
        let all_fields = listed
            .iter()
            .map(|(fields, _)| fields)
            .chain(&combinations)
            .chain([&shared]);
        for (name, _) in all_fields.flat_map(Fields::iter) {
            // Most names repeat, and need no new string.
            if !field_names.contains(name) {
                field_names.insert(name.to_owned());
            }
        }
        let filter = RowFilter::read(keys, &field_names, language)?;
        if listed.len().saturating_mul(combinations.len()) > CANDIDATE_LIMIT {
            return Err(too_many(request.at));
        }
        let mut renames = Renames::default();
        if let Some(kit) = context.kit {
            renames = kit.renames(request.name, &field_names, &listed);
            field_names = field_names.iter().map(|name| renames.name(name)).collect();
        }
        Ok(Candidates {
            has_kit: context.kit.is_some(),
            renames,
            listed,
            combinations,
            shared,
            filter,
            language,
            original: None,
            field_names,
            data,
        })
    }

    /// Has `where` and `count` go by the same rows in the first language, so that a translation
    /// changes only words.
    pub fn follow(&mut self, original: Candidates<'a>) {
        if original.listed.len() == self.listed.len()
            && original.combinations.len() == self.combinations.len()
        {
            self.original = Some(Box::new(original));
        }
    }

    /// Those that `where` keeps. They are made one at a time, since few may have any copies.
    pub fn kept(&self) -> impl Iterator<Item = Result<Candidate<'_>>> {
        let first = self.original.as_deref().unwrap_or(self);
        // A `where` that has its own values for this language reads this language's rows.
        let has_one_filter = first.filter == self.filter;
        let mut originals = self.original.iter().flat_map(|original| original.all());
        self.all().filter_map(move |(fields, at)| {
            let original = originals.next().map(|(fields, _)| fields);
            let judged = original.as_ref().filter(|_| has_one_filter);
            let is_kept = self.filter.keeps(judged.unwrap_or(&fields));
            let candidate = || Candidate {
                fields: self.in_one_language(fields),
                original: original.map(|fields| first.in_one_language(fields)),
                at,
            };
            is_kept.map(|is_kept| is_kept.then(candidate)).transpose()
        })
    }

    fn all(&self) -> impl Iterator<Item = (Fields, &Location)> {
        self.listed.iter().flat_map(move |(own, at)| {
            self.combinations.iter().map(move |combination| {
                let mut fields = own.clone();
                for (name, field) in combination.iter().chain(self.shared.iter()) {
                    if fields.get(name).is_none_or(Field::is_blank) {
                        fields.insert(name, field.clone());
                    }
                }
                (fields, at)
            })
        })
    }

    fn in_one_language(&self, mut fields: Fields) -> Fields {
        self.language.fold_columns(&mut fields);
        if !self.renames.is_empty() {
            self.renames.apply(&mut fields);
            // `text.ru` may have had no `text` to fold into before.
            self.language.fold_columns(&mut fields);
        }
        if self.has_kit {
            keep_signed_rank(&mut fields);
        }
        fields
    }

    /// What each kept row is called, before any change to it.
    pub fn labels(&self) -> Vec<RowLabel> {
        self.kept()
            .flatten()
            .map(|candidate| RowLabel::of(&candidate.fields))
            .collect()
    }
}

/// Every combination of `each`, the last field changing fastest; one empty combination if there is
/// no `each`.
fn combinations(keys: &ComponentKeys, language: &Language) -> Result<Vec<Fields>> {
    let mut all = vec![Fields::default()];
    let Some(each) = keys.each.entry() else {
        return Ok(all);
    };
    let total = each.table()?.entries().fold(1usize, |total, (_, values)| {
        total.saturating_mul(values.items().len())
    });
    if total > PIECE_LIMIT {
        return Err(too_many(&each.at));
    }
    for (name, values) in each.entries() {
        if values.items().is_empty() {
            return Err(values.expected(
                "a list of values",
                "give at least one, or leave the component out with `count = 0`",
            ));
        }
        let values = values
            .items()
            .iter()
            .map(|value| language.field(value))
            .collect::<Result<Vec<_>>>()?;
        let mut extended = Vec::with_capacity(all.len() * values.len());
        for fields in all {
            for value in &values {
                let mut fields = fields.clone();
                fields.insert(name, value.clone());
                extended.push(fields);
            }
        }
        all = extended;
    }
    Ok(all)
}
