//! A component's rows, from `cards`, `data`, `images` and `each`, narrowed by `where` and counted by `count`.

mod count;
mod filter;

use std::collections::HashMap;
use std::path::Path;

use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

use super::changes::{Change, Directory, Label};
use super::component::{ComponentKeys, Row};
use super::field::{Field, Fields, plain_name};
use super::key::KeyType;
use super::language::Language;
use super::picture::Picture;
use super::spreadsheet;
use super::tree::Located;
use super::worksheets::Reading;
use crate::diag::{Finding, Findings, Location, Result};
use crate::files::{FilePath, Files, Kind};
use count::{count_row, evaluate_count};
use filter::Filter;

/// The most pieces in a game, counting copies.
pub const PIECE_LIMIT: usize = 50_000;
/// The most rows to look through, of which `where` and counts of 0 may leave few.
const CANDIDATE_LIMIT: usize = 20 * PIECE_LIMIT;
/// The names under which a row may give its own count.
pub const COUNT_NAMES: [&str; 4] = ["count", "qty", "quantity", "copies"];
/// The field that holds a row's picture when the rows come from `images`.
pub const IMAGE_FIELD: &str = "image";

pub struct RowContext<'a> {
    pub files: &'a Files,
    pub folder: &'a FilePath,
    pub language: &'a Language,
    /// What an expression in the game file may name.
    pub names: Fields,
    /// How many more pieces the game may have.
    pub room: usize,
    /// What is doubtful, and stops nothing.
    pub warnings: Findings,
    pub has_script: bool,
    pub workbooks: Vec<Reading>,
}

/// How one component's rows are to be read.
pub struct RowRequest<'a> {
    pub name: &'a str,
    pub at: &'a Location,
    /// The copies of a row that does not say.
    pub count: Option<&'a Located>,
    /// The rows if no key gives any.
    pub unlisted: Vec<Fields>,
    /// Each `row.NAME`.
    pub changes: Vec<(&'a str, &'a Located)>,
}

pub struct Rows {
    pub rows: Vec<Row>,
    pub field_names: IndexSet<String>,
    pub data_folder: Option<FilePath>,
}

/// Every listed row with every combination, before `where` and `count`.
struct Candidates<'a> {
    listed: Vec<(Fields, Location)>,
    combinations: Vec<Fields>,
    shared: Fields,
    filter: Filter,
    language: &'a Language,
    field_names: IndexSet<String>,
    data_folder: Option<FilePath>,
}

impl<'a> Candidates<'a> {
    fn read(
        keys: &ComponentKeys,
        request: &RowRequest,
        language: &'a Language,
        context: &mut RowContext,
    ) -> Result<Candidates<'a>> {
        let mut data_folder = None;
        let listed = listed_rows(keys, request, language, context, &mut data_folder)?;
        let combinations = combinations(keys, language)?;
        let shared = shared_fields(keys, language)?;
        let mut field_names = IndexSet::new();
        for (name, _) in listed
            .iter()
            .map(|(fields, _)| fields)
            .chain(&combinations)
            .chain([&shared])
            .flat_map(Fields::iter)
        {
            if !field_names.contains(name) {
                field_names.insert(name.to_owned());
            }
        }
        let filter = Filter::read(keys, &field_names, language)?;
        if listed.len().saturating_mul(combinations.len()) > CANDIDATE_LIMIT {
            return Err(too_many(request.at));
        }
        Ok(Candidates {
            listed,
            combinations,
            shared,
            filter,
            language,
            field_names,
            data_folder,
        })
    }

    /// Those that `where` keeps, in one language. They are made one at a time, since few may have any copies.
    fn kept(&self) -> impl Iterator<Item = Result<(Fields, &Location)>> {
        let all = self.listed.iter().flat_map(|row| {
            self.combinations
                .iter()
                .map(move |combination| (row, combination))
        });
        all.filter_map(|((own, at), combination)| {
            let mut fields = own.clone();
            for (name, field) in combination.iter().chain(self.shared.iter()) {
                if fields.get(name).is_none_or(Field::is_blank) {
                    fields.insert(name, field.clone());
                }
            }
            if let Some(fault) = self
                .filter
                .wanted
                .iter()
                .find_map(|(name, _)| fields.get(name)?.sound().err())
            {
                return Some(Err(fault));
            }
            self.filter.keeps(&fields).then(|| {
                self.language.fold_columns(&mut fields);
                Ok((fields, at))
            })
        })
    }

    fn labels(&self) -> Vec<Label> {
        self.kept()
            .flatten()
            .map(|(fields, _)| Label::of(&fields))
            .collect()
    }
}

