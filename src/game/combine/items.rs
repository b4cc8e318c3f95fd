//! Finds each row's word, picture and answer, under whatever headings the list has.
//!
//! The columns get their roles as in any design. A cell is then judged by itself, so that one column
//! may mix words, emoji and photos.

use std::collections::HashSet;
use std::path::Path;

use super::Recipe;
use super::keys::Plan;
use super::numbers::Figure;
use crate::diag::{Findings, Result};
use crate::files::is_picture_name;
use crate::game::design::{self, Assigned, Role, looks_like_a_symbol};
use crate::game::field::one_line;
use crate::game::{Component, Field, Fields, same_name};

/// The longest name of an item in logs and records.
const MAX_NAME_CHARS: usize = 60;
/// Headings of columns that only number the rows.
const COUNTER_HEADINGS: [&str; 8] = ["no", "no.", "nr", "nr.", "n", "№", "index", "row"];
/// What cameras and browsers call a file.
const FILE_WORDS: [&str; 6] = ["image", "img", "photo", "picture", "download", "untitled"];

/// A word, a picture, both, or neither.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Face {
    pub word: String,
    /// A file, an emoji or an icon's name.
    pub picture: Option<Field>,
}

/// One row of the list.
#[derive(Clone, Debug, Default)]
pub struct Item {
    /// Its place among the list's rows.
    pub row: usize,
    pub name: String,
    pub own: Face,
    pub answer: Face,
    pub colour: String,
    /// Its other cells, for the cards that have room for small print.
    pub notes: Vec<String>,
    /// For trumps.
    pub figures: Vec<Figure>,
}

/// A deck's rows, as items.
pub struct List {
    pub columns: Vec<(String, Role)>,
    pub name_column: Option<String>,
    pub items: Vec<Item>,
    /// Whether the answers are definitions, which are read out while the words are looked for.
    pub has_definitions: bool,
}

impl Face {
    pub fn is_empty(&self) -> bool {
        self.word.is_empty() && self.picture.is_none()
    }

    /// Its word, or else its emoji or the name of its file.
    pub fn name(&self) -> String {
        let name = match &self.picture {
            Some(picture) if self.word.is_empty() => file_stem(&picture.to_string()),
            _ => self.word.clone(),
        };
        one_line(&name).chars().take(MAX_NAME_CHARS).collect()
    }

    /// Two faces with the same key cannot be told apart. A word decides, since it may stand alone.
    pub fn key(&self) -> String {
        match &self.picture {
            Some(picture) if self.word.is_empty() => picture.to_string(),
            _ => one_line(&self.word),
        }
    }

    /// A cell is a picture, a word, or a word with an emoji before or after it.
    fn of(field: &Field) -> Face {
        let text = field.to_string();
        let text = text.trim();
        let face = |word: &str, picture: Option<Field>| Face {
            word: word.trim().into(),
            picture,
        };
        if matches!(field, Field::Picture(_)) || is_picture_name(text) || looks_like_a_symbol(text)
        {
            return face("", Some(field.clone()));
        }
        let leading = text.split_once(' ');
        let trailing = text.rsplit_once(' ').map(|(word, last)| (last, word));
        let mut splits = leading.into_iter().chain(trailing);
        // In "2 × 🍎" or "🍎 + 🍎 = ?", the emoji is a part of the sentence.
        let is_plain = |word: &str| {
            word.chars()
                .all(|c| c.is_alphabetic() || " -'’".contains(c))
        };
        match splits.find(|(emoji, word)| looks_like_a_symbol(emoji) && is_plain(word)) {
            Some((emoji, word)) => face(word, Some(Field::Text(emoji.into()))),
            None => face(text, None),
        }
    }
}

impl List {
    pub fn read(deck: &Component, plan: &Plan) -> Result<List> {
        let mut findings = Findings::default();
        let Assigned {
            mut columns,
            name_column,
            ..
        } = design::list_roles(deck, &mut findings);
        let has_art = columns.iter().any(|(_, role)| *role == Role::Art);
        let needs_no_title = plan.recipe == Recipe::Trumps && has_art && name_column.is_none();
        for (column, role) in &mut columns {
            // Beside pictures, a column of numbers is to be compared, and is no title.
            if needs_no_title
                && *role == Role::Title
                && !deck.has_chosen_role(column)
                && cells(deck, column).all(|cell| cell.coerce_number().is_some())
            {
                *role = Role::Figure;
            }
            let is_counter = COUNTER_HEADINGS.iter().any(|no| same_name(no, column));
            if *role == Role::Id || *role == Role::Figure && is_counter {
                *role = Role::Hidden;
            }
        }
        if !matches!(plan.recipe, Recipe::Trumps | Recipe::Spot) {
            find_answer(deck, &mut columns, name_column.is_some());
        }
        design::require_values(deck, &columns, &mut findings);

        let mut items = Vec::new();
        for (index, row) in deck.rows.iter().enumerate() {
            items.push(read_item(index, &row.fields, &columns, plan.recipe));
        }
        let letters = |face: fn(&Item) -> &Face| -> usize {
            items
                .iter()
                .map(|item| face(item).word.chars().count())
                .sum()
        };
        let answers = letters(|item| &item.answer);
        let has_definitions = answers > 20 * items.len() && answers > 2 * letters(|item| &item.own);
        findings.into_result(List {
            columns,
            name_column,
            items,
            has_definitions,
        })
    }
}

