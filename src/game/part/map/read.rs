//! Reads and checks a map's places and its `links`.
//!
//! A link names a place as the game's first language does, or as the chosen one does, so a
//! translation needs no second list of links.

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use super::{Edge, MapPlan};
use crate::diag::{Finding, Findings, Location, Result, suggest};
use crate::game::changes::{RowIndex, RowLabel, own_name};
use crate::game::component::{ComponentKeys, Row};
use crate::game::field::{Field, Fields, one_line, same_name};
use crate::game::file;
use crate::game::key::key_type;
use crate::game::part::plane::Point;
use crate::game::part::{Limited, MapLink, PartDraft, Plan, refuse, total};
use crate::game::rows::{self, MAX_ROW_FINDINGS, RowContext, RowRequest};
use crate::game::tree::{Located, Value};

const MAP: Limited = Limited {
    name: "map",
    split_into: "boards",
};
const PLACE_LIMIT: usize = 200;
const LINK_LIMIT: usize = 400;
/// The most boxes of one link.
const MAX_LENGTH: usize = 20;
/// The most links between the same two places.
const MAX_PARALLEL: usize = 4;
const MAX_COORDINATE: f64 = 1e12;
const ENDS: [&str; 2] = ["from", "to"];
/// The columns of a link that shape it.
pub const LINK_COLUMNS: [&str; 5] = ["from", "to", "length", "colour", "color"];
/// The keys of `links` as a table, which mean what they do for a component.
const TABLE_KEYS: [&str; 4] = ["data", "sheet", "where", "fields"];

key_type!(
    Links: Located = |entry: &Located| Ok(entry.clone()),
    json!({"type": ["string", "array", "object"], "items": {"type": "object"}})
);

/// A link's row, and its fields in the game's first language.
struct ListedLink {
    row: Row,
    original: Fields,
}

pub fn draft(
    keys: &ComponentKeys,
    request: RowRequest,
    context: &mut RowContext,
) -> Result<PartDraft> {
    let at = request.at;
    let name = request.name;
    let mut findings = Findings::default();
    let hint = "give each place a row, with `x` and `y` if you like";
    keys.cells
        .forbid("a map has no `cells`", hint, &mut findings);
    keys.spaces
        .forbid("a map has no `spaces`", hint, &mut findings);
    findings.into_result(())?;

    let (listed, link_columns) = read_links(keys, name, context)?;
    let request = RowRequest {
        unlisted: implied_places(&listed, &context.language.chosen),
        ..request
    };
    let (mut places, originals) = rows::read_with_originals(keys, request, context)?;
    if places.rows.is_empty() {
        let hint = "list them in `cards` or `data`, or name them in `links`";
        return refuse("this map has no places", at, hint);
    }
    MAP.require_within(places.rows.len(), PLACE_LIMIT, "place", at)?;
    let given = check_places(&places.rows)?;
    let (links, edges) = join(listed, &places.rows, &originals, name)?;

    for column in link_columns {
        if !places.field_names.iter().any(|own| same_name(own, &column)) {
            places.field_names.insert(column);
        }
    }
    let plan = MapPlan::new(&given, edges);
    Ok(PartDraft {
        rows: places,
        default_size: plan.default_size(),
        used: vec!["x".into(), "y".into()],
        plan: Some(Plan::Map(plan, links)),
    })
}

