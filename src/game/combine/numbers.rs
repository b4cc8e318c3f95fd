//! The numbers on a card of trumps, as people type them: `1,200`, `3.5 kg`, `$20`.

use super::Recipe;
use super::items::{List, cells};
use super::keys::Plan;
use crate::diag::{Code, Finding, Findings, Result, suggest};
use crate::game::design::Role;
use crate::game::field::one_line;
use crate::game::kit::list_location;
use crate::game::{Component, Field, Fields, Game, parse_number, same_name};

/// The most lines in a card's table.
const MAX_COLUMNS: usize = 10;
const MAX_HEADING_CHARS: usize = 40;

/// One line of a card's table.
#[derive(Clone, Debug)]
pub struct Figure {
    pub column: String,
    /// As it is typed.
    pub text: String,
    /// `None` loses to any number.
    pub value: Option<f64>,
    pub lowest_wins: bool,
    /// How many of the list's rows it beats.
    pub beats: usize,
}

impl Figure {
    /// Greater is better.
    fn strength(&self) -> f64 {
        match self.value {
            Some(value) if self.lowest_wins => -value,
            Some(value) => value,
            None => f64::NEG_INFINITY,
        }
    }

    /// As a script reads it. Within a column, the card that `beats` more rows wins.
    pub(super) fn to_field(&self) -> Field {
        Field::Table(Fields::from_iter([
            ("column", Field::Text(self.column.clone())),
            ("text", Field::Text(self.text.clone())),
            ("beats", Field::Int(self.beats as i64)),
        ]))
    }
}

/// Words that multiply the number before them. `m` and `k` are left out, since they are units too.
const MULTIPLES: [(&str, f64); 3] = [
    ("thousand тыс тысяча тысячи тысяч хил хиляди", 1e3),
    (
        "million millions млн миллион миллиона миллионов милион милиона",
        1e6,
    ),
    (
        "billion billions bn млрд миллиард миллиарда миллиардов милиард милиарда",
        1e9,
    ),
];

/// A cell's number, and the unit around it in lower case.
pub(super) fn read_amount(field: &Field) -> Option<(f64, String)> {
    if let Some(number) = field.number() {
        return Some((number, String::new()));
    }
    let text = field.to_string().to_lowercase();
    let start = text.find(|c: char| c.is_ascii_digit())?;
    let (before, rest) = text.split_at(start);
    if before.contains(char::is_alphabetic) {
        return None;
    }
    let rest = if before.ends_with(['.', ',']) {
        format!("0.{rest}")
    } else {
        rest.into()
    };
    let (number, after) = feet_and_inches(&rest)
        .or_else(|| mixed_fraction(&rest))
        .or_else(|| decimal(&rest))?;
    let sign = if before.contains(['-', '−']) {
        -1.0
    } else {
        1.0
    };
    let unit = after.trim().trim_end_matches(['.', '+']);
    let (word, rest) = unit.split_once(' ').unwrap_or((unit, ""));
    let is_word = |words: &str| {
        words
            .split(' ')
            .any(|own| own == word.trim_end_matches('.'))
    };
    let currency = before.matches(['$', '£', '€', '¥', '₽']);
    Some(match MULTIPLES.iter().find(|(words, _)| is_word(words)) {
        Some((_, factor)) => (sign * number * factor, rest.into()),
        None => (sign * number, currency.chain([unit]).collect()),
    })
}

/// The whole number that `text` starts with, and what follows it.
fn whole_number(text: &str) -> Option<(f64, &str)> {
    let (digits, rest) = text.split_at(
        text.find(|c: char| !c.is_ascii_digit())
            .unwrap_or(text.len()),
    );
    Some((digits.parse().ok()?, rest))
}

/// `5'11"`, in feet.
fn feet_and_inches(text: &str) -> Option<(f64, &str)> {
    let (feet, rest) = whole_number(text)?;
    let rest = rest.strip_prefix(['\'', '’', '′'])?.trim_start();
    let (inches, after) = whole_number(rest)?;
    // Three digits are thousands, as in `1'000`.
    (rest.len() - after.len() <= 2).then_some((feet + inches / 12.0, "ft"))
}

