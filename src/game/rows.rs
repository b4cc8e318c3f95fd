//! A component's rows, from `cards`, `data`, `images` and `each`, narrowed by `where` and counted by `count`.

use std::path::Path;

use indexmap::IndexSet;

use super::component::{ComponentKeys, Row};
use super::field::{Field, Fields, parse_number, plain_name, same_name};
use super::jinja;
use super::key::KeyType;
use super::language::Language;
use super::picture::Picture;
use super::spreadsheet;
use super::tree::{Located, Value};
use super::worksheets::Reading;
use crate::diag::{Code, Finding, Findings, Location, Result, suggest};
use crate::files::{FilePath, Files, Kind};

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

pub struct Rows {
    pub rows: Vec<Row>,
    pub field_names: Vec<String>,
    pub data_folder: Option<FilePath>,
}

/// `None` if `count = 0` leaves the component out.
pub fn read(keys: &ComponentKeys, table_at: &Location, context: &mut RowContext) -> Result<Option<Rows>> {
    let count = keys.count.entry();
    if count.is_some_and(|entry| evaluate_count(entry, &context.names).is_ok_and(|count| count == 0)) {
        return Ok(None);
    }
    let mut data_folder = None;
    let listed = listed_rows(keys, table_at, context, &mut data_folder)?;
    let combinations = combinations(keys, context.language)?;
    let shared = keys.fields.entry().map(|entry| context.language.fields(entry)).transpose()?.unwrap_or_default();
    let mut field_names = IndexSet::new();
    for (name, _) in
        listed.iter().map(|(fields, _)| fields).chain(&combinations).chain([&shared]).flat_map(Fields::iter)
    {
        if !field_names.contains(name) {
            field_names.insert(name.to_owned());
        }
    }
    let filter = Filter::read(keys, &field_names, context.language)?;
    if listed.len().saturating_mul(combinations.len()) > CANDIDATE_LIMIT {
        return Err(too_many(table_at));
    }

    let (mut rows, mut findings, mut matched) = (Vec::new(), Findings::default(), false);
    for (own, at) in listed {
        for (combination, mut fields) in combinations.iter().zip(std::iter::repeat_n(own, combinations.len())) {
            for (name, field) in combination.iter().chain(shared.iter()) {
                if fields.get(name).is_none_or(Field::is_blank) {
                    fields.insert(name, field.clone());
                }
            }
            let tested = filter.wanted.iter().map(|(name, _)| name.as_str());
            if let Some(fault) = tested.filter_map(|name| fields.get(name)?.sound().err()).next() {
                matched = true;
                findings.extend(fault);
                continue;
            } else if !filter.keeps(&fields) {
                continue;
            }
            matched = true;
            context.language.fold_columns(&mut fields);
            let Some(count) = findings.keep(count_row(&mut fields, &at, count, &context.names)) else { continue };
            let count_at = keys.count.at().unwrap_or(&at);
            context.room = context.room.checked_sub(count).ok_or_else(|| too_many(count_at))?;
            if count > 0 {
                rows.push(Row { fields, count: count as u32, at: at.clone() });
            }
        }
    }
    if !matched {
        let (at, hint) = match keys.filter.entry() {
            Some(filter) => (&filter.at, "no row has all of these values: check their spelling"),
            None => (table_at, "give it some, or leave it out with `count = 0`"),
        };
        findings.push(Finding::invalid("this component has no rows").at(at).hint(hint));
    }
    findings.into_result(Some(Rows { rows, field_names: field_names.into_iter().collect(), data_folder }))
}

fn too_many(at: &Location) -> Findings {
    let message = format!("the game has more than {PIECE_LIMIT} pieces, counting copies");
    Finding::limit(message).at(at).hint("lower the counts, or split the game into several files").into()
}

fn listed_rows(
    keys: &ComponentKeys,
    table_at: &Location,
    context: &mut RowContext,
    data_folder: &mut Option<FilePath>,
) -> Result<Vec<(Fields, Location)>> {
    let RowContext { files, folder, language, has_script, .. } = *context;
    if let (Some(sheet), None) = (keys.sheet.entry(), keys.data.entry()) {
        return Err(sheet.wrong("of use without `data`", "name the workbook with `data = \"cards.xlsx\"`"));
    }
    if !keys.cards.is_set() && !keys.data.is_set() && !keys.images.is_set() {
        return Ok(vec![(Fields::default(), table_at.clone())]);
    }
    let mut rows = Vec::new();
    for card in keys.cards.entry().map_or(&[][..], Located::items) {
        rows.push((language.fields(card)?, card.at.clone()));
    }
    if let Some(data) = keys.data.entry() {
        let sheet = keys.sheet.try_read()?;
        let mut read = || {
            let path = files.find(&language.pick(data).text()?, &[folder], Kind::Spreadsheet)?;
            *data_folder = Some(path.parent());
            let is_heading = |word: &str| has_script || may_name(keys, word, files, folder, language);
            let bytes = files.read(&path, Kind::Spreadsheet)?;
            let table = spreadsheet::read(&path.to_string(), &bytes, sheet.as_deref(), &is_heading)?;
            let reading = |(sheet, others)| Reading { workbook: path, sheet, others, at: data.at.clone() };
            context.workbooks.extend(table.worksheet.map(reading));
            Ok::<_, Findings>(table.rows)
        };
        rows.extend(read().map_err(|findings| findings.or_at(&data.at))?);
    }
    for images in keys.images.entry().map_or(&[][..], Located::items) {
        let pattern = Picture::read(language.pick(images))?;
        for file in files.glob(&pattern.file, folder, Kind::Picture).map_err(|findings| findings.or_at(&images.at))? {
            let name = Path::new(&file).file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let picture = Field::Picture(Box::new(Picture { file, ..pattern.clone() }));
            rows.push((Fields::from_iter([("name", Field::Text(name)), (IMAGE_FIELD, picture)]), images.at.clone()));
        }
    }
    Ok(rows)
}

