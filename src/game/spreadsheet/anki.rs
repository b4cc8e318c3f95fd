//! Anki's export of notes or cards as plain text: lines such as `#separator:tab`, and then a card on
//! each line, with its fields as HTML.

use std::sync::Arc;

use super::grid::{Grid, GridLine};
use super::{SheetContents, delimited, header, html};
use crate::diag::{Finding, Result, Source};
use crate::game::{Field, Fields};

const HEADER_KEYS: [&str; 11] = [
    "separator",
    "html",
    "tags",
    "columns",
    "notetype",
    "deck",
    "notetype column",
    "deck column",
    "tags column",
    "guid column",
    "if matches",
];
/// What stands in a question for the words that a cloze hides.
const BLANK: &str = "_____";

/// The key and the value of each of the first lines that Anki reads as a header.
fn headers(text: &str) -> impl Iterator<Item = (String, &str)> {
    delimited::lines(text).map_while(|line| {
        let (key, value) = line
            .trim_end_matches(['\r', '\n'])
            .trim_start_matches('\u{feff}')
            .strip_prefix('#')?
            .split_once(':')?;
        let key = key.trim().to_lowercase();
        HEADER_KEYS.contains(&&*key).then_some((key, value))
    })
}

pub fn has_header(text: &str) -> bool {
    headers(text).next().is_some()
}

pub fn read(source: &Arc<Source>) -> Result<SheetContents> {
    let headers: Vec<_> = headers(&source.text).collect();
    let value = |key: &str| {
        headers
            .iter()
            .find(|(own, _)| own == key)
            .map(|(_, value)| *value)
    };
    let separator = match value("separator")
        .map(|word| word.trim_matches(' ').to_lowercase())
        .as_deref()
    {
        Some("comma" | ",") => b',',
        Some("semicolon" | ";") => b';',
        Some("pipe" | "|") => b'|',
        Some("colon" | ":") => b':',
        Some("space") => b' ',
        None if !source.text.contains('\t') && source.text.contains(';') => b';',
        _ => b'\t',
    };
    // These say where a note is filed, and are on no side of its card.
    let filing = headers.iter().filter(|(key, _)| key.ends_with(" column"));
    let filing: Vec<(&str, usize)> = filing
        .filter_map(|(key, value)| {
            Some((
                key.strip_suffix(" column")?,
                value.trim().parse::<usize>().ok()?.checked_sub(1)?,
            ))
        })
        .collect();
    let is_html = value("html").is_none_or(|flag| flag.trim() != "false");
    let is_comment = |line: &&str| line.trim_start_matches('\u{feff}').starts_with('#');
    let comments = delimited::lines(&source.text)
        .take_while(is_comment)
        .count();
    let Grid { lines, .. } = delimited::read_after(source, comments, separator)?;
    let is_undivided = |line: &GridLine| {
        line.width == Some(1) && header::texts(line).any(|text| text.contains([';', ',']))
    };
    if !lines.is_empty() && lines.iter().all(is_undivided) {
        let message =
            "no line of this export of Anki's has the separator that its first lines name";
        let hint = "mend `#separator:`, or export it again as Notes in Plain Text";
        return Err(Finding::invalid(message)
            .at(&source.line(1))
            .hint(hint)
            .into());
    }
    let cards = lines
        .iter()
        .filter_map(|line| Some((card(line, &filing, is_html)?, source.line(line.number))));
    let cards: Vec<_> = cards.collect();
    if cards.is_empty() {
        return Err(header::empty());
    }
    Ok(SheetContents::of_rows(cards))
}

/// The first field is the question, and the others together are the answer.
fn card(line: &GridLine, filing: &[(&str, usize)], is_html: bool) -> Option<Fields> {
    let mut fields = Fields::default();
    let mut texts = Vec::new();
    let mut picture = None;
    let is_filing = |column: &usize| filing.iter().any(|(_, own)| own == column);
    let first = (0..).find(|column| !is_filing(column));
    if line.cells.iter().all(|(column, _)| Some(*column) != first) {
        texts.push(String::new());
    }
    for (column, cell) in &line.cells {
        let cell = cell.as_text().unwrap_or_default();
        if let Some((name, _)) = filing.iter().find(|(_, own)| own == column) {
            fields.insert(format!("_{name}"), Field::Cell(cell.into()));
            continue;
        }
        let mut text = without_sounds(cell);
        if is_html {
            let stripped = html::strip(&text);
            picture = picture.or(stripped.picture);
            text = stripped.text;
        }
        if texts.is_empty() || !text.is_empty() {
            texts.push(text);
        }
    }
    let (question, hidden) = split_clozes(texts.first()?);
    // An export of cards has the question again at the top of the answer.
    let others = texts[1..].iter().map(|text| {
        text.strip_prefix(&format!("{}\n", texts[0]))
            .unwrap_or(text)
    });
    let answer: Vec<&str> = hidden.iter().map(String::as_str).chain(others).collect();
    let sides = [("question", question), ("answer", answer.join("\n"))];
    let sides = sides.into_iter().chain(picture.map(|file| ("art", file)));
    let sides = sides.map(|(name, text)| (name, Field::Cell(text)));
    Some(
        sides
            .chain(fields.iter().map(|(name, field)| (name, field.clone())))
            .collect(),
    )
}

fn without_sounds(text: &str) -> String {
    let mut parts = text.split("[sound:");
    let mut kept = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        kept += part.split_once(']').map_or(part, |(_, after)| after);
    }
    kept.trim().into()
}

/// `{{c1::Paris::city}}` is a blank in the question, and `Paris` in the answer.
fn split_clozes(text: &str) -> (String, Vec<String>) {
    let mut parts = text.split("{{c");
    let mut question = parts.next().unwrap_or_default().to_owned();
    let mut hidden = Vec::new();
    for part in parts {
        let cloze = part
            .split_once("}}")
            .and_then(|(inside, after)| Some((inside.split("::").nth(1)?, after)));
        match cloze {
            Some((words, after)) => {
                hidden.push(words.to_owned());
                question += &format!("{BLANK}{after}");
            }
            None => question += &format!("{{{{c{part}"),
        }
    }
    (question, hidden)
}
