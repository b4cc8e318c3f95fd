//! A component's rows, from `cards`, `data`, `images` and `each`, narrowed by `where` and counted
//! by `count`.
//!
//! The listed rows are crossed with the combinations of `each`, and `fields` fills their gaps.
//! Those that `where` keeps are translated, changed by `row.NAME` and counted. A row with no copies
//! is dropped last, so that it still has its number for `row."#7"`.

mod candidates;
mod count;
mod filter;

use std::collections::HashMap;

use indexmap::IndexSet;

use super::changes::{RowChange, RowIndex, RowLabel};
use super::component::{ComponentKeys, Row};
use super::field::{Fields, plain_name, same_name};
use super::images;
use super::jinja;
use super::kit::{Kit, Renames};
use super::language::Language;
use super::spreadsheet::{self, HeadingRow, SheetContents};
use super::tree::{Located, Value};
use super::worksheets::WorksheetUse;
use crate::diag::{Finding, Findings, Location, Result};
use crate::files::{FileKind, FilePath, Files, is_export};
use candidates::{Candidate, Candidates};
pub use count::evaluate;
use count::{count_row, evaluate_count};

/// The most pieces in a game, counting copies.
pub const PIECE_LIMIT: usize = 50_000;
/// The names under which a row may give its own count.
pub const COUNT_NAMES: [&str; 4] = ["count", "qty", "quantity", "copies"];
/// The field that holds a row's picture when the rows come from `images`.
pub const IMAGE_FIELD: &str = "image";
/// The most findings about single rows that are reported for one cause.
pub const MAX_ROW_FINDINGS: usize = 10;

/// Whether a field of this name gives a row's count.
pub fn is_count_name(name: &str) -> bool {
    COUNT_NAMES.iter().any(|count| same_name(count, name))
}

/// What the reading of all of a game's components shares.
pub struct RowContext<'a> {
    pub files: &'a Files,
    pub folder: &'a FilePath,
    pub language: &'a Language,
    /// What an expression in the game file may name.
    pub names: Fields,
    pub max_players: usize,
    /// How many more pieces the game may have.
    pub pieces_left: usize,
    pub has_script: bool,
    /// The worksheets that have been read so far.
    pub workbooks: Vec<WorksheetUse>,
    pub kit: Option<&'a Kit>,
    pub rows_without_copies: Vec<Fields>,
}

impl RowContext<'_> {
    /// Counts pieces against `PIECE_LIMIT`. `at` is where their count is written.
    fn reserve_pieces(&mut self, count: usize, at: &Location) -> Result<()> {
        self.pieces_left = self
            .pieces_left
            .checked_sub(count)
            .ok_or_else(|| too_many(at))?;
        Ok(())
    }
}

/// How one component's rows are to be read.
#[derive(Clone)]
pub struct RowRequest<'a> {
    pub name: &'a str,
    pub at: &'a Location,
    /// The copies of a row that does not say.
    pub count: Option<&'a Located>,
    /// The rows if no key gives any.
    pub unlisted: Vec<Fields>,
    /// Each `row.NAME`.
    pub changes: Vec<(&'a str, &'a Located)>,
    /// Whether some of the pictures of `images` may be the backs of others.
    pub takes_backs: bool,
}

/// A component's rows, read. The fields are as in `Component`.
pub struct Rows {
    pub rows: Vec<Row>,
    pub field_names: IndexSet<String>,
    pub data_folder: Option<FilePath>,
    pub heading_row: HeadingRow,
    /// The headings that the game's kit reads under other names.
    pub renames: Renames,
}

/// Reads a component's rows, and counts their copies against the game's limit.
pub fn read(keys: &ComponentKeys, request: RowRequest, context: &mut RowContext) -> Result<Rows> {
    let first = context.language.default_language();
    let mut candidates = Candidates::read(keys, &request, context.language, context)?;
    if follows_original(keys, &request, context.language)
        && let Ok(original) = Candidates::read(keys, &request, &first, context)
    {
        candidates.follow(original);
    }
    let mut field_names = candidates.field_names.clone();
    let changes = find_changes(keys, &request, &candidates, &mut field_names, context)?;
    let mut rows = Vec::new();
    let mut labels = Vec::new();
    let mut findings = Findings::default();
    for candidate in candidates.kept() {
        let Some(Candidate {
            mut fields,
            mut original,
            at,
        }) = findings.keep(candidate)
        else {
            continue;
        };
        let index = labels.len();
        let mut count_at = at;
        labels.push(RowLabel::of(&fields));
        for change in changes.get(&index).into_iter().flatten() {
            change.apply(&mut fields);
            if let Some(original) = &mut original {
                change.apply(original);
            }
            if change.has_count() {
                count_at = &change.at;
            }
        }
        let names = &context.names;
        let count = count_row(
            &mut fields,
            original.as_ref(),
            count_at,
            request.count,
            names,
        );
        let Some(count) = findings.keep(count) else {
            continue;
        };
        let per_player = context
            .kit
            .map_or(0, |kit| kit.copies_per_player(request.name, &fields));
        let set_aside = per_player.saturating_mul(context.max_players);
        let count = count.saturating_add(set_aside);
        let count_at = request.count.map_or(count_at, |count| &count.at);
        context.reserve_pieces(count, count_at)?;
        if count > 0 {
            let mut row = Row::new(fields, count as u32, at.clone());
            row.set_aside = set_aside as u32;
            rows.push((index, row));
        } else if context.rows_without_copies.len() < PIECE_LIMIT {
            context.rows_without_copies.push(fields);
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
    let directory = RowIndex::new(&labels, request.name);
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
        heading_row: candidates
            .data
            .as_ref()
            .map(|(_, row)| *row)
            .unwrap_or_default(),
        data_folder: candidates.data.map(|(folder, _)| folder),
        renames: candidates.renames,
    })
}

