//! Workbooks with more than one worksheet of cards.
//!
//! Given alone, such a workbook makes a deck of each. Named in `data`, it gives one worksheet, and
//! a warning tells of the others.

use super::field::same_name;
use super::tree::Located;
use crate::diag::{Code, Finding, Findings, Location, Result};
use crate::files::FilePath;

/// Which worksheet of a workbook one component reads.
pub struct WorksheetUse {
    pub workbook: FilePath,
    pub sheet: String,
    /// If `sheet` named none, the other worksheets that look like cards.
    pub others: Vec<String>,
    pub at: Location,
}

/// Warns of the worksheets of cards that were passed over, and that no other component reads.
pub fn unread(readings: &[WorksheetUse]) -> Findings {
    let mut warnings = Findings::default();
    for reading in readings {
        let is_read = |name: &str| {
            readings
                .iter()
                .any(|other| other.workbook == reading.workbook && same_name(&other.sheet, name))
        };
        let unread: Vec<String> = reading
            .others
            .iter()
            .filter(|name| !is_read(name))
            .map(|name| format!("`{name}`"))
            .collect();
        if unread.is_empty() {
            continue;
        }
        let sheet = &reading.sheet;
        let looks = if unread.len() == 1 { "looks" } else { "look" };
        let message = format!(
            "only the worksheet `{sheet}` is read, though {} {looks} like cards too",
            unread.join(", ")
        );
        let hint = format!(
            "say which is meant with `sheet = \"{sheet}\"`, \
         and give any other a [deck.NAME] of its own"
        );
        warnings.push(
            Finding::new(Code::UnreadSheet, message)
                .at(&reading.at)
                .hint(hint),
        );
    }
    warnings
}

/// A deck's name for each worksheet: `Magic Items` is `magic-items`.
pub fn deck_names(sheets: &[String]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for sheet in sheets {
        let words: Vec<&str> = sheet
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let stem = if words.is_empty() {
            "cards".into()
        } else {
            words.join("-").to_lowercase()
        };
        let mut name = stem.clone();
        let mut number = 1;
        while names.contains(&name) {
            number += 1;
            name = format!("{stem}-{number}");
        }
        names.push(name);
    }
    names
}

/// For a workbook given alone: puts a copy of `deck.cards` for each worksheet in its place, unless
/// it names one.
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
        let sheet = Located::from_text(sheet, &cards.at);
        root.set(&format!("deck.{name}.sheet"), sheet)?;
    }
    Ok(())
}
