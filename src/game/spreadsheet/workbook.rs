//! What the kinds of workbook share: their worksheets, and telling those of cards from those of
//! notes.
//!
//! Each visible worksheet is scored by its name and its first rows. Those that are likely to be
//! cards count as cards, or, if none is, those with the best score.

use std::sync::Arc;

use calamine::{Sheet, SheetType, SheetVisible};

use super::grid::{Grid, GridLine};
use super::header::{self, is_figure, texts};
use super::headless::is_usual_heading;
use crate::diag::{Result, Source};
use crate::game::same_name;

pub const MAX_WORKSHEETS: usize = 256;

/// Worksheets that go with cards, but hold none. A name that starts with one of these and goes on
/// in words is one too.
const NOTES: &str = "readme, read me, about, note, notes, info, instructions, help, how to, \
    intro, introduction, cover, changelog, change log, changes, version history, todo, to do, \
    credits, licence, license, settings, config, lookup, lookups, lists, legend, glossary, \
    summary, totals, stats, statistics, analysis, pivot, calculations, scratch, anleitung, \
    notizen, lisez moi, заметки, инструкция, справка, прочти меня, бележки";
/// Words in the name of a worksheet that records games, and in its headings.
const LOG_NAMES: &str = "log logs playtest playtests playtesting feedback sessions results scores \
    bugs issues ideas protokoll testspiele журнал тесты";
const LOG_HEADINGS: &str = "date when session playtest tester testers players who winner won result \
    duration minutes feedback notes comments observations issue datum spieler gewinner joueurs дата \
    игроки победитель";

/// An open `.xlsx`, `.xls` or `.ods` file.
pub trait Workbook {
    /// Lists the worksheets. With a source for findings, each that is not hidden is also scored by
    /// its first rows.
    fn worksheets(&mut self, sampled: Option<&Arc<Source>>) -> Result<Vec<Worksheet>>;
    /// Puts one worksheet's cells into `grid`, until that is full.
    fn read(&mut self, name: &str, grid: &mut Grid) -> Result<()>;
}

/// A worksheet's name and score. One that was not sampled scores as empty.
pub struct Worksheet {
    pub name: String,
    score: CardScore,
    headings: Vec<String>,
}

/// How much a worksheet looks like cards.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CardScore {
    Empty,
    Notes,
    Doubtful,
    Likely,
    Sure,
}

impl Worksheet {
    pub fn new(name: String) -> Worksheet {
        Worksheet {
            name,
            score: CardScore::Empty,
            headings: Vec::new(),
        }
    }

    /// Scores the worksheet by a sample. A fault ends the sample early, and is reported if this
    /// worksheet is chosen.
    pub fn judge(&mut self, source: &Arc<Source>, read: impl FnOnce(&mut Grid) -> Result<()>) {
        let mut sample = Grid::sample(source);
        let least = if read(&mut sample).is_ok() {
            CardScore::Empty
        } else {
            CardScore::Notes
        };
        self.score = score(&self.name, &sample.lines).max(least);
        let headings = sample.lines.get(header::find(&sample.lines));
        self.headings = headings
            .into_iter()
            .flat_map(texts)
            .map(str::to_lowercase)
            .collect();
    }
}

/// `Workbook::worksheets` for the workbooks that calamine reads.
pub fn list(
    sheets: &[Sheet],
    sampled: Option<&Arc<Source>>,
    mut read: impl FnMut(&str, &mut Grid) -> Result<()>,
) -> Vec<Worksheet> {
    let mut worksheets = Vec::new();
    let sheets = sheets
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet);
    for sheet in sheets.take(MAX_WORKSHEETS) {
        let hidden = sheet.visible != SheetVisible::Visible;
        let mut worksheet = Worksheet::new(sheet.name.clone());
        if !hidden && let Some(source) = sampled {
            worksheet.judge(source, |sample| read(&sheet.name, sample));
        }
        worksheets.push(worksheet);
    }
    worksheets
}