pub fn read(keys: &ComponentKeys, request: RowRequest, context: &mut RowContext) -> Result<Rows> {
    let candidates = Candidates::read(keys, &request, context.language, context)?;
    let mut field_names = candidates.field_names.clone();
    let changes = find_changes(keys, &request, &candidates, &mut field_names, context)?;
    let mut rows = Vec::new();
    let mut labels = Vec::new();
    let mut findings = Findings::default();
    for candidate in candidates.kept() {
        let Some((mut fields, at)) = findings.keep(candidate) else {
            continue;
        };
        let index = labels.len();
        let mut count_at = at;
        labels.push(Label::of(&fields));
        for change in changes.get(&index).into_iter().flatten() {
            change.apply(&mut fields);
            count_at = if change.has_count() {
                &change.at
            } else {
                count_at
            };
        }
        let Some(count) = findings.keep(count_row(
            &mut fields,
            count_at,
            request.count,
            &context.names,
        )) else {
            continue;
        };
        let count_at = request.count.map_or(count_at, |count| &count.at);
        context.room = context
            .room
            .checked_sub(count)
            .ok_or_else(|| too_many(count_at))?;
        if count > 0 {
            rows.push((index, Row::new(fields, count as u32, at.clone())));
        }
    }
    if labels.is_empty() && findings.is_empty() && keys.has_rows() {
        let (at, hint) = match keys.filter.entry() {
            Some(filter) => (
                &filter.at,
                "no row has all of these values: check their spelling",
            ),
            None => (request.at, "give it some, or leave it out with `count = 0`"),
        };
        findings.push(
            Finding::invalid("this component has no rows")
                .at(at)
                .hint(hint),
        );
    }
    let directory = Directory::new(&labels, request.name);
    let rows = rows
        .into_iter()
        .map(|(index, row)| Row {
            key: directory.key(index).into(),
            ..row
        })
        .collect();
    findings.into_result(Rows {
        rows,
        field_names,
        data_folder: candidates.data_folder,
    })
}

/// The changes to each candidate. A row answers to its name in the default language too, whatever `--lang` says.
fn find_changes(
    keys: &ComponentKeys,
    request: &RowRequest,
    candidates: &Candidates,
    field_names: &mut IndexSet<String>,
    context: &mut RowContext,
) -> Result<HashMap<usize, Vec<Change>>> {
    let mut changes = HashMap::<_, Vec<_>>::new();
    let mut findings = Findings::default();
    if request.changes.is_empty() {
        return Ok(changes);
    }
    let language = context.language;
    let default = context.language.default_language();
    let labels = candidates.labels();
    let mut untranslated = Vec::new();
    if language.chosen != default.chosen {
        untranslated = Candidates::read(keys, request, &default, context)
            .map(|all| all.labels())
            .unwrap_or_default();
    }
    let [directory, first] =
        [&labels, &untranslated].map(|labels| Directory::new(labels, request.name));
    for (key, table) in &request.changes {
        let is_untranslated = untranslated.len() == labels.len() && !first.matches(key).is_empty();
        let index =
            findings.keep(if is_untranslated { &first } else { &directory }.find(key, &table.at));
        if let Some((index, change)) =
            index.zip(findings.keep(Change::read(key, table, language, field_names)))
        {
            changes.entry(index).or_default().push(change);
        }
    }
    findings.into_result(changes)
}

pub fn shared_fields(keys: &ComponentKeys, language: &Language) -> Result<Fields> {
    Ok(keys
        .fields
        .entry()
        .map(|table| language.fields(table))
        .transpose()?
        .unwrap_or_default())
}

/// Whether `count = 0` leaves the component out.
pub fn is_left_out(keys: &ComponentKeys, names: &Fields) -> bool {
    keys.count
        .entry()
        .is_some_and(|count| evaluate_count(count, names).is_ok_and(|count| count == 0))
}

/// The one piece that a part's rows lie on, with its copies.
pub fn whole_piece(keys: &ComponentKeys, at: &Location, context: &mut RowContext) -> Result<Row> {
    let count = keys
        .count
        .entry()
        .map_or(Ok(1), |count| evaluate_count(count, &context.names))?;
    context.room = context
        .room
        .checked_sub(count)
        .ok_or_else(|| too_many(keys.count.at().unwrap_or(at)))?;
    Ok(Row::new(
        shared_fields(keys, context.language)?,
        count as u32,
        at.clone(),
    ))
}

fn too_many(at: &Location) -> Findings {
    let message = format!("the game has more than {PIECE_LIMIT} pieces, counting copies");
    Finding::limit(message)
        .at(at)
        .hint("lower the counts, or split the game into several files")
        .into()
}