/// Whether the rows are a translation whose words `where` or `count` might read. Files of one
/// language's own are none, since they need not list the same rows.
fn follows_original(keys: &ComponentKeys, request: &RowRequest, language: &Language) -> bool {
    let first = language.default_language();
    let is_expression = |count: &Located| matches!(count.value, Value::Text(_));
    let is_shared = |files: &Located| std::ptr::eq(language.pick(files), first.pick(files));
    language.chosen != first.chosen
        && (keys.filter.is_set() || request.count.is_some_and(is_expression))
        && keys.data.entry().is_none_or(is_shared)
        && keys.images.entry().is_none_or(is_shared)
}

/// `read`, and each row's fields in the game's first language, which is the one that is played.
pub fn read_with_originals(
    keys: &ComponentKeys,
    request: RowRequest,
    context: &mut RowContext,
) -> Result<(Rows, Vec<Fields>)> {
    let listed = read(keys, request.clone(), context)?;
    let first = context.language.default_language();
    let mut untranslated = None;
    if first.chosen != context.language.chosen {
        let mut context = RowContext {
            language: &first,
            names: context.names.clone(),
            pieces_left: PIECE_LIMIT,
            workbooks: Vec::new(),
            rows_without_copies: Vec::new(),
            ..*context
        };
        untranslated = read(keys, request, &mut context).ok();
    }
    let alike = untranslated.filter(|other| other.rows.len() == listed.rows.len());
    let rows = alike.as_ref().unwrap_or(&listed).rows.iter();
    let originals = rows.map(|row| row.fields.clone()).collect();
    Ok((listed, originals))
}

/// The changes to each candidate. A row answers to its name in the default language too, whatever
/// `--lang` says.
fn find_changes(
    keys: &ComponentKeys,
    request: &RowRequest,
    candidates: &Candidates,
    field_names: &mut IndexSet<String>,
    context: &mut RowContext,
) -> Result<HashMap<usize, Vec<RowChange>>> {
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
    let index = RowIndex::new(&labels, request.name);
    let untranslated_index = RowIndex::new(&untranslated, request.name);
    for (key, table) in &request.changes {
        let is_untranslated =
            untranslated.len() == labels.len() && !untranslated_index.matches(key).is_empty();
        let index = if is_untranslated {
            &untranslated_index
        } else {
            &index
        };
        let row = findings.keep(index.find(key, &table.at));
        let change = findings.keep(RowChange::read(
            key,
            table,
            language,
            &candidates.renames,
            field_names,
        ));
        if let (Some(row), Some(change)) = (row, change) {
            changes.entry(row).or_default().push(change);
        }
    }
    findings.into_result(changes)
}

/// `fields`: the values that every row gets unless it has its own.
pub fn shared_fields(keys: &ComponentKeys, language: &Language) -> Result<Fields> {
    match keys.fields.entry() {
        Some(table) => language.fields(table),
        None => Ok(Fields::default()),
    }
}

/// Whether `count = 0` leaves the component out. An expression that may name a column is left to
/// each row.
pub fn is_left_out(keys: &ComponentKeys, names: &Fields) -> bool {
    let Some(count) = keys.count.entry() else {
        return false;
    };
    let is_zero = evaluate_count(count, names).is_ok_and(|count| count == 0);
    let may_name_column =
        keys.has_rows() && matches!(count.value, Value::Text(_)) && jinja::missed_name_in(names);
    is_zero && !may_name_column
}