/// One link for each copy of each row, and the names of their columns.
fn read_links(
    keys: &ComponentKeys,
    board: &str,
    context: &mut RowContext,
) -> Result<(Vec<ListedLink>, IndexSet<String>)> {
    let Some(entry) = keys.links.entry() else {
        return Ok(Default::default());
    };
    let entry = context.language.pick(entry);
    let mut table = Located::empty_table(&entry.at);
    match &entry.value {
        Value::Text(_) => table.set("data", keys.links.entry().unwrap_or(entry).clone())?,
        Value::List(items) if items.is_empty() => return Ok(Default::default()),
        Value::List(_) => table.set("cards", entry.clone())?,
        Value::Table(_) if entry.get("data").is_some() => {
            let mut findings = Findings::default();
            file::check(entry, "`links`", &TABLE_KEYS, &mut findings);
            table = findings.into_result(entry.clone())?;
        }
        _ => {
            let hint = "write \"links.csv\", or [{ from = \"Ash\", to = \"Elm\", length = 2 }]";
            return Err(entry.expected("a list of links", hint));
        }
    }
    let request = RowRequest {
        name: &format!("{board}.links"),
        at: &entry.at,
        count: None,
        unlisted: Vec::new(),
        changes: Vec::new(),
        takes_backs: false,
    };
    let (listed, originals) = rows::read_with_originals(&table.keys(), request, context)?;
    MAP.require_within(total(&listed.rows), LINK_LIMIT, "link", &entry.at)?;
    for end in ENDS {
        if originals.iter().all(|fields| fields.get(end).is_none()) && !originals.is_empty() {
            let hint = "give them the columns `from` and `to`; for another worksheet, write \
                        `links = { data = \"map.xlsx\", sheet = \"Links\" }`";
            return refuse(format!("the links have no `{end}`"), &entry.at, hint);
        }
    }
    let mut links = Vec::new();
    for (row, original) in listed.rows.into_iter().zip(originals) {
        for _ in 0..row.count {
            links.push(ListedLink {
                row: Row {
                    count: 1,
                    ..row.clone()
                },
                original: original.clone(),
            });
        }
    }
    Ok((links, listed.field_names))
}

/// A row for each place that the links name, for a map that lists none.
fn implied_places(links: &[ListedLink], language: &str) -> Vec<Fields> {
    let mut places: IndexMap<String, Fields> = IndexMap::new();
    for link in links {
        for end in ENDS {
            let Some(name) = text_of(&link.original, end) else {
                continue;
            };
            let named = || Fields::from_iter([("name", Field::Text(name.clone()))]);
            let place = places.entry(name.to_lowercase()).or_insert_with(named);
            if let Some(translated) = text_of(&link.row.fields, end).filter(|own| *own != name) {
                place.insert(format!("name.{language}"), Field::Text(translated));
            }
        }
    }
    places.into_values().collect()
}

/// Refuses places without a name or a spot of their own. Returns each one's coordinates.
fn check_places(places: &[Row]) -> Result<Vec<Option<Point>>> {
    let mut faults = Vec::new();
    let mut given: Vec<Option<Point>> = Vec::new();
    let mut names = HashSet::new();
    for row in places {
        let point = coordinates(row).unwrap_or_else(|fault| {
            faults.push(fault);
            None
        });
        let namesake = |name: &str| format!("the map has two places called `{name}`");
        let hint = "give each place a name of its own, so that a link can tell them apart";
        match own_name(&row.fields) {
            None => {
                let finding = Finding::invalid("this place has no `name`").at(&row.at);
                faults.push(finding.hint("links find a place by its name").into());
            }
            Some(name) if !names.insert(name.to_lowercase()) || row.count > 1 => {
                let finding = Finding::invalid(namesake(&name)).at(&row.at.narrowed(&name, 1));
                faults.push(finding.hint(hint).into());
            }
            Some(name) => {
                if let Some(other) = given.iter().position(|own| own.is_some() && *own == point) {
                    let other = own_name(&places[other].fields).unwrap_or_default();
                    let message = format!("`{name}` lies on the same spot as `{other}`");
                    let finding = Finding::invalid(message).at(&row.at);
                    faults.push(finding.hint("change its `x` or its `y`").into());
                }
            }
        }
        given.push(point);
    }
    first_faults(faults).into_result(given)
}

fn first_faults(faults: Vec<Findings>) -> Findings {
    faults
        .into_iter()
        .take(MAX_ROW_FINDINGS)
        .flatten()
        .collect()
}

fn coordinates(row: &Row) -> Result<Option<Point>> {
    let read = |axis: &str| -> Result<Option<f64>> {
        let Some(field) = row.fields.get(axis).filter(|field| !field.is_blank()) else {
            return Ok(None);
        };
        match field.checked()?.coerce_number() {
            Some(number) if number.abs() <= MAX_COORDINATE => Ok(Some(number)),
            _ => refuse(
                format!("`{field}` is not a place's `{axis}`"),
                &cell(row, axis),
                "write a number with no unit: the places are fitted to the board",
            ),
        }
    };
    match (read("x")?, read("y")?) {
        (Some(x), Some(y)) => Ok(Some([x, y])),
        (None, None) => Ok(None),
        _ => refuse(
            "this place has only one of `x` and `y`",
            &row.at,
            "give it both, or neither to have it placed for you",
        ),
    }
}

