//! A JSON list of objects or of words, bare or under a key. Each key with a list of cards is a
//! worksheet.
//!
//! A nested object's values become columns of their own, and a list becomes one cell.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::grid::{CELL_LIMIT, COLUMN_LIMIT, over_memory_limit};
use super::{SheetContents, header, html};
use crate::diag::{Finding, Result, Source, suggest};
use crate::game::language::is_code;
use crate::game::{Field, Fields, plain_name, same_name};

/// Keys whose lists mostly describe the cards, however like those they look.
const ABOUT_CARDS: &str =
    "tags keywords categories types sets authors credits languages notes glossary";
/// A longer item of a list is a paragraph.
const MAX_LISTED_CHARS: usize = 30;

fn parse(source: &Arc<Source>) -> Result<Value> {
    serde_json::from_str(source.text.trim_start_matches('\u{feff}')).map_err(|error| {
        let finding = Finding::invalid(format!("this is not valid JSON: {error}"));
        let hint = "mend it there, or save the list as CSV";
        finding
            .at(&source.line(error.line().max(1)))
            .hint(hint)
            .into()
    })
}

type KeyedList<'a> = (&'a String, &'a Vec<Value>);

/// The lists of objects or of words under an object's keys.
fn keyed_lists(object: &Map<String, Value>) -> Vec<KeyedList<'_>> {
    let lists = object
        .iter()
        .filter_map(|(key, value)| Some((key, value.as_array()?)));
    let is_card = |item: &Value| item.is_object() || item.is_string();
    lists
        .filter(|(_, items)| items.first().is_some_and(is_card))
        .collect()
}

/// Those that hold cards: each that is like the longest, or not short beside it. The others are
/// tags, authors and the like.
fn card_lists(object: &Map<String, Value>) -> Vec<KeyedList<'_>> {
    let mut lists = keyed_lists(object);
    let Some((_, longest)) = lists.iter().copied().max_by_key(|(_, items)| items.len()) else {
        return lists;
    };
    let is_about_cards = |key: &str| ABOUT_CARDS.split(' ').any(|own| same_name(own, key));
    lists.retain(|(key, items)| match (&items[0], &longest[0]) {
        _ if is_about_cards(key) => items.len() * 2 >= longest.len(),
        (Value::String(_), Value::String(_)) => items.len() * 10 >= longest.len(),
        (Value::String(_), _) => items.len() * 2 >= longest.len(),
        (Value::Object(own), Value::Object(other))
            if own.keys().filter(|key| other.contains_key(*key)).count() >= other.len().min(2) =>
        {
            true
        }
        _ => items.len() * 10 >= longest.len(),
    });
    lists
}

/// The keys that have lists of cards.
pub fn list_names(source: &Arc<Source>) -> Vec<String> {
    match parse(source) {
        Ok(Value::Object(object)) => card_lists(&object)
            .into_iter()
            .map(|(key, _)| key.clone())
            .collect(),
        _ => Vec::new(),
    }
}

pub fn read(source: &Arc<Source>, sheet: Option<&str>) -> Result<SheetContents> {
    let value = parse(source)?;
    let choices = if sheet.is_some() {
        keyed_lists
    } else {
        card_lists
    };
    let lists = value.as_object().map(choices).unwrap_or_default();
    let chosen = match sheet {
        Some(sheet) => Some(
            lists
                .iter()
                .find(|(key, _)| same_name(key, sheet))
                .ok_or_else(|| {
                    let hint = suggest(sheet, lists.iter().map(|(key, _)| key));
                    Finding::invalid(format!("this file has no list `{sheet}`")).hint(hint)
                })?,
        ),
        None => lists.iter().rev().max_by_key(|(_, items)| items.len()),
    };
    let (items, start): (Vec<(Option<&String>, &Value)>, _) = match (&value, chosen) {
        (Value::Array(items), _) => (items.iter().map(|item| (None, item)).collect(), Some(None)),
        (_, Some((key, items))) => (
            items.iter().map(|item| (None, item)).collect(),
            Some(Some(*key)),
        ),
        (Value::Object(object), None) if object.values().all(Value::is_object) => (
            object.iter().map(|(key, item)| (Some(key), item)).collect(),
            None,
        ),
        _ => {
            let hint = r#"write it as [{"name": "Fox", "text": "Take a hen."}, …], or put such a list under one key"#;
            return Err(Finding::invalid("this JSON has no list of cards")
                .hint(hint)
                .into());
        }
    };
    let starts = start
        .map(|key| item_offsets(&source.text, key))
        .unwrap_or_default();

    let mut rows = Vec::new();
    let mut headings = Headings::default();
    for (index, (key, item)) in items.into_iter().enumerate() {
        let at = starts
            .get(index)
            .map_or_else(|| source.whole(), |at| source.span(*at..*at + 1));
        let mut cells = Vec::new();
        match item {
            Value::Object(object) => flatten("", object, &mut cells),
            other => cells.push(("name".into(), cell(other))),
        }
        if let Some(key) = key {
            let has_name = cells.iter().any(|(name, _)| same_name(name, "name"));
            cells.insert(
                0,
                (
                    if has_name { "_key" } else { "name" }.into(),
                    Field::Cell(key.clone()),
                ),
            );
        }
        let fields = headings
            .name(cells)
            .map_err(|findings| findings.or_at(&at))?;
        if fields.iter().any(|(_, field)| !field.is_blank()) {
            rows.push((fields, at));
        }
    }
    if rows.is_empty() {
        return Err(header::empty());
    }
    let worksheet = chosen.map(|(chosen, _)| {
        let others = lists
            .iter()
            .filter(|(key, _)| key != chosen && sheet.is_none());
        (
            (*chosen).clone(),
            others.map(|(key, _)| (*key).clone()).collect(),
        )
    });
    Ok(SheetContents {
        worksheet,
        ..SheetContents::of_rows(rows)
    })
}

