//! Lists that have no row of headings, so that their first row is a card like the others.
//!
//! The first row is a card if it has no usual heading, and holds the same kind of content as the
//! rows below. The headings are then made up from that content.

use super::grid::{CellValue, GridLine, SAMPLE_ROWS};
use super::header::{is_figure, texts};
use crate::files::FileKind;
use crate::game::design::headings;
use crate::game::{COUNT_NAMES, parse_number, same_name};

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
    const MAX_HEADING_WORDS: usize = 5;
    let words = text.split(' ').count();
    if is_figure(text) {
        Content::Figure
    } else if FileKind::Picture.accepts(text)
        || !text.contains(char::is_alphanumeric) && text.len() > 2
    {
        Content::Picture
    } else if words > 2 && text.ends_with(['.', '?', '!']) || words > MAX_HEADING_WORDS {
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
        // A short sentence may lack its full stop.
        let is_alike =
            |own: Content| own == top || top == Content::Sentence && own == Content::Words;
        let alike = self.below.iter().filter(|text| is_alike(content(text)));
        alike.count() * 2 >= self.below.len()
    }
}

fn sample<'a>(first: &'a GridLine, rest: &'a [GridLine]) -> Vec<ColumnSample<'a>> {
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
    columns
}

/// Whether a first row that is taken as headings may as well be a card, as `France,Paris` may.
pub fn is_doubtful(lines: &[GridLine], is_heading: &dyn Fn(&str) -> bool) -> bool {
    let Some((first, rest)) = lines[..lines.len().min(SAMPLE_ROWS)].split_first() else {
        return false;
    };
    let is_known =
        |text| is_usual_heading(text) || is_heading(text) || headings::meaning(text).is_some();
    !texts(first).any(is_known) && sample(first, rest).iter().all(ColumnSample::is_uniform)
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
    let mut columns = sample(first, rest);
    let is_card = match &columns[..] {
        [only] => content(only.top) != Content::Words || !is_list_heading(only.top, &only.below),
        _ => {
            !rest.is_empty()
                && (has_value_on_top(&columns) || reads_as_the_rest(&columns))
                && (columns.iter().all(ColumnSample::is_uniform)
                    || has_only_values_on_top(&columns))
        }
    };
    if !is_card || texts(first).any(is_heading) {
        return None;
    }
    // The first card may leave blank what the others fill.
    for (index, cell) in rest.iter().flat_map(|line| &line.cells) {
        if columns.len() > 1 && columns.iter().all(|column| column.index != *index) {
            columns.push(ColumnSample {
                index: *index,
                top: cell.as_text().unwrap_or_default(),
                below: Vec::new(),
            });
        }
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
    // A run of figures may be headings: `Building,2,3,4` has a column for each number of players.
    let figures: Vec<&ColumnSample> = columns
        .iter()
        .filter(|column| is_figure(column.top))
        .collect();
    let steps = figures.windows(2).map(|pair| {
        let (one, other) = parse_number(pair[0].top).zip(parse_number(pair[1].top))?;
        Some(other - one).filter(|_| pair[1].index == pair[0].index + 1)
    });
    let has_known_heading = columns.iter().any(|column| is_known_heading(column.top));
    let is_step =
        |step: Option<f64>| step.is_some_and(|step| step == 1.0 || has_known_heading && step > 0.0);
    let are_headings = figures.len() > 1 && steps.into_iter().all(is_step);
    columns.iter().any(|column| match content(column.top) {
        Content::Words => false,
        Content::Figure => !are_headings,
        Content::Picture | Content::Sentence => true,
    })
}

/// Whether most of the first row is sentences and figures, with some of each.
fn has_only_values_on_top(columns: &[ColumnSample]) -> bool {
    let count = |kind: Content| {
        columns
            .iter()
            .filter(|column| content(column.top) == kind)
            .count()
    };
    let is_counted = |column: &ColumnSample| is_figure(column.top) && column.is_uniform();
    count(Content::Sentence) > 0
        && count(Content::Words) * 3 <= columns.len()
        && columns.iter().any(is_counted)
}

fn is_known_heading(text: &str) -> bool {
    headings::meaning(text).is_some_and(|meaning| meaning.is_exact)
}

/// Whether a first row of words is one of the cards, as `cat,котка` is: no cell is a heading that
/// anyone uses, and all are phrases, or one repeats below it, or differs from its neighbour in script or letter case.
fn reads_as_the_rest(columns: &[ColumnSample]) -> bool {
    let is_latin = |text: &str| !text.contains(|c: char| c.is_alphabetic() && c > '\u{24f}');
    let is_lower = |text: &str| text.starts_with(char::is_lowercase);
    let is_as_below = |column: &ColumnSample, test: &dyn Fn(&str) -> bool| {
        let alike = column
            .below
            .iter()
            .filter(|text| test(text) == test(column.top));
        alike.count() * 2 > column.below.len()
    };
    let repeats = |column: &ColumnSample| column.below.contains(&column.top);
    let mixes_scripts = columns
        .iter()
        .any(|column| is_latin(column.top) != is_latin(columns[0].top));
    let is_upper = |text: &str| text.starts_with(char::is_uppercase);
    let mixes_cases = columns.iter().any(|column| is_lower(column.top))
        && columns.iter().any(|column| is_upper(column.top));
    let has_phrases = columns
        .iter()
        .all(|column| column.top.contains(' ') && headings::meaning(column.top).is_none());
    let is_usual =
        |column: &&ColumnSample| is_as_below(column, &is_latin) && is_as_below(column, &is_lower);
    let is_typical = columns.iter().filter(is_usual).count() * 4 >= columns.len() * 3;
    let is_odd_for_headings =
        mixes_scripts || mixes_cases || columns.iter().any(repeats) && !columns.iter().all(repeats);
    !columns.iter().any(|column| is_known_heading(column.top))
        && (has_phrases || is_typical && is_odd_for_headings)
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