/// Finds the ends of each link. `originals` are the places in the first language.
fn join(
    listed: Vec<ListedLink>,
    places: &[Row],
    originals: &[Fields],
    board: &str,
) -> Result<(Vec<MapLink>, Vec<Edge>)> {
    let original_labels: Vec<RowLabel> = originals.iter().map(RowLabel::of).collect();
    let labels: Vec<RowLabel> = places.iter().map(|row| RowLabel::of(&row.fields)).collect();
    let original_index = RowIndex::new(&original_labels, board);
    let index = RowIndex::new(&labels, board);
    let name_of = |place: usize| own_name(&places[place].fields).unwrap_or_default();
    let find = |link: &ListedLink, end: &str| -> Result<usize> {
        let Some(name) = text_of(&link.row.fields, end) else {
            let hint = "a link leads `from` one place `to` another";
            return refuse(format!("this link has no `{end}`"), &link.row.at, hint);
        };
        let original = text_of(&link.original, end).unwrap_or_default();
        let mut found = original_index.matches(&original);
        if found.is_empty() {
            found = index.matches(&name);
        }
        if let [place] = found[..] {
            return Ok(place);
        }
        let hint = suggest(&name, (0..places.len()).map(name_of));
        let message = format!("the map has no place `{name}`");
        refuse(message, &cell(&link.row, end), &hint)
    };

    let mut parallel = HashMap::new();
    let mut read_edge = |link: &ListedLink| -> Result<Edge> {
        let row = &link.row;
        let ends = [find(link, "from")?, find(link, "to")?];
        let [from, to] = ends.map(name_of);
        if ends[0] == ends[1] {
            let message = format!("this link leads from `{from}` to itself");
            return refuse(message, &row.at, "name two different places");
        }
        let edge = Edge {
            ends,
            length: length(row)?,
        };
        let count = parallel.entry(edge.pair()).or_insert(0);
        *count += 1;
        if *count == MAX_PARALLEL + 1 {
            let message = format!("more than {MAX_PARALLEL} links join `{from}` and `{to}`");
            let finding = Finding::limit(message).at(&row.at);
            return Err(finding.hint("take some of them out").into());
        }
        Ok(edge)
    };
    let mut faults = Vec::new();
    let mut links = Vec::new();
    let mut edges = Vec::new();
    for link in listed {
        let edge = match read_edge(&link) {
            Ok(edge) => edge,
            Err(fault) => {
                faults.push(fault);
                continue;
            }
        };
        let mut row = link.row;
        // A script compares these with the places' names, so they take the same spelling.
        for (end, place) in ENDS.into_iter().zip(edge.ends) {
            let id = places[place].fields.get("id");
            let written = text_of(&row.fields, end).unwrap_or_default();
            if !id.is_some_and(|id| id.matches(&written)) {
                row.fields.insert(end, Field::Text(name_of(place)));
            }
        }
        if let Some(length) = edge.length {
            row.fields.insert("length", Field::Int(length as i64));
        }
        let ends = edge.ends;
        links.push(MapLink { row, ends });
        edges.push(edge);
    }
    first_faults(faults).into_result((links, edges))
}

fn length(row: &Row) -> Result<Option<usize>> {
    let Some(field) = row.fields.get("length").filter(|field| !field.is_blank()) else {
        return Ok(None);
    };
    match field.checked()?.coerce_number() {
        Some(number) if number.fract() == 0.0 && (1.0..=MAX_LENGTH as f64).contains(&number) => {
            Ok(Some(number as usize))
        }
        _ => refuse(
            format!("`{field}` is not the length of a link"),
            &cell(row, "length"),
            &format!(
                "write its number of boxes, from 1 to {MAX_LENGTH}; \
                 a column of another name, such as `miles`, may hold any value"
            ),
        ),
    }
}

fn text_of(fields: &Fields, column: &str) -> Option<String> {
    let field = fields.get(column).filter(|field| !field.is_blank())?;
    Some(one_line(&field.to_string()))
}

/// Where a cell's text is written, or else its row.
fn cell(row: &Row, column: &str) -> Location {
    match text_of(&row.fields, column) {
        Some(text) => row.at.narrowed(&text, 1),
        None => row.at.clone(),
    }
}