/// The one piece that a part's rows lie on, with its copies.
pub fn whole_piece(keys: &ComponentKeys, at: &Location, context: &mut RowContext) -> Result<Row> {
    let count = keys
        .count
        .entry()
        .map_or(Ok(1), |count| evaluate_count(count, &context.names))?;
    context.reserve_pieces(count, keys.count.at().unwrap_or(at))?;
    Ok(Row::new(
        shared_fields(keys, context.language)?,
        count as u32,
        at.clone(),
    ))
}

/// The finding for a game that is over `PIECE_LIMIT`.
fn too_many(at: &Location) -> Findings {
    let message = format!("the game has more than {PIECE_LIMIT} pieces, counting copies");
    Finding::limit(message)
        .at(at)
        .hint("lower the counts, or split the game into several files")
        .into()
}

/// The rows of `cards`, `data` and `images`, in that order. Sets `origin` if there is a
/// spreadsheet.
fn listed_rows(
    keys: &ComponentKeys,
    request: &RowRequest,
    language: &Language,
    context: &mut RowContext,
    origin: &mut Option<(FilePath, HeadingRow)>,
) -> Result<Vec<(Fields, Location)>> {
    if let (Some(sheet), None) = (keys.sheet.entry(), keys.data.entry()) {
        return Err(sheet.expected(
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
        if card.is_by_number() && card.entries().all(|(_, change)| change.is_table()) {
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
        let (folder, contents) = spreadsheet_rows(keys, data, language, context)
            .map_err(|findings| findings.or_at(&data.at))?;
        *origin = Some((folder, contents.heading_row));
        rows.extend(contents.rows);
    }
    if let Some(entry) = keys.images.entry() {
        rows.extend(images::rows(entry.items(), request, language, context)?);
    }
    Ok(rows)
}

/// The folder of the spreadsheet that `data` names, and its rows.
fn spreadsheet_rows(
    keys: &ComponentKeys,
    data: &Located,
    language: &Language,
    context: &mut RowContext,
) -> Result<(FilePath, SheetContents)> {
    let RowContext {
        files,
        folder,
        has_script,
        kit,
        ..
    } = *context;
    let sheet = keys.sheet.try_read()?;
    let path = files.find(
        &language.pick(data).text()?,
        &[folder],
        FileKind::Spreadsheet,
    )?;
    if is_export(&path.to_string()) && !path.is_in_sight_of(folder) {
        let message = format!("`{path}` lies outside the game's folder, or is hidden");
        let hint = "copy it beside the game: JSON and text files elsewhere may be private, and are not read";
        return Err(Finding::invalid(message).hint(hint).into());
    }
    let bytes = files.read(&path, FileKind::Spreadsheet)?;
    // A script may read a column of any name, whereas a kit says which it reads.
    let is_heading = |word: &str| {
        kit.map_or(has_script, |kit| kit.is_heading(word))
            || may_be_column(keys, word, files, folder, language)
    };
    let mut contents = spreadsheet::read(&path.to_string(), &bytes, sheet.as_deref(), &is_heading)?;

    let data_folder = path.parent();
    if let Some((sheet, others)) = contents.worksheet.take() {
        context.workbooks.push(WorksheetUse {
            workbook: path,
            sheet,
            others,
            at: data.at.clone(),
        });
    }
    Ok((data_folder, contents))
}

/// Whether a component may know a column by this word, which is then a heading rather than a card.
fn may_be_column(
    keys: &ComponentKeys,
    word: &str,
    files: &Files,
    folder: &FilePath,
    language: &Language,
) -> bool {
    let word: String = plain_name(word).collect();
    let mut written = [
        keys.filter.entry(),
        keys.columns.entry(),
        keys.count.entry(),
        keys.front.entry(),
        keys.back.entry(),
    ]
    .into_iter()
    .flatten();
    if written.any(|entry| has_word(&entry.to_json().to_string(), &word)) {
        return true;
    }
    let Some(front) = keys.front.entry() else {
        return false;
    };
    let Some(tags) = template_tags(language.pick(front), files, folder) else {
        return true;
    };
    // A template that prints `name`, and not this word, expects a list without a heading.
    !has_word(&tags, "name") || has_word(&tags, &word) || has_word(&tags, "include")
}

/// The text in all the tags of the template that `front` names. `None` if it is no readable
/// template.
fn template_tags(front: &Located, files: &Files, folder: &FilePath) -> Option<String> {
    let name = front.text().ok()?;
    let path = files.find(&name, &[folder], FileKind::Include).ok()?;
    let template = files.read_text(&path, FileKind::Include).ok()?;
    Some(jinja::tag_bodies(&template.text).collect())
}

/// Whether `text` has the lower-case `word` as a whole identifier.
fn has_word(text: &str, word: &str) -> bool {
    text.to_lowercase()
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .any(|other| other == word)
}