/// `5 1/2`.
fn mixed_fraction(text: &str) -> Option<(f64, &str)> {
    let (whole, rest) = whole_number(text)?;
    let (numerator, rest) = whole_number(rest.strip_prefix(' ')?)?;
    let (denominator, rest) = whole_number(rest.strip_prefix('/')?)?;
    (numerator < denominator).then(|| (whole + numerator / denominator, rest))
}

/// A number that may have separators of thousands, as `1,200` and `1.200.000,5` do.
fn decimal(text: &str) -> Option<(f64, &str)> {
    const SPACERS: [char; 4] = ['\'', ' ', '\u{a0}', '\u{202f}'];
    let is_inside = |c: char| c.is_ascii_digit() || c == '.' || c == ',' || SPACERS.contains(&c);
    let (digits, after) = text.split_at(text.find(|c| !is_inside(c)).unwrap_or(text.len()));
    let digits = digits.trim_end_matches(|c: char| !c.is_ascii_digit());
    let is_thousands = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count() == 3;
    if !digits.split(SPACERS).skip(1).all(is_thousands) {
        return None;
    }
    let digits = digits.replace(SPACERS, "");
    let number = parse_number(&digits)
        .or_else(|| parse_number(&digits.replace(',', "")))
        .or_else(|| parse_number(&digits.replace('.', "")))?;
    Some((number, after))
}

/// Gives each item a figure for each column that is mostly numbers.
pub fn add_figures(
    list: &mut List,
    deck: &Component,
    plan: &Plan,
    warnings: &mut Findings,
) -> Result<()> {
    let is_numeric = |column: &str| {
        let numbers = cells(deck, column).filter_map(read_amount).count();
        numbers > 0 && numbers * 2 >= cells(deck, column).count()
    };
    let mut columns = Vec::new();
    for (column, role) in &mut list.columns {
        let is_open = !matches!(role, Role::Title | Role::Art | Role::Colour | Role::Hidden);
        if is_open && is_numeric(column) {
            *role = Role::Figure;
            columns.push(column.clone());
        } else if is_open {
            *role = Role::Flavour;
        }
    }
    require_columns(&columns, plan).map_err(|findings| findings.or_at(&list_location(deck)))?;

    for item in &mut list.items {
        let fields = &deck.rows[item.row].fields;
        let others = list
            .columns
            .iter()
            .filter(|(_, role)| *role == Role::Flavour);
        let others = others.filter_map(|(column, _)| fields.get(column));
        item.notes = others
            .filter(|cell| !cell.is_blank())
            .map(Field::to_string)
            .collect();
    }
    for column in &columns {
        let mut lowest = plan.lowest_wins.iter();
        let lowest_wins = lowest.any(|(name, _)| is_heading_of(name, column));
        if !lowest_wins && says_lowest_wins(column) {
            let message = format!("in `{column}`, the highest number is played as the best");
            let finding = Finding::new(Code::UnplayedText, message)
                .hint("name this column in `lowest_wins` under [rules]");
            warnings.push(finding.at(&list_location(deck)));
        }
        let heading = one_line(&column.replace('_', " "));
        let mut figures = Vec::new();
        for item in &list.items {
            let cell = deck.rows[item.row].fields.get(column);
            figures.push(Figure {
                column: heading.chars().take(MAX_HEADING_CHARS).collect(),
                text: cell.map(Field::to_string).unwrap_or_default().trim().into(),
                value: cell.and_then(read_amount).map(|(value, _)| value),
                lowest_wins,
                beats: 0,
            });
        }
        let strengths: Vec<f64> = figures.iter().map(Figure::strength).collect();
        for (item, mut figure) in list.items.iter_mut().zip(figures) {
            let beaten = strengths.iter().filter(|other| **other < figure.strength());
            figure.beats = beaten.count();
            item.figures.push(figure);
        }
        warnings.extend(doubtful_cell(deck, column));
    }
    Ok(())
}

/// `weight` names the column `Weight (kg)`.
fn is_heading_of(name: &str, column: &str) -> bool {
    same_name(name, column) || same_name(name, column.split(['(', '[', ',']).next().unwrap_or(""))
}