/// Whether a component may know a column by this word, which is then a heading rather than a card.
fn may_name(keys: &ComponentKeys, word: &str, files: &Files, folder: &FilePath, language: &Language) -> bool {
    let word: String = plain_name(word).collect();
    let has = |text: &str, word: &str| {
        text.to_lowercase().split(|c: char| !c.is_alphanumeric() && c != '_').any(|other| other == word)
    };
    let sides = [keys.front.entry(), keys.back.entry()];
    let mut written =
        [keys.filter.entry(), keys.columns.entry(), keys.count.entry()].into_iter().chain(sides).flatten();
    // A template that prints `name`, and not this word, is waiting for a list.
    let wants_a_list = |front: &Located| {
        let path = files.find(&language.pick(front).text().ok()?, &[folder], Kind::Include).ok()?;
        let template = files.read_text(&path, Kind::Include).ok()?;
        let tags: String = template.text.split('{').skip(1).filter_map(|tag| tag.split('}').next()).collect();
        Some(has(&tags, "name") && !has(&tags, &word) && !has(&tags, "include"))
    };
    written.any(|entry| has(&entry.to_json().to_string(), &word))
        || sides[0].is_some_and(|front| wants_a_list(front) != Some(true))
}

/// Every combination of `each`, the last field changing fastest; one empty combination if there is no `each`.
fn combinations(keys: &ComponentKeys, language: &Language) -> Result<Vec<Fields>> {
    let mut all = vec![Fields::default()];
    let Some(each) = keys.each.entry() else { return Ok(all) };
    let total = each.table()?.entries().fold(1usize, |total, (_, values)| total.saturating_mul(values.items().len()));
    if total > PIECE_LIMIT {
        return Err(too_many(&each.at));
    }
    for (name, values) in each.entries() {
        if values.items().is_empty() {
            return Err(
                values.wrong("a list of values", "give at least one, or leave the component out with `count = 0`")
            );
        }
        let values = values.items().iter().map(|value| language.field(value)).collect::<Result<Vec<_>>>()?;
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

/// `where`. It reads rows in the default language, so that `--lang` picks the same ones.
struct Filter {
    wanted: Vec<(String, Vec<String>)>,
    language: Language,
}

impl Filter {
    fn read(keys: &ComponentKeys, known: &IndexSet<String>, language: &Language) -> Result<Filter> {
        let mut wanted = Vec::new();
        for (name, values) in keys.filter.try_read()?.iter().flat_map(Located::entries) {
            if !known.iter().any(|column| same_name(column, name) || column.starts_with(&format!("{name}."))) {
                let message = format!("`where` asks for the field `{name}`, which no row has");
                return Err(Finding::new(Code::UnknownField, message).at(&values.at).hint(suggest(name, known)).into());
            }
            let values = values.items().iter().map(|value| Ok(language.field(value)?.to_string()));
            wanted.push((name.to_owned(), values.collect::<Result<_>>()?));
        }
        Ok(Filter { wanted, language: language.default_language() })
    }

    fn keeps(&self, fields: &Fields) -> bool {
        self.wanted.iter().all(|(name, values)| {
            let field = fields.get(name).or_else(|| fields.get(&format!("{name}.{}", self.language.chosen)));
            values.iter().any(|value| field.map_or(value.is_empty(), |field| field.matches(value)))
        })
    }
}

/// Takes a row's own count out of its fields, or else works out the component's.
fn count_row(fields: &mut Fields, at: &Location, default: Option<&Located>, names: &Fields) -> Result<usize> {
    let own: Vec<Field> =
        COUNT_NAMES.iter().filter_map(|name| fields.remove(name)).filter(|own| !own.is_blank()).collect();
    match (own.first(), default) {
        (Some(first), _) if own.iter().any(|other| !other.matches(&first.to_string())) => {
            let hint = format!("keep only one of {}", COUNT_NAMES.join(", "));
            Err(Finding::invalid("this row gives two different counts").at(at).hint(hint).into())
        }
        (Some(Field::Text(text)), _) => {
            evaluate_count(&Located { value: Value::Text(text.clone()), at: at.clone() }, names)
        }
        (Some(own), _) => whole_count(own, at),
        (None, Some(entry @ Located { value: Value::Text(_), .. })) => {
            let mut names = names.clone();
            fields.iter().for_each(|(name, field)| names.insert(name, field.clone()));
            evaluate_count(entry, &names)
        }
        (None, Some(entry)) => evaluate_count(entry, names),
        (None, None) => Ok(1),
    }
}

fn evaluate_count(entry: &Located, names: &Fields) -> Result<usize> {
    let count = match &entry.value {
        Value::Int(int) => Field::Int(*int),
        Value::Float(float) if float.is_finite() => Field::Float(*float),
        Value::Text(text) => {
            let template = if text.contains("{{") { text.clone() } else { format!("{{{{ {text} }}}}") };
            Field::Cell(jinja::render_text(&template, names).map_err(|findings| findings.or_at(&entry.at))?)
        }
        _ => return Err(entry.wrong("a count", "write a number, or an expression such as \"rules.size * 2\"")),
    };
    whole_count(&count, &entry.at)
}

fn whole_count(count: &Field, at: &Location) -> Result<usize> {
    match count.sound()?.number().or_else(|| parse_number(&count.to_string())) {
        Some(number) if number >= 0.0 && number.fract() == 0.0 => Ok(number as usize),
        _ => Err(Finding::invalid(format!("`{count}` is not a count of copies"))
            .at(at)
            .hint("write a whole number, 0 or more")
            .into()),
    }
}