/// Gives every row the first spelling of each key, and counts the cells.
#[derive(Default)]
struct Headings {
    by_plain_name: IndexMap<String, Arc<str>>,
    cells: usize,
}

impl Headings {
    fn name(&mut self, cells: Vec<(String, Field)>) -> Result<Fields> {
        let mut named = IndexMap::new();
        self.cells += cells.len();
        for (name, field) in cells {
            let heading = self.by_plain_name.entry(plain_name(&name).collect());
            let heading = heading.or_insert_with(|| name.as_str().into()).clone();
            if named.insert(heading, field).is_some() {
                let message = format!("this card has two keys that read as `{name}`");
                return Err(Finding::invalid(message).hint("rename one").into());
            }
        }
        if self.by_plain_name.len() > COLUMN_LIMIT {
            let message = format!("the cards of this file have more than {COLUMN_LIMIT} keys");
            return Err(Finding::limit(message)
                .hint("keep those that are to be printed")
                .into());
        }
        if self.cells > CELL_LIMIT {
            return Err(over_memory_limit());
        }
        Ok(named.into_iter().collect())
    }
}

/// `{"stats": {"hp": 3}}` gives `stats hp`, and `{"name": {"en": …, "de": …}}` gives translations.
fn flatten(prefix: &str, object: &Map<String, Value>, cells: &mut Vec<(String, Field)>) {
    for (key, value) in object {
        let name = format!("{prefix}{key}");
        match value {
            Value::Object(inner)
                if inner.contains_key("en") && inner.keys().all(|key| is_code(key)) =>
            {
                cells.push((name.clone(), cell(&inner["en"])));
                let others = inner.iter().filter(|(code, _)| *code != "en");
                cells.extend(others.map(|(code, text)| (format!("{name}.{code}"), cell(text))));
            }
            Value::Object(inner) if !inner.contains_key("name") => {
                flatten(&format!("{name} "), inner, cells);
            }
            _ => cells.push((name, cell(value))),
        }
    }
}

fn cell(value: &Value) -> Field {
    match value {
        Value::Bool(flag) => Field::Bool(*flag),
        _ => Field::Cell(text(value)),
    }
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if html::is_html(text) => html::strip(text).text,
        Value::String(text) => text.trim().replace("\r\n", "\n"),
        Value::Array(items) => joined(items.iter().map(text)),
        // A reference to something else, or a named ability with its words.
        Value::Object(object) => {
            let is_shown = |key: &&String| !["id", "index", "url"].contains(&key.as_str());
            let keys = object.keys().filter(is_shown);
            let parts: Vec<String> = keys
                .map(|key| text(&object[key]))
                .filter(|part| !part.is_empty())
                .collect();
            parts.join(": ")
        }
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}

fn joined(items: impl Iterator<Item = String>) -> String {
    let items: Vec<String> = items.filter(|item| !item.is_empty()).collect();
    let is_prose = items
        .iter()
        .any(|item| item.chars().nth(MAX_LISTED_CHARS).is_some());
    items.join(if is_prose { "\n" } else { ", " })
}

/// Where each item starts in valid JSON: those of the top list, or of the list under a top key.
/// serde_json keeps no places.
fn item_offsets(text: &str, key: Option<&String>) -> Vec<usize> {
    let wanted_depth = if key.is_some() { 2 } else { 1 };
    let quoted = key.map(|key| Value::from(key.as_str()).to_string());
    let mut offsets = Vec::new();
    let mut depth = 0;
    let mut is_in_list = key.is_none();
    let mut is_due = false;
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        if is_due && !byte.is_ascii_whitespace() {
            offsets.push(at);
            is_due = false;
        }
        match byte {
            b'"' => {
                if depth == 1
                    && let Some(quoted) = &quoted
                {
                    is_in_list = text[at..].starts_with(quoted.as_str());
                }
                while let Some((_, inner)) = bytes.next().filter(|(_, inner)| *inner != b'"') {
                    if inner == b'\\' {
                        bytes.next();
                    }
                }
            }
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            _ => {}
        }
        is_due |= is_in_list && depth == wanted_depth && matches!(byte, b'[' | b',');
    }
    offsets
}
