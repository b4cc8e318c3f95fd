//! Workbooks with more than one worksheet of cards.

use std::collections::HashSet;

use super::field::same_name;
use super::tree::{Located, Value};
use crate::diag::{Code, Finding, Findings, Location, Result};
use crate::files::FilePath;

/// One component's reading of a workbook.
pub struct Reading {
    pub workbook: FilePath,
    pub sheet: String,
    /// If `sheet` named none, the other worksheets that look like cards.
    pub others: Vec<String>,
    pub at: Location,
}

/// Warns of the worksheets of cards that were passed over, and that no other component reads.
pub fn unread(readings: &[Reading]) -> Findings {
    let warning = |Reading {
                       workbook,
                       sheet,
                       others,
                       at,
                   }: &Reading| {
        let is_read = |name: &str| {
            readings
                .iter()
                .any(|other| other.workbook == *workbook && same_name(&other.sheet, name))
        };
        let unread: Vec<String> = others
            .iter()
            .filter(|name| !is_read(name))
            .map(|name| format!("`{name}`"))
            .collect();
        let looks = if unread.len() == 1 { "looks" } else { "look" };
        let message = format!(
            "only the worksheet `{sheet}` is read, though {} {looks} like cards too",
            unread.join(", ")
        );
        let hint = format!(
            "say which is meant with `sheet = \"{sheet}\"`, and give any other a [deck.NAME] of its own"
        );
        (!unread.is_empty()).then(|| Finding::new(Code::UnreadSheet, message).at(at).hint(hint))
    };
    readings.iter().filter_map(warning).collect()
}

/// A deck's name for each worksheet: `Magic Items` is `magic-items`.
pub fn deck_names(sheets: &[String]) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |sheet: &String| {
        let words: Vec<&str> = sheet
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let stem = if words.is_empty() {
            "cards".into()
        } else {
            words.join("-").to_lowercase()
        };
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        std::iter::once(stem.clone())
            .chain(numbered)
            .find(|name| taken.insert(name.clone()))
            .unwrap_or_default()
    };
    sheets.iter().map(name).collect()
}

/// For a workbook given alone: puts a copy of `deck.cards` for each worksheet in its place, unless it names one.
pub fn make_decks(root: &mut Located, sheets: &[String]) -> Result<()> {
    let cards = root
        .get("deck")
        .and_then(|decks| decks.get("cards"))
        .cloned();
    let Some(cards) = cards.filter(|cards| sheets.len() > 1 && cards.get("sheet").is_none()) else {
        return Ok(());
    };
    root.set("deck", Located::empty_table(&cards.at))?;
    for (sheet, name) in sheets.iter().zip(deck_names(sheets)) {
        root.set(&format!("deck.{name}"), cards.clone())?;
        root.set(
            &format!("deck.{name}.sheet"),
            Located {
                value: Value::Text(sheet.clone()),
                at: cards.at.clone(),
            },
        )?;
    }
    Ok(())
}