fn listed_rows(
    keys: &ComponentKeys,
    request: &RowRequest,
    language: &Language,
    context: &mut RowContext,
    data_folder: &mut Option<FilePath>,
) -> Result<Vec<(Fields, Location)>> {
    let RowContext {
        files,
        folder,
        has_script,
        ..
    } = *context;
    if let (Some(sheet), None) = (keys.sheet.entry(), keys.data.entry()) {
        return Err(sheet.wrong(
            "of use without `data`",
            "name the workbook with `data = \"cards.xlsx\"`",
        ));
    }
    if !keys.cards.is_set() && !keys.data.is_set() && !keys.images.is_set() {
        let unlisted = if keys.each.is_set() {
            &[Fields::default()]
        } else {
            &request.unlisted[..]
        };
        return Ok(unlisted
            .iter()
            .map(|fields| (fields.clone(), request.at.clone()))
            .collect());
    }
    let mut rows = Vec::new();
    for card in keys.cards.entry().map_or(&[][..], Located::items) {
        if card.is_by_number() && card.entries().all(|(_, change)| change.table().is_ok()) {
            let hint =
                "find a row by its name or id, whatever its source, as in `row.Dragon.cost = 7`";
            return Err(
                Finding::invalid("there is no list in `cards` to change a row of")
                    .at(&card.at)
                    .hint(hint)
                    .into(),
            );
        }
        rows.push((language.fields(card)?, card.at.clone()));
    }
    if let Some(data) = keys.data.entry() {
        let sheet = keys.sheet.try_read()?;
        let mut read = || {
            let path = files.find(&language.pick(data).text()?, &[folder], Kind::Spreadsheet)?;
            *data_folder = Some(path.parent());
            let is_heading =
                |word: &str| has_script || may_name(keys, word, files, folder, language);
            let bytes = files.read(&path, Kind::Spreadsheet)?;
            let table =
                spreadsheet::read(&path.to_string(), &bytes, sheet.as_deref(), &is_heading)?;
            let reading = |(sheet, others)| Reading {
                workbook: path,
                sheet,
                others,
                at: data.at.clone(),
            };
            context.workbooks.extend(table.worksheet.map(reading));
            Ok::<_, Findings>(table.rows)
        };
        rows.extend(read().map_err(|findings| findings.or_at(&data.at))?);
    }
    for images in keys.images.entry().map_or(&[][..], Located::items) {
        let pattern = Picture::read(language.pick(images))?;
        for file in files
            .glob(&pattern.file, folder, Kind::Picture)
            .map_err(|findings| findings.or_at(&images.at))?
        {
            let name = Path::new(&file)
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .nfc()
                .collect();
            let picture = Field::Picture(Box::new(Picture {
                file,
                ..pattern.clone()
            }));
            rows.push((
                Fields::from_iter([("name", Field::Text(name)), (IMAGE_FIELD, picture)]),
                images.at.clone(),
            ));
        }
    }
    Ok(rows)
}

/// Whether a component may know a column by this word, which is then a heading rather than a card.
fn may_name(
    keys: &ComponentKeys,
    word: &str,
    files: &Files,
    folder: &FilePath,
    language: &Language,
) -> bool {
    let word: String = plain_name(word).collect();
    let has = |text: &str, word: &str| {
        text.to_lowercase()
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .any(|other| other == word)
    };
    let sides = [keys.front.entry(), keys.back.entry()];
    let mut written = [
        keys.filter.entry(),
        keys.columns.entry(),
        keys.count.entry(),
    ]
    .into_iter()
    .chain(sides)
    .flatten();
    // A template that prints `name`, and not this word, is waiting for a list.
    let wants_a_list = |front: &Located| {
        let path = files
            .find(&language.pick(front).text().ok()?, &[folder], Kind::Include)
            .ok()?;
        let template = files.read_text(&path, Kind::Include).ok()?;
        let tags: String = template
            .text
            .split('{')
            .skip(1)
            .filter_map(|tag| tag.split('}').next())
            .collect();
        Some(has(&tags, "name") && !has(&tags, &word) && !has(&tags, "include"))
    };
    written.any(|entry| has(&entry.to_json().to_string(), &word))
        || sides[0].is_some_and(|front| wants_a_list(front) != Some(true))
}

/// Every combination of `each`, the last field changing fastest; one empty combination if there is no `each`.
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
            return Err(values.wrong(
                "a list of values",
                "give at least one, or leave the component out with `count = 0`",
            ));
        }
        let values = values
            .items()
            .iter()
            .map(|value| language.field(value))
            .collect::<Result<Vec<_>>>()?;
        let extend = |(value, mut fields): (&Field, Fields)| {
            fields.insert(name, value.clone());
            fields
        };
        all = all
            .into_iter()
            .flat_map(|fields| values.iter().zip(std::iter::repeat_n(fields, values.len())))
            .map(extend)
            .collect();
    }
    Ok(all)
}
