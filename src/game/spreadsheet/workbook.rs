//! What the kinds of workbook share: their worksheets, and telling those of cards from those of notes.

use std::sync::Arc;

use calamine::{Sheet, SheetType, SheetVisible};

use super::grid::{Grid, Line};
use super::header::{self, is_figure, texts};
use super::headless::is_usual_heading;
use crate::diag::{Result, Source};

pub const MOST_WORKSHEETS: usize = 256;

/// Worksheets that go with cards, but hold none. A name that starts with one of these and goes on in words is one too.
const NOTES: &str = "readme, read me, about, note, notes, info, instructions, help, how to, intro, introduction, cover, \
    changelog, change log, changes, version history, todo, to do, credits, licence, license, settings, config, lookup, \
    lookups, lists, legend, glossary, summary, totals, stats, statistics, analysis, pivot, calculations, scratch, \
    anleitung, notizen, lisez moi, заметки, инструкция, справка, прочти меня, бележки";

pub trait Workbook {
    /// With a source for findings, each that is not hidden is also judged by its first rows.
    fn worksheets(&mut self, sampled: Option<&Arc<Source>>) -> Result<Vec<Worksheet>>;
    fn read(&mut self, name: &str, grid: &mut Grid) -> Result<()>;
}

pub struct Worksheet {
    pub name: String,
    hidden: bool,
    likeness: Likeness,
}

/// How much a worksheet looks like cards.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Empty,
    Notes,
    Doubtful,
    Likely,
    Sure,
}

impl Worksheet {
    pub fn new(name: String, hidden: bool) -> Worksheet {
        Worksheet {
            name,
            hidden,
            likeness: Likeness::Empty,
        }
    }

    /// A fault ends the sample early. It is reported if this worksheet is chosen.
    pub fn judge(&mut self, source: &Arc<Source>, read: impl FnOnce(&mut Grid) -> Result<()>) {
        let mut sample = Grid::sample(source);
        let least = if read(&mut sample).is_ok() {
            Likeness::Empty
        } else {
            Likeness::Notes
        };
        self.likeness = likeness(&self.name, &sample.lines).max(least);
    }
}

/// For the workbooks that calamine reads.
pub fn list(
    sheets: &[Sheet],
    sampled: Option<&Arc<Source>>,
    mut read: impl FnMut(&str, &mut Grid) -> Result<()>,
) -> Vec<Worksheet> {
    let judged = |sheet: &Sheet| {
        let mut worksheet =
            Worksheet::new(sheet.name.clone(), sheet.visible != SheetVisible::Visible);
        if let Some(source) = sampled.filter(|_| !worksheet.hidden) {
            worksheet.judge(source, |sample| read(&sheet.name, sample));
        }
        worksheet
    };
    sheets
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
        .take(MOST_WORKSHEETS)
        .map(judged)
        .collect()
}

/// The names of the worksheets that look like cards, in their order, and the index of the first that does so most.
pub fn of_cards(mut sheets: Vec<Worksheet>) -> Option<(Vec<String>, usize)> {
    let best = sheets
        .iter()
        .map(|sheet| sheet.likeness)
        .max()
        .filter(|best| *best > Likeness::Empty)?;
    sheets.retain(|sheet| sheet.likeness >= best.min(Likeness::Likely));
    sheets.truncate(if best == Likeness::Notes {
        1
    } else {
        usize::MAX
    });
    let first = sheets.iter().position(|sheet| sheet.likeness == best)?;
    Some((sheets.into_iter().map(|sheet| sheet.name).collect(), first))
}

fn likeness(name: &str, lines: &[Line]) -> Likeness {
    let Some((headings, rows)) = lines[header::find(lines)..].split_first() else {
        return Likeness::Empty;
    };
    let name = name.to_lowercase().replace(['-', '_'], " ");
    let name = name.trim_matches(|c: char| !c.is_alphabetic());
    let is_named_notes = NOTES.split(", ").any(|notes| {
        name.strip_prefix(notes)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(' ') && !rest.contains("card"))
    });
    let is_prose = |text: &str| {
        text.split(' ').count() > 3 && !text.ends_with('?') || text.ends_with(['.', ':'])
    };
    let is_headed = !texts(headings).any(is_prose) && !texts(headings).all(is_figure);
    let is_filled = rows.iter().filter(|row| row.cells.len() > 1).count() * 2 >= rows.len();
    let prose = rows
        .iter()
        .filter(|row| texts(row).next().is_some_and(is_prose))
        .count();
    match headings.cells.len() {
        _ if rows.is_empty() => Likeness::Empty,
        _ if is_named_notes => Likeness::Notes,
        _ if texts(headings).any(is_usual_heading) => Likeness::Sure,
        3.. if is_headed && is_filled => Likeness::Sure,
        2.. if is_headed && is_filled && !texts(headings).any(is_figure) => Likeness::Likely,
        _ if rows.len() >= 4 && prose * 4 <= rows.len() => Likeness::Likely,
        _ if prose == 0 => Likeness::Doubtful,
        _ => Likeness::Notes,
    }
}
