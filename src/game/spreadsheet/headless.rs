//! Lists that have no row of headings, so that their first row is a card like the others.
//!
//! The first row is a card if it has no usual heading, and holds the same kind of content as the
//! rows below. The headings are then made up from that content.

use super::grid::{CellValue, GridLine, SAMPLE_ROWS};
use super::header::{is_figure, texts};
use crate::files::FileKind;
use crate::game::{COUNT_NAMES, same_name};

/// Words that head a column, and that nobody would put on a card of their own.
const USUAL_HEADINGS: &str = "name, title, card, card name, card title, card text, text, id, word, \
    phrase, term, question, answer, prompt, clue, item, entry, label, list, word list, front, \
    back, type, category, cost, effect, description, art, image, picture, rank, suit, value, \
    имя, название, карта, текст, слово, слова, вопрос, ответ, име, дума, думи, въпрос, wort, \
    wörter, begriff, frage, titel, mot, nom, titre, palabra, nombre, pregunta, parola, nome, \
    palavra";

/// Whether `text` is one of the usual headings, also in the plural or as `name.ru`.
pub fn is_usual_heading(text: &str) -> bool {
    let text = text.split('.').next().unwrap_or_default();
    USUAL_HEADINGS
        .split(", ")
        .chain(COUNT_NAMES)
        .any(|usual| is_word_or_plural(text, usual))
}

pub fn is_word_or_plural(text: &str, word: &str) -> bool {
    same_name(text, word)
        || text
            .strip_suffix(['s', 'S'])
            .is_some_and(|one| same_name(one, word))
}

/// What a cell's text looks like.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// A number or a date.
    Figure,
    /// A picture's file name, or an emoji.
    Picture,
    Sentence,
    Words,
}

fn content(text: &str) -> Content {
    if is_figure(text) {
        Content::Figure
    } else if FileKind::Picture.accepts(text)
        || !text.contains(char::is_alphanumeric) && text.len() > 2
    {
        Content::Picture
    } else if text.split(' ').count() > 2 && text.ends_with(['.', '?', '!']) {
        Content::Sentence
    } else {
        Content::Words
    }
}

/// The first cells of one column.
struct ColumnSample<'a> {
    index: usize,
    top: &'a str,
    below: Vec<&'a str>,
}

impl ColumnSample<'_> {
    /// Whether at least half of the cells below hold the same kind of content as the top one.
    fn is_uniform(&self) -> bool {
        let top = content(self.top);
        let alike = self.below.iter().filter(|text| content(text) == top);
        alike.count() * 2 >= self.below.len()
    }
}

/// Makes up headings for a table whose first row is a card. `None` if it has headings of its own.
///
/// In doubt a single column keeps its first word as a card, since one card too many is seen at once
/// and one too few is not.
pub fn headings(lines: &[GridLine], is_heading: &dyn Fn(&str) -> bool) -> Option<GridLine> {
    let (first, rest) = lines[..lines.len().min(SAMPLE_ROWS)].split_first()?;
    if texts(first).any(is_usual_heading) {
        return None;
    }
    let mut columns = Vec::new();
    for (index, top) in &first.cells {
        let below = rest
            .iter()
            .flat_map(|line| &line.cells)
            .filter(|(column, _)| column == index)
            .filter_map(|(_, cell)| cell.as_text())
            .collect();
        columns.push(ColumnSample {
            index: *index,
            top: top.as_text().unwrap_or_default(),
            below,
        });
    }
    let is_card = match &columns[..] {
        [only] => content(only.top) != Content::Words || !is_list_heading(only.top, &only.below),
        _ => {
            !rest.is_empty()
                && has_value_on_top(&columns)
                && columns.iter().all(ColumnSample::is_uniform)
        }
    };
    if !is_card || texts(first).any(is_heading) {
        return None;
    }
    let cells = columns
        .iter()
        .zip(column_names(&columns))
        .map(|(column, name)| (column.index, CellValue::text(&name)))
        .collect();
    Some(GridLine {
        number: first.number,
        cells,
        width: first.width,
    })
}

/// Whether the first row has a cell that is unlikely as a heading.
fn has_value_on_top(columns: &[ColumnSample]) -> bool {
    // Several figures may be headings: `Building,2,3,4` has a column for each number of players.
    let figures = columns
        .iter()
        .filter(|column| is_figure(column.top))
        .count();
    columns.iter().any(|column| match content(column.top) {
        Content::Words => false,
        Content::Figure => figures == 1,
        Content::Picture | Content::Sentence => true,
    })
}

/// A name for each column, from what its first cell holds. A repeated one is numbered.
fn column_names(columns: &[ColumnSample]) -> Vec<String> {
    let is_quiz = columns.len() > 1 && columns[0].top.ends_with('?');
    let mut names: Vec<String> = Vec::new();
    for (index, column) in columns.iter().enumerate() {
        let name = match content(column.top) {
            _ if is_quiz && index < 2 => ["question", "answer"][index],
            Content::Picture => "art",
            _ if columns.len() == 1 => "name",
            Content::Words if !names.iter().any(|name| name == "name") => "name",
            Content::Words | Content::Sentence => "text",
            Content::Figure => "value",
        };
        match names.iter().filter(|other| other.starts_with(name)).count() {
            0 => names.push(name.into()),
            earlier => names.push(format!("{name} {}", earlier + 1)),
        }
    }
    names
}

/// Whether the first of a single column is written so unlike all the others that it must be their
/// heading.
fn is_list_heading(top: &str, below: &[&str]) -> bool {
    let differs = |test: &dyn Fn(&str) -> bool| {
        below.len() > 1 && test(top) && !below.iter().any(|text| test(text))
    };
    top.ends_with(':')
        || differs(&|text| content(text) == Content::Words && text.split(' ').count() < 3)
        || differs(&|text| text.starts_with(char::is_lowercase))
        || differs(&|text| text.contains('_'))
        || differs(&|text| text.starts_with(char::is_uppercase)) && top.ends_with(['s', 'S'])
}