/// The names of the worksheets that look like cards, in their order, and the index of the first
/// that does so most.
pub fn card_sheets(mut sheets: Vec<Worksheet>) -> Option<(Vec<String>, usize)> {
    let best = sheets
        .iter()
        .map(|sheet| sheet.score)
        .max()
        .filter(|best| *best > CardScore::Empty)?;
    // One that is headed just as cards are holds cards, whatever it is called. A glossary may have
    // their two headings by chance, but a story game has settings.
    let of_cards: Vec<Vec<String>> = sheets
        .iter()
        .filter(|sheet| sheet.score == CardScore::Sure && sheet.headings.len() > 1)
        .map(|sheet| sheet.headings.clone())
        .collect();
    sheets.retain(|sheet| {
        sheet.score >= best.min(CardScore::Likely)
            || sheet.score == CardScore::Notes
                && (sheet.headings.len() > 2 || same_name(&sheet.name, "settings"))
                && of_cards.contains(&sheet.headings)
    });
    if best == CardScore::Notes {
        sheets.truncate(1);
    }
    let first = sheets.iter().position(|sheet| sheet.score == best)?;
    Some((sheets.into_iter().map(|sheet| sheet.name).collect(), first))
}

/// Scores a worksheet by its name and first rows. Cards have short headings above filled rows, or
/// are a list of words. Notes are prose.
fn score(name: &str, lines: &[GridLine]) -> CardScore {
    let Some((headings, rows)) = lines[header::find(lines)..].split_first() else {
        return CardScore::Empty;
    };
    let is_headed = !texts(headings).any(is_prose) && !texts(headings).all(is_figure);
    let is_filled = rows.iter().filter(|row| row.cells.len() > 1).count() * 2 >= rows.len();
    let prose = rows
        .iter()
        .filter(|row| texts(row).next().is_some_and(is_prose))
        .count();
    match headings.cells.len() {
        _ if rows.is_empty() => CardScore::Empty,
        _ if is_name_of_notes(name) || is_log(name, headings) => CardScore::Notes,
        _ if texts(headings).any(is_usual_heading) => CardScore::Sure,
        3.. if is_headed && is_filled => CardScore::Sure,
        2.. if is_headed && is_filled && !texts(headings).any(is_figure) => CardScore::Likely,
        _ if rows.len() >= 4 && prose * 4 <= rows.len() => CardScore::Likely,
        _ if prose == 0 => CardScore::Doubtful,
        _ => CardScore::Notes,
    }
}

/// Whether it is a record of playtests: by its name and one heading, or by most of its headings.
fn is_log(name: &str, headings: &GridLine) -> bool {
    let has_word = |text: &str, words: &str| {
        let text = text.to_lowercase();
        let mut own = text.split(|c: char| !c.is_alphabetic());
        own.any(|own| words.split(' ').any(|word| word == own))
    };
    let of_log = texts(headings)
        .filter(|text| has_word(text, LOG_HEADINGS))
        .count();
    let is_named = has_word(name, LOG_NAMES) && !has_word(name, "card cards deck");
    let has_cards = texts(headings).any(is_usual_heading);
    is_named && (of_log > 0 || !has_cards)
        || !has_cards && of_log > 1 && of_log * 2 >= headings.cells.len()
}

fn is_name_of_notes(name: &str) -> bool {
    let name = name.to_lowercase().replace(['-', '_'], " ");
    let name = name.trim_matches(|c: char| !c.is_alphabetic());
    NOTES
        .split(", ")
        .filter_map(|notes| name.strip_prefix(notes))
        .any(|rest| rest.is_empty() || rest.starts_with(' ') && !rest.contains("card"))
}

/// Whether a cell reads as a sentence of notes. A long question may still be a card.
fn is_prose(text: &str) -> bool {
    text.split(' ').count() > 3 && !text.ends_with('?') || text.ends_with(['.', ':'])
}
