//! Lists that have no row of headings, so that their first row is a card like the others.

use super::grid::{CellValue, Line, SAMPLE_ROWS};
use super::header::{is_figure, texts};
use crate::files::Kind;
use crate::game::{COUNT_NAMES, same_name};

/// Words that head a column, and that nobody would put on a card of their own.
const USUAL: &str = "name, title, card, card name, card title, card text, text, id, word, phrase, term, question, answer, \
    prompt, clue, item, entry, label, list, word list, front, back, type, category, cost, effect, description, art, \
    image, picture, rank, suit, value, имя, название, карта, текст, слово, слова, вопрос, ответ, име, дума, думи, въпрос, \
    wort, wörter, begriff, frage, titel, mot, nom, titre, palabra, nombre, pregunta, parola, nome, palavra";

pub fn is_usual_heading(text: &str) -> bool {
    let text = text.split('.').next().unwrap_or_default();
    USUAL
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

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Figure,
    Picture,
    Sentence,
    Words,
}

fn content(text: &str) -> Content {
    if is_figure(text) {
        Content::Figure
    } else if Kind::Picture.accepts(text) || !text.contains(char::is_alphanumeric) && text.len() > 2
    {
        Content::Picture
    } else if text.split(' ').count() > 2 && text.ends_with(['.', '?', '!']) {
        Content::Sentence
    } else {
        Content::Words
    }
}

/// Headings for a table whose first row is none. In doubt a single column keeps its word, since one card too many is
/// seen at once and one too few is not.
pub fn headings(lines: &[Line], is_heading: &dyn Fn(&str) -> bool) -> Option<Line> {
    let (first, rest) = lines[..lines.len().min(SAMPLE_ROWS)].split_first()?;
    if texts(first).any(is_usual_heading) {
        return None;
    }
    let columns: Vec<(usize, &str, Vec<&str>)> = (first.cells.iter())
        .map(|(column, top)| {
            let cells = rest
                .iter()
                .flat_map(|line| &line.cells)
                .filter(|(other, _)| other == column);
            (
                *column,
                top.as_text().unwrap_or_default(),
                cells.filter_map(|(_, cell)| cell.as_text()).collect(),
            )
        })
        .collect();
    let is_like_the_rest = |top: &str, below: &[&str]| {
        below
            .iter()
            .filter(|text| content(text) == content(top))
            .count()
            * 2
            >= below.len()
    };
    let is_card = match &columns[..] {
        [(_, top, below)] if content(top) == Content::Words => !heads(top, below),
        [_] => true,
        _ => {
            // `Building,2,3,4` heads a column for each number of players.
            let figures = texts(first).filter(|top| is_figure(top)).count();
            let is_value =
                |top: &str| content(top) != Content::Words && (figures == 1 || !is_figure(top));
            !rest.is_empty()
                && columns.iter().any(|(_, top, _)| is_value(top))
                && columns
                    .iter()
                    .all(|(_, top, below)| is_like_the_rest(top, below))
        }
    };
    if !is_card || texts(first).any(is_heading) {
        return None;
    }
    let asks = columns.len() > 1 && columns[0].1.ends_with('?');
    let mut names: Vec<String> = Vec::new();
    for (index, (_, top, _)) in columns.iter().enumerate() {
        let name = match content(top) {
            _ if asks && index < 2 => ["question", "answer"][index],
            Content::Picture => "art",
            _ if columns.len() == 1 => "name",
            Content::Words if !names.iter().any(|name| name == "name") => "name",
            Content::Words | Content::Sentence => "text",
            Content::Figure => "value",
        };
        let earlier = names.iter().filter(|other| other.starts_with(name)).count();
        names.push(if earlier == 0 {
            name.into()
        } else {
            format!("{name} {}", earlier + 1)
        });
    }
    let cells = columns
        .iter()
        .zip(names)
        .map(|((column, ..), name)| (*column, CellValue::text(&name)))
        .collect();
    Some(Line {
        number: first.number,
        cells,
        width: first.width,
    })
}

/// Whether the first of a single column is written so unlike all the others that it must be their heading.
fn heads(top: &str, below: &[&str]) -> bool {
    let differs = |test: &dyn Fn(&str) -> bool| {
        below.len() > 1 && test(top) && !below.iter().any(|text| test(text))
    };
    top.ends_with(':')
        || differs(&|text| content(text) == Content::Words && text.split(' ').count() < 3)
        || differs(&|text| text.starts_with(char::is_lowercase))
        || differs(&|text| text.contains('_'))
        || differs(&|text| text.starts_with(char::is_uppercase)) && top.ends_with(['s', 'S'])
}