/// The cells of a column that are not blank.
pub fn cells<'a>(deck: &'a Component, column: &'a str) -> impl Iterator<Item = &'a Field> {
    let cells = deck.rows.iter().filter_map(|row| row.fields.get(column));
    cells.filter(|cell| !cell.is_blank())
}

/// With no column called so, the answer is a second column of pictures, or else the only other
/// column that tells the rows apart, as in `English,Bulgarian`.
fn find_answer(deck: &Component, columns: &mut [(String, Role)], has_stated_title: bool) {
    /// A times table repeats many answers, and a column of levels or topics has few values.
    const ENOUGH_VALUES: usize = 12;

    let with_role = |role: Role| -> Vec<usize> {
        (0..columns.len())
            .filter(|index| columns[*index].1 == role)
            .collect()
    };
    if !with_role(Role::Answer).is_empty() {
        return;
    }
    let rows = deck.rows.len();
    let tells_rows_apart = |column: &str| {
        let values: HashSet<String> = cells(deck, column).map(Field::to_string).collect();
        !deck.has_chosen_role(column)
            && cells(deck, column).count() * 2 > rows
            && values.len() >= ENOUGH_VALUES.min((rows * 3).div_ceil(5))
    };
    let pictures = with_role(Role::Art);
    if let [first, second] = pictures[..]
        && [first, second]
            .iter()
            .all(|at| tells_rows_apart(&columns[*at].0))
        && cells(deck, &columns[second].0).all(|cell| !cell.to_string().starts_with("drawn/"))
    {
        columns[second].1 = Role::Answer;
        return;
    }
    let title = with_role(Role::Title).first().copied();
    let is_candidate = |index: &usize| {
        let (column, role) = &columns[*index];
        // Beside a name and a photo, a figure is more likely an age than an answer.
        let is_figure = || cells(deck, column).all(|cell| cell.coerce_number().is_some());
        matches!(role, Role::Line | Role::Figure | Role::Text)
            && tells_rows_apart(column)
            && !(title.is_some() && !pictures.is_empty() && is_figure())
    };
    let candidates: Vec<usize> = (0..columns.len()).filter(is_candidate).collect();
    let [answer] = candidates[..] else { return };
    match title {
        // A long question on the left was passed over for its short answer.
        Some(title) if answer < title && !has_stated_title => {
            columns[answer].1 = Role::Title;
            columns[title].1 = Role::Answer;
        }
        None if pictures.is_empty() => columns[answer].1 = Role::Title,
        _ => columns[answer].1 = Role::Answer,
    }
}

fn read_item(row: usize, fields: &Fields, columns: &[(String, Role)], recipe: Recipe) -> Item {
    let mut item = Item {
        row,
        ..Item::default()
    };
    let mut title = Face::default();
    let mut art = Face::default();
    for (column, role) in columns {
        let Some(field) = fields.get(column).filter(|field| !field.is_blank()) else {
            continue;
        };
        let text = field.to_string().trim().to_owned();
        match role {
            Role::Hidden => {}
            Role::Title if title.is_empty() => title = Face::of(field),
            // A drawing that `scan` adds comes last, and wins.
            Role::Art => art = Face::of(field),
            Role::Answer if item.answer.is_empty() && recipe != Recipe::Trumps => {
                item.answer = Face::of(field);
            }
            Role::Colour => item.colour = text,
            _ => item.notes.push(text),
        }
    }
    let is_from_folder = matches!(&art.picture, Some(Field::Picture(_)));
    item.name = if title.is_empty() { &art } else { &title }.name();
    item.own = match (title.word.as_str(), &title.picture) {
        (stem, None) if is_from_folder => Face {
            word: word_of_file(stem),
            ..art
        },
        ("", None) => art,
        ("", Some(picture)) => Face {
            word: word_of_picture(picture),
            picture: art.picture.or(title.picture),
        },
        _ => {
            // Under a heading of pictures, a word is the name of an icon.
            let icon = (!art.word.is_empty()).then(|| Field::Text(art.word.clone()));
            Face {
                picture: art.picture.or(icon).or(title.picture),
                word: title.word,
            }
        }
    };
    item
}

fn file_stem(text: &str) -> String {
    if !is_picture_name(text) {
        return text.into();
    }
    let name = text.rsplit(['/', '\\']).next().unwrap_or(text);
    let stem = Path::new(name).file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

/// The word for a picture that stands in the column of words.
fn word_of_picture(picture: &Field) -> String {
    let text = picture.to_string();
    if is_picture_name(&text) {
        word_of_file(&file_stem(&text))
    } else {
        String::new()
    }
}

/// "Aunt May" for `03 Aunt_May`, and nothing for a name that a camera gave.
fn word_of_file(stem: &str) -> String {
    let word = one_line(&stem.replace('_', " "));
    let word = word.trim_start_matches(|c: char| c.is_ascii_digit() || " .-)".contains(c));
    let is_given = word.contains(|c: char| c.is_ascii_digit())
        || FILE_WORDS.iter().any(|usual| same_name(usual, word));
    if is_given { String::new() } else { word.into() }
}