fn require_columns(columns: &[String], plan: &Plan) -> Result<()> {
    if columns.is_empty() {
        let message = "this list has no column of numbers, which a game of trumps needs";
        let hint = "add some, such as `speed` and `size`, with a number in each row";
        return Err(Finding::invalid(message).hint(hint).into());
    }
    if columns.len() > MAX_COLUMNS {
        let count = columns.len();
        let message =
            format!("this list has {count} columns of numbers, and a card holds {MAX_COLUMNS}");
        let hint = "delete some, or put `_` before their headings";
        return Err(Finding::limit(message).hint(hint).into());
    }
    for (name, at) in &plan.lowest_wins {
        if !columns.iter().any(|column| is_heading_of(name, column)) {
            let message = format!("`lowest_wins` names `{name}`, which is no column of numbers");
            let finding = Finding::new(Code::UnknownField, message).at(at);
            return Err(finding.hint(suggest(name, columns)).into());
        }
    }
    Ok(())
}

fn says_lowest_wins(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    let wordings = ["lowest wins", "lower wins", "low wins", "lower is better"];
    wordings.iter().any(|words| heading.contains(words))
}

/// The first cell of a column that is not played as it reads: one with no number, or another unit.
fn doubtful_cell(deck: &Component, column: &str) -> Option<Finding> {
    let has_bare_number = || cells(deck, column).any(|cell| cell.number().is_some());
    let mut first_unit: Option<(String, String)> = None;
    for row in deck.rows.iter() {
        let Some(cell) = row.fields.get(column).filter(|cell| !cell.is_blank()) else {
            continue;
        };
        let (message, hint) = match (read_amount(cell), &first_unit) {
            (None, _) if !cell.to_string().contains(char::is_alphanumeric) => continue,
            (None, _) => (
                format!("`{cell}` under `{column}` is no number, so it loses to any"),
                "write it in digits".to_owned(),
            ),
            (Some((_, unit)), _) if unit.is_empty() => continue,
            (Some((value, unit)), _) if unit == "k" && has_bare_number() => (
                format!("`{cell}` under `{column}` is played as {value}"),
                "write the number in full".to_owned(),
            ),
            (Some((_, unit)), None) => {
                first_unit = Some((unit, cell.to_string()));
                continue;
            }
            (Some((_, unit)), Some((first, _))) if is_same_unit(&unit, first) => continue,
            (Some((value, _)), Some((_, other))) => (
                format!("`{cell}` under `{column}` is played as {value}, beside `{other}`"),
                "only the numbers are compared: write the whole column in one unit".to_owned(),
            ),
        };
        return Some(
            Finding::new(Code::UnplayedText, message)
                .at(&row.at)
                .hint(hint),
        );
    }
    None
}

/// Allows for the endings of words, as in `year` and `years`, or `година` and `години`.
fn is_same_unit(one: &str, other: &str) -> bool {
    const STEM_CHARS: usize = 3;
    let stem = |unit: &str| unit.chars().take(STEM_CHARS + 1).collect::<String>();
    let is_word =
        |unit: &str| unit.chars().count() >= STEM_CHARS && unit.chars().all(char::is_alphabetic);
    one == other
        || is_word(one)
            && is_word(other)
            && (stem(one).starts_with(&stem(other)) || stem(other).starts_with(&stem(one)))
}

/// The cards of trumps that no other beats in any column. Whoever is dealt one cannot lose.
pub fn unbeatable_cards(game: &Game) -> Findings {
    let mut findings = Findings::default();
    for (index, deck) in game.components.iter().enumerate() {
        let Some(made) = &deck.combination else {
            continue;
        };
        if made.recipe != Recipe::Trumps {
            continue;
        }
        let best = |column: usize| {
            made.items
                .iter()
                .map(|item| item.figures[column].beats)
                .max()
        };
        let best: Vec<Option<usize>> = (0..made.items[0].figures.len()).map(best).collect();
        for (row, item) in made.items.iter().enumerate() {
            let beats = item.figures.iter().map(|figure| Some(figure.beats));
            if !beats.eq(best.iter().copied()) || game.playtest.meant.contains((index, row)) {
                continue;
            }
            let name = &item.name;
            let message = format!(
                "`{name}` cannot be beaten: no card is better in any column, \
                 so whoever is dealt it can keep it for ever"
            );
            let hint = match item.figures.len() {
                1 => "add a second column of numbers, in which it is weak".to_owned(),
                _ => {
                    "give it a poor number in one column, or name a column in `lowest_wins`".into()
                }
            };
            let finding = Finding::new(Code::OverpoweredCard, message).hint(hint);
            findings.push(finding.at(&deck.rows[row].at).piece(name).row(index, row));
        }
    }
    findings
}
